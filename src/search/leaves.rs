//! The contexts of an outline as tests on a program and its trace.

use super::knowledge;
use super::program::Program;
use crate::code::Expr;
use crate::goals::{GoalId, Goals, Need};
use crate::metadata::Method;
use crate::outline::Context;
use crate::probe::Trace;
use crate::ruby::{Index, MethodId};

/// The characteristics and values that lead to a context, outermost first.
pub type Path = Vec<(usize, usize)>;

/// A context. One with children is wanted too, in case none of them is reached.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub path: Path,
    pub is_leaf: bool,
    /// `None` if the metadata does not tie it to the source.
    tests: Option<Vec<Test>>,
}

#[derive(Clone, Debug)]
enum Test {
    /// With the block that it asks of a list, which must have run.
    Met(GoalId, Option<GoalId>),
    Never(std::ops::Range<GoalId>),
    /// An argument that equals its default does not count as given.
    Given(String, bool, Option<Expr>),
    Size(String, usize),
}

/// Parents come before their children.
pub fn wanted(method: &Method, contexts: &[Context], goals: &Goals, index: &Index, id: MethodId) -> Vec<Wanted> {
    fn flatten(contexts: &[Context], above: &Path, found: &mut Vec<(Path, bool)>) {
        for context in contexts {
            let path = [&above[..], &[(context.characteristic, context.value)]].concat();
            found.push((path.clone(), context.children.is_empty()));
            flatten(&context.children, &path, found);
        }
    }
    let (file, params) = (index.methods[id].file, &index.methods[id].def.params);
    let default = |name: &str| knowledge::default_of(index, id, params.iter().position(|param| param.name == name)?);
    let test = |text: &String| {
        Some(match Need::parse(text)? {
            Need::Outcome(place, outcome) => {
                goals.find(file, place, outcome).map(|it| Test::Met(it, goals.question_of(it)))?
            }
            Need::Never(place) => Test::Never(goals.site(goals.find(file, place, 0)?).goals()),
            Need::Given(name, given) => Test::Given(name.clone(), given, default(&name)),
            Need::Size(name, size) => Test::Size(name, size),
        })
    };
    let tests = |path: &Path| {
        let values: Vec<_> = path
            .iter()
            .map(|(characteristic, value)| &method.characteristics[*characteristic].values[*value])
            .collect();
        values
            .iter()
            .all(|value| !value.goals.is_empty())
            .then(|| values.iter().flat_map(|value| &value.goals).map(test).collect())
            .flatten()
    };
    let mut found = Vec::new();
    flatten(contexts, &Vec::new(), &mut found);
    found.into_iter().map(|(path, is_leaf)| Wanted { tests: tests(&path), path, is_leaf }).collect()
}

impl Wanted {
    pub fn holds(&self, program: &Program, trace: &Trace) -> bool {
        let passes = |test: &Test| match test {
            Test::Met(goal, block) => trace.has_at_first(*goal) && block.is_none_or(|block| trace.has(block)),
            Test::Never(goals) => !goals.clone().any(|goal| trace.has(goal)),
            Test::Given(name, false, _) => program.arg(name).is_none(),
            Test::Given(name, true, default) => program.arg(name).is_some_and(|value| Some(value) != default.as_ref()),
            Test::Size(name, size) => match program.arg(name) {
                Some(Expr::Array(items)) => items.len() == *size,
                Some(Expr::Hash(pairs)) => pairs.len() == *size,
                _ => false,
            },
        };
        self.tests.as_ref().is_some_and(|tests| tests.iter().all(passes))
    }

    pub fn is_tied_to_source(&self) -> bool {
        self.tests.is_some()
    }

    pub fn leaves_an_argument_out(&self) -> bool {
        self.tests.iter().flatten().any(|test| matches!(test, Test::Given(_, false, _)))
    }
}
