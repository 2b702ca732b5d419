//! What a person would try first to turn a condition. A program takes too long here to leave that to chance.

use super::changes::with_step;
use super::fields::Read;
use super::inputs::MOST_DEPTH;
use super::mentions::Mentions;
use crate::code::Expr;
use crate::english;
use crate::rails::Record;
use crate::search::knowledge::Deciders;
use crate::search::program::position_in;
use crate::search::{Inventor, Program, RECEIVER, Stub, repeating};
use itertools::Itertools;

pub(super) const MOST_VALUES: usize = 4;
const MOST_ROWS: i64 = 10;
const COUNTING: [&str; 5] = ["count", "size", "length", "many", "one"];

pub(super) fn replacing(program: &Program, part: &Expr, value: Expr) -> Option<Program> {
    Some(program.with_part(position_in(&program.parts(), part)?, value))
}

fn spoken_of(deciders: &Deciders) -> impl Iterator<Item = Expr> {
    deciders.values.iter().filter(|value| value.is_scalar()).unique().take(MOST_VALUES).cloned()
}

impl Inventor<'_> {
    /// Changes of one thing each, those to what the condition itself names first.
    pub fn nudges(&mut self, program: &Program, deciders: &Deciders) -> Vec<Program> {
        let mentions = self.mentions().narrowed_to(deciders);
        let mut found = deciders.method.map(|method| self.with_rows_found(program, method)).unwrap_or_default();
        let is_direct = program.request.is_none();
        for (key, _) in &deciders.names {
            let Some(read) = key.text().map(|name| Read { name, deciders }) else { continue };
            found.extend(if is_direct { self.with_input_changed(program, read) } else { Vec::new() });
            let stubs = program.stubs.iter().filter(|stub| stub.name == read.name).flat_map(Stub::inputs);
            found.extend(stubs.filter_map(|(_, answer)| replacing(program, answer, Expr::Nil)));
            found.extend(self.with_key_set(program, key, deciders));
            found.extend(self.with_rows_for(program, read, &mentions));
            found.extend(self.with_records_remade(program, read));
            if is_direct {
                found.extend(self.with_fields_assigned(program, read));
                found.extend(self.with_writer_called(program, read));
            }
            found.extend(self.with_setting_changed(program, read, &mentions));
        }
        found.extend(
            program.args.iter().filter(|_| is_direct).filter_map(|it| replacing(program, &it.value, Expr::Nil)),
        );
        found.into_iter().unique().collect()
    }

    /// Other values for the argument of that name, to the call or to the receiver's constructor.
    fn with_input_changed(&mut self, program: &Program, Read { name, deciders }: Read) -> Vec<Program> {
        let built = program.receiver.iter().filter_map(Expr::call).filter(|call| call.receiver.is_some());
        let mut args = program.args.iter().chain(built.flat_map(|call| &call.args));
        let Some(given) = args.find(|arg| arg.name == name).map(|arg| &arg.value) else { return Vec::new() };
        let mut values = Vec::from_iter(deciders.asked.iter().find_map(|it| super::carriers::answering(given, it)));
        values.extend(spoken_of(deciders).filter(|_| given.is_scalar()));
        let is_tested = deciders.names.iter().all(|(other, depth)| {
            *depth > 0 || other.text().is_some_and(|it| it == name || english::is_among("nil blank present is_a", it))
        });
        values.extend((deciders.asked.is_empty() && is_tested).then_some(Expr::Nil));
        values.into_iter().filter_map(|value| replacing(program, given, value)).collect()
    }

    /// Each of the program's hashes with a value under a key that the condition reads.
    fn with_key_set(&mut self, program: &Program, key: &Expr, deciders: &Deciders) -> Vec<Program> {
        let mut found = Vec::new();
        for part in program.parts().into_iter().filter(|_| self.knowledge.is_key(key)).collect::<Vec<_>>() {
            let Expr::Hash(pairs) = part else { continue };
            let others: Vec<(Expr, Expr)> = pairs.iter().filter(|(own, _)| own != key).cloned().collect();
            let name = key.text().unwrap_or_default();
            let usual =
                (others.len() == pairs.len()).then(|| self.named_value(name, &self.knowledge.called(name, key), 1));
            let with = |value: Expr| [&others[..], &[(key.clone(), value)]].concat();
            let hashes = spoken_of(deciders).chain(usual).map(with).chain([others.clone()]);
            found.extend(hashes.filter_map(|hash| replacing(program, part, Expr::Hash(hash))));
        }
        found
    }

    /// Rows of that name: one that ties the known records together, a child, and as many as the condition counts.
    fn with_rows_for(&mut self, program: &Program, read: Read, mentions: &Mentions) -> Vec<Program> {
        let (records, mut rows) = (self.with_ancestors(self.known(program)), Vec::new());
        let owned = records.iter().find_map(|it| Some((it, read.association(it.1).filter(|it| !it.parent)?)));
        let mut models = self.application().into_iter().flat_map(|application| &application.models);
        let model = match owned {
            Some((_, children)) => models.find(|model| model.name == children.class),
            None => models.find(|model| model.key == english::singular(read.name)),
        };
        rows.extend(model.and_then(|model| self.joining_row(model, &records, 2)));
        if let Some(model) = model.filter(|_| owned.is_none_or(|(_, children)| children.inverse.is_none())) {
            rows.extend(self.known(program).iter().find_map(|ancestor| self.row_below(model, ancestor, MOST_DEPTH)));
        }
        let mut found = Vec::new();
        if let Some((owner, children)) = owned {
            rows.extend(self.rows_between(owner.1, children, &records));
            let child =
                (0..2).filter_map(|_| self.with_child(program, std::slice::from_ref(owner), &mentions.only(read.name)));
            found.extend(child);
        }
        found.splice(..0, rows.into_iter().filter_map(|row| with_step(program, row.into())));
        let counted = found.last().filter(|_| COUNTING.iter().any(|word| read.is_beside(word)));
        found.extend(counted.map(|with_one| with_more_rows(with_one, read.deciders)).unwrap_or_default());
        found
    }

    /// A value for an attribute that is no column, as a form sets it.
    fn with_writer_called(&mut self, program: &Program, read: Read) -> Vec<Program> {
        let (writer, mut found) = (format!("{}=", read.name), Vec::new());
        let mut holders = self.known(program);
        holders.retain(|(_, model)| read.attribute(model).is_none() && read.association(model).is_none());
        let mut holders: Vec<(Expr, String)> =
            holders.into_iter().map(|(it, model)| (it, model.name.clone())).collect();
        let plain = program.receiver.as_ref().filter(|receiver| !self.is_record(receiver) && receiver.call().is_some());
        holders.extend(plain.and_then(|it| Some((Expr::name(RECEIVER), self.pool.class_of(it)?))));
        for (holder, class) in
            holders.into_iter().filter(|(_, it)| self.knowledge.answers(it, &writer)).collect::<Vec<_>>()
        {
            let usual = self.message(&class, false, &writer, 1).and_then(|call| Some(call.args.first()?.value.clone()));
            let steps = spoken_of(read.deciders).chain(usual).map(|value| holder.clone().send(&writer, [value]));
            found.extend(steps.filter_map(|step| with_step(program, step)));
        }
        found
    }

    fn with_setting_changed(&mut self, program: &Program, read: Read, mentions: &Mentions) -> Option<Program> {
        let only = mentions.only(read.name);
        self.settings(&only).iter().find(|(_, (own, _), _)| own == read.name)?;
        with_step(program, self.global_setting(&only)?)
    }
}

/// The program with its last row made as often as the condition's numbers ask, or twice.
fn with_more_rows(program: &Program, deciders: &Deciders) -> Vec<Program> {
    let Some(row) = program.steps.iter().rfind(|step| Record::of(step).is_some()) else { return Vec::new() };
    let limits =
        deciders.values.iter().filter_map(Expr::number).map(|it| it as i64).filter(|it| (1..MOST_ROWS).contains(it));
    let counts = limits.flat_map(|limit| [limit, limit + 1]).chain([2, 3]).filter(|count| *count > 1).unique();
    counts.take(MOST_VALUES).filter_map(|count| replacing(program, row, repeating(row.clone(), count))).collect()
}
