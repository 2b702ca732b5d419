//! A method that calls itself on a part of its input gets, for that part, an input which it is known to accept.

use super::Hunt;
use crate::code::Expr;
use crate::probe::{Raised, Reply};
use crate::search::cost;
use crate::search::knowledge::Knowledge;
use crate::search::program::Program;
use itertools::Itertools;

const MOST_SCIONS: usize = 2;
/// As many as the node of an `if` has.
const MOST_CHILDREN: usize = 3;

/// What says which kind of node this is stays: the first symbol of a list, or a text under a key.
fn grafted(stock: &Expr, scion: &Expr) -> Vec<Expr> {
    match stock {
        Expr::Array(items) => {
            let kind = &items[..usize::from(items.first().is_some_and(|first| first.text().is_some()))];
            (1..=MOST_CHILDREN).map(|count| Expr::Array([kind, &vec![scion.clone(); count]].concat())).collect()
        }
        Expr::Hash(pairs) => {
            let child = |(key, old): &(Expr, Expr)| match old {
                Expr::Array(_) => (key.clone(), Expr::Array(vec![scion.clone()])),
                Expr::Hash(_) | Expr::Nil => (key.clone(), scion.clone()),
                _ => (key.clone(), old.clone()),
            };
            vec![Expr::Hash(pairs.iter().map(child).collect())]
        }
        _ => Vec::new(),
    }
}

/// Whether a line on the way to the error has called a method that was already running.
fn is_within_itself(knowledge: &Knowledge, error: &Raised) -> bool {
    let mut running = Vec::new();
    error.trail.iter().any(|(file, line, called)| {
        running.extend(knowledge.method_at(Some((*file, *line))).map(|id| &knowledge.index.methods[id].name));
        called.as_ref().is_some_and(|name| running.contains(&name))
    })
}

impl Hunt {
    /// For a program that has failed in a call of a method from within itself.
    pub(super) fn grafts(&self, knowledge: &Knowledge, program: &Program, reply: &Reply) -> Vec<Program> {
        let mut found = Vec::new();
        let is_recursive = reply.hits.repeats_a_method()
            && reply.error.as_ref().is_some_and(|error| is_within_itself(knowledge, error));
        for (at, arg) in program.args.iter().enumerate().filter(|_| is_recursive) {
            let accepted = self.entries.iter().filter(|it| it.is_sound && !it.raised);
            let scions = accepted.filter_map(|entry| entry.program.arg(&arg.name));
            let scions = scions.filter(|it| std::mem::discriminant(*it) == std::mem::discriminant(&arg.value));
            for scion in scions.unique().sorted_by_key(|it| cost::size(it)).take(MOST_SCIONS) {
                found.extend(grafted(&arg.value, scion).into_iter().map(|value| {
                    let mut changed = program.clone();
                    changed.args[at].value = value;
                    changed
                }));
            }
        }
        found
    }
}
