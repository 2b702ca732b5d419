//! Where the code has indexed a list by a word, or past its end.

use super::Inventor;
use super::feedback::replaced;
use crate::code::Expr;
use crate::probe::{Operands, Value};
use crate::search::program::Program;

const MAX_PLACES: usize = 2;
const LAST_INDEX: i64 = 11;

/// Programs with a change to each list of this length.
fn with_lists(program: &Program, length: usize, change: impl Fn(&[Expr]) -> Option<Expr>) -> Vec<Program> {
    let changed = program.parts().into_iter().enumerate().filter_map(|(at, part)| match part {
        Expr::Array(items) if items.len() == length => Some(program.with_part(at, change(items)?)),
        _ => None,
    });
    changed.take(MAX_PLACES).collect()
}

impl Inventor<'_> {
    /// Programs in which the last such look-up finds something. The list may be the fields of a text.
    pub fn with_index_met(&self, program: &Program, operands: &[Operands]) -> Vec<Program> {
        let is_indexing = |tap: usize| matches!(self.knowledge.goals.taps[tap].name.as_str(), "[]" | "fetch" | "dig");
        let missed = operands.iter().rev().find_map(|(tap, left, right)| match (left, right.literal()?) {
            (Value::Array(_), _) if !is_indexing(*tap) => None,
            (Value::Array(items), key) if key.text().is_some() => Some((items.len(), key)),
            (Value::Array(items), key @ Expr::Int(at)) if at >= items.len() as i64 => Some((items.len(), key)),
            _ => None,
        });
        match missed {
            Some((length, key @ Expr::Int(at @ ..=LAST_INDEX))) => {
                let longer = with_lists(program, length, |items| {
                    let more = std::iter::repeat(items.last()?);
                    Some(Expr::Array(items.iter().chain(more).take(at as usize + 1).cloned().collect()))
                });
                let is_given = at > 0 && program.args.iter().any(|arg| arg.value == key);
                let first = if is_given { replaced(program, &key, &Expr::Int(0)) } else { longer };
                [first, self.with_fields(program, &Expr::Int(length as i64), &Expr::Int(at + 1))].concat()
            }
            Some((length, key)) if key.text().is_some() => {
                with_lists(program, length, |items| Some(Expr::Hash(vec![(key.clone(), items.first()?.clone())])))
            }
            _ => Vec::new(),
        }
    }
}
