//! In Rails, each condition that a search comes to gets its nudges at once, whatever is left of the budget.

use super::{Feature, Hunt, fingerprint};
use crate::goals::GoalId;
use crate::ruby::MethodId;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;
use std::collections::{BTreeMap, VecDeque};

const MOST_PER_GOAL: usize = 12;

/// For each goal that a search has come next to, the nudges that it has yet to run.
pub type Nudges = BTreeMap<GoalId, VecDeque<Program>>;

impl Hunt {
    /// The next one for each goal that is one step away.
    pub(super) fn nudged(&mut self, knowledge: &Knowledge, pool: &Pool) -> Vec<Program> {
        let mut found = Vec::new();
        for (aim, entry) in
            knowledge.facts.rails.iter().flat_map(|_| self.frontier(knowledge, pool)).collect::<Vec<_>>()
        {
            let Feature::Goal(goal) = aim else { continue };
            let site = knowledge.goals.site(goal);
            if !site
                .method
                .is_some_and(|method| self.answers_for(knowledge, method) || self.has_as_hook(knowledge, method))
            {
                continue;
            }
            let mut queue = self.nudges.remove(&goal).unwrap_or_else(|| {
                let program = self.entries[entry].program.clone();
                let mut inventor = self.inventor(knowledge, pool, 0, Vec::from_iter(site.method));
                let mut nudges = inventor.nudges(&program, &knowledge.deciders(site));
                nudges.retain(|nudge| inventor.could_run(nudge));
                nudges.into_iter().filter(|it| !self.tried.contains(&fingerprint(it))).take(MOST_PER_GOAL).collect()
            });
            found.extend(std::iter::from_fn(|| queue.pop_front()).find(|it| self.tried.insert(fingerprint(it))));
            self.nudges.insert(goal, queue);
        }
        found
    }

    /// Whether it is a private method beside this one that only Rails calls, as a callback or a filter is.
    fn has_as_hook(&self, knowledge: &Knowledge, method: MethodId) -> bool {
        let (own, hook) = (&knowledge.index.methods[self.method], &knowledge.index.methods[method]);
        hook.file == own.file && !hook.is_described() && !knowledge.owners.contains_key(&method)
    }
}
