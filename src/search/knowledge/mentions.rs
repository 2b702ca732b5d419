//! What the project's methods name, wherever they stand.

use crate::english::top_name;
use crate::ruby::{Call, Index, Kind, MethodDef, MethodId, Node};
use std::collections::BTreeSet;

pub fn calls(method: &MethodDef) -> Vec<&Call> {
    let mut calls = Vec::new();
    method.body().into_iter().for_each(|body| body.walk(&mut |node| calls.extend(node.call())));
    // What only wraps a call counts as that call too.
    calls.dedup_by(|a, b| std::ptr::eq(*a, *b));
    calls
}

/// Each message that is sent to some object other than `self`.
pub fn messages(index: &Index) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    each_node(index, &mut |node| {
        names.extend(node.call().filter(|call| !call.is_on_self()).map(|call| call.name.as_str()));
    });
    names
}

/// Those of them that are sent with an argument or a block.
pub fn commands(index: &Index) -> BTreeSet<&str> {
    let is_command = |call: &&Call| !call.is_on_self() && (!call.args.is_empty() || call.block.is_some());
    let mut names = BTreeSet::new();
    each_node(index, &mut |node| names.extend(node.call().filter(is_command).map(|call| call.name.as_str())));
    names
}

/// The libraries that the project can do without, in lower case and with no marks: it asks whether they are
/// defined, requires them in a method, or has a folder or a file of adapters by their name. So is a constant that it
/// names more than once, as a slip of the pen is seldom made twice.
pub fn optional(index: &Index) -> BTreeSet<String> {
    let mut names: Vec<&str> = index.classes.keys().flat_map(|class| class.split("::").skip(1)).collect();
    names.extend(index.files.iter().filter_map(|file| file.path.rsplit('/').next()?.strip_suffix(".rb")));
    let mut seen = BTreeSet::new();
    each_node(index, &mut |node| match &node.kind {
        Kind::Const(path) => names.extend(Some(top_name(path.trim_start_matches("::"))).filter(|it| !seen.insert(*it))),
        Kind::Defined(inner) => {
            names.extend(inner.bare().constant().and_then(|path| path.trim_start_matches("::").split("::").next()))
        }
        Kind::Call(call) if call.name == "require" || call.name == "const_defined?" => {
            names.extend(call.args.first().and_then(|it| it.text()?.split('/').next()))
        }
        _ => {}
    });
    names.into_iter().map(|name| name.replace(['_', '-'], "").to_lowercase()).collect()
}

/// The methods that ask how the last command ended.
pub fn status_readers(index: &Index) -> BTreeSet<MethodId> {
    let reads = |id: &MethodId| index.methods[*id].body().is_some_and(|body| body.any(&Node::is_last_status));
    (0..index.methods.len()).filter(reads).collect()
}

fn each_node<'a>(index: &'a Index, visit: &mut impl FnMut(&'a Node)) {
    index.methods.iter().filter_map(|method| method.body()).for_each(|body| body.walk(visit));
}
