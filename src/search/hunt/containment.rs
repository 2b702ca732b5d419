//! Takes one program past all its effects at once, where each stub only brings the next effect to light.

use super::{Hunt, work_of};
use crate::probe::{Mode, Reply, Session};
use crate::search::invent::with_effects_contained;
use crate::search::knowledge::Knowledge;
use crate::search::needs::Needs;
use crate::search::pool::Pool;
use crate::search::program::Program;

const MAX_DEPTH: usize = 10;

impl Hunt {
    /// Queues the end of the most usual way on, and returns the work that it took.
    pub(super) fn contain(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        session: &mut Session,
        (mut program, mut reply): (Program, Reply),
    ) -> usize {
        let mut work = 0;
        for _ in 0..MAX_DEPTH {
            let mut ways = with_effects_contained(knowledge, &program, &reply);
            ways.retain(|way| !pool.stalls.foretell(way));
            let Some(usual) = ways.pop() else { break };
            ways.into_iter().for_each(|other| self.pending.push_front(other));
            let mut replies = self.execute(knowledge, session, std::slice::from_ref(&usual), Mode::Scan);
            work += work_of(&replies);
            let Some(next) = replies.pop().filter(|next| !next.is_lost()) else { return work };
            (program, reply) = (usual, next);
        }
        if self.anchor.is_none() {
            self.needs = Needs::of(&program);
        }
        self.pending.push_front(program);
        work
    }
}
