//! The command line. Each command is one file, with its `Args` and its `run`.

mod analyze;
mod completions;
mod discover;
mod doctor;
mod examples;
mod explain;
mod generate;
mod implement;
mod init;
mod progress;
mod review;
mod rules;
mod run_lock;
mod skeleton;
mod summary;
mod terminal;
mod validate;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::project::Project;
use terminal::Format;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    /// Work in DIR, as if started there
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    /// How to print results
    #[arg(long, value_enum, default_value = "text", global = true)]
    format: Format,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write specs: read the code, run it in a sandbox, and pin what it does
    Generate(generate::Args),
    /// List the files that need specs, dependencies first
    Discover(discover::Args),
    /// Write what each method branches on as metadata, executing nothing
    Analyze(analyze::Args),
    /// Print the contexts that a metadata file gives, with placeholders
    Skeleton(skeleton::Args),
    /// Write the spec that a metadata file gives, with your edits to it
    Implement(implement::Args),
    /// Check specs, whoever wrote them
    Review(review::Args),
    /// Show a method's contexts, each with its source line and its witness
    Explain(explain::Args),
    /// Check metadata files, and report all that is wrong with them
    Validate(validate::Args),
    /// Check Ruby and its tools, and try each part of the sandbox
    Doctor,
    /// List the rules that are loaded, by tier
    Rules,
    /// Write a commented .whenwith.yml, and offer RuboCop settings for specs
    Init(init::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

/// How a command ended. One that cannot start returns an error instead, which exits with 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    /// There are findings, or files that could not be done.
    Findings = 1,
}

impl Status {
    /// Warnings do not count against a command.
    fn of<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        if diagnostics.into_iter().any(Diagnostic::is_error) { Self::Findings } else { Self::Done }
    }
}

pub fn run() -> ExitCode {
    let matches = examples::added_to(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let format = cli.format;
    match dispatch(cli) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            let Diagnostics(diagnostics) = error.into();
            let shown_as_json = format == Format::Json
                && terminal::print_json(&serde_json::json!({ "diagnostics": diagnostics })).is_ok();
            if !shown_as_json {
                terminal::report(&diagnostics);
            }
            ExitCode::from(2)
        }
    }
}

fn dispatch(Cli { directory, format, command }: Cli) -> Result<Status> {
    if format == Format::Sarif && !matches!(command, Command::Review(_)) {
        return Err(Diagnostic::error("only `review` prints SARIF").help("use `--format json`").into());
    }
    if let Command::Completions(args) = command {
        return completions::run(args, format);
    }
    let project = enter(directory.as_deref().unwrap_or(Path::new(".")))?;
    match command {
        Command::Generate(args) => generate::run(args, &project, format),
        Command::Discover(args) => discover::run(args, &project, format),
        Command::Analyze(args) => analyze::run(args, &project, format),
        Command::Skeleton(args) => skeleton::run(args, &project, format),
        Command::Review(args) => review::run(args, &project, format),
        Command::Implement(args) => implement::run(args, &project, format),
        Command::Explain(args) => explain::run(args, &project, format),
        Command::Init(args) => init::run(args, &project, format),
        Command::Completions(_) => unreachable!("it needs no project"),
        Command::Rules => rules::run(&project, format),
        Command::Doctor => doctor::run(&project, format),
        Command::Validate(args) => validate::run(args, &project, format),
    }
}

fn enter(directory: &Path) -> Result<Project> {
    let root = std::env::set_current_dir(directory).and_then(|()| std::env::current_dir()).map_err(|error| {
        Diagnostic::error(format!("cannot enter the folder: {error}"))
            .in_file(directory.display().to_string())
            .help("give `-C` the root folder of a Ruby project")
    })?;
    Ok(Project::open(root)?)
}
