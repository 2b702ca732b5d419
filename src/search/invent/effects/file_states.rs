//! A file that a program has made is given what else the code asks about: an age, a mode, no content or a neighbour.

use super::Callers;
use crate::code::{Arg, Call, Expr, Pass};
use crate::search::program::{FOLDER, Program};

/// What the agent puts for the star of a pattern.
const MATCH: &str = "sample";
const SECOND_MATCH: &str = "second";
/// The agent leaves a file this time, and moves any other. It has no parts, so that the search leaves it too.
const LONG_AGO: &str = "Time.utc(2020, 1, 1)";

fn is_named(path: &Expr, start: &str) -> bool {
    path.any(&|part| part.text().and_then(|path| path.rsplit('/').next()).is_some_and(|name| name.starts_with(start)))
}

fn path_written(step: &Expr) -> Option<&Expr> {
    let call = step.call().filter(|call| call.name == "write" && call.receiver == Some(Expr::constant("File")))?;
    call.args.first().map(|arg| &arg.value).filter(|path| path.mentions(FOLDER))
}

/// "the file is old", for a step that is one of these.
pub fn file_state(step: &Expr) -> Option<&'static str> {
    let call = step.call().filter(|_| step.mentions(FOLDER))?;
    match (call.receiver.as_ref()?.to_string().as_str(), call.name.as_str()) {
        ("FileUtils", "touch") => Some("the file is old"),
        ("FileUtils", "chmod") => Some("the file is executable"),
        ("File", "symlink") => Some("the file is a link"),
        _ => path_written(step).filter(|path| is_named(path, SECOND_MATCH)).map(|_| "there is a second file"),
    }
}

fn second_match(step: &Expr) -> Expr {
    let mut second = step.clone();
    second.children_mut().swap_remove(1).rewrite(&mut |part| {
        if let Some((before, after)) = part.text().and_then(|path| path.rsplit_once(MATCH)) {
            *part = Expr::Str(format!("{before}{SECOND_MATCH}{after}"));
        }
    });
    second
}

fn aging(path: &Expr) -> Expr {
    let time = Arg { name: "mtime".into(), pass: Pass::Keyword, value: Expr::Raw(LONG_AGO.into()) };
    Call::new(Some(Expr::constant("FileUtils")), "touch", vec![Arg::positional(path.clone()), time]).into()
}

impl Callers<'_> {
    /// For the file that the program makes first.
    pub(super) fn with_file_states(&self, program: &Program) -> Vec<Program> {
        let mut steps = program.steps.iter().enumerate().filter(|_| self.knowledge.facts.rails.is_none());
        let Some((at, step, path)) = steps.find_map(|(at, it)| Some((at, it, path_written(it)?))) else {
            return Vec::new();
        };
        let asks = |names: &[&str]| names.iter().any(|name| self.sends(name));
        let executable = Expr::constant("FileUtils").send("chmod", [Expr::str("+x"), path.clone()]);
        let states = [
            (is_named(path, MATCH), vec![step.clone(), second_match(step)]),
            (asks(&["mtime"]), vec![step.clone(), aging(path)]),
            (asks(&["executable?"]), vec![step.clone(), executable]),
            (asks(&["zero?", "size?"]), vec![Expr::constant("File").send("write", [path.clone(), Expr::str("")])]),
            (asks(&["symlink?"]), vec![Expr::constant("File").send("symlink", [Expr::name(FOLDER), path.clone()])]),
        ];
        let with = |(_, steps): (bool, Vec<Expr>)| Program {
            steps: [&program.steps[..at], &steps, &program.steps[at + 1..]].concat(),
            ..program.clone()
        };
        states.into_iter().filter(|(is_asked, _)| *is_asked).map(with).collect()
    }
}
