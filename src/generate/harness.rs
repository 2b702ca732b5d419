//! The three ways in which the project is loaded: to search, to trace specs, and to check them.

use super::layout::Layout;
use super::suite::SpecFile;
use crate::diagnostic::Diagnostic;
use crate::discover::{self, Assumed};
use crate::goals::Goals;
use crate::probe::{Boot, Booting, Facts, Launcher, Pool};
use crate::project::Project;
use crate::rails;
use crate::ruby::{FileId, Index};
use crate::survey::Record;

/// The arguments that say how Ruby is run.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Sandboxing {
    /// How many Ruby processes to run [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// Run the code even where the kernel offers no sandbox
    #[arg(long)]
    unsafe_no_sandbox: bool,
}

pub struct Harness<'a> {
    project: &'a Project,
    pub(super) layout: Layout<'a>,
    launcher: Launcher<'a>,
    load: Vec<FileId>,
    jobs: usize,
    rails: Option<rails::Setup>,
}

impl<'a> Harness<'a> {
    pub fn new(
        project: &'a Project,
        index: &'a Index,
        goals: &Goals,
        records: &[&Record],
        sandboxing: Sandboxing,
    ) -> Result<Self, Diagnostic> {
        let layout = Layout::of(project, index);
        let launcher = Launcher::new(&project.root, index, goals)?.unsafe_no_sandbox(sandboxing.unsafe_no_sandbox);
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let rails = rails::application(project)?;
        let database = match rails.as_ref().filter(|_| rails::may_use_server(project)) {
            Some(setup) => crate::probe::test_database(&launcher, layout.helper_requires(), setup)?,
            None => None,
        };
        // Two transactions on one server would wait for each other's rows.
        let jobs = if database.is_some() { 1 } else { sandboxing.jobs.map_or_else(cores, usize::from) };
        Ok(Self {
            project,
            load: layout.files_to_load(records),
            layout,
            launcher: launcher.database(database),
            jobs,
            rails,
        })
    }

    /// RSpec loads all specs together, so a library that ours brought in would change the code under a person's.
    pub(super) fn assuming(mut self, index: &'a Index, specs: &[SpecFile]) -> Self {
        let is_alone = !specs.iter().any(SpecFile::is_personal);
        let is_safe = |library: &Assumed| {
            library.is_inert() || is_alone || specs.iter().any(|spec| spec.requires(&library.feature))
        };
        if self.rails.is_none() {
            self.layout.assumed = discover::assumed(index).into_iter().filter(is_safe).collect();
            self.layout.is_alone = is_alone;
            self.layout.required = discover::required_libraries(index);
            self.layout.required.retain(|feature| is_alone || specs.iter().any(|spec| spec.requires(feature)));
        }
        self
    }

    pub(super) fn searcher(&self) -> Result<Pool, Diagnostic> {
        let boot = Boot { search: true, stubbed: self.project.rules.stubs(), ..self.loading(self.load.clone()) };
        let mut pool = Pool::start(&self.launcher, &boot, self.jobs)?;
        pool.facts.rails.iter_mut().for_each(|application| application.settings = self.project.config.rails.clone());
        crate::search::describe_host(self.layout.index, &mut pool.facts);
        Ok(pool)
    }

    /// What loading these files shows, after the entry points and with no others.
    pub(super) fn loaded(&self, files: &[FileId]) -> Result<Facts, Diagnostic> {
        let is_loaded = |file: &FileId| files.contains(file) || self.layout.entry_points.contains(file);
        let load = self.load.iter().copied().filter(is_loaded).collect();
        Ok(Pool::start(&self.launcher, &self.loading(load), 1)?.facts)
    }

    /// Runs specs against instrumented code. Each spec loads what it needs, as it would under `rspec`.
    pub fn tracer(&self) -> Result<Pool, Diagnostic> {
        Pool::start(&self.launcher, &self.instrumented(), self.jobs)
    }

    /// An application's checker needs no facts, so it can boot beside the searcher.
    pub(super) fn earliest_checker(&self) -> Option<Booting> {
        self.rails.as_ref().and_then(|_| self.early_checker(&Facts::default()))
    }

    /// Starts a checker that boots during the search.
    pub(super) fn early_checker(&self, facts: &Facts) -> Option<Booting> {
        Booting::start(&self.launcher, &self.as_it_is(facts), self.jobs).ok()
    }

    /// Runs specs against the code as it is.
    pub(super) fn checker(&self, facts: &Facts, early: Option<Booting>) -> Result<Pool, Diagnostic> {
        let pool = early.map_or_else(|| Pool::start(&self.launcher, &self.as_it_is(facts), self.jobs), Booting::ready);
        pool.map(|pool| self.supported(pool, facts)).or_else(|_| self.plain_checker(facts))
    }

    /// The same with no made-up variables. A helper may count on the shell to say that these are tests.
    pub(super) fn plain_checker(&self, facts: &Facts) -> Result<Pool, Diagnostic> {
        let (boot, start) = (Boot { decoys: false, ..self.as_it_is(facts) }, |boot: &Boot| {
            Pool::start(&self.launcher, boot, self.jobs)
        });
        let pool = match start(&boot) {
            Err(_) if boot.has_no_mode => start(&Boot { has_no_mode: false, ..boot })?,
            started => started?,
        };
        Ok(self.supported(pool, facts))
    }

    fn supported(&self, pool: Pool, facts: &Facts) -> Pool {
        pool.supported_by(super::support::files(self.project, facts, None))
    }

    fn as_it_is(&self, facts: &Facts) -> Boot {
        Boot {
            requires: self.layout.checker_requires(facts),
            load_path: self.layout.load_path(),
            rails: self.rails.clone(),
            decoys: true,
            has_no_mode: self.rails.is_none(),
            spared: facts.kept_variables.clone(),
            ..Boot::default()
        }
    }

    fn loading(&self, load: Vec<FileId>) -> Boot {
        Boot { load, assumed: self.layout.assumed.clone(), ..self.instrumented() }
    }

    fn instrumented(&self) -> Boot {
        Boot {
            requires: self.layout.helper_requires(),
            entry_points: self.layout.entry_points.iter().copied().collect(),
            load_path: self.layout.load_path(),
            instrumented: true,
            rails: self.rails.clone(),
            ..Boot::default()
        }
    }
}
