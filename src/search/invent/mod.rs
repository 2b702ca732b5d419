//! Proposes programs: from nothing, by changing one at random, and by answering what a trace showed.

mod adoption;
mod askings;
mod attributes;
pub mod bytes;
mod callables;
mod calls;
mod codes;
mod collaborators;
mod continuations;
mod copies;
mod dates;
mod documents;
mod duties;
mod edges;
mod effects;
mod encodings;
mod entries;
mod errors;
mod failures;
mod feedback;
mod fields;
mod formats;
mod guards;
mod hosts;
mod identity;
mod indexes;
mod isolation;
mod keys;
mod lineage;
mod lookups;
pub mod markup;
mod matches;
mod models;
mod mutate;
mod overrides;
mod packing;
mod partial_stubs;
mod patterns;
mod polish;
mod properties;
mod records;
mod reflections;
mod repairs;
mod rescues;
mod responders;
mod round_trips;
mod rows;
mod selectors;
mod sequels;
mod signatures;
mod stand_ins;
mod steering;
mod strings;
mod surrogates;
mod switches;
mod tables;
mod timestamps;
mod turns;
mod values;
mod wear;

pub use collaborators::{for_one_turn, running_dry, swallows_a_block};
pub use documents::data_of;
pub use effects::{
    file_state, is_odd_response, is_on_socket, is_tunable, lacks_status, looks_at_fixed_path, looks_outside,
    platform_of, version_of, with_effects_contained,
};
pub use encodings::decoded;
pub use hosts::class_in;
pub use isolation::label;
pub use keys::says_what_it_lacks;
pub use lookups::missed_key;
pub use packing::{PAYLOAD, has_mangled_template, packed};
pub use repairs::{is_sample, missed_name, roles};
pub use round_trips::is_writer;
pub use stand_ins::{
    answering, answers_of, is_stand_in, is_structure, is_verified, members, structure, without_answer, without_answers,
};
pub use strings::tokens;

use super::dice::Dice;
use super::host::Host;
use super::knowledge::{self, Knowledge, Seed, Sort};
use super::pool::Pool;
use super::program::{self, Program};
use crate::code::{Arg, Call, Expr, Pass};
use crate::probe::ClassFacts;
use crate::ruby::{MethodDef, MethodId, ParamKind};
use calls::{needs_block, takes_block};

pub struct Inventor<'a> {
    pub knowledge: &'a Knowledge<'a>,
    pub pool: &'a Pool,
    pub dice: &'a mut Dice,
    pub method: MethodId,
    /// The chance, in percent, that any one choice is left to the dice and not to the best guess.
    pub heat: usize,
    /// The methods whose literals are worth trying.
    pub focus: Vec<MethodId>,
}

impl<'a> Inventor<'a> {
    fn target(&self) -> &'a MethodDef {
        &self.knowledge.index.methods[self.method]
    }

    /// A class may define a method twice, and only running it shows which one stands.
    fn is_target(&self, found: Option<MethodId>) -> bool {
        let target = self.target();
        found.is_some_and(|it| self.knowledge.index.methods[it].owner == target.owner || target.inherited == Some(it))
    }

    fn is_wild(&mut self) -> bool {
        self.dice.percent(self.heat)
    }

    /// An assignment takes one value, whatever the setter's parameters are, and only a list is splatted.
    /// A key of an odd size would have to be made anew.
    pub fn could_run(&self, program: &Program) -> bool {
        let calls: Vec<&Call> = program.parts().into_iter().filter_map(Expr::call).collect();
        let is_in_folder_twice = |call: &&Call| {
            call.name == "join" && call.args.iter().filter(|arg| arg.value.mentions(program::FOLDER)).count() > 1
        };
        let is_list =
            |arg: &Arg| arg.pass != Pass::Splat || !arg.value.is_scalar() && !matches!(arg.value, Expr::Hash(_));
        (!crate::code::is_setter(&self.target().name) || program.args.len() == 1)
            && !calls.iter().any(is_in_folder_twice)
            && !calls.iter().any(|call| super::Specimen::is_odd_key(call))
            && calls.iter().flat_map(|call| &call.args).chain(&program.args).all(is_list)
            && self.has_factories(program)
    }

    pub fn program(&mut self) -> Option<Program> {
        self.seeded(&Seed { receiver: None, args: Vec::new() })
    }

    /// A program with what the seed knows, and guesses for the rest.
    pub fn seeded(&mut self, seed: &Seed) -> Option<Program> {
        if let Some(request) = self.request() {
            return Some(request);
        }
        let target = self.target();
        let is_top_level = target.nesting.is_empty() && target.owner == "Object";
        let fits = |receiver: &&Expr| match receiver {
            Expr::Const(_) if target.on_class || target.is_constructor() => {
                **receiver == Expr::constant(&target.owner) && !target.is_for_hosts
            }
            _ if target.inherited.is_some() => self.pool.class_of(receiver).as_ref() == Some(&target.owner),
            _ => !target.on_class && !target.is_constructor() && self.pool.class_of(receiver).is_some(),
        };
        let receiver = if is_top_level {
            None
        } else {
            Some(seed.receiver.as_ref().filter(fits).cloned().or_else(|| self.receiver())?)
        };
        let mut program = Program::new(receiver, self.arguments(self.method, &seed.args, 0));
        if seed.args.is_empty() && self.knowledge.model_macros.contains(&self.method) {
            self.name_a_column(self.method, &mut program.args);
        }
        if takes_block(target) && self.is_wild() != needs_block(target) {
            program.block = Some(self.block_value(self.method, 0));
        }
        self.change_surroundings(&mut program);
        self.sign_in_to_view(&mut program);
        Some(program)
    }

    fn receiver(&mut self) -> Option<Expr> {
        if let Some(receiver) = self.rails_receiver() {
            return Some(receiver);
        }
        let target = self.target();
        if let Some(holder) = self.holder_of(&target.owner, target.on_class || target.is_constructor())
            && !self.dice.percent(self.heat / 4)
        {
            return Some(holder);
        }
        if target.on_class && self.knowledge.index.constants.contains_key(&target.owner) {
            return Some(Expr::constant(&target.owner));
        }
        let mut kinds = self.knowledge.kinds_of(&target.owner);
        if target.is_constructor() {
            kinds.retain(|kind| kind.class_methods.iter().any(|name| name == "new"));
            if kinds.is_empty() {
                return self.host_class(&target.owner);
            }
        }
        if target.on_class || target.is_constructor() {
            let inheriting: Vec<_> = kinds
                .iter()
                .filter(|kind| self.is_target(self.knowledge.lookup(&kind.name, true, program::message(target))))
                .collect();
            self.knowledge.classes.get(target.owner.as_str())?;
            if target.is_for_hosts && inheriting.is_empty() {
                return self.host_class(&target.owner);
            }
            let is_hidden = target.is_for_hosts || target.is_constructor() && kinds[0].name != target.owner;
            let other = if is_hidden || self.dice.percent(self.heat / 3) { self.dice.pick(&inheriting) } else { None };
            return Some(Expr::constant(other.map_or(&target.owner, |kind| &kind.name)));
        }
        let inheriting: Vec<&str> = kinds
            .iter()
            .map(|kind| kind.name.as_str())
            .filter(|kind| self.is_target(self.knowledge.lookup(kind, false, &target.name)))
            .collect();
        let owner = self.knowledge.classes.get(target.owner.as_str());
        if owner.is_some_and(|owner| owner.module) {
            let extending = self
                .knowledge
                .index
                .classes
                .iter()
                .filter(|(name, class)| {
                    class.extends.contains(&target.owner)
                        && self.knowledge.classes.get(name.as_str()).is_some_and(|class| class.own)
                })
                .map(|(name, _)| Expr::constant(name));
            let real =
                self.dice.pick(&inheriting).and_then(|kind| self.instance(kind, 0)).or(extending.into_iter().next());
            let real = real.or_else(|| self.core_value_with(&target.owner));
            let real = real.or_else(|| self.dice.pick_early(self.pool.recipes.get(&target.owner)?).cloned());
            return Some(
                real.filter(|_| !self.dice.percent(self.heat / 2)).unwrap_or_else(|| self.host(&target.owner, 0)),
            );
        }
        let kind = if self.is_wild() { self.dice.pick_early(&inheriting) } else { inheriting.first() };
        let shape = self.knowledge.shape(&[]);
        kind.and_then(|kind| self.instance(kind, 0)).or_else(|| match target.owner.as_str() {
            _ if owner.is_some_and(|owner| owner.own) => self.standard(&target.owner, &shape, 0),
            "Object" | "Kernel" | "BasicObject" => Some(self.value(&shape, 0)),
            "FalseClass" => Some(Expr::Bool(false)),
            "IO" => self.real("IO", &shape),
            reopened => self.of_sort(&Sort::named(reopened), &shape, 0),
        })
    }

    /// The best guess on each subclass, for a method whose own class may be abstract.
    pub fn on_each_subclass(&mut self) -> Vec<Program> {
        let (target, Some(usual)) = (self.target(), self.program()) else { return Vec::new() };
        let kinds = self.knowledge.kinds_of(&target.owner).into_iter().filter(|_| !target.is_constructor());
        let receivers = kinds.take(8).filter_map(|kind| match target.on_class {
            true => Some(Expr::constant(&kind.name)),
            false => self.instance(&kind.name, 0),
        });
        receivers.map(|receiver| Program { receiver: Some(receiver), ..usual.clone() }).collect()
    }

    /// An instance of exactly this class of the project.
    fn instance(&mut self, class: &str, depth: usize) -> Option<Expr> {
        if let Some(ruled) =
            self.ruled(class).or_else(|| self.record(class, depth)).or_else(|| self.new_record(class, depth))
        {
            return Some(ruled);
        }
        if let Some(specimen) =
            self.knowledge.lookup(class, true, "new").is_none().then(|| self.specimen(class)).flatten()
        {
            return Some(specimen);
        }
        // The receiver and the arguments are prepared by steps, which read better.
        if let Some(prepared) = (depth > 0).then(|| self.prepared(class)).flatten() {
            return Some(prepared);
        }
        let recipes = self.pool.recipes.get(class).map_or(&[][..], Vec::as_slice);
        let is_wild = self.is_wild();
        let is_built_anew =
            recipes.is_empty() || is_wild && depth < 2 && self.dice.percent(if recipes.len() < 3 { 50 } else { 20 });
        if !is_built_anew {
            return if is_wild { self.dice.pick(recipes) } else { recipes.first() }.cloned();
        }
        if let Some(borrowed) =
            (recipes.is_empty() && !is_wild).then(|| self.pool.built_like_kin(self.knowledge, class)).flatten()
        {
            return Some(borrowed);
        }
        let facts = self.knowledge.classes.get(class).filter(|_| depth < 3)?;
        let makers = self.knowledge.hides_new(class).then(|| self.knowledge.makers(facts));
        let is_shut = makers.as_ref().is_some_and(Vec::is_empty) && recipes.is_empty();
        let built = if is_shut { Host::opening(class).definition() } else { Expr::constant(class) };
        let on_class = |call: Call| Some(Call { receiver: Some(built), ..call }.into());
        let making = self.knowledge.maker_of(facts);
        let args = match (self.knowledge.lookup(class, true, "new"), self.knowledge.members(facts)) {
            _ if facts.class_methods.iter().any(|name| name == "instance")
                && facts.ancestors.iter().any(|name| name == "Singleton") =>
            {
                return Some(Expr::constant(class).send("instance", []));
            }
            _ if is_shut && !self.may_open(class) => return None,
            _ if makers.is_some() && !is_shut => {
                let maker = *self.dice.pick(&makers?)?;
                return on_class(self.call_of(maker, &self.knowledge.index.methods[maker].name, &[], depth + 1));
            }
            (Some(constructor), _) => {
                let shown = self.knowledge.examples.seeds.get(&constructor).filter(|_| recipes.is_empty());
                let seed = shown.and_then(|seeds| if is_wild { self.dice.pick(seeds) } else { seeds.first() });
                let call = self.call_of(constructor, making, seed.map_or(&[], |seed| &seed.args), depth + 1);
                return on_class(self.with_leading(facts, call, depth + 1));
            }
            // The macros that seem to declare them may mean something else.
            (None, members) if !members.is_empty() && (!recipes.is_empty() || !self.dice.percent(self.heat / 2)) => {
                let member = |(name, by_keyword): (&str, bool)| {
                    let record = self.knowledge.delegates(class).then(|| self.record_named(name, depth + 1)).flatten();
                    if let Some((record, value)) = record.and_then(|it| crate::rails::Record::of(&it).zip(Some(it))) {
                        return Arg { name: record.factory, ..Arg::positional(value) };
                    }
                    let delegate = self.knowledge.delegates(class).then(|| self.delegate(class)).flatten();
                    let shape = self.knowledge.attribute(class, name);
                    let value = delegate.unwrap_or_else(|| self.named_value(name, &shape, depth + 1));
                    Arg { pass: if by_keyword { Pass::Keyword } else { Pass::Positional }, name: name.into(), value }
                };
                members.into_iter().map(member).collect()
            }
            (None, _) if facts.ancestors.iter().any(|name| name == "File") => {
                self.standard("File", &self.knowledge.shape(&[]), depth)?.call()?.args.clone()
            }
            (None, _) => self.contents(facts, depth + 1).map(Arg::positional).into_iter().collect(),
        };
        on_class(Call::new(None, making, args))
    }

    /// A class that hands out no instance gets a subclass that does, but only for its own methods. Its class method of
    /// the same name may then take the call, and else this is a last resort.
    fn may_open(&self, class: &str) -> bool {
        let target = self.target();
        let is_own = !target.on_class && self.knowledge.are_kin(class, &target.owner);
        is_own && (self.pool.is_isolating || self.knowledge.lookup(class, true, &target.name).is_some())
    }

    /// What a subclass of `Array` or `String` starts with, if anything.
    fn contents(&mut self, class: &ClassFacts, depth: usize) -> Option<Expr> {
        let is = |base: &str| class.ancestors.iter().any(|name| name == base);
        if !(is("Array") || is("String")) || !self.is_wild() {
            return None;
        }
        let shape = self.knowledge.attribute(&class.name, "first");
        if is("String") {
            return self.standard("String", &shape, depth);
        }
        let built: Vec<&String> =
            self.pool.recipes.keys().filter(|other| class.name.starts_with(other.as_str())).collect();
        let own = self.dice.pick(&built).filter(|other| ***other != class.name && self.dice.percent(70));
        let count = 1 + self.dice.below(2);
        let item = |_| own.and_then(|other| self.instance(other, depth)).unwrap_or_else(|| self.value(&shape, depth));
        Some(Expr::Array((0..count).map(item).collect()))
    }

    /// What a rule pack says to build, for a class or a `$parameter`.
    fn ruled(&mut self, key: &str) -> Option<Expr> {
        let rule = self.knowledge.rules.build(key)?;
        let choice =
            if self.is_wild() { self.dice.below(rule.expressions.len() + usize::from(rule.deeper) * 2) } else { 0 };
        rule.expressions.get(choice).cloned().map(Expr::Raw)
    }

    fn arguments(&mut self, method: MethodId, known: &[Option<Expr>], depth: usize) -> Vec<Arg> {
        if let Some(constructor) = self.knowledge.forwarded_to(method).filter(|_| known.is_empty()) {
            return self.arguments(constructor, known, depth);
        }
        let definition = &self.knowledge.index.methods[method];
        let params = &definition.def.params;
        let mut values: Vec<Option<Expr>> = (0..params.len()).map(|at| known.get(at).cloned().flatten()).collect();
        let all_optional = params.iter().all(|param| param.default.is_some() || param.kind != ParamKind::Positional);
        for (at, param) in params.iter().enumerate() {
            let is_optional = param.default.is_some()
                || matches!(param.kind, ParamKind::KeywordRest | ParamKind::Rest | ParamKind::Forward);
            let is_usual = param.kind == ParamKind::Rest && !param.name.is_empty() && all_optional && known.is_empty()
                || param.name.contains("logger");
            if values[at].is_none()
                && param.kind != ParamKind::Block
                && (!is_optional || self.dice.percent(self.heat / 2) != is_usual)
            {
                let value = self.argument(method, at, depth);
                values[at] = Some(self.unlike(value, &values, &self.knowledge.parameter(method, at)));
            }
        }
        self.fill_gaps(method, &mut values, depth);
        knowledge::arguments(definition, values)
    }

    /// Two arguments with one value, as `from_id` and `to_id` would have, do not show which goes where.
    fn unlike(&self, value: Expr, others: &[Option<Expr>], shape: &knowledge::Shape) -> Expr {
        let is_taken = |value: &Expr| others.iter().flatten().any(|other| other == value);
        let is_free = |other: &&Expr| !is_taken(other) && Sort::of(other) == Sort::of(&value);
        let is_twin = value.is_scalar() && is_taken(&value) && shape.suggested.contains(&value);
        is_twin.then(|| shape.suggested.iter().find(is_free).cloned()).flatten().unwrap_or(value)
    }

    /// A positional argument can be given only if those before it are. A setter is given one, and no more.
    fn fill_gaps(&mut self, method: MethodId, values: &mut [Option<Expr>], depth: usize) {
        let definition = &self.knowledge.index.methods[method];
        let params = &definition.def.params;
        if let Some((first, others)) = values.split_first_mut().filter(|_| crate::code::is_setter(&definition.name)) {
            first.get_or_insert_with(|| self.argument(method, 0, depth));
            others.fill(None);
        }
        let last = (0..params.len()).rfind(|at| {
            values[*at].is_some()
                && (params[*at].kind == ParamKind::Rest
                    || params[*at].kind == ParamKind::Positional && params[*at].default.is_some())
        });
        for at in (0..last.unwrap_or(0)).filter(|at| params[*at].kind == ParamKind::Positional) {
            if values[at].is_none() {
                values[at] =
                    Some(self.knowledge.default_of(method, at).unwrap_or_else(|| self.argument(method, at, depth)));
            }
        }
    }

    fn argument(&mut self, method: MethodId, position: usize, depth: usize) -> Expr {
        let definition = &self.knowledge.index.methods[method];
        let (param, shape) = (&definition.def.params[position], self.knowledge.parameter(method, position));
        if self.dice.percent(self.heat / 4)
            && let Some(seen) =
                self.pool.seeds.get(&method).and_then(|seeds| self.dice.pick(seeds)?.args.get(position)?.clone())
        {
            return seen;
        }
        let is_peer = param.name.starts_with("other")
            || !definition.name.starts_with(char::is_alphabetic)
                && !matches!(definition.name.as_str(), "[]" | "[]=" | "<<" | "*" | "/");
        match param.kind {
            ParamKind::Positional if definition.is_fallback() && position == 0 => Expr::Sym(self.method_name(&shape)),
            ParamKind::Rest | ParamKind::Forward => self.array(&shape, depth),
            ParamKind::KeywordRest => self.hash(&shape, depth),
            _ if is_peer && !definition.on_class && !self.is_wild() => {
                self.instance(&definition.owner, depth).unwrap_or_else(|| self.value(&shape, depth))
            }
            _ => self.named_value(&param.name, &shape, depth),
        }
    }
}
