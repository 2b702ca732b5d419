//! The Active Record model that a program defines for itself, and the steps that declare things in it.

use super::host::Host;
use super::program::Program;
use crate::code::Expr;

pub const BASE: &str = "ActiveRecord::Base";
pub const RELATION: &str = "ActiveRecord::Relation";
/// The messages to a model that give one of its records.
pub const MAKERS: [&str; 4] = ["create!", "new", "first", "last"];

/// The step that comes before all others.
pub fn definition(name: &str) -> Expr {
    Expr::function("stub_const", [Expr::str(name), Host::below(BASE).definition()])
}

/// The name of the model that a step defines.
pub fn defined_by(step: &Expr) -> Option<&str> {
    step.call().filter(|call| call.name == "stub_const" && call.receiver.is_none())?.args.first()?.value.text()
}

/// The model that a step adds a row to.
pub fn filled_by(step: &Expr) -> Option<&str> {
    match &step.call().filter(|call| call.name == MAKERS[0])?.receiver {
        Some(Expr::Const(model)) => Some(model),
        _ => None,
    }
}

/// A declaration says nothing by `{}`.
pub fn without_blank_options(mut step: Expr) -> Expr {
    if let Expr::Call(call) = &mut step {
        call.args.pop_if(|last| last.value == Expr::Hash(Vec::new()) && last.name.contains("opt"));
    }
    step
}

/// The model whose table the agent watches under this name.
pub fn table_read_as(watched: &str) -> Option<&str> {
    watched.strip_prefix("table:")
}

impl Program {
    /// The steps that define its model and declare things in it.
    pub fn model(&self) -> Vec<Expr> {
        let Some(model) = self.steps.iter().find_map(defined_by).map(Expr::constant) else { return Vec::new() };
        let declares = |step: &Expr| step.call().is_some_and(|call| call.receiver.as_ref() == Some(&model));
        let is_part = |step: &&Expr| defined_by(step).is_some() || declares(step) && filled_by(step).is_none();
        self.steps.iter().filter(is_part).cloned().collect()
    }

    /// The same with one more step.
    pub fn then(&self, step: Expr) -> Self {
        Self { steps: [&self.steps[..], &[step]].concat(), ..self.clone() }
    }

    /// The same with these steps in the place of those.
    pub fn with_model(&self, model: &[Expr]) -> Self {
        let old = self.model();
        let others = self.steps.iter().filter(|step| !old.contains(step));
        Self { steps: model.iter().chain(others).cloned().collect(), ..self.clone() }
    }
}
