//! Programs that meet no new goal, and that are worth learning from all the same.

use super::{Feature, Hunt, fingerprint};
use crate::code::Expr;
use crate::probe::Reply;
use crate::search::history::History;
use crate::search::invent::packed;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;

/// A symbol may also come from the input, which could make up any number.
const MOST_PHASES: usize = 8;
const TRIES_PER_PHASE: usize = 40;
/// In programs, for one reply.
const MOST_ASKED: usize = 16;
const ASKING_TURNS: usize = 4;
const MOST_FILLINGS: usize = 16;
/// In characters.
const LEAST_DIGEST: usize = 24;

impl Hunt {
    pub(super) fn is_curious_about(&mut self, program: &Program, reply: &Reply) -> bool {
        self.curious.remove(&fingerprint(program)) || self.has_new_layout(program, reply)
    }

    /// A packed text may go no further than any other did, but its operands say what each field should be.
    fn has_new_layout(&mut self, program: &Program, reply: &Reply) -> bool {
        let text = program.parts().into_iter().find(|part| packed(part).is_some()).and_then(Expr::call);
        text.is_some_and(|text| self.answered.insert(fingerprint(&(&text.args, reply.hits.goals().count()))))
    }

    /// A key that another library reads may change nothing yet, but the operands then show what became of its value.
    pub(super) fn ask_after_keys(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        open: &[usize],
        program: &Program,
        reply: &Reply,
    ) {
        let has_open = || knowledge.goals.entered(reply.hits.goals()).any(|method| open[method] > 0);
        if reply.asked.is_empty() || !has_open() && !self.is_stuck() {
            return;
        }
        let keys: Vec<_> = reply.asked.iter().map(|(_, key)| key.literal()).collect();
        let is_new = self.answered.insert(fingerprint(&(keys, &reply.hits.goals().collect::<Vec<_>>())));
        let focus = knowledge.goals.entered(reply.hits.goals()).collect();
        let with_keys = self.inventor(knowledge, pool, 0, focus).with_asked_keys(program, reply);
        for other in with_keys.into_iter().filter(|_| is_new).take(MOST_ASKED) {
            self.curious.extend((self.asked < MOST_ASKED * ASKING_TURNS).then(|| fingerprint(&other)));
            self.asked += 1;
            self.pending.push_back(other);
        }
    }

    /// Data with more entries may end on the same line, and its operands then show what it still lacks.
    pub(super) fn fill_in(&mut self, knowledge: &Knowledge, pool: &Pool, program: &Program, reply: &Reply) {
        let is_open = || self.has_open(knowledge, pool, self.method);
        if self.fillings >= MOST_FILLINGS || knowledge.facts.rails.is_some() || reply.error.is_none() && !is_open() {
            return;
        }
        let focus = knowledge.goals.entered(reply.hits.goals()).collect();
        let mut inventor = self.inventor(knowledge, pool, 0, focus);
        let mut fuller = inventor.with_index_met(program, &reply.operands);
        fuller.extend(inventor.with_entries(program, reply));
        fuller.extend(inventor.with_missed_fields(program, &reply.operands));
        self.fillings += usize::from(!fuller.is_empty());
        for program in fuller {
            self.curious.insert(fingerprint(&program));
            self.pending.push_front(program);
        }
    }

    /// A program has passed a check by the digest that it holds. Each change to it fails there, and shows the new one.
    pub(super) fn follow_digest(&mut self, program: &Program, reply: &Reply, changed: &[Program]) {
        let is_digest = |text: &str| {
            text.len() >= LEAST_DIGEST && !text.contains(' ') && text.chars().filter(char::is_ascii_digit).count() > 3
        };
        let matched = reply.operands.iter().filter(|(_, left, right)| left == right).filter_map(|it| it.1.literal());
        if matched.filter(|it| it.text().is_some_and(is_digest)).any(|it| program.parts().contains(&&it)) {
            self.curious.extend(changed.iter().take(MOST_ASKED).map(fingerprint));
        }
    }

    /// The state that the call brought its receiver into, where the class has goals that may lie behind one.
    pub(super) fn phase(&self, knowledge: &Knowledge, pool: &Pool, reply: &Reply) -> Option<Feature> {
        let phase = reply.phase.as_ref().filter(|_| reply.error.is_none() && knowledge.facts.rails.is_none())?;
        let class = knowledge.index.classes.get(&knowledge.index.methods[self.method].owner)?;
        let mut goals = class.methods.iter().flat_map(|method| &knowledge.goals_of[*method]);
        let has_room = self.best.range(Feature::Phase(0)..).count() < MOST_PHASES;
        (has_room && goals.any(|goal| self.is_open(pool, *goal))).then(|| Feature::Phase(fingerprint(phase)))
    }

    /// It has lately found a new state, and may find another.
    pub fn is_turning(&self) -> bool {
        self.last_phase.is_some_and(|found| self.tried.len() < found + TRIES_PER_PHASE)
    }

    /// The same call once more shows what the new state would take.
    pub(super) fn go_on_from(&mut self, knowledge: &Knowledge, program: &Program) {
        if let Some(history) = History::after(program, &knowledge.index.methods[self.method]) {
            let again = history.lent(program, None);
            self.curious.insert(fingerprint(&again));
            self.pending.push_front(again);
            self.last_phase = Some(self.tried.len());
        }
    }
}
