//! The contexts that stay, and their words.

use super::flat;
use crate::metadata::Method;
use crate::outline;
use crate::ruby::MethodDef;
use crate::rules::Rules;
use crate::search::{Fact, Finding, Purpose, Witness};

/// A `describe`, or a context inside it.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub text: String,
    /// The characteristic and the value that it stands for, unless it is flat.
    pub value: Option<(usize, usize)>,
    /// Its value ends the method early, as the metadata or a rule says.
    pub is_terminal: bool,
    /// A leaf's witness. A leaf with none is pending.
    pub witness: Option<usize>,
    pub children: Vec<Node>,
}

impl Node {
    /// The witnesses at and below it, in order.
    pub fn witnesses(&self) -> Vec<usize> {
        self.witness.into_iter().chain(self.children.iter().flat_map(Node::witnesses)).collect()
    }
}

fn is_optional(characteristic: &crate::metadata::Characteristic) -> bool {
    characteristic.values.iter().flat_map(|value| &value.goals).any(|goal| goal.starts_with("given/"))
}

fn pinned(witness: &Witness) -> impl Iterator<Item = &Fact> {
    witness.facts.iter().filter(|fact| !matches!(fact, Fact::Keeps { .. }))
}

fn is_pinned(witness: &Witness) -> bool {
    pinned(witness).next().is_some()
}

/// `None` if there is nothing to write.
pub fn tree(method: &MethodDef, metadata: &Method, finding: &Finding, rules: &Rules, pending: bool) -> Option<Node> {
    let mut children = reached(finding, &[], pending);
    drop_repeats(&mut children, metadata, finding, &mut Vec::new());
    let mut loose = Vec::new();
    if let [Node { witness: Some(at), value: Some((characteristic, _)), .. }] = children[..]
        && is_optional(&metadata.characteristics[characteristic])
    {
        (loose, children) = (vec![at], Vec::new());
    }
    word(&mut children, metadata, rules, 1, &mut loose);
    let unnamed = finding
        .witnesses
        .iter()
        .enumerate()
        .filter(|(_, witness)| !matches!(witness.purpose, Purpose::Context(_)) && is_pinned(witness));
    let named: Vec<usize> = children.iter().flat_map(Node::witnesses).collect();
    loose.extend(unnamed.map(|(at, _)| at));
    loose.retain(|at| named.iter().all(|other| finding.witnesses[*other].program != finding.witnesses[*at].program));
    if children.is_empty() && loose.len() < 2 {
        return (pending || !loose.is_empty()).then(|| Node { witness: loose.first().copied(), ..Node::default() });
    }
    let flat = flat::contexts(method, &finding.witnesses, &loose, &children);
    children.extend(flat);
    let children = super::rails::nest(children);
    (!children.is_empty()).then(|| Node { children, ..Node::default() })
}

fn reached(finding: &Finding, above: &[(usize, usize)], pending: bool) -> Vec<Node> {
    let directly_below = finding
        .wanted
        .iter()
        .enumerate()
        .filter(|(_, wanted)| wanted.path.len() == above.len() + 1 && wanted.path.starts_with(above));
    let node = |(at, wanted): (usize, &crate::search::Wanted)| {
        let own =
            finding.witnesses.iter().position(|witness| witness.purpose == Purpose::Context(at) && is_pinned(witness));
        let children = if own.is_some() { Vec::new() } else { reached(finding, &wanted.path, pending) };
        (pending || own.is_some() || !children.is_empty()).then(|| Node {
            value: wanted.path.last().copied(),
            witness: own,
            children,
            ..Node::default()
        })
    };
    directly_below.filter_map(node).collect()
}

/// A leaf that runs the very program of an earlier one says nothing new, unless it contrasts a parameter's two values.
/// Nor does an optional argument that makes no difference.
fn drop_repeats(nodes: &mut Vec<Node>, metadata: &Method, finding: &Finding, seen: &mut Vec<usize>) {
    let all = nodes.clone();
    nodes.retain_mut(|node| {
        let (Some(at), Some((characteristic, _))) = (node.witness, node.value) else {
            let had_children = !node.children.is_empty();
            drop_repeats(&mut node.children, metadata, finding, seen);
            return !had_children || !node.children.is_empty();
        };
        let (witness, characteristic) =
            (&finding.witnesses[at], (characteristic, &metadata.characteristics[characteristic]));
        let kin: Vec<&Node> =
            all.iter().filter(|other| other.value.is_some_and(|(other, _)| other == characteristic.0)).collect();
        let is_optional = is_optional(characteristic.1);
        let is_repeat = seen.iter().any(|other| finding.witnesses[*other].program == witness.program);
        let earlier = || seen.iter().map(|other| &finding.witnesses[*other]);
        let is_idle = is_optional
            && witness.kills == 0
            && earlier().any(|other| pinned(witness).all(|fact| other.facts.contains(fact)))
            && witness.trace.goals().all(|goal| earlier().any(|other| other.trace.has(goal)));
        let is_contrast = kin.len() == 2
            && !is_optional
            && witness.program.arg(&characteristic.1.name).is_some_and(crate::code::Expr::is_scalar);
        seen.push(at);
        !(is_idle || is_repeat && !is_contrast)
    });
}

/// `loose` gains the witnesses of a context that reads like its sibling, as when the code asks the same thing twice.
fn word(nodes: &mut Vec<Node>, metadata: &Method, rules: &Rules, level: usize, loose: &mut Vec<usize>) {
    let values: Vec<(usize, usize)> = nodes.iter().filter_map(|node| node.value).collect();
    for (node, (characteristic, value)) in nodes.iter_mut().zip(&values) {
        let mut kin = values.iter().filter(|(other, _)| other == characteristic);
        let (count, position) = (kin.clone().count(), kin.position(|(_, other)| other == value).unwrap_or(0));
        let characteristic = &metadata.characteristics[*characteristic];
        node.is_terminal = rules.terminal(characteristic, &characteristic.values[*value]).value;
        node.text =
            outline::wording(characteristic, &characteristic.values[*value], level, position, count, rules).to_string();
        if let [only] = &mut node.children[..]
            && let Some((inner, inner_value)) = only.value.filter(|_| only.children.is_empty())
        {
            // A lone child is merged into its parent.
            node.text =
                format!("{} and {}", node.text, metadata.characteristics[inner].values[inner_value].description);
            (node.witness, node.children) = (only.witness, Vec::new());
        }
        word(&mut node.children, metadata, rules, level + 1, loose);
    }
    let mut texts = std::collections::BTreeSet::new();
    loose.extend(nodes.extract_if(.., |node| !texts.insert(node.text.clone())).flat_map(|node| node.witnesses()));
}
