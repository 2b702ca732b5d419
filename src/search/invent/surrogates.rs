//! Doubles for all of a method's collaborators at once, each with every answer that the method asks of it.

use super::Inventor;
use super::isolation::has_room;
use super::stand_ins::{answers_of, verified};
use crate::code::Expr;
use crate::english;
use crate::probe::ClassFacts;
use crate::ruby::{Kind, Node};
use crate::search::program::{Program, Stub, collaborators};
use itertools::Itertools;

/// A collaborator, and what that gives.
const MOST_DEPTH: usize = 1;
const MOST_ANSWERS: usize = 5;

impl Inventor<'_> {
    /// The call with none of the set-up that real collaborators needed, and with each of them saying yes.
    pub fn with_surrogates(&mut self, base: &Program) -> Option<Program> {
        let bare = Program { steps: Vec::new(), stubs: Vec::new(), ..base.clone() };
        let (calls, mut program) = (self.outward_calls(&bare), bare.clone());
        let asked: Vec<&str> = calls.iter().map(|(_, call)| call.name.as_str()).unique().collect();
        let built = program.receiver.iter_mut().flat_map(collaborators);
        for arg in built.chain(&mut program.args).filter(|arg| answers_of(&arg.value).is_empty()) {
            let class = self.pool.class_of(&arg.value);
            arg.value = class.and_then(|it| self.surrogate(&bare, &it, &asked, 0)).unwrap_or(arg.value.clone());
        }
        for (from, call) in &calls {
            let path = call.receiver.as_ref().and_then(|it| it.constant()).filter(|_| has_room(&program));
            let class = path.and_then(|path| self.knowledge.index.resolve(path, &from.nesting));
            let Some(class) = class.filter(|class| self.is_collaborator(&bare, class)) else { continue };
            let made = match call.name.as_str() {
                "new" => Some(class.clone()).filter(|class| self.acts(class, &asked)),
                name => self.class_answered(&class, true, name),
            };
            let answer = made.and_then(|made| self.surrogate(&bare, &made, &asked, 0));
            program =
                answer.and_then(|it| program.with_stub(Stub::isolating(&class, &call.name, it))).unwrap_or(program);
        }
        (program != bare).then_some(program)
    }

    fn surrogate(&mut self, program: &Program, class: &str, asked: &[&str], depth: usize) -> Option<Expr> {
        let facts =
            self.knowledge.classes.get(class).filter(|it| !it.module && self.is_collaborator(program, class))?;
        let mut answers = Vec::new();
        for name in asked.iter().filter(|name| facts.responds_to(name)).take(MOST_ANSWERS) {
            let inner = self.class_answered(class, false, name).filter(|_| depth < MOST_DEPTH);
            let inner = inner.and_then(|inner| self.surrogate(program, &inner, asked, depth + 1));
            answers.push((Expr::sym(name), inner.unwrap_or_else(|| self.answer_to(None, name, None))));
        }
        (!answers.is_empty()).then(|| verified(class, answers))
    }

    /// An object that is only asked for what it holds is better real.
    fn acts(&self, class: &str, asked: &[&str]) -> bool {
        let is_work = |node: &Node| node.call().is_some_and(|call| call.name.starts_with(char::is_alphabetic));
        let written = asked.iter().filter_map(|name| self.knowledge.lookup(class, false, name));
        let mut bodies = written.filter_map(|method| self.knowledge.index.methods[method].body());
        bodies.any(|body| body.statements().len() > 1 || body.any(&is_work))
    }

    /// The class of the project that a message has been answered with, or else the smallest that suits its answer.
    fn class_answered(&self, class: &str, on_class: bool, name: &str) -> Option<String> {
        let is_own = |class: &&str| self.knowledge.classes.get(class).is_some_and(|it| it.own && !it.module);
        let (seen, sent) = (self.pool.answers(self.knowledge, class, on_class, name), self.sent_to_answer(name));
        let suits = |class: &&ClassFacts| !sent.is_empty() && sent.iter().all(|name| class.responds_to(name));
        let is_named = |class: &str| class.split("::").any(|part| english::snake_case(part) == name);
        let fitting = self.knowledge.facts.classes.iter().filter(suits);
        let likeliest = fitting.min_by_key(|it| (it.own, !is_named(&it.name), it.methods.len()));
        seen.into_iter().chain(likeliest.map(|it| it.name.as_str())).find(is_own).map(str::to_owned)
    }

    /// The messages that the methods in focus send to the answer to one, at once or through a variable.
    fn sent_to_answer(&self, name: &str) -> Vec<&str> {
        let is_it = |node: &Node| node.call().is_some_and(|call| call.name == name);
        let holders = self.nodes_in_focus(|node| matches!(&node.kind, Kind::Assign { value, .. } if is_it(value)));
        let holds = |node: &Node| {
            let is_same = |target: &Node| node.variable().is_some() && target.variable() == node.variable();
            holders.iter().any(|(_, it)| matches!(&it.kind, Kind::Assign { target, .. } if is_same(target)))
        };
        let calls = self.knowledge.calls_in(&self.focus).into_iter();
        let sent = calls.filter(|call| call.receiver.as_ref().is_some_and(|it| is_it(it) || holds(it)));
        sent.map(|call| call.name.as_str()).filter(|name| !self.knowledge.answers("Object", name)).collect()
    }
}
