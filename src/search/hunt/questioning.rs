//! A double or a stub that is asked about several things, as by `enabled?(:wallet)`, answers apart for one of them.

use super::Hunt;
use crate::code::Expr;
use crate::probe::{Reply, Value};
use crate::search::invent::answers_of;
use crate::search::knowledge::Knowledge;
use crate::search::observation::is_unstable;
use crate::search::program::{Program, Stub};
use crate::search::stubs::{Answer, as_named, named};
use itertools::Itertools;
use std::collections::BTreeMap;

const MOST_ASKERS: usize = 8;
const MOST_ANSWERS: usize = 4;
/// In one program.
const MOST_APART: usize = 3;
const MOST_QUESTIONS: usize = 5;

#[derive(Default)]
pub struct Questions {
    /// Programs, each with a narrow stub for each of its questions.
    askers: Vec<(Program, Vec<Stub>)>,
    /// What each message has been answered with.
    answers: BTreeMap<String, Vec<Expr>>,
}

impl Hunt {
    /// Each question of an earlier program gets this one's answers, and each of this one's gets those of the others.
    pub(super) fn answer_apart(&mut self, knowledge: &Knowledge, open: &[usize], program: &Program, reply: &Reply) {
        if knowledge.goals.entered(reply.hits.goals()).all(|method| open[method] == 0) {
            return;
        }
        let Questions { askers, answers } = &mut self.questions;
        let mut found = Vec::new();
        for name in reply.questions.iter().map(|(_, name, _)| name).unique() {
            let known = answers.entry(name.clone()).or_default();
            for answer in answers_to(program, name) {
                if known.len() < MOST_ANSWERS && !known.contains(&answer) {
                    found.extend(askers.iter().flat_map(|(asker, stubs)| answered(asker, stubs, name, &answer)));
                    known.push(answer);
                }
            }
        }
        let stubs = narrow_stubs(program, reply);
        for (name, known) in answers.iter() {
            found.extend(known.iter().flat_map(|answer| answered(program, &stubs, name, answer)));
        }
        if !stubs.is_empty() && askers.len() < MOST_ASKERS {
            askers.push((program.clone(), stubs));
        }
        found.into_iter().for_each(|other| self.pending.push_front(other));
    }
}

/// The program with each of the stubs of a message in turn giving an answer that it has not given.
fn answered(program: &Program, stubs: &[Stub], name: &str, answer: &Expr) -> Vec<Program> {
    let is_new = usual_answers(program, name).all(|usual| usual != *answer);
    let stubs = stubs.iter().filter(|stub| stub.name == name && is_new);
    stubs.filter_map(|stub| program.with_stub(Stub { answer: answer.clone(), ..stub.clone() })).collect()
}

fn usual_answers<'p>(program: &'p Program, name: &'p str) -> impl Iterator<Item = Expr> + 'p {
    let stubs = program.stubs.iter().filter(move |stub| stub.name == name && !stub.is_narrow());
    let stubbed = stubs.filter_map(|stub| if let Answer::Returns(value) = stub.does() { Some(value) } else { None });
    let doubled = program.parts().into_iter().flat_map(answers_of).filter(move |(own, _)| own.text() == Some(name));
    let all = stubbed.chain(doubled.map(|(_, value)| value.clone()));
    all.map(|value| as_named(&value).map_or(value.clone(), |(_, object)| object.clone()))
}

/// A flag stands for the other one too.
fn answers_to(program: &Program, name: &str) -> Vec<Expr> {
    let both =
        |value: Expr| if matches!(value, Expr::Bool(_)) { [true, false].map(Expr::Bool).into() } else { vec![value] };
    usual_answers(program, name).filter(|value| !value.any(&|part| as_named(part).is_some())).flat_map(both).collect()
}

/// One for each question, if its receiver was sent that message with other arguments too. The last is the likeliest.
fn narrow_stubs(program: &Program, reply: &Reply) -> Vec<Stub> {
    let narrow = |(receiver, name, arguments): &(String, String, Vec<Value>)| {
        let target = match receiver.strip_prefix("stub_") {
            Some(label) => named(label, Expr::Nil),
            None if receiver.starts_with(char::is_uppercase) => Expr::constant(receiver),
            None => Expr::name(receiver),
        };
        let key = |value: &Value| value.literal().filter(|it| it.text().is_none_or(|text| !is_unstable(text)));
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
