//! What the source takes from `ENV` and from the platform.

use super::launch::is_in_environment;
use super::settings::strings;
use crate::code::{Expr, is_identifier};
use crate::english::base_name;
use crate::ruby::{Index, Kind, Node};
use std::collections::BTreeSet;

/// A constant may be made of another.
const MOST_STEPS: usize = 3;

fn variable_read(node: &Node) -> Option<&str> {
    let call = node.call()?;
    call.receiver.as_ref()?.constant().filter(|path| path.trim_start_matches("::") == "ENV")?;
    call.args.first()?.text()
}

/// The variables that it reads by name.
pub fn names(index: &Index) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in &index.files {
        file.root.walk(&mut |node| names.extend(variable_read(node).map(str::to_owned)));
    }
    names
}

fn reads_lacking_variable(node: &Node) -> bool {
    variable_read(node).is_some_and(|it| !is_in_environment(it))
}

/// The constants whose values follow from a variable that the sandbox lacks.
fn tuned(index: &Index) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for _ in 0..MOST_STEPS {
        for (name, (nesting, value)) in &index.constants {
            let is_found =
                |path: &str| !found.is_empty() && index.resolve(path, nesting).is_some_and(|it| found.contains(&it));
            let is_tuned = value.any(&|node| reads_lacking_variable(node) || node.constant().is_some_and(is_found));
            found.extend(is_tuned.then(|| name.clone()));
        }
    }
    found
}

/// The public ones of those.
pub fn constants(index: &Index) -> Expr {
    strings(tuned(index).difference(&index.private_constants).map(String::as_str))
}

/// Each module and the name of a variable that its body fills from such a variable or constant.
pub fn presets(index: &Index) -> Expr {
    let (constants, mut found) = (tuned(index), BTreeSet::new());
    for (owner, class) in &index.classes {
        for (name, nesting, value) in &class.presets {
            let is_tuned = |path: &str| index.resolve(path, nesting).is_some_and(|it| constants.contains(&it));
            let is_preset = leads_to_variable(index, owner, value, MOST_STEPS)
                || value.any(&|node| node.constant().is_some_and(is_tuned));
            found.extend(is_preset.then(|| strings([owner.as_str(), name])));
        }
    }
    Expr::Array(found.into_iter().collect())
}

/// Each name that a variable, a writer or a key has which is given such a value, with the variable if that is read there.
pub fn members(index: &Index) -> Expr {
    let constants = tuned(index);
    let is_tuned = |path: &str| constants.iter().any(|it| base_name(it) == base_name(path));
    let mut found = BTreeSet::new();
    for file in &index.files {
        file.root.walk(&mut |node| {
            let Some((name, value)) = given_by(node) else { return };
            value.walk(&mut |part| {
                let variable = variable_read(part).filter(|it| !is_in_environment(it));
                let is_preset = variable.is_some() || part.constant().is_some_and(is_tuned);
                found.extend(is_preset.then(|| strings([name].into_iter().chain(variable))));
            });
        });
    }
    Expr::Array(found.into_iter().collect())
}

fn given_by(node: &Node) -> Option<(&str, &Node)> {
    match &node.kind {
        Kind::Assign { target, value, .. } => Some((target.variable()?.strip_prefix('@')?, value)),
        Kind::Pair(key, value) => Some((key.text()?, value)),
        Kind::Call(call) if call.name == "[]=" => call.args.first()?.text().zip(call.args.last()),
        Kind::Call(call) => call.name.strip_suffix('=').filter(|it| is_identifier(it)).zip(call.args.first()),
        _ => None,
    }
}

/// Outright, or through the module's own class methods.
fn leads_to_variable(index: &Index, owner: &str, code: &Node, steps: usize) -> bool {
    code.any(&|node| {
        let call = node.call().filter(|call| call.is_on_self() && steps > 0);
        let body = call.and_then(|call| index.methods[index.lookup(owner, true, &call.name)?].body());
        reads_lacking_variable(node) || body.is_some_and(|body| leads_to_variable(index, owner, body, steps - 1))
    })
}

/// The public constants that tell the platform.
pub fn flags(index: &Index) -> Expr {
    let public = index.constants.keys().filter(|name| !index.private_constants.contains(*name));
    strings(public.map(String::as_str).filter(|name| index.tells_platform(name, &[])))
}
