//! Constants that come from `ENV` while the code loads. No stub of `ENV` reaches them, so they are stubbed themselves.

use super::Callers;
use crate::code::Expr;
use crate::probe::Reply;
use crate::search::invent::Inventor;
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, Stub};

/// Whether some value of the variable could have given the constant this one, and no module would keep it.
pub fn is_tunable(knowledge: &Knowledge, stub: &Stub, reply: &Reply) -> bool {
    let Some(usual) = stub.constant().and_then(|path| knowledge.tuned.usual(path)) else { return false };
    let is_text = |value: &Expr| matches!(value, Expr::Str(_));
    let is_alike = match (usual, &stub.answer) {
        (Expr::Nil, value) => is_text(value) || *value == Expr::Nil,
        (Expr::Array(_), Expr::Array(items)) => items.iter().all(is_text),
        (_, value) => std::mem::discriminant(usual) == std::mem::discriminant(value),
    };
    let callers = Callers::entered(knowledge, reply);
    *usual == stub.answer || is_alike && !callers.methods.iter().any(|method| callers.keeps_answer(*method))
}

impl Inventor<'_> {
    /// The program with each that the methods in focus name, as it is and as it might be.
    pub fn with_tuning(&self, program: &Program) -> Vec<Program> {
        let named = self.knowledge.tuned.named_by(&self.focus);
        named
            .into_iter()
            .flat_map(|it| [it.as_it_is(), it.otherwise()])
            .filter_map(|it| program.with_stub(it))
            .collect()
    }
}
