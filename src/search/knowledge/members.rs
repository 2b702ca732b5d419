//! What `new` takes where the project's source has no `initialize`: a record, a macro or another library gave it one.

use super::Knowledge;
use crate::probe::ClassFacts;
use crate::ruby::{Kind, Node};
use itertools::Itertools;

/// Parts of the names of the macros that list a constructor's parameters.
const LISTING: [&str; 5] = ["init", "takes", "method_object", "facade", "inject"];
/// The macros that each declare one, and whether it is a keyword.
const DECLARING: [(&str, bool); 2] = [("param", false), ("option", true)];

impl<'a> Knowledge<'a> {
    /// Whether its instances pass what they do not answer on to the object that they are built with.
    pub fn delegates(&self, class: &str) -> bool {
        self.classes.get(class).is_some_and(|class| class.ancestors.iter().any(|name| name == "Delegator"))
    }

    /// Each name, and whether it is passed as a keyword.
    pub fn members(&self, class: &'a ClassFacts) -> Vec<(&'a str, bool)> {
        if let Some((members, by_keyword)) = &class.members {
            return members.iter().map(|name| (name.as_str(), *by_keyword)).collect();
        }
        let needed = self.needed_parameters(class);
        if !needed.is_empty() || class.parameters.is_empty() {
            return needed;
        }
        if self.delegates(&class.name) {
            return vec![("object", false)];
        }
        let owners = class.ancestors.iter().rev().filter_map(|owner| self.index.classes.get(owner));
        let macros = owners.flat_map(|owner| &owner.macros).map(|(_, node)| node);
        if class.ancestors.iter().any(|name| name == "ActiveModel::Model") {
            return macros.flat_map(required).unique().map(|name| (name, true)).collect();
        }
        let mut declared: Vec<_> = macros.flat_map(declared).collect();
        declared.sort_by_key(|(_, by_keyword)| *by_keyword);
        declared
    }

    /// Those that Ruby requires, and the optional ones that the project reads from a variable of the same name.
    fn needed_parameters(&self, class: &'a ClassFacts) -> Vec<(&'a str, bool)> {
        let is_read = |name: &str| self.facts.rails.is_none() && !self.attribute(&class.name, name).is_unused();
        let named = class.parameters.iter().filter_map(|it| Some((it.first()?.as_str(), it.get(1)?.as_str())));
        let named: Vec<(&str, &str)> = named.collect();
        let last = named.iter().rposition(|(kind, name)| *kind == "opt" && is_read(name));
        let needed = named.iter().enumerate().filter(|(at, (kind, name))| match *kind {
            "opt" => Some(*at) <= last,
            "key" => is_read(name),
            kind => kind == "req" || kind == "keyreq",
        });
        needed.map(|(_, (kind, name))| (*name, kind.starts_with("key"))).collect()
    }
}

/// In a list, an array holds the keywords, and a bang marks one that is required.
fn declared(node: &Node) -> Vec<(&str, bool)> {
    let Some(call) = node.call() else { return Vec::new() };
    if let Some((_, by_keyword)) = DECLARING.iter().find(|(name, _)| *name == call.name) {
        return Vec::from_iter(call.args.first().and_then(Node::text).map(|name| (name, *by_keyword)));
    }
    let listed = call.args.iter().filter(|_| LISTING.iter().any(|part| call.name.contains(part)));
    let names = listed.flat_map(|arg| match &arg.kind {
        Kind::Array(keywords) => keywords.iter().map(|keyword| (keyword, true)).collect(),
        _ => vec![(arg, false)],
    });
    names.filter_map(|(name, by_keyword)| Some((name.text()?.trim_end_matches('!'), by_keyword))).collect()
}

/// The attributes that a validation wants to be present.
fn required(node: &Node) -> Vec<&str> {
    let is_of_presence = |call: &&crate::ruby::Call| {
        call.name == "validates_presence_of"
            || call.name == "validates" && node.any(&|it| it.text() == Some("presence"))
    };
    node.call().filter(is_of_presence).into_iter().flat_map(|call| &call.args).filter_map(Node::text).collect()
}
