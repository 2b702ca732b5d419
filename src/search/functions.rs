//! Callables whose answer follows from their argument, for code that calls one for several values.

use crate::code::Expr;

/// The source of each, and its words. They have no parts, so that the search leaves them as their words have it.
const FUNCTIONS: [(&str, &str); 5] = [
    ("->(item) { item }", "a lambda that returns its argument"),
    ("->(number) { number.odd? }", "a test for odd numbers"),
    ("->(number) { number - 4.2 }", "a rising line"),
    ("->(number) { 4.2 - number }", "a falling line"),
    ("->(number) { (number - 4.2)**2 }", "a parabola"),
];

pub fn all() -> impl Iterator<Item = Expr> {
    FUNCTIONS.iter().map(|(source, _)| Expr::Raw(source.to_string()))
}

pub fn noun(value: &Expr) -> Option<&'static str> {
    let Expr::Raw(given) = value else { return None };
    FUNCTIONS.iter().find(|(source, _)| source == given).map(|(_, words)| *words)
}
