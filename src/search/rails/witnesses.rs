//! The witnesses of a Rails application: cases that no branch tells apart, and the cheapest test level.

use super::level;
use crate::probe::Mode;
use crate::search::witnesses::Examiner;
use crate::search::{Program, Purpose};

impl Examiner<'_, '_> {
    /// The outline's witnesses, and one for each further outcome of a scope, a validation or a request.
    pub fn outline_or_cases(&mut self) {
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.hunt.method);
        let has_outline = !self.hunt.wanted.is_empty();
        if has_outline {
            self.outline();
        }
        let anchor = self.anchor();
        let mut inventor = self.hunt.inventor(knowledge, pool, 0, vec![method]);
        let Some(cases) = inventor.cases(anchor.as_ref()) else {
            return if !has_outline {
                self.outline()
            };
        };
        let mut outcomes: Vec<String> =
            self.case.witnesses.iter().map(|witness| (cases.outcome)(&witness.facts)).collect();
        let most = outcomes.len() + cases.most;
        for program in cases.programs {
            let Some(reply) = self.shrinker().run(std::slice::from_ref(&program), Mode::Trace).pop() else { continue };
            // A guard that turns a request away keeps it out of the action.
            let is_sound = crate::search::soundness::is_harmless(&program, &reply);
            if is_sound && self.add(Purpose::Ordinary, (program, reply)) {
                match self.case.witnesses.last().map(|witness| (cases.outcome)(&witness.facts)) {
                    Some(outcome) if !outcomes.contains(&outcome) => outcomes.push(outcome),
                    _ => drop(self.case.witnesses.pop()),
                }
            }
            if outcomes.len() == most {
                break;
            }
        }
    }

    /// Stubs the records of a method's witnesses, if every one of them then behaves the same.
    pub fn choose_level(&mut self) {
        let Some(application) = &self.knowledge.facts.rails else { return };
        self.case.witnesses.iter_mut().for_each(|witness| level::finish(application, witness));
        level::state_rules(application, &self.knowledge.index.methods[self.hunt.method], &mut self.case.witnesses);
        if application.level.is_none()
            && application.factory_bot
            && (0..self.case.witnesses.len()).all(|at| self.is_same_stubbed(at))
        {
            for witness in &mut self.case.witnesses {
                for program in [&mut witness.program, &mut witness.spelled] {
                    *program = level::stubbed(program).unwrap_or_else(|| program.clone());
                }
            }
        }
    }

    fn is_same_stubbed(&mut self, at: usize) -> bool {
        let witness = self.case.witnesses[at].clone();
        let Some(stubbed) = level::stubbed(&witness.program) else { return false };
        let takes_same_path = |_: &Program, reply: &crate::probe::Reply| reply.hits == witness.trace;
        let holds = |reply: &crate::probe::Reply| witness.facts.iter().all(|fact| !fact.is_broken_by(reply));
        let observing = [Mode::Observe { mutant: None, other_world: false }];
        stubbed == witness.program
            || self.shrinker().first(std::slice::from_ref(&stubbed), &takes_same_path).is_some()
                && self.observe(&stubbed, observing.into_iter()).iter().all(holds)
    }
}
