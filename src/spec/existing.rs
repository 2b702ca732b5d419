//! A spec that is already there, whoever wrote it, as a tree of groups, setup and examples.

use crate::ruby::{Call, Kind, Node, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `describe`, `context` and their aliases.
    Group,
    /// `shared_examples` and `shared_context`.
    Shared,
    Example,
    /// `it_behaves_like` and `include_examples`.
    Inclusion,
    Let,
    Subject,
    Hook,
    /// Any other statement, such as `include_context` or a `def`.
    Other,
}

/// One statement of a spec.
#[derive(Debug)]
pub struct Item<'a> {
    pub role: Role,
    pub node: &'a Node,
    /// The method that it calls: `context`, `let!`.
    pub word: &'a str,
    /// A group's or an example's description, or the name of a `let`.
    pub text: Option<String>,
    /// The class that a group describes, qualified by the modules around it.
    pub class: Option<String>,
    /// It stands in a loop, a condition or a module inside its parent.
    pub wrapped: bool,
    pub children: Vec<Item<'a>>,
}

/// The file's top-level statements.
pub fn items(file: &SourceFile) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    collect(file, &file.root, "", false, &mut items);
    items
}

impl<'a> Item<'a> {
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Item<'a>> {
        self.children.iter().filter(move |child| child.role == role)
    }

    pub fn is_setup(&self) -> bool {
        matches!(self.role, Role::Let | Role::Subject | Role::Hook)
    }

    /// Whether examples stand directly in it, written out or included.
    pub fn has_examples(&self) -> bool {
        self.children.iter().any(|child| matches!(child.role, Role::Example | Role::Inclusion))
    }

    pub fn is_context(&self) -> bool {
        self.role == Role::Group && self.word.ends_with("context")
    }

    /// Whether it is a group for a method: `describe '#call'`.
    pub fn names_a_method(&self) -> bool {
        self.role == Role::Group && self.text.as_ref().is_some_and(|text| text.starts_with(['#', '.', ':']))
    }

    /// Visits this item and all below it, parents first.
    pub fn walk<'i>(&'i self, visit: &mut impl FnMut(&'i Item<'a>)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}

/// A node's source, less indentation and blank lines, so that moving it or changing line ends keeps it equal.
pub fn code_of(file: &SourceFile, node: &Node) -> String {
    let source = file.slice(node.start, node.end);
    let mut lines: Vec<String> = source.lines().map(|line| line.trim().to_owned()).collect();
    // A heredoc's body may lie past the end of the node that opens it.
    node.walk(&mut |inner| match &inner.kind {
        Kind::Str(text) if file.bytes[inner.start as usize..].starts_with(b"<<") => lines.push(text.clone()),
        Kind::Str(text) if inner.start >= node.end => lines.push(text.clone()),
        _ => {}
    });
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

fn collect<'a>(file: &SourceFile, body: &'a Node, namespace: &str, wrapped: bool, into: &mut Vec<Item<'a>>) {
    for node in body.statements() {
        let call = node.call();
        let role = call.map_or(Role::Other, role_of);
        let mut item = Item { role, node, word: "", text: None, class: None, wrapped, children: Vec::new() };
        if let Some(call) = call {
            item.word = &call.name;
            item.text = call.args.iter().take(2).find_map(|argument| text_of(file, argument));
            item.class = call.args.first().and_then(Node::constant).map(|path| qualified(namespace, path));
        }
        let block = call.and_then(Call::literal_block).and_then(|(_, body)| body);
        match (role, &node.kind, block) {
            (Role::Group | Role::Shared, _, Some(block)) => collect(file, block, namespace, false, &mut item.children),
            (Role::Other, Kind::Class { path, body: Some(body), is_module: true, .. }, _) => {
                collect(file, body, &qualified(namespace, path), true, into);
            }
            (Role::Other, Kind::If { then, otherwise, .. }, _) => {
                then.iter().chain(otherwise).for_each(|arm| collect(file, arm, namespace, true, into));
            }
            (Role::Other, _, Some(block)) => collect(file, block, namespace, true, into),
            _ => {}
        }
        into.push(item);
    }
}

fn role_of(call: &Call) -> Role {
    let receiver = call.receiver.as_ref().map(|receiver| receiver.constant().map(|it| it.trim_start_matches("::")));
    if !matches!(receiver, None | Some(Some("RSpec"))) {
        return Role::Other;
    }
    match call.name.as_str() {
        "describe" | "context" | "feature" | "example_group" | "xdescribe" | "xcontext" | "fdescribe" | "fcontext" => {
            Role::Group
        }
        "shared_examples" | "shared_examples_for" | "shared_context" => Role::Shared,
        "it" | "its" | "specify" | "example" | "scenario" | "pending" | "skip" | "xit" | "fit" | "xspecify"
        | "xexample" | "xscenario" => Role::Example,
        "it_behaves_like" | "it_should_behave_like" | "include_examples" => Role::Inclusion,
        "let" | "let!" | "let_it_be" => Role::Let,
        "subject" | "subject!" => Role::Subject,
        "before" | "after" | "around" | "prepend_before" | "append_before" | "prepend_after" | "append_after" => {
            Role::Hook
        }
        _ => Role::Other,
    }
}

fn text_of(file: &SourceFile, node: &Node) -> Option<String> {
    let Kind::Template(parts) = &node.kind else { return node.text().map(str::to_owned) };
    let part = |part: &Node| text_of(file, part).unwrap_or_else(|| file.slice(part.start, part.end).into_owned());
    Some(parts.iter().map(part).collect())
}

fn qualified(namespace: &str, path: &str) -> String {
    match path.strip_prefix("::") {
        Some(absolute) => absolute.to_owned(),
        None if namespace.is_empty() || path.split("::").next() == namespace.split("::").next() => path.to_owned(),
        None => format!("{namespace}::{path}"),
    }
}
