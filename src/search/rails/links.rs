//! The records that a program has names for, and the rows that tie them to each other.

use super::inputs::MOST_DEPTH;
use crate::code::Expr;
use crate::rails::{Association, CREATE, Model, Record};
use crate::search::program::{self, own_variable};
use crate::search::{Inventor, Program, RECEIVER, is_stand_in, variable};

/// A record as a program can refer to it.
pub(super) type Known<'a> = (Expr, &'a Model);

/// What the receiver is built from, the receiver and the arguments, in the order in which they are built.
fn named(program: &Program) -> Vec<(String, &Expr)> {
    let built = program.receiver.iter().filter_map(Expr::call).filter(|call| call.receiver.is_some());
    let own = built.flat_map(|call| &call.args).filter(|arg| program::is_collaborator(arg));
    let own = own.map(|arg| (own_variable(arg), &arg.value));
    let receiver = program.receiver.iter().map(|receiver| (RECEIVER.to_owned(), receiver));
    own.chain(receiver).chain(program.args.iter().map(|arg| (variable(arg), &arg.value))).collect()
}

/// The expression that a name stands for.
pub(super) fn made_as<'p>(program: &'p Program, name: &Expr) -> Option<&'p Expr> {
    named(program).into_iter().find(|(own, _)| Expr::name(own) == *name).map(|(_, value)| value)
}

/// Whether a stand-in has the place of one of the usual program's records.
pub fn doubles_a_record(program: &Program, usual: &Program) -> bool {
    let records = named(usual).into_iter().filter(|(_, value)| Record::of(value).is_some());
    records.into_iter().any(|(name, _)| named(program).iter().any(|(own, value)| *own == name && is_stand_in(value)))
}

/// How a step refers to the input of that name, which the call or the receiver's constructor is given.
pub(super) fn input_named(program: &Program, name: &str) -> Option<Expr> {
    if let Some(arg) = program.args.iter().find(|arg| arg.name == name) {
        return Some(Expr::Name(variable(arg)));
    }
    let built = program.receiver.as_ref()?.call().filter(|call| call.receiver.is_some())?;
    let arg = built.args.iter().find(|arg| arg.name == name)?;
    Some(if program::is_collaborator(arg) { Expr::Name(own_variable(arg)) } else { arg.value.clone() })
}

impl<'a> Inventor<'a> {
    pub(super) fn known(&self, program: &Program) -> Vec<Known<'a>> {
        self.records_among(&named(program))
    }

    /// Those that are built before this part of the program, and so can be named in it.
    pub(super) fn known_before(&self, program: &Program, part: &Expr) -> Vec<Known<'a>> {
        let (named, holds) = (named(program), |root: &Expr| root.any(&|it| std::ptr::eq(it, part)));
        let is_in_step = program.steps.iter().any(|step| holds(step) && !program::is_on_constant(step));
        let usable = named.iter().position(|(_, value)| holds(value));
        self.records_among(&named[..usable.unwrap_or(if is_in_step { named.len() } else { 0 })])
    }

    fn records_among(&self, named: &[(String, &Expr)]) -> Vec<Known<'a>> {
        named.iter().filter_map(|(name, it)| Some((Expr::name(name), self.application()?.model_of(it)?))).collect()
    }

    /// The records, then the parents that each must have, and theirs.
    pub(super) fn with_ancestors(&self, mut records: Vec<Known<'a>>) -> Vec<Known<'a>> {
        let mut start = 0;
        for _ in 0..MOST_DEPTH {
            let youngest = records[std::mem::replace(&mut start, records.len())..].to_vec();
            for (record, model) in youngest {
                let parents =
                    model.required_parents().filter_map(|it| Some((it, self.application()?.model(&it.class)?)));
                records.extend(parents.map(|(parent, model)| (record.clone().send(&parent.name, []), model)));
            }
        }
        records
    }

    pub(super) fn is_kind_of(&self, model: &Model, class: &str) -> bool {
        let facts = self.knowledge.classes.get(model.name.as_str());
        model.name == class || facts.is_some_and(|facts| facts.ancestors.iter().any(|name| name == class))
    }

    /// A row of the model whose parents are records that are there already. `None` unless `fewest` of them are.
    pub(super) fn joining_row(&mut self, model: &Model, records: &[Known], fewest: usize) -> Option<Record> {
        let mut row = Record::of(&self.record(&model.name, MOST_DEPTH)?).filter(|row| row.strategy == CREATE)?;
        let mut parents: Vec<&Association> = model.associations.iter().filter(|it| it.parent).collect();
        parents.sort_by_key(|parent| !model.requires(parent));
        for parent in parents {
            let is_used = |name: &Expr| row.attributes.iter().any(|(_, value)| value == name);
            let fitting = records.iter().find(|(name, own)| self.is_kind_of(own, &parent.class) && !is_used(name));
            if let Some((name, _)) = fitting.filter(|_| model.requires(parent) || row.attributes.len() < fewest) {
                row = row.with(&parent.name, name.clone());
            }
        }
        (row.attributes.len() >= fewest).then_some(row)
    }

    /// A row that descends from the record, through at most `depth` new parents.
    pub(super) fn row_below(&mut self, model: &Model, ancestor: &Known, depth: usize) -> Option<Record> {
        let own = model.required_parents().find(|parent| self.is_kind_of(ancestor.1, &parent.class));
        let (parent, value) = own.map(|parent| (parent, ancestor.0.clone())).or_else(|| {
            model.required_parents().filter(|_| depth > 0).find_map(|parent| {
                Some((parent, self.row_below(self.application()?.model(&parent.class)?, ancestor, depth - 1)?.into()))
            })
        })?;
        Some(self.joining_row(model, &[], 0)?.with(&parent.name, value))
    }

    /// The program with a row of the class, among the children of its records where it can be, and then with no filters.
    pub fn with_row_of(&mut self, program: &Program, class: &str) -> Option<[Program; 2]> {
        let (model, records) = (self.application()?.model(class)?, self.known(program));
        let row = self.joining_row(model, &records, 1).or_else(|| self.joining_row(model, &[], 0))?;
        let with_row = super::changes::with_step(program, row.into())?;
        let mut unfiltered = with_row.clone();
        for arg in unfiltered.args.iter_mut().filter(|arg| matches!(arg.value, Expr::Hash(_))) {
            arg.value = Expr::Hash(Vec::new());
        }
        Some([with_row, unfiltered])
    }

    /// The rows that would put one of the records among the children of another, where a third model joins the two.
    pub(super) fn rows_between(&mut self, owner: &Model, children: &Association, records: &[Known]) -> Vec<Record> {
        let joins = |model: &&Model| {
            let has = |test: &dyn Fn(&str) -> bool| model.required_parents().any(|parent| test(&parent.class));
            has(&|class| self.is_kind_of(owner, class)) && has(&|class| class == children.class)
        };
        let direct = owner.associations.iter().filter(|it| it.inverse.is_some() && children.inverse.is_none());
        let models: Vec<&Model> = direct.filter_map(|it| self.application()?.model(&it.class)).filter(joins).collect();
        models.into_iter().filter_map(|model| self.joining_row(model, records, 2)).collect()
    }
}
