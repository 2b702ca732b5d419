//! What one method's programs have answered. In a Rails application, a run costs far more than keeping its reply.

use super::reply::Reply;
use super::worker::{Mode, Request};
use std::collections::HashMap;

#[derive(Default)]
pub struct Memory {
    /// By a digest of the source, which is long.
    traces: HashMap<blake3::Hash, Reply>,
    /// Those of the last program alone, as a mutant's run needs the agent to remember how long the plain one took.
    observations: Vec<(Mode, Reply)>,
    observed: String,
}

impl Memory {
    pub(super) fn recall(&self, request: &Request) -> Option<Reply> {
        match request.mode {
            Mode::Scan | Mode::Trace => self.traces.get(&blake3::hash(request.source.as_bytes())).cloned(),
            Mode::Observe { .. } if request.source == self.observed => {
                self.observations.iter().find(|(mode, _)| *mode == request.mode).map(|(_, reply)| reply.clone())
            }
            _ => None,
        }
    }

    pub(super) fn keep(&mut self, request: &Request, reply: &Reply) {
        if let Mode::Observe { .. } = request.mode {
            if request.source != self.observed {
                self.forget_observations();
                self.observed.clone_from(&request.source);
            }
            self.observations.push((request.mode, reply.clone()));
        } else {
            let trace = Reply { operands: Vec::new(), calls: Vec::new(), ..reply.clone() };
            self.traces.insert(blake3::hash(request.source.as_bytes()), trace);
        }
    }

    pub(super) fn forget_observations(&mut self) {
        self.observations.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_recalled(memory: &Memory, mode: Mode, source: &str) -> Option<u64> {
        memory.recall(&Request { mode, source: source.into() }).map(|reply| reply.steps)
    }

    fn keep(memory: &mut Memory, mode: Mode, source: &str, steps: u64) {
        memory.keep(&Request { mode, source: source.into() }, &Reply { steps, ..Reply::default() });
    }

    #[test]
    fn a_lesson_answers_for_a_trace_but_is_itself_run_again() {
        let mut memory = Memory::default();
        keep(&mut memory, Mode::Learn, "a", 7);
        assert_eq!(steps_recalled(&memory, Mode::Trace, "a"), Some(7));
        assert_eq!(steps_recalled(&memory, Mode::Learn, "a"), None);
        assert_eq!(steps_recalled(&memory, Mode::Trace, "b"), None);
    }

    #[test]
    fn an_observation_answers_only_for_its_own_mutant_and_world_until_another_program_is_observed() {
        let observing = |mutant, other_world| Mode::Observe { mutant, other_world };
        let mut memory = Memory::default();
        keep(&mut memory, observing(None, false), "a", 7);
        assert_eq!(steps_recalled(&memory, observing(None, false), "a"), Some(7));
        assert_eq!(steps_recalled(&memory, observing(None, true), "a"), None);
        assert_eq!(steps_recalled(&memory, observing(Some(1), false), "a"), None);
        keep(&mut memory, observing(None, true), "b", 8);
        assert_eq!(steps_recalled(&memory, observing(None, false), "a"), None);
        assert_eq!(steps_recalled(&memory, observing(None, false), "b"), None);
    }
}
