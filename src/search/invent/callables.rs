//! Lambdas and blocks that do more than give one answer.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::Node;
use crate::search::functions;
use crate::search::program::Program;
use itertools::Itertools;

const MOST_PLACES: usize = 2;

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

    /// The program with a block that throws each symbol which the methods in focus catch.
    pub fn with_throws(&self, program: &Program) -> Vec<Program> {
        let catching = self.nodes_in_focus(|node| caught(node).is_some() && program.block.is_some());
        let throwing = |tag| Program { block: Some(Expr::function("throw", [Expr::sym(tag)])), ..program.clone() };
        catching.into_iter().filter_map(|(_, node)| caught(node)).unique().map(throwing).collect()
    }
}

fn caught(node: &Node) -> Option<&str> {
    node.call().filter(|call| call.name == "catch" && call.is_on_self())?.args.first()?.text()
}
