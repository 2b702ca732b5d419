//! Runs programs and specs in the project's own Ruby, inside the kernel's sandbox. Knows nothing of why.

mod database;
mod folder;
mod launch;
mod reply;
mod sandbox;
mod settings;
mod toolchain;
mod worker;

pub use crate::value::{Reading, Value};
pub use database::test_database;
pub use launch::{Boot, Launcher, no_sandbox};
pub use reply::*;
pub use sandbox::{Database, Policy, trial};
pub use settings::is_pure;
pub use toolchain::Toolchain;
pub use worker::{Mode, Request, Session, SuiteRun, Worker};

use crate::diagnostic::Diagnostic;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

const JOBS_PER_FORK: usize = 12;
const FEWEST_FORKS: usize = 6;
const JOBS_PER_RAILS_FORK: usize = 60;
const MOST_RAILS_FORKS: usize = 8;

/// Workers that have each loaded the project once.
pub struct Pool {
    workers: Vec<Mutex<Worker>>,
    runs_programs: bool,
    pub facts: Facts,
}

/// Workers that are loading the project while we do something else.
pub struct Booting {
    workers: Vec<Worker>,
    runs_programs: bool,
}

impl Booting {
    pub fn start(launcher: &Launcher, boot: &Boot, size: usize) -> Result<Self, Diagnostic> {
        let workers = (0..size.max(1)).map(|_| launcher.spawn(boot)).collect::<Result<_, _>>()?;
        Ok(Self { workers, runs_programs: boot.search })
    }

    pub fn ready(self) -> Result<Pool, Diagnostic> {
        let (mut workers, mut facts) = (Vec::new(), Facts::default());
        for mut worker in self.workers {
            facts = worker.ready()?;
            workers.push(Mutex::new(worker));
        }
        Ok(Pool { workers, runs_programs: self.runs_programs, facts })
    }
}

impl Pool {
    pub fn start(launcher: &Launcher, boot: &Boot, size: usize) -> Result<Self, Diagnostic> {
        Booting::start(launcher, boot, size)?.ready()
    }

    /// Does each job in a fork of some worker. Results come in the order of the jobs.
    pub fn each<J: Send, R: Send>(
        &self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J, &mut Session) -> R + Sync,
    ) -> Vec<R> {
        let slots: Vec<Mutex<(Option<J>, Option<R>)>> =
            jobs.into_iter().map(|job| Mutex::new((Some(job), None))).collect();
        let next = AtomicUsize::new(0);
        // A fork costs as much as dozens of programs, so their jobs share one, in a way that `--jobs` does not change.
        let lanes = match (self.runs_programs, &self.facts.rails) {
            (_, Some(_)) => slots.len().div_ceil(JOBS_PER_RAILS_FORK).next_multiple_of(2).clamp(2, MOST_RAILS_FORKS),
            (true, None) => slots.len().div_ceil(JOBS_PER_FORK).max(FEWEST_FORKS),
            (false, None) => slots.len(),
        };
        let drain = |worker: &Mutex<Worker>| {
            let mut worker = worker.lock().expect("no job panics");
            for lane in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|lane| *lane < lanes)
            {
                let mut session = worker.session();
                for slot in slots.iter().skip(lane).step_by(lanes) {
                    let mut slot = slot.lock().expect("no job panics");
                    slot.1 = slot.0.take().map(|job| work(job, &mut session));
                }
            }
        };
        std::thread::scope(|scope| self.workers.iter().for_each(|worker| drop(scope.spawn(|| drain(worker)))));
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
    }

    /// How many programs have been run.
    pub fn executions(&self) -> u64 {
        self.workers.iter().filter_map(|worker| Some(worker.lock().ok()?.executions)).sum()
    }
}
