//! Which files to work on, what has changed in them, how large they are, and where their specs belong.

mod assumed;
mod changes;
mod gems;
mod git;
mod graph;
mod loading;
mod selection;
mod sources;
mod spec_path;
mod spelled_path;
pub mod uses;
mod zone;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use assumed::{Assumed, assumed, feature_of};
pub use changes::{Change, MethodChange};
pub use loading::{entry_points, require_paths, required_by, required_libraries};
pub use selection::Selection;
pub use sources::{parse, ruby_files, testable};
pub use zone::advice;

use crate::analyze;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::digest;
use crate::metadata::{Complexity, Mode};
use crate::project::Project;
use crate::ruby::{FileId, Index};
use crate::rules::{Origin, Rules};
use graph::Graph;

pub struct Discovery {
    /// The whole project, chosen or not, less the files that do not parse.
    pub index: Index,
    /// The chosen files, in waves.
    pub files: Vec<File>,
    /// Chosen files that git saw move, from their old path to their new one.
    pub renamed: Vec<(String, String)>,
    pub deleted: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct File {
    pub id: FileId,
    pub source_file: String,
    pub class_name: String,
    pub mode: Mode,
    pub complexity: Complexity,
    /// The classes that it uses in other chosen files.
    pub dependencies: Vec<String>,
    /// From 1. A file comes in a later wave than those that it uses, unless they use it too.
    pub wave: u32,
    pub spec_path: String,
    /// Covers the rules, the file, and every file of the project that it reaches through classes and constants.
    pub digest: String,
    /// The methods that get a `describe`.
    pub methods: Vec<MethodChange>,
    /// The others.
    pub helpers: Vec<MethodChange>,
    /// A rule, if the rules leave out the whole file.
    pub skipped_by: Option<Origin>,
}

pub fn run(project: &Project, selection: &Selection) -> Result<Discovery, Diagnostics> {
    let mut diagnostics = Vec::new();
    let testable = sources::testable(project);
    let mut chosen = match selection.paths.as_slice() {
        [] => testable.clone(),
        paths => sources::named(project, paths, &mut diagnostics)?,
    };
    let history = git::History::of(project, selection)?;
    match &history {
        Some(history) => chosen.retain(|name| history.changed.contains_key(name)),
        None if chosen.is_empty() && diagnostics.is_empty() => return Err(nothing_to_do(project).into()),
        None => {}
    }

    let index = index(project, &testable, &chosen, &mut diagnostics);
    let ids: Vec<FileId> = (0..index.files.len()).filter(|&id| chosen.contains(&index.files[id].path)).collect();
    let graph = Graph::of(&index);
    let (waves, digests) = (graph.waves(&ids), graph.digests());
    let classes: Vec<String> =
        (0..index.files.len()).into_par_iter().map(|id| analyze::class_name(&index, id)).collect();
    let spec_paths = spec_path::of(project, &index, &classes, &ids);

    let describe = |&id: &FileId| {
        let source_file = index.files[id].path.clone();
        let change = history.as_ref().and_then(|history| history.changed.get(&source_file));
        let changes = changes::of(&index, id, change.map(|change| change.versions(project)).transpose()?);
        let (methods, helpers) = changes.into_iter().partition(|method| index.methods[method.id].is_described());
        Ok(File {
            id,
            class_name: classes[id].clone(),
            mode: if change.is_some_and(git::Changed::is_added) { Mode::NewCode } else { Mode::LegacyCode },
            complexity: zone::complexity(&index, id),
            dependencies: graph.classes_used(id, &ids),
            wave: waves[id],
            spec_path: spec_paths[id].clone(),
            digest: digest::short([&digests[id], project.rules.digest()]),
            skipped_by: skipped_by(&index, id, &classes[id], &project.rules),
            methods,
            helpers,
            source_file,
        })
    };
    let mut files = ids.par_iter().map(describe).collect::<Result<Vec<_>, Diagnostic>>()?;
    files.sort_by_key(|file| file.wave);

    let git::History { changed, mut deleted } = history.unwrap_or_default();
    deleted.retain(|name| sources::was_chosen(project, &selection.paths, name));
    let renamed = changed.into_iter().filter(|(name, _)| chosen.contains(name));
    let renamed = renamed.filter_map(|(name, change)| Some((change.renamed_from?, name))).collect();
    Ok(Discovery { index, files, renamed, deleted, diagnostics })
}

fn skipped_by(index: &Index, file: FileId, class: &str, rules: &Rules) -> Option<Origin> {
    let methods = analyze::described(index, file).into_iter().map(|id| rules.skips(&index.methods[id].full_label()));
    methods.collect::<Option<Vec<_>>>()?.into_iter().next().or_else(|| rules.skips(class))
}

/// A file that was not chosen may fail in silence: it is only background.
fn index(
    project: &Project,
    testable: &BTreeSet<String>,
    chosen: &BTreeSet<String>,
    found: &mut Vec<Diagnostic>,
) -> Index {
    let names: Vec<&String> = testable.union(chosen).collect();
    let parsed: Vec<_> = names.par_iter().map(|name| parse(project, name)).collect();
    let mut files = Vec::new();
    for (name, outcome) in names.into_iter().zip(parsed) {
        match outcome {
            Ok(file) => files.push(file),
            Err(error) if chosen.contains(name) => found.push(error),
            Err(_) => {}
        }
    }
    Index::new(files)
}

fn nothing_to_do(project: &Project) -> Diagnostic {
    Diagnostic::error("there are no Ruby files to work on")
        .in_file(project.root.to_string_lossy())
        .help("run whenwith in a project with `.rb` files under `lib` or `app`, or name the files")
}
