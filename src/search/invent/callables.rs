//! Lambdas and blocks that do more than give one answer.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Kind, MethodDef, Node};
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

    /// The program with a block that makes the same call again, for a method that keeps count of how deep it is.
    pub fn with_nesting(&self, program: &Program) -> Option<Program> {
        let is_plain = program.block.as_ref().is_some_and(Expr::is_scalar) && program.steps.is_empty();
        let is_wanted = is_plain && self.knowledge.facts.rails.is_none() && marks_before_block(self.target());
        let again = self.repeated(program).filter(|_| is_wanted)?.steps.pop()?;
        Some(Program { block: Some(again), ..program.clone() })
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

/// Whether it sets a variable of its object, runs its block, and sets that again.
fn marks_before_block(method: &MethodDef) -> bool {
    let (mut marks, mut runs) = (Vec::new(), Vec::new());
    method.body().into_iter().for_each(|body| {
        body.each_write(&mut |write| marks.extend(write.target.variable().map(|name| (name, write.target.start))));
        body.walk(&mut |node| {
            let is_run = matches!(node.kind, Kind::Yield(_)) || node.call().is_some_and(|call| call.name == "call");
            runs.extend(is_run.then_some(node.start))
        });
    });
    marks.iter().array_combinations().any(|[(name, before), (other, after)]| {
        name.starts_with('@') && name == other && runs.iter().any(|at| (before..after).contains(&at))
    })
}
