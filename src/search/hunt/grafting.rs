//! A method that calls itself on a part of its input gets, for that part, an input which it is known to accept.

use super::Hunt;
use crate::code::Expr;
use crate::probe::Reply;
use crate::search::cost;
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

impl Hunt {
    /// For a program that has failed in a call of a method from within itself.
    pub(super) fn grafts(&self, program: &Program, reply: &Reply) -> Vec<Program> {
        let mut found = Vec::new();
        for (at, arg) in
            program.args.iter().enumerate().filter(|_| reply.error.is_some() && reply.hits.repeats_a_method())
        {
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
