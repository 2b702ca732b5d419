//! Records and relations of the scratch database.

use super::Inventor;
use crate::code::{Arg, Call, Expr, Pass};
use crate::english;
use crate::probe::{Field, Raised};
use crate::ruby::{MethodId, ParamKind};
use crate::search::knowledge::{Shape, plausible};
use crate::search::model::{BASE, MAKERS, RELATION};
use crate::search::program::Program;
use std::collections::BTreeSet;

const MOST_COLUMNS: usize = 3;
/// In parents of parents.
pub(super) const DEEPEST: usize = 3;
const PLAIN: [&str; 5] = ["String", "Integer", "Array", "Hash", "Symbol"];
const RECORDS: &str = "record instance item model resource owner";
const MODELS: &str = "klass model model_class record_class base";
const RELATIONS: &str = "relation scope";
/// The last words of the parameters that name a column.
const COLUMNS: &str = "column columns attribute attributes attr attrs field fields name names base method";
/// What Active Record says before the name of a column that is not there.
const LACKS: [&str; 5] =
    ["no such column", "no column named", "unknown attribute", "missing attribute", "undefined method"];

impl Inventor<'_> {
    /// A record, as a rule a saved one, if the class is a model.
    pub(super) fn new_record(&mut self, class: &str, depth: usize) -> Option<Expr> {
        let row = self.nth_row(class, 0, depth)?;
        Some(Call { name: MAKERS[usize::from(self.dice.percent(self.heat / 4))].into(), ..row }.into())
    }

    /// Rows of one table differ in each column, which may have to be unique.
    pub(super) fn nth_row(&mut self, class: &str, nth: usize, depth: usize) -> Option<Call> {
        let scratch = self.scratch()?;
        let model = scratch.model(if class == BASE { scratch.host() } else { class })?;
        let (mut args, label) = (Vec::new(), model.columns.iter().find(|it| it.1 == "string" && it.0 == "name"));
        for field @ Field(name, _, is_required) in model.parents.iter().chain(&model.columns) {
            if *is_required || label.is_some_and(|it| it.0 == *name) || self.dice.percent(self.heat / 8) {
                args.extend(self.cell(field, nth, depth).map(|value| Arg::keyword(name, value)));
            }
        }
        Some(Call::new(Some(Expr::constant(&model.name)), MAKERS[0], args))
    }

    pub(super) fn cell(&mut self, Field(name, kind, _): &Field, nth: usize, depth: usize) -> Option<Expr> {
        let (shape, at) = (self.knowledge.answer(None, name), nth + self.choice(3));
        match kind.as_str() {
            "string" | "text" if self.dice.percent(self.heat / 2) => self.standard("String", &shape, depth),
            "json" => Some(Expr::Hash(vec![(Expr::str("color"), Expr::str("red"))])),
            "string" | "text" | "binary" => {
                let usual = plausible(name).into_iter().filter(|it| matches!(it, Expr::Str(_))).nth(at);
                usual.or_else(|| Some(Expr::str(["first", "second", "third"][at % 3])))
            }
            "integer" => Some(Expr::Int(1 + at as i64)),
            "float" | "decimal" => self.standard("Float", &shape, depth),
            "boolean" => Some(Expr::Bool(at % 2 == 0)),
            "date" => self.standard("Date", &shape, depth),
            "datetime" | "time" => {
                Some(Expr::constant("Time").send("utc", [2024, 5, [14, 16, 1][at % 3]].map(Expr::Int)))
            }
            parent => (depth < DEEPEST).then(|| self.nth_row(parent, nth, depth + 1))?.map(Expr::from),
        }
    }

    /// The object of Active Record's that has the methods of a class or a module.
    pub(super) fn holder_of(&mut self, owner: &str, on_class: bool) -> Option<Expr> {
        let scratch = self.scratch()?;
        let host = Expr::constant(scratch.host());
        let has_it =
            |class: &str| self.knowledge.classes.get(class).is_some_and(|it| it.ancestors.iter().any(|it| it == owner));
        match self.knowledge.declarations.extends(owner) {
            _ if on_class => (owner == BASE).then_some(host),
            _ if ["Object", "Kernel", "BasicObject", "Enumerable"].contains(&owner) => None,
            _ if has_it(RELATION) => Some(host.send("all", [])),
            _ if has_it(&scratch.connection) => Some(Expr::constant(BASE).send("connection", [])),
            Some(true) => Some(host),
            None if owner != BASE => None,
            // A model of the project's own is the better example.
            _ if self.knowledge.kinds_of(owner).len() > 1 && owner != BASE => None,
            _ => self.new_record(BASE, 0),
        }
    }

    /// A record, a model, a relation or the connection, for a value that is used as one or named as one.
    pub(super) fn of_database(&mut self, shape: &Shape, depth: usize) -> Option<Expr> {
        let (scratch, classes) = (self.scratch()?, &self.knowledge.classes);
        let share = |answers: &dyn Fn(&str) -> bool| {
            let answered: f32 = shape.methods.iter().filter(|(name, _)| answers(name)).map(|(_, weight)| weight).sum();
            (answered + 0.01) / (shape.methods.values().sum::<f32>() + 0.01)
        };
        let of = |class: &str| share(&|name| classes.get(class).is_some_and(|it| it.responds_to(name)));
        let host = classes.get(scratch.host())?;
        let of_model =
            share(&|name| host.class_methods.iter().any(|it| it == name) || self.knowledge.answers("Class", name));
        let is_own = |class: &&&crate::probe::ClassFacts| {
            class.own && !class.module && class.name != host.name && !class.name.starts_with("ActiveRecord::")
        };
        let own = classes.values().filter(is_own).map(|class| class.name.as_str());
        let rival = PLAIN.into_iter().chain(own).map(of).fold(0.5, f32::max);
        let named = |names: &str| if english::is_among(names, &shape.name) { 0.3 } else { 0.0 };
        let scores = [
            of(&host.name) + named(RECORDS),
            of_model + named(MODELS),
            of(RELATION) + named(RELATIONS),
            of(&scratch.connection) + named("connection"),
        ];
        let best = (0..scores.len()).rev().max_by(|a, b| scores[*a].total_cmp(&scores[*b]))?;
        // A value that is never asked anything is most plainly a plain one.
        let is_guess = shape.methods.is_empty();
        (scores[best] > rival + 0.01 && self.dice.percent(self.heat / 4) == is_guess).then_some(())?;
        match best {
            0 => self.nth_row(BASE, 1, depth).map(Expr::from),
            1 => Some(Expr::constant(&host.name)),
            2 => self.holder_of(RELATION, false),
            _ => self.holder_of(&scratch.connection, false),
        }
    }

    fn column(&mut self) -> Option<Expr> {
        let columns = &self.scratch()?.models[0].columns;
        columns.get(self.choice(columns.len())).map(|Field(name, ..)| Expr::sym(name))
    }

    /// The first argument of a macro is as a rule the name of a column.
    pub(super) fn name_a_column(&mut self, method: MethodId, args: &mut Vec<Arg>) {
        let Some(param) = self.knowledge.index.methods[method].def.params.first() else { return };
        let is_column = english::is_among(COLUMNS, param.name.rsplit('_').next().unwrap_or_default());
        let Some(column) = self.column().filter(|_| is_column && !self.dice.percent(self.heat / 3)) else { return };
        let (pass, value) = match param.kind {
            ParamKind::Positional => (Pass::Positional, column),
            ParamKind::Rest => (Pass::Splat, Expr::Array(vec![column])),
            _ => return,
        };
        let given = usize::from(args.first().is_some_and(|arg| arg.name == param.name));
        args.splice(..given, [Arg { name: param.name.clone(), pass, value }]);
    }

    /// With each of the host's columns in the place of a name which the error says is none.
    pub(super) fn with_real_columns(&self, program: &Program, error: &Raised) -> Vec<Program> {
        let message = error.message.literal();
        let said = LACKS.iter().find_map(|lack| Some(message.as_ref()?.text()?.split_once(lack)?.1));
        let words: BTreeSet<&str> =
            said.into_iter().flat_map(|it| it.split(['.', '\'', '`', '"', ':', '=', '?', ' '])).collect();
        let is_made_up = |part: &Expr| part.text().is_some_and(|text| !text.is_empty() && words.contains(text));
        let columns = self.scratch().into_iter().flat_map(|scratch| &scratch.models[0].columns);
        let with = |Field(name, ..): &Field| {
            let mut changed = program.clone();
            let mut mend = |part: &mut Expr| {
                if is_made_up(part) {
                    *part = Expr::sym(name)
                }
            };
            changed.roots_mut().for_each(|root| root.rewrite(&mut mend));
            changed
        };
        columns.take(MOST_COLUMNS).map(with).filter(|changed| changed != program).collect()
    }

    /// The model that a value is a new record of.
    pub(super) fn model_of(&self, value: &Expr) -> Option<&str> {
        let call = value.call().filter(|call| MAKERS[..2].contains(&call.name.as_str()))?;
        let Some(Expr::Const(class)) = &call.receiver else { return None };
        self.scratch()?.model(class).map(|model| model.name.as_str())
    }

    /// Gives a new record another attribute or one less, or saves it or not.
    pub(super) fn change_row(&mut self, value: &mut Expr, depth: usize) -> Option<()> {
        let model = self.scratch()?.model(self.model_of(value)?)?;
        let Expr::Call(call) = value else { return None };
        if self.dice.percent(15) {
            call.name = MAKERS[usize::from(call.name == MAKERS[0])].into();
            return Some(());
        }
        let field = *self.dice.pick(&model.parents.iter().chain(&model.columns).collect::<Vec<_>>())?;
        let cell = self.cell(field, 0, depth).filter(|_| self.dice.percent(88));
        call.args.retain(|arg| arg.name != field.0);
        call.args.extend(cell.map(|cell| Arg::keyword(&field.0, cell)));
        Some(())
    }
}
