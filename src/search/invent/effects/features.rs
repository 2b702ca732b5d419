//! The other answer, for code that asks whether a library is there, or whether that has a constant or a method.

use super::Callers;
use super::libraries::{is_absent, is_foreign, with_constant};
use crate::code::Expr;
use crate::ruby::{Kind, Node};
use crate::search::invent::Inventor;
use crate::search::program::{Program, Stub};
use itertools::Itertools;

enum Question<'a> {
    Constant(String),
    /// A module, and a method of its own.
    Method(&'a str, &'a str),
}

fn question(node: &Node) -> Option<Question<'_>> {
    fn path(node: &Node) -> Option<&str> {
        node.bare().constant().map(|path| path.trim_start_matches("::"))
    }
    if let Kind::Defined(inner) = &node.kind {
        let holder = inner.bare().call().and_then(|call| call.receiver.as_ref());
        return path(holder.unwrap_or(inner)).map(|path| Question::Constant(path.to_owned()));
    }
    let call = node.call()?;
    match (path(call.receiver.as_ref()?)?, call.name.as_str(), call.args.first()?.text()?) {
        ("Object" | "Kernel", "const_defined?", name) => Some(Question::Constant(name.trim_start_matches("::").into())),
        (module, "const_defined?", name) => Some(Question::Constant(format!("{module}::{name}"))),
        (module, "respond_to?", name) if call.args.len() == 1 => Some(Question::Method(module, name)),
        _ => None,
    }
}

impl Inventor<'_> {
    /// The program with each absent constant that the code asks after. In isolation, also without what is there.
    pub fn with_other_features(&self, program: &Program) -> Vec<Program> {
        let methods = self.focus.iter().copied().sorted().dedup().collect();
        let (callers, mut questions) = (Callers { knowledge: self.knowledge, methods }, Vec::new());
        for body in callers.methods.iter().filter_map(|id| self.knowledge.index.methods[*id].body()) {
            body.walk(&mut |node| questions.extend(question(node)));
        }
        let (knowledge, may_take) = (self.knowledge, self.pool.is_isolating && !callers.keep_answer());
        let changed = |question: Question| match question {
            Question::Constant(path) if is_absent(knowledge, &path) => with_constant(&callers, program, &path),
            _ if !may_take => Vec::new(),
            Question::Constant(path)
                if knowledge.facts.gems.contains(&path) || path.contains("::") && is_foreign(knowledge, &path) =>
            {
                Vec::from_iter(program.with_stub(Stub::hiding(&path)))
            }
            Question::Method(module, name) if is_foreign(knowledge, module) => {
                Vec::from_iter(denying(program, module, name))
            }
            _ => Vec::new(),
        };
        questions.into_iter().filter(|_| knowledge.facts.rails.is_none()).flat_map(changed).collect()
    }
}

fn denying(program: &Program, module: &str, method: &str) -> Option<Program> {
    let denial = Stub::new(Expr::constant(module), "respond_to?", Expr::Bool(false));
    let passing = program.with_stub(Stub::passing(denial.target.clone(), &denial.name));
    passing.as_ref().unwrap_or(program).with_stub(Stub { given: vec![Expr::sym(method)], ..denial })
}
