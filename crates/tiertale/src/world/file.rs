//! The shape of `world.yml`.

use std::path::Path;
use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, de};
use serde_saphyr::{MessageFormatter, Spanned, UserMessageFormatter};

use super::Value;
use crate::{disk, problem::Problem};

const FORMAT: u32 = 1;

pub type Word = Spanned<String>;

pub fn line_of<T>(spanned: &Spanned<T>) -> usize {
    spanned.referenced.line() as usize
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldFile {
    format: Spanned<u32>,
    pub id: Word,
    pub title: String,
    #[serde(default)]
    pub intro: String,
    pub start: Word,
    pub max_score: Option<u32>,
    pub goal: Option<Goal>,
    #[serde(default)]
    pub mounts: Entries<Word>,
    pub core: Option<Word>,
    pub player: Option<Entry>,
    pub rooms: Entries<Option<Entry>>,
    #[serde(default)]
    pub doors: Entries<Option<Entry>>,
    #[serde(default)]
    pub things: Entries<Option<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub when: Spanned<Entries<Word>>,
    pub text: String,
}

/// A room, a door, a thing or the player.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Entry {
    pub name: Option<String>,
    pub description: Option<String>,
    pub text: Option<String>,
    pub synonyms: Vec<String>,
    pub adjectives: Vec<String>,
    pub is: Vec<Word>,
    #[serde(rename = "in")]
    pub location: Option<Word>,
    pub key: Option<Word>,
    pub exits: Entries<Word>,
    pub between: Option<(Word, Word)>,
    pub properties: Entries<Value>,
}

/// A mapping that keeps its order and the line of each key. It may be left blank.
pub struct Entries<T>(pub Vec<(Word, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(Mapping(PhantomData))
    }
}

struct Mapping<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Mapping<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping")
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Entries::default())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_map(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
    }
}

pub fn read(path: &Path) -> Result<WorldFile, Problem> {
    #[derive(Deserialize)]
    struct Header {
        format: Spanned<u32>,
    }

    let text = disk::read(path)?;
    let supported = |format: &Spanned<u32>| match format.value {
        FORMAT => Ok(()),
        other => Err(Problem::new(format!("this world is in format {other}, and this tiertale reads format {FORMAT}"))
            .at(path, line_of(format))
            .help("upgrade tiertale")),
    };
    match serde_saphyr::from_str_with_options::<WorldFile>(&text, serde_saphyr::options! { strict_booleans: true }) {
        Ok(file) => supported(&file.format).map(|()| file),
        Err(error) => {
            // A later format will have fields that this one rejects, and the version is the better complaint.
            if let Ok(header) = serde_saphyr::from_str::<Header>(&text) {
                supported(&header.format)?;
            }
            let line = error.location().map_or(1, |location| location.line() as usize);
            Err(Problem::new(UserMessageFormatter.format_message(error.without_snippet()))
                .at(path, line)
                .help(remedy(error.without_snippet())))
        }
    }
}

fn remedy(error: &serde_saphyr::Error) -> &'static str {
    match error {
        serde_saphyr::Error::SerdeMissingField { .. } => "add it; a world needs format, id, title, start and rooms",
        serde_saphyr::Error::SerdeUnknownField { .. } => {
            "correct the spelling, or move it under `properties`; inside `{ }`, text with a comma needs quotes"
        }
        _ => "check the value and its indentation; text that contains `: ` or ` #` needs quotes",
    }
}
