//! CSV for code that parses it, with the columns that the code names.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Call, Kind, Node};
use crate::search::knowledge::plausible;
use crate::search::program::Program;

const MAX_COLUMNS: usize = 8;
const READING: [&str; 7] = ["parse", "parse_line", "foreach", "read", "table", "open", "new"];
const UNNAMED: [&str; 3] = ["name", "size", "color"];

impl Inventor<'_> {
    /// The program with a table of one row in the place of a text, and with each cell of that empty in turn.
    pub(super) fn with_tables(&mut self, program: &Program) -> Vec<Program> {
        let calls = self.knowledge.calls_in(&self.parsers());
        let is_reading = |call: &&&Call| {
            let class = call.receiver.as_ref().and_then(Node::constant);
            class.is_some_and(|it| it.trim_start_matches("::") == "CSV") && READING.contains(&call.name.as_str())
        };
        let Some(reading) = calls.iter().find(is_reading) else { return Vec::new() };
        let mut names: Vec<&str> = Vec::new();
        for call in calls.iter().filter(|it| matches!(it.name.as_str(), "[]" | "fetch" | "field" | "values_at")) {
            let keys = call.args.iter().take(if call.name == "fetch" { 1 } else { MAX_COLUMNS });
            keys.filter_map(Node::text).for_each(|key| names.extend((!names.contains(&key)).then_some(key)));
        }
        names.truncate(MAX_COLUMNS);
        let (has_header, mark) = (!names.is_empty(), option(reading, "col_sep").unwrap_or(","));
        let names = if has_header { names } else { UNNAMED.into() };
        let table = |empty: Option<usize>| {
            let cell = |(at, name): (usize, &&str)| if empty == Some(at) { String::new() } else { sample(name, at) };
            let row = Vec::from_iter(names.iter().enumerate().map(cell)).join(mark);
            Expr::Str(if has_header { format!("{}\n{row}\n", names.join(mark)) } else { format!("{row}\n") })
        };
        let tables: Vec<Expr> = [None].into_iter().chain((0..names.len()).map(Some)).map(table).collect();
        match program.parts().into_iter().position(|part| *part == tables[0]) {
            Some(at) => tables[1..].iter().map(|table| program.with_part(at, table.clone())).collect(),
            None => self.with_texts(program, &tables[..1]),
        }
    }
}

fn option<'a>(call: &'a Call, name: &str) -> Option<&'a str> {
    call.args.last()?.children().into_iter().find_map(|pair| match &pair.kind {
        Kind::Pair(key, value) if key.text() == Some(name) => value.text(),
        _ => None,
    })
}

/// What a field of this name would hold, with nothing in it that needs quoting. Fields at other positions differ.
pub(super) fn sample(name: &str, position: usize) -> String {
    let spelled = |value: Expr| match value {
        Expr::Str(text) => Some(text),
        Expr::Int(number) => Some(number.to_string()),
        _ => None,
    };
    let is_plain = |text: &String| !text.is_empty() && !text.contains([',', ';', '"', '<', '&', '\n', '\t', '|']);
    let mut usual = plausible(&crate::english::snake_case(name)).into_iter().filter_map(spelled);
    usual.find(is_plain).unwrap_or_else(|| (12 + position).to_string())
}
