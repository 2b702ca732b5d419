//! Finds a game's modules: its own, those linked or mounted in, and the embedded core.

use std::borrow::Cow;
use std::path::PathBuf;

use tiers::{Discovery, Module, Tier};

use crate::disk;
use crate::problem::{Loaded, Problem};
use crate::world::Manifest;

macro_rules! embed {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../core/", $name, ".lua")))),*] };
}

pub const CORE_FOLDER: &str = "<core>/";

const CORE: [(&str, &str); 12] = embed![
    "containers",
    "eating",
    "giving",
    "light",
    "locks",
    "looking",
    "movement",
    "opening",
    "senses",
    "taking",
    "talking",
    "wearing"
];

pub struct Source {
    pub module: Module,
    /// Where an author would look for it.
    pub path: PathBuf,
    pub text: Cow<'static, str>,
}

impl Source {
    /// The first line that holds `word` whole. Lua keeps no positions for the entries of a table.
    pub fn line_of(&self, word: &str) -> Option<usize> {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let holds = |line: &str| {
            let code = line.split("--").next().unwrap_or(line);
            let is_whole = |at: usize| !code[..at].ends_with(in_word) && !code[at + word.len()..].starts_with(in_word);
            code.match_indices(word).any(|(at, _)| is_whole(at))
        };
        self.text.lines().position(holds).map(|index| index + 1)
    }

    pub fn problem(&self, word: &str, what: impl std::fmt::Display) -> Problem {
        Problem::new(what).at(&self.path, self.line_of(word).unwrap_or(1))
    }
}

/// By tier, then by name.
pub fn sources(manifest: &Manifest) -> Loaded<Vec<Source>> {
    let base = Discovery::new(manifest.folder.join("behaviors"), &["lua"]);
    let discovery = manifest.mounts.iter().fold(base, |discovery, (at, source)| discovery.mount(at, source));
    let mut sources = Vec::new();
    for found in discovery.run().map_err(Problem::new)? {
        sources.push(Source { text: disk::read(&found.path)?.into(), module: found.module, path: found.path });
    }
    let tier = match &manifest.core {
        Some(at) => Tier::of(at).deeper(),
        None => sources.last().map_or(Tier::FIRST, |deepest| deepest.module.tier()).deeper(),
    };
    for (name, text) in CORE {
        let name = format!("{CORE_FOLDER}{name}.lua");
        sources.push(Source { module: Module::new(name.as_str(), tier), path: name.into(), text: text.into() });
    }
    sources.sort_by(|a, b| a.module.cmp(&b.module));
    Ok(sources)
}
