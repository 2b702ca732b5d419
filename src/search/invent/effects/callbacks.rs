//! The double of a client that a stub hands out runs the blocks which the code gives it.

use super::completing::{with_double_changed, with_inner_changed};
use crate::code::Expr;
use crate::ruby::{self, MethodId};
use crate::search::invent::Inventor;
use crate::search::invent::stand_ins::{answers_of, without_answer};
use crate::search::program::Program;
use crate::search::stub_inputs::is_fixed;
use crate::search::stubs::{as_named, stubbed, untapped, yielding};

impl Inventor<'_> {
    /// A response goes to the block of the request that it answers. Any other answer follows the block.
    pub(in crate::search::invent) fn with_client_yielding(
        &mut self,
        program: &Program,
        method: MethodId,
        call: &ruby::Call,
    ) -> Vec<Program> {
        let mut found = Vec::new();
        for (label, answer) in clients_answering(program, &call.name) {
            let (answer, names) = match as_named(answer) {
                Some(("response", _)) => (yielding(vec![answer.clone()], None), Vec::new()),
                _ if is_fixed(label) => continue,
                _ => {
                    let Some(given) = self.given_to_block(method, call) else { continue };
                    (yielding(given, Some(answer.clone()).filter(|it| *it != Expr::Nil)), parameters_of(call))
                }
            };
            found.extend(with_double_changed(program, label, |client| {
                let bare = with_inner_changed(client, |double| Some(without_answer(double, &call.name)))?;
                Some(with_yielded_named(stubbed(bare, label, &call.name, answer.clone()), &names))
            }));
        }
        found
    }
}

/// The name of each double that a stub hands out and that has a plain answer to the message, and that answer.
fn clients_answering<'p>(program: &'p Program, message: &str) -> Vec<(&'p str, &'p Expr)> {
    let mut found = Vec::new();
    for stub in program.stubs.iter().filter(|stub| !stub.isolates) {
        stub.answer.walk(&mut |part| {
            let Some((label, client)) = as_named(part) else { return };
            let answers = answers_of(untapped(client)).into_iter();
            found.extend(answers.filter(|(name, _)| name.text() == Some(message)).map(|(_, it)| (label, it)));
        });
    }
    found
}

/// The names of those that take a value. One that the block does not use has none.
pub(in crate::search::invent) fn parameters_of(call: &ruby::Call) -> Vec<String> {
    let params = call.literal_block().map_or(&[][..], |(params, _)| params);
    let taking = params.iter().filter(|param| param.kind == ruby::ParamKind::Positional);
    taking.map(|param| if param.name.starts_with('_') { String::new() } else { param.name.clone() }).collect()
}

/// Names what an answer yields, or the last stub on an object. The search changes such a value as it does an input.
pub(in crate::search::invent) fn with_yielded_named(mut answer: Expr, names: &[String]) -> Expr {
    fn last_yield(part: &mut Expr) -> Option<&mut crate::code::Call> {
        let Expr::Call(call) = part else { return None };
        match call.name.as_str() {
            "yield" | "and_yield" => Some(call),
            "tap" => last_yield(call.block.as_mut()?.body.last_mut()?),
            "to" => last_yield(&mut call.args.first_mut()?.value),
            _ => last_yield(call.receiver.as_mut()?),
        }
    }
    let args = last_yield(&mut answer).into_iter().flat_map(|call| &mut call.args);
    args.zip(names).for_each(|(arg, name)| arg.name.clone_from(name));
    answer
}
