//! An empty or a missing value is of the kind that its siblings have: `''` beside a text, and `nil` beside all but a flag.

use super::invent::roles;
use super::program::{Program, position_in};
use super::shrink::Shrinker;
use crate::code::Expr;
use crate::probe::Reply;

/// What a person would put for `value`, where the anchor has `usual`.
fn blank_beside(value: &Expr, usual: &Expr) -> Option<Expr> {
    let blanks = [Expr::str(""), Expr::Array(Vec::new()), Expr::Hash(Vec::new())];
    let is_alike = |blank: &&Expr| std::mem::discriminant(*blank) == std::mem::discriminant(usual);
    match (value, usual) {
        (_, Expr::Bool(_) | Expr::Nil) => None,
        (Expr::Bool(false), _) => Some(Expr::Nil),
        _ => blanks.iter().find(is_alike).filter(|blank| blanks.contains(value) && *blank != value).cloned(),
    }
}

impl Shrinker<'_, '_> {
    pub(super) fn with_fitting_blanks(&mut self, mut best: (Program, Reply), anchor: &Program) -> (Program, Reply) {
        let (parts, usual, mut changes) = (best.0.parts(), roles(anchor), Vec::new());
        for (role, value) in roles(&best.0) {
            let blank = usual.iter().find(|(other, _)| *other == role).and_then(|(_, it)| blank_beside(value, it));
            changes.extend(position_in(&parts, value).zip(blank));
        }
        for (at, blank) in changes {
            let keeps = |_: &Program, reply: &Reply| reply.hits == best.1.hits && reply.class == best.1.class;
            let found = self.first(&[best.0.with_part(at, blank)], &keeps);
            best = found.unwrap_or(best);
        }
        best
    }
}
