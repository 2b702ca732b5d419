//! An absolute path that comes from a constant, a setting or a stub is given a temporary one in its place.

use super::Callers;
use crate::code::Expr;
use crate::probe::{PathUse, Place, Reply};
use crate::search::knowledge::Knowledge;
use crate::search::program::{FOLDER, Program, Stub, path_in_folder};

/// The program with what leads to the first such path pointed into its folder.
pub(super) fn moved(callers: &Callers, program: &Program, reply: &Reply) -> Option<Program> {
    let mut paths = reply.paths.iter().filter(|(what, _)| matches!(what, PathUse::Changed | PathUse::Sought));
    let moved = paths.find_map(|(_, path)| by_stub(program, path).or_else(|| by_place(callers, program, path)));
    moved.filter(|_| !callers.keep_answer())
}

/// Whether it looked in a place outside the project, which another machine may have, and need not have.
pub fn looks_outside(knowledge: &Knowledge, program: &Program, reply: &Reply) -> bool {
    let is_outside = |path: &str| knowledge.facts.places.iter().any(|it| it.is_outside && leads_to(&it.path, path));
    reply.paths.iter().any(|(_, path)| is_outside(path) || by_stub(program, path).is_some())
        && moved(&Callers::entered(knowledge, reply), program, reply).is_some()
}

fn leads_to(start: &str, path: &str) -> bool {
    start.starts_with('/') && path.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn by_stub(program: &Program, path: &str) -> Option<Program> {
    let at = program.stubs.iter().position(|stub| stub.answer.text().is_some_and(|text| leads_to(text, path)))?;
    let mut changed = program.clone();
    changed.stubs[at].answer = Expr::name(FOLDER);
    Some(changed)
}

/// The longest is the likeliest, as one constant is often made of another.
fn by_place(callers: &Callers, program: &Program, path: &str) -> Option<Program> {
    let mut places: Vec<&Place> = callers.knowledge.facts.places.iter().filter(|it| leads_to(&it.path, path)).collect();
    places.sort_by_key(|place| std::cmp::Reverse(place.path.len()));
    places.into_iter().find_map(|place| with_place(program, place, temporary(place, path)))
}

fn temporary(place: &Place, path: &str) -> Expr {
    let name = path.rsplit('/').next().filter(|_| place.path == path);
    let moved = name.map_or(Expr::name(FOLDER), path_in_folder);
    if place.is_pathname { Expr::constant("Pathname").send("new", [moved]) } else { moved }
}

fn with_place(program: &Program, place: &Place, value: Expr) -> Option<Program> {
    let (holder, key) = (Expr::chain(&place.holder), place.key.literal());
    if place.is_constant {
        let merged = key.map(|key| holder.send("merge", [Expr::Hash(vec![(key, value.clone())])]));
        return program.with_stub(Stub::setting(&place.holder, merged.unwrap_or(value)));
    }
    let step = holder.send(place.writer.as_deref().unwrap_or("[]="), key.into_iter().chain([value]));
    let steps = || [std::slice::from_ref(&step), &program.steps].concat();
    (!program.steps.contains(&step)).then(|| Program { steps: steps(), ..program.clone() })
}
