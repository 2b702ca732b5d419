//! Collaborators that do more than give one answer: they yield, call what they are handed, or run dry.

use super::Inventor;
use super::stand_ins::{answers_of, is_stand_in, without_answer};
use crate::code::{Expr, Pass};
use crate::english;
use crate::probe::Trace;
use crate::ruby::{self, Kind, MethodId, Node, Param, ParamKind};
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, Stub};
use crate::search::stubs::{calling_handler, in_turn, stubbed, yielding};

const MAX_PROGRAMS: usize = 8;
const WRAPPERS: [&str; 4] = ["transaction", "synchronize", "with_lock", "with_connection"];

impl<'a> Inventor<'a> {
    /// Programs in which a double yields, where the code sends it a message with a block.
    pub fn with_yields(&mut self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for (method, node) in self.nodes_in_focus(|node| node.call().is_some_and(|call| call.block.is_some())) {
            found.extend(node.call().into_iter().flat_map(|call| self.with_client_yielding(program, method, call)));
            let Some(call) = node.call().filter(|call| answering(program, &call.name).next().is_some()) else {
                continue;
            };
            let Some(given) = self.given_to_block(method, call) else { continue };
            found.extend(answering(program, &call.name).map(|at| {
                // The next message of a chain goes to its answer.
                let answers = answers_of(program.parts()[at]);
                let next =
                    answers.iter().find(|(name, it)| name.text() == Some(&call.name) && !answers_of(it).is_empty());
                restubbed(program, at, &call.name, &yielding(given.clone(), next.map(|(_, it)| (*it).clone())))
            }));
        }
        found
    }

    /// A value for each parameter of the call's block, or of the method that it is given as `&method(:name)`.
    pub(super) fn given_to_block(&mut self, method: MethodId, call: &crate::ruby::Call) -> Option<Vec<Expr>> {
        if let Some((params, _)) = call.literal_block() {
            return Some(self.given_for(method, params));
        }
        let Kind::BlockPass(Some(passed)) = &call.block.as_ref()?.kind else { return None };
        let name = passed.call().filter(|it| it.name == "method" && it.is_on_self())?.args.first()?.text()?;
        let from = &self.knowledge.index.methods[method];
        let callback = self.knowledge.lookup(&from.owner, from.on_class, name)?;
        let given = self.arguments(callback, &[], 1).into_iter().filter(|arg| arg.pass == Pass::Positional);
        Some(given.map(|arg| arg.value).collect())
    }

    /// A value for each parameter of a block or a lambda of the method.
    pub(super) fn given_for(&mut self, method: MethodId, params: &[Param]) -> Vec<Expr> {
        let value = |it: &Param| self.named_value(&it.name, &self.knowledge.inner_parameter(&[method], &it.name), 1);
        params.iter().filter(|param| param.kind == ParamKind::Positional).map(value).collect()
    }

    /// Programs in which a double calls the lambda that the code hands to it, last or under a key.
    pub fn with_handlers_called(&mut self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for (method, node) in self.nodes_in_focus(|node| node.call().and_then(handler_in).is_some()) {
            let Some((call, (key, params))) = node.call().and_then(|call| Some((call, handler_in(call)?))) else {
                continue;
            };
            let program = &self.with_double_for(program, call);
            let answer = calling_handler(key, self.given_for(method, params));
            found.extend(answering(program, &call.name).map(|at| restubbed(program, at, &call.name, &answer)));
        }
        found
    }

    /// Each with its method. In Rails there are none.
    pub(super) fn nodes_in_focus(&self, is_wanted: impl Fn(&Node) -> bool) -> Vec<(MethodId, &'a Node)> {
        let methods: std::collections::BTreeSet<MethodId> = self.focus.iter().copied().collect();
        let mut found = Vec::new();
        for method in methods.into_iter().filter(|_| self.knowledge.facts.rails.is_none()) {
            let body = self.knowledge.index.methods[method].body();
            body.into_iter()
                .for_each(|it| it.walk(&mut |node| found.extend(is_wanted(node).then_some((method, node)))));
        }
        found
    }
}

/// The key and the parameters of a lambda or a proc that is written in the last argument of a call.
fn handler_in(call: &ruby::Call) -> Option<(Option<&str>, &[Param])> {
    fn params(value: &Node) -> Option<&[Param]> {
        match &value.kind {
            Kind::Block { params, .. } => Some(params),
            Kind::Call(made) if matches!(made.name.as_str(), "lambda" | "proc") => Some(made.literal_block()?.0),
            _ => None,
        }
    }
    let last = call.args.last().filter(|_| !call.is_on_self())?;
    let Kind::Hash(pairs) = &last.kind else { return Some((None, params(last)?)) };
    pairs.iter().find_map(|pair| match &pair.kind {
        Kind::Pair(key, value) if matches!(key.kind, Kind::Sym(_)) => Some((key.text(), params(value)?)),
        _ => None,
    })
}

/// For a program that does not end: each answer of its doubles given once, and then one that says that is all.
pub fn running_dry(program: &Program) -> Vec<Program> {
    let doubles = program.parts().into_iter().enumerate().filter(|(_, part)| is_stand_in(part));
    let answers = doubles.flat_map(|(at, double)| answers_of(double).into_iter().map(move |answer| (at, answer)));
    let drying = |(at, (message, first)): (usize, (&Expr, &Expr))| {
        let turns = last_answers(first).into_iter().map(|rest| in_turn(first.clone(), rest));
        turns.map(|turns| restubbed(program, at, message.text().unwrap_or_default(), &turns)).collect::<Vec<_>>()
    };
    answers.flat_map(drying).take(MAX_PROGRAMS).collect()
}

/// What could say that there is no more: nothing, or a last page, in which one thing has run out.
fn last_answers(answer: &Expr) -> Vec<Expr> {
    let spent = |value: &Expr| match value {
        Expr::Array(items) if items.is_empty() => None,
        Expr::Nil => None,
        Expr::Array(_) => Some(Expr::Array(Vec::new())),
        Expr::Bool(flag) => Some(Expr::Bool(!flag)),
        _ => Some(Expr::Nil),
    };
    let fields = match answer {
        Expr::Hash(pairs) => pairs.iter().map(|(_, value)| value).collect(),
        _ => Vec::from_iter(answers_of(answer).into_iter().map(|(_, value)| value)),
    };
    let page = Program::new(Some(answer.clone()), Vec::new());
    let mut parts = Vec::new();
    answer.walk(&mut |part| parts.push(part));
    let places =
        parts.into_iter().enumerate().filter(|(_, part)| fields.iter().any(|field| std::ptr::eq(*field, *part)));
    let pages = places.filter_map(|(at, field)| page.with_part(at, spent(field)?).receiver);
    spent(answer).into_iter().chain(pages).collect()
}

/// For a program that does not end: the receiver's `loop` runs its block once.
pub fn for_one_turn(knowledge: &Knowledge, program: &Program, trace: &Trace) -> Option<Program> {
    let is_loop = |node: &Node| node.call().is_some_and(|call| call.name == "loop" && call.is_on_self());
    let mut entered = knowledge.goals.entered(trace.goals()).map(|id| &knowledge.index.methods[id]);
    let loops = entered.any(|method| !method.on_class && method.body().is_some_and(|body| body.any(&is_loop)));
    (loops && matches!(program.receiver, Some(Expr::Call(_))) && !program.is_on_copy()).then_some(())?;
    program.with_stub(Stub::one_turn())
}

/// The positions of the doubles that have a plain answer to a message.
pub(super) fn answering<'p>(program: &'p Program, message: &'p str) -> impl Iterator<Item = usize> + 'p {
    let answers = move |part: &Expr| answers_of(part).iter().any(|(name, _)| name.text() == Some(message));
    program
        .parts()
        .into_iter()
        .enumerate()
        .filter(move |(_, part)| is_stand_in(part) && answers(part))
        .map(|(at, _)| at)
}

pub(super) fn restubbed(program: &Program, at: usize, message: &str, answer: &Expr) -> Program {
    let double = program.parts()[at];
    let class = double.call().map(|call| call.args[0].value.to_string());
    let role = class.map(|class| english::snake_case(english::base_name(class.trim_matches('\''))));
    let name = role.filter(|name| crate::code::is_identifier(name) && !ruby::is_reserved(name));
    let bare = without_answer(double, message);
    program.with_part(at, stubbed(bare, name.as_deref().unwrap_or("collaborator"), message, answer.clone()))
}

/// Whether a double answers a message whose whole purpose is to run its block, and does not.
pub fn swallows_a_block(knowledge: &Knowledge, method: MethodId, program: &Program) -> bool {
    let is_wrapper = |name: &str| {
        let wraps = |node: &Node| node.call().is_some_and(|call| call.name == name && call.literal_block().is_some());
        WRAPPERS.contains(&name) && knowledge.index.methods[method].body().is_some_and(|body| body.any(&wraps))
    };
    if knowledge.facts.rails.is_some() {
        return false;
    }
    let doubles = program.parts().into_iter().filter(|part| is_stand_in(part));
    let mut messages = doubles.flat_map(answers_of).filter_map(|(name, _)| name.text());
    messages.any(is_wrapper)
}
