//! Gives a host the parent or the heir that the code looks for.

use super::Inventor;
use super::hosts::{CORE_BASES, mixing};
use crate::code::Expr;
use crate::probe::{Raised, Value};
use crate::ruby::{self, MethodId};
use crate::search::host::Host;
use crate::search::program::Program;
use itertools::Itertools;

impl Inventor<'_> {
    /// The program with a host that is a hash, a list or a text, where the mixin has handed itself to code for one.
    pub(super) fn with_core_host(&mut self, program: &Program, error: &Raised) -> Option<Program> {
        let (module, name) = (&self.target().owner, error.missing.as_ref()?);
        let is_host =
            error.receiver == Some([Value::Unknown]) && error.lacking.as_deref().is_none_or(|it| it == "Object");
        let receiver =
            program.receiver.as_ref().filter(|it| Host::behind(it).is_none_or(|host| host.base.is_none()))?;
        let is_mixin = self.knowledge.classes.get(module.as_str())?.module;
        let is_core = CORE_BASES.iter().any(|class| self.knowledge.answers(class, name));
        (is_host && is_mixin && is_core && self.pool.class_of(receiver).as_ref() == Some(module)).then_some(())?;
        let needs = self.needs(module).into_iter().chain([(name.clone(), false)]).collect();
        Some(Program { receiver: Some(self.host_with(module, needs, 0)), ..program.clone() })
    }

    /// Programs in which a class of ours descends from one that the code asks about.
    pub fn with_bases(&self, program: &Program) -> Vec<Program> {
        let asked = self.nodes_in_focus(|node| node.call().and_then(ruby::Call::ancestor_asked).is_some());
        let base = |(method, node): (MethodId, &ruby::Node)| {
            let (path, index) = (node.call()?.ancestor_asked()?, self.knowledge.index);
            Some(index.resolve(path, &index.methods[method].nesting).unwrap_or(path.trim_start_matches("::").into()))
        };
        asked.into_iter().filter_map(base).unique().flat_map(|base| self.with_base(program, &base)).collect()
    }

    fn with_base(&self, program: &Program, base: &str) -> Vec<Program> {
        let is_module = self.knowledge.classes.get(base).is_some_and(|it| it.module);
        let below = |(at, part): (usize, &Expr)| {
            let mut host = Host::of_class(part).filter(|host| is_module || host.base.is_none())?;
            match is_module {
                true => host.body.insert(usize::from(host.mixin().is_some()), mixing("include", base)),
                false => host.base = Some(base.to_owned()),
            }
            Some(program.with_part(at, host.definition()))
        };
        program.parts().into_iter().enumerate().filter_map(below).collect()
    }

    /// The program on a subclass, where the code asks a class's parent for what that has declared.
    pub fn on_heir(&self, program: &Program) -> Option<Program> {
        let asks = |method: &MethodId| self.knowledge.names_any(*method, &["superclass"]);
        let class = program.receiver.as_ref().filter(|_| self.knowledge.facts.rails.is_none())?;
        let is_class = match class {
            Expr::Const(name) => self.knowledge.classes.get(name.as_str()).is_some_and(|it| it.own && !it.module),
            defined => Host::of_class(defined).is_some(),
        };
        (is_class && self.focus.iter().any(asks))
            .then(|| Program { receiver: Some(Host::heir_of(class)), ..program.clone() })
    }
}
