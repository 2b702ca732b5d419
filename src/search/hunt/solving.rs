//! Where the code compares a number that it has worked out, the input that brings it to the bound is found by secants.

use super::clues::Clue;
use super::{Hunt, fingerprint, work_of};
use crate::code::Expr;
use crate::probe::{Mode, Operands, Session};
use crate::search::knobs::Knob;
use crate::search::knowledge::Knowledge;
use crate::search::pool::Pool;
use crate::search::program::Program;

/// For one method.
const MOST_SOLVED: usize = 8;
const MOST_KNOBS: usize = 5;
const MOST_TURNS: usize = 10;
/// A division may hide a small turn, so a knob is given up only when none of these has moved the number.
const TRIAL_TURNS: [f64; 3] = [1.0, 60.0, 8192.0];
/// The work without news after which the plain answers are taken to have failed.
const STALLED: usize = 24;

/// One knob on its way. A gap is how far the number that was seen lies above the bound.
struct Approach {
    knob: Knob,
    /// The value whose gap is the least so far, and that gap.
    best: (f64, f64),
    /// How much the gap grows for each unit.
    slope: Option<f64>,
    tried: Vec<f64>,
}

impl Approach {
    fn next(&self) -> Option<f64> {
        let (value, gap) = self.best;
        let wanted = match self.slope {
            Some(slope) => value - gap / slope,
            None => {
                let turn = TRIAL_TURNS.get(self.tried.len())?;
                if self.knob.nearest(value + turn) == value { value - turn } else { value + turn }
            }
        };
        Some(self.knob.nearest(wanted)).filter(|next| *next != value && !self.tried.contains(next))
    }

    fn note(&mut self, value: f64, gap: f64) {
        self.tried.push(value);
        if gap != self.best.1 {
            self.slope = Some((gap - self.best.1) / (value - self.best.0));
        }
        if gap.abs() < self.best.1.abs() {
            self.best = (value, gap);
        }
    }

    /// At the bound, and on each side of it.
    fn answers(&self, program: &Program) -> Vec<Program> {
        let Some(slope) = self.slope.filter(|slope| self.best.1.abs() <= slope.abs().max(1.0)) else {
            return Vec::new();
        };
        let unit = (1.0 / slope.abs()).ceil();
        [0.0, unit, -unit].map(|turn| self.knob.turned(program, self.best.0 + turn)).into()
    }
}

impl Hunt {
    /// Queues the answers to one comparison that decides an open goal, and gives the work that this took.
    pub(super) fn solve(&mut self, knowledge: &Knowledge, pool: &Pool, session: &mut Session) -> usize {
        if knowledge.facts.rails.is_some() || self.solved.len() >= MOST_SOLVED || self.barren < STALLED {
            return 0;
        }
        let Some((Clue { program, operands }, end)) = self.unsolved(pool) else { return 0 };
        self.solved.push((operands.0, end));
        let Some(start) = gap(&operands, end) else { return 0 };
        let approach = |knob: Knob| Approach { best: (knob.value, start), knob, slope: None, tried: Vec::new() };
        let mut going: Vec<Approach> = Knob::all(&program).into_iter().take(MOST_KNOBS).map(approach).collect();
        let (mut ended, mut work) = (Vec::new(), 0);
        for _ in 0..MOST_TURNS {
            ended.extend(going.extract_if(.., |it| it.next().is_none()));
            let values: Vec<f64> = going.iter().filter_map(Approach::next).collect();
            let programs: Vec<Program> =
                going.iter().zip(&values).map(|(it, to)| it.knob.turned(&program, *to)).collect();
            if programs.is_empty() {
                break;
            }
            let replies = self.execute(knowledge, session, &programs, Mode::Learn);
            work += work_of(&replies);
            for ((mut approach, value), reply) in std::mem::take(&mut going).into_iter().zip(values).zip(replies) {
                let gaps = reply.operands.iter().filter(|it| it.0 == operands.0).filter_map(|it| gap(it, end));
                match gaps.min_by(|one, other| one.abs().total_cmp(&other.abs())) {
                    Some(gap) if !reply.is_dear() => {
                        approach.note(value, gap);
                        going.push(approach);
                    }
                    _ => ended.push(approach),
                }
            }
        }
        for answer in ended.iter().chain(&going).flat_map(|it| it.answers(&program)).rev() {
            if !self.tried.contains(&fingerprint(&answer)) {
                self.pending.push_front(answer);
            }
        }
        work
    }

    /// A comparison, and which end of its range to aim for. A number has one end.
    fn unsolved(&self, pool: &Pool) -> Option<(Clue, usize)> {
        let open = self.clues.all().filter(|(goal, _)| self.is_open(pool, *goal));
        let mut ends = open.flat_map(|(_, clue)| [(clue, 0), (clue, 1)]);
        let found = ends.find(|(clue, end)| {
            !self.solved.contains(&(clue.operands.0, *end))
                && gap(&clue.operands, *end).is_some()
                && is_worked_out(clue)
                && !Knob::all(&clue.program).is_empty()
        });
        found.map(|(clue, end)| (clue.clone(), end))
    }
}

fn gap((_, left, right): &Operands, end: usize) -> Option<f64> {
    match (left.literal()?, right.literal()?) {
        (seen, Expr::Range { low, high, .. }) | (Expr::Range { low, high, .. }, seen) => {
            Some(seen.number()? - [low, high][end].number()?)
        }
        (seen, bound) => Some(seen.number()? - bound.number()?).filter(|_| end == 0),
    }
}

/// An input that is compared as it is has had its answers.
fn is_worked_out(Clue { program, operands }: &Clue) -> bool {
    operands.1.literal().is_some_and(|seen| program.args.iter().all(|arg| arg.value != seen))
}
