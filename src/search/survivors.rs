//! More witnesses, for the mutants that the contexts' own do not kill.

use super::hunt::Feature;
use super::invent::Inventor;
use super::soundness::is_sound;
use super::witnesses::{Examiner, observing};
use super::{Fact, Program, Purpose, Witness, cost};
use crate::code::Expr;
use crate::probe::{Mode, Trace};
use std::cmp::Reverse;
use std::collections::BTreeSet;

const RIVALS: usize = 48;
const MOST_PARENTS: usize = 4;
const FEW: usize = 4;
const FEWEST_TURNS: usize = 8;
/// The runs that a method's survivors share: in Rails, in a search of one file, and in a longer one.
const RUNS_IN_RAILS: usize = 60;
const RUNS_IF_SHORT: usize = 100;
const RUNS: usize = 600;
/// A generated parser may have thousands in one method.
const MOST_SURVIVORS: usize = 200;
const MOST_STEPS: u64 = 1_500_000;
const MOST_FOR_MUTANTS: usize = 4;
const MOST_COST_FOR_MUTANT: usize = 150;

impl Examiner<'_, '_> {
    /// Looks among the programs that the search kept, and near the witnesses, for one that kills a mutant which they do not.
    pub fn survivors(&mut self, is_short: bool) {
        let runs = match self.knowledge.facts.rails {
            Some(_) => RUNS_IN_RAILS,
            None if is_short => RUNS_IF_SHORT,
            None => RUNS,
        };
        let living = |this: &Self| this.living_mutants(|gate| this.hunt.entry(Feature::Goal(gate)).is_some());
        let all = living(self);
        self.kill(all.clone(), runs);
        // A new witness may stand right beside the input that the last few need.
        let left = living(self);
        if left.len() < all.len() && left.len() <= FEW && self.knowledge.facts.rails.is_none() {
            self.kill(left, runs);
        }
    }

    /// Each mutant gets its share of `runs`, and a few in any case.
    pub(super) fn kill(&mut self, survivors: Vec<usize>, runs: usize) {
        let Some(anchor) = self.anchor().filter(|_| !survivors.is_empty() && !self.case.witnesses.is_empty()) else {
            return;
        };
        let rivals = self.rivals(&anchor, &survivors);
        let mut facts: Vec<Option<Vec<Fact>>> = vec![None; rivals.len()];
        let (mut steps, turns) = (0, FEWEST_TURNS.max(runs / survivors.len()));
        let most = self.case.witnesses.len() + MOST_FOR_MUTANTS + self.case.witnesses.len() / 3;
        for mutant in survivors.into_iter().take(MOST_SURVIVORS) {
            let knowledge = self.knowledge;
            for (at, (program, _)) in rivals
                .iter()
                .enumerate()
                .filter(|(_, (_, trace))| knowledge.meets_mutant(trace, mutant))
                .take(self.knowledge.paced(turns))
            {
                if self.case.killed.contains(&mutant) || self.case.witnesses.len() >= most || steps > MOST_STEPS {
                    break;
                }
                let known = facts[at].get_or_insert_with(|| self.facts(program).0);
                let mutated = self.observe(program, [observing(Some(mutant), false)].into_iter());
                steps += mutated[0].steps;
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

    /// The witnesses with the values that the code compares their inputs with, and with numbers at and near a boundary.
    fn on_boundaries(&mut self, survivors: &[usize]) -> Vec<Program> {
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.hunt.method);
        let mutants = || survivors.iter().map(|id| &knowledge.goals.mutants[*id]);
        let mut near: Vec<&Witness> = self.case.witnesses.iter().filter(|_| knowledge.facts.rails.is_none()).collect();
        let reached =
            |witness: &Witness| survivors.iter().filter(|id| knowledge.meets_mutant(&witness.trace, **id)).count();
        near.retain(|witness| reached(witness) > 0);
        near.sort_by_key(|witness| Reverse(reached(witness)));
        let near: Vec<Program> = near.into_iter().take(MOST_PARENTS).map(|it| it.program.clone()).collect();
        let replies = self.shrinker().run(&near, Mode::Learn);
        let mut inventor =
            Inventor { knowledge, pool, dice: &mut self.hunt.dice, method, heat: 30, focus: self.case.scope.clone() };
        let changed: BTreeSet<i64> = mutants().filter_map(|mutant| mutant.replacement.parse().ok()).collect();
        let mut found = Vec::new();
        for (program, reply) in near.iter().zip(replies) {
            let is_near = |tap: usize| mutants().any(|it| knowledge.goals.taps[tap].method == Some(it.method));
            found.extend(
                reply.operands.iter().filter(|it| is_near(it.0)).flat_map(|it| inventor.answering(program, it)),
            );
            for (at, part) in program.parts().into_iter().enumerate() {
                let Expr::Int(own) = part else { continue };
                let numbers = [0, 1, -1, own.saturating_sub(1), own.saturating_add(1)].into_iter();
                found.extend(numbers.chain(changed.clone()).map(|number| program.with_part(at, Expr::Int(number))));
            }
        }
        found.sort();
        found.dedup();
        inventor.dice.shuffle(&mut found);
        found.truncate(RIVALS / 2);
        found
    }

    fn rivals(&mut self, anchor: &Program, survivors: &[usize]) -> Vec<(Program, Trace)> {
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.hunt.method);
        let reaches = |trace: &Trace| survivors.iter().any(|id| knowledge.meets_mutant(trace, *id));
        let kept = self.hunt.entries.iter().filter(|entry| entry.is_sound && reaches(&entry.trace));
        let mut programs: BTreeSet<Program> = kept.map(|entry| entry.program.clone()).collect();
        let kept = programs.len();
        programs.extend(self.on_boundaries(survivors));
        let boundaries = programs.len() - kept;
        let mut inventor =
            Inventor { knowledge, pool, dice: &mut self.hunt.dice, method, heat: 50, focus: self.case.scope.clone() };
        for turn in 0..RIVALS.min(16 + survivors.len() * 8) {
            let meets = |trace: &Trace| knowledge.meets_mutant(trace, survivors[turn % survivors.len()]);
            let witnesses = self.case.witnesses.iter().filter(|it| meets(&it.trace)).map(|it| &it.program);
            let kept = self.hunt.entries.iter().filter(|it| it.is_sound && meets(&it.trace)).map(|it| &it.program);
            let parents: Vec<&Program> = witnesses.chain(kept).take(MOST_PARENTS).collect();
            let parent = inventor.dice.pick_early(&parents).copied().unwrap_or(anchor);
            let donor = inventor.dice.pick(&self.case.witnesses).map_or(anchor, |witness| &witness.program);
            programs.insert(inventor.mutated(parent, donor));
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
            programs.into_iter().map(|(_, program)| program).take(knowledge.paced(RIVALS + boundaries)).collect();
        let replies = self.shrinker().run(&programs, Mode::Scan);
        let sound =
            programs.into_iter().zip(replies).filter(|(program, reply)| is_sound(knowledge, method, program, reply));
        sound.map(|(program, reply)| (program, reply.hits)).collect()
    }
}
