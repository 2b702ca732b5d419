//! Once real set-up has got as far as it will, finds the places where a stub of another class would get further.

use super::{Entry, Feature, Hunt, fingerprint};
use crate::goals::GoalId;
use crate::ruby::MethodId;
use crate::search::invent::for_one_turn;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;
use itertools::Itertools;
use std::cmp::Reverse;

/// For each round.
const MAX_ERRORS: usize = 6;
const MAX_TAINTED: usize = 3;
const MAX_BASES: usize = 2;
const MAX_YIELDING: usize = 12;
const MAX_QUEUED: usize = 40;
const MAX_TURNS: usize = 3;

impl Hunt {
    /// Keeps programs with one more collaborator or a loop stubbed for the next round, and returns how many.
    pub fn isolate(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> usize {
        let mut found = self.with_surrogates(knowledge, pool);
        found.extend(self.past_errors(knowledge, pool, open));
        let endless = self.entries.iter().filter(|entry| !entry.is_sound && entry.error.is_none());
        found.extend(endless.filter_map(|entry| for_one_turn(knowledge, &entry.program, &entry.trace)));
        found.extend(self.past_taints(knowledge, pool, open));
        found.extend(self.past_conditions(knowledge, pool, open));
        found.retain(|program| !self.tried.contains(&fingerprint(&pool.needs.supplied(program.clone()))));
        found.truncate(MAX_QUEUED);
        self.isolating = found;
        self.isolating.len()
    }

    /// The programs that have got furthest in the method itself, each with all its collaborators doubled,
    /// or with a function of a gem stubbed.
    fn with_surrogates(&mut self, knowledge: &Knowledge, pool: &Pool) -> Vec<Program> {
        let own: Vec<MethodId> =
            knowledge.goals.entered(self.goals()).filter(|method| self.answers_for(knowledge, *method)).collect();
        let goals = || own.iter().flat_map(|method| &knowledge.goals_of[*method]);
        if !goals().any(|goal| self.is_open(pool, *goal)) {
            return Vec::new();
        }
        let depth = |entry: &&Entry| (Reverse(goals().filter(|goal| entry.trace.has(**goal)).count()), entry.cost);
        let furthest = self.entries.iter().filter(|it| !it.program.is_isolated()).sorted_by_key(depth);
        let bases: Vec<Program> = furthest.take(MAX_BASES).map(|entry| entry.program.clone()).collect();
        let mut inventor = self.inventor(knowledge, pool, 0, own.clone());
        let doubled: Vec<Program> = bases.iter().filter_map(|base| inventor.with_surrogates(base)).collect();
        let yielding: Vec<Program> =
            doubled.iter().flat_map(|it| inventor.with_yields(it)).take(MAX_YIELDING).collect();
        [doubled, yielding, bases.first().map(|base| inventor.isolated_from_gems(base)).unwrap_or_default()].concat()
    }

    fn past_errors(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<Program> {
        let mut stopped: Vec<_> = self.entries.iter().filter(|entry| entry.error.is_some()).collect();
        stopped.sort_by_key(|entry| Reverse(entry.trace.goals().filter(|it| !pool.covered[*it as usize]).count()));
        let stopped = stopped.into_iter().map(|entry| (&entry.program, &entry.error, &entry.trace));
        let first = self.trouble.iter().filter(|_| self.is_stuck()).map(|(it, reply)| (it, &reply.error, &reply.hits));
        let all = first.chain(stopped).filter(|(program, ..)| !self.isolated.contains_key(&fingerprint(program)));
        let all =
            all.filter_map(|(it, error, trace)| Some((it.clone(), error.clone()?, self.focus(knowledge, open, trace))));
        let mut found = Vec::new();
        for (program, error, focus) in all.take(MAX_ERRORS).collect::<Vec<_>>() {
            self.isolated.insert(fingerprint(&program), MAX_TURNS);
            found.extend(self.inventor(knowledge, pool, 0, focus).isolated_from(&program, &error));
        }
        found
    }

    /// A call may end well and still be no witness, as another class has read the machine or changed what it keeps.
    fn past_taints(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<Program> {
        let is_own =
            |goal: &GoalId| knowledge.goals.site(*goal).method.is_some_and(|it| self.answers_for(knowledge, it));
        let gain = |entry: &Entry| entry.trace.goals().filter(is_own).filter(|it| self.is_open(pool, *it)).count();
        let tainted = self.entries.iter().filter(|entry| !entry.is_sound && !entry.is_accident && gain(entry) > 0);
        let mut tainted: Vec<_> = tainted.map(|it| (Reverse(gain(it)), it.program.clone(), it.trace.clone())).collect();
        tainted.retain(|(_, program, _)| !self.isolated.contains_key(&fingerprint(&(program, "taint"))));
        tainted.sort_by_key(|(gain, ..)| *gain);
        let mut found = Vec::new();
        for (_, program, trace) in tainted.into_iter().take(MAX_TAINTED) {
            self.isolated.insert(fingerprint(&(&program, "taint")), MAX_TURNS);
            let focus = self.focus(knowledge, open, &trace);
            found.extend(self.inventor(knowledge, pool, 0, focus).isolated_from_each(&program));
        }
        found
    }

    pub(super) fn answers_for(&self, knowledge: &Knowledge, method: MethodId) -> bool {
        method == self.method || knowledge.owners.get(&method) == Some(&self.method)
    }

    /// A private method of its kin may be called only from other files, and then no method answers for it.
    fn adopts(&self, knowledge: &Knowledge, method: MethodId) -> bool {
        let [own, other] = [self.method, method].map(|id| &knowledge.index.methods[id]);
        !other.is_described() && !knowledge.owners.contains_key(&method) && knowledge.are_kin(&own.owner, &other.owner)
    }

    fn past_conditions(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<Program> {
        self.aims.retain(|aim, _| !matches!(aim, Feature::Goal(_)));
        let mut found = Vec::new();
        for (aim, entry) in self.frontier(knowledge, pool) {
            let Feature::Goal(goal) = aim else { continue };
            let site = knowledge.goals.site(goal);
            let is_own = site.method.is_some_and(|it| self.answers_for(knowledge, it) || self.adopts(knowledge, it));
            let turns = self.isolated.entry(fingerprint(&goal)).or_default();
            if !is_own || pool.covered[goal as usize] || *turns == MAX_TURNS {
                continue;
            }
            *turns += 1;
            let (program, focus) =
                (self.entries[entry].program.clone(), self.focus(knowledge, open, &self.entries[entry].trace));
            let mut inventor = self.inventor(knowledge, pool, 30, focus);
            found.extend(inventor.isolated_for(&program, &knowledge.deciders(site)));
            found.extend(inventor.with_other_features(&program));
            found.extend(inventor.with_other_versions(&program));
        }
        found
    }
}
