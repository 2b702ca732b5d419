//! A text that the code parses as JSON or YAML is written as the data that it holds, which the search can change.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::MethodId;
use crate::search::knowledge::{Format, Knowledge};
use crate::search::program::Program;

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

impl Inventor<'_> {
    /// The program with each of some texts in turn as a document, unless it has one.
    pub fn with_documents(&mut self, program: &Program) -> Vec<Program> {
        let parts = program.parts();
        let of_texts = self.focus.iter().filter(|method| !self.knowledge.names_any(**method, &FILE_LOADERS));
        let parsed = of_texts.rev().find_map(|method| self.knowledge.document(*method));
        let is_apt = self.knowledge.facts.rails.is_none() && parts.iter().all(|part| data_of(part).is_none());
        let Some((format, shape)) = parsed.filter(|_| is_apt) else { return Vec::new() };
        let mut data = match shape.keys.is_empty() && !shape.element.is_empty() {
            true => self.array(&shape, 0),
            false => self.hash(&shape, 0),
        };
        data.rewrite(&mut |part| match part {
            Expr::Call(_) if !super::answers_of(part).is_empty() => *part = Expr::str("sample"),
            Expr::Lambda(_) | Expr::Const(_) => *part = Expr::str("sample"),
            _ => {}
        });
        let (class, writer) = format.writer();
        let document = Expr::constant(class).send(writer, [data]);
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
