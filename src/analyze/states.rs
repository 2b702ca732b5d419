//! The states that a model declares: Active Record's `enum`, AASM's `aasm`, and `state_machine`.

use crate::ruby::{Call, Index, Kind, Node};

/// Each attribute of the class that holds a state, and its states.
pub fn declared<'i>(index: &'i Index, class: &'i str) -> Vec<(&'i str, Vec<&'i str>)> {
    let classes = index.ancestors(class).into_iter().filter_map(|name| index.classes.get(name));
    let macros = classes.flat_map(|class| &class.macros).filter_map(|(_, node)| node.call());
    macros
        .flat_map(|call| match call.name.as_str() {
            "enum" => enums(call),
            "aasm" | "state_machine" => vec![machine(call)],
            _ => Vec::new(),
        })
        .collect()
}

/// `enum :status, [:paid]`, or `enum status: [:paid]`.
fn enums(call: &Call) -> Vec<(&str, Vec<&str>)> {
    match call.args.as_slice() {
        [name, states, ..] if name.text().is_some() => {
            name.text().map(|name| (name, names(states))).into_iter().collect()
        }
        args => args.iter().flat_map(pairs).filter_map(|(name, states)| Some((name.text()?, names(states)))).collect(),
    }
}

fn machine(call: &Call) -> (&str, Vec<&str>) {
    let column = call.args.iter().flat_map(pairs).find(|(key, _)| key.text() == Some("column"));
    let attribute = column.map(|(_, name)| name).or(call.args.first()).and_then(Node::text);
    let mut states = Vec::new();
    let mut collect = |node| match Node::call(node) {
        Some(call) if call.name == "state" => states.extend(call.args.iter().filter_map(Node::text)),
        Some(call) if call.name == "transition" => {
            let ends =
                call.args.iter().flat_map(pairs).filter(|(key, _)| !matches!(key.text(), Some("if" | "unless" | "on")));
            states.extend(ends.flat_map(|(from, to)| [from, to]).flat_map(names))
        }
        _ => {}
    };
    call.block.iter().for_each(|block| block.walk(&mut collect));
    (attribute.unwrap_or("state"), states)
}

fn pairs(node: &Node) -> Vec<(&Node, &Node)> {
    let Kind::Hash(pairs) = &node.bare().kind else { return Vec::new() };
    pairs
        .iter()
        .filter_map(|pair| if let Kind::Pair(key, value) = &pair.kind { Some((&**key, &**value)) } else { None })
        .collect()
}

fn names(node: &Node) -> Vec<&str> {
    match &node.bare().kind {
        Kind::Array(items) => items.iter().filter_map(Node::text).collect(),
        Kind::Hash(_) => pairs(node).into_iter().filter_map(|(key, _)| key.text()).collect(),
        _ => node.text().into_iter().collect(),
    }
}
