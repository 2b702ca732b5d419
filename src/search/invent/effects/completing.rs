//! Gives a stub's double the answer that the code missed, and the code a constant that it missed.

use super::http::REQUESTS;
use super::{Callers, MAX_STUBS, libraries};
use crate::code::Expr;
use crate::english;
use crate::probe::Reply;
use crate::search::invent::repairs::missed_name;
use crate::search::invent::stand_ins::{answering, answers_of, as_double};
use crate::search::knowledge::Knowledge;
use crate::search::program::Program;
use crate::search::stubs::{as_named, named, stubbed, untapped, yielding};

/// What runs its block for as long as a connection is open.
const SESSIONS: [&str; 2] = ["start", "open"];

pub(super) fn with_what_was_missed(knowledge: &Knowledge, program: &Program, reply: &Reply) -> Option<Vec<Program>> {
    let (error, callers) = (reply.error.as_ref()?, || Callers::entered(knowledge, reply));
    if let Some((label, name)) = error.double.as_ref().zip(error.missing.as_ref()) {
        let callers = callers();
        let is_used = name.ends_with('?') || callers.use_result(name);
        let answer = match name.as_str() {
            "root" | "public_path" | "env" if label == "rails_class" => callers.answer_of_class("Rails", name),
            _ if is_used => callers.first_answer(name),
            _ => Expr::Nil,
        };
        return Some(with_double_changed(program, label, |double| match error.block {
            Some(count @ ..=1) if SESSIONS.contains(&name.as_str()) => {
                Some(stubbed(double.clone(), label, name, yielding(vec![Expr::name(label); count], None)))
            }
            _ => with_inner_changed(double, |it| {
                by_other_verb(it, name).or(answering(as_double(it)?, name, answer.clone()))
            }),
        }));
    }
    if let Some((module, meant)) = error.lacking.as_ref().zip(error.meant.as_ref()) {
        return Some(with_double_of(program, module, meant));
    }
    (knowledge.facts.rails.is_none() && program.stubs.len() < MAX_STUBS).then_some(())?;
    // Several gems open `Rails` for a module of their own, so the name is there where the framework is not.
    if error.receiver.as_ref().and_then(|[it]| it.literal()) == Some(Expr::constant("Rails")) {
        return Some(libraries::with_constant(&callers(), program, "Rails"));
    }
    let name = missed_name(error).filter(|name| name.starts_with(char::is_uppercase))?;
    Some(libraries::with_missed_constant(&callers(), program, reply, &name))
}

pub(super) fn with_double_changed(
    program: &Program,
    label: &str,
    change: impl Fn(&Expr) -> Option<Expr>,
) -> Vec<Program> {
    with_stubs_rewritten(program, &mut |part| {
        let double = as_named(part).filter(|(own, it)| *own == label && as_double(untapped(it)).is_some());
        if let Some(changed) = double.and_then(|(_, double)| change(double)) {
            *part = named(label, changed);
        }
    })
}

/// The stubs that were put on the double stay.
pub(super) fn with_inner_changed(object: &Expr, change: impl Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
    let (inner, mut changed) = (untapped(object), object.clone());
    let other = change(inner)?;
    changed.rewrite(&mut |part| {
        if part == inner {
            *part = other.clone();
        }
    });
    Some(changed)
}

/// A connection gives the same response to whichever verb a library uses.
fn by_other_verb(double: &Expr, verb: &str) -> Option<Expr> {
    let is_verb = |name: &str| REQUESTS.contains(&name);
    is_verb(verb).then_some(())?;
    let (_, response) = answers_of(double).into_iter().find(|(name, _)| name.text().is_some_and(is_verb))?;
    answering(as_double(double)?, verb, response.clone())
}

/// The program with its stubs' doubles of a module as doubles of the class that was `meant`, or else of a role.
fn with_double_of(program: &Program, module: &str, meant: &str) -> Vec<Program> {
    let is_left_out = program.stubs.iter().any(|stub| stub.isolates && stub.target == Expr::constant(module));
    let role = if is_left_out { format!("Fake{}", english::base_name(module)) } else { "Connection".into() };
    let class = if meant == module { Expr::Str(role) } else { Expr::constant(meant) };
    with_stubs_rewritten(program, &mut |part| {
        if as_double(part).is_some_and(|double| double.args[0].value == Expr::constant(module)) {
            *part.children_mut().swap_remove(0) = class.clone();
        }
    })
}

/// Empty if the edit changes nothing.
fn with_stubs_rewritten(program: &Program, edit: &mut impl FnMut(&mut Expr)) -> Vec<Program> {
    let mut changed = program.clone();
    changed.stubs.iter_mut().for_each(|stub| stub.answer.rewrite(edit));
    Vec::from_iter((changed != *program).then_some(changed))
}
