//! An object that has been used often, or that was set up long ago.

use super::Inventor;
use crate::code::{Call, Expr, is_setter};
use crate::probe::Reply;
use crate::search::knowledge::NOTICED;
use crate::search::program::{Program, RECEIVER};
use crate::search::{Lapse, repeating, repetition};

const MOST_TIMES: i64 = 101;
const MOST_STEPS_TRIED: usize = 2;

impl Inventor<'_> {
    /// Programs that take a step, or make the call itself, as often as would bring a count from `seen` to `limit`.
    pub(super) fn worn(&mut self, program: &Program, seen: &Expr, limit: &Expr) -> Vec<Program> {
        let (&Expr::Int(seen @ 0..=3), &Expr::Int(limit @ 2..MOST_TIMES)) = (seen, limit) else { return Vec::new() };
        let is_repeated = program.steps.iter().any(|step| repetition(step).1 != 1);
        if seen >= limit || is_repeated || self.knowledge.facts.rails.is_some() {
            return Vec::new();
        }
        let again = self.repeated(program).filter(|_| self.knowledge.changes_its_object(self.method));
        let longer: Vec<Program> = again.into_iter().chain(self.with_each_change(program)).collect();
        let own = longer.iter().map(|longer| (longer, program.steps.len(), limit - seen));
        let is_on_receiver = |at: &usize| {
            let call = program.steps[*at].call().filter(|call| !call.is_assignment());
            call.is_some_and(|call| call.receiver == Some(Expr::name(RECEIVER)))
        };
        let earlier = (0..program.steps.len()).rev().filter(is_on_receiver).take(MOST_STEPS_TRIED);
        let mut found = Vec::new();
        for (base, at, fewest) in own.chain(earlier.filter(|_| seen > 0).map(|at| (program, at, limit - seen + 1))) {
            for count in [fewest, fewest + 1].into_iter().filter(|count| *count > 1) {
                let mut changed = base.clone();
                changed.steps[at] = repeating(base.steps[at].clone(), count);
                found.push(changed);
            }
        }
        found
    }

    /// A program that has no steps, with each of some that change what the code reads.
    fn with_each_change(&mut self, program: &Program) -> Vec<Program> {
        let Some(class) = self.class_behind(program, RECEIVER).filter(|_| program.steps.is_empty()) else {
            return Vec::new();
        };
        let mut changers = self.knowledge.changers(&class, &self.focus);
        changers.retain(|(message, weight)| *weight >= NOTICED && !is_setter(message));
        let calls =
            changers.into_iter().take(MOST_STEPS_TRIED).filter_map(|(it, _)| self.message(&class, false, it, 1));
        let steps = calls.map(|call| vec![Call { receiver: Some(Expr::name(RECEIVER)), ..call }.into()]);
        steps.map(|steps| Program { steps, ..program.clone() }).collect()
    }

    /// The program with time passing before its call, where its set-up may have read the same clock.
    pub fn aged(&self, program: &Program, reply: &Reply) -> Vec<Program> {
        let is_fixed = |lapse: &Lapse| program.stubs.iter().any(|stub| stub.name == lapse.clock);
        let is_aged = program.steps.iter().any(|step| Lapse::of(step).is_some());
        let is_built = !program.steps.is_empty() || program.roots().any(|root| root.call().is_some());
        if is_aged || !is_built || self.knowledge.facts.rails.is_some() {
            return Vec::new();
        }
        let lapses = Lapse::all().filter(|lapse| reply.noted(lapse.clock) && !is_fixed(lapse));
        let with = |lapse: Lapse| Program { steps: [&program.steps[..], &[lapse.step()]].concat(), ..program.clone() };
        lapses.map(with).collect()
    }
}
