//! One change to a program: to its records, to the rows around them, or to a setting that the code reads.

use super::inputs::MOST_DEPTH;
use super::mentions::{Mentions, UNMENTIONED};
use crate::code::Expr;
use crate::probe::Value;
use crate::rails::{BUILD, CREATE, FORM, Model, Record};
use crate::search::{Inventor, Program, RECEIVER};

const MOST_STEPS: usize = 4;
const PRIVILEGES: [&str; 6] = ["admin", "is_admin", "superuser", "super_admin", "staff", "moderator"];

fn is_overwritten(earlier: &Expr, later: &Expr) -> bool {
    let target =
        |step: &Expr| step.call().filter(|it| it.is_assignment()).map(|it| (it.receiver.clone(), it.name.clone()));
    target(earlier).is_some() && target(earlier) == target(later)
}

/// `None` where there is no room for it.
pub(super) fn with_step(program: &Program, step: Expr) -> Option<Program> {
    let mut steps: Vec<Expr> = program.steps.iter().filter(|other| !is_overwritten(other, &step)).cloned().collect();
    steps.push(step);
    (steps.len() <= MOST_STEPS).then(|| Program { steps, ..program.clone() })
}

impl<'a> Inventor<'a> {
    /// The program with one change to its records, or `None` to leave the change to the plain search.
    pub fn with_records_changed(&mut self, program: &Program) -> Option<Program> {
        self.application()?;
        if program.request.is_some() {
            return Some(self.with_request_changed(program).unwrap_or_else(|| program.clone()));
        }
        let has_params = !self.knowledge.index.methods[self.method].def.params.is_empty();
        if self.dice.percent(if has_params { 45 } else { 6 }) {
            return None;
        }
        let (mentions, known) = (self.mentions(), self.known(program));
        let has_room = f32::from(u8::from(program.steps.len() < MOST_STEPS));
        let children =
            known.iter().flat_map(|(_, model)| &model.associations).filter(|association| !association.parent);
        let of_children = children.map(|association| mentions.weight(&association.name)).fold(0.0, f32::max).min(4.0);
        let of_settings = self.settings(&mentions).iter().map(|(_, _, weight)| *weight).fold(0.0, f32::max).min(2.5);
        let of_rows = if known.is_empty() { 2.5 } else { 0.5 };
        let is_slow = known.first().is_some_and(|(_, model)| model.is_slow());
        let of_records = f32::from(u8::from(!known.is_empty()));
        let weights = [
            of_records * if is_slow { 0.6 } else { 3.0 },
            of_records * (0.4 + mentions.weight("new_record").min(1.5)),
            of_records * has_room * if is_slow { 6.0 } else { 3.0 },
            of_children * has_room,
            of_settings * has_room,
            of_rows * has_room,
            of_records * if is_slow { 0.6 } else { 1.2 },
            f32::from(u8::from(known.len() > 1)) * 1.5,
            f32::from(u8::from(program.steps.iter().any(|step| Record::of(step).is_some()))) * 1.5,
        ];
        let step = match self.dice.weighted(weights.into_iter())? {
            0 | 8 => return self.with_record_varied(program, &mentions),
            1 => return self.with_record_unsaved(program),
            2 => self.assigning(&known, &mentions),
            3 => return self.with_child(program, &known, &mentions),
            4 => self.global_setting(&mentions),
            5 => self.row(&known, &mentions),
            6 => return self.with_record_filled(program, &mentions),
            _ => return self.with_argument_shared(program),
        };
        with_step(program, step?)
    }

    pub(super) fn with_record_varied(&mut self, program: &Program, mentions: &Mentions) -> Option<Program> {
        let parts = program.parts();
        let records: Vec<(usize, Record)> =
            parts.iter().enumerate().filter_map(|(at, part)| Some((at, Record::of(part)?))).collect();
        let records: Vec<_> = records.into_iter().filter(|(_, record)| record.strategy != FORM).collect();
        let weight = |(_, record): &(usize, Record)| {
            let model =
                self.application().and_then(|it| it.built_by(&record.factory)).filter(|_| mentions.aim.is_some());
            model.map_or(1.0, |model| self.weight_of_fields(model, mentions))
        };
        let weights: Vec<f32> = records.iter().map(weight).collect();
        let (at, record) = records[self.dice.weighted(weights.into_iter())?].clone();
        let known = self.known_before(program, parts[at]);
        Some(program.with_part(at, self.varied(record, mentions, &known, 0).into()))
    }

    fn with_record_filled(&mut self, program: &Program, mentions: &Mentions) -> Option<Program> {
        let mut changed = program.clone();
        let values = changed.receiver.iter_mut().chain(changed.args.iter_mut().map(|arg| &mut arg.value));
        let (value, record) = values.filter_map(|value| Record::of(value).map(|record| (value, record))).next()?;
        *value = self.filled(record, mentions)?.into();
        Some(changed)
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
        let related = self.beside(Record::of(&arg.value)?, &known.first()?.0, &known);
        let mut choices = self.shared(&model.name, &known);
        choices.extend(Some(Expr::from(related)).filter(|related| *related != arg.value));
        arg.value = self.dice.pick(&choices)?.clone();
        Some(changed)
    }

    /// A change that is not saved, which is what dirty checks, validations and callbacks look for.
    pub(super) fn assigning(&mut self, known: &[(Expr, &Model)], mentions: &Mentions) -> Option<Expr> {
        let weights: Vec<f32> = known.iter().map(|(_, model)| self.weight_of_fields(model, mentions)).collect();
        let (name, model) = match mentions.aim {
            Some(_) => &known[self.dice.weighted(weights.into_iter())?],
            None => self.dice.pick_early(known)?,
        };
        let others: Vec<_> = known.iter().filter(|(other, _)| other != name).cloned().collect();
        let (attribute, mut value) = self.assignment(model, mentions, &others, 0)?;
        if let Some(parent) = Record::of(&value).filter(|_| self.dice.percent(80)) {
            value = self.beside(parent, name, known).into();
        }
        Some(name.clone().send(&format!("{attribute}="), [value]))
    }

    /// A callback may have loaded the association before the child was there, so its owner is often read anew.
    /// That comes before the changes which are not saved.
    pub(super) fn with_child(
        &mut self,
        program: &Program,
        known: &[(Expr, &Model)],
        mentions: &Mentions,
    ) -> Option<Program> {
        let child = self.child(known, mentions)?;
        let is_owner =
            |name: &&Expr| Record::of(&child).is_some_and(|it| it.attributes.iter().any(|it| it.1 == **name));
        let owner = known.iter().map(|(name, _)| name).find(is_owner).filter(|_| self.dice.percent(60));
        let Some(reloading) = owner.map(|owner| owner.clone().send("reload", [])) else {
            return with_step(program, child);
        };
        let others = program.steps.iter().filter(|step| **step != reloading).cloned();
        let (rows, changes): (Vec<Expr>, Vec<Expr>) = others.partition(|step| Record::of(step).is_some());
        let steps = [rows, vec![child, reloading], changes].concat();
        (steps.len() <= MOST_STEPS + 1).then(|| Program { steps, ..program.clone() })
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
        child = self.joining(child, known);
        let is_read = self.is_aimed_at(&association.class, mentions);
        if self.dice.percent(if is_read { 75 } else { 45 }) {
            child = self.varied(child, mentions, known, 1);
        }
        let Some(inverse) = &association.inverse else {
            return association.many.then(|| owner.clone().send(&association.name, []).send("<<", [child.into()]));
        };
        Some(self.beside(child.with(inverse, owner.clone()), owner, known).into())
    }

    /// Gives a record the known ones as the parents that it needs anyway, so that it joins them.
    fn joining(&mut self, mut record: Record, known: &[(Expr, &Model)]) -> Record {
        let Some(model) = self.application().and_then(|application| application.built_by(&record.factory)) else {
            return record;
        };
        for parent in model.required_parents() {
            let named = self.shared(&parent.class, known).into_iter().filter(|it| matches!(it, Expr::Name(_)));
            let mut unused = named.filter(|name| record.attributes.iter().all(|(_, value)| value != name));
            if let Some(name) = unused.next().filter(|_| self.dice.percent(80)) {
                record = record.with(&parent.name, name);
            }
        }
        record
    }

    /// A row for a query to find.
    pub(super) fn row(&mut self, known: &[(Expr, &Model)], mentions: &Mentions) -> Option<Expr> {
        let (application, owner) = (self.application()?, &self.knowledge.index.methods[self.method].owner);
        let weight = |model: &Model| if model.name == *owner { 5.0 } else { mentions.weight(&model.key) - UNMENTIONED };
        let model = &application.models[self.dice.weighted(application.models.iter().map(weight))?];
        let record = Record::of(&self.record(&model.name, MOST_DEPTH)?).filter(|record| record.strategy == CREATE)?;
        let record = self.joining(record, known);
        Some(if self.dice.percent(60) { self.varied(record, mentions, known, 0) } else { record }.into())
    }

    pub(super) fn settings(&self, mentions: &Mentions) -> Vec<(&'a Model, &'a (String, Value), f32)> {
        let models = self.application().into_iter().flat_map(|application| &application.models);
        let all = models
            .filter(|model| mentions.weight(&model.key) > UNMENTIONED)
            .flat_map(|model| model.settings.iter().map(move |setting| (model, setting)));
        all.map(|(model, setting)| (model, setting, mentions.weight(&setting.0) - UNMENTIONED)).collect()
    }

    /// The record that code takes as the current one. One with a flag set, such as `admin`, tends to get further.
    fn privileged(&mut self, model: &Model, mentions: &Mentions) -> Option<Expr> {
        let record = Record::of(&self.record(&model.name, MOST_DEPTH)?)?;
        let flags =
            model.attributes.iter().filter(|attribute| attribute.closed && mentions.place(&attribute.name).is_some());
        let flag = self.dice.pick(&flags.collect::<Vec<_>>()).copied().filter(|_| self.dice.percent(75));
        Some(
            flag.and_then(|flag| Some(record.clone().with(&flag.name, flag.values.first()?.literal()?)))
                .unwrap_or(record)
                .into(),
        )
    }

    /// The program with such a record as the current one, and with the flag set on each record that it is given.
    pub fn with_privileges(&mut self, program: &Program) -> Vec<Program> {
        let Some(application) = self.application().filter(|_| program.request.is_none()) else { return Vec::new() };
        let mentions = self.mentions();
        let flagged = |record: Record| {
            let flags = application.built_by(&record.factory)?.attributes.iter().filter(|it| it.closed);
            let flag =
                flags.filter(|it| mentions.place(&it.name).is_some()).find(|it| PRIVILEGES.contains(&&*it.name))?;
            Some(Expr::from(record.with(&flag.name, Expr::Bool(true))))
        };
        let mut found = Vec::new();
        for (at, arg) in program.args.iter().enumerate() {
            let mut changed = program.clone();
            let Some(value) = Record::of(&arg.value).and_then(flagged) else { continue };
            changed.args[at].value = value;
            found.push(changed);
        }
        let holders =
            self.settings(&mentions).into_iter().filter(|(_, (name, _), weight)| name == "current" && *weight > 0.0);
        for (model, ..) in holders {
            let record = model.usual().and_then(|usual| Record::of(&usual)).and_then(flagged);
            found.extend(record.and_then(|it| with_step(program, Expr::constant(&model.name).send("current=", [it]))));
        }
        found
    }

    pub(super) fn global_setting(&mut self, mentions: &Mentions) -> Option<Expr> {
        let settings = self.settings(mentions);
        let (model, (name, usual), _) = settings[self.dice.weighted(settings.iter().map(|(_, _, weight)| *weight))?];
        let literals = mentions.place(name).into_iter().flat_map(|method| &self.knowledge.literals[method]);
        let is_text = |value: &&Expr| matches!(value, Expr::Str(_));
        let aimed: Vec<&Expr> = mentions.aim.iter().flatten().filter(is_text).collect();
        let texts = if aimed.is_empty() { literals.filter(is_text).collect() } else { aimed };
        let value = match usual.literal()? {
            _ if name == "current" => self.privileged(model, mentions)?,
            Expr::Bool(flag) => Expr::Bool(!flag),
            Expr::Int(number) => Expr::Int(i64::from(number == 0)),
            Expr::Str(text) if text == "0" || text == "1" => Expr::str(if text == "0" { "1" } else { "0" }),
            Expr::Array(_) => Expr::Array(Vec::from_iter(self.dice.pick(&texts).map(|text| (*text).clone()))),
            _ => self.dice.pick(&texts).map_or(Expr::str("1"), |text| (*text).clone()),
        };
        Some(Expr::constant(&model.name).send(&format!("{name}="), [value]))
    }
}
