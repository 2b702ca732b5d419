//! CSV for code that parses it, with the columns that the code names.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Call, Kind, MethodId, Node};
use crate::search::knowledge::{closed, plausible};
use crate::search::program::Program;
use itertools::Itertools;

const MAX_COLUMNS: usize = 8;
const READING: [&str; 7] = ["parse", "parse_line", "foreach", "read", "table", "open", "new"];
const UNNAMED: [&str; 3] = ["name", "size", "color"];

impl Inventor<'_> {
    /// The program with a table of one row in the place of a text, with each cell of that empty in turn, and with that row twice.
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
            names.extend(keys.filter_map(Node::text));
        }
        let lists = if calls.iter().any(|call| call.name == "headers") { self.lists_used() } else { Vec::new() };
        let listed = lists.iter().map(|list| Vec::from_iter(list.children().into_iter().filter_map(Expr::text)));
        let required: Vec<&str> = listed.filter(|list| list.iter().any(|it| names.contains(it))).flatten().collect();
        names = names.into_iter().chain(required).unique().collect();
        names.truncate(MAX_COLUMNS);
        let (has_header, mark) = (!names.is_empty(), option(reading, "col_sep").unwrap_or(","));
        let names = if has_header { names } else { UNNAMED.into() };
        let table = |empty: Option<usize>| {
            let cell = |(at, name): (usize, &&str)| if empty == Some(at) { String::new() } else { sample(name, at) };
            let row = Vec::from_iter(names.iter().enumerate().map(cell)).join(mark);
            Expr::Str(if has_header { format!("{}\n{row}\n", names.join(mark)) } else { format!("{row}\n") })
        };
        let mut tables: Vec<Expr> = [None].into_iter().chain((0..names.len()).map(Some)).map(table).collect();
        let twice = tables[0].text().and_then(|text| Some(format!("{text}{}\n", text.lines().last()?)));
        tables.extend(twice.map(Expr::Str));
        match program.parts().into_iter().position(|part| *part == tables[0]) {
            Some(at) => tables[1..].iter().map(|table| program.with_part(at, table.clone())).collect(),
            None => self.with_texts(program, &tables[..1]),
        }
    }

    /// The fixed lists that are sent something, one of which may have the columns that must be there.
    fn lists_used(&self) -> Vec<Expr> {
        let (knowledge, index) = (self.knowledge, self.knowledge.index);
        let of = |method: MethodId| {
            let receivers = knowledge.calls_in(&[method]).into_iter().filter_map(|call| call.receiver.as_ref());
            receivers.filter_map(move |receiver| closed(index, receiver, &index.methods[method].nesting))
        };
        self.parsers().into_iter().flat_map(of).filter(|value| matches!(value, Expr::Array(_))).collect()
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
