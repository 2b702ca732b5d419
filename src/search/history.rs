//! A receiver with the calls that brought it into some state, for other methods to start from.

use super::cost;
use super::prepared::Prepared;
use super::program::{Program, RECEIVER, message, parameter_behind};
use crate::code::{Call, Expr};
use crate::ruby::MethodDef;

pub const MAX_STEPS: usize = 5;
const MAX_COST: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub receiver: Expr,
    /// Each is a call on `RECEIVER`, and names nothing else.
    pub steps: Vec<Expr>,
}

impl History {
    /// The program with its own call as the last step, if it needs nothing but its receiver.
    pub fn after(program: &Program, method: &MethodDef) -> Option<Self> {
        let is_short = program.steps.len() < MAX_STEPS && cost::of(program) <= MAX_COST;
        let mut history = Self::before(program).filter(|_| is_short && !method.is_fallback())?;
        let call = Call::new(Some(Expr::name(RECEIVER)), message(method), program.args.clone());
        history.steps.push(Call { block: program.literal_block(), ..call }.into());
        Some(history)
    }

    /// The receiver of a program, if its steps are all that it needs.
    pub fn before(program: &Program) -> Option<Self> {
        let receiver = program.receiver.clone().filter(|receiver| !matches!(receiver, Expr::Const(_)))?;
        let is_own = |step: &Expr| {
            step.call().is_some_and(|call| call.receiver == Some(Expr::name(RECEIVER)))
                && !step.any(&|part| parameter_behind(part).is_some())
        };
        let is_plain = program.stubs.is_empty() && program.env.is_none() && !program.uses_folder();
        (is_plain && program.steps.iter().all(is_own)).then(|| Self { receiver, steps: program.steps.clone() })
    }

    pub fn as_prepared(&self) -> Prepared {
        let mut prepared = Prepared::around(&self.receiver);
        prepared.calls.extend(self.steps.iter().filter_map(Expr::call).cloned());
        prepared
    }

    /// The steps, as calls on the object of this name.
    pub fn steps_on(&self, name: &str) -> impl Iterator<Item = Expr> {
        let on = move |call: &Call| Call { receiver: Some(Expr::name(name)), ..call.clone() }.into();
        self.steps.iter().filter_map(Expr::call).map(on)
    }

    /// The program with this in place of its receiver, or of the argument at a position.
    pub fn lent(&self, program: &Program, argument: Option<usize>) -> Program {
        let mut program = program.clone();
        let name = argument.map_or_else(|| RECEIVER.to_owned(), |at| super::variable(&program.args[at]));
        match argument {
            Some(at) => program.args[at].value = self.receiver.clone(),
            None => program.receiver = Some(self.receiver.clone()),
        }
        program.steps.retain(|step| !step.mentions(&name));
        program.steps.extend(self.steps_on(&name));
        program
    }
}
