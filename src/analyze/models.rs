//! How a value is set up: as a record's attribute, by an action, or as plain data. And which classes are services.

use crate::english::{self, camel_case};
use crate::metadata::{Setup, SetupKind};
use crate::ruby::{Call, Index, Kind, MethodDef, Node};
use crate::rules::Stub;

pub fn is_model(index: &Index, class: &str) -> bool {
    index
        .ancestors(class)
        .iter()
        .any(|name| matches!(*name, "ActiveRecord::Base" | "ApplicationRecord" | "Sequel::Model"))
}

pub fn action() -> Setup {
    Setup { kind: SetupKind::Action, ..Setup::default() }
}

fn model(class: &str) -> Setup {
    Setup { kind: SetupKind::Model, class: Some(class.to_owned()), ..Setup::default() }
}

pub fn parameter_setup(index: &Index, name: &str) -> Setup {
    let class = camel_case(name);
    if is_model(index, &class) { model(&class) } else { Setup::default() }
}

/// `name` is a reader or an instance variable of the method's class, or empty for the object itself.
pub fn reader_setup(index: &Index, method: &MethodDef, name: &str) -> Setup {
    if matches!(name, "session" | "cookies" | "current_user") {
        return action();
    }
    if !method.on_class && is_model(index, &method.owner) {
        return model(&method.owner);
    }
    let assigns = |node: &Node| node.assigns(&format!("@{name}"));
    let siblings =
        index.classes.get(&method.owner).into_iter().flat_map(|class| &class.methods).map(|id| &index.methods[*id]);
    let mut bang_methods = siblings.filter(|sibling| sibling.name.ends_with('!')).filter_map(MethodDef::body);
    if bang_methods.any(|body| body.any(&assigns)) { action() } else { parameter_setup(index, name) }
}

/// The class behind `Gateway.charge`, `Gateway.new.charge` or `gateway.charge`, if it does I/O or is named as a service.
pub fn service_called(index: &Index, from: &MethodDef, call: &Call) -> Option<String> {
    let receiver = call.receiver.as_ref()?;
    let built = receiver.call().filter(|inner| inner.name == "new").and_then(|inner| inner.receiver.as_ref());
    let path = match built.unwrap_or(receiver).constant() {
        Some(path) => path.to_owned(),
        None => camel_case(receiver.variable()?.trim_start_matches('@')),
    };
    let known = index.resolve(&path, &from.nesting);
    let by_name = ["Service", "Gateway", "Client"].iter().any(|suffix| english::base_name(&path).ends_with(suffix));
    let is_service = match &known {
        Some(class) => *class != from.owner && (by_name || uses_network(index, class)),
        None => by_name && built.unwrap_or(receiver).constant().is_some(),
    };
    (is_service && call.name != "new").then(|| known.unwrap_or(path))
}

/// Whether a call is to the stubbed method. A variable or a reader is taken for the class whose name ends as its does.
pub fn is_answered_by(index: &Index, from: &MethodDef, call: &Call, stub: &Stub) -> bool {
    let Some(receiver) = call.receiver.as_ref().filter(|_| call.name == stub.method) else { return false };
    let built = receiver.call().filter(|inner| inner.name == "new").and_then(|inner| inner.receiver.as_ref());
    match built.unwrap_or(receiver).constant() {
        Some(path) => {
            let class = index.resolve(path, &from.nesting).unwrap_or_else(|| path.trim_start_matches("::").to_owned());
            class == stub.class && stub.on_class == built.is_none()
        }
        None => {
            let name = receiver.variable().or_else(|| Some(&receiver.call()?.name));
            !stub.on_class && name.is_some_and(|name| stub.class.ends_with(&camel_case(name.trim_start_matches('@'))))
        }
    }
}

fn uses_network(index: &Index, class: &str) -> bool {
    const NETWORK: [&str; 7] = ["Net::", "Faraday", "HTTParty", "RestClient", "Excon", "TCPSocket", "Typhoeus"];
    let names_network = |node: &Node| matches!(&node.kind, Kind::Const(path) if NETWORK.iter().any(|name| path.trim_start_matches("::").starts_with(name)));
    let methods = index.classes.get(class).map_or(&[][..], |class| &class.methods);
    methods.len() <= 30
        && methods.iter().filter_map(|id| index.methods[*id].body()).any(|body| body.any(&names_network))
}
