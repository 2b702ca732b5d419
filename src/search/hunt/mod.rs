//! The search for one method: it keeps the best program for each goal, and breeds from those.

mod aims;
mod clues;
mod containment;
mod curiosity;
mod faults;
mod features;
mod footings;
mod grafting;
mod isolation;
mod keeping;
mod lessons;
mod nudging;
mod points;
mod proposals;
mod questioning;
mod solving;
mod stalls;
mod thrift;
mod troubles;

pub use features::Feature;
pub use footings::Footing;
pub use stalls::Stalls;

use super::dice::Dice;
use super::invent::{Inventor, with_effects_contained};
use super::knowledge::Knowledge;
use super::leaves::Wanted;
use super::needs::Needs;
use super::pool::{Harvest, Pool};
use super::program::Program;
use super::soundness::RAISING_POORNESS;
use crate::goals::GoalId;
use crate::probe::{Memory, Mode, Raised, Reply, Session, Trace};
use crate::ruby::MethodId;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

const BATCH: usize = 16;
const PATIENCE: usize = 24;
const MAX_COST: usize = 320;
/// Steps that cost about as much as starting a program.
const STEPS_PER_UNIT: u64 = 400;
/// Making and removing a temporary folder.
const FOLDER_WORK: usize = 3;
const FILE_WORK: usize = 2;
/// The new process that follows a program which changed a class, or was denied by the kernel.
const FORK_WORK: usize = 24;
/// Programs that ask the scratch database are dear, so what they have cost says less of how hopeless a search is.
const QUERYING_DISCOUNT: usize = 6;
/// The programs that are kept for a later round, for each unit of this round's budget.
const QUEUED_PER_UNIT: usize = 2;

pub struct Entry {
    pub program: Program,
    pub trace: Trace,
    pub raised: bool,
    pub is_sound: bool,
    /// Whatever it raised, on purpose or at a guard too.
    error: Option<Raised>,
    is_accident: bool,
    cost: usize,
    has_slipped: bool,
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
    /// The effects that were met, after whether that was only in the set-up.
    pub blocked: BTreeSet<(bool, (String, String))>,
    /// The work done since a context or a goal that was new to the project.
    pub barren: usize,
    pub dice: Dice,
    /// What went wrong in whenwith itself. Nothing more is done for the method.
    pub fault: Option<String>,
    memory: Memory,
    /// What the most ordinary call needs, and so each new guess is given.
    needs: Needs,
    /// Other methods that have raised or met an effect, each with a program that they stopped.
    obstacles: BTreeMap<MethodId, Program>,
    pending: VecDeque<Program>,
    /// These go before all others.
    isolating: Vec<Program>,
    /// A program has changed what no spec could put back, which a scan does not show.
    has_leaked: bool,
    tried: HashSet<u64>,
    answered: HashSet<u64>,
    /// Queued programs that are to be learnt from, whatever they meet.
    curious: HashSet<u64>,
    /// How many programs have been given a key that another library missed.
    asked: usize,
    /// How many have been given the entries that the code missed.
    fillings: usize,
    /// How many programs had been tried when the last new state was found.
    last_phase: Option<usize>,
    clues: clues::Clues,
    nudges: nudging::Nudges,
    questions: questioning::Questions,
    /// The taps that have been solved for, each with the end of its range.
    solved: Vec<(usize, usize)>,
    guesses: usize,
    /// How many programs have been aimed at each feature.
    aims: BTreeMap<Feature, usize>,
    /// How often other classes have been stubbed for each program that was stopped, and for each goal.
    isolated: BTreeMap<u64, usize>,
    /// How many programs have been given more steps.
    extensions: usize,
    /// The work of one program of the last batch.
    heaviness: usize,
    thrift: thrift::Thrift,
    /// Those of this round, which the pool has yet to hear of.
    stalls: Stalls,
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
            fault: None,
            memory: Memory::default(),
            entries: Vec::new(),
            best: BTreeMap::new(),
            anchor: None,
            trouble: None,
            accidents: BTreeMap::new(),
            blocked: BTreeSet::new(),
            barren: 0,
            needs: Needs::default(),
            obstacles: BTreeMap::new(),
            pending: VecDeque::new(),
            isolating: Vec::new(),
            has_leaked: false,
            tried: HashSet::new(),
            answered: HashSet::new(),
            curious: HashSet::new(),
            asked: 0,
            fillings: 0,
            last_phase: None,
            clues: clues::Clues::default(),
            nudges: nudging::Nudges::default(),
            questions: questioning::Questions::default(),
            solved: Vec::new(),
            guesses: 0,
            aims: BTreeMap::new(),
            isolated: BTreeMap::new(),
            extensions: 0,
            heaviness: 0,
            thrift: thrift::Thrift::default(),
            stalls: Stalls::default(),
        }
    }

    /// Does some work for this method with all that its programs have answered so far.
    /// A panic ends the work for this method alone.
    pub fn working<'s, R>(
        &mut self,
        session: &mut Session<'s>,
        work: impl FnOnce(&mut Self, &mut Session<'s>) -> R,
    ) -> Option<R> {
        let mut memory = std::mem::take(&mut self.memory);
        let result = session.remembering(&mut memory, |session| self.unless_faulty(|hunt| work(hunt, session)));
        self.memory = memory;
        result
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
            && kinds().iter().all(|kind| !pool.can_build(knowledge, &kind.name))
    }

    /// It has no call that returns.
    pub fn is_stuck(&self) -> bool {
        self.anchor.as_ref().is_none_or(|(_, poorness)| *poorness >= RAISING_POORNESS)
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
        let is_helped = self.is_stopped_elsewhere() && !self.on_footings(knowledge, pool).is_empty();
        self.queue_known(knowledge, pool, open, budget);
        std::mem::take(&mut self.isolating).into_iter().rev().for_each(|program| self.pending.push_front(program));
        loop {
            let programs = match self.nudged(knowledge, pool) {
                nudges if !nudges.is_empty() => nudges,
                _ if spent < budget && (is_helped && spent == 0 || !self.is_exhausted(knowledge, pool, open)) => {
                    spent += self.solve(knowledge, pool, session);
                    self.batch(knowledge, pool, open)
                }
                _ => break,
            };
            if pool.stalls.has_slow_recursion() {
                self.thrift.beware();
            }
            let mode = if self.has_leaked { Mode::Trace } else { Mode::Scan };
            let replies = self.execute(knowledge, session, &programs, mode);
            self.heaviness = work_of(&replies) / replies.len().max(1);
            let has_queried = replies.iter().any(|reply| reply.queried);
            let in_folders = programs.iter().filter(|program| program.uses_folder());
            let files: usize = in_folders.map(|program| FOLDER_WORK + program.files_made() * FILE_WORK).sum();
            let forks =
                replies.iter().filter(|reply| reply.spoils_process() && knowledge.facts.rails.is_none()).count();
            let mut work = work_of(&replies)
                + files
                + forks * FORK_WORK
                + knowledge.paced(BATCH).saturating_sub(programs.len()) / 2;
            let (mut novel, mut cheaper, mut promised) = (Vec::new(), Vec::new(), BTreeSet::new());
            let (mut blocked, mut bids) = (None, BTreeMap::new());
            for (program, reply) in programs.into_iter().zip(replies) {
                self.note_answers(&program);
                let contained = with_effects_contained(knowledge, &program, &reply);
                let is_blocked = !contained.is_empty() && knowledge.facts.rails.is_none();
                match knowledge.facts.rails.is_some() && self.nudges.may_contain() {
                    true => self.nudges.put_first(contained),
                    false => contained.into_iter().for_each(|contained| self.pending.push_front(contained)),
                }
                let (features, cost) =
                    (self.features(knowledge, pool, &program, &reply), self.cost(knowledge, &program, &reply));
                let is_sound = features.contains(&Feature::Ran);
                let fresh = features
                    .iter()
                    .filter(|feature| !self.best.contains_key(feature) && promised.insert(**feature))
                    .count();
                let is_novel = fresh > 0 || self.is_curious_about(&program, &reply);
                let mut undercuts = |feature: &&Feature| {
                    let Some(best) = self.entry(**feature).filter(|best| cost + 4 < best.cost) else { return false };
                    let bid = bids.entry(**feature).or_insert(best.cost);
                    cost + 4 < std::mem::replace(bid, cost.min(*bid))
                };
                let is_cheaper = is_sound && features.iter().filter(&mut undercuts).count() > 0;
                if is_blocked && blocked.is_none() && (fresh > 0 || self.anchor.is_none()) {
                    blocked = Some((program.clone(), reply.clone()));
                }
                // A leaner way to a refusal has room for what that asks.
                if is_novel || is_cheaper && features.iter().any(|it| matches!(it, Feature::Crash(_))) {
                    novel.push(program);
                } else if is_cheaper || is_sound && self.is_more_ordinary(knowledge, &program, &reply) {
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
            // The end of the way is run even where the budget ends here, as others wait for the object.
            let way = blocked.map_or(0, |blocked| self.contain(knowledge, pool, session, blocked));
            spent += if way > 0 && spent == 0 { 1 } else { work + way };
            self.barren += if has_queried { work / QUERYING_DISCOUNT } else { work };
        }
        self.clues = std::mem::take(&mut self.clues).of(|goal| self.is_open(pool, goal));
        // What waits in the queues is most of a large project's memory.
        if knowledge.facts.rails.is_none() {
            self.pending.truncate(if spent < budget { 0 } else { budget.max(BATCH * 2) * QUEUED_PER_UNIT });
            self.pending.shrink_to_fit();
        }
        let ordinary = self.anchor.as_ref().map(|(anchor, _)| self.needs.taken_from(anchor));
        let ordinary = ordinary.and_then(|anchor| anchor.as_recipe(&knowledge.index.methods[self.method]));
        harvest.recipes.iter_mut().for_each(|recipe| recipe.is_ordinary = ordinary.as_ref() == Some(&recipe.source));
        harvest.recipes.sort_by_key(|recipe| !recipe.is_ordinary);
        harvest.stalls = std::mem::take(&mut self.stalls);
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
            && !self.is_turning()
            && !self.could_mend_a_slip()
            && entered.all(is_done)
            && self.unentered(knowledge, open).is_empty()
            && self.refusing(knowledge, pool).is_empty()
    }

    /// Those that come after a dear one get no reply, and go back to the queue.
    fn execute(
        &mut self,
        knowledge: &Knowledge,
        session: &mut Session,
        programs: &[Program],
        mode: Mode,
    ) -> Vec<Reply> {
        let method = &knowledge.index.methods[self.method];
        let requests = programs.iter().map(|program| self.thrift.allotted(program).request(method, mode));
        let replies = session.run_until_dear(&requests.collect::<Vec<_>>());
        for (program, reply) in programs.iter().zip(&replies).filter(|_| knowledge.facts.rails.is_none()) {
            self.has_leaked |= self.anchor.is_none() && reply.leaks.iter().any(|(_, accessor)| accessor.is_none());
            self.thrift.note(reply);
            self.stalls.note(program, reply);
        }
        for program in programs[replies.len()..].iter().rev() {
            self.tried.remove(&fingerprint(program));
            self.pending.push_front(program.clone());
        }
        replies
    }

    pub fn inventor<'a>(
        &'a mut self,
        knowledge: &'a Knowledge,
        pool: &'a Pool,
        heat: usize,
        focus: Vec<MethodId>,
    ) -> Inventor<'a> {
        Inventor { knowledge, pool, dice: &mut self.dice, method: self.method, heat, focus }
    }

    /// No sound program has met it.
    fn is_open(&self, pool: &Pool, goal: GoalId) -> bool {
        !pool.covered[goal as usize] && !self.best.contains_key(&Feature::Goal(goal))
    }
}

fn work_of(replies: &[Reply]) -> usize {
    replies
        .iter()
        .map(|reply| 1 + (reply.labour() / STEPS_PER_UNIT) as usize + usize::from(reply.is_dear()) * 500)
        .sum()
}
