//! Tells a message that only fetches an answer from one that is sent for what it does.

use super::witnesses::Examiner;
use crate::probe::Value;
use crate::ruby::{Call, Kind, Node};

impl Examiner<'_, '_> {
    /// The set-up has said all there is to say of such a message.
    pub(super) fn is_question(&self, name: &str, args: &[Value], times: usize) -> bool {
        let is_used = || !self.knowledge.answer(None, name).is_unused();
        let is_reader = || self.knowledge.index.classes.values().any(|it| it.has_attribute(name));
        let is_chained = || {
            let calls = self.knowledge.calls_in(&self.case.scope).into_iter();
            calls.filter_map(|call| call.receiver.as_ref()?.call()).any(|inner| inner.name == name)
        };
        name.ends_with('?')
            || name == "[]"
            || (args.is_empty() || times > 1) && (is_used() || is_reader() || is_chained())
            || args.is_empty() && self.is_value(name)
    }

    pub(super) fn is_command(&self, name: &str) -> bool {
        let sent = self.knowledge.calls_in(&self.case.scope);
        let is_told = |call: &&Call| match call.block.as_ref().map(|block| &block.kind) {
            Some(Kind::BlockPass(Some(passed))) if passed.text() == Some(name) => call.name == "each",
            _ => call.name == name && (!call.args.is_empty() || !self.is_question(name, &[], 1)),
        };
        crate::code::is_setter(name) || !name.ends_with('?') && name != "[]" && sent.iter().any(is_told)
    }

    /// Whether its answer is kept, passed on, compared, given a default, or put into a collection or a text.
    pub(super) fn is_value(&self, name: &str) -> bool {
        let is_it = |node: &Node| node.call().is_some_and(|call| call.name == name);
        let holds_it = |node: &Node| match &node.kind {
            Kind::Call(call) => {
                let is_operator = !call.name.starts_with(char::is_alphabetic) && !matches!(&*call.name, "<<" | "[]=");
                call.args.iter().chain(call.receiver.iter().filter(|_| is_operator)).any(is_it)
            }
            Kind::Pair(..) | Kind::Array(_) | Kind::Template(_) => node.children().into_iter().any(is_it),
            Kind::Or(left, default) => is_it(left) && default.text().is_some() || is_it(default),
            Kind::Assign { value, .. } => is_it(value) && value.call().is_some_and(|call| !call.args.is_empty()),
            _ => false,
        };
        self.case.scope.iter().filter_map(|id| self.knowledge.index.methods[*id].body()).any(|it| it.any(&holds_it))
    }
}
