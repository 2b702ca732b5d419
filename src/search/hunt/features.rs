//! What a run shows, of the things that a program is kept for.

use super::{Hunt, fingerprint};
use crate::goals::{GoalId, Role, Site};
use crate::probe::{Raised, Reply};
use crate::ruby::{Call, MethodId};
use crate::search::invent::{missed_name, says_what_it_lacks};
use crate::search::knowledge::Knowledge;
use crate::search::likeness::is_lifelike;
use crate::search::pool::Pool;
use crate::search::program::Program;
use crate::search::soundness::is_sound;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The method ran to its end, or raised on purpose.
    Ran,
    Context(usize),
    Goal(GoalId),
    Repeat(GoalId),
    /// Met on the way to an accident or an effect: a stepping stone, and no witness.
    Unsound(GoalId),
    /// A digest of an accident's place and of what was missing there. Code with no branches shows progress only by
    /// failing further on. A sound program may have one for a like step that meets no new goal.
    Crash(u64),
    /// A digest of a state that the call brought its receiver into.
    Phase(u64),
}

impl Hunt {
    pub(super) fn features(
        &self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
    ) -> Vec<Feature> {
        // Endless recursion is slow to run, and so is all that would be bred from it.
        if reply.error.as_ref().is_some_and(|error| error.is_accidental("SystemStackError")) {
            return Vec::new();
        }
        if self.anchor.as_ref().is_some_and(|(anchor, _)| crate::search::rails::doubles_a_record(program, anchor)) {
            return Vec::new();
        }
        let goals = reply.hits.goals();
        if !is_sound(knowledge, self.method, program, reply)
            || pool.is_isolating && !is_lifelike(knowledge, pool, program)
        {
            let unmet = goals.filter(|goal| !self.best.contains_key(&Feature::Goal(*goal))).map(Feature::Unsound);
            let is_ahead = self.is_stuck() || reply.hits.goals().any(|goal| self.is_open(pool, goal));
            let error = reply.error.as_ref().filter(|it| it.place.is_some() && knowledge.facts.rails.is_none());
            let error = error.filter(|it| is_ahead || reply.called && self.stops_short(knowledge, pool, it));
            let taint = taint(reply).filter(|_| is_ahead && knowledge.facts.rails.is_none());
            return unmet.chain(error.map(|error| crash(knowledge, error))).chain(taint).collect();
        }
        let is_near = |goal: &GoalId| !matches!(knowledge.goals.site(*goal).role, Role::Operand | Role::Block);
        let contexts =
            (0..self.wanted.len()).filter(|at| self.wanted[*at].holds(program, &reply.hits)).map(Feature::Context);
        let is_ahead = |_: &&Raised| self.has_open(knowledge, pool, self.method);
        let rescued = reply.rescued.as_ref().filter(|it| !it.deliberate && knowledge.facts.rails.is_none());
        goals
            .map(Feature::Goal)
            .chain(rescued.filter(is_ahead).map(|error| crash(knowledge, error)))
            .chain(self.want(knowledge, pool, reply))
            .chain(self.complaints(knowledge, pool, reply))
            .chain(self.points(knowledge, pool, reply))
            .chain(reply.repeats.goals().filter(is_near).map(Feature::Repeat))
            .chain(contexts)
            .chain(self.phase(knowledge, pool, reply))
            .chain([Feature::Ran])
            .collect()
    }

    /// Whether the error has come before a condition that no sound program has got to, in a method that calls itself.
    /// A smaller input has met all the goals on the way there, so nothing else shows that this one went further.
    pub(super) fn stops_short(&self, knowledge: &Knowledge, pool: &Pool, error: &Raised) -> bool {
        let Some((method, (_, line))) = knowledge.method_at(error.place).zip(error.place) else { return false };
        let is_beyond = |site: &Site| {
            site.role == Role::Branch && site.line >= line && site.goals().all(|goal| self.is_open(pool, goal))
        };
        let is_own = |call: &&Call| call.is_on_self() && call.name == knowledge.index.methods[method].name;
        knowledge.calls_in(&[method]).iter().any(is_own)
            && knowledge.goals_of[method].iter().any(|goal| is_beyond(knowledge.goals.site(*goal)))
    }

    /// A validation may note many faults in one call, so to have fewer is progress, or as few of another kind.
    fn complaints(&self, knowledge: &Knowledge, pool: &Pool, reply: &Reply) -> Vec<Feature> {
        let met = knowledge.complaints_in(&reply.hits);
        let of_count = |count: usize| Feature::Crash(fingerprint(&("complaints", count)));
        let is_progress = !met.is_empty()
            && (1..met.len()).all(|fewer| !self.best.contains_key(&of_count(fewer)))
            && knowledge.goals.entered(reply.hits.goals()).any(|method| self.has_open(knowledge, pool, method));
        if is_progress { vec![of_count(met.len()), Feature::Crash(fingerprint(&met))] } else { Vec::new() }
    }

    /// Each number of additions to a sum is a step towards the most or the fewest.
    fn points(&self, knowledge: &Knowledge, pool: &Pool, reply: &Reply) -> Vec<Feature> {
        let is_wanted = |(goal, _): &(GoalId, usize)| self.has_open_beside(knowledge, pool, *goal);
        knowledge.points_in(&reply.hits).filter(is_wanted).map(|sum| Feature::Crash(fingerprint(&sum))).collect()
    }

    pub(super) fn has_open(&self, knowledge: &Knowledge, pool: &Pool, method: MethodId) -> bool {
        knowledge.goals_of[method].iter().any(|goal| self.is_open(pool, *goal))
    }

    /// The same for the method that a goal is in.
    pub(super) fn has_open_beside(&self, knowledge: &Knowledge, pool: &Pool, goal: GoalId) -> bool {
        knowledge.goals.site(goal).method.is_some_and(|method| self.has_open(knowledge, pool, method))
    }

    /// One line may refuse a call for each thing that it lacks, so to be refused for the next is progress.
    fn want(&self, knowledge: &Knowledge, pool: &Pool, reply: &Reply) -> Option<Feature> {
        let error = reply.error.as_ref().filter(|it| knowledge.facts.rails.is_none() && says_what_it_lacks(it))?;
        let mut entered = knowledge.goals.entered(reply.hits.goals());
        entered.any(|method| self.has_open(knowledge, pool, method)).then_some(())?;
        let message = error.message.literal()?;
        let files: BTreeSet<_> = error.trail.iter().map(|(file, ..)| *file).collect();
        let is_spelled = |word: &&str| files.iter().any(|file| knowledge.index.files[*file].spells(word));
        let words = message.text()?.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 1);
        Some(Feature::Crash(fingerprint(&(error.place, words.filter(is_spelled).collect::<Vec<_>>()))))
    }
}

/// What alone keeps a call that returns from being a witness. To be rid of one of several is progress too.
fn taint(reply: &Reply) -> Option<Feature> {
    let leaks: BTreeSet<_> = reply.leaks.iter().filter(|(_, accessor)| accessor.is_none()).collect();
    let is_tainted = reply.called && reply.error.is_none() && !leaks.is_empty();
    is_tainted.then(|| Feature::Crash(fingerprint(&(leaks, reply.noted("defines"), reply.noted("host")))))
}

/// A name that the file does not have came from the input, which could make up any number.
/// A double that lacks a method is mended in another way than any other object.
fn crash(knowledge: &Knowledge, error: &Raised) -> Feature {
    let is_spelled = |name: &str| error.place.is_some_and(|(file, _)| knowledge.index.files[file].spells(name));
    let is_written = |name: &String| name == "[]" || is_spelled(name);
    Feature::Crash(fingerprint(&(error.place, missed_name(error).filter(is_written), error.class == "Exception")))
}
