//! Runs handlers through the tiers, and takes back the changes of those that fail.

use std::cell::RefCell;

use mlua::{Error, Function, Result, Table};
use tiers::{Call, Step, Trace};

use super::fault;
use super::library::Source;
use super::linker::{Handler, Handlers, Program};
use super::mirror::Mirror;
use super::outcome::{Message, Outcome, decode, to_text};
use super::sandbox::Sandbox;
use crate::parser::Action;
use crate::problem::Problem;
use crate::world::{Id, World};

/// Fired on the player's room after each command that takes a turn.
pub const EACH_TURN: &str = "on_turn";

const DEEPEST_NESTING: usize = 40;
const MOST_NOTES: usize = 100;

/// What a dispatch is about.
#[derive(Clone)]
struct Subject {
    verb: usize,
    action: Table,
    /// The entity of an event. A protocol handler has none.
    target: Option<Id>,
}

pub struct Runtime {
    pub world: RefCell<World>,
    pub sources: Vec<Source>,
    pub program: Program,
    pub(super) mirror: Mirror,
    sandbox: Sandbox,
    entry_points: EntryPoints,
    /// The handlers that are running, innermost last.
    stack: RefCell<Vec<(Call<Handler, Message>, Subject)>>,
    trace: Option<Trace>,
    notes: RefCell<Vec<String>>,
}

/// The functions of `api.lua` that Rust calls.
pub(super) struct EntryPoints {
    pub new_action: Function,
    pub run: Function,
    pub fire_verb: Function,
}

impl Runtime {
    pub(super) fn new(
        (world, mirror): (World, Mirror),
        (sources, program): (Vec<Source>, Program),
        (sandbox, entry_points): (Sandbox, EntryPoints),
        trace: Option<Trace>,
    ) -> Self {
        let (stack, notes) = Default::default();
        Self { world: world.into(), sources, program, mirror, sandbox, entry_points, stack, trace, notes }
    }

    /// Carries out the player's action on one of its nouns.
    pub fn act(&self, action: &Action, noun: Option<Id>) -> std::result::Result<tiers::Outcome<String>, Problem> {
        self.enter(action, noun, |table| self.perform(action.verb, table))
    }

    /// Fires an event on the player's room, on behalf of `action`.
    pub fn announce(&self, event: &str, action: &Action) -> std::result::Result<tiers::Outcome<String>, Problem> {
        let here = self.world.borrow().here();
        let handlers = self.program.events(here);
        if handlers.claims(event).is_empty() {
            return Ok(tiers::Outcome::Passed);
        }
        self.enter(action, action.nouns.first().copied(), |table| {
            self.dispatch(handlers, event, &Subject { verb: action.verb, action: table, target: Some(here) })
        })
    }

    /// The handlers that have run, and what they printed, since the last call. Both are empty unless tracing is on.
    pub fn take_trace(&self) -> (Vec<Step>, Vec<String>) {
        (self.trace.as_ref().map(Trace::take).unwrap_or_default(), self.notes.take())
    }

    pub(super) fn refresh(&self, world: &mut World) -> Result<()> {
        if world.news().is_empty() { Ok(()) } else { self.sandbox.unmetered(|| self.mirror.refresh(world)) }
    }

    pub(super) fn note(&self, note: String) {
        if self.trace.is_some() && self.notes.borrow().len() < MOST_NOTES {
            self.notes.borrow_mut().push(note);
        }
    }

    pub(super) fn perform(&self, verb: usize, action: Table) -> Result<Outcome> {
        let key = &self.program.vocabulary.verbs[verb].protocol;
        self.dispatch(&self.program.protocols, key, &Subject { verb, action, target: None })
    }

    pub(super) fn fire(&self, target: Id, event: Option<String>) -> Result<Outcome> {
        let subject = Subject { target: Some(target), ..self.innermost()?.1 };
        let event = event.as_ref().unwrap_or(&self.program.vocabulary.verbs[subject.verb].event);
        self.dispatch(self.program.events(target), event, &subject)
    }

    pub(super) fn deeper(&self) -> Result<Option<Outcome>> {
        let (call, subject) = self.innermost()?;
        self.undoing(|| call.invoke_deeper_handler(|call| self.run(call, &subject)), |o| o.as_ref().is_some_and(failed))
    }

    fn enter(
        &self,
        action: &Action,
        noun: Option<Id>,
        body: impl FnOnce(Table) -> Result<Outcome>,
    ) -> std::result::Result<tiers::Outcome<String>, Problem> {
        self.sandbox.refill();
        let fields = (
            self.program.vocabulary.verbs[action.verb].name.as_str(),
            noun.map(|id| id.0),
            action.preposition.as_deref(),
            action.second.map(|id| id.0),
            action.direction.map(|direction| direction.name()),
            action.text.as_deref(),
        );
        let refreshed = self.refresh(&mut self.world.borrow_mut());
        (refreshed
            .and_then(|()| self.sandbox.unmetered(|| self.entry_points.new_action.call(fields)))
            .and_then(body)
            .map(to_text))
        .map_err(|error| error.downcast_ref().cloned().unwrap_or_else(|| Problem::new(error)))
    }

    fn dispatch(&self, handlers: &Handlers, key: &str, subject: &Subject) -> Result<Outcome> {
        self.undoing(|| handlers.dispatch(key, self.trace.as_ref(), |call| self.run(call, subject)), failed)
    }

    fn run(&self, call: &Call<Handler, Message>, subject: &Subject) -> Result<Outcome> {
        if self.stack.borrow().len() >= DEEPEST_NESTING {
            return Err(Error::runtime("handlers are nested 40 deep; does this one set itself off?"));
        }
        let Handler { function, source } = call.handler();
        let body = || {
            self.stack.borrow_mut().push((call.clone(), subject.clone()));
            let result = self.entry_points.run.call((function, &subject.action, subject.target.map(|id| id.0)));
            self.stack.borrow_mut().pop();
            result.and_then(decode).map_err(|error| {
                Error::external(fault::explain(&error, &self.sources, &self.sources[*source], call.origin().line))
            })
        };
        self.undoing(body, |outcome| failed(outcome) || is_late_veto(call, outcome))
    }

    fn undoing<T>(&self, body: impl FnOnce() -> Result<T>, should_undo: impl FnOnce(&T) -> bool) -> Result<T> {
        let mark = self.world.borrow().mark();
        let result = body();
        if result.as_ref().map_or(true, should_undo) {
            let mut world = self.world.borrow_mut();
            world.roll_back(mark);
            let refreshed = self.refresh(&mut world);
            return result.and_then(|value| refreshed.map(|()| value));
        }
        result
    }

    fn innermost(&self) -> Result<(Call<Handler, Message>, Subject)> {
        self.stack.borrow().last().cloned().ok_or_else(|| Error::runtime("this can only be done inside a handler"))
    }
}

fn failed(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Failed(_))
}

/// A block that comes after the deeper tiers have acted must take their work back.
fn is_late_veto(call: &Call<Handler, Message>, outcome: &Outcome) -> bool {
    let remembered = || call.invoke_deeper_handler(|_| Err(()));
    matches!(outcome, Outcome::Blocked(_))
        && call.ran_deeper()
        && matches!(remembered(), Ok(Some(Outcome::Succeeded(_))))
}
