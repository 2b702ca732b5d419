//! The reviewer's part of `automation`.

use super::Finding;
use crate::diagnostic::Diagnostic;
use crate::metadata::{self, Loaded, Metadata, Stage};
use crate::project::Project;

/// Records the review in the metadata of each of `specs` that we implemented. Other specs have no stages.
pub fn mark(project: &Project, specs: &[String], findings: &[Finding]) -> Result<(), Diagnostic> {
    let listed = project.path(&project.metadata_folder()).read_dir().into_iter().flatten().flatten();
    for path in listed.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "yml")) {
        let Ok(Loaded { mut metadata, .. }) = metadata::load(&path, "") else { continue };
        if record(&mut metadata, specs, findings) {
            metadata::save(&path, &metadata)?;
        }
    }
    Ok(())
}

/// As `mark`, for metadata that is in memory. Says whether it was of one of `specs`.
pub fn record(metadata: &mut Metadata, specs: &[String], findings: &[Finding]) -> bool {
    let is_reviewed = metadata.spec_path.as_ref().is_some_and(|spec| specs.contains(spec));
    if !is_reviewed || metadata.automation.begin(Stage::Reviewer, "").is_err() {
        return false;
    }
    for finding in findings.iter().filter(|finding| finding.diagnostic.file == metadata.spec_path) {
        metadata.automation.record(Stage::Reviewer, &finding.diagnostic);
    }
    metadata.automation.complete(Stage::Reviewer);
    true
}
