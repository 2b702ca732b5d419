//! Small changes that a good spec notices. All are compiled in, and `$__m` says which one is on.

use super::GoalId;
use crate::ruby::{FileId, Kind, MethodId, Node};

#[derive(Clone, Debug)]
pub struct Mutant {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    pub replacement: String,
    pub method: MethodId,
    /// A goal that every run which reaches this mutant has met.
    pub gate: GoalId,
}

pub fn swapped_operator(name: &str) -> Option<&'static str> {
    const PAIRS: [(&str, &str); 5] = [("==", "!="), ("<", "<="), (">", ">="), ("+", "-"), ("*", "/")];
    PAIRS.iter().find_map(|(a, b)| (name == *a).then_some(*b).or((name == *b).then_some(*a)))
}

pub fn changed_literal(node: &Node) -> Option<String> {
    match node.kind {
        Kind::Int(value) => Some(value.checked_add(1)?.to_string()),
        Kind::Bool(value) => Some((!value).to_string()),
        _ => None,
    }
}

/// Whether a statement is there for its effect, so that dropping it should show.
pub fn is_droppable(statement: &Node) -> bool {
    match &statement.kind {
        Kind::Call(call) => call.literal_block().is_none(),
        Kind::Assign { target, operator, .. } if operator.is_empty() => {
            target.variable().is_some_and(|name| name.starts_with('@'))
        }
        Kind::Assign { operator, .. } => operator != "||" && operator != "&&",
        _ => false,
    }
}
