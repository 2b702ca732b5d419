//! What stands for a thread that the code starts.

use super::Callers;
use super::answers::double;
use crate::code::Expr;
use crate::search::stubs::{named, running, yielding};

/// What code tells a thread, and does not look at the answer to.
const COMMANDS: [&str; 6] = ["join", "kill", "name=", "priority=", "abort_on_exception=", "report_on_exception="];

impl Callers<'_> {
    /// One that runs its block at once, and one that never does, unless its value is waited for.
    pub(super) fn threads(&self, starter: &str) -> Vec<Expr> {
        let is_sent = |name: &str| self.sends_or_passes(name);
        let has_arguments = self.calls_on("Thread").iter().any(|call| call.name == starter && !call.args.is_empty());
        let idle = named("thread", double("Thread", []));
        if !is_sent("value") && !has_arguments {
            return vec![yielding(Vec::new(), Some(idle.clone())), idle];
        }
        let answers = COMMANDS.map(|name| (name, Expr::Nil)).into_iter().chain([("alive?", Expr::Bool(false))]);
        let answers = answers.filter(|(name, _)| is_sent(name));
        let running = running(|result| double("Thread", [("value", result)].into_iter().chain(answers)));
        [running].into_iter().chain((!is_sent("value")).then_some(idle)).collect()
    }
}
