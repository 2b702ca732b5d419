//! whenwith writes RSpec suites for Ruby code. ARCHITECTURE.md is the map.

mod atomic;
mod cli;
mod code;
mod config;
mod diagnostic;
mod metadata;
mod outline;
mod project;
mod ruby;
mod spec;
mod yaml;

fn main() -> std::process::ExitCode {
    cli::run()
}
