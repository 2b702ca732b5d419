//! A run that adds to a sum under some conditions borrows what has met the others.

use super::{Feature, Hunt};
use crate::code::Expr;
use crate::goals::GoalId;
use crate::probe::Reply;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::{Program, position_in};

impl Hunt {
    pub(super) fn with_more_points(
        &self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
    ) -> Vec<Program> {
        let is_wanted = |goal: &GoalId| self.has_open_beside(knowledge, pool, *goal);
        let donors =
            knowledge.points_missed_in(&reply.hits).filter(is_wanted).filter_map(|it| self.entry(Feature::Goal(it)));
        donors.flat_map(|donor| with_an_entry(program, &donor.program)).collect()
    }
}

/// The program with each entry of the donor's hashes that its own lack.
fn with_an_entry(program: &Program, donor: &Program) -> Vec<Program> {
    let (parts, mut found) = (program.parts(), Vec::new());
    for (own, theirs) in program.inputs().zip(donor.inputs()) {
        let (Expr::Hash(pairs), Expr::Hash(others), Some(at)) =
            (&own.value, &theirs.value, position_in(&parts, &own.value))
        else {
            continue;
        };
        let lacking = others.iter().filter(|(key, _)| pairs.iter().all(|(known, _)| known != key));
        found.extend(
            lacking.map(|pair| program.with_part(at, Expr::Hash([pairs, std::slice::from_ref(pair)].concat()))),
        );
    }
    found
}
