//! The numbers in a program that can be turned up and down: plain ones, those in a text of digits, and a date's fields.

use super::program::Program;
use crate::code::Expr;
use std::ops::RangeInclusive;

/// Beyond this a number may be seconds since 1970, whose distance from the clock depends on the zone.
const FARTHEST: f64 = 1e8;
/// From the year to the second. Each day is in every month.
const FIELDS: [RangeInclusive<f64>; 6] = [1900.0..=2100.0, 1.0..=12.0, 1.0..=28.0, 0.0..=23.0, 0.0..=59.0, 0.0..=59.0];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Whole,
    Fraction,
    Digits,
}

pub struct Knob {
    at: usize,
    form: Form,
    range: RangeInclusive<f64>,
    pub value: f64,
}

impl Knob {
    /// Those of the arguments come first.
    pub fn all(program: &Program) -> Vec<Self> {
        let parts = program.parts();
        let knob = |(at, part): (usize, &&Expr)| {
            let (form, value) = match part {
                Expr::Int(_) => (Form::Whole, part.number()?),
                Expr::Float(_) => (Form::Fraction, part.number()?),
                Expr::Str(text) if text.bytes().all(|it| it.is_ascii_digit()) => (Form::Digits, text.parse().ok()?),
                _ => return None,
            };
            let mut dates =
                parts.iter().filter_map(|it| it.call()).filter(|it| it.is_to_calendar() && it.args.len() > 2);
            let field = dates.find_map(|date| date.args.iter().position(|arg| std::ptr::eq(&arg.value, *part)));
            let range = match field {
                Some(field) => FIELDS.get(field)?.clone(),
                None => (if form == Form::Digits { 0.0 } else { -FARTHEST })..=FARTHEST,
            };
            range.contains(&value).then_some(Self { at, form, range, value })
        };
        let is_inside = |root: &Expr, knob: &Self| root.any(&|part| std::ptr::eq(part, parts[knob.at]));
        let mut found: Vec<Self> = parts.iter().enumerate().filter_map(knob).collect();
        found.retain(|knob| !program.stubs.iter().any(|it| it.is_on_clock() && is_inside(&it.answer, knob)));
        found.sort_by_key(|knob| !program.args.iter().any(|arg| is_inside(&arg.value, knob)));
        found
    }

    /// The nearest value that it can have. A fraction keeps two places.
    pub fn nearest(&self, value: f64) -> f64 {
        let scale = if self.form == Form::Fraction { 100.0 } else { 1.0 };
        ((value * scale).round() / scale).clamp(*self.range.start(), *self.range.end())
    }

    pub fn turned(&self, program: &Program, value: f64) -> Program {
        let value = self.nearest(value);
        let part = match self.form {
            Form::Whole => Expr::Int(value as i64),
            Form::Fraction => Expr::float(value),
            Form::Digits => Expr::Str((value as i64).to_string()),
        };
        program.with_part(self.at, part)
    }
}
