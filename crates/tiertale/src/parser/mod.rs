//! From typed words to an action. It reads the world and never changes it.

mod nouns;
mod vocabulary;
pub mod words;

use std::collections::VecDeque;

use nouns::{Choice, Nouns, Phrase};
pub use vocabulary::{Meta, Preference, Slot, Verb, Vocabulary};
use words::{AND, THEN, is_article};

use crate::problem::nearest;
use crate::world::{Direction, Id, World};

/// One command's words, with the player's answers to questions about them.
#[derive(Clone, Debug, Default)]
pub struct Command {
    pub words: Vec<String>,
    choices: Vec<Choice>,
}

#[derive(Debug, Default)]
pub struct Action {
    /// A position in the vocabulary.
    pub verb: usize,
    pub nouns: Vec<Id>,
    /// The player said `all`, so each answer needs its noun even if there is only one.
    pub is_sweeping: bool,
    pub preposition: Option<String>,
    pub second: Option<Id>,
    pub direction: Option<Direction>,
    pub text: Option<String>,
}

#[derive(Debug)]
pub enum Trouble {
    Complaint(String),
    Question(String, Question),
}

impl From<String> for Trouble {
    fn from(complaint: String) -> Self {
        Self::Complaint(complaint)
    }
}

#[derive(Debug)]
pub enum Question {
    Which {
        phrase: Phrase,
        candidates: Vec<Id>,
    },
    /// The command stops short. The answer goes on its end, after this preposition.
    What(Option<String>),
}

pub struct Parser<'a> {
    pub vocabulary: &'a Vocabulary,
    pub world: &'a World,
    pub it: &'a [Id],
}

impl Parser<'_> {
    /// Removes the first command from a line. `and` ends it only when another command follows.
    pub fn next_command(&self, line: &mut VecDeque<String>) -> Option<Command> {
        while line.front().is_some_and(|word| word == THEN || word == AND || word == "please") {
            line.pop_front();
        }
        let words = line.make_contiguous();
        let ends_at = |at: usize| words[at] == THEN || (words[at] == AND && self.opens_command(&words[at + 1..]));
        let end = (0..words.len()).find(|&at| ends_at(at)).unwrap_or(words.len());
        (end > 0).then(|| Command { words: line.drain(..end).collect(), choices: Vec::new() })
    }

    /// The command that a reply completes, if it is an answer and not a new command.
    pub fn answer(&self, mut asked: Command, question: Question, reply: &Command) -> Option<Command> {
        match question {
            Question::Which { phrase, candidates } => {
                let words: Vec<_> = reply.words.iter().filter(|w| *w != "one" && !is_article(w)).cloned().collect();
                let chosen = match ordinal(&words).and_then(|position| candidates.get(position)) {
                    Some(&id) => vec![id],
                    None => self.nouns(&[]).described(&candidates, &words),
                };
                let exact = chosen.iter().find(|&&id| self.world[id].name_words == words);
                match (exact, &chosen[..]) {
                    (_, []) => return None,
                    (Some(&id), _) | (None, &[id]) => asked.choices.push(Choice { phrase, id }),
                    _ => {}
                }
            }
            Question::What(_) if self.opens_command(&reply.words) => return None,
            Question::What(preposition) => {
                let verb = self.vocabulary.split(&asked.words).map(|(verb, _)| &self.vocabulary.verbs[verb]);
                let has_own = verb.is_some_and(|verb| preposition_of(verb, &reply.words[0]).is_some());
                asked.words.extend(preposition.filter(|_| !has_own).into_iter().chain(reply.words.clone()));
            }
        }
        Some(asked)
    }

    pub fn parse(&self, command: &Command) -> Result<Action, Trouble> {
        let words = &command.words[..];
        let walking = || self.vocabulary.position("go").filter(|_| direction(words).is_some()).map(|go| (go, words));
        let (position, rest) = self.vocabulary.split(words).or_else(walking).ok_or_else(|| self.unknown(&words[0]))?;
        let verb = &self.vocabulary.verbs[position];
        let action = Action { verb: position, ..Action::default() };
        let ask = |text| Err(Trouble::Question(text, Question::What(None)));
        match (verb.noun, rest) {
            (Slot::None | Slot::Optional, []) => Ok(action),
            (Slot::None, _) => Err(format!("I only understood you as far as \"{}\".", verb.spoken()).into()),
            (Slot::Direction, []) => ask(format!("Which way do you want to {}?", verb.spoken())),
            (_, []) => ask(format!("What do you want to {}?", verb.spoken())),
            (Slot::Direction, _) => match direction(rest).or_else(|| self.way_to(rest)) {
                None => {
                    Err("Give a direction, such as north, or the name of a place next to this one.".to_owned().into())
                }
                direction => Ok(Action { direction, ..action }),
            },
            (Slot::Text, _) => Ok(Action { text: Some(rest.join(" ")), ..action }),
            (Slot::Optional | Slot::Required, _) => objects(&self.nouns(&command.choices), verb, rest, action),
        }
    }

    /// The exit that `go to the kitchen` or `go up the stairs` means.
    fn way_to(&self, words: &[String]) -> Option<Direction> {
        let name: Vec<_> = words.iter().filter(|word| !is_preposition(word) && !is_article(word)).collect();
        let exits = self.world[self.world.here()].exits.iter();
        let mut leading = exits.filter(|exit| {
            let is_secret = exit.door.is_some_and(|door| self.world[door].is("hidden"));
            !is_secret && !name.is_empty() && name.iter().all(|word| self.world[exit.to].name_words.contains(word))
        });
        let by_name = leading.next().filter(|_| leading.next().is_none()).map(|exit| exit.direction);
        by_name.or_else(|| direction(&words[..1]).filter(|_| self.nouns(&[]).names_something(&words[1..])))
    }

    fn opens_command(&self, words: &[String]) -> bool {
        let end = words.iter().position(|word| word == AND || word == THEN).unwrap_or(words.len());
        let Some(first) = words[..end].first() else { return true };
        let words = &words[..end];
        let is_verb = Meta::parse(first).is_some() || self.vocabulary.split(words).is_some();
        let noun_end = words.iter().position(|word| is_preposition(word)).unwrap_or(end);
        direction(words).is_some() || (is_verb && !self.nouns(&[]).names_something(&words[..noun_end]))
    }

    fn nouns<'a>(&'a self, choices: &'a [Choice]) -> Nouns<'a> {
        Nouns { world: self.world, in_sight: self.world.in_sight(), it: self.it, choices }
    }

    fn unknown(&self, word: &str) -> String {
        let phrases = || self.vocabulary.phrases.keys().map(String::as_str);
        let completed = || phrases().filter(|phrase| phrase.split(' ').next() == Some(word)).min();
        // One letter turns most short words into other words, so those count only when their letters are swapped.
        let is_plausible = |known: &str| word.len() > 5 || (known.len() > 2 && is_anagram(word, known));
        let similar = || nearest(word, phrases().chain(Direction::names()).filter(|known| is_plausible(known)));
        match completed().or_else(similar) {
            Some(known) => format!("I don't know the verb \"{word}\". Did you mean \"{known}\"?"),
            None => format!("I don't know the verb \"{word}\". Type HELP for the ones I do."),
        }
    }
}

fn objects(nouns: &Nouns, verb: &Verb, words: &[String], mut action: Action) -> Result<Action, Trouble> {
    // A name may hold a preposition, as `ship in a bottle` does, so the split that leaves two real things wins.
    let splits = || (0..words.len()).filter_map(|at| Some((at, preposition_of(verb, &words[at])?)));
    let split = splits()
        .find(|&(at, _)| nouns.names_something(&words[..at]) && nouns.names_something(&words[at + 1..]))
        .or_else(|| splits().next().filter(|_| !nouns.names_something(words)));
    let (direct, indirect) = match split {
        Some((at, preposition)) => {
            action.preposition = Some(preposition.clone());
            (&words[..at], &words[at + 1..])
        }
        None => recipient_first(nouns, verb, words).unwrap_or((words, &[])),
    };
    let direct = direct.strip_suffix(&["out".to_owned()]).unwrap_or(direct);
    if direct.is_empty() {
        return Err(format!("Say what you want to {} as well.", verb.spoken()).into());
    }
    if !indirect.is_empty() {
        action.preposition = action.preposition.or_else(|| verb.prepositions.first().cloned());
        match verb.second {
            Slot::Text => action.text = Some(words::of_name(&indirect.join(" ")).join(" ")),
            _ => action.second = Some(nouns.second(indirect)?),
        }
    }
    action.nouns = nouns.direct(direct, verb, action.second)?;
    action.is_sweeping = direct.iter().any(|word| nouns::is_all(word));
    if indirect.is_empty() && (split.is_some() || matches!(verb.second, Slot::Required | Slot::Text)) {
        let preposition = action.preposition.as_ref().unwrap_or(&verb.prepositions[0]);
        let object = if let [only] = action.nouns[..] { nouns.world[only].the_name() } else { "them".to_owned() };
        let text = format!("What do you want to {} {object} {preposition}?", verb.spoken());
        return Err(Trouble::Question(text, Question::What(split.is_none().then(|| preposition.clone()))));
    }
    Ok(action)
}

/// Reads `give the cook the apple` as the apple, then the cook.
fn recipient_first<'w>(nouns: &Nouns, verb: &Verb, words: &'w [String]) -> Option<(&'w [String], &'w [String])> {
    if verb.second == Slot::Text || verb.prepositions.first()? != "to" || nouns.names_something(words) {
        return None;
    }
    let is_actor = |words| nouns.second(words).is_ok_and(|id| nouns.world[id].is("actor"));
    (1..words.len()).rev().map(|at| (&words[at..], &words[..at])).find(|&(_, recipient)| is_actor(recipient))
}

fn preposition_of<'v>(verb: &'v Verb, word: &str) -> Option<&'v String> {
    let plain = match word {
        "into" | "inside" => "in",
        "onto" | "upon" => "on",
        "using" => "with",
        other => other,
    };
    verb.prepositions.iter().find(|known| *known == plain || *known == word)
}

fn is_preposition(word: &str) -> bool {
    matches!(word, "in" | "into" | "on" | "onto" | "to" | "from" | "with")
}

fn direction(words: &[String]) -> Option<Direction> {
    let joined: String = words.iter().map(String::as_str).filter(|&word| word != "to" && word != "the").collect();
    Direction::parse(joined.strip_suffix("stairs").unwrap_or(&joined))
}

fn is_anagram(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.chars().all(|letter| one.matches(letter).count() == other.matches(letter).count())
}

fn ordinal(words: &[String]) -> Option<usize> {
    let [word] = words else { return None };
    let spelled = ["first", "second", "third", "fourth"].iter().position(|ordinal| ordinal == word);
    spelled.or_else(|| word.parse::<usize>().ok()?.checked_sub(1))
}
