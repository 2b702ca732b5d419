//! What the agent is told of a project before it loads it, all read from the source.

use crate::code::Expr;
use crate::discover::Assumed;
use crate::ruby::{Call, Index, Kind, MethodDef, Node, ParamKind};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const MUTATORS: &str = "<< push pop shift unshift delete delete_at delete_if clear concat replace insert store update write read close \
    rewind gets next puts print add prepend append freeze call each scan_until skip getch";

/// Where Ruby's `Singleton` keeps its instance.
const SINGLETON: &str = "@singleton__instance__";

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

/// Each feature with its signs, or with nil if it counts as missing whatever they say.
pub fn assumed(libraries: &[Assumed]) -> Expr {
    let signs = |it: &Assumed| if it.is_hidden() { Expr::Nil } else { strings(it.signs.iter().map(String::as_str)) };
    let row = |it: &Assumed| Expr::Array(vec![Expr::str(it.feature), signs(it)]);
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

fn takes_nothing(method: &MethodDef) -> bool {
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
        .filter(|method| takes_nothing(method) && !method.name.ends_with('!') && is_pure(index, method, 2));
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
    let changes = |node: &Node| match &node.kind {
        Kind::Assign { target, operator, .. } => {
            is_state(target)
                && (operator != "||" || target.variable().is_none())
                && !(operator.is_empty()
                    && target.variable().is_some_and(|name| name == own || name.contains("string")))
        }
        Kind::Yield(_) => true,
        Kind::Call(call) => {
            let mutates = call.name.ends_with('!') && call.name != "!"
                || MUTATORS.split_whitespace().any(|name| name == call.name && name != "each")
                || call.name == "[]="
                || call.name.ends_with('=') && call.dotted;
            let callee = || index.callee(method, call).filter(|_| call.is_on_self() && depth > 0);
            mutates && call.receiver.as_ref().is_none_or(is_state)
                || callee().is_some_and(|id| !is_pure(index, &index.methods[id], depth - 1))
        }
        _ => false,
    };
    method.body().is_some_and(|body| !body.any(&changes))
}

/// The class methods that only fill a variable on first use.
pub fn warm_up(index: &Index) -> Expr {
    let fills = |node: &Node| matches!(&node.kind, Kind::Assign { target, operator, .. } if operator == "||" && target.variable().is_some_and(|name| name.starts_with('@')));
    let memoizes = |method: &&MethodDef| {
        method.on_class
            && takes_nothing(method)
            && method.body().is_some_and(|body| body.statements().last().is_some_and(fills))
    };
    let lazy = index.methods.iter().filter(|method| method.on_class && is_lazy_reader(method)).flat_map(|method| {
        let heirs = index.classes.keys().filter(|class| index.ancestors(class).contains(&method.owner.as_str()));
        heirs.map(|class| strings([class.as_str(), &method.name]))
    });
    let memos = index.methods.iter().filter(memoizes).map(|method| strings([method.owner.as_str(), &method.name]));
    Expr::Array(memos.chain(lazy).chain(singletons(index).map(|class| strings([class, "instance"]))).collect())
}

fn singletons(index: &Index) -> impl Iterator<Item = &str> {
    let is_it = |module: &String| module.trim_start_matches("::") == "Singleton";
    index.classes.iter().filter(move |(_, class)| class.includes.iter().any(is_it)).map(|(name, _)| name.as_str())
}

/// It tests the variable of its own name before it sets that, as in `@table = load unless @table`.
fn is_lazy_reader(method: &MethodDef) -> bool {
    let own = format!("@{}", method.name);
    let is_own = |node: &Node| node.variable() == Some(&own);
    let tests = |node: &Node| matches!(&node.kind, Kind::If { test, .. } if test.any(&is_own));
    let sets = |node: &Node| match &node.kind {
        Kind::Assign { target, operator, .. } => operator.is_empty() && is_own(target),
        Kind::Call(call) => call.is_on_self() && call.name.strip_suffix('=') == Some(&method.name),
        _ => false,
    };
    takes_nothing(method) && method.body().is_some_and(|body| body.any(&tests) && body.any(&sets))
}

/// The variable in `return @x if @x`, where that opens a method which no argument can steer, and which sets it.
fn returned_once_set(method: &MethodDef) -> Option<&str> {
    let body = method.body().filter(|_| method.def.params.is_empty())?;
    let Kind::If { test, then: Some(then), .. } = &body.statements().first()?.kind else { return None };
    let name = test.bare().variable().filter(|name| name.starts_with('@'))?;
    let is_it = |node: &Node| node.variable() == Some(name);
    let returns = |node: &Node| matches!(&node.kind, Kind::Return(values) if values.iter().any(is_it));
    let sets = |node: &Node| matches!(&node.kind, Kind::Assign { target, .. } if is_it(target));
    (then.any(&returns) && body.any(&sets)).then_some(name)
}

/// The variables that the source writes, those that it fills on first use, the tables that it fills so,
/// and the collections that it adds to.
pub fn state(index: &Index) -> Expr {
    let (mut names, mut memos, mut caches) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    // A table that is also written outright holds more than could be worked out again.
    let (mut registries, mut lists) = (BTreeSet::new(), BTreeSet::new());
    let is_thread = |call: &Call| call.receiver.as_ref().and_then(Node::call).is_some_and(|it| it.name == "current");
    for file in &index.files {
        file.root.walk(&mut |node| match &node.kind {
            Kind::Assign { target, operator, value } => {
                let variable = target.variable().filter(|name| {
                    name.starts_with(['@', '$']) && crate::code::is_identifier(name.trim_start_matches(['@', '$']))
                });
                names.extend(variable.map(str::to_owned));
                if operator == "||" {
                    memos.extend(variable.map(str::to_owned));
                    let table = target.call().filter(|call| call.name == "[]").and_then(|call| call.receiver.as_ref());
                    // An empty list is put there to be added to.
                    let is_list = matches!(&value.bare().kind, Kind::Array(items) if items.is_empty());
                    lists.extend(variable.filter(|_| is_list).map(str::to_owned));
                    caches.extend(table.filter(|_| !is_list).into_iter().flat_map(table_names));
                }
            }
            Kind::Call(call) if call.name.contains("attr") => {
                names.extend(call.args.iter().filter_map(Node::text).map(|name| format!("@{name}")))
            }
            Kind::Call(call) if call.name == "[]=" && !is_thread(call) => {
                registries.extend(call.receiver.iter().flat_map(table_names))
            }
            Kind::Call(call) if matches!(call.name.as_str(), "[]=" | "[]") && is_thread(call) => {
                names.extend(call.args.first().into_iter().flat_map(|key| texts_of(index, key)));
            }
            _ => {}
        });
    }
    // `return @x if defined?(@x)`, in a method that no argument can steer.
    for body in index.methods.iter().filter(|method| method.def.params.is_empty()).filter_map(MethodDef::body) {
        body.walk(&mut |node| {
            if let Kind::Defined(inner) = &node.kind {
                memos.extend(inner.variable().map(str::to_owned))
            }
        });
    }
    memos.extend(index.methods.iter().filter_map(returned_once_set).map(str::to_owned));
    let lazy = index.methods.iter().filter(|method| method.def.params.is_empty() && is_lazy_reader(method));
    memos.extend(lazy.map(|method| format!("@{}", method.name)));
    for list in [&mut names, &mut memos] {
        list.extend(singletons(index).next().map(|_| SINGLETON.to_owned()));
    }
    let list = |names: &BTreeSet<String>| strings(names.iter().map(String::as_str));
    let caches = &caches - &registries;
    registries.extend(lists);
    record([
        ("names", list(&names)),
        ("memos", list(&memos)),
        ("caches", list(&caches)),
        ("registries", list(&registries)),
    ])
}

/// The text of a literal, or of each constant that has the node's name.
fn texts_of(index: &Index, node: &Node) -> Vec<String> {
    let name = node.constant().map(crate::english::base_name);
    let constants = index.constants.keys().filter(|path| Some(crate::english::base_name(path)) == name);
    let values = constants.filter_map(|path| Some(index.constant_value(path, &[])?.0));
    values.chain([node]).filter_map(Node::text).map(str::to_owned).collect()
}

fn table_names(table: &Node) -> Vec<String> {
    match &table.bare().kind {
        Kind::Var(name) => vec![name.clone()],
        Kind::Const(path) => vec![crate::english::base_name(path).to_owned()],
        Kind::Call(call) => vec![format!("@{}", call.name), format!("@@{}", call.name)],
        _ => Vec::new(),
    }
}

/// The environment variables that the source reads by name.
pub fn environment_names(index: &Index) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in &index.files {
        file.root.walk(&mut |node| {
            if let Kind::Call(call) = &node.kind
                && call
                    .receiver
                    .as_ref()
                    .and_then(Node::constant)
                    .is_some_and(|path| path.trim_start_matches("::") == "ENV")
            {
                names.extend(call.args.first().and_then(Node::text).map(str::to_owned));
            }
        });
    }
    names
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
