//! Says a method's finished witnesses as a person would, where all their facts still hold: stand-ins answer only what
//! is asked of them and are doubles, and an object that only its class can build is called through that class.

use super::host::Host;
use super::invent::{answers_of, is_structure, without_answers};
use super::knowledge::Knowledge;
use super::observation::Fact;
use super::program::{Program, RECEIVER, position_in};
use super::soundness::is_sound;
use super::witnesses::{Examiner, observing};
use crate::code::Expr;
use crate::probe::{Mode, Value};
use std::collections::BTreeSet;

const MOST_MESSAGES: usize = 24;
const MOST_KEPT: usize = 3;

impl Examiner<'_, '_> {
    pub fn restate(&mut self) {
        let knowledge = self.knowledge;
        (0..self.case.witnesses.len()).for_each(|at| self.put_doubles(at));
        for (at, bare) in self.with_asked_answers().into_iter().enumerate() {
            self.put(at, bare, &|fact| fact);
            let done = self.with_commands_done(&self.case.witnesses[at].program);
            self.put(at, done.clone(), &|fact| fact);
            self.put(at, done, &|fact| self_named_as_true(fact, knowledge));
            if let Some(program) = self.through_class(&self.case.witnesses[at].program) {
                self.put(at, program, &about_argument);
            }
        }
    }

    /// A `Struct` that the result holds may have to stay one.
    fn put_doubles(&mut self, at: usize) {
        let program = self.case.witnesses[at].program.clone();
        let structs = program.parts().into_iter().filter(|part| is_structure(part)).take(MOST_KEPT);
        for kept in [None].into_iter().chain(structs.map(Some)) {
            let doubled = self.hunt.inventor(self.knowledge, self.pool, 0, Vec::new()).with_doubles(&program, kept);
            if doubled != program && self.case.witnesses[at].program == program {
                let fresh = self.likely_facts(&doubled);
                self.put(at, doubled, &|fact| with_names(fact, &fresh));
            }
        }
    }

    /// The programs without the answers that none of them needs. Those that some need stay, so that a `let` is shared.
    fn with_asked_answers(&mut self) -> Vec<Program> {
        let mut programs: Vec<Program> = self.case.witnesses.iter().map(|it| it.program.clone()).collect();
        let answers = programs.iter().flat_map(Program::parts).flat_map(answers_of);
        let messages: BTreeSet<String> = answers.filter_map(|(name, _)| name.text()).map(str::to_owned).collect();
        for message in messages.iter().take(MOST_MESSAGES) {
            let bare: Vec<Program> = programs.iter().map(|program| without_answers(program, message)).collect();
            if (0..bare.len()).all(|at| bare[at] == programs[at] || self.takes_same_way(at, &bare[at])) {
                programs = bare;
            }
        }
        programs
    }

    /// The program with `true` for the answer to each command, where the code makes no use of that.
    fn with_commands_done(&self, program: &Program) -> Program {
        let is_idle =
            |name: &str| self.is_command(name) && self.knowledge.answer(None, name).is_unused() && !self.is_value(name);
        let (parts, mut changed) = (program.parts(), program.clone());
        let answers = parts.iter().flat_map(|part| answers_of(part));
        let idle = answers.filter(|(name, it)| **it != Expr::Nil && name.text().is_some_and(is_idle));
        let mut places: Vec<usize> = idle.filter_map(|(_, answer)| position_in(&parts, answer)).collect();
        places.sort_unstable();
        for at in places.into_iter().rev() {
            changed = changed.with_part(at, Expr::Bool(true));
        }
        changed
    }

    fn takes_same_way(&mut self, at: usize, program: &Program) -> bool {
        let reply = self.shrinker().run(std::slice::from_ref(program), Mode::Trace).remove(0);
        reply.hits == self.case.witnesses[at].trace && is_sound(self.knowledge, self.hunt.method, program, &reply)
    }

    /// `Service.call(a)` for `Service.new(a).call`, where `new` is private.
    fn through_class(&self, program: &Program) -> Option<Program> {
        let built = program.receiver.as_ref()?.call()?;
        let class = Host::of(built.receiver.as_ref()?)?.opened_class()?;
        let name = &self.knowledge.index.methods[self.hunt.method].name;
        self.knowledge.lookup(&class.to_string(), true, name)?;
        let mut uses = program.steps.iter().chain(program.stubs.iter().map(|stub| &stub.target));
        let is_plain = program.args.is_empty() && built.block.is_none() && !uses.any(|it| it.mentions(RECEIVER));
        is_plain.then(|| Program { receiver: Some(class), args: built.args.clone(), ..program.clone() })
    }

    /// Gives a witness this program, if each fact holds of it as `restated`.
    fn put(&mut self, at: usize, program: Program, restated: &dyn Fn(Fact) -> Fact) {
        if program == self.case.witnesses[at].program {
            return;
        }
        let facts: Vec<Fact> = self.case.witnesses[at].facts.iter().cloned().map(restated).collect();
        let replies = self.observe(&program, [observing(None, false)].into_iter());
        let is_contained = replies[0].effects.is_empty() && replies[0].leaks.iter().all(|leak| leak.1.is_some());
        if is_contained && facts.iter().all(|fact| fact.holds_in(&replies[0])) {
            let witness = &mut self.case.witnesses[at];
            (witness.spelled, witness.program, witness.facts) = (program.clone(), program, facts);
        }
    }
}

/// The same fact, where the method passes on the answer to a command, which was only that command's name.
fn self_named_as_true(fact: Fact, knowledge: &Knowledge) -> Fact {
    match &fact {
        Fact::Returns(Value::Literal(Expr::Str(text))) if knowledge.commands.contains(&*text.replace(' ', "_")) => {
            Fact::Returns(Value::Literal(Expr::Bool(true)))
        }
        _ => fact,
    }
}

/// The same fact, where what the receiver was built from is an argument of the call.
fn about_argument(mut fact: Fact) -> Fact {
    fact.each_name(&mut |name| *name = super::collaborator_behind(name).map_or(name.clone(), |it| format!("arg_{it}")));
    fact
}

/// The same fact, where one of `fresh` has the name of a double for what it tells by the members of a `Struct`.
pub(super) fn with_names(mut fact: Fact, fresh: &[Fact]) -> Fact {
    for other in fresh {
        match (&mut fact, other) {
            (Fact::Returns(own), Fact::Returns(theirs)) => take_names(own, theirs),
            (Fact::Changes { on, reader, to, .. }, Fact::Changes { on: a, reader: b, to: theirs, .. })
                if (&*on, &*reader) == (a, b) =>
            {
                take_names(to, theirs)
            }
            (Fact::Sends { to, name, args, turn, .. }, Fact::Sends { to: a, name: b, args: theirs, turn: c, .. })
                if (&*to, &*name, &*turn) == (a, b, c) =>
            {
                args.iter_mut().zip(theirs).for_each(|(own, theirs)| take_names(own, theirs))
            }
            _ => {}
        }
    }
    fact
}

fn take_names(own: &mut Value, fresh: &Value) {
    match (&mut *own, fresh) {
        (_, Value::Literal(Expr::Name(_))) => *own = fresh.clone(),
        (Value::Array(own), Value::Array(fresh)) => own.iter_mut().zip(fresh).for_each(|(a, b)| take_names(a, b)),
        (Value::Hash(own), Value::Hash(fresh)) => {
            own.iter_mut().zip(fresh).for_each(|(a, b)| take_names(&mut a.1, &b.1))
        }
        (Value::Object { readings, .. }, Value::Object { readings: fresh, .. }) => {
            for own in readings {
                fresh.iter().filter(|it| it.name == own.name).for_each(|it| take_names(&mut own.value, &it.value));
            }
        }
        _ => {}
    }
}
