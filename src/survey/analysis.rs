//! The analyzer's stage: each active file gets its methods, from the cache or afresh.

use rayon::prelude::*;

use super::{Record, Survey};
use crate::analyze;
use crate::diagnostic::Diagnostic;
use crate::metadata::Stage;
use crate::ruby::Index;
use crate::rules::Rules;

impl Survey {
    /// Fills in `metadata.methods` of each active record, with a person's edits applied.
    pub fn analyze(&mut self) {
        let stale = self.records.par_iter_mut().filter(|record| record.is_active() && !record.cached);
        let found: Vec<Diagnostic> = stale.flat_map_iter(|record| analyze(&self.index, &self.rules, record)).collect();
        self.diagnostics.extend(found);
    }

    /// Gives each record the methods that its classes inherit and have hooks for.
    pub fn inherit(&mut self, is_rails: bool) {
        // In Rails, a class of the framework calls most hooks.
        analyze::inherit(&mut self.index, |index, class| !is_rails || index.is_all_own(class));
        for record in &mut self.records {
            record.inherited = analyze::inherited_methods(&self.index, record.file.id, &self.rules);
        }
    }
}

fn analyze(index: &Index, rules: &Rules, record: &mut Record) -> Vec<Diagnostic> {
    if let Err(error) = record.metadata.automation.begin(Stage::Analyzer, &record.metadata_file) {
        return vec![error];
    }
    let mut warnings = record.take_analysis(analyze::methods(index, record.file.id, rules));
    for method in record.metadata.methods.iter().filter(|method| !method.analyzed) {
        let warning = Diagnostic::warning(format!("`{}` could not be analyzed", method.label()));
        warnings.push(warning.in_file(&record.file.source_file).help("write its spec by hand"));
    }
    let automation = &mut record.metadata.automation;
    warnings.iter().for_each(|warning| automation.record(Stage::Analyzer, warning));
    automation.complete(Stage::Analyzer);
    warnings
}
