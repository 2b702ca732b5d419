//! Files that do not load. Each is reported, and tried again by every run, as a gem may have been installed since.

use super::draft::Draft;
use super::output::Output;
use crate::diagnostic::Diagnostic;
use crate::probe::Facts;
use crate::ruby::FileId;

const FAULT: &str = "the file does not load";

/// Whether the only work is on files that did not load last time.
pub fn is_all_that_is_due(work: &[Vec<Draft>]) -> bool {
    due(work).all(|draft| draft.record.metadata.automation.errors.iter().any(|error| error.contains(FAULT)))
}

pub fn files(work: &[Vec<Draft>]) -> Vec<FileId> {
    due(work).map(|draft| draft.record.file.id).collect()
}

/// Reports them and says so, if each of them fails as it did then.
pub fn still(work: &[Vec<Draft>], facts: &Facts, output: &mut Output) -> bool {
    let is_same = due(work).all(|draft| {
        fault(draft, facts)
            .is_some_and(|(.., now)| draft.record.metadata.automation.errors.iter().any(|then| then.contains(now)))
    });
    due(work).filter(|_| is_same).for_each(|draft| output.refuse(draft, failure(draft, facts)));
    is_same
}

pub fn take_out(work: &mut [Vec<Draft>], facts: &Facts, output: &mut Output) {
    for drafts in work {
        for draft in drafts.extract_if(.., |draft| failure(draft, facts).is_some()) {
            output.refuse(&draft, failure(&draft, facts));
        }
    }
}

fn due<'w, 'a>(work: &'w [Vec<Draft<'a>>]) -> impl Iterator<Item = &'w Draft<'a>> {
    work.iter().flatten().filter(|draft| draft.is_due)
}

fn fault<'f>(draft: &Draft, facts: &'f Facts) -> Option<&'f (FileId, u32, String)> {
    facts.failures.iter().find(|(file, ..)| *file == draft.record.file.id)
}

pub fn failure(draft: &Draft, facts: &Facts) -> Option<Diagnostic> {
    let (_, line, error) = fault(draft, facts)?;
    let error = Diagnostic::error(format!("{FAULT}: {error}")).in_file(&draft.record.file.source_file).on_line(*line);
    Some(error.help("fix that or require what it needs in the spec helper; the other files were done"))
}
