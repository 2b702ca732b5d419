//! A class that inherits from a gem's may count on a request or a connection that only the gem sets up.
//! A subclass with no name then answers in the gem's place. So it does for a hook that has only a default.

use super::Inventor;
use super::duties::with_host_changed;
use crate::code::Expr;
use crate::probe::{ClassFacts, Raised};
use crate::ruby::{Kind, MethodDef, Node};
use crate::search::host::Host;
use crate::search::knowledge::Deciders;
use crate::search::program::Program;
use std::collections::BTreeSet;

const MOST_OVERRIDES: usize = 5;
const MOST_DEFAULTS: usize = 2;

impl<'a> Inventor<'a> {
    /// Programs without the gem's method in which the accident happened, or whose answer led to it.
    pub(super) fn overriding_for(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let Some(heir) = self.heir(program).filter(|_| !error.deliberate) else { return Vec::new() };
        let at = self.knowledge.method_at(error.place).map(|method| &self.knowledge.index.methods[method]);
        if !at.is_some_and(|method| !method.on_class && self.is_kin(program, &method.owner)) {
            return Vec::new();
        }
        let called = error.trail.iter().rev().take(2).filter_map(|(.., called)| called.as_deref());
        let entered = called.filter(|name| is_delegated(heir, name)).chain(error.beyond.iter().map(String::as_str));
        if let Some((entered, parameters)) = entered.filter_map(|name| Some((name, from_gem(heir, name)?))).next() {
            // What is given to it may be at fault, and other inputs mend that.
            let is_due = self.pool.is_isolating || parameters == 0 || !self.is_sent_to_self(entered);
            return if is_due { self.overriding(program, &[entered], None) } else { Vec::new() };
        }
        if !error.is_on_nil() {
            return Vec::new();
        }
        let culprits = self.knowledge.culprits(error);
        self.overriding(program, &Vec::from_iter(culprits.names.iter().filter_map(|(name, _)| name.text())), None)
    }

    /// Programs without each of the gem's methods that the code calls, as one of them may have read the machine.
    pub(super) fn overriding_each(&mut self, program: &Program) -> Vec<Program> {
        let calls = self.knowledge.calls_in(&self.focus).into_iter().filter(|call| call.is_on_self());
        let names: BTreeSet<&str> = calls.map(|call| call.name.as_str()).collect();
        names.into_iter().flat_map(|name| self.overriding(program, &[name], None)).take(MOST_OVERRIDES).collect()
    }

    /// The program with another answer from the first of these that is a gem's, and with the opposite flag too.
    pub(super) fn overriding(
        &mut self,
        program: &Program,
        names: &[&str],
        deciders: Option<&Deciders>,
    ) -> Vec<Program> {
        let Some(heir) = self.heir(program) else { return Vec::new() };
        let host = program.receiver.as_ref().and_then(Host::behind).unwrap_or_default();
        let is_new = |name: &str| host.instance_methods().all(|(own, ..)| own != name) && !self.may_end_a_method(name);
        let spelled = names.iter().flat_map(|name| [name.to_string(), format!("{name}?")]);
        let mut gems = spelled
            .filter_map(|name| from_gem(heir, &name).map(|parameters| (name, parameters)))
            .filter(|(it, _)| is_new(it));
        let Some((ref name, parameters)) = gems.next().filter(|_| host.instance_methods().count() < MOST_OVERRIDES)
        else {
            return Vec::new();
        };
        let answers = match self.running_block(name).unwrap_or_else(|| self.answer_to(Some(&heir.name), name, deciders))
        {
            Expr::Bool(flag) => vec![Expr::Bool(flag), Expr::Bool(!flag)],
            answer => vec![answer],
        };
        let with_it =
            |answer| with_host_changed(program.clone(), |host| host.with_method(name, parameters > 0, answer));
        answers.into_iter().filter_map(with_it).collect()
    }

    /// The program with another answer from each of these that is left to subclasses, with nothing but a default.
    pub(super) fn past_defaults(&mut self, program: &Program, names: &[&str], deciders: &Deciders) -> Vec<Program> {
        let is_possible = !self.target().on_class && self.knowledge.facts.rails.is_none();
        let class = program.receiver.as_ref().filter(|_| is_possible).and_then(|it| self.pool.class_of(it));
        let Some(class) = class else { return Vec::new() };
        let spelled = names.iter().flat_map(|name| [name.to_string(), format!("{name}?")]);
        let hooks =
            spelled.filter_map(|name| self.knowledge.default_answer(&class, &name)).filter(|it| it.0 != self.method);
        let mut found = Vec::new();
        for (hook, default) in hooks.take(MOST_DEFAULTS).collect::<Vec<_>>() {
            let MethodDef { name, def, .. } = &self.knowledge.index.methods[hook];
            let answer = match default {
                Expr::Bool(flag) => Expr::Bool(!flag),
                _ => self.answer_to(Some(&class), name, Some(deciders)),
            };
            let defining = |host: Host| host.with_method(name, !def.params.is_empty(), answer);
            found.extend(with_host_changed(self.on_host(program), defining));
        }
        found
    }

    /// The receiver's class, if that has methods from a gem. A model has its database.
    fn heir(&self, program: &Program) -> Option<&'a ClassFacts> {
        let class = self.pool.class_of(program.receiver.as_ref().filter(|_| !self.target().on_class)?)?;
        let is_model = |class: &ClassFacts| class.ancestors.iter().any(|it| it == crate::search::model::BASE);
        self.knowledge.classes.get(class.as_str()).copied().filter(|it| !it.from_gems.is_empty() && !is_model(it))
    }

    /// Whether it stands alone in a guard, as `halt unless allowed?` does. With an answer, the code would wrongly go on.
    fn may_end_a_method(&self, name: &str) -> bool {
        let is_it = |arm: &Node| {
            arm.statements().last().and_then(Node::call).is_some_and(|last| last.is_on_self() && last.name == name)
        };
        let is_guard = |statement: &Node| match &statement.kind {
            Kind::If { then, otherwise, .. } => then.iter().chain(otherwise).any(|arm| is_it(arm)),
            Kind::And(_, right) | Kind::Or(_, right) => is_it(right),
            _ => false,
        };
        let has_guard = |node: &Node| matches!(&node.kind, Kind::Seq(all) if all.iter().rev().skip(1).any(is_guard));
        !self.nodes_in_focus(has_guard).is_empty()
    }

    fn is_sent_to_self(&self, name: &str) -> bool {
        self.knowledge.calls_in(&self.focus).iter().any(|call| call.is_on_self() && call.name == name)
    }
}

/// How many parameters a method has that comes from a gem, or that only passes its message on to one of those.
fn from_gem(class: &ClassFacts, name: &str) -> Option<usize> {
    class.from_gems.get(name).copied().or(is_delegated(class, name).then_some(0))
}

fn is_delegated(class: &ClassFacts, name: &str) -> bool {
    let sent = class.generated.iter().filter(|it| it.name == name).flat_map(|it| &it.sent);
    sent.into_iter().any(|message| class.from_gems.contains_key(message))
}
