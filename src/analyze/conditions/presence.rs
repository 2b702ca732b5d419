//! Whether there is a value at all: `wallet.nil?`, `if coupon`, `block_given?`.

use super::{Claim, Verb};
use crate::analyze::terms::{Scope, Term};
use crate::english;
use crate::metadata::CharacteristicKind;
use crate::ruby::Node;

/// Commands whose answer says whether they worked.
const ATTEMPTS: &str = "save update destroy set setnx acquire try_lock deliver publish";

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    if let Some(attempt) = crate::analyze::commands::run_by(atom).or_else(|| attempt(scope, atom)) {
        return Some(Claim::does(attempt, "succeed", ""));
    }
    match atom.call().map(|call| (call.name.as_str(), call.receiver.as_ref())) {
        Some(("nil?", Some(subject))) => Some(of(scope.term(subject)?, "present", "nil").negated()),
        Some(("blank?", Some(subject))) => Some(of(scope.term(subject)?, "present", "blank").negated()),
        Some(("present?" | "presence", Some(subject))) => Some(of(scope.term(subject)?, "present", "blank")),
        Some(("block_given?", _)) => Some(of(Term::named("a block".into()), "given", "not given")),
        _ => scope
            .term(atom)
            .or_else(|| keyed(scope, atom))
            .map(|it| if it.is_sought { of(it, "found", "not found") } else { of(it, "set", "not set") }),
    }
}

/// `booking.save` is "booking save".
fn attempt(scope: &Scope, atom: &Node) -> Option<Term> {
    let call = atom.call().filter(|call| english::is_among(ATTEMPTS, &call.name) && scope.stubbed(call).is_none())?;
    let owner = scope.term(call.receiver.as_ref().filter(|_| !call.is_on_self())?)?;
    Some(Term { setup: owner.setup, ..Term::named(format!("{} {}", owner.words, english::words(&call.name))) })
}

/// `redis.sismember('banned', user)` is "redis sismember for banned".
fn keyed(scope: &Scope, atom: &Node) -> Option<Term> {
    let call = atom.call().filter(|call| crate::code::is_identifier(&call.name) && call.block.is_none())?;
    let key = call.args.first()?.text().filter(|key| crate::code::is_identifier(key))?;
    let owner = scope.term(call.receiver.as_ref()?)?;
    let words = format!("{} {} for {}", owner.words, english::words(&call.name), english::words(key));
    Some(Term { setup: owner.setup, is_entry: true, ..Term::named(words) })
}

pub fn of(subject: Term, present: &str, absent: &str) -> Claim {
    Claim::new(
        subject,
        CharacteristicKind::Presence,
        [("present", Verb::Is, present.into()), ("nil", Verb::Is, absent.into())],
    )
}
