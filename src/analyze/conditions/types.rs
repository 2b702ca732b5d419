//! What kind of object it is: `value.is_a?(Hash)`, `value.respond_to?(:each)`.

use super::{Claim, equality};
use crate::analyze::terms::Scope;
use crate::english;
use crate::ruby::Node;

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call()?;
    let subject = || call.receiver.as_ref().map_or(Some(scope.itself()), |receiver| scope.term(receiver));
    match (call.name.as_str(), call.args.first()?) {
        ("is_a?" | "kind_of?" | "instance_of?", class) => {
            let is_own = class.call().is_some_and(|inner| inner.name == "class" && inner.is_on_self());
            let path = if is_own { &scope.method.owner } else { class.constant()? };
            Some(Claim { picks_value: true, ..Claim::is(subject()?, &equality::class_words(path)) })
        }
        ("<" | "<=", _) => {
            let ancestor = english::class_name(call.ancestor_asked()?);
            Some(Claim::does(subject()?, "descend", &format!("from {ancestor}")))
        }
        ("respond_to?", name) if name.text().is_none() => {
            Some(Claim::does(subject()?, "respond", &format!("to {}", scope.operand(name)?)))
        }
        ("respond_to?", name) => Some(match name.text()? {
            "to_str" => Claim::is(subject()?, "string-like"),
            "to_ary" => Claim::is(subject()?, "array-like"),
            "to_hash" => Claim::is(subject()?, "hash-like"),
            "call" => Claim::is(subject()?, "callable"),
            "[]" => Claim::is(subject()?, "indexable"),
            name if english::words(name).is_empty() => {
                Claim::does(subject()?, "respond", &format!("to {}", english::quoted(name)))
            }
            name => Claim::does(subject()?, "respond", &format!("to {name}")),
        }),
        _ => None,
    }
}
