//! Where the code has compared an age or a deadline with a limit: the input at that distance from the stopped clock.

use super::Inventor;
use crate::code::Expr;
use crate::goals::Tap;
use crate::ruby::Node;
use crate::search::moments::is_age_of_epoch;
use crate::search::program::Program;
use crate::search::recent::{Form, Recent};
use itertools::Itertools;

const MOST_PLACES: usize = 3;
/// In seconds: some three years.
const FARTHEST: f64 = 1e8;

impl Inventor<'_> {
    pub(super) fn with_recent(&self, program: &Program, tap: &Tap, seen: &Expr, bound: &Expr) -> Vec<Program> {
        let (Some(seen), Some(bound)) = (seen.number(), bound.number()) else { return Vec::new() };
        let counts_in = |form: &Form| [seen, bound].iter().any(|it| is_age_of_epoch(it / form.scale() as f64));
        let epoch = [Form::Seconds, Form::Milliseconds].into_iter().find(counts_in);
        let body = tap.method.and_then(|method| self.knowledge.index.methods[method].body());
        let reads_clock = body.is_some_and(|body| body.any(&is_clock));
        if !(reads_clock || epoch.is_some() && self.knowledge.messages.contains("now")) {
            return Vec::new();
        }
        let near =
            |span: f64, form: Form| (span.abs() < FARTHEST * form.scale() as f64).then_some(span.abs().round() as i64);
        let parts = program.parts();
        let places = parts.iter().enumerate().filter_map(|(at, part)| {
            let (from, distance) = match Recent::of(part) {
                Some(known) => (known, near(bound - seen, known.form)?),
                None => {
                    let form = form_of(part, epoch)?;
                    (Recent { form, offset: 0 }, near(bound, form).or(near(seen, form)).unwrap_or(0))
                }
            };
            // Rails has a zone of its own, and its ways to write a time.
            let suits = from.form != Form::Time || self.knowledge.facts.rails.is_none();
            (suits && is_free(program, &parts, part)).then_some((at, from, distance))
        });
        let mut found = Vec::new();
        for (at, from, distance) in places.take(MOST_PLACES) {
            let offsets = [0, -distance, -distance - 1, distance, distance + 1].into_iter().unique();
            let moments = offsets.map(|offset| Recent { offset: from.offset + offset, ..from }.value());
            found.extend(moments.filter(|moment| moment != parts[at]).map(|moment| program.with_part(at, moment)));
        }
        found
    }
}

/// An object's own `now` is an input like any other.
fn is_clock(node: &Node) -> bool {
    node.call().is_some_and(|call| call.name == "now" && call.receiver.as_ref().and_then(Node::constant).is_some())
}

/// A number is taken for a moment only where the code has been seen to count from 1970.
fn form_of(part: &Expr, epoch: Option<Form>) -> Option<Form> {
    match part {
        Expr::Call(call) if call.is_to_calendar() && call.receiver == Some(Expr::constant("Time")) => Some(Form::Time),
        Expr::Str(text)
            if epoch == Some(Form::Seconds) && !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit()) =>
        {
            Some(Form::Digits)
        }
        _ => part.number().and(epoch),
    }
}

/// It is not the clock's own moment, a field of a date, or the receiver of a call.
fn is_free(program: &Program, parts: &[&Expr], part: &Expr) -> bool {
    let is_it = |other: &Expr| std::ptr::eq(other, part);
    let mut calls = parts.iter().filter_map(|it| it.call());
    !program.stubs.iter().any(|stub| stub.name == "now" && is_it(&stub.answer))
        && !calls.any(|call| {
            call.receiver.as_ref().is_some_and(is_it)
                || call.is_to_calendar() && call.args.iter().any(|it| is_it(&it.value))
        })
}
