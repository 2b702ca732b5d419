//! The stages that only read Ruby, with what they keep on disk: metadata files, their cache, and a person's edits.

mod analysis;
mod pick;
mod record;
mod slots;

use std::sync::Arc;

use rayon::prelude::*;

pub use record::Record;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::discover::{self, Discovery, Selection};
use crate::lock::Lock;
use crate::metadata::{CUSTOM_REASON, Stage};
use crate::project::Project;
use crate::ruby::Index;
use crate::rules::Rules;

/// The chosen files and their metadata. Nothing is written until `save`.
pub struct Survey {
    pub index: Index,
    /// In waves. Those that are deselected or stopped are here too: see [`Record::is_active`].
    pub records: Vec<Record>,
    pub lock: Lock,
    /// Source files that git saw deleted.
    pub deleted: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    rules: Arc<Rules>,
}

impl Survey {
    /// Runs discovery, and gathers the edits that a person has made since the last run.
    pub fn discover(project: &Project, selection: &Selection) -> Result<Self, Diagnostics> {
        let mut lock = Lock::load(project)?;
        let Discovery { index, files, renamed, deleted, mut diagnostics } = discover::run(project, selection)?;
        for (old, new) in renamed {
            if let Some(entry) = lock.files.remove(&old) {
                lock.files.entry(new).or_insert(entry);
            }
        }
        lock.files.retain(|source_file, _| !deleted.contains(source_file) || project.path(source_file).exists());

        let slots = slots::of(project, &files);
        let open = |(file, slot): (discover::File, slots::Slot)| {
            let edits = lock.files.get(&file.source_file).map(|entry| entry.edits.clone()).unwrap_or_default();
            Record::open(project, file, slot, edits)
        };
        let mut records = Vec::new();
        for opened in files.into_par_iter().zip(slots).map(open).collect::<Vec<_>>() {
            match opened {
                Ok((record, warnings)) => {
                    records.push(record);
                    diagnostics.extend(warnings);
                }
                Err(errors) => diagnostics.extend(errors.0),
            }
        }
        if selection.interactive && !records.is_empty() {
            pick::ask(&mut records, &mut std::io::stdin().lock(), &mut std::io::stderr())?;
        }
        for record in &mut records {
            // This is no edit, so it stays out of the lock and ends with the rule.
            if let Some(rule) = &record.file.skipped_by {
                record.metadata.selected = false;
                record.metadata.skip_reason = Some(format!("{CUSTOM_REASON}the rule at {rule}"));
            }
            let advice = discover::advice(&record.file, selection.allow_red).filter(|_| record.metadata.selected);
            let automation = &mut record.metadata.automation;
            automation.begin(Stage::Discovery, &record.metadata_file)?;
            advice.iter().for_each(|advice| automation.record(Stage::Discovery, advice));
            if !advice.as_ref().is_some_and(Diagnostic::is_error) {
                automation.complete(Stage::Discovery);
            }
            diagnostics.extend(advice);
        }
        Ok(Self { index, records, lock, deleted, diagnostics, rules: project.rules.clone() })
    }

    /// Writes the lock, then each metadata file that has changed. It may be called again after later stages.
    pub fn save(&mut self, project: &Project) -> Result<(), Diagnostic> {
        for record in &self.records {
            self.lock.entry(&record.file.source_file).edits = record.edits.clone();
        }
        self.lock.save(project)?;
        self.records.par_iter().try_for_each(|record| record.save(project))
    }
}
