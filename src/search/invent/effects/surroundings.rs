//! Another time, another seed or a terminal, for a method that asks the clock, draws lots or asks for one.

use super::Callers;
use crate::code::Expr;
use crate::probe::Reply;
use crate::ruby::Call;
use crate::search::invent::Inventor;
use crate::search::program::{Program, Stub};
use crate::search::stubs::stubbed;

/// A weekend, each part of the day, the turn of a year and a leap day.
const MOMENTS: [[i64; 4]; 6] =
    [[2024, 5, 18, 9], [2024, 5, 19, 21], [2024, 1, 1, 0], [2024, 12, 31, 23], [2024, 2, 29, 6], [2034, 8, 17, 15]];
const DRAWS: [&str; 4] = ["rand", "sample", "shuffle", "shuffle!"];

/// As a `Time`, a `DateTime` or a `Date`.
pub(super) fn moments(class: &str) -> Vec<Expr> {
    let (maker, parts) = (if class == "Time" { "local" } else { "new" }, if class == "Date" { 3 } else { 4 });
    MOMENTS.map(|moment| Expr::constant(class).send(maker, moment[..parts].iter().copied().map(Expr::Int))).into()
}

impl Inventor<'_> {
    /// The program with each stream that it asked about as a terminal.
    pub fn on_terminals(&self, program: &Program, reply: &Reply) -> Vec<Program> {
        let stubs = reply.terminal_questions().map(|asked| Stub::on_terminal(asked, true));
        stubs.filter_map(|stub| program.with_stub(stub)).chain(self.with_terminal_given(program)).collect()
    }

    /// The same for a stream that is one of its inputs.
    fn with_terminal_given(&self, program: &Program) -> Option<Program> {
        let callers = Callers { knowledge: self.knowledge, methods: self.focus.clone() };
        let parts = program.parts();
        let is_stream = |part: &&Expr| part.call().is_some_and(|it| it.receiver == Some(Expr::constant("StringIO")));
        let at = parts.iter().position(is_stream).filter(|_| self.knowledge.facts.rails.is_none())?;
        let asking = callers.calls().into_iter().find(|call| matches!(call.name.as_str(), "tty?" | "isatty"))?;
        let is_new = parts.iter().all(|part| Stub::all_on(part).is_empty());
        is_new.then(|| program.with_part(at, stubbed(parts[at].clone(), "stream", &asking.name, Expr::Bool(true))))
    }

    /// A Rails spec travels in time, and its factories draw lots too, so it is left as it is.
    pub(in crate::search::invent) fn change_surroundings(&mut self, program: &mut Program) {
        if self.heat == 0 || self.knowledge.facts.rails.is_some() || self.knowledge.goals_of[self.method].len() < 2 {
            return;
        }
        let callers = Callers { knowledge: self.knowledge, methods: vec![self.method] };
        let is_asked = |(class, name): &(&str, &str)| {
            let is_new_time = |call: &Call| *class == "Time" && call.name == "new" && call.args.is_empty();
            callers.calls_on(class).iter().any(|call| call.name == *name || is_new_time(call))
        };
        let clocks: Vec<_> =
            [("Time", "now"), ("DateTime", "now"), ("Date", "today")].into_iter().filter(is_asked).collect();
        if !clocks.is_empty() && self.is_wild() {
            let at = self.dice.below(MOMENTS.len());
            let fixed = |(class, name)| Stub::new(Expr::constant(class), name, moments(class).swap_remove(at));
            program.stubs.extend(clocks.into_iter().map(fixed));
        }
        if callers.calls().iter().any(|call| DRAWS.contains(&call.name.as_str())) && self.is_wild() {
            program.steps.push(Expr::constant("Random").send("srand", [Expr::Int(2 + self.dice.below(40) as i64)]));
        }
    }
}
