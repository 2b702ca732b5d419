//! The branches that each add to a list or a sum and go on. What follows may depend on how many were taken.

use super::Knowledge;
use crate::english::is_among;
use crate::goals::{GoalId, Goals, Place};
use crate::probe::Trace;
use crate::ruby::{Index, Kind, Node};

const FAULTS: &str = "error errors problem problems issues failures violation violations offenses missing invalid";
/// Chance soon tries every choice among fewer.
const LEAST_POINTS: usize = 3;

#[derive(Default)]
pub struct Tallies {
    complaints: Vec<GoalId>,
    /// For each local variable that some test reads, the branches that add to it.
    points: Vec<Vec<GoalId>>,
}

impl Knowledge<'_> {
    pub fn complaints_in(&self, trace: &Trace) -> Vec<GoalId> {
        self.tallies.complaints.iter().copied().filter(|goal| trace.has(*goal)).collect()
    }

    /// The branches that would have added more to such a variable.
    pub fn points_missed_in(&self, trace: &Trace) -> impl Iterator<Item = GoalId> {
        let begun = self.tallies.points.iter().filter(|all| all.iter().any(|goal| trace.has(*goal)));
        begun.flatten().copied().filter(|goal| !trace.has(*goal))
    }

    /// For each variable that the run added to, one of its branches, and how many it took.
    pub fn points_in(&self, trace: &Trace) -> impl Iterator<Item = (GoalId, usize)> {
        let counts = self.tallies.points.iter().map(|all| (all[0], all.iter().filter(|it| trace.has(**it)).count()));
        counts.filter(|(_, count)| *count > 0)
    }
}

impl Tallies {
    pub fn of(index: &Index, goals: &Goals) -> Self {
        let mut found = Self::default();
        for (method, body) in index.methods.iter().filter_map(|method| Some((method, method.body()?))) {
            let (mut tests, mut points) = (Vec::new(), Vec::new());
            body.walk(&mut |node| {
                let Kind::If { test, then, otherwise } = &node.kind else { return };
                tests.push(test);
                for (arm, outcome) in [then, otherwise].into_iter().zip(0..) {
                    let Some((arm, goal)) = arm.as_ref().zip(goals.find(method.file, Place::test(test), outcome))
                    else {
                        continue;
                    };
                    found.complaints.extend(arm.statements().iter().any(complains).then_some(goal));
                    points.extend(arm.statements().iter().find_map(added_to).map(|name| (name, goal)));
                }
            });
            points.retain(|(name, _)| tests.iter().any(|test| test.any(&|node| node.variable() == Some(name))));
            points.sort_unstable();
            let sums = points.chunk_by(|a, b| a.0 == b.0).filter(|sum| sum.len() >= LEAST_POINTS);
            found.points.extend(sums.map(|sum| sum.iter().map(|(_, goal)| *goal).collect()));
        }
        found
    }
}

/// As `errors << text`, `errors[:name] = text` and `add_error(text)` do.
fn complains(line: &Node) -> bool {
    let is_named = |name: &str| name.split(['@', '_', '!']).any(|word| !word.is_empty() && is_among(FAULTS, word));
    let is_list = |node: &Node| node.variable().or(node.call().map(|it| it.name.as_str())).is_some_and(is_named);
    line.call().filter(|call| !call.args.is_empty()).is_some_and(|call| match &call.receiver {
        Some(list) => list.any(&is_list),
        None => is_named(&call.name),
    })
}

fn added_to(line: &Node) -> Option<&str> {
    let sum = match &line.kind {
        Kind::Assign { target, operator, .. } if operator == "+" || operator == "-" => target,
        Kind::Call(call) if call.name == "<<" || call.name == "push" => call.receiver.as_ref()?,
        _ => return None,
    };
    sum.variable().filter(|name| !name.starts_with('@'))
}
