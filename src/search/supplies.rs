//! In the body of a host, `instance_double` and a spec's `let`s are out of reach, so the set-up hands such answers in.

use super::host::Host;
use super::invent::class_in;
use super::program::{FOLDER, Program, RECEIVER};
use crate::code::{Expr, is_identifier};

/// The writer for what a host gives a block.
const YIELDED: &str = "yielded";

/// The program with a writer and a step for each answer that its receiver's class could not build itself.
pub fn handed_in(mut program: Program) -> Program {
    let is_host = program.receiver.as_ref().and_then(Host::of_class).is_some();
    let class = program.receiver.as_mut().and_then(|it| if is_host { Some(it) } else { class_in(it) });
    let Some((given, class)) = class.and_then(|class| Some((Host::of_class(class)?, class))) else { return program };
    let (mut host, receiver, mut steps) = (given.clone(), Expr::name(RECEIVER), Vec::new());
    for (name, answer) in given.class_methods().filter(|(name, answer)| is_handed_in(name, answer)) {
        host = host.with_kept_class_answer(name);
        steps.push((if is_host { receiver.clone() } else { receiver.clone().send("class", []) }, name, answer));
    }
    for (name, takes_arguments, answer) in given.instance_methods().filter(|it| !is_host && is_handed_in(it.0, it.2)) {
        if let Some([only]) = Host::yielded_by(answer) {
            host = host.with_kept_yield(name, takes_arguments, YIELDED);
            steps.push((receiver.clone(), YIELDED, &only.value));
        } else if Host::yielded_by(answer).is_none() {
            host = host.with_kept_answer(name, takes_arguments);
            steps.push((receiver.clone(), name, answer));
        }
    }
    if !steps.is_empty() {
        *class = host.definition();
    }
    steps.into_iter().for_each(|(on, name, answer)| program.set_first(on, name, answer.clone()));
    program
}

fn is_handed_in(name: &str, answer: &Expr) -> bool {
    let is_double = |part: &Expr| part.call().is_some_and(|call| call.is_double());
    is_identifier(name) && (answer.mentions(FOLDER) || answer.any(&is_double))
}
