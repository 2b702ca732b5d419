//! Values that stand in the source.

use crate::code::{Arg, Call, Expr, Pass, Regex};
use crate::ruby::{Index, Kind, MethodDef, Node, Param, ParamKind};

const MAX_PER_METHOD: usize = 150;

/// The node as a value of ours, if it needs no variable.
pub fn closed(index: &Index, node: &Node, nesting: &[String]) -> Option<Expr> {
    closed_within(index, node, nesting, 6)
}

fn closed_within(index: &Index, node: &Node, nesting: &[String], depth: u32) -> Option<Expr> {
    let depth = depth.checked_sub(1)?;
    let inner = |node: &Node| closed_within(index, node, nesting, depth);
    Some(match &node.bare().kind {
        Kind::Nil => Expr::Nil,
        Kind::Bool(value) => Expr::Bool(*value),
        Kind::Int(value) => Expr::Int(*value),
        Kind::Float(value) => Expr::float(*value),
        Kind::Str(text) if !text.contains('\u{fffd}') => Expr::str(text),
        Kind::Sym(text) => Expr::sym(text),
        Kind::Regex(regex) => Expr::Regex(regex.clone()),
        Kind::Template(parts) => {
            Expr::Str(parts.iter().map(|part| Some(inner(part)?.text()?.to_owned())).collect::<Option<_>>()?)
        }
        Kind::RegexTemplate(parts, flags) => {
            let source = |part: &Node| match inner(part) {
                Some(Expr::Regex(regex)) => format!("(?:{})", regex.source),
                Some(Expr::Str(text)) => text,
                _ => "\\w+".into(),
            };
            Expr::Regex(Regex { source: parts.iter().map(source).collect(), flags: flags.clone() })
        }
        Kind::Array(items) if items.len() <= 200 => Expr::Array(items.iter().map(inner).collect::<Option<_>>()?),
        Kind::Hash(pairs) if pairs.len() <= 200 => {
            let pair =
                |pair: &Node| if let Kind::Pair(key, value) = &pair.kind { inner(key).zip(inner(value)) } else { None };
            Expr::Hash(pairs.iter().map(pair).collect::<Option<_>>()?)
        }
        Kind::Range { low: Some(low), high: Some(high), exclusive } => {
            Expr::Range { low: Box::new(inner(low)?), high: Box::new(inner(high)?), exclusive: *exclusive }
        }
        Kind::Const(path) => match index.constant_value(path, nesting) {
            Some((value, nesting)) => closed_within(index, value, nesting, depth)?,
            None => Expr::Const(
                index
                    .resolve(path, nesting)
                    .or_else(|| nesting.last().filter(|_| path == "described_class").cloned())?,
            ),
        },
        Kind::Call(call) if call.name == "described_class" => Expr::Const(nesting.last()?.clone()),
        Kind::Call(call) if call.name == "freeze" => inner(call.receiver.as_ref()?)?,
        Kind::Call(call) if call.block.is_none() => {
            let class = inner(call.receiver.as_ref()?).filter(|class| matches!(class, Expr::Const(_)))?;
            let mut args: Vec<Arg> =
                call.args.iter().map(|arg| inner(arg).map(Arg::positional)).collect::<Option<_>>()?;
            let Expr::Const(name) = &class else { return None };
            let callee = index
                .lookup(name, true, &call.name)
                .or_else(|| index.lookup(name, false, "initialize").filter(|_| call.name == "new"))?;
            let values: Vec<_> = by_parameter(
                &index.methods[callee],
                std::mem::take(&mut args).into_iter().map(|arg| Some(arg.value)).collect(),
            );
            Call::new(Some(class), &call.name, arguments(&index.methods[callee], values)).into()
        }
        _ => return None,
    })
}

/// Arguments as they are written, matched to the parameters that take them.
pub fn by_parameter(method: &MethodDef, mut written: Vec<Option<Expr>>) -> Vec<Option<Expr>> {
    use crate::ruby::ParamKind::{Forward, Keyword, KeywordRest, Positional, Rest};
    let params = &method.def.params;
    let mut keywords = match written.last() {
        Some(Some(Expr::Hash(pairs))) if params.iter().any(|param| matches!(param.kind, Keyword | KeywordRest)) => {
            pairs.clone()
        }
        _ => Vec::new(),
    };
    written.truncate(written.len() - usize::from(!keywords.is_empty()));
    let mut written = written.into_iter();
    let value = |param: &crate::ruby::Param| match param.kind {
        Positional => written.next().flatten(),
        Rest | Forward => written.by_ref().collect::<Option<_>>().map(Expr::Array),
        Keyword => keywords.iter().position(|(key, _)| key.text() == Some(&param.name)).map(|at| keywords.remove(at).1),
        KeywordRest => Some(Expr::Hash(std::mem::take(&mut keywords))),
        _ => None,
    };
    params.iter().map(value).collect()
}

/// One value for each parameter, as the arguments of a call. Those that are `None` or spread nothing are left out.
pub fn arguments(method: &MethodDef, values: Vec<Option<Expr>>) -> Vec<Arg> {
    use crate::ruby::ParamKind::{Block, Forward, Keyword, KeywordRest, Positional, Rest};
    let argument = |(at, (param, value)): (usize, (&crate::ruby::Param, Option<Expr>))| {
        // Ruby's syntax gives a setter one argument, whatever it takes.
        if param.kind == Rest && at == 0 && crate::code::is_setter(&method.name) {
            let value = match value? {
                Expr::Array(items) => items.into_iter().next()?,
                other => other,
            };
            return Some(Arg { name: parameter_name(method, at), ..Arg::positional(value) });
        }
        let pass = match (param.kind, value.as_ref()?) {
            (Positional, _) => Pass::Positional,
            (Rest | Forward, Expr::Array(items)) if !items.is_empty() => Pass::Splat,
            (Keyword, _) => Pass::Keyword,
            (KeywordRest, Expr::Hash(pairs)) if !pairs.is_empty() => Pass::KeywordSplat,
            (Rest | Forward | KeywordRest | Block, _) => return None,
        };
        Some(Arg { name: parameter_name(method, at), pass, value: value? })
    };
    method.def.params.iter().zip(values).enumerate().filter_map(argument).collect()
}

/// The default of a parameter, if it can be written at the call.
pub fn default_of(index: &Index, method: crate::ruby::MethodId, position: usize) -> Option<Expr> {
    let definition = &index.methods[method];
    closed(index, definition.def.params[position].default.as_ref()?, &definition.nesting)
}

pub fn parameter_name(method: &MethodDef, position: usize) -> String {
    let params = &method.def.params;
    let is_taken = |name: &str, among: &[Param]| among.iter().any(|param| param.name == name);
    let name = match (params[position].name.as_str(), params[position].kind) {
        ("", ParamKind::Rest) if !is_taken("arguments", params) => "arguments",
        ("", ParamKind::KeywordRest) if !is_taken("options", params) => "options",
        (name, _) => name,
    };
    if name.is_empty() || is_taken(name, &params[..position]) {
        format!("argument{}", position + 1)
    } else {
        name.into()
    }
}

/// The scalars and patterns of a value, however deep.
pub fn scalars(value: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    value.walk(&mut |part| found.extend((part.is_scalar() || matches!(part, Expr::Regex(_))).then(|| part.clone())));
    found
}

/// The wording of an error is left out, as no input is compared with it.
pub fn inside(index: &Index, method: &MethodDef) -> Vec<Expr> {
    fn collect(index: &Index, method: &MethodDef, node: &Node, found: &mut Vec<Expr>) {
        let is_message = node
            .call()
            .is_some_and(|call| matches!(call.name.as_str(), "raise" | "fail" | "warn" | "puts" | "require"));
        found.extend(dispatched(index, node));
        match closed(index, node, &method.nesting) {
            Some(value) => found.extend(scalars(&value).into_iter().take(40)),
            None if is_message => {}
            None => node.children().into_iter().for_each(|child| collect(index, method, child, found)),
        }
    }
    let mut found = Vec::new();
    method.body().into_iter().for_each(|body| collect(index, method, body, &mut found));
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|value| {
        !matches!(value, Expr::Nil | Expr::Bool(_))
            && value.text().is_none_or(|text| text.len() < 50 && text.matches(' ').count() < 4)
            && seen.insert(value.clone())
    });
    found.truncate(MAX_PER_METHOD);
    found
}

/// For a template such as `"visit_#{kind}"`, the endings that would make it the name of a method.
fn dispatched(index: &Index, node: &Node) -> Vec<Expr> {
    let Kind::Template(parts) = &node.kind else { return Vec::new() };
    let Some(start) = parts.first().and_then(Node::text).filter(|start| start.ends_with('_')) else {
        return Vec::new();
    };
    index.methods.iter().filter_map(|method| method.name.strip_prefix(start)).take(30).map(Expr::sym).collect()
}
