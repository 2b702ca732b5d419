//! What follows from a program that was not sound: repairs to try, a possible bug, or the reason to give for a miss.

use super::Hunt;
use crate::probe::Reply;
use crate::search::invent::{for_one_turn, running_dry, swallows_a_block};
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::{Allowance, Program};
use crate::search::{bugs, cost};

const MAX_EXTENSIONS: usize = 1;

impl Hunt {
    /// Where even the first guesses run out of steps, the code may only have much to do.
    fn allow_longer(&mut self, knowledge: &Knowledge, program: &Program, reply: &Reply) {
        let has_run_out = reply.has_run_out() && reply.effects.is_empty() && program.allowance == Allowance::Usual;
        if has_run_out && self.is_stuck() && self.extensions < MAX_EXTENSIONS && knowledge.facts.rails.is_none() {
            self.extensions += 1;
            self.pending.push_front(Program { allowance: Allowance::Long, ..program.clone() });
        }
    }

    /// A double or an input that keeps a loop going comes to an end, or at last the loop takes one turn.
    /// A double that should run a block does.
    fn mend_doubles(&mut self, knowledge: &Knowledge, pool: &Pool, program: &Program, reply: &Reply) {
        let (method, mut mended) = (self.method, Vec::new());
        if reply.has_run_out() && knowledge.facts.rails.is_none() {
            mended.extend(for_one_turn(knowledge, program, &reply.hits).filter(|_| pool.is_isolating));
            mended.extend(running_dry(program));
            if reply.hits.goals().any(|goal| self.is_open(pool, goal)) {
                let focus = knowledge.goals.entered(reply.hits.goals()).collect();
                mended.extend(self.inventor(knowledge, pool, 0, focus).with_input_ended(program));
            }
        } else if swallows_a_block(knowledge, method, program) {
            mended = self.inventor(knowledge, pool, 0, vec![method]).with_yields(program);
        }
        mended.into_iter().for_each(|program| self.pending.push_front(program));
    }

    pub(super) fn note_trouble(&mut self, knowledge: &Knowledge, pool: &Pool, program: &Program, reply: Reply) {
        let effects = reply.effects.iter().filter(|_| !reply.had_no_path());
        self.blocked.extend(effects.map(|effect| (!reply.called, effect.clone())));
        self.allow_longer(knowledge, program, &reply);
        self.mend_doubles(knowledge, pool, program, &reply);
        if (self.anchor.is_none() || self.is_stopped_elsewhere()) && self.pending.len() < 20
            || reply.error.as_ref().is_some_and(|error| error.class == "FrozenError")
        {
            let repairs = self.inventor(knowledge, pool, 10, vec![self.method]).repairs(program, &reply);
            self.pending.extend(repairs);
        }
        let on_fresh_classes = self.inventor(knowledge, pool, 0, Vec::new()).on_fresh_classes(program, &reply);
        self.pending.extend(on_fresh_classes);
        let place = reply
            .error
            .as_ref()
            .filter(|error| !error.is_meant() && reply.called && reply.effects.is_empty())
            .and_then(|error| error.place);
        if let (Some(place), Some((anchor, 0))) = (place, &self.anchor)
            && bugs::is_plausible(program, anchor)
            && !reply.error.as_ref().is_some_and(|error| bugs::is_of_the_set_up(program, error))
            && self
                .accidents
                .get(&place)
                .is_none_or(|(known, _)| cost::beside(program, anchor) < cost::beside(known, anchor))
        {
            self.accidents.insert(place, (program.clone(), reply));
        } else if self.trouble.as_ref().is_none_or(|(_, known)| reply.called && !known.called) {
            self.trouble = Some((program.clone(), reply));
        }
    }
}
