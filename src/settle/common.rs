//! Set-up that every method of a class has, which is said once.

use crate::code::{Block, Expr};
use crate::spec::{Group, Setup};
use std::collections::BTreeMap;

const LEAST_METHODS: usize = 3;

/// Takes it out of the groups of the methods, and returns it.
pub fn taken_from(describes: &mut [Group]) -> Vec<Setup> {
    let stubs = take_stubs(describes);
    let mut shared: Vec<Setup> = receiver(describes).into_iter().collect();
    let mut readers = stubs.clone();
    while let Some(reader) = readers.pop() {
        for (name, value) in describes.iter().flat_map(lets).filter(|(name, _)| reader.mentions(name)) {
            if !shared.iter().any(|step| matches!(step, Setup::Let { name: known, .. } if known == name)) {
                shared.push(Setup::Let { name: name.clone(), value: value.clone() });
                readers.push(value.clone());
            }
        }
    }
    describes.iter_mut().for_each(|describe| describe.setup.retain(|step| !shared.contains(step)));
    shared.extend(
        (!stubs.is_empty()).then(|| Setup::Hook { name: "before", block: Block { params: vec![], body: stubs } }),
    );
    shared
}

/// Whether the statement is one whose place among its like does not matter.
pub fn is_stub(statement: &Expr) -> bool {
    statement.call().is_some_and(|call| {
        matches!(call.name.as_str(), "stub_const" | "hide_const" | "system")
            || call.receiver.as_ref().and_then(Expr::call).is_some_and(|it| it.name == "allow")
    })
}

fn lets(describe: &Group) -> impl Iterator<Item = (&String, &Expr)> {
    describe.setup.iter().filter_map(|it| if let Setup::Let { name, value } = it { Some((name, value)) } else { None })
}

/// The one that most methods are called on.
fn receiver(describes: &[Group]) -> Option<Setup> {
    let mut counts: BTreeMap<(&String, &Expr), usize> = BTreeMap::new();
    for describe in describes {
        let is_receiver = |name: &str| {
            let is_on_it = |value: &Expr| value.call().is_some_and(|call| call.receiver == Some(Expr::name(name)));
            describe.setup.iter().any(|step| matches!(step, Setup::Subject { value, .. } if is_on_it(value)))
        };
        let stands_alone = |value: &Expr| !value.any(&|part| matches!(part, Expr::Name(_)));
        let own = lets(describe).filter(|(name, value)| is_receiver(name) && stands_alone(value));
        own.for_each(|binding| *counts.entry(binding).or_default() += 1);
    }
    let ((name, value), _) = counts.into_iter().filter(|(_, count)| *count > 1).max_by_key(|(_, count)| *count)?;
    Some(Setup::Let { name: name.clone(), value: value.clone() })
}

/// The stubs that each method's `before` starts with.
fn take_stubs(describes: &mut [Group]) -> Vec<Expr> {
    fn hook(describe: &mut Group) -> Option<&mut Vec<Expr>> {
        describe.setup.iter_mut().find_map(|step| match step {
            Setup::Hook { name: "before", block } => Some(&mut block.body),
            _ => None,
        })
    }
    let hooks: Option<Vec<_>> = describes.iter_mut().map(hook).collect();
    let Some(hooks) = hooks.filter(|hooks| hooks.len() >= LEAST_METHODS) else { return Vec::new() };
    let is_common = |(at, line): &(usize, &Expr)| is_stub(line) && hooks.iter().all(|it| it.get(*at) == Some(line));
    let stubs: Vec<Expr> = hooks[0].iter().enumerate().take_while(is_common).map(|(_, line)| line.clone()).collect();
    hooks.into_iter().for_each(|hook| drop(hook.drain(..stubs.len())));
    let is_spent = |step: &Setup| matches!(step, Setup::Hook { block, .. } if block.body.is_empty());
    describes.iter_mut().for_each(|describe| describe.setup.retain(|step| !is_spent(step)));
    stubs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_constant_helpers_of_rspec_are_stubs() {
        let is_one = |name: &str| is_stub(&Expr::function(name, [Expr::str("Rate")]));
        assert_eq!(["stub_const", "hide_const", "add_const"].map(is_one), [true, true, false]);
    }
}
