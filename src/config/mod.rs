//! A project's settings. None is required.

mod sign_in;

pub use sign_in::SignIn;

use std::path::Path;

use crate::diagnostic::Diagnostics;
use crate::yaml::{self, Checker};

pub const OWN_FILE: &str = ".whenwith.yml";
/// Other tools keep their settings here too, so a key that we do not know is no error.
const SHARED_FILE: &str = ".claude/rspec-testing-config.yml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The folder that holds `rspec_metadata`.
    pub metadata_path: String,
    pub rails: SignIn,
}

impl Default for Config {
    fn default() -> Self {
        Self { metadata_path: "tmp".into(), rails: Default::default() }
    }
}

impl Config {
    /// Each setting comes from `.whenwith.yml`, else from the shared file, else from its default.
    pub fn load(root: &Path) -> Result<Self, Diagnostics> {
        let mut config = Self::default();
        for name in [SHARED_FILE, OWN_FILE] {
            if root.join(name).exists() {
                config.read(&yaml::load(&root.join(name), name)?, name)?;
            }
        }
        Ok(config)
    }

    fn read(&mut self, document: &yaml::Node, name: &str) -> Result<(), Diagnostics> {
        let mut check = Checker::new(name);
        if !document.is_null()
            && let Some(mut fields) = check.fields(document, "the configuration")
        {
            if let Some(path) = check.text(&mut fields, "metadata_path") {
                self.metadata_path = path;
            }
            if name == OWN_FILE {
                self.rails = SignIn::read(&mut check, &mut fields).unwrap_or_default();
                check.deny_rest(fields);
            }
        }
        check.finish().map(drop)
    }
}
