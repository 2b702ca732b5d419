//! Records as inputs: their attributes, the rows around them, and the settings that code reads.

use super::Application;
use super::facts::{Association, Attribute, Model};
use super::records::{BUILD, CREATE, Record};
use crate::code::Expr;
use crate::english;
use crate::probe::Value;
use crate::ruby::{Kind, MethodId};
use crate::search::{Inventor, Program, RECEIVER, variable};
use std::collections::BTreeMap;

const MOST_STEPS: usize = 4;
const MOST_DEPTH: usize = 2;
const UNMENTIONED: f32 = 0.04;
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

/// How much the code in focus mentions each name.
pub(super) struct Mentions(BTreeMap<String, f32>);

impl Mentions {
    pub(super) fn weight(&self, name: &str) -> f32 {
        let of = |name: &str| self.0.get(name).copied();
        of(name).or_else(|| of(&english::singular(name))).unwrap_or(UNMENTIONED)
    }

    fn attribute(&self, attribute: &Attribute) -> f32 {
        let states = attribute.values.iter().filter(|_| attribute.closed).filter_map(Value::literal);
        states.filter_map(|state| Some(self.weight(state.text()?))).fold(self.weight(&attribute.name), f32::max)
    }
}

impl<'a> Inventor<'a> {
    pub(super) fn application(&self) -> Option<&'a Application> {
        self.knowledge.facts.rails.as_ref()
    }

    pub(super) fn mentions(&self) -> Mentions {
        let mut weights: BTreeMap<String, f32> = BTreeMap::new();
        let mut note = |method: MethodId, weight: f32| {
            let Some(body) = self.knowledge.index.methods[method].body() else { return };
            body.walk(&mut |node| {
                let text = match &node.kind {
                    Kind::Call(call) => call.name.clone(),
                    Kind::Const(path) => english::snake_case(english::base_name(path)),
                    _ => node.text().unwrap_or_default().to_owned(),
                };
                for word in text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
                    let stem =
                        AFFIXES.iter().fold(word, |word, affix| word.trim_start_matches(affix).trim_end_matches(affix));
                    for name in [word, stem] {
                        let known = weights.entry(name.to_owned()).or_default();
                        *known = known.max(weight);
                    }
                }
            });
        };
        let is_open =
            |method: MethodId| self.knowledge.goals_of[method].iter().any(|goal| !self.pool.covered[*goal as usize]);
        self.focus.iter().for_each(|method| note(*method, if is_open(*method) { 1.5 } else { 0.4 }));
        note(self.method, 5.0);
        Mentions(weights)
    }

    /// A record of the class, if it is a model that has a factory.
    pub fn record(&mut self, class: &str, depth: usize) -> Option<Expr> {
        let application = self.application()?;
        let model = application.model(class)?;
        let record = Record::new(application.strategy(), model.factory.as_ref().or(model.nearest.as_ref())?);
        let is_varied = depth < MOST_DEPTH && self.dice.percent(self.heat * 2 / 3);
        Some(if is_varied { self.varied(record, &self.mentions(), &[], depth) } else { record }.into())
    }

    pub fn change_record(&mut self, value: &mut Expr) {
        if let Some(record) = Record::of(value) {
            *value = self.varied(record, &self.mentions(), &[], 0).into();
        }
    }

    /// What a parameter's name asks for: a record, records, or a record's id.
    pub fn record_named(&mut self, name: &str, depth: usize) -> Option<Expr> {
        let application = self.application().filter(|_| !self.dice.percent(self.heat / 3))?;
        let stem = name.trim_end_matches("_ids").trim_end_matches("_id");
        let noun = english::singular(stem);
        let own = application.model(&self.knowledge.index.methods[self.method].owner);
        let associated = own.and_then(|own| own.associations.iter().find(|association| association.name == stem));
        let named = application.models.iter().find(|model| model.key == noun);
        let class = associated.map(|association| &association.class).or(named.map(|model| &model.name))?;
        let record = self.record(class, depth)?;
        let one = if stem == name { record } else { record.send("id", []) };
        Some(if noun != stem || name.ends_with("_ids") { Expr::Array(vec![one]) } else { one })
    }

    /// The record with one more trait or attribute. `known` are the records that it may share, each with its model.
    pub(super) fn varied(
        &mut self,
        mut record: Record,
        mentions: &Mentions,
        known: &[(Expr, &Model)],
        depth: usize,
    ) -> Record {
        let Some(model) = self.application().and_then(|application| application.built_by(&record.factory)) else {
            return record;
        };
        if let Some(name) =
            self.dice.pick(&model.traits).filter(|name| !record.traits.contains(name) && self.dice.percent(30))
        {
            record.traits = vec![name.clone()];
            return record;
        }
        match self.assignment(model, mentions, known, depth) {
            Some((name, value)) => record.with(&name, value),
            None => record,
        }
    }

    /// An attribute or a parent of the model, and a value for it.
    fn assignment(
        &mut self,
        model: &Model,
        mentions: &Mentions,
        known: &[(Expr, &Model)],
        depth: usize,
    ) -> Option<(String, Expr)> {
        let parents: Vec<&Association> = model.associations.iter().filter(|association| association.parent).collect();
        let is_known = |parent: &Association| !self.shared(&parent.class, known).is_empty();
        let of_parents: Vec<f32> = parents
            .iter()
            .map(|parent| mentions.weight(&parent.name) + if is_known(parent) { 0.6 } else { 0.0 })
            .collect();
        let at = self
            .dice
            .weighted(model.attributes.iter().map(|attribute| mentions.attribute(attribute)).chain(of_parents))?;
        let Some(attribute) = model.attributes.get(at) else {
            let parent = parents[at - model.attributes.len()];
            return Some((parent.name.clone(), self.relative(&parent.class, mentions, known, depth + 1)?));
        };
        Some((attribute.name.clone(), self.attribute_value(attribute)?))
    }

    pub(super) fn attribute_value(&mut self, attribute: &Attribute) -> Option<Expr> {
        let usual = self.dice.pick_early(&attribute.values).and_then(Value::literal);
        let is_alike = |value: &Expr| {
            usual.as_ref().is_some_and(|usual| {
                value.is_scalar() && std::mem::discriminant(usual) == std::mem::discriminant(value)
            })
        };
        match self.dice.below(10) {
            _ if attribute.closed => self.dice.pick(&attribute.values)?.literal(),
            0 if attribute.null => Some(Expr::Nil),
            1..=4 => self.literal(is_alike).or(usual),
            _ => usual,
        }
    }

    /// The known records of a class, and their parents of that class.
    fn shared(&self, class: &str, known: &[(Expr, &Model)]) -> Vec<Expr> {
        let is_kind = |kind: &str| {
            kind == class
                || self
                    .knowledge
                    .classes
                    .get(kind)
                    .is_some_and(|facts| facts.ancestors.iter().any(|name| name == class))
        };
        let mut found = Vec::new();
        for (name, model) in known {
            found.extend(is_kind(&model.name).then(|| name.clone()));
            let parents = model.associations.iter().filter(|parent| {
                parent.parent && is_kind(&parent.class) && model.keys.contains(&format!("{}_id", parent.name))
            });
            found.extend(parents.map(|parent| name.clone().send(&parent.name, [])));
        }
        found
    }

    fn relative(&mut self, class: &str, mentions: &Mentions, known: &[(Expr, &Model)], depth: usize) -> Option<Expr> {
        let shared = self.shared(class, known);
        if let Some(shared) = self.dice.pick(&shared).filter(|_| self.dice.percent(75)) {
            return Some(shared.clone());
        }
        let record = Record::of(&self.record(class, MOST_DEPTH)?)?;
        Some(
            if depth <= MOST_DEPTH && self.dice.percent(50) {
                self.varied(record, mentions, known, depth)
            } else {
                record
            }
            .into(),
        )
    }

    /// The program with one change to its records, or `None` to leave the change to the plain search.
    pub fn with_records_changed(&mut self, program: &Program) -> Option<Program> {
        self.application()?;
        if program.request.is_some() {
            return Some(self.with_request_changed(program).unwrap_or_else(|| program.clone()));
        }
        let has_params = !self.knowledge.index.methods[self.method].def.params.is_empty();
        if self.dice.percent(if has_params { 40 } else { 10 }) {
            return None;
        }
        let (mentions, known) = (self.mentions(), self.known(program));
        let has_room = f32::from(u8::from(program.steps.len() < MOST_STEPS));
        let children =
            known.iter().flat_map(|(_, model)| &model.associations).filter(|association| !association.parent);
        let of_children = children.map(|association| mentions.weight(&association.name)).fold(0.0, f32::max).min(4.0);
        let of_settings = self.settings(&mentions).iter().map(|(_, _, weight)| *weight).fold(0.0, f32::max).min(2.5);
        let of_rows = if known.is_empty() { 4.0 } else { 0.8 };
        let weights =
            [5.0, 0.8, 2.5 * has_room, of_children * has_room, of_settings * has_room, of_rows * has_room, 1.0];
        let step = match self.dice.weighted(weights.into_iter())? {
            0 => return self.with_record_varied(program, &mentions),
            1 => return self.with_record_unsaved(program),
            2 => self.assigning(&known, &mentions),
            3 => self.child(&known, &mentions),
            4 => self.global_setting(&mentions),
            5 => self.row(&known, &mentions),
            _ => return self.with_argument_shared(program),
        };
        Some(Program { steps: program.steps.iter().cloned().chain([step?]).collect(), ..program.clone() })
    }

    /// The receiver and the arguments that are records, by the names that steps know them by.
    pub(super) fn known(&self, program: &Program) -> Vec<(Expr, &'a Model)> {
        let values = program.receiver.iter().map(|receiver| (RECEIVER.to_owned(), receiver));
        let values = values.chain(program.args.iter().map(|arg| (variable(arg), &arg.value)));
        values
            .filter_map(|(name, value)| {
                Some((Expr::Name(name), self.application()?.built_by(&Record::of(value)?.factory)?))
            })
            .collect()
    }

    pub(super) fn with_record_varied(&mut self, program: &Program, mentions: &Mentions) -> Option<Program> {
        let parts = program.parts();
        let records: Vec<(usize, Record)> =
            parts.iter().enumerate().filter_map(|(at, part)| Some((at, Record::of(part)?))).collect();
        let (at, record) = self.dice.pick(&records)?.clone();
        let is_inside = |root: &Expr| root.any(&|part| std::ptr::eq(part, parts[at]));
        let mut known = self.known(program);
        // A value can name only what is built before it.
        if program.args.iter().any(|arg| is_inside(&arg.value)) {
            known.retain(|(name, _)| name.mentions(RECEIVER));
        } else if !program.steps.iter().any(|step| is_inside(step) && !crate::search::is_on_constant(step)) {
            known.clear();
        }
        Some(program.with_part(at, self.varied(record, mentions, &known, 0).into()))
    }

    fn with_record_unsaved(&mut self, program: &Program) -> Option<Program> {
        let record = Record::of(program.receiver.as_ref()?)?;
        let strategy = if record.strategy == BUILD { self.application()?.strategy() } else { BUILD };
        Some(Program { receiver: Some(Record { strategy: strategy.into(), ..record }.into()), ..program.clone() })
    }

    fn with_argument_shared(&mut self, program: &Program) -> Option<Program> {
        let (mut changed, mut known) = (program.clone(), self.known(program));
        known.retain(|(name, _)| name.mentions(RECEIVER));
        let arg = changed.args.get_mut(self.dice.below(program.args.len()))?;
        let model = self.application()?.built_by(&Record::of(&arg.value)?.factory)?;
        arg.value = self.dice.pick(&self.shared(&model.name, &known))?.clone();
        Some(changed)
    }

    /// A change that is not saved, which is what dirty checks, validations and callbacks look for.
    fn assigning(&mut self, known: &[(Expr, &Model)], mentions: &Mentions) -> Option<Expr> {
        let (name, model) = self.dice.pick_early(known)?;
        let others: Vec<_> = known.iter().filter(|(other, _)| other != name).cloned().collect();
        let (attribute, value) = self.assignment(model, mentions, &others, 0)?;
        Some(name.clone().send(&format!("{attribute}="), [value]))
    }

    pub(super) fn child(&mut self, known: &[(Expr, &Model)], mentions: &Mentions) -> Option<Expr> {
        let all = known
            .iter()
            .flat_map(|(name, model)| model.associations.iter().map(move |association| (name, association)));
        let all: Vec<_> = all.filter(|(_, association)| !association.parent).collect();
        let (owner, association) =
            all[self.dice.weighted(all.iter().map(|(_, association)| mentions.weight(&association.name)))?];
        let mut child =
            Record::of(&self.record(&association.class, MOST_DEPTH)?).filter(|child| child.strategy == CREATE)?;
        if self.dice.percent(45) {
            child = self.varied(child, mentions, known, 1);
        }
        let Some(inverse) = &association.inverse else {
            return association.many.then(|| owner.clone().send(&association.name, []).send("<<", [child.into()]));
        };
        Some(self.among_siblings(child, inverse, owner, known).with(inverse, owner.clone()).into())
    }

    /// Gives a child the other parents that it has in common with its owner, as validations tend to ask for that.
    fn among_siblings(&self, child: Record, inverse: &str, owner: &Expr, known: &[(Expr, &Model)]) -> Record {
        let own = self.application().and_then(|application| application.built_by(&child.factory));
        let (Some(own), Some((_, model))) = (own, known.iter().find(|(name, _)| name == owner)) else { return child };
        let common = own.keys.iter().filter(|key| model.keys.contains(key)).filter_map(|key| key.strip_suffix("_id"));
        common.filter(|name| *name != inverse).fold(child, |child, name| child.with(name, owner.clone().send(name, [])))
    }

    /// A row for a query to find.
    pub(super) fn row(&mut self, known: &[(Expr, &Model)], mentions: &Mentions) -> Option<Expr> {
        let (application, owner) = (self.application()?, &self.knowledge.index.methods[self.method].owner);
        let weight = |model: &Model| if model.name == *owner { 5.0 } else { mentions.weight(&model.key) - UNMENTIONED };
        let model = &application.models[self.dice.weighted(application.models.iter().map(weight))?];
        let record = Record::of(&self.record(&model.name, MOST_DEPTH)?).filter(|record| record.strategy == CREATE)?;
        Some(if self.dice.percent(60) { self.varied(record, mentions, known, 0) } else { record }.into())
    }

    fn settings(&self, mentions: &Mentions) -> Vec<(&'a Model, &'a (String, Value), f32)> {
        let models = self.application().into_iter().flat_map(|application| &application.models);
        let all = models
            .filter(|model| mentions.weight(&model.key) > UNMENTIONED)
            .flat_map(|model| model.settings.iter().map(move |setting| (model, setting)));
        all.map(|(model, setting)| (model, setting, mentions.weight(&setting.0) - UNMENTIONED)).collect()
    }

    fn global_setting(&mut self, mentions: &Mentions) -> Option<Expr> {
        let settings = self.settings(mentions);
        let (model, (name, usual), _) = settings[self.dice.weighted(settings.iter().map(|(_, _, weight)| *weight))?];
        let is_text = |value: &Expr| matches!(value, Expr::Str(_));
        let value = match usual.literal()? {
            Expr::Const(class) => self.relative(&class, mentions, &[], 1)?,
            Expr::Nil if name == "current" => self.relative(&model.name, mentions, &[], 1)?,
            Expr::Bool(flag) => Expr::Bool(!flag),
            Expr::Int(number) => Expr::Int(i64::from(number == 0)),
            Expr::Str(text) if text == "0" || text == "1" => Expr::str(if text == "0" { "1" } else { "0" }),
            Expr::Array(_) => Expr::Array(Vec::from_iter(self.literal(is_text))),
            _ => self.literal(is_text).unwrap_or(Expr::str("1")),
        };
        Some(Expr::constant(&model.name).send(&format!("{name}="), [value]))
    }
}
