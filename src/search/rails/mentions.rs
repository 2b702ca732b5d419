//! Which attributes, associations and settings the code in focus names, and so which are worth varying.

use crate::code::Expr;
use crate::english;
use crate::probe::Value;
use crate::rails::{Attribute, Model};
use crate::ruby::{Kind, MethodDef, MethodId, Node};
use crate::search::Inventor;
use crate::search::knowledge::Deciders;
use std::collections::{BTreeMap, BTreeSet};

pub const UNMENTIONED: f32 = 0.01;
/// The least weight of a name in the method itself, or in an unfinished one beside it.
pub const NEAR: f32 = 2.0;
/// What Rails puts around an attribute's name to make the names of other methods.
const AFFIXES: [&str; 9] = [
    "saved_change_to_",
    "will_save_change_to_",
    "_before_last_save",
    "_before_type_cast",
    "_changed",
    "_change",
    "_was",
    "_ids",
    "_id",
];

#[derive(Default)]
pub struct Mentions {
    /// For each name, its weight and the method that gives it that.
    names: BTreeMap<String, (f32, MethodId)>,
    /// The values of the one condition that a change is aimed at, if it is.
    pub aim: Option<Vec<Expr>>,
}

pub fn stem(word: &str) -> &str {
    AFFIXES.iter().fold(word, |it, affix| it.trim_start_matches(affix).trim_end_matches(affix))
}

impl Mentions {
    pub fn weight(&self, name: &str) -> f32 {
        let known = self.names.get(name).or_else(|| self.names.get(&english::singular(name)));
        known.map_or(UNMENTIONED, |(weight, _)| *weight)
    }

    /// The method whose literals are likeliest to be values of this name.
    pub fn place(&self, name: &str) -> Option<MethodId> {
        self.names.get(name).map(|(_, method)| *method)
    }

    /// An enum is mentioned by its states too.
    pub fn attribute(&self, attribute: &Attribute) -> f32 {
        let states = attribute.values.iter().filter(|_| attribute.closed).filter_map(Value::literal);
        states.filter_map(|state| Some(self.weight(state.text()?))).fold(self.weight(&attribute.name), f32::max)
    }

    fn note(&mut self, id: MethodId, method: &MethodDef, weight: f32) {
        let defaults = method.def.params.iter().filter_map(|param| param.default.as_ref());
        let mut note = |node: &Node| {
            let text = match &node.kind {
                Kind::Call(call) => call.name.clone(),
                Kind::Const(path) => english::snake_case(english::base_name(path)),
                _ => node.text().unwrap_or_default().to_owned(),
            };
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
            words.for_each(|word| self.note_word(id, word, weight));
        };
        method.body().into_iter().chain(defaults).for_each(|part| part.walk(&mut note));
    }

    fn note_word(&mut self, id: MethodId, word: &str, weight: f32) {
        for name in [word, stem(word)] {
            if self.names.get(name).is_none_or(|(known, _)| *known < weight) {
                self.names.insert(name.to_owned(), (weight, id));
            }
        }
    }

    /// What the condition reads stands out from all else.
    pub fn narrowed_to(mut self, deciders: &Deciders) -> Self {
        self.names.values_mut().for_each(|(weight, _)| *weight = UNMENTIONED + *weight / 50.0);
        let named = deciders.names.iter().filter_map(|(name, depth)| Some((name.text()?.to_owned(), *depth)));
        let classes = deciders.values.iter().filter_map(|value| match value {
            Expr::Const(path) => Some((english::snake_case(english::base_name(path)), 1)),
            _ => None,
        });
        for ((word, depth), method) in named.chain(classes).zip(deciders.method.into_iter().cycle()) {
            let place = self.place(&word).filter(|_| depth > 0).unwrap_or(method);
            self.note_word(place, &word, NEAR * 2.5 / (1 + depth * depth) as f32);
        }
        Self { aim: Some(deciders.values.clone()), ..self }
    }

    /// The same aim, with no other name to turn a change elsewhere. The names of classes keep a little weight.
    pub fn only(&self, name: &str) -> Self {
        let weigh = |(own, (_, method)): (&String, &(f32, MethodId))| {
            (own.clone(), (if own == name { NEAR * 500.0 } else { UNMENTIONED * 2.0 }, *method))
        };
        Self { names: self.names.iter().map(weigh).collect(), aim: self.aim.clone() }
    }

    /// The weight of the model's attribute that is named most.
    pub fn of_attributes(&self, model: &Model) -> f32 {
        model.attributes.iter().map(|attribute| self.attribute(attribute)).fold(0.0, f32::max)
    }
}

impl Inventor<'_> {
    pub(super) fn mentions(&self) -> Mentions {
        let (index, mut mentions) = (self.knowledge.index, Mentions::default());
        let own = &index.methods[self.method];
        let mut methods: BTreeSet<MethodId> = self.focus.iter().copied().collect();
        if let Some(body) = own.body() {
            body.walk(&mut |node| methods.extend(node.call().and_then(|call| index.callee(own, call))));
        }
        // What a model declares names its methods by symbols.
        let mut own_parts = vec![self.method];
        if let Some(body) = own.body().filter(|_| crate::rails::is_declared(own)) {
            body.walk(&mut |node| own_parts.extend(node.text().and_then(|name| index.lookup(&own.owner, false, name))));
        }
        for id in methods.into_iter().chain(own_parts.clone()) {
            let is_open = self.knowledge.goals_of[id].iter().any(|goal| !self.pool.covered[*goal as usize]);
            let weight = match (own_parts.contains(&id), index.methods[id].file == own.file, is_open) {
                (true, _, true) => 5.0,
                (true, _, false) | (_, true, true) => NEAR,
                (_, true, false) | (_, false, true) => 0.5,
                (_, false, false) => 0.1,
            };
            mentions.note(id, &index.methods[id], weight);
        }
        mentions
    }
}
