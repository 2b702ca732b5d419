//! Reads what each method branches on. It executes nothing.

mod commands;
mod conditions;
mod decisions;
mod inherited;
mod locals;
mod models;
mod owners;
mod states;
mod terms;
mod walk;

pub use inherited::{hooks, inherit};
pub use models::{is_model, service_called};
pub use owners::{Owners, with_callees};
pub use terms::spelled_out;

use crate::metadata::{Method, MethodKind};
use crate::ruby::{FileId, Index, Kind, MethodDef, MethodId};
use crate::rules::Rules;
use std::collections::BTreeSet;

/// The class that a file is about: the one that has the most of its described methods.
pub fn class_name(index: &Index, file: FileId) -> String {
    let owners: Vec<&str> = described(index, file).into_iter().map(|id| index.methods[id].owner.as_str()).collect();
    let stem = index.files[file].path.rsplit('/').next().unwrap_or_default().trim_end_matches(".rb");
    let weight = |owner: &str| {
        (
            crate::english::snake_case(crate::english::base_name(owner)) == stem,
            owners.iter().filter(|other| **other == owner).count(),
        )
    };
    let opened = || {
        index
            .classes
            .iter()
            .filter(|(_, class)| class.files.contains(&file))
            .map(|(name, _)| name.as_str())
            .max_by_key(|name| (weight(name), name.len()))
    };
    let distinct: BTreeSet<&str> = owners.iter().copied().collect();
    distinct.into_iter().max_by_key(|owner| weight(owner)).or_else(opened).unwrap_or("Object").to_owned()
}

/// The methods of a file that get a `describe`. Of two with one name, Ruby keeps the later.
pub fn described(index: &Index, file: FileId) -> Vec<MethodId> {
    let mut seen = BTreeSet::new();
    let latest = index.methods_in(file).iter().rev().filter(|id| index.methods[**id].is_described());
    let mut methods: Vec<MethodId> =
        latest.filter(|id| seen.insert(index.methods[**id].full_label())).copied().collect();
    methods.reverse();
    methods
}

/// One entry for each of `described` that no rule skips, in that order.
pub fn methods(index: &Index, file: FileId, rules: &Rules) -> Vec<Method> {
    let described = described(index, file);
    analyzed(index, file, &described, &owners::of(index, &described), rules)
        .into_iter()
        .map(|(_, method)| method)
        .collect()
}

/// The same for the methods that its classes inherit, once the index has those.
pub fn inherited_methods(index: &Index, file: FileId, rules: &Rules) -> Vec<(MethodId, Method)> {
    let own: Vec<MethodId> = inherited(index).filter(|id| index.methods[*id].file == file).collect();
    if own.is_empty() {
        return Vec::new();
    }
    let owners = owners::with_heirs(index, owners::of(index, &described(index, file)), &own);
    analyzed(index, file, &own, &owners, rules)
}

fn inherited(index: &Index) -> impl Iterator<Item = MethodId> {
    (0..index.methods.len()).filter(|id| index.methods[*id].inherited.is_some())
}

fn analyzed(
    index: &Index,
    file: FileId,
    methods: &[MethodId],
    owners: &Owners,
    rules: &Rules,
) -> Vec<(MethodId, Method)> {
    let main_class = class_name(index, file);
    let stubs = rules.stubs();
    let analyzed = |id: &MethodId| {
        let method = &index.methods[*id];
        Method {
            name: method.label()[1..].to_owned(),
            kind: if method.label().starts_with('.') { MethodKind::Class } else { MethodKind::Instance },
            class_name: (method.owner != main_class).then(|| method.owner.clone()),
            analyzed: true,
            characteristics: walk::characteristics(index, *id, owners, &stubs),
            dependencies: dependencies(index, method),
            ..Method::default()
        }
    };
    let wanted = methods.iter().filter(|id| rules.skips(&index.methods[**id].full_label()).is_none());
    wanted.map(|id| (*id, analyzed(id))).collect()
}

/// The owner of each private method of the project.
pub fn owners(index: &Index) -> Owners {
    let owners = (0..index.files.len()).flat_map(|file| owners::of(index, &described(index, file))).collect();
    owners::with_heirs(index, owners, &Vec::from_iter(inherited(index)))
}

/// The classes that a method names, other than its own.
fn dependencies(index: &Index, method: &MethodDef) -> Vec<String> {
    let mut classes = BTreeSet::new();
    method.body().into_iter().for_each(|body| {
        body.walk(&mut |node| {
            if let Kind::Const(path) = &node.kind {
                match index.resolve(path, &method.nesting) {
                    Some(name) => classes.extend(index.classes.contains_key(&name).then_some(name)),
                    None => classes
                        .extend(path.contains(char::is_lowercase).then(|| path.trim_start_matches("::").to_owned())),
                }
            }
        });
    });
    classes.remove(&method.owner);
    classes.into_iter().collect()
}

#[cfg(test)]
mod tests;
