//! How far a file has come through the stages.

use crate::diagnostic::Diagnostic;
use crate::yaml::Entries;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Discovery,
    Analyzer,
    Architect,
    Implementer,
    Reviewer,
}

impl Stage {
    pub const ALL: [Self; 5] = [Self::Discovery, Self::Analyzer, Self::Architect, Self::Implementer, Self::Reviewer];

    /// The keys of its marker and of its version.
    pub fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Discovery => ("discovery_agent_completed", "discovery_agent_version"),
            Self::Analyzer => ("code_analyzer_completed", "code_analyzer_version"),
            Self::Architect => ("test_architect_completed", "test_architect_version"),
            Self::Implementer => ("test_implementer_completed", "test_implementer_version"),
            Self::Reviewer => ("test_reviewer_completed", "test_reviewer_version"),
        }
    }

    fn name(self) -> &'static str {
        self.keys().0.trim_end_matches("_completed")
    }

    fn command(self) -> &'static str {
        match self {
            Self::Discovery => "discover",
            Self::Analyzer => "analyze",
            Self::Architect => "skeleton",
            Self::Implementer => "implement",
            Self::Reviewer => "review",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marker {
    pub completed: Option<bool>,
    pub version: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Automation {
    /// In the order of [`Stage::ALL`].
    pub markers: [Marker; 5],
    /// Each starts with the name of the stage that met it, as does each warning.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    pub unknown: Entries,
}

impl Automation {
    pub fn is_completed(&self, stage: Stage) -> bool {
        self.markers[stage as usize].completed == Some(true)
    }

    /// Starts `stage` on the metadata in `file`, unless the stage before it has not completed.
    /// What an earlier run of the stage recorded is dropped.
    pub fn begin(&mut self, stage: Stage, file: &str) -> Result<(), Diagnostic> {
        if let Some(&needed) = Stage::ALL[..stage as usize].last()
            && !self.is_completed(needed)
        {
            let (marker, _) = needed.keys();
            return Err(Diagnostic::error(format!("`{}` needs `automation.{marker}: true`", stage.command()))
                .in_file(file)
                .help(format!("run `whenwith {}` first, or set the marker in a file of your own", needed.command())));
        }
        self.forget(stage);
        self.markers[stage as usize] = Marker { completed: Some(false), version: Some(VERSION.into()) };
        Ok(())
    }

    pub fn complete(&mut self, stage: Stage) {
        self.markers[stage as usize] = Marker { completed: Some(true), version: Some(VERSION.into()) };
    }

    /// Drops the marker, errors and warnings of a stage whose input has changed.
    pub fn forget(&mut self, stage: Stage) {
        let prefix = format!("{}: ", stage.name());
        self.markers[stage as usize] = Marker::default();
        self.errors.retain(|error| !error.starts_with(&prefix));
        self.warnings.retain(|warning| !warning.starts_with(&prefix));
    }

    /// Appends to `errors` or to `warnings`.
    pub fn record(&mut self, stage: Stage, diagnostic: &Diagnostic) {
        let list = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        let entry = format!("{}: {}", stage.name(), diagnostic.message);
        if !list.contains(&entry) {
            list.push(entry);
        }
    }
}

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_needs_the_one_before() {
        let mut automation = Automation::default();
        for (index, stage) in Stage::ALL.into_iter().enumerate() {
            for later in &Stage::ALL[index + 1..] {
                assert!(automation.begin(*later, "a.yml").is_err(), "{later:?} ran before {stage:?}");
            }
            automation.begin(stage, "a.yml").unwrap();
            assert!(!automation.is_completed(stage));
            automation.complete(stage);
        }
    }

    #[test]
    fn a_second_run_drops_only_its_own_messages() {
        let mut automation = Automation::default();
        automation.record(Stage::Discovery, &Diagnostic::warning("large"));
        automation.record(Stage::Implementer, &Diagnostic::warning("no trait"));
        automation.record(Stage::Discovery, &Diagnostic::error("too large"));
        assert_eq!(automation.errors, ["discovery_agent: too large"]);

        automation.begin(Stage::Discovery, "a.yml").unwrap();

        assert_eq!(automation.warnings, ["test_implementer: no trait"]);
        assert!(automation.errors.is_empty());
    }
}
