//! The spec that metadata alone gives: every context, with placeholders for the rest.

use super::{Example, Group, Head, Setup, Spec};
use crate::code::{Expr, is_identifier};
use crate::metadata::{Metadata, Method, MethodKind};
use crate::outline::{self, Context};
use crate::rules::Rules;

const COMMON_SETUP: &str = "{COMMON_SETUP}";
const SETUP_CODE: &str = "{SETUP_CODE}";
const BEHAVIOR_DESCRIPTION: &str = "{BEHAVIOR_DESCRIPTION}";
const EXPECTATION: &str = "{EXPECTATION}";
pub const PLACEHOLDERS: [&str; 5] =
    [outline::CONTEXT_WORD, COMMON_SETUP, SETUP_CODE, BEHAVIOR_DESCRIPTION, EXPECTATION];

/// One top-level group for each class. `title` stands in where the metadata names none.
pub fn of(metadata: &Metadata, title: &str, rules: &Rules) -> Spec {
    let own_class = if metadata.class_name.is_empty() { title } else { &metadata.class_name };
    let mut groups: Vec<Group> = Vec::new();
    for method in &metadata.methods {
        let head = top(method.class_name.as_deref().unwrap_or(own_class));
        let position = groups.iter().position(|group| group.head == head).unwrap_or(groups.len());
        let body = describe(method, rules);
        match groups.get_mut(position) {
            Some(group) => group.groups.push(body),
            None if method.name.is_empty() => groups.push(Group { head, ..body }),
            None => groups.push(Group { groups: vec![body], ..Group::new(head) }),
        }
    }
    if groups.is_empty() {
        groups.push(Group { examples: vec![placeholder_example()], ..Group::new(top(own_class)) });
    }
    Spec { groups, ..Spec::default() }
}

fn top(class: &str) -> Head {
    let is_constant = class.strip_prefix("::").unwrap_or(class).split("::").all(|part| {
        part.starts_with(char::is_uppercase) && part.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    });
    Head::Top(if is_constant { Expr::constant(class) } else { Expr::str(class) }, None)
}

fn describe(method: &Method, rules: &Rules) -> Group {
    let mut group = group(Head::Describe(method.label()), COMMON_SETUP, method, &outline::of(method, rules), 1, rules);
    if !method.name.is_empty() {
        group.setup.splice(0..0, subject(method));
    }
    group
}

fn subject(method: &Method) -> Vec<Setup> {
    let called_on = |receiver: Expr| {
        let value = if is_identifier(method.name.strip_suffix(['?', '!']).unwrap_or(&method.name)) {
            receiver.send(&method.name, [])
        } else {
            receiver.send("public_send", [Expr::sym(&method.name)])
        };
        Setup::Subject { name: "result".into(), value }
    };
    let class = Expr::name("described_class");
    match method.kind {
        MethodKind::Class => vec![called_on(class)],
        MethodKind::Instance => {
            vec![
                called_on(Expr::name("instance")),
                Setup::Let { name: "instance".into(), value: class.send("new", []) },
            ]
        }
    }
}

fn group(head: Head, setup: &str, method: &Method, contexts: &[Context], level: usize, rules: &Rules) -> Group {
    let mut groups = Vec::new();
    for siblings in contexts.chunk_by(|one, next| one.characteristic == next.characteristic) {
        for (position, context) in siblings.iter().enumerate() {
            let characteristic = &method.characteristics[context.characteristic];
            let value = &characteristic.values[context.value];
            let text = outline::wording(characteristic, value, level, position, siblings.len(), rules).to_string();
            groups.push(group(Head::Context(text), SETUP_CODE, method, &context.children, level + 1, rules));
        }
    }
    let examples = if groups.is_empty() { vec![placeholder_example()] } else { Vec::new() };
    Group { head, setup: vec![Setup::Line(setup.into())], examples, groups }
}

fn placeholder_example() -> Example {
    Example::It { text: BEHAVIOR_DESCRIPTION.into(), body: vec![Expr::Raw(EXPECTATION.into())] }
}
