//! `whenwith init`

use std::io::{self, IsTerminal};

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::terminal::{self, Format};
use crate::project::Project;
use crate::{atomic, config};

/// In `spec`, it changes nothing for other code, and the project's own file needs no edit.
const RUBOCOP_FILE: &str = "spec/.rubocop.yml";

#[derive(clap::Args)]
pub struct Args {
    /// Also write spec/.rubocop.yml, without asking. It needs the rubocop-rspec gem
    #[arg(long)]
    rubocop: bool,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let _lock = super::run_lock::hold(project);
    let is_taken = |name: &str| project.path(name).symlink_metadata().is_ok();
    let rubocop = rubocop_config(project);
    let may_ask = format == Format::Text && io::stdin().is_terminal() && io::stderr().is_terminal();
    let asks = may_ask && !args.rubocop && !is_taken(RUBOCOP_FILE);
    let mut wanted = vec![(config::OWN_FILE, include_str!("whenwith.yml"))];
    if args.rubocop || (asks && accepts(&rubocop)?) {
        wanted.push((RUBOCOP_FILE, &rubocop));
    }

    let (mut created, mut kept) = (Vec::new(), Vec::new());
    for (name, text) in wanted {
        if is_taken(name) {
            kept.push(name);
        } else {
            atomic::write(&project.path(name), text.as_bytes())?;
            created.push(name);
        }
    }

    if format == Format::Json {
        terminal::print_json(&json!({ "created": created, "kept": kept, "rubocop": rubocop, "diagnostics": [] }))?;
        return Ok(Status::Done);
    }
    let mut report: String = created.iter().map(|name| format!("created {name}\n")).collect();
    report.extend(kept.iter().map(|name| format!("kept {name}, which was there\n")));
    if kept.contains(&RUBOCOP_FILE) {
        report += &format!("\nAdd to it what it lacks of this:\n\n{rubocop}");
    } else if !asks && !is_taken(RUBOCOP_FILE) {
        report +=
            &format!("\nIf you use RuboCop, `whenwith init --rubocop` writes this to {RUBOCOP_FILE}:\n\n{rubocop}");
    }
    terminal::print(&report)?;
    Ok(Status::Done)
}

fn rubocop_config(project: &Project) -> String {
    let inherited = if project.path(".rubocop.yml").is_file() { "inherit_from: ../.rubocop.yml\n" } else { "" };
    format!("{inherited}{}", include_str!("rubocop.yml"))
}

fn accepts(rubocop: &str) -> io::Result<bool> {
    eprint!("{rubocop}\nWrite these RuboCop settings to {RUBOCOP_FILE}? They need the rubocop-rspec gem. [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
