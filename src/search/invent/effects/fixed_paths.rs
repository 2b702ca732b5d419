//! What the machine has at an absolute path that stands in the code is stated by a stub, as another machine differs.

use super::Callers;
use crate::code::Expr;
use crate::probe::Reply;
use crate::search::invent::documents;
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, Stub};
use crate::search::stubs::yielding;

/// As `/etc` is. A shorter text starts too many paths by chance.
const SHORTEST: usize = 4;
const MOST_PATHS: usize = 6;

/// The first look at a path that starts with a text in the code.
fn first_look<'r>(callers: &Callers, reply: &'r Reply) -> Option<&'r (String, String, String)> {
    let texts = || callers.methods.iter().flat_map(|id| &callers.knowledge.literals[*id]).filter_map(Expr::text);
    reply.looks.iter().find(|(.., path)| texts().any(|text| text.len() >= SHORTEST && path.starts_with(text)))
}

pub fn looks_at_fixed_path(knowledge: &Knowledge, reply: &Reply) -> bool {
    !reply.looks.is_empty() && first_look(&Callers::entered(knowledge, reply), reply).is_some()
}

/// The program with the file there, and with it missing.
pub(super) fn stubbing(callers: &Callers, program: &Program, reply: &Reply) -> Vec<Program> {
    let has_room = program.stubs.iter().filter(|stub| stub.is_on_files()).count() < MOST_PATHS;
    let Some((class, name, path)) = first_look(callers, reply).filter(|_| has_room) else { return Vec::new() };
    let text = documents::sample(callers.knowledge, &callers.methods).unwrap_or(Expr::str("hello world\n"));
    let missing = Expr::function("raise", [Expr::constant("Errno::ENOENT")]);
    let (answers, rest) = match name.as_str() {
        "read" | "binread" => (vec![text, missing], None),
        "readlines" => (vec![Expr::Array(vec![text]), missing], None),
        _ if name.ends_with('?') => (vec![Expr::Bool(true), Expr::Bool(false)], None),
        _ => {
            let contents = opened(callers, name, text);
            (contents.into_iter().chain([missing]).collect(), Some(Expr::function("any_args", [])))
        }
    };
    let passing = Stub::passing(Expr::constant(class), name);
    let usual = program.with_stub(passing.clone()).unwrap_or_else(|| program.clone());
    let given: Vec<Expr> = [Expr::str(path)].into_iter().chain(rest).collect();
    let stubs = answers.into_iter().map(|answer| Stub { answer, given: given.clone(), ..passing.clone() });
    stubs.filter(Stub::is_on_files).filter_map(|stub| usual.with_stub(stub)).collect()
}

/// What stands for a file that is read through a stream, or line by line.
fn opened(callers: &Callers, name: &str, text: Expr) -> Option<Expr> {
    let has_block = callers.calls().iter().any(|call| call.name == name && call.block.is_some());
    let stream = Expr::constant("StringIO").send("new", [text.clone()]);
    match name {
        "open" if has_block => Some(yielding(vec![stream], None)),
        "open" | "new" => Some(stream),
        "foreach" if has_block => Some(yielding(vec![text], None)),
        _ => None,
    }
}
