//! The search for one method: it keeps the best program for each goal, and breeds from those.

mod aims;
mod lessons;

use super::cost;
use super::dice::Dice;
use super::invent::{Inventor, with_effects_contained};
use super::knowledge::Knowledge;
use super::leaves::Wanted;
use super::lending;
use super::pool::{Harvest, Pool};
use super::program::Program;
use super::soundness::{RAISING_POORNESS, is_sound, poorness};
use crate::goals::{GoalId, Role};
use crate::probe::{Mode, Raised, Reply, Session, Trace};
use crate::ruby::MethodId;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

const BATCH: usize = 16;
const FIRST_GUESSES: usize = 12;
const PATIENCE: usize = 24;
const RAISING_COST: usize = 60;
const MAX_COST: usize = 320;
const MAX_EXTENSIONS: usize = 1;
/// In units of work. Programs that take more each are run a few at a time.
const HEAVY: usize = 150;
/// Steps that cost about as much as starting a program.
const STEPS_PER_UNIT: u64 = 400;
/// Making and removing a temporary folder.
const FOLDER_WORK: usize = 2;
/// The new process that follows a program which changed a class.
const FORK_WORK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The method ran to its end, or raised on purpose.
    Ran,
    Context(usize),
    Goal(GoalId),
    Repeat(GoalId),
    /// Met on the way to an accident or an effect: a stepping stone, and no witness.
    Unsound(GoalId),
    /// The file and line of an accident. Code with no branches shows progress only by failing further on.
    Crash(usize, u32),
}

pub struct Entry {
    pub program: Program,
    pub trace: Trace,
    pub raised: bool,
    pub is_sound: bool,
    accident: Option<Raised>,
    cost: usize,
    picks: u32,
}

pub struct Hunt {
    pub method: MethodId,
    pub wanted: Vec<Wanted>,
    pub entries: Vec<Entry>,
    pub best: BTreeMap<Feature, usize>,
    /// The most ordinary sound program, and how poor a first example it makes.
    pub anchor: Option<(Program, u8)>,
    /// What became of the first guess, if it was not sound.
    pub trouble: Option<(Program, Reply)>,
    /// Accidents on ordinary input, by the place that raised.
    pub accidents: BTreeMap<(usize, u32), (Program, Reply)>,
    pub blocked: BTreeSet<(String, String)>,
    /// The work done since a context or a goal that was new to the project.
    pub barren: usize,
    pub dice: Dice,
    pending: VecDeque<Program>,
    tried: HashSet<u64>,
    seen_operands: HashSet<u64>,
    guesses: usize,
    /// How many programs have been aimed at each feature.
    aims: BTreeMap<Feature, usize>,
    /// How many programs have been given more steps.
    extensions: usize,
    /// The work of one program of the last batch.
    heaviness: usize,
}

fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Hunt {
    pub fn new(method: MethodId, wanted: Vec<Wanted>, dice: Dice) -> Self {
        Self {
            method,
            wanted,
            dice,
            entries: Vec::new(),
            best: BTreeMap::new(),
            anchor: None,
            trouble: None,
            accidents: BTreeMap::new(),
            blocked: BTreeSet::new(),
            barren: 0,
            pending: VecDeque::new(),
            tried: HashSet::new(),
            seen_operands: HashSet::new(),
            guesses: 0,
            aims: BTreeMap::new(),
            extensions: 0,
            heaviness: 0,
        }
    }

    pub fn entry(&self, feature: Feature) -> Option<&Entry> {
        self.best.get(&feature).map(|at| &self.entries[*at])
    }

    pub fn open_contexts(&self) -> usize {
        (0..self.wanted.len())
            .filter(|at| self.wanted[*at].is_leaf && !self.best.contains_key(&Feature::Context(*at)))
            .count()
    }

    /// No receiver could be built for it, and no other search has found a way to build one.
    pub fn is_stranded(&self, knowledge: &Knowledge, pool: &Pool) -> bool {
        let kinds = || knowledge.kinds_of(&knowledge.index.methods[self.method].owner);
        self.anchor.is_none()
            && self.goals().next().is_none()
            && self.barren > knowledge.paced(PATIENCE)
            && self.trouble.as_ref().is_none_or(|(_, reply)| !reply.called)
            && kinds()
                .iter()
                .all(|kind| !pool.recipes.contains_key(&kind.name) && !pool.histories.contains_key(&kind.name))
    }

    /// The goals that it has met, soundly or not.
    pub fn goals(&self) -> impl Iterator<Item = GoalId> + '_ {
        self.best.keys().filter_map(|feature| {
            if let Feature::Goal(goal) | Feature::Unsound(goal) = feature { Some(*goal) } else { None }
        })
    }

    /// `open` has, for each method, how many of its goals no one has met.
    pub fn run(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        open: &[usize],
        session: &mut Session,
        budget: usize,
    ) -> Harvest {
        let mut harvest = Harvest::default();
        let mut spent = 0;
        self.queue_known(knowledge, pool, open, budget);
        while spent < budget && !self.is_exhausted(knowledge, pool, open) {
            let programs = self.batch(knowledge, pool, open);
            let replies = self.execute(knowledge, session, &programs, Mode::Scan);
            self.heaviness = work_of(&replies) / replies.len().max(1);
            let in_folders = programs.iter().filter(|program| program.uses_folder()).count();
            let forks =
                replies.iter().filter(|reply| reply.noted("defines") && knowledge.facts.rails.is_none()).count();
            let mut work = work_of(&replies)
                + in_folders * FOLDER_WORK
                + forks * FORK_WORK
                + (knowledge.paced(BATCH) - programs.len()) / 2;
            let (mut novel, mut cheaper, mut promised) = (Vec::new(), Vec::new(), BTreeSet::new());
            for (program, reply) in programs.into_iter().zip(replies) {
                let contained = with_effects_contained(knowledge, &program, &reply);
                contained.into_iter().for_each(|contained| self.pending.push_front(contained));
                let (features, cost) = (self.features(knowledge, &program, &reply), self.cost(&program, &reply));
                let is_sound = features.contains(&Feature::Ran);
                let fresh = features
                    .iter()
                    .filter(|feature| !self.best.contains_key(feature) && promised.insert(**feature))
                    .count();
                let is_cheaper = |feature: &Feature| self.entry(*feature).is_some_and(|best| cost + 4 < best.cost);
                if fresh > 0 {
                    novel.push(program);
                } else if is_sound && (features.iter().any(is_cheaper) || self.is_more_ordinary(&program, &reply)) {
                    cheaper.push(program);
                } else if !is_sound {
                    self.note_trouble(knowledge, pool, &program, reply);
                }
            }
            for (programs, mode) in [(novel, Mode::Learn), (cheaper, Mode::Trace)] {
                let replies = self.execute(knowledge, session, &programs, mode);
                work += work_of(&replies) * if mode == Mode::Learn { 4 } else { 2 };
                for (program, reply) in programs.iter().zip(replies) {
                    self.consider(knowledge, pool, program, &reply, &mut harvest);
                    self.learn(knowledge, pool, open, program, &reply, &mut harvest);
                }
            }
            spent += work;
            self.barren += work;
        }
        let ordinary =
            self.anchor.as_ref().and_then(|(anchor, _)| anchor.as_recipe(&knowledge.index.methods[self.method]));
        harvest.recipes.iter_mut().for_each(|recipe| recipe.is_ordinary = ordinary.as_ref() == Some(&recipe.source));
        harvest.recipes.sort_by_key(|recipe| !recipe.is_ordinary);
        harvest
    }

    fn is_exhausted(&self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> bool {
        let is_done = |method: MethodId| {
            open[method] == 0
                || knowledge.goals_of[method]
                    .iter()
                    .all(|goal| pool.covered[*goal as usize] || self.best.contains_key(&Feature::Goal(*goal)))
        };
        let mut entered = knowledge.goals.entered(self.goals());
        self.anchor.as_ref().is_some_and(|(_, poorness)| *poorness == 0 || self.barren > knowledge.paced(40))
            && self.open_contexts() == 0
            && entered.all(is_done)
            && self.unentered_hooks(knowledge, open).is_empty()
    }

    fn execute(&self, knowledge: &Knowledge, session: &mut Session, programs: &[Program], mode: Mode) -> Vec<Reply> {
        let method = &knowledge.index.methods[self.method];
        session.run(&programs.iter().map(|program| program.request(method, mode)).collect::<Vec<_>>())
    }

    fn inventor<'a>(
        &'a mut self,
        knowledge: &'a Knowledge,
        pool: &'a Pool,
        heat: usize,
        focus: Vec<MethodId>,
    ) -> Inventor<'a> {
        Inventor { knowledge, pool, dice: &mut self.dice, method: self.method, heat, focus }
    }

    /// The best guess as it stands now, calls that were seen elsewhere, and the receivers that others have built.
    fn queue_known(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize], budget: usize) {
        let method = self.method;
        let mut inventor = self.inventor(knowledge, pool, 0, vec![method]);
        let mut known: Vec<Program> = inventor.program().into_iter().collect();
        known.extend(pool.seeds.get(&method).into_iter().flatten().filter_map(|seed| inventor.seeded(seed)));
        let on_subclasses = inventor.on_each_subclass();
        let usual = self.anchor.as_ref().map(|(anchor, _)| anchor).or(known.first()).cloned();
        let inventor = self.inventor(knowledge, pool, 0, Vec::new());
        let commanding = usual.map(|usual| inventor.with_each_command(&usual)).unwrap_or_default();
        if self.anchor.is_none() || knowledge.index.methods[method].on_class {
            known.extend(on_subclasses);
        }
        if self.anchor.is_none() {
            self.guesses = 0;
        }
        let sound = self.entries.iter().filter(|entry| entry.is_sound && !entry.raised).map(|entry| &entry.program);
        let bases = self.anchor.iter().map(|(anchor, _)| anchor).chain(sound);
        let is_new = |program: &Program| !self.tried.contains(&fingerprint(program));
        let base = bases.clone().next().or(known.first()).cloned();
        let reading = lending::with_other_contents(pool, self.entries.iter().map(|entry| &entry.program));
        known.extend(reading.into_iter().filter(is_new).take(budget / 5));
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
        known.extend(self.on_other_subclasses(knowledge, pool, open).into_iter().take(budget / 2));
        known.into_iter().rev().for_each(|program| self.pending.push_front(program));
    }

    fn batch(&mut self, knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<Program> {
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
                Feature::Crash(..) if self.anchor.is_none() => 2.0,
                _ => 0.0,
            };
        }
        weights
            .iter_mut()
            .zip(&self.entries)
            .for_each(|(weight, entry)| *weight = weight.sqrt() / (2.0 + entry.picks as f32).sqrt());
        let (mut programs, frontier) = (Vec::new(), self.frontier(knowledge, pool));
        let is_heavy = self.heaviness > HEAVY && knowledge.facts.rails.is_none();
        for attempt in 0..BATCH * 3 {
            let is_queued = attempt % 3 != 2 || self.entries.is_empty();
            let queued = if is_queued { self.pending.pop_front() } else { None };
            let aimed = queued.or_else(|| self.aimed(knowledge, pool, &frontier));
            let program = aimed.or_else(|| self.invent(knowledge, pool, open, &weights));
            programs.extend(
                program.filter(|program| cost::of(program) <= MAX_COST && self.tried.insert(fingerprint(program))),
            );
            if programs.len() == if is_heavy { BATCH / 4 } else { knowledge.paced(BATCH) } {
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
            return self.inventor(knowledge, pool, heat, vec![self.method]).program();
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
    fn focus(&self, knowledge: &Knowledge, open: &[usize], trace: &Trace) -> Vec<MethodId> {
        let entered = knowledge.goals.entered(trace.goals());
        let weighted = entered.flat_map(|method| {
            std::iter::repeat_n(
                method,
                1 + usize::from(open[method] > 0) + knowledge.literals[method].len().min(24) / 8,
            )
        });
        [self.method].into_iter().chain(weighted).collect()
    }

    fn features(&self, knowledge: &Knowledge, program: &Program, reply: &Reply) -> Vec<Feature> {
        let goals = reply.hits.goals();
        if !is_sound(knowledge, self.method, program, reply) {
            let unmet = goals.filter(|goal| !self.best.contains_key(&Feature::Goal(*goal))).map(Feature::Unsound);
            let is_stuck = self.anchor.as_ref().is_none_or(|(_, poorness)| *poorness >= RAISING_POORNESS);
            let error = reply.error.as_ref().filter(|_| is_stuck && knowledge.facts.rails.is_none());
            return unmet
                .chain(error.and_then(|error| error.place).map(|(file, line)| Feature::Crash(file, line)))
                .collect();
        }
        let is_near = |goal: &GoalId| knowledge.goals.site(*goal).role != Role::Operand;
        let contexts =
            (0..self.wanted.len()).filter(|at| self.wanted[*at].holds(program, &reply.hits)).map(Feature::Context);
        goals
            .map(Feature::Goal)
            .chain(reply.repeats.goals().filter(is_near).map(Feature::Repeat))
            .chain(contexts)
            .chain([Feature::Ran])
            .collect()
    }

    fn cost(&self, program: &Program, reply: &Reply) -> usize {
        let reading =
            self.anchor.as_ref().map_or_else(|| cost::of(program) * 5, |(anchor, _)| cost::beside(program, anchor));
        reading + usize::from(reply.error.is_some()) * RAISING_COST
    }

    fn is_more_ordinary(&self, program: &Program, reply: &Reply) -> bool {
        self.anchor.as_ref().is_none_or(|(anchor, known)| {
            poorness(program, reply) < *known
                && cost::of(program) <= cost::of(anchor) + if *known >= RAISING_POORNESS { 120 } else { 30 }
        })
    }

    /// Keeps the program if it is the first or the cheapest to a feature.
    fn consider(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
        harvest: &mut Harvest,
    ) {
        let mut features = self.features(knowledge, program, reply);
        let (is_sound, raised) = (features.contains(&Feature::Ran), reply.error.is_some());
        if is_sound && self.is_more_ordinary(program, reply) {
            self.anchor = Some((program.clone(), poorness(program, reply)));
            let edges = self.inventor(knowledge, pool, 0, Vec::new()).edges(program);
            self.pending.extend(edges);
            self.entries.iter_mut().for_each(|entry| {
                entry.cost = cost::beside(&entry.program, program) + usize::from(entry.raised) * RAISING_COST
            });
        }
        let (cost, trace) = (self.cost(program, reply), reply.hits.clone());
        let fresh: Vec<Feature> = features.iter().copied().filter(|feature| !self.best.contains_key(feature)).collect();
        features.retain(|feature| self.entry(*feature).is_none_or(|best| cost < best.cost));
        if is_sound && (!fresh.is_empty() || self.anchor.as_ref().is_some_and(|(anchor, _)| anchor == program)) {
            self.share(knowledge, pool, program, reply, harvest);
        }
        for feature in &fresh {
            match feature {
                Feature::Goal(goal) if !pool.covered[*goal as usize] => harvest.covered.push(*goal),
                Feature::Context(_) | Feature::Ran => {}
                Feature::Crash(..) => {
                    harvest.advances += 1;
                    self.barren /= 2;
                    continue;
                }
                _ => continue,
            }
            self.barren = 0;
        }
        if !features.is_empty() {
            self.best.extend(features.into_iter().map(|feature| (feature, self.entries.len())));
            let accident = reply.error.clone().filter(|error| !error.deliberate && reply.effects.is_empty());
            self.entries.push(Entry { program: program.clone(), trace, raised, is_sound, accident, cost, picks: 0 });
        }
        if !is_sound {
            self.note_trouble(knowledge, pool, program, reply.clone());
        }
    }

    /// Where even the first guesses run out of steps, the code may only have much to do.
    fn allow_longer(&mut self, knowledge: &Knowledge, program: &Program, reply: &Reply) {
        let is_stuck = self.anchor.as_ref().is_none_or(|(_, poorness)| *poorness >= RAISING_POORNESS);
        let has_run_out = reply.stopped.as_deref() == Some("steps") && reply.effects.is_empty() && !program.is_long;
        if has_run_out && is_stuck && self.extensions < MAX_EXTENSIONS && knowledge.facts.rails.is_none() {
            self.extensions += 1;
            self.pending.push_front(Program { is_long: true, ..program.clone() });
        }
    }

    fn note_trouble(&mut self, knowledge: &Knowledge, pool: &Pool, program: &Program, reply: Reply) {
        self.blocked.extend(reply.effects.iter().cloned());
        self.allow_longer(knowledge, program, &reply);
        if self.anchor.is_none() && self.pending.len() < 20
            || reply.error.as_ref().is_some_and(|error| error.class == "FrozenError")
        {
            let repairs = self.inventor(knowledge, pool, 10, vec![self.method]).repairs(program, &reply);
            self.pending.extend(repairs);
        }
        let on_fresh_classes = self.inventor(knowledge, pool, 0, Vec::new()).on_fresh_classes(program, &reply);
        self.pending.extend(on_fresh_classes);
        let place = reply
            .error
            .as_ref()
            .filter(|error| !error.deliberate && reply.called && reply.effects.is_empty())
            .and_then(|error| error.place);
        if let (Some(place), Some((anchor, 0))) = (place, &self.anchor)
            && super::bugs::is_plausible(program, anchor)
            && self
                .accidents
                .get(&place)
                .is_none_or(|(known, _)| cost::beside(program, anchor) < cost::beside(known, anchor))
        {
            self.accidents.insert(place, (program.clone(), reply));
        } else if self.trouble.as_ref().is_none_or(|(_, known)| reply.called && !known.called) {
            self.trouble = Some((program.clone(), reply));
        }
    }
}

fn work_of(replies: &[Reply]) -> usize {
    replies
        .iter()
        .map(|reply| {
            1 + (reply.steps / STEPS_PER_UNIT) as usize + usize::from(reply.stopped.as_deref() == Some("lost")) * 500
        })
        .sum()
}
