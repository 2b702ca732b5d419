//! A receiver with the calls that brought it into some state, for other methods to start from.

use super::cost;
use super::prepared::Prepared;
use super::program::{FOLDER, Program, RECEIVER, is_on_constant, message, parameter_behind};
use super::repetition::{repeating, repetition};
use crate::code::{Arg, Call, Expr, Pass};
use crate::ruby::MethodDef;
use itertools::Itertools;

pub const MAX_STEPS: usize = 5;
const MAX_COST: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    /// The steps that make the files which the receiver is built from.
    pub files: Vec<Expr>,
    pub receiver: Expr,
    /// Each is a call on `RECEIVER`, which may be repeated, and names nothing else.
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
            repetition(step).0.call().is_some_and(|call| call.receiver == Some(Expr::name(RECEIVER)))
                && !step.any(&|part| parameter_behind(part).is_some())
        };
        let (files, steps): (Vec<_>, Vec<_>) = program.steps.iter().cloned().partition(makes_file);
        let is_plain = program.stubs.is_empty() && program.env.is_none();
        (is_plain && steps.iter().all(is_own)).then_some(Self { files, receiver, steps })
    }

    /// What the call builds, if files are all that it needs.
    pub fn opened(program: &Program, method: &MethodDef) -> Option<Self> {
        let receiver = Program { steps: Vec::new(), ..program.clone() }.as_recipe(method)?;
        let has_files = !program.steps.is_empty() && program.steps.iter().all(makes_file);
        has_files.then(|| Self { files: program.steps.clone(), receiver, steps: Vec::new() })
    }

    pub fn as_prepared(&self) -> Option<Prepared> {
        let mut prepared = Prepared::around(&self.receiver);
        prepared.calls.extend(self.steps.iter().filter_map(Expr::call).cloned());
        (self.files.is_empty() && self.steps.iter().all(|step| repetition(step).1 == 1)).then_some(prepared)
    }

    /// The steps, as calls on the object of this name.
    pub fn steps_on(&self, name: &str) -> impl Iterator<Item = Expr> {
        self.steps.iter().map(repetition).filter_map(move |(once, count)| {
            let once = Call { receiver: Some(Expr::name(name)), ..once.call()?.clone() }.into();
            Some(if count == 1 { once } else { repeating(once, count) })
        })
    }

    pub fn last_call(&self) -> Option<&Call> {
        repetition(self.steps.last()?).0.call()
    }

    /// The program with this in place of its receiver, or of the argument at a position.
    pub fn lent(&self, program: &Program, argument: Option<usize>) -> Program {
        let mut program = program.clone();
        let name = argument.map_or_else(|| RECEIVER.to_owned(), |at| super::variable(&program.args[at]));
        match argument {
            Some(at) => program.args[at].value = self.receiver.clone(),
            None => program.receiver = Some(self.receiver.clone()),
        }
        program.steps.retain(|step| !step.mentions(&name) && (self.files.is_empty() || !makes_file(step)));
        program.steps.extend(self.files.iter().cloned().chain(self.steps_on(&name)));
        program
    }

    /// The program on this receiver, and asking for what the last call was about, if both start with one parameter.
    pub fn asked_back(&self, program: &Program) -> Program {
        let mut lent = self.lent(program, None);
        let stored = self.last_call().and_then(|call| call.args.first()).filter(|it| it.value.text().is_some());
        if let Some((asked, stored)) = lent.args.first_mut().zip(stored).filter(|(own, it)| own.name == it.name) {
            asked.value = stored.value.clone();
        }
        lent
    }

    /// The program on this receiver, and about the very object that the last call was given. `is_like` says whether
    /// an argument could be that object.
    pub fn about_the_same(&self, program: &Program, is_like: impl Fn(&Arg, &Arg) -> bool) -> Option<Program> {
        let (mut last, mut lent) = (self.steps.last()?.call()?.clone(), self.lent(program, None));
        let mut pairs = (0..last.args.len()).cartesian_product(0..lent.args.len());
        let is_object = |arg: &Arg| arg.pass == Pass::Positional && arg.value.call().is_some();
        let (given, asked) = pairs.find(|(given, asked)| {
            let (given, asked) = (&last.args[*given], &lent.args[*asked]);
            is_object(given) && asked.pass == Pass::Positional && is_like(given, asked)
        })?;
        let name = Expr::Name(super::variable(&lent.args[asked]));
        lent.args[asked].value = std::mem::replace(&mut last.args[given].value, name);
        *lent.steps.last_mut()? = last.into();
        Some(lent)
    }

    /// The program on this receiver, with what the last call returns as its first argument.
    pub fn handed_back(&self, program: &Program) -> Option<Program> {
        let [only] = &self.steps[..] else { return None };
        only.call().filter(|call| !call.is_assignment() && repetition(only).1 == 1)?;
        let mut lent = Self { steps: Vec::new(), ..self.clone() }.lent(program, None);
        lent.args.first_mut().filter(|arg| arg.pass == Pass::Positional)?.value = only.clone();
        Some(lent)
    }
}

fn makes_file(step: &Expr) -> bool {
    is_on_constant(step) && step.mentions(FOLDER)
}
