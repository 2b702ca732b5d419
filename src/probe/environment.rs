//! What the source takes from `ENV` and from the platform.

use super::launch::is_in_environment;
use super::settings::strings;
use crate::code::Expr;
use crate::ruby::{Index, Node};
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

/// The public constants whose values follow from a variable that the sandbox lacks.
pub fn constants(index: &Index) -> Expr {
    let mut found = BTreeSet::new();
    for _ in 0..MOST_STEPS {
        for (name, (nesting, value)) in &index.constants {
            let is_found =
                |path: &str| !found.is_empty() && index.resolve(path, nesting).is_some_and(|it| found.contains(&it));
            let is_tuned = value.any(&|node| {
                variable_read(node).is_some_and(|it| !is_in_environment(it)) || node.constant().is_some_and(is_found)
            });
            found.extend(is_tuned.then(|| name.clone()));
        }
    }
    strings(found.difference(&index.private_constants).map(String::as_str))
}

/// The public constants that tell the platform.
pub fn flags(index: &Index) -> Expr {
    let public = index.constants.keys().filter(|name| !index.private_constants.contains(*name));
    strings(public.map(String::as_str).filter(|name| index.tells_platform(name, &[])))
}
