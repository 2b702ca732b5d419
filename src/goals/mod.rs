//! Every place where code decides something, every small way to break it, and the source rewritten to report both.

mod condition;
mod instrument;
mod mutants;
mod need;
#[cfg(test)]
mod tests;

pub use condition::Condition;
pub use mutants::Mutant;
pub use need::{Need, Place};

use crate::ruby::{FileId, Index, MethodId, Regex};
use std::collections::{HashMap, HashSet};

/// One outcome of one site.
pub type GoalId = u32;

#[derive(Debug, Default)]
pub struct Goals {
    pub sites: Vec<Site>,
    pub taps: Vec<Tap>,
    pub mutants: Vec<Mutant>,
    /// Each file's instrumented source. It has the lines of the original.
    pub sources: Vec<Vec<u8>>,
    site_of: Vec<usize>,
    by_place: HashMap<(FileId, Place), usize>,
    entries: HashMap<MethodId, GoalId>,
    blocks: HashMap<GoalId, Vec<GoalId>>,
    verdicts: HashSet<GoalId>,
    /// The block of each test such as `all?`, by the test's first goal.
    questions: HashMap<GoalId, GoalId>,
    /// For each method, the blocks that go through a collection, each after the goal that leads there.
    iterations: HashMap<MethodId, Vec<(GoalId, GoalId)>>,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub role: Role,
    pub file: FileId,
    pub line: u32,
    pub place: Place,
    pub method: Option<MethodId>,
    pub first: GoalId,
    pub outcomes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The start of a method.
    Entry,
    /// What Ruby's `Coverage` calls a branch: `if`, `case` or `&.`.
    Branch,
    /// The test of a loop, whose first outcome runs the body.
    Loop,
    Rescue,
    /// The start of a block inside a method. Nothing else may tell an empty list from one that has an element.
    Block,
    /// An operand of `&&` or `||`, or a predicate that is returned.
    Operand,
}

/// The name of the tap on an object's own `respond_to?`, for a message that it works out. It reports only that message.
pub const ASKS_ITSELF: &str = "self.respond_to?";

/// A call whose receiver and first argument the probe can report.
#[derive(Clone, Debug)]
pub struct Tap {
    pub name: String,
    pub method: Option<MethodId>,
    /// A receiver that cannot be wrapped, as it assigns its named captures.
    pub pattern: Option<Regex>,
    /// The outcomes of the test that it is part of, or the arm of its `when`.
    pub decides: std::ops::Range<GoalId>,
    /// For a test of membership: the variable, reader or key that the list goes by.
    pub holder: Option<String>,
}

impl Goals {
    /// The methods whose entries are among these goals.
    pub fn entered(&self, goals: impl Iterator<Item = GoalId>) -> impl Iterator<Item = MethodId> {
        goals.map(|goal| self.site(goal)).filter(|site| site.role == Role::Entry).filter_map(|site| site.method)
    }

    pub fn of(index: &Index) -> Self {
        let mut goals = Goals::default();
        for file in 0..index.files.len() {
            let source = instrument::file(index, file, &mut goals);
            goals.sources.push(source);
        }
        goals
    }

    pub fn count(&self) -> usize {
        self.site_of.len()
    }

    pub fn site(&self, goal: GoalId) -> &Site {
        &self.sites[self.site_of[goal as usize]]
    }

    pub fn find(&self, file: FileId, place: Place, outcome: u32) -> Option<GoalId> {
        let site = &self.sites[*self.by_place.get(&(file, place))?];
        (outcome < site.outcomes).then_some(site.first + outcome)
    }

    pub fn entry(&self, method: MethodId) -> Option<GoalId> {
        self.entries.get(&method).copied()
    }

    /// The blocks that a run comes to once it has met this goal.
    pub fn blocks_past(&self, goal: GoalId) -> &[GoalId] {
        self.blocks.get(&goal).map_or(&[], Vec::as_slice)
    }

    /// Whether it is an operand that decides what a method answers, or whether it goes on, as in `x or return`.
    pub fn is_verdict(&self, goal: GoalId) -> bool {
        self.verdicts.contains(&self.site(goal).first)
    }

    /// The block that a test asks of each element. An empty list shows nothing of it.
    pub fn question_of(&self, goal: GoalId) -> Option<GoalId> {
        self.questions.get(&self.site(goal).first).copied()
    }

    pub fn iterates(&self, method: MethodId) -> bool {
        self.iterations.contains_key(&method)
    }

    /// Whether a run came to a collection that the method goes through, and took no element of any.
    pub fn skips_iterations(&self, method: MethodId, is_met: impl Fn(GoalId) -> bool) -> bool {
        let all = self.iterations.get(&method).map_or(&[][..], Vec::as_slice);
        all.iter().any(|(gate, _)| is_met(*gate)) && !all.iter().any(|(_, block)| is_met(*block))
    }

    /// Whether the goal counts among the branches of a method.
    pub fn is_branch(&self, goal: GoalId) -> bool {
        let site = self.site(goal);
        site.method.is_some() && (site.role == Role::Branch || site.role == Role::Loop && goal == site.first)
    }

    fn add(&mut self, mut site: Site) -> GoalId {
        site.first = self.count() as GoalId;
        self.site_of.extend((0..site.outcomes).map(|_| self.sites.len()));
        self.by_place.entry((site.file, site.place)).or_insert(self.sites.len());
        self.sites.push(site);
        self.count() as GoalId - self.sites[self.sites.len() - 1].outcomes
    }
}

impl Site {
    pub fn goals(&self) -> std::ops::Range<GoalId> {
        self.first..self.first + self.outcomes
    }
}
