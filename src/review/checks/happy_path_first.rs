//! A reader wants to know what a method is for before how it fails.
//!
//! ```ruby
//! context 'when the ticket is invalid'  # should come second
//! context 'when the ticket is valid'
//! ```

use super::{Check, Diagnostic, Item, Role, Spec, contexts, title};
use crate::ruby::Node;

pub const CHECK: Check = Check { id: "happy-path-first", summary: "The happy path comes before the edge cases." };

const FAILURES: [&str; 8] =
    ["invalid", "insufficient", "unauthorized", "unauthenticated", "forbidden", "expired", "fails", "malformed"];
/// "Not empty" is often the happy path, so a negation counts only before one of these.
const SUCCESSES: [&str; 11] = [
    "valid",
    "sufficient",
    "enough",
    "authorized",
    "authenticated",
    "allowed",
    "permitted",
    "verified",
    "found",
    "logged",
    "signed",
];

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let misplaced = |group| {
        let contexts = contexts(group);
        let (first, later) = contexts.split_first().filter(|(first, _)| is_failure(first))?;
        let happy = later.iter().find(|sibling| !is_failure(sibling))?;
        let message = format!("the edge case `{}` comes before the happy path", title(first));
        Some(spec.warning(first.node, message, format!("put `{}` first", title(happy))))
    };
    spec.groups().into_iter().filter_map(misplaced).collect()
}

fn is_failure(context: &Item) -> bool {
    let words: Vec<&str> = title(context).split(|letter: char| !letter.is_alphanumeric()).collect();
    let names_a_failure = words.iter().enumerate().any(|(position, word)| {
        let is_negated = position > 0 && words[position - 1] == "not";
        if is_negated { SUCCESSES.contains(word) } else { FAILURES.contains(word) }
    });
    names_a_failure || only_raises(context)
}

/// Whether each leaf in it expects an error. A leaf's other examples may say what does not change.
fn only_raises(group: &Item) -> bool {
    let expects_an_error = |node: &Node| {
        let matcher = node.call().filter(|call| call.name == "to").and_then(|call| call.args.first()?.call());
        matcher.is_some_and(|matcher| matches!(matcher.name.as_str(), "raise_error" | "raise_exception"))
    };
    let mut children = group.with_role(Role::Group).peekable();
    if children.peek().is_some() {
        return children.all(only_raises);
    }
    group.with_role(Role::Example).any(|example| example.node.any(&expects_an_error))
        || group.with_role(Role::Inclusion).any(|inclusion| title(inclusion).contains("raises"))
}
