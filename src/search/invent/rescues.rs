//! Which error a `rescue` takes, whether it names that outright or by way of a list, a setting or an input.

use crate::code::Expr;
use crate::english::base_name;
use crate::ruby::{Arm, Kind, MethodDef, MethodId, Node};
use crate::search::knowledge::Knowledge;
use crate::search::program::Program;

const USUAL: &str = "StandardError";
const MAX_DEPTH: usize = 5;

pub(super) fn full_name(knowledge: &Knowledge, method: MethodId, path: &str) -> String {
    resolved(knowledge, &knowledge.index.methods[method].nesting, path)
}

fn resolved(knowledge: &Knowledge, nesting: &[String], path: &str) -> String {
    knowledge.index.resolve(path, nesting).unwrap_or(path.trim_start_matches("::").to_owned())
}

/// The full name of the first class that a `rescue` of the method takes. An input with no default may be any.
pub(super) fn rescued_class(knowledge: &Knowledge, method: MethodId, arm: &Arm) -> String {
    let definition = &knowledge.index.methods[method];
    let class = match arm.tests.first().map(|test| (test, test.constant())) {
        Some((_, Some(path))) => Some(full_name(knowledge, method, path)),
        Some((test, None)) => first_class(knowledge, definition, &definition.nesting, test, MAX_DEPTH),
        None => None,
    };
    let class = class.unwrap_or(USUAL.into());
    // These two are modules.
    class.strip_prefix("IO::Wait").map_or(class.clone(), |side| format!("IO::EAGAINWait{side}"))
}

/// The program with the class in each input that the `rescue` takes its errors from.
pub(super) fn with_class_given(program: &Program, arm: &Arm, class: &str) -> Program {
    let mut changed = program.clone();
    let (holder, value) = match arm.tests.first() {
        Some(Node { kind: Kind::Splat(Some(list)), .. }) => (&**list, Expr::Array(vec![Expr::constant(class)])),
        Some(test) => (test, Expr::constant(class)),
        None => return changed,
    };
    let reader = holder.call().filter(|call| call.is_on_self()).map(|call| call.name.as_str());
    let name = holder.variable().map(|name| name.trim_start_matches('@')).or(reader);
    let built = match &mut changed.receiver {
        Some(Expr::Call(call)) => &mut call.args[..],
        _ => &mut [],
    };
    let inputs = changed.args.iter_mut().chain(built).filter(|arg| Some(arg.name.as_str()) == name);
    inputs.for_each(|arg| arg.value = value.clone());
    changed
}

/// Follows variables, constants and the class's own methods to where they get their values.
fn first_class(
    knowledge: &Knowledge,
    from: &MethodDef,
    nesting: &[String],
    node: &Node,
    depth: usize,
) -> Option<String> {
    let (index, depth) = (knowledge.index, depth.checked_sub(1)?);
    let within = |method: &MethodDef, node: &Node| first_class(knowledge, method, &method.nesting, node, depth);
    let of_variable = |name: &str| {
        let is_beside =
            |it: &&MethodDef| if name.starts_with('@') { it.owner == from.owner } else { std::ptr::eq(*it, from) };
        let mut methods = index.methods.iter().filter(is_beside);
        methods.find_map(|method| values_of(method, name).into_iter().find_map(|value| within(method, value)))
    };
    let in_parts = || node.children().into_iter().find_map(|it| first_class(knowledge, from, nesting, it, depth + 1));
    match &node.kind {
        Kind::Const(path) => match index.constant_value(path, nesting).filter(|_| !is_class_name(path)) {
            Some((value, nesting)) => first_class(knowledge, from, nesting, value, depth),
            None => Some(resolved(knowledge, nesting, path)).filter(|class| is_error(knowledge, class)),
        },
        Kind::Var(name) => of_variable(name),
        Kind::Call(call) if call.is_on_self() && call.args.is_empty() => match index.callee(from, call) {
            Some(callee) => within(&index.methods[callee], index.methods[callee].body()?),
            None => of_variable(&format!("@{}", call.name)),
        },
        _ => in_parts(),
    }
}

/// What a method assigns to the variable, after the default of its parameter of that name.
fn values_of<'m>(method: &'m MethodDef, name: &str) -> Vec<&'m Node> {
    let params = method.def.params.iter().filter(|param| param.name == name);
    let mut values: Vec<&Node> = params.filter_map(|param| param.default.as_ref()).collect();
    method.body().into_iter().for_each(|body| {
        body.each_write(&mut |write| values.extend((write.target.variable() == Some(name)).then_some(write.value)))
    });
    values
}

fn is_class_name(path: &str) -> bool {
    base_name(path).contains(char::is_lowercase)
}

/// A class of the project's may only be the one that holds the list.
fn is_error(knowledge: &Knowledge, class: &str) -> bool {
    match knowledge.classes.get(class) {
        Some(facts) => facts.ancestors.iter().any(|it| it == "Exception"),
        None => is_class_name(class) || class.starts_with("Errno::"),
    }
}
