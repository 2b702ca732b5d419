//! From noun phrases to the entities in sight.

use super::words::{AND, is_article};
use super::{Preference, Question, Trouble, Verb};
use crate::world::{Direction, Id, Kind, World};

/// Which entity the player chose for an ambiguous phrase.
#[derive(Clone, Debug)]
pub struct Choice {
    pub phrase: Phrase,
    pub id: Id,
}

/// A noun phrase and its side of the preposition, since `put ball on ball` needs two answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    words: Vec<String>,
    is_second: bool,
}

pub struct Nouns<'a> {
    pub world: &'a World,
    pub in_sight: Vec<Id>,
    pub it: &'a [Id],
    pub choices: &'a [Choice],
}

impl Nouns<'_> {
    /// The direct objects: one thing, a list, or `all`, perhaps with exceptions.
    pub fn direct(&self, words: &[String], verb: &Verb, second: Option<Id>) -> Result<Vec<Id>, Trouble> {
        let (wanted, excepted) = match words.iter().position(|word| word == "except" || word == "but") {
            Some(at) => (&words[..at], &words[at + 1..]),
            None => (words, &[][..]),
        };
        let fits = |id| self.suits(id, verb, second);
        let mut found = Vec::new();
        for phrase in self.list(wanted) {
            let more = match phrase {
                [all, rest @ ..] if is_all(all) => self.all(rest, verb, second)?,
                [them] if them == "them" && self.it.len() > 1 => self.recall(them)?,
                _ => vec![self.one(phrase, false, fits)?],
            };
            for id in more {
                if !found.contains(&id) {
                    found.push(id);
                }
            }
        }
        for phrase in self.list(excepted) {
            let unwanted = if is_pronoun(phrase) { self.recall(&phrase[0])? } else { self.matching(phrase)? };
            found.retain(|id| !unwanted.contains(id));
        }
        match found.len() {
            0 => Err(format!("There is nothing to {}.", verb.spoken()).into()),
            2.. if !verb.many => Err(one_at_a_time(verb)),
            _ => Ok(found),
        }
    }

    pub fn second(&self, words: &[String]) -> Result<Id, Trouble> {
        self.one(words, true, |_| true)
    }

    /// Those of `candidates` that every word describes.
    pub fn described(&self, candidates: &[Id], words: &[String]) -> Vec<Id> {
        let words = || words.iter().filter(|word| !is_article(word));
        let is_described = |&id: &Id| words().next().is_some() && words().all(|word| self.answers_to(id, word));
        candidates.iter().copied().filter(is_described).collect()
    }

    pub fn names_something(&self, words: &[String]) -> bool {
        !self.described(&self.in_sight, words).is_empty()
    }

    fn list<'w>(&self, words: &'w [String]) -> Vec<&'w [String]> {
        if words.iter().any(|word| word == AND) && self.names_something(words) {
            return vec![words];
        }
        words.split(|word| word == AND).filter(|phrase| !phrase.is_empty()).collect()
    }

    fn all(&self, narrowing: &[String], verb: &Verb, second: Option<Id>) -> Result<Vec<Id>, Trouble> {
        if !verb.many {
            return Err(one_at_a_time(verb));
        }
        let world = self.world;
        let is_loose = |id: Id| match (verb.prefer, world[id].location) {
            (Some(Preference::Held), holder) => holder == Some(Id::PLAYER) && !world[id].is("worn"),
            // A full basket is taken as it is, not emptied.
            (Some(Preference::Nearby), holder) => {
                world[id].is_portable() && (second.is_some() || !holder.is_some_and(|id| world[id].is_portable()))
            }
            _ => world[id].kind != Kind::Player,
        };
        let mut found = self.in_sight.clone();
        found.retain(|&id| self.suits(id, verb, second) && is_loose(id));
        let narrowing: Vec<_> = narrowing.iter().filter(|word| *word != "of").cloned().collect();
        Ok(if narrowing.is_empty() { found } else { self.described(&found, &narrowing) })
    }

    fn suits(&self, id: Id, verb: &Verb, second: Option<Id>) -> bool {
        match (verb.prefer, second) {
            _ if second == Some(id) => false,
            (Some(Preference::Held), _) => self.world.encloses(Id::PLAYER, id),
            (Some(Preference::Nearby), Some(source)) => self.world[id].location == Some(source),
            (Some(Preference::Nearby), None) => !self.world.encloses(Id::PLAYER, id),
            (None, _) => true,
        }
    }

    fn one(&self, words: &[String], is_second: bool, suits: impl Fn(Id) -> bool) -> Result<Id, Trouble> {
        let mut found = if is_pronoun(words) { self.recall(&words[0])? } else { self.matching(words)? };
        if let [only] = found[..] {
            return Ok(only);
        }
        let entity = |id| &self.world[id];
        let plain: Vec<_> = words.iter().filter(|word| !is_article(word)).cloned().collect();
        let is_head =
            |word: &String, id| entity(id).name_words.last() == Some(word) || entity(id).synonyms.contains(word);
        narrow(&mut found, |id| plain.last().is_some_and(|word| is_head(word, id)));
        narrow(&mut found, suits);
        narrow(&mut found, |id| entity(id).name_words == plain);
        let phrase = Phrase { words: plain, is_second };
        if let Some(choice) = self.choices.iter().rfind(|choice| choice.phrase == phrase && found.contains(&choice.id))
        {
            return Ok(choice.id);
        }
        let mut names: Vec<_> = found.iter().map(|&id| self.distinct_name(id)).collect();
        let last = names.pop().unwrap_or_default();
        if names.iter().all(|name| *name == last) {
            return Ok(found[0]);
        }
        let text = format!("Which do you mean, {} or {last}?", names.join(", "));
        Err(Trouble::Question(text, Question::Which { phrase, candidates: found }))
    }

    fn matching(&self, words: &[String]) -> Result<Vec<Id>, Trouble> {
        match self.described(&self.in_sight, words) {
            found if !found.is_empty() => Ok(found),
            _ if self.world.has_light() => Err("You can't see any such thing.".to_owned().into()),
            _ => Err("It is too dark to make that out.".to_owned().into()),
        }
    }

    fn recall(&self, pronoun: &str) -> Result<Vec<Id>, Trouble> {
        let found: Vec<_> = self.it.iter().copied().filter(|id| self.in_sight.contains(id)).collect();
        match self.it.first() {
            None => Err(format!("I'm not sure what \"{pronoun}\" refers to.").into()),
            Some(&gone) if found.is_empty() => {
                Err(format!("You can't see {} now.", self.world[gone].the_name()).into())
            }
            Some(_) => Ok(found),
        }
    }

    fn answers_to(&self, id: Id, word: &String) -> bool {
        let entity = &self.world[id];
        [&entity.name_words, &entity.synonyms, &entity.adjectives].iter().any(|words| words.contains(word))
            || (entity.kind == Kind::Door && self.sides(id).any(|side| Some(side) == Direction::parse(word)))
    }

    fn sides(&self, door: Id) -> impl Iterator<Item = Direction> {
        let exits = &self.world[self.world.here()].exits;
        exits.iter().filter(move |exit| exit.door == Some(door)).map(|exit| exit.direction)
    }

    fn distinct_name(&self, id: Id) -> String {
        let name = self.world[id].the_name();
        match (self.sides(id).next(), self.world[id].adjectives.first()) {
            (Some(side), _) => format!("{name} ({})", side.name()),
            (None, Some(adjective)) if self.has_namesake(id) => format!("{name} ({adjective})"),
            _ => name,
        }
    }

    fn has_namesake(&self, id: Id) -> bool {
        self.in_sight.iter().any(|&other| other != id && self.world[other].name() == self.world[id].name())
    }
}

pub fn is_all(word: &str) -> bool {
    matches!(word, "all" | "everything" | "both")
}

fn is_pronoun(words: &[String]) -> bool {
    matches!(words, [word] if matches!(word.as_str(), "it" | "them" | "him" | "her"))
}

fn one_at_a_time(verb: &Verb) -> Trouble {
    format!("You can only {} one thing at a time.", verb.spoken()).into()
}

/// Keeps the candidates that pass, unless none does.
fn narrow(candidates: &mut Vec<Id>, test: impl Fn(Id) -> bool) {
    if candidates.iter().any(|&id| test(id)) {
        candidates.retain(|&id| test(id));
    }
}
