//! In Rails, each condition that a search comes to gets its nudges at once, whatever is left of the budget.

use super::{Feature, Hunt, fingerprint};
use crate::goals::GoalId;
use crate::probe::Reply;
use crate::ruby::MethodId;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;
use std::collections::{BTreeMap, VecDeque};

/// For one goal: of the first program that stands next to it, and of each later one that has got further on its way.
const MOST_PER_BASE: [usize; 4] = [12, 6, 6, 6];
const MOST_CONTAINED: usize = 8;

#[derive(Default)]
pub struct Nudges {
    /// These are for no goal.
    first: Vec<Program>,
    for_goals: BTreeMap<GoalId, Turn>,
    /// How many programs with a new stub have gone first.
    contained: usize,
    /// The method has given a relation that finds nothing.
    pub seeks_rows: bool,
}

impl Nudges {
    pub fn may_contain(&self) -> bool {
        self.contained < MOST_CONTAINED
    }

    /// A call that lacks only a stub is likely to be the happy path, from which the others should start.
    pub fn put_first(&mut self, contained: Vec<Program>) {
        self.contained += contained.len();
        self.first.extend(contained);
    }
}

#[derive(Default)]
struct Turn {
    waiting: VecDeque<Program>,
    /// The entries that have been nudged.
    bases: Vec<usize>,
}

impl Hunt {
    /// The next one for each goal that is one step away.
    pub(super) fn nudged(&mut self, knowledge: &Knowledge, pool: &Pool) -> Vec<Program> {
        let mut found = std::mem::take(&mut self.nudges.first);
        found.retain(|program| self.tried.insert(fingerprint(program)));
        let frontier = if knowledge.facts.rails.is_some() && found.is_empty() {
            self.frontier(knowledge, pool)
        } else {
            Vec::new()
        };
        for (aim, entry) in frontier {
            let Feature::Goal(goal) = aim else { continue };
            let is_own = |method| self.answers_for(knowledge, method) || self.has_as_hook(knowledge, method);
            if knowledge.goals.site(goal).method.is_some_and(is_own) {
                let mut turn = self.nudges.for_goals.remove(&goal).unwrap_or_default();
                found.extend(self.next_nudge(knowledge, pool, goal, entry, &mut turn));
                self.nudges.for_goals.insert(goal, turn);
            }
        }
        found
    }

    /// A relation that finds nothing would find nothing with any condition left out. So would a query of empty tables.
    pub(super) fn seek_rows(&mut self, knowledge: &Knowledge, pool: &Pool, program: &Program, reply: &Reply) {
        let is_unfinished = reply.blank || knowledge.goals_of[self.method].iter().any(|goal| !reply.hits.has(*goal));
        if reply.queried && reply.error.is_none() && is_unfinished && !self.nudges.seeks_rows && reply.unfound.is_none()
        {
            self.nudges.seeks_rows = true;
            let with_rows = self.inventor(knowledge, pool, 0, vec![self.method]).with_more_rows(program);
            self.nudges.first.extend(with_rows);
        }
        let Some(class) = reply.unfound.as_ref().filter(|_| !self.nudges.seeks_rows) else { return };
        self.nudges.seeks_rows = true;
        let mut inventor = self.inventor(knowledge, pool, 0, Vec::new());
        let with_rows = inventor
            .with_row_of(program, class)
            .map(Vec::from)
            .unwrap_or_else(|| inventor.with_findable_rows(program, class));
        self.nudges.first.extend(with_rows);
    }

    /// Callbacks and validations run on what a model's own first record does not show.
    pub(super) fn start_from_cases(&mut self, knowledge: &Knowledge, pool: &Pool, usual: &Program) {
        let method = &knowledge.index.methods[self.method];
        if crate::rails::is_declared(method) && method.name == "save" {
            let cases = self.inventor(knowledge, pool, 0, Vec::new()).cases(Some(usual));
            self.nudges.first.extend(cases.into_iter().flat_map(|cases| cases.programs));
        }
    }

    fn next_nudge(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        goal: GoalId,
        entry: usize,
        turn: &mut Turn,
    ) -> Option<Program> {
        loop {
            if let Some(next) =
                std::iter::from_fn(|| turn.waiting.pop_front()).find(|it| self.tried.insert(fingerprint(it)))
            {
                return Some(next);
            }
            let most = *MOST_PER_BASE.get(turn.bases.len())?;
            let base = if turn.bases.is_empty() { entry } else { self.further_base(knowledge, goal, &turn.bases)? };
            let (site, program) = (knowledge.goals.site(goal), self.entries[base].program.clone());
            let mut inventor = self.inventor(knowledge, pool, 0, Vec::from_iter(site.method));
            let mut nudges = inventor.nudges(&program, &knowledge.deciders(site));
            nudges.retain(|nudge| inventor.could_run(nudge));
            nudges.retain(|nudge| !self.tried.contains(&fingerprint(nudge)));
            // What has got further has its rows, and lacks only the right values in them.
            nudges.sort_by_key(|nudge| !turn.bases.is_empty() && nudge.steps.len() != program.steps.len());
            turn.waiting = nudges.into_iter().take(most).collect();
            turn.bases.push(base);
        }
    }

    /// The latest entry that comes to the goal's test by a way which none of the bases has taken.
    fn further_base(&self, knowledge: &Knowledge, goal: GoalId, bases: &[usize]) -> Option<usize> {
        let (site, length) = (knowledge.goals.site(goal), |at: &usize| self.entries[*at].trace.goals().count());
        let is_further = |at: &usize| {
            let entry = &self.entries[*at];
            let is_new = |goal| bases.iter().all(|base| !self.entries[*base].trace.has(goal));
            entry.is_sound
                && site.goals().any(|goal| entry.trace.has(goal))
                && entry.trace.goals().any(is_new)
                && bases.iter().all(|base| length(base) <= length(at))
        };
        (0..self.entries.len()).rfind(is_further)
    }

    /// Whether it is a private method beside this one that only Rails calls, as a callback or a filter is.
    fn has_as_hook(&self, knowledge: &Knowledge, method: MethodId) -> bool {
        let (own, hook) = (&knowledge.index.methods[self.method], &knowledge.index.methods[method]);
        hook.file == own.file && !hook.is_described() && !knowledge.owners.contains_key(&method)
    }
}
