//! Whether there is a value at all: `wallet.nil?`, `if coupon`, `block_given?`.

use super::{Claim, Verb};
use crate::analyze::terms::{Scope, Term};
use crate::metadata::CharacteristicKind;
use crate::ruby::Node;

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    if let Some(command) = crate::analyze::commands::run_by(atom) {
        return Some(Claim::does(command, "succeed", ""));
    }
    match atom.call().map(|call| (call.name.as_str(), call.receiver.as_ref())) {
        Some(("nil?", Some(subject))) => Some(of(scope.term(subject)?, "present", "nil").negated()),
        Some(("blank?", Some(subject))) => Some(of(scope.term(subject)?, "present", "blank").negated()),
        Some(("present?" | "presence", Some(subject))) => Some(of(scope.term(subject)?, "present", "blank")),
        Some(("block_given?", _)) => Some(of(Term::named("a block".into()), "given", "not given")),
        _ => scope
            .term(atom)
            .map(|it| if it.is_sought { of(it, "found", "not found") } else { of(it, "set", "not set") }),
    }
}

pub fn of(subject: Term, present: &str, absent: &str) -> Claim {
    Claim::new(
        subject,
        CharacteristicKind::Presence,
        [("present", Verb::Is, present.into()), ("nil", Verb::Is, absent.into())],
    )
}
