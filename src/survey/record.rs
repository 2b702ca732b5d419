//! One source file's metadata, from one run to the next.
//!
//! A copy of each file as we wrote it lies in `.written`. What differs from the copy is a person's edit.

use std::fs;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use super::slots::Slot;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::discover::File;
use crate::metadata::edits::{self, Edits};
use crate::metadata::{self, Loaded, Metadata, Method, Stage};
use crate::project::Project;
use crate::ruby::MethodId;
use crate::{atomic, digest, yaml};

pub struct Record {
    pub file: File,
    /// The metadata file's path from the project's root.
    pub metadata_file: String,
    /// With a person's edits applied.
    pub metadata: Metadata,
    /// The analysis in `metadata` is from an earlier run, and still holds.
    pub cached: bool,
    /// The methods that are described for its classes' hooks. No metadata file holds these.
    pub inherited: Vec<(MethodId, Method)>,
    pub(super) edits: Edits,
    origin: Origin,
    copy: PathBuf,
}

/// Who wrote the methods in the metadata file.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Ours,
    /// There is no copy to compare with, so only an analysis can tell what was edited.
    Unknown,
    /// They were unknown, and an analysis has now replaced them.
    Replaced,
}

impl Record {
    /// `edits` are the lock's. Also gives warnings about the file that is there.
    pub(super) fn open(
        project: &Project,
        file: File,
        slot: Slot,
        mut edits: Edits,
    ) -> Result<(Self, Vec<Diagnostic>), Diagnostics> {
        let copy = project.path(&format!("{}/.written/{}.yml", project.metadata_folder(), slot.slug));
        let discovered = discovered(project, &file, slot.slug, Metadata::default());
        let (mut cached, mut origin) = (false, Origin::Ours);
        let (mut metadata, mut warnings) = (discovered.clone(), Vec::new());
        if let Some(Loaded { metadata: held, warnings: found }) = slot.held.transpose()? {
            warnings = found;
            if let Ok(written) = fs::read_to_string(&copy) {
                // The lock's edits change when a teammate's arrive.
                let (heading, written) = written.split_once('\n').unwrap_or_default();
                cached = heading == copy_heading(&edits) && held.source_digest == Some(source_digest(&file));
                if fs::read(project.path(&slot.name)).is_ok_and(|present| present != written.as_bytes()) {
                    warnings.extend(gather(written, &held, &mut edits).map(|warning| warning.in_file(&slot.name)));
                }
            } else {
                origin = if held.methods.is_empty() { Origin::Ours } else { Origin::Unknown };
                edits.extend(edits::between(&discovered, &held).into_iter().filter(|(_, texts)| !texts.is_empty()));
            }
            metadata = self::discovered(project, &file, discovered.slug.clone(), held);
            cached &= metadata.automation.is_completed(Stage::Analyzer);
            if !cached && origin == Origin::Ours {
                metadata.source_digest = None;
                Stage::ALL[1..].iter().for_each(|&stage| metadata.automation.forget(stage));
            }
        }
        drop_idle(&mut edits, &discovered);
        edits::apply(&mut metadata, &edits);
        Ok((
            Self { file, metadata_file: slot.name, metadata, cached, inherited: Vec::new(), edits, origin, copy },
            warnings,
        ))
    }

    /// Whether later stages should work on it: it is selected, and the red zone did not stop it.
    pub fn is_active(&self) -> bool {
        self.metadata.selected && self.metadata.automation.is_completed(Stage::Discovery)
    }

    /// Selects the file, or leaves it out for a reason, from now on.
    pub(super) fn choose(&mut self, skip_reason: Option<String>) {
        let before = self.metadata.clone();
        (self.metadata.selected, self.metadata.skip_reason) = (skip_reason.is_none(), skip_reason);
        self.edits.extend(edits::between(&before, &self.metadata));
        drop_idle(&mut self.edits, &Metadata::default());
    }

    /// Takes a new analysis, and carries a person's edits and unknown keys over to it. Gives warnings.
    pub(super) fn take_analysis(&mut self, methods: Vec<Method>) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let previous = self.metadata.clone();
        self.metadata.methods = methods;
        self.metadata.source_digest = Some(source_digest(&self.file));
        if self.origin == Origin::Unknown {
            self.origin = Origin::Replaced;
            if previous.source_digest.is_none() || previous.source_digest == self.metadata.source_digest {
                edits::add(&mut self.edits, &self.metadata, edits::between(&self.metadata, &previous));
            }
            let replaced = Diagnostic::warning("a new analysis replaces metadata that this project did not write");
            warnings.push(replaced.help(format!("the old file is kept as {}", self.backup())));
        }
        for (method, characteristic) in edits::reconcile(&mut self.edits, &self.metadata) {
            let message = format!("an edit to `{characteristic}` of `{method}` no longer matches the code");
            warnings.push(Diagnostic::warning(message).help("make it again here, or remove it from .whenwith.lock"));
        }
        edits::carry_unknown_keys(&previous, &mut self.metadata);
        edits::apply(&mut self.metadata, &self.edits);
        warnings.into_iter().map(|warning| warning.in_file(&self.metadata_file)).collect()
    }

    pub(super) fn save(&self, project: &Project) -> Result<(), Diagnostic> {
        let path = project.path(&self.metadata_file);
        if self.origin == Origin::Replaced
            && !self.copy.exists()
            && let Ok(old) = fs::read(&path)
        {
            atomic::write(&project.path(&self.backup()), &old)?;
        }
        let text = metadata::save(&path, &self.metadata)?;
        if self.origin != Origin::Unknown {
            atomic::write(&self.copy, format!("{}\n{text}", copy_heading(&self.edits)).as_bytes())?;
        }
        Ok(())
    }

    fn backup(&self) -> String {
        format!("{}.orig", self.metadata_file)
    }
}

/// `held`, with what discovery found in place of what it had.
fn discovered(project: &Project, file: &File, slug: String, held: Metadata) -> Metadata {
    let modified = fs::metadata(project.path(&file.source_file)).and_then(|it| it.modified()).ok();
    let mut complexity = file.complexity.clone();
    complexity.unknown = held.complexity.iter().flat_map(|held| held.unknown.clone()).collect();
    Metadata {
        mode: Some(file.mode),
        selected: true,
        skip_reason: None,
        complexity: Some(complexity),
        dependencies: file.dependencies.clone(),
        spec_path: Some(file.spec_path.clone()),
        slug,
        source_file: file.source_file.clone(),
        source_mtime: modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map(|it| it.as_secs() as i64),
        class_name: file.class_name.clone(),
        test_level: None,
        ..held
    }
}

/// Adds the edits that turn `written` into `held`. Warns if there are others, which the lock cannot carry.
fn gather(written: &str, held: &Metadata, edits: &mut Edits) -> Option<Diagnostic> {
    let mut written = metadata::from_document(&yaml::parse(written.as_bytes(), "").ok()?, "").ok()?.metadata;
    let made = edits::between(&written, held);
    edits::add(edits, &written, made.clone());
    let mut held = held.clone();
    edits::apply(&mut held, &made);
    edits::apply(&mut written, &made);
    edits::carry_unknown_keys(&held, &mut written);
    (written.methods != held.methods).then(|| {
        Diagnostic::warning("some edits to this file hold only until its source changes")
            .help("descriptions, phrases, terminal flags, types, setup, order and `when_parent` are kept for good")
    })
}

/// Drops the edits that ask for what `unedited` holds anyway.
fn drop_idle(edits: &mut Edits, unedited: &Metadata) {
    let fields = edits::fields(unedited);
    edits.retain(|target, texts| fields.get(target) != Some(texts));
}

fn copy_heading(edits: &Edits) -> String {
    format!("# edits {}", digest::short([format!("{edits:?}")]))
}

/// Another version of whenwith may analyze the same code differently.
fn source_digest(file: &File) -> String {
    digest::short([env!("CARGO_PKG_VERSION"), &file.digest])
}
