//! Which of a file's methods are new or modified.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::ruby::{self, FileId, Index, MethodDef, MethodId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    New,
    Modified,
    Unchanged,
}

#[derive(Clone, Debug, Serialize)]
pub struct MethodChange {
    #[serde(skip)]
    pub id: MethodId,
    /// `Class#name`
    pub name: String,
    pub line: u32,
    /// Known only under `--branch` and `--staged`.
    pub change: Option<Change>,
}

/// A file's text before the change, and after it if that is not the working tree's.
pub struct Versions {
    pub old: Vec<u8>,
    pub staged: Option<Vec<u8>>,
}

/// One for each method of the file.
pub fn of(index: &Index, file: FileId, versions: Option<Versions>) -> Vec<MethodChange> {
    let changes = versions.map(|versions| compare(&index.files[file].bytes, versions));
    let entry = |&id: &MethodId| {
        let method = &index.methods[id];
        let change = changes.as_ref().map(|all| all.get(&place(method)).copied().unwrap_or(Change::Unchanged));
        MethodChange { id, name: method.full_label(), line: method.line, change }
    };
    index.methods_in(file).iter().map(entry).collect()
}

/// Each version is indexed alone, so that the rest of the project cannot make their names differ.
fn compare(current: &[u8], versions: Versions) -> HashMap<(u32, String), Change> {
    let alone = |bytes: Vec<u8>| Index::new(ruby::parse("", bytes).into_iter().collect());
    let (old, working, staged) = (alone(versions.old), alone(current.to_vec()), versions.staged.map(alone));
    let new = staged.as_ref().unwrap_or(&working);
    let before: HashMap<_, _> = old.methods.iter().map(|it| (it.full_label(), fingerprint(&old, it))).collect();
    let after: HashMap<_, _> = new.methods.iter().map(|it| (it.full_label(), fingerprint(new, it))).collect();
    let change = |method: &MethodDef| match (before.get(&method.full_label()), after.get(&method.full_label())) {
        (None, Some(_)) => Change::New,
        (Some(before), Some(after)) if before != after => Change::Modified,
        _ => Change::Unchanged,
    };
    working.methods.iter().map(|method| (place(method), change(method))).collect()
}

fn place(method: &MethodDef) -> (u32, String) {
    (method.start, method.name.clone())
}

/// The lines of a method, of the private methods that it reaches and of the constants that they read.
/// Indentation, blank lines and comment lines do not count.
fn fingerprint(index: &Index, method: &MethodDef) -> (bool, Vec<String>) {
    let mut spans = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![method];
    while let Some(reached) = pending.pop() {
        spans.push((reached.start, reached.end));
        let Some(body) = reached.body() else { continue };
        body.walk(&mut |node| {
            let callee = node.call().and_then(|call| index.callee(reached, call));
            let hidden = callee.filter(|&id| !index.methods[id].is_described() && seen.insert(id));
            pending.extend(hidden.map(|id| &index.methods[id]));
            let value = node.constant().and_then(|path| index.constant_value(path, &reached.nesting));
            spans.extend(value.map(|(value, _)| (value.start, value.end)));
        });
    }
    let mut lines = Vec::new();
    for (start, end) in spans {
        let text = index.files[method.file].slice(start, end);
        let code = text.lines().map(str::trim).filter(|line| !matches!(*line, "" | "#") && !line.starts_with("# "));
        lines.extend(code.map(str::to_owned));
    }
    (method.is_described(), lines)
}
