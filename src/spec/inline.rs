//! A spec's code with its `let`s and variables written out, which shows how it builds its objects.

use std::collections::{BTreeMap, BTreeSet};

use super::existing::{self, Item, Role};
use crate::ruby::{self, Call, Kind, Node, SourceFile};

const MAX_DEPTH: usize = 4;
const MAX_LENGTH: usize = 4000;

type Names<'a> = BTreeMap<&'a str, &'a Node>;

/// Each block that names another's value, as a program of its own inside a `describe` of its class.
pub fn blocks(source: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    if let Ok(file) = ruby::parse("", source.into()) {
        collect(&file, &existing::items(&file), "Object", Names::new(), &mut found);
    }
    found
}

fn body<'a>(item: &Item<'a>) -> Option<&'a Node> {
    item.node.call().and_then(Call::literal_block)?.1.filter(|_| item.is_setup() || item.role == Role::Example)
}

fn collect<'a>(file: &SourceFile, items: &'a [Item], class: &str, mut names: Names<'a>, found: &mut BTreeSet<String>) {
    for (item, body) in items.iter().filter_map(|item| Some((item, body(item)?))) {
        let given = [item.text.as_deref(), (item.role == Role::Subject).then_some("subject")];
        match item.role {
            Role::Hook => assignments(body, &mut names),
            Role::Example => {}
            _ => names.extend(given.into_iter().flatten().map(|name| (name, body))),
        }
    }
    // A `let` from further out reads differently once this group overrides what it names.
    for body in items.iter().filter_map(body).chain(names.values().copied()) {
        let mut names = names.clone();
        assignments(body, &mut names);
        let text = written_out(file, body, &names, MAX_DEPTH);
        if text != file.slice(body.start, body.end) && text.len() <= MAX_LENGTH {
            found.insert(format!("describe {class} do\n{text}\nend"));
        }
    }
    for group in items.iter().filter(|item| !item.children.is_empty()) {
        collect(file, &group.children, group.class.as_deref().unwrap_or(class), names.clone(), found);
    }
}

fn assignments<'a>(body: &'a Node, names: &mut Names<'a>) {
    names.extend(body.statements().iter().filter_map(|statement| match &statement.kind {
        Kind::Assign { target, value, operator } if operator.is_empty() => Some((target.variable()?, &**value)),
        _ => None,
    }));
}

fn written_out(file: &SourceFile, node: &Node, names: &Names, depth: usize) -> String {
    let sent =
        node.call().filter(|call| call.receiver.is_none() && call.args.is_empty()).map(|call| call.name.as_str());
    if let Some(value) = sent.or(node.variable()).and_then(|name| names.get(name)).filter(|_| depth > 0) {
        let value = format!("({})", written_out(file, value, names, depth - 1));
        // `key:` alone is both the key and the name.
        let own = file.slice(node.start, node.end);
        return if own.ends_with(':') { format!("{own} {value}") } else { value };
    }
    let parts = match &node.kind {
        Kind::Assign { value, .. } => vec![&**value],
        Kind::Pair(key, value) if key.start == value.start => vec![&**value],
        _ => node.children(),
    };
    let (mut text, mut at) = (String::new(), node.start);
    for part in parts {
        if at <= part.start && part.end <= node.end && text.len() <= MAX_LENGTH {
            text += &(file.slice(at, part.start).into_owned() + &written_out(file, part, names, depth));
            at = part.end;
        }
    }
    text + &file.slice(at, node.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lets_overrides_and_variables_are_followed() {
        let found = blocks(
            "describe Seal do
               subject { described_class.new(code, weight:) }
               let(:code) { 'a' }
               before { @grams = 3 }
               let(:weight) { @grams }
               context('b') { let(:code) { 'b' } }
               it('c') { wax = Wax.new; subject.press(wax) }
             end",
        );
        for call in ["described_class.new(('a'), weight: ((3)))", "new(('b'), weight: ((3)))", ".press((Wax.new))"] {
            assert!(found.iter().any(|text| text.contains(call)), "no {call} in {found:#?}");
        }
    }

    #[test]
    fn a_let_that_names_itself_ends() {
        assert_eq!(blocks("describe(A) { let(:a) { [a] } }").len(), 1);
    }
}
