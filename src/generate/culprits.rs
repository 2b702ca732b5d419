//! A run that fails as a whole does not say which example is to blame, so each `describe` is run alone.

use super::check::{alone, fault_of};
use super::draft::{Draft, Writer};
use crate::probe::{Pool, SuiteReport};
use crate::search::Obstacle;
use crate::spec::print;

/// Drops those that the kernel has stopped, and says whether there was any.
pub fn drop_denied(draft: &mut Draft, writer: &Writer, pool: &Pool) -> bool {
    let mut runs = each_describe(draft, writer, pool);
    runs.retain(|(_, report)| report.as_ref().is_some_and(|report| report.denied));
    runs.iter().for_each(|(at, _)| drop(draft, *at, Obstacle::Blocked("something that the sandbox stops".into())));
    !runs.is_empty()
}

/// The same for those that do not load or that end the process. Where all do, the fault is the file's.
pub fn drop_broken(draft: &mut Draft, writer: &Writer, pool: &Pool) -> bool {
    let runs = each_describe(draft, writer, pool);
    let faults: Vec<_> = runs.iter().filter_map(|(at, report)| Some((*at, fault_of(report.as_ref())?))).collect();
    let is_partial = (1..runs.len()).contains(&faults.len());
    faults.into_iter().filter(|_| is_partial).for_each(|(at, fault)| drop(draft, at, Obstacle::Unchecked(fault)));
    is_partial
}

fn each_describe(draft: &Draft, writer: &Writer, pool: &Pool) -> Vec<(usize, Option<SuiteReport>)> {
    let only = |at: usize| Some((at, print::spec(&writer.spec_of(draft, |other| other == at)?.0, &writer.style)));
    let texts: Vec<(usize, String)> = (0..draft.findings.len()).filter_map(only).collect();
    pool.each(&texts, |(at, text), session| (*at, session.suite(&alone(&draft.path, text))))
}

fn drop(draft: &mut Draft, finding: usize, obstacle: Obstacle) {
    draft.findings[finding].witnesses.clear();
    draft.findings[finding].obstacle = obstacle;
}
