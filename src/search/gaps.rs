//! A context's data has each field that the code reads, also where nothing branches on it.

use super::dice::Dice;
use super::invent::{answers_of, data_of};
use super::program::{Program, position_in};
use super::shrink::Shrinker;
use crate::code::Expr;
use crate::probe::{Mode, Reply, Value};
use itertools::Itertools;

const MOST_FILLED: usize = 5;

/// The hashes in its documents, in its lists, and in the answers of its stand-ins.
fn records(program: &Program) -> Vec<&Expr> {
    let mut found = Vec::new();
    for part in program.parts() {
        let answers = answers_of(part).into_iter().map(|(_, answer)| answer);
        let mut pending: Vec<&Expr> =
            answers.chain(data_of(part)).chain(matches!(part, Expr::Array(_)).then_some(part)).collect();
        while let Some(data) = pending.pop() {
            found.extend(matches!(data, Expr::Hash(_)).then_some(data));
            pending.extend(data.children().into_iter().filter(|_| data.call().is_none()));
        }
    }
    found.into_iter().unique_by(|it| std::ptr::from_ref(*it)).collect()
}

impl Shrinker<'_, '_> {
    pub(super) fn with_gaps_filled(&mut self, mut best: (Program, Reply)) -> (Program, Reply) {
        if best.1.error.is_some() {
            return best;
        }
        for _ in 0..MOST_FILLED {
            let (programs, hits) = (self.with_one_more_field(&best.0), best.1.hits.clone());
            let keeps = |_: &Program, reply: &Reply| reply.hits == hits && reply.error.is_none();
            let Some(found) = self.first(&programs, &keeps) else { break };
            best = found;
        }
        best
    }

    fn with_one_more_field(&mut self, program: &Program) -> Vec<Program> {
        let (records, parts, mut found) = (records(program), program.parts(), Vec::new());
        if records.is_empty() {
            return found;
        }
        let lookups = self.run(std::slice::from_ref(program), Mode::Learn).into_iter().flat_map(|it| it.operands);
        for (_, table, key) in lookups {
            let (Value::Keys(keys), Some(name @ (Expr::Str(_) | Expr::Sym(_)))) = (&table, key.literal()) else {
                continue;
            };
            let keys: Vec<Expr> = keys.iter().filter_map(Value::literal).collect();
            for record in records.iter().filter(|_| !keys.contains(&name)) {
                let Expr::Hash(pairs) = record else { continue };
                let is_it = pairs.iter().map(|(own, _)| own).eq(&keys);
                let Some(at) = position_in(&parts, record).filter(|_| is_it) else { continue };
                let value = self.inventor(&mut Dice::new(0, "plain")).under_key(&self.knowledge.shape(&[]), &name, 1);
                found.push(program.with_part(at, Expr::Hash([&pairs[..], &[(name.clone(), value)]].concat())));
            }
        }
        found
    }
}
