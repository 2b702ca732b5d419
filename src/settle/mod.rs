//! From findings to a spec tree: drops what was not reached, and only then chooses words and places set-up.

mod arounds;
mod bindings;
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
mod setup;
mod stubs;

pub use contexts::tree;

use crate::code::Expr;
use crate::metadata;
use crate::ruby::{Index, MethodDef};
use crate::rules::Rules;
use crate::search::Finding;
use crate::spec::{Group, Head, Setup};
use std::collections::BTreeMap;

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
    let lets = |describe: &Group| -> Vec<(String, Expr)> {
        let is_receiver = |name: &str| {
            describe.setup.iter().any(|step| matches!(step, Setup::Subject { value: Expr::Call(call), .. } if call.receiver == Some(Expr::name(name))))
        };
        let own = describe.setup.iter().filter_map(|step| {
            if let Setup::Let { name, value } = step { Some((name.clone(), value.clone())) } else { None }
        });
        own.filter(|(name, value)| is_receiver(name) && !value.any(&|part| matches!(part, Expr::Name(_)))).collect()
    };
    let mut counts: BTreeMap<(String, Expr), usize> = BTreeMap::new();
    describes.iter().flat_map(lets).for_each(|binding| *counts.entry(binding).or_default() += 1);
    let shared = counts.into_iter().filter(|(_, count)| *count > 1).max_by_key(|(_, count)| *count);
    let shared: Vec<Setup> = shared.map(|((name, value), _)| Setup::Let { name, value }).into_iter().collect();
    describes.iter_mut().for_each(|describe| describe.setup.retain(|step| !shared.contains(step)));
    Group { setup: shared, groups: describes, ..Group::new(Head::Top(Expr::constant(&first.owner), None)) }
}
