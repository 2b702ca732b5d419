//! Programs with one aim: the other side of a condition, the far side of an accident, or a subclass's method.

use super::clues::Clue;
use super::{Feature, Hunt, fingerprint};
use crate::code::Expr;
use crate::goals::{GoalId, Role};
use crate::ruby::MethodId;
use crate::search::invent::missed_key;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;

/// In percent, of the programs that are invented.
const AIMED: usize = 45;
/// Each program costs more there, so less is left to chance.
const AIMED_IN_RAILS: usize = 65;
/// In percent, of those that are aimed at a goal which has a clue.
const BY_CLUE: usize = 40;
/// The programs for one goal that halve its turn.
const HALF_LIFE: f32 = 6.0;
const MAX_AIMS: usize = 80;

impl Hunt {
    /// What is one step away, each with the entry that stands there: the goals that no one has met of the conditions
    /// that this search has reached, and the accidents that stand between it and a goal or a first sound program.
    pub(super) fn frontier(&self, knowledge: &Knowledge, pool: &Pool) -> Vec<(Feature, usize)> {
        let has_no_source = !knowledge.index.methods[self.method].has_source();
        let is_open = |goal: GoalId| {
            let is_own = |method| method == self.method || has_no_source && self.answers_for(knowledge, method);
            (!pool.covered[goal as usize] || knowledge.goals.site(goal).method.is_some_and(is_own))
                && !self.best.contains_key(&Feature::Goal(goal))
        };
        let mut found: Vec<(Feature, usize)> = Vec::new();
        for (&feature, &entry) in &self.best {
            let is_new = || self.entries[entry].is_accident && found.iter().all(|(_, other)| *other != entry);
            match feature {
                Feature::Goal(met) if knowledge.goals.site(met).role != Role::Rescue => {
                    let blocks = knowledge.goals.blocks_past(met).iter().copied();
                    let others = knowledge.goals.site(met).goals().chain(blocks).filter(|goal| is_open(*goal));
                    found.extend(others.map(|goal| (Feature::Goal(goal), entry)));
                }
                Feature::Unsound(goal) if is_open(goal) && is_new() => found.push((feature, entry)),
                Feature::Crash(_) if is_new() && self.leads_on(knowledge, pool, entry) => found.push((feature, entry)),
                _ => {}
            }
        }
        found.retain(|(aim, _)| self.aims.get(aim).is_none_or(|count| *count < MAX_AIMS));
        found
    }

    /// Whether getting past an entry's accident would bring a first sound program, or a goal.
    pub(super) fn leads_on(&self, knowledge: &Knowledge, pool: &Pool, entry: usize) -> bool {
        self.anchor.is_none()
            || self.entries[entry].trace.goals().any(|goal| self.is_open(pool, goal))
            || self.entries[entry].error.as_ref().is_some_and(|error| self.stops_short(knowledge, pool, error))
    }

    pub(super) fn aimed(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        frontier: &[(Feature, usize)],
    ) -> Option<Program> {
        (!frontier.is_empty()
            && self.dice.percent(if knowledge.facts.rails.is_some() { AIMED_IN_RAILS } else { AIMED }))
        .then_some(())?;
        let turn = |(aim, _): &(Feature, usize)| 1.0 / (HALF_LIFE + *self.aims.get(aim).unwrap_or(&0) as f32).powi(2);
        let (aim, entry) = frontier[self.dice.weighted(frontier.iter().map(turn))?];
        *self.aims.entry(aim).or_default() += 1;
        if let Some(answer) = self.by_clue(knowledge, pool, aim) {
            return Some(answer);
        }
        let deciders = match aim {
            Feature::Goal(goal) => knowledge.deciders(knowledge.goals.site(goal)),
            _ => knowledge.culprits(self.entries[entry].error.as_ref()?).into(),
        };
        let program = self.entries[entry].program.clone();
        let focus = [self.method].into_iter().chain(deciders.method).chain(deciders.method).collect();
        let mut inventor = self.inventor(knowledge, pool, 75, focus);
        let is_rails = knowledge.facts.rails.is_some();
        let mut steered = None;
        if is_rails && deciders.is_on_memo && inventor.dice.percent(40) {
            steered = inventor.repeated(&program);
        } else if is_rails && inventor.dice.percent(55) {
            steered = inventor.with_records_steered(&program, &deciders);
        }
        if steered.is_none() && (is_rails || inventor.dice.percent(80)) {
            steered = inventor.steered(&program, &deciders);
        }
        let steered = steered.or_else(|| inventor.with_records_steered(&program, &deciders));
        Some(steered.unwrap_or_else(|| inventor.mutated(&program, &program)))
    }

    /// A new answer to a comparison that was seen to decide the goal.
    fn by_clue(&mut self, knowledge: &Knowledge, pool: &Pool, aim: Feature) -> Option<Program> {
        let Feature::Goal(goal) = aim else { return None };
        let Clue { program, operands } = self.clues.any(goal, &mut self.dice).filter(|_| self.dice.percent(BY_CLUE))?;
        let focus = Vec::from_iter(knowledge.goals.site(goal).method);
        let mut inventor = self.inventor(knowledge, pool, 30, focus.clone());
        let deciders = knowledge.deciders(knowledge.goals.site(goal));
        let missed = missed_key(knowledge, &operands).filter(|_| inventor.dice.percent(60));
        if let Some(added) = missed.and_then(|key| inventor.with_key_added(&program, &deciders, &key)) {
            return Some(added);
        }
        let mut answers = inventor.answering(&program, &operands);
        answers.retain(|answer| !self.tried.contains(&fingerprint(answer)));
        let answer = self.dice.pick(&answers).cloned();
        answer.or_else(|| self.inventor(knowledge, pool, 30, focus).guessing(&program, &operands))
    }

    /// The unfinished methods that only a call by name or from a base class leads to, and that it has not entered.
    pub fn unentered(&self, knowledge: &Knowledge, open: &[usize]) -> Vec<MethodId> {
        let entered: Vec<MethodId> = knowledge.goals.entered(self.goals()).collect();
        let mut found = knowledge.dispatched_by(&knowledge.index.methods[self.method].owner, &entered);
        if knowledge.names_any(self.method, &["method"]) && knowledge.facts.rails.is_none() {
            let named = knowledge.literals[self.method].iter().filter_map(Expr::text);
            let namesakes = named.flat_map(|name| knowledge.index.methods_named(name));
            found.extend(namesakes.filter(|id| knowledge.owners.get(id) == Some(&self.method)));
        }
        found.retain(|helper| !entered.contains(helper) && open[*helper] > 0);
        [found, self.unentered_hooks(knowledge, &entered, open)].concat()
    }

    /// The methods of the object that its block is run for, which refuse every call from outside.
    pub fn refusing(&self, knowledge: &Knowledge, pool: &Pool) -> Vec<MethodId> {
        let Some(audience) = pool.audiences.get(&self.method) else { return Vec::new() };
        let is_of_it = |id: &MethodId| {
            let is_open = knowledge.goals_of[*id].iter().any(|goal| self.is_open(pool, *goal));
            let method = &knowledge.index.methods[*id];
            is_open && !method.is_fallback() && knowledge.lookup(&audience.class, false, &method.name) == Some(*id)
        };
        pool.refusing.iter().copied().filter(|id| *id != self.method).filter(is_of_it).collect()
    }

    /// What the method leaves to subclasses, where no one has run that.
    fn unentered_hooks(&self, knowledge: &Knowledge, entered: &[MethodId], open: &[usize]) -> Vec<MethodId> {
        let mut hooks = knowledge.hooks_below(&knowledge.index.methods[self.method].owner, entered);
        hooks.retain(|hook| knowledge.facts.rails.is_none() && !entered.contains(hook) && open[*hook] > 0);
        hooks
    }

    /// The ordinary call and the one that gets furthest, on each subclass that has such a method.
    pub(super) fn on_other_subclasses(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<Program> {
        let hooks = self.unentered_hooks(knowledge, &Vec::from_iter(knowledge.goals.entered(self.goals())), open);
        let furthest = self.entries.iter().max_by_key(|entry| (entry.is_sound, entry.trace.goals().count()));
        let bases: Vec<Program> =
            self.anchor.iter().map(|(anchor, _)| anchor).chain(furthest.map(|entry| &entry.program)).cloned().collect();
        let mut inventor = self.inventor(knowledge, pool, 0, Vec::new());
        let mut found: Vec<Program> = bases.iter().flat_map(|base| inventor.on_owners_of(base, &hooks)).collect();
        found.retain(|program| !self.tried.contains(&fingerprint(program)));
        found
    }
}
