//! `whenwith analyze`

use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use super::terminal::{self, Format, counted};
use crate::discover::Selection;
use crate::project::Project;
use crate::survey::{Record, Survey};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let _lock = super::run_lock::hold(project);
    let mut survey = Survey::discover(project, &args.selection)?;
    survey.analyze();
    survey.save(project)?;
    let analyzed: Vec<&Record> = survey.records.iter().filter(|record| record.is_active()).collect();
    if format == Format::Json {
        let files: Vec<Value> = analyzed.into_iter().map(as_json).collect();
        terminal::print_json(&json!({ "files": files, "diagnostics": survey.diagnostics }))?;
    } else {
        terminal::report(&survey.diagnostics);
        terminal::print(&summary(&analyzed, project))?;
    }
    Ok(Status::of(&survey.diagnostics))
}

fn as_json(record: &Record) -> Value {
    json!({
        "source_file": record.file.source_file,
        "metadata_file": record.metadata_file,
        "cached": record.cached,
        "methods": record.metadata.methods.len(),
        "characteristics": characteristics(record),
    })
}

fn summary(analyzed: &[&Record], project: &Project) -> String {
    let total = |count: fn(&Record) -> usize| analyzed.iter().map(|record| count(record)).sum::<usize>();
    let place = match analyzed {
        [only] => only.metadata_file.clone(),
        _ => project.metadata_folder(),
    };
    format!(
        "{} analyzed, {} from the cache: {} and {} in {place}\n",
        counted(analyzed.len(), "file"),
        total(|record| usize::from(record.cached)),
        counted(total(|record| record.metadata.methods.len()), "method"),
        counted(total(characteristics), "characteristic"),
    )
}

fn characteristics(record: &Record) -> usize {
    record.metadata.methods.iter().map(|method| method.characteristics.len()).sum()
}
