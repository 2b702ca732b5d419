//! Receivers that do what a mixin or a base class leaves to them: the project's own subclasses, or a class of ours.

use super::hosts::{class_in, mixing};
use super::stand_ins::is_structure;
use super::{Inventor, missed_name};
use crate::code::{Call, Expr, Pass};
use crate::probe::Raised;
use crate::ruby::{Kind, MethodId, Node};
use crate::search::host::Host;
use crate::search::knowledge::Deciders;
use crate::search::program::{Program, RECEIVER};

const MOST_DUTIES: usize = 5;

/// The program with a change to the class of its receiver. One that has a name gets a subclass.
pub(super) fn with_host_changed(mut program: Program, change: impl FnOnce(Host) -> Host) -> Option<Program> {
    let class = class_in(program.receiver.as_mut()?)?;
    *class = change(Host::for_changing(class)?).definition();
    Some(program)
}

impl<'a> Inventor<'a> {
    /// Each method that the receiver's class would have to write, and whether it takes arguments.
    pub(super) fn duties(&self, program: &Program) -> Vec<(&'a str, bool)> {
        let class = program.receiver.as_ref().filter(|_| self.knowledge.facts.rails.is_none());
        let class = class.and_then(|receiver| self.pool.class_of(receiver));
        let is_own = |class: &String| self.knowledge.classes.get(class.as_str()).is_some_and(|class| class.own);
        class.filter(is_own).map(|class| Vec::from_iter(self.knowledge.duties(&class))).unwrap_or_default()
    }

    /// The program with a receiver whose class has those of the methods that `is_wanted`.
    pub(super) fn with_duties(&mut self, program: &Program, is_wanted: impl Fn(&str) -> bool) -> Option<Program> {
        let duties: Vec<_> = self.duties(program).into_iter().filter(|(name, _)| is_wanted(name)).collect();
        let mut receiver = program.receiver.clone().filter(|_| !duties.is_empty())?;
        let owner = self.pool.class_of(&receiver)?;
        if self.knowledge.delegates(&owner) {
            let Expr::Call(built) = &mut receiver else { return None };
            let (first, delegate) = (built.args.first_mut()?, self.delegate(&owner)?);
            first.value = if first.pass == Pass::Splat { Expr::Array(vec![delegate]) } else { delegate };
            return Some(Program { receiver: Some(receiver), ..program.clone() });
        }
        (duties.len() <= MOST_DUTIES).then_some(())?;
        let on_host = self.on_host(program);
        let doing = |host: Host, (name, takes_arguments): (&str, bool)| {
            if let Some(attribute) = name.strip_suffix('=') {
                return host.with_attribute(attribute);
            }
            let answer = self.running_block(name).unwrap_or_else(|| match name.ends_with('?') {
                true => Expr::Bool(!self.dice.percent(self.heat / 2)),
                false => self.value(&self.knowledge.attribute(&owner, name), 1),
            });
            host.with_method(name, takes_arguments, answer)
        };
        with_host_changed(on_host, |host| duties.into_iter().rev().fold(host, doing))
    }

    /// The answer for a host's method, if the code gives that a block of its own.
    pub(super) fn running_block(&mut self, name: &str) -> Option<Expr> {
        let is_it =
            |node: &Node| node.call().is_some_and(|it| it.is_on_self() && it.name == name && it.block.is_some());
        let (method, node) = self.nodes_in_focus(is_it).pop()?;
        self.given_to_block(method, node.call()?).map(Host::yielding)
    }

    /// The same for the method that this one overrides.
    pub(super) fn running_block_of_super(&mut self, method: MethodId) -> Option<Expr> {
        let mut taken = None;
        self.knowledge.index.methods[method].body()?.walk(&mut |node| {
            let Kind::Super { block: Some(block), .. } = &node.kind else { return };
            taken = taken.or(if let Kind::Block { params, .. } = &block.kind { Some(params) } else { None });
        });
        Some(Host::yielding(self.given_for(method, taken?)))
    }

    /// The program with each hook running its block, where the class's own has no body.
    pub fn with_hooks_yielding(&mut self, program: &Program) -> Vec<Program> {
        let class = program.receiver.as_ref().filter(|_| !self.target().on_class).and_then(|it| self.pool.class_of(it));
        let is_own = |node: &Node| node.call().is_some_and(|it| it.is_on_self() && it.literal_block().is_some());
        let host = program.receiver.as_ref().and_then(Host::behind).unwrap_or_default();
        let mut found = Vec::new();
        for call in self.nodes_in_focus(is_own).into_iter().filter_map(|(_, node)| node.call()) {
            let default = class.as_ref().and_then(|class| self.knowledge.default_answer(class, &call.name));
            if default.is_some() && host.instance_methods().all(|(own, ..)| own != call.name) {
                let Some(answer) = self.running_block(&call.name) else { continue };
                let defining = |host: Host| host.with_method(&call.name, !call.args.is_empty(), answer);
                found.extend(with_host_changed(self.on_host(program), defining));
            }
        }
        found
    }

    /// Where a class with no name lacked a method of its own, as `self.class.table_name` asks of a mixin's host.
    pub(super) fn with_class_duty(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let culprit = error.receiver.as_ref().and_then(|[culprit]| culprit.literal());
        let is_class = error.lacking.as_deref() == Some("Class") || culprit == Some(Expr::constant("Object"));
        let missed = missed_name(error).filter(|_| program.receiver.as_ref().and_then(Host::of_class).is_some());
        let missed = missed.filter(|name| error.receiver.is_none() && name.starts_with(char::is_lowercase));
        let name = error.missing.clone().filter(|_| is_class).or(missed);
        name.map(|name| self.with_class_method(program, &name)).unwrap_or_default()
    }

    /// The program with each of its classes that have no name in turn answering the message.
    pub(super) fn with_class_method(&mut self, program: &Program, name: &str) -> Vec<Program> {
        if !crate::code::is_identifier(name.trim_end_matches(['?', '!']))
            || ["instance_double", "class_double"].contains(&name)
        {
            return Vec::new();
        }
        let answer = match name.ends_with('?') {
            true => Expr::Bool(true),
            false => self.value(&self.knowledge.answer(Some(&self.target().owner), name), 1),
        };
        let program = &self.on_host(program);
        let with_it = |(at, part): (usize, &Expr)| {
            let host = Host::of_class(part).filter(|host| host.body.len() <= MOST_DUTIES)?;
            Some(program.with_part(at, host.with_class_method(name, answer.clone()).definition()))
        };
        program.parts().into_iter().enumerate().filter_map(with_it).collect()
    }

    /// The program with a class for a receiver that was only extended with its module.
    pub(super) fn on_host(&self, program: &Program) -> Program {
        let extended = program.receiver.as_ref().filter(|it| it.call().is_some_and(|call| call.name == "extend"));
        let line = extended.and_then(|it| self.pool.class_of(it)).map(|module| mixing("include", &module));
        let receiver = line.map(|line| Host { base: None, body: vec![line] }.definition().send("new", []));
        Program { receiver: receiver.or(program.receiver.clone()), ..program.clone() }
    }

    /// The program with a host that sets an instance variable which the mixin reads and never assigns.
    pub(super) fn with_variable(&mut self, program: &Program, name: &str) -> Option<Program> {
        let owner = &self.target().owner;
        (!self.target().on_class && self.knowledge.is_left_unset(owner, name)).then_some(())?;
        let mut changed = self.on_host(program);
        let class = class_in(changed.receiver.as_mut()?)?;
        *class = Host::of_class(class)?.with_writer(name).definition();
        changed.set_first(
            Expr::name(RECEIVER),
            name,
            self.named_value(name, &self.knowledge.attribute(owner, name), 1),
        );
        Some(changed)
    }

    /// The program with a host that supplies one of the things which a condition reads.
    pub(super) fn with_decider(&mut self, program: &Program, deciders: &Deciders) -> Option<Program> {
        let is_on_host = program.receiver.as_ref().and_then(Host::of_class).is_some();
        if let Some(asked) = deciders.asked.first().filter(|_| is_on_host && self.knowledge.facts.rails.is_none()) {
            return self.with_class_method(program, asked).into_iter().next();
        }
        let (duties, owner) = (self.duties(program), &self.target().owner);
        let names = deciders.names.iter().filter_map(|(name, _)| name.text());
        let names = deciders.asked.iter().map(|name| name.trim_end_matches('?')).chain(names);
        let is_duty = |name: &str| duties.iter().any(|(duty, _)| duty.trim_end_matches('?') == name);
        let left: Vec<&str> = names.filter(|it| is_duty(it) || self.knowledge.is_left_unset(owner, it)).collect();
        let name = *self.dice.pick_early(&left)?;
        self.with_variable(program, name).or_else(|| self.with_duties(program, |it| it.trim_end_matches('?') == name))
    }

    /// An object for a delegator to stand for, which answers what that passes on.
    pub(super) fn delegate(&mut self, class: &str) -> Option<Expr> {
        let duties = self.knowledge.duties(class);
        let passed_on: Vec<String> = duties.keys().map(|name| name.to_string()).collect();
        let object =
            (!passed_on.is_empty()).then(|| self.responder(&passed_on, |it, name| it.attribute(class, name)))??;
        let takes_arguments = is_structure(&object) && duties.values().any(|it| *it);
        if takes_arguments { self.doubled(&object, "") } else { Some(object) }
    }

    /// The same for one of them, which may be one that it has, with another answer.
    pub(super) fn with_any_duty(&mut self, program: &Program) -> Option<Program> {
        let (chosen, _) = *self.dice.pick(&self.duties(program))?;
        self.with_duties(program, |name| name == chosen)
    }

    pub(super) fn has_own_answers(&self, program: &Program) -> bool {
        let host = program.receiver.as_ref().filter(|_| self.knowledge.facts.rails.is_none()).and_then(Host::behind);
        host.is_some_and(|host| host.instance_methods().next().is_some())
    }

    /// The program with a change to what one method of its host answers or yields.
    pub(super) fn with_other_answer(&mut self, program: &Program) -> Option<Program> {
        let host = Host::behind(program.receiver.as_ref()?)?;
        let (name, takes_arguments, answer) = *self.dice.pick(&Vec::from_iter(host.instance_methods()))?;
        let mut answer = Some(answer.clone()).filter(|it| !it.any(&|part| matches!(part, Expr::Raw(_))))?;
        self.change_inside(&mut answer, &self.knowledge.answer(Some(&self.target().owner), name), 1);
        with_host_changed(program.clone(), |host| host.with_method(name, takes_arguments, answer))
    }

    /// The program on each class that has one of the methods: built as its own receiver is, then in the usual way.
    pub fn on_owners_of(&mut self, program: &Program, methods: &[MethodId]) -> Vec<Program> {
        let mut owners: Vec<&str> = methods.iter().map(|id| self.knowledge.index.methods[*id].owner.as_str()).collect();
        owners.dedup();
        let on = |receiver: Expr| Program { receiver: Some(receiver), ..program.clone() };
        let mut found = Vec::new();
        for owner in owners {
            found.extend(match &program.receiver {
                Some(Expr::Const(_)) if self.target().on_class => Some(on(Expr::constant(owner))),
                Some(Expr::Call(call)) if matches!(call.receiver, Some(Expr::Const(_))) => {
                    Some(on(Call { receiver: Some(Expr::constant(owner)), ..(**call).clone() }.into()))
                }
                _ => None,
            });
            found.extend((!self.target().on_class).then(|| self.instance(owner, 0)).flatten().map(on));
        }
        found
    }
}
