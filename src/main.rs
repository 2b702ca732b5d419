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
mod linter;
mod lock;
mod metadata;
mod outline;
mod probe;
mod project;
mod rails;
mod removal;
mod report;
mod review;
mod ruby;
mod rules;
mod search;
mod secrets;
mod settle;
mod spec;
mod survey;
mod value;
mod yaml;

/// Prism recurses 10,000 levels before it refuses a file, which a thread's usual stack does not hold.
const STACK_BYTES: usize = 16 << 20;
/// So that the stacks fit under a low limit on address space.
const MOST_THREADS: usize = 16;

fn main() -> std::process::ExitCode {
    interrupt::listen();
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global().ok();
    cli::run()
}
