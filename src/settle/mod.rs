//! From findings to a spec tree: drops what was not reached, and only then chooses words and places set-up.

mod arounds;
mod bindings;
mod common;
mod contexts;
mod differences;
mod examples;
mod excerpts;
mod files;
mod flat;
mod matchers;
mod names;
mod nouns;
mod rails;
mod rows;
mod sequels;
mod setup;
mod stubs;

pub use contexts::tree;

use crate::code::Expr;
use crate::metadata;
use crate::ruby::{Index, MethodDef};
use crate::rules::Rules;
use crate::search::Finding;
use crate::spec::{Group, Head};

/// Which fact an example pins: positions among the findings, the finding's witnesses and the witness's facts.
pub type Origin = (usize, usize, usize);

pub struct Settled {
    /// One for each class.
    pub groups: Vec<Group>,
    /// One for each example that has a body, in the order of the text.
    pub origins: Vec<Origin>,
}

/// `pending` adds an example with no body for each leaf that has no witness.
pub fn groups(index: &Index, rules: &Rules, findings: &[(&Finding, &metadata::Method)], pending: bool) -> Settled {
    let mut classes: Vec<(&MethodDef, Vec<Group>, Vec<Origin>)> = Vec::new();
    for (at, (finding, metadata)) in findings.iter().enumerate() {
        let method = &index.methods[finding.method];
        let Some(root) = tree(method, metadata, finding, rules, pending) else { continue };
        let (group, origins) = setup::describe(method, metadata, finding, &root);
        let class = classes.iter().position(|(first, ..)| first.owner == method.owner).unwrap_or_else(|| {
            classes.push((method, Vec::new(), Vec::new()));
            classes.len() - 1
        });
        classes[class].1.push(group);
        classes[class].2.extend(origins.into_iter().map(|(witness, fact)| (at, witness, fact)));
    }
    let origins = classes.iter().flat_map(|(.., origins)| origins).copied().collect();
    Settled {
        groups: classes.into_iter().map(|(first, describes, _)| class_group(first, describes)).collect(),
        origins,
    }
}

fn class_group(first: &MethodDef, mut describes: Vec<Group>) -> Group {
    let setup = common::taken_from(&mut describes);
    Group { setup, groups: describes, ..Group::new(Head::Top(Expr::constant(&first.owner), None)) }
}
