//! A text that the code parses as JSON or YAML is written as the data that it holds, which the search can change.

use super::Inventor;
use crate::code::Expr;
use crate::probe::Raised;
use crate::ruby::MethodId;
use crate::search::knowledge::{Format, Knowledge, Shape, Sort};
use crate::search::program::Program;
use serde_json::Value as Json;
use std::collections::BTreeSet;
use std::sync::Arc;

const MAX_KEYS: usize = 8;
const MAX_DEPTH: usize = 4;
const FILE_LOADERS: [&str; 2] = ["load_file", "safe_load_file"];

/// The data that a document is made from.
pub fn data_of(value: &Expr) -> Option<&Expr> {
    let call = value.call()?;
    let is_written = |format: Format| {
        let (class, writer) = format.writer();
        call.receiver == Some(Expr::constant(class)) && call.name == writer
    };
    call.args.first().map(|arg| &arg.value).filter(|_| [Format::Json, Format::Yaml].into_iter().any(is_written))
}

/// What a file holds at first, where one of the methods parses a format.
pub(super) fn sample(knowledge: &Knowledge, methods: &[MethodId]) -> Option<Expr> {
    let (format, shape) = methods.iter().find_map(|method| knowledge.document(*method))?;
    let list = all_that_is_read(knowledge, &shape).filter(|data| matches!(data, Expr::Array(_)));
    let data = list.unwrap_or(Expr::Hash(vec![(Expr::str("name"), Expr::str("widget"))]));
    knowledge.facts.rails.is_none().then(|| format.written(data))
}

/// Data with each key that the code reads, and one item in each list. `None` where it reads none.
pub(super) fn all_that_is_read(knowledge: &Knowledge, shape: &Shape) -> Option<Expr> {
    is_read(shape).then(|| filled(knowledge, shape, 0))
}

/// What a JSON text of ours holds.
pub(super) fn parsed_json(text: &str) -> Option<Expr> {
    fn literal(json: &Json) -> Expr {
        match json {
            Json::Object(pairs) => Expr::Hash(pairs.iter().map(|(key, it)| (Expr::str(key), literal(it))).collect()),
            Json::String(text) => Expr::str(text),
            _ => json.as_i64().map_or(Expr::Nil, Expr::Int),
        }
    }
    serde_json::from_str(text).ok().as_ref().map(literal)
}

fn is_read(shape: &Shape) -> bool {
    !shape.keys.is_empty() || !shape.element.is_empty()
}

fn filled(knowledge: &Knowledge, shape: &Shape, depth: usize) -> Expr {
    let below = |shape: Arc<Shape>| filled(knowledge, &shape, depth + 1);
    let is_sort = |class: &str| shape.sorts.first().is_some_and(|(sort, _)| *sort == Sort::named(class));
    let is_used_as_list = !shape.methods.is_empty() && shape.methods.keys().all(|it| knowledge.answers("Array", it));
    let is_list = is_sort("Array") || is_used_as_list && crate::english::is_plural(&shape.name);
    let known = shape.compared.iter().chain(&shape.suggested);
    match known.filter(|it| matches!(it, Expr::Str(_) | Expr::Int(_))).find(|it| it.text() != Some("")) {
        _ if depth < MAX_DEPTH && !shape.keys.is_empty() => {
            let keys = shape.keys.iter().take(MAX_KEYS);
            Expr::Hash(keys.map(|(key, _)| (key.clone(), below(knowledge.under_key(shape, key)))).collect())
        }
        _ if depth < MAX_DEPTH && (!shape.element.is_empty() || is_list) => {
            let item = below(knowledge.shape(&shape.element));
            let is_table = shape.methods.contains_key("each_pair");
            if is_table { Expr::Hash(vec![(Expr::str("name"), item)]) } else { Expr::Array(vec![item]) }
        }
        _ if shape.is_flag && !crate::english::is_plural(&shape.name) => Expr::Bool(true),
        Some(value) => value.clone(),
        None if shape.is_flag || is_sort("Integer") || is_sort("Float") => Expr::Int(5),
        None => Expr::str("example"),
    }
}

/// No parser gives back a pattern, a range or an object of ours.
pub(super) fn make_plain(data: &mut Expr) {
    let is_plain = |value: &Expr| value.is_scalar() || matches!(value, Expr::Array(_) | Expr::Hash(_));
    match data {
        Expr::Hash(pairs) => pairs.retain(|(_, value)| !matches!(value, Expr::Regex(_))),
        _ if !is_plain(data) => *data = Expr::str("sample"),
        _ => {}
    }
    data.children_mut().into_iter().for_each(make_plain);
}

impl Inventor<'_> {
    /// What the code being explored does with the data that it parses.
    fn parsed(&self) -> Option<Arc<Shape>> {
        self.parsers().into_iter().rev().find_map(|method| self.knowledge.document(method)).map(|(_, shape)| shape)
    }

    /// Whether it is known what the code looks for in what it parses.
    pub(super) fn reads_a_document(&self) -> bool {
        self.parsed().is_some_and(|shape| is_read(&shape))
    }

    fn data(&mut self, shape: &Shape) -> Expr {
        let is_list = shape.keys.is_empty() && !shape.element.is_empty() && !shape.methods.contains_key("each_pair");
        let mut data = if is_list { self.array(shape, 0) } else { self.hash(shape, 0) };
        make_plain(&mut data);
        data
    }

    /// A document with one more key, in place of a JSON text whose own keys are those that were `seen`.
    pub(super) fn with_json_key(&mut self, text: &str, seen: &[Expr], key: &Expr) -> Option<Expr> {
        (text.starts_with('{') && self.knowledge.facts.rails.is_none()).then_some(())?;
        let Expr::Hash(mut pairs) = parsed_json(text)? else { return None };
        pairs.iter().map(|(own, _)| own.text()).eq(seen.iter().map(Expr::text)).then_some(())?;
        let shape = self.knowledge.under_key(&self.knowledge.shape(&[]), key);
        pairs.push((Expr::str(key.text()?), filled(self.knowledge, &shape, 1)));
        Some(Format::Json.written(Expr::Hash(pairs)))
    }

    /// Where a parser of JSON has refused a text: documents with the keys that the methods in focus look up anywhere.
    pub(super) fn with_keys_read(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let (knowledge, class) = (self.knowledge, error.class.to_lowercase());
        let is_refused = (class.contains("json") || class.starts_with("oj::")) && class.contains("pars");
        let literals = self.focus.iter().filter(|_| is_refused).flat_map(|method| &knowledge.literals[*method]);
        let keys: BTreeSet<&Expr> = literals.filter(|it| matches!(it, Expr::Str(_)) && knowledge.is_key(it)).collect();
        let pair = |key: &Expr| (key.clone(), filled(knowledge, &knowledge.under_key(&knowledge.shape(&[]), key), 1));
        let pairs: Vec<_> = keys.into_iter().take(MAX_KEYS).map(pair).collect();
        let document = (!pairs.is_empty()).then(|| Format::Json.written(Expr::Hash(pairs)));
        self.with_texts(program, document.as_slice())
    }

    /// Changes the data of a document as the code being explored would have it.
    pub(super) fn change_document(&mut self, document: &mut Expr) {
        let shape = self.parsed().unwrap_or_else(|| self.knowledge.shape(&[]));
        if let Some(data) = document.children_mut().pop() {
            self.change_inside(data, &shape, 0);
            make_plain(data);
        }
    }

    /// The program with what the code looks for in a file that so far holds only the `sample`.
    fn with_sample_filled(&mut self, program: &Program) -> Option<Program> {
        let sample = sample(self.knowledge, &self.focus)?;
        let at = program.parts().into_iter().position(|part| Some(part) == data_of(&sample))?;
        let shape = self.parsed().filter(|shape| is_read(shape))?;
        let heat = std::mem::take(&mut self.heat);
        let data = self.data(&shape);
        self.heat = heat;
        Some(program.with_part(at, data))
    }

    /// The program with each of some texts in turn as a document, or with the one that it has filled in.
    pub(super) fn with_documents(&mut self, program: &Program) -> Vec<Program> {
        let parts = program.parts();
        if parts.iter().any(|part| data_of(part).is_some()) {
            return Vec::from_iter(self.with_sample_filled(program));
        }
        let of_texts = self.parsers().into_iter().filter(|method| !self.knowledge.names_any(*method, &FILE_LOADERS));
        let parsed = of_texts.rev().find_map(|method| self.knowledge.document(method));
        let Some((format, shape)) = parsed else { return Vec::new() };
        let data = all_that_is_read(self.knowledge, &shape).into_iter().chain([self.data(&shape)]);
        let documents: Vec<Expr> = data.map(|data| format.written(data)).collect();
        self.with_texts(program, &documents)
    }
}
