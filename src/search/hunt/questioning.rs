//! A double or a stub that is asked about several things, as by `enabled?(:wallet)`, answers apart for one of them.

use super::Hunt;
use crate::code::Expr;
use crate::probe::{Reply, Value};
use crate::search::invent::answers_of;
use crate::search::knowledge::Knowledge;
use crate::search::observation::is_unstable;
use crate::search::program::{Program, Stub, variable};
use crate::search::stubs::{Answer, OTHER, as_named, named};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

const MOST_ASKERS: usize = 4;
const MOST_ANSWERS: usize = 8;
/// In one program.
const MOST_APART: usize = 3;
const MOST_QUESTIONS: usize = 5;

#[derive(Default)]
pub struct Questions {
    /// The latest programs that ask about several things, each with a narrow stub for each of its questions.
    askers: VecDeque<(Program, Vec<Stub>)>,
    /// What each message has been answered with.
    answers: BTreeMap<String, Vec<Expr>>,
    /// Those of the askers' code that no answer has held yet.
    literals: BTreeSet<Expr>,
}

impl Hunt {
    /// Each question of an earlier program gets this one's answers, and each of this one's gets those of the others.
    pub(super) fn answer_apart(&mut self, knowledge: &Knowledge, open: &[usize], program: &Program, reply: &Reply) {
        if reply.questions.is_empty() {
            return;
        }
        let entered = knowledge.goals.entered(reply.hits.goals()).filter(|method| open[*method] > 0).collect_vec();
        if entered.is_empty() {
            return;
        }
        let (questions, mut found) = (&mut self.questions, Vec::new());
        for name in reply.questions.iter().map(|(_, name, _)| name).unique() {
            answers_to(program, name).into_iter().for_each(|answer| found.extend(questions.learn(name, answer)));
        }
        let stubs = narrow_stubs(program, reply);
        for name in stubs.iter().map(|stub| &stub.name).unique() {
            wanted(program, name, reply).into_iter().for_each(|answer| found.extend(questions.learn(name, answer)));
        }
        for (name, known) in &questions.answers {
            found.extend(known.iter().flat_map(|answer| answered(program, &stubs, name, answer)));
        }
        if !stubs.is_empty() {
            questions.literals.extend(entered.iter().flat_map(|method| &knowledge.literals[*method]).cloned());
            questions.askers.push_front((program.clone(), stubs));
            questions.askers.truncate(MOST_ASKERS);
        }
        found.into_iter().for_each(|other| self.pending.push_front(other));
    }

    /// An answer that holds what the code looks for may gain nothing while all the questions get it.
    pub(super) fn note_answers(&mut self, program: &Program) {
        let asked = self.questions.askers.iter().flat_map(|(_, stubs)| stubs).map(|stub| stub.name.clone());
        for name in asked.unique().collect_vec() {
            for answer in usual_answers(program, &name) {
                let mut is_new = false;
                answer.walk(&mut |part| is_new |= self.questions.literals.remove(part));
                let found = if is_new { self.questions.learn(&name, answer) } else { Vec::new() };
                found.into_iter().for_each(|other| self.pending.push_front(other));
            }
        }
    }
}

impl Questions {
    /// The askers with this answer to each of their questions, if it is a new one.
    fn learn(&mut self, name: &str, answer: Expr) -> Vec<Program> {
        let known = self.answers.entry(name.to_owned()).or_default();
        if known.len() == MOST_ANSWERS || known.contains(&answer) {
            return Vec::new();
        }
        known.push(answer.clone());
        self.askers.iter().flat_map(|(asker, stubs)| answered(asker, stubs, name, &answer)).collect()
    }
}

/// The program with each of the stubs of a message in turn giving an answer that it has not given.
fn answered(program: &Program, stubs: &[Stub], name: &str, answer: &Expr) -> Vec<Program> {
    let is_new = usual_answers(program, name).all(|usual| usual != *answer);
    let Some(answer) = is_new.then(|| beside(program, answer)).flatten() else { return Vec::new() };
    let stubs = stubs.iter().filter(|stub| stub.name == name);
    stubs.filter_map(|stub| program.with_stub(Stub { answer: answer.clone(), ..stub.clone() })).collect()
}

/// The answer with a name of its own for each named part that the program lacks. `None` if that name is taken.
fn beside(program: &Program, answer: &Expr) -> Option<Expr> {
    let (parts, mut answer, mut is_free) = (program.parts(), answer.clone(), true);
    answer.rewrite(&mut |part| {
        if let Some((label, object)) = as_named(part).filter(|_| !parts.contains(&&*part)) {
            let label = format!("{OTHER}{label}");
            is_free &= parts.iter().all(|it| as_named(it).is_none_or(|(taken, _)| taken != label));
            *part = named(&label, object.clone());
        }
    });
    is_free.then_some(answer)
}

fn usual_answers<'p>(program: &'p Program, name: &'p str) -> impl Iterator<Item = Expr> + 'p {
    let stubs = program.stubs.iter().filter(move |stub| stub.name == name && !stub.is_narrow());
    let stubbed = stubs.filter_map(|stub| if let Answer::Returns(value) = stub.does() { Some(value) } else { None });
    let doubled = program.parts().into_iter().flat_map(answers_of).filter(move |(own, _)| own.text() == Some(name));
    let is_plain = |(_, object): &(&str, &Expr)| object.call().is_none();
    let all = stubbed.chain(doubled.map(|(_, value)| value.clone()));
    all.map(move |value| as_named(&value).filter(is_plain).map_or(value.clone(), |(_, object)| object.clone()))
}

/// What the code compared the answer with.
fn wanted(program: &Program, name: &str, reply: &Reply) -> Vec<Expr> {
    let trimmed = |value: Expr| if let Expr::Str(text) = &value { Expr::str(text.trim()) } else { value };
    let answers = usual_answers(program, name).map(trimmed).collect_vec();
    let compared = reply.operands.iter().filter_map(|(_, left, right)| Some((left.literal()?, right.literal()?)));
    compared.filter(|(left, right)| right.is_scalar() && answers.contains(left)).map(|(_, right)| right).collect()
}

/// A flag stands for the other one too.
fn answers_to(program: &Program, name: &str) -> Vec<Expr> {
    let both =
        |value: Expr| if matches!(value, Expr::Bool(_)) { [true, false].map(Expr::Bool).into() } else { vec![value] };
    usual_answers(program, name).flat_map(both).collect()
}

/// One for each question, if its receiver was sent that message with other arguments too. The last is the likeliest.
fn narrow_stubs(program: &Program, reply: &Reply) -> Vec<Stub> {
    let by_name = |key: Expr| {
        let holder = program.args.iter().filter(|arg| arg.value == key).exactly_one();
        holder.map_or(key.clone(), |arg| Expr::name(&variable(arg)))
    };
    let narrow = |(receiver, name, arguments): &(String, String, Vec<Value>)| {
        let target = match receiver.strip_prefix("stub_") {
            Some(label) => named(label, Expr::Nil),
            None if receiver.starts_with(char::is_uppercase) => Expr::constant(receiver),
            None => Expr::name(receiver),
        };
        let is_steady = |key: &Expr| !key.any(&|part| part.text().is_some_and(is_unstable));
        let key = |value: &Value| value.literal().filter(is_steady).map(by_name);
        arguments.iter().find_map(key)?;
        let given = arguments.iter().map(|it| key(it).unwrap_or(Expr::function("anything", []))).collect();
        Some(Stub { given, ..Stub::new(target, name, Expr::Nil) })
    };
    let has_room = program.stubs.iter().filter(|stub| stub.is_narrow() && !stub.is_on_files()).count() < MOST_APART;
    let all: Vec<Stub> = reply.questions.iter().filter(|_| has_room).filter_map(narrow).unique().collect();
    let has_like =
        |stub: &&Stub| all.iter().any(|it| it != *stub && (&it.target, &it.name) == (&stub.target, &stub.name));
    all.iter().filter(has_like).take(MOST_QUESTIONS).cloned().collect()
}
