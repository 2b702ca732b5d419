//! `whenwith discover`

use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use super::terminal::{self, Format, counted};
use crate::diagnostic::printable;
use crate::discover::{Change, Selection};
use crate::metadata::{Mode, Named};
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
    survey.save(project)?;
    if format == Format::Json {
        let files: Vec<Value> = survey.records.iter().map(as_json).collect();
        terminal::print_json(&json!({ "files": files, "deleted": survey.deleted, "diagnostics": survey.diagnostics }))?;
    } else {
        terminal::report(&survey.diagnostics);
        terminal::print(&printable(&as_text(&survey)))?;
    }
    Ok(Status::of(&survey.diagnostics))
}

fn as_json(record: &Record) -> Value {
    let Record { file, metadata, .. } = record;
    json!({
        "source_file": file.source_file,
        "class_name": file.class_name,
        "wave": file.wave,
        "mode": file.mode,
        "selected": metadata.selected,
        "skip_reason": metadata.skip_reason,
        "stopped": metadata.selected && !record.is_active(),
        "complexity": file.complexity,
        "dependencies": file.dependencies,
        "spec_path": metadata.spec_path,
        "metadata_file": record.metadata_file,
        "methods": file.methods,
    })
}

fn as_text(survey: &Survey) -> String {
    let mut lines = Vec::new();
    for wave in survey.records.chunk_by(|one, next| one.file.wave == next.file.wave) {
        lines.push(format!("wave {}", wave[0].file.wave));
        lines.extend(wave.iter().flat_map(rows));
    }
    lines.extend(survey.deleted.iter().map(|name| format!("deleted {name}")));
    let active = survey.records.iter().filter(|record| record.is_active()).count();
    lines.push(format!("{} to work on\n", counted(active, "file")));
    lines.join("\n")
}

fn rows(record: &Record) -> Vec<String> {
    let Record { file, metadata, .. } = record;
    let outcome = match (metadata.selected, &metadata.skip_reason) {
        (false, reason) => format!("skipped ({})", reason.as_deref().unwrap_or("not selected")),
        (true, _) if !record.is_active() => "stopped".into(),
        (true, _) => format!("-> {}", metadata.spec_path.as_deref().unwrap_or_default()),
    };
    let mut rows = vec![
        format!("  {} {outcome}", file.source_file),
        format!(
            "    {}{}, {}: {}, {}",
            file.class_name,
            if file.mode == Mode::NewCode { ", new file" } else { "" },
            file.complexity.zone.name(),
            counted(file.complexity.loc as usize, "line"),
            counted(file.complexity.methods as usize, "method"),
        ),
    ];
    let changed = |change| file.methods.iter().filter(move |it| it.change == Some(change)).map(|it| it.name.clone());
    let lists = [
        ("uses", file.dependencies.clone()),
        ("new", changed(Change::New).collect()),
        ("modified", changed(Change::Modified).collect()),
    ];
    let listed = lists.iter().filter(|(_, names)| !names.is_empty());
    rows.extend(listed.map(|(label, names)| format!("    {label}: {}", names.join(", "))));
    rows
}
