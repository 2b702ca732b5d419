//! Finds a witness for each context: proposes programs, learns from their traces, and keeps what a spec can pin.

mod assignments;
mod blanks;
mod bugs;
mod carved;
mod commands;
mod confirming;
mod cost;
mod defaults;
mod dice;
mod echoes;
mod flags;
mod functions;
mod gaps;
mod history;
mod host;
mod hunt;
mod invent;
mod knobs;
mod knowledge;
mod labels;
mod lapse;
mod last_resorts;
mod leaves;
mod lending;
mod likeness;
mod model;
mod moments;
mod needs;
mod observation;
mod pinning;
mod pool;
mod prepared;
mod presets;
mod program;
mod questions;
mod rails;
mod recent;
mod recoveries;
mod repetition;
mod restating;
mod rivals;
mod rounds;
mod sendings;
mod shrink;
mod soundness;
mod steady;
mod strays;
mod stub_inputs;
mod stubs;
mod supplies;
mod survivors;
mod untuned;
mod variants;
mod witnesses;

pub use host::Host;
pub use invent::{Inventor, answers_of, data_of, decoded, file_state, is_stand_in, packed, platform_of, version_of};
pub use knowledge::{Knowledge, Specimen, Text, describe_host};
pub use lapse::{Lapse, STOPWATCH_START};
pub use leaves::Wanted;
pub use model::{defined_by, filled_by, table_read_as};
pub use observation::{Fact, is_telling};
pub use pinning::weight;
pub use prepared::Prepared;
pub use program::{
    COLLABORATOR, FOLDER, Program, RECEIVER, RESULT, Stub, collaborator_behind, collaborators, entering_folder,
    is_command, message, own_variable, parameter_behind, path_in_folder, uncopied, variable,
};
pub use rails::finish;
pub use repetition::{repeating, repetition};
pub use steady::part_of;
pub use stubs::{Answer, OTHER, as_named, untapped};

use crate::goals::{GoalId, Role};
use crate::metadata;
use crate::outline;
use crate::probe::{self, Reply, Trace};
use crate::ruby::MethodId;
use hunt::{Feature, Hunt};
use pool::Pool;
use std::collections::{BTreeMap, BTreeSet};
use witnesses::{Case, Examiner};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Effort {
    Quick,
    Normal,
    Thorough,
}

impl Effort {
    fn rounds(self) -> usize {
        match self {
            Effort::Quick => 1,
            Effort::Normal => 4,
            Effort::Thorough => 20,
        }
    }
}

pub trait Progress: Sync {
    fn step(&self, doing: &str, done: usize, total: usize);
}

pub struct Settings<'a> {
    pub seed: u64,
    pub effort: Effort,
    pub secrets: &'a crate::secrets::Secrets,
    pub progress: &'a dyn Progress,
}

/// How the search for one method ended.
pub struct Finding {
    pub method: MethodId,
    /// Every context of its outline, parents first.
    pub wanted: Vec<Wanted>,
    /// The happy path is first.
    pub witnesses: Vec<Witness>,
    /// Why a context has no witness, if one has none.
    pub obstacle: Obstacle,
    /// Ordinary input on which it crashes by accident.
    pub accidents: Vec<(Program, probe::Raised)>,
}

/// A program that reaches a leaf, and what it does there.
#[derive(Clone, Debug)]
pub struct Witness {
    pub purpose: Purpose,
    pub program: Program,
    /// The same, with the defaults that its siblings override written out.
    pub spelled: Program,
    pub trace: Trace,
    pub facts: Vec<Fact>,
    /// How many mutants it was the first to kill.
    pub kills: usize,
    /// The class-level settings that it changes: each holder, and the way to put it back.
    pub restores: BTreeSet<(String, probe::Way)>,
    /// Which of `now`, `today` and `seed` it reads.
    pub clocks: Vec<&'static str>,
    /// That no standard stream is a terminal, for each that it asks.
    pub pipes: Vec<Stub>,
    pub reads_argv: bool,
    /// It prints through `warn`, which Ruby can be told to silence.
    pub warns: bool,
    /// Whether it writes to stdout, and to stderr.
    pub is_noisy: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A position in `Finding::wanted`.
    Context(usize),
    /// The one example of a method with no contexts.
    Ordinary,
    /// A branch that no context names.
    Goal,
    Mutant,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// No input that was tried leads there.
    OutOfBudget,
    NoRecipe {
        class: String,
    },
    /// Every call crashed. This is the class of the first error.
    Crashes(String),
    Blocked(String),
    ChangesGlobalState,
    /// It ran, but nothing that it did could be pinned.
    NothingStable,
    /// RSpec could not run its examples, for this reason.
    Unchecked(String),
    /// whenwith itself failed, and said this.
    Fault(String),
}

/// Searches methods that share what they learn, and share out the branches that several of them reach.
pub fn findings(
    methods: &[(MethodId, &metadata::Method)],
    knowledge: &Knowledge,
    probe: &probe::Pool,
    settings: &Settings,
) -> Vec<Finding> {
    let start = |(id, metadata): &(MethodId, &metadata::Method)| {
        let method = &knowledge.index.methods[*id];
        let wanted =
            leaves::wanted(metadata, &outline::of(metadata, knowledge.rules), knowledge.goals, knowledge.index, *id);
        Hunt::new(*id, wanted, dice::Dice::new(settings.seed, &method.full_label()))
    };
    let mut hunts: Vec<Hunt> = methods.iter().map(start).collect();
    let is_short = rounds::is_short(knowledge, hunts.len());
    probe.keep_forks(is_short);
    let pool = rounds::run(&mut hunts, knowledge, probe, settings.effort, settings.progress);
    let mut cases: Vec<Case> = hunts.iter().map(|hunt| Case::over(scope(knowledge, hunt))).collect();
    let examine =
        |hunts: &mut [Hunt], cases: &mut [Case], step: usize, work: &(dyn Fn(usize, &mut Examiner) + Sync)| {
            settings.progress.step("choosing examples", step, 4);
            let jobs = hunts.iter_mut().zip(cases).enumerate().map(|job| (job.1.0.best.len() + 1, job)).collect();
            probe.each_by_weight(jobs, |(at, (hunt, case)), session| {
                let is_secret = &|text: &str| settings.secrets.contains(text);
                let done = hunt.working(session, |hunt, session| {
                    work(at, &mut Examiner { knowledge, pool: &pool, hunt, case, session, is_secret })
                });
                case.witnesses.retain(|_| done.is_some());
            });
        };
    examine(&mut hunts, &mut cases, 0, &|_, examiner| {
        examiner.outline_or_cases();
        examiner.verdicts();
    });
    let mut offered = BTreeSet::new();
    for step in 1..=2 {
        let shares = share_goals(knowledge, &pool, &hunts, &cases, &mut offered);
        examine(&mut hunts, &mut cases, step, &|at, examiner| {
            examiner.goals(shares.get(&at).map_or(&[], Vec::as_slice))
        });
    }
    drop_redundant(knowledge, &pool, &mut cases);
    examine(&mut hunts, &mut cases, 3, &|_, examiner| {
        examiner.any_witness();
        examiner.recovery();
        examiner.survivors(is_short);
        examiner.confirm_accidents();
    });
    if knowledge.facts.rails.is_some() {
        examine(&mut hunts, &mut cases, 3, &|_, examiner| examiner.choose_level());
    } else if !is_short {
        let shares = strays::to_witnesses(knowledge, &pool, &cases);
        examine(&mut hunts, &mut cases, 3, &|at, it| it.try_strays(shares.get(&at).map_or(&[], Vec::as_slice)));
        let shares = strays::to_searches(knowledge, &pool, &hunts, &cases);
        examine(&mut hunts, &mut cases, 3, &|at, it| it.hunt_strays(shares.get(&at).map_or(&[], Vec::as_slice)));
    }
    examine(&mut hunts, &mut cases, 3, &|_, examiner| {
        examiner.restate();
        examiner.commands();
    });
    if knowledge.facts.rails.is_none() {
        probe.keep_forks(is_short);
        examine(&mut hunts, &mut cases, 3, &|_, examiner| examiner.confirm_witnesses());
    }
    hunts.into_iter().zip(cases).map(|(hunt, case)| finding(knowledge, hunt, case)).collect()
}

/// A method, and the private methods of its file that it has been seen to enter.
fn scope(knowledge: &Knowledge, hunt: &Hunt) -> Vec<MethodId> {
    let methods = &knowledge.index.methods;
    let entered = knowledge.goals.entered(hunt.goals());
    let is_owned =
        |method: &MethodId| knowledge.owners.get(method) == Some(&hunt.method) && !methods[*method].is_described();
    [hunt.method].into_iter().chain(entered.filter(is_owned)).collect()
}

fn is_worth_a_context(knowledge: &Knowledge, pool: &Pool, goal: GoalId) -> bool {
    if pool.foreign[goal as usize] {
        return false;
    }
    knowledge.goals.is_branch(goal) || matches!(knowledge.goals.site(goal).role, Role::Entry | Role::Rescue)
}

/// Gives each goal that no witness meets to the method that is nearest to it, of those that reached it.
fn share_goals(
    knowledge: &Knowledge,
    pool: &Pool,
    hunts: &[Hunt],
    cases: &[Case],
    offered: &mut BTreeSet<(GoalId, usize)>,
) -> BTreeMap<usize, Vec<GoalId>> {
    let met: BTreeSet<GoalId> =
        cases.iter().flat_map(|case| &case.witnesses).flat_map(|witness| witness.trace.goals()).collect();
    let mut takers: BTreeMap<GoalId, ((bool, bool, usize), usize)> = BTreeMap::new();
    for (at, hunt) in hunts.iter().enumerate() {
        for goal in hunt.goals().filter(|goal| {
            !met.contains(goal) && is_worth_a_context(knowledge, pool, *goal) && !offered.contains(&(*goal, at))
        }) {
            let Some(entry) = hunt.entry(Feature::Goal(goal)) else { continue };
            let is_own = knowledge.goals.site(goal).method.is_some_and(|method| cases[at].scope.contains(&method));
            let bid = (
                (
                    !is_own,
                    cases[at].witnesses.is_empty(),
                    cost::of(&entry.program) + entry.trace.goals().count() / 8 + usize::from(entry.raised) * 30,
                ),
                at,
            );
            takers.entry(goal).and_modify(|best| *best = bid.min(*best)).or_insert(bid);
        }
    }
    let mut shares: BTreeMap<usize, Vec<GoalId>> = BTreeMap::new();
    for (goal, (_, at)) in takers {
        offered.insert((goal, at));
        shares.entry(at).or_default().push(goal);
    }
    shares
}

/// Drops a witness that was added for a goal, or that can check only a class, where others meet all its goals.
/// One stays for each of a method's own verdicts.
fn drop_redundant(knowledge: &Knowledge, pool: &Pool, cases: &mut [Case]) {
    let goals = |witness: &Witness| {
        witness.trace.goals().filter(|goal| is_worth_a_context(knowledge, pool, *goal)).collect::<BTreeSet<_>>()
    };
    let mut counts = vec![0u32; knowledge.goals.count()];
    cases.iter().flat_map(|case| &case.witnesses).flat_map(goals).for_each(|goal| counts[goal as usize] += 1);
    for case in cases {
        let mut told = BTreeSet::new();
        case.witnesses.retain(|witness| {
            let verdicts = witness.trace.goals().filter(|goal| knowledge.is_verdict_of(case.scope[0], *goal));
            let has_verdict = verdicts.filter(|goal| told.insert(*goal)).count() > 0;
            let is_weak = !witness.facts.iter().any(witnesses::is_strong);
            let alone: Vec<GoalId> = goals(witness).into_iter().filter(|goal| counts[*goal as usize] == 1).collect();
            let is_needed = match is_weak {
                true => alone.iter().any(|goal| knowledge.goals.is_branch(*goal)),
                false => witness.purpose != Purpose::Goal || witness.kills > 1 || !alone.is_empty() || has_verdict,
            };
            goals(witness).into_iter().filter(|_| !is_needed).for_each(|goal| counts[goal as usize] -= 1);
            is_needed
        });
    }
}

fn finding(knowledge: &Knowledge, hunt: Hunt, mut case: Case) -> Finding {
    defaults::spell_out(knowledge, hunt.method, &mut case.witnesses, |at| hunt.wanted[at].leaves_an_argument_out());
    let method = &knowledge.index.methods[hunt.method];
    // Once the method has been called, an effect of some other set-up is not what stands in the way.
    // Nor is one that a stub has got past.
    let was_called = hunt.goals().next().is_some() || hunt.trouble.as_ref().is_some_and(|(_, reply)| reply.called);
    let stubs = || hunt.entries.iter().filter(|it| it.is_sound).flat_map(|it| &it.program.stubs);
    let blocked = hunt.blocked.iter().find(|(is_in_set_up, effect @ (owner, name))| {
        let is_stubbed = stubs().any(|stub| {
            stub.target.to_string() == *owner && stub.name == *name
                || invent::is_on_socket(effect) && stub.is_general() && !stub.inputs().is_empty()
        });
        !(*is_in_set_up && was_called || is_stubbed)
    });
    let obstacle = match (&hunt.trouble, blocked) {
        _ if hunt.anchor.is_some() && case.witnesses.is_empty() => Obstacle::NothingStable,
        (_, Some((_, (owner, name)))) => Obstacle::Blocked(probe::call_of(owner, name)),
        _ if hunt.anchor.is_some() => Obstacle::OutOfBudget,
        (Some((_, Reply { called: true, error: Some(error), .. })), _) => Obstacle::Crashes(error.class.clone()),
        (Some((_, reply)), _) if reply.called && (!reply.leaks.is_empty() || reply.noted("defines")) => {
            Obstacle::ChangesGlobalState
        }
        (Some((_, reply)), _) if reply.called => Obstacle::NothingStable,
        (Some((_, reply)), _) if reply.is_lost() && method.on_class && !method.is_constructor() => {
            Obstacle::OutOfBudget
        }
        _ => Obstacle::NoRecipe { class: method.owner.clone() },
    };
    let obstacle = hunt.fault.map_or(obstacle, Obstacle::Fault);
    let accidents = hunt.accidents.into_values().filter_map(|(program, reply)| Some((program, reply.error?))).collect();
    Finding { method: hunt.method, wanted: hunt.wanted, witnesses: case.witnesses, obstacle, accidents }
}

impl Finding {
    /// Every context, and no witness.
    pub fn unsearched(
        method: MethodId,
        metadata: &metadata::Method,
        index: &crate::ruby::Index,
        goals: &crate::goals::Goals,
        rules: &crate::rules::Rules,
    ) -> Self {
        let wanted = leaves::wanted(metadata, &outline::of(metadata, rules), goals, index, method);
        Self { method, wanted, witnesses: Vec::new(), obstacle: Obstacle::OutOfBudget, accidents: Vec::new() }
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Obstacle::OutOfBudget => write!(out, "no input that was tried leads there"),
            Obstacle::NoRecipe { class } => {
                write!(out, "no way was found to build {}", crate::english::with_article(class))
            }
            Obstacle::Crashes(error) => write!(out, "every call that was tried crashes, the first with {error}"),
            Obstacle::Blocked(call) => write!(out, "it calls {call}, which a spec must not"),
            Obstacle::ChangesGlobalState => write!(out, "it changes global state that a spec could not put back"),
            Obstacle::NothingStable => write!(out, "nothing that it does can be seen, or is the same twice"),
            Obstacle::Unchecked(fault) => write!(out, "its examples were left out, as {fault}"),
            Obstacle::Fault(said) => write!(out, "whenwith itself failed on it, with `{said}`"),
        }
    }
}

/// The words for Ruby that the search writes whole, as opposed to a rule's.
pub fn own_noun(value: &crate::code::Expr) -> Option<String> {
    recent::Recent::of(value).map(recent::Recent::noun).or_else(|| functions::noun(value).map(str::to_owned))
}
