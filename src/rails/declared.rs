//! What a model declares and Rails runs. Each scope is described as a class method, the validations as `#valid?`,
//! and the callbacks as `#save` and `#destroy`.

use crate::analyze::{Owners, with_callees};
use crate::metadata;
use crate::ruby::{FileId, Index, Kind, MethodDef, MethodId, Node, Param};
use std::collections::VecDeque;
use std::sync::LazyLock;

pub const VALID: &str = "valid?";
/// Adds the declared methods of each Active Record model to the index. They have no source of their own, and so no goals.
pub fn declare(index: &mut Index) {
    let mut methods = Vec::new();
    for (owner, class) in index.classes.iter().filter(|(name, _)| crate::analyze::is_model(index, name)) {
        let mut add = |name: &str, on_class: bool, params: Vec<Param>, nodes: Vec<(FileId, &Node)>| {
            let Some((file, first)) = nodes.first().filter(|_| index.lookup(owner, on_class, name).is_none()) else {
                return;
            };
            let body =
                Node { kind: Kind::Seq(nodes.iter().map(|(_, node)| (*node).clone()).collect()), ..(*first).clone() };
            methods.push(MethodDef { on_class, ..MethodDef::without_source(owner, name, params, body, *file) });
        };
        let macros = |is_one: &dyn Fn(&str) -> bool| -> Vec<(FileId, &Node)> {
            class
                .macros
                .iter()
                .filter(|(_, node)| node.call().is_some_and(|call| is_one(&call.name)))
                .map(|(file, node)| (*file, node))
                .collect()
        };
        let is_callback = |name: &str| ["before_", "after_", "around_"].iter().any(|start| name.starts_with(start));
        for (file, node) in macros(&|name| name == "scope") {
            if let Some((name, params)) =
                node.call().and_then(|call| call.args.first()?.text().zip(parameters(call.args.get(1)?)))
            {
                add(name, true, params, vec![(file, node)]);
            }
        }
        add(VALID, false, Vec::new(), macros(&|name| name.starts_with("validate")));
        add("save", false, Vec::new(), macros(&|name| is_callback(name) && !name.contains("destroy")));
        add("destroy", false, Vec::new(), macros(&|name| is_callback(name) && name.contains("destroy")));
    }
    index.methods.extend(methods);
}

fn parameters(lambda: &Node) -> Option<Vec<Param>> {
    match &lambda.bare().kind {
        Kind::Block { params, .. } => Some(params.clone()),
        Kind::Call(call) => parameters(call.block.as_ref()?),
        _ => None,
    }
}

pub fn is_declared(method: &MethodDef) -> bool {
    !method.has_source() && method.inherited.is_none()
}

/// The declared methods of a file, which have no characteristics.
pub fn declared<'m>(index: &Index, file: FileId) -> impl Iterator<Item = (MethodId, &'m metadata::Method)> {
    static PLAIN: LazyLock<metadata::Method> = LazyLock::new(metadata::Method::default);
    let own = index.methods.iter().enumerate().filter(move |(_, method)| method.file == file && is_declared(method));
    own.map(|(id, _)| (id, &*PLAIN))
}

/// The owners of private methods, with the validations and callbacks that a declared method names, and their helpers.
pub fn with_hooks(index: &Index, mut owners: Owners) -> Owners {
    let mut hooks = VecDeque::new();
    for (id, method) in index.methods.iter().enumerate().filter(|(_, method)| is_declared(method) && !method.on_class) {
        method.body().into_iter().for_each(|body| {
            body.walk(&mut |node| {
                let named = node.text().and_then(|name| index.lookup(&method.owner, false, name));
                if let Some(hook) = named.filter(|hook| !index.methods[*hook].is_described()) {
                    hooks.push_back((hook, *owners.entry(hook).or_insert(id)));
                }
            })
        });
    }
    with_callees(index, owners, hooks)
}
