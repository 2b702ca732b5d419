//! `whenwith review`

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;

use super::Status;
use super::terminal::{self, Format, counted};
use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::review::{self, Finding};

#[derive(clap::Args)]
pub struct Args {
    /// Specs, or folders of them [default: spec]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let specs = review::specs(project, &args.paths)?;
    let findings = specs.par_iter().map(|spec| read(project, spec)).collect::<Result<Vec<_>, _>>()?.concat();
    review::mark(project, &specs, &findings)?;
    match format {
        Format::Json => terminal::print_json(&json!({ "specs": specs, "findings": findings }))?,
        Format::Sarif => terminal::print_json(&review::sarif::log(&findings))?,
        Format::Text => {
            let listed: String = findings.iter().map(|finding| format!("{finding}\n\n")).collect();
            terminal::print(&format!(
                "{listed}{} in {}\n",
                counted(findings.len(), "finding"),
                counted(specs.len(), "spec")
            ))?;
        }
    }
    Ok(if findings.is_empty() { Status::Done } else { Status::Findings })
}

fn read(project: &Project, spec: &str) -> Result<Vec<Finding>, Diagnostic> {
    let bytes = std::fs::read(project.path(spec)).map_err(|error| {
        Diagnostic::error(format!("cannot read the file: {error}")).in_file(spec).help("check its permissions")
    })?;
    Ok(review::read(spec, &bytes))
}
