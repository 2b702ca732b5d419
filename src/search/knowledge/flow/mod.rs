//! Follows each parameter through locals, instance variables and calls, and notes what is done with it.

mod arguments;
mod calls;
mod collections;
mod namesakes;
mod parsers;
mod reader;
mod spellings;

use super::literals;
use crate::code::Expr;
use crate::english::is_among;
use crate::ruby::{Index, MethodDef, MethodId, Node};
use std::collections::BTreeMap;

pub type SlotId = usize;

/// A place that a value passes through.
#[derive(Default)]
pub struct Slot {
    pub name: String,
    pub methods: Vec<String>,
    /// Those of `methods` that are sent with arguments which Ruby's own methods of those names do not take.
    pub namesakes: Vec<String>,
    /// Those that are sent with any argument.
    pub commands: Vec<String>,
    /// The classes that it is tested for.
    pub tested: Vec<String>,
    /// The classes that documentation gives it.
    pub documented: Vec<String>,
    /// What it is compared with, and the patterns that it is matched against.
    pub compared: Vec<Expr>,
    /// What callers and defaults put there.
    pub given: Vec<Expr>,
    pub is_tested_for_truth: bool,
    /// By `nil?` or `&.`.
    pub is_tested_for_nil: bool,
    /// Some message to it has arguments or a block.
    pub takes_commands: bool,
    pub parts: Vec<(Part, SlotId)>,
    /// Where it goes next.
    pub flows_to: Vec<SlotId>,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Key(Expr),
    Element,
    Item(usize),
    Result(String),
}

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Yaml,
}

impl Format {
    /// The module and the method that write it.
    pub fn writer(self) -> (&'static str, &'static str) {
        match self {
            Self::Json => ("JSON", "generate"),
            Self::Yaml => ("YAML", "dump"),
        }
    }

    /// The call that gives the data as a text.
    pub fn written(self, data: Expr) -> Expr {
        let (class, writer) = self.writer();
        Expr::constant(class).send(writer, [data])
    }

    fn parsed_by(call: &crate::ruby::Call) -> Option<Self> {
        if call.receiver.is_none() && call.name == "JSON" {
            return Some(Self::Json);
        }
        let is_reading =
            is_among("parse parse! decode load safe_load unsafe_load load_file safe_load_file", &call.name);
        match call.receiver.as_ref()?.constant().filter(|_| is_reading)?.trim_start_matches("::") {
            "MultiJson" | "Oj" => Some(Self::Json),
            path if crate::english::base_name(path) == "JSON" => Some(Self::Json),
            "YAML" | "Psych" => Some(Self::Yaml),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Flow {
    pub slots: Vec<Slot>,
    pub parameters: Vec<Vec<SlotId>>,
    /// What each method returns.
    results: Vec<SlotId>,
    pub block_results: Vec<SlotId>,
    /// What each method yields, by position.
    yields: BTreeMap<(MethodId, usize), SlotId>,
    /// Those of a method's lambdas and blocks, by name.
    pub inner_parameters: BTreeMap<(MethodId, String), SlotId>,
    /// The error of each `rescue` that names one, by the end of its head.
    pub errors: BTreeMap<(MethodId, u32), SlotId>,
    /// What each method gets from parsing a text.
    pub documents: BTreeMap<MethodId, (Format, SlotId)>,
    /// By class and name, less the `@`.
    pub variables: BTreeMap<(String, String), SlotId>,
    /// What each message answers, whatever it is sent to.
    pub answers: BTreeMap<String, Vec<SlotId>>,
    /// What is found under a key, in any hash.
    pub keys: BTreeMap<Expr, SlotId>,
    /// Each value that is added to something, that thing, which may be a collection or a stream, and its place there.
    additions: Vec<(SlotId, SlotId, Part)>,
}

/// What Ruby's own classes answer too.
const EVERYDAY: &str = "size length count keys values name class message lines chars bytes min max index key";
/// Every object has one, which takes a name. With no argument it is a request's.
pub const OWN_METHOD: &str = "method";
pub const SENDING: &str = "send public_send __send__";
const MAX_USES: usize = 8;

impl Flow {
    pub fn of(index: &Index) -> Self {
        let mut flow = Flow::default();
        for method in &index.methods {
            let docs = index.files[method.file].comment_above(method.line);
            let slots = method.def.params.iter().map(|param| {
                let slot = flow.slot(&param.name);
                flow.slots[slot].given.extend(
                    param.default.as_ref().and_then(|default| literals::closed(index, default, &method.nesting)),
                );
                flow.slots[slot].documented = documented(index, method, &docs, &param.name);
                let built =
                    param.default.as_ref().and_then(Node::call).and_then(|call| call.receiver.as_ref()?.constant());
                flow.slots[slot]
                    .documented
                    .extend(built.map(|path| index.resolve(path, &method.nesting).unwrap_or(path.to_owned())));
                slot
            });
            let slots = slots.collect();
            flow.parameters.push(slots);
            let result = flow.slot("result");
            flow.block_results.push(result);
            let result = flow.slot("");
            flow.results.push(result);
        }
        (0..index.methods.len()).for_each(|method| reader::read(&mut flow, index, method));
        flow.follow_readers(index);
        flow.share_variables(index);
        flow.follow_additions();
        flow
    }

    fn slot(&mut self, name: &str) -> SlotId {
        self.slots.push(Slot { name: name.to_owned(), ..Slot::default() });
        self.slots.len() - 1
    }

    fn part(&mut self, whole: SlotId, part: Part) -> SlotId {
        if let Some((_, known)) = self.slots[whole].parts.iter().find(|(known, _)| *known == part) {
            return *known;
        }
        let slot = self.slot(&match &part {
            Part::Key(key) => key.text().unwrap_or_default().to_owned(),
            Part::Result(name) => name.clone(),
            Part::Element => crate::english::singular(&self.slots[whole].name),
            Part::Item(_) => String::new(),
        });
        self.slots[whole].parts.push((part, slot));
        slot
    }

    fn yielded(&mut self, method: MethodId, position: usize) -> SlotId {
        self.yields.get(&(method, position)).copied().unwrap_or_else(|| {
            let slot = self.slot("");
            *self.yields.entry((method, position)).or_insert(slot)
        })
    }

    fn key(&mut self, key: &Expr) -> SlotId {
        self.keys.get(key).copied().unwrap_or_else(|| {
            let slot = self.slot(key.text().unwrap_or_default());
            *self.keys.entry(key.clone()).or_insert(slot)
        })
    }

    /// What an attribute holds goes to whoever sends its name, unless that name could well mean something else.
    fn follow_readers(&mut self, index: &Index) {
        let mut owners: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (name, class) in &index.classes {
            class.attributes.iter().for_each(|(reader, _)| owners.entry(reader).or_default().push(name));
        }
        let mut answers: BTreeMap<String, Vec<SlotId>> = BTreeMap::new();
        for (part, slot) in self.slots.iter().flat_map(|slot| &slot.parts) {
            if let Part::Result(name) = part {
                answers.entry(name.clone()).or_default().push(*slot);
            }
        }
        for (reader, mut classes) in owners.into_iter().filter(|(reader, _)| !is_among(EVERYDAY, reader)) {
            classes.dedup();
            let is_clear = classes.len() + index.methods_named(reader).len() <= 2;
            let Some(uses) = answers.get(reader).filter(|_| is_clear) else { continue };
            for class in classes {
                let variable = self.variable(class, reader);
                self.slots[variable].flows_to.extend(uses.iter().take(MAX_USES));
            }
        }
        self.answers = answers;
    }

    /// What is added to a collection is later taken for one of its elements, there or where the collection goes.
    fn follow_additions(&mut self) {
        for (value, collection, place) in std::mem::take(&mut self.additions) {
            let next = |slot: &SlotId| self.slots[*slot].flows_to.iter().take(MAX_USES);
            // A list that is written out is most often a result, which its callers take apart.
            let further = next(&collection).filter(|_| place != Part::Element).flat_map(next);
            let parts = [&collection].into_iter().chain(next(&collection)).chain(further);
            let parts = parts.flat_map(|slot| &self.slots[*slot].parts);
            let elements: Vec<SlotId> =
                parts.filter(|(part, slot)| *part == place && *slot != value).map(|it| it.1).collect();
            self.slots[value].flows_to.extend(elements);
        }
    }

    fn variable(&mut self, class: &str, name: &str) -> SlotId {
        let key = (class.to_owned(), name.to_owned());
        self.variables.get(&key).copied().unwrap_or_else(|| {
            let slot = self.slot(name);
            *self.variables.entry(key).or_insert(slot)
        })
    }

    /// A class and its ancestors use the same instance variables.
    fn share_variables(&mut self, index: &Index) {
        for ((class, name), slot) in &self.variables {
            for ancestor in index.ancestors(class).into_iter().skip(1) {
                if let Some(above) = self.variables.get(&(ancestor.to_owned(), name.clone())) {
                    self.slots[*slot].flows_to.push(*above);
                    self.slots[*above].flows_to.push(*slot);
                }
            }
        }
    }
}

/// The types in `@param name [A, B]`, `@param [A] name` or `name - The String ...`.
fn documented(index: &Index, method: &MethodDef, docs: &[&str], name: &str) -> Vec<String> {
    let mentions = |line: &&&str| {
        let words: Vec<&str> = line
            .split(|c: char| c != '_' && c != '@' && !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        words.first() == Some(&name) && line.contains(" - ")
            || words.first() == Some(&"@param") && words.iter().take(6).any(|word| *word == name)
    };
    let Some(line) = docs.iter().find(mentions) else { return Vec::new() };
    let types = line.split_once('[').map_or(*line, |(_, rest)| rest.split([']', '<', '{']).next().unwrap_or(rest));
    let names =
        types.split(|c: char| c != ':' && !c.is_alphanumeric()).filter(|word| word.starts_with(char::is_uppercase));
    names.map(|path| index.resolve(path, &method.nesting).unwrap_or(path.to_owned())).take(4).collect()
}
