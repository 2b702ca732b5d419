//! Records as inputs: their traits, attributes and parents.

use super::mentions::{Mentions, NEAR};
use crate::code::Expr;
use crate::english;
use crate::probe::Value;
use crate::rails::{Application, Association, Attribute, HELPER, Model, PARAMS, Record, USER};
use crate::search::stubs::named;
use crate::search::{Inventor, Program, RECEIVER, Stub};
use std::collections::BTreeMap;

pub(super) const MOST_DEPTH: usize = 2;
const MOST_FILLED: usize = 4;

impl<'a> Inventor<'a> {
    pub(super) fn application(&self) -> Option<&'a Application> {
        self.knowledge.facts.rails.as_ref()
    }

    /// A mailer's method is called on its class, a helper's on a view, and what a model declares on one of its records.
    /// Without Devise a view cannot say who is signed in, so a helper that asks gets a host.
    pub fn rails_receiver(&mut self) -> Option<Expr> {
        let method =
            self.application().map(|_| &self.knowledge.index.methods[self.method]).filter(|it| !it.on_class)?;
        let class = self.knowledge.classes.get(method.owner.as_str())?;
        if class.ancestors.iter().any(|name| name == "ActionMailer::Base") && !method.is_constructor() {
            return Some(Expr::constant(&method.owner));
        }
        let is_helper = class.module && self.knowledge.index.files[method.file].path.starts_with("app/helpers/");
        if is_helper && (self.application()?.devise.is_some() || !self.knowledge.names_any(self.method, &[USER])) {
            return Some(Expr::name(HELPER));
        }
        crate::rails::is_declared(method).then(|| self.record(&method.owner, 0)).flatten()
    }

    /// Gives a helper that asks for the current user one.
    pub fn sign_in_to_view(&mut self, program: &mut Program) {
        let is_asked = program.receiver == Some(Expr::name(HELPER)) && self.knowledge.names_any(self.method, &[USER]);
        let user = self.application().filter(|_| is_asked).and_then(|it| self.record(it.user_class(), 0));
        program.stubs.extend(user.map(|user| Stub::new(Expr::name(RECEIVER), USER, named(USER, user))));
    }

    /// A record of the class, if it is a model that has a factory.
    pub fn record(&mut self, class: &str, depth: usize) -> Option<Expr> {
        let application = self.application()?;
        let model = application.model(class)?;
        if let Some((reader, labels)) = &model.fixtures {
            let label = if self.dice.percent(self.heat) { self.dice.pick(labels) } else { labels.first() };
            return Some(Expr::function(reader, [Expr::sym(label?)]));
        }
        let record = Record::new(application.strategy(), model.factory.as_ref().or(model.nearest.as_ref())?);
        let is_varied = depth < MOST_DEPTH && self.dice.percent(self.heat / if model.is_slow() { 6 } else { 2 });
        Some(if is_varied { self.varied(record, &self.mentions(), &[], depth) } else { record }.into())
    }

    pub fn is_record(&self, value: &Expr) -> bool {
        self.application().is_some_and(|application| application.model_of(value).is_some())
            || Record::of(value).is_some()
    }

    pub fn change_record(&mut self, value: &mut Expr) {
        let changed = match Record::of(value) {
            Some(record) => Some(self.varied(record, &self.mentions(), &[], 0).into()),
            None => self.application().and_then(|it| it.model_of(value)).and_then(|model| self.record(&model.name, 0)),
        };
        *value = changed.unwrap_or_else(|| value.clone());
    }

    /// What a parameter's name asks for: a record, records, a record's id, or attributes.
    pub fn record_named(&mut self, name: &str, depth: usize) -> Option<Expr> {
        let application = self.application().filter(|_| !self.dice.percent(self.heat / 3))?;
        let method = &self.knowledge.index.methods[self.method];
        let is_written = depth == 0 && method.def.params.len() == 1 && method.def.params[0].name == name;
        let name = method.name.strip_suffix('=').filter(|_| is_written).unwrap_or(name);
        let stem = name.trim_end_matches("_ids").trim_end_matches("_id");
        let noun = english::singular(stem);
        if let Some(params) = name.ends_with(PARAMS).then(|| self.permitted_params()).flatten() {
            return Some(params);
        }
        let Some(class) = application.class_meant(&method.owner, stem) else {
            let own = application.model_behind(&method.owner).and_then(|model| self.field_named(model, name));
            return own.or_else(|| self.compared_in_query(name)).or_else(|| self.field_of_another(name));
        };
        let record = self.record(class, depth)?;
        let one = if stem == name { record } else { record.send("id", []) };
        Some(if noun != stem || name.ends_with("_ids") { Expr::Array(vec![one]) } else { one })
    }

    /// A value for the attribute that another model has of that name, as in `check_in` or `coupon_code`.
    fn field_of_another(&self, name: &str) -> Option<Expr> {
        let of = |model: &'a Model| {
            let own = name.strip_prefix(&model.key).and_then(|rest| rest.strip_prefix('_'));
            model.attribute(own.or(name.contains('_').then_some(name))?)
        };
        self.application()?.models.iter().find_map(of)?.usual()
    }

    /// A value for one of the model's attributes, or several of them as a form would send them.
    fn field_named(&mut self, model: &Model, name: &str) -> Option<Expr> {
        if let Some(attribute) = model.attribute(name) {
            // A filter is to find the usual row, and a model's own method to change it.
            if self.heat == 0 && model.name != self.knowledge.index.methods[self.method].owner {
                return attribute.usual();
            }
            return self.attribute_value(attribute, &self.mentions());
        }
        let mentions = ["attrs", "attributes"].iter().any(|end| name.ends_with(end)).then(|| self.mentions())?;
        let mut fields = BTreeMap::new();
        for _ in 0..=self.dice.below(1 + self.heat / 30) {
            let (name, value) = self.assignment(model, &mentions, &[], MOST_DEPTH)?;
            let is_parent = model.associations.iter().any(|parent| parent.name == name);
            let (name, value) = match value {
                Expr::Nil if is_parent => (format!("{name}_id"), Expr::str("")),
                value if is_parent => (format!("{name}_id"), value.send("id", [])),
                value => (name, value),
            };
            fields.insert(Expr::Str(name), value);
        }
        Some(Expr::Hash(fields.into_iter().collect()))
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
            Some((name, value)) => model.given(record, &name, value),
            None => record,
        }
    }

    /// The record with a value for each thing that the code nearby names, as conditions often ask for several at once.
    pub(super) fn filled(&mut self, mut record: Record, mentions: &Mentions) -> Option<Record> {
        let model = self.application()?.built_by(&record.factory)?;
        for attribute in model.attributes.iter().filter(|attribute| mentions.attribute(attribute) >= NEAR) {
            if record.attributes.len() < MOST_FILLED && record.get(&attribute.name).is_none() && self.dice.percent(75) {
                record = model.given(record, &attribute.name, self.attribute_value(attribute, mentions)?);
            }
        }
        let lacking = model.associations.iter().filter(|it| it.parent && !model.requires(it));
        for parent in lacking.filter(|parent| mentions.weight(&parent.name) >= NEAR) {
            if record.attributes.len() < MOST_FILLED && record.get(&parent.name).is_none() && self.dice.percent(50) {
                record = record.with(&parent.name, self.record(&parent.class, MOST_DEPTH)?);
            }
        }
        Some(record)
    }

    /// An attribute or a parent of the model, and a value for it.
    pub(super) fn assignment(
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
            .map(|parent| {
                let for_sharing = if is_known(parent) && mentions.aim.is_none() { 0.6 } else { 0.0 };
                self.weight_of_parent(parent, mentions) + for_sharing
            })
            .collect();
        let at = self
            .dice
            .weighted(model.attributes.iter().map(|attribute| mentions.attribute(attribute)).chain(of_parents))?;
        let Some(attribute) = model.attributes.get(at) else {
            let parent = parents[at - model.attributes.len()];
            if model.requires(parent) && self.dice.percent(20) {
                return Some((parent.name.clone(), Expr::Nil));
            }
            return Some((parent.name.clone(), self.relative(&parent.class, mentions, known, depth + 1)?));
        };
        Some((attribute.name.clone(), self.attribute_value(attribute, mentions)?))
    }

    /// A condition may read an attribute of a parent without naming the parent, through a delegation or a helper.
    pub(super) fn weight_of_parent(&self, parent: &Association, mentions: &Mentions) -> f32 {
        let is_needed = mentions.aim.is_some() && self.is_aimed_at(&parent.class, mentions);
        mentions.weight(&parent.name) + if is_needed { NEAR / 8.0 } else { 0.0 }
    }

    /// Whether the change is aimed at a condition that names an attribute of the class.
    pub(super) fn is_aimed_at(&self, class: &str, mentions: &Mentions) -> bool {
        let model = self.application().and_then(|it| it.model(class)).filter(|_| mentions.aim.is_some());
        model.is_some_and(|model| mentions.of_attributes(model) >= NEAR / 2.0)
    }

    pub(super) fn attribute_value(&mut self, attribute: &Attribute, mentions: &Mentions) -> Option<Expr> {
        let usual = self.dice.pick_early(&attribute.values).and_then(Value::literal);
        let is_alike = |value: &Expr| {
            usual.as_ref().is_some_and(|usual| {
                value.is_scalar() && std::mem::discriminant(usual) == std::mem::discriminant(value)
            })
        };
        let literals = mentions.place(&attribute.name).into_iter().flat_map(|method| &self.knowledge.literals[method]);
        let literals: Vec<&Expr> = literals.filter(|value| is_alike(value)).collect();
        let aimed: Vec<&Expr> = mentions.aim.iter().flatten().filter(|value| is_alike(value)).collect();
        let states = attribute.values.iter().filter_map(Value::literal).filter(|_| mentions.aim.is_some());
        let states: Vec<Expr> = states.filter(|it| it.text().is_some_and(|it| mentions.weight(it) >= NEAR)).collect();
        match self.dice.below(10) {
            0..=6 if attribute.closed && !states.is_empty() => self.dice.pick(&states).cloned(),
            _ if attribute.closed => usual,
            1..=7 if !aimed.is_empty() => self.dice.pick(&aimed).map(|value| (*value).clone()),
            0 if attribute.null => Some(Expr::Nil),
            1..=5 => self.dice.pick(&literals).map(|value| (*value).clone()).or(usual),
            _ => usual,
        }
    }

    /// The known records of a class, and their parents of that class.
    pub(super) fn shared(&self, class: &str, known: &[(Expr, &Model)]) -> Vec<Expr> {
        let is_kind =
            |kind: &str| self.application().and_then(|it| it.model(kind)).is_some_and(|it| self.is_kind_of(it, class));
        let mut found = Vec::new();
        for (name, model) in known {
            found.extend(is_kind(&model.name).then(|| name.clone()));
            let parents = model.required_parents().filter(|parent| is_kind(&parent.class));
            found.extend(parents.map(|parent| name.clone().send(&parent.name, [])));
        }
        found
    }

    /// Gives a record the parents that it has in common with a known one, as validations tend to ask for that.
    pub(super) fn beside(&self, record: Record, other: &Expr, known: &[(Expr, &Model)]) -> Record {
        let own = self.application().and_then(|application| application.built_by(&record.factory));
        let (Some(own), Some((_, model))) = (own, known.iter().find(|(name, _)| name == other)) else { return record };
        let common = own.owners.iter().filter(|name| model.keys.contains(&format!("{name}_id")));
        common.fold(record, |record, name| match record.get(name) {
            Some(_) => record,
            None => record.with(name, other.clone().send(name, [])),
        })
    }

    pub(super) fn relative(
        &mut self,
        class: &str,
        mentions: &Mentions,
        known: &[(Expr, &Model)],
        depth: usize,
    ) -> Option<Expr> {
        let (shared, is_read) = (self.shared(class, known), self.is_aimed_at(class, mentions));
        if let Some(shared) = self.dice.pick(&shared).filter(|_| self.dice.percent(if is_read { 35 } else { 75 })) {
            return Some(shared.clone());
        }
        let record = Record::of(&self.record(class, MOST_DEPTH)?)?;
        let record = known.first().into_iter().fold(record, |record, (name, _)| self.beside(record, name, known));
        Some(
            if depth < MOST_DEPTH && self.dice.percent(if is_read { 85 } else { 40 }) {
                self.varied(record, mentions, known, depth)
            } else {
                record
            }
            .into(),
        )
    }
}
