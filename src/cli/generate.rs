//! `whenwith generate`

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::progress::Bar;
use super::terminal::{self, Format, counted};
use crate::discover::Selection;
use crate::generate::{self, Options, Summary};
use crate::project::Project;
use crate::search::Effort;
use crate::survey::Survey;

const MOST_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Describe only this method, such as 'Order#total'; may be repeated
    #[arg(long, value_name = "METHOD")]
    only: Vec<String>,
    /// The same seed gives the same specs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long to search
    #[arg(long, value_enum, default_value = "normal")]
    effort: Effort,
    /// How many Ruby processes to run [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    /// Write a pending example for each context that was not reached
    #[arg(long)]
    pending: bool,
    /// Run the code even where the kernel offers no sandbox
    #[arg(long)]
    unsafe_no_sandbox: bool,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let _lock = super::run_lock::hold(project);
    let mut survey = Survey::discover(project, &args.selection)?;
    survey.analyze();
    let jobs = args.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    let options = Options {
        seed: args.seed,
        effort: args.effort,
        jobs,
        only: args.only,
        pending: args.pending,
        unsafe_no_sandbox: args.unsafe_no_sandbox,
    };
    let summary = generate::run(project, &mut survey, &options, &Bar::new())?;
    if format == Format::Json {
        terminal::print_json(&json!({ "summary": summary, "diagnostics": survey.diagnostics }))?;
    } else {
        terminal::report(survey.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()));
        terminal::print(&as_text(&summary))?;
    }
    Ok(Status::of(&survey.diagnostics))
}

fn as_text(summary: &Summary) -> String {
    let listed = |title: &str, mut lines: Vec<String>| {
        let more = lines.len().saturating_sub(MOST_LISTED);
        lines.splice(
            lines.len() - more..,
            (more > 0).then(|| format!("and {more} more; `--format json` lists them all")),
        );
        if lines.is_empty() { String::new() } else { format!("\n{title}\n  {}\n", lines.join("\n  ")) }
    };
    let unreached =
        summary.unreached.iter().map(|gap| format!("{} ({}:{}): {}", gap.method, gap.file, gap.line, gap.reason));
    let bugs = summary
        .possible_bugs
        .iter()
        .map(|bug| crate::diagnostic::printable(&format!("{} # {} ({}:{})", bug.code, bug.error, bug.file, bug.line)));
    let rule = summary.unreached.iter().find_map(|gap| gap.needs_rule.as_deref()).map(crate::rules::build_snippet);
    [
        format!(
            "Wrote {} in {}. They reach {} of {} branches.\n",
            counted(summary.examples, "example"),
            counted(summary.files.len(), "file"),
            summary.branches_reached,
            summary.branches
        ),
        listed("Not reached:", unreached.collect()),
        listed(
            "To say how a class is built, add a rule:",
            rule.iter().flat_map(|rule| rule.lines()).map(str::to_owned).collect(),
        ),
        listed("Possible bugs, where ordinary input crashes:", bugs.collect()),
    ]
    .concat()
}
