//! An empty or a missing value is of the kind that its siblings have: `''` beside a text, and `nil` beside all but a flag.

use super::program::Program;
use super::shrink::Shrinker;
use crate::code::{Arg, Expr};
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

/// Those of the call, and of what builds its receiver.
fn arguments(program: &Program) -> [&[Arg]; 2] {
    [&program.args, program.receiver.as_ref().and_then(Expr::call).map_or(&[], |call| &call.args)]
}

impl Shrinker<'_, '_> {
    pub(super) fn with_fitting_blanks(&mut self, mut best: (Program, Reply), anchor: &Program) -> (Program, Reply) {
        let (parts, mut changes) = (best.0.parts(), Vec::new());
        for (own, usual) in arguments(&best.0).into_iter().zip(arguments(anchor)) {
            for arg in own.iter().filter(|arg| !arg.name.is_empty()) {
                let blank =
                    usual.iter().find(|it| it.name == arg.name).and_then(|it| blank_beside(&arg.value, &it.value));
                changes.extend(parts.iter().position(|part| std::ptr::eq(*part, &arg.value)).zip(blank));
            }
        }
        for (at, blank) in changes {
            let keeps = |_: &Program, reply: &Reply| reply.hits == best.1.hits && reply.class == best.1.class;
            let found = self.first(&[best.0.with_part(at, blank)], &keeps);
            best = found.unwrap_or(best);
        }
        best
    }
}
