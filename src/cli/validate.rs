//! `whenwith validate`

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::Status;
use super::terminal::{self, Format, counted};
use crate::diagnostic::Diagnostic;
use crate::metadata;
use crate::project::Project;

#[derive(clap::Args)]
pub struct Args {
    /// Metadata files, or folders of them [default: the project's]
    #[arg(value_name = "FILE.yml")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let named = if args.files.is_empty() { vec![project.metadata_folder().into()] } else { args.files };
    let files = named.into_iter().map(metadata_files).collect::<Result<Vec<_>, _>>()?.concat();
    let found: Vec<Vec<Diagnostic>> = (files.par_iter())
        .map(|path| metadata::load(path, &path.to_string_lossy()).map_or_else(|errors| errors.0, |it| it.warnings))
        .collect();
    let invalid = found.iter().filter(|found| Status::of(*found) == Status::Findings).count();
    let diagnostics = found.concat();
    if format == Format::Json {
        terminal::print_json(&json!({ "files": files.len(), "invalid": invalid, "diagnostics": diagnostics }))?;
    } else {
        terminal::report(&diagnostics);
        terminal::print(&format!("{} checked, {invalid} invalid\n", counted(files.len(), "file")))?;
    }
    Ok(Status::of(&diagnostics))
}

fn metadata_files(path: PathBuf) -> Result<Vec<PathBuf>, Diagnostic> {
    if path.exists() && !path.is_dir() {
        return Ok(vec![path]);
    }
    let listed = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        listed.filter(|file| file.extension().is_some_and(|it| it == "yml" || it == "yaml")).collect();
    if files.is_empty() {
        return Err(Diagnostic::error("there is no metadata here")
            .in_file(path.to_string_lossy())
            .help("check the path, or run `whenwith analyze` to write some"));
    }
    files.sort();
    Ok(files)
}
