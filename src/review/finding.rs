//! One thing that a review found.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;

/// A kind of finding. Its `id` is in JSON and SARIF, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Check {
    pub id: &'static str,
    /// What should hold, as a sentence.
    pub summary: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub check: Check,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let message = format!("{} [{}]", self.diagnostic.message, self.check.id);
        Diagnostic { message, ..self.diagnostic.clone() }.fmt(f)
    }
}
