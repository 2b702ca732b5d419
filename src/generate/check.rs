//! Runs the drafts under real RSpec against the code as it is, and retracts whatever does not pass.

use super::draft::{Draft, Writer};
use crate::diagnostic::Diagnostic;
use crate::probe::{Pool, SuiteReport, SuiteRun};
use crate::search::{Obstacle, Progress};
use crate::settle::Origin;
use crate::spec::print;

const ATTEMPTS: usize = 6;
const ORDERS: [&str; 4] = ["defined", "rand:1", "reverse", "rand:2"];

/// A draft as text, with the origin of the example on each line.
struct Printed {
    draft: usize,
    path: String,
    text: String,
    origins: Vec<(u32, Origin)>,
}

/// First each spec alone, then all together in several orders.
pub fn until_green(drafts: &mut [Draft], writer: &Writer, pool: &Pool, progress: &dyn Progress) {
    progress.step("running the specs", 0, 2);
    let mut unsettled: Vec<usize> = (0..drafts.len()).collect();
    for attempt in 1..=ATTEMPTS {
        let specs: Vec<Printed> = unsettled.iter().filter_map(|at| printed(writer, drafts, *at)).collect();
        let reports = pool.each(&specs, |spec, session| session.suite(&SuiteRun::of(&spec.path, &spec.text)));
        unsettled.clear();
        for (spec, report) in specs.iter().zip(reports) {
            let draft = &mut drafts[spec.draft];
            let lacks_constant = report
                .iter()
                .flat_map(|report| &report.examples)
                .any(|example| example.fault.as_ref().is_some_and(|fault| fault.starts_with("NameError")));
            let (failures, fault) =
                (report.as_ref().map(|report| failures(spec, report)).unwrap_or_default(), fault_of(report.as_ref()));
            let is_denied = report.as_ref().is_some_and(|report| report.denied) && failures.is_empty();
            if is_denied && attempt < ATTEMPTS && drop_denied(draft, writer, pool) {
                unsettled.push(spec.draft);
                continue;
            }
            if (fault.is_some() || lacks_constant) && !draft.requires_everything && writer.facts.rails.is_none() {
                draft.requires_everything = true;
            } else if fault.is_some() && failures.is_empty() || attempt == ATTEMPTS && !failures.is_empty() {
                give_up(draft, &fault.unwrap_or_else(|| "its examples keep failing".into()));
            } else if failures.is_empty() {
                continue;
            } else {
                draft.retract(failures);
            }
            unsettled.push(spec.draft);
        }
    }
    progress.step("running the specs", 1, 2);
    // A Rails suite is slow, and its examples start from one reset.
    let orders = if writer.facts.rails.is_some() { &ORDERS[1..2] } else { &ORDERS[..] };
    for attempt in 1..=ATTEMPTS {
        let specs: Vec<Printed> = (0..drafts.len()).filter_map(|at| printed(writer, drafts, at)).collect();
        let together = |order: &str| SuiteRun {
            specs: specs.iter().map(|spec| (spec.path.as_str(), spec.text.as_str())).collect(),
            order: order.into(),
            mutant: None,
            only: Vec::new(),
        };
        let reports: Vec<SuiteReport> =
            pool.each(orders, |order, session| session.suite(&together(order))).into_iter().flatten().collect();
        let failing: Vec<(usize, Vec<Origin>)> = specs
            .iter()
            .map(|spec| (spec.draft, reports.iter().flat_map(|report| failures(spec, report)).collect::<Vec<_>>()))
            .filter(|(_, failures)| !failures.is_empty())
            .collect();
        if failing.is_empty() {
            break;
        }
        for (at, failures) in failing {
            if attempt == ATTEMPTS {
                give_up(&mut drafts[at], "its examples depend on their order")
            } else {
                drafts[at].retract(failures)
            }
        }
    }
}

fn printed(writer: &Writer, drafts: &[Draft], at: usize) -> Option<Printed> {
    let (spec, origins) = writer.spec(&drafts[at])?;
    let text = print::spec(&spec, &writer.style);
    let has_body = |line: &str| line.trim_start().starts_with("it ") && (line.ends_with(" do") || line.ends_with('\\'));
    let lines = text.lines().zip(1..).filter(|(line, _)| has_body(line)).map(|(_, number)| number);
    Some(Printed { draft: at, path: drafts[at].path.clone(), origins: lines.zip(origins).collect(), text })
}

fn failures(spec: &Printed, report: &SuiteReport) -> Vec<Origin> {
    let failed = report
        .examples
        .iter()
        .filter(|example| example.file() == spec.path && (example.fault.is_some() || !example.effects.is_empty()));
    let origin = |line: u32| spec.origins.iter().rfind(|(start, _)| *start <= line).map(|(_, origin)| *origin);
    failed
        .inspect(|e| {
            if std::env::var_os("WW_DEBUG").is_some() {
                eprintln!("RETRACT {} {:?} {:?}", e.text, e.fault, e.effects)
            }
        })
        .filter_map(|example| origin(*example.lines.first()?))
        .collect()
}

/// What is wrong with a run as a whole.
fn fault_of(report: Option<&SuiteReport>) -> Option<String> {
    let Some(report) = report else { return Some("RSpec did not finish".into()) };
    match report.broken.first() {
        Some((_, _, error)) => Some(format!("it does not load: {error}")),
        None if report.denied => Some("the sandbox had to stop one of its examples".into()),
        None => (report.examples.len() != report.declared).then(|| "not every example ran".into()),
    }
}

/// The kernel does not say which example it stopped, so each `describe` is run alone. Says whether any was dropped.
fn drop_denied(draft: &mut Draft, writer: &Writer, pool: &Pool) -> bool {
    let alone = |at: usize| Some((at, print::spec(&writer.spec_of(draft, |other| other == at)?.0, &writer.style)));
    let texts: Vec<(usize, String)> = (0..draft.findings.len()).filter_map(alone).collect();
    let denied = pool.each(&texts, |(at, text), session| {
        session.suite(&SuiteRun::of(&draft.path, text)).is_some_and(|report| report.denied).then_some(*at)
    });
    for at in denied.iter().flatten() {
        draft.findings[*at].witnesses.clear();
        draft.findings[*at].obstacle = Obstacle::Blocked("something that the sandbox stops".into());
    }
    denied.iter().any(Option::is_some)
}

fn give_up(draft: &mut Draft, why: &str) {
    let error = Diagnostic::error(format!("no spec was written, as {why}"))
        .in_file(&draft.record.file.source_file)
        .help("check that a spec can require this file by itself; `--only` narrows it to one method");
    draft.give_up(error);
}
