//! The branches in which a validation notes what is wrong and goes on. Its happy path takes none of them.

use super::Knowledge;
use crate::english::is_among;
use crate::goals::{GoalId, Goals, Place};
use crate::probe::Trace;
use crate::ruby::{Index, Kind, Node};
use std::collections::BTreeSet;

const WORDS: &str = "error errors problem problems issues failures violation violations offenses missing invalid";

impl Knowledge<'_> {
    pub fn complaints_in(&self, trace: &Trace) -> Vec<GoalId> {
        self.complaints.iter().copied().filter(|goal| trace.has(*goal)).collect()
    }
}

pub fn all(index: &Index, goals: &Goals) -> BTreeSet<GoalId> {
    let mut found = BTreeSet::new();
    for (method, body) in index.methods.iter().filter_map(|method| Some((method, method.body()?))) {
        body.walk(&mut |node| {
            let Kind::If { test, then, otherwise } = &node.kind else { return };
            let arms = [then, otherwise].into_iter().zip(0..);
            let complaining = arms.filter(|(arm, _)| arm.iter().flat_map(|it| it.statements()).any(complains));
            found.extend(complaining.filter_map(|(_, outcome)| goals.find(method.file, Place::test(test), outcome)));
        });
    }
    found
}

/// As `errors << text`, `errors[:name] = text` and `add_error(text)` do.
fn complains(line: &Node) -> bool {
    let is_named = |name: &str| name.split(['@', '_', '!']).any(|word| !word.is_empty() && is_among(WORDS, word));
    let is_list = |node: &Node| node.variable().or(node.call().map(|it| it.name.as_str())).is_some_and(is_named);
    line.call().filter(|call| !call.args.is_empty()).is_some_and(|call| match &call.receiver {
        Some(list) => list.any(&is_list),
        None => is_named(&call.name),
    })
}
