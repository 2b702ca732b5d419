//! Which of the code's contexts and branches the examples reach.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Check, Finding};
use crate::diagnostic::Diagnostic;
use crate::generate::{self, Suite};
use crate::goals::{GoalId, Goals, Need};
use crate::metadata::Method;
use crate::outline::{self, Row};
use crate::probe::Trace;
use crate::project::Project;
use crate::ruby::{FileId, Index};
use crate::survey::Record;

const MISSING: Check = Check { id: "missing-context", summary: "An example reaches each context that the code has." };

#[derive(Serialize)]
pub struct MethodReach {
    pub label: String,
    pub file: String,
    pub first_line: u32,
    pub last_line: u32,
    /// Whether it gets a `describe`. A private method has branches, but its contexts are its caller's.
    pub is_described: bool,
    /// `None` where a trace cannot tell, as for a method that `define_method` made.
    pub is_called: Option<bool>,
    pub contexts: Vec<ContextReach>,
    /// Each branch's line, and whether it was taken.
    pub branches: Vec<(u32, bool)>,
}

#[derive(Serialize)]
pub struct ContextReach {
    #[serde(flatten)]
    pub row: Row,
    /// `None` where the context is about what was passed, which a trace does not show.
    pub is_reached: Option<bool>,
}

/// One for each method of the file that no rule skips.
pub fn of(project: &Project, index: &Index, record: &Record, goals: &Goals, suite: &Suite) -> Vec<MethodReach> {
    let file = record.file.id;
    let described = generate::described(index, record, &record.metadata, project);
    let sites: Vec<_> = goals.sites.iter().filter(|site| site.file == file).collect();
    let is_here = |trace: &&Trace| trace.goals().any(|goal| goals.site(goal).file == file);
    let traces: Vec<&Trace> = suite.examples().map(|(_, example)| &example.hits).filter(is_here).collect();
    let met: BTreeSet<GoalId> = traces.iter().flat_map(|trace| trace.goals()).collect();
    let reach = |&id: &usize| {
        let (method, entry) = (&index.methods[id], goals.entry(id));
        let metadata = described.iter().find(|(own, _)| *own == id).map(|(_, metadata)| *metadata);
        let calls: Vec<&Trace> = traces.iter().copied().filter(|it| entry.is_none_or(|entry| it.has(entry))).collect();
        let contexts = metadata.into_iter().flat_map(|metadata| {
            let reach = |row: Row| ContextReach { is_reached: is_reached(&row, metadata, file, goals, &calls), row };
            outline::rows(metadata, &project.rules).into_iter().map(reach).collect::<Vec<_>>()
        });
        let branches = sites.iter().filter(|site| site.method == Some(id)).flat_map(|site| {
            site.goals().filter(|goal| goals.is_branch(*goal)).map(|goal| (site.line, met.contains(&goal)))
        });
        MethodReach {
            label: method.full_label(),
            file: record.file.source_file.clone(),
            first_line: method.line,
            last_line: index.files[file].line_at(method.end),
            is_described: metadata.is_some(),
            is_called: entry.map(|entry| met.contains(&entry)),
            contexts: contexts.collect(),
            branches: branches.collect(),
        }
    };
    let is_kept = |id: &&usize| project.rules.skips(&index.methods[**id].full_label()).is_none();
    index.methods_in(file).iter().filter(is_kept).map(reach).collect()
}

/// One example must meet all that the context and those around it say.
fn is_reached(row: &Row, method: &Method, file: FileId, goals: &Goals, traces: &[&Trace]) -> Option<bool> {
    let values = row.path.iter().map(|(characteristic, value)| &method.characteristics[*characteristic].values[*value]);
    let needs: Vec<Option<Need>> = values.clone().flat_map(|value| &value.goals).map(|it| Need::parse(it)).collect();
    let holds = |need: &Option<Need>, trace: &Trace| match need.as_ref()? {
        Need::Outcome(place, outcome) => Some(trace.has(goals.find(file, *place, *outcome)?)),
        Need::Never(place) => Some(!goals.site(goals.find(file, *place, 0)?).goals().any(|goal| trace.has(goal))),
        _ => None,
    };
    let Some(nearest) = traces.iter().find(|trace| needs.iter().all(|need| holds(need, trace) != Some(false))) else {
        return Some(false);
    };
    let is_tied = values.clone().all(|value| !value.goals.is_empty());
    (is_tied && needs.iter().all(|need| holds(need, nearest).is_some())).then_some(true)
}

impl MethodReach {
    /// Only the outermost context that is missing, since all below it are too.
    pub fn findings(&self) -> Vec<Finding> {
        let finding = |message: String, line: u32| {
            let help = format!("run `whenwith generate --only '{}'`, or write the example", self.label);
            Finding {
                check: MISSING,
                diagnostic: Diagnostic::warning(message).in_file(&self.file).on_line(line).help(help),
            }
        };
        if self.is_described && self.is_called == Some(false) {
            return vec![finding(format!("no example calls `{}`", self.label), self.first_line)];
        }
        let around = |row: &Row| -> Vec<&ContextReach> {
            self.contexts.iter().filter(|other| row.path.starts_with(&other.row.path)).collect()
        };
        let missing = self.contexts.iter().filter_map(|context| {
            let chain = around(&context.row);
            let is_outermost = chain.iter().position(|it| it.is_reached == Some(false))? + 1 == chain.len();
            let texts: Vec<&str> = chain.iter().map(|it| it.row.text.as_str()).collect();
            let message = format!("no example reaches `{} {}`", self.label, texts.join(" "));
            is_outermost.then(|| finding(message, context.row.line().unwrap_or(self.first_line)))
        });
        missing.collect()
    }
}
