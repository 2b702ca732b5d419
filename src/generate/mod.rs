//! The whole path from analyzed files to specs on disk: search, settle, check under RSpec, write.

mod check;
mod draft;
mod layout;
mod neighbourhoods;
mod summary;

pub use summary::Summary;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::goals::Goals;
use crate::metadata::{self, Stage};
use crate::probe::{self, Boot, Launcher};
use crate::project::Project;
use crate::ruby::{Index, MethodId};
use crate::search::{self, Effort, Knowledge, Progress, Text};
use crate::spec::merge;
use crate::survey::{Record, Survey};
use crate::{analyze, atomic, secrets};
use draft::Draft;
use layout::Layout;

pub struct Options {
    pub seed: u64,
    pub effort: Effort,
    pub jobs: usize,
    /// Labels such as `Class#method`. Empty for all.
    pub only: Vec<String>,
    pub pending: bool,
    pub unsafe_no_sandbox: bool,
}

pub fn run(
    project: &Project,
    survey: &mut Survey,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Summary, Diagnostics> {
    let index = &survey.index;
    let goals = Goals::of(index);
    let layout = Layout::of(project, index);
    let launcher = Launcher::new(&project.root, index, &goals)?.unsafe_no_sandbox(options.unsafe_no_sandbox);
    let records: Vec<&Record> = survey.records.iter().filter(|record| record.is_active()).collect();
    progress.step("loading the project", 0, 1);
    let boot = Boot {
        requires: layout.helper_requires(),
        load: layout.files_to_load(&records),
        instrumented: true,
        search: true,
        decoys: false,
    };
    let pool = probe::Pool::start(&launcher, &boot, options.jobs)?;
    let facts = pool.facts.clone();
    let (records, mut diagnostics) = without_failures(records, &facts);

    let secrets = secrets::of(&project.root);
    let settings = search::Settings {
        seed: options.seed,
        effort: options.effort,
        is_secret: &|text| secrets.contains(text),
        progress,
    };
    let knowledge = Knowledge::new(index, &goals, &facts, &project.rules, &texts(project));
    let mut drafts: Vec<Draft> =
        records.into_iter().map(|record| Draft::new(record, methods(index, record, project, options))).collect();
    for neighbourhood in neighbourhoods::of(&mut drafts) {
        let methods: Vec<_> = neighbourhood.iter().flat_map(|draft| draft.methods.clone()).collect();
        let mut findings = search::findings(&methods, &knowledge, &pool, &settings).into_iter();
        neighbourhood
            .iter_mut()
            .for_each(|draft| draft.findings = findings.by_ref().take(draft.methods.len()).collect());
    }
    let executions = pool.executions();
    drop(pool);

    let writer = draft::Writer {
        project,
        index,
        layout: &layout,
        facts: &facts,
        style: crate::house::style(project),
        pending: options.pending,
    };
    diagnostics.extend(check::until_green(&mut drafts, &writer, &launcher, options.jobs, progress)?);
    let mut summary = Summary::of(&drafts, &writer, &goals, executions);
    let texts: Vec<_> = drafts
        .iter()
        .filter_map(|draft| Some((draft.record.file.source_file.clone(), draft.path(), writer.spec(draft)?.0)))
        .collect();
    for (source_file, path, mut spec) in texts {
        crate::spec::share::share(&mut spec, &writer.style);
        let entry = survey.lock.entry(&source_file);
        let (bytes, written) = match std::fs::read(project.path(&path)) {
            Ok(existing) => {
                let merged = merge::merge(
                    &path,
                    &existing,
                    &spec,
                    merge::Options { style: &writer.style, written: &entry.written, outdated: &[], apart: false },
                )?;
                (merged.bytes, merged.written)
            }
            Err(_) => {
                let bytes = crate::spec::print::spec(&spec, &writer.style).into_bytes();
                let written = merge::written(&path, &bytes)?;
                (bytes, written)
            }
        };
        entry.written = written;
        if atomic::write(&project.path(&path), &bytes)? {
            summary.files.push(path);
        }
    }
    if !summary.files.is_empty() {
        layout
            .missing_files(&facts, &writer.style)
            .iter()
            .try_for_each(|(path, text)| atomic::write(&project.path(path), text.as_bytes()).map(drop))?;
    }
    for record in survey.records.iter_mut().filter(|record| record.is_active()) {
        for stage in [Stage::Architect, Stage::Implementer, Stage::Reviewer] {
            record.metadata.automation.begin(stage, &record.metadata_file)?;
            record.metadata.automation.complete(stage);
        }
    }
    survey.diagnostics.extend(diagnostics);
    survey.save(project)?;
    Ok(summary)
}

fn without_failures<'a>(mut records: Vec<&'a Record>, facts: &probe::Facts) -> (Vec<&'a Record>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    records.retain(|record| {
        let Some((_, line, error)) = facts.failures.iter().find(|(file, ..)| *file == record.file.id) else {
            return true;
        };
        let error = Diagnostic::error(format!("the file does not load: {error}"))
            .in_file(&record.file.source_file)
            .on_line(*line);
        diagnostics.push(error.help("fix that or require what it needs in the spec helper; the other files were done"));
        false
    });
    (records, diagnostics)
}

/// The methods of a file that are to be described, each with its metadata.
fn methods<'a>(
    index: &Index,
    record: &'a Record,
    project: &Project,
    options: &Options,
) -> Vec<(MethodId, &'a metadata::Method)> {
    let with_metadata = |id: MethodId| {
        let (method, label) = (&index.methods[id], index.methods[id].full_label());
        let is_it = |found: &&metadata::Method| {
            found.label() == method.label()
                && *found.class_name.as_ref().unwrap_or(&record.metadata.class_name) == method.owner
        };
        let is_wanted =
            (options.only.is_empty() || options.only.contains(&label)) && project.rules.skips(&label).is_none();
        Some((id, record.metadata.methods.iter().find(is_it).filter(|_| is_wanted)?))
    };
    analyze::described(index, record.file.id).into_iter().filter_map(with_metadata).collect()
}

/// The README, and the specs that people wrote.
fn texts(project: &Project) -> Vec<Text> {
    let readme = ["README.md", "README.rdoc", "README"]
        .iter()
        .filter_map(|name| std::fs::read_to_string(project.path(name)).ok())
        .map(Text::Prose);
    let mut specs: Vec<_> = ignore::Walk::new(project.path("spec"))
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|end| end == "rb"))
        .collect();
    specs.sort();
    readme.chain(specs.iter().filter_map(|path| std::fs::read_to_string(path).ok()).map(Text::Ruby)).collect()
}
