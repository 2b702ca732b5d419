//! From a finished search to the witnesses of one method: shrunk, observed twice, and tried against mutants.

use super::hunt::{Feature, Hunt};
use super::knowledge::Knowledge;
use super::model;
use super::observation::{self, Fact, is_telling, is_unstable};
use super::pool::Pool;
use super::program::{Program, RECEIVER, Stub};
use super::shrink::Shrinker;
use super::soundness::BLANK_POORNESS;
use super::{Purpose, Witness, pinning, presets};
use crate::code::Expr;
use crate::goals::GoalId;
use crate::probe::{Mode, Reply, Request, Session, Value, Way};
use crate::ruby::MethodId;
use std::collections::{BTreeMap, BTreeSet};

/// The rank of a reader that works its answer out.
const QUERY: u8 = 3;
const MUTANTS_PER_WITNESS: usize = 40;
const SPARE_WAYS: usize = 3;
const MOST_VERDICTS: usize = 8;

/// What has been settled for one method so far.
#[derive(Default)]
pub struct Case {
    pub witnesses: Vec<Witness>,
    /// The methods whose mutants it answers for, itself first.
    pub scope: Vec<MethodId>,
    /// The mutants of other methods that it has been asked to kill.
    pub(super) strays: BTreeSet<usize>,
    pub(super) killed: BTreeSet<usize>,
    /// How often each mutant has been run against a witness.
    pub(super) trials: BTreeMap<usize, usize>,
    /// What the happy path did.
    usual: Option<Reply>,
}

impl Case {
    pub fn over(scope: Vec<MethodId>) -> Self {
        Self { scope, ..Self::default() }
    }
}

pub struct Examiner<'a, 's> {
    pub knowledge: &'a Knowledge<'a>,
    pub pool: &'a Pool,
    pub hunt: &'a mut Hunt,
    pub case: &'a mut Case,
    pub session: &'a mut Session<'s>,
    pub is_secret: &'a dyn Fn(&str) -> bool,
}

pub(super) fn observing(mutant: Option<usize>, other_world: bool) -> Mode {
    Mode::Observe { mutant, other_world }
}

/// Whether it says more than a class, or than that nothing happened.
pub(super) fn is_strong(fact: &Fact) -> bool {
    !matches!(fact, Fact::Keeps { .. }) && !matches!(fact, Fact::Returns(value) if !is_telling(value))
}

impl<'s> Examiner<'_, 's> {
    pub(super) fn shrinker(&mut self) -> Shrinker<'_, 's> {
        Shrinker { knowledge: self.knowledge, pool: self.pool, method: self.hunt.method, session: self.session }
    }

    pub(super) fn anchor(&self) -> Option<Program> {
        self.case
            .witnesses
            .first()
            .map(|first| &first.program)
            .or(self.hunt.anchor.as_ref().map(|(anchor, _)| anchor))
            .cloned()
    }

    /// A witness for each leaf that was reached, and for any other context with none below it.
    pub fn outline(&mut self) {
        if let Some((found, poorness)) = self.hunt.anchor.clone() {
            let is_blank = poorness >= BLANK_POORNESS && self.knowledge.facts.rails.is_none();
            let livelier = is_blank.then(|| self.shrinker().livelier(&found, poorness)).flatten();
            let (found, poorness) = livelier.unwrap_or((found, poorness));
            self.hunt.anchor = Some((self.shrinker().ordinary(&found, poorness).unwrap_or(found), poorness));
        }
        let wanted = self.hunt.wanted.clone();
        for (at, context) in wanted.iter().enumerate() {
            let is_reached_below = wanted.iter().enumerate().any(|(other_at, other)| {
                other.path.len() > context.path.len()
                    && other.path.starts_with(&context.path)
                    && self.hunt.entry(Feature::Context(other_at)).is_some()
            });
            let (Some(entry), Some(anchor), false) =
                (self.hunt.entry(Feature::Context(at)), self.anchor(), is_reached_below)
            else {
                continue;
            };
            let shared = |witness: &&Witness| {
                if let Purpose::Context(other) = witness.purpose {
                    wanted[other].path.iter().zip(&context.path).take_while(|(a, b)| a == b).count()
                } else {
                    0
                }
            };
            let faultless = self.case.witnesses.iter().filter(|it| self.knowledge.complaints_in(&it.trace).is_empty());
            let nearest = faultless.rev().max_by_key(shared).map_or(anchor, |sibling| sibling.program.clone());
            let keeps = |program: &Program, reply: &Reply| context.holds(program, &reply.hits);
            let (found, scope) = (entry.program.clone(), self.case.scope.clone());
            let Some(mut best) = self.shrinker().shrink(&found, Some(&nearest), &keeps) else { continue };
            let raised = best.1.error.is_some();
            best = self
                .shrinker()
                .onto_boundary(&best.0, &scope, &|program, reply| {
                    keeps(program, reply) && reply.error.is_some() == raised
                })
                .unwrap_or(best);
            self.add(Purpose::Context(at), best);
        }
        if let Some(anchor) = self.anchor().filter(|_| self.case.witnesses.is_empty()) {
            let found = self.shrinker().first(std::slice::from_ref(&anchor), &|_, _| true);
            found.into_iter().for_each(|found| _ = self.add(Purpose::Ordinary, found));
        }
    }

    /// A witness for each answer of a predicate, and for each way past an `or return`.
    pub fn verdicts(&mut self) {
        let (knowledge, method) = (self.knowledge, self.hunt.method);
        let goals = knowledge.bodies(method).flat_map(|body| &knowledge.goals_of[body]);
        let own = goals.copied().filter(|goal| knowledge.is_verdict_of(method, *goal));
        self.goals(&own.take(MOST_VERDICTS).collect::<Vec<_>>());
    }

    /// A witness for each of these goals that no other of this method meets.
    pub fn goals(&mut self, goals: &[GoalId]) {
        let mut goals = goals.to_vec();
        // The longest way goes first, as it may meet the others on its way.
        goals.sort_by_key(|goal| {
            std::cmp::Reverse(self.hunt.entry(Feature::Goal(*goal)).map(|entry| {
                entry
                    .trace
                    .goals()
                    .filter(|met| {
                        met == goal || self.knowledge.goals.site(*met).method == self.knowledge.goals.site(*goal).method
                    })
                    .count()
            }))
        });
        for goal in goals {
            let (Some(entry), Some(anchor)) = (self.hunt.entry(Feature::Goal(goal)), self.anchor()) else { continue };
            if self.case.witnesses.iter().all(|witness| !witness.trace.has(goal)) {
                let program = entry.program.clone();
                self.case
                    .scope
                    .extend(self.knowledge.goals.site(goal).method.filter(|method| !self.case.scope.contains(method)));
                // The cheapest way there may show nothing that can be pinned.
                let others =
                    self.hunt.entries.iter().filter(|it| it.is_sound && it.trace.has(goal) && it.program != program);
                let others: Vec<Program> = others.map(|it| it.program.clone()).take(SPARE_WAYS).collect();
                for (at, program) in [program].iter().chain(&others).enumerate() {
                    if at > 0 && !self.facts(program).0.iter().any(is_strong) {
                        continue;
                    }
                    let found = self.shrinker().shrink(program, Some(&anchor), &|_, reply| reply.hits.has(goal));
                    if found.is_some_and(|found| self.add(Purpose::Goal, found)) || self.add_as_it_is(program) {
                        break;
                    }
                }
            }
        }
    }

    pub(super) fn living_mutants(&self, reaches: impl Fn(GoalId) -> bool) -> Vec<usize> {
        let in_scope = self.case.scope.iter().flat_map(|method| &self.knowledge.mutants_of[*method]).copied();
        in_scope
            .chain(self.case.strays.iter().copied())
            .filter(|id| !self.case.killed.contains(id) && self.knowledge.gates(*id).iter().any(|gate| reaches(*gate)))
            .collect()
    }

    pub(super) fn observe(&mut self, program: &Program, modes: impl Iterator<Item = Mode>) -> Vec<Reply> {
        let method = &self.knowledge.index.methods[self.hunt.method];
        let source = program.source(method, !crate::probe::is_pure(self.knowledge.index, method, 2));
        self.session.run(&modes.map(|mode| Request { mode, source: source.clone() }).collect::<Vec<_>>())
    }

    /// The facts that hold in both worlds, less the result of an assignment, which Ruby hides.
    pub(super) fn facts(&mut self, program: &Program) -> (Vec<Fact>, Vec<Reply>) {
        let replies = self.observe(program, [observing(None, false), observing(None, true)].into_iter());
        (self.agreed(program, &replies), replies)
    }

    /// Those of one world alone, which cost half as much. No other can hold in both.
    pub(super) fn likely_facts(&mut self, program: &Program) -> Vec<Fact> {
        let replies = self.observe(program, [observing(None, false)].into_iter());
        self.agreed(program, &replies)
    }

    fn agreed(&self, program: &Program, replies: &[Reply]) -> Vec<Fact> {
        let mut facts = observation::facts(&replies[0], &replies[replies.len() - 1], self.is_secret);
        let is_assignment = crate::code::Call::new(
            program.receiver.clone(),
            &self.knowledge.index.methods[self.hunt.method].name,
            program.args.clone(),
        )
        .is_assignment();
        let is_constructor = self.knowledge.index.methods[self.hunt.method].is_constructor();
        facts.retain(|fact| match fact {
            // The record that a sequel gives already shows its own columns.
            Fact::Changes { on, reader, .. } if model::table_read_as(on).is_some() && program.sequel.is_some() => {
                reader.is_empty()
                    || program.steps.iter().all(|step| model::defined_by(step) != model::table_read_as(on))
            }
            // A parser is there for what its switches do.
            Fact::Changes { .. } | Fact::Prints { .. } if program.parses_with_result() => true,
            Fact::Returns(_) if program.parses_with_result() => false,
            _ if program.sequel.is_some() => matches!(fact, Fact::Returns(_) | Fact::Raises { .. }),
            // What a loop that is cut short returns, the code itself never would.
            Fact::Returns(_) | Fact::ReturnsSame(_) => !is_assignment && !program.stubs.iter().any(Stub::is_one_turn),
            Fact::Sends { name, args, times, .. } if program.is_isolated() && self.is_question(name, args, *times) => {
                false
            }
            Fact::Sends { name, .. } if matches!(name.as_str(), "to_s" | "inspect") => false,
            // That a connection was borrowed shows in what it was then told.
            Fact::Sends { name, args, .. } if args.is_empty() && program.stubs.iter().any(|it| it.lends(name)) => false,
            // A question to a double is answered in the set-up, and what a library tells it is that library's affair.
            Fact::Sends { to, name, args, .. } if to.starts_with("stub_") && self.knowledge.facts.rails.is_none() => {
                let is_own = [name, name.trim_end_matches('=')].iter().any(|it| self.knowledge.messages.contains(it))
                    || ["request", "write"].contains(&name.as_str());
                let mut answered = program.stubs.iter().flat_map(Stub::inputs).map(|(words, _)| words);
                let is_read = to == "stub_response" || answered.any(|words| words.ends_with(&format!(" {name}")));
                is_own && !name.ends_with('?') && !((args.is_empty() || name == "[]") && is_read)
            }
            Fact::Changes { from, to, .. } if self.is_a_librarys_note(program, from, to) => false,
            Fact::Yields(_) => program.block == Some(Expr::Nil),
            // Whichever spec builds the first instance would make that change.
            Fact::Changes { on, .. } if on == RECEIVER && is_constructor => replies[0].leaks.is_empty(),
            _ => true,
        });
        // What an object works out from its doubles is for the groups of those methods to say.
        if let Some(Fact::Returns(Value::Object { readings, .. })) = facts.first_mut()
            && is_constructor
            && self.knowledge.goals_of[self.hunt.method].len() == 1
            && program.parts().into_iter().any(|part| !super::answers_of(part).is_empty())
        {
            readings.retain(|reading| reading.rank != QUERY);
        }
        let is_reading = |fact: &Fact| matches!(fact, Fact::Sends { name, args, .. } if args.is_empty() && self.is_question(name, args, 1));
        if self.knowledge.facts.rails.is_none() && facts.iter().any(|fact| is_strong(fact) && !is_reading(fact)) {
            facts.retain(|fact| !is_reading(fact));
        }
        facts
    }

    /// Whether a hash has gained keys in a namespace, none of which the project or the program spells.
    fn is_a_librarys_note(&self, program: &Program, from: &Value, to: &Value) -> bool {
        let (Value::Hash(before), Value::Hash(after)) = (from, to) else { return false };
        let is_spelled = |key: &str| {
            program.parts().iter().filter_map(|part| part.text()).any(|text| text.contains(key))
                || self.knowledge.index.files.iter().any(|file| file.spells(key))
        };
        let is_foreign = |(key, _): &(Value, Value)| match key {
            Value::Literal(Expr::Str(key)) => key.matches('.').count() > 1 && !is_spelled(key),
            _ => false,
        };
        after.len() > before.len() && after.starts_with(before) && after[before.len()..].iter().all(is_foreign)
    }

    pub(super) fn is_writable(&self, part: &Expr) -> bool {
        part.text().is_none_or(|text| !is_unstable(text) && !(self.is_secret)(text))
    }

    pub(super) fn add(&mut self, purpose: Purpose, found: (Program, Reply)) -> bool {
        self.add_against(None, purpose, found)
    }

    /// A witness may meet more mutants than it can be tried against. `prey` goes first, then those least tried.
    pub(super) fn add_against(
        &mut self,
        prey: Option<usize>,
        purpose: Purpose,
        (program, reply): (Program, Reply),
    ) -> bool {
        // Code may have copied the whole environment while it loaded.
        let names_variable = |part: &&Expr| part.text().is_some_and(crate::probe::is_in_environment);
        let parts = program.parts();
        if !parts.iter().all(|part| self.is_writable(part)) || program.env.is_none() && parts.iter().any(names_variable)
        {
            return false;
        }
        let found = self.shrinker().on_named_platform((program, reply));
        let is_usual = matches!(purpose, Purpose::Ordinary | Purpose::Context(_));
        let found = if is_usual { self.shrinker().with_gaps_filled(found) } else { found };
        let (program, reply) = self.with_presets_named(found);
        let program = self.with_constants_named(program, &reply.hits);
        let (facts, observed) = self.facts(&program);
        let prints = facts.iter().any(|fact| matches!(fact, Fact::Prints { .. }));
        let plainer = prints.then(|| self.with_own_stream(&program, &reply.hits)).flatten();
        if let Some(found) = plainer.or_else(|| self.with_labels(&program, &reply.hits, &facts)) {
            return self.add_against(prey, purpose, found);
        }
        let mut mutants = self.living_mutants(|gate| reply.hits.has(gate));
        mutants.sort_by_key(|id| (Some(*id) != prey, self.case.trials.get(id).copied()));
        mutants.truncate(if facts.is_empty() { 0 } else { self.knowledge.afforded(MUTANTS_PER_WITNESS, &reply) });
        mutants.iter().for_each(|id| *self.case.trials.entry(*id).or_default() += 1);
        let mutated = self.observe(&program, mutants.iter().map(|id| observing(Some(*id), false)));
        let fetches =
            |name: &str| self.knowledge.facts.rails.is_none() && !self.knowledge.answer(None, name).is_unused();
        let mut facts = pinning::chosen(facts, &mutated, self.case.usual.as_ref(), &fetches);
        let is_classed =
            |fact: &Fact| matches!(fact, Fact::Returns(crate::probe::Value::Object { class: Some(_), .. }));
        let has_strong = facts.iter().any(is_strong);
        facts.retain(|fact| {
            is_strong(fact)
                || matches!(fact, Fact::Keeps { .. })
                || !has_strong && is_classed(fact) && matches!(purpose, Purpose::Context(_) | Purpose::Goal)
        });
        if facts.iter().all(|fact| matches!(fact, Fact::Keeps { .. })) {
            let prepared = self.after_ordinary_call(&program, &reply.hits);
            return prepared.is_some_and(|found| self.add_against(prey, purpose, found));
        }
        let kills: Vec<usize> = mutants
            .into_iter()
            .zip(&mutated)
            .filter(|(_, reply)| facts.iter().any(|fact| fact.is_broken_by(reply)))
            .map(|(id, _)| id)
            .collect();
        if purpose == Purpose::Mutant && kills.is_empty() {
            return false;
        }
        self.case.killed.extend(&kills);
        let restores = reply
            .leaks
            .iter()
            .chain(&observed[0].leaks)
            .filter_map(|(class, accessor)| class.clone().zip(accessor.clone()))
            .chain(presets::set_by(self.knowledge, &program))
            .chain(program.stubs.iter().filter_map(|stub| Some((stub.variable()?.to_owned(), Way::Variable))))
            .collect::<BTreeSet<_>>();
        let asks_readers = |fact: &Fact| match fact {
            Fact::Returns(value) => value.literal().is_none(),
            _ => matches!(fact, Fact::Changes { rank: 2.., .. }),
        };
        let is_read = |note: &&str| reply.noted(note) || observed[0].noted(note) && facts.iter().any(asks_readers);
        let clocks =
            ["new time", "now", "date time", "today", "stopwatch", "seed"].into_iter().filter(is_read).collect();
        let pipes = observed[0].terminal_questions().map(|asked| Stub::on_terminal(asked, false)).collect();
        let is_noisy = [&observed[0].stdout, &observed[0].stderr]
            .map(|text| text.as_ref().is_some_and(|[text]| text.literal() != Some(Expr::str(""))));
        let warns = observed[0].noted("warn") && program.stubs.iter().all(|stub| stub.variable() != Some("$VERBOSE"));
        self.case.witnesses.push(Witness {
            purpose,
            spelled: program.clone(),
            program,
            trace: reply.hits,
            facts,
            kills: kills.len(),
            restores,
            clocks,
            pipes,
            reads_argv: observed[0].noted("argv"),
            warns,
            is_noisy,
        });
        self.case.usual = self.case.usual.take().or(observed.into_iter().next());
        true
    }
}
