//! Blocks that are the body of a class in all but syntax.

use super::tree::{Call, Kind, Node};

/// Macros whose block defines methods for the class that calls them.
const GROUPING: [&str; 5] = ["concerning", "no_commands", "no_tasks", "silence_warnings", "class_eval"];

/// That of such a macro.
pub fn grouped(call: &Call) -> Option<&Node> {
    call.literal_block().filter(|_| GROUPING.contains(&call.name.as_str()))?.1
}

/// That of `Shop.class_eval do … end`, after the code that gives the class.
pub fn evaluated(call: &Call) -> Option<(&Node, &Node)> {
    let is_evaluating = matches!(call.name.as_str(), "class_eval" | "module_eval" | "class_exec");
    call.receiver.as_ref().filter(|_| is_evaluating && call.args.is_empty()).zip(call.literal_block()?.1)
}

/// The bodies that a line of a mixin has for each class that takes it in: a concern's `included do … end`, or what
/// `def self.included(base)` has `base` evaluate.
pub fn for_hosts(line: &Node) -> Vec<&Node> {
    match &line.kind {
        Kind::Call(call) if call.name == "included" && call.is_on_self() => {
            Vec::from_iter(call.literal_block().and_then(|(_, body)| body))
        }
        Kind::Def(hook) if hook.name == "included" && hook.receiver.is_some() => {
            let is_base = |class: &Node| hook.params.first().is_some_and(|it| class.variable() == Some(&it.name));
            let calls = hook.body.iter().flat_map(Node::statements).filter_map(Node::call);
            calls.filter_map(evaluated).filter(|(class, _)| is_base(class)).map(|(_, body)| body).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a line defines a method or says how visible one is, and does nothing else.
pub fn is_definition(line: &Node) -> bool {
    let is_visibility = |call: &Call| call.is_on_self() && matches!(&*call.name, "private" | "protected" | "public");
    matches!(line.kind, Kind::Def(_) | Kind::Singleton { .. }) || line.call().is_some_and(is_visibility)
}
