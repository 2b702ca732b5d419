//! The comparisons that were seen to decide a goal which is still open, kept so that they can be answered again.

use crate::goals::GoalId;
use crate::probe::Operands;
use crate::search::dice::Dice;
use crate::search::program::Program;
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_PER_GOAL: usize = 3;

#[derive(Clone)]
pub struct Clue {
    pub program: Arc<Program>,
    pub operands: Operands,
}

#[derive(Default)]
pub struct Clues(BTreeMap<GoalId, Vec<Clue>>);

impl Clues {
    /// A full list gives up one of its clues by chance, so that later programs have their turn.
    pub fn note(&mut self, goal: GoalId, clue: Clue, dice: &mut Dice) {
        let kept = self.0.entry(goal).or_default();
        match kept.len() < MOST_PER_GOAL {
            true => kept.push(clue),
            false => kept[dice.below(MOST_PER_GOAL)] = clue,
        }
    }

    pub fn any(&self, goal: GoalId, dice: &mut Dice) -> Option<Clue> {
        dice.pick(self.0.get(&goal)?).cloned()
    }

    pub fn all(&self) -> impl Iterator<Item = (GoalId, &Clue)> {
        self.0.iter().flat_map(|(goal, clues)| clues.iter().map(|clue| (*goal, clue)))
    }

    pub fn of(mut self, is_open: impl Fn(GoalId) -> bool) -> Self {
        self.0.retain(|goal, _| is_open(*goal));
        self
    }
}
