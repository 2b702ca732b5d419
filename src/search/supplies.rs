//! In the body of a host, `instance_double` and a spec's `let`s are out of reach, so the set-up hands such answers in.

use super::host::Host;
use super::program::{FOLDER, Program};
use crate::code::{Expr, is_identifier};

/// The program with a writer and a step for each answer that its receiver's class could not build itself.
pub fn handed_in(mut program: Program) -> Program {
    let Some(class) = program.receiver.as_mut().and_then(super::invent::class_in) else { return program };
    let Some(mut host) = Host::of_class(class) else { return program };
    let is_out_of_reach = |it: &Expr| {
        it.mentions(FOLDER) || it.any(&|part| part.call().is_some_and(|call| call.name.ends_with("_double")))
    };
    let methods = host.instance_methods().filter(|(name, _, answer)| is_identifier(name) && is_out_of_reach(answer));
    let methods: Vec<_> = methods.map(|(name, takes, answer)| (name.to_owned(), takes, answer.clone())).collect();
    for (name, takes_arguments, _) in &methods {
        host = host.with_kept_answer(name, *takes_arguments);
        *class = host.definition();
    }
    methods.into_iter().for_each(|(name, _, value)| program.set_first(&name, value));
    program
}
