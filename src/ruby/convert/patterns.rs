//! The patterns of `case`/`in`.

use super::{Converter, prism};
use crate::ruby::tree::Pattern;

impl Converter<'_> {
    pub(super) fn pattern(&self, node: &prism::Node) -> Pattern {
        self.nested(node, || self.compound_pattern(node)).flatten().unwrap_or_else(|| Pattern::Value(self.node(node)))
    }

    fn compound_pattern(&self, node: &prism::Node) -> Option<Pattern> {
        let guarded = |statements: Option<prism::StatementsNode>, guard: prism::Node| {
            let pattern = Box::new(self.pattern(&statements?.body().first()?));
            Some(Pattern::Guarded { pattern, guard: self.node(&guard) })
        };
        let all = |nodes: prism::NodeList| nodes.iter().map(|node| self.pattern(&node)).collect::<Vec<_>>();
        Some(if let Some(branch) = node.as_if_node() {
            guarded(branch.statements(), branch.predicate())?
        } else if let Some(branch) = node.as_unless_node() {
            guarded(branch.statements(), branch.predicate())?
        } else if let Some(array) = node.as_array_pattern_node() {
            Pattern::Array {
                items: [all(array.requireds()), all(array.posts())].concat(),
                rest: array.rest().is_some(),
            }
        } else if let Some(find) = node.as_find_pattern_node() {
            Pattern::Array { items: all(find.requireds()), rest: true }
        } else if let Some(hash) = node.as_hash_pattern_node() {
            let pairs = hash.elements().iter().filter_map(|pair| pair.as_assoc_node()).map(|pair| {
                (self.node(&pair.key()).text().unwrap_or_default().to_owned(), self.pattern(&pair.value()))
            });
            Pattern::Hash(pairs.collect())
        } else if let Some(either) = node.as_alternation_pattern_node() {
            Pattern::Either(vec![self.pattern(&either.left()), self.pattern(&either.right())])
        } else if let Some(capture) = node.as_capture_pattern_node() {
            Pattern::Named(Box::new(self.pattern(&capture.value())), self.name(capture.target().name()))
        } else if let Some(target) = node.as_local_variable_target_node() {
            Pattern::Binding(self.name(target.name()))
        } else if let Some(implicit) = node.as_implicit_node() {
            self.pattern(&implicit.value())
        } else if let Some(pin) = node.as_pinned_variable_node() {
            Pattern::Pin(self.node(&pin.variable()))
        } else if let Some(pin) = node.as_pinned_expression_node() {
            Pattern::Pin(self.node(&pin.expression()))
        } else {
            self.pattern(&node.as_parentheses_node()?.body()?)
        })
    }
}
