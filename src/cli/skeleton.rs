//! `whenwith skeleton`

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::terminal::{self, Format};
use crate::code::Style;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::metadata::{self, Loaded, Stage};
use crate::project::Project;
use crate::spec;

#[derive(clap::Args)]
pub struct Args {
    /// A metadata file, in format 1 or 2
    #[arg(value_name = "FILE.yml")]
    file: PathBuf,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    if !args.file.exists() {
        let help = "check the path, or run `whenwith analyze` to write metadata";
        return Err(Diagnostic::error("there is no such file").in_file(args.file.to_string_lossy()).help(help).into());
    }
    let (skeleton, diagnostics) = skeleton(&args.file, project).unwrap_or_else(|errors| (None, errors.0));
    if format == Format::Json {
        terminal::print_json(&json!({ "skeleton": skeleton, "diagnostics": diagnostics }))?;
    } else {
        terminal::report(&diagnostics);
        terminal::print(&skeleton.unwrap_or_default())?;
    }
    Ok(Status::of(&diagnostics))
}

fn skeleton(file: &Path, project: &Project) -> Result<(Option<String>, Vec<Diagnostic>), Diagnostics> {
    let name = file.to_string_lossy();
    let Loaded { mut metadata, mut warnings } = metadata::load(file, &name)?;
    if !metadata.selected {
        let reason = metadata.skip_reason.as_deref().unwrap_or(metadata::DESELECTED);
        let skipped = Diagnostic::warning(format!("the file is not selected ({reason})")).in_file(name);
        return Ok((None, vec![skipped.help("write `selected: true` to get its skeleton")]));
    }
    metadata.automation.begin(Stage::Architect, &name)?;
    for method in metadata.methods.iter().filter(|method| !method.analyzed) {
        let message = format!("`{}` was not analyzed, so it may lack contexts", method.label());
        warnings.push(Diagnostic::warning(message).in_file(&*name).help("add its characteristics by hand"));
    }
    let title = file.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
    let text = spec::print::spec(&spec::skeleton::of(&metadata, &title, &project.rules), &Style::default());

    // Only the project's own metadata tracks stages. Any other file is just read.
    let is_tracked = file.parent().and_then(|folder| project.name_of(folder)) == Some(project.metadata_folder());
    if is_tracked && !metadata.slug.is_empty() {
        warnings.iter().for_each(|warning| metadata.automation.record(Stage::Architect, warning));
        metadata.automation.complete(Stage::Architect);
        metadata::save(file, &metadata)?;
    }
    Ok((Some(text), warnings))
}
