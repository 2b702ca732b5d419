//! What the methods do that have no source, because a macro made them from a string.

use super::Knowledge;
use super::state::is_changing;
use crate::probe::Generated;
use crate::ruby::MethodId;

impl<'a> Knowledge<'a> {
    pub fn generated(&self, class: &str, name: &str) -> Option<&'a Generated> {
        self.classes.get(class)?.generated.iter().find(|method| method.name == name)
    }

    /// The command of the project's that it passes its arguments on to.
    pub fn command_behind(&self, method: &Generated) -> Option<MethodId> {
        let namesakes = method.sent.iter().flat_map(|message| self.index.methods_named(message));
        namesakes.copied().find(|id| !self.index.methods[*id].on_class && self.changes_its_object(*id))
    }

    /// The names of what it may change.
    pub fn written_by<'m>(&'m self, method: &'m Generated) -> Vec<&'m str> {
        let inner = self.command_behind(method).map(|id| &self.touches[id].writes);
        let is_passed_on = inner.is_some() || method.sent.iter().any(|message| is_changing(message));
        let holders = method.read.iter().chain(&method.sent).filter(|_| is_passed_on);
        method.assigned.iter().chain(holders).chain(inner.into_iter().flatten()).map(String::as_str).collect()
    }

    /// Whether its instances take any name for an attribute, through `method_missing`.
    pub fn takes_any_attribute(&self, class: &str) -> bool {
        let spells_setter = |id: MethodId| {
            self.literals[id].iter().any(|literal| match literal {
                crate::code::Expr::Regex(pattern) => pattern.source.contains('='),
                other => other.text() == Some("="),
            })
        };
        self.facts.rails.is_none() && self.lookup(class, false, "method_missing").is_some_and(spells_setter)
    }

    /// Whether one of the methods sets variables by names that it works out, as from the keys of its options.
    pub fn spreads_options(&self, class: &str) -> bool {
        let owners = self.index.ancestors(class).into_iter().filter_map(|owner| self.index.classes.get(owner));
        owners.flat_map(|owner| &owner.methods).any(|id| self.names_any(*id, &["instance_variable_set"]))
    }
}
