//! An outline as a list for people to read.

use super::{Context, order, wording};
use crate::metadata::Method;
use crate::rules::Rules;
use serde::Serialize;

/// One context.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    /// The characteristics and values that lead to it, outermost first.
    #[serde(skip)]
    pub path: Vec<(usize, usize)>,
    /// From 1.
    pub level: usize,
    pub text: String,
    pub is_leaf: bool,
    /// Where its condition stands, as `path:line`.
    pub source: Option<String>,
    /// Each rule that decided something about it, as `hook at file:line`.
    pub rules: Vec<String>,
}

impl Row {
    pub fn line(&self) -> Option<u32> {
        self.source.as_ref()?.rsplit(':').next()?.parse().ok()
    }
}

/// Parents come before their children.
pub fn rows(method: &Method, rules: &Rules) -> Vec<Row> {
    let mut rows = Vec::new();
    collect(method, &super::of(method, rules), &[], rules, &mut rows);
    rows
}

fn collect(method: &Method, contexts: &[Context], above: &[(usize, usize)], rules: &Rules, rows: &mut Vec<Row>) {
    for siblings in contexts.chunk_by(|one, next| one.characteristic == next.characteristic) {
        for (position, context) in siblings.iter().enumerate() {
            let characteristic = &method.characteristics[context.characteristic];
            let value = &characteristic.values[context.value];
            let path = [above, &[(context.characteristic, context.value)]].concat();
            let words = wording(characteristic, value, path.len(), position, siblings.len(), rules);
            let deciders = [
                ("context_word", words.word_rule.clone()),
                ("wording", words.text_rule.clone()),
                ("order", rules.order(characteristic, || order::happy_path_first(characteristic)).rule),
                ("terminal", rules.terminal(characteristic, value).rule),
            ];
            rows.push(Row {
                level: path.len(),
                text: words.to_string(),
                is_leaf: context.children.is_empty(),
                source: characteristic.source.clone(),
                rules: deciders.into_iter().filter_map(|(hook, rule)| Some(format!("{hook} at {}", rule?))).collect(),
                path: path.clone(),
            });
            collect(method, &context.children, &path, rules, rows);
        }
    }
}
