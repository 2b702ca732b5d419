//! Whether a program could stand in a spec, and how well as its first example.

use super::invent::{
    answers_of, data_of, is_odd_response, is_stand_in, is_tunable, is_verified, lacks_status, looks_at_fixed_path,
    looks_outside, markup, swallows_a_block,
};
use super::knowledge::{Knowledge, Specimen, parameter_name};
use super::lapse::Lapse;
use super::moments::{is_about_now, is_far_off};
use super::program::{Program, RECEIVER, Stub, uncopied};
use super::repetition::repetition;
use super::stubs::{Answer, untapped};
use crate::code::{Call, Expr};
use crate::probe::{Raised, Reply};
use crate::ruby::MethodId;

pub const RAISING_POORNESS: u8 = 8;
pub const BLANK_POORNESS: u8 = 3;
/// What a first example may cost beyond a blank one.
pub const LIVELINESS_COST: usize = 80;

/// Whether a spec could do what this program did. Commands that were meant for a copy of a module must stay with it.
pub fn is_sound(knowledge: &Knowledge, method: MethodId, program: &Program, reply: &Reply) -> bool {
    let prepares_original = knowledge.facts.rails.is_none()
        && knowledge.index.methods[method].on_class
        && matches!(program.receiver, Some(Expr::Const(_)))
        && program.steps.iter().any(|step| step.mentions(RECEIVER));
    is_harmless(program, reply)
        && !prepares_original
        && !fills_what_a_copy_shares(knowledge, program)
        && program.env.as_ref().is_none_or(is_environment)
        && program.stubs.iter().all(|stub| !stub.isolates || isolates_another(knowledge, method, program, stub))
        && !stubs_what_is_described(knowledge, method, program)
        && program.stubs.iter().filter(|stub| stub.is_tuning()).all(|stub| is_tunable(knowledge, stub, reply))
        && !lacks_status(knowledge, program, reply)
        && !looks_outside(knowledge, program, reply)
        && !looks_at_fixed_path(knowledge, reply)
        && !awaits_the_real_clock(program, reply)
        && !reads_own_clock(&knowledge.index.methods[method].owner, program, reply)
        && !(reply.noted("now") && program.parts().into_iter().filter_map(Expr::number).any(is_about_now))
        && !program.roots().any(|root| {
            root.any(&|part| {
                is_far_off(part) || has_mangled_role(part) || fakes_reflection(part) || is_odd_response(part)
            })
        })
        && program.steps.iter().filter_map(Lapse::of).all(|lapse| reply.noted(lapse.clock))
        && program.steps.iter().all(|step| repetition(step).1 > 0)
        && program.parts().into_iter().filter_map(Specimen::markup_in).all(markup::is_whole)
        && !asks_the_local_zone(knowledge, method, program)
        && !super::rails::flags_a_column(knowledge, program)
        && !swallows_a_block(knowledge, method, program)
        && !measures_a_number(knowledge, method, program)
        && (!reply.noted("nap") || knowledge.index.methods[method].on_class)
        && !program.steps.iter().filter_map(|step| repetition(step).0.call()).any(is_send)
        && program.stubs.iter().all(|stub| !stub.is_reader() || gives_texts(stub))
        && program.stubs.iter().filter(|stub| stub.is_on_files()).all(suits_a_file)
        && !program.steps.iter().filter_map(Expr::call).any(writes_a_symbol)
        && (!program.steps.contains(&freezing()) || has_own_receiver(knowledge, program))
        && enters(knowledge, method, reply)
}

/// A copy has the module's own collection, if any example has filled that memo, so it is reset before a step adds to it.
fn fills_what_a_copy_shares(knowledge: &Knowledge, program: &Program) -> bool {
    let Some(Expr::Const(module)) = program.receiver.as_ref().filter(|_| program.is_on_copy()).map(uncopied) else {
        return false;
    };
    program.steps.iter().enumerate().any(|(at, step)| {
        let call = step.call().filter(|call| call.receiver == Some(Expr::name(RECEIVER)));
        let resetter = call.and_then(|call| knowledge.resetter(module, knowledge.lookup(module, true, &call.name)?));
        resetter.is_some_and(|name| !program.steps[..at].contains(&Expr::name(RECEIVER).send(name, [])))
    })
}

/// An inherited method is there for its hooks, so it must get to one.
fn enters(knowledge: &Knowledge, method: MethodId, reply: &Reply) -> bool {
    let is_entered = |method: MethodId| knowledge.goals.entry(method).is_none_or(|entry| reply.hits.has(entry));
    let hooks = crate::analyze::hooks(knowledge.index, &knowledge.index.methods[method]);
    if hooks.is_empty() { is_entered(method) } else { hooks.into_iter().any(is_entered) }
}

fn gives_texts(reader: &Stub) -> bool {
    let is_text = |value: &Expr| matches!(value, Expr::Str(_) | Expr::Nil);
    match reader.does() {
        Answer::InTurn(first, rest) => is_text(&first) && is_text(&rest),
        _ => is_text(&reader.answer),
    }
}

/// A file gives a text or lines of it, and a question about one a flag.
fn suits_a_file(stub: &Stub) -> bool {
    let is_text = |value: &Expr| matches!(value, Expr::Str(_)) || data_of(value).is_some();
    match (stub.does(), stub.name.as_str()) {
        (Answer::Returns(_) | Answer::Yields(..), "open" | "new" | "foreach") => {
            matches!(stub.inputs()[..], [(_, contents)] if is_text(contents))
        }
        (Answer::Returns(value), name) => match &value {
            Expr::Bool(_) => name.ends_with('?'),
            Expr::Array(lines) => name == "readlines" && lines.iter().all(is_text),
            _ => name.ends_with("read") && is_text(&value),
        },
        _ => true,
    }
}

/// The name of a double is no input.
fn has_mangled_role(part: &Expr) -> bool {
    let role = part.call().filter(|_| is_stand_in(part)).and_then(|double| double.args[0].value.text());
    role.is_some_and(|it| {
        !it.starts_with(char::is_uppercase) || it.contains(|c: char| !c.is_alphanumeric() && c != ':')
    })
}

/// What any object answers about its own insides is no part of a role.
fn fakes_reflection(part: &Expr) -> bool {
    let is_reflection =
        |name: &str| matches!(name, "instance_variable_get" | "instance_variable_set" | "instance_eval");
    answers_of(part).iter().any(|(name, _)| name.text().is_some_and(is_reflection))
}

fn writes_a_symbol(step: &Call) -> bool {
    step.receiver == Some(Expr::constant("File")) && step.args.iter().any(|arg| matches!(arg.value, Expr::Sym(_)))
}

fn is_send(call: &Call) -> bool {
    matches!(call.name.as_str(), "send" | "__send__")
}

/// The real one holds nothing but strings.
pub fn is_environment(env: &Expr) -> bool {
    matches!(env, Expr::Hash(pairs) if pairs.iter().all(|pair| matches!(pair, (Expr::Str(_), Expr::Str(_)))))
}

/// The described class is never stubbed, and `new` gives nothing but a double.
fn isolates_another(knowledge: &Knowledge, method: MethodId, program: &Program, stub: &Stub) -> bool {
    // What the `new` of a gem's module gives is of some other class.
    let is_of_gem = knowledge.is_of_gem(&stub.target.to_string());
    let is_double = |(_, made): &(String, &Expr)| is_verified(untapped(made)) || is_of_gem && is_fake(untapped(made));
    // An input may have been changed since it was stubbed.
    let built = program.object_named(&stub.target).and_then(|it| it.call()?.receiver.as_ref());
    !knowledge.shares_stubs(&knowledge.index.methods[method].owner, &built.unwrap_or(&stub.target).to_string())
        && program.object_named(&stub.target).is_none_or(|it| it.call().is_some() && !is_stand_in(it))
        && program.receiver.as_ref().map(uncopied) != Some(&stub.target)
        && (stub.name != "new" || stub.inputs().iter().all(is_double))
}

fn is_fake(double: &Expr) -> bool {
    let role = double.call().filter(|_| is_stand_in(double)).and_then(|it| it.args[0].value.text());
    role.is_some_and(|it| it.starts_with("Fake"))
}

/// A copy of a module or a subclass takes such a stub in its place.
fn stubs_what_is_described(knowledge: &Knowledge, method: MethodId, program: &Program) -> bool {
    let is_called =
        matches!(&program.receiver, Some(Expr::Const(name)) if *name == knowledge.index.methods[method].owner);
    let is_on_it = |stub: &Stub| stub.target == Expr::name(RECEIVER) || Some(&stub.target) == program.receiver.as_ref();
    is_called
        && knowledge.facts.rails.is_none()
        && program.stubs.iter().any(|it| it.constant().is_none() && is_on_it(it))
}

/// A new file has the real time, which will one day pass a moment that the search has chosen.
fn awaits_the_real_clock(program: &Program, reply: &Reply) -> bool {
    program.stubs.iter().any(Stub::is_on_clock) && reply.noted("file time")
}

/// A project may reopen `Time`, `Date` or `DateTime`, and the clock is stopped by a stub of those.
fn reads_own_clock(owner: &str, program: &Program, reply: &Reply) -> bool {
    let clocks = [("Time", "now"), ("Date", "today"), ("DateTime", "date time")];
    let Some((_, note)) = clocks.into_iter().find(|(class, _)| *class == owner) else { return false };
    reply.noted(note) || program.stubs.iter().any(|stub| stub.target == Expr::constant(owner))
}

/// The offset of a local time is that of the machine.
fn asks_the_local_zone(knowledge: &Knowledge, method: MethodId, program: &Program) -> bool {
    let is_local = |it: &Call| it.name == "local" && it.receiver == Some(Expr::constant("Time"));
    let asks = |at: usize| {
        ["utc_offset", "gmt_offset"].iter().any(|it| knowledge.parameter(method, at).methods.contains_key(*it))
    };
    let definition = &knowledge.index.methods[method];
    let given = |at: usize| program.arg(&parameter_name(definition, at)).and_then(Expr::call);
    (0..definition.def.params.len()).any(|at| given(at).is_some_and(is_local) && asks(at))
}

/// An integer has a `size` too, but code that asks for one and does no sums means a collection.
fn measures_a_number(knowledge: &Knowledge, method: MethodId, program: &Program) -> bool {
    let definition = &knowledge.index.methods[method];
    let is_number = |at: &usize| matches!(program.arg(&parameter_name(definition, *at)), Some(Expr::Int(_)));
    (0..definition.def.params.len()).filter(is_number).any(|at| knowledge.parameter(method, at).is_collection)
}

/// The step that cannot be undone, and so must reach no object that another example can.
pub fn freezing() -> Expr {
    Expr::name(RECEIVER).send("freeze", [])
}

/// Only Ruby's own `new` surely gives an object that is not shared.
pub fn has_own_receiver(knowledge: &Knowledge, program: &Program) -> bool {
    let built = program.receiver.as_ref().and_then(Expr::call).filter(|call| call.name == "new");
    let Some(Expr::Const(class)) = built.and_then(|call| call.receiver.as_ref()) else { return false };
    knowledge.index.lookup(class, true, "new").is_none_or(|new| !knowledge.index.methods[new].on_class)
}

pub fn is_harmless(program: &Program, reply: &Reply) -> bool {
    let is_contained = reply.effects.is_empty()
        && !reply.noted("host")
        && !reply.noted("defines")
        && (program.has_own_home() || !reply.noted("home"))
        && (program.env.is_some() || !reply.noted("env"));
    let is_undone = reply.leaks.iter().all(|(class, accessor)| class.is_some() && accessor.is_some());
    let has_ended_well = reply.called && reply.stopped.is_none() && reply.error.as_ref().is_none_or(Raised::is_meant);
    is_contained && is_undone && has_ended_well
}

/// Whether the code has rescued what came of a wrong or a missing input. An error that is meant shows a `rescue` better.
pub fn has_slipped(knowledge: &Knowledge, reply: &Reply) -> bool {
    let is_slip =
        |error: &Raised| ["NoMethodError", "TypeError", "LocalJumpError"].iter().any(|it| error.is_accidental(it));
    knowledge.facts.rails.is_none() && reply.rescued.as_ref().is_some_and(is_slip)
}

/// How poor a first example a sound program makes: it raises, is isolated, needs preparing, returns nothing,
/// goes through empty collections, notes a fault, or only rescues its want of a block.
pub fn poorness(knowledge: &Knowledge, method: MethodId, program: &Program, reply: &Reply) -> u8 {
    let is_prepared = !program.steps.is_empty() || program.uses_folder();
    let is_idle =
        knowledge.facts.rails.is_none() && knowledge.goals.skips_iterations(method, |goal| reply.hits.has(goal));
    let finds_nothing = reply.unfound.is_some() && !crate::rails::is_declared(&knowledge.index.methods[method]);
    let is_blank = u8::from(reply.blank || finds_nothing || is_idle || reply.class.as_deref() == Some("Enumerator"));
    let lacks_block = reply.rescued.as_ref().is_some_and(|error| error.is_accidental("LocalJumpError"));
    let has_gone_wrong = lacks_block || reply.error.is_none() && !knowledge.complaints_in(&reply.hits).is_empty();
    let outcome = if has_gone_wrong { 4 } else { is_blank * BLANK_POORNESS + u8::from(is_idle && reply.blank) };
    u8::from(reply.error.is_some()) * RAISING_POORNESS
        + if program.is_isolated() { 6 + is_blank } else { outcome + u8::from(is_prepared) * 2 }
}
