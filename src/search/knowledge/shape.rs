//! The uses of a value, gathered from everywhere it flows, and the sorts of value that would bear them.

use super::flow::{OWN_METHOD, Part, SlotId};
use super::meanings::{has_from_ruby, misread, only_reads};
use super::{Knowledge, Specimen, names};
use crate::code::{Expr, Regex};
use crate::english;
use crate::probe::ClassFacts;
use std::collections::{BTreeMap, VecDeque};

const MAX_SLOTS: usize = 60;
const MAX_DISTANCE: u32 = 6;
/// The weight of a sort that is a good guess.
const LIKELY: f32 = 0.3;
/// The weight of a library's class that alone answers one of a value's messages.
const BY_SIGN: f32 = 4.0;
/// Of the weight of a value's messages. Those that are sent far away may be meant for another.
const NEARLY_ALL: f32 = 0.93;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Nil,
    Bool,
    /// An instance of a class of the project or of Ruby.
    Of(String),
    /// An object that has just the methods that are called on it.
    Duck,
}

#[derive(Debug, Default)]
pub struct Shape {
    pub name: String,
    /// The code asks only whether it is truthy.
    pub is_flag: bool,
    /// The code asks whether there is one.
    pub is_optional: bool,
    pub takes_commands: bool,
    /// It is only sent the next query of a chain, as in `where(…).order(…)`, and so cannot lead back to itself.
    pub is_link: bool,
    /// It is asked for its size, and neither used as a number nor tested for its class.
    pub is_collection: bool,
    /// Likeliest first, each with its weight.
    pub sorts: Vec<(Sort, f32)>,
    pub compared: Vec<Expr>,
    pub given: Vec<Expr>,
    /// What its name suggests.
    pub suggested: Vec<Expr>,
    pub patterns: Vec<Regex>,
    pub keys: Vec<(Expr, Vec<SlotId>)>,
    pub element: Vec<SlotId>,
    pub items: BTreeMap<usize, Vec<SlotId>>,
    pub results: BTreeMap<String, Vec<SlotId>>,
    /// The messages that not every object answers, each with its weight.
    pub methods: BTreeMap<String, f32>,
    /// Those to its class that not every class answers. With any, `methods` has `class`.
    class_methods: Vec<String>,
    /// The messages of code that tests for some classes, and makes a text of any other. A text need not answer them.
    special: Vec<String>,
    /// The messages that Ruby's own classes answer only by name.
    namesakes: Vec<String>,
    /// Those that are sent with arguments.
    commands: Vec<String>,
}

impl Sort {
    pub fn named(class: &str) -> Self {
        match class {
            "NilClass" => Sort::Nil,
            "Boolean" | "TrueClass" | "FalseClass" => Sort::Bool,
            "Numeric" | "Fixnum" | "Number" | "Comparable" => Sort::named("Integer"),
            "IO" => Sort::named("StringIO"),
            "Enumerable" => Sort::named("Array"),
            "Module" => Sort::named("Class"),
            other => Sort::Of(other.to_owned()),
        }
    }

    pub fn of(value: &Expr) -> Option<Self> {
        Some(Sort::named(match value {
            Expr::Nil => "NilClass",
            Expr::Bool(_) => "Boolean",
            Expr::Int(_) => "Integer",
            Expr::Float(_) => "Float",
            Expr::Str(_) | Expr::Bytes(_) => "String",
            Expr::Sym(_) => "Symbol",
            Expr::Regex(_) => "Regexp",
            Expr::Array(_) => "Array",
            Expr::Hash(_) => "Hash",
            Expr::Range { .. } => "Range",
            Expr::Lambda(_) => "Proc",
            Expr::Const(_) => "Class",
            Expr::Call(_) if Specimen::of(value).is_some() => Specimen::of(value)?.class(),
            Expr::Call(call) => match call.receiver.as_ref()? {
                Expr::Const(class) if class == "File" && call.name == "join" => "String",
                Expr::Const(class) => class,
                _ => return None,
            },
            _ => return None,
        }))
    }
}

/// Whether a word of a comment names a type, and does not just begin a sentence.
fn is_type(knowledge: &Knowledge, word: &str) -> bool {
    knowledge.facts.constants.contains(english::top_name(word)) || Sort::named(word) != Sort::Of(word.to_owned())
}

/// It has methods of its own, and its objects have none.
fn is_for_functions(knowledge: &Knowledge, class: &ClassFacts) -> bool {
    let object = knowledge.classes.get("Object").filter(|it| it.methods.len() >= class.methods.len());
    object.is_some_and(|it| it.class_methods.len() < class.class_methods.len())
}

pub(super) const PRIORS: [(&str, f32); 12] = [
    ("String", 1.0),
    ("Integer", 0.9),
    ("Array", 0.8),
    ("Hash", 0.7),
    ("Symbol", 0.3),
    ("Float", 0.3),
    ("Time", 0.45),
    ("Range", 0.15),
    ("Proc", 0.5),
    ("StringIO", 0.4),
    ("Regexp", 0.1),
    ("Method", 0.1),
];

/// Likeliest first. They are considered only where none of `PRIORS` answers every message.
pub(super) const FURTHER: [&str; 8] =
    ["URI::HTTPS", "Pathname", "RuntimeError", "MatchData", "File", "StringScanner", "Set", "Date"];

/// Code that sends nothing but this message means some other object.
const BY_CHANCE: [(&str, &str); 4] = [("Symbol", "name"), ("Method", "name"), ("Hash", "update"), ("String", "-@")];

/// Ruby's own methods of these names take an argument, so with none they are attributes.
const NOUNS: [&str; 4] = ["product", "store", "key", "center"];

impl Shape {
    pub(super) fn of(knowledge: &Knowledge, roots: &[SlotId]) -> Self {
        let mut shape = Shape::default();
        let mut hints: BTreeMap<Sort, f32> = BTreeMap::new();
        let mut tested: BTreeMap<Sort, f32> = BTreeMap::new();
        let mut pending: VecDeque<(SlotId, u32)> = roots.iter().map(|root| (*root, 0)).collect();
        let mut seen = roots.to_vec();
        while let Some((id, distance)) = pending.pop_front() {
            let slot = &knowledge.flow.slots[id];
            let weight = 1.0 / (1 + distance) as f32;
            shape.absorb(knowledge, id, weight);
            let raise = |table: &mut BTreeMap<Sort, f32>, sort: Sort, by: f32| {
                table.entry(sort).and_modify(|old| *old = old.max(by * weight)).or_insert(by * weight).to_owned()
            };
            for (rank, class) in slot.documented.iter().filter(|word| is_type(knowledge, word)).enumerate() {
                raise(&mut hints, Sort::named(class), 4.0 / (1.0 + rank as f32 * 0.3));
            }
            for value in slot.given.iter().chain(&slot.compared) {
                let sort = match value {
                    Expr::Regex(_) => Some(Sort::named("String")),
                    Expr::Range { low, .. } => Sort::of(low),
                    _ => Sort::of(value),
                };
                sort.map(|sort| raise(&mut hints, sort, if *value == Expr::Nil { 0.2 } else { 3.0 }));
            }
            for test in &slot.tested {
                let responders = test.strip_prefix('#').map(|name| {
                    knowledge
                        .facts
                        .classes
                        .iter()
                        .filter(|class| class.responds_to(name) && !class.module)
                        .take(3)
                        .map(|class| class.name.as_str())
                        .collect()
                });
                responders
                    .unwrap_or(vec![test.as_str()])
                    .into_iter()
                    .for_each(|class| _ = raise(&mut tested, Sort::named(class), 1.2));
            }
            if slot.tested.iter().any(|test| test == "IO") && knowledge.facts.rails.is_none() {
                raise(&mut tested, Sort::named("File"), 0.6);
            }
            if slot.is_tested_for_truth {
                raise(&mut tested, Sort::Nil, 0.3);
                raise(&mut hints, Sort::Bool, 1.1);
            }
            for next in slot.flows_to.iter().filter(|_| distance < MAX_DISTANCE) {
                if seen.len() < MAX_SLOTS && !seen.contains(next) {
                    seen.push(*next);
                    pending.push_back((*next, distance + 1));
                }
            }
        }
        shape.is_link = shape.takes_commands && seen.len() == roots.len();
        shape.is_flag = hints.contains_key(&Sort::Bool)
            && hints.keys().all(|sort| matches!(sort, Sort::Bool | Sort::Nil))
            && shape.methods.is_empty()
            && !shape.is_named_as_value();
        let is_a_lists = |name: &String| ["Array", "String"].iter().any(|it| knowledge.answers(it, name));
        shape.is_collection = shape.methods.get("size") == Some(&1.0)
            && shape.methods.keys().all(is_a_lists)
            && tested.keys().all(|sort| *sort == Sort::Nil)
            && !hints.contains_key(&Sort::named("Integer"));
        shape.rank(knowledge, hints, tested);
        // The keys that the code reads say more than a name does.
        let has_own_keys = !shape.keys.is_empty() && !shape.name.contains("header");
        shape.suggested.retain(|usual| !has_own_keys || !matches!(usual, Expr::Hash(pairs) if !pairs.is_empty()));
        shape
    }

    /// As `prefix` is, and `with_prefix` is not.
    fn is_named_as_value(&self) -> bool {
        !self.name.contains('_') && self.suggested.first().is_some_and(|value| !matches!(value, Expr::Bool(_)))
    }

    /// Whether the code neither reads it nor tests it.
    pub fn is_unused(&self) -> bool {
        !self.is_flag && self.methods.is_empty() && self.compared.is_empty() && self.patterns.is_empty()
    }

    fn absorb(&mut self, knowledge: &Knowledge, id: SlotId, weight: f32) {
        let slot = &knowledge.flow.slots[id];
        if self.name.len() < 2 {
            self.name = slot.name.trim_start_matches('_').to_owned();
        }
        if self.suggested.is_empty() && weight > 0.4 {
            self.suggested = names::plausible(&slot.name);
        }
        self.takes_commands |= slot.takes_commands;
        self.is_optional |= slot.is_tested_for_truth || slot.is_tested_for_nil;
        self.commands.extend(slot.commands.iter().cloned());
        self.namesakes.extend(slot.namesakes.iter().cloned());
        self.namesakes.extend(slot.parts.iter().filter_map(|part| misread(knowledge, part)));
        let is_universal = |name: &str| knowledge.classes.get("Object").is_some_and(|object| object.responds_to(name));
        for name in slot
            .methods
            .iter()
            .filter(|name| *name == OWN_METHOD || slot.namesakes.contains(name) || !is_universal(name))
        {
            self.methods.entry(name.clone()).or_insert(weight * weight);
        }
        if slot.methods.iter().any(|name| name == "to_s") && slot.tested.iter().any(|test| !test.starts_with('#')) {
            let is_tested_for = |name: &&String| slot.tested.iter().any(|class| knowledge.answers(class, name));
            self.special.extend(slot.methods.iter().filter(is_tested_for).cloned());
        }
        let classes = slot.parts.iter().filter(|(part, _)| matches!(part, Part::Result(name) if name == "class"));
        let asked = classes.flat_map(|(_, class)| &knowledge.flow.slots[*class].methods);
        for name in asked.filter(|name| !knowledge.answers("Class", name) && knowledge.facts.rails.is_none()) {
            self.methods.entry("class".into()).or_insert(weight * weight);
            self.class_methods.push(name.clone());
        }
        for value in &slot.compared {
            match value {
                Expr::Regex(regex) => self.patterns.push(regex.clone()),
                Expr::Range { low, high, .. } => self.compared.extend([(**low).clone(), (**high).clone()]),
                _ => self.compared.push(value.clone()),
            }
        }
        self.given.extend(slot.given.iter().filter(|value| crate::search::cost::size(value) < 80).take(12).cloned());
        for (part, inner) in &slot.parts {
            match part {
                Part::Key(key) => match self.keys.iter_mut().find(|(known, _)| known == key) {
                    Some((_, slots)) => slots.push(*inner),
                    None => self.keys.push((key.clone(), vec![*inner])),
                },
                Part::Element => self.element.push(*inner),
                Part::Item(at) => self.items.entry(*at).or_default().push(*inner),
                Part::Result(name) => self.results.entry(name.clone()).or_default().push(*inner),
            }
        }
    }

    /// The share of its messages that a sort answers.
    fn fit(&self, knowledge: &Knowledge, sort: &Sort) -> f32 {
        let total: f32 = self.methods.values().sum();
        match sort {
            Sort::Of(class) if class == "String" && self.has_lines_of_its_own(knowledge) => 0.0,
            _ if self.methods.is_empty() => 1.0,
            Sort::Of(class) => knowledge.classes.get(class.as_str()).map_or(0.9, |class| {
                let is_meant = |name: &str| {
                    (self.methods.len() > 1 || !BY_CHANCE.contains(&(&class.name, name)))
                        && (name != "class" || self.class_methods.iter().any(|it| class.class_methods.contains(it)))
                        && (name != OWN_METHOD || class.own)
                        && !(self.commands.iter().any(|it| it == name) && only_reads(knowledge, class, name))
                        && !(self.namesakes.iter().any(|it| it == name) && has_from_ruby(knowledge, class, name))
                        && (self.takes_commands || class.own || !NOUNS.contains(&name))
                };
                let is_spared = |name: &String| class.name == "String" && self.special.contains(name);
                let answered = self
                    .methods
                    .iter()
                    .filter(|(name, _)| class.responds_to(name) && is_meant(name) || is_spared(name));
                answered.map(|(_, weight)| weight).sum::<f32>() / total
            }),
            _ => 0.2,
        }
    }

    /// An order has `lines` too, and the code then asks them what no text answers.
    fn has_lines_of_its_own(&self, knowledge: &Knowledge) -> bool {
        let parts = self.results.get("lines").into_iter().flatten().flat_map(|id| &knowledge.flow.slots[*id].parts);
        let lines = parts.filter(|(part, _)| *part == Part::Element).map(|(_, id)| &knowledge.flow.slots[*id]);
        lines.flat_map(|line| &line.methods).any(|name| !knowledge.answers("String", name))
    }

    /// The classes of loaded libraries that its messages or its name point to, each with its weight.
    fn specimens(&self, knowledge: &Knowledge) -> impl Iterator<Item = (&'static str, f32)> {
        let is_loaded = |it: &&Specimen| knowledge.facts.constants.contains(english::top_name(it.class()));
        Specimen::all().iter().filter(is_loaded).filter_map(|it| {
            let has_sign = self.methods.iter().any(|(name, weight)| *weight > 0.1 && english::is_among(it.signs, name));
            let is_named = !self.name.is_empty() && english::is_among(it.names, &self.name);
            (has_sign || is_named).then(|| (it.class(), if has_sign { BY_SIGN } else { 1.5 }))
        })
    }

    /// A stand-in comes first where no sort is likely, and has its turn wherever none answers every message.
    fn weight_of_duck(&self, knowledge: &Knowledge, sorts: &BTreeMap<Sort, f32>) -> f32 {
        let likely = || sorts.iter().filter(|(sort, weight)| **weight >= LIKELY && **sort != Sort::Nil);
        let best_fit = likely().map(|(sort, _)| self.fit(knowledge, sort)).fold(0.0, f32::max);
        match self.methods.len() {
            0 => 0.0,
            _ if self.specimens(knowledge).any(|(_, weight)| weight == BY_SIGN) => 0.0,
            ..=8 if likely().count() == 0 => 0.5,
            _ if knowledge.facts.rails.is_some() || best_fit >= NEARLY_ALL => 0.0,
            _ => likely().map(|(_, weight)| *weight).fold(LIKELY, f32::max) * (1.0 - best_fit),
        }
    }

    fn rank(&mut self, knowledge: &Knowledge, mut hints: BTreeMap<Sort, f32>, tested: BTreeMap<Sort, f32>) {
        let mut add = |sort: Sort, weight: f32| *hints.entry(sort).or_default() += weight;
        let name = english::words(&self.name);
        let names_a_class =
            knowledge.facts.classes.iter().any(|class| class.own && english::class_noun(&class.name) == name);
        let trust = if self.methods.is_empty() { 0.25 } else { 1.5 };
        PRIORS.iter().for_each(|(class, prior)| {
            add(Sort::named(class), prior * trust * if self.methods.is_empty() && *prior < 0.6 { 0.2 } else { 1.0 })
        });
        let answers_all = |class: &str| {
            knowledge.classes.contains_key(class) && self.fit(knowledge, &Sort::named(class)) >= NEARLY_ALL
        };
        if !PRIORS.iter().any(|(class, _)| answers_all(class)) {
            let further = FURTHER.into_iter().filter(|class| answers_all(class));
            further.zip(1..).for_each(|(class, rank)| add(Sort::named(class), 0.7 / rank as f32));
        }
        self.suggested.first().and_then(Sort::of).into_iter().for_each(|sort| add(sort, 1.5));
        add(Sort::named("Hash"), if self.keys.is_empty() { 0.0 } else { 4.0 });
        add(
            Sort::named("Array"),
            self.items.len().min(3) as f32
                + if self.element.is_empty() { 0.0 } else { 1.0 }
                + if english::is_plural(&self.name) && !names_a_class { 1.2 } else { 0.0 },
        );
        let is_ordered = ["<", "<=", ">", ">="].iter().any(|name| self.methods.contains_key(*name));
        add(Sort::named("Integer"), if is_ordered { 0.3 } else { 0.0 });
        add(Sort::named("Proc"), if self.methods.contains_key("call") { 4.0 } else { 0.0 });
        add(Sort::named("Class"), if self.methods.contains_key("new") { 4.0 } else { 0.0 });
        self.specimens(knowledge).for_each(|(class, weight)| add(Sort::named(class), weight));
        add(Sort::named("Logger"), if self.name.contains("logger") { 9.0 } else { 0.0 });
        let mut own: Vec<(Sort, f32)> = Vec::new();
        let is_role = |class: &ClassFacts| knowledge.facts.rails.is_none() && english::class_noun(&class.name) == name;
        for class in knowledge
            .facts
            .classes
            .iter()
            .filter(|class| class.own && (!class.module || is_role(class) && !self.methods.is_empty()))
        {
            let (sort, noun) = (Sort::named(&class.name), english::class_noun(&class.name));
            let by_name = if noun == name {
                2.2
            } else if name.len() > 2 && (name.ends_with(&format!(" {noun}")) || noun.ends_with(&format!(" {name}"))) {
                0.8
            } else {
                0.0
            };
            let weight = match () {
                _ if self.methods.is_empty() && is_for_functions(knowledge, class) => 0.0,
                _ if self.methods.is_empty() => by_name * 0.6,
                _ if by_name == 0.0 && self.methods.keys().all(|name| knowledge.passes_on(&class.name, name)) => 0.2,
                _ => by_name + 0.4,
            };
            own.push((sort.clone(), weight * self.fit(knowledge, &sort).powi(3)));
        }
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        own.into_iter().take(6).for_each(|(sort, weight)| add(sort, weight));
        add(Sort::Nil, 0.05);
        let mut sorts: BTreeMap<Sort, f32> = hints
            .into_iter()
            .map(|(sort, weight)| (sort.clone(), weight * (0.01 + self.fit(knowledge, &sort).powi(3))))
            .collect();
        // A lambda answers `[]` too, but nobody passes one for a hash.
        sorts.retain(|sort, _| {
            *sort != Sort::named("Proc") || self.keys.is_empty() || self.methods.contains_key("call")
        });
        tested.into_iter().for_each(|(sort, weight)| *sorts.entry(sort).or_default() += weight);
        let duck = self.weight_of_duck(knowledge, &sorts);
        sorts.insert(Sort::Duck, duck);
        self.sorts = sorts.into_iter().filter(|(_, weight)| *weight > 0.004).collect();
        self.sorts.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
}
