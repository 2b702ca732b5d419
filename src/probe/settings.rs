//! What the agent is told of a project before it loads it, all read from the source.

use crate::code::Expr;
use crate::discover::Assumed;
use crate::english::is_among;
use crate::ruby::{Index, Kind, MethodDef, Node, ParamKind, Write};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The one thing that a service or a job is for, which no one calls to have a look at it.
const ACTIONS: &str = "call perform execute run";
/// These change something whoever is sent them.
const LASTING: &str = "save destroy update_all delete_all destroy_all update_column update_columns perform_later \
    perform_async deliver_now deliver_later";
const MUTATORS: &str = "<< push pop shift unshift delete delete_at delete_if clear concat replace insert store update write read close \
    rewind gets next puts print add prepend append freeze call each scan_until skip getch";

pub fn strings<'a>(items: impl IntoIterator<Item = &'a str>) -> Expr {
    Expr::Array(items.into_iter().map(Expr::str).collect())
}

pub fn record<const N: usize>(fields: [(&str, Expr); N]) -> Expr {
    Expr::Hash(fields.into_iter().map(|(name, value)| (Expr::sym(name), value)).collect())
}

/// Each file's path, with the classes that it opens.
pub fn files(index: &Index) -> Expr {
    let mut classes = vec![Vec::new(); index.files.len()];
    index
        .classes
        .iter()
        .for_each(|(name, class)| class.files.iter().for_each(|file| classes[*file].push(name.as_str())));
    Expr::Array(
        index
            .files
            .iter()
            .zip(classes)
            .map(|(file, classes)| Expr::Array(vec![Expr::str(&file.path), strings(classes)]))
            .collect(),
    )
}

pub fn stubbed(stubs: &[crate::rules::Stub]) -> Expr {
    let methods = stubs.iter().map(|it| vec![Expr::str(&it.class), Expr::sym(&it.method), Expr::Bool(it.on_class)]);
    Expr::Array(methods.map(Expr::Array).collect())
}

/// Each feature with its signs, or with nil if it counts as missing whatever they say, and whether it is a guess.
pub fn assumed(libraries: &[Assumed]) -> Expr {
    let signs = |it: &Assumed| if it.is_hidden() { Expr::Nil } else { strings(it.signs.iter().map(String::as_str)) };
    let row = |it: &Assumed| Expr::Array(vec![Expr::str(&it.feature), signs(it), Expr::Bool(it.is_guess)]);
    Expr::Array(libraries.iter().map(row).collect())
}

pub fn constructors(index: &Index) -> Expr {
    Expr::Array(
        (0..index.methods.len())
            .filter(|id| index.methods[*id].is_constructor())
            .map(|id| Expr::Int(id as i64))
            .collect(),
    )
}

/// The classes that the code tests a value for, and that it does not define.
pub fn tested_classes(index: &Index) -> Expr {
    let mut paths = BTreeSet::new();
    for method in &index.methods {
        let mut tests: Vec<&Node> = Vec::new();
        method.body().into_iter().for_each(|body| {
            body.walk(&mut |node| match &node.kind {
                Kind::Case(case) => tests.extend(case.arms.iter().flat_map(|arm| &arm.tests)),
                Kind::Begin(begin) => tests.extend(begin.rescues.iter().flat_map(|arm| &arm.tests)),
                Kind::Call(call) if call.name == "===" => tests.extend(&call.receiver),
                Kind::Call(call) if is_among("is_a? kind_of? instance_of?", &call.name) => tests.extend(&call.args),
                _ => {}
            })
        });
        let foreign =
            tests.into_iter().filter_map(Node::constant).filter(|it| index.resolve(it, &method.nesting).is_none());
        paths.extend(foreign.map(|path| path.trim_start_matches("::")));
    }
    strings(paths)
}

pub fn takes_nothing(method: &MethodDef) -> bool {
    method
        .def
        .params
        .iter()
        .all(|param| param.default.is_some() || !matches!(param.kind, ParamKind::Positional | ParamKind::Keyword))
}

/// The places of the methods that can be read without changing their object.
pub fn pure(index: &Index, root: &Path) -> Expr {
    let methods = index
        .methods
        .iter()
        .filter(|method| !method.name.ends_with('!') && !is_among(ACTIONS, &method.name))
        .filter(|method| takes_nothing(method) && is_pure(index, method, 2));
    Expr::Array(
        methods
            .map(|method| Expr::Str(format!("{}:{}", root.join(&index.files[method.file].path).display(), method.line)))
            .collect(),
    )
}

pub fn is_pure(index: &Index, method: &MethodDef, depth: u32) -> bool {
    let own = format!("@{}", method.name.trim_end_matches('?'));
    let is_state = |node: &Node| {
        node.variable().is_some_and(|name| name.starts_with(['@', '$']))
            || node.call().is_some_and(|call| call.is_on_self() && call.args.is_empty())
            || matches!(node.kind, Kind::SelfRef | Kind::Const(_))
            || node
                .call()
                .and_then(|call| call.receiver.as_ref())
                .is_some_and(|inner| inner.variable().is_none_or(|name| name.starts_with('@')))
    };
    let is_change = |&Write { target, operator, .. }: &Write| {
        is_state(target)
            && (operator != "||" || target.variable().is_none())
            && !(operator.is_empty() && target.variable().is_some_and(|name| name == own || name.contains("string")))
    };
    let changes = |node: &Node| match &node.kind {
        Kind::Yield(_) => true,
        Kind::Call(call) => {
            let mutates = call.name.ends_with('!') && call.name != "!"
                || MUTATORS.split_whitespace().any(|name| name == call.name && name != "each")
                || call.name == "[]="
                || call.name.ends_with('=') && call.dotted;
            let callee = || index.callee(method, call).filter(|_| call.is_on_self() && depth > 0);
            is_among(LASTING, call.name.trim_end_matches('!'))
                || mutates && call.receiver.as_ref().is_none_or(is_state)
                || callee().is_some_and(|id| !is_pure(index, &index.methods[id], depth - 1))
        }
        _ => node.writes().iter().any(is_change),
    };
    method.body().is_some_and(|body| !body.any(&changes))
}

/// For each file that gives a method of another file a new body: the file, the other file and the method.
pub fn replacements(index: &Index) -> Expr {
    let mut found = BTreeMap::new();
    let text = |method: &MethodDef| index.files[method.file].slice(method.start, method.end);
    for method in &index.methods {
        let is_twin = |other: &&MethodDef| {
            other.file != method.file
                && (&other.owner, other.on_class) == (&method.owner, method.on_class)
                && text(other) != text(method)
        };
        for twin in index.methods_named(&method.name).iter().map(|id| &index.methods[*id]).filter(is_twin) {
            found.entry((method.file, twin.file)).or_insert_with(|| method.full_label());
        }
    }
    let row =
        |((file, other), label)| Expr::Array(vec![Expr::Int(file as i64), Expr::Int(other as i64), Expr::Str(label)]);
    Expr::Array(found.into_iter().map(row).collect())
}
