//! How far a program is from what a person would have typed. Lower is better.

use super::host::Host;
use super::invent::{answers_of, is_structure, members};
use super::knowledge::{plausible, wants_text};
use super::lapse::Lapse;
use super::program::{Program, Stub};
use super::recent::Recent;
use crate::code::{Arg, Call, Expr};

pub fn size(expr: &Expr) -> usize {
    let own = match expr {
        Expr::Nil => 9,
        Expr::Int(value) => 4 + usize::from(*value <= 0) * 2 + usize::from(value.unsigned_abs() > 1000) * 2,
        Expr::Float(_) => 7,
        Expr::Str(text) | Expr::Sym(text) => text_size(text),
        Expr::Bytes(bytes) => 14 + bytes.len() / 2,
        Expr::Regex(_) => 14,
        Expr::Array(items) => 3 + usize::from(items.is_empty()) * 4,
        Expr::Hash(pairs) => return 4 + crate::rails::burden(expr) + pairs.iter().map(pair_size).sum::<usize>(),
        _ if super::invent::is_stand_in(expr) => 25,
        Expr::Call(call) => {
            5 + usize::from(call.receiver.as_ref().is_some_and(|receiver| receiver.call().is_some())) * 12
        }
        Expr::Raw(_) if super::functions::noun(expr).is_some() => 30,
        Expr::Raw(_) => match Recent::of(expr) {
            Some(moment) => 12 + usize::from(moment.offset != 0) * 5,
            None => 1 + Lapse::of(expr).map_or(0, |lapse| 8 + lapse.shorter().count()),
        },
        _ => 4,
    };
    own + crate::rails::burden(expr) + expr.children().into_iter().map(size).sum::<usize>()
}

/// Under a key such as `host`, the usual text is the easiest to read, however long.
fn pair_size((key, value): &(Expr, Expr)) -> usize {
    size(key)
        + match value {
            Expr::Bool(true) if wants_text(key) => 28,
            Expr::Str(_) if wants_text(key) && plausible(key.text().unwrap_or_default()).first() == Some(value) => 4,
            _ => size(value),
        }
}

fn text_size(text: &str) -> usize {
    let odd = text.chars().filter(|c| !c.is_ascii_graphic() && *c != ' ').count();
    let marks = text.chars().filter(|c| !c.is_alphanumeric()).count();
    4 + usize::from(text.len() < 2) * 4
        + text.len().div_ceil(4)
        + marks
        + text.split(|c: char| !c.is_alphabetic()).map(|word| word.len().saturating_sub(9)).sum::<usize>()
        + odd * 2
        + usize::from(text.trim() != text) * 3
}

pub fn of(program: &Program) -> usize {
    let extras = program.steps.len() * 8 + program.stubs.len() * 10 + usize::from(program.block.is_some()) * 4;
    let extras = extras + usize::from(program.sequel.is_some()) * 8;
    let odd_statuses = program.stubs.iter().filter(|it| it.is_exiting() && it.answer.number() > Some(1.0)).count();
    extras + odd_statuses + program.roots().map(size).sum::<usize>()
}

/// A stand-in or a host starts with all that the code could ask of it, and most of that is shrunk away.
pub fn fits(program: &Program, most: usize) -> bool {
    fn provisional(expr: &Expr) -> usize {
        match answers_of(expr).is_empty() && Host::of(expr).is_none() {
            true => expr.children().into_iter().map(provisional).sum(),
            false => size(expr),
        }
    }
    let whole = of(program);
    whole <= most || whole - program.roots().map(provisional).sum::<usize>() * 2 / 3 <= most
}

/// The cost of reading a program after reading `anchor`: what they share is nearly free.
pub fn beside(program: &Program, anchor: &Program) -> usize {
    let optional = |own: &Option<Expr>, theirs: &Option<Expr>| match (own, theirs) {
        (Some(own), Some(theirs)) => difference(own, theirs),
        (Some(own), None) => 6 + size(own),
        (None, Some(_)) => 2,
        (None, None) => 0,
    };
    let steps: usize = program
        .steps
        .iter()
        .map(|step| {
            if anchor.steps.contains(step) {
                0
            } else {
                anchor.steps.iter().map(|other| difference(step, other)).fold(10 + size(step), usize::min)
            }
        })
        .sum();
    // An idle step must not pay off by standing in the place of a long one.
    let is_alike = |own: &Expr, step: &Expr| own.call().map(|it| &it.name) == step.call().map(|it| &it.name);
    let is_lacking = |(at, step): &(usize, &Expr)| {
        *at >= program.steps.len() || !program.steps.iter().any(|own| is_alike(own, step))
    };
    let lacking = anchor.steps.iter().enumerate().filter(is_lacking);
    let steps = steps + lacking.map(|(_, step)| 2 + lack(step)).sum::<usize>();
    let parts = optional(&program.receiver, &anchor.receiver)
        + optional(&program.block, &anchor.block)
        + optional(&program.sequel, &anchor.sequel)
        + optional(&program.env, &anchor.env);
    (parts + arguments(&program.args, &anchor.args) + steps + stubs(program, anchor)) * 4 + of(program)
}

/// A spec cannot take back a stub of its outer group, so one that the anchor has is best kept.
fn stubs(program: &Program, anchor: &Program) -> usize {
    let one = |stub: &Stub| match stub.twin_in(anchor) {
        Some(twin) if twin == stub => 0,
        Some(twin) if !stub.inputs().is_empty() && twin.inputs().len() == stub.inputs().len() => {
            1 + stub.inputs().iter().zip(twin.inputs()).map(|(own, twin)| difference(own.1, twin.1)).sum::<usize>()
        }
        _ => 10 + stub.inputs().iter().map(|(_, input)| size(input)).sum::<usize>(),
    };
    let dropped = anchor.stubs.iter().filter(|stub| stub.is_general() && stub.twin_in(program).is_none());
    program.stubs.iter().map(one).sum::<usize>()
        + dropped.map(|stub| 4 + stub.inputs().iter().map(|(_, it)| size(it)).sum::<usize>()).sum::<usize>()
}

/// Leaving out what the anchor has takes a line to say, so it must be for a reason.
fn lack(value: &Expr) -> usize {
    3 + size(value) / 3
}

fn arguments(own: &[Arg], theirs: &[Arg]) -> usize {
    let one = |(at, arg): (usize, &Arg)| {
        let twin = theirs
            .iter()
            .enumerate()
            .find(|(other_at, other)| other.name == arg.name && (!arg.name.is_empty() || *other_at == at));
        twin.map_or_else(|| 4 + size(&arg.value), |(_, twin)| difference(&arg.value, &twin.value))
    };
    let dropped = theirs.iter().filter(|other| own.iter().all(|arg| arg.name != other.name));
    own.iter().enumerate().map(one).sum::<usize>() + dropped.map(|arg| lack(&arg.value)).sum::<usize>()
}

fn difference(own: &Expr, theirs: &Expr) -> usize {
    let is_made = |call: &Call| call.name == "new" && matches!(call.receiver, Some(Expr::Const(_)));
    match (own, theirs) {
        _ if own == theirs => 0,
        (Expr::Call(a), Expr::Call(b)) if a.name == b.name && a.receiver == b.receiver && a.block == b.block => {
            1 + arguments(&a.args, &b.args)
        }
        (Expr::Call(_), Expr::Call(_)) if is_structure(own) && is_structure(theirs) => {
            let [own, theirs] = [own, theirs].map(|it| Expr::Hash(members(it).unwrap_or_default()));
            1 + difference(&own, &theirs)
        }
        (Expr::Call(a), Expr::Call(b)) if is_made(a) && is_made(b) => 3 + size(own) + usize::from(a.args != b.args),
        (Expr::Hash(a), Expr::Hash(b)) => {
            let pair = |(key, value): &(Expr, Expr)| {
                b.iter()
                    .find(|(other, _)| other == key)
                    .map_or_else(|| 4 + size(value), |(_, twin)| difference(value, twin))
            };
            let dropped = b.iter().filter(|(key, _)| a.iter().all(|(own, _)| own != key));
            a.iter().map(pair).chain(dropped.map(|(_, value)| lack(value))).sum::<usize>()
        }
        (Expr::Array(a), Expr::Array(b)) => {
            3 + a
                .iter()
                .enumerate()
                .map(|(at, item)| b.get(at).map_or_else(|| size(item), |twin| difference(item, twin)))
                .sum::<usize>()
        }
        (Expr::Lambda(a), Expr::Lambda(b)) => {
            1 + a.body.iter().zip(&b.body).map(|(a, b)| difference(a, b)).sum::<usize>()
        }
        // Most of a stand-in is taken away in the end, so it is no gain to put a plain value in its place.
        _ if !answers_of(theirs).is_empty() && own.call().is_none() => 10 + size(own) + size(theirs) / 3,
        _ if std::mem::discriminant(own) == std::mem::discriminant(theirs) => 3 + size(own),
        _ => 10 + size(own),
    }
}
