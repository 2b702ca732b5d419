//! `whenwith generate`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::progress::Bar;
use super::terminal::Format;
use super::{Status, summary};
use crate::discover::Selection;
use crate::generate::{self, Options, Outcome, Sandboxing, Shard};
use crate::project::Project;
use crate::review::{self, Subject};
use crate::search::Effort;
use crate::survey::Survey;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
    /// Write nothing, and exit with 1 if the specs lack contexts
    #[arg(long, conflicts_with = "update")]
    check: bool,
    /// Execute nothing, and write every context as a pending example
    #[arg(long, conflicts_with = "update")]
    no_run: bool,
    /// Do the Ith of N shares of the work
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write a page with each method's contexts beside its source, surviving mutants and possible bugs
    #[arg(long, value_name = "FILE.html", conflicts_with_all = ["check", "no_run", "dry_run", "shard"])]
    report: Option<PathBuf>,
}

/// The arguments of every command that searches.
#[derive(clap::Args)]
pub struct Searching {
    /// The same seed gives the same specs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How long to search
    #[arg(long, value_enum, default_value = "normal")]
    effort: Effort,
    /// In Rails, how records are made [default: the cheapest way that behaves the same]
    #[arg(long, value_enum, value_name = "LEVEL")]
    test_level: Option<crate::rails::TestLevel>,
    #[command(flatten)]
    sandboxing: Sandboxing,
}

/// The arguments of every command that writes specs.
#[derive(Default, clap::Args)]
pub struct Writing {
    /// Describe only this method, such as 'Order#total'; may be repeated
    #[arg(long, value_name = "METHOD")]
    pub only: Vec<String>,
    /// Write a pending example for each context that was not reached
    #[arg(long)]
    pending: bool,
    /// Replace examples that no longer pass, if they are still as whenwith wrote them
    #[arg(long)]
    update: bool,
    /// Write nothing, and print the changes as a diff
    #[arg(long)]
    pub dry_run: bool,
}

impl Searching {
    pub fn options(&self, writing: &Writing) -> Options {
        Options {
            seed: self.seed,
            effort: self.effort,
            sandboxing: self.sandboxing,
            only: writing.only.clone(),
            pending: writing.pending,
            test_level: self.test_level,
            update: writing.update,
            afresh: false,
            writes: !writing.dry_run,
            runs: true,
            shard: Shard::WHOLE,
            metadata: None,
        }
    }
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let _lock = super::run_lock::hold(project);
    let mut survey = Survey::discover(project, &args.selection)?;
    survey.analyze();
    let usual = args.searching.options(&args.writing);
    let options = Options {
        writes: usual.writes && !args.check,
        runs: !args.no_run,
        // Possible bugs come from the search.
        afresh: args.report.is_some(),
        shard: args.shard.unwrap_or(Shard::WHOLE),
        ..usual
    };
    let outcome = generate::run(project, &mut survey, &options, &Bar::new())?;
    if options.writes && !outcome.changes.is_empty() {
        let findings: Vec<_> = outcome.changes.iter().flat_map(|it| review::read(&it.path, &it.after)).collect();
        survey
            .records
            .iter_mut()
            .for_each(|it| _ = review::record(&mut it.metadata, &outcome.summary.files, &findings));
        survey.save(project)?;
    }
    summary::print(&outcome, &survey, &options, args.writing.dry_run, format)?;
    args.report.iter().try_for_each(|path| report(path, project, &survey, &outcome, options.sandboxing))?;
    Ok(if args.check && !outcome.changes.is_empty() { Status::Findings } else { Status::of(&survey.diagnostics) })
}

fn report(path: &Path, project: &Project, survey: &Survey, outcome: &Outcome, sandboxing: Sandboxing) -> Result<()> {
    let specs = review::specs(project, &[]).unwrap_or_default();
    let subject = Subject { specs: &specs, records: survey.records.iter().filter(|it| it.is_active()).collect() };
    let run = review::run(project, survey, &subject, true, sandboxing, &Bar::new())?;
    Ok(crate::report::write(path, &survey.index, &run, Some(&outcome.summary.possible_bugs))?)
}
