//! One thing inside another: `ROLES.include?(role)`, `options.key?(:limit)`.

use super::{Claim, equality};
use crate::analyze::terms::Scope;
use crate::english;
use crate::ruby::{Kind, Node};

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call()?;
    let (whole, part) = match (call.name.as_str(), call.receiver.as_ref()?, call.args.as_slice()) {
        ("include?" | "member?" | "cover?" | "key?" | "has_key?", whole, [part]) => (whole, part),
        ("[]", whole, [part]) if whole.constant().is_some_and(|path| path != "ENV") => (whole, part),
        ("in?", part, [whole]) => (whole, part),
        ("between?", subject, [low, high]) => {
            return Some(Claim::is(
                scope.term(subject)?,
                &format!("between {} and {}", scope.operand(low)?, scope.operand(high)?),
            ));
        }
        _ => return None,
    };
    if let Some(subject) = scope.term(whole) {
        return Some(match (call.name.ends_with("key?"), scope.key(part), scope.term(part)) {
            (true, Some(key), _) => Claim::does(subject, "have", &format!("the key {key}")),
            (true, None, Some(key)) => Claim::is(key, &format!("a key of {}", subject.words)),
            _ => Claim::does(subject, "include", &scope.operand(part)?),
        });
    }
    let subject = scope.term(part)?;
    match &scope.resolved(whole).kind {
        Kind::Array(items) if items.len() <= 4 || whole.constant().is_none() => {
            equality::matched_by(scope, &subject, items)
        }
        Kind::Range { .. } => Some(Claim::is(subject, &equality::described(scope, whole)?)),
        _ => Some(Claim::is(subject, &format!("among the {}", english::class_noun(whole.constant()?)))),
    }
}
