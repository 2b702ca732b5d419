//! Follows the arguments of a call into the parameters of the methods that it may reach.

use super::reader::Reader;
use super::{Part, SlotId};
use crate::code::Expr;
use crate::ruby::{Kind, MethodId, Node, Param, ParamKind};
use crate::search::knowledge::literals;

const MAX_DISPATCHED: usize = 12;

impl Reader<'_> {
    /// Gives the slot of each argument.
    pub fn pass(&mut self, args: &[Node], callees: &[MethodId]) -> Vec<Option<SlotId>> {
        let one = |(at, argument): (usize, &Node)| match &argument.kind {
            Kind::Splat(Some(list)) => self.pass_list(list, at, callees),
            _ => self.pass_one(argument, at, callees),
        };
        args.iter().enumerate().map(one).collect()
    }

    /// The same for `send`, whose first argument names a method of the class: outright, by a template, or from a table.
    pub fn pass_on(&mut self, args: &[Node]) -> Vec<Option<SlotId>> {
        let Some((name, rest)) = args.split_first() else { return Vec::new() };
        let (index, method) = (self.index, self.method);
        let known = name.text().map_or_else(|| literals::inside(index, method), |name| vec![Expr::sym(name)]);
        let is_named = |other: &str| match &name.bare().kind {
            Kind::Template(parts) => {
                parts.first().and_then(Node::text).is_some_and(|start| start.len() > 1 && other.starts_with(start))
            }
            _ => known.iter().any(|literal| literal.text() == Some(other)),
        };
        let family = index.ancestors(&method.owner).into_iter().filter_map(|owner| index.classes.get(owner));
        let is_callee = |id: &MethodId| *id != self.id && is_named(&index.methods[*id].name);
        let callees = family.flat_map(|class| class.methods.iter().copied()).filter(is_callee);
        let callees: Vec<MethodId> = callees.take(MAX_DISPATCHED).collect();
        [vec![self.visit(name)], self.pass(rest, &callees)].concat()
    }

    /// The same for `super`. Another library's constructor is taken to keep each argument under the name it has here.
    pub fn pass_up(&mut self, args: Option<&[Node]>) {
        let callee = self.index.overridden(self.method);
        let given = match args {
            Some(args) => self.pass(args, callee.as_slice()),
            None => self.flow.parameters[self.id].iter().copied().map(Some).collect(),
        };
        for (at, slot) in given.into_iter().enumerate() {
            let target = match callee {
                Some(callee) => self.flow.parameters[callee].get(at).copied().filter(|_| args.is_none()),
                None if self.method.is_constructor() => {
                    slot.and_then(|slot| self.variable(&format!("@{}", self.flow.slots[slot].name)))
                }
                None => None,
            };
            self.link(slot, target);
        }
    }

    fn parameters(&self, callee: MethodId) -> Vec<(usize, Param, SlotId)> {
        let params = self.index.methods[callee].def.params.iter().zip(&self.flow.parameters[callee]);
        params.enumerate().map(|(position, (param, slot))| (position, param.clone(), *slot)).collect()
    }

    fn pass_one(&mut self, argument: &Node, at: usize, callees: &[MethodId]) -> Option<SlotId> {
        let mut targets = Vec::new();
        for (position, param, slot) in callees.iter().flat_map(|callee| self.parameters(*callee)).collect::<Vec<_>>() {
            match param.kind {
                ParamKind::Positional if position == at => targets.push(slot),
                ParamKind::Rest if position <= at => targets.push(self.flow.part(slot, Part::Element)),
                _ => {}
            }
        }
        if let Kind::Hash(pairs) = &argument.kind {
            pairs.iter().for_each(|pair| self.pass_keywords(pair, &targets, callees.first().copied()));
        }
        let source = self.put(argument, targets.first().copied());
        targets.iter().skip(1).for_each(|target| self.link(source, Some(*target)));
        source
    }

    /// One keyword, or all those of `**options`. `hashes` are the parameters that would take them as one hash.
    fn pass_keywords(&mut self, pair: &Node, hashes: &[SlotId], callee: Option<MethodId>) {
        let params = callee.map(|callee| self.parameters(callee)).unwrap_or_default();
        match &pair.kind {
            Kind::Pair(key, value) => {
                let is_named = |param: &Param| param.kind == ParamKind::Keyword && key.text() == Some(&param.name);
                if let Some((.., slot)) = params.into_iter().find(|(_, param, _)| is_named(param)) {
                    self.put(value, Some(slot));
                }
            }
            Kind::Splat(Some(options)) => {
                let Some(options) = self.visit(options) else { return };
                hashes.iter().for_each(|hash| self.link(Some(options), Some(*hash)));
                for (_, param, slot) in params {
                    let source = match param.kind {
                        ParamKind::Keyword => self.flow.part(options, Part::Key(Expr::sym(&param.name))),
                        ParamKind::KeywordRest => options,
                        _ => continue,
                    };
                    self.link(Some(source), Some(slot));
                }
            }
            _ => {}
        }
    }

    /// `*list`, which fills the parameters from `at` on.
    fn pass_list(&mut self, list: &Node, at: usize, callees: &[MethodId]) -> Option<SlotId> {
        let list = self.visit(list)?;
        for (position, param, slot) in callees.first().map(|callee| self.parameters(*callee)).unwrap_or_default() {
            let source = match param.kind {
                ParamKind::Positional if position == at || position > at && param.default.is_none() => {
                    self.flow.part(list, Part::Item(position - at))
                }
                ParamKind::Rest => list,
                _ => continue,
            };
            self.link(Some(source), Some(slot));
        }
        None
    }
}
