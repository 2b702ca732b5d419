//! The clauses for what a program's model declares, for the rows beside its records, and for those.

use super::{Wording, is};
use crate::code::{Call, Expr};
use crate::english;
use crate::search::{Program, RECEIVER, filled_by};
use crate::settle::nouns::noun;

fn rows(program: &Program) -> Vec<&Expr> {
    program.steps.iter().filter(|step| filled_by(step).is_some()).collect()
}

/// The program without the steps that `database` has words for.
pub fn without_database(program: &Program) -> Program {
    let mut rest = program.with_model(&[]);
    rest.steps.retain(|step| filled_by(step).is_none());
    rest
}

/// The calls that make two records of one model, where at least one is saved.
pub fn records<'e>(own: &'e Expr, usual: Option<&'e Expr>) -> Option<(&'e Call, &'e Call)> {
    let (call, twin) = own.call().zip(usual?.call())?;
    let is_made = |call: &Call| ["create!", "new", "first"].contains(&call.name.as_str());
    let is_saved = filled_by(own).or(filled_by(usual?)).is_some();
    (call.receiver == twin.receiver && is_saved && is_made(call) && is_made(twin)).then_some((call, twin))
}

impl Wording<'_> {
    pub(super) fn database(&mut self, program: &Program, usual: &Program) {
        let (own, theirs) = (program.model(), usual.model());
        let declarations = |model: &[Expr]| model.iter().skip(1).filter_map(Expr::call).cloned().collect::<Vec<_>>();
        let (own, theirs) = (declarations(&own), declarations(&theirs));
        let is_mixing = |call: &Call| ["include", "extend"].contains(&call.name.as_str());
        for call in own.iter().filter(|call| !theirs.contains(call)) {
            match theirs.iter().find(|twin| twin.name == call.name) {
                _ if is_mixing(call) => {
                    self.clauses.extend(call.args.iter().map(|it| format!("the model takes in {}", noun(&it.value))))
                }
                Some(twin) => self.arguments("", &call.args, &twin.args),
                None => {
                    self.clauses.push(format!("the model declares {}{}", english::words(&call.name), self.given(call)))
                }
            }
        }
        let lacking = theirs.iter().filter(|twin| !is_mixing(twin) && own.iter().all(|call| call.name != twin.name));
        self.absences.extend(lacking.map(|twin| format!("the model does not declare {}", english::words(&twin.name))));
        self.rows(program, usual);
    }

    fn rows(&mut self, program: &Program, usual: &Program) {
        let (own, theirs) = (rows(program), rows(usual));
        let Some(model) = own.last().or(theirs.last()).and_then(|row| filled_by(row)) else { return };
        let noun = english::class_noun(model);
        let is_first = program.receiver == Some(Expr::constant(model).send("first", []));
        match own.len() {
            count if count == theirs.len() => own
                .iter()
                .zip(theirs)
                .for_each(|(own, twin)| self.value(&format!("stored {noun}"), own, Some(twin), false)),
            0 => self.absences.push(format!("no {noun} is stored beforehand")),
            2 if is_first => {}
            1 if own[0].mentions(RECEIVER) => {
                self.clauses.push(format!("{} belongs to it", english::with_article(&noun)))
            }
            1 => self.clauses.push(format!("{} is stored beforehand", english::with_article(&noun))),
            count => self.clauses.push(format!("{count} rows are stored beforehand")),
        }
    }

    pub(super) fn record(&mut self, subject: &str, (call, twin): (&Call, &Call), is_receiver: bool) {
        let (it, inner) =
            if is_receiver { ("it is".into(), String::new()) } else { (is(subject), format!("{subject} ")) };
        match call.name.as_str() {
            name if name == twin.name => {}
            "first" => return self.clauses.push(format!("{it} stored before another")),
            "new" => self.clauses.push(format!("{it} not saved")),
            _ if twin.name == "first" => return self.absences.push(format!("{it} stored last")),
            _ => self.clauses.push(format!("{it} saved")),
        }
        self.arguments(&inner, &call.args, &twin.args);
    }
}
