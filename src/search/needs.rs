//! The stubs, the environment and the model that a call cannot do without. They go with it wherever it is used.

use super::program::{Program, Stub};
use crate::code::{Call, Expr};
use std::collections::HashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    env: Option<Expr>,
    stubs: Vec<Stub>,
    model: Vec<Expr>,
}

impl Needs {
    /// A stub on the receiver, of a failure, of the clock or of a terminal is part of one example, and stays behind.
    pub fn of(program: &Program) -> Self {
        let stubs = program.stubs.iter().filter(|stub| stub.is_general()).cloned().collect();
        Self { env: program.env.clone(), stubs, model: program.model() }
    }

    /// The program without them.
    pub fn taken_from(&self, program: &Program) -> Program {
        let stubs = program.stubs.iter().filter(|stub| !self.stubs.contains(stub)).cloned().collect();
        let rest = if self.model.is_empty() { program.clone() } else { program.with_model(&[]) };
        Program { env: program.env.clone().filter(|_| self.env.is_none()), stubs, ..rest }
    }

    /// What the program has already is kept.
    pub fn given_to(&self, mut program: Program) -> Program {
        let lacking: Vec<Stub> = self.stubs.iter().filter(|it| it.twin_in(&program).is_none()).cloned().collect();
        program.stubs.extend(lacking);
        if !self.model.is_empty() && program.model().is_empty() {
            program = program.with_model(&self.model);
        }
        Program { env: program.env.or_else(|| self.env.clone()), ..program }
    }

    fn count(&self) -> usize {
        self.stubs.len() + self.model.len() + usize::from(self.env.is_some())
    }
}

/// For each call that has worked, the least that it has worked with.
#[derive(Default)]
pub struct Ledger {
    calls: HashMap<Expr, Needs>,
    has_any: bool,
}

impl Ledger {
    pub fn note(&mut self, call: &Expr, needs: Needs) {
        self.has_any |= needs.count() > 0;
        let known = self.calls.entry(unaddressed(call)).or_insert_with(|| needs.clone());
        if needs.count() < known.count() {
            *known = needs;
        }
    }

    /// The program with what each of its calls needs.
    pub fn supplied(&self, program: Program) -> Program {
        let calls = program.parts().into_iter().rev().filter(|part| self.has_any && part.call().is_some());
        let needs: Vec<&Needs> = calls.filter_map(|call| self.calls.get(&unaddressed(call))).collect();
        needs.into_iter().fold(program, |program, needs| needs.given_to(program))
    }
}

/// A step is the same under whichever name its object goes.
fn unaddressed(call: &Expr) -> Expr {
    match call.call() {
        Some(step) if matches!(step.receiver, Some(Expr::Name(_))) => Call { receiver: None, ..step.clone() }.into(),
        _ => call.clone(),
    }
}
