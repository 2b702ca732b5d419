//! What only running the specs can show.

use super::mutants::{self, Score};
use super::reach::{self, MethodReach};
use super::{Check, Finding};
use crate::diagnostic::Diagnostic;
use crate::generate::{Harness, Sandboxing, SpecFile, Suite};
use crate::goals::Goals;
use crate::project::Project;
use crate::search::Progress;
use crate::survey::{Record, Survey};

const FAILING: Check = Check { id: "failing-example", summary: "Every example passes." };
const UNFINISHED: Check = Check { id: "does-not-run", summary: "A spec loads, and all its examples run." };
const EFFECT: Check = Check { id: "outside-effect", summary: "An example needs nothing outside the sandbox." };

/// Specs, and the source files that they answer for.
pub struct Subject<'a> {
    pub specs: &'a [String],
    pub records: Vec<&'a Record>,
}

pub struct Run {
    pub findings: Vec<Finding>,
    pub methods: Vec<MethodReach>,
    pub score: Option<Score>,
}

pub fn run(
    project: &Project,
    survey: &Survey,
    subject: &Subject,
    with_mutants: bool,
    sandboxing: Sandboxing,
    progress: &dyn Progress,
) -> Result<Run, Diagnostic> {
    let (index, goals) = (&survey.index, Goals::of(&survey.index));
    progress.step("running the specs", 0, 1);
    let harness = Harness::new(project, index, &goals, &subject.records, sandboxing)?;
    let tracer = harness.tracer()?;
    let read = |path: &String| Some(SpecFile::new(path, &std::fs::read(project.path(path)).ok()?));
    let suite = Suite::run(&tracer, subject.specs.iter().filter_map(read).collect());
    let methods: Vec<MethodReach> =
        subject.records.iter().flat_map(|record| reach::of(project, index, record, &goals, &suite)).collect();
    let mut findings = faults(&suite);
    findings.extend(methods.iter().flat_map(MethodReach::findings));
    let score = with_mutants.then(|| mutants::score(index, &goals, &subject.records, &suite, &tracer, progress));
    Ok(Run { findings, methods, score })
}

fn faults(suite: &Suite) -> Vec<Finding> {
    let mut found = Vec::new();
    let mut add = |check, spec: &SpecFile, line: Option<&u32>, diagnostic: Diagnostic| {
        found.push(Finding { check, diagnostic: Diagnostic { line: line.copied(), ..diagnostic.in_file(&spec.path) } })
    };
    for (spec, report) in &suite.0 {
        let (line, message) = match report.as_ref().map(|report| (report, report.broken.first())) {
            None => (None, "RSpec does not finish this spec".into()),
            Some((_, Some((_, line, error)))) => (Some(line), format!("the spec does not load: {error}")),
            Some((report, _)) if report.declared > 0 && report.examples.is_empty() => {
                (None, "none of its examples ran".into())
            }
            _ => continue,
        };
        add(UNFINISHED, spec, line, Diagnostic::error(message).help("run it alone with `rspec` to see why"));
    }
    for (spec, example, fault) in suite.failures() {
        let fault = fault.split_whitespace().collect::<Vec<_>>().join(" ");
        let error = Diagnostic::error(format!("`{}` fails: {fault}", example.text));
        add(FAILING, spec, example.lines.first(), error.help("correct the code or the example"));
    }
    for (spec, example) in suite.examples() {
        let Some((receiver, call)) = example.effects.first() else { continue };
        let call = format!("{receiver}.{call}");
        let stopped = format!("the sandbox stopped `{}` at {}", example.text, call.trim_start_matches("self."));
        let help = "stub that call, or use `Dir.mktmpdir`; what the example reaches after it is not counted";
        add(EFFECT, spec, example.lines.first(), Diagnostic::warning(stopped).help(help));
    }
    found
}
