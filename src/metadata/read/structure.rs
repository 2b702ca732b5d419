//! How a method's characteristics hang together: parents, levels and `when_parent`.

use std::collections::HashMap;

use crate::diagnostic;
use crate::metadata::{Characteristic, Value};
use crate::yaml::{Checker, Node};

const MAX_LEVELS: u32 = 32;
/// Each level can multiply the contexts, so a short file can ask for millions.
const MAX_CONTEXTS: usize = 10_000;

/// Where a characteristic's links were written.
pub struct Places<'n> {
    pub name: &'n Node,
    pub level: Option<&'n Node>,
    pub depends_on: Option<&'n Node>,
    /// The whole, and its items.
    pub when_parent: Option<(&'n Node, Vec<&'n Node>)>,
}

/// Checks the links, and fills in `level` and `when_parent`.
pub fn link(check: &mut Checker, all: &mut [Characteristic], places: &[Places]) {
    if all.iter().map(|characteristic| characteristic.values.len().max(1)).sum::<usize>() > MAX_CONTEXTS {
        return too_many_contexts(check, &places[0]);
    }
    let parents = parents(check, all, places);
    for (index, place) in places.iter().enumerate() {
        all[index].when_parent = when_parent(check, &all[index], parents[index].map(|parent| &all[parent]), place);
    }
    let mut contexts = 0usize;
    for (index, place) in places.iter().enumerate() {
        let Some(lineage) = lineage(check, all, &parents, index, place) else { continue };
        check_level(check, &all[index], lineage.len() as u32, place);
        all[index].level = lineage.len() as u32;
        let repeats = lineage.windows(2).map(|pair| openings(&all[pair[0]], &all[pair[1]]));
        let before = contexts;
        contexts = contexts.saturating_add(repeats.fold(all[index].values.len(), usize::saturating_mul));
        if before <= MAX_CONTEXTS && contexts > MAX_CONTEXTS {
            too_many_contexts(check, place);
        }
    }
}

/// The index of the value that `node` spells, which must be one of `owner`'s.
pub fn value_named(check: &mut Checker, node: &Node, owner: &str, values: &[Value]) -> Option<usize> {
    let typed = node.canonical()?;
    let exact = values.iter().position(|value| value.value == typed);
    let index = exact.or_else(|| values.iter().position(|value| value.value.eq_ignore_ascii_case(&typed)));
    if index.is_none() && !values.is_empty() {
        let known: Vec<&str> = values.iter().map(|value| value.value.as_str()).collect();
        check.error(node, format!("`{owner}` has no value `{typed}`"), diagnostic::suggestion(&typed, &known));
    }
    index
}

fn parents(check: &mut Checker, all: &mut [Characteristic], places: &[Places]) -> Vec<Option<usize>> {
    let names: Vec<String> = all.iter().map(|characteristic| characteristic.name.clone()).collect();
    let mut by_name = HashMap::new();
    for (index, name) in names.iter().enumerate() {
        if *by_name.entry(name.as_str()).or_insert(index) != index && !name.is_empty() {
            check.error(places[index].name, format!("two characteristics are named `{name}`"), "rename one");
        }
    }
    let parent = |(child, place): (&mut Characteristic, &Places)| {
        let typed = child.depends_on.as_deref()?;
        let found = by_name.get(typed).copied().or_else(|| names.iter().position(|it| it.eq_ignore_ascii_case(typed)));
        match found {
            Some(index) => child.depends_on = Some(names[index].clone()),
            None => {
                let others: Vec<&str> = names.iter().map(String::as_str).filter(|name| *name != child.name).collect();
                let help = if others.is_empty() {
                    "remove `depends_on`".into()
                } else {
                    diagnostic::suggestion(typed, &others)
                };
                check.error(place.depends_on?, format!("unknown parent `{typed}`"), help);
            }
        }
        found
    };
    all.iter_mut().zip(places).map(parent).collect()
}

fn when_parent(
    check: &mut Checker,
    child: &Characteristic,
    parent: Option<&Characteristic>,
    place: &Places,
) -> Option<Vec<String>> {
    let (whole, items) = place.when_parent.as_ref()?;
    if child.depends_on.is_none() && !items.is_empty() {
        check.error(whole, "`when_parent` needs a parent", "name it in `depends_on`, or remove `when_parent`");
    }
    let parent = parent?;
    if items.is_empty() {
        let message = format!("`when_parent` is empty, so `{}` gets no contexts", child.name);
        check.warn(whole, message, format!("list values of `{}`, or remove the key", parent.name));
    }
    let value = |item: &&Node| {
        let value = &parent.values[value_named(check, item, &parent.name, &parent.values)?];
        if value.terminal {
            let message = format!("`{}` is terminal, so `{}` does not nest under it", value.value, child.name);
            check.warn(item, message, "remove it from `when_parent`, or make it not terminal");
        }
        Some(value.value.clone())
    };
    Some(items.iter().filter_map(value).collect())
}

/// The characteristic, its parent, and so on to the root, unless that line is broken.
fn lineage(
    check: &mut Checker,
    all: &[Characteristic],
    parents: &[Option<usize>],
    index: usize,
    place: &Places,
) -> Option<Vec<usize>> {
    let mut lineage = vec![index];
    let mut top = index;
    while let Some(parent) = parents[top] {
        if lineage.contains(&parent) {
            // One member reports the cycle for all.
            if parent == index && lineage.iter().all(|&member| member >= index) {
                let names: Vec<&str> = lineage.iter().chain([&index]).map(|&member| &*all[member].name).collect();
                let message = format!("`depends_on` makes a cycle: {}", names.join(" -> "));
                check.error(place.depends_on?, message, "give one of them `depends_on: null`");
            }
            return None;
        }
        if lineage.len() == MAX_LEVELS as usize {
            let message = format!("contexts nest deeper than {MAX_LEVELS} levels");
            check.error(place.depends_on?, message, "depend on a characteristic nearer the root");
            return None;
        }
        lineage.push(parent);
        top = parent;
    }
    all[top].depends_on.is_none().then_some(lineage)
}

fn check_level(check: &mut Checker, characteristic: &Characteristic, derived: u32, place: &Places) {
    let Some(node) = place.level.filter(|node| node.integer().is_some_and(|written| written >= 0)) else { return };
    let Characteristic { name, level, .. } = characteristic;
    if *level != derived {
        let reason = match &characteristic.depends_on {
            Some(parent) => format!("its parent `{parent}` is at level {}", derived - 1),
            None => "it has no `depends_on`".into(),
        };
        let help = format!("write `level: {derived}`, or correct `depends_on`");
        check.error(node, format!("`{name}` is at level {level}, but {reason}"), help);
    }
}

/// At most how many of `parent`'s contexts hold `child`.
fn openings(child: &Characteristic, parent: &Characteristic) -> usize {
    match &child.when_parent {
        Some(values) => values.len(),
        None if parent.values.len() == 2 => 1,
        None => parent.values.iter().filter(|value| !value.terminal).count(),
    }
}

fn too_many_contexts(check: &mut Checker, place: &Places) {
    let help = "narrow `when_parent`, mark values as terminal, or split the method";
    check.error(place.name, format!("the method would have more than {MAX_CONTEXTS} contexts"), help);
}
