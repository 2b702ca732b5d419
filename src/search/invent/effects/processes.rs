//! What `Open3` gives for a command that succeeds, and for one that fails.

use super::Callers;
use super::answers::double;
use crate::code::Expr;
use crate::search::stub_inputs::REPLY;
use crate::search::stubs::{named, yielding};

/// Above any id that a system gives out, should the code come to signal it.
pub(super) const NO_PROCESS: i64 = 9_999_999;

pub(super) fn captured(name: &str, succeeds: bool) -> Expr {
    let errors = (name == "capture3").then(|| complaint(succeeds));
    Expr::Array([output(succeeds)].into_iter().chain(errors).chain([status(succeeds)]).collect())
}

impl Callers<'_> {
    /// The streams and the waiting thread of `popen3` and its like. A block gets as many as it takes.
    pub(super) fn pipes(&self, name: &str, succeeds: bool) -> Expr {
        let stream = |text: Option<Expr>| Expr::constant("StringIO").send("new", text);
        let answers = [("value", status(succeeds)), ("join", Expr::Nil), ("pid", Expr::Int(NO_PROCESS))];
        let waiter = double("Process::Waiter", answers.into_iter().filter(|(message, _)| self.sends(message)));
        let mut all = vec![stream(None), stream(Some(named(REPLY, output(succeeds))))];
        all.extend((name == "popen3").then(|| stream(Some(complaint(succeeds)))));
        all.push(named("waiter", waiter));
        let mut calls = self.calls_on("Open3").into_iter().filter(|call| call.name == name);
        let Some((params, _)) = calls.find_map(|call| call.literal_block()) else { return Expr::Array(all) };
        all.truncate(params.len());
        yielding(all, None)
    }
}

fn output(succeeds: bool) -> Expr {
    Expr::str(if succeeds { "yes\n" } else { "" })
}

fn complaint(succeeds: bool) -> Expr {
    Expr::str(if succeeds { "" } else { "it failed" })
}

fn status(succeeds: bool) -> Expr {
    let answers = [("success?", Expr::Bool(succeeds)), ("exitstatus", Expr::Int(i64::from(!succeeds)))];
    named("status", double("Process::Status", answers))
}
