//! A method whose programs either end at once or never gets only a few steps for each.

use crate::probe::Reply;
use crate::search::program::{Allowance, Program};
use std::borrow::Cow;

/// The programs that may take all the usual steps, before the next is taken to be endless too.
const MOST_ENDLESS: usize = 2;
/// A quarter of the brief allowance.
const QUICK: u64 = 2000;

#[derive(Default)]
pub struct Thrift {
    endless: usize,
    /// The steps of the longest program that has ended.
    longest: u64,
}

impl Thrift {
    pub fn note(&mut self, reply: &Reply) {
        match reply.has_run_out() {
            true => self.endless += usize::from(reply.steps > QUICK),
            false => self.longest = self.longest.max(reply.steps),
        }
    }

    /// Takes it as shown that programs may be endless, where other methods have had such and this one has had others.
    pub fn beware(&mut self) {
        if self.longest > 0 {
            self.endless = self.endless.max(MOST_ENDLESS);
        }
    }

    pub fn allotted<'p>(&self, program: &'p Program) -> Cow<'p, Program> {
        match self.endless >= MOST_ENDLESS && self.longest <= QUICK && program.allowance == Allowance::Usual {
            true => Cow::Owned(Program { allowance: Allowance::Brief, ..program.clone() }),
            false => Cow::Borrowed(program),
        }
    }
}

/// More steps did not help a program that took them all, and what is bred from it would each take as long to fail.
pub fn for_breeding(program: &Program, reply: &Reply) -> Program {
    let allowance = if reply.has_run_out() { Allowance::Usual } else { program.allowance };
    Program { allowance, ..program.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowance_after(runs: &[(u64, bool)]) -> Allowance {
        let mut thrift = Thrift::default();
        for (steps, has_run_out) in runs {
            thrift.note(&Reply { steps: *steps, stopped: has_run_out.then(|| "steps".into()), ..Reply::default() });
        }
        thrift.allotted(&Program::new(None, Vec::new())).allowance
    }

    #[test]
    fn two_endless_programs_make_the_next_brief() {
        assert_eq!(allowance_after(&[(50, false), (200_000, true)]), Allowance::Usual);
        assert_eq!(allowance_after(&[(50, false), (200_000, true), (200_000, true)]), Allowance::Brief);
    }

    #[test]
    fn a_method_that_has_much_to_do_keeps_its_steps() {
        assert_eq!(allowance_after(&[(9000, false), (200_000, true), (200_000, true)]), Allowance::Usual);
    }
}
