//! A plain double goes on answering after the real method is renamed.
//!
//! ```ruby
//! let(:gate) { double('gate', open?: true) }
//! ```

use super::{Check, Diagnostic, Role, Spec};

pub const CHECK: Check =
    Check { id: "unverified-double", summary: "A double is verified against the class that it stands for." };

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let definitions = spec.groups().into_iter().flat_map(|group| &group.children);
    let own: Vec<_> = definitions.filter(|it| matches!(it.role, Role::Let | Role::Subject)).map(super::title).collect();
    let mut found = Vec::new();
    for (node, call) in spec.calls(&["double", "spy"]) {
        if call.receiver.is_none() && !(call.args.is_empty() && own.contains(&call.name.as_str())) {
            let help = format!("use `instance_{0}` or `class_{0}`", call.name);
            found.push(spec.warning(node, format!("this `{}` is not verified", call.name), help));
        }
    }
    found
}
