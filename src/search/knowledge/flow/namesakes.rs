//! Calls that share their name with a method of Ruby's own, and give it what that does not take.

use crate::english::is_among;
use crate::ruby::{Call, Kind, Node};

/// As `repository.find(id)` and `cache.read("key")` are. No list, hash, text or stream is meant to get such a call.
pub fn is_namesake(call: &Call) -> bool {
    let Some(first) = call.args.first().filter(|it| !matches!(it.kind, Kind::Splat(_))) else { return false };
    let is_text = |node: &Node| matches!(node.kind, Kind::Str(_) | Kind::Sym(_) | Kind::Template(_));
    let has_options = call.args.last().is_some_and(|last| matches!(last.kind, Kind::Hash(_)));
    let is_alone = call.args.len() == 1 && call.block.is_none();
    match call.name.as_str() {
        name if is_among("find detect select filter reject clear close keys size length", name) => call.block.is_none(),
        "read" => is_text(first),
        "sum" => matches!(first.kind, Kind::Sym(_)),
        "first" | "last" | "count" => matches!(first.kind, Kind::Hash(_)),
        "offset" => call.receiver.as_ref().and_then(Node::call).is_some_and(|query| query.name == "limit"),
        "store" => is_alone,
        "insert" => is_alone || is_text(first),
        "update" | "replace" => call.args.len() > 1 && call.block.is_none(),
        "write" | "delete" => call.args.len() > 1 && has_options,
        "fetch" => call.args.len() > 1 && call.block.is_some() || matches!(first.kind, Kind::Hash(_)),
        _ => false,
    }
}
