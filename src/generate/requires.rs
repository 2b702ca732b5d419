//! Learns from its runs what a spec must require.

use super::check::{alone, fault_of, is_faulty};
use super::draft::{Draft, Writer};
use super::layout::{Layout, Requiring};
use crate::probe::{Pool, SuiteReport};
use crate::ruby::FileId;
use crate::spec::print;

/// Says whether there was anything more to require, where the run missed a name or did not get going.
pub fn more(draft: &mut Draft, writer: &Writer, report: Option<&SuiteReport>) -> bool {
    let (whole, own, learnt) = (fault_of(report), draft.record.file.id, &mut draft.requirements);
    let faults = || report.into_iter().flat_map(|it| &it.examples).filter_map(|it| it.fault.as_ref()).chain(&whole);
    let lacks_connection = faults().any(|fault| fault.starts_with("ActiveRecord::Connection"));
    if lacks_connection && writer.facts.scratch.is_some() && !std::mem::replace(&mut learnt.database, true) {
        return true;
    }
    let missed = faults().flat_map(|fault| writer.layout.libraries_missed_in(fault, writer.facts));
    if missed.filter(|library| learnt.libraries.insert(library)).count() > 0 {
        return true;
    }
    let missed = faults().filter_map(|fault| writer.layout.required_missed_in(fault));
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
    lacks_file && std::mem::replace(&mut learnt.files, next.clone()) != next
}

/// A spec that has asked for all the files before its own keeps those that it fails without.
pub fn fewer(drafts: &mut [Draft], writer: &Writer, pool: &Pool) {
    let wanted = drafts.iter_mut().filter(|draft| draft.requirements.files == Requiring::Everything);
    pool.each(wanted, |draft, session| {
        let earlier = Vec::from_iter(writer.facts.roots.iter().map(|(file, _)| *file));
        let kept = needed(earlier, |files| {
            draft.requirements.files = Requiring::After(files.to_vec());
            let Some((spec, _)) = writer.spec_of(draft, |_| true) else { return true };
            let report = session.suite(&alone(&draft.path, &print::spec(&spec, &writer.style)));
            fault_of(report.as_ref()).is_none() && !report.iter().flat_map(|it| &it.examples).any(is_faulty)
        });
        draft.requirements.files = Requiring::After(kept);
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
