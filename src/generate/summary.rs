//! What a run achieved, what it did not, and why.

use super::draft::{Draft, Writer};
use crate::goals::{GoalId, Goals};
use crate::search::{Finding, Obstacle, Purpose};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// The specs that were written or extended.
    pub files: Vec<String>,
    pub examples: usize,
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
    /// The class that a rule would have to build.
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
    pub(super) fn of(drafts: &[Draft], writer: &Writer, goals: &Goals, executions: u64) -> Self {
        let index = writer.index;
        let mut summary = Summary { executions, ..Summary::default() };
        let mut met: BTreeSet<GoalId> = BTreeSet::new();
        for draft in drafts {
            let origins = writer.spec(draft).map(|(_, origins)| origins).unwrap_or_default();
            summary.examples += origins.len();
            met.extend(
                origins
                    .iter()
                    .flat_map(|(finding, witness, _)| draft.findings[*finding].witnesses[*witness].trace.goals()),
            );
        }
        let mut missed = vec![0; index.methods.len()];
        let methods: BTreeSet<usize> =
            drafts.iter().flat_map(|draft| index.methods_in(draft.record.file.id)).copied().collect();
        for goal in (0..goals.count() as GoalId).filter(|goal| goals.is_branch(*goal)) {
            if let Some(method) = goals.site(goal).method.filter(|method| methods.contains(method)) {
                summary.branches += 1;
                summary.branches_reached += usize::from(met.contains(&goal));
                missed[method] += usize::from(!met.contains(&goal));
            }
        }
        let findings: Vec<&Finding> = drafts.iter().flat_map(|draft| &draft.findings).collect();
        for id in methods {
            let (method, finding) = (&index.methods[id], findings.iter().find(|finding| finding.method == id));
            let is_entered = goals.entry(id).is_none_or(|entry| met.contains(&entry));
            if missed[id] > 0 || finding.is_some() && !is_entered && !method.is_constructor() {
                let obstacle = finding.map_or(&Obstacle::OutOfBudget, |finding| &finding.obstacle);
                let needs_rule = if let Obstacle::NoRecipe { class } = obstacle { Some(class.clone()) } else { None };
                let file = index.files[method.file].path.clone();
                summary.unreached.push(Unreached {
                    method: method.full_label(),
                    file,
                    line: method.line,
                    branches: missed[id],
                    reason: obstacle.to_string(),
                    needs_rule,
                });
            }
        }
        summary.unreached.sort_by_key(|unreached| std::cmp::Reverse(unreached.branches));
        summary.possible_bugs = possible_bugs(&findings, writer);
        summary
    }
}

/// One for each place that crashes, from a method that is known to work on other input.
fn possible_bugs(findings: &[&Finding], writer: &Writer) -> Vec<PossibleBug> {
    let working =
        findings.iter().filter(|finding| finding.witnesses.iter().any(|witness| witness.purpose != Purpose::Mutant));
    let mut bugs: Vec<PossibleBug> = working
        .flat_map(|finding| finding.accidents.iter().map(|accident| (finding.method, accident)))
        .filter_map(|(method, (program, error))| {
            let (file, line) = error.place?;
            let said = error
                .message
                .literal()
                .and_then(|message| Some(message.text()?.lines().next()?.to_owned()))
                .unwrap_or_default();
            let code = writer.style.flat(&program.as_recipe(&writer.index.methods[method])?);
            Some(PossibleBug {
                code,
                error: format!("{}: {said}", error.class),
                file: writer.index.files[file].path.clone(),
                line,
            })
        })
        .collect();
    bugs.sort_by(|a, b| (&a.file, a.line, a.code.len()).cmp(&(&b.file, b.line, b.code.len())));
    bugs.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    bugs
}
