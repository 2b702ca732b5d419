//! `whenwith implement`

use std::path::PathBuf;

use anyhow::Result;

use super::generate::{Searching, Writing};
use super::progress::Bar;
use super::terminal::Format;
use super::{Status, summary};
use crate::diagnostic::Diagnostic;
use crate::discover::Selection;
use crate::generate::{self, Options};
use crate::metadata::{self, Loaded, Metadata, Stage};
use crate::project::Project;
use crate::survey::Survey;

#[derive(clap::Args)]
pub struct Args {
    /// A metadata file that names its `source_file`
    #[arg(value_name = "FILE.yml")]
    file: PathBuf,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    writing: Writing,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let _lock = super::run_lock::hold(project);
    let name = args.file.to_string_lossy();
    let Loaded { metadata: mut given, warnings } = metadata::load(&args.file, &name)?;
    if given.source_file.is_empty() {
        let error = Diagnostic::error("the metadata names no `source_file`").in_file(name);
        return Err(error.help("add one, or start from a file that `whenwith analyze` wrote").into());
    }
    // `skeleton` marks only the project's own metadata, so no other file can be asked for its marker.
    let is_tracked = args.file.parent().and_then(|folder| project.name_of(folder)) == Some(project.metadata_folder());
    given.automation.begin(if is_tracked { Stage::Implementer } else { Stage::Architect }, &name)?;

    let selection = Selection { paths: vec![given.source_file.clone().into()], ..Selection::default() };
    let mut survey = Survey::discover(project, &selection)?;
    survey.analyze();
    let mut options = Options { afresh: true, ..args.searching.options(&args.writing) };
    if !is_tracked {
        survey.diagnostics.extend(warnings);
        survey.records.iter().for_each(|record| tie_to_source(&mut given, &record.metadata));
        options.metadata = Some(given);
    }
    let outcome = generate::run(project, &mut survey, &options, &Bar::new())?;
    summary::print(&outcome, &survey, &options, args.writing.dry_run, format)?;
    Ok(Status::of(&survey.diagnostics))
}

/// Gives each value the goals of its namesake in today's analysis. Its own may be missing, or for older source.
fn tie_to_source(given: &mut Metadata, analyzed: &Metadata) {
    for method in &mut given.methods {
        let same =
            analyzed.methods.iter().filter(|it| it.label() == method.label() && it.class_name == method.class_name);
        let found: Vec<_> = same.flat_map(|it| &it.characteristics).collect();
        for characteristic in &mut method.characteristics {
            let values: Vec<_> =
                found.iter().filter(|it| it.name == characteristic.name).flat_map(|it| &it.values).collect();
            for value in &mut characteristic.values {
                match values.iter().find(|it| it.value == value.value) {
                    Some(namesake) => value.goals = namesake.goals.clone(),
                    None if given.source_digest != analyzed.source_digest => value.goals.clear(),
                    None => {}
                }
            }
        }
    }
}
