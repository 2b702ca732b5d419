//! One self-contained HTML page: each method's contexts beside its source.

use std::path::Path;

use minijinja::{Environment, context, value::Serde};
use serde::Serialize;

use crate::atomic;
use crate::diagnostic::Diagnostic;
use crate::generate::PossibleBug;
use crate::review::{MethodReach, Run, Survivor};
use crate::ruby::Index;

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    branches: Tally,
    survivors: usize,
    methods: Vec<Method<'a>>,
}

#[derive(Serialize)]
struct Method<'a> {
    reach: &'a MethodReach,
    branches: Tally,
    lines: Vec<Line<'a>>,
    survivors: Vec<&'a Survivor>,
}

#[derive(Serialize)]
struct Line<'a> {
    number: u32,
    text: &'a str,
    branches: Tally,
}

#[derive(Serialize)]
struct Tally {
    reached: usize,
    all: usize,
}

impl Tally {
    fn of<'a>(branches: impl IntoIterator<Item = &'a (u32, bool)>) -> Self {
        let taken: Vec<bool> = branches.into_iter().map(|(_, is_taken)| *is_taken).collect();
        Self { reached: taken.iter().filter(|is_taken| **is_taken).count(), all: taken.len() }
    }
}

/// `bugs` is `None` where no search was made.
pub fn write(path: &Path, index: &Index, run: &Run, bugs: Option<&[PossibleBug]>) -> Result<(), Diagnostic> {
    let mut chunks: Vec<&[MethodReach]> = run.methods.chunk_by(|one, next| one.file == next.file).collect();
    chunks.sort_by_key(|methods| &methods[0].file);
    let source = |methods: &&[MethodReach]| {
        index.file_id(&methods[0].file).map(|id| String::from_utf8_lossy(&index.files[id].bytes)).unwrap_or_default()
    };
    let sources: Vec<_> = chunks.iter().map(source).collect();
    let files: Vec<File> = chunks.iter().zip(&sources).map(|(methods, source)| file(methods, source, run)).collect();
    let branches = Tally::of(run.methods.iter().flat_map(|method| &method.branches));
    let values = context! { files => Serde(&files), branches => Serde(&branches), score => Serde(&run.score), bugs => Serde(bugs) };
    // The template's name ends in `.html`, so every value is escaped.
    let page =
        Environment::new().render_named_str("page.html", include_str!("page.html"), values).expect("a valid template");
    atomic::write(path, page.as_bytes()).map(drop)
}

fn file<'a>(methods: &'a [MethodReach], source: &'a str, run: &'a Run) -> File<'a> {
    let (path, texts) = (methods[0].file.as_str(), Vec::from_iter(source.lines()));
    let survivors: Vec<&Survivor> =
        run.score.iter().flat_map(|it| &it.survivors).filter(|it| it.file == path).collect();
    let method = |reach: &'a MethodReach| {
        let numbers = reach.first_line..=reach.last_line;
        let line = |number: u32| Line {
            number,
            text: texts.get(number as usize - 1).copied().unwrap_or_default(),
            branches: Tally::of(reach.branches.iter().filter(|(line, _)| *line == number)),
        };
        Method {
            reach,
            branches: Tally::of(&reach.branches),
            survivors: survivors.iter().copied().filter(|survivor| numbers.contains(&survivor.line)).collect(),
            lines: numbers.map(line).collect(),
        }
    };
    File {
        path,
        branches: Tally::of(methods.iter().flat_map(|method| &method.branches)),
        survivors: survivors.len(),
        methods: methods.iter().map(method).collect(),
    }
}
