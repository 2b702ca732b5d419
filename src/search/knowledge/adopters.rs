//! The methods that tell an argument whose it now is, as a parent does with `child.parent = self`.

use crate::ruby::{Index, Kind, MethodId, Node, ParamKind};

pub struct Adopter<'a> {
    pub method: MethodId,
    /// Of the parameter.
    pub position: usize,
    /// What that is sent.
    pub message: &'a str,
}

pub fn adopters(index: &Index) -> Vec<Adopter<'_>> {
    let mut found = Vec::new();
    let public = index.methods.iter().enumerate().filter(|(_, it)| it.is_described() && !it.on_class);
    for (method, definition) in public.filter(|(_, it)| !it.is_constructor()) {
        let is_self = |node: &Node| matches!(node.kind, Kind::SelfRef);
        let position_of = |name: &str| {
            definition.def.params.iter().position(|param| param.kind == ParamKind::Positional && param.name == name)
        };
        definition.body().into_iter().for_each(|body| {
            body.walk(&mut |node| {
                let Some(call) = node.call().filter(|call| matches!(&call.args[..], [only] if is_self(only))) else {
                    return;
                };
                let position = call.receiver.as_ref().and_then(Node::variable).and_then(position_of);
                found.extend(position.map(|position| Adopter { method, position, message: &call.name }));
            })
        });
    }
    found
}
