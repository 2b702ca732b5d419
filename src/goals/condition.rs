//! A test taken apart into the operands that can decide it.

use crate::ruby::{Kind, Node};

pub enum Condition<'a> {
    Atom(&'a Node),
    Not(Box<Condition<'a>>),
    All(Box<Condition<'a>>, Box<Condition<'a>>),
    Any(Box<Condition<'a>>, Box<Condition<'a>>),
}

/// One way through a condition.
#[derive(Clone, Default)]
pub struct Path<'a> {
    /// Each operand that is evaluated, with its truth.
    pub steps: Vec<(&'a Node, bool)>,
    /// Those that give the result.
    pub deciding: Vec<(&'a Node, bool)>,
}

const MAX_PATHS: usize = 6;

impl<'a> Condition<'a> {
    pub fn of(node: &'a Node) -> Self {
        let node = node.bare();
        let part = |node| Box::new(Self::of(node));
        match &node.kind {
            Kind::And(left, right) => Self::All(part(left), part(right)),
            Kind::Or(left, right) => Self::Any(part(left), part(right)),
            Kind::Call(call) if call.name == "!" && !call.dotted => {
                call.receiver.as_ref().map_or(Self::Atom(node), |inner| Self::Not(part(inner)))
            }
            _ => Self::Atom(node),
        }
    }

    /// Its one operand, and whether that is negated.
    pub fn single(&self) -> Option<(&'a Node, bool)> {
        match self {
            Self::Atom(node) => Some((node, false)),
            Self::Not(inner) => inner.single().map(|(node, negated)| (node, !negated)),
            _ => None,
        }
    }

    pub fn atoms(&self) -> Vec<&'a Node> {
        match self {
            Self::Atom(node) => vec![node],
            Self::Not(inner) => inner.atoms(),
            Self::All(left, right) | Self::Any(left, right) => [left.atoms(), right.atoms()].concat(),
        }
    }

    /// The ways to a result: one for each operand that can decide it.
    pub fn paths(&self, result: bool) -> Vec<Path<'a>> {
        let (left, right, stops_on) = match self {
            Self::Atom(node) => return vec![Path { steps: vec![(node, result)], deciding: vec![(node, result)] }],
            Self::Not(inner) => return inner.paths(!result),
            Self::All(left, right) => (left, right, false),
            Self::Any(left, right) => (left, right, true),
        };
        let (passed, ends) = (left.paths(!stops_on), right.paths(result));
        let join = |first: &Path<'a>, second: &Path<'a>| Path {
            steps: [&first.steps[..], &second.steps].concat(),
            deciding: if result == stops_on {
                second.deciding.clone()
            } else {
                [&first.deciding[..], &second.deciding].concat()
            },
        };
        let mut paths = if result == stops_on { left.paths(result) } else { Vec::new() };
        paths.extend(ends.iter().map(|end| join(&passed[0], end)));
        if result != stops_on {
            paths.extend(passed[1..].iter().map(|start| join(start, &ends[0])));
        }
        paths.truncate(MAX_PATHS);
        paths
    }
}
