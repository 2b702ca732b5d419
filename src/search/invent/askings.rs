//! Hosts that have what a mixin only asks after: a method of their class, or one that its own overrides.

use super::Inventor;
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

    /// For `defined?(super)`.
    pub fn with_methods_below(&mut self, program: &Program) -> Vec<Program> {
        let asks =
            |node: &Node| matches!(&node.kind, Kind::Defined(it) if matches!(it.bare().kind, Kind::Super { .. }));
        let methods = &self.knowledge.index.methods;
        let asking = self.nodes_in_focus(asks).into_iter();
        asking.filter_map(|(method, _)| self.with_overridden(program, &methods[method].name)).flatten().collect()
    }
}
