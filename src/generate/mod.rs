//! The whole path from analyzed files to specs on disk: search, settle, check under RSpec, write.

mod check;
mod culprits;
mod draft;
mod explain;
mod finder;
mod fit;
mod harness;
mod hooks;
mod layout;
mod neighbourhoods;
mod output;
mod polluters;
mod requires;
mod rule_trial;
mod scope;
mod suite;
mod summary;
mod support;
mod unloadable;

pub use explain::{Explanation, explain};
pub use harness::{Harness, Sandboxing};
pub use neighbourhoods::Shard;
pub use output::Change;
pub use scope::described;
pub use suite::{SpecFile, Suite};
pub use summary::{PossibleBug, Summary};

use crate::diagnostic::Diagnostics;
use crate::metadata::Metadata;
use crate::probe::Facts;
use crate::project::Project;
use crate::ruby::Index;
use crate::search::{self, Effort, Finding, Progress};
use crate::survey::{Record, Survey};
use crate::{goals::Goals, rails, secrets};
use draft::{Draft, Writer};
use finder::Finder;
use layout::Layout;
use output::Output;

pub struct Options {
    pub seed: u64,
    pub effort: Effort,
    pub sandboxing: Sandboxing,
    /// Labels such as `Class#method`. Empty for all.
    pub only: Vec<String>,
    pub pending: bool,
    pub test_level: Option<rails::TestLevel>,
    /// Replace our examples that no longer pass.
    pub update: bool,
    /// Work on a file even though the lock says that it is unchanged.
    pub afresh: bool,
    pub writes: bool,
    pub runs: bool,
    pub shard: Shard,
    /// Stands in for the project's own metadata.
    pub metadata: Option<Metadata>,
}

pub struct Outcome {
    pub summary: Summary,
    /// What was written, or would have been.
    pub changes: Vec<Change>,
}

pub fn run(
    project: &Project,
    survey: &mut Survey,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Outcome, Diagnostics> {
    if options.runs {
        let is_rails = rails::application(project)?.is_some();
        survey.inherit(is_rails);
        if is_rails {
            rails::declare(&mut survey.index);
        }
    }
    let records: Vec<&Record> = survey.records.iter().filter(|record| record.is_active()).collect();
    let drafts = scope::drafts(project, &survey.index, &records, &survey.lock, options)?;
    let mut summary = Summary { unchanged: drafts.iter().filter(|draft| !draft.is_due).count(), ..Summary::default() };
    let work = neighbourhoods::due(drafts, options.shard);
    let mut output = Output::new(project, options, &mut survey.lock);
    match (work.is_empty(), options.runs) {
        (true, _) => {}
        (false, true) => searched(&survey.index, &records, work, &mut output, &mut summary, progress)?,
        (false, false) => outlined(&survey.index, &records, work, &mut output, &mut summary)?,
    }
    let Output { changes, diagnostics, done, .. } = output;
    if options.writes {
        output::mark(&mut survey.records, &done, options.runs);
        survey.save(project)?;
    }
    survey.diagnostics.extend(diagnostics);
    Ok(Outcome { summary, changes })
}

fn searched(
    index: &Index,
    records: &[&Record],
    mut work: Vec<Vec<Draft>>,
    output: &mut Output,
    summary: &mut Summary,
    progress: &dyn Progress,
) -> Result<(), Diagnostics> {
    let (project, options, goals) = (output.project, output.options, Goals::of(index));
    let specs = SpecFile::all(project, output.lock);
    let harness = Harness::new(project, index, &goals, records, options.sandboxing)?.assuming(index, &specs);
    progress.step("loading the project", 0, 1);
    if unloadable::is_all_that_is_due(&work)
        && unloadable::still(&work, &harness.loaded(&unloadable::files(&work))?, output)
    {
        return Ok(());
    }
    let mut earliest_checker = harness.earliest_checker();
    let searcher = harness.searcher()?;
    let mut facts = searcher.facts.clone();
    if let Some(application) = &mut facts.rails {
        application.level = options.test_level;
        output.diagnostics.extend(rails::warnings(application, records));
    }
    output.diagnostics.extend(support::warning(project, &facts));
    output.diagnostics.extend(rule_trial::faults(&project.rules, &harness.layout, &searcher));

    unloadable::take_out(&mut work, &facts, output);
    work.retain(|drafts| drafts.iter().any(|draft| draft.is_due));
    if work.is_empty() {
        return Ok(());
    }

    let (texts, plain) = (suite::texts(project, &specs), rails::Plain::of(index, &facts));
    let finder = Finder::new(index, &goals, &project.rules, &texts, &facts, plain.as_ref());
    let specs = suite::relevant(specs, &work);
    progress.step("running your specs", 0, 1);
    let tracer = (!specs.is_empty()).then(|| harness.tracer()).transpose()?;
    let suite = tracer.as_ref().map(|tracer| Suite::run(tracer, specs)).unwrap_or_default();

    let writer = Writer::new(project, index, &harness.layout, &facts, options.pending);
    let secrets = secrets::of(&project.root);
    let settings = search::Settings { seed: options.seed, effort: options.effort, secrets: &secrets, progress };
    let (mut searcher, mut work) = (Some(searcher), work.into_iter().peekable());
    while let (Some(mut drafts), Some(pool)) = (work.next(), &searcher) {
        let early_checker = earliest_checker.take().or_else(|| harness.early_checker(&facts));
        finder.search(&mut drafts, pool, &settings);
        summary.executions = pool.executions();
        // The checks start processes of their own, and a project's memory is mostly its Ruby processes.
        searcher.take_if(|_| work.peek().is_none());
        drafts.iter_mut().for_each(|draft| suite.prune(draft, index, &goals, options));
        let mut checker = harness.checker(&facts, early_checker)?;
        check::until_green(&mut drafts, &writer, &mut checker, &|| harness.plain_checker(&facts).ok(), progress);
        drafts.retain(|draft| draft.is_due);
        let changes = fit::all(&mut drafts, &writer, output, Some(&checker));
        drafts.iter_mut().for_each(|draft| suite.report_changed_behaviour(draft));
        let met = suite.met_after(&drafts, &changes, tracer.as_ref());
        summary.add_branches(&drafts, &met, &writer, &goals);
        summary.add_changes(&drafts);
        output.commit(&drafts, changes, &writer)?;
    }
    Ok(())
}

/// Every context as a pending example, with nothing executed.
fn outlined(
    index: &Index,
    records: &[&Record],
    work: Vec<Vec<Draft>>,
    output: &mut Output,
    summary: &mut Summary,
) -> Result<(), Diagnostics> {
    let (project, goals) = (output.project, Goals::of(index));
    let layout = Layout::of(project, index);
    let steps = layout.files_to_load(records).into_iter().map(|file| (file, vec![file])).collect();
    let facts = Facts { steps, ..Facts::default() };
    let writer = Writer::new(project, index, &layout, &facts, true);
    let mut drafts: Vec<Draft> = work.into_iter().flatten().filter(|draft| draft.is_due).collect();
    for draft in &mut drafts {
        let unsearched = |&(id, metadata): &(_, &_)| Finding::unsearched(id, metadata, index, &goals, &project.rules);
        draft.findings = draft.methods.iter().map(unsearched).collect();
    }
    let changes = fit::all(&mut drafts, &writer, output, None);
    summary.add_changes(&drafts);
    Ok(output.commit(&drafts, changes, &writer)?)
}
