//! The programs that are one step simpler than a program, or one step nearer to its anchor.

use super::host::Host;
use super::invent::{
    PAYLOAD, answers_of, bytes, data_of, is_sample, is_stand_in, markup, packed, tokens, without_answer,
};
use super::invent::{is_structure, members, structure};
use super::knowledge::{Specimen, is_named_list};
use super::lapse::Lapse;
use super::prepared::Prepared;
use super::program::{Program, Stub, block_of, is_command};
use super::recent::Recent;
use super::repetition::{repeating, repetition};
use crate::code::{Arg, Block, Call, Expr, Pass};
use crate::english::is_among;
use std::collections::BTreeSet;

/// Without a member of such a name, a `Struct` would still answer, and about its members.
const OF_STRUCTS: &str = "count size length first min max sum values members entries zip";

pub fn of(program: &Program, anchor: &Program) -> Vec<Program> {
    let mut found = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Program)| {
        let mut changed = program.clone();
        change(&mut changed);
        found.push(changed);
    };
    let is_alone = anchor.receiver.is_none() && anchor.args.is_empty();
    if !is_alone {
        vary(&|changed| *changed = anchor.clone());
    }
    if program.request.is_some() {
        return found.into_iter().chain(super::rails::simpler_requests(program, anchor)).collect();
    }
    if let Some(call) = program.sequel.as_ref().and_then(Expr::call) {
        vary(&|changed| changed.sequel = None);
        for args in argument_variants(&call.args, None).into_iter().filter(|args| args.len() == call.args.len()) {
            vary(&|changed| changed.sequel = Some(Call { args: args.clone(), ..call.clone() }.into()));
        }
    }
    vary(&|changed| changed.block = anchor.block.clone());
    for line in program.block.iter().filter_map(Expr::call).filter(|call| is_command(call)).flat_map(line_variants) {
        vary(&|changed| changed.block = Some(line.clone()));
    }
    vary(&|changed| changed.steps = anchor.steps.clone());
    if !is_alone {
        vary(&|changed| changed.args = anchor.args.clone());
    }
    (0..program.steps.len()).for_each(|at| vary(&|changed| drop(changed.steps.remove(at))));
    for args in argument_variants(&program.args, Some(&anchor.args)) {
        vary(&|changed| changed.args = args.clone());
    }
    let host = program.receiver.as_ref().filter(|receiver| Host::of(receiver).is_none()).and_then(Host::behind);
    if let Some(host) = host.filter(|host| host.base.is_some() && host.mixin().is_some()) {
        vary(&|changed| changed.receiver = Some(Host { base: None, ..host.clone() }.definition().send("new", [])));
    }
    for receiver in program.receiver.iter().flat_map(|receiver| variants(receiver, anchor.receiver.as_ref())) {
        vary(&|changed| changed.receiver = Some(receiver.clone()));
    }
    vary(&|changed| changed.env = anchor.env.clone());
    for (at, stub) in program.stubs.iter().enumerate() {
        let twin = stub.twin_in(anchor);
        match twin {
            Some(twin) => vary(&|changed| changed.stubs[at] = twin.clone()),
            None => vary(&|changed| drop(changed.stubs.remove(at))),
        }
        if stub.is_exiting() {
            vary(&|changed| changed.stubs[at] = Stub::exiting(i64::from(*stub != Stub::exiting(0))));
            continue;
        }
        let usual = twin.map(Stub::inputs).unwrap_or_default();
        for (place, (words, input)) in stub.inputs().into_iter().enumerate() {
            for simpler in variants(input, usual.iter().find(|(other, _)| *other == words).map(|(_, it)| *it)) {
                vary(&|changed| *changed.stubs[at].inputs_mut()[place] = simpler.clone());
            }
        }
    }
    for stub in anchor.stubs.iter().filter(|stub| stub.is_general() && stub.twin_in(program).is_none()) {
        vary(&|changed| changed.stubs.push(stub.clone()));
    }
    for env in program.env.iter().flat_map(|env| variants(env, None)) {
        vary(&|changed| changed.env = Some(env.clone()));
    }
    for (at, step) in program.steps.iter().enumerate() {
        let (once, count) = repetition(step);
        if count != 1 {
            let fewer = [once.clone()].into_iter().chain((count > 2).then(|| repeating(once.clone(), count - 1)));
            let plainer = once.call().into_iter().flat_map(line_variants).map(|once| repeating(once, count));
            fewer.chain(plainer).for_each(|simpler| vary(&|changed| changed.steps[at] = simpler.clone()));
            continue;
        }
        for shorter in Lapse::of(step).into_iter().flat_map(Lapse::shorter) {
            vary(&|changed| changed.steps[at] = shorter.step());
        }
        variants(step, None)
            .into_iter()
            .filter(|simpler| simpler.call().is_some_and(|call| !call.name.ends_with('=') || call.is_assignment()))
            .for_each(|simpler| vary(&|changed| changed.steps[at] = simpler.clone()));
    }
    found
}

fn argument_variants(args: &[Arg], usual: Option<&[Arg]>) -> Vec<Vec<Arg>> {
    let mut found = Vec::new();
    for (at, lacking) in usual
        .unwrap_or_default()
        .iter()
        .enumerate()
        .filter(|(at, other)| *at <= args.len() && args.iter().all(|arg| arg.name != other.name))
    {
        found.push([&args[..at], std::slice::from_ref(lacking), &args[at..]].concat());
    }
    for (at, arg) in args.iter().enumerate() {
        let is_last_positional =
            args[at + 1..].iter().all(|later| !matches!(later.pass, Pass::Positional | Pass::Splat));
        let is_double = arg.value.call().is_some_and(|call| call.name == "instance_double") && !is_stand_in(&arg.value);
        if !arg.name.is_empty() && !is_double && (arg.pass != Pass::Positional || is_last_positional) {
            found.push([&args[..at], &args[at + 1..]].concat());
        }
        let twin = usual.and_then(|usual| {
            if arg.name.is_empty() { usual.get(at) } else { usual.iter().find(|other| other.name == arg.name) }
        });
        let can_spread = |value: &Expr| match arg.pass {
            Pass::Splat => matches!(value, Expr::Array(_)),
            Pass::KeywordSplat => matches!(value, Expr::Hash(_)),
            _ => true,
        };
        for value in named_variants(&arg.name, &arg.value, twin.map(|twin| &twin.value)).filter(can_spread) {
            let mut changed = args.to_vec();
            changed[at].value = value;
            found.push(changed);
        }
    }
    found
}

/// A list whose name is a plural stays one.
fn named_variants<'a>(name: &str, value: &'a Expr, usual: Option<&'a Expr>) -> impl Iterator<Item = Expr> + use<'a> {
    let is_list = is_named_list(name, value);
    variants(value, usual).into_iter().filter(move |it| !is_list || matches!(it, Expr::Array(_)) || Some(it) == usual)
}

/// Simpler forms of a value. `usual` is what stands in its place in the anchor.
fn variants(value: &Expr, usual: Option<&Expr>) -> Vec<Expr> {
    if usual == Some(value) {
        return Vec::new();
    }
    let mut found: Vec<Expr> = usual.cloned().into_iter().collect();
    found.extend(crate::rails::simpler(value));
    found.extend(Recent::of(value).filter(|it| it.offset != 0).map(|it| Recent { offset: 0, ..it }.value()));
    // No parser takes a plain word for JSON, so where one will do, the text was never parsed.
    if data_of(value).is_some() && value.any(&|part| *part == Expr::constant("JSON")) {
        value.walk(&mut |part| found.extend(matches!(part, Expr::Str(_)).then(|| part.clone())));
    }
    match value {
        Expr::Str(text) if is_sample(text) => found.push(Expr::str("other")),
        Expr::Str(text) => found.extend(text_variants(text).into_iter().chain(["other".to_owned()]).map(Expr::Str)),
        Expr::Sym(_) => found.push(Expr::sym("other")),
        Expr::Int(number) if !(1..=1000).contains(number) => found.extend([5, -1].map(Expr::Int)),
        Expr::Nil => found.push(Expr::Int(5)),
        Expr::Float(_) => {
            let near = value.number().filter(|number| number.abs() < 1e6).map(|number| number.floor() as i64);
            found.extend([5].into_iter().chain(near).map(Expr::Int))
        }
        Expr::Array(items) => {
            found.extend(items.iter().filter(|_| items.len() == 1).cloned());
            for (at, item) in items.iter().enumerate() {
                found.push(Expr::Array([&items[..at], &items[at + 1..]].concat()));
                let twin = if let Some(Expr::Array(others)) = usual { others.get(at) } else { None };
                found.extend(
                    variants(item, twin)
                        .into_iter()
                        .map(|item| Expr::Array([&items[..at], &[item], &items[at + 1..]].concat())),
                );
            }
        }
        Expr::Hash(pairs) => {
            if let Some(Expr::Hash(others)) = usual {
                let lacking = others.iter().filter(|(key, _)| pairs.iter().all(|(own, _)| own != key));
                found.push(Expr::Hash(lacking.chain(pairs).cloned().collect()));
            }
            for (at, (key, item)) in pairs.iter().enumerate() {
                found.push(Expr::Hash([&pairs[..at], &pairs[at + 1..]].concat()));
                let twin = if let Some(Expr::Hash(others)) = usual {
                    others.iter().find(|(other, _)| other == key).map(|(_, twin)| twin)
                } else {
                    None
                };
                let suggested = super::knowledge::plausible(key.text().unwrap_or_default()).into_iter().take(1);
                found.extend(
                    named_variants(key.text().unwrap_or_default(), item, twin)
                        .chain(suggested)
                        .map(|item| Expr::Hash([&pairs[..at], &[(key.clone(), item)], &pairs[at + 1..]].concat())),
                );
            }
        }
        Expr::Call(_) if Specimen::of(value).is_some() => {
            let simpler = Specimen::markup_in(value).and_then(markup::simpler).into_iter().flatten();
            found.extend(simpler.filter(|it| markup::is_whole(it)).map(|it| Specimen::with_markup(value, &it)))
        }
        Expr::Call(call) if call.name == "*" => found.extend(call.receiver.clone()),
        Expr::Call(_) if bytes::of(value).is_some() => {
            found.extend(bytes::of(value).into_iter().flat_map(bytes::shorter))
        }
        Expr::Call(_) if packed(value).is_some() => found.extend(packing_variants(value, usual)),
        Expr::Call(_) if Host::of(value).is_some() => found.extend(Host::of(value).iter().flat_map(host_variants)),
        Expr::Call(call) if call.receiver == Some(Expr::constant("File")) => found.extend(file_variants(call)),
        Expr::Call(call) if is_stand_in(value) && call.args.len() > 1 => {
            let twin = usual.and_then(Expr::call).and_then(|other| other.args.get(1)).map(|arg| &arg.value);
            for answers in variants(&call.args[1].value, twin)
                .into_iter()
                .filter(|it| matches!(it, Expr::Hash(pairs) if !pairs.is_empty()))
            {
                let mut simpler = call.clone();
                simpler.args[1].value = answers;
                found.push(Expr::Call(simpler));
            }
        }
        Expr::Call(_) if is_structure(value) => {
            let [own, twin] = [Some(value), usual].map(|it| it.and_then(members).map(Expr::Hash));
            let shadowing = |pairs: &[(Expr, Expr)]| {
                pairs.iter().filter_map(|(name, _)| name.text()).filter(|name| is_among(OF_STRUCTS, name)).count()
            };
            let needed = shadowing(&members(value).unwrap_or_default());
            found.extend(own.iter().flat_map(|own| variants(own, twin.as_ref())).filter_map(|it| match it {
                Expr::Hash(pairs) if !pairs.is_empty() && shadowing(&pairs) >= needed => Some(structure(pairs)),
                _ => None,
            }));
        }
        Expr::Lambda(block) => {
            let twin = if let Some(Expr::Lambda(other)) = usual { other.body.first() } else { None };
            found.extend(
                block
                    .body
                    .iter()
                    .flat_map(|result| variants(result, twin))
                    .map(|result| Expr::Lambda(Block { body: vec![result], ..block.clone() })),
            );
        }
        Expr::Call(call) if !call.is_to_calendar() && call.receiver.is_some() => {
            let twin = usual.and_then(Expr::call).filter(|other| other.name == call.name);
            let with = |receiver, args| Expr::from(Call { receiver, args, ..(**call).clone() });
            found.extend(
                argument_variants(&call.args, twin.map(|twin| &twin.args[..]))
                    .into_iter()
                    .map(|args| with(call.receiver.clone(), args)),
            );
            found.extend(call.block.as_ref().map(|_| Call { block: None, ..(**call).clone() }.into()));
            found.extend(block_variants(call));
            // An object that only wraps one of its own kind can go.
            let is_kin = |inner: &&Expr| inner.call().is_some_and(|inner| inner.receiver == call.receiver);
            found.extend(call.args.iter().map(|arg| &arg.value).filter(is_kin).cloned());
            if let Some(inner @ (Expr::Call(_) | Expr::Str(_))) = &call.receiver {
                if let [(only, _)] = answers_of(inner)[..]
                    && is_stand_in(inner)
                {
                    found.extend(only.text().map(|name| with(Some(without_answer(inner, name)), call.args.clone())));
                }
                // A class is no simpler form of its instance.
                found.extend((call.name != "new").then(|| inner.clone()));
                found.extend(
                    variants(inner, twin.and_then(|twin| twin.receiver.as_ref()))
                        .into_iter()
                        .map(|inner| with(Some(inner), call.args.clone())),
                );
            }
        }
        _ => {}
    }
    found
}

/// With each field in turn as the usual text has it, or plain. The template stays.
fn packing_variants(text: &Expr, usual: Option<&Expr>) -> Vec<Expr> {
    let (fields, mut found) = (packed(text).unwrap_or_default(), Vec::new());
    let others = usual.and_then(packed).filter(|others| others.len() == fields.len());
    for (at, field) in fields.iter().enumerate() {
        let plain = if field.text().is_some() { vec![Expr::str(PAYLOAD)] } else { [1, 100].map(Expr::Int).into() };
        for other in others.map(|others| others[at].clone()).into_iter().chain(plain) {
            let mut changed = text.clone();
            *changed.children_mut().swap_remove(0).children_mut().swap_remove(at) = other;
            found.push(changed);
        }
    }
    found
}

/// The path for an open file, and a simpler document for one that is written.
fn file_variants(call: &Call) -> Vec<Expr> {
    match (call.name.as_str(), &call.args[..]) {
        ("open", [path, ..]) => vec![path.value.clone()],
        ("write", [path, content]) if data_of(&content.value).is_some() => {
            let written = |simpler| Expr::constant("File").send("write", [path.value.clone(), simpler]);
            variants(&content.value, None).into_iter().map(written).collect()
        }
        _ => Vec::new(),
    }
}

/// A line of a block, with simpler arguments or a simpler block of its own.
fn line_variants(call: &Call) -> Vec<Expr> {
    let simpler = argument_variants(&call.args, None).into_iter().map(|args| Call { args, ..call.clone() });
    let bare = call.block.as_ref().map(|_| Call { block: None, ..call.clone() });
    let is_whole = |other: &Call| other.is_assignment() == call.is_assignment();
    simpler.chain(bare).filter(is_whole).map(Expr::from).chain(block_variants(call)).collect()
}

/// The call with a line less in its block, or with a simpler one. Stubs stay as they are.
fn block_variants(call: &Call) -> Vec<Expr> {
    let is_prepared = Prepared::of(&call.clone().into()).is_some();
    let Some(block) = call.block.as_ref().filter(|_| call.name != "tap" || is_prepared) else { return Vec::new() };
    let mut found = Vec::new();
    for (at, line) in block.body.iter().enumerate() {
        let with = |line: &[Expr]| {
            let body = [&block.body[..at], line, &block.body[at + 1..]].concat();
            let block = if is_prepared { Block { body, ..block.clone() } } else { block_of(body) };
            Expr::from(Call { block: Some(block), ..call.clone() })
        };
        found.extend((block.body.len() > 1).then(|| with(&[])));
        let simpler = match line.call().filter(|line| is_prepared || is_command(line)) {
            Some(line) => line_variants(line),
            None => variants(line, None),
        };
        found.extend(simpler.into_iter().map(|line| with(&[line])));
    }
    found
}

/// The same class with a declaration less, or with simpler arguments to one.
fn host_variants(host: &Host) -> Vec<Expr> {
    let mut found = Vec::new();
    for (at, line) in host.body.iter().enumerate().skip(usize::from(host.mixin().is_some())) {
        let with =
            |line: &[Expr]| Host { body: [&host.body[..at], line, &host.body[at + 1..]].concat(), ..host.clone() };
        found.push(match (&host.base, host.body.len()) {
            (Some(base), 1) => Expr::constant(base),
            _ => with(&[]).definition(),
        });
        found.extend(line.call().into_iter().flat_map(line_variants).map(|line| with(&[line]).definition()));
    }
    found
}

/// Whole words and marks are dropped, never letters, so that what is left still reads.
fn text_variants(text: &str) -> Vec<String> {
    if let Some(documents) = markup::simpler(text) {
        return documents;
    }
    let mut found = vec![text.trim().to_owned()];
    found.extend((!text.contains(char::is_alphanumeric)).then(String::new));
    for parts in [text.split_inclusive(' ').collect(), tokens(text)] {
        for width in [parts.len() / 2, parts.len() / 4, 2, 1]
            .into_iter()
            .filter(|width| (1..parts.len()).contains(width))
            .collect::<BTreeSet<_>>()
        {
            found.extend(
                (0..=parts.len() - width)
                    .step_by(width.div_ceil(2))
                    .map(|at| [&parts[..at], &parts[at + width..]].concat().concat()),
            );
        }
    }
    found
}
