//! Inputs with a property that no usual value has, for code that asks after it: an offset, an encoding, a backtrace.

use super::Inventor;
use crate::code::{Arg, Block, Call, Expr};
use crate::search::prepared::Prepared;
use crate::search::program::Program;
use crate::search::stubs::stubbed;

/// For each property.
const MAX_PLACES: usize = 2;

/// Gives nothing for a value of another kind.
type Forms = fn(&Expr) -> Vec<Expr>;

/// The messages that ask, and the forms of a value that get another answer.
const PROPERTIES: [(&[&str], Forms); 11] = [
    (&["utc_offset", "gmt_offset", "gmtoff", "utc", "gmt", "zone", "usec", "nsec", "subsec"], times),
    (&["backtrace"], traced),
    (&["cause"], caused),
    (&["closed"], closed),
    (&["exclude_end"], without_end),
    (&["singleton_class", "superclass"], modules),
    (&["arity", "parameters"], lambdas),
    (&["valid_encoding"], |value| text(value, |text| vec![Expr::Bytes([text.as_bytes(), &[0xFF]].concat())])),
    (&["ascii_only"], |value| text(value, |_| vec![Expr::str("café")])),
    (&["frozen"], |value| text(value, |text| vec![Expr::str(text).send("+@", [])])),
    (&["encoding"], |value| text(value, encoded)),
];

impl Inventor<'_> {
    pub(super) fn with_properties(&self, program: &Program) -> Vec<Program> {
        let (knowledge, parts, mut found) = (self.knowledge, program.parts(), Vec::new());
        let is_open = |method: &&usize| knowledge.goals_of[**method].iter().any(|it| !self.pool.covered[*it as usize]);
        let methods: Vec<&usize> =
            self.focus.iter().filter(|_| knowledge.facts.rails.is_none()).filter(is_open).collect();
        for (_, forms) in PROPERTIES.iter().filter(|(asks, _)| methods.iter().any(|it| knowledge.names_any(**it, asks)))
        {
            let places = parts.iter().map(|part| forms(part)).enumerate().filter(|(_, forms)| !forms.is_empty());
            for (at, forms) in places.take(MAX_PLACES) {
                found.extend(forms.into_iter().map(|form| program.with_part(at, form)));
            }
        }
        found
    }
}

fn text(value: &Expr, forms: fn(&str) -> Vec<Expr>) -> Vec<Expr> {
    if let Expr::Str(text) = value { forms(text) } else { Vec::new() }
}

fn encoded(text: &str) -> Vec<Expr> {
    vec![Expr::str(text).send("b", []), Expr::str(text).send("encode", [Expr::str("ISO-8859-1")])]
}

/// The class of what `message` makes.
fn made_by<'e>(value: &'e Expr, message: &str) -> Option<&'e str> {
    let class = value.call().filter(|call| call.name == message)?.receiver.as_ref()?;
    if let Expr::Const(class) = class { Some(class) } else { None }
}

fn times(value: &Expr) -> Vec<Expr> {
    let offset = |offset| ("new", vec![Expr::Int(0), Expr::Int(0), Expr::str(offset)]);
    let forms = [("utc", vec![]), ("utc", vec![Expr::Int(30), Expr::float(15.5)]), offset("-05:00"), offset("+05:30")];
    let noon = || [2024, 5, 15, 12].map(Expr::Int).into_iter();
    let forms = forms.into_iter().filter(|_| made_by(value, "local") == Some("Time"));
    forms.map(|(message, rest)| Expr::constant("Time").send(message, noon().chain(rest))).collect()
}

fn prepared(value: &Expr, noun: &str, message: &str, args: Vec<Arg>) -> Expr {
    Prepared { object: value.clone(), calls: vec![Call::new(None, message, args)] }.expr(noun)
}

fn traced(value: &Expr) -> Vec<Expr> {
    let is_error = made_by(value, "new").is_some_and(|class| class.ends_with("Error") || class.ends_with("Exception"));
    let lines = Expr::Array(vec![Expr::str("lib/shop.rb:12:in `buy'"), Expr::str("bin/shop:3:in `<main>'")]);
    Vec::from_iter(is_error.then(|| prepared(value, "Error", "set_backtrace", vec![Arg::positional(lines)])))
}

/// Only `raise` can give an error a cause, so that is stubbed.
fn caused(value: &Expr) -> Vec<Expr> {
    let is_rubys =
        matches!(made_by(value, "new"), Some("RuntimeError" | "StandardError" | "ArgumentError" | "Exception"));
    let cause = Expr::constant("IOError").send("new", [Expr::str("closed stream")]);
    Vec::from_iter(is_rubys.then(|| stubbed(value.clone(), "error", "cause", cause)))
}

fn closed(value: &Expr) -> Vec<Expr> {
    Vec::from_iter((made_by(value, "new") == Some("StringIO")).then(|| prepared(value, "Stream", "close", Vec::new())))
}

fn without_end(value: &Expr) -> Vec<Expr> {
    let Expr::Range { low, high, exclusive: false } = value else { return Vec::new() };
    vec![Expr::Range { low: low.clone(), high: high.clone(), exclusive: true }]
}

fn modules(value: &Expr) -> Vec<Expr> {
    let forms = || [Expr::constant("Class").send("new", []), value.clone().send("singleton_class", [])];
    if *value == Expr::constant("String") {
        [&forms()[..], &[Expr::constant("Comparable")]].concat()
    } else {
        Vec::new()
    }
}

fn lambdas(value: &Expr) -> Vec<Expr> {
    let Expr::Lambda(Block { params, body }) = value else { return Vec::new() };
    let names = ["_first", "_second"].map(str::to_owned);
    let counts = (0..=names.len()).filter(|_| params == &["*"]);
    counts.map(|count| Expr::Lambda(Block { params: names[..count].to_vec(), body: body.clone() })).collect()
}
