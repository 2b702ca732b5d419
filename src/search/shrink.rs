//! Makes a witness the one that a person would have typed: short, and like its sibling in all but what matters.

use super::cost;
use super::dice::Dice;
use super::invent::{Inventor, platform_of};
use super::knowledge::Knowledge;
use super::likeness::is_lifelike;
use super::needs::Needs;
use super::pool::Pool;
use super::program::Program;
use super::soundness::{self, BLANK_POORNESS, is_sound};
use super::{lending, variants};
use crate::code::{Call, Expr};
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
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.method);
        let passes = |program: &Program, reply: &Reply| {
            is_sound(knowledge, method, program, reply)
                && keeps(program, reply)
                && is_lifelike(knowledge, pool, program)
        };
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
        let plainest = inventor.program();
        guesses.extend(plainest.clone());
        let (needs, is_rails) = (Needs::of(found), self.knowledge.facts.rails.is_some());
        if needs != Needs::default() && !is_rails {
            let supplied: Vec<Program> = guesses.iter().map(|guess| needs.given_to(guess.clone())).collect();
            guesses.extend(supplied);
        }
        guesses.retain(|guess| (guess.stubs == found.stubs || !is_rails) && cost::of(guess) <= cost::of(found) + 20);
        let (knowledge, method) = (self.knowledge, self.method);
        let keeps =
            |program: &Program, reply: &Reply| soundness::poorness(knowledge, method, program, reply) <= poorness;
        let guessed = self.first(&guesses, &keeps).map(|guess| self.on_plainer_receiver(guess, &keeps));
        let best = guessed.or_else(|| {
            // The set-up may have been all that the guess lacked, and the arguments mere chance.
            let refitted = plainest.map(|guess| Program { args: guess.args, ..found.clone() });
            let refitted = refitted.filter(|it| !is_rails && it != found && cost::of(it) <= cost::of(found) + 20);
            refitted.and_then(|it| self.shrink(&it, None, &keeps)).or_else(|| self.shrink(found, None, &keeps))
        })?;
        Some(self.with_echoes(best).0)
    }

    /// A first example that shows more than this one, which returns nothing or goes through empty collections.
    pub fn livelier(&mut self, blank: &Program, poorness: u8) -> Option<(Program, u8)> {
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.method);
        let mut programs = self.inventor(&mut Dice::new(0, "plain")).with_large_numbers(blank);
        if knowledge.goals.iterates(method) {
            let others = lending::with_other_objects(pool, &knowledge.index.methods[method].owner, [blank].into_iter());
            programs.extend(others.into_iter().flat_map(|list| list.into_iter().rev().take(BATCH)));
            programs.extend(lending::in_other_states(pool, blank).into_iter().flat_map(|list| list.take(BATCH)));
        }
        programs.retain(|program| cost::fits(program, cost::of(blank) + soundness::LIVELINESS_COST));
        let of = |program: &Program, reply: &Reply| soundness::poorness(knowledge, method, program, reply);
        let (program, reply) =
            self.first(&programs, &|program, reply| of(program, reply) < poorness.min(BLANK_POORNESS))?;
        let poorness = of(&program, &reply);
        Some((program, poorness))
    }

    /// A guess takes the first receiver that was ever built, which may hold whatever the dice gave its options.
    fn on_plainer_receiver(
        &mut self,
        best: (Program, Reply),
        keeps: &dyn Fn(&Program, &Reply) -> bool,
    ) -> (Program, Reply) {
        let receiver = best.0.receiver.as_ref().filter(|_| self.knowledge.facts.rails.is_none());
        let Some((built, constructor)) = receiver.and_then(|it| self.knowledge.construction(it)) else { return best };
        let params = &self.knowledge.index.methods[constructor].def.params;
        let is_optional = |name: &str| params.iter().any(|param| param.name == name && param.default.is_some());
        let needed = built.args.iter().rposition(|arg| !is_optional(&arg.name)).map_or(0, |last| last + 1);
        let with = |count: usize| {
            let receiver = Call { args: built.args[..count].to_vec(), ..built.clone() };
            Program { receiver: Some(receiver.into()), ..best.0.clone() }
        };
        let shorter: Vec<Program> = (needed..built.args.len()).map(with).collect();
        self.first(&shorter, keeps).unwrap_or(best)
    }

    /// Code that asks for its platform is told one, so that the spec passes on the others too.
    pub fn on_named_platform(&mut self, best: (Program, Reply)) -> (Program, Reply) {
        let (mut dice, hits) = (Dice::new(0, "plain"), best.1.hits.clone());
        let focus = self.knowledge.goals.entered(hits.goals()).collect();
        let inventor = Inventor { focus, ..self.inventor(&mut dice) };
        let mut programs = inventor.on_platforms(&best.0);
        programs.retain(|program| program.stubs.last().and_then(platform_of).is_some_and(|(what, _)| what != "engine"));
        self.first(&programs, &|_, reply| reply.hits == hits).unwrap_or(best)
    }

    pub(super) fn inventor<'d>(&self, dice: &'d mut Dice) -> Inventor<'d>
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
        while let Some(better) = anchor.and_then(|anchor| self.with_fewer_faults(&best, anchor, keeps)) {
            best = better;
        }
        let (knowledge, raised) = (self.knowledge, best.1.error.is_some());
        let faults = knowledge.complaints_in(&best.1.hits).len();
        let has_slipped = soundness::has_slipped(knowledge, &best.1);
        let keeps = |program: &Program, reply: &Reply| {
            let is_no_worse = (raised || reply.error.is_none()) && knowledge.complaints_in(&reply.hits).len() <= faults;
            is_no_worse && (has_slipped || !soundness::has_slipped(knowledge, reply)) && keeps(program, reply)
        };
        let mut tried = BTreeSet::new();
        let most = self.knowledge.afforded(MAX_TRIALS, &best.1);
        while tried.len() < most {
            let cost_of =
                |program: &Program| anchor.map_or_else(|| cost::of(program), |anchor| cost::beside(program, anchor));
            let bar = cost_of(&best.0);
            let mut simpler: Vec<(usize, Program)> =
                variants::of(&best.0, anchor.unwrap_or(&Program::new(None, Vec::new())))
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
        let mut flagged = self.with_flags(polished.clone(), anchor);
        if let Some(anchor) = anchor {
            flagged = self.with_fitting_blanks(flagged, anchor);
        }
        Some(Some(self.with_echoes(flagged)).filter(|(program, reply)| keeps(program, reply)).unwrap_or(polished))
    }

    /// The anchor with one thing of the program's, or the other way round.
    fn with_fewer_faults(
        &mut self,
        (program, reply): &(Program, Reply),
        anchor: &Program,
        keeps: &dyn Fn(&Program, &Reply) -> bool,
    ) -> Option<(Program, Reply)> {
        let knowledge = self.knowledge;
        let faults = Some(knowledge.complaints_in(&reply.hits).len()).filter(|count| *count > 1)?;
        let mut others = [variants::of(anchor, program), variants::of(program, anchor)].concat();
        others.sort_by_cached_key(|other| cost::beside(other, anchor));
        others.truncate(knowledge.afforded(MAX_TRIALS / 2, reply));
        self.first(&others, &|other, went| {
            let is_better = knowledge.complaints_in(&went.hits).len() < faults && went.error.is_none();
            is_better && keeps(other, went)
        })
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
        let parts = best.0.parts();
        let is_plain = |part: &Expr| matches!(part, Expr::Str(_) | Expr::Sym(_) | Expr::Int(_));
        places.retain(|(at, _)| !is_plain(parts[*at]) || !shared.contains(&parts[*at]));
        // From the end, so that a change leaves the earlier positions as they are.
        places.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        for (at, values) in places.into_iter().take(best.1.share_of(MAX_POLISHED)) {
            let programs: Vec<Program> = values.into_iter().map(|value| best.0.with_part(at, value)).collect();
            let is_blank = best.1.blank;
            let keeps = |program: &Program, reply: &Reply| keeps(program, reply) && (is_blank || !reply.blank);
            best = self.first(&programs, &keeps).unwrap_or(best);
        }
        best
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
