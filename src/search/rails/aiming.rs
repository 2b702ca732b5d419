//! A change to records that is aimed at one condition, and rows for the code's own look-ups to find.

use super::inputs::MOST_DEPTH;
use super::links::input_named;
use super::mentions::{Mentions, NEAR};
use crate::code::Expr;
use crate::rails::{CREATE, Model, Record};
use crate::ruby::{Call, Kind, MethodId, Node};
use crate::search::knowledge::Deciders;
use crate::search::{Inventor, Program, RECEIVER, variable};

const FINDERS: [&str; 5] = ["find_by", "find_by!", "where", "exists?", "find"];

impl<'a> Inventor<'a> {
    /// `None` where the condition reads nothing of a record, a row or a setting.
    pub fn with_records_steered(&mut self, program: &Program, deciders: &Deciders) -> Option<Program> {
        let application = self.application()?;
        let (mentions, known) = (self.mentions().narrowed_to(deciders), self.known(program));
        let most = |weights: &mut dyn Iterator<Item = f32>| weights.fold(0.0, f32::max);
        let of_fields = most(&mut known.iter().map(|(_, model)| self.weight_of_fields(model, &mentions)));
        let children = known.iter().flat_map(|(_, model)| &model.associations).filter(|it| !it.parent);
        let rows = program.steps.iter().filter_map(Record::of).filter_map(|row| application.built_by(&row.factory));
        let is_slow = known.first().is_some_and(|(_, model)| model.is_slow());
        let found = deciders.method.map(|method| self.with_rows_found(program, method)).unwrap_or_default();
        let weights = [
            of_fields * if is_slow { 0.3 } else { 1.0 },
            of_fields,
            most(&mut children.map(|child| mentions.weight(&child.name))),
            most(&mut self.settings(&mentions).into_iter().map(|(.., weight)| weight)) * 2.0,
            most(&mut application.models.iter().map(|model| mentions.weight(&model.key))) * 0.3,
            most(&mut rows.map(|model| self.weight_of_fields(model, &mentions))),
            if found.is_empty() { 0.0 } else { NEAR * 3.0 },
        ];
        (most(&mut weights.into_iter()) >= NEAR / 4.0).then_some(())?;
        let step = match self.dice.weighted(weights.into_iter())? {
            0 | 5 => return self.with_record_varied(program, &mentions),
            1 => self.assigning(&known, &mentions),
            2 => return self.with_child(program, &known, &mentions),
            3 => self.global_setting(&mentions),
            4 => self.row(&known, &mentions),
            _ => return self.dice.pick(&found).cloned(),
        };
        super::changes::with_step(program, step?)
    }

    /// A change to a text may have hit the name of a factory.
    pub fn has_factories(&self, program: &Program) -> bool {
        let Some(application) = self.application() else { return true };
        let is_known = |name: &str| {
            application.models.iter().any(|it| [&it.factory, &it.nearest].iter().any(|it| it.as_deref() == Some(name)))
        };
        program.parts().into_iter().filter_map(Record::of).all(|record| is_known(&record.factory))
    }

    /// That of the attribute or parent which is named most. What is named of a parent counts for less.
    pub(super) fn weight_of_fields(&self, model: &Model, mentions: &Mentions) -> f32 {
        let parents = model.associations.iter().filter(|it| it.parent);
        parents.map(|parent| self.weight_of_parent(parent, mentions)).fold(mentions.of_attributes(model), f32::max)
    }

    /// A value for the column that one of the method's look-ups compares this parameter with.
    pub(super) fn compared_in_query(&self, name: &str) -> Option<Expr> {
        let calls = self.knowledge.calls_in(&[self.method]).into_iter();
        let (column, _) = calls.filter_map(keys_sought).flatten().find(|(_, value)| value.variable() == Some(name))?;
        self.application()?.models.iter().find_map(|model| model.attribute(column))?.values.first()?.literal()
    }

    /// Programs with a row that one of the method's look-ups by its arguments or its receiver would find.
    pub fn with_rows_found(&mut self, program: &Program, method: MethodId) -> Vec<Program> {
        let mut calls = Vec::new();
        let body = self.knowledge.index.methods[method].body();
        body.into_iter().for_each(|body| body.walk(&mut |node| calls.extend(node.call())));
        calls.into_iter().filter_map(|call| self.with_row_for(program, call)).collect()
    }

    fn with_row_for(&mut self, program: &Program, call: &Call) -> Option<Program> {
        let keys = keys_sought(call)?;
        let model = self.model_searched(call.receiver.as_ref())?;
        let mut row = Record::of(&self.record(&model.name, MOST_DEPTH)?).filter(|row| row.strategy == CREATE)?;
        let (mut last, mut is_linked) = (None, false);
        for (key, value) in keys {
            if let Some((name, own)) = self.of_receiver(program, model, key, value) {
                row = row.with(name, own);
                is_linked = true;
                continue;
            }
            if key == "id" {
                let at = place_of(program, value)?;
                let has_row =
                    program.parts()[at].any(&|part| Record::of(part).is_some_and(|it| it.factory == row.factory));
                return (!has_row).then(|| program.with_part(at, Expr::from(row).send("id", [])));
            }
            let (root, is_id) = (root_of(value), value.call().is_some_and(|it| it.name == "id"));
            let name = key.strip_suffix("_id").filter(|_| is_id).unwrap_or(key);
            let Some(arg) = program.args.iter().find(|arg| Some(arg.name.as_str()) == root) else {
                let given = root.and_then(|root| input_named(program, root.trim_start_matches('@')));
                if let Some(given) = given.filter(|it| it.is_scalar() && model.attribute(name).is_some()) {
                    (row, is_linked) = (row.with(name, as_sought(given, value)), true);
                }
                continue;
            };
            let is_field = model.attribute(name).is_some()
                || model.associations.iter().any(|it| it.parent && it.name == name) && self.is_record(&arg.value);
            if let (true, Expr::Hash(_)) = (is_field, &arg.value) {
                (row, is_linked) = (row.with(name, program.parts()[place_of(program, value)?].clone()), true);
            } else if is_field {
                row = row.with(name, Expr::Name(variable(arg)));
                last = last.max(program.args.iter().position(|it| it == arg).zip(Some(name)));
            }
        }
        // A callback may give the row a value of its own, which the argument must then be read from.
        (is_linked || last.is_some()).then_some(())?;
        if let Some((at, name)) = last.filter(|(at, _)| !is_linked && program.args[*at].value.is_scalar())
            && self.dice.percent(50)
        {
            let mut changed = program.clone();
            row.attributes.retain(|(own, _)| own != name);
            changed.args[at].value = Expr::from(row).send(name, []);
            return Some(changed);
        }
        let row = Expr::from(row);
        (!program.steps.contains(&row)).then(|| super::changes::with_step(program, row))?
    }

    /// The field of a row and its value, where a look-up goes by the receiver, by its id or by one of its columns.
    fn of_receiver<'k>(&self, program: &Program, model: &Model, key: &'k str, value: &Node) -> Option<(&'k str, Expr)> {
        let (own, receiver) = (self.application()?.model_of(program.receiver.as_ref()?)?, Expr::name(RECEIVER));
        let reader = match &value.bare().kind {
            Kind::SelfRef => "id",
            Kind::Call(call) if call.is_on_self() && call.args.is_empty() => &call.name,
            _ => return None,
        };
        let has_parent = |model: &Model, name: &str| model.associations.iter().any(|it| it.parent && it.name == name);
        let has_column = |model: &Model, name: &str| model.attribute(name).is_some();
        let (name, read) = (key.trim_end_matches("_id"), reader.trim_end_matches("_id"));
        if has_parent(model, name) && reader == "id" {
            Some((name, receiver))
        } else if has_parent(model, name) && has_parent(own, read) {
            Some((name, receiver.send(read, [])))
        } else {
            (has_column(model, key) && has_column(own, reader)).then(|| (key, receiver.send(reader, [])))
        }
    }

    /// The model at the start of a chain of scopes.
    fn model_searched(&self, receiver: Option<&Node>) -> Option<&'a Model> {
        let (application, method) = (self.application()?, &self.knowledge.index.methods[self.method]);
        match receiver.map(|node| &node.bare().kind) {
            None | Some(Kind::SelfRef) => application.model(&method.owner).filter(|_| method.on_class),
            Some(Kind::Const(path)) => application.model(path.trim_start_matches("::")),
            Some(Kind::Call(call)) => self.model_searched(call.receiver.as_ref()),
            _ => None,
        }
    }
}

/// Each column that a finder is given a value for, with that value.
fn keys_sought(call: &Call) -> Option<Vec<(&str, &Node)>> {
    if let Some(columns) = call.name.trim_end_matches('!').strip_prefix("find_by_") {
        return Some(columns.split("_and_").zip(&call.args).collect());
    }
    let first = call.args.first().filter(|_| FINDERS.contains(&call.name.as_str()))?;
    let parts = if let Kind::Array(items) = &first.kind { items } else { &call.args };
    if let Some(sql) = parts.first().and_then(Node::text).filter(|_| parts.len() > 1) {
        return Some(sql.split('?').zip(&parts[1..]).filter_map(|(test, it)| Some((column_in(test)?, it))).collect());
    }
    let Kind::Hash(pairs) = &first.kind else { return (call.name == "find").then(|| vec![("id", first)]) };
    let pairs = pairs.iter().filter_map(|pair| match &pair.kind {
        Kind::Pair(key, value) => Some((key.text()?, &**value)),
        _ => None,
    });
    Some(pairs.collect())
}

/// A text in the case that the look-up puts it into.
fn as_sought(given: Expr, value: &Node) -> Expr {
    let sends = |message: &str| value.any(&|node| node.call().is_some_and(|call| call.name == message));
    match given {
        Expr::Str(text) if sends("upcase") => Expr::Str(text.to_uppercase()),
        Expr::Str(text) if sends("downcase") => Expr::Str(text.to_lowercase()),
        other => other,
    }
}

/// The column in SQL that ends with `users.name =` or `due_on <`.
fn column_in(sql: &str) -> Option<&str> {
    sql.trim_end()
        .strip_suffix(['=', '<', '>'])?
        .trim_end_matches(['<', '>'])
        .trim_end()
        .rsplit([' ', '.', '('])
        .next()
        .filter(|it| crate::code::is_identifier(it))
}

/// The variable or the reader at the start of a chain such as `login.to_s.strip`.
fn root_of(value: &Node) -> Option<&str> {
    match value.call() {
        Some(call) if call.is_on_self() => call.args.is_empty().then_some(&call.name),
        Some(call) => root_of(call.receiver.as_ref()?),
        None => value.variable(),
    }
}

/// The position among the program's parts of the argument, or of the option, that a value comes from.
fn place_of(program: &Program, value: &Node) -> Option<usize> {
    let mut given = program.arg(root_of(value)?)?;
    if let Expr::Hash(pairs) = given {
        let is_read = |key: &Expr| value.any(&|node| node.text().is_some() && node.text() == key.text());
        given = &pairs.iter().find(|(key, _)| is_read(key))?.1;
    }
    crate::search::program::position_in(&program.parts(), given).filter(|_| Record::of(given).is_none())
}
