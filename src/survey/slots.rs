//! Which metadata file belongs to which source, and what it holds now.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::diagnostic::Diagnostics;
use crate::discover::File;
use crate::metadata::{self, Loaded};
use crate::project::Project;

pub struct Slot {
    pub slug: String,
    /// The file's path from the project's root.
    pub name: String,
    pub held: Option<Result<Loaded, Diagnostics>>,
}

/// A slot for each file. A slug stays with the source that had it first; any other gets a distinct one.
pub fn of(project: &Project, files: &[File]) -> Vec<Slot> {
    let folder = project.metadata_folder();
    let open = |slug: String| {
        let name = format!("{folder}/{slug}.yml");
        let path = project.path(&name);
        Slot { held: path.exists().then(|| metadata::load(&path, &name)), slug, name }
    };
    let distinct = |file: &File| open(metadata::distinct_slug(&file.source_file));
    let preferred = |file: &File| {
        let fallback = distinct(file);
        if fallback.held.is_some() {
            return fallback;
        }
        let plain = open(metadata::slug(&file.source_file));
        let owner = plain.held.iter().flatten().next().map(|held| project.name_of(held.metadata.source_file.as_ref()));
        if owner.is_some_and(|owner| owner != project.name_of(file.source_file.as_ref())) { fallback } else { plain }
    };
    let mut slots: Vec<Slot> = files.par_iter().map(preferred).collect();
    // Some file systems ignore letter case.
    let mut taken = HashSet::new();
    for (slot, file) in slots.iter_mut().zip(files) {
        if !taken.insert(slot.slug.to_lowercase()) {
            *slot = distinct(file);
        }
    }
    slots
}
