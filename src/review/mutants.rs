//! Breaks the code in small ways, one at a time, and sees whether an example notices.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use super::{Check, Finding};
use crate::diagnostic::Diagnostic;
use crate::generate::Suite;
use crate::goals::{GoalId, Goals, Mutant};
use crate::probe::{Pool, Session, SuiteRun};
use crate::ruby::Index;
use crate::search::Progress;
use crate::survey::Record;

const SURVIVES: Check = Check { id: "surviving-mutant", summary: "An example fails when the code is changed." };

#[derive(Serialize)]
pub struct Score {
    pub total: usize,
    pub killed: usize,
    pub survivors: Vec<Survivor>,
}

#[derive(Serialize)]
pub struct Survivor {
    pub file: String,
    pub line: u32,
    /// The whole lines that it changes, as they are and as it has them.
    pub before: String,
    pub after: String,
}

/// For each goal and spec, the ids of the passing examples that meet it.
type Witnesses<'a> = BTreeMap<GoalId, BTreeMap<usize, Vec<&'a str>>>;

pub fn score(
    index: &Index,
    goals: &Goals,
    records: &[&Record],
    suite: &Suite,
    tracer: &Pool,
    progress: &dyn Progress,
) -> Score {
    let files: BTreeSet<usize> = records.iter().map(|record| record.file.id).collect();
    let mutants: Vec<_> = goals.mutants.iter().enumerate().filter(|(_, it)| files.contains(&it.file)).collect();
    let mut witnesses = Witnesses::new();
    for (at, (_, report)) in suite.0.iter().enumerate() {
        for example in report.iter().flat_map(|it| &it.examples).filter(|it| it.fault.is_none() && !it.pending) {
            for goal in example.hits.goals() {
                witnesses.entry(goal).or_default().entry(at).or_default().push(&example.id);
            }
        }
    }
    let tried = AtomicUsize::new(0);
    let survivors = tracer.each(&mutants, |(id, mutant), session| {
        progress.step("trying mutants", tried.fetch_add(1, Ordering::Relaxed), mutants.len());
        let mut specs: Vec<_> = witnesses.get(&mutant.gate).into_iter().flatten().collect();
        specs.sort_by_key(|(_, examples)| std::cmp::Reverse(examples.len()));
        let is_killed = specs.into_iter().any(|(at, examples)| kills(suite, *at, examples, *id, session));
        (!is_killed).then(|| survivor(index, mutant))
    });
    let mut survivors: Vec<Survivor> = survivors.into_iter().flatten().collect();
    survivors.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Score { total: mutants.len(), killed: mutants.len() - survivors.len(), survivors }
}

/// A run that dies or does not end counts as noticing.
fn kills(suite: &Suite, spec: usize, examples: &[&str], mutant: usize, session: &mut Session) -> bool {
    let spec = &suite.0[spec].0;
    let run = SuiteRun { mutant: Some(mutant), only: examples.to_vec(), ..SuiteRun::of(&spec.path, &spec.text) };
    session.suite(&run).is_none_or(|report| report.examples.iter().any(|example| example.fault.is_some()))
}

fn survivor(index: &Index, mutant: &Mutant) -> Survivor {
    let file = &index.files[mutant.file];
    let (head, tail) = (&file.bytes[..mutant.start as usize], &file.bytes[mutant.end as usize..]);
    let start = head.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1) as u32;
    let end = mutant.end + tail.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(tail.len()) as u32;
    Survivor {
        file: file.path.clone(),
        line: file.line_at(mutant.start),
        before: file.slice(start, end).into(),
        after: format!("{}{}{}", file.slice(start, mutant.start), mutant.replacement, file.slice(mutant.end, end)),
    }
}

impl Survivor {
    pub fn diff(&self) -> String {
        let marked = |mark: char, text: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
        marked('-', &self.before) + &marked('+', &self.after)
    }

    pub fn finding(&self) -> Finding {
        let diagnostic = Diagnostic::warning(format!("no example notices this change:\n{}", self.diff()));
        Finding { check: SURVIVES, diagnostic: diagnostic.in_file(&self.file).on_line(self.line) }
    }
}
