//! What a run achieved, what it did not, and why.

use super::draft::{Draft, Writer};
use crate::goals::{GoalId, Goals};
use crate::probe::Raised;
use crate::search::{Finding, Obstacle, Purpose};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// The specs that were written or extended.
    pub files: Vec<String>,
    /// How many were added.
    pub examples: usize,
    /// How many outdated or pending ones gave way to others.
    pub replaced: usize,
    /// How many source files the lock let the run skip.
    pub unchanged: usize,
    /// In the methods that were worked on. Older examples count towards those reached.
    pub branches: usize,
    pub branches_reached: usize,
    pub executions: u64,
    pub unreached: Vec<Unreached>,
    pub possible_bugs: Vec<PossibleBug>,
}

/// A method with branches that no example takes, or with no example at all.
#[derive(Debug, Serialize)]
pub struct Unreached {
    pub method: String,
    pub file: String,
    pub line: u32,
    pub branches: usize,
    pub reason: String,
    /// The class that a rule would have to build. No rule builds a module.
    pub needs_rule: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct PossibleBug {
    /// A line to paste.
    pub code: String,
    pub error: String,
    pub file: String,
    pub line: u32,
}

impl Summary {
    pub(super) fn add_changes(&mut self, drafts: &[Draft]) {
        for draft in drafts.iter().filter(|draft| draft.added + draft.outdated.len() > 0) {
            self.examples += draft.added + draft.outdated.len();
            self.replaced += draft.outdated.len();
            self.files.extend((!self.files.contains(&draft.path)).then(|| draft.path.clone()));
        }
    }

    pub(super) fn add_branches(&mut self, drafts: &[Draft], met: &BTreeSet<GoalId>, writer: &Writer, goals: &Goals) {
        let index = writer.index;
        let mut missed = vec![0; index.methods.len()];
        let methods: BTreeSet<usize> = drafts.iter().flat_map(|draft| methods_of(draft, writer)).collect();
        for goal in (0..goals.count() as GoalId).filter(|goal| goals.is_branch(*goal)) {
            if let Some(method) = goals.site(goal).method.filter(|method| methods.contains(method)) {
                self.branches += 1;
                self.branches_reached += usize::from(met.contains(&goal));
                missed[method] += usize::from(!met.contains(&goal));
            }
        }
        let findings: Vec<&Finding> = drafts.iter().flat_map(|draft| &draft.findings).collect();
        for id in methods {
            let (method, finding) = (&index.methods[id], findings.iter().find(|finding| finding.method == id));
            let is_entered = goals.entry(id).is_none_or(|entry| met.contains(&entry));
            if missed[id] > 0 || finding.is_some() && !is_entered && !method.is_constructor() {
                let obstacle = finding.map_or(&Obstacle::OutOfBudget, |finding| &finding.obstacle);
                let needs_rule = match obstacle {
                    Obstacle::NoRecipe { class } if index.classes.get(class).is_none_or(|it| !it.is_module) => {
                        Some(class.clone())
                    }
                    _ => None,
                };
                let file = index.files[method.file].path.clone();
                self.unreached.push(Unreached {
                    method: method.full_label(),
                    file,
                    line: method.line,
                    branches: missed[id],
                    reason: obstacle.to_string(),
                    needs_rule,
                });
            }
        }
        self.unreached.sort_by_key(|unreached| std::cmp::Reverse(unreached.branches));
        self.possible_bugs.extend(possible_bugs(&findings, writer));
    }
}

/// Those that it describes, and the private ones behind them.
fn methods_of(draft: &Draft, writer: &Writer) -> Vec<usize> {
    let all = writer.index.methods_in(draft.record.file.id).iter().copied();
    if draft.is_whole {
        return all.collect();
    }
    let owners = crate::analyze::owners(writer.index);
    let is_described = |id: &usize| draft.methods.iter().any(|(own, _)| own == id);
    all.filter(|id| is_described(id) || owners.get(id).is_some_and(is_described)).collect()
}

/// An error's class, and the start of its message.
pub(super) fn first_line(error: &Raised) -> String {
    let said = error.message.literal().and_then(|message| Some(message.text()?.lines().next()?.to_owned()));
    format!("{}: {}", error.class, said.unwrap_or_default())
}

/// One for each place that crashes, from a method that is known to work on other input.
fn possible_bugs(findings: &[&Finding], writer: &Writer) -> Vec<PossibleBug> {
    let working =
        findings.iter().filter(|finding| finding.witnesses.iter().any(|witness| witness.purpose != Purpose::Mutant));
    let mut bugs: Vec<PossibleBug> = working
        .flat_map(|finding| finding.accidents.iter().map(|accident| (finding.method, accident)))
        .filter_map(|(method, (program, error))| {
            let (file, line) = error.place?;
            let code = writer.style.flat(&program.as_recipe(&writer.index.methods[method])?);
            Some(PossibleBug { code, error: first_line(error), file: writer.index.files[file].path.clone(), line })
        })
        .collect();
    bugs.sort_by(|a, b| (&a.file, a.line, a.code.len()).cmp(&(&b.file, b.line, b.code.len())));
    bugs.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    bugs
}
