//! Mutants that the witnesses of their own method do not kill. What such a change does may show only in a caller.

use super::Witness;
use super::hunt::{Feature, Hunt};
use super::knowledge::Knowledge;
use super::pool::Pool;
use super::witnesses::{Case, Examiner, observing};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The methods whose witnesses one mutant is run against.
const MOST_CALLERS: usize = 4;
const MOST_WITNESSES: usize = 3;
const MOST_PER_SEARCH: usize = 40;

/// For each search, by its position, the mutants that it is to try.
pub type Shares = BTreeMap<usize, Vec<usize>>;

fn living(knowledge: &Knowledge, pool: &Pool, cases: &[Case]) -> Vec<usize> {
    let killed: BTreeSet<&usize> = cases.iter().flat_map(|case| &case.killed).collect();
    let is_own = |id: &usize| !pool.foreign[knowledge.goals.mutants[*id].gate as usize];
    (0..knowledge.goals.mutants.len()).filter(|id| is_own(id) && !killed.contains(id)).collect()
}

/// Gives each to some of the other methods that have a witness which reaches it, as it may be dead already.
pub fn to_witnesses(knowledge: &Knowledge, pool: &Pool, cases: &[Case]) -> Shares {
    let mut shares = Shares::new();
    for id in living(knowledge, pool, cases) {
        let mutant = &knowledge.goals.mutants[id];
        let reaching = |case: &Case| case.witnesses.iter().filter(|it| knowledge.meets_mutant(&it.trace, id)).count();
        let others = cases.iter().enumerate().filter(|(_, case)| !case.scope.contains(&mutant.method));
        let mut callers: Vec<_> =
            others.map(|(at, case)| (Reverse(reaching(case)), at)).filter(|it| it.0.0 > 0).collect();
        callers.sort();
        callers.into_iter().take(MOST_CALLERS).for_each(|(_, at)| shares.entry(at).or_default().push(id));
    }
    shares
}

/// Gives each to the other search that has the most ways to it, of those that have room.
pub fn to_searches(knowledge: &Knowledge, pool: &Pool, hunts: &[Hunt], cases: &[Case]) -> Shares {
    let mut shares = Shares::new();
    for id in living(knowledge, pool, cases) {
        let (mutant, gates) = (&knowledge.goals.mutants[id], knowledge.gates(id));
        let is_apt = |at: &usize| {
            let case = &cases[*at];
            gates.iter().any(|gate| hunts[*at].entry(Feature::Goal(*gate)).is_some())
                && !case.witnesses.is_empty()
                && !case.scope.contains(&mutant.method)
                && shares.get(at).is_none_or(|share| share.len() < MOST_PER_SEARCH)
        };
        let ways = |at: &usize| {
            hunts[*at]
                .entries
                .iter()
                .filter(|it| it.is_sound && !it.raised && knowledge.meets_mutant(&it.trace, id))
                .count()
        };
        if let Some(at) = (0..hunts.len()).filter(is_apt).max_by_key(ways) {
            shares.entry(at).or_default().push(id);
        }
    }
    shares
}

impl Examiner<'_, '_> {
    /// Notes which of the mutants its witnesses kill as they are.
    pub fn try_strays(&mut self, strays: &[usize]) {
        let mut untried: BTreeMap<usize, usize> = strays.iter().map(|id| (*id, MOST_WITNESSES)).collect();
        for at in 0..self.case.witnesses.len() {
            let Witness { program, trace, facts, .. } = self.case.witnesses[at].clone();
            untried.retain(|id, turns| *turns > 0 && !self.case.killed.contains(id));
            let mut ids = Vec::new();
            for (id, turns) in untried.iter_mut().filter(|(id, _)| self.knowledge.meets_mutant(&trace, **id)) {
                *turns -= 1;
                ids.push(*id);
            }
            // A mutant has its steps from the run before it.
            let mutants = ids.first().map(|_| None).into_iter().chain(ids.iter().copied().map(Some));
            let replies = self.observe(&program, mutants.map(|id| observing(id, false)));
            let killed =
                ids.iter().zip(replies.iter().skip(1)).filter(|(_, it)| facts.iter().any(|fact| fact.is_broken_by(it)));
            self.case.killed.extend(killed.map(|(id, _)| id));
        }
    }

    /// Looks for more witnesses, to kill these.
    pub fn hunt_strays(&mut self, strays: &[usize]) {
        self.case.strays.extend(strays);
        self.kill(strays.to_vec(), 0);
    }
}
