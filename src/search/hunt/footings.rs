//! Where one method's search has got through a helper that stops another's, or has had a predicate give an answer
//! that the other has not, the other borrows its set-up.

use super::{Feature, Hunt, fingerprint};
use crate::code::Expr;
use crate::goals::{GoalId, Role};
use crate::probe::Reply;
use crate::ruby::MethodId;
use crate::search::knowledge::Knowledge;
use crate::search::needs::Needs;
use crate::search::pool::Pool;
use crate::search::program::{Program, RECEIVER, is_on_constant, parameter_behind};
use crate::search::soundness::RAISING_POORNESS;
use std::sync::Arc;

const MAX_OBSTACLES: usize = 4;

/// A call of a method, which returns.
pub struct Footing {
    method: MethodId,
    /// With no arguments, and no step that speaks of one.
    program: Program,
}

impl Footing {
    fn new(method: MethodId, program: &Program) -> Arc<Self> {
        let mut program = Program { args: Vec::new(), block: None, ..program.clone() };
        program.steps.retain(|step| !step.any(&|part| parameter_behind(part).is_some()));
        Arc::new(Self { method, program })
    }

    /// With each method that the call passes through.
    pub(super) fn of(
        knowledge: &Knowledge,
        method: MethodId,
        program: &Program,
        reply: &Reply,
    ) -> Vec<(MethodId, Arc<Self>)> {
        let footing = Self::new(method, program);
        let entries = reply.hits.goals().map(|goal| knowledge.goals.site(goal)).filter(|site| site.role == Role::Entry);
        entries.filter_map(|site| site.method).filter(|it| *it != method).map(|it| (it, footing.clone())).collect()
    }

    pub fn has_set_up_of(&self, other: &Self) -> bool {
        self.program == other.program
    }

    /// A method of another class gets only what is outside the receiver.
    fn under(&self, knowledge: &Knowledge, pool: &Pool, method: MethodId, stopped: &Program) -> Program {
        let (own, theirs) = (&knowledge.index.methods[method], &knowledge.index.methods[self.method]);
        let class = self.program.receiver.as_ref().and_then(|it| knowledge.classes.get(pool.class_of(it)?.as_str()));
        let has_method = own.owner == theirs.owner
            || !own.on_class && class.is_some_and(|class| class.ancestors.contains(&own.owner));
        let is_alike = own.on_class == theirs.on_class && !own.is_constructor() && !theirs.is_constructor();
        if has_method && is_alike {
            let mut program =
                Program { args: stopped.args.clone(), block: stopped.block.clone(), ..self.program.clone() };
            let is_on_argument = |step: &&Expr| !is_on_constant(step) && !step.mentions(RECEIVER);
            program.steps.extend(stopped.steps.iter().filter(is_on_argument).cloned());
            return program;
        }
        let mut program = Needs::of(&self.program).given_to(stopped.clone());
        let settings = self.program.steps.iter().filter(|it| is_on_constant(it) && !stopped.steps.contains(it));
        program.steps.splice(..0, settings.cloned());
        program
    }
}

impl Hunt {
    /// Keeps the latest program that another method has stopped.
    pub(super) fn note_obstacle(&mut self, knowledge: &Knowledge, program: &Program, reply: &Reply) {
        let place = reply.error.as_ref().filter(|_| reply.called).and_then(|error| error.place);
        let Some(obstacle) = knowledge.method_at(place).filter(|it| *it != self.method) else { return };
        if self.obstacles.len() < MAX_OBSTACLES || self.obstacles.contains_key(&obstacle) {
            self.obstacles.insert(obstacle, program.clone());
        }
    }

    /// Those programs with the set-up of each call that has got through.
    pub fn on_footings(&self, knowledge: &Knowledge, pool: &Pool) -> Vec<Program> {
        let lent = self.obstacles.iter().flat_map(|(obstacle, stopped)| {
            let footings = pool.footings.get(obstacle).into_iter().flatten().filter(|it| it.method != self.method);
            footings.map(move |footing| footing.under(knowledge, pool, self.method, stopped))
        });
        lent.filter(|program| !self.tried.contains(&fingerprint(&pool.needs.supplied(program.clone())))).collect()
    }

    /// The method's own verdicts among the features, where the set-up alone has decided them.
    pub(super) fn verdicts_among(
        &self,
        knowledge: &Knowledge,
        features: &[Feature],
        program: &Program,
    ) -> Vec<(GoalId, Arc<Footing>)> {
        let goals = features.iter().filter_map(|it| if let Feature::Goal(goal) = it { Some(*goal) } else { None });
        let own = goals.filter(|goal| knowledge.is_verdict_of(self.method, *goal) && program.args.is_empty());
        own.map(|goal| (goal, Footing::new(self.method, program))).collect()
    }

    /// Its ordinary call with the set-up for each answer that it has yet to get from a predicate.
    pub(super) fn on_verdicts(&self, knowledge: &Knowledge, pool: &Pool) -> Vec<Program> {
        let Some((anchor, _)) = self.anchor.as_ref().filter(|_| !pool.verdicts.is_empty()) else { return Vec::new() };
        let asked = knowledge.goals.entered(self.goals()).flat_map(|method| &knowledge.goals_of[method]);
        let unmet = asked.filter(|goal| self.entry(Feature::Goal(**goal)).is_none());
        let footings = unmet.filter_map(|goal| pool.verdicts.get(goal));
        footings.map(|footing| footing.under(knowledge, pool, self.method, anchor)).collect()
    }

    /// Whether all that it has found so far ends in an error of some other method.
    pub fn is_stopped_elsewhere(&self) -> bool {
        !self.obstacles.is_empty() && self.anchor.as_ref().is_some_and(|(_, poorness)| *poorness >= RAISING_POORNESS)
    }
}
