//! Which attributes, associations and settings the code in focus names, and so which are worth varying.

use crate::english;
use crate::probe::Value;
use crate::rails::Attribute;
use crate::ruby::{Kind, MethodDef, MethodId};
use crate::search::Inventor;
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

/// For each name, its weight and the method that gives it that.
#[derive(Default)]
pub struct Mentions(BTreeMap<String, (f32, MethodId)>);

impl Mentions {
    pub fn weight(&self, name: &str) -> f32 {
        self.0.get(name).or_else(|| self.0.get(&english::singular(name))).map_or(UNMENTIONED, |(weight, _)| *weight)
    }

    /// The method whose literals are likeliest to be values of this name.
    pub fn place(&self, name: &str) -> Option<MethodId> {
        self.0.get(name).map(|(_, method)| *method)
    }

    /// An enum is mentioned by its states too.
    pub fn attribute(&self, attribute: &Attribute) -> f32 {
        let states = attribute.values.iter().filter(|_| attribute.closed).filter_map(Value::literal);
        states.filter_map(|state| Some(self.weight(state.text()?))).fold(self.weight(&attribute.name), f32::max)
    }

    fn note(&mut self, id: MethodId, method: &MethodDef, weight: f32) {
        let Some(body) = method.body() else { return };
        body.walk(&mut |node| {
            let text = match &node.kind {
                Kind::Call(call) => call.name.clone(),
                Kind::Const(path) => english::snake_case(english::base_name(path)),
                _ => node.text().unwrap_or_default().to_owned(),
            };
            for word in text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
                let stem = AFFIXES.iter().fold(word, |it, affix| it.trim_start_matches(affix).trim_end_matches(affix));
                for name in [word, stem] {
                    if self.0.get(name).is_none_or(|(known, _)| *known < weight) {
                        self.0.insert(name.to_owned(), (weight, id));
                    }
                }
            }
        });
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
