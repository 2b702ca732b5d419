//! The exit status of the last command, for code that reads it from `$?`.

use crate::code::Expr;
use crate::probe::Reply;
use crate::search::invent::Inventor;
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, Stub};

/// Whatever an earlier example has left in `$?` is still there, so a program that may read it must set it.
pub fn lacks_status(knowledge: &Knowledge, program: &Program, reply: &Reply) -> bool {
    match program.stubs.iter().find(|stub| stub.is_exiting()) {
        Some(stub) => !matches!(stub.answer, Expr::Int(0..=255)),
        None if knowledge.status_readers.is_empty() => false,
        None => knowledge.goals.entered(reply.hits.goals()).any(|method| knowledge.status_readers.contains(&method)),
    }
}

impl Inventor<'_> {
    /// The program with a command that has failed, where it has one that has not.
    pub fn with_failed_command(&self, program: &Program) -> Option<Program> {
        let at = program.stubs.iter().position(|stub| *stub == Stub::exiting(0))?;
        Some(program.with_stub_giving(at, Expr::Int(1)))
    }
}
