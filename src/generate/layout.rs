//! How the project's specs load its code, and the files that RSpec needs where they are missing.

use crate::code::{Expr, Style};
use crate::discover::{self, Assumed};
use crate::english;
use crate::probe::Facts;
use crate::project::Project;
use crate::ruby::{Class, FileId, Index};
use crate::spec::{Example, Group, Head, Setup, Spec};
use crate::survey::Record;
use std::collections::BTreeSet;

const HELPER: &str = "spec/spec_helper.rb";
/// What a spec must require before it names each of these.
const STANDARD: [(&str, &str); 21] = [
    ("StringIO", "stringio"),
    ("Set", "set"),
    ("BigDecimal", "bigdecimal"),
    ("Date", "date"),
    ("DateTime", "date"),
    ("Pathname", "pathname"),
    ("Logger", "logger"),
    ("URI", "uri"),
    ("JSON", "json"),
    ("YAML", "yaml"),
    ("mktmpdir", "tmpdir"),
    ("FileUtils", "fileutils"),
    ("Net::HTTPResponse", "net/http"),
    ("Net::HTTP", "net/http"),
    ("Etc", "etc"),
    ("Open3", "open3"),
    ("Addrinfo", "socket"),
    ("Socket", "socket"),
    ("SocketError", "socket"),
    ("TCPSocket", "socket"),
    ("TCPServer", "socket"),
];

/// How a spec gets the files that it needs. Each way is tried where the one before fails.
#[derive(Clone, Default, PartialEq)]
pub enum Requiring {
    /// Each by its own name.
    #[default]
    Names,
    /// Through the files that loaded them for the search, as files that require each other have only one way in.
    Roots,
    /// With all that was loaded before them, too.
    Everything,
    /// With just these of them.
    After(Vec<FileId>),
    /// With these, even if they were loaded later.
    With(Vec<FileId>),
}

/// What a spec has been seen to need beyond the files that it names.
#[derive(Default)]
pub struct Requirements {
    pub files: Requiring,
    pub has_tried_all: bool,
    /// Assumed libraries that other files use on its behalf.
    pub libraries: BTreeSet<String>,
    /// Libraries that some other file of the project requires, or some other method.
    pub borrowed: BTreeSet<String>,
    /// Files that add a method or a constant to a class which it uses.
    pub additions: BTreeSet<FileId>,
    /// Files that the search had through another's `autoload`, and so with no step of their own.
    pub autoloaded: BTreeSet<FileId>,
    /// Its code asks the database, though the spec names no model.
    pub database: bool,
}

pub struct Layout<'a> {
    project: &'a Project,
    pub(super) index: &'a Index,
    has_helper: bool,
    pub entry_points: BTreeSet<FileId>,
    /// The libraries that specs may require on the code's behalf.
    pub assumed: Vec<Assumed>,
    /// Those that the project requires somewhere, and that specs may require too.
    pub required: BTreeSet<&'a str>,
    /// No person's spec would be loaded with ours.
    pub is_alone: bool,
}

impl<'a> Layout<'a> {
    pub fn of(project: &'a Project, index: &'a Index) -> Self {
        let (has_helper, entry_points) = (project.path(HELPER).exists(), discover::entry_points(index));
        Self {
            project,
            index,
            has_helper,
            entry_points,
            assumed: Vec::new(),
            required: BTreeSet::new(),
            is_alone: false,
        }
    }

    /// What a `.rspec` that is not yet written will add to the load path.
    pub fn load_path(&self) -> Vec<String> {
        if self.project.path(".rspec").exists() { Vec::new() } else { discover::require_paths(self.project) }
    }

    /// What every spec will require, beyond what `.rspec` does.
    pub fn helper_requires(&self) -> Vec<String> {
        let own = crate::house::helper(self.project, "spec/any_spec.rb")
            .filter(|name| self.project.path(&format!("spec/{name}.rb")).exists());
        own.or(self.has_helper.then(|| "spec_helper".to_owned())).into_iter().collect()
    }

    /// The entry points, and the chosen files that define a method. A file that only runs code is never loaded for its own sake.
    pub fn files_to_load(&self, records: &[&Record]) -> Vec<FileId> {
        let chosen: BTreeSet<FileId> = records.iter().map(|record| record.file.id).collect();
        let is_chosen = |id: FileId| chosen.contains(&id) && !self.index.methods_in(id).is_empty();
        let mut files: Vec<FileId> = (0..self.index.files.len())
            .filter(|id| self.is_entry(*id) && !self.project.path("config/environment.rb").exists() || is_chosen(*id))
            .collect();
        // A file that lists others knows the order that they load in.
        let listed = discover::required_by(self.index, &files);
        files.sort_by_key(|id| {
            let path = &self.index.files[*id].path;
            (path.matches('/').count(), listed.contains(id) && !self.is_entry(*id), path)
        });
        files
    }

    pub fn defines(&self, class: &str) -> bool {
        self.index.classes.contains_key(class)
    }

    fn is_entry(&self, file: FileId) -> bool {
        self.entry_points.contains(&file)
    }

    /// The entry points that bring other files with them. A helper that we write requires these.
    fn main_entries<'f>(&self, facts: &'f Facts) -> impl Iterator<Item = FileId> + use<'f, '_, 'a> {
        let has_folder = |file: FileId| self.project.path(self.index.files[file].path.trim_end_matches(".rb")).is_dir();
        facts
            .steps
            .iter()
            .filter(move |(file, loaded)| self.is_entry(*file) && (loaded.len() > 1 || has_folder(*file)))
            .map(|(file, _)| *file)
    }

    /// What the checks must require in place of a helper that is not yet written.
    pub fn checker_requires(&self, facts: &Facts) -> Vec<String> {
        self.helper_requires().into_iter().chain(self.new_helper_requires(facts)).collect()
    }

    /// The main entry points, and before the first that could not load without them, the assumed libraries.
    fn new_helper_requires(&self, facts: &Facts) -> Vec<String> {
        let (libraries, place) = &facts.libraries;
        let is_early = |file: &FileId| facts.steps.iter().take(*place).any(|(step, _)| step == file);
        let (early, late): (Vec<_>, Vec<_>) = self.main_entries(facts).filter(|_| !self.has_helper).partition(is_early);
        let features = |files: Vec<FileId>| files.into_iter().filter_map(|file| self.feature(file));
        let libraries = if late.is_empty() { Vec::new() } else { libraries.clone() };
        features(early).chain(libraries).chain(features(late)).collect()
    }

    /// The assumed libraries that a spec of these files requires.
    fn libraries(&self, files: &BTreeSet<FileId>, facts: &Facts, learnt: &Requirements) -> Vec<String> {
        let in_helper = self.new_helper_requires(facts);
        let used =
            self.loaded(facts).filter(|it| !it.users.is_disjoint(files) || learnt.libraries.contains(&it.feature));
        let used = used.map(|it| it.feature.clone()).chain(learnt.borrowed.iter().cloned());
        used.filter(|feature| !in_helper.contains(feature)).collect()
    }

    /// The assumed libraries that have the constant or the method which an error says is missing.
    pub fn libraries_missed_in(&self, fault: &str, facts: &Facts) -> Vec<String> {
        let words: Vec<&str> = fault.split(|c: char| !c.is_alphanumeric() && !"_?!".contains(c)).collect();
        let is_named = |sign: &String| sign.rsplit(['#', ':', ' ']).next().is_some_and(|name| words.contains(&name));
        let is_missed =
            |it: &&Assumed| it.signs.iter().any(is_named) || it.feature == "time" && words.contains(&"Time");
        let is_lack = fault.contains("uninitialized constant") || fault.contains("undefined");
        self.loaded(facts).filter(|it| is_lack && is_missed(it)).map(|it| it.feature.clone()).collect()
    }

    /// The library that has the constant which an error misses. The project requires it somewhere, or the search had it.
    pub fn required_missed_in(&self, fault: &str, facts: &Facts) -> Option<String> {
        let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let name = english::base_name(missed_constant(fault)?);
        let had = facts.features.iter().map(String::as_str).filter(|_| self.is_alone && facts.constants.contains(name));
        let is_it = |feature: &&str| plain(feature) == plain(name) || discover::feature_of(name) == Some(feature);
        self.required.iter().copied().chain(had).find(is_it).map(str::to_owned)
    }

    /// The files that define the method or the class which an error says is missing.
    pub fn files_missed_in(&self, fault: &str) -> Vec<FileId> {
        if let Some((scope, name)) = missed_constant(fault).and_then(|path| path.rsplit_once("::")) {
            let scopes = std::iter::successors(Some(scope), |scope| Some(scope.rsplit_once("::")?.0));
            let mut classes = scopes.filter_map(|scope| self.index.classes.get(&format!("{scope}::{name}")));
            return Vec::from_iter(classes.next().and_then(|class| class.files.first().copied()));
        }
        let said = fault.split_once("undefined ").and_then(|(_, rest)| rest.split(['`', '\'']).nth(1));
        let name = said.unwrap_or_default();
        let is_lacking = |owner: &str| {
            let mut named = self.index.classes.keys().filter(|class| fault.contains(*class));
            named.any(|class| self.index.ancestors(class).contains(&owner))
        };
        let methods = self.index.methods_named(name).iter().map(|id| &self.index.methods[*id]);
        let has_attribute = |class: &Class| class.has_attribute(name.trim_end_matches('='));
        let classes = self.index.classes.iter().filter(|(owner, class)| has_attribute(class) && is_lacking(owner));
        let files = methods.filter(|method| is_lacking(&method.owner)).map(|method| method.file);
        files.chain(classes.flat_map(|(_, class)| class.files.iter().copied())).collect()
    }

    /// Whether the file loads, and the helper does not bring it.
    pub fn is_left_out(file: FileId, facts: &Facts) -> bool {
        facts.steps.iter().any(|(_, loaded)| loaded.contains(&file))
    }

    fn loaded(&self, facts: &Facts) -> impl Iterator<Item = &Assumed> {
        self.assumed.iter().filter(|it| facts.libraries.0.contains(&it.feature))
    }

    fn feature(&self, file: FileId) -> Option<String> {
        Some(self.index.files[file].path.strip_prefix("lib/")?.trim_end_matches(".rb").to_owned())
    }

    /// Each path and text.
    pub fn missing_files(&self, facts: &Facts, style: &Style) -> Vec<(&'static str, String)> {
        let requires: String = self
            .new_helper_requires(facts)
            .iter()
            .map(|feature| format!("require {}\n", style.string(feature)))
            .collect();
        let settings = "RSpec.configure do |config|\n  config.mock_with(:rspec) { |mocks| mocks.verify_partial_doubles = true }\n  config.order = :random\nend\n";
        let helper = format!(
            "# frozen_string_literal: true\n\n{requires}{}{settings}",
            if requires.is_empty() { "" } else { "\n" }
        );
        let load_path: String = self.load_path().iter().map(|folder| format!("-I {folder}\n")).collect();
        let files = [(".rspec", format!("{load_path}--require spec_helper\n")), (HELPER, helper)];
        files.into_iter().filter(|(path, _)| !self.project.path(path).exists()).collect()
    }

    /// A spec with the `require`s that its constants need.
    pub fn spec(&self, groups: Vec<Group>, file: FileId, path: &str, facts: &Facts, learnt: &Requirements) -> Spec {
        let reach = &learnt.files;
        let names = names_in(&groups);
        let classes = names.iter().filter_map(|name| self.index.classes.get(name));
        let needed: BTreeSet<FileId> = classes
            .filter_map(|class| class.files.first().filter(|_| class.files.len() < 3))
            .copied()
            .chain([file])
            .chain(learnt.additions.iter().copied())
            .collect();
        let steps = if *reach == Requiring::Names { &facts.steps } else { &facts.roots };
        let last = steps.iter().rposition(|(_, loaded)| loaded.iter().any(|file| needed.contains(file)));
        let is_brought = |at: usize, step: &FileId| match reach {
            Requiring::Names | Requiring::Roots => false,
            Requiring::Everything => Some(at) < last,
            Requiring::After(files) => Some(at) < last && files.contains(step),
            Requiring::With(files) => files.contains(step),
        };
        let entries: Vec<FileId> = self.main_entries(facts).collect();
        let mut spec = Spec { groups, ..Spec::default() };
        spec.requires.extend(
            crate::house::helper(self.project, path)
                .filter(|_| self.has_helper || self.project.path(".rspec").exists()),
        );
        spec.requires.extend(
            STANDARD
                .iter()
                .filter(|(name, _)| names.contains(*name) && (*name != "Set" || !has_set(&facts.version)))
                .map(|(_, feature)| feature.to_string())
                .chain(self.libraries(&needed, facts, learnt))
                .collect::<BTreeSet<_>>(),
        );
        let path_to = |file: FileId| {
            format!(
                "{}{}",
                "../".repeat(path.matches('/').count()),
                self.index.files[file].path.trim_end_matches(".rb")
            )
        };
        let is_named = |name: &&String| names.contains(*name) || describes(&spec.groups, &Expr::constant(name));
        let lodgers = facts.rails.iter().flat_map(|it| &it.lodgers).filter(is_named);
        let homes: BTreeSet<&FileId> = lodgers.filter_map(|name| self.index.classes.get(name)?.files.first()).collect();
        spec.relative_requires.extend(homes.into_iter().map(|file| path_to(*file)));
        for (at, (step, loaded)) in steps.iter().enumerate() {
            let is_needed = loaded.iter().any(|file| needed.contains(file)) || is_brought(at, step);
            match self.feature(*step).filter(|_| !facts.shadowed.contains(step)) {
                _ if entries.contains(step) && !self.has_helper => {}
                Some(feature)
                    if is_needed
                        || entries.contains(step)
                            && self.index.files[file].path.starts_with(&format!("lib/{feature}/")) =>
                {
                    spec.requires.push(feature)
                }
                None if is_needed => spec.relative_requires.push(path_to(*step)),
                _ => {}
            }
        }
        spec.requires.extend(learnt.autoloaded.iter().filter_map(|file| self.feature(*file)));
        spec
    }
}

fn missed_constant(fault: &str) -> Option<&str> {
    fault.split_once("uninitialized constant ")?.1.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next()
}

/// From Ruby 3.2, `Set` needs no `require`, and RuboCop objects to one.
fn has_set(version: &str) -> bool {
    version.split('.').map_while(|part| part.parse::<u32>().ok()).ge([3, 2])
}

fn describes(groups: &[Group], class: &Expr) -> bool {
    let is_it = |group: &Group| matches!(&group.head, Head::Top(own, _) | Head::Class(own) if own == class);
    groups.iter().any(|group| is_it(group) || describes(&group.groups, class))
}

/// The constants and the messages in a spec.
pub(super) fn names_in(groups: &[Group]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for group in groups {
        let setup = group.setup.iter().flat_map(|step| match step {
            Setup::Subject { value, .. } | Setup::Let { value, .. } => std::slice::from_ref(value),
            Setup::Hook { block, .. } => &block.body,
            Setup::Line(_) => &[],
        });
        let bodies = group
            .examples
            .iter()
            .flat_map(|example| if let Example::It { body, .. } = example { &body[..] } else { &[] });
        for expr in setup.chain(bodies) {
            expr.walk(&mut |part| {
                names.extend(if let Expr::Const(name) = part {
                    Some(name.clone())
                } else {
                    part.call().map(|call| call.name.clone())
                })
            });
        }
        names.extend(names_in(&group.groups));
    }
    names
}
