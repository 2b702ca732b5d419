//! Starts the project's Ruby with the agent in it, in a private folder and a scrubbed environment.

use super::environment;
use super::folder::Folder;
use super::settings::{self, record, strings};
use super::variables;
use super::{Database, Policy, Toolchain, Worker, sandbox};
use crate::code::Expr;
use crate::diagnostic::Diagnostic;
use crate::goals::{GoalId, Goals};
use crate::ruby::{FileId, Index};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

macro_rules! agent {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("agent/", $name, ".rb")))),*] };
}

/// The first is run. Its name marks as unstable whatever code makes of the bottom of its call stack.
const AGENT: &[(&str, &str)] = agent!("whenwith_agent" "wire" "channel" "reflect" "recorder" "literals" "values" "portable_values" "readers" "carver" "globals" "world"
    "errors" "run" "project" "facts" "suite" "server" "guards" "stage" "mocks" "state" "runner" "checkpoints" "file_access" "folder"
    "snapshot" "route" "load_order" "loading" "observing" "learning" "parts" "reader_list" "keys" "bundle" "method_lists" "offers"
    "generated" "support" "presets" "assignments" "misreadings" "later_checkpoints"
    "absent_files" "machine" "file_checkpoints" "process_state" "refusals" "imprint" "baseline" "operands" "boot"
    "warning_flags" "accessors" "counters" "glance" "places" "kept_variables" "reader_traces" "hearing" "narrow_stubs" "last_status" "fillings" "input"
    "frames" "asked_keys" "late_libraries" "hashing" "scratch_database" "scratch_migrations" "scratch_schema"
    "scratch_facts" "scratch_rows" "scratch_opening" "spec_database" "way" "threads" "foreign_state" "borrowed" "first_process"
    "gem_trial" "inheritance" "callers" "surroundings" "checkout" "reraises" "taps");

const RAILS_AGENT: &[(&str, &str)] = agent!("rails" "rails_database" "rails_values" "rails_draft" "rails_factories"
    "rails_mould" "rails_cache" "rails_state" "rails_models" "rails_effects" "rails_requests" "rails_run" "rails_links"
    "rails_blueprint" "rails_references" "rails_routes" "rails_hooks"
    "rails_scope" "rails_sample" "rails_breaches" "rails_results" "rails_ids" "rails_journal"
    "rails_fixtures" "rails_maker" "rails_matchers" "rails_hazards" "rails_server" "rails_sequence" "rails_updates");

const DECOY: &str = "4821";

const SETTINGS: [(&str, &str); 3] = [("LANG", "C.UTF-8"), ("DISABLE_BOOTSNAP", "1"), ("DISABLE_SPRING", "1")];
const TESTING: [(&str, &str); 2] = [("RAILS_ENV", "test"), ("RACK_ENV", "test")];

/// Whether the sandbox has a variable of this name, which the place where a spec runs may not.
pub fn is_in_environment(name: &str) -> bool {
    SETTINGS.iter().chain(&TESTING).any(|(own, _)| *own == name)
        || matches!(name, "TMPDIR" | "TZ")
        || Toolchain::keeps(name)
}

/// Seven hours behind UTC, all year. A library with zones of its own takes a name that it does not know for UTC.
fn western_zone() -> &'static str {
    const NAMED: &str = "America/Phoenix";
    if Path::new("/usr/share/zoneinfo").join(NAMED).exists() { NAMED } else { "CCC7" }
}

/// Whether `Boot::decoys` can make a difference.
pub fn has_decoys(index: &Index) -> bool {
    decoyed(index).next().is_some()
}

fn decoyed(index: &Index) -> impl Iterator<Item = String> {
    let is_ours = |name: &String| {
        let starts = ["RUBY", "BUNDLE", "GEM_", "RAILS_", "RACK_ENV", "DATABASE_"];
        Toolchain::keeps(name) || starts.iter().any(|start| name.starts_with(start))
    };
    environment::names(index).into_iter().filter(move |name| !is_ours(name) && !name.contains(['=', '\0']))
}

pub struct Launcher<'a> {
    root: &'a Path,
    index: &'a Index,
    /// Of each mutant.
    gates: Vec<GoalId>,
    folder: Folder,
    ruby: Toolchain,
    policy: Policy,
}

/// What a worker loads.
#[derive(Clone, Debug, Default)]
pub struct Boot {
    /// What to require after `.rspec` is read.
    pub requires: Vec<String>,
    /// The files to load after that.
    pub load: Vec<FileId>,
    /// Those of `load` that stand for all that they require.
    pub entry_points: Vec<FileId>,
    /// What to require after the entry points, if it is installed and still missing.
    pub assumed: Vec<crate::discover::Assumed>,
    /// Folders for the load path, besides RSpec's own.
    pub load_path: Vec<String>,
    pub instrumented: bool,
    /// Ready to run programs, with a fixed clock. Otherwise it runs specs.
    pub search: bool,
    /// Sets each environment variable that the project reads to a made-up value, so that what depends on one shows.
    pub decoys: bool,
    /// These get none, as a hook that saves a setting would fill its memo before any stub could be in place.
    pub spared: Vec<String>,
    /// Leaves `RAILS_ENV` and `RACK_ENV` to the helper, as a plain `rspec` does. Otherwise they are `test`.
    pub has_no_mode: bool,
    /// The methods that the search never really calls.
    pub stubbed: Vec<crate::rules::Stub>,
    pub rails: Option<crate::rails::Setup>,
}

impl<'a> Launcher<'a> {
    pub fn new(root: &'a Path, index: &'a Index, goals: &Goals) -> Result<Self, Diagnostic> {
        let lay_out = || -> io::Result<Folder> {
            let folder = Folder::new()?;
            ["agent", "sources"].iter().try_for_each(|name| fs::create_dir(folder.path().join(name)))?;
            AGENT
                .iter()
                .chain(RAILS_AGENT)
                .try_for_each(|(name, text)| fs::write(folder.path().join(format!("agent/{name}.rb")), text))?;
            goals
                .sources
                .iter()
                .enumerate()
                .try_for_each(|(id, text)| fs::write(folder.path().join(format!("sources/{id}.rb")), text))?;
            Ok(folder)
        };
        let ruby = Toolchain::find(root)?;
        let gates = goals.mutants.iter().map(|mutant| mutant.gate).collect();
        Ok(Self { root, index, gates, folder: lay_out().map_err(no_room)?, ruby, policy: Policy::default() })
    }

    /// Lets workers start on a machine that has no boundary.
    pub fn unsafe_no_sandbox(mut self, allowed: bool) -> Self {
        self.policy.unsafe_no_sandbox = allowed;
        self
    }

    /// Lets workers reach the test database.
    pub fn database(mut self, database: Option<Database>) -> Self {
        self.policy.database = database;
        self
    }

    /// Where the agent's files and the programs' temporary files are. No spec may hold this path.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Starts one process, which serves so many workers.
    pub fn spawn(&self, boot: &Boot, workers: usize) -> Result<Vec<Worker>, Diagnostic> {
        let home = self.folder.new_home().map_err(no_room)?;
        let (scratch, settings, log) = (home.join("tmp"), home.join("settings.rb"), home.join("log"));
        fs::create_dir(&scratch)
            .and_then(|()| fs::write(&settings, self.settings(boot).to_string()))
            .map_err(no_room)?;
        let errors = fs::File::create(&log).map_err(no_room)?;
        let process =
            sandbox::spawn_with_channels(&self.ruby.program, &scratch, &self.policy, workers - 1, |command| {
                command
                    .arg("-Eutf-8")
                    .arg(self.folder().join("agent/whenwith_agent.rb"))
                    .arg(&settings)
                    .current_dir(self.root);
                command.stdin(Stdio::piped()).stderr(errors);
                self.set_environment(command, boot, &scratch);
            });
        let (process, channels) = process.map_err(|error| no_sandbox(&error))?;
        Ok(Worker::all_of(process, channels, log))
    }

    fn set_environment(&self, command: &mut Command, boot: &Boot, scratch: &PathBuf) {
        self.ruby.set_environment(command);
        if boot.decoys {
            command.envs(decoyed(self.index).filter(|name| !boot.spared.contains(name)).map(|name| (name, DECOY)));
        }
        if boot.search && boot.rails.is_none() {
            // Endless recursion then ends sooner.
            command.env("RUBY_THREAD_VM_STACK_SIZE", "300000");
        }
        command.env("TMPDIR", scratch).envs(SETTINGS);
        if !boot.has_no_mode {
            command.envs(TESTING);
        }
        if boot.rails.is_some() {
            command.envs(crate::rails::HEAP);
        }
        command.env("TZ", if boot.search { "AAA0" } else { western_zone() });
    }

    fn settings(&self, boot: &Boot) -> Expr {
        let path = |path: &Path| Expr::Str(path.to_string_lossy().into_owned());
        let ids = |files: &[FileId]| Expr::Array(files.iter().map(|id| Expr::Int(*id as i64)).collect());
        let only_search = |part: &dyn Fn() -> Expr| if boot.search { part() } else { Expr::Nil };
        record([
            ("root", path(self.root)),
            ("bundler", Expr::Bool(["Gemfile", "gems.rb"].iter().any(|name| self.root.join(name).exists()))),
            ("files", settings::files(self.index)),
            ("requires", strings(boot.requires.iter().map(String::as_str))),
            ("load", ids(&boot.load)),
            ("entry_points", ids(&boot.entry_points)),
            ("assumed", settings::assumed(&boot.assumed)),
            ("load_path", strings(boot.load_path.iter().map(String::as_str))),
            ("sources", if boot.instrumented { path(&self.folder().join("sources")) } else { Expr::Nil }),
            ("search", Expr::Bool(boot.search)),
            ("rails", boot.rails.as_ref().map_or(Expr::Nil, crate::rails::Setup::to_expr)),
            ("stubbed", settings::stubbed(&boot.stubbed)),
            ("replacements", settings::replacements(self.index)),
            ("pure", only_search(&|| settings::pure(self.index, self.root))),
            ("state", only_search(&|| variables::state(self.index))),
            ("tuned", only_search(&|| environment::constants(self.index))),
            ("members", only_search(&|| environment::members(self.index))),
            ("presets", only_search(&|| environment::presets(self.index))),
            ("tested", only_search(&|| settings::tested_classes(self.index))),
            ("flags", only_search(&|| environment::flags(self.index))),
            ("warm_up", only_search(&|| variables::warm_up(self.index))),
            ("constructors", only_search(&|| settings::constructors(self.index))),
            ("gates", only_search(&|| Expr::Array(self.gates.iter().map(|goal| Expr::Int((*goal).into())).collect()))),
        ])
    }
}

fn no_room(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write to the temporary folder: {error}"))
        .help("free some space there, or set TMPDIR to another folder")
}

pub fn no_sandbox(error: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot start Ruby in a sandbox: {error}"))
        .help("whenwith needs Linux 5.13 or later with Landlock; `--no-run` executes nothing, and `--unsafe-no-sandbox` runs the code unconfined")
}
