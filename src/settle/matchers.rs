//! The matcher for a value, and the words for it.

use super::rows;
use crate::code::{Arg, Call, Expr, FOLDER, Pass, name_in_folder};
use crate::english;
use crate::probe::{Reading, Value};

const MAX_SHOWN: usize = 40;

fn is_nan(expr: &Expr) -> bool {
    *expr == Expr::float(f64::NAN)
}

/// Source for the value, if `==` can check it.
pub fn comparable(value: &Value) -> Option<Expr> {
    value.literal().filter(|literal| !literal.any(&is_nan))
}

pub fn matcher(value: &Value) -> Expr {
    let value = rows::found_by(value).unwrap_or(value);
    match (comparable(value), value) {
        (Some(Expr::Nil), _) => Expr::function("be_nil", []),
        (Some(flag @ Expr::Bool(_)), _) => Expr::function("be", [flag]),
        (Some(zero), _) if zero == Expr::float(-0.0) => attributes([("to_s", Expr::str("-0.0"))]),
        (Some(literal), _) => Expr::function("eq", [literal]),
        (_, Value::Object { class, readings }) => {
            let of_class = class.as_ref().map(|class| Expr::function("be_an_instance_of", [Expr::constant(class)]));
            match of_class {
                Some(of_class) if readings.is_empty() => of_class,
                Some(of_class) => of_class.command("and", having(readings)),
                None => having(readings),
            }
        }
        (_, Value::Array(_) | Value::Hash(_)) => match nested(value) {
            structure @ (Expr::Array(_) | Expr::Hash(_)) => Expr::function("match", [structure]),
            other => other,
        },
        _ => nested(value),
    }
}

/// The value as it stands inside another matcher, where it is compared with `===`.
pub fn nested(value: &Value) -> Expr {
    match value {
        Value::Literal(literal) if is_nan(literal) => Expr::function("be_nan", []),
        Value::Literal(literal @ (Expr::Regex(_) | Expr::Range { .. } | Expr::Const(_))) => {
            Expr::function("eq", [literal.clone()])
        }
        Value::Literal(literal) => literal.clone(),
        Value::Array(items) => Expr::Array(items.iter().map(nested).collect()),
        Value::Hash(pairs) => {
            match pairs.iter().map(|(key, value)| Some((key.literal()?, nested(value)))).collect::<Option<_>>() {
                Some(pairs) => Expr::Hash(pairs),
                None => attributes([("values", Expr::Array(pairs.iter().map(|(_, value)| nested(value)).collect()))]),
            }
        }
        Value::Long(size, start) => {
            let sized = attributes([("size", Expr::Int(*size))]);
            match nested(start) {
                Expr::Array(items) => sized.send("and", [Expr::function("start_with", items)]),
                text @ Expr::Str(_) => sized.send("and", [Expr::function("start_with", [text])]),
                pairs @ Expr::Hash(_) => sized.send(
                    "and",
                    [Call::new(None, "include", vec![Arg { pass: Pass::KeywordSplat, ..Arg::positional(pairs) }])
                        .into()],
                ),
                _ => sized,
            }
        }
        Value::Opening(start) => Expr::function("start_with", [Expr::str(start)]),
        Value::Object { readings, .. } if !readings.is_empty() => having(readings),
        Value::Object { class: Some(class), .. } => Expr::function("an_instance_of", [Expr::constant(class)]),
        _ => Expr::function("anything", []),
    }
}

fn having(readings: &[Reading]) -> Expr {
    attributes(readings.iter().map(|reading| (reading.name.as_str(), nested(&reading.value))))
}

fn attributes<'a>(pairs: impl IntoIterator<Item = (&'a str, Expr)>) -> Expr {
    Call::new(None, "have_attributes", pairs.into_iter().map(|(name, value)| Arg::keyword(name, value)).collect())
        .into()
}

/// The value as source, if that is short enough for a sentence.
pub fn shown(value: &Value) -> Option<String> {
    let text = match value.literal()? {
        nan if is_nan(&nan) => "NaN".into(),
        Expr::Str(text) if text.is_empty() => return None,
        placed if placed.mentions(FOLDER) => return None,
        literal => crate::code::Style { quote: crate::code::Quote::Double, ..Default::default() }.flat(&literal),
    };
    (text.chars().count() <= MAX_SHOWN && !matches!(text.as_str(), "[]" | "{}") && !text.contains('\\')).then_some(text)
}

fn path_words(placed: &Expr) -> String {
    match (placed, name_in_folder(placed)) {
        (_, Some(name)) => format!("the path of {}", english::quoted(name)),
        (Expr::Name(_), _) => "the path of the folder".into(),
        (Expr::Call(made), _) if made.args.len() == 1 => path_words(&made.args[0].value),
        _ => super::nouns::noun(placed),
    }
}

/// "0", "an order with subtotal 130", "an array of 3 items".
pub fn words(value: &Value) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    shown(value).or_else(|| rows::found_by(value).map(rows::relation_words)).unwrap_or_else(|| match value {
        Value::Literal(Expr::Str(text)) if text.is_empty() => "an empty string".into(),
        Value::Literal(Expr::Str(text)) if text.trim_end().contains('\n') => {
            format!("a string of {}", counted(text.lines().count(), "line"))
        }
        Value::Literal(Expr::Str(text)) => format!("a string of {}", counted(text.chars().count(), "character")),
        Value::Literal(placed) if placed.mentions(FOLDER) => path_words(placed),
        Value::Literal(Expr::Call(call)) if matches!(call.receiver, Some(Expr::Const(_))) => {
            english::with_article(&call.receiver.iter().map(Expr::to_string).collect::<String>())
        }
        Value::Literal(literal) if literal.any(&|part| matches!(part, Expr::Bytes(_))) => {
            "a string of exact bytes".into()
        }
        Value::Literal(literal) => super::nouns::noun(literal),
        Value::Array(items) if items.is_empty() => "an empty array".into(),
        Value::Array(items) => format!("an array of {}", counted(items.len(), "item")),
        Value::Hash(pairs) if pairs.is_empty() => "an empty hash".into(),
        Value::Hash(pairs) => {
            match pairs.iter().map(|(key, _)| Some(key.literal()?.text()?.to_owned())).collect::<Option<Vec<_>>>() {
                Some(keys) if keys.concat().len() <= MAX_SHOWN && keys.iter().all(|key| !key.is_empty()) => {
                    format!("a hash with {}", english::list(&keys, "and"))
                }
                _ => format!("a hash of {}", counted(pairs.len(), "key")),
            }
        }
        Value::Opening(start) => match shown(&Value::Literal(Expr::str(start))) {
            Some(start) => format!("a string that starts with {start}"),
            None => "a string with a fixed start".into(),
        },
        Value::Long(size, _) => format!("a value of size {size}"),
        Value::Sequence(items, true) => format!("an enumerator of {}", counted(items.len(), "item")),
        Value::Sequence(items, false) => {
            format!("an enumerator that starts with {}", items.first().map(words).unwrap_or_default())
        }
        Value::Object { class, readings } => {
            let noun = class.as_deref().map_or("object".into(), english::class_noun);
            let noun = english::with_article(&if english::is_plural(&noun) { format!("{noun} object") } else { noun });
            let has_contrast = readings.iter().any(|reading| reading.rank == 0 && shown(&reading.value).is_some());
            let mut parts: Vec<String> = readings
                .iter()
                .filter(|reading| reading.rank == 0 || !has_contrast)
                .filter_map(|reading| {
                    let (name, value) = (reading.name.trim_end_matches('?'), shown(&reading.value)?);
                    Some(if name == value { format!("the given {name}") } else { format!("{name} {value}") })
                })
                .take(2)
                .collect();
            parts.truncate(if parts.concat().len() > MAX_SHOWN { 1 } else { 2 });
            match parts.iter().find_map(|part| part.strip_prefix("to_s ")) {
                Some(text) => format!("{noun} that reads {text}"),
                None if parts.is_empty() => noun,
                None => format!("{noun} with {}", english::list(&parts, "and")),
            }
        }
        _ => "a value".into(),
    })
}
