//! What a tester tries as a matter of course, once the ordinary call works. Chance alone would miss some of it.

use super::Inventor;
use crate::code::{Arg, Call, Expr, Pass};
use crate::search::host::Host;
use crate::search::knowledge::Sort;
use crate::search::program::{self, Program, RECEIVER};
use crate::search::soundness::{freezing, has_own_receiver};

const MAX_EMPTIED: usize = 5;

impl Inventor<'_> {
    /// The call with each input missing or empty, with each optional one given, and made for the second time.
    pub fn edges(&mut self, usual: &Program) -> Vec<Program> {
        if self.knowledge.facts.rails.is_some() {
            return Vec::new();
        }
        let mut found = emptied(usual);
        for at in self.left_out(self.method, &usual.args) {
            let value = self.argument(self.method, at, 0);
            found.push(self.with_argument(usual, at, value));
        }
        found.extend(self.with_extremes(usual));
        found.extend(self.with_twins(usual));
        found.extend(self.with_itself(usual));
        found.extend(self.with_another_of_its_class(usual));
        found.extend(self.frozen(usual));
        found.extend(self.repeated(usual));
        found.extend(self.with_duties(usual, |_| true));
        found
    }

    /// Each number as one that is infinite or no number, where the method asks about that.
    fn with_extremes(&self, program: &Program) -> Vec<Program> {
        if !self.knowledge.names_any(self.method, &["nan", "infinite", "finite"]) {
            return Vec::new();
        }
        let numbers = program.parts().into_iter().enumerate().filter(|(_, part)| part.number().is_some());
        numbers.take(MAX_EMPTIED).flat_map(|(at, _)| Expr::extremes().map(|it| program.with_part(at, it))).collect()
    }

    /// Each number well above the largest that the method names, as a limit inside `min` or `max` is no branch.
    pub fn with_large_numbers(&self, program: &Program) -> Vec<Program> {
        let named = self.knowledge.literals[self.method].iter().filter_map(Expr::number);
        let largest = named.filter(|it| *it < 1e7).fold(0.0, f64::max) as i64;
        let has_limit = largest > 1 && self.knowledge.names_any(self.method, &["min", "max", "clamp"]);
        let numbers = program.parts().into_iter().enumerate().filter(|(_, it)| has_limit && matches!(it, Expr::Int(_)));
        numbers
            .take(MAX_EMPTIED)
            .map(|(at, _)| program.with_part(at, Expr::Int(largest + (largest / 4).max(1))))
            .collect()
    }

    /// Each list with its first item once more, where the method looks for those that are alike.
    fn with_twins(&self, program: &Program) -> Vec<Program> {
        let is_apt = self.knowledge.names_any(self.method, &["uniq", "uniq!", "tally", "group_by"]);
        let longer = |(at, part): (usize, &Expr)| match part {
            Expr::Array(items) => Some(program.with_part(at, Expr::Array([items, items.get(..1)?].concat()))),
            _ => None,
        };
        program.parts().into_iter().enumerate().filter(|_| is_apt).filter_map(longer).take(MAX_EMPTIED).collect()
    }

    /// The receiver as its own argument, where the method asks whether two objects are one.
    fn with_itself(&self, program: &Program) -> Option<Program> {
        self.knowledge.names_any(self.method, &["equal", "object_id", "__id__"]).then_some(())?;
        program.receiver.as_ref().filter(|it| matches!(it, Expr::Call(_)) && !self.target().on_class)?;
        program.args.first().filter(|arg| arg.pass == Pass::Positional)?;
        Some(program.with_part(0, Expr::name(RECEIVER)))
    }

    /// A class with no name is made anew wherever it is spelled out, so its second object comes through the first.
    fn with_another_of_its_class(&self, program: &Program) -> Option<Program> {
        self.knowledge.names_any(self.method, &["class"]).then_some(())?;
        let built = program.receiver.as_ref()?.call().filter(|call| call.name == "new")?;
        built.receiver.as_ref().and_then(Host::of)?;
        program.args.first().filter(|arg| arg.pass == Pass::Positional)?;
        let args = built.args.iter().map(|arg| Arg { name: String::new(), ..arg.clone() }).collect();
        Some(program.with_part(0, Call::new(Some(Expr::name(RECEIVER).send("class", [])), "new", args).into()))
    }

    /// The receiver frozen, where the method asks about that.
    fn frozen(&self, program: &Program) -> Option<Program> {
        let is_apt = self.knowledge.names_any(self.method, &["frozen"]) && has_own_receiver(self.knowledge, program);
        is_apt.then(|| Program { steps: [&program.steps[..], &[freezing()]].concat(), ..program.clone() })
    }

    /// Programs that give a hash with this pair for a parameter which the call leaves out.
    pub(super) fn with_option(&mut self, program: &Program, key: &Expr) -> Vec<Program> {
        let mut found = Vec::new();
        for at in self.left_out(self.method, &program.args).into_iter().filter(|_| self.knowledge.facts.rails.is_none())
        {
            let shape = self.knowledge.parameter(self.method, at);
            if shape.sorts.first().is_some_and(|(sort, _)| *sort == Sort::named("Hash")) {
                let options = Expr::Hash(vec![(key.clone(), self.under_key(&shape, key, 1))]);
                found.push(self.with_argument(program, at, options));
            }
        }
        found
    }

    fn with_argument(&mut self, program: &Program, at: usize, value: Expr) -> Program {
        Program { args: self.with_given(self.method, &program.args, at, value), ..program.clone() }
    }

    /// The program with its own call as a step, where there is an object or a module to remember it.
    pub fn repeated(&self, program: &Program) -> Option<Program> {
        let receiver = program.receiver.as_ref().filter(|_| !self.target().is_constructor())?;
        let is_module = matches!(receiver, Expr::Const(_));
        if is_module && (self.knowledge.facts.rails.is_some() || !self.knowledge.changes_its_object(self.method)) {
            return None;
        }
        // A step on a module comes before the arguments have names.
        let again = |arg: &Arg| match arg.pass {
            Pass::Positional | Pass::Keyword if !is_module => {
                Arg { value: Expr::Name(program::variable(arg)), ..arg.clone() }
            }
            _ => arg.clone(),
        };
        let args = program.args.iter().map(again).collect();
        let call = Call::new(
            Some(if is_module { receiver.clone() } else { Expr::name(RECEIVER) }),
            program::message(self.target()),
            args,
        );
        let step = Call { block: program.literal_block(), ..call }.into();
        Some(Program { steps: [&program.steps[..], &[step]].concat(), ..program.clone() })
    }
}

fn emptied(program: &Program) -> Vec<Program> {
    let parts = program.parts();
    let inputs =
        program.inputs().filter(|arg| !arg.name.is_empty() && matches!(arg.pass, Pass::Positional | Pass::Keyword));
    let mut found = Vec::new();
    for input in inputs.map(|arg| &arg.value).take(MAX_EMPTIED) {
        let empty = match input {
            Expr::Str(_) => Some(Expr::str("")),
            Expr::Array(_) => Some(Expr::Array(Vec::new())),
            Expr::Hash(_) => Some(Expr::Hash(Vec::new())),
            _ => None,
        };
        let at = program::position_in(&parts, input);
        found.extend(empty.into_iter().chain([Expr::Nil]).filter_map(|value| Some(program.with_part(at?, value))));
    }
    found
}
