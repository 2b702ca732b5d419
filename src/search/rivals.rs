//! Programs near a method's witnesses, of which one may kill a mutant that they do not.

use super::invent::Inventor;
use super::soundness::is_sound;
use super::witnesses::Examiner;
use super::{Program, Witness, cost};
use crate::code::Expr;
use crate::probe::{Mode, Trace};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const RIVALS: usize = 48;
const RIVALS_IN_RAILS: usize = 16;
const MOST_PARENTS: usize = 4;
const MOST_COST: usize = 150;
/// Room for one row with a few attributes.
const MOST_COST_IN_RAILS: usize = 360;
/// In percent, of the changes: those to something that the mutant's own line reads.
const AIMED: usize = 50;

impl Examiner<'_, '_> {
    /// The sound ones with their traces, the nearest first.
    pub(super) fn rivals(&mut self, anchor: &Program, survivors: &[usize]) -> Vec<(Program, Trace)> {
        let (knowledge, method) = (self.knowledge, self.hunt.method);
        let reaches = |trace: &Trace| survivors.iter().any(|id| knowledge.meets_mutant(trace, *id));
        let kept = self.hunt.entries.iter().filter(|entry| entry.is_sound && reaches(&entry.trace));
        let kept: BTreeMap<Program, Trace> = kept.map(|it| (it.program.clone(), it.trace.clone())).collect();
        let mut invented = BTreeSet::from_iter(self.on_boundaries(survivors));
        invented.extend(self.with_rows(survivors));
        let most = invented.len() + if knowledge.facts.rails.is_some() { RIVALS_IN_RAILS } else { RIVALS };
        invented.extend(self.changed(anchor, survivors));
        let mut fresh = self.nearest(invented.into_iter().filter(|it| !kept.contains_key(it)).map(|it| (it, ())));
        fresh.truncate(most);
        let fresh: Vec<Program> = fresh.into_iter().map(|(program, ())| program).collect();
        let replies = self.shrinker().run(&fresh, Mode::Scan);
        let sound = fresh.into_iter().zip(replies).filter(|(it, reply)| is_sound(knowledge, method, it, reply));
        self.nearest(sound.map(|(program, reply)| (program, reply.hits)).chain(kept))
    }

    /// Leaves out the witnesses themselves, and what would take too much set-up.
    fn nearest<T>(&self, programs: impl Iterator<Item = (Program, T)>) -> Vec<(Program, T)> {
        let distance = |program: &Program| {
            let beside = self.case.witnesses.iter().map(|witness| cost::beside(program, &witness.program));
            beside.min().map_or(0, |least| least - cost::of(program))
        };
        let most = if self.knowledge.facts.rails.is_some() { MOST_COST_IN_RAILS } else { MOST_COST };
        let mut near: Vec<_> =
            programs.map(|it| (distance(&it.0), it)).filter(|it| (1..most).contains(&it.0)).collect();
        near.sort_by(|(a, (first, _)), (b, (second, _))| (a, first).cmp(&(b, second)));
        near.into_iter().map(|(_, it)| it).collect()
    }

    /// One change each, to a program that meets one of the mutants.
    fn changed(&mut self, anchor: &Program, survivors: &[usize]) -> Vec<Program> {
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.hunt.method);
        let mut inventor =
            Inventor { knowledge, pool, dice: &mut self.hunt.dice, method, heat: 50, focus: self.case.scope.clone() };
        let change = |mutant: &usize| {
            let meets = |trace: &Trace| knowledge.meets_mutant(trace, *mutant);
            let witnesses = self.case.witnesses.iter().filter(|it| meets(&it.trace)).map(|it| &it.program);
            let kept = self.hunt.entries.iter().filter(|it| it.is_sound && meets(&it.trace)).map(|it| &it.program);
            let parents: Vec<&Program> = witnesses.chain(kept).take(MOST_PARENTS).collect();
            let parent = inventor.dice.pick_early(&parents).copied().unwrap_or(anchor);
            let donor = inventor.dice.pick(&self.case.witnesses).map_or(anchor, |witness| &witness.program);
            let deciders = knowledge.deciders_around(&knowledge.goals.mutants[*mutant]);
            let aimed = inventor.dice.percent(AIMED).then(|| {
                inventor.with_records_steered(parent, &deciders).or_else(|| inventor.steered(parent, &deciders))
            });
            aimed.flatten().unwrap_or_else(|| inventor.mutated(parent, donor))
        };
        let count = match knowledge.facts.rails {
            Some(_) => RIVALS_IN_RAILS.min(survivors.len() * 4),
            None => RIVALS.min(16 + survivors.len() * 8),
        };
        survivors.iter().cycle().take(count).map(change).collect()
    }

    /// For each method with survivors: the first witness that meets one, with a row for each look-up there to find.
    fn with_rows(&mut self, survivors: &[usize]) -> Vec<Program> {
        let knowledge = self.knowledge;
        let mut parents = BTreeMap::new();
        for id in survivors.iter().filter(|_| knowledge.facts.rails.is_some()) {
            if let Some(witness) = self.case.witnesses.iter().find(|it| knowledge.meets_mutant(&it.trace, *id)) {
                parents.entry(knowledge.goals.mutants[*id].method).or_insert(&witness.program);
            }
        }
        let mut inventor = self.hunt.inventor(knowledge, self.pool, 0, Vec::new());
        let found = parents.into_iter().flat_map(|(method, parent)| inventor.with_rows_found(parent, method));
        found.take(MOST_PARENTS).collect()
    }

    /// The witnesses with the values that the code compares their inputs with, and with numbers at and near a boundary.
    fn on_boundaries(&mut self, survivors: &[usize]) -> Vec<Program> {
        let knowledge = self.knowledge;
        let mutants = || survivors.iter().map(|id| &knowledge.goals.mutants[*id]);
        let mut near: Vec<&Witness> = self.case.witnesses.iter().filter(|_| knowledge.facts.rails.is_none()).collect();
        let reached =
            |witness: &Witness| survivors.iter().filter(|id| knowledge.meets_mutant(&witness.trace, **id)).count();
        near.retain(|witness| reached(witness) > 0);
        near.sort_by_key(|witness| Reverse(reached(witness)));
        let near: Vec<Program> = near.into_iter().take(MOST_PARENTS).map(|it| it.program.clone()).collect();
        let replies = self.shrinker().run(&near, Mode::Learn);
        let mut inventor = self.hunt.inventor(knowledge, self.pool, 30, self.case.scope.clone());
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
}
