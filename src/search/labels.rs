//! A stand-in that the code prints gets a text of its own, so that no example expects `#<struct …>`.

use super::invent::{answering, is_stand_in, is_structure};
use super::observation::{Fact, is_telling};
use super::program::Program;
use super::witnesses::Examiner;
use crate::code::Expr;
use crate::english;
use crate::probe::{Reply, Trace, Value};

const WAYS: [&[&str]; 3] = [&["to_s"], &["inspect"], &["to_s", "inspect"]];

fn shows_a_structure(facts: &[Fact]) -> bool {
    let mut is_shown = false;
    let shows = |part: &Expr| part.text().is_some_and(|text| text.contains("#<struct"));
    facts.to_vec().iter_mut().for_each(|fact| fact.each_literal(&mut |literal| is_shown |= literal.any(&shows)));
    is_shown
}

/// How many pin a whole value. A double that has no text of its own prints one that cannot be pinned.
fn exact(facts: &[Fact]) -> usize {
    let is_exact = |fact: &&Fact| match fact {
        Fact::Returns(value) | Fact::Changes { to: value, .. } => {
            is_telling(value) && !matches!(value, Value::Opening(_))
        }
        Fact::Raises { message, .. } => message.is_some(),
        Fact::Prints { text, .. } => text.text().is_some(),
        _ => false,
    };
    facts.iter().filter(is_exact).count()
}

/// Each double answers these with the words for its role.
fn labelled(program: &Program, messages: &[&str]) -> Program {
    let label = |part: &Expr, message: &str| {
        let double = part.call().filter(|_| is_stand_in(part))?;
        let role = double.args[0].value.text()?.trim_start_matches("Fake");
        answering(double, message, Expr::Str(english::words(&english::snake_case(role))))
    };
    let mut changed = program.clone();
    for message in messages {
        changed
            .roots_mut()
            .for_each(|root| root.rewrite(&mut |part| label(part, message).into_iter().for_each(|it| *part = it)));
    }
    changed
}

impl Examiner<'_, '_> {
    pub(super) fn with_labels(&mut self, program: &Program, trace: &Trace, facts: &[Fact]) -> Option<(Program, Reply)> {
        (program.parts().into_iter().any(is_structure) && shows_a_structure(facts)).then_some(())?;
        let doubled = self.hunt.inventor(self.knowledge, self.pool, 0, Vec::new()).with_doubles(program, None);
        WAYS.into_iter().find_map(|messages| {
            let found = self.shrinker().first(&[labelled(&doubled, messages)], &|_, reply| reply.hits == *trace)?;
            let fresh = self.likely_facts(&found.0);
            (exact(&fresh) >= exact(facts) && !shows_a_structure(&fresh)).then_some(found)
        })
    }
}
