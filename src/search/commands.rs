//! What a method tells its collaborators, beyond what is sent to the doubles that it is handed: commands to a double
//! inside another value, and the happy path's commands that a context leaves out.

use super::invent::{answers_of, is_stand_in, is_verified};
use super::observation::{Fact, is_telling};
use super::program::{Program, collaborators, variable};
use super::restating::with_names;
use super::stubs::{as_named, named};
use super::witnesses::Examiner;
use super::{Purpose, Witness};
use crate::code::Expr;
use crate::english;
use crate::probe::{Reply, Value};
use std::collections::BTreeSet;

/// A reply lists no more, so of a longer talk nothing can be said to be missing.
const MOST_MESSAGES: usize = 12;

impl Examiner<'_, '_> {
    pub fn commands(&mut self) {
        let roles = self.roles_to_name();
        let spelled: Vec<Program> =
            self.case.witnesses.iter().map(|it| with_inner_names(&it.program, roles.clone())).collect();
        let mut told: Vec<Fact> = Vec::new();
        for (at, spelled) in spelled.into_iter().enumerate() {
            let is_named = spelled != self.case.witnesses[at].program;
            let may_be_silent = at > 0 && self.first_command(&spelled, &self.case.witnesses[at], None).is_some();
            if !is_named && !may_be_silent {
                continue;
            }
            let (facts, replies) = self.facts(&spelled);
            let silence = self.first_command(&spelled, &self.case.witnesses[at], Some(&replies[0])).filter(|_| at > 0);
            let witness = &mut self.case.witnesses[at];
            let renamed: Vec<Fact> = witness.facts.iter().map(|it| with_names(it.clone(), &facts)).collect();
            if renamed.iter().all(|fact| fact.holds_in(&replies[0])) {
                let is_inner =
                    |fact: &Fact| matches!(fact, Fact::Sends { to, .. } if inner_double(&spelled, to).is_some());
                witness.facts = renamed;
                let news: Vec<Fact> = facts.into_iter().filter(|it| is_inner(it) && !told.contains(it)).collect();
                told.extend(news.iter().cloned());
                witness.facts.extend(news.into_iter().chain(silence));
                witness.spelled = spelled;
            }
        }
    }

    /// The first command of the happy path that a context's doubles could take and, by the reply, were not sent.
    fn first_command(&self, program: &Program, witness: &Witness, reply: Option<&Reply>) -> Option<Fact> {
        let is_raising = witness.facts.iter().any(|fact| matches!(fact, Fact::Raises { .. }));
        let is_plain = matches!(witness.purpose, Purpose::Context(_)) && program.steps.is_empty() && !is_raising;
        let happy = self.case.witnesses.first().filter(|_| is_plain)?;
        happy.facts.iter().find_map(|fact| {
            let Fact::Sends { to, name, args, .. } = fact else { return None };
            let is_telling = !args.is_empty() || name.ends_with('!');
            let is_unsent = |reply: &Reply| {
                reply.messages.len() < MOST_MESSAGES
                    && reply.messages.iter().all(|it| it.0.as_ref() != Some(to) || it.1 != *name)
            };
            (is_telling && !name.ends_with('?') && takes(program, to, name) && reply.is_none_or(is_unsent))
                .then(|| Fact::Sends { to: to.clone(), name: name.clone(), args: Vec::new(), times: 0, turn: None })
        })
    }

    /// Those of the doubles inside other values that take a command or may be handed on, in any witness.
    fn roles_to_name(&self) -> BTreeSet<String> {
        let mut roles = BTreeSet::new();
        for witness in &self.case.witnesses {
            let has_vague = witness.facts.iter().any(|fact| match fact {
                Fact::Returns(value) => is_vague(value),
                Fact::Sends { args, .. } => args.iter().any(is_vague),
                _ => false,
            });
            for part in witness.program.parts() {
                let mut messages = answers_of(part).into_iter().filter_map(|(name, _)| name.text());
                roles.extend(role_of(part).filter(|_| has_vague || messages.any(|name| self.is_command(name))));
            }
        }
        roles
    }
}

fn role_of(part: &Expr) -> Option<String> {
    let double = part.call().filter(|it| it.name == "instance_double" && is_stand_in(part) && !is_verified(part))?;
    double.args[0].value.text().map(english::snake_case).filter(|role| crate::code::is_free(role))
}

/// The program with a name for the first double of each role that lies inside another value.
fn with_inner_names(program: &Program, mut roles: BTreeSet<String>) -> Program {
    let mut changed = program.clone();
    let mut name = |part: &mut Expr| {
        if let Some(role) = role_of(part).filter(|role| roles.remove(role)) {
            *part = named(&role, part.clone());
        }
    };
    let built = changed.receiver.iter_mut().flat_map(collaborators);
    for holder in changed.args.iter_mut().chain(built).filter_map(|arg| unstubbed(&mut arg.value)) {
        let is_plain = matches!(holder, Expr::Array(_) | Expr::Hash(_)) || is_stand_in(holder);
        holder.children_mut().into_iter().filter(|_| is_plain).for_each(|child| child.rewrite(&mut name));
    }
    changed
}

fn unstubbed(object: &mut Expr) -> Option<&mut Expr> {
    if object.call().is_some_and(|call| call.name == "tap") {
        object.children_mut().into_iter().next()
    } else {
        Some(object)
    }
}

fn is_vague(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_vague),
        Value::Hash(pairs) => pairs.iter().any(|(_, item)| is_vague(item)),
        _ => matches!(value, Value::Unknown | Value::Object { class: None, .. }) && !is_telling(value),
    }
}

fn inner_double<'p>(program: &'p Program, watched: &str) -> Option<&'p Expr> {
    let holders = program.args.iter().map(|arg| &arg.value).chain(&program.receiver);
    let mut found = None;
    let is_it = |(label, _): &(&str, &Expr)| watched.strip_prefix("stub_") == Some(label);
    holders.for_each(|holder| holder.walk(&mut |part| found = found.or(as_named(part).filter(is_it))));
    found.map(|(_, double)| double)
}

/// Whether the watched object is a double that answers the message.
fn takes(program: &Program, watched: &str, message: &str) -> bool {
    let given = program.args.iter().find(|arg| variable(arg) == watched);
    let mut built = program.receiver.iter().filter_map(Expr::call).flat_map(|call| &call.args);
    let own = given.or_else(|| built.find(|arg| super::collaborator_behind(watched) == Some(&arg.name)));
    let double = own.map(|arg| &arg.value).or_else(|| inner_double(program, watched)).filter(|it| is_stand_in(it));
    double.into_iter().flat_map(answers_of).any(|(name, _)| name.text() == Some(message))
}
