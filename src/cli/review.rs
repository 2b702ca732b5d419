//! `whenwith review`

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::Status;
use super::progress::Bar;
use super::terminal::{self, Format, counted};
use crate::diagnostic::{Diagnostic, printable};
use crate::discover::{self, Selection};
use crate::generate::Sandboxing;
use crate::project::Project;
use crate::report;
use crate::review::{self, Finding, Run, Score, Subject, Survivor};
use crate::survey::{Record, Survey};

#[derive(clap::Args)]
pub struct Args {
    /// Specs, or folders of them [default: spec]
    paths: Vec<PathBuf>,
    /// Break the code in small ways, and list the changes that no example notices
    #[arg(long)]
    mutants: bool,
    /// Write a page with each method's contexts beside its source; this tries mutants
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Only read the specs
    #[arg(long, conflicts_with_all = ["mutants", "report"])]
    no_run: bool,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let specs = review::specs(project, &args.paths)?;
    let mut findings = specs.par_iter().map(|spec| read(project, spec)).collect::<Result<Vec<_>, _>>()?.concat();
    let mut score = None;
    if args.mutants || args.report.is_some() || !args.no_run && !discover::testable(project).is_empty() {
        let run = executed(&args, project, &specs)?;
        findings.extend(run.findings);
        score = run.score.filter(|_| args.mutants);
    }
    review::mark(project, &specs, &findings)?;
    let survivors = score.as_ref().map_or(&[][..], |score| &score.survivors);
    match format {
        Format::Json => terminal::print_json(&json!({ "specs": specs, "findings": findings, "mutants": score }))?,
        Format::Sarif => {
            let all: Vec<Finding> = findings.iter().cloned().chain(survivors.iter().map(Survivor::finding)).collect();
            terminal::print_json(&review::sarif::log(&all))?
        }
        Format::Text => terminal::print(&as_text(&findings, specs.len(), score.as_ref()))?,
    }
    Ok(if findings.is_empty() && survivors.is_empty() { Status::Done } else { Status::Findings })
}

/// Specs that were named answer for their own source files, and the whole suite for all.
fn executed(args: &Args, project: &Project, specs: &[String]) -> Result<Run> {
    let mut survey = Survey::discover(project, &Selection::default())?;
    survey.analyze();
    let is_answered_for = |record: &&Record| {
        record.is_active()
            && (args.paths.is_empty() || record.metadata.spec_path.as_ref().is_some_and(|path| specs.contains(path)))
    };
    let subject = Subject { specs, records: survey.records.iter().filter(is_answered_for).collect() };
    let with_mutants = args.mutants || args.report.is_some();
    let run = review::run(project, &survey, &subject, with_mutants, args.sandboxing, &Bar::new())?;
    args.report.iter().try_for_each(|path| report::write(path, &survey.index, &run, None))?;
    Ok(run)
}

fn as_text(findings: &[Finding], specs: usize, score: Option<&Score>) -> String {
    let mut text: String = findings.iter().map(|finding| format!("{finding}\n\n")).collect();
    for survivor in score.iter().flat_map(|score| &score.survivors) {
        text += &printable(&format!("survived: {}:{}\n{}\n", survivor.file, survivor.line, survivor.diff()));
    }
    text += &format!("{} in {}\n", counted(findings.len(), "finding"), counted(specs, "spec"));
    if let Some(Score { total, killed, .. }) = score {
        let share = (killed * 100).checked_div(*total).map(|share| format!(" ({share}%)")).unwrap_or_default();
        text += &format!("Killed {killed} of {}{share}\n", counted(*total, "mutant"));
    }
    text
}

fn read(project: &Project, spec: &str) -> Result<Vec<Finding>, Diagnostic> {
    let bytes = std::fs::read(project.path(spec)).map_err(|error| {
        Diagnostic::error(format!("cannot read the file: {error}")).in_file(spec).help("check its permissions")
    })?;
    Ok(review::read(spec, &bytes))
}
