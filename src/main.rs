//! whenwith writes RSpec suites for Ruby code. ARCHITECTURE.md is the map.

mod analyze;
mod atomic;
mod cli;
mod code;
mod config;
mod diagnostic;
mod diff;
mod digest;
mod discover;
mod english;
mod generate;
mod goals;
mod house;
mod interrupt;
mod lock;
mod metadata;
mod outline;
mod probe;
mod project;
mod rails;
mod report;
mod review;
mod ruby;
mod rules;
mod search;
mod secrets;
mod settle;
mod spec;
mod survey;
mod yaml;

fn main() -> std::process::ExitCode {
    interrupt::listen();
    cli::run()
}
