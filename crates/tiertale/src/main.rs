//! A text-adventure runtime whose Lua behaviour is layered in tiers.
#![forbid(unsafe_code)]

mod check;
mod disk;
mod game;
mod parser;
mod pipe;
mod problem;
mod protocol;
mod scaffold;
mod script;
mod terminal;
mod transcript;
mod world;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use game::Game;
use problem::{Loaded, Problem};

/// Lua allocates through this, and a command is mostly small tables and strings.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Start a small, playable game in a new folder
    New {
        /// The folder to create
        folder: PathBuf,
    },
    /// Play a game
    Play {
        /// The folder that holds world.yml
        #[arg(default_value = ".")]
        game: PathBuf,
        /// Read and write JSON lines, for another front end
        #[arg(long)]
        json: bool,
        /// Show which handlers answer each command, and in which tier
        #[arg(long)]
        trace: bool,
        /// The folder for saved games
        #[arg(long, value_name = "FOLDER", default_value = ".")]
        saves: PathBuf,
    },
    /// Look for conflicts, dangling ids and unreachable rooms, and list the modules by tier
    Check {
        /// The folder that holds world.yml
        #[arg(default_value = ".")]
        game: PathBuf,
    },
    /// Replay the game's transcripts
    Test {
        /// The folder that holds world.yml
        #[arg(default_value = ".")]
        game: PathBuf,
        /// Rewrite the transcripts with the game's present replies
        #[arg(long)]
        update: bool,
    },
}

fn main() -> ExitCode {
    let Err(problems) = run(Command::parse()) else { return ExitCode::SUCCESS };
    let each: Vec<_> = problems.iter().map(Problem::to_string).collect();
    eprintln!("{}", each.join("\n\n"));
    ExitCode::FAILURE
}

fn run(command: Command) -> Loaded<()> {
    let print = |report: String| io::stdout().write_all(report.as_bytes());
    let written = match command {
        Command::New { folder } => print(scaffold::create(&folder)?),
        Command::Check { game } => print(check::run(&game)?),
        Command::Test { game, update } => print(transcript::run(&game, update)?),
        Command::Play { game, json, trace, saves } => {
            let mut game = Game::load(&game, &saves, trace)?;
            if json { protocol::serve(&mut game) } else { terminal::play(&mut game) }
        }
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Problem::new(error).into()),
        _ => Ok(()),
    }
}
