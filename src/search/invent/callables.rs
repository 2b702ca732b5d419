//! Lambdas and blocks that do more than give one answer.

use super::Inventor;
use crate::code::{Call, Expr};
use crate::ruby::{Kind, MethodDef, MethodId, Node};
use crate::search::functions;
use crate::search::knowledge::{is_changing, is_scope};
use crate::search::program::{ITEM, Program, RECEIVER};
use itertools::Itertools;

const MOST_PLACES: usize = 2;
const MOST_INSIDE: usize = 4;

impl Inventor<'_> {
    /// The program with a function of the argument in place of each lambda that gives a number or a flag.
    pub fn with_functions(&self, program: &Program) -> Vec<Program> {
        let is_constant = |part: &Expr| match part {
            Expr::Lambda(block) => matches!(block.body[..], [Expr::Int(_) | Expr::Float(_) | Expr::Bool(_)]),
            _ => false,
        };
        let places = program.parts().into_iter().positions(is_constant).take(MOST_PLACES);
        places.flat_map(|at| functions::all().map(move |function| program.with_part(at, function))).collect()
    }

    /// Where the method sets something for as long as its block runs: the program with a call in that block of each
    /// method beside it that may notice, and of the method itself.
    pub fn with_calls_in_scope(&mut self, program: &Program, open: &[usize]) -> Vec<Program> {
        let (knowledge, scope) = (self.knowledge, self.target());
        let is_wanted = program.block.is_some() && knowledge.facts.rails.is_none() && is_scope(scope);
        let Some(receiver) = program.receiver.as_ref().filter(|_| is_wanted) else { return Vec::new() };
        let receiver = match receiver {
            Expr::Const(_) => receiver.clone(),
            _ => Expr::name(if scope.body().is_some_and(|body| body.any(&yields_itself)) { ITEM } else { RECEIVER }),
        };
        let is_beside = |id: &MethodId| {
            let other = &knowledge.index.methods[*id];
            let is_plain = other.is_described() && !other.is_constructor() && !other.is_fallback();
            let shows = !drops_result(scope) || knowledge.changes_its_object(*id);
            is_plain && shows && open[*id] > 0 && (&other.owner, other.on_class) == (&scope.owner, scope.on_class)
        };
        let beside = knowledge.index.methods_in(scope.file).iter().copied().filter(is_beside);
        let noticing = beside.sorted_by_key(|id| !knowledge.prepares(self.method, &[*id])).take(MOST_INSIDE);
        let calls = noticing.map(|id| self.call_of(id, &knowledge.index.methods[id].name, &[], 1));
        let lines = calls.map(|call| Call { receiver: Some(receiver.clone()), ..call }.into());
        lines.map(|line| Program { block: Some(line), ..program.clone() }).collect()
    }

    /// The program with a block that throws each symbol which the methods in focus catch.
    pub fn with_throws(&self, program: &Program) -> Vec<Program> {
        let catching = self.nodes_in_focus(|node| caught(node).is_some() && program.block.is_some());
        let throwing = |tag| Program { block: Some(Expr::function("throw", [Expr::sym(tag)])), ..program.clone() };
        catching.into_iter().filter_map(|(_, node)| caught(node)).unique().map(throwing).collect()
    }
}

/// One that ends by putting its state back hides what the block gave, and an example could expect nothing of that.
fn drops_result(scope: &MethodDef) -> bool {
    let last = scope.body().and_then(|body| body.statements().last());
    last.is_some_and(|last| !last.writes().is_empty() || last.call().is_some_and(|call| is_changing(&call.name)))
}

fn yields_itself(node: &Node) -> bool {
    matches!(&node.kind, Kind::Yield(values) if matches!(values[..], [Node { kind: Kind::SelfRef, .. }]))
}

fn caught(node: &Node) -> Option<&str> {
    node.call().filter(|call| call.name == "catch" && call.is_on_self())?.args.first()?.text()
}
