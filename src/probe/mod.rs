//! Runs programs and specs in the project's own Ruby, inside the kernel's sandbox. Knows nothing of why.

mod database;
mod environment;
mod folder;
mod lanes;
mod launch;
mod memory;
mod reply;
mod sandbox;
mod scratch;
mod settings;
mod toolchain;
mod variables;
mod way;
mod worker;

pub use crate::value::{Reading, Value};
pub use database::test_database;
pub use launch::{Boot, Launcher, has_decoys, is_in_environment, no_sandbox};
pub use memory::Memory;
pub use reply::*;
pub use sandbox::{Database, Policy, trial};
pub use scratch::{Field, Scratch};
pub use settings::is_pure;
pub use toolchain::Toolchain;
pub use way::{Way, is_restorable};
pub use worker::{Mode, Request, Session, SuiteRun, Worker};

use crate::diagnostic::Diagnostic;
use lanes::{Lanes, MOST_SHARED_FORKS};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

const LOADS_BEFORE_PRELOAD: usize = 3;

/// Workers that have each loaded the project once.
pub struct Pool {
    workers: Vec<Mutex<Worker>>,
    runs_programs: bool,
    keeps_forks: AtomicBool,
    pub facts: Facts,
}

/// Workers that are loading the project while we do something else.
pub struct Booting {
    workers: Vec<Worker>,
    runs_programs: bool,
}

impl Booting {
    pub fn start(launcher: &Launcher, boot: &Boot, size: usize) -> Result<Self, Diagnostic> {
        // An application is slow to boot and large, and a checker boots while the search needs the cores.
        let is_shared = boot.rails.is_some() || !boot.instrumented;
        let (processes, each) = if is_shared { (1, size.clamp(1, MOST_SHARED_FORKS)) } else { (size.max(1), 1) };
        let mut workers = Vec::new();
        for _ in 0..processes {
            workers.extend(launcher.spawn(boot, each)?);
        }
        Ok(Self { workers, runs_programs: boot.search })
    }

    pub fn ready(self) -> Result<Pool, Diagnostic> {
        let (mut workers, mut facts) = (Vec::new(), Facts::default());
        for mut worker in self.workers {
            if worker.is_first() {
                facts = worker.ready()?;
            }
            worker.is_rails = facts.rails.is_some();
            workers.push(Mutex::new(worker));
        }
        Ok(Pool { workers, runs_programs: self.runs_programs, keeps_forks: AtomicBool::new(false), facts })
    }
}

impl Pool {
    pub fn start(launcher: &Launcher, boot: &Boot, size: usize) -> Result<Self, Diagnostic> {
        Booting::start(launcher, boot, size)?.ready()
    }

    /// Ends the forks that were kept, and says whether the jobs to come keep theirs. That suits a few small jobs.
    pub fn keep_forks(&self, keeps: bool) {
        self.workers.iter().for_each(|worker| worker.lock().expect("no job panics").end_lasting_sessions());
        self.keeps_forks.store(keeps, Ordering::Relaxed);
    }

    /// Does each job in a fork of some worker. Results come in the order of the jobs.
    pub fn each<J: Send, R: Send>(
        &self,
        jobs: impl IntoIterator<Item = J>,
        work: impl Fn(J, &mut Session) -> R + Sync,
    ) -> Vec<R> {
        self.each_by_weight(jobs.into_iter().map(|job| (1, job)).collect(), work)
    }

    /// The same for jobs of which some are known to take longer. Those start first.
    pub fn each_by_weight<J: Send, R: Send>(
        &self,
        jobs: Vec<(usize, J)>,
        work: impl Fn(J, &mut Session) -> R + Sync,
    ) -> Vec<R> {
        let mut order: Vec<usize> = (0..jobs.len()).collect();
        order.sort_by_key(|job| std::cmp::Reverse(jobs[*job].0));
        let weights: Vec<usize> = order.iter().map(|job| jobs[*job].0).collect();
        let slots: Vec<Mutex<(Option<J>, Option<R>)>> =
            jobs.into_iter().map(|(_, job)| Mutex::new((Some(job), None))).collect();
        let next = AtomicUsize::new(0);
        let lanes = match (self.runs_programs, &self.facts.rails) {
            _ if self.keeps_forks.load(Ordering::Relaxed) => Lanes::Lasting,
            (_, Some(_)) => Lanes::for_rails(slots.len()),
            (true, None) => Lanes::for_programs(slots.len()),
            (false, None) => Lanes::Fresh(slots.len()),
        };
        let run_lane = |lane: usize, mut session: Session| {
            for job in lanes.jobs(lane, &weights) {
                let mut slot = slots[order[job]].lock().expect("no job panics");
                slot.1 = slot.0.take().map(|job| work(job, &mut session));
            }
        };
        let drain = |at: usize| {
            let mut worker = self.workers[at].lock().expect("no job panics");
            if lanes == Lanes::Lasting {
                let own = (at..lanes.count()).step_by(self.workers.len());
                own.for_each(|lane| run_lane(lane, worker.lasting_session(lane)));
            } else {
                let free = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                free.take_while(|lane| *lane < lanes.count()).for_each(|lane| run_lane(lane, worker.session()));
            }
        };
        std::thread::scope(|scope| (0..self.workers.len()).for_each(|at| drop(scope.spawn(move || drain(at)))));
        self.preload();
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
    }

    /// Gives every worker the libraries that forks keep loading. Between two lots of jobs, their order cannot matter.
    fn preload(&self) {
        let mut workers: Vec<_> = self.workers.iter().map(|worker| worker.lock().expect("no job panics")).collect();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        workers.iter().flat_map(|worker| &worker.loaded).for_each(|it| *counts.entry(it.clone()).or_default() += 1);
        counts.retain(|_, count| *count >= LOADS_BEFORE_PRELOAD);
        for worker in &mut workers {
            worker.loaded.retain(|feature| !counts.contains_key(feature));
            counts.keys().for_each(|feature| worker.preload(feature));
        }
    }

    /// Has each run of RSpec load these files first: each path and text.
    pub fn supported_by(mut self, files: Vec<(String, String)>) -> Self {
        let workers = self.workers.iter_mut().filter_map(|worker| worker.get_mut().ok());
        workers.for_each(|worker| worker.support = files.clone());
        self
    }

    /// How many programs have been run.
    pub fn executions(&self) -> u64 {
        self.workers.iter().filter_map(|worker| Some(worker.lock().ok()?.executions)).sum()
    }
}
