//! What one rule is.

use std::fmt;

use tiers::Module;

use crate::metadata::Named;

/// A decision that rules can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hook {
    Build,
    Stub,
    ContextWord,
    Wording,
    Order,
    Terminal,
    SpecPath,
    Skip,
}

impl Named for Hook {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("build", Self::Build),
        ("stub", Self::Stub),
        ("context_word", Self::ContextWord),
        ("wording", Self::Wording),
        ("order", Self::Order),
        ("terminal", Self::Terminal),
        ("spec_path", Self::SpecPath),
        ("skip", Self::Skip),
    ];
}

impl Hook {
    fn built_in(self) -> &'static str {
        match self {
            Self::Build => "the recipes that the search finds",
            Self::Stub => "the real method",
            Self::ContextWord => "`when` at the top; below it, by type",
            Self::Wording => "the value's description or phrase",
            Self::Order => "the happy path first",
            Self::Terminal => "as the metadata says",
            Self::SpecPath => "the project's layout",
            Self::Skip => "nothing",
        }
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A word that may open a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    When,
    With,
    And,
    But,
    Without,
}

impl Named for Word {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("when", Self::When),
        ("with", Self::With),
        ("and", Self::And),
        ("but", Self::But),
        ("without", Self::Without),
    ];
}

/// Where a rule is written. Displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Named by its path from the project's root.
    pub pack: Module,
    /// `None` for a built-in rule.
    pub line: Option<u32>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.pack.name())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub hook: Hook,
    pub key: String,
    pub origin: Origin,
    pub(super) action: Action,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    BuiltIn,
    /// Ruby expressions, or the names of values.
    List(Vec<Item<String>>),
    /// For each sibling in turn; the last serves for the rest.
    Words {
        top: Vec<Item<Word>>,
        nested: Vec<Item<Word>>,
    },
    Text {
        description: String,
        phrase: Option<String>,
    },
    Path(String),
    Flag(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item<T> {
    Own(T),
    /// Whatever the deeper tiers offer.
    Deeper,
}

pub(super) const DEEPER: &str = "deeper";

impl Rule {
    /// What the rule says, on one line.
    pub fn summary(&self) -> String {
        fn listed<T>(items: &[Item<T>], show: impl Fn(&T) -> &str) -> String {
            let shown = items.iter().map(|item| if let Item::Own(own) = item { show(own) } else { DEEPER });
            format!("[{}]", shown.collect::<Vec<_>>().join(", "))
        }
        match &self.action {
            Action::BuiltIn => self.hook.built_in().into(),
            Action::List(items) => listed(items, String::as_str),
            Action::Words { top, nested } => {
                format!("top {}, nested {}", listed(top, |word| word.name()), listed(nested, |word| word.name()))
            }
            Action::Text { description, phrase: Some(phrase) } => format!("{description} / {phrase}"),
            Action::Text { description: text, .. } | Action::Path(text) => text.clone(),
            Action::Flag(flag) => flag.to_string(),
        }
    }
}
