//! What a run leaves behind: specs, the lock's entries and the metadata's markers.

use super::draft::{Draft, Writer};
use super::{Options, scope};
use crate::atomic;
use crate::diagnostic::Diagnostic;
use crate::lock::Lock;
use crate::metadata::Stage;
use crate::project::Project;
use crate::settle::Origin;
use crate::survey::Record;
use std::collections::{BTreeMap, BTreeSet};

/// A file's new text.
#[derive(Default)]
pub struct Change {
    pub path: String,
    /// Absent for a new file.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
    pub(super) source_file: String,
    pub(super) written: BTreeSet<String>,
    pub(super) origins: Vec<Origin>,
}

pub struct Output<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub lock: &'a mut Lock,
    /// One for each file.
    pub changes: Vec<Change>,
    pub diagnostics: Vec<Diagnostic>,
    /// The source files that were worked on, each with its errors and warnings.
    pub done: BTreeMap<String, Vec<Diagnostic>>,
}

impl<'a> Output<'a> {
    pub fn new(project: &'a Project, options: &'a Options, lock: &'a mut Lock) -> Self {
        Self { project, options, lock, changes: Vec::new(), diagnostics: Vec::new(), done: BTreeMap::new() }
    }

    /// A file as this run has left it so far, on disk or not.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        let changed = self.changes.iter().find(|change| change.path == path);
        changed.map(|change| change.after.clone()).or_else(|| std::fs::read(self.project.path(path)).ok())
    }

    pub fn refuse(&mut self, draft: &Draft, errors: impl IntoIterator<Item = Diagnostic>) {
        for error in errors.into_iter().filter(|_| draft.is_due) {
            self.done.entry(draft.record.file.source_file.clone()).or_default().push(error.clone());
            self.diagnostics.extend((!self.diagnostics.contains(&error)).then_some(error));
        }
    }

    /// The lock learns what is ours before a spec is written, and that a file is done only after, so that a run
    /// which is cut off anywhere can be taken up again.
    pub fn commit(&mut self, drafts: &[Draft], changes: Vec<Change>, writer: &Writer) -> Result<(), Diagnostic> {
        for change in &changes {
            self.lock.entry(&change.source_file).written.extend(change.written.clone());
        }
        self.save_lock()?;
        if !changes.is_empty() {
            let specs: Vec<String> =
                changes.iter().map(|change| String::from_utf8_lossy(&change.after).into()).collect();
            for (path, text) in super::support::files(self.project, writer.facts, Some(&specs)) {
                self.write(Change { path, after: text.into_bytes(), ..Change::default() })?;
            }
            for (path, text) in writer.layout.missing_files(writer.facts, &writer.style) {
                self.write(Change { path: path.into(), after: text.into_bytes(), ..Change::default() })?;
            }
        }
        for change in changes {
            self.lock.entry(&change.source_file).written = change.written.clone();
            self.write(change)?;
        }
        for draft in drafts {
            let spec = self.read(&draft.path).unwrap_or_default();
            let is_done = draft.is_whole && draft.errors.is_empty() && self.options.runs;
            let source_file = &draft.record.file.source_file;
            self.lock.entry(source_file).input = is_done.then(|| scope::input(draft, &spec, self.options));
            let witnesses = draft.findings.iter().flat_map(|finding| &finding.witnesses);
            let parts = witnesses.flat_map(|witness| witness.program.parts());
            let warnings = writer.facts.rails.as_ref().map(|it| crate::rails::missing_traits(it, parts));
            self.done.insert(source_file.clone(), warnings.unwrap_or_default());
            self.refuse(draft, draft.errors.clone());
        }
        self.save_lock()
    }

    fn write(&mut self, change: Change) -> Result<(), Diagnostic> {
        if self.options.writes {
            atomic::write(&self.project.path(&change.path), &change.after)?;
        }
        match self.changes.iter_mut().find(|earlier| earlier.path == change.path) {
            Some(earlier) => earlier.after = change.after,
            None => self.changes.push(change),
        }
        Ok(())
    }

    fn save_lock(&self) -> Result<(), Diagnostic> {
        if self.options.writes { self.lock.save(self.project) } else { Ok(()) }
    }
}

/// A file with errors has its outline, but is not implemented. One with only pending examples is not either.
pub fn mark(records: &mut [Record], done: &BTreeMap<String, Vec<Diagnostic>>, implemented: bool) {
    for record in records {
        let Some(errors) = done.get(&record.file.source_file) else { continue };
        let (automation, file) = (&mut record.metadata.automation, &record.metadata_file);
        if automation.begin(Stage::Architect, file).is_err() {
            continue;
        }
        automation.complete(Stage::Architect);
        automation.forget(Stage::Reviewer);
        if implemented && automation.begin(Stage::Implementer, file).is_ok() {
            errors.iter().for_each(|error| automation.record(Stage::Implementer, error));
            if !errors.iter().any(Diagnostic::is_error) {
                automation.complete(Stage::Implementer);
            }
        }
    }
}
