//! What an assignment writes, whether it has one target or several.

use super::{Kind, Node};

pub struct Write<'a> {
    pub target: &'a Node,
    /// Empty for `=`, else `||`, `&&`, `+` and so on.
    pub operator: &'a str,
    /// What the target is given, or is given a part of.
    pub value: &'a Node,
}

impl Node {
    /// Those of this node itself, and not of the nodes inside it.
    pub fn writes(&self) -> Vec<Write<'_>> {
        let is_splat = |node: &Node| matches!(node.kind, Kind::Splat(_));
        match &self.kind {
            Kind::Assign { target, operator, value } => vec![Write { target, operator, value }],
            Kind::Destructure { targets, value } => {
                let values = match &value.kind {
                    Kind::Array(values) if !targets.iter().chain(values).any(is_splat) => &values[..],
                    _ => &[],
                };
                let written = targets.iter().enumerate().map(|(at, target)| {
                    let target = if let Kind::Splat(Some(rest)) = &target.kind { rest } else { target };
                    Write { target, operator: "", value: values.get(at).unwrap_or(value) }
                });
                written.collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn assigns(&self, variable: &str) -> bool {
        self.writes().iter().any(|write| write.target.variable() == Some(variable))
    }

    /// Visits those of this node and of all inside it.
    pub fn each_write<'a>(&'a self, visit: &mut impl FnMut(Write<'a>)) {
        self.walk(&mut |node| node.writes().into_iter().for_each(&mut *visit));
    }
}
