//! An example beside contexts runs in a state that no description names.
//!
//! ```ruby
//! context 'when the gate is open' do
//!   it 'lets a rider through'  # with a ticket, or without?
//!   context 'without a ticket' do
//! ```

use super::{Check, Diagnostic, Role, Spec, contexts, title};

pub const CHECK: Check =
    Check { id: "examples-in-leaves", summary: "Examples stand only in groups that hold no contexts." };

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for group in spec.groups().into_iter().filter(|group| !contexts(group).is_empty()) {
        let message = format!("`{}` holds both examples and contexts", title(group));
        let first = group.with_role(Role::Example).next();
        found.extend(first.map(|it| spec.warning(it.node, message, "move the examples into a context of their own")));
    }
    found
}
