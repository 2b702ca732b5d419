//! From a method's characteristics to its tree of contexts.

mod order;
mod rows;
mod wording;

pub use rows::{Row, rows};
pub use wording::{CONTEXT_WORD, wording};

use crate::metadata::{Characteristic, Method};
use crate::rules::Rules;

/// One value of one characteristic, as indices into the method. A leaf has no children.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    pub characteristic: usize,
    pub value: usize,
    pub children: Vec<Context>,
}

/// The method's contexts, happy path first. Independent characteristics are siblings.
pub fn of(method: &Method, rules: &Rules) -> Vec<Context> {
    let roots = method.characteristics.iter().enumerate().filter(|(_, root)| root.depends_on.is_none());
    roots.flat_map(|(index, _)| contexts(method, index, &mut Vec::new(), rules)).collect()
}

fn contexts(method: &Method, characteristic: usize, ancestors: &mut Vec<usize>, rules: &Rules) -> Vec<Context> {
    let parent = &method.characteristics[characteristic];
    ancestors.push(characteristic);
    let mut siblings = Vec::new();
    for value in rules.order(parent, || order::happy_path_first(parent)).value {
        let mut children = Vec::new();
        for (index, child) in method.characteristics.iter().enumerate() {
            if nests_under(child, parent, value, rules) && !ancestors.contains(&index) {
                children.extend(contexts(method, index, ancestors, rules));
            }
        }
        siblings.push(Context { characteristic, value, children });
    }
    ancestors.pop();
    siblings
}

/// Whether `child`'s contexts stand inside the context for that value of `parent`.
pub fn nests_under(child: &Characteristic, parent: &Characteristic, value: usize, rules: &Rules) -> bool {
    if child.depends_on.as_ref() != Some(&parent.name) || rules.terminal(parent, &parent.values[value]).value {
        return false;
    }
    match &child.when_parent {
        Some(values) => values.contains(&parent.values[value].value),
        None if parent.values.len() == 2 => {
            let goes_on = |index: &usize| !rules.terminal(parent, &parent.values[*index]).value;
            order::happy_path_first(parent).into_iter().find(goes_on) == Some(value)
        }
        None => true,
    }
}
