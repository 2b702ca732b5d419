//! The words and the example for a witness that goes on to use what its call has made.

use super::bindings::{Bindings, reference};
use super::nouns::noun;
use super::rows;
use crate::code::{Call, Expr};
use crate::english;
use crate::search::{Prepared, RESULT};

/// "the result is called with 5", "the new method active? is called after active is set to true".
pub fn clause(sequel: &Expr) -> Option<String> {
    if let Some(event) = rows::event(sequel) {
        return Some(event);
    }
    let call = sequel.call()?;
    let given = |call: &Call| english::list(&call.args.iter().map(|arg| noun(&arg.value)).collect::<Vec<_>>(), "and");
    match call.name.as_str() {
        "first" if is_on_result(sequel) => return Some("the result is iterated".into()),
        "[]" if is_on_result(sequel) => return Some(format!("the result is asked for {}", given(call))),
        "parse" if is_on_result(sequel) => {
            let mut words = Vec::new();
            call.args.iter().for_each(|arg| arg.value.walk(&mut |part| words.extend(part.text())));
            let line = if words.is_empty() { "nothing".into() } else { noun(&Expr::Str(words.join(" "))) };
            return Some(format!("the result parses {line}"));
        }
        _ => {}
    }
    let mut clause = format!("{} is called", name(sequel));
    if !call.args.is_empty() {
        clause += &format!(" with {}", given(call));
    }
    for writer in call.receiver.iter().filter_map(Prepared::of).flat_map(|prepared| prepared.calls) {
        clause += &format!(" after {} is set to {}", english::words(&writer.name), given(&writer));
    }
    Some(clause)
}

/// The text and the body of an example that was written as if `spelled` were the subject.
pub fn example(sequel: &Expr, subject: &str, (text, mut body): (String, Vec<Expr>)) -> (String, Vec<Expr>) {
    if is_on_result(sequel) {
        let (kind, verb) = match sequel.call().map(|call| call.name.as_str()) {
            Some("first") => ("an enumerator", "gives"),
            Some("[]") => ("a hash", "gives"),
            Some("parse") => ("a parser", "returns"),
            _ => ("a proc", "returns"),
        };
        return (format!("returns {kind} that {}", text.replacen("returns", verb, 1)), body);
    }
    body.splice(..0, (!sequel.mentions(RESULT)).then(|| Expr::name(subject)));
    if rows::event(sequel).is_some() {
        return (format!("then {}", text.replacen("returns", "gives", 1)), body);
    }
    (format!("defines {}, which {text}", sequel.call().map_or("", |call| &call.name)), body)
}

/// With the spec's names in it.
pub fn spelled(sequel: &Expr, subject: &str, bindings: &Bindings) -> Expr {
    let mut spelled = sequel.clone();
    spelled.rewrite(&mut |part| match part {
        Expr::Name(name) if name == RESULT => *part = Expr::name(subject),
        Expr::Name(name) if bindings.watched.contains_key(name) => *part = reference(&bindings.watched[name]),
        _ => {}
    });
    spelled
}

fn name(sequel: &Expr) -> String {
    match sequel.call() {
        Some(call) if !is_on_result(sequel) => format!("the new method {}", call.name),
        _ => "the result".into(),
    }
}

fn is_on_result(sequel: &Expr) -> bool {
    sequel.call().is_some_and(|call| call.receiver == Some(Expr::name(RESULT)))
}
