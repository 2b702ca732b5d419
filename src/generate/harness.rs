//! The three ways in which the project is loaded: to search, to trace specs, and to check them.

use super::layout::Layout;
use crate::diagnostic::Diagnostic;
use crate::goals::Goals;
use crate::probe::{Boot, Facts, Launcher, Mode, Pool, Request};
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
        let database = rails::connect(
            project,
            &launcher,
            &Boot { requires: layout.helper_requires(), rails: rails.clone(), ..Boot::default() },
        )?;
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

    pub(super) fn searcher(&self) -> Result<Pool, Diagnostic> {
        let mut pool = Pool::start(
            &self.launcher,
            &Boot { search: true, load: self.load.clone(), ..self.instrumented() },
            self.jobs,
        )?;
        pool.facts.rails.iter_mut().for_each(|application| application.settings = self.project.config.rails.clone());
        Ok(pool)
    }

    /// Runs specs against instrumented code. Each spec loads what it needs, as it would under `rspec`.
    pub fn tracer(&self) -> Result<Pool, Diagnostic> {
        Pool::start(&self.launcher, &self.instrumented(), self.jobs)
    }

    /// Runs specs against the code as it is.
    pub(super) fn checker(&self, facts: &Facts) -> Result<Pool, Diagnostic> {
        let mut rails = self.rails.clone();
        if let Some((setup, application)) = rails.as_mut().zip(facts.rails.as_ref()) {
            setup.support.extend(rails::files(self.project, application, None));
        }
        let boot = Boot { requires: self.layout.checker_requires(facts), rails, decoys: true, ..Boot::default() };
        Pool::start(&self.launcher, &boot, self.jobs)
            .or_else(|_| Pool::start(&self.launcher, &Boot { decoys: false, ..boot.clone() }, self.jobs))
    }

    fn instrumented(&self) -> Boot {
        Boot {
            requires: self.layout.helper_requires(),
            instrumented: true,
            rails: self.rails.clone(),
            ..Boot::default()
        }
    }

    /// Evaluates each expression of a `build` rule once. A class that this run did not load is left alone.
    pub(super) fn raising_rules(&self, searcher: &Pool) -> Vec<Diagnostic> {
        let rules = &self.project.rules;
        let is_unloaded =
            |key: &str| self.layout.defines(key) && searcher.facts.classes.iter().all(|class| class.name != key);
        let keys = rules.build_keys().into_iter().filter(|key| !is_unloaded(key));
        let expressions: Vec<String> = keys.filter_map(|key| rules.build(key)).flat_map(|it| it.expressions).collect();
        let failures = searcher.each(&expressions, |expression, session| {
            let source = format!("proc {{ [{{}}, proc {{ {expression} }}] }}");
            let error = session.run(&[Request { mode: Mode::Trace, source }]).pop()?.error?;
            let (origin, said) = (rules.origin_of(expression)?, super::summary::first_line(&error));
            let raised = Diagnostic::error(format!("the rule's `{expression}` raises {said}"))
                .in_file(origin.pack.name())
                .help("correct the expression; it must work by itself once the project is loaded");
            Some(Diagnostic { line: origin.line, ..raised })
        });
        failures.into_iter().flatten().collect()
    }
}
