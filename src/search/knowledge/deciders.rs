//! What a condition depends on, by name: the variables, readers and keys that it reads, and those that they come from.

use super::flow::SENDING;
use super::{Knowledge, literals};
use crate::code::Expr;
use crate::english::is_among;
use crate::goals::{Mutant, Place, Site};
use crate::probe::Raised;
use crate::ruby::{Call, Kind, MethodDef, MethodId, Node};
use std::sync::Arc;

const MAX_DEPTH: usize = 3;
const MAX_NAMES: usize = 24;
/// A name that more methods have says nothing of which one is meant.
const MAX_NAMESAKES: usize = 3;
const LOOKUPS: [&str; 5] = ["[]", "fetch", "delete", "key?", "has_key?"];

#[derive(Default)]
pub struct Deciders {
    /// Each as a symbol, or as the key that it is, with how many steps lie between it and the condition.
    pub names: Vec<(Expr, usize)>,
    /// The literals, patterns and classes that the condition holds.
    pub values: Vec<Expr>,
    /// The messages that it asks whether something responds to.
    pub asked: Vec<String>,
    pub paths: Vec<Path>,
    pub method: Option<MethodId>,
    /// It reads an instance variable that its own method sets.
    pub is_on_memo: bool,
}

/// The way to something that is read inside another object, as in `settings.security[:signed]`.
pub struct Path {
    /// The project's constant that it starts from, if it does.
    pub root: Option<String>,
    pub readers: Vec<String>,
    /// One of `Deciders::names`.
    pub name: Expr,
    /// The name is a key, and no attribute.
    pub is_key: bool,
}

impl Knowledge<'_> {
    pub fn deciders(&self, site: &Site) -> Arc<Deciders> {
        self.deciders.get(&site.first, || Arc::new(self.find_deciders(site)))
    }

    fn find_deciders(&self, site: &Site) -> Deciders {
        self.behind(site.method, |node| match &node.kind {
            Kind::Case(case) if Place::case(node) == site.place => {
                case.subject.iter().chain(case.arms.iter().flat_map(|arm| &arm.tests)).collect()
            }
            Kind::Call(call) if call.block.as_ref().is_some_and(|block| Place::entry(block) == site.place) => {
                call.receiver.iter().chain(&call.args).collect()
            }
            _ => Vec::from_iter([Place::test(node), Place::safe_call(node)].contains(&site.place).then_some(node)),
        })
    }

    /// The same for a mutant: all that the smallest test or call around it reads.
    pub fn deciders_around(&self, mutant: &Mutant) -> Deciders {
        let holds = |node: &Node| {
            let is_whole = matches!(
                node.kind,
                Kind::Call(_) | Kind::And(..) | Kind::Or(..) | Kind::Assign { .. } | Kind::If { .. }
            );
            is_whole && node.start <= mutant.start && mutant.end <= node.end
        };
        self.behind(Some(mutant.method), |node| {
            Vec::from_iter((holds(node) && !node.children().into_iter().any(|child| child.any(&holds))).then_some(node))
        })
    }

    /// The same for an error: the tests before a `raise`, what lacked the method, or what its line's calls were given.
    pub fn culprits(&self, error: &Raised) -> Deciders {
        let line = error.place.map(|(_, line)| line);
        let found = self.behind(self.method_at(error.place), |node| match (&node.kind, &error.missing) {
            (Kind::If { test, .. }, _) if error.deliberate && node.any(&|it| Some(it.line) == line) => vec![&**test],
            _ if Some(node.line) != line => Vec::new(),
            (Kind::Call(call), Some(name)) => Vec::from_iter(call.receiver.as_ref().filter(|_| may_send(call, name))),
            (Kind::Call(call), None) => call.receiver.iter().chain(&call.args).collect(),
            _ => Vec::new(),
        });
        Deciders { values: Vec::new(), asked: Vec::from_iter(error.missing.clone()), ..found }
    }

    /// `chosen` gives the parts of a node of the method that matter.
    fn behind(&self, method: Option<MethodId>, chosen: impl Fn(&Node) -> Vec<&Node>) -> Deciders {
        let (mut found, mut nodes) = (Deciders { method, ..Deciders::default() }, Vec::new());
        let Some(method) = method.map(|method| &self.index.methods[method]) else { return found };
        let mut note = |node| nodes.extend(chosen(node).into_iter().map(|part| (method, part)));
        method.body().into_iter().for_each(|body| body.walk(&mut note));
        let is_memo =
            |name: &str| name.starts_with('@') && method.body().is_some_and(|it| it.any(&|node| node.assigns(name)));
        found.is_on_memo = nodes.iter().any(|(_, whole)| whole.any(&|node| node.variable().is_some_and(is_memo)));
        for depth in 0..MAX_DEPTH {
            for (method, whole) in std::mem::take(&mut nodes) {
                whole.walk(&mut |node| {
                    let value = literals::closed(self.index, node, &method.nesting).filter(|_| depth < 2);
                    found.values.extend(value.iter().flat_map(members));
                    let asking = node.call().filter(|call| call.name == "respond_to?" && depth == 0);
                    found.asked.extend(asking.and_then(|call| Some(call.args.first()?.text()?.to_owned())));
                    let is_new = |name: &Expr| found.names.iter().all(|(known, _)| known != name);
                    if let Some(name) = name_of(node).filter(|name| is_new(name) && found.names.len() < MAX_NAMES) {
                        found.paths.extend(self.path_to(method, node, &name));
                        found.names.push((name, depth));
                        nodes.extend(self.sources(method, node));
                    }
                });
            }
        }
        found.values.retain(|value| !self.is_holder(value));
        found.asked.sort();
        found.asked.dedup();
        let is_asked = |value: &Expr| found.asked.iter().any(|name| value.text() == Some(name));
        found.values.retain(|value| found.names.iter().all(|(name, _)| name != value) && !is_asked(value));
        found
    }

    fn path_to(&self, method: &MethodDef, node: &Node, name: &Expr) -> Option<Path> {
        let call = node.call()?;
        let is_key = LOOKUPS.contains(&call.name.as_str());
        (is_key || call.args.is_empty()).then_some(())?;
        let (root, readers) = readers(call.receiver.as_ref()?)?;
        let root = root.map_or(Some(None), |path| self.index.resolve(path, &method.nesting).map(Some))?;
        Some(Path { root, readers, name: name.clone(), is_key })
    }

    /// What is assigned to a variable, and what a reader does.
    fn sources<'s>(&'s self, method: &'s MethodDef, node: &Node) -> Vec<(&'s MethodDef, &'s Node)> {
        let index = self.index;
        let family = || {
            let below = self.kinds_of(&method.owner).into_iter().map(|kind| kind.name.as_str());
            let below = below.filter(|kind| *kind != method.owner && self.facts.rails.is_none()).take(MAX_NAMESAKES);
            let owners = index.ancestors(&method.owner).into_iter().chain(below);
            let classes = owners.filter_map(|owner| index.classes.get(owner));
            classes.flat_map(|class| &class.methods).map(|id| &index.methods[*id]).collect()
        };
        let (variable, writers): (String, Vec<&MethodDef>) = match &node.kind {
            Kind::Var(name) => (name.clone(), if name.starts_with('@') { family() } else { vec![method] }),
            Kind::Call(call) if call.is_on_self() && index.methods_named(&call.name).is_empty() => {
                (format!("@{}", call.name), family())
            }
            Kind::Call(call) => {
                let named = Some(index.methods_named(&call.name)).filter(|named| named.len() <= MAX_NAMESAKES);
                let callees = index.callee(method, call).map_or(named.unwrap_or_default().to_vec(), |id| vec![id]);
                let callees = callees.into_iter().map(|id| &index.methods[id]);
                return callees.filter_map(|callee| Some((callee, callee.body()?))).collect();
            }
            _ => return Vec::new(),
        };
        let mut found = Vec::new();
        for (writer, body) in writers.into_iter().filter_map(|writer| Some((writer, writer.body()?))) {
            body.each_write(&mut |it| {
                found.extend((it.target.variable() == Some(&variable)).then_some((writer, it.value)))
            });
        }
        found
    }
}

/// Outright, or by a name that is worked out.
pub fn may_send(call: &Call, message: &str) -> bool {
    call.name == message || is_among(SENDING, &call.name)
}

/// The names in a chain of readers, after the constant that it may start from.
fn readers(node: &Node) -> Option<(Option<&str>, Vec<String>)> {
    match &node.kind {
        Kind::Const(path) => Some((Some(path), Vec::new())),
        Kind::Var(name) => Some((None, vec![name.trim_start_matches('@').to_owned()])),
        Kind::Call(call) if call.args.is_empty() && call.block.is_none() => {
            let before = call.receiver.as_ref().filter(|_| !call.is_on_self());
            let (root, names) = before.map_or(Some((None, Vec::new())), readers)?;
            Some((root, [names, vec![call.name.clone()]].concat()))
        }
        _ => None,
    }
}

fn name_of(node: &Node) -> Option<Expr> {
    let name = match &node.kind {
        Kind::Var(name) => name.trim_start_matches('@'),
        Kind::Call(call) if LOOKUPS.contains(&call.name.as_str()) => {
            return match &call.args.first()?.kind {
                Kind::Sym(key) => Some(Expr::sym(key)),
                Kind::Str(key) => Some(Expr::str(key)),
                _ => None,
            };
        }
        Kind::Call(call) => call.name.trim_end_matches('?'),
        _ => return None,
    };
    crate::code::is_identifier(name).then(|| Expr::sym(name))
}

/// What a value offers to be compared with: itself, or its ends, items or keys.
fn members(value: &Expr) -> Vec<Expr> {
    match value {
        Expr::Array(items) => items.iter().take(MAX_NAMES).cloned().collect(),
        Expr::Hash(pairs) => pairs.iter().take(MAX_NAMES).map(|(key, _)| key.clone()).collect(),
        Expr::Range { low, high, .. } => vec![(**low).clone(), (**high).clone()],
        other => vec![other.clone()],
    }
}
