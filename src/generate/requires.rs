//! Learns from its runs what a spec must require.

use super::check::{alone, fault_of, is_faulty};
use super::draft::{Draft, Writer};
use super::layout::{Layout, Requiring};
use crate::probe::{Pool, Session, SuiteReport};
use crate::ruby::FileId;
use crate::spec::print;

/// In examples. Fewer are not worth a `require` that has nothing to do with the spec's own file.
const LEAST_GAIN: usize = 2;

/// Says whether the spec now requires more.
pub fn mend(draft: &mut Draft, writer: &Writer, report: Option<&SuiteReport>, pool: &Pool) -> bool {
    more(draft, writer, report) || report.is_some_and(|report| all(draft, writer, report, pool))
}

/// The search has had every file, and one may change others as it loads. This is tried once.
fn all(draft: &mut Draft, writer: &Writer, report: &SuiteReport, pool: &Pool) -> bool {
    let lost =
        |report: &SuiteReport| report.examples.iter().filter(|it| is_faulty(it) && it.misread.is_empty()).count();
    if lost(report) < LEAST_GAIN || std::mem::replace(&mut draft.requirements.has_tried_all, true) {
        return false;
    }
    let before = std::mem::replace(&mut draft.requirements.files, Requiring::With(roots(writer)));
    let with_all = pool.each([&*draft], |draft, session| run(draft, writer, session)).pop().flatten();
    let helps =
        fault_of(with_all.as_ref()).is_none() && with_all.is_some_and(|it| lost(&it) + LEAST_GAIN <= lost(report));
    if !helps {
        draft.requirements.files = before;
    }
    helps
}

fn roots(writer: &Writer) -> Vec<FileId> {
    writer.facts.roots.iter().map(|(file, _)| *file).collect()
}

fn run(draft: &Draft, writer: &Writer, session: &mut Session) -> Option<SuiteReport> {
    let Some((spec, _)) = writer.spec_of(draft, |_| true) else { return Some(SuiteReport::default()) };
    session.suite(&alone(&draft.path, &print::spec(&spec, &writer.style)))
}

/// For a run that missed a name or did not get going.
fn more(draft: &mut Draft, writer: &Writer, report: Option<&SuiteReport>) -> bool {
    let (whole, own, learnt) = (fault_of(report), draft.record.file.id, &mut draft.requirements);
    let faults = || report.into_iter().flat_map(|it| &it.examples).filter_map(|it| it.fault.as_ref()).chain(&whole);
    let lacks_connection = faults().any(|fault| fault.starts_with("ActiveRecord::Connection"));
    if lacks_connection && writer.facts.scratch.is_some() && !std::mem::replace(&mut learnt.database, true) {
        return true;
    }
    let missed = faults().flat_map(|fault| writer.layout.libraries_missed_in(fault, writer.facts));
    if missed.filter(|library| learnt.libraries.insert(library.clone())).count() > 0 {
        return true;
    }
    let missed = faults().filter_map(|fault| writer.layout.required_missed_in(fault, writer.facts));
    let borrowed = missed.filter(|library| learnt.borrowed.insert(library.clone())).count();
    // Where one addition has not been enough, the file that loaded them all for the search knows their order.
    let is_listed = writer.facts.roots.iter().any(|(root, loaded)| *root != own && loaded.contains(&own));
    let lacks_constant = faults().any(|fault| fault.contains("uninitialized constant"));
    if is_listed && lacks_constant && learnt.files == Requiring::Names && !learnt.additions.is_empty() {
        learnt.files = Requiring::Roots;
        return true;
    }
    let missed = faults().flat_map(|fault| writer.layout.files_missed_in(fault));
    let missed = missed.filter(|file| *file != own && Layout::is_left_out(*file, writer.facts));
    if borrowed + missed.filter(|file| learnt.additions.insert(*file)).count() > 0 {
        return true;
    }
    let constants = faults().filter(|fault| fault.contains("uninitialized constant"));
    let missed = constants.flat_map(|fault| writer.layout.files_missed_in(fault));
    let loads = |file: &FileId| writer.facts.failures.iter().all(|(failed, ..)| failed != file);
    let missed = missed.filter(|file| !Layout::is_left_out(*file, writer.facts)).filter(loads);
    if missed.filter(|file| learnt.autoloaded.insert(*file)).count() > 0 {
        return true;
    }
    let lacks_file =
        whole.is_some() || faults().any(|it| it.starts_with("NameError") || it.starts_with("NoMethodError"));
    let next = if learnt.files == Requiring::Names { Requiring::Roots } else { Requiring::Everything };
    lacks_file
        && !matches!(learnt.files, Requiring::With(_))
        && std::mem::replace(&mut learnt.files, next.clone()) != next
}

/// A spec that has asked for files wholesale keeps those that it fails without.
pub fn fewer(drafts: &mut [Draft], writer: &Writer, pool: &Pool) {
    let wanted = drafts.iter_mut().filter_map(|draft| match draft.requirements.files {
        Requiring::Everything => Some((draft, Requiring::After as fn(_) -> _)),
        Requiring::With(_) => Some((draft, Requiring::With)),
        _ => None,
    });
    pool.each(wanted, |(draft, requiring), session| {
        let kept = needed(roots(writer), |files| {
            draft.requirements.files = requiring(files.to_vec());
            let report = run(draft, writer, session);
            fault_of(report.as_ref()).is_none() && !report.iter().flat_map(|it| &it.examples).any(is_faulty)
        });
        draft.requirements.files = requiring(kept);
    });
}

/// A few of `rest` with which `passes` holds, given that it holds with all. Each costs a bisection.
fn needed<T: Clone>(mut rest: Vec<T>, mut passes: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    while !rest.is_empty() && !passes(&kept) {
        let mut too_few = 0;
        while rest.len() > too_few + 1 {
            let half = too_few.midpoint(rest.len());
            if passes(&[&rest[..half], &kept].concat()) { rest.truncate(half) } else { too_few = half }
        }
        kept.splice(..0, rest.pop());
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::needed;

    #[test]
    fn just_what_is_needed_is_kept_in_its_order() {
        for wanted in [&[][..], &[0], &[19], &[3, 4, 17]] {
            assert_eq!(needed((0..20).collect(), |kept| wanted.iter().all(|it| kept.contains(it))), wanted);
        }
    }
}
