//! A step that is taken many times, for code that counts up to a limit.

use crate::code::{Block, Expr};

const TIMES: &str = "times";

pub fn repeating(step: Expr, count: i64) -> Expr {
    Expr::Int(count).send(TIMES, []).with_block(Block::of(step))
}

/// What a step does each time, and how often.
pub fn repetition(step: &Expr) -> (&Expr, i64) {
    let call = step.call().filter(|call| call.name == TIMES);
    match call.and_then(|call| Some((call.block.as_ref()?.body.first()?, call.receiver.as_ref()?))) {
        Some((once, Expr::Int(count))) => (once, *count),
        _ => (step, 1),
    }
}
