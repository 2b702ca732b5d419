//! Collaborators that do more than give one answer: they yield, run dry, or raise what the code rescues.

use super::Inventor;
use super::errors::rescued_class;
use super::hosts::class_in;
use super::stand_ins::{answers_of, is_stand_in, without_answer};
use crate::code::{Block, Expr, Pass};
use crate::english;
use crate::goals::Role;
use crate::probe::Trace;
use crate::ruby::{self, Arm, Begin, Kind, MethodId, Node, Param, ParamKind};
use crate::search::host::Host;
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, Stub, variable};
use crate::search::stubs::{calling_handler, in_turn, raising, stubbed, yielding};

const MAX_PROGRAMS: usize = 8;
const MAX_TELLING: usize = 12;
const WRAPPERS: [&str; 4] = ["transaction", "synchronize", "with_lock", "with_connection"];

impl<'a> Inventor<'a> {
    /// Programs in which a double yields, where the code sends it a message with a block.
    pub fn with_yields(&mut self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for (method, node) in self.nodes_in_focus(|node| node.call().is_some_and(|call| call.block.is_some())) {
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

    /// Programs in which something that the code calls raises an error whose `rescue` no one has reached.
    /// The usual program has each fail in any case, as it may have been an accident that led there.
    pub fn with_failures(&mut self, program: &Program, is_usual: bool) -> Vec<Program> {
        let mut found = Vec::new();
        for (method, node) in self.nodes_in_focus(|node| matches!(node.kind, Kind::Begin(_))) {
            let Kind::Begin(begin) = &node.kind else { continue };
            for error in self.rescued(method, begin, is_usual) {
                let calls_super = begin.body.iter().any(|it| it.any(&|it| matches!(it.kind, Kind::Super { .. })));
                let name = &self.knowledge.index.methods[method].name;
                let overridden = calls_super.then(|| self.with_overridden(program, name)).flatten().map(|[it, _]| it);
                found.extend(failing_in_host(overridden.as_ref().unwrap_or(program), &raising(&error)));
                let (mut commands, mut readers) = (Vec::new(), Vec::new());
                begin.body.iter().for_each(|body| {
                    body.walk(&mut |inner| {
                        let is_reader = inner.call().is_some_and(|it| it.args.is_empty() && self.is_read(&it.name));
                        let kind = if is_reader { &mut readers } else { &mut commands };
                        kind.extend(self.failing_at(program, method, inner, &error))
                    })
                });
                // It is the gateway that declines a card, and not the customer who is asked for its number.
                readers.retain(|_| commands.is_empty() || self.pool.is_isolating);
                found.extend(commands.into_iter().chain(readers));
            }
        }
        found.dedup();
        self.dice.shuffle(&mut found);
        found.truncate(MAX_PROGRAMS);
        let telling: Vec<Program> =
            found.iter().flat_map(|it| self.with_telling_errors(it)).take(MAX_TELLING).collect();
        [found, telling].concat()
    }

    fn is_read(&self, message: &str) -> bool {
        !message.ends_with('!') && !self.knowledge.commands.contains(message)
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

    /// An error for each `rescue`, if the method has one that is still open, or for an `ensure` that has a condition.
    fn rescued(&mut self, method: MethodId, begin: &Begin, is_usual: bool) -> Vec<Expr> {
        let knowledge = self.knowledge;
        let mut goals = knowledge.goals_of[method].iter();
        let is_open =
            goals.any(|goal| knowledge.goals.site(*goal).role == Role::Rescue && !self.pool.covered[*goal as usize]);
        let named = begin.rescues.iter().filter(|_| is_open || is_usual);
        let error = |arm: &Arm| {
            let class = rescued_class(knowledge, method, arm)?;
            match knowledge.lookup(&class, true, "new") {
                Some(_) => self.instance(&class, 1),
                None => Some(self.plain_error(&class, knowledge.rescued(method, arm).as_deref())),
            }
        };
        let errors: Vec<Expr> = named.filter_map(error).collect();
        let decides = |node: &Node| matches!(node.kind, Kind::If { .. });
        let is_unwound = is_usual && begin.rescues.is_empty() && begin.after.iter().any(|it| it.any(&decides));
        if is_unwound { vec![self.plain_error("StandardError", None)] } else { errors }
    }

    /// What raises is the block, a double, a stub, or a class of the project's other than the one that is described.
    fn failing_at(&self, program: &Program, method: MethodId, node: &Node, error: &Expr) -> Vec<Program> {
        if matches!(node.kind, Kind::Yield(_)) || node.call().is_some_and(|call| self.runs_block(method, call)) {
            return Vec::from_iter(
                program.block.as_ref().map(|_| Program { block: Some(raising(error)), ..program.clone() }),
            );
        }
        let Some(call) = node.call().filter(|call| !call.is_on_self()) else { return Vec::new() };
        let raising = &Expr::function("raise", [error.clone()]);
        let (index, path) = (self.knowledge.index, call.receiver.as_ref().and_then(Node::constant));
        let class = path.and_then(|path| index.resolve(path, &index.methods[method].nesting));
        let is_other = |class: &String| {
            let is_described = index.ancestors(&self.target().owner).contains(&class.as_str());
            let is_built = program.parts().contains(&&Expr::constant(class));
            call.name != "new" && !is_described && !is_built && index.lookup(class, true, &call.name).is_some()
        };
        let stub = class.filter(is_other).map(|class| Stub::new(Expr::constant(&class), &call.name, raising.clone()));
        let on_class = stub.and_then(|stub| program.with_stub(stub)).or_else(|| {
            let is_it =
                |stub: &Stub| stub.name == call.name && path.is_some_and(|it| stub.target == Expr::constant(it));
            let at = program.stubs.iter().position(|it| is_it(it) && !it.isolates)?;
            Some(program.with_stub_giving(at, raising.clone()))
        });
        let on_real = self.failing_argument(program, method, call, raising);
        let program = &self.with_double_for(program, call);
        let on_doubles = answering(program, &call.name).map(|at| restubbed(program, at, &call.name, raising));
        on_doubles.chain(on_class).chain(on_real).chain(failing_lambdas(program, call, error)).collect()
    }

    /// As a last resort, an argument that is a real object of another class has the message stubbed.
    fn failing_argument(
        &self,
        program: &Program,
        method: MethodId,
        call: &ruby::Call,
        raising: &Expr,
    ) -> Option<Program> {
        let name = call.receiver.as_ref()?.variable().filter(|_| method == self.method)?;
        let arg = program.args.iter().find(|arg| arg.name == name && arg.pass != Pass::Splat)?;
        let class = self.pool.class_of(&arg.value).or_else(|| self.model_of(&arg.value).map(str::to_owned))?;
        let is_other =
            self.knowledge.classes.get(class.as_str()).is_some_and(|it| it.own) && !self.is_kin(program, &class);
        let stub = Stub { isolates: true, ..Stub::new(Expr::Name(variable(arg)), &call.name, raising.clone()) };
        is_other.then(|| program.with_stub(stub))?
    }

    fn runs_block(&self, method: MethodId, call: &ruby::Call) -> bool {
        let on = call.receiver.as_ref().and_then(Node::variable).filter(|_| call.name == "call");
        let mut params = self.knowledge.index.methods[method].def.params.iter();
        params.any(|param| param.kind == ParamKind::Block && Some(param.name.as_str()) == on)
    }
}

/// The program with each of its lambdas raising in turn, where the code calls one.
fn failing_lambdas(program: &Program, call: &ruby::Call, error: &Expr) -> Vec<Program> {
    let failing = |(at, part): (usize, &Expr)| match part {
        Expr::Lambda(block) if call.name == "call" => Some(
            program.with_part(at, Expr::Lambda(Block { params: block.params.clone(), body: vec![raising(error)] })),
        ),
        _ => None,
    };
    program.parts().into_iter().enumerate().filter_map(failing).collect()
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

/// The program with each method that its receiver's class supplies raising in turn.
fn failing_in_host(program: &Program, raising: &Expr) -> Vec<Program> {
    let Some(host) = program.receiver.clone().as_mut().and_then(class_in).and_then(|it| Host::of_class(it)) else {
        return Vec::new();
    };
    let failing = |(name, takes_arguments, _): (&str, bool, &Expr)| {
        let mut changed = program.clone();
        *class_in(changed.receiver.as_mut()?)? = host.with_method(name, takes_arguments, raising.clone()).definition();
        Some(changed)
    };
    host.instance_methods().filter_map(failing).collect()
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
