//! More witnesses, for the mutants that the contexts' own do not kill.

use super::hunt::Feature;
use super::invent::Inventor;
use super::soundness::is_sound;
use super::witnesses::{Examiner, observing};
use super::{Fact, Program, Purpose, Witness, cost};
use crate::probe::{Mode, Trace};
use std::collections::BTreeSet;

const RIVALS: usize = 48;
const RIVALS_PER_MUTANT: usize = 8;
/// A generated parser may have thousands in one method.
const MOST_SURVIVORS: usize = 200;
const MOST_FOR_MUTANTS: usize = 4;
const MOST_COST_FOR_MUTANT: usize = 150;

impl Examiner<'_, '_> {
    /// Looks among the programs that the search kept, and near the witnesses, for one that kills a mutant which they do not.
    pub fn survivors(&mut self) {
        let survivors = self.living_mutants(|gate| self.hunt.entry(Feature::Goal(gate)).is_some());
        let Some(anchor) = self.anchor().filter(|_| !survivors.is_empty() && !self.case.witnesses.is_empty()) else {
            return;
        };
        let rivals = self.rivals(&anchor, &survivors);
        let mut facts: Vec<Option<Vec<Fact>>> = vec![None; rivals.len()];
        let most = self.case.witnesses.len() + MOST_FOR_MUTANTS + self.case.witnesses.len() / 3;
        for mutant in survivors.into_iter().take(MOST_SURVIVORS) {
            let gate = self.knowledge.goals.mutants[mutant].gate;
            for (at, (program, _)) in rivals
                .iter()
                .enumerate()
                .filter(|(_, (_, trace))| trace.has(gate))
                .take(self.knowledge.paced(RIVALS_PER_MUTANT))
            {
                if self.case.killed.contains(&mutant) || self.case.witnesses.len() >= most {
                    break;
                }
                let known = facts[at].get_or_insert_with(|| self.facts(program).0);
                let mutated = self.observe(program, [observing(Some(mutant), false)].into_iter());
                if known.iter().any(|fact| fact.is_broken_by(&mutated[0])) {
                    let found = self.shrinker().first(std::slice::from_ref(program), &|_, _| true);
                    if found.is_some_and(|found| self.add(Purpose::Mutant, found)) {
                        self.replace_idle_witness();
                    }
                }
            }
        }
    }

    /// The last witness takes the place of one that kills nothing, if it is true to that one's context and branches.
    fn replace_idle_witness(&mut self) {
        let Some((last, earlier)) = self.case.witnesses.split_last() else { return };
        let is_replaceable = |(at, idle): (usize, &Witness)| {
            let is_true = match idle.purpose {
                Purpose::Context(context) => at > 0 && self.hunt.wanted[context].holds(&last.program, &last.trace),
                _ => at > 0 || earlier.len() == 1,
            };
            let mut branches = idle.trace.goals().filter(|goal| self.knowledge.goals.is_branch(*goal));
            idle.kills == 0 && is_true && branches.all(|goal| last.trace.has(goal))
        };
        if let Some(at) = earlier.iter().enumerate().position(is_replaceable) {
            let purpose = self.case.witnesses.swap_remove(at).purpose;
            self.case.witnesses[at].purpose = purpose;
        }
    }

    fn rivals(&mut self, anchor: &Program, survivors: &[usize]) -> Vec<(Program, Trace)> {
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.hunt.method);
        let mut programs: BTreeSet<Program> =
            self.hunt.entries.iter().filter(|entry| entry.is_sound).map(|entry| entry.program.clone()).collect();
        let mut inventor =
            Inventor { knowledge, pool, dice: &mut self.hunt.dice, method, heat: 50, focus: self.case.scope.clone() };
        for turn in 0..RIVALS.min(16 + survivors.len() * 8) {
            let gate = knowledge.goals.mutants[survivors[turn % survivors.len()]].gate;
            let parent = self
                .case
                .witnesses
                .iter()
                .find(|witness| witness.trace.has(gate))
                .map_or(anchor, |witness| &witness.program);
            programs.insert(inventor.mutated(parent, anchor));
        }
        let distance = |program: &Program| {
            self.case
                .witnesses
                .iter()
                .map(|witness| cost::beside(program, &witness.program) - cost::of(program))
                .min()
                .unwrap_or(0)
        };
        let mut programs: Vec<(usize, Program)> = programs
            .into_iter()
            .map(|program| (distance(&program), program))
            .filter(|(distance, _)| (1..MOST_COST_FOR_MUTANT).contains(distance))
            .collect();
        programs.sort();
        let programs: Vec<Program> =
            programs.into_iter().map(|(_, program)| program).take(knowledge.paced(RIVALS)).collect();
        let replies = self.shrinker().run(&programs, Mode::Scan);
        let sound =
            programs.into_iter().zip(replies).filter(|(program, reply)| is_sound(knowledge, method, program, reply));
        sound.map(|(program, reply)| (program, reply.hits)).collect()
    }
}
