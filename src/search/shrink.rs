//! Makes a witness the one that a person would have typed: short, and like its sibling in all but what matters.

use super::cost;
use super::dice::Dice;
use super::host::Host;
use super::hunt::{self, is_sound};
use super::invent::{Inventor, tokens};
use super::knowledge::Knowledge;
use super::pool::Pool;
use super::program::Program;
use crate::code::{Arg, Expr, Pass};
use crate::probe::{Mode, Reply, Session};
use crate::ruby::MethodId;
use std::collections::BTreeSet;

const MAX_TRIALS: usize = 120;
const MAX_POLISHED: usize = 10;
const BATCH: usize = 6;

pub struct Shrinker<'a, 's> {
    pub knowledge: &'a Knowledge<'a>,
    pub pool: &'a Pool,
    pub method: MethodId,
    pub session: &'a mut Session<'s>,
}

impl<'a> Shrinker<'a, '_> {
    pub fn run(&mut self, programs: &[Program], mode: Mode) -> Vec<Reply> {
        let method = &self.knowledge.index.methods[self.method];
        self.session.run(&programs.iter().map(|program| program.request(method, mode)).collect::<Vec<_>>())
    }

    /// The first of the programs that is sound and keeps the property.
    pub fn first(
        &mut self,
        programs: &[Program],
        keeps: &dyn Fn(&Program, &Reply) -> bool,
    ) -> Option<(Program, Reply)> {
        let (knowledge, method) = (self.knowledge, self.method);
        let passes =
            |program: &Program, reply: &Reply| is_sound(knowledge, method, program, reply) && keeps(program, reply);
        programs.chunks(self.knowledge.paced(BATCH)).find_map(|batch| {
            let scanned = if programs.len() > 1 { self.run(batch, Mode::Scan) } else { Vec::new() };
            let mut likely = batch
                .iter()
                .enumerate()
                .filter(|(at, program)| scanned.get(*at).is_none_or(|reply| passes(program, reply)));
            likely.find_map(|(_, program)| {
                let reply = self
                    .run(std::slice::from_ref(program), Mode::Trace)
                    .pop()
                    .filter(|reply| passes(program, reply))?;
                Some((program.clone(), reply))
            })
        })
    }

    /// The plainest program that makes as good a first example as `found`.
    pub fn ordinary(&mut self, found: &Program, poorness: u8) -> Option<Program> {
        let mut dice = Dice::new(0, "plain");
        let mut inventor = self.inventor(&mut dice);
        let documented = inventor.knowledge.examples.seeds.get(&inventor.method).into_iter().flatten().take(3);
        let mut guesses: Vec<Program> = documented.filter_map(|seed| inventor.seeded(seed)).collect();
        guesses.extend(inventor.program());
        guesses.retain(|guess| guess.stubs == found.stubs && cost::of(guess) <= cost::of(found) + 20);
        let keeps = |program: &Program, reply: &Reply| hunt::poorness(program, reply) <= poorness;
        let best = self.first(&guesses, &keeps).or_else(|| self.shrink(found, None, &keeps))?;
        Some(best.0)
    }

    fn inventor<'d>(&self, dice: &'d mut Dice) -> Inventor<'d>
    where
        'a: 'd,
    {
        Inventor { knowledge: self.knowledge, pool: self.pool, dice, method: self.method, heat: 0, focus: Vec::new() }
    }

    /// Brings the program as near to `anchor` as it can come, or with none makes it as short.
    pub fn shrink(
        &mut self,
        program: &Program,
        anchor: Option<&Program>,
        keeps: &dyn Fn(&Program, &Reply) -> bool,
    ) -> Option<(Program, Reply)> {
        let mut best = self.first(std::slice::from_ref(program), keeps)?;
        let raised = best.1.error.is_some();
        let keeps = |program: &Program, reply: &Reply| (raised || reply.error.is_none()) && keeps(program, reply);
        let mut tried = BTreeSet::new();
        let most = self.knowledge.paced(MAX_TRIALS);
        while tried.len() < most {
            let cost_of =
                |program: &Program| anchor.map_or_else(|| cost::of(program), |anchor| cost::beside(program, anchor));
            let bar = cost_of(&best.0);
            let mut simpler: Vec<(usize, Program)> = self
                .variants(&best.0, anchor.unwrap_or(&Program::new(None, Vec::new())))
                .into_iter()
                .map(|program| (cost_of(&program), program))
                .filter(|(cost, program)| *cost < bar && !tried.contains(program))
                .collect();
            simpler.sort();
            simpler.dedup();
            let simpler: Vec<Program> =
                simpler.into_iter().map(|(_, program)| program).take((most - tried.len()).min(most / 2)).collect();
            let Some(found) = self.first(&simpler, &keeps) else { break };
            tried.extend(simpler.into_iter().take_while(|program| *program != found.0).chain([found.0.clone()]));
            best = found;
        }
        let polished = self.polished(best, anchor, &keeps);
        Some(
            Some(self.with_flags(polished.clone(), anchor))
                .filter(|(program, reply)| keeps(program, reply))
                .unwrap_or(polished),
        )
    }

    /// Tries a plainer value in each place where the program differs from the anchor.
    fn polished(
        &mut self,
        mut best: (Program, Reply),
        anchor: Option<&Program>,
        keeps: &dyn Fn(&Program, &Reply) -> bool,
    ) -> (Program, Reply) {
        let mut dice = Dice::new(0, "plain");
        let mut places = self.inventor(&mut dice).plainer(&best.0);
        let shared = anchor.map(Program::parts).unwrap_or_default();
        // From the end, so that a change leaves the earlier positions as they are.
        places.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        for (at, values) in places.into_iter().take(MAX_POLISHED) {
            if !shared.contains(&best.0.parts()[at])
                || !matches!(best.0.parts()[at], Expr::Str(_) | Expr::Sym(_) | Expr::Int(_))
            {
                let programs: Vec<Program> = values.into_iter().map(|value| best.0.with_part(at, value)).collect();
                let is_blank = best.1.blank;
                best = self
                    .first(&programs, &|program, reply| keeps(program, reply) && (is_blank || !reply.blank))
                    .unwrap_or(best);
            }
        }
        best
    }

    fn variants(&self, program: &Program, anchor: &Program) -> Vec<Program> {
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
            return found.into_iter().chain(crate::rails::simpler_requests(program, anchor)).collect();
        }
        vary(&|changed| changed.block = anchor.block.clone());
        vary(&|changed| changed.steps = anchor.steps.clone());
        if !is_alone {
            vary(&|changed| changed.args = anchor.args.clone());
        }
        (0..program.steps.len()).for_each(|at| vary(&|changed| drop(changed.steps.remove(at))));
        for args in argument_variants(&program.args, Some(&anchor.args)) {
            vary(&|changed| changed.args = args.clone());
        }
        for receiver in program.receiver.iter().flat_map(|receiver| variants(receiver, anchor.receiver.as_ref())) {
            vary(&|changed| changed.receiver = Some(receiver.clone()));
        }
        for env in program.env.iter().flat_map(|env| variants(env, None)) {
            vary(&|changed| changed.env = Some(env.clone()));
        }
        for (at, step) in program.steps.iter().enumerate() {
            variants(step, None)
                .into_iter()
                .filter(|simpler| simpler.call().is_some())
                .for_each(|simpler| vary(&|changed| changed.steps[at] = simpler.clone()));
        }
        found
    }

    /// Moves the numbers that a comparison saw onto its boundary, so that `>= 1000` is shown by 1000 and 999.
    pub fn onto_boundary(
        &mut self,
        program: &Program,
        scope: &[MethodId],
        keeps: &dyn Fn(&Program, &Reply) -> bool,
    ) -> Option<(Program, Reply)> {
        let parts = program.parts();
        parts.iter().find(|part| matches!(part, Expr::Int(_)))?;
        let reply = self.run(std::slice::from_ref(program), Mode::Learn).pop()?;
        let mut candidates = Vec::new();
        for (tap, left, right) in reply.operands.iter().rev() {
            let tap = &self.knowledge.goals.taps[*tap];
            let is_own_comparison = matches!(tap.name.as_str(), "<" | "<=" | ">" | ">=")
                && tap.method.is_some_and(|method| scope.contains(&method));
            let (Some(seen @ Expr::Int(from)), Some(Expr::Int(bound)), true) =
                (left.literal(), right.literal(), is_own_comparison)
            else {
                continue;
            };
            let near = [bound, bound.saturating_add((from - bound).signum())].into_iter().filter(|near| *near != from);
            let is_there = |near: &i64| (from - bound).abs() <= 1 && *near != bound;
            for near in near.filter(|near| !is_there(near)) {
                candidates.extend(
                    parts
                        .iter()
                        .enumerate()
                        .filter(|(_, part)| ***part == seen)
                        .map(|(at, _)| program.with_part(at, Expr::Int(near))),
                );
            }
        }
        candidates.truncate(8);
        self.first(&candidates, keeps)
    }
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
        let is_double = arg.value.call().is_some_and(|call| call.name == "instance_double");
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
        for value in variants(&arg.value, twin.map(|twin| &twin.value)).into_iter().filter(can_spread) {
            let mut changed = args.to_vec();
            changed[at].value = value;
            found.push(changed);
        }
    }
    found
}

/// Simpler forms of a value. `usual` is what stands in its place in the anchor.
fn variants(value: &Expr, usual: Option<&Expr>) -> Vec<Expr> {
    if usual == Some(value) {
        return Vec::new();
    }
    let mut found: Vec<Expr> = usual.cloned().into_iter().collect();
    found.extend(crate::rails::simpler(value));
    match value {
        Expr::Str(text) => found.extend(text_variants(text).into_iter().chain(["other".to_owned()]).map(Expr::Str)),
        Expr::Sym(_) => found.push(Expr::sym("other")),
        Expr::Int(number) if !(1..=1000).contains(number) => found.extend([5, -1].map(Expr::Int)),
        Expr::Nil | Expr::Float(_) => found.push(Expr::Int(5)),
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
                    variants(item, twin)
                        .into_iter()
                        .chain(suggested)
                        .map(|item| Expr::Hash([&pairs[..at], &[(key.clone(), item)], &pairs[at + 1..]].concat())),
                );
            }
        }
        Expr::Call(_) if Host::of(value).is_some() => found.extend(Host::of(value).iter().flat_map(host_variants)),
        Expr::Lambda(block) => {
            let twin = if let Some(Expr::Lambda(other)) = usual { other.body.first() } else { None };
            found.extend(
                block
                    .body
                    .iter()
                    .flat_map(|result| variants(result, twin))
                    .map(|result| Expr::Lambda(crate::code::Block { body: vec![result], ..block.clone() })),
            );
        }
        Expr::Call(call)
            if !matches!(&call.receiver, Some(Expr::Const(class)) if ["Time", "Date", "File"].contains(&class.as_str()))
                && call.receiver.is_some() =>
        {
            let twin = usual.and_then(Expr::call).filter(|other| other.name == call.name);
            let with = |receiver, args| Expr::from(crate::code::Call { receiver, args, ..(**call).clone() });
            found.extend(
                argument_variants(&call.args, twin.map(|twin| &twin.args[..]))
                    .into_iter()
                    .map(|args| with(call.receiver.clone(), args)),
            );
            // An object that only wraps one of its own kind can go.
            let is_kin = |inner: &&Expr| inner.call().is_some_and(|inner| inner.receiver == call.receiver);
            found.extend(call.args.iter().map(|arg| &arg.value).filter(is_kin).cloned());
            if let Some(inner @ (Expr::Call(_) | Expr::Str(_))) = &call.receiver {
                found.push(inner.clone());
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
        let Some(call) = line.call() else { continue };
        let simpler =
            argument_variants(&call.args, None).into_iter().map(|args| crate::code::Call { args, ..call.clone() });
        found.extend(simpler.map(|call| with(&[call.into()]).definition()));
    }
    found
}

/// Whole words and marks are dropped, never letters, so that what is left still reads.
fn text_variants(text: &str) -> Vec<String> {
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
