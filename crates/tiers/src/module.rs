use std::fmt;
use std::path::{Component, Path};
use std::sync::Arc;

/// A level of precedence. Tier 1 is asked first, and sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tier(usize);

impl Tier {
    /// The tier of the files in the base folder itself.
    pub const FIRST: Self = Self(1);

    /// The tier of a file, from its path relative to the base folder.
    ///
    /// ```
    /// assert_eq!(tiers::Tier::of("team/billing.yml").number(), 2);
    /// ```
    pub fn of(file: impl AsRef<Path>) -> Self {
        Self(file.as_ref().components().filter(|part| matches!(part, Component::Normal(_))).count().max(1))
    }

    /// The next tier down.
    pub fn deeper(self) -> Self {
        Self(self.0 + 1)
    }

    /// The tier's number, from 1.
    pub fn number(self) -> usize {
        self.0
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tier {}", self.0)
    }
}

/// A named source of handlers: a file, or something built in. Modules sort by tier, then by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Module {
    tier: Tier,
    name: Arc<str>,
}

impl Module {
    /// The name identifies the module, and is what conflicts and traces print.
    pub fn new(name: impl Into<Arc<str>>, tier: Tier) -> Self {
        Self { tier, name: name.into() }
    }

    /// For a discovered file, its path from the base folder, with `/` between the parts.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tier of all its handlers.
    pub fn tier(&self) -> Tier {
        self.tier
    }
}

/// Where a handler was written. Prints as `module:line`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Origin {
    /// The module that registered the handler.
    pub module: Module,
    /// The line in that module, if it has lines.
    pub line: Option<usize>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.module.name())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}
