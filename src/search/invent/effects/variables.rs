//! Other values for the global variables that the code reads.

use crate::code::Expr;
use crate::probe::is_restorable;
use crate::ruby::Node;
use crate::search::invent::Inventor;
use crate::search::program::{Program, Stub};
use itertools::Itertools;

const MOST_VARIABLES: usize = 4;

impl Inventor<'_> {
    /// The program with each that the methods in focus read, as they use it, as nil and as a stand-in.
    pub fn with_variables(&mut self, program: &Program) -> Vec<Program> {
        let read = self.nodes_in_focus(|node| node.variable().is_some_and(is_restorable));
        let names = read.into_iter().filter_map(|(_, node)| Node::variable(node)).unique().take(MOST_VARIABLES);
        let mut found = Vec::new();
        for name in names.collect_vec() {
            let shape = self.knowledge.global(name);
            let is_switch = shape.is_unused() || shape.is_flag || name.ends_with(char::is_uppercase);
            let set = if is_switch { Expr::Bool(true) } else { self.named_value(&name[1..], &shape, 1) };
            let unset = if is_switch { Expr::Bool(false) } else { Expr::Nil };
            let double = self.stand_in(&shape, 1).filter(|_| !shape.methods.is_empty() && shape.keys.is_empty());
            let values = [set, unset].into_iter().chain(double).unique();
            found.extend(values.filter_map(|value| program.with_stub(Stub::assigning(name, value))));
        }
        found
    }
}
