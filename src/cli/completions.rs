//! `whenwith completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::terminal::{self, Format};
use super::{Cli, Status};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(Args { shell }: Args, format: Format) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    let script = String::from_utf8(script)?;
    if format == Format::Json {
        terminal::print_json(&json!({ "shell": shell.to_string(), "script": script, "diagnostics": [] }))?;
    } else {
        terminal::print(&script)?;
    }
    Ok(Status::Done)
}
