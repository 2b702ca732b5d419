//! The ways in which an Active Record model comes by the project's mixins: by itself, by a macro, or by `include`.

use super::wholes::{self, Mixin};
use super::{Knowledge, mentions};
use crate::code::Expr;
use crate::english;
use crate::probe::{ClassFacts, Facts, Scratch};
use crate::ruby::{Call, Index, MethodId};
use crate::search::model::BASE;
use crate::search::program::Program;
use std::collections::{BTreeMap, VecDeque};

const MOST_WAYS: usize = 3;
const MOST_LINES: usize = 3;
/// Of calls from a macro to the method that mixes a module in.
const DEEPEST: usize = 3;
/// What a macro does to its class.
const DECLARING: &str = "include extend prepend class_attribute cattr_accessor define_method class_eval has_many has_one \
    belongs_to scope default_scope validate validates attribute serialize before_validation before_save after_save \
    before_create after_create before_update after_update before_destroy after_destroy after_commit";
/// What only a model or a record is asked.
const SIGNS: &str = "read_attribute write_attribute update_attribute update_column update_columns update! save! \
    new_record? persisted? destroyed? transaction with_lock where unscoped table_name quoted_table_name primary_key \
    column_names columns_hash arel_table base_class reflect_on_association has_many has_one belongs_to default_scope \
    before_validation before_save after_save before_create after_create before_destroy after_destroy after_commit";

#[derive(Clone, Copy, PartialEq)]
pub enum Line<'a> {
    Takes(Mixin<'a>),
    Calls(MethodId),
}

/// For each module that a model can have, whether the class itself has its methods, and the lines that bring it.
#[derive(Default)]
pub struct Declarations<'a>(BTreeMap<&'a str, (bool, Vec<Vec<Line<'a>>>)>);

impl<'a> Declarations<'a> {
    pub fn of(index: &'a Index, facts: &Facts) -> Self {
        let Some(scratch) = &facts.scratch else { return Self::default() };
        let (parts, mut found) = (wholes::parts(index), Self::default());
        let known = |name: &String| index.classes.get_key_value(name).map(|(name, _)| name.as_str());
        let given = [(&scratch.classes[0].ancestors, false), (&scratch.extensions, true)];
        for (names, extends) in given {
            let own = names.iter().filter_map(known).filter(|name| !["Object", "Kernel"].contains(name));
            own.for_each(|name| found.follow(index, &parts, Mixin { name, extends }, Vec::new()));
        }
        let mut meant: Vec<&str> = index.classes.keys().map(String::as_str).filter(|it| is_meant(index, it)).collect();
        let wholes = parts.iter().filter(|(_, parts)| parts.iter().any(|part| meant.contains(&part.name)));
        meant.extend(wholes.map(|(name, _)| *name).filter(|name| index.classes[*name].is_module).collect::<Vec<_>>());
        let models = facts.classes.iter().filter(|it| scratch.models[1..].iter().any(|model| model.name == it.name));
        let taken: Vec<&String> = models.flat_map(|model| &model.ancestors).collect();
        meant.retain(|name| taken.iter().all(|it| it != name));
        meant.sort_by_key(|name| (name.matches("::").count(), std::cmp::Reverse(parts[name].len())));
        for name in meant.into_iter().filter(|name| !name.ends_with("::ClassMethods")) {
            let mixin = Mixin { name, extends: is_for_class(index, &scratch.classes[0], name) };
            if !found.0.contains_key(name) {
                found.follow(index, &parts, mixin, vec![Line::Takes(mixin)]);
            }
        }
        found
    }

    /// Notes a way to a module, and so to all that it brings or that its macros do.
    fn follow(
        &mut self,
        index: &'a Index,
        parts: &BTreeMap<&str, Vec<Mixin<'a>>>,
        first: Mixin<'a>,
        way: Vec<Line<'a>>,
    ) {
        let mut pending = VecDeque::from([(first, way)]);
        while let Some((Mixin { name, extends }, way)) = pending.pop_front() {
            // A module may include another library's, of which nothing is known.
            let Some(own_parts) = parts.get(name) else { continue };
            let (_, ways) = self.0.entry(name).or_insert((extends, Vec::new()));
            if ways.len() == MOST_WAYS || ways.iter().any(|known| way.starts_with(known)) {
                continue;
            }
            ways.push(way.clone());
            let concern = index.classes.get_key_value(&format!("{name}::ClassMethods"));
            let concern = concern.map(|(name, _)| Mixin { name, extends: true });
            pending.extend(own_parts.iter().copied().chain(concern).map(|part| (part, way.clone())));
            for method in class_methods(index, name, extends).filter(|_| way.len() < MOST_LINES) {
                let further = [&way[..], &[Line::Calls(method)]].concat();
                let brought = reached(index, method).into_iter().flat_map(|it| wholes::mixed_by(index, it));
                pending.extend(brought.map(|mixin| (mixin, further.clone())));
            }
        }
    }

    pub fn ways(&self, module: &str) -> &[Vec<Line<'a>>] {
        self.0.get(module).map_or(&[], |(_, ways)| ways)
    }

    /// Whether the model itself has the module's methods. `None` if no model has the module.
    pub fn extends(&self, module: &str) -> Option<bool> {
        self.0.get(module).map(|(extends, _)| *extends)
    }

    /// The public methods that a model can come to have.
    pub fn class_methods(&self, index: &'a Index) -> impl Iterator<Item = MethodId> {
        self.0.iter().flat_map(move |(name, (extends, _))| class_methods(index, name, *extends))
    }

    /// Those of them that declare something, the one that does most first.
    pub fn macros(&self, index: &'a Index) -> Vec<MethodId> {
        let calls = |id: MethodId| reached(index, id).into_iter().flat_map(|it| mentions::calls(&index.methods[it]));
        let weigh = |id: MethodId| (calls(id).filter(|call| declares(call)).count(), id);
        let mut found: Vec<_> = self.class_methods(index).map(weigh).filter(|(weight, _)| *weight > 0).collect();
        found.retain(|(_, id)| crate::code::is_identifier(&index.methods[*id].name));
        found.sort_by_key(|(weight, id)| (std::cmp::Reverse(*weight), index.methods[*id].def.params.len()));
        found.into_iter().map(|(_, id)| id).collect()
    }
}

fn declares(call: &Call) -> bool {
    let is_given_something = !call.args.is_empty() || call.block.is_some();
    let is_common_word = ["scope", "validate", "attribute", "serialize"].contains(&call.name.as_str());
    english::is_among(DECLARING, &call.name) && is_given_something && (call.is_on_self() || !is_common_word)
}

fn class_methods<'a>(index: &'a Index, module: &str, extends: bool) -> impl Iterator<Item = MethodId> + use<'a> {
    let is_base = module == BASE;
    index.classes[module].methods.iter().copied().filter(move |id| {
        let method = &index.methods[*id];
        method.is_described()
            && !method.is_fallback()
            && if is_base { method.on_class } else { extends && !method.on_class }
    })
}

/// The method, and those that it calls. A name that only one method has is taken to mean that one.
fn reached(index: &Index, method: MethodId) -> Vec<MethodId> {
    let (mut found, mut done) = (vec![method], 0);
    for _ in 0..DEEPEST {
        for at in std::mem::replace(&mut done, found.len())..done {
            let caller = found[at];
            for call in mentions::calls(&index.methods[caller]) {
                let only = if let [only] = index.methods_named(&call.name) { Some(*only) } else { None };
                let callee = index.callee(&index.methods[caller], call).or(only);
                found.extend(callee.filter(|callee| !found.contains(callee)));
            }
        }
    }
    found
}

/// What the module's methods send to their own object, and what its body and its hooks send to any.
fn messages<'a>(index: &'a Index, module: &str) -> Vec<&'a str> {
    let (class, mut found) = (&index.classes[module], Vec::new());
    for method in class.methods.iter().map(|id| &index.methods[*id]) {
        let is_hook = super::macros::HOOKS.contains(&method.name.as_str());
        let is_own = |call: &&Call| {
            call.is_on_self() || call.receiver.as_ref().and_then(|it| it.call()).is_some_and(|it| it.name == "class")
        };
        let calls = mentions::calls(method).into_iter().filter(|call| is_hook || !method.on_class && is_own(call));
        found.extend(calls.map(|call| call.name.as_str()));
    }
    class.macros.iter().for_each(|(_, it)| it.walk(&mut |node| found.extend(node.call().map(|it| it.name.as_str()))));
    found.retain(|name| index.lookup(module, false, name).is_none());
    found
}

fn is_meant(index: &Index, module: &str) -> bool {
    let has_sign = |module: &str| messages(index, module).iter().any(|name| english::is_among(SIGNS, name));
    let concern = format!("{module}::ClassMethods");
    let is_named_so = english::base_name(module).starts_with("ActiveRecord") && module.contains("::");
    let class = &index.classes[module];
    class.is_module
        && (has_sign(module)
            || index.classes.contains_key(&concern) && has_sign(&concern)
            || is_named_so && !class.methods.is_empty())
}

fn is_for_class(index: &Index, host: &ClassFacts, module: &str) -> bool {
    let (mut balance, has_hook) = (0, index.lookup(module, true, "included").is_some());
    for name in messages(index, module) {
        balance += i32::from(host.class_methods.iter().any(|it| it == name)) - i32::from(host.responds_to(name));
    }
    let is_concern = !index.classes[module].extends.is_empty();
    wholes::is_for_extending(index, module) || balance > 0 && !has_hook && !is_concern
}

/// Adds the host to the project's classes, with every method that a declaration can give it.
pub fn describe_host(index: &Index, facts: &mut Facts) {
    let Some(scratch) = &facts.scratch else { return };
    let (declarations, mut host) = (Declarations::of(index, facts), scratch.classes[0].clone());
    let lacks = |class: &&ClassFacts| declarations.extends(&class.name) == Some(false) && class.module;
    for module in facts.classes.iter().filter(lacks) {
        host.ancestors.splice(1..1, (!host.ancestors.contains(&module.name)).then(|| module.name.clone()));
        host.methods.extend(module.methods.iter().cloned());
    }
    host.class_methods.extend(declarations.class_methods(index).map(|id| index.methods[id].name.clone()));
    host.methods.sort();
    host.methods.dedup();
    let is_new = |class: &&ClassFacts| facts.classes.iter().all(|known| known.name != class.name);
    let others: Vec<ClassFacts> = scratch.classes[1..].iter().filter(is_new).cloned().collect();
    facts.classes.extend([ClassFacts { own: true, ..host }].into_iter().chain(others));
}

impl Knowledge<'_> {
    pub fn names_a_model(&self, program: &Program) -> bool {
        let is_model = |scratch: &Scratch, part: &Expr| matches!(part, Expr::Const(it) if scratch.model(it).is_some());
        self.facts.scratch.iter().any(|scratch| program.roots().any(|root| root.any(&|part| is_model(scratch, part))))
    }

    /// The method that the host answers a name with, once it has declared what it takes.
    pub(super) fn of_host(&self, class: &str, name: &str) -> Option<MethodId> {
        self.facts.scratch.as_ref().filter(|scratch| scratch.host() == class)?;
        self.declarations.class_methods(self.index).find(|id| self.index.methods[*id].name == name)
    }
}
