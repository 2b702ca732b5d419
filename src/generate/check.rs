//! Runs the drafts under real RSpec against the code as it is, and retracts whatever does not pass.

use super::draft::{Draft, Failure, Writer};
use super::{culprits, hooks, polluters, requires};
use crate::diagnostic::Diagnostic;
use crate::probe::{ExampleReport, Pool, Session, SuiteReport, SuiteRun};
use crate::search::Progress;
use crate::settle::Origin;
use crate::spec::print;
use itertools::Itertools;
use std::collections::BTreeSet;

const ATTEMPTS: usize = 7;
/// In examples.
const LEAST_UPSET: usize = 4;
const MOST_DEATHS: usize = 16;
const DEATH: &str = "Ruby dies when it runs with the other specs";
const METHODS_PER_BATCH: usize = 100;
const ORDERS: [&str; 4] = ["defined", "rand:1", "reverse", "rand:2"];
/// A single spec has already run as it is defined.
const ORDERS_OF_ONE: [&str; 2] = ["reverse", "rand:1"];

/// Starts a checker that has no made-up variables.
type Plain<'a> = &'a dyn Fn() -> Option<Pool>;

/// A draft as text, with the origin of the example on each line.
struct Printed {
    draft: usize,
    path: String,
    text: String,
    origins: Vec<(u32, Origin)>,
}

impl Printed {
    fn origin_of(&self, example: &ExampleReport) -> Option<Origin> {
        let line = example.lines.first()?;
        self.origins.iter().rfind(|(start, _)| start <= line).map(|(_, origin)| *origin)
    }
}

/// First each spec alone, then all together in several orders.
pub fn until_green(drafts: &mut [Draft], writer: &Writer, pool: &mut Pool, plain: Plain, progress: &dyn Progress) {
    progress.step("running the specs", 0, 2);
    let is_rails = writer.facts.rails.is_some();
    let mut unsettled = if is_rails { in_batches(drafts, writer, pool) } else { (0..drafts.len()).collect() };
    let mut plain = crate::probe::has_decoys(writer.index).then_some(plain);
    for attempt in 1..=ATTEMPTS {
        let specs: Vec<Printed> = unsettled.iter().filter_map(|at| printed(writer, drafts, *at)).collect();
        let reports = each_alone(&specs, pool, &mut plain);
        unsettled.clear();
        if let Some(error) = (attempt == 1).then(|| hooks::fault(&reports, pool)).flatten() {
            return drafts.iter_mut().for_each(|draft| draft.give_up(error.clone()));
        }
        for (spec, report) in specs.iter().zip(reports) {
            let draft = &mut drafts[spec.draft];
            let (failures, fault) =
                (report.as_ref().map(|report| failures(spec, report)).unwrap_or_default(), fault_of(report.as_ref()));
            let is_denied = report.as_ref().is_some_and(|report| report.denied) && failures.is_empty();
            if is_denied && attempt < ATTEMPTS && culprits::drop_denied(draft, writer, pool) {
                unsettled.push(spec.draft);
                continue;
            }
            if !is_rails && attempt < ATTEMPTS && requires::mend(draft, writer, report.as_ref(), pool) {
                unsettled.push(spec.draft);
                continue;
            }
            let is_broken = fault.is_some() && failures.is_empty();
            if is_broken && !is_rails && attempt < ATTEMPTS && culprits::drop_broken(draft, writer, pool) {
                unsettled.push(spec.draft);
                continue;
            }
            if is_broken || attempt == ATTEMPTS && !failures.is_empty() {
                give_up(draft, &fault.unwrap_or_else(|| "its examples keep failing".into()));
            } else if failures.is_empty() {
                continue;
            } else {
                retract(draft, failures, attempt);
            }
            unsettled.push(spec.draft);
        }
    }
    progress.step("running the specs", 1, 2);
    if !is_rails {
        requires::fewer(drafts, writer, pool);
        in_any_order(drafts, writer, pool);
    }
}

/// A method whose examples keep failing loses them all, before that costs the whole file.
fn retract(draft: &mut Draft, failures: Vec<Failure>, attempt: usize) {
    if attempt + 2 >= ATTEMPTS {
        failures.iter().for_each(|failure| draft.findings[failure.origin.0].witnesses.clear());
    } else {
        draft.retract(failures);
    }
}

/// A made-up variable that keeps the code from loading, or upsets most examples of a spec, shows nothing of any one.
/// So the checks go on in the `plain` checker, if that does better. It is tried once.
fn each_alone(specs: &[Printed], pool: &mut Pool, plain: &mut Option<Plain>) -> Vec<Option<SuiteReport>> {
    let run = |pool: &Pool, specs: Vec<&Printed>| {
        pool.each(specs, |spec, session| session.suite(&alone(&spec.path, &spec.text)))
    };
    let reports = run(pool, specs.iter().collect());
    let upset: Vec<&Printed> = specs.iter().zip(&reports).filter(|it| is_upset(it.1)).map(|it| it.0).collect();
    let other = plain.take_if(|_| !upset.is_empty()).and_then(|start| start());
    let Some(better) = other.filter(|other| !run(other, upset).iter().all(is_upset)) else { return reports };
    *pool = better;
    run(pool, specs.iter().collect())
}

fn is_upset(report: &Option<SuiteReport>) -> bool {
    report.as_ref().is_some_and(|report| {
        // A missing constant calls for a `require`, in either checker.
        let lacks_file =
            |example: &&ExampleReport| example.fault.iter().any(|it| it.contains("uninitialized constant"));
        let failed = report.examples.iter().filter(|example| is_faulty(example) && !lacks_file(example)).count();
        !report.broken.is_empty() || failed >= LEAST_UPSET && failed * 2 > report.examples.len()
    })
}

/// An example that upsets others goes before they do, as it would also upset the user's own.
fn in_any_order(drafts: &mut [Draft], writer: &Writer, pool: &Pool) {
    for attempt in 1..=ATTEMPTS {
        let orders = if drafts.len() == 1 && attempt == 1 { &ORDERS_OF_ONE[..] } else { &ORDERS };
        let (specs, runs) = to_their_end(drafts, writer, orders, pool);
        // One that does not load would keep all the others from running.
        let broken = runs.iter().flat_map(|(_, report)| &report.broken).unique_by(|(path, ..)| path);
        let broken =
            broken.filter_map(|(path, _, error)| Some((specs.iter().find(|it| it.path == *path)?.draft, error)));
        let broken: Vec<_> = broken.filter(|(_, error)| !error.starts_with("RSpec itself")).collect();
        for (at, error) in &broken {
            give_up(&mut drafts[*at], &format!("it does not load after the other specs: {error}"));
        }
        if !broken.is_empty() {
            continue;
        }
        let suspect =
            runs.iter().filter(|(_, report)| attempt * 2 <= ATTEMPTS && report.examples.iter().any(is_faulty));
        let guilty = pool.each(suspect.take(2), |(order, report), session| upsetting(&specs, order, report, session));
        if guilty.iter().any(|found| !found.is_empty()) {
            let failure = |origin| Failure { origin, misread: Vec::new(), reason: "they make others fail".into() };
            guilty.into_iter().flatten().for_each(|(at, origin)| drafts[at].retract(vec![failure(origin)]));
            continue;
        }
        let reports: Vec<SuiteReport> = runs.into_iter().map(|(_, report)| report).collect();
        let failing: Vec<(usize, Vec<Failure>)> = specs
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
                retract(&mut drafts[at], failures, attempt)
            }
        }
    }
}

/// A spec that makes the process die beside the others, as by spoiling the memory of a C library, would take the
/// user's own with it. The last of the fewest that die is given up, and all are where that goes on for too long.
fn to_their_end<'o>(
    drafts: &mut [Draft],
    writer: &Writer,
    orders: &[&'o str],
    pool: &Pool,
) -> (Vec<Printed>, Vec<(&'o str, SuiteReport)>) {
    let mut specs: Vec<Printed> = (0..drafts.len()).filter_map(|at| printed(writer, drafts, at)).collect();
    for deaths in 0.. {
        let runs = pool.each(orders.iter().copied(), |order, session| (order, session.suite(&together(&specs, order))));
        let Some((order, _)) = runs.iter().find(|(_, report)| report.is_none() && !specs.is_empty()) else {
            return (specs, runs.into_iter().filter_map(|(order, report)| Some((order, report?))).collect());
        };
        if deaths == MOST_DEATHS {
            break;
        }
        let harmless = pool.each([*order], |order, session| {
            let counts: Vec<usize> = (1..specs.len()).collect();
            counts.partition_point(|count| session.suite(&together(&specs[..*count], order)).is_some())
        });
        give_up(&mut drafts[specs.remove(harmless[0]).draft], DEATH);
    }
    specs.iter().for_each(|spec| give_up(&mut drafts[spec.draft], DEATH));
    (Vec::new(), Vec::new())
}

/// The witnesses whose examples make the run's first failure fail, each as its draft and its first fact.
fn upsetting(specs: &[Printed], order: &str, report: &SuiteReport, session: &mut Session) -> Vec<(usize, Origin)> {
    let witness_of = |example: &ExampleReport| {
        let spec = specs.iter().find(|spec| spec.path == example.file())?;
        spec.origin_of(example).map(|(finding, witness, _)| (spec.draft, (finding, witness, 0)))
    };
    let Some(first) = report.examples.iter().position(is_faulty) else { return Vec::new() };
    let victim = &report.examples[first];
    let earlier: Vec<&[ExampleReport]> = report.examples[..first]
        .chunk_by(|a, b| witness_of(a) == witness_of(b))
        .filter(|examples| witness_of(&examples[0]) != witness_of(victim))
        .collect();
    let fails_after = |some: &[&[ExampleReport]]| {
        let only = some.iter().copied().flatten().chain([victim]).map(|example| example.id.as_str()).collect();
        let report = session.suite(&SuiteRun { only, ..together(specs, order) });
        report.is_none_or(|report| report.examples.iter().any(|example| example.id == victim.id && is_faulty(example)))
    };
    polluters::among(earlier, fails_after).into_iter().filter_map(|examples| witness_of(&examples[0])).collect()
}

/// A Rails suite is slow, so it runs once: shuffled, in batches that each have some `describe`s of every spec.
/// Only a `describe` that has changed runs again. Gives the drafts that this leaves in doubt.
fn in_batches(drafts: &mut [Draft], writer: &Writer, pool: &Pool) -> Vec<usize> {
    let all =
        drafts.iter().enumerate().flat_map(|(at, draft)| (0..draft.findings.len()).map(move |method| (at, method)));
    let (mut unchecked, mut in_doubt): (Vec<(usize, usize)>, _) = (all.collect(), BTreeSet::new());
    for attempt in 1..=ATTEMPTS {
        let count = unchecked.len().div_ceil(METHODS_PER_BATCH).next_multiple_of(2).min(unchecked.len());
        let batch = |first: usize| -> Vec<Printed> {
            let own: BTreeSet<_> = unchecked.iter().skip(first).step_by(count).copied().collect();
            let files: BTreeSet<usize> = own.iter().map(|(at, _)| *at).collect();
            files.into_iter().filter_map(|at| part(writer, drafts, at, |method| own.contains(&(at, method)))).collect()
        };
        let batches: Vec<Vec<Printed>> = (0..count).map(batch).filter(|batch| !batch.is_empty()).collect();
        let reports = pool.each(&batches, |batch, session| session.suite(&together(batch, &format!("rand:{attempt}"))));
        unchecked.clear();
        for (batch, report) in batches.iter().zip(reports) {
            let Some(report) = report.filter(|report| fault_of(Some(report)).is_none()) else {
                in_doubt.extend(batch.iter().map(|spec| spec.draft));
                continue;
            };
            for spec in batch {
                let failures = failures(spec, &report);
                let methods: BTreeSet<usize> = failures.iter().map(|failure| failure.origin.0).collect();
                unchecked.extend(methods.into_iter().map(|method| (spec.draft, method)));
                drafts[spec.draft].retract(failures);
            }
        }
    }
    in_doubt.extend(unchecked.into_iter().map(|(at, _)| at));
    in_doubt.into_iter().collect()
}

pub(super) fn alone<'a>(path: &'a str, text: &'a str) -> SuiteRun<'a> {
    SuiteRun { is_draft: true, ..SuiteRun::of(path, text) }
}

/// They load by their paths, as RSpec would have it.
fn together<'a>(specs: &'a [Printed], order: &str) -> SuiteRun<'a> {
    let specs = specs.iter().map(|spec| (spec.path.as_str(), spec.text.as_str())).sorted().collect();
    SuiteRun { specs, order: order.into(), mutant: None, only: Vec::new(), is_draft: true }
}

fn printed(writer: &Writer, drafts: &[Draft], at: usize) -> Option<Printed> {
    part(writer, drafts, at, |_| true)
}

fn part(writer: &Writer, drafts: &[Draft], at: usize, is_wanted: impl Fn(usize) -> bool) -> Option<Printed> {
    let (spec, origins) = writer.spec_of(&drafts[at], is_wanted)?;
    let text = print::spec(&spec, &writer.style);
    let has_body = |line: &str| line.trim_start().starts_with("it ") && (line.ends_with(" do") || line.ends_with('\\'));
    let lines = text.lines().zip(1..).filter(|(line, _)| has_body(line)).map(|(_, number)| number);
    Some(Printed { draft: at, path: drafts[at].path.clone(), origins: lines.zip(origins).collect(), text })
}

pub(super) fn is_faulty(example: &ExampleReport) -> bool {
    example.fault.is_some() || !example.effects.is_empty()
}

fn failures(spec: &Printed, report: &SuiteReport) -> Vec<Failure> {
    let failed = report.examples.iter().filter(|example| example.file() == spec.path && is_faulty(example));
    let failure = |it: &ExampleReport| {
        Some(Failure { origin: spec.origin_of(it)?, misread: it.misread.clone(), reason: reason(it) })
    };
    failed.filter_map(failure).collect()
}

/// An error's message may hold a secret or a path, so only its class is told.
fn reason(example: &ExampleReport) -> String {
    let class = example.fault.as_ref().and_then(|fault| fault.split(": ").next());
    match (example.effects.first(), class) {
        (Some((owner, name)), _) => format!("under RSpec they call {}", crate::probe::call_of(owner, name)),
        (None, Some(class)) if !class.starts_with("RSpec::") => format!("under RSpec they raise {class}"),
        _ => "they do not pass under RSpec".into(),
    }
}

/// What is wrong with a run as a whole.
pub(super) fn fault_of(report: Option<&SuiteReport>) -> Option<String> {
    let Some(report) = report else { return Some("RSpec did not finish".into()) };
    match report.broken.first() {
        Some((_, _, error)) => Some(format!("it does not load: {error}")),
        None if report.denied => Some("the sandbox had to stop one of its examples".into()),
        None => (report.examples.len() != report.declared).then(|| "not every example ran".into()),
    }
}

fn give_up(draft: &mut Draft, why: &str) {
    let error = Diagnostic::error(format!("no spec was written, as {why}"))
        .in_file(&draft.record.file.source_file)
        .help("check that a spec can require this file by itself; `--only` narrows it to one method");
    draft.give_up(error);
}
