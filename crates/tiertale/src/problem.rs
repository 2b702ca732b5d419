//! Errors for authors: what is wrong, where, and what to do.

use std::fmt;
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    what: String,
    places: Vec<String>,
    help: Option<String>,
}

/// Loading reports everything that it can find at once.
pub type Loaded<T> = Result<T, Vec<Problem>>;

impl Problem {
    pub fn new(what: impl fmt::Display) -> Self {
        Self { what: what.to_string(), places: Vec::new(), help: None }
    }

    pub fn at(mut self, file: &Path, line: impl Into<Option<usize>>) -> Self {
        let line = line.into().map(|line| format!(":{line}")).unwrap_or_default();
        self.places.push(format!("{}{line}", file.display()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Offers the known name nearest to a mistyped one, or else the general advice.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> Self {
        match nearest(typed, known) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self.help(otherwise),
        }
    }
}

pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (distance, name) = known.into_iter().map(|name| (strsim::osa_distance(typed, name), name)).min()?;
    (distance <= (typed.len() / 3).clamp(1, 2)).then_some(name)
}

pub fn unless_any<T>(problems: Vec<Problem>, value: T) -> Loaded<T> {
    if problems.is_empty() { Ok(value) } else { Err(problems) }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.what)?;
        self.places.iter().try_for_each(|place| write!(f, "\n  --> {place}"))?;
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}
