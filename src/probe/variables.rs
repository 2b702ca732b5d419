//! What the source says of the variables that may outlive an example.

use super::settings::{record, strings, takes_nothing};
use crate::code::Expr;
use crate::ruby::{Call, Index, Kind, MethodDef, Node, Write};
use std::collections::BTreeSet;

/// Where Ruby's `Singleton` keeps its instance.
const SINGLETON: &str = "@singleton__instance__";

/// The class methods that fill a variable on first use: last of all, or the one of their own name.
pub fn warm_up(index: &Index) -> Expr {
    let fills = |node: &Node| matches!(&node.kind, Kind::Assign { target, operator, .. } if operator == "||" && target.variable().is_some_and(|name| name.starts_with('@')));
    let memoizes = |method: &&MethodDef| {
        index.is_on_module(method)
            && takes_nothing(method)
            && method.body().map(Node::statements).is_some_and(|lines| {
                let own = format!("@{}", method.name);
                lines.last().is_some_and(fills) || lines.iter().any(|line| fills(line) && line.assigns(&own))
            })
    };
    let lazy =
        index.methods.iter().filter(|method| index.is_on_module(method) && is_lazy_reader(method)).flat_map(|method| {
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
        Kind::Call(call) => call.is_on_self() && call.name.strip_suffix('=') == Some(&method.name),
        _ => node.writes().iter().any(|write| write.operator.is_empty() && is_own(write.target)),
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
    (then.any(&returns) && body.any(&|node| node.assigns(name))).then_some(name)
}

/// The variables that the source writes, those that it fills on first use, the tables that it fills so,
/// the collections that it adds to, the tables that are both, its stores, the variables that it renews, and its counters.
/// Ruby does not list private constants, so those are named too.
pub fn state(index: &Index) -> Expr {
    let (mut names, mut memos, mut caches) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    // A table that is also written outright holds more than could be worked out again.
    let (mut registries, mut lists) = (BTreeSet::new(), BTreeSet::new());
    let is_thread = |call: &Call| call.receiver.as_ref().and_then(Node::call).is_some_and(|it| it.name == "current");
    let mut fillings = Vec::new();
    for file in &index.files {
        file.root.each_write(&mut |Write { target, operator, value }| {
            let variable = target.variable().filter(|name| {
                name.starts_with(['@', '$']) && crate::code::is_identifier(name.trim_start_matches(['@', '$']))
            });
            names.extend(variable.map(str::to_owned));
            if operator == "||" {
                memos.extend(variable.map(str::to_owned));
                let table = target.call().filter(|call| call.name == "[]").and_then(|call| call.receiver.as_ref());
                // An empty list is put there to be added to.
                let is_list = is_empty_list(value);
                lists.extend(variable.filter(|_| is_list).map(str::to_owned));
                caches.extend(table.filter(|_| !is_list).into_iter().flat_map(table_names));
            }
        });
        file.root.walk(&mut |node| match &node.kind {
            Kind::Var(name) if super::is_restorable(name) => _ = names.insert(name.clone()),
            Kind::If { test, then, otherwise } => {
                let (asked, is_negated) = presence(test);
                let Some(absent) = (if is_negated { then } else { otherwise }) else { return };
                memos.extend(asked.variable().filter(|name| fills(absent, name)).map(str::to_owned));
                fillings.extend(entry_filled(asked, absent));
            }
            Kind::Call(call) if call.name == "fetch" => {
                fillings.extend(call.literal_block().and_then(|(_, body)| filling(call, body?)))
            }
            Kind::Call(call) if call.name.contains("attr") => {
                names.extend(call.args.iter().filter_map(Node::text).map(|name| format!("@{name}")))
            }
            Kind::Call(call) if fillings.iter().any(|it| std::ptr::eq(*it, &**call)) => {
                caches.extend(call.receiver.iter().flat_map(table_names))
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
    memos.extend(asked_after(index).into_iter().map(str::to_owned));
    memos.extend(index.methods.iter().filter_map(returned_once_set).map(str::to_owned));
    let lazy = index.methods.iter().filter(|method| method.def.params.is_empty() && is_lazy_reader(method));
    memos.extend(lazy.map(|method| format!("@{}", method.name)));
    for list in [&mut names, &mut memos] {
        list.extend(singletons(index).next().map(|_| SINGLETON.to_owned()));
    }
    let list = |names: &BTreeSet<String>| strings(names.iter().map(String::as_str));
    let (caches, stocked) = (&caches - &registries, &caches & &registries);
    registries.extend(lists);
    record([
        ("names", list(&names)),
        ("private_constants", list(&index.private_constants)),
        ("memos", list(&memos)),
        ("caches", list(&caches)),
        ("registries", list(&registries)),
        ("stocked", list(&stocked)),
        ("stores", list(&stores(index))),
        ("renewed", list(&renewed(index))),
        ("counters", list(&counters(index))),
        ("written", list(&written(index))),
    ])
}

fn is_empty_list(value: &Node) -> bool {
    match &value.bare().kind {
        Kind::Array(items) => items.is_empty(),
        Kind::Call(call) => {
            let class = call.receiver.as_ref().and_then(Node::constant).map(|it| it.trim_start_matches("::"));
            matches!(class, Some("Set" | "Array")) && matches!(call.name.as_str(), "new" | "[]") && call.args.is_empty()
        }
        _ => false,
    }
}

/// `return @x if defined?(@x)`, in a method that no argument can steer. One that only asks may be asking after a setting.
fn asked_after(index: &Index) -> Vec<&str> {
    let assigns = |method: &MethodDef, name| method.body().is_some_and(|body| body.any(&|node| node.assigns(name)));
    let (plain, steered): (Vec<_>, Vec<_>) = index.methods.iter().partition(|method| method.def.params.is_empty());
    let mut found = Vec::new();
    for (method, body) in plain.into_iter().filter_map(|method| Some((method, method.body()?))) {
        let is_setting = |name| steered.iter().any(|other| other.owner == method.owner && assigns(other, name));
        body.walk(&mut |node| {
            if let Kind::Defined(inner) = &node.kind {
                found.extend(inner.variable().filter(|name| assigns(method, *name) || !is_setting(*name)))
            }
        });
    }
    found
}

/// A variable for each writer that a method calls on another object.
fn written(index: &Index) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for body in index.methods.iter().filter_map(MethodDef::body) {
        body.walk(&mut |node| {
            let targets = node.writes().into_iter().filter_map(|write| write.target.call());
            let calls = node.call().filter(|call| call.name.ends_with('=')).into_iter().chain(targets);
            let names = calls.filter(|call| !call.is_on_self()).map(|call| call.name.trim_end_matches('='));
            found.extend(names.filter(|name| crate::code::is_identifier(name)).map(|name| format!("@{name}")));
        });
    }
    found
}

/// The tables that give each key an empty container of its own. What is put there cannot be worked out again.
fn stores(index: &Index) -> BTreeSet<String> {
    let is_container = |node: &Node| match &node.bare().kind {
        Kind::Array(items) | Kind::Hash(items) => items.is_empty(),
        Kind::Call(call) => call.name == "new" && call.args.is_empty(),
        _ => false,
    };
    let fills_itself = |table: &Node| {
        let line = table.call().filter(|it| it.name == "new").and_then(|it| it.literal_block()?.1?.statements().last());
        line.and_then(Node::call).is_some_and(|it| it.name == "[]=" && it.args.last().is_some_and(is_container))
    };
    let mut names = BTreeSet::new();
    for file in &index.files {
        file.root.each_write(&mut |Write { target, operator, value }| {
            let entry = target.call().filter(|it| it.name == "[]" && operator == "||" && is_container(value));
            let table = entry.and_then(|it| it.receiver.as_ref()).or(fills_itself(value).then_some(target));
            names.extend(table.into_iter().flat_map(table_names));
        });
    }
    names
}

/// The variables that are only ever given nil, or a new object which no input goes into.
fn renewed(index: &Index) -> BTreeSet<String> {
    let (mut renewed, mut others) = (BTreeSet::new(), BTreeSet::new());
    for file in &index.files {
        file.root.each_write(&mut |Write { target, value, .. }| {
            let made = value.call().filter(|it| it.name == "new" && it.args.is_empty() && it.block.is_none());
            let is_new = made.is_some_and(|it| it.receiver.as_ref().and_then(Node::constant).is_some());
            let name = target.variable().filter(|name| name.starts_with('@')).map(str::to_owned);
            if is_new { renewed.extend(name) } else { others.extend(name.filter(|_| !matches!(value.kind, Kind::Nil))) }
        });
    }
    &renewed - &others
}

/// What a test asks the presence of, and whether it holds where that is absent.
fn presence(test: &Node) -> (&Node, bool) {
    let negated = test.call().filter(|call| matches!(call.name.as_str(), "!" | "nil?"));
    match (&test.bare().kind, negated.and_then(|call| call.receiver.as_ref())) {
        (Kind::Defined(inner), _) => (inner, false),
        (_, Some(inner)) => {
            let (asked, is_negated) = presence(inner);
            (asked, !is_negated)
        }
        _ => (test, false),
    }
}

/// A flag is no memo: the code goes another way once it is up.
fn fills(arm: &Node, name: &str) -> bool {
    let sets = |Write { target, value, .. }: &Write| {
        target.variable() == Some(name) && !matches!(value.kind, Kind::Bool(_)) && locals(value).is_empty()
    };
    name.starts_with('@') && arm.any(&|node| node.writes().iter().any(sets))
}

/// The call in `table[key] = load(key) unless table.key?(key)`, where the value follows from the key alone.
fn entry_filled<'a>(asked: &Node, arm: &'a Node) -> Option<&'a Call> {
    let asking = asked.call().filter(|it| matches!(it.name.as_str(), "[]" | "key?" | "has_key?" | "include?"))?;
    filling(asking, arm)
}

/// The call in `arm` that stores in the table which was asked, if the value follows from the key alone.
fn filling<'a>(asking: &Call, arm: &'a Node) -> Option<&'a Call> {
    let tables = |call: &Call| call.receiver.as_ref().map(table_names);
    let follows = |call: &&Call| match &call.args[..] {
        [key, value] => !locals(value).is_empty() && locals(value).is_subset(&locals(key)),
        _ => false,
    };
    let mut calls = arm.statements().iter().filter_map(Node::call);
    calls.find(|call| call.name == "[]=" && tables(call) == tables(asking)).filter(follows)
}

fn locals(node: &Node) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    node.walk(&mut |inner| names.extend(inner.variable().filter(|name| !name.starts_with(['@', '$']))));
    names
}

/// The variables that go up by one, and never by more or down.
fn counters(index: &Index) -> BTreeSet<String> {
    let (mut counted, mut others) = (BTreeSet::new(), BTreeSet::new());
    for file in &index.files {
        file.root.each_write(&mut |Write { target, operator, value }| {
            let Some(name) = target.variable().filter(|name| name.starts_with('@')) else { return };
            let on_itself = value.call().filter(|it| it.receiver.as_ref().and_then(Node::variable) == Some(name));
            let (step, by) = on_itself.map_or((operator, Some(value)), |call| (&call.name, call.args.first()));
            match (step, by.map(|it| &it.kind)) {
                ("+", Some(Kind::Int(1))) | ("succ" | "next", None) => counted.insert(name.to_owned()),
                ("+" | "-" | "pred", _) => others.insert(name.to_owned()),
                _ => false,
            };
        });
    }
    &counted - &others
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
