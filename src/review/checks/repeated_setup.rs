//! Setup that every sibling repeats hides the line in which they differ.
//!
//! ```ruby
//! context('when the gate is open') { let(:rider) { Rider.new } ... }
//! context('when the gate is shut') { let(:rider) { Rider.new } ... }
//! ```

use super::{Check, Diagnostic, Item, Role, Spec, contexts};
use crate::spec::existing::code_of;

pub const CHECK: Check =
    Check { id: "repeated-setup", summary: "Setup that all sibling contexts share stands in their parent." };

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for group in spec.groups() {
        let contexts = contexts(group);
        // Moving it up would change what any other child sees.
        let has_other_children = group.has_examples() || group.with_role(Role::Group).count() > contexts.len();
        let [first, later @ ..] = contexts.as_slice() else { continue };
        if later.is_empty() || has_other_children {
            continue;
        }
        for step in first.children.iter().filter(|child| child.is_setup()) {
            let code = code_of(spec.file, step.node);
            let is_same = |other: &Item| other.is_setup() && code_of(spec.file, other.node) == code;
            if later.iter().all(|sibling| sibling.children.iter().any(is_same)) {
                let message = format!("all {} sibling contexts repeat this `{}`", contexts.len(), step.word);
                found.push(spec.warning(step.node, message, "move it to their parent"));
            }
        }
    }
    found
}
