//! Says a method's finished witnesses as a person would, where all their facts still hold: stand-ins answer only what
//! is asked of them and are doubles, and an object that only its class can build is called through that class.

use super::host::Host;
use super::invent::{answers_of, without_answers};
use super::observation::Fact;
use super::program::{Program, RECEIVER};
use super::soundness::is_sound;
use super::witnesses::{Examiner, is_strong, observing};
use super::{Witness, pinning};
use crate::probe::Mode;
use std::collections::BTreeSet;

const MOST_MESSAGES: usize = 24;

impl Examiner<'_, '_> {
    pub fn restate(&mut self) {
        for (at, bare) in self.with_asked_answers().into_iter().enumerate() {
            let doubled = self.hunt.inventor(self.knowledge, self.pool, 0, Vec::new()).with_doubles(&bare);
            let facts = self.facts_with(at, &doubled);
            if !self.put(at, doubled, &facts) {
                self.put(at, bare, &self.case.witnesses[at].facts.clone());
            }
            if let Some(program) = self.through_class(&self.case.witnesses[at].program) {
                let facts = self.case.witnesses[at].facts.iter().cloned();
                self.put(at, program, &Vec::from_iter(facts.map(about_argument)));
            }
        }
    }

    /// An object that holds what it was given is told by a `Struct`'s members, and by a double's name.
    fn facts_with(&mut self, at: usize, doubled: &Program) -> Vec<Fact> {
        let Witness { program, facts, kills, .. } = &self.case.witnesses[at];
        let is_constructor = self.knowledge.index.methods[self.hunt.method].is_constructor();
        let known = facts.clone();
        if !is_constructor || *kills > 0 || program == doubled || !matches!(known[..], [Fact::Returns(_)]) {
            return known;
        }
        let mut fresh = pinning::chosen(self.facts(doubled).0, &[], None, &|_| false);
        fresh.retain(|fact| matches!(fact, Fact::Returns(_)) && is_strong(fact));
        if fresh.is_empty() { known } else { fresh }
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

    /// Returns whether the witness now has this program.
    fn put(&mut self, at: usize, program: Program, facts: &[Fact]) -> bool {
        if program == self.case.witnesses[at].program {
            return true;
        }
        let replies = self.observe(&program, [observing(None, false)].into_iter());
        let is_contained = replies[0].effects.is_empty() && replies[0].leaks.iter().all(|leak| leak.1.is_some());
        let holds = is_contained && facts.iter().all(|fact| fact.holds_in(&replies[0]));
        if holds {
            let witness = &mut self.case.witnesses[at];
            (witness.spelled, witness.program, witness.facts) = (program.clone(), program, facts.to_vec());
        }
        holds
    }
}

/// The same fact, where what the receiver was built from is an argument of the call.
fn about_argument(mut fact: Fact) -> Fact {
    fact.each_name(&mut |name| *name = name.strip_prefix("own_").map_or(name.clone(), |it| format!("arg_{it}")));
    fact
}
