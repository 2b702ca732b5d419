//! The modules that a mixin brings with it, and the one that a user takes in to get a part.

use super::Knowledge;
use super::macros::HOOKS;
use crate::ruby::{Call, Index, Kind, MethodId, Node};
use std::collections::BTreeMap;

/// A module in its place among others.
#[derive(Clone, Copy, PartialEq)]
pub struct Mixin<'a> {
    pub name: &'a str,
    /// The part's methods become those of the class, and not of its instances.
    pub extends: bool,
}

/// For each class or module, the modules that come with it, by `include` or by a hook.
pub(super) fn parts(index: &Index) -> BTreeMap<&str, Vec<Mixin<'_>>> {
    index.classes.keys().map(|whole| (whole.as_str(), parts_of(index, whole))).collect()
}

/// Whether a module has a hook for `extend`, and none for `include` but one that passes the class on to that.
pub(super) fn is_for_extending(index: &Index, module: &str) -> bool {
    let hook = |name: &str| index.lookup(module, true, name).map(|id| &index.methods[id]);
    let passes_on = |node: &Node| {
        let is_itself = |call: &Call| call.args.first().is_some_and(|arg| matches!(arg.kind, Kind::SelfRef));
        node.call().is_some_and(|call| call.name == "extended" || call.name == "extend" && is_itself(call))
    };
    hook("extended").is_some() && hook("included").is_none_or(|it| it.body().is_some_and(|body| body.any(&passes_on)))
}

fn parts_of<'a>(index: &'a Index, whole: &'a str) -> Vec<Mixin<'a>> {
    let (mut found, mut at) = (vec![Mixin { name: whole, extends: is_for_extending(index, whole) }], 0);
    while let Some(&Mixin { name, extends }) = found.get(at) {
        let included = index.ancestors(name).into_iter().map(|name| Mixin { name, extends });
        for part in included.chain(mixed_by_hooks(index, name)) {
            found.extend((!found.contains(&part)).then_some(part));
        }
        at += 1;
    }
    found.split_off(1)
}

fn mixed_by_hooks<'a>(index: &'a Index, module: &str) -> Vec<Mixin<'a>> {
    HOOKS.iter().filter_map(|hook| index.lookup(module, true, hook)).flat_map(|hook| mixed_by(index, hook)).collect()
}

/// The modules that a method mixes into some class.
pub(super) fn mixed_by(index: &Index, method: MethodId) -> Vec<Mixin<'_>> {
    let (method, mut found) = (&index.methods[method], Vec::new());
    for call in super::mentions::calls(method) {
        let verb = call.args.first().and_then(Node::text).unwrap_or(&call.name);
        let named = call.args.iter().filter(|_| ["include", "prepend", "extend"].contains(&verb));
        let modules = named.filter_map(|arg| index.resolve(arg.constant()?, &method.nesting));
        let modules = modules.filter_map(|name| index.classes.get_key_value(&name));
        found.extend(modules.map(|(name, _)| Mixin { name, extends: verb == "extend" }));
    }
    found
}

impl<'a> Knowledge<'a> {
    /// The public modules that bring a mixin with them. First comes its own namespace, then the one that brings most.
    pub fn wholes_of(&self, module: &str) -> Vec<Mixin<'a>> {
        let is_public = |name: &str| name != module && self.classes.get(name).is_some_and(|it| it.own && it.module);
        let whole = |(&name, parts): (&&'a str, &Vec<Mixin>)| {
            let part = parts.iter().find(|part| part.name == module).filter(|_| is_public(name))?;
            let shared = name.split("::").zip(module.split("::")).take_while(|(own, other)| own == other).count();
            Some(((shared == name.split("::").count(), shared > 0, parts.len()), Mixin { name, extends: part.extends }))
        };
        let mut found: Vec<_> = self.parts.iter().filter_map(whole).collect();
        found.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        found.into_iter().map(|(_, whole)| whole).collect()
    }
}
