//! A class may only fill in the private hooks of a method that it inherits. That method is then described for it too.

use super::owners::Owners;
use crate::ruby::{Call, Index, Kind, MethodDef, MethodId, Node, Param, ParamKind};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A hook, and the names of what it is called with.
type Hook = (MethodId, Vec<String>);

/// Adds those methods to the index, for each class that `is_wanted`. No look-up finds them.
pub fn inherit(index: &mut Index, is_wanted: impl Fn(&Index, &str) -> bool) {
    let owners = super::owners(index);
    let classes = index.classes.iter().filter(|(name, class)| !class.is_module && is_wanted(index, name));
    let templates = classes.flat_map(|(name, _)| templates(index, name, &owners));
    let methods: Vec<MethodDef> = templates.map(|(template, hooks)| definition(index, template, &hooks)).collect();
    index.methods.extend(methods);
}

/// The hooks that such a method stands for. Any other has none.
pub fn hooks(index: &Index, method: &MethodDef) -> Vec<MethodId> {
    let statements = method.body().filter(|_| method.inherited.is_some()).map(Node::statements).unwrap_or_default();
    statements.iter().filter_map(|node| index.callee(method, node.call()?)).collect()
}

/// Each hook that no method of the class's own leads to, under the inherited method that is fewest calls away.
fn templates(index: &Index, class: &str, owners: &Owners) -> BTreeMap<MethodId, Vec<Hook>> {
    let is_hook = |id: MethodId| {
        let method = &index.methods[id];
        method.owner == class && !method.on_class && !method.is_described() && !owners.contains_key(&id)
    };
    let mut found: BTreeMap<MethodId, Vec<Hook>> = BTreeMap::new();
    if !index.classes[class].methods.iter().any(|id| is_hook(*id)) {
        return found;
    }
    let is_offered = |id: &MethodId| {
        let method = &index.methods[*id];
        method.is_described() && !method.is_fallback() && index.lookup(class, false, &method.name) == Some(*id)
    };
    let above = index.ancestors(class).into_iter().skip(1).filter_map(|name| index.classes.get(name));
    let mut pending: VecDeque<(MethodId, MethodId)> =
        above.flat_map(|it| &it.methods).copied().filter(is_offered).map(|id| (id, id)).collect();
    let mut seen: BTreeSet<MethodId> = pending.iter().map(|(id, _)| *id).collect();
    while let Some((caller, template)) = pending.pop_front() {
        index.methods[caller].body().into_iter().for_each(|body| {
            body.walk(&mut |node| {
                let Some(call) = node.call().filter(|call| call.is_on_self()) else { return };
                let Some(callee) = index.lookup(class, false, &call.name).filter(|id| seen.insert(*id)) else { return };
                let file = found.get(&template).map(|hooks| index.methods[hooks[0].0].file);
                if is_hook(callee) && file.is_none_or(|file| file == index.methods[callee].file) {
                    let given = (caller == template).then_some((&index.methods[template], call));
                    found.entry(template).or_default().push((callee, arguments(&index.methods[callee], given)));
                } else if index.methods[callee].owner != class {
                    pending.push_back((callee, template));
                }
            })
        });
    }
    found
}

/// The name of the template's parameter where the hook is handed one, and else that of the hook's own.
fn arguments(hook: &MethodDef, given: Option<(&MethodDef, &Call)>) -> Vec<String> {
    let handed = |at: usize| {
        let (template, call) = given?;
        call.args.get(at)?.variable().filter(|name| template.def.params.iter().any(|param| param.name == *name))
    };
    let positional = hook.def.params.iter().take_while(|param| param.kind == ParamKind::Positional);
    positional.enumerate().map(|(at, param)| handed(at).unwrap_or(&param.name).to_owned()).collect()
}

fn definition(index: &Index, template: MethodId, hooks: &[Hook]) -> MethodDef {
    let (above, first) = (&index.methods[template], &index.methods[hooks[0].0]);
    let node = |kind: Kind| Node { kind, start: 0, end: 0, line: first.line };
    let call = |(hook, names): &Hook| {
        let (name, args) = (index.methods[*hook].name.clone(), names.iter().map(|it| node(Kind::Var(it.clone()))));
        let call = Call { receiver: None, name, args: args.collect(), block: None, safe: false, dotted: false };
        node(Kind::Call(Box::new(call)))
    };
    let statements = hooks.iter().map(call).chain([node(Kind::Super { args: None, block: None })]);
    let mut params = above.def.params.clone();
    let yields = above.body().is_some_and(|body| body.any(&|node| matches!(node.kind, Kind::Yield(_))));
    if yields && params.iter().all(|param| param.kind != ParamKind::Block) {
        params.push(Param::new("block", ParamKind::Block));
    }
    let method =
        MethodDef::without_source(&first.owner, &above.name, params, node(Kind::Seq(statements.collect())), first.file);
    MethodDef { nesting: first.nesting.clone(), inherited: Some(template), ..method }
}
