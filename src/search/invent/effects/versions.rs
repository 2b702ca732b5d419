//! Other versions of Ruby or of a library, for code that compares the one that it runs with.

use super::Callers;
use super::libraries::is_foreign;
use crate::code::Expr;
use crate::english::{self, top_name};
use crate::ruby::{Call, Kind, Node};
use crate::search::invent::Inventor;
use crate::search::program::{Program, Stub};
use itertools::Itertools;

const COMPARING: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];
const PARTS: usize = 3;

fn is_version(path: &str) -> bool {
    path.split([':', '_']).any(|word| word == "VERSION")
}

/// "Ruby version" or "JSON major version", if the stub sets one.
pub fn version_of(stub: &Stub) -> Option<String> {
    let path = stub.constant().filter(|path| stub.is_setting() && is_version(path))?;
    let library = if path.starts_with("RUBY_") { "Ruby" } else { top_name(path) };
    let part = ["MAJOR", "MINOR"].into_iter().find(|part| path.ends_with(part));
    Some(format!(
        "{library} {}version",
        part.map(|part| english::words(&part.to_lowercase()) + " ").unwrap_or_default()
    ))
}

/// Whether it sets one, and to what a release could be called.
pub(super) fn is_release(stub: &Stub) -> bool {
    let is_spelled = |text: &str| numbers(text).is_some_and(|all| all.len() == PARTS && all.iter().join(".") == text);
    version_of(stub).is_some() && (matches!(stub.answer, Expr::Int(0..)) || stub.answer.text().is_some_and(is_spelled))
}

fn numbers(version: &str) -> Option<Vec<u16>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

/// The one that is named, and one on each side of it.
fn around(bound: &Node, is_number: bool) -> Vec<Expr> {
    let spelled = match &bound.kind {
        Kind::Int(number) if is_number => return [0, -1, 1].map(|by| Expr::Int(number.saturating_add(by))).into(),
        Kind::Int(number) => number.to_string(),
        Kind::Float(number) => number.to_string(),
        Kind::Str(text) => text.clone(),
        _ => return Vec::new(),
    };
    let Some(mut parts) = numbers(&spelled) else { return Vec::new() };
    parts.resize(PARTS, 0);
    let earlier = parts.iter().rposition(|part| *part > 0).map(|at| [&parts[..at], &[parts[at] - 1], &[0, 0]].concat());
    let later = vec![parts[0].saturating_add(1), 0, 0];
    [parts].into_iter().chain(earlier).chain([later]).map(|parts| Expr::Str(parts[..PARTS].iter().join("."))).collect()
}

fn stubs_for(call: &Call) -> Vec<Stub> {
    let (mut paths, mut stubs) = (Vec::new(), Vec::new());
    call.receiver.iter().for_each(|left| left.walk(&mut |node| paths.extend(node.constant())));
    let is_number = call.receiver.as_ref().is_some_and(|left| left.bare().constant().is_some());
    for (path, right) in paths.into_iter().filter(|path| is_version(path)).cartesian_product(&call.args) {
        let path = path.trim_start_matches("::");
        right.walk(&mut |node| stubs.extend(around(node, is_number).into_iter().map(|it| Stub::setting(path, it))));
    }
    stubs
}

impl Inventor<'_> {
    /// The program with each version that the methods in focus tell apart. It is a last resort.
    pub fn with_other_versions(&self, program: &Program) -> Vec<Program> {
        let knowledge = self.knowledge;
        if !self.pool.is_isolating || (Callers { knowledge, methods: self.focus.clone() }).keep_answer() {
            return Vec::new();
        }
        let compares = |node: &Node| node.call().is_some_and(|it| COMPARING.contains(&it.name.as_str()));
        let stubs = self.nodes_in_focus(compares).into_iter().filter_map(|(_, node)| node.call()).flat_map(stubs_for);
        let stubs = stubs.filter(|it| it.constant().is_some_and(|path| is_foreign(knowledge, path)));
        stubs.filter_map(|it| program.with_stub(it)).collect()
    }
}
