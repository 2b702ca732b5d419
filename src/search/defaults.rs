//! Spells out a default wherever a sibling passes that argument, so that one `subject` serves every context.

use super::knowledge::{Knowledge, parameter_name};
use super::{Purpose, Witness};
use crate::code::{Arg, Expr, Pass};
use crate::ruby::MethodId;

/// `leaves_out` says which contexts are about leaving an argument out.
pub fn spell_out(
    knowledge: &Knowledge,
    method: MethodId,
    witnesses: &mut [Witness],
    leaves_out: impl Fn(usize) -> bool,
) {
    let is_about_default = |witness: &Witness| matches!(witness.purpose, Purpose::Context(at) if leaves_out(at));
    // Where a context must leave an argument out, a lone sibling that passes it is the one to have its own `subject`.
    let fewest = 1 + usize::from(witnesses.iter().any(is_about_default));
    let mut open: Vec<&mut Witness> = witnesses.iter_mut().filter(|witness| !is_about_default(witness)).collect();
    let definition = &knowledge.index.methods[method];
    if !definition.is_constructor() || knowledge.lookup(&definition.owner, true, "new").is_none_or(|new| new == method)
    {
        align(knowledge, method, open.iter_mut().map(|witness| &mut witness.spelled.args).collect(), fewest);
    }
    let head =
        |receiver: &Option<Expr>| receiver.as_ref()?.call().map(|call| (call.receiver.clone(), call.name.clone()));
    let Some(usual) = open.first().and_then(|first| head(&first.spelled.receiver)) else { return };
    let (Some(Expr::Const(class)), name) = &usual else { return };
    let Some(constructor) = knowledge.lookup(class, true, name) else { return };
    let alike = open.into_iter().filter(|witness| head(&witness.spelled.receiver).as_ref() == Some(&usual));
    let lists = alike.filter_map(|witness| {
        if let Some(Expr::Call(call)) = &mut witness.spelled.receiver { Some(&mut call.args) } else { None }
    });
    align(knowledge, constructor, lists.collect(), 1);
}

fn align(knowledge: &Knowledge, method: MethodId, mut lists: Vec<&mut Vec<Arg>>, fewest: usize) {
    let definition = &knowledge.index.methods[method];
    let names: Vec<String> = (0..definition.def.params.len()).map(|at| parameter_name(definition, at)).collect();
    let positional = |args: &[Arg]| args.iter().filter(|arg| arg.pass == Pass::Positional).count();
    for (at, name) in names.iter().enumerate() {
        let Some((pass, before)) = lists.iter().find_map(|args| {
            args.iter().position(|arg| arg.name == *name).map(|found| (args[found].pass, positional(&args[..found])))
        }) else {
            continue;
        };
        let default = match pass {
            Pass::Splat => Some(Expr::Array(Vec::new())),
            Pass::KeywordSplat => Some(Expr::Hash(Vec::new())),
            _ => knowledge.default_of(method, at).filter(|default| super::cost::size(default) < 30),
        };
        let passers = lists.iter().filter(|args| args.iter().any(|arg| arg.name == *name)).count();
        let Some(value) = default.filter(|_| passers >= fewest) else { continue };
        for args in lists.iter_mut().filter(|args| args.iter().all(|arg| arg.name != *name)) {
            if pass != Pass::Positional || positional(args) == before {
                let place = args.iter().take_while(|arg| names[..at].contains(&arg.name)).count();
                args.insert(place, Arg { name: name.clone(), pass, value: value.clone() });
            }
        }
    }
}
