//! The rows that a call finds in the scratch database, and what happens to a record before the call or after it.

use super::Inventor;
use super::records::DEEPEST;
use crate::code::{Arg, Call, Expr, Pass};
use crate::english;
use crate::probe::Field;
use crate::search::model::{self, BASE};
use crate::search::prepared::Prepared;
use crate::search::program::{Program, RECEIVER, variable};

const MOST_ROWS: usize = 3;

impl Inventor<'_> {
    /// The models that the program names, or whose rows the method may read.
    fn models_in(&self, program: &Program) -> Vec<String> {
        let is_named = |name: &&String| {
            program.parts().contains(&&Expr::constant(name))
                || self.knowledge.calls_in(&self.focus).iter().any(|call| {
                    let constant = call.receiver.as_ref().and_then(|it| it.constant());
                    constant.is_some_and(|it| english::base_name(it) == english::base_name(name))
                })
        };
        self.scratch().into_iter().flat_map(|it| &it.models).map(|it| &it.name).filter(is_named).cloned().collect()
    }

    /// The program with a row before it in each of its tables, and with its receiver before another row.
    pub fn with_more_rows(&mut self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for class in self.models_in(program) {
            let count = program.steps.iter().filter(|step| model::filled_by(step) == Some(&class)).count();
            let is_first = matches!(program.receiver, Some(Expr::Const(_))) && count == 0;
            let nth = if is_first { 0 } else { count + 1 };
            let Some(row) = (count < MOST_ROWS).then(|| self.nth_row(&class, nth, 1)).flatten() else { continue };
            let with = |rows: Vec<Expr>| Program { steps: [program.steps.clone(), rows].concat(), ..program.clone() };
            found.push(with(vec![row.clone().into()]));
            if let Some(own) = program.receiver.clone().filter(|it| model::filled_by(it) == Some(&class) && count == 0)
            {
                let receiver = Some(Expr::constant(&class).send("first", []));
                found.push(Program { receiver, ..with(vec![own, row.into()]) });
            }
        }
        found.extend(self.with_kin(program).into_iter().flatten());
        for (_, class) in self.records_in(program) {
            found.extend(self.with_children(program, &class));
        }
        found
    }

    /// Where the host has a key to a row of its own table: the receiver with a child, and with a parent.
    fn with_kin(&mut self, program: &Program) -> Option<[Program; 2]> {
        let host = &self.scratch()?.models[0];
        let Field(key, ..) = host.columns.iter().find(|Field(name, ..)| name.ends_with("parent_id"))?;
        let own = program.receiver.as_ref().filter(|it| model::filled_by(it) == Some(&host.name))?.call()?;
        let other = self.nth_row(BASE, 1, 1)?;
        let below = |row: &Call, parent: Expr| {
            let args = row.args.iter().filter(|arg| arg.name != *key).cloned();
            Expr::from(Call { args: args.chain([Arg::keyword(key, parent.send("id", []))]).collect(), ..row.clone() })
        };
        let with_parent = Program { receiver: Some(below(own, other.clone().into())), ..program.clone() };
        Some([program.then(below(&other, Expr::name(RECEIVER))), with_parent])
    }

    /// The receiver and the arguments that are records: each name and model.
    fn records_in(&self, program: &Program) -> Vec<(Expr, String)> {
        let receiver = program.receiver.iter().map(|receiver| (RECEIVER.to_owned(), receiver));
        let all = receiver.chain(program.args.iter().map(|arg| (variable(arg), &arg.value)));
        all.filter_map(|(name, value)| Some((Expr::Name(name), self.model_of(value)?.to_owned()))).collect()
    }

    /// With a row of each model that belongs to this one.
    fn with_children(&mut self, program: &Program, class: &str) -> Vec<Program> {
        let models = self.scratch().into_iter().flat_map(|scratch| &scratch.models);
        let children = models.filter(|model| model.parents.iter().any(|Field(_, parent, _)| parent == class));
        children.filter_map(|child| Some(program.then(self.fitting_row(program, &child.name)?))).collect()
    }

    /// A row that holds what the call is given, and has each column that the method speaks of.
    fn fitting_row(&mut self, program: &Program, class: &str) -> Option<Expr> {
        let (model, mut row) = (self.scratch()?.model(class)?, self.nth_row(class, 0, 1)?);
        let (mut records, literals) = (self.records_in(program), &self.knowledge.literals[self.method]);
        let mut given = Vec::new();
        program.args.iter().for_each(|arg| arg.value.walk(&mut |part| given.push(part)));
        let mut text = given.into_iter().find(|part| matches!(part, Expr::Str(_)));
        for field @ Field(name, kind, _) in model.parents.iter().chain(&model.columns) {
            let is_spoken_of = literals.iter().filter_map(Expr::text).any(|text| text.contains(name.as_str()));
            let value = match records.iter().position(|(_, model)| model == kind) {
                Some(at) => Some(records.remove(at).0),
                None if program.arg(name).is_some_and(Expr::is_scalar) => program.arg(name).cloned(),
                None if kind == "string" && is_spoken_of && text.is_some() => text.take().cloned(),
                None => is_spoken_of.then(|| self.cell(field, 0, 1)).flatten(),
            };
            if let Some(value) = value {
                row.args.retain(|arg| arg.name != *name);
                row.args.push(Arg::keyword(name, value));
            }
        }
        Some(row.into())
    }

    /// Programs in which a relation of the model may find something.
    pub fn with_findable_rows(&mut self, program: &Program, class: &str) -> Vec<Program> {
        let rows = self.fitting_row(program, class).into_iter().chain(self.nth_row(class, 0, 1).map(Expr::from));
        let own: Vec<Program> = rows.map(|row| program.then(row)).collect();
        [own, self.with_children(program, class)].concat()
    }

    /// What may happen to a saved record.
    fn events(&mut self, class: &str) -> Vec<Call> {
        let other = self.nth_row(class, 2, DEEPEST).map(|row| row.args).unwrap_or_default();
        let written = other
            .last()
            .map(|arg| Call::new(None, &format!("{}=", arg.name), vec![Arg { pass: Pass::Positional, ..arg.clone() }]));
        let updated = (!other.is_empty()).then(|| Call::new(None, "update!", other));
        updated.into_iter().chain([Call::new(None, "destroy", Vec::new())]).chain(written).collect()
    }

    /// After a macro, a record is created, updated or destroyed, as only that runs the callbacks which it has set.
    pub fn with_lives(&mut self, program: &Program) -> Vec<Program> {
        let is_on_host = self.scratch().is_some_and(|it| program.receiver == Some(Expr::constant(it.host())));
        let is_macro = is_on_host && self.knowledge.model_macros.contains(&self.method);
        let Some(row) = is_macro.then(|| self.nth_row(BASE, 0, 1)).flatten().map(Expr::from) else { return Vec::new() };
        let after = |event: Call| Prepared { object: row.clone(), calls: vec![event] }.expr("record");
        let events = self.events(BASE).into_iter().filter(|event| !event.is_assignment()).map(after);
        [row.clone()].into_iter().chain(events).map(|it| Program { sequel: Some(it), ..program.clone() }).collect()
    }

    /// One change to the program's model or its rows.
    pub(super) fn with_database_changed(&mut self, program: &Program) -> Option<Program> {
        self.scratch().filter(|_| self.dice.percent(35))?;
        match self.dice.below(4) {
            0 => {
                let programs = self.with_more_rows(program);
                self.dice.pick(&programs).cloned()
            }
            1 => {
                let (name, class) = self.dice.pick(&self.records_in(program))?.clone();
                let events = self.events(&class);
                Some(program.then(Call { receiver: Some(name), ..self.dice.pick(&events)?.clone() }.into()))
            }
            _ => self.with_model_changed(program),
        }
    }
}
