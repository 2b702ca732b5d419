//! The checks that only read a spec. Each is one file, and one line of `ALL`.

mod any_instance;
mod context_word;
mod examples_in_leaves;
mod happy_path_first;
mod placeholder;
mod repeated_setup;
mod sibling_setup;
mod unverified_double;

use super::{Check, Finding};
use crate::diagnostic::Diagnostic;
use crate::ruby::{self, Node, SourceFile};
use crate::spec::existing::{self, Item, Role};

type Run = fn(&Spec) -> Vec<Diagnostic>;

const ALL: [(Check, Run); 7] = [
    (context_word::CHECK, context_word::run),
    (happy_path_first::CHECK, happy_path_first::run),
    (examples_in_leaves::CHECK, examples_in_leaves::run),
    (sibling_setup::CHECK, sibling_setup::run),
    (repeated_setup::CHECK, repeated_setup::run),
    (any_instance::CHECK, any_instance::run),
    (unverified_double::CHECK, unverified_double::run),
];

const SYNTAX: Check = Check { id: "syntax", summary: "A spec is valid Ruby." };

/// All that reading the spec at `path` can find, in the order of its lines.
pub fn read(path: &str, bytes: &[u8]) -> Vec<Finding> {
    let (parsable, placeholders) = placeholder::run(bytes);
    let mut found: Vec<_> = placeholders.into_iter().map(|it| (placeholder::CHECK, it)).collect();
    match ruby::parse(path, parsable) {
        Ok(file) => {
            let spec = Spec { file: &file, items: existing::items(&file) };
            found.extend(ALL.into_iter().flat_map(|(check, run)| run(&spec).into_iter().map(move |it| (check, it))));
        }
        Err(error) => found.push((SYNTAX, Diagnostic::unparsed(path, &error))),
    }
    found.sort_by_key(|(_, diagnostic)| (diagnostic.line, diagnostic.column));
    found.into_iter().map(|(check, diagnostic)| Finding { check, diagnostic: diagnostic.in_file(path) }).collect()
}

struct Spec<'a> {
    file: &'a SourceFile,
    items: Vec<Item<'a>>,
}

impl<'a> Spec<'a> {
    /// Every group, shared ones too.
    fn groups(&self) -> Vec<&Item<'a>> {
        let mut groups = Vec::new();
        self.items.iter().for_each(|top| top.walk(&mut |item| groups.push(item)));
        groups.retain(|item| matches!(item.role, Role::Group | Role::Shared));
        groups
    }

    /// Every call to a method of one of these names.
    fn calls(&self, names: &[&str]) -> Vec<(&'a Node, &'a ruby::Call)> {
        let mut calls = Vec::new();
        self.file.root.walk(&mut |node| match &node.kind {
            ruby::Kind::Call(call) if names.contains(&call.name.as_str()) => calls.push((node, &**call)),
            _ => {}
        });
        calls
    }

    fn warning(&self, node: &Node, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(node.line, column(&self.file.bytes, node.start as usize)).help(help)
    }
}

/// The contexts directly in a group. One that names a method is a `describe` by another name.
fn contexts<'i, 'a>(group: &'i Item<'a>) -> Vec<&'i Item<'a>> {
    group.children.iter().filter(|child| child.is_context() && !child.names_a_method()).collect()
}

fn title<'i>(item: &'i Item) -> &'i str {
    item.text.as_deref().or(item.class.as_deref()).unwrap_or_default()
}

fn column(bytes: &[u8], offset: usize) -> u32 {
    let line = bytes[..offset].rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    String::from_utf8_lossy(line).chars().count() as u32 + 1
}
