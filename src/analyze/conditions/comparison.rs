//! An order between two values: `subtotal >= 1000` is "subtotal is at least 1000".

use super::{Claim, Verb};
use crate::analyze::terms::Scope;
use crate::metadata::CharacteristicKind;
use crate::ruby::{Kind, Node};

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call().filter(|call| call.ancestor_asked().is_none())?;
    let (left, [right]) = (call.receiver.as_ref()?, call.args.as_slice()) else { return None };
    let mirrored =
        [("<", ">"), ("<=", ">="), (">", "<"), (">=", "<=")].into_iter().find(|(name, _)| *name == call.name)?;
    let (subject, operator, bound) = match scope.term(left) {
        Some(subject) => (subject, mirrored.0, right),
        None => (scope.term(right)?, mirrored.1, left),
    };
    let limit = scope.operand(bound)?;
    let is_of_time = !subject.is_worked_out && (is_moment(&subject.words) || is_moment(&limit));
    let relation = |name: &str| match name {
        _ if !is_of_time => name.replace('_', " "),
        "below" => "before".into(),
        "above" => "after".into(),
        "at_least" => "not before".into(),
        _ => "not after".into(),
    };
    let side = |name: &'static str| (name, Verb::Is, format!("{} {limit}", relation(name)));
    let sides = match operator {
        "<" => [side("below"), side("at_least")],
        "<=" => [side("at_most"), side("above")],
        ">" => [side("above"), side("at_most")],
        _ => [side("at_least"), side("below")],
    };
    let threshold = match scope.resolved(bound).kind {
        Kind::Int(value) => Some((value as f64, operator.to_owned())),
        Kind::Float(value) => Some((value, operator.to_owned())),
        _ => None,
    };
    Some(Claim { threshold, ..Claim::new(subject, CharacteristicKind::Range, sides) })
}

fn is_moment(words: &str) -> bool {
    matches!(words.rsplit(' ').next(), Some("at" | "on" | "date" | "today" | "now" | "deadline"))
        || words == "current time"
}
