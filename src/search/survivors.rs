//! More witnesses, for the mutants that the contexts' own do not kill.

use super::hunt::Feature;
use super::witnesses::{Examiner, observing};
use super::{Fact, Program, Purpose, Witness};
use crate::code::Expr;

const FEW: usize = 4;
const FEWEST_TURNS: usize = 8;
/// A mutant that has outlived so many seldom falls to a later one.
const MOST_TURNS: usize = 32;
/// A program with files takes about as long as this many without.
const TURNS_IN_FOLDER: usize = 3;
/// One that has asked the scratch database takes as long as this many more.
const TURNS_WITH_ROWS: usize = 11;
/// The runs that a method's survivors share: in Rails, in a search of one file, and in a longer one.
const RUNS_IN_RAILS: usize = 12;
const RUNS_IF_SHORT: usize = 100;
const RUNS: usize = 600;
/// A generated parser may have thousands in one method.
const MOST_SURVIVORS: usize = 200;
const MOST_STEPS: u64 = 1_500_000;
/// A statement counts as a hundred.
const MOST_STEPS_IN_RAILS: u64 = 150_000;
/// A run that hangs reports no steps, and costs more than any that does.
const MOST_HANGS: u64 = 3;
const FEWEST_TURNS_IN_RAILS: usize = 4;
const MOST_FOR_MUTANTS: usize = 4;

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
        let (fewest_turns, most_steps) = match self.knowledge.facts.rails {
            Some(_) => (FEWEST_TURNS_IN_RAILS, MOST_STEPS_IN_RAILS),
            None => (FEWEST_TURNS, MOST_STEPS),
        };
        let (mut steps, turns) = (0, (runs / survivors.len()).clamp(fewest_turns, MOST_TURNS));
        let most = self.case.witnesses.len() + MOST_FOR_MUTANTS + self.case.witnesses.len() / 3;
        for mutant in survivors.into_iter().take(MOST_SURVIVORS) {
            let knowledge = self.knowledge;
            let meeting = rivals.iter().enumerate().filter(|(_, (_, trace))| knowledge.meets_mutant(trace, mutant));
            let mut taken = 0;
            for (at, (program, _)) in meeting {
                let is_spent = taken >= turns || self.case.witnesses.len() >= most || steps > most_steps;
                if is_spent || self.case.killed.contains(&mutant) {
                    break;
                }
                taken += if program.uses_folder() && knowledge.facts.rails.is_none() { TURNS_IN_FOLDER } else { 1 };
                let known = facts[at].get_or_insert_with(|| self.likely_facts(program));
                if known.is_empty() {
                    continue;
                }
                let mutated = self.observe(program, [observing(Some(mutant), false)].into_iter());
                taken += usize::from(mutated[0].queried) * TURNS_WITH_ROWS;
                steps += if mutated[0].is_lost() { most_steps / MOST_HANGS } else { mutated[0].steps };
                if known.iter().any(|fact| fact.is_broken_by(&mutated[0])) {
                    let found = self.shrinker().first(std::slice::from_ref(program), &|_, _| true);
                    if found.is_some_and(|found| self.add_against(Some(mutant), Purpose::Mutant, found)) {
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
                _ => at > 0 || earlier.len() == 1 && edges(&last.program) <= edges(&idle.program),
            };
            let is_shown =
                |goal| self.knowledge.goals.is_branch(goal) || self.knowledge.is_verdict_of(self.hunt.method, goal);
            let mut branches = idle.trace.goals().filter(|goal| is_shown(*goal));
            idle.kills == 0 && is_true && branches.all(|goal| last.trace.has(goal))
        };
        if let Some(at) = earlier.iter().enumerate().position(is_replaceable) {
            let purpose = self.case.witnesses.swap_remove(at).purpose;
            self.case.witnesses[at].purpose = purpose;
        }
    }
}

/// How many of its inputs no happy path would have.
fn edges(program: &Program) -> usize {
    let is_edge =
        |part: &&Expr| **part == Expr::Nil || part.text() == Some("") || part.number().is_some_and(|it| it <= 0.0);
    program.parts().into_iter().filter(is_edge).count()
}
