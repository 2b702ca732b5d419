//! What a new program teaches: objects and inputs for other methods, and what to try next for this one.

use super::{Hunt, MAX_COST, fingerprint};
use crate::code::Expr;
use crate::probe::{Part, Reply, Value};
use crate::search::carved::rebuilt;
use crate::search::cost;
use crate::search::history::History;
use crate::search::invent::is_writer;
use crate::search::knowledge::{Knowledge, Seed};
use crate::search::pool::{Harvest, Pool, Recipe};
use crate::search::program::Program;

const MAX_PENDING: usize = 400;
const MAX_ANSWERS: usize = 48;

impl Hunt {
    pub(super) fn share(
        &self,
        knowledge: &Knowledge,
        pool: &Pool,
        program: &Program,
        reply: &Reply,
        harvest: &mut Harvest,
    ) {
        let method = &knowledge.index.methods[self.method];
        if reply.error.is_some() || !reply.leaks.is_empty() && !method.is_constructor() {
            return;
        }
        let call = program.as_recipe(method).filter(|call| cost::size(call) < MAX_COST / 2 && !method.is_fallback());
        for (call, Part(readers, class, traits)) in
            call.iter().flat_map(|call| reply.parts.iter().map(move |part| (call, part)))
        {
            let source = readers.iter().fold(call.clone(), |object, reader| object.send(reader, []));
            // An object that only holds what it was given is no way to build that.
            let is_given = program.parts().into_iter().any(|part| pool.class_of(part).as_ref() == Some(class));
            if !is_given || readers.is_empty() && !method.is_constructor() {
                harvest.recipes.push(Recipe {
                    class: class.clone(),
                    source,
                    traits: traits.clone(),
                    is_ordinary: false,
                });
            }
        }
        if !reply.state.is_empty() {
            harvest.histories.extend(History::after(program, method).map(|history| (history, reply.state.clone())));
        }
        harvest.written.extend(reply.text.literal().filter(|_| is_writer(method)).map(|text| (self.method, text)));
        harvest.served.extend(
            program.args.iter().filter(|arg| arg.value != Expr::Nil).map(|arg| (arg.name.clone(), arg.value.clone())),
        );
    }

    pub(super) fn learn(
        &mut self,
        knowledge: &Knowledge,
        pool: &Pool,
        open: &[usize],
        program: &Program,
        reply: &Reply,
        harvest: &mut Harvest,
    ) {
        if reply.hits.goals().next().is_none() && reply.error.is_none() {
            return;
        }
        let mut taps: Vec<_> = reply.operands.iter().collect();
        self.dice.shuffle(&mut taps);
        let mut rank = |operands: &(usize, Value, Value)| {
            let is_open =
                knowledge.goals.taps[operands.0].method.is_none_or(|method| open[method] > 0 || method == self.method);
            let is_new = self.seen_operands.insert(fingerprint(&(operands.0, operands.2.literal())));
            u8::from(!is_new) + u8::from(!is_open)
        };
        taps.sort_by_cached_key(|operands| rank(operands));
        let focus = self.focus(knowledge, open, &reply.hits);
        let mut inventor = self.inventor(knowledge, pool, 30, focus);
        let mut answers = inventor.repairs(program, reply);
        answers.extend(inventor.flipped(program).into_iter().filter(|_| open[inventor.method] > 0));
        for operands in taps {
            if answers.len() < MAX_ANSWERS {
                answers.extend(inventor.answering(program, operands));
            }
        }
        let is_frontier = reply.hits.goals().any(|goal| !pool.covered[goal as usize]) && self.anchor.is_some();
        answers.into_iter().for_each(|answer| {
            if is_frontier && self.pending.len() > 64 {
                self.pending.insert(32, answer)
            } else {
                self.pending.push_back(answer)
            }
        });
        self.pending.truncate(MAX_PENDING);
        if reply.error.as_ref().is_none_or(|error| error.deliberate) {
            let inner = reply
                .calls
                .iter()
                .filter(|(method, ..)| *method != self.method && knowledge.index.methods[*method].is_described());
            let seeds = inner.map(|(method, receiver, args)| {
                (
                    *method,
                    Seed {
                        receiver: rebuilt(knowledge, receiver),
                        args: args.iter().map(|arg| rebuilt(knowledge, arg)).collect(),
                    },
                )
            });
            harvest.seeds.extend(
                seeds.filter(|(method, _)| {
                    open[*method] > 0 || pool.seeds.get(method).is_none_or(|known| known.len() < 5)
                }),
            );
        }
    }
}
