//! Nested descriptions read as one sentence only if each opens with the right word.
//!
//! ```ruby
//! context 'with a ticket' do      # should be `when`: it is the first level
//!   context 'when it is torn' do  # should be `and` or `but`
//! ```

use super::{Check, Diagnostic, Item, Role, Spec, title};
use crate::outline::CONTEXT_WORD;

pub const CHECK: Check = Check {
    id: "context-word",
    summary: "A context opens with `when` at the first level, and with `with`, `without`, `and` or `but` below it.",
};

#[derive(Clone, Copy, PartialEq)]
enum Level {
    First,
    Nested,
    /// In shared examples, or in a `describe` that may be meant as a context.
    Unknown,
}

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    visit(spec, &spec.items, Level::First, &mut found);
    found
}

fn visit(spec: &Spec, siblings: &[Item], level: Level, found: &mut Vec<Diagnostic>) {
    let mut is_first = true;
    for item in siblings {
        let is_context = item.is_context() && !item.names_a_method();
        if is_context && item.text.is_some() {
            let problem = problem(title(item), level, std::mem::take(&mut is_first));
            found
                .extend(problem.map(|(what, help)| spec.warning(item.node, format!("`{}` {what}", title(item)), help)));
        }
        let below = match item.role {
            Role::Shared => Level::Unknown,
            _ if is_context => Level::Nested,
            _ if item.names_a_method() => Level::First,
            _ if level == Level::First && !title(item).starts_with("when ") => Level::First,
            _ => Level::Unknown,
        };
        visit(spec, &item.children, below, found);
    }
}

fn problem(text: &str, level: Level, is_first: bool) -> Option<(&'static str, &'static str)> {
    let word = text.split([' ', ',']).next().unwrap_or_default();
    match (word.to_lowercase().as_str(), level) {
        _ if word == CONTEXT_WORD => None,
        ("when", Level::Nested) => Some(("is nested, but opens with `when`", "use `with`, `without`, `and` or `but`")),
        ("when", _) => None,
        ("and", Level::First) if !is_first => None,
        ("with" | "without" | "and" | "but", Level::First) => Some(("is at the first level", "open it with `when`")),
        ("but", _) if is_first => Some(("has no sibling before it to contrast with", "use `with` or `and`")),
        ("with" | "without" | "and" | "but", _) => None,
        (_, Level::First) => Some(("does not open with a context word", "open it with `when`")),
        _ => Some(("does not open with a context word", "open it with `with`, `without`, `and` or `but`")),
    }
}
