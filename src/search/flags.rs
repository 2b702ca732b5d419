//! Where only its truth matters, a value becomes `true`.

use super::invent::answers_of;
use super::knowledge::{is_named_list, parameter_name, plausible, wants_text};
use super::program::Program;
use super::shrink::Shrinker;
use crate::code::Expr;
use crate::probe::{Mode, Reply};

const MOST_TRIED: usize = 4;

impl Shrinker<'_, '_> {
    /// A value is a flag if `true` in its place changes neither the way through the code nor what comes out.
    pub(super) fn with_flags(&mut self, mut best: (Program, Reply), anchor: Option<&Program>) -> (Program, Reply) {
        let places = self.options(&best.0, anchor);
        for at in places.into_iter().rev().take(MOST_TRIED) {
            let flagged = best.0.with_part(at, Expr::Bool(true));
            let Some(found) = self.first(std::slice::from_ref(&flagged), &|_, reply| reply.hits == best.1.hits) else {
                continue;
            };
            let seen = self.run(&[best.0.clone(), flagged], Mode::Observe { mutant: None, other_world: false });
            let outcome = |reply: &Reply| {
                let changes = reply.readings.iter().filter(|reading| reading.3 != reading.4);
                let changes: Vec<_> = changes.map(|reading| reading.4.clone()).collect();
                (
                    reply.result.clone(),
                    reply.error.as_ref().map(|error| error.message.clone()),
                    changes,
                    reply.stdout.clone(),
                    reply.messages.clone(),
                )
            };
            // An object that is only kept shows in the result either way.
            let is_kept = best.0.parts()[at].call().is_some()
                && seen[0].result.as_ref().is_some_and(|[result]| result.literal().is_none());
            if is_kept || outcome(&seen[0]) == outcome(&seen[1]) {
                best = found;
            }
        }
        best
    }

    /// The positions of the truthy values that the anchor lacks, under symbols, in settings or for a falsy default.
    fn options(&self, program: &Program, anchor: Option<&Program>) -> Vec<usize> {
        let (parts, usual) = (program.parts(), anchor.map(Program::parts).unwrap_or_default());
        let pairs = |parts: &[&'_ Expr]| -> Vec<(Expr, *const Expr, Expr)> {
            let hashes = parts.iter().filter_map(|part| if let Expr::Hash(pairs) = part { Some(pairs) } else { None });
            hashes.flatten().map(|(key, value)| (key.clone(), std::ptr::from_ref(value), value.clone())).collect()
        };
        let known = pairs(&usual);
        // Beside a text or a number under the same key, `true` would be the odd one.
        let is_new =
            |key: &Expr| known.iter().all(|(other, _, it)| other != key || matches!(it, Expr::Nil | Expr::Bool(_)));
        let mut values: Vec<*const Expr> = pairs(&parts)
            .into_iter()
            .filter(|(key, ..)| matches!(key, Expr::Sym(_)) && is_new(key) && !wants_text(key))
            .filter(|(key, _, value)| !key.text().is_some_and(|name| is_named_list(name, value)))
            .map(|(_, address, _)| address)
            .collect();
        // What a stand-in answers is no option.
        let is_value = |(name, _): &(&Expr, &Expr)| {
            name.text().is_some_and(|it| !self.knowledge.answer(None, it).is_flag || !plausible(it).is_empty())
        };
        let answers: Vec<_> = parts.iter().flat_map(|part| answers_of(part)).filter(is_value).collect();
        values.retain(|value| answers.iter().all(|(_, answer)| !std::ptr::eq(*answer, *value)));
        let method = &self.knowledge.index.methods[self.method];
        let is_off = |at: &usize| self.knowledge.default_of(self.method, *at) == Some(Expr::Bool(false));
        let switches =
            (0..method.def.params.len()).filter(is_off).filter_map(|at| program.arg(&parameter_name(method, at)));
        values.extend(switches.map(std::ptr::from_ref));
        let setters = program.steps.iter().filter(|step| anchor.is_none_or(|anchor| !anchor.steps.contains(step)));
        let is_switch =
            |name: &str| self.knowledge.called(name, &Expr::sym(name)).is_flag && !wants_text(&Expr::sym(name));
        let setters = setters.filter_map(Expr::call).filter(|call| match call.args.first().map(|arg| &arg.value) {
            Some(key @ Expr::Sym(_)) if call.name == "[]=" => !wants_text(key),
            _ => call.name.strip_suffix('=').is_some_and(is_switch),
        });
        values.extend(setters.filter_map(|call| call.args.last()).map(|arg| std::ptr::from_ref(&arg.value)));
        let is_option = |at: &usize| {
            !matches!(parts[*at], Expr::Nil | Expr::Bool(_)) && values.contains(&std::ptr::from_ref(parts[*at]))
        };
        (0..parts.len()).filter(is_option).collect()
    }
}
