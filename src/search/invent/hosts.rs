//! Receivers for code that expects a class of the user's: mixins, and classes that are configured by macros.

use super::Inventor;
use crate::code::{Arg, Block, Call, Expr};
use crate::english;
use crate::probe::ClassFacts;
use crate::ruby::{Kind, MethodId, ParamKind};
use crate::search::host::Host;
use crate::search::knowledge::{Mixin, plausible};
use crate::search::program::Program;
use std::collections::BTreeMap;

pub(super) const CORE_BASES: [&str; 3] = ["Hash", "String", "Array"];
const MOST_MEMBERS: usize = 6;
const MOST_DECLARATIONS: usize = 3;

pub(super) fn mixing(verb: &str, module: &str) -> Expr {
    Call { command: true, ..Call::new(None, verb, vec![Arg::positional(Expr::constant(module))]) }.into()
}

impl<'a> Inventor<'a> {
    /// An object that has the module, and as much as possible of what the module asks of it.
    pub(super) fn host(&mut self, module: &str, depth: usize) -> Expr {
        let needs = self.needs(module);
        match self.whole(module, &needs) {
            Some(whole) => self.host_of_whole(whole, depth),
            None => self.host_with(module, needs, depth),
        }
    }

    /// The class of a host, for a mixin's own `initialize`, or for a class method that it gives to its hosts.
    pub(super) fn host_class(&mut self, module: &str) -> Option<Expr> {
        self.knowledge.classes.get(module).filter(|it| it.module && self.knowledge.facts.rails.is_none())?;
        let needs = self.needs(module);
        let base = self.base(&needs, false).map(|base| base.name.clone());
        let verb = if self.knowledge.index.lookup(module, true, "prepended").is_some() { "prepend" } else { "include" };
        Some(Host { base, body: vec![mixing(verb, module)] }.definition())
    }

    pub(super) fn host_with(&mut self, module: &str, needs: BTreeMap<String, bool>, depth: usize) -> Expr {
        let is_met_by =
            |class: &str, name: &str| self.knowledge.classes.get(class).is_some_and(|class| class.responds_to(name));
        let is_macro = |name: &String| {
            name != "name" && is_met_by("Class", name) || matches!(name.as_str(), "define_method" | "attr_accessor")
        };
        let is_named_so = module.ends_with("ClassMethods") || english::base_name(module).contains("Macro");
        let hook = |name: &str| self.knowledge.index.lookup(module, true, name).is_some();
        let for_classes = is_named_so || needs.keys().any(is_macro) || self.knowledge.is_for_extending(module);
        let parent = module.rsplit_once("::").map(|(parent, _)| parent).filter(|parent| {
            module.ends_with("Methods") && self.knowledge.classes.get(parent).is_some_and(|parent| parent.module)
        });
        let verb = match () {
            _ if for_classes => "extend",
            _ if hook("prepended") && !hook("included") => "prepend",
            _ => "include",
        };
        let has_hook = hook("included") || verb == "prepend" || self.knowledge.index.defines_for_hosts(module);
        let line = match parent.filter(|_| !self.dice.percent(self.heat / 3)) {
            Some(parent) => mixing(if self.knowledge.is_for_extending(parent) { "extend" } else { "include" }, parent),
            None => mixing(verb, module),
        };
        // A class may have the names by chance.
        let is_plain = self.knowledge.facts.rails.is_none() && self.dice.percent(self.heat / 2);
        let base = self.base(&needs, for_classes).filter(|_| !is_plain);
        let is_all_readers = (1..=MOST_MEMBERS).contains(&needs.len())
            && needs.iter().all(|(name, is_reader)| *is_reader && self.could_be_member(name));
        let host = Host { base: base.map(|base| base.name.clone()), body: vec![line.clone()] };
        let constructor = self.knowledge.index.lookup(module, false, "initialize");
        match base {
            _ if for_classes => host.definition(),
            _ if is_all_readers && (base.is_none_or(|base| base.own) != self.dice.percent(self.heat / 3)) => {
                self.structure(module, needs.into_keys().collect(), line, depth + 1)
            }
            None if constructor.is_some() => {
                let args = constructor.map(|constructor| self.arguments(constructor, &[], depth + 1));
                Call::new(Some(host.definition()), "new", args.unwrap_or_default()).into()
            }
            None if !has_hook && parent.is_none() => {
                Expr::constant("Object").send("new", []).send("extend", [Expr::constant(module)])
            }
            None => host.definition().send("new", []),
            Some(base) => self.instance_of_host(&host, base, depth + 1),
        }
    }

    /// A larger module that brings this one: as a rule where that meets one of its needs, and else at times.
    fn whole(&mut self, module: &str, needs: &BTreeMap<String, bool>) -> Option<Mixin<'a>> {
        let mut wholes = self.knowledge.wholes_of(module);
        let at = if self.is_wild() { self.dice.below(wholes.len()) } else { 0 };
        let whole = (at < wholes.len()).then(|| wholes.swap_remove(at))?;
        let builds = |module: &str| self.knowledge.index.lookup(module, false, "initialize");
        let is_needed = needs.keys().any(|name| self.knowledge.answers(whole.name, name))
            || builds(whole.name) != builds(module) && builds(whole.name).is_some() && !whole.extends;
        (is_needed != self.dice.percent(self.heat / 2)).then_some(whole)
    }

    fn host_of_whole(&mut self, whole: Mixin, depth: usize) -> Expr {
        let verb = if self.knowledge.is_for_extending(whole.name) { "extend" } else { "include" };
        let class = Host { base: None, body: vec![mixing(verb, whole.name)] }.definition();
        let constructor = self.knowledge.index.lookup(whole.name, false, "initialize").filter(|_| verb == "include");
        if whole.extends {
            return class;
        }
        let args = constructor.map(|constructor| self.arguments(constructor, &[], depth + 1));
        Call::new(Some(class), "new", args.unwrap_or_default()).into()
    }

    /// A value of one of Ruby's own classes, where the project has mixed the module into some of those.
    pub(super) fn core_value_with(&mut self, module: &str) -> Option<Expr> {
        let has_it = |class: &&ClassFacts| !class.own && class.ancestors.iter().any(|name| name == module);
        let classes: Vec<&ClassFacts> = self.knowledge.facts.classes.iter().filter(has_it).collect();
        classes.iter().all(|class| class.name != "Object").then_some(())?;
        let at = self.choice(classes.len());
        self.standard(&classes.get(at)?.name, &self.knowledge.shape(&[]), 0)
    }

    /// The messages that a module sends to itself and does not answer, each with whether it could be an attribute.
    pub(super) fn needs(&self, module: &str) -> BTreeMap<String, bool> {
        let (index, mut needs) = (self.knowledge.index, BTreeMap::new());
        let is_answered = |name: &str| self.knowledge.answers(module, name);
        for method in
            index.classes.get(module).into_iter().flat_map(|class| &class.methods).map(|id| &index.methods[*id])
        {
            method.body().into_iter().filter(|_| !method.on_class).for_each(|body| {
                body.walk(&mut |node| match &node.kind {
                    Kind::Super { .. } if !method.is_constructor() => _ = needs.insert(method.name.clone(), false),
                    Kind::Call(call) if call.is_on_self() && !is_answered(&call.name) => {
                        let name = call
                            .name
                            .strip_suffix('=')
                            .filter(|name| crate::code::is_identifier(name))
                            .unwrap_or(&call.name);
                        let is_reader = crate::code::is_identifier(name.trim_end_matches('?'))
                            && call.block.is_none()
                            && (call.args.is_empty() || name != call.name);
                        *needs.entry(name.to_owned()).or_insert(true) &= is_reader;
                    }
                    _ => {}
                })
            });
        }
        needs
    }

    /// The class that answers most of the needs, or at times one that answers fewer.
    fn base(&mut self, needs: &BTreeMap<String, bool>, for_classes: bool) -> Option<&'a ClassFacts> {
        let answered = |class: &ClassFacts| {
            needs
                .keys()
                .filter(|name| {
                    if for_classes {
                        class.class_methods.contains(name) && !self.knowledge.answers("Class", name)
                    } else {
                        class.responds_to(name)
                    }
                })
                .count()
        };
        let is_usable = |class: &&ClassFacts| !class.module && (class.own || CORE_BASES.contains(&class.name.as_str()));
        let mut classes: Vec<&ClassFacts> =
            self.knowledge.facts.classes.iter().filter(is_usable).filter(|class| answered(class) > 0).collect();
        classes.sort_by_key(|class| {
            (std::cmp::Reverse(answered(class)), class.own, class.ancestors.len(), class.name != "Hash")
        });
        classes.truncate(6);
        if self.is_wild() { self.dice.pick_early(&classes) } else { classes.first() }.copied()
    }

    fn structure(&mut self, module: &str, members: Vec<String>, line: Expr, depth: usize) -> Expr {
        let class = Expr::constant("Struct")
            .send("new", members.iter().map(|name| Expr::sym(name)))
            .with_block(Block::of(line));
        let member = |name: &String| {
            let shape = self.knowledge.attribute(module, name);
            let guess = if name.ends_with('?') {
                Some(Expr::Bool(!self.is_wild()))
            } else {
                plausible(name).into_iter().next()
            };
            let value =
                guess.filter(|_| shape.name.is_empty()).unwrap_or_else(|| self.named_value(name, &shape, depth));
            Arg { name: english::snake_case(name), ..Arg::positional(value) }
        };
        Call::new(Some(class), "new", members.iter().map(member).collect()).into()
    }

    fn instance_of_host(&mut self, host: &Host, base: &ClassFacts, depth: usize) -> Expr {
        let shape = self.knowledge.shape(&[]);
        let making = self.knowledge.maker_of(base);
        let made = |args| Expr::from(Call::new(Some(host.definition()), making, args));
        match (self.knowledge.lookup(&base.name, true, "new"), base.name.as_str()) {
            (Some(constructor), _) => made(self.arguments(constructor, &[], depth)),
            (None, "Hash") => made(Vec::new()).send("replace", [self.hash(&shape, depth)]),
            (None, class) => made(
                self.standard(class, &shape, depth).filter(|_| !base.own).map(Arg::positional).into_iter().collect(),
            ),
        }
    }

    /// The receiver with one more macro called in its class, such as `property :name`.
    pub(super) fn with_declaration(&mut self, receiver: &Expr) -> Option<Expr> {
        let mut changed = receiver.clone();
        let class = if Host::of(receiver).is_some() { &mut changed } else { class_in(&mut changed)? };
        let mut host = Host::for_changing(class)?;
        let macros: Vec<_> = host
            .base
            .as_deref()
            .into_iter()
            .chain(host.mixin())
            .flat_map(|class| self.knowledge.macros(class))
            .collect();
        if self.change_declaration(&mut host, &macros).is_some() {
            *class = host.definition();
            return Some(changed);
        }
        let method = *self.dice.pick(&macros)?;
        let seed =
            self.pool.seeds.get(&method).and_then(|seeds| self.dice.pick(seeds)).filter(|_| self.dice.percent(60));
        let name = &self.knowledge.index.methods[method].name;
        let line = self.call_of(method, name, seed.map_or(&[], |seed| &seed.args), 1);
        let declared = host.body.iter().skip(usize::from(host.mixin().is_some()));
        let declared = declared.filter(|line| Host::method_in(line).is_none()).count();
        if declared >= MOST_DECLARATIONS || declared > 0 && self.dice.percent(50) {
            host.body.pop();
        }
        host.body.push(line.into());
        *class = host.definition();
        Some(changed)
    }

    /// Half the time, changes a line that the host already has.
    fn change_declaration(&mut self, host: &mut Host, macros: &[MethodId]) -> Option<()> {
        let first = usize::from(host.mixin().is_some());
        let at = first + self.dice.below(host.body.len() - first);
        let line = host.body.get_mut(at).filter(|_| self.dice.percent(50))?;
        let shape = Host::method_in(line).map(|(name, _)| self.knowledge.named(name));
        let Expr::Call(call) = line else { return None };
        match shape {
            Some(shape) => self.change(call.block.as_mut()?.body.first_mut()?, &shape, 1),
            None => {
                let method = macros.iter().find(|id| self.knowledge.index.methods[**id].name == call.name)?;
                self.change_call_of(*method, call, 1)
            }
        }
        Some(())
    }

    /// Where a mixin has called `super` and nothing was there, it is put before a class that has the method.
    pub(super) fn with_overridden(&mut self, program: &Program, name: &str) -> Option<[Program; 2]> {
        let owner = &self.target().owner;
        let id = self.knowledge.index.lookup(owner, false, name)?;
        let method = &self.knowledge.index.methods[id];
        let is_mixin = self.knowledge.classes.get(owner.as_str())?.module && !self.target().on_class;
        let calls_super = method.body()?.any(&|node| matches!(node.kind, Kind::Super { .. }));
        (is_mixin && calls_super && !method.is_constructor() && !method.is_fallback()).then_some(())?;
        let known = program.receiver.as_ref().and_then(Host::behind).filter(|host| host.mixin() == Some(owner));
        let mut host = known.filter(|host| host.base.is_none()).unwrap_or_default();
        host.body.splice(..host.body.len().min(1), [mixing("prepend", owner)]);
        let answer = if name.ends_with('?') { Expr::Bool(true) } else { self.value(&self.knowledge.named(name), 1) };
        let answer = self.running_block_of_super(id).unwrap_or(answer);
        let takes_arguments = method.def.params.iter().any(|param| param.kind != ParamKind::Block);
        Some([answer, Expr::Bool(false)].map(|answer| {
            let class = host.with_method(name, takes_arguments, answer).definition();
            Program { receiver: Some(class.send("new", [])), ..program.clone() }
        }))
    }

    /// Programs in which a host has the method that was missed, where the program itself brought the name up.
    pub(super) fn with_host_method(&self, program: &Program, name: &str) -> Vec<Program> {
        let parts = program.parts();
        let is_name = crate::code::is_identifier(name.trim_end_matches(['?', '!', '='])) || name.len() < 4;
        if let Some(at) = parts.iter().position(|it| !is_name && it.text() == Some(name)) {
            return vec![program.with_part(at, Expr::sym("amount"))];
        }
        let is_meant = crate::code::is_identifier(name) && parts.iter().any(|part| part.text() == Some(name));
        let hosts = parts.iter().enumerate().filter(|_| is_meant);
        let hosts = hosts.filter_map(|(at, part)| Some((at, Host::of_class(part)?)));
        let lacks = |host: &Host| host.body.iter().filter_map(Host::method_in).all(|(own, _)| own != name);
        let answer = plausible(name).into_iter().next().unwrap_or_else(|| Expr::str("sample"));
        let given = |(at, host): (usize, Host)| {
            program.with_part(at, host.with_method(name, false, answer.clone()).definition())
        };
        hosts.filter(|(_, host)| lacks(host)).map(given).collect()
    }
}

/// The class that a chain of calls starts by making an instance of.
pub fn class_in(value: &mut Expr) -> Option<&mut Expr> {
    let Expr::Call(call) = value else { return None };
    if call.name.trim_end_matches('!') == "new" { call.receiver.as_mut() } else { class_in(call.receiver.as_mut()?) }
}
