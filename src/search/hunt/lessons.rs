//! What a new program teaches: objects and inputs for other methods, and what to try next for this one.

use super::clues::Clue;
use super::{Hunt, MAX_COST, fingerprint};
use crate::code::Expr;
use crate::probe::{Operands, Part, Reply, Value};
use crate::ruby::MethodId;
use crate::search::carved::{is_of_one_run, lasting, rebuilt};
use crate::search::cost;
use crate::search::history::History;
use crate::search::invent::{data_of, is_writer};
use crate::search::knowledge::{Knowledge, Seed};
use crate::search::model::{defined_by, without_blank_options};
use crate::search::needs::Needs;
use crate::search::pool::{Harvest, Pool, Recipe};
use crate::search::program::Program;
use crate::search::soundness::is_harmless;
use std::collections::HashSet;
use std::sync::Arc;

const MAX_PENDING: usize = 400;
const MAX_ANSWERS: usize = 48;

impl Hunt {
    pub(super) fn share(
        &self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
        harvest: &mut Harvest,
    ) {
        let method = &knowledge.index.methods[self.method];
        let is_own_call = !program.is_given_itself() && program.sequel.is_none();
        if reply.error.is_some() || !is_own_call {
            return;
        }
        harvest.models.extend(models(knowledge, self.method, program).map(|model| (method.owner.clone(), model)));
        // What it has put into a store of its class, the next call of the object can find.
        if !reply.leaks.is_empty() && !method.is_constructor() {
            let stores = reply.leaks.iter().filter_map(|(store, _)| store.clone()).collect();
            let history = History::after(program, method).filter(|_| knowledge.facts.rails.is_none());
            return harvest.histories.extend(history.map(|history| (history, stores)));
        }
        harvest
            .results
            .extend(reply.class.clone().filter(|_| !program.is_isolated()).map(|class| (self.method, class)));
        let needs = if knowledge.facts.rails.is_none() { Needs::of(program) } else { Needs::default() };
        let program = &needs.taken_from(program);
        let as_one = |history: &History| {
            let class = pool.class_of(&history.receiver).filter(|_| knowledge.facts.rails.is_none())?;
            Some(history.as_prepared()?.expr(&class))
        };
        let folded = || {
            let receiver = Some(as_one(&History::before(program)?)?);
            Program { receiver, steps: Vec::new(), ..program.clone() }.as_recipe(method)
        };
        // A function that gives a class has only changed it, and a host says more plainly what that class has.
        let is_patch = program.receiver.is_none() && reply.class.as_deref() == Some("Class");
        let call = program.as_recipe(method).or_else(folded).filter(|_| !method.is_fallback() && !is_patch);
        // An object that only holds what it was given is no way to build that.
        let is_made = |Part(readers, class, _): &&Part| {
            readers.is_empty() && !method.is_constructor()
                || program.parts().into_iter().all(|part| pool.class_of(part).as_ref() != Some(class))
        };
        harvest.needs.extend(call.clone().map(|call| (call, needs.clone())));
        harvest.recipes.extend(recipes(call, reply.parts.iter().filter(is_made)));
        if let Some(history) = History::after(program, method).filter(|_| !reply.state.is_empty()) {
            harvest.needs.extend(history.steps.last().map(|step| (step.clone(), needs.clone())));
            let held = reply.held.iter().filter(|part| !part.0.is_empty()).filter(is_made);
            harvest.recipes.extend(recipes(as_one(&history), held));
            harvest.histories.push((history, reply.state.clone()));
        }
        if knowledge.facts.rails.is_none() {
            harvest.stored.extend(lasting(&reply.stored));
            let made = History::opened(program, method).zip(reply.parts.first().filter(|part| part.0.is_empty()));
            harvest.needs.extend(made.as_ref().map(|(history, _)| (history.receiver.clone(), needs)));
            harvest.histories.extend(made.map(|(history, Part(_, _, traits))| (history, traits.clone())));
        }
        harvest.written.extend(lasting(&reply.text).filter(|_| is_writer(method)).map(|text| (self.method, text)));
        let served = program.args.iter().filter(|arg| arg.value != Expr::Nil && data_of(&arg.value).is_none());
        harvest.served.extend(served.map(|arg| (arg.name.clone(), arg.value.clone())));
    }

    /// A receiver that has been built may serve other methods, whatever became of the call on it.
    pub(super) fn share_receiver(
        &self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
    ) -> Option<Recipe> {
        let method = &knowledge.index.methods[self.method];
        let is_entered = knowledge.goals.entry(self.method).is_some_and(|entry| reply.hits.has(entry));
        let is_wanted =
            !method.on_class && !pool.recipes.contains_key(&method.owner) && knowledge.facts.rails.is_none();
        let is_clean = reply.effects.is_empty() && reply.leaks.is_empty() && reply.notes.is_empty();
        (is_entered && is_wanted && is_clean).then_some(())?;
        let source = History::before(program).filter(|it| it.files.is_empty() && it.steps.is_empty())?.receiver;
        source.call().filter(|call| call.receiver == Some(Expr::constant(&method.owner)))?;
        // A constructor of the class's own has a search, which finds the most ordinary way.
        let constructor = knowledge.construction(&source).map(|(_, id)| &knowledge.index.methods[id].owner);
        let is_factory = source.call()?.name != "new";
        (is_factory || constructor.is_some_and(|owner| *owner != method.owner)).then_some(())?;
        Some(Recipe { class: method.owner.clone(), source, traits: Vec::new(), is_ordinary: false })
    }

    pub(super) fn learn(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        open: &[usize],
        program: &Program,
        reply: &Reply,
        harvest: &mut Harvest,
    ) {
        if reply.hits.goals().next().is_none() && reply.error.is_none() {
            return;
        }
        if let Some(audience) = reply.audience.clone().filter(|_| knowledge.facts.rails.is_none()) {
            harvest.audience = Some((self.method, audience));
        }
        self.note_clues(knowledge, pool, program, reply);
        let taps = self.ranked(knowledge, pool, open, reply);
        let focus = self.focus(knowledge, open, &reply.hits);
        let is_usual = self.anchor.as_ref().is_none_or(|(anchor, _)| anchor == program);
        if is_usual {
            self.seek_rows(knowledge, pool, program, reply);
        }
        let grafts = if knowledge.facts.rails.is_none() { self.grafts(knowledge, program, reply) } else { Vec::new() };
        let points = self.with_more_points(knowledge, pool, program, reply);
        let (is_stuck, has_open) = (self.is_stuck(), focus.iter().any(|method| open[*method] > 0));
        let usual = self.anchor.as_ref().filter(|_| has_open && reply.error.is_none()).map(|(usual, _)| usual.clone());
        let mut inventor = self.inventor(knowledge, pool, 30, focus);
        let mut answers = [inventor.repairs(program, reply), grafts, points].concat();
        if program.sequel.is_none() && knowledge.facts.rails.is_none() && is_harmless(program, reply) {
            answers.extend(inventor.with_sequels(program, reply));
            answers.extend(inventor.with_lives(program));
        }
        if is_usual && open[inventor.method] > 0 {
            answers.extend(inventor.with_privileges(program));
            answers.extend(inventor.with_holders(program));
            let is_command = knowledge.facts.rails.is_none() && knowledge.changes_its_object(inventor.method);
            answers.extend(inventor.repeated(program).filter(|_| is_command && program.steps.is_empty()));
        }
        answers.extend(inventor.with_formats(program));
        if has_open {
            answers.extend(inventor.aged(program, reply));
            answers.extend(inventor.with_telling_errors(program));
            answers.extend(inventor.with_hooks_yielding(program));
            answers.extend(inventor.with_handlers_called(program));
            answers.extend(inventor.with_answers_changing(program));
            answers.extend(inventor.with_functions(program));
            answers.extend(inventor.with_throws(program));
        }
        answers.extend(usual.iter().flat_map(|usual| inventor.with_line_after(program, usual)));
        answers.extend(inventor.on_heir(program));
        answers.extend(inventor.with_bases(program));
        answers.extend(inventor.with_methods_below(program));
        answers.extend(inventor.with_possessions(program));
        answers.extend(inventor.with_variables_set(program));
        let matches = inventor.with_matches(program);
        answers.extend(inventor.with_switches(program));
        answers.extend(inventor.with_yields(program));
        answers.extend(inventor.with_failures(program, is_usual));
        answers.extend(inventor.with_failed_command(program));
        answers.extend(inventor.on_terminals(program, reply));
        answers.extend(inventor.with_other_features(program));
        answers.extend(inventor.on_platforms(program));
        answers.extend(inventor.with_tuning(program));
        if is_stuck || has_open {
            answers.extend(inventor.with_variables(program));
        }
        answers.extend(inventor.flipped(program).into_iter().filter(|_| open[inventor.method] > 0));
        if open[inventor.method] > 0 {
            answers.extend(inventor.with_same_objects(program));
        }
        answers.extend(inventor.with_compared_entries(program, &reply.operands));
        let mut answered = Vec::new();
        for operands in taps {
            if answers.len() < MAX_ANSWERS {
                answers.extend(inventor.answering(program, operands));
                answered.push(question(operands));
            }
        }
        self.answered.extend(answered);
        // One that a guard refuses meets no new goal, but the guard's operands say what it lacks.
        self.curious.extend(matches.iter().filter(|_| is_usual).map(fingerprint));
        answers.extend(matches);
        self.follow_digest(program, reply, &answers);
        self.fill_in(knowledge, pool, program, reply);
        self.ask_after_keys(knowledge, pool, open, program, reply);
        let is_frontier = reply.hits.goals().any(|goal| !pool.covered[goal as usize]) && self.anchor.is_some();
        answers.into_iter().for_each(|answer| {
            if is_frontier && self.pending.len() > 64 {
                self.pending.insert(32, answer)
            } else {
                self.pending.push_back(answer)
            }
        });
        self.answer_apart(knowledge, open, program, reply);
        self.pending.truncate(MAX_PENDING);
        if reply.error.as_ref().is_none_or(|error| error.deliberate) {
            let inner = reply
                .calls
                .iter()
                .filter(|(method, ..)| *method != self.method && knowledge.index.methods[*method].is_described());
            let input = |value: &Value| rebuilt(knowledge, value);
            let seeds = inner.map(|(method, receiver, args)| {
                let params = &knowledge.index.methods[*method].def.params;
                let is_row_id = |at: usize| {
                    knowledge.facts.rails.is_some() && params.get(at).is_some_and(|it| it.name.ends_with("_id"))
                };
                let args = args.iter().enumerate().map(|(at, value)| input(value).filter(|_| !is_row_id(at)));
                (*method, Seed { receiver: input(receiver), args: args.collect() })
            });
            harvest.seeds.extend(
                seeds.filter(|(method, _)| {
                    open[*method] > 0 || pool.seeds.get(method).is_none_or(|known| known.len() < 5)
                }),
            );
        }
    }

    /// First the comparisons that have not been answered and would lead to a new goal.
    fn ranked<'r>(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        open: &[usize],
        reply: &'r Reply,
    ) -> Vec<&'r Operands> {
        let mut taps: Vec<_> = reply.operands.iter().filter(|it| is_steady(it)).collect();
        self.dice.shuffle(&mut taps);
        let mut asked = HashSet::new();
        taps.sort_by_cached_key(|operands| {
            let (tap, question) = (&knowledge.goals.taps[operands.0], question(operands));
            let is_open = tap.method.is_none_or(|method| open[method] > 0 || method == self.method);
            let is_new = !self.answered.contains(&question) && asked.insert(question);
            let leads_on = is_new && tap.decides.clone().any(|goal| self.is_open(pool, goal));
            u8::from(!leads_on) + u8::from(!is_new) + u8::from(!is_open)
        });
        taps
    }

    fn note_clues(&mut self, knowledge: &Knowledge, pool: &Pool, program: &Program, reply: &Reply) {
        let program = std::cell::LazyCell::new(|| Arc::new(program.clone()));
        for operands in reply.operands.iter().filter(|it| is_steady(it)) {
            for goal in knowledge.goals.taps[operands.0].decides.clone() {
                if self.is_open(pool, goal) {
                    self.clues.note(
                        goal,
                        Clue { program: Arc::clone(&program), operands: operands.clone() },
                        &mut self.dice,
                    );
                }
            }
        }
    }
}

/// The program's model, as it is after the call.
fn models(knowledge: &Knowledge, method: MethodId, program: &Program) -> Option<Vec<Expr>> {
    let mut model = Some(program.model()).filter(|model| !model.is_empty())?;
    let is_on_it = program.receiver == defined_by(&model[0]).map(Expr::constant);
    let call = Program { steps: Vec::new(), ..program.clone() }.as_recipe(&knowledge.index.methods[method]);
    model.extend(call.filter(|_| is_on_it && knowledge.model_macros.contains(&method)).map(without_blank_options));
    Some(model)
}

fn is_steady((_, left, right): &Operands) -> bool {
    [left, right].iter().all(|value| !matches!(value, Value::Literal(it) if is_of_one_run(it)))
}

/// What a tap asks for, whatever it was given.
fn question((tap, _, right): &Operands) -> u64 {
    fingerprint(&(tap, right.literal()))
}

/// A way to each of the parts of what `whole` builds, unless that is too long to stand in other programs.
fn recipes<'a>(whole: Option<Expr>, parts: impl Iterator<Item = &'a Part>) -> Vec<Recipe> {
    let Some(whole) = whole.filter(|whole| cost::size(whole) < MAX_COST / 2) else { return Vec::new() };
    let recipe = |Part(readers, class, traits): &Part| Recipe {
        class: class.clone(),
        source: readers.iter().fold(whole.clone(), |object, reader| object.send(reader, [])),
        traits: traits.clone(),
        is_ordinary: false,
    };
    parts.map(recipe).collect()
}
