//! The gems whose constants a project names and never requires, as a plugin names those of what it plugs into.

use super::assumed::{Assumed, asked_after, feature_of, required_by};
use crate::english::{is_among, snake_case};
use crate::ruby::{Index, Kind, MethodId, Node};
use std::collections::{BTreeMap, BTreeSet};

/// Much other code asks whether these are there, and then does otherwise.
const FRAMEWORKS: &str = "Rails RSpec Bundler Gem";

/// A guess for each module of the top level that may hold a constant or a method which the project does not define.
pub fn taken_for_granted(index: &Index) -> Vec<Assumed> {
    let (mut optional, mut required) = (BTreeSet::new(), BTreeSet::new());
    let mut found: BTreeMap<String, Assumed> = BTreeMap::new();
    for (id, file) in index.files.iter().enumerate() {
        file.root.walk(&mut |node| {
            optional.extend(asked_after(node).map(snake_case));
            required.extend(required_by(node).map(str::to_owned));
        });
        required.extend(file.path.strip_prefix("lib/").map(|path| path.trim_end_matches(".rb").to_owned()));
        let mut note = |names: Vec<String>| {
            let homes: BTreeSet<&str> = names.iter().filter_map(|name| name.split([':', '#']).next()).collect();
            for home in homes.into_iter().filter(|it| feature_of(it).is_none() && !is_among(FRAMEWORKS, it)) {
                let gem = found.entry(home.to_owned()).or_default();
                gem.signs.insert(names.join(" "));
                gem.users.insert(id);
            }
        };
        each_constant(index, &file.root, &mut Vec::new(), &mut |path, nesting| note(full_names(index, path, nesting)));
        index.methods_in(id).iter().flat_map(|it| unanswered(index, *it)).for_each(|sign| note(vec![sign]));
    }
    let spelled = |(home, gem): (String, Assumed)| {
        let features = BTreeSet::from([snake_case(&home), home.to_lowercase()]);
        let is_wanted = features.is_disjoint(&required) && features.is_disjoint(&optional);
        let guess = move |feature| Assumed { feature, is_guess: true, ..gem.clone() };
        features.into_iter().filter(move |_| is_wanted).map(guess)
    };
    found.into_iter().flat_map(spelled).collect()
}

/// What a constant may stand for. None if it is the project's.
fn full_names(index: &Index, path: &str, nesting: &[String]) -> Vec<String> {
    if index.resolve(path, nesting).is_some() {
        return Vec::new();
    }
    let scopes = nesting.iter().filter(|_| !path.starts_with("::"));
    scopes.map(|scope| format!("{scope}::{path}")).chain([path.trim_start_matches("::").to_owned()]).collect()
}

/// What a method sends to itself and the project does not define, as in a gem's class that is reopened.
fn unanswered(index: &Index, method: MethodId) -> Vec<String> {
    let (method, mut found) = (&index.methods[method], Vec::new());
    let is_plain = index.classes.get(&method.owner).is_some_and(|it| !it.is_module && it.superclass.is_none());
    if let Some(body) = method.body().filter(|_| is_plain && !method.on_class) {
        body.walk(&mut |node| {
            let call =
                node.call().filter(|it| it.is_on_self() && index.lookup(&method.owner, false, &it.name).is_none());
            found.extend(call.map(|call| format!("{}#{}", method.owner, call.name)));
        });
    }
    found
}

/// Visits each constant with the namespaces around it.
fn each_constant(index: &Index, node: &Node, nesting: &mut Vec<String>, visit: &mut dyn FnMut(&str, &[String])) {
    match &node.kind {
        Kind::Const(path) => visit(path, nesting),
        Kind::Class { path, superclass, body, .. } => {
            superclass.iter().for_each(|it| each_constant(index, it, nesting, visit));
            nesting.push(index.resolve(path, nesting).unwrap_or_else(|| path.trim_start_matches("::").to_owned()));
            body.iter().for_each(|it| each_constant(index, it, nesting, visit));
            nesting.pop();
        }
        _ => node.children().into_iter().for_each(|it| each_constant(index, it, nesting, visit)),
    }
}
