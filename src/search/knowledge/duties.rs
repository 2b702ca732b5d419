//! What a mixin or a base class leaves to the class that takes it on.

use super::Knowledge;
use crate::code::Expr;
use crate::probe::ClassFacts;
use crate::ruby::{Kind, MethodDef, MethodId, Node};
use std::collections::BTreeMap;

const ABSTRACT: [&str; 4] = ["implement", "override", "subclass", "abstract"];

impl Knowledge<'_> {
    /// Whether the instances of a class, or those that have a module, answer a message to themselves.
    pub fn answers(&self, class: &str, name: &str) -> bool {
        let has = |class: &&ClassFacts| class.responds_to(name) || class.hidden.iter().any(|hidden| hidden == name);
        [class, "Object"].iter().any(|class| self.classes.get(class).is_some_and(has))
            || self.index.lookup(class, false, name).is_some()
    }

    /// The methods that it calls or asks for and has only a placeholder of, each with whether it takes arguments.
    pub fn duties(&self, class: &str) -> BTreeMap<&str, bool> {
        let duties = self.duties.get(class).map(|known| known.get_or_init(|| self.find_duties(class)));
        duties.into_iter().flatten().map(|(name, takes_arguments)| (name.as_str(), *takes_arguments)).collect()
    }

    fn find_duties(&self, class: &str) -> BTreeMap<String, bool> {
        let (index, mut duties) = (self.index, BTreeMap::new());
        let has_fallback = index.lookup(class, false, "method_missing").is_some();
        let owners = index.ancestors(class).into_iter().filter_map(|owner| index.classes.get(owner));
        let methods = owners.flat_map(|owner| &owner.methods).map(|id| &index.methods[*id]);
        for body in methods.filter(|method| !method.on_class).filter_map(MethodDef::body) {
            body.walk(&mut |node| {
                let Some(call) = node.call().filter(|call| call.is_on_self()) else { return };
                let asked = call.args.first().and_then(Node::text).filter(|_| call.name == "respond_to?");
                let name = asked.unwrap_or(&call.name);
                let is_left = match index.lookup(class, false, name) {
                    Some(method) => is_placeholder(&index.methods[method]),
                    None => !self.answers(class, name) && (asked.is_some() || !has_fallback),
                };
                if is_left && crate::code::is_identifier(name.trim_end_matches(['?', '!', '='])) {
                    *duties.entry(name.to_owned()).or_default() |= asked.is_none() && !call.args.is_empty();
                }
            });
        }
        duties
    }

    /// The method of that name and its answer, if all that it does is to give a flag, nothing or an empty collection.
    pub fn default_answer(&self, class: &str, name: &str) -> Option<(MethodId, Expr)> {
        let id = self.index.lookup(class, false, name)?;
        let method = &self.index.methods[id];
        let answer = match method.body().map_or(&[][..], Node::statements) {
            [] => Expr::Nil,
            [only] if only.constant().is_none() => super::closed(self.index, only, &method.nesting)?,
            _ => return None,
        };
        let is_empty = matches!(answer, Expr::Array(_) | Expr::Hash(_)) && answer.children().is_empty();
        (is_empty || matches!(answer, Expr::Nil | Expr::Bool(_))).then_some((id, answer))
    }

    /// The message that gives an instance. A gem whose `new` wraps that in another object has `new!` for the bare one.
    pub fn maker_of(&self, class: &ClassFacts) -> &'static str {
        let has_bare = class.class_methods.iter().any(|name| name == "new!");
        if has_bare && self.index.lookup(&class.name, true, "new!").is_none() { "new!" } else { "new" }
    }

    /// Whether a mixin reads an instance variable that only the class which takes it in could have set.
    pub fn is_left_unset(&self, module: &str, name: &str) -> bool {
        let (index, variable) = (self.index, format!("@{name}"));
        let mixin = index.classes.get(module).filter(|it| it.is_module && self.facts.rails.is_none());
        let has = |test: &dyn Fn(&Node) -> bool| {
            let methods = mixin.into_iter().flat_map(|it| &it.methods).map(|id| &index.methods[*id]);
            methods.filter(|it| !it.on_class).filter_map(MethodDef::body).any(|body| body.any(&|node| test(node)))
        };
        let clears = |node: &Node| matches!(&node.kind, Kind::Assign { value, .. } if matches!(value.kind, Kind::Nil));
        has(&|node| node.variable() == Some(&variable))
            && !has(&|node| node.assigns(&variable) && !clears(node))
            && !self.answers(module, &format!("{name}="))
    }

    /// The methods of subclasses that have no `describe` and that one of `callers` calls by name.
    pub fn hooks_below(&self, class: &str, callers: &[MethodId]) -> Vec<MethodId> {
        let below = self.kinds_of(class).into_iter().filter(|kind| kind.name != class);
        let methods = below.filter_map(|kind| self.index.classes.get(&kind.name)).flat_map(|kind| &kind.methods);
        let is_heirs =
            |id: &MethodId| self.owners.get(id).is_some_and(|it| self.index.methods[*it].inherited.is_some());
        let is_hook = |id: &MethodId| {
            let method = &self.index.methods[*id];
            !method.is_described() && !is_heirs(id) && self.is_read(method.name.trim_end_matches('?'), callers)
        };
        methods.copied().filter(is_hook).collect()
    }

    /// The private methods that no call spells out, where one of the callers is of the class's kin and calls by name.
    pub fn dispatched_by(&self, class: &str, callers: &[MethodId]) -> Vec<MethodId> {
        let sends = |id: &&MethodId| self.names_any(**id, &["send", "__send__", "method"]);
        let senders = callers.iter().filter(sends).map(|id| self.index.methods[*id].owner.as_str());
        let mut owners: Vec<&str> = senders.filter(|owner| self.are_kin(owner, class)).collect();
        owners.extend((!owners.is_empty()).then_some(class));
        owners.sort_unstable();
        owners.dedup();
        let methods = owners.into_iter().filter_map(|owner| self.index.classes.get(owner)).flat_map(|it| &it.methods);
        methods.copied().filter(|id| !self.index.methods[*id].is_described() && !self.owners.contains_key(id)).collect()
    }
}

/// All that it does is to raise an error which says that it is to be written elsewhere.
fn is_placeholder(method: &MethodDef) -> bool {
    let says_so = |node: &Node| {
        let words = if let Kind::Const(path) = &node.kind { Some(path.as_str()) } else { node.text() };
        words.is_some_and(|words| ABSTRACT.iter().any(|word| words.to_lowercase().contains(word)))
    };
    matches!(method.body().map(Node::statements), Some([only])
        if only.call().is_some_and(|call| matches!(call.name.as_str(), "raise" | "fail")) && only.any(&says_so))
}
