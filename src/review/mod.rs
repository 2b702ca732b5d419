//! What is wrong with a spec, whoever wrote it.

mod checks;
mod finding;
mod markers;
mod mutants;
mod reach;
mod run;
pub mod sarif;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use checks::read;
pub use finding::{Check, Finding};
pub use markers::{mark, record};
pub use mutants::{Score, Survivor};
pub use reach::MethodReach;
pub use run::{Run, Subject, run};

use crate::diagnostic::Diagnostic;
use crate::discover;
use crate::project::Project;

/// The specs at `paths`, or under `spec`, sorted.
pub fn specs(project: &Project, paths: &[PathBuf]) -> Result<Vec<String>, Diagnostic> {
    let mut specs = BTreeSet::new();
    let default = [PathBuf::from("spec")];
    for path in if paths.is_empty() { &default } else { paths } {
        let name = project.name_of(path).unwrap_or_else(|| path.display().to_string());
        let found: Vec<String> = if project.path(&name).is_file() {
            vec![name]
        } else {
            discover::ruby_files(project, &name).into_iter().filter(|file| file.ends_with("_spec.rb")).collect()
        };
        if found.is_empty() {
            return Err(Diagnostic::error("there are no specs here")
                .in_file(path.to_string_lossy())
                .help("name a spec or a folder of `_spec.rb` files, or run `whenwith generate` to write some"));
        }
        specs.extend(found);
    }
    Ok(specs.into_iter().collect())
}
