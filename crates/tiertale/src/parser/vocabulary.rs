//! The verbs of a game, merged across tiers.

use std::collections::HashMap;

/// What may follow a verb, or its preposition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    None,
    Optional,
    Required,
    Direction,
    Text,
}

/// Which things a verb leans to when a noun fits several, and what `all` means to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    Held,
    Nearby,
}

#[derive(Debug)]
pub struct Verb {
    pub name: String,
    pub noun: Slot,
    pub second: Slot,
    pub prepositions: Vec<String>,
    pub prefer: Option<Preference>,
    pub many: bool,
    pub help: Option<String>,
    /// The key of its protocol handlers.
    pub protocol: String,
    /// The key of the entity event that it fires.
    pub event: String,
}

impl Verb {
    pub fn spoken(&self) -> String {
        self.name.replace('_', " ")
    }
}

/// The commands that are about the game rather than in it. No module may claim their words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meta {
    Again,
    Help,
    Quit,
    Restart,
    Restore,
    Save,
    Score,
    Undo,
}

impl Meta {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "again" | "g" => Self::Again,
            "help" | "verbs" | "commands" => Self::Help,
            "quit" | "q" => Self::Quit,
            "restart" => Self::Restart,
            "restore" | "load" => Self::Restore,
            "save" => Self::Save,
            "score" => Self::Score,
            "undo" => Self::Undo,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// In order of name.
    pub verbs: Vec<Verb>,
    /// From a phrase of one or two words to a position in `verbs`.
    pub phrases: HashMap<String, usize>,
}

impl Vocabulary {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.verbs.binary_search_by(|verb| verb.name.as_str().cmp(name)).ok()
    }

    /// The verb that these words open with, and the words that are left. The second word of a verb may come last, as
    /// in `pick the lamp up`.
    pub fn split<'w>(&self, words: &'w [String]) -> Option<(usize, &'w [String])> {
        let (first, rest) = words.split_first()?;
        let paired =
            |(second, rest): (&String, _)| Some((*self.phrases.get(&[first.as_str(), second].join(" "))?, rest));
        (rest.split_first().and_then(paired))
            .or_else(|| rest.split_last().and_then(paired))
            .or_else(|| Some((*self.phrases.get(first)?, rest)))
    }
}
