//! In the body of a host, `instance_double` and a spec's `let`s are out of reach, so the set-up hands such answers in.

use super::host::Host;
use super::program::{FOLDER, Program};
use crate::code::{Expr, is_identifier};

/// The program with a writer and a step for each answer that its receiver's class could not build itself.
pub fn handed_in(mut program: Program) -> Program {
    if let Some(host) = program.receiver.as_ref().and_then(Host::of_class) {
        return handed_to_class(program, &host);
    }
    let Some(class) = program.receiver.as_mut().and_then(super::invent::class_in) else { return program };
    let Some(mut host) = Host::of_class(class) else { return program };
    let methods = host.instance_methods().filter(|(name, _, answer)| is_handed_in(name, answer));
    let methods: Vec<_> = methods.map(|(name, takes, answer)| (name.to_owned(), takes, answer.clone())).collect();
    for (name, takes_arguments, _) in &methods {
        host = host.with_kept_answer(name, *takes_arguments);
        *class = host.definition();
    }
    methods.into_iter().for_each(|(name, _, value)| program.set_first(&name, value));
    program
}

/// The same where the receiver is the host itself.
fn handed_to_class(mut program: Program, host: &Host) -> Program {
    let mut kept = host.clone();
    for (name, answer) in host.class_methods().filter(|(name, answer)| is_handed_in(name, answer)) {
        kept = kept.with_kept_class_answer(name);
        program.receiver = Some(kept.definition());
        program.set_first(name, answer.clone());
    }
    program
}

fn is_handed_in(name: &str, answer: &Expr) -> bool {
    let is_double = |part: &Expr| part.call().is_some_and(|call| call.name.ends_with("_double"));
    is_identifier(name) && (answer.mentions(FOLDER) || answer.any(&is_double))
}
