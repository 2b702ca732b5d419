//! A game in play: lines go in and replies come out. It prints nothing.

mod meta;
mod save;
mod turn;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Serialize;

use crate::parser::{Command, Meta, Parser, Question, Trouble, words};
use crate::problem::{Loaded, Problem};
use crate::script::{self, Runtime};
use crate::world::{self, Entity, Fact, Id, Manifest};

const LONGEST_LINE: usize = 2_000;
const MOST_UNDOS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Playing,
    Asking,
    Won,
    Lost,
    Quit,
}

#[derive(Debug, Default)]
pub struct Reply {
    pub text: String,
    /// Faults in the game's own scripts.
    pub problems: Vec<Problem>,
}

impl Reply {
    fn say(&mut self, paragraph: &str) {
        if !self.text.is_empty() && !paragraph.is_empty() {
            self.text.push_str("\n\n");
        }
        self.text.push_str(paragraph);
    }
}

/// Whether the rest of a line of commands still makes sense.
#[derive(PartialEq, Eq)]
enum Flow {
    Continue,
    Stop,
}

/// What it takes to undo one command.
struct Past {
    command: String,
    turns: u64,
    replaced: Vec<Fact>,
}

/// A command that waits for an answer, and the rest of its line.
struct Pending {
    command: Command,
    question: Question,
    rest: VecDeque<String>,
}

pub struct Game {
    pub manifest: Manifest,
    pub runtime: Rc<Runtime>,
    pub turns: u64,
    saves: PathBuf,
    start: Vec<Entity>,
    history: VecDeque<Past>,
    it: Vec<Id>,
    last: Option<Command>,
    pending: Option<Pending>,
    has_quit: bool,
}

impl Game {
    pub fn load(folder: &Path, saves: &Path, is_traced: bool) -> Loaded<Self> {
        let (world, manifest) = world::load(folder)?;
        let start = world.entities().map(|(_, entity)| entity.clone()).collect();
        Ok(Self {
            runtime: script::load(world, &manifest, is_traced.then(tiers::Trace::new))?,
            manifest,
            turns: 0,
            saves: saves.to_owned(),
            start,
            history: VecDeque::new(),
            it: Vec::new(),
            last: None,
            pending: None,
            has_quit: false,
        })
    }

    pub fn open(&mut self) -> Reply {
        let mut reply = Reply { text: self.introduction(), ..Reply::default() };
        self.look_around(&mut reply);
        reply
    }

    pub fn respond(&mut self, typed: &str) -> Reply {
        let mut reply = Reply::default();
        if typed.len() > LONGEST_LINE {
            reply.say("That is too much to take in at once.");
            return reply;
        }
        let mut line = VecDeque::from(words::of_line(typed));
        let Some(mut command) = self.with_parser(|parser| parser.next_command(&mut line)) else {
            reply.say("Type a command, or HELP.");
            return reply;
        };
        if let Some(Pending { command: asked, question, mut rest }) = self.pending.take()
            && let Some(completed) = self.with_parser(|parser| parser.answer(asked, question, &command))
        {
            command = completed;
            rest.append(&mut line);
            line = rest;
        }
        while self.obey(command, &mut line, &mut reply) == Flow::Continue {
            let Some(next) = self.with_parser(|parser| parser.next_command(&mut line)) else { break };
            command = next;
        }
        reply
    }

    pub fn state(&self) -> State {
        match self.ending() {
            _ if self.has_quit => State::Quit,
            Some(ending) => ending,
            None if self.pending.is_some() => State::Asking,
            None => State::Playing,
        }
    }

    fn obey(&mut self, mut command: Command, rest: &mut VecDeque<String>, reply: &mut Reply) -> Flow {
        match (Meta::parse(&command.words[0]), &self.last) {
            (Some(Meta::Again), Some(last)) if command.words.len() == 1 => command = last.clone(),
            (Some(meta), _) => return self.meta(meta, &command.words[1..], reply),
            (None, _) => {}
        }
        if self.ending().is_some() {
            reply.say("The story is over. You can UNDO, RESTORE, RESTART or QUIT.");
            return Flow::Stop;
        }
        match self.with_parser(|parser| parser.parse(&command)) {
            Ok(action) => {
                if !action.nouns.is_empty() {
                    self.it.clone_from(&action.nouns);
                }
                let flow = self.take_turn(&action, &command.words, reply);
                self.last = Some(command);
                return if self.ending().is_some() { Flow::Stop } else { flow };
            }
            Err(Trouble::Complaint(text)) => reply.say(&text),
            Err(Trouble::Question(text, question)) => {
                reply.say(&text);
                self.pending = Some(Pending { command, question, rest: std::mem::take(rest) });
            }
        }
        Flow::Stop
    }

    fn with_parser<T>(&self, work: impl FnOnce(&Parser) -> T) -> T {
        work(&Parser {
            vocabulary: &self.runtime.program.vocabulary,
            world: &self.runtime.world.borrow(),
            it: &self.it,
        })
    }

    /// Makes the changes so far one step of undo. A command that changed nothing is not a step.
    fn remember(&mut self, command: &[String]) {
        let replaced = self.runtime.world.borrow_mut().commit();
        if replaced.is_empty() {
            return;
        }
        if self.history.len() == MOST_UNDOS {
            self.history.pop_front();
        }
        self.history.push_back(Past { command: command.join(" "), turns: self.turns, replaced });
    }

    fn introduction(&self) -> String {
        format!("{}\n(Type HELP if you are new to this.)\n\n{}", self.manifest.title, self.manifest.intro)
            .trim_end()
            .to_owned()
    }

    fn ending(&self) -> Option<State> {
        let world = self.runtime.world.borrow();
        world[Id::STORY].text("ended").map(|how| if how == "won" { State::Won } else { State::Lost })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_in_one_process_do_not_see_each_other() {
        let load = |name| {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(name);
            Game::load(&folder, &folder, false).unwrap()
        };
        let (mut first, mut second, mut simple) = (load("layered"), load("layered"), load("simple"));
        assert!(first.respond("take flute").text.starts_with("Taken."));
        assert!(first.respond("inventory").text.contains("flute"));
        assert!(!second.respond("inventory").text.contains("flute"));
        assert!(simple.respond("offer me").text.starts_with("I don't know the verb"));
    }
}
