//! Places each `let` and hook at the highest group where it is right, and overrides it below only where it differs.

use super::arounds;
use super::bindings::{self, Bindings};
use super::contexts::Node;
use super::examples;
use crate::code::{Block, Expr};
use crate::metadata::Method;
use crate::probe::Way;
use crate::ruby::MethodDef;
use crate::search::{FOLDER, Fact, Finding, Host, Program};
use crate::spec::{Example, Group, Head, Setup};
use std::collections::{BTreeMap, BTreeSet};

/// The subject is placed as a `let` is, under this name.
const SUBJECT: &str = "";

struct Builder<'a> {
    method: &'a MethodDef,
    metadata: &'a Method,
    finding: &'a Finding,
    bindings: BTreeMap<usize, Bindings>,
    subject: String,
    happy: Option<usize>,
    origins: Vec<(usize, usize)>,
}

/// What the groups around a group have set up.
#[derive(Clone, Default)]
struct Inherited {
    values: BTreeMap<String, Expr>,
    steps: usize,
    warnings: bool,
    folder: bool,
    home: bool,
    restores: BTreeSet<(String, Way)>,
}

/// The method's `describe`, and the witness and fact of each of its examples.
pub fn describe(method: &MethodDef, metadata: &Method, finding: &Finding, root: &Node) -> (Group, Vec<(usize, usize)>) {
    let used = root.witnesses();
    let (bindings, subject) = bindings::of(method, &used.iter().map(|at| &finding.witnesses[*at]).collect::<Vec<_>>());
    let mut builder = Builder {
        method,
        metadata,
        finding,
        happy: used.first().copied(),
        bindings: used.into_iter().zip(bindings).collect(),
        subject,
        origins: Vec::new(),
    };
    let mut group = builder.group(Head::Describe(method.label()), root, Inherited::default());
    use_described_class(&mut group, &method.owner);
    (group, builder.origins)
}

impl Builder<'_> {
    fn value(&self, witness: usize, name: &str) -> Option<&Expr> {
        let bindings = &self.bindings[&witness];
        if name == SUBJECT {
            bindings.subject.as_ref()
        } else {
            bindings.lets.iter().find(|(own, _)| own == name).map(|(_, value)| value)
        }
    }

    fn group(&mut self, head: Head, node: &Node, mut inherited: Inherited) -> Group {
        let mut group = Group { setup: self.lets(node, &mut inherited), ..Group::new(head) };
        group.setup.extend(self.hooks(node, &mut inherited, &group.setup));
        match node.witness {
            Some(at) => {
                let happy = self.happy.filter(|_| node.is_terminal).map(|happy| &self.finding.witnesses[happy]);
                for (fact, example) in
                    examples::of(self.method, &self.finding.witnesses[at], happy, &self.bindings[&at], &self.subject)
                {
                    self.origins.push((at, fact));
                    group.examples.push(example);
                }
            }
            None if node.children.is_empty() => {
                group.examples.push(Example::It { text: "has no example yet".into(), body: Vec::new() })
            }
            None => {
                group.groups = node
                    .children
                    .iter()
                    .map(|child| self.group(Head::Context(child.text.clone()), child, inherited.clone()))
                    .collect()
            }
        }
        group
    }

    fn lets(&self, node: &Node, inherited: &mut Inherited) -> Vec<Setup> {
        let witnesses = node.witnesses();
        let mut names: Vec<&str> = witnesses.first().map(|_| SUBJECT).into_iter().collect();
        for (name, _) in witnesses.iter().flat_map(|at| &self.bindings[at].lets) {
            names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
        }
        let mut setup = Vec::new();
        for name in names {
            let Some(value) = self.shared(node, name) else { continue };
            let is_named_by_text = node.value.is_some_and(|(characteristic, _)| {
                let parameter = witnesses.iter().find_map(|at| self.bindings[at].parameters.get(name));
                parameter.is_some_and(|parameter| {
                    crate::analyze::spelled_out(parameter) == self.metadata.characteristics[characteristic].description
                }) && value.is_scalar()
            });
            if inherited.values.insert(name.to_owned(), value.clone()).as_ref() != Some(value)
                || is_named_by_text && node.children.is_empty()
            {
                let value = value.clone();
                setup.push(if name == SUBJECT {
                    Setup::Subject { name: self.subject.clone(), value }
                } else {
                    Setup::Let { name: name.to_owned(), value }
                });
            }
        }
        setup
    }

    /// The value that a group gives a name: a leaf's own, or the one that most of its children start from.
    fn shared(&self, node: &Node, name: &str) -> Option<&Expr> {
        if let Some(witness) = node.witness {
            return self.value(witness, name);
        }
        let firsts: Vec<&Expr> = node
            .children
            .iter()
            .filter_map(|child| child.witnesses().into_iter().find_map(|at| self.value(at, name)))
            .collect();
        let count = |value: &&Expr| firsts.iter().filter(|other| *other == value).count();
        let (first, most) = (*firsts.first()?, firsts.iter().copied().rev().max_by_key(count)?);
        let is_root = node.text.is_empty();
        // The happy path keeps the default, so that each later context shows what it changes.
        if is_root && name == SUBJECT {
            return Some(if count(&most) > count(&first) + 1 { most } else { first });
        }
        let chosen = if count(&first) > 1 { first } else { most };
        let is_used_by_all = firsts.len() == node.children.len();
        (count(&chosen) > 1 && (chosen == first || !is_used_by_all)
            || node.children.len() == 1
            || is_used_by_all && count(&most) > 1)
            .then_some(if is_used_by_all { first } else { chosen })
    }

    fn hooks(&self, node: &Node, inherited: &mut Inherited, lets: &[Setup]) -> Vec<Setup> {
        let all: Vec<&Bindings> = node.witnesses().iter().map(|at| &self.bindings[at]).collect();
        let Some(first) = all.first() else { return Vec::new() };
        let mut hooks = Vec::new();
        let restores: Vec<_> = first
            .restores
            .iter()
            .filter(|setting| {
                all.iter().all(|other| other.restores.contains(setting))
                    && inherited.restores.insert((*setting).clone())
            })
            .collect();
        if !restores.is_empty() {
            hooks.push(Setup::Hook { name: "around", block: arounds::restoring(&restores) });
        }
        let expects_warning = |at: &usize| {
            let witness = &self.finding.witnesses[*at];
            witness.warns && witness.facts.iter().any(|fact| matches!(fact, Fact::Prints { stream: "stderr", .. }))
        };
        let warning = node.witnesses().iter().filter(|at| expects_warning(at)).count();
        if (warning > 1 || warning == all.len()) && !std::mem::replace(&mut inherited.warnings, true) {
            hooks.push(Setup::Hook { name: "around", block: arounds::with_warnings() });
        }
        let programs = || node.witnesses().into_iter().map(|at| &self.finding.witnesses[at].program);
        if programs().all(Program::runs_in_folder) && !std::mem::replace(&mut inherited.folder, true) {
            hooks.push(Setup::Hook { name: "around", block: arounds::in_folder() });
        }
        if programs().all(Program::has_own_home) && !std::mem::replace(&mut inherited.home, true) {
            hooks.push(Setup::Hook { name: "around", block: arounds::at_home() });
        }
        let shared = (inherited.steps..first.before.len())
            .take_while(|at| all.iter().all(|other| other.before.get(*at) == first.before.get(*at)))
            .count();
        if shared > 0 {
            hooks.push(Setup::Hook {
                name: "before",
                block: Block { params: Vec::new(), body: first.before[inherited.steps..][..shared].to_vec() },
            });
            inherited.steps += shared;
        }
        if lets.iter().any(|step| matches!(step, Setup::Let { name, .. } if name == FOLDER)) {
            hooks.push(Setup::Hook {
                name: "after",
                block: Block::of(Expr::constant("FileUtils").send("remove_entry", [Expr::name(FOLDER)])),
            });
        }
        hooks
    }
}

/// In the body of a class, `described_class` means nothing.
fn rename(value: &mut Expr, class: &str) {
    let is_host = Host::of(value).is_some();
    match value {
        Expr::Const(name) if name == class => *value = Expr::Raw("described_class".into()),
        Expr::Call(call) if is_host => {
            call.args.iter_mut().filter(|_| call.block.is_none()).for_each(|arg| rename(&mut arg.value, class))
        }
        _ => value.children_mut().into_iter().for_each(|child| rename(child, class)),
    }
}

fn use_described_class(group: &mut Group, class: &str) {
    for step in &mut group.setup {
        match step {
            Setup::Subject { value, .. } | Setup::Let { value, .. } => rename(value, class),
            Setup::Hook { block, .. } => block.body.iter_mut().for_each(|line| rename(line, class)),
            Setup::Line(_) => {}
        }
    }
    for example in &mut group.examples {
        if let Example::It { body, .. } = example {
            body.iter_mut().for_each(|line| rename(line, class));
        }
    }
    group.groups.iter_mut().for_each(|inner| use_described_class(inner, class));
}
