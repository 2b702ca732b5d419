//! What makes programs hang: a stub, such as one that runs a thread's endless work at once, or a slow recursion.

use super::fingerprint;
use crate::probe::Reply;
use crate::search::program::Program;
use std::collections::HashMap;

const FEWEST_LOST: usize = 4;
/// Where more end for each that is lost, the stub is not the cause.
const ENDED_PER_LOST: usize = 3;

/// A recursion that takes fewer to overflow the stack costs little.
const DEAR_STEPS: u64 = 50_000;

#[derive(Default)]
pub struct Stalls {
    /// For each stub, how many programs with it were lost, and how many were not.
    stubs: HashMap<u64, (usize, usize)>,
    /// How many have taken long to overflow the stack.
    overflows: usize,
}

impl Stalls {
    pub fn note(&mut self, program: &Program, reply: &Reply) {
        let overflows = reply.error.as_ref().is_some_and(|error| error.is_accidental("SystemStackError"));
        self.overflows += usize::from(overflows && reply.steps > DEAR_STEPS);
        for stub in &program.stubs {
            let (lost, ended) = self.stubs.entry(fingerprint(stub)).or_default();
            *if reply.is_lost() { lost } else { ended } += 1;
        }
    }

    pub fn add(&mut self, others: Self) {
        self.overflows += others.overflows;
        for (stub, (lost, ended)) in others.stubs {
            let own = self.stubs.entry(stub).or_default();
            *own = (own.0 + lost, own.1 + ended);
        }
    }

    /// Whether the project is one in which any method's program may recurse without end, and slowly.
    pub fn has_slow_recursion(&self) -> bool {
        self.overflows >= FEWEST_LOST
    }

    /// Whether the program is too likely to hang to be worth a run.
    pub fn foretell(&self, program: &Program) -> bool {
        let mut known = program.stubs.iter().filter_map(|stub| self.stubs.get(&fingerprint(stub)));
        known.any(|(lost, ended)| *lost >= FEWEST_LOST && lost * ENDED_PER_LOST > *ended)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Expr;
    use crate::search::Stub;

    fn with(answer: i64) -> Program {
        let stub = Stub::new(Expr::constant("Thread"), "new", Expr::Int(answer));
        Program { stubs: vec![stub], ..Program::new(None, Vec::new()) }
    }

    fn after(lost: usize, ended: usize) -> Stalls {
        let mut all = Stalls::default();
        for at in 0..lost + ended {
            let mut one = Stalls::default();
            one.note(&with(1), &Reply { stopped: (at < lost).then(|| "lost".into()), ..Reply::default() });
            all.add(one);
        }
        all
    }

    #[test]
    fn a_stub_with_which_programs_keep_hanging_is_given_up() {
        assert!(after(4, 2).foretell(&with(1)));
        assert!(!after(4, 2).foretell(&with(2)));
    }

    #[test]
    fn only_overflows_that_take_long_count_as_slow_recursion() {
        let is_slow = |steps: u64| {
            let error = Some(crate::probe::Raised { class: "SystemStackError".into(), ..Default::default() });
            let mut stalls = Stalls::default();
            (0..4).for_each(|_| stalls.note(&with(1), &Reply { steps, error: error.clone(), ..Reply::default() }));
            stalls.has_slow_recursion()
        };
        assert_eq!([is_slow(3000), is_slow(100_000)], [false, true]);
    }

    #[test]
    fn one_with_which_few_or_a_small_share_hang_is_kept() {
        assert!(!after(3, 0).foretell(&with(1)));
        assert!(!after(4, 40).foretell(&with(1)));
    }
}
