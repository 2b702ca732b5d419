//! The first sibling may rest on the default state. A later one with no setup tests that same state again.
//!
//! ```ruby
//! context 'when the gate is open' do ... end
//! context 'when the gate is shut' do  # nothing shuts it
//!   it 'turns the rider away'
//! ```

use super::{Check, Diagnostic, Item, Role, Spec, contexts, title};

pub const CHECK: Check =
    Check { id: "sibling-setup", summary: "Each context after the first sets up the state that it describes." };

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let later = spec.groups().into_iter().flat_map(|group| contexts(group).into_iter().skip(1));
    let warning = |context: &Item| {
        let help = "add the `let` or `before` that makes its description true";
        spec.warning(context.node, format!("`{}` has no setup of its own", title(context)), help)
    };
    later.filter(|context| !sets_up(context)).map(warning).collect()
}

/// Tags can bring hooks, and shared examples can be given their setup.
fn sets_up(item: &Item) -> bool {
    let call = item.node.call();
    let has_more_arguments = call.is_some_and(|call| call.args.len() > 1);
    match item.role {
        Role::Example => false,
        Role::Inclusion => has_more_arguments || call.is_some_and(|call| call.block.is_some()),
        Role::Group | Role::Shared => has_more_arguments || item.children.iter().any(sets_up),
        Role::Let | Role::Subject | Role::Hook | Role::Other => true,
    }
}
