//! The values for a record's attribute or parent that would turn a condition which names it.

use super::changes::with_step;
use super::inputs::MOST_DEPTH;
use super::links::{Known, input_named, made_as};
use super::mentions::stem;
use super::nudges::{MOST_VALUES, replacing};
use crate::code::Expr;
use crate::probe::Value;
use crate::rails::{Association, Attribute, BUILD, FORM, Model, Record};
use crate::search::knowledge::{Deciders, Knowledge};
use crate::search::{Inventor, Program};

/// No date that a model is given lies so near the end of its month.
const DAYS_APART: i64 = 5;

/// A name that a condition reads.
#[derive(Clone, Copy)]
pub(super) struct Read<'d> {
    pub name: &'d str,
    pub deciders: &'d Deciders,
}

impl Read<'_> {
    pub fn is_beside(self, other: &str) -> bool {
        self.deciders.names.iter().any(|(name, _)| name.text().map(stem) == Some(other))
    }

    /// An enum goes by its states too.
    pub fn attribute(self, model: &Model) -> Option<&Attribute> {
        let has_state = |it: &&Attribute| it.closed && literals(it).any(|value| value.text() == Some(self.name));
        let mut all = model.attributes.iter();
        all.clone().find(|it| it.name == self.name || it.name == stem(self.name)).or_else(|| all.find(has_state))
    }

    pub fn association(self, model: &Model) -> Option<&Association> {
        model.associations.iter().find(|it| it.name == self.name || it.parent && it.name == stem(self.name))
    }

    /// Those that the condition speaks of, then some that the factory does not give, then none.
    fn values(self, attribute: &Attribute) -> Vec<Expr> {
        let usual = literals(attribute).next();
        let mut values: Vec<Expr> = literals(attribute).filter(|value| value.text() == Some(self.name)).collect();
        for spoken_of in &self.deciders.values {
            match (&usual, spoken_of) {
                (Some(Expr::Str(_)), Expr::Str(_)) => values.push(spoken_of.clone()),
                (Some(Expr::Str(_)), Expr::Int(size @ 0..10_000))
                    if self.is_beside("length") || self.is_beside("size") =>
                {
                    values.push(Expr::str("a").send("*", [Expr::Int(size + 1)]));
                }
                (Some(Expr::Int(_) | Expr::Float(_)), Expr::Int(limit)) => {
                    values.extend([1, 0, -1].map(|by| Expr::Int(limit.saturating_add(by))));
                }
                _ => {}
            }
        }
        let is_moment = matches!(usual, Some(Expr::Call(_)));
        values.extend(literals(attribute).take(if attribute.closed || is_moment { usize::MAX } else { 1 }));
        values.truncate(MOST_VALUES + usize::from(is_moment) * 2);
        values.extend(attribute.null.then_some(Expr::Nil));
        values
    }
}

/// The record with its other dates moved where the new value would pass them, as a start and an end keep their order.
fn in_order(model: &Model, mut record: Record, changed: &Attribute, value: &Expr) -> Record {
    let given = |attribute: &Attribute| attribute.usual().filter(|it| attribute.ends_with_usual && it.call().is_some());
    let Some((own, moment)) = given(changed).zip(value.call()) else { return record };
    for other in model.attributes.iter().filter(|other| other.name != changed.name) {
        let Some(theirs) = given(other).filter(|it| it.call().is_some_and(|it| it.receiver == moment.receiver)) else {
            continue;
        };
        let mut moved = moment.clone();
        if let Some(Expr::Int(day)) = moved.args.get_mut(2).map(|arg| &mut arg.value)
            && theirs != own
            && theirs.cmp(&own) != theirs.cmp(value)
        {
            *day += if theirs > own { DAYS_APART } else { -DAYS_APART };
            record = record.with(&other.name, moved.into());
        }
    }
    record
}

/// Whether a hash has `true` for a column that holds something else, or a word for a foreign key.
/// Only the `if` before a query takes that.
pub fn flags_a_column(knowledge: &Knowledge, program: &Program) -> bool {
    let Some(application) = &knowledge.facts.rails else { return false };
    let is_column = |name: &str| {
        let mut attributes = application.models.iter().filter_map(|model| model.attribute(name)).peekable();
        attributes.peek().is_some() && attributes.all(|it| literals(it).all(|value| value != Expr::Bool(true)))
    };
    let hashes =
        program.parts().into_iter().filter_map(|part| if let Expr::Hash(pairs) = part { Some(pairs) } else { None });
    let parents = || application.models.iter().flat_map(|model| &model.associations).filter(|it| it.parent);
    let is_foreign_key = |name: &str| parents().any(|parent| name.strip_suffix("_id") == Some(&parent.name));
    hashes.flatten().filter_map(|(key, value)| Some((key.text()?, value))).any(|(name, value)| match value {
        Expr::Bool(true) => is_foreign_key(name) || is_column(name),
        _ => value.text().is_some_and(|text| text.starts_with(char::is_alphabetic)) && is_foreign_key(name),
    })
}

fn literals(attribute: &Attribute) -> impl Iterator<Item = Expr> {
    attribute.values.iter().filter_map(Value::literal)
}

impl Inventor<'_> {
    /// Each record of the program, made with another value for that.
    pub(super) fn with_records_remade(&mut self, program: &Program, read: Read) -> Vec<Program> {
        let mut found = Vec::new();
        for part in program.parts() {
            let Some(record) = Record::of(part).filter(|record| record.strategy != FORM) else { continue };
            let others = self.remade(&record, read, &self.known_before(program, part), MOST_DEPTH);
            found.extend(others.into_iter().filter_map(|other| replacing(program, part, other.into())));
            let attribute = self.application().and_then(|it| read.attribute(it.built_by(&record.factory)?));
            let given = attribute.and_then(|it| Some((it, input_named(program, &it.name).filter(Expr::is_scalar)?)));
            found.extend(given.and_then(|(it, value)| replacing(program, part, record.with(&it.name, value).into())));
        }
        found
    }

    /// `depth` is how far up among the parents that the condition names the change may lie.
    fn remade(&mut self, record: &Record, read: Read, known: &[Known], depth: usize) -> Vec<Record> {
        let Some(model) = self.application().and_then(|it| it.built_by(&record.factory)) else { return Vec::new() };
        let mut found = Vec::new();
        if let Some(attribute) = read.attribute(model) {
            let alike = known.iter().filter(|(_, other)| other.attribute(&attribute.name).is_some());
            let copied = alike.filter(|_| !attribute.closed).map(|(name, _)| name.clone().send(&attribute.name, []));
            let values = copied.take(1).chain(read.values(attribute));
            let given =
                |value: Expr| model.given(in_order(model, record.clone(), attribute, &value), &attribute.name, value);
            found.extend(values.map(given));
        }
        if let Some(association) = read.association(model) {
            let relatives = self.relatives(model, association, read, known).into_iter();
            found.extend(relatives.map(|value| record.clone().with(&association.name, value)));
        }
        if ["new_record", "persisted", "id"].contains(&read.name) && depth == MOST_DEPTH {
            found.push(Record { strategy: BUILD.into(), ..record.clone() });
        }
        let parents = model.associations.iter().filter(|it| it.parent && depth > 0 && record.get(&it.name).is_none());
        for parent in parents.filter(|parent| read.is_beside(&parent.name)) {
            let Some(plain) = self.record(&parent.class, MOST_DEPTH).as_ref().and_then(Record::of) else { continue };
            let others = self.remade(&plain, read, known, depth - 1).into_iter();
            found.extend(others.map(|other| record.clone().with(&parent.name, other.into())));
        }
        found
    }

    /// A record that is known, or a new one: of a parent that the factory leaves out, or of another class that it may be.
    fn relatives(&mut self, model: &Model, association: &Association, read: Read, known: &[Known]) -> Vec<Expr> {
        let fitting = known.iter().filter(|(_, own)| self.is_kind_of(own, &association.class));
        let mut found: Vec<Expr> = fitting.map(|(name, _)| name.clone()).collect();
        if association.many {
            return found.into_iter().map(|one| Expr::Array(vec![one])).collect();
        }
        if association.parent && !model.requires(association) {
            found.extend(self.record(&association.class, MOST_DEPTH));
        }
        let classes = read.deciders.values.iter().map(Expr::to_string).collect::<Vec<_>>();
        let is_other = |other: &&Model| {
            let owns = |it: &Association| it.class == model.name && it.inverse.as_ref() == Some(&association.name);
            let is_named = classes.contains(&other.name) && self.is_kind_of(other, &association.class);
            other.name != association.class
                && (is_named || read.is_beside("is_a") && other.associations.iter().any(owns))
        };
        let others: Vec<&Model> = self.application().into_iter().flat_map(|it| &it.models).filter(is_other).collect();
        found.extend(others.into_iter().take(MOST_VALUES).filter_map(|other| self.record(&other.name, MOST_DEPTH)));
        found
    }

    /// The same as a change that is not saved, which no validation turns away.
    pub(super) fn with_fields_assigned(&mut self, program: &Program, read: Read) -> Vec<Program> {
        let (known, mut found) = (self.known(program), Vec::new());
        for (holder, model) in &known {
            let attribute = read.attribute(model).map(|it| (&it.name, read.values(it)));
            let parent = read.association(model).filter(|it| it.parent).map(|parent| {
                let own = holder.clone().send(&parent.name, []);
                let mut values: Vec<Expr> =
                    self.shared(&parent.class, &known).into_iter().filter(|it| *it != own).collect();
                values.truncate(MOST_VALUES);
                values.extend(model.requires(parent).then_some(Expr::Nil));
                values.extend(self.record(&parent.class, MOST_DEPTH));
                (&parent.name, values)
            });
            let made = made_as(program, holder).and_then(Record::of);
            let is_state = |field: &str| model.attribute(field).is_some_and(|it| it.closed);
            let undoes = |field: &str| {
                made.as_ref().is_some_and(|it| it.get(field).is_some() || !it.traits.is_empty() && is_state(field))
            };
            for (field, values) in attribute.into_iter().chain(parent).filter(|(field, _)| !undoes(field)) {
                let assigned = values.into_iter().map(|value| holder.clone().send(&format!("{field}="), [value]));
                found.extend(assigned.filter_map(|step| with_step(program, step)));
            }
        }
        found
    }
}
