//! What is known before any program runs: how each value is used, and the literals and examples in the project.

mod adopters;
mod deciders;
mod declarations;
mod duties;
mod examples;
mod flow;
mod gates;
mod generated;
mod literals;
mod macros;
mod meanings;
mod members;
mod memo;
mod mentions;
mod names;
mod settings;
mod shape;
mod specimens;
mod state;
mod tallies;
mod tuned;
mod wholes;

pub use deciders::{Deciders, Path, may_send};
pub use declarations::{Line, describe_host};
pub use examples::Text;
pub use flow::{Format, SlotId};
pub use literals::{arguments, closed, default_of, parameter_name};
pub use names::{is_named_list, plausible, wants_text};
pub use settings::Setting;
pub use shape::{Shape, Sort};
pub use specimens::Specimen;
pub use state::{NOTICED, is_changing, is_scope};
pub use wholes::Mixin;

use crate::code::Expr;
use crate::goals::{GoalId, Goals};
use crate::probe::{ClassFacts, Facts, Reply};
use crate::ruby::{Call, Index, MethodId, Node, ParamKind};
use crate::rules::Rules;
use memo::Memo;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

const RAILS_SLOWNESS: usize = 6;
const MAX_ANSWERS: usize = 6;

pub struct Knowledge<'a> {
    pub index: &'a Index,
    pub goals: &'a Goals,
    pub facts: &'a Facts,
    pub rules: &'a Rules,
    pub classes: BTreeMap<&'a str, &'a ClassFacts>,
    /// For each method: its literals and patterns, with those of the constants that it names.
    pub literals: Vec<Vec<Expr>>,
    pub goals_of: Vec<Vec<GoalId>>,
    pub mutants_of: Vec<Vec<usize>>,
    /// The public method that answers for each private one.
    pub owners: crate::analyze::Owners,
    pub examples: examples::Examples,
    pub messages: BTreeSet<&'a str>,
    pub commands: BTreeSet<&'a str>,
    pub optional: BTreeSet<String>,
    pub status_readers: BTreeSet<MethodId>,
    pub tuned: tuned::Tuned,
    /// Empty in Rails.
    pub adopters: Vec<adopters::Adopter<'a>>,
    pub declarations: declarations::Declarations<'a>,
    /// The methods with which an Active Record model declares something.
    pub model_macros: Vec<MethodId>,
    /// Those in each method's body.
    calls: Vec<Vec<&'a Call>>,
    /// Empty in Rails.
    tallies: tallies::Tallies,
    flow: flow::Flow,
    touches: Vec<state::Touches>,
    class_commands: Vec<state::ClassCommand<'a>>,
    setters: Vec<Setting<'a>>,
    /// Empty in Rails.
    parts: BTreeMap<&'a str, Vec<Mixin<'a>>>,
    shapes: Memo<Vec<SlotId>, Arc<Shape>>,
    deciders: Memo<GoalId, Arc<Deciders>>,
    gates: Memo<usize, Arc<Vec<GoalId>>>,
    /// By class and name: positions among the class's methods.
    writers: Memo<(String, String), Vec<usize>>,
    /// No `Memo`, as callers borrow the names.
    duties: BTreeMap<&'a str, OnceLock<BTreeMap<String, bool>>>,
}

/// The arguments of a call that was seen or written somewhere, by parameter. What is unknown is `None`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seed {
    pub receiver: Option<Expr>,
    pub args: Vec<Option<Expr>>,
}

impl<'a> Knowledge<'a> {
    /// `texts` are the project's README and specs, which show how it is used.
    pub fn new(index: &'a Index, goals: &'a Goals, facts: &'a Facts, rules: &'a Rules, texts: &[Text]) -> Self {
        let mut goals_of = vec![Vec::new(); index.methods.len()];
        goals
            .sites
            .iter()
            .for_each(|site| site.method.into_iter().for_each(|method| goals_of[method].extend(site.goals())));
        let mut mutants_of = vec![Vec::new(); index.methods.len()];
        goals.mutants.iter().enumerate().for_each(|(id, mutant)| mutants_of[mutant.method].push(id));
        let touches: Vec<_> = index.methods.iter().map(|method| state::touches(index, method, 1)).collect();
        let declarations = declarations::Declarations::of(index, facts);
        Self {
            model_macros: declarations.macros(index),
            declarations,
            mutants_of,
            owners: crate::rails::with_hooks(index, crate::analyze::owners(index)),
            index,
            goals,
            facts,
            rules,
            classes: facts.classes.iter().map(|class| (class.name.as_str(), class)).collect(),
            literals: index.methods.iter().map(|method| literals::inside(index, method)).collect(),
            goals_of,
            examples: examples::Examples::of(index, texts),
            messages: mentions::messages(index),
            commands: mentions::commands(index),
            optional: mentions::optional(index),
            status_readers: mentions::status_readers(index),
            adopters: if facts.rails.is_none() { adopters::adopters(index) } else { Vec::new() },
            tallies: if facts.rails.is_none() { tallies::Tallies::of(index, goals) } else { Default::default() },
            tuned: tuned::Tuned::of(index, facts),
            calls: index.methods.iter().map(mentions::calls).collect(),
            flow: flow::Flow::of(index),
            class_commands: state::class_commands(index, facts, &touches),
            touches,
            setters: settings::setters(facts),
            parts: if facts.rails.is_none() { wholes::parts(index) } else { BTreeMap::new() },
            shapes: Memo::default(),
            deciders: Memo::default(),
            gates: Memo::default(),
            writers: Memo::default(),
            duties: index.classes.keys().map(|class| (class.as_str(), OnceLock::new())).collect(),
        }
    }

    /// A budget of executions, made smaller where each one is slow.
    pub fn paced(&self, budget: usize) -> usize {
        if self.facts.rails.is_some() { budget.div_ceil(RAILS_SLOWNESS) } else { budget }
    }

    /// The same for executions that are each about as long as this one.
    pub fn afforded(&self, budget: usize, like: &Reply) -> usize {
        self.paced(like.share_of(budget))
    }

    /// All that is known of a value which flows through these slots.
    pub fn shape(&self, slots: &[SlotId]) -> Arc<Shape> {
        self.shapes.get(slots, || Arc::new(Shape::of(self, slots)))
    }

    /// What is known of a value from the parameters of this name, wherever they are.
    pub fn named(&self, name: &str) -> Arc<Shape> {
        let all = self.flow.parameters.iter().flatten().copied();
        self.shape(&all.filter(|slot| self.flow.slots[*slot].name == name).take(3).collect::<Vec<_>>())
    }

    /// The same from the variables and the hash key that have the name, too.
    pub fn called(&self, name: &str, key: &Expr) -> Arc<Shape> {
        let variables = self.flow.variables.iter().filter(|((_, own), _)| own == name).map(|(_, slot)| slot).take(3);
        match self.flow.keys.get(key).into_iter().chain(variables).copied().collect::<Vec<_>>() {
            slots if slots.is_empty() => self.named(name),
            slots => self.shape(&slots),
        }
    }

    pub fn is_key(&self, key: &Expr) -> bool {
        self.flow.keys.contains_key(key)
    }

    pub fn parameter(&self, method: MethodId, position: usize) -> Arc<Shape> {
        self.shape(&[self.flow.parameters[method][position]])
    }

    /// That of a lambda or a block in one of the methods, or else any parameter of the name.
    pub fn inner_parameter(&self, methods: &[MethodId], name: &str) -> Arc<Shape> {
        let slot = methods.iter().find_map(|method| self.flow.inner_parameters.get(&(*method, name.to_owned())));
        slot.map_or_else(|| self.named(name), |slot| self.shape(&[*slot]))
    }

    /// What a `rescue` of the method does with its error.
    pub fn rescued(&self, method: MethodId, arm: &crate::ruby::Arm) -> Option<Arc<Shape>> {
        self.flow.errors.get(&(method, arm.head_end)).map(|slot| self.shape(&[*slot]))
    }

    /// The format that the method parses, and what it does with the result.
    pub fn document(&self, method: MethodId) -> Option<(Format, Arc<Shape>)> {
        self.flow.documents.get(&method).map(|(format, slot)| (*format, self.shape(&[*slot])))
    }

    pub fn calls_in(&self, methods: &[MethodId]) -> Vec<&'a Call> {
        methods.iter().flat_map(|method| &self.calls[*method]).copied().collect()
    }

    /// Each constant that the project's methods send something to, with that call.
    pub fn calls_on_constants(&self) -> impl Iterator<Item = (&'a str, &'a Call)> {
        let calls = self.calls.iter().flatten().copied();
        calls.filter_map(|call| Some((call.receiver.as_ref()?.constant()?.trim_start_matches("::"), call)))
    }

    pub fn default_of(&self, method: MethodId, position: usize) -> Option<Expr> {
        default_of(self.index, method, position)
    }

    pub fn attribute(&self, class: &str, name: &str) -> Arc<Shape> {
        let ancestors = self.index.ancestors(class);
        self.shape(
            &ancestors
                .iter()
                .filter_map(|owner| self.flow.variables.get(&(owner.to_string(), name.to_owned())))
                .copied()
                .collect::<Vec<_>>(),
        )
    }

    /// What is done with a global variable.
    pub fn global(&self, name: &str) -> Arc<Shape> {
        self.attribute("", name)
    }

    /// What is done with the answer to a message, wherever it is sent. `class` may keep that in a variable.
    pub fn answer(&self, class: Option<&str>, name: &str) -> Arc<Shape> {
        let kept = class.and_then(|class| self.flow.variables.get(&(class.to_owned(), name.to_owned())));
        let sent = self.flow.answers.get(name).into_iter().flatten();
        self.shape(&kept.into_iter().chain(sent).copied().take(MAX_ANSWERS).collect::<Vec<_>>())
    }

    /// Whether a full path is that of a gem's class, which may lie in a namespace that it shares with the project.
    pub fn is_of_gem(&self, path: &str) -> bool {
        let (index, top) = (self.index, crate::english::top_name(path));
        let is_own = |path: &str| index.classes.contains_key(path) || index.constants.contains_key(path);
        self.facts.gems.contains(top) || is_own(top) && !is_own(path.trim_start_matches("::"))
    }

    /// Whether one of two classes or modules has the methods of the other.
    pub fn are_kin(&self, one: &str, other: &str) -> bool {
        let is_below = |low: &str, high: &str| {
            self.classes.get(low).is_some_and(|class| class.ancestors.iter().any(|name| name == high))
        };
        one == other || is_below(one, other) || is_below(other, one)
    }

    /// Whether a stub of `other` could replace a method that `class` has. A mixin's own methods stay with the mixin.
    pub fn shares_stubs(&self, class: &str, other: &str) -> bool {
        match self.classes.get(other).filter(|it| it.module) {
            Some(mixin) => mixin.ancestors.iter().any(|name| name == class),
            None => self.are_kin(class, other),
        }
    }

    /// The constructor to which a class method hands all that it is given, as `def self.call(...) = new(...).call` does.
    pub fn forwarded_to(&self, method: MethodId) -> Option<MethodId> {
        let from = Some(&self.index.methods[method]).filter(|it| it.on_class && it.name != "new")?;
        let kinds = || from.def.params.iter().map(|param| param.kind).filter(|kind| *kind != ParamKind::Block);
        let is_open = |kind| matches!(kind, ParamKind::Forward | ParamKind::Rest | ParamKind::KeywordRest);
        let builds =
            |node: &Node| node.call().is_some_and(|it| it.name == "new" && it.is_on_self() && !it.args.is_empty());
        (kinds().next().is_some() && kinds().all(is_open) && from.body()?.any(&builds)).then_some(())?;
        self.lookup(&from.owner, true, "new").filter(|id| self.index.methods[*id].is_constructor())
    }

    pub fn block_result(&self, method: MethodId) -> Arc<Shape> {
        self.shape(&[self.flow.block_results[method]])
    }

    /// The value under a key of a hash. What the whole project does with that key counts too.
    pub fn under_key(&self, hash: &Shape, key: &Expr) -> Arc<Shape> {
        let own = hash.keys.iter().find(|(known, _)| known == key).map_or(&[][..], |(_, slots)| slots);
        let any_value = hash.element.iter().filter(|_| hash.methods.contains_key("each_pair"));
        match own.iter().chain(self.flow.keys.get(key)).chain(any_value).copied().collect::<Vec<_>>() {
            slots if slots.is_empty() => self.shape(&hash.element),
            slots => self.shape(&slots),
        }
    }

    /// What an object answers to a message, or else what any does.
    pub fn answer_of(&self, object: &Shape, name: &str) -> Arc<Shape> {
        object.results.get(name).map_or_else(|| self.answer(None, name), |slots| self.shape(slots))
    }

    /// The classes that can be asked for where this one is, itself first.
    pub fn kinds_of(&self, class: &str) -> Vec<&'a ClassFacts> {
        let is_kind = |kind: &&ClassFacts| kind.own && !kind.module && kind.ancestors.iter().any(|name| name == class);
        let mut kinds: Vec<&ClassFacts> = self.facts.classes.iter().filter(is_kind).collect();
        kinds.sort_by_key(|kind| kind.name != class);
        kinds
    }

    /// The methods whose goals are its own: itself, and the hooks that it is described for.
    pub fn bodies(&self, method: MethodId) -> impl Iterator<Item = MethodId> {
        std::iter::once(method).chain(crate::analyze::hooks(self.index, &self.index.methods[method]))
    }

    /// That a hook is reached decides an inherited method's answer as well.
    pub fn is_verdict_of(&self, method: MethodId, goal: GoalId) -> bool {
        let Some(at) = self.goals.site(goal).method else { return false };
        let decides = self.goals.is_verdict(goal) || at != method && self.goals.entry(at) == Some(goal);
        decides && self.bodies(method).any(|body| body == at)
    }

    /// The last method that starts at or before a line of a file. One that a hook defines ends before the hook does.
    pub fn method_at(&self, place: Option<(crate::ruby::FileId, u32)>) -> Option<MethodId> {
        let (file, line) = place?;
        self.index.methods_in(file).iter().copied().rfind(|id| {
            let method = &self.index.methods[*id];
            method.line <= line && (!method.is_for_hosts || self.index.files[file].line_at(method.end) >= line)
        })
    }

    /// Whether a class answers a message by sending the same one to another object, and so is hardly that object.
    fn passes_on(&self, class: &str, name: &str) -> bool {
        let is_same = |call: &&Call| call.name == name && !call.is_on_self();
        self.facts.rails.is_none()
            && self.lookup(class, false, name).is_some_and(|id| self.calls[id].iter().any(is_same))
    }

    pub fn hides_new(&self, class: &str) -> bool {
        self.classes.get(class).is_some_and(|it| !it.module && !it.class_methods.iter().any(|name| name == "new"))
    }

    /// A `new` that names its parameters may take other arguments than `initialize` does.
    fn own_new(&self, class: &str) -> Option<MethodId> {
        let names_one =
            |id: &MethodId| self.index.methods[*id].def.params.iter().any(|it| it.kind == ParamKind::Positional);
        self.index.lookup(class, true, "new").filter(|id| self.index.methods[*id].on_class && names_one(id))
    }

    /// The method that a class or an instance really answers a name with.
    pub fn lookup(&self, class: &str, on_class: bool, name: &str) -> Option<MethodId> {
        let by_ancestors =
            |name| self.classes.get(class)?.ancestors.iter().find_map(|owner| self.index.lookup(owner, false, name));
        match on_class {
            true if name == "new" => self.own_new(class).or_else(|| by_ancestors("initialize")),
            true => self.index.lookup(class, true, name).or_else(|| self.of_host(class, name)),
            false => by_ancestors(name),
        }
    }

    /// The call of `new` that a value is, and the method of the project's that takes its arguments.
    pub fn construction<'e>(&self, value: &'e Expr) -> Option<(&'e crate::code::Call, MethodId)> {
        let built = value.call().filter(|call| call.name == "new")?;
        let Some(Expr::Const(class)) = &built.receiver else { return None };
        Some((built, self.lookup(class, true, "new")?))
    }
}
