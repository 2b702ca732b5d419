//! Examples and words for the models and the rows of the scratch database.

use super::matchers::{matcher, shown};
use crate::code::Expr;
use crate::english;
use crate::probe::Value;
use crate::search::{Fact, Prepared, filled_by, table_read_as};

/// The agent reads a table by one of its columns, or with no column by the number of its rows.
pub fn example(fact: &Fact, subject: &Expr) -> Option<(String, Vec<Expr>)> {
    let Fact::Changes { on, reader: column, to, .. } = fact else { return None };
    let model = table_read_as(on)?;
    let (noun, model) = (english::class_noun(model), Expr::constant(model));
    let (text, actual) = match (column.as_str(), shown(to)) {
        ("", count) => (format!("leaves {} in the {noun} table", rows(&count?)), model.send("count", [])),
        (_, values) => {
            let values = values.map(|values| format!("{values} as ")).unwrap_or_default();
            (
                format!("stores {values}the {} of each {noun}", english::words(column)),
                model.send("pluck", [Expr::sym(column)]),
            )
        }
    };
    Some((text, vec![subject.clone(), Expr::function("expect", [actual]).command("to", matcher(to))]))
}

fn rows(count: &str) -> String {
    match count {
        "0" => "no rows".into(),
        "1" => "one row".into(),
        _ => format!("{count} rows"),
    }
}

/// The records that a value finds, if it is a relation.
pub fn found_by(value: &Value) -> Option<&Value> {
    let Value::Object { class: None, readings } = value else { return None };
    readings.first().filter(|it| it.name == "records" && readings.len() == 1).map(|it| &it.value)
}

pub fn relation_words(records: &Value) -> String {
    match records {
        Value::Array(items) => format!("a relation that finds {}", rows(&items.len().to_string())),
        _ => "a relation".into(),
    }
}

/// "an article", "a relation".
pub fn noun(value: &Expr) -> Option<String> {
    let call = value.call()?;
    if call.name == "id" && call.receiver.as_ref().is_some_and(|record| filled_by(record).is_some()) {
        return Some("that of another row".into());
    }
    let Some(Expr::Const(model)) = &call.receiver else { return None };
    match call.name.as_str() {
        "create!" => Some(english::with_article(&english::class_noun(model))),
        "all" if call.args.is_empty() => Some(format!("every {}", english::class_noun(model))),
        _ => None,
    }
}

/// "an article is then updated", where that is what follows a macro.
pub fn event(sequel: &Expr) -> Option<String> {
    let Prepared { object, calls } = Prepared::around(sequel);
    let done = match calls.last().map(|call| call.name.as_str()) {
        Some("destroy") => "destroyed",
        Some("update!") => "updated",
        Some(_) => return None,
        None => "created",
    };
    filled_by(&object).and(noun(&object)).map(|record| format!("{record} is then {done}"))
}
