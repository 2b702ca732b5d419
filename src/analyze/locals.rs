//! Words for a local variable whose value traces back to nothing that has a name.

use super::terms::{Term, spelled_out};
use crate::english::is_among;
use crate::ruby::{Call, Kind, MethodDef, Node};

/// A name with one of these words says too little of what it holds.
const VAGUE: &str = "result value temp data object obj item element entry match matches found returned current curr cur other \
    string str text output input first last next prev index list array hash args opts options klass line char part parts rest";

/// The variable's own name, where that says something and it has this one value throughout the method.
pub fn term(method: &MethodDef, name: &str, value: &Node) -> Option<Term> {
    let is_sought = value.call().is_some_and(Call::is_finder);
    let is_computed = value.call().is_some_and(|call| call.name != "new");
    (is_telling(name) && is_computed && changes(method, name, is_sought) == 1)
        .then(|| Term { is_sought, ..Term::named(spelled_out(name)) })
}

/// The same for what another object gives to a block.
pub fn yielded(method: &MethodDef, name: &str) -> Option<Term> {
    (is_telling(name) && changes(method, name, true) == 0).then(|| Term::named(spelled_out(name)))
}

fn is_telling(name: &str) -> bool {
    let is_word = |word: &str| {
        let is_spoken = word.chars().all(|c| c.is_ascii_lowercase()) && word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        is_spoken && !is_among(VAGUE, word)
    };
    name.len() > 3 && name.split('_').all(is_word)
}

/// How often it is assigned, added to or taken from. What has been found stays that one thing, whatever it is told to do.
fn changes(method: &MethodDef, name: &str, is_sought: bool) -> usize {
    let (is_it, mut changes) = (|node: &Node| node.variable() == Some(name), 0);
    let is_changing =
        |message: &str| matches!(message, "<<" | "push" | "shift" | "pop") || message.ends_with('!') && !is_sought;
    method.body().into_iter().for_each(|body| {
        body.walk(&mut |node| {
            changes += usize::from(match &node.kind {
                Kind::Assign { target, .. } => is_it(target),
                Kind::Destructure { targets, .. } => targets.iter().any(is_it),
                Kind::Call(call) => call.args.len() < 2 && is_changing(&call.name) && call.receiver.iter().any(is_it),
                _ => false,
            })
        })
    });
    changes
}
