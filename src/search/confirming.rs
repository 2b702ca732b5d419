//! The search may change what another library keeps, and no spec would find it so. What it has found is run again apart.

use super::witnesses::Examiner;
use super::{Purpose, Witness};
use crate::goals::GoalId;
use crate::probe::{Mode, Trace};

impl Examiner<'_, '_> {
    /// Keeps the accidents that happen again in a process that nothing else has run in.
    pub fn confirm_accidents(&mut self) {
        for (place, (program, _)) in std::mem::take(&mut self.hunt.accidents) {
            let request = program.request(&self.knowledge.index.methods[self.hunt.method], Mode::Trace);
            let reply = self.session.run_afresh(&request);
            if reply.called && reply.error.as_ref().is_some_and(|error| !error.deliberate && error.place == Some(place))
            {
                self.hunt.accidents.insert(place, (program, reply));
            }
        }
    }

    /// A witness that goes another way where only witnesses have run loses its context.
    /// It stays, with the way that it does take, if that has a goal which no other has.
    pub fn confirm_witnesses(&mut self) {
        let mut strays = Vec::new();
        for mut witness in std::mem::take(&mut self.case.witnesses) {
            match self.other_way(&witness) {
                None => self.case.witnesses.push(witness),
                Some(trace) => {
                    witness.trace = trace;
                    strays.push(witness);
                }
            }
        }
        for witness in strays {
            let kept = &mut self.case.witnesses;
            if witness.trace.goals().any(|goal| kept.iter().all(|other| !other.trace.has(goal))) {
                kept.push(Witness {
                    purpose: if kept.is_empty() { Purpose::Ordinary } else { Purpose::Goal },
                    ..witness
                });
            }
        }
    }

    /// Its trace, if that lacks a branch of its own methods. It has two runs, as the first may fill a memo.
    fn other_way(&mut self, witness: &Witness) -> Option<Trace> {
        let (goals, method) = (self.knowledge.goals, &self.knowledge.index.methods[self.hunt.method]);
        let is_own = |goal: &GoalId| goals.site(*goal).method.is_some_and(|it| self.case.scope.contains(&it));
        let branches: Vec<GoalId> = witness.trace.goals().filter(|it| goals.is_branch(*it)).filter(is_own).collect();
        let request = [witness.program.request(method, Mode::Trace)];
        let mut run = || {
            let hits = self.session.run(&request).pop()?.hits;
            branches.iter().any(|goal| !hits.has(*goal)).then_some(hits)
        };
        run().and_then(|first| run().and(Some(first)))
    }
}
