//! Hosts that have what a mixin only asks after: a method of their class, a hook, or a method that its own overrides.

use super::Inventor;
use super::duties::with_host_changed;
use super::stand_ins::usual_answer;
use crate::ruby::{Kind, Node};
use crate::search::program::Program;

impl Inventor<'_> {
    /// For `self.class.respond_to?(message)`.
    pub(super) fn with_class_answer(&mut self, program: &Program, message: &str) -> Vec<Program> {
        let asks_class = |node: &Node| {
            node.call().filter(|call| call.name == "respond_to?").is_some_and(|call| {
                let holder = call.receiver.as_ref().and_then(Node::call);
                holder.is_some_and(|it| it.name == "class") && call.args.first().and_then(Node::text) == Some(message)
            })
        };
        if self.nodes_in_focus(asks_class).is_empty() { Vec::new() } else { self.with_class_method(program, message) }
    }

    /// For `respond_to?("on_#{event}")`, where no class of the project has such a method.
    pub(super) fn with_hook(&self, program: &Program, message: &str) -> Option<Program> {
        let is_left = self.knowledge.index.methods_named(message).is_empty() && self.knowledge.facts.rails.is_none();
        (is_left && crate::code::is_identifier(message.trim_end_matches(['?', '!']))).then_some(())?;
        with_host_changed(self.on_host(program), |host| host.with_method(message, true, usual_answer(message)))
    }

    /// For `defined?(super)`.
    pub fn with_methods_below(&mut self, program: &Program) -> Vec<Program> {
        let asks =
            |node: &Node| matches!(&node.kind, Kind::Defined(it) if matches!(it.bare().kind, Kind::Super { .. }));
        let methods = &self.knowledge.index.methods;
        let asking = self.nodes_in_focus(asks).into_iter();
        asking.filter_map(|(method, _)| self.with_overridden(program, &methods[method].name)).flatten().collect()
    }
}
