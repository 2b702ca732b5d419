use std::fmt;

use crate::{Origin, Tier};

/// A key that several modules claim in one tier.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Conflict {
    /// The key, as it prints.
    pub key: String,
    /// The tier that the modules share.
    pub tier: Tier,
    /// Two or more, in alphabetical order.
    pub origins: Vec<Origin>,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "`{}` is claimed by {} modules in {}", self.key, self.origins.len(), self.tier)?;
        for origin in &self.origins {
            writeln!(f, "  --> {origin}")?;
        }
        write!(f, "help: keep one, or move the one that should yield into a deeper folder")
    }
}

/// Every conflict in a [`Builder`](crate::Builder), sorted by key and tier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflicts(pub Vec<Conflict>);

impl fmt::Display for Conflicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each: Vec<_> = self.0.iter().map(Conflict::to_string).collect();
        f.write_str(&each.join("\n\n"))
    }
}

impl std::error::Error for Conflicts {}
