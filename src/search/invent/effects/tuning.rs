//! Constants that come from `ENV` or the platform while the code loads. No stub of those reaches them, so they get their own.

use super::Callers;
use crate::code::Expr;
use crate::probe::Reply;
use crate::search::invent::Inventor;
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, Stub};

const MOST_VALUES: usize = 6;

/// Whether another value of the variable could have given the one in place of the other.
fn is_alike(usual: &Expr, value: &Expr) -> bool {
    let is_text = |value: &Expr| matches!(value, Expr::Str(_));
    match (usual, value) {
        (Expr::Nil, _) => is_text(value),
        (Expr::Array(_), Expr::Array(items)) => items.iter().all(is_text),
        _ => std::mem::discriminant(usual) == std::mem::discriminant(value),
    }
}

/// Whether the constant could have this value, and no module would keep it.
pub fn is_tunable(knowledge: &Knowledge, stub: &Stub, reply: &Reply) -> bool {
    let could_be = match stub.constant().and_then(|path| knowledge.tuned.usual(path)) {
        Some(usual) if *usual == stub.answer => return true,
        Some(usual) => is_alike(usual, &stub.answer),
        None => super::versions::is_release(stub),
    };
    could_be && !Callers::entered(knowledge, reply).keep_answer()
}

impl Inventor<'_> {
    /// The program with each that the methods in focus name, as it is, as they spell it and as it might be.
    pub fn with_tuning(&self, program: &Program) -> Vec<Program> {
        let (knowledge, mut stubs) = (self.knowledge, Vec::new());
        for constant in knowledge.tuned.named_by(&self.focus) {
            let (usual, readers) = (constant.as_it_is(), self.focus.iter().filter(|it| constant.is_named_by(**it)));
            let literals = readers.flat_map(|method| &knowledge.literals[*method]);
            let alike = literals.filter(|it| it.is_scalar() && is_alike(&usual.answer, it)).take(MOST_VALUES);
            stubs.extend(alike.map(|value| Stub { answer: value.clone(), ..usual.clone() }));
            stubs.extend([constant.otherwise(), usual]);
        }
        stubs.into_iter().filter_map(|stub| program.with_stub(stub)).collect()
    }
}
