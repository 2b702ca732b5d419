//! Turns an effect that a guard blocked, or a reading of the world, into set-up that makes it harmless.

mod answers;
mod callbacks;
mod clients;
mod completing;
mod directories;
mod features;
mod file_states;
mod files;
mod fixed_paths;
mod gateways;
mod http;
mod libraries;
mod places;
mod platforms;
mod processes;
mod statuses;
mod streams;
mod surroundings;
mod threads;
mod tuning;
mod variables;
mod versions;

pub(super) use callbacks::{parameters_of, with_yielded_named};
pub use clients::is_on_socket;
pub use file_states::file_state;
pub use fixed_paths::looks_at_fixed_path;
pub use http::{is_odd_response, response_named};
pub use places::looks_outside;
pub use platforms::platform_of;
pub use statuses::lacks_status;
pub use tuning::is_tunable;
pub use versions::version_of;

use super::{Inventor, documents};
use crate::code::Expr;
use crate::english;
use crate::probe::Reply;
use crate::ruby::{self, Kind, MethodId, Node};
use crate::search::host::Host;
use crate::search::knowledge::{Knowledge, plausible};
use crate::search::program::{COPY, FOLDER, Program, RECEIVER, Stub};
use crate::search::stubs::{named, stubbed, untapped};
use std::collections::BTreeSet;

const MAX_STUBS: usize = 6;
const MAX_AHEAD: usize = 12;

/// The methods that met an effect. What they do with its result says what a stub must answer.
struct Callers<'a> {
    knowledge: &'a Knowledge<'a>,
    methods: Vec<MethodId>,
}

impl<'a> Callers<'a> {
    fn entered(knowledge: &'a Knowledge, reply: &Reply) -> Self {
        Self { knowledge, methods: knowledge.goals.entered(reply.hits.goals()).collect() }
    }

    /// The same with the methods of their classes that make an object of `class`, and with those that any of them
    /// calls. What builds a connection ran before the call, and what reads its answer has yet to be entered.
    fn around(&self, class: &str) -> Self {
        let (index, mut methods) = (self.knowledge.index, self.methods.clone());
        let is_maker = |id: &MethodId| !Self { methods: vec![*id], ..*self }.calls_on(class).is_empty();
        let classes = self.methods.iter().filter_map(|id| index.classes.get(&index.methods[*id].owner));
        let makers = classes.flat_map(|it| it.methods.iter().copied()).filter(is_maker);
        methods.extend(makers.filter(|_| self.calls_on(class).is_empty()).collect::<BTreeSet<_>>());
        let mut at = 0;
        while at < methods.len().min(self.methods.len() + MAX_AHEAD) {
            let from = &index.methods[methods[at]];
            for call in (Self { methods: vec![methods[at]], ..*self }).calls() {
                methods.extend(index.callee(from, call).filter(|callee| !methods.contains(callee)));
            }
            at += 1;
        }
        Self { methods, ..*self }
    }

    /// The method that the error left the project by.
    fn stopped(&self, reply: &Reply) -> Option<&'a ruby::MethodDef> {
        Some(&self.knowledge.index.methods[self.knowledge.method_at(reply.error.as_ref()?.place)?])
    }

    fn calls(&self) -> Vec<&'a ruby::Call> {
        self.knowledge.calls_in(&self.methods)
    }

    /// Whether the code does anything with what this message answers, other than to return it.
    fn use_result(&self, name: &str) -> bool {
        let is_it = |node: &Node| node.bare().call().is_some_and(|call| call.name == name);
        let uses = |node: &Node| match &node.kind {
            Kind::Call(call) => {
                let result = call.literal_block().and_then(|(_, body)| body?.statements().last());
                call.receiver.iter().chain(&call.args).chain(result).any(is_it)
            }
            Kind::Assign { value, .. } | Kind::Destructure { value, .. } => is_it(value),
            Kind::If { test, .. } => test.any(&is_it),
            Kind::Template(parts) => parts.iter().any(is_it),
            _ => false,
        };
        self.methods.iter().filter_map(|id| self.knowledge.index.methods[*id].body()).any(|body| body.any(&uses))
    }

    fn calls_on(&self, constant: &str) -> Vec<&'a ruby::Call> {
        let is_it = |path: &str| path.trim_start_matches("::") == constant;
        self.calls()
            .into_iter()
            .filter(|call| call.receiver.as_ref().and_then(Node::constant).is_some_and(is_it))
            .collect()
    }
}

/// Programs like this one that would not have met its first effect. The most usual is last.
pub fn with_effects_contained(knowledge: &Knowledge, program: &Program, reply: &Reply) -> Vec<Program> {
    if reply.had_no_path() {
        return Vec::new();
    }
    if reply.noted("home") && !program.has_own_home() {
        return Vec::from_iter(program.with_stub(Stub::home()));
    }
    if reply.effects.is_empty() && lacks_status(knowledge, program, reply) {
        return Vec::from_iter(program.with_stub(Stub::exiting(0)));
    }
    let needs_env = reply.noted("env") && program.env.is_none();
    if !needs_env && reply.effects.is_empty() && reply.paths.is_empty() && reply.looks.is_empty() {
        return completing::with_what_was_missed(knowledge, program, reply).unwrap_or_default();
    }
    let callers = Callers::entered(knowledge, reply);
    let mut contained =
        if needs_env { with_environment(&callers, program) } else { files::moved(&callers, program, reply) };
    if contained.is_empty() {
        contained = fixed_paths::stubbing(&callers, program, reply);
    }
    if reply.effects.is_empty() && knowledge.facts.rails.is_none() {
        contained.extend(completing::with_what_was_missed(knowledge, program, reply).unwrap_or_default());
    }
    if contained.is_empty() && !reply.effects.is_empty() && knowledge.facts.rails.is_some() {
        contained = gateways::stubbing(&callers, program);
    }
    if contained.is_empty() && knowledge.facts.rails.is_none() && program.stubs.len() < MAX_STUBS {
        contained = libraries::at_boundary(&callers, program, reply);
        contained.extend(libraries::at_opener(&callers, program, reply));
    }
    if contained.is_empty() && program.stubs.len() < MAX_STUBS && reply.effects.first().is_some_and(is_on_socket) {
        contained = clients::at_client(&callers, program, reply);
    }
    let is_open = contained.is_empty() && knowledge.facts.rails.is_none() && program.stubs.len() < MAX_STUBS;
    if let Some((owner, name)) = reply.effects.first()
        && contained.is_empty()
        && program.stubs.len() < MAX_STUBS
        && files::are_fixed(&callers, reply)
    {
        contained = match name.strip_prefix('#') {
            Some(name) => with_instance_stubbed(&callers, program, owner, name),
            None if owner == "self" && has_no_object(&callers, program, reply) => {
                with_override(&callers, program, reply, name)
            }
            None if owner == "self" && is_on_module(knowledge, program) && reply.called => {
                let receiver = program.receiver.clone().map(|module| module.send(COPY, []));
                with_stub(&callers, &Program { receiver, ..program.clone() }, Expr::name(RECEIVER), name)
            }
            None => target(program, reply, owner).map(|it| with_stub(&callers, program, it, name)).unwrap_or_default(),
        };
    }
    if contained.is_empty() && reply.effects.first().is_some_and(|(_, name)| name == "sleep") {
        contained = with_no_delay(program);
    }
    if is_open {
        contained.extend(clients::at_function(&callers, program, reply));
    }
    contained.reverse();
    contained
}

/// With each number in turn zero, as one of them may say how long to sleep.
fn with_no_delay(program: &Program) -> Vec<Program> {
    let numbers = program.parts().into_iter().enumerate().filter(|(_, it)| it.number().is_some_and(|it| it != 0.0));
    numbers.map(|(at, _)| program.with_part(at, Expr::Int(0))).take(MAX_STUBS).collect()
}

/// With an empty `ENV`, and with one that has what the code asks for.
fn with_environment(callers: &Callers, program: &Program) -> Vec<Program> {
    let reads =
        callers.calls_on("ENV").into_iter().filter(|call| matches!(call.name.as_str(), "[]" | "fetch" | "key?"));
    let names: BTreeSet<&str> = reads.filter_map(|call| call.args.first()?.text()).collect();
    let set = names.into_iter().map(|name| (Expr::str(name), usual_variable(name))).collect();
    [Vec::new(), set].map(|pairs| Program { env: Some(Expr::Hash(pairs)), ..program.clone() }).into()
}

/// What a person would set an environment variable of this name to.
fn usual_variable(name: &str) -> Expr {
    match plausible(&name.to_lowercase()).into_iter().next() {
        Some(text @ Expr::Str(_)) => text,
        Some(value @ (Expr::Int(_) | Expr::Bool(_))) => Expr::Str(value.to_string()),
        _ => Expr::str("example"),
    }
}

fn target(program: &Program, reply: &Reply, owner: &str) -> Option<Expr> {
    match owner {
        "self" if matches!(program.receiver, Some(Expr::Call(_) | Expr::Raw(_))) && reply.called => {
            Some(Expr::name(RECEIVER))
        }
        "self" | crate::probe::KERNEL => None,
        "$stdin" => Some(Expr::Raw(owner.into())),
        _ => Some(Expr::chain(owner)),
    }
}

/// What is described is not stubbed, so one of Ruby's functions is stubbed on a copy of such a receiver.
fn is_on_module(knowledge: &Knowledge, program: &Program) -> bool {
    let Some(Expr::Const(name)) = &program.receiver else { return false };
    knowledge.facts.rails.is_none() && knowledge.classes.get(name.as_str()).is_some_and(|it| it.own && it.module)
}

/// Whether the effect was met where there is no object to stub: in the receiver's constructor, or in a class.
fn has_no_object(callers: &Callers, program: &Program, reply: &Reply) -> bool {
    let is_class = |name: &str| callers.knowledge.classes.get(name).is_some_and(|it| it.own && !it.module);
    let is_on_class = match &program.receiver {
        Some(Expr::Const(name)) => is_class(name),
        receiver => receiver.as_ref().and_then(Host::of_class).is_some_and(|host| host.base.is_some()),
    };
    let is_in_class = callers.stopped(reply).is_some_and(|method| method.on_class && is_class(&method.owner));
    callers.knowledge.facts.rails.is_none() && (!reply.called || is_on_class || is_in_class)
}

/// The receiver is a subclass, or of one, in which one of Ruby's functions does nothing.
fn with_override(callers: &Callers, program: &Program, reply: &Reply, name: &str) -> Vec<Program> {
    let mut changed = program.clone();
    let class = match &mut changed.receiver {
        Some(class) if matches!(class, Expr::Const(_)) || Host::of_class(class).is_some() => Some(class),
        built => built.as_mut().and_then(super::hosts::class_in),
    };
    let Some((class, answer)) = class.zip(callers.answers("self", name).into_iter().next()) else { return Vec::new() };
    let host = if let Expr::Const(base) = class { Some(Host::below(base)) } else { Host::of(class) };
    let is_class = |base: &String| callers.knowledge.classes.get(base.as_str()).is_none_or(|it| !it.module);
    let Some(host) = host.filter(|host| host.base.as_ref().is_some_and(is_class)) else { return Vec::new() };
    let answer = if answer == Expr::Nil { Expr::Bool(true) } else { answer };
    *class = match callers.stopped(reply).is_some_and(|method| method.on_class) {
        true => host.with_class_method(name, answer).definition(),
        false => host.with_method(name, true, answer).definition(),
    };
    Vec::from_iter((changed != *program).then_some(changed))
}

fn with_stub(callers: &Callers, program: &Program, target: Expr, name: &str) -> Vec<Program> {
    let answers = callers.answers(&target.to_string(), name);
    answers.into_iter().filter_map(|answer| program.with_stub(Stub::new(target.clone(), name, answer))).collect()
}

/// Stubs the instances that the program builds. Where it builds none, the code does, and `new` gives a double.
fn with_instance_stubbed(callers: &Callers, program: &Program, class: &str, method: &str) -> Vec<Program> {
    let ruled = callers.knowledge.rules.build(class).map(|built| built.expressions).unwrap_or_default();
    let kinds = callers.knowledge.kinds_of(class);
    let builds = |part: &Expr| match part {
        Expr::Raw(source) => ruled.contains(source),
        Expr::Call(call) => {
            matches!(&call.receiver, Some(Expr::Const(name)) if name == class || kinds.iter().any(|it| it.name == *name))
        }
        _ => false,
    };
    let name = english::snake_case(english::base_name(class));
    let has_stub = program.parts().into_iter().flat_map(Stub::all_on).any(|stub| stub.name == method);
    let answered = |answer: Expr| {
        if program.receiver.as_ref().is_some_and(builds) {
            return program.with_stub(Stub::new(Expr::name(RECEIVER), method, answer));
        }
        if has_stub || !program.parts().into_iter().any(builds) {
            let double = Expr::function("instance_double", [Expr::constant(class)]);
            let double =
                callers.other_ruled(class, method).fold(double, |it, (other, says)| stubbed(it, &name, &other, says));
            let double = named(&name, stubbed(double, &name, method, answer));
            let mut bare = program.clone();
            let unstub = |part: &mut Expr| *part = Some(untapped(part)).filter(|it| builds(it)).unwrap_or(part).clone();
            bare.roots_mut().for_each(|root| root.rewrite(&mut &unstub));
            return bare.with_stub(Stub::new(Expr::constant(class), "new", double));
        }
        let mut changed = program.clone();
        changed.roots_mut().for_each(|root| {
            root.rewrite(&mut |part| {
                if builds(part) {
                    *part = stubbed(part.clone(), &name, method, answer.clone());
                }
            })
        });
        Some(changed)
    };
    match callers.ruled(class, method, false) {
        Some(answers) => answers.into_iter().filter_map(answered).collect(),
        None => with_stub(callers, program, Expr::constant(class), "new"),
    }
}

impl Inventor<'_> {
    /// What a server or a command gave stays a text, a document or plain data.
    fn change_served(&mut self, input: &mut Expr, name: &str) {
        let parsed = self.knowledge.answer(None, "parsed_response");
        let shape = match name.rsplit(' ').next().unwrap_or_default() {
            "body" if !parsed.is_unused() => parsed,
            message => self.knowledge.answer(None, message),
        };
        self.change_inside(input, &shape, 0);
        if documents::data_of(input).is_none() {
            documents::make_plain(input);
        }
    }

    /// Gives one stub another answer. A text is edited as any input is.
    pub(in crate::search::invent) fn change_stub(&mut self, program: &mut Program) {
        let at = self.dice.below(program.stubs.len());
        let Some(stub) = program.stubs.get_mut(at) else { return };
        if stub.is_exiting() {
            return *stub = Stub::exiting([0, 1, 2, 127][self.dice.below(4)]);
        }
        let names: Vec<String> = stub.inputs().into_iter().map(|(words, _)| words).collect();
        let at = self.dice.below(names.len());
        if let Some(name) = names.get(at).filter(|_| self.dice.percent(85)) {
            if stub.serves(at) {
                return self.change_served(stub.inputs_mut().swap_remove(at), name);
            }
            let message = name.rsplit(' ').next().unwrap_or_default();
            let shape = match self.knowledge.answer(None, message) {
                _ if stub.variable().is_some() => self.knowledge.global(&stub.target.to_string()),
                _ if stub.isolates => self.knowledge.answer(Some(&stub.target.to_string()), &stub.name),
                shape if shape.is_unused() || message == name => self.knowledge.named(message),
                shape => shape,
            };
            return self.change(stub.inputs_mut().swap_remove(at), &shape, 2);
        }
        if stub.is_narrow() || stub.passes() || stub.variable().is_some() {
            return;
        }
        let callers = Callers { knowledge: self.knowledge, methods: self.focus.clone() };
        let answers = callers.answers(&stub.target.to_string(), &stub.name);
        let is_fixed = stub.answer.any(&|part| matches!(part, Expr::Raw(_))) || stub.is_on_terminal();
        let is_fixed = is_fixed || answers == [Expr::Nil] || stub.isolates || stub.answer.mentions(FOLDER);
        match self.dice.pick(&answers).filter(|_| !is_fixed) {
            Some(Expr::Str(_)) if callers.looked_up(&stub.target.to_string(), &stub.name).is_none() => {
                stub.answer = Expr::Str(self.string(&self.knowledge.shape(&[])))
            }
            Some(answer) => stub.answer = answer.clone(),
            None => {}
        }
    }
}
