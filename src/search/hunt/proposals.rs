//! Which programs run next: what is known from elsewhere first, then changes to the most promising entries.

use super::{BATCH, Feature, Hunt, MAX_COST, PATIENCE, fingerprint};
use crate::probe::Trace;
use crate::ruby::MethodId;
use crate::search::invent::has_mangled_template;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;
use crate::search::{cost, lending, likeness, soundness, supplies};
use itertools::Itertools;

const FIRST_GUESSES: usize = 12;
/// In units of work. Programs that take more each are run a few at a time.
const HEAVY: usize = 150;

impl Hunt {
    /// The best guess as it stands now, calls that were seen elsewhere, and the receivers that others have built.
    pub(super) fn queue_known(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize], budget: usize) {
        let method = self.method;
        let mut inventor = self.inventor(knowledge, pool, 0, vec![method]);
        let mut known: Vec<Program> = inventor.program().into_iter().collect();
        let seeds = pool.seeds.get(&knowledge.index.methods[method].inherited.unwrap_or(method));
        known.extend(seeds.into_iter().flatten().filter_map(|seed| inventor.seeded(seed)));
        let on_subclasses = inventor.on_each_subclass();
        let usual = self.anchor.as_ref().map(|(anchor, _)| anchor).or(known.first()).cloned();
        let refusing = self.refusing(knowledge, pool);
        let mut inventor = self.inventor(knowledge, pool, 0, Vec::new());
        let inside = usual.as_ref().map(|usual| inventor.with_each_inside(usual, &refusing)).unwrap_or_default();
        let scoped = usual.as_ref().map(|usual| inventor.with_calls_in_scope(usual, open)).unwrap_or_default();
        let on_models = usual.as_ref().map(|usual| inventor.on_each_model(usual)).unwrap_or_default();
        let described = usual.as_ref().map(|usual| inventor.with_attributes(usual, None)).unwrap_or_default();
        let commanding = usual.map(|usual| inventor.with_each_command(&usual)).unwrap_or_default();
        if self.anchor.is_none() || knowledge.index.methods[method].on_class {
            known.extend(on_subclasses);
        }
        if self.anchor.is_none() {
            self.guesses = 0;
        }
        let sound = self.entries.iter().filter(|entry| entry.is_sound && !entry.raised).map(|entry| &entry.program);
        let bases = self.anchor.iter().map(|(anchor, _)| anchor).chain(sound);
        let is_new = |program: &Program| !self.tried.contains(&fingerprint(&pool.needs.supplied(program.clone())));
        let base = bases.clone().next().or(known.first()).cloned();
        let reading = lending::with_other_contents(pool, self.entries.iter().map(|entry| &entry.program));
        known.extend(reading.into_iter().filter(is_new).take(budget / 5));
        if self.is_stuck() || knowledge.goals.entered(self.goals()).any(|method| open[method] > 0) {
            known.extend(described.into_iter().filter(is_new));
            known.extend(on_models.into_iter().filter(is_new).take(budget / 3));
        }
        if open[method] > 0 {
            known.extend(self.on_verdicts(knowledge, pool).into_iter().filter(is_new).take(budget / 4));
        }
        if knowledge.facts.rails.is_none() && knowledge.goals.entered(self.goals()).any(|method| open[method] > 0) {
            let refused = self.entries.iter().filter(|entry| entry.is_sound && entry.raised);
            let refused = refused.unique_by(|entry| entry.error.as_ref().map(|error| error.trail.clone()));
            known.extend(lending::joined(refused.map(|it| &it.program)).into_iter().filter(is_new).take(budget / 8));
        }
        known.extend(inside.into_iter().chain(scoped).filter(is_new).take(budget / 3));
        known.extend(commanding.into_iter().filter(is_new).take(budget / 3));
        for others in base
            .iter()
            .filter(|_| knowledge.facts.rails.is_none())
            .flat_map(|base| lending::with_collaborators_prepared(pool, base))
        {
            known.extend(others.into_iter().filter(is_new).take(budget / 5));
        }
        for others in base.iter().flat_map(|base| lending::in_other_states(pool, base)) {
            known.extend(others.filter(is_new).take(budget / 5));
        }
        for others in lending::with_other_objects(pool, &knowledge.index.methods[method].owner, bases) {
            known.extend(others.into_iter().filter(is_new).take(budget / 5));
        }
        // These share nothing with other searches, so the plainer ways go first.
        if open[method] > 0 && self.barren > PATIENCE && knowledge.facts.rails.is_none() {
            let stored = base.iter().flat_map(|base| lending::about_what_was_stored(knowledge, pool, method, base));
            known.extend(stored.filter(is_new).take(budget / 8));
        }
        known.extend(self.on_other_subclasses(knowledge, pool, open).into_iter().take(budget / 2));
        known.splice(..0, self.on_footings(knowledge, pool));
        known.into_iter().rev().for_each(|program| self.pending.push_front(program));
    }

    pub(super) fn batch(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<Program> {
        let mut weights = vec![0.0f32; self.entries.len()];
        for (feature, at) in &self.best {
            weights[*at] += match feature {
                Feature::Goal(goal) => {
                    knowledge.goals.site(*goal).method.map_or(0.0, |method| open[method].min(6) as f32) + 0.1
                }
                Feature::Unsound(goal) if !self.best.contains_key(&Feature::Goal(*goal)) => {
                    if pool.covered[*goal as usize] { 0.5 } else { 8.0 }
                }
                Feature::Context(_) | Feature::Ran => 1.0,
                Feature::Crash(_) if self.leads_on(knowledge, pool, *at) => 2.0,
                _ => 0.0,
            };
        }
        weights
            .iter_mut()
            .zip(&self.entries)
            .for_each(|(weight, entry)| *weight = weight.sqrt() / (2.0 + entry.picks as f32).sqrt());
        let (mut programs, mut frontier) = (Vec::new(), self.frontier(knowledge, pool));
        frontier.retain(|(_, at)| self.entries[*at].program.request.is_none());
        let is_heavy = self.heaviness > HEAVY && knowledge.facts.rails.is_none();
        let most = if pool.is_isolating { MAX_COST * 3 / 2 } else { MAX_COST };
        for attempt in 0..BATCH * 3 {
            let is_queued = attempt % 3 != 2 || self.entries.is_empty();
            let queued = if is_queued { self.pending.pop_front() } else { None };
            let aimed = queued.or_else(|| self.aimed(knowledge, pool, &frontier));
            let program = aimed.or_else(|| self.invent(knowledge, pool, open, &weights));
            let program = program.map(|program| pool.needs.supplied(supplies::handed_in(program)));
            let program = program.map(|it| self.inventor(knowledge, pool, 0, Vec::new()).with_model_defined(it));
            let program = program.filter(|it| it.env.as_ref().is_none_or(soundness::is_environment));
            let program = program.filter(|it| !it.roots().any(|root| root.any(&has_mangled_template)));
            let program = program.filter(|it| !pool.stalls.foretell(it));
            let program = program.filter(|it| self.inventor(knowledge, pool, 0, Vec::new()).could_run(it));
            let program = program.filter(|it| !pool.is_isolating || likeness::is_lifelike(knowledge, pool, it));
            programs
                .extend(program.filter(|program| cost::fits(program, most) && self.tried.insert(fingerprint(program))));
            let is_heavy = is_heavy || programs.iter().any(|it| knowledge.names_a_model(it));
            if programs.len() >= if is_heavy { BATCH / 4 } else { knowledge.paced(BATCH) } {
                break;
            }
        }
        programs
    }

    fn invent(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize], weights: &[f32]) -> Option<Program> {
        self.guesses += 1;
        let parent = self.dice.weighted(weights.iter().copied()).filter(|_| {
            self.guesses > knowledge.paced(FIRST_GUESSES)
                && self.dice.percent(if self.anchor.is_some() { 90 } else { 55 })
        });
        let Some(parent) = parent else {
            let heat = (self.guesses * 4).min(30 + self.dice.below(60));
            let guess = self.inventor(knowledge, pool, heat, vec![self.method]).program();
            return guess.map(|guess| self.needs.given_to(guess));
        };
        self.entries[parent].picks += 1;
        let focus = self.focus(knowledge, open, &self.entries[parent].trace);
        let donor = self.dice.weighted(weights.iter().copied()).unwrap_or(parent);
        let (mut program, donor) = (self.entries[parent].program.clone(), self.entries[donor].program.clone());
        let mut inventor = self.inventor(knowledge, pool, 75, focus);
        for _ in 0..[1, 1, 1, 2, 2, 3][inventor.dice.below(6)] {
            program = inventor.mutated(&program, &donor);
        }
        Some(program)
    }

    /// The method itself and those that a trace entered, with the unfinished ones twice.
    pub(super) fn focus(&self, knowledge: &Knowledge, open: &[usize], trace: &Trace) -> Vec<MethodId> {
        let entered = knowledge.goals.entered(trace.goals());
        let weighted = entered.flat_map(|method| {
            std::iter::repeat_n(
                method,
                1 + usize::from(open[method] > 0) + knowledge.literals[method].len().min(24) / 8,
            )
        });
        [self.method].into_iter().chain(weighted).collect()
    }
}
