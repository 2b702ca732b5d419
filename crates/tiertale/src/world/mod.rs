//! The state of a game. Every change goes through a journal, so any of them can be taken back.

mod build;
mod direction;
mod entity;
mod file;
mod properties;
mod sight;
mod value;

use std::collections::{BTreeSet, HashMap};
use std::ops::Index;

pub use build::{Manifest, load};
pub use direction::Direction;
pub use entity::{Entity, Exit, Id, Kind, TRAITS};
pub use value::Value;

use crate::parser::words;

/// One fact about one entity. In the journal, it is the fact that a change replaced.
#[derive(Clone, Debug)]
pub enum Fact {
    Location(Id, Option<Id>),
    Property(Id, String, Option<Value>),
}

#[derive(Debug, Default)]
pub struct World {
    entities: Vec<Entity>,
    by_key: HashMap<String, Id>,
    journal: Vec<Fact>,
    /// What has become true since the scripts last looked.
    news: Vec<Fact>,
    touched: BTreeSet<Id>,
}

impl Index<Id> for World {
    type Output = Entity;

    fn index(&self, id: Id) -> &Entity {
        &self.entities[id.0]
    }
}

impl World {
    pub fn entities(&self) -> impl Iterator<Item = (Id, &Entity)> {
        self.entities.iter().enumerate().map(|(index, entity)| (Id(index), entity))
    }

    /// The entities that may differ from how the game began.
    pub fn touched(&self) -> impl Iterator<Item = (Id, &Entity)> {
        self.touched.iter().map(|&id| (id, &self[id]))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().map(|entity| entity.key.as_str())
    }

    pub fn find(&self, key: &str) -> Option<Id> {
        self.by_key.get(key).copied()
    }

    pub fn here(&self) -> Id {
        self[Id::PLAYER].location.expect("the player can only be moved to a room")
    }

    /// Whether `inner` is in `outer`, however deeply.
    pub fn encloses(&self, outer: Id, inner: Id) -> bool {
        std::iter::successors(self[inner].location, |&id| self[id].location).any(|id| id == outer)
    }

    /// Makes a fact true, or says why it cannot be.
    pub fn change(&mut self, fact: Fact) -> Result<(), String> {
        let objection = match &fact {
            &Fact::Location(id, to) if self[id].location == to => return Ok(()),
            Fact::Property(id, name, value) if self[*id].properties.get(name) == value.as_ref() => return Ok(()),
            &Fact::Location(id, to) => self.objection_to_move(id, to),
            Fact::Property(id, name, value) => self[*id].objection(name, value.as_ref()),
        };
        if let Some(objection) = objection {
            return Err(objection);
        }
        self.news.push(fact.clone());
        let replaced = self.write(fact);
        self.journal.push(replaced);
        Ok(())
    }

    /// A point in the journal to roll back to.
    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    pub fn roll_back(&mut self, mark: usize) {
        let replaced = self.journal.split_off(mark);
        self.revert(replaced);
    }

    /// Empties the journal, returning what [`Self::revert`] needs to take its changes back.
    pub fn commit(&mut self) -> Vec<Fact> {
        std::mem::take(&mut self.journal)
    }

    pub fn revert(&mut self, replaced: Vec<Fact>) {
        for fact in replaced.into_iter().rev() {
            self.news.push(fact.clone());
            self.write(fact);
        }
    }

    pub fn news(&mut self) -> &mut Vec<Fact> {
        &mut self.news
    }

    fn objection_to_move(&self, id: Id, to: Option<Id>) -> Option<String> {
        let rule = match (self[id].kind, to.map(|to| self[to].kind)) {
            (Kind::Player, Some(Kind::Room)) => return None,
            (Kind::Player, _) => "must be in a room",
            (Kind::Thing, Some(Kind::Story | Kind::Door)) => "can only be in a room, a thing or the player",
            (Kind::Thing, _) if to.is_some_and(|to| to == id || self.encloses(id, to)) => "would be inside itself",
            (Kind::Thing, _) => return None,
            _ => "cannot move",
        };
        Some(format!("`{}` {rule}", self[id].key))
    }

    fn write(&mut self, fact: Fact) -> Fact {
        let (Fact::Location(id, _) | Fact::Property(id, ..)) = fact;
        self.touched.insert(id);
        match fact {
            Fact::Location(id, to) => {
                let from = std::mem::replace(&mut self.entities[id.0].location, to);
                if let Some(from) = from {
                    self.entities[from.0].contents.retain(|&other| other != id);
                }
                if let Some(to) = to {
                    let contents = &mut self.entities[to.0].contents;
                    contents.insert(contents.partition_point(|&other| other < id), id);
                }
                Fact::Location(id, from)
            }
            Fact::Property(id, name, value) => {
                let entity = &mut self.entities[id.0];
                let old = entity.properties.replace(&name, value);
                if name == "name" {
                    entity.name_words = words::of_name(entity.name());
                }
                Fact::Property(id, name, old)
            }
        }
    }
}
