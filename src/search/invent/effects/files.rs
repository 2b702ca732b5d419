//! A path that we invented, or that a setting holds, is moved into a temporary folder. For a relative one that the code
//! chose, the program runs in that folder. Only an absolute one is met with a stub.

use super::{Callers, places};
use crate::code::Expr;
use crate::probe::{PathUse, Reply};
use crate::search::invent::documents;
use crate::search::observation::is_unstable;
use crate::search::program::{self, FOLDER, Program, path_in_folder};

const MAX_FILES: usize = 3;

/// The program with the first path that it wanted pointed into its folder, or made there.
pub(super) fn moved(callers: &Callers, program: &Program, reply: &Reply) -> Vec<Program> {
    let answers = reply.paths.iter().map(|(what, path)| match what {
        PathUse::Changed | PathUse::Sought => redirected(program, path),
        PathUse::MissingFile => created(callers, program, path, false)
            .map_or(Vec::new(), |made| [vec![made.clone()], callers.with_file_states(&made)].concat()),
        PathUse::MissingFolder => created(callers, program, path, true).into_iter().collect(),
    });
    let found = answers.into_iter().find(|programs: &Vec<Program>| !programs.is_empty());
    let elsewhere = || places::moved(callers, program, reply).or_else(|| inside_folder(callers, program, reply));
    found.unwrap_or_else(|| Vec::from_iter(elsewhere()))
}

fn inside_folder(callers: &Callers, program: &Program, reply: &Reply) -> Option<Program> {
    let is_relative = |(what, path): &(PathUse, String)| {
        *what == PathUse::Sought && !path.is_empty() && !path.starts_with(['/', '~']) && !path.contains("..")
    };
    let helps = callers.knowledge.facts.rails.is_none() && reply.paths.iter().any(is_relative);
    let steps = || [program::entering_folder()].into_iter().chain(program.steps.clone()).collect();
    (helps && !program.runs_in_folder()).then(|| Program { steps: steps(), ..program.clone() })
}

/// Whether each path that a guard protected starts as the code says, whatever the input.
pub(super) fn are_fixed(callers: &Callers, reply: &Reply) -> bool {
    let literals = || callers.methods.iter().flat_map(|id| &callers.knowledge.literals[*id]).filter_map(Expr::text);
    reply.paths.iter().filter(|(what, _)| *what == PathUse::Changed).all(|(_, path)| {
        path.starts_with('/') && path.matches('/').count() > 1
            || literals().any(|text| text.len() > 1 && path.starts_with(text))
    })
}

fn redirected(program: &Program, path: &str) -> Vec<Program> {
    let stand_ins = |text: &str| match path.strip_prefix(text) {
        Some("") => vec![program::temporary_file(), Expr::name(FOLDER)],
        Some(rest) if rest.starts_with('/') || text.ends_with('/') => vec![Expr::name(FOLDER)],
        Some(rest) if rest.starts_with('.') => vec![program::temporary_file()],
        _ => Vec::new(),
    };
    let texts = program.parts().into_iter().enumerate().filter_map(|(at, part)| match part {
        Expr::Str(text) if !text.is_empty() => Some((at, text.as_str())),
        _ => None,
    });
    texts.flat_map(|(at, text)| stand_ins(text).into_iter().map(move |it| program.with_part(at, it))).collect()
}

/// `path` is from the program's folder.
fn created(callers: &Callers, program: &Program, path: &str, is_folder: bool) -> Option<Program> {
    let content = documents::sample(callers.knowledge, &callers.methods).unwrap_or(Expr::str(content(path)));
    let folder = if is_folder { Some(path) } else { path.rsplit_once('/').map(|(folder, _)| folder) };
    let steps =
        (folder.map(|folder| Expr::constant("FileUtils").send("mkdir_p", [path_in_folder(folder)])).into_iter())
            .chain((!is_folder).then(|| Expr::constant("File").send("write", [path_in_folder(path), content])));
    let steps: Vec<Expr> = steps.filter(|step| !program.steps.contains(step)).collect();
    // The code may have joined the folder's own path, which is another in each run, onto the folder.
    (!steps.is_empty() && !is_unstable(path) && program.steps.len() < MAX_FILES + usize::from(program.runs_in_folder()))
        .then(|| Program { steps: [steps, program.steps.clone()].concat(), ..program.clone() })
}

fn content(path: &str) -> &'static str {
    match path.rsplit_once('.').map(|(_, extension)| extension) {
        Some("json") => r#"{"name":"widget"}"#,
        Some("yml" | "yaml") => "name: widget\n",
        Some("rb") => "# Nothing yet\n",
        Some("csv") => "name,size\nwidget,5\n",
        _ => "hello world",
    }
}
