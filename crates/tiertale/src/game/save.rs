//! Saved games. A save lists only what differs from the start, so it survives edits to a game's prose.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::world::{Entity, Fact, Id, Value, World};

const FORMAT: &str = "tiertale-save";
const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Save {
    game: String,
    pub turns: u64,
    /// `null` is out of play.
    locations: BTreeMap<String, Option<String>>,
    /// `null` is a property that was removed.
    properties: BTreeMap<String, BTreeMap<String, Option<Value>>>,
}

impl Save {
    pub fn of(game: &str, turns: u64, world: &World, start: &[Entity]) -> Self {
        let mut save = Self { game: game.to_owned(), turns, ..Self::default() };
        for (id, now) in world.touched() {
            let then = &start[id.0];
            if now.location != then.location {
                save.locations.insert(now.key.clone(), now.location.map(|id| world[id].key.clone()));
            }
            for (name, value) in differences(then, now) {
                save.properties.entry(now.key.clone()).or_default().insert(name, value);
            }
        }
        save
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            #[serde(flatten)]
            header: Header,
            #[serde(flatten)]
            save: &'a Save,
        }
        let file = File { header: Header { format: FORMAT.to_owned(), version: VERSION }, save: self };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }

    /// The error completes "That save was not restored, because".
    pub fn from_json(text: &str, game: &str) -> Result<Self, String> {
        let damaged = |error: serde_json::Error| match error.is_eof() {
            true => "it is cut off".to_owned(),
            false => format!("it is damaged, or is not a tiertale save ({error})"),
        };
        match serde_json::from_str(text).map_err(damaged)? {
            Header { format, .. } if format != FORMAT => return Err("it is not a tiertale save".to_owned()),
            Header { version: VERSION, .. } => {}
            Header { version, .. } => return Err(format!("it is in version {version}, which needs a newer tiertale")),
        }
        let save: Self = serde_json::from_str(text).map_err(damaged)?;
        if save.game == game { Ok(save) } else { Err(format!("it belongs to another game, `{}`", save.game)) }
    }

    /// On an error the caller must roll the world back.
    pub fn apply(&self, world: &mut World, start: &[Entity]) -> Result<(), String> {
        let find = |key: &str| world.find(key).ok_or_else(|| format!("this game has no `{key}`"));
        let mut locations: BTreeMap<_, _> = world.touched().map(|(id, _)| (id, start[id.0].location)).collect();
        for (key, location) in &self.locations {
            locations.insert(find(key)?, location.as_deref().map(find).transpose()?);
        }
        locations.retain(|&id, location| world[id].location != *location);
        // Everything is lifted out first, or a box and a bag that change places would be a loop half way.
        let lifted = locations.keys().filter(|&&id| id != Id::PLAYER);
        let mut facts: Vec<_> = lifted.map(|&id| Fact::Location(id, None)).collect();
        facts.extend(locations.into_iter().map(|(id, location)| Fact::Location(id, location)));
        for (id, now) in world.touched() {
            facts.extend(differences(now, &start[id.0]).map(|(name, value)| Fact::Property(id, name, value)));
        }
        for (key, properties) in &self.properties {
            let id = find(key)?;
            facts.extend(properties.iter().map(|(name, value)| Fact::Property(id, name.clone(), value.clone())));
        }
        facts.into_iter().try_for_each(|fact| world.change(fact))
    }
}

/// The assignments that turn the properties of `from` into those of `to`.
fn differences<'a>(from: &'a Entity, to: &'a Entity) -> impl Iterator<Item = (String, Option<Value>)> + 'a {
    let (from, to) = (&from.properties, &to.properties);
    let set = to.iter().filter(|&(name, value)| from.get(name) != Some(value));
    let removed = from.iter().filter(|(name, _)| to.get(name).is_none());
    (set.map(|(name, value)| (name.to_owned(), Some(value.clone()))))
        .chain(removed.map(|(name, _)| (name.to_owned(), None)))
}
