//! Which programs a search keeps: the most ordinary one, and the cheapest to each feature.

use super::{Entry, Feature, Footing, Hunt, thrift};
use crate::probe::Reply;
use crate::search::cost;
use crate::search::knowledge::Knowledge;
use crate::search::needs::Needs;
use crate::search::pool::{Harvest, Pool};
use crate::search::program::Program;
use crate::search::soundness::{BLANK_POORNESS, LIVELINESS_COST, RAISING_POORNESS, has_slipped, poorness};

const RAISING_COST: usize = 60;
/// More than a double that raises costs.
const SLIP_COST: usize = 600;
const SLIP_PATIENCE: usize = 150;
/// More than any real set-up costs.
const ISOLATED_COST: usize = 2000;

impl Hunt {
    pub(super) fn cost(&self, knowledge: &Knowledge, program: &Program, reply: &Reply) -> usize {
        let reading =
            self.anchor.as_ref().map_or_else(|| cost::of(program) * 5, |(anchor, _)| cost::beside(program, anchor));
        let faults = knowledge.complaints_in(&reply.hits).len();
        reading + surcharge(program, reply.error.is_some(), faults, has_slipped(knowledge, reply))
    }

    /// Whether a goal has only an accident to show it, and an error that is meant may yet be among those that wait.
    pub(super) fn could_mend_a_slip(&self) -> bool {
        let mut goals = self.best.iter().filter(|(feature, _)| matches!(feature, Feature::Goal(_)));
        !self.pending.is_empty() && self.barren < SLIP_PATIENCE && goals.any(|(_, at)| self.entries[*at].has_slipped)
    }

    pub(super) fn is_more_ordinary(&self, knowledge: &Knowledge, program: &Program, reply: &Reply) -> bool {
        let worth = |known: u8| match known {
            RAISING_POORNESS.. => 120,
            BLANK_POORNESS.. if knowledge.facts.rails.is_none() || self.nudges.seeks_rows => LIVELINESS_COST,
            _ => 30,
        };
        program.sequel.is_none()
            && self.anchor.as_ref().is_none_or(|(anchor, known)| {
                poorness(knowledge, self.method, program, reply) < *known
                    && cost::fits(program, cost::of(anchor) + worth(*known))
            })
    }

    /// Keeps the program if it is the first or the cheapest to a feature.
    pub(super) fn consider(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
        harvest: &mut Harvest,
    ) {
        let mut features = self.features(knowledge, pool, program, reply);
        let (is_sound, raised) = (features.contains(&Feature::Ran), reply.error.is_some());
        if is_sound && self.is_more_ordinary(knowledge, program, reply) {
            self.anchor = Some((program.clone(), poorness(knowledge, self.method, program, reply)));
            if knowledge.facts.rails.is_none() {
                self.needs = Needs::of(program);
                harvest.footings =
                    if raised { Vec::new() } else { Footing::of(knowledge, self.method, program, reply) };
            }
            let edges = self.inventor(knowledge, pool, 0, Vec::new()).edges(program);
            self.pending.extend(edges);
            self.start_from_cases(knowledge, pool, program);
            self.entries.iter_mut().for_each(|entry| {
                let faults = knowledge.complaints_in(&entry.trace).len();
                let surcharge = surcharge(&entry.program, entry.raised, faults, entry.has_slipped);
                entry.cost = cost::beside(&entry.program, program) + surcharge
            });
        }
        let (cost, trace) = (self.cost(knowledge, program, reply), reply.hits.clone());
        let fresh: Vec<Feature> = features.iter().copied().filter(|feature| !self.best.contains_key(feature)).collect();
        features.retain(|feature| self.entry(*feature).is_none_or(|best| cost < best.cost));
        if is_sound && (!fresh.is_empty() || self.anchor.as_ref().is_some_and(|(anchor, _)| anchor == program)) {
            self.share(knowledge, pool, program, reply, harvest);
        }
        if !fresh.is_empty() {
            harvest.recipes.extend(self.share_receiver(knowledge, pool, program, reply));
            harvest.verdicts.extend(self.verdicts_among(knowledge, &fresh, program));
        }
        for feature in &fresh {
            match feature {
                Feature::Goal(goal) if !pool.covered[*goal as usize] => harvest.covered.push(*goal),
                Feature::Context(_) | Feature::Ran => {}
                Feature::Phase(_) => self.go_on_from(knowledge, program),
                Feature::Crash(..) => {
                    harvest.advances += 1;
                    self.barren /= 2;
                    continue;
                }
                _ => continue,
            }
            self.barren = 0;
        }
        if !fresh.is_empty() && knowledge.facts.rails.is_none() {
            self.note_obstacle(knowledge, program, reply);
        }
        if !features.is_empty() {
            self.best.extend(features.into_iter().map(|feature| (feature, self.entries.len())));
            let is_accident = reply.error.as_ref().is_some_and(|error| !error.deliberate && reply.effects.is_empty());
            let (program, error) = (thrift::for_breeding(program, reply), reply.error.clone());
            let has_slipped = has_slipped(knowledge, reply);
            self.entries.push(Entry {
                program,
                trace,
                raised,
                is_sound,
                error,
                is_accident,
                cost,
                has_slipped,
                picks: 0,
            });
        }
        if !is_sound {
            self.note_trouble(knowledge, pool, program, reply.clone());
        }
    }
}

/// An example shows one fault best.
fn surcharge(program: &Program, raised: bool, faults: usize, has_slipped: bool) -> usize {
    (usize::from(raised) + faults.saturating_sub(1)) * RAISING_COST
        + usize::from(has_slipped) * SLIP_COST
        + usize::from(program.is_isolated()) * ISOLATED_COST
}
