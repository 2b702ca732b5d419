//! A text that the code parses as JSON or YAML is written as the data that it holds, which the search can change.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::MethodId;
use crate::search::knowledge::{Format, Knowledge, Shape};
use crate::search::program::Program;
use std::sync::Arc;

const MAX_PLACES: usize = 4;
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
    let (format, _) = methods.iter().find_map(|method| knowledge.document(*method))?;
    let (class, writer) = format.writer();
    let data = Expr::Hash(vec![(Expr::str("name"), Expr::str("widget"))]);
    knowledge.facts.rails.is_none().then(|| Expr::constant(class).send(writer, [data]))
}

/// No parser gives back a pattern, a range or an object of ours.
fn make_plain(data: &mut Expr) {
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
        let mut documents = self.focus.iter().rev().filter_map(|method| self.knowledge.document(*method));
        documents.next().filter(|_| self.knowledge.facts.rails.is_none()).map(|(_, shape)| shape)
    }

    fn data(&mut self, shape: &Shape) -> Expr {
        let is_list = shape.keys.is_empty() && !shape.element.is_empty() && !shape.methods.contains_key("each_pair");
        let mut data = if is_list { self.array(shape, 0) } else { self.hash(shape, 0) };
        make_plain(&mut data);
        data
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
        let shape = self.parsed().filter(|shape| !shape.keys.is_empty() || !shape.element.is_empty())?;
        let heat = std::mem::take(&mut self.heat);
        let data = self.data(&shape);
        self.heat = heat;
        Some(program.with_part(at, data))
    }

    /// The program with each of some texts in turn as a document, or with the one that it has filled in.
    pub fn with_documents(&mut self, program: &Program) -> Vec<Program> {
        let parts = program.parts();
        if parts.iter().any(|part| data_of(part).is_some()) {
            return Vec::from_iter(self.with_sample_filled(program));
        }
        let of_texts = self.focus.iter().filter(|method| !self.knowledge.names_any(**method, &FILE_LOADERS));
        let parsed = of_texts.rev().find_map(|method| self.knowledge.document(*method));
        let Some((format, shape)) = parsed.filter(|_| self.knowledge.facts.rails.is_none()) else { return Vec::new() };
        let (class, writer) = format.writer();
        let document = Expr::constant(class).send(writer, [self.data(&shape)]);
        let is_name = |part: &Expr| {
            let calls = parts.iter().filter_map(|whole| whole.call());
            let naming = calls.filter(|call| call.name.ends_with("_double") || call.name == "join");
            let keys = parts.iter().flat_map(|whole| if let Expr::Hash(pairs) = whole { &pairs[..] } else { &[] });
            let mut names = naming.flat_map(|call| &call.args).map(|arg| &arg.value).chain(keys.map(|(key, _)| key));
            names.any(|name| std::ptr::eq(name, part))
        };
        let texts = parts.iter().enumerate().filter(|(_, part)| matches!(part, Expr::Str(_)) && !is_name(part));
        let mut places: Vec<usize> = texts.map(|(at, _)| at).collect();
        self.dice.shuffle(&mut places);
        places.into_iter().take(MAX_PLACES).map(|at| program.with_part(at, document.clone())).collect()
    }
}
