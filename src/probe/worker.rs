//! A channel to a Ruby process with the project loaded, and the forks of it that do the work.

use super::memory::Memory;
use super::reply::{Facts, KERNEL, Reply, SuiteReport};
use super::sandbox::{self, Channel, Confined};
use super::settings::{record, strings};
use crate::code::Expr;
use crate::diagnostic::Diagnostic;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Steps stop an endless loop. The clock is for what takes no steps, such as a pattern that backtracks.
const PROGRAM_TIME: Duration = Duration::from_secs(5);
/// Outside Rails, a program that has computed for this long is not going to end.
const PROGRAM_CPU: Duration = Duration::from_millis(600);
const GLANCE: Duration = Duration::from_millis(100);
/// Nor is one that has slept through this many, as it waits for what no one will do.
const IDLE_GLANCES: usize = 3;
const BOOT_TIME: Duration = Duration::from_secs(300);
const SUITE_TIME: Duration = Duration::from_secs(600);
/// Of computing, for one example of a draft. The code is not instrumented there, so no steps are counted.
const EXAMPLE_SECONDS: i64 = 2;
const RAILS_EXAMPLE_SECONDS: i64 = 60;
const ENDED: &str = "{\"ended\":true}\n";

pub struct Worker {
    process: Arc<Confined>,
    channel: usize,
    requests: PipeWriter,
    replies: BufReader<PipeReader>,
    log: PathBuf,
    /// The system calls that the kernel denied since the last reply, each with its process.
    denied: Vec<(i32, String)>,
    pub(super) is_rails: bool,
    /// Files to load before any spec: each path and text.
    pub(super) support: Vec<(String, String)>,
    /// Forks that are stopped until their lane has more work.
    parked: BTreeMap<usize, i32>,
    /// Each large library that a program has had to load, as often as that happened.
    pub(super) loaded: Vec<String>,
    pub executions: u64,
}

/// Programs that run one after another in one fork. A crash, a hang or a changed class costs a new fork.
pub struct Session<'a> {
    worker: &'a mut Worker,
    fork: Option<i32>,
    /// A fork from an earlier session, to go on in.
    parked: Option<i32>,
    lane: Option<usize>,
    /// That of the job in hand, if the project is one whose replies are worth keeping.
    memory: Option<Memory>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// A trace, with no look at global state: quick, but it may be misled by the programs before it.
    Scan,
    Trace,
    /// Operands and inner calls too.
    Learn,
    /// Results and changes, with this mutant on, and in the first or the second world.
    Observe {
        mutant: Option<usize>,
        other_world: bool,
    },
}

pub struct Request {
    pub mode: Mode,
    pub source: String,
}

pub struct SuiteRun<'a> {
    /// Each path and text.
    pub specs: Vec<(&'a str, &'a str)>,
    /// As RSpec's `--order` takes it.
    pub order: String,
    /// With a mutant on, the run stops at the first failure.
    pub mutant: Option<usize>,
    /// The ids of the examples to run. Empty for all.
    pub only: Vec<&'a str>,
    /// Every example is ours, and so quick: one that computes for seconds is stopped, and fails.
    pub is_draft: bool,
}

impl<'a> SuiteRun<'a> {
    /// All of one spec, in its order.
    pub fn of(path: &'a str, text: &'a str) -> Self {
        Self { specs: vec![(path, text)], order: "defined".into(), mutant: None, only: Vec::new(), is_draft: false }
    }
}

impl Worker {
    /// One for the standard streams, and one for each further channel.
    pub(super) fn all_of(mut process: Confined, further: Vec<Channel>, log: PathBuf) -> Vec<Self> {
        let child = &mut process.child;
        let (requests, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let first = Channel { requests: OwnedFd::from(requests).into(), replies: OwnedFd::from(replies).into() };
        let process = Arc::new(process);
        let worker = |(channel, Channel { requests, replies })| Self {
            process: process.clone(),
            channel,
            denied: Vec::new(),
            requests,
            replies: BufReader::new(replies),
            log: log.clone(),
            is_rails: false,
            support: Vec::new(),
            parked: BTreeMap::new(),
            loaded: Vec::new(),
            executions: 0,
        };
        [first].into_iter().chain(further).enumerate().map(worker).collect()
    }

    /// Only the first worker of a process is told what loading showed.
    pub(super) fn is_first(&self) -> bool {
        self.channel == 0
    }

    /// Waits for the project to load.
    pub(super) fn ready(&mut self) -> Result<Facts, Diagnostic> {
        let Some(facts) = self.line(BOOT_TIME).and_then(|line| serde_json::from_str::<Facts>(&line).ok()) else {
            let log = std::fs::read_to_string(&self.log).unwrap_or_default();
            let said = log.lines().take(8).collect::<Vec<_>>().join("\n");
            return Err(Diagnostic::error(format!("Ruby stopped while it loaded the project\n{said}"))
                .help("check that `rspec` starts in this project"));
        };
        self.process.booted();
        let Some((stage, message, place)) = &facts.fatal else { return Ok(facts) };
        let error = match stage.as_str() {
            "bundler" => Diagnostic::error(format!("Bundler cannot set up the project: {message}"))
                .in_file("Gemfile")
                .help("run `bundle install`"),
            "rails" | "database" => crate::rails::failure(stage, message),
            "rspec" => Diagnostic::error("RSpec is not installed")
                .help("with a Gemfile, run `bundle add rspec --group test`; without, `gem install rspec`"),
            _ => Diagnostic::error(format!("the spec helper fails to load: {message}"))
                .help("fix that, and check that `rspec` starts"),
        };
        let mut place = place.as_deref().unwrap_or_default().splitn(3, ':');
        Err(match (place.next(), place.next().and_then(|line| line.parse().ok())) {
            (Some(file), Some(line)) => error.in_file(file).on_line(line),
            _ => error,
        })
    }

    pub fn session(&mut self) -> Session<'_> {
        Session { worker: self, fork: None, parked: None, lane: None, memory: None }
    }

    /// Goes on in the fork that this lane last had, with all that it has cached, and keeps it for the next time.
    pub(super) fn lasting_session(&mut self, lane: usize) -> Session<'_> {
        let parked = self.parked.remove(&lane);
        Session { worker: self, fork: None, parked, lane: Some(lane), memory: None }
    }

    /// Has the process load a library, so that the forks to come need not.
    pub(super) fn preload(&mut self, feature: &str) {
        self.write(format!("\npreload {feature}\n").as_bytes());
    }

    pub(super) fn end_lasting_sessions(&mut self) {
        while let Some(&lane) = self.parked.keys().next() {
            self.lasting_session(lane).end();
        }
    }

    /// The agent's next line. The sandbox's reports, which come between those, are put aside.
    fn line(&mut self, patience: Duration) -> Option<String> {
        let deadline = Instant::now() + patience;
        loop {
            let line = self.any_line(deadline.checked_duration_since(Instant::now())?)?;
            let Some(denial) = sandbox::denial(&line) else { return Some(line) };
            if !self.denied.contains(&denial) {
                self.denied.push(denial);
            }
        }
    }

    /// Gives up on a reader that has stopped reading. A pipe that has room at all has room for one piece.
    fn write(&mut self, bytes: &[u8]) -> Option<()> {
        bytes.chunks(libc::PIPE_BUF).try_for_each(|piece| {
            let mut waiting = libc::pollfd { fd: self.requests.as_raw_fd(), events: libc::POLLOUT, revents: 0 };
            // SAFETY: the pointer is to one live `pollfd`.
            let is_ready = unsafe { libc::poll(&mut waiting, 1, PROGRAM_TIME.as_millis() as i32) } != 0;
            is_ready.then(|| self.requests.write_all(piece).ok()).flatten()
        })
    }

    fn has_output(&self, patience: Duration) -> bool {
        let mut waiting = libc::pollfd { fd: self.replies.get_ref().as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: the pointer is to one live `pollfd`.
        !self.replies.buffer().is_empty() || unsafe { libc::poll(&mut waiting, 1, patience.as_millis() as i32) } != 0
    }

    fn any_line(&mut self, patience: Duration) -> Option<String> {
        self.has_output(patience).then_some(())?;
        let mut line = Vec::new();
        self.replies.read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        Some(String::from_utf8_lossy(&line).into_owned())
    }
}

impl Session<'_> {
    /// Does one method's work, in which no program that `memory` has an answer for is run again.
    pub fn remembering<R>(&mut self, memory: &mut Memory, work: impl FnOnce(&mut Self) -> R) -> R {
        memory.forget_observations();
        self.memory = self.worker.is_rails.then(|| std::mem::take(memory));
        let result = work(self);
        *memory = self.memory.take().unwrap_or_default();
        result
    }

    /// Ends at the first program that takes long, as those after it are often much the same.
    pub fn run_until_dear(&mut self, requests: &[Request]) -> Vec<Reply> {
        if self.worker.is_rails { self.run(requests) } else { self.execute(&Vec::from_iter(requests), true) }
    }

    pub fn run(&mut self, requests: &[Request]) -> Vec<Reply> {
        let known: Vec<Option<Reply>> = requests.iter().map(|it| self.memory.as_ref()?.recall(it)).collect();
        let unknown: Vec<&Request> = requests.iter().zip(&known).filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let replies = self.execute(&unknown, false);
        if let Some(memory) = &mut self.memory {
            unknown.iter().zip(&replies).for_each(|(request, reply)| memory.keep(request, reply));
        }
        let mut replies = replies.into_iter();
        known.into_iter().filter_map(|reply| reply.or_else(|| replies.next())).collect()
    }

    /// In a process that nothing else has run in.
    pub fn run_afresh(&mut self, request: &Request) -> Reply {
        self.end();
        self.execute(&[request], false).remove(0)
    }

    fn execute(&mut self, requests: &[&Request], ends_if_dear: bool) -> Vec<Reply> {
        let lines: Vec<String> = requests.iter().map(|request| request.line()).collect();
        let mut replies: Vec<Reply> = Vec::new();
        while replies.len() < lines.len() && !(ends_if_dear && replies.last().is_some_and(Reply::is_dear)) {
            let sent = self.send(&lines[replies.len()..]);
            while replies.len() < lines.len() {
                let fork = self.fork;
                let mut reply = sent
                    .and_then(|()| self.await_program())
                    .and_then(|()| self.receive(PROGRAM_TIME))
                    .unwrap_or_else(Reply::lost);
                let denied = self.denied(fork);
                self.worker.loaded.extend(reply.loaded.iter().cloned());
                // The agent knows a refusal only by the method that met it.
                reply.effects.retain(|(owner, _)| owner != KERNEL || denied.is_empty());
                reply.effects.extend(denied.into_iter().map(|call| (KERNEL.into(), call)));
                replies.push(reply);
                if replies.last().is_some_and(Reply::spoils_process) {
                    self.end();
                    break;
                }
            }
        }
        self.worker.executions += replies.len() as u64;
        replies
    }

    /// `None` if RSpec died or ran out of time.
    pub fn suite(&mut self, run: &SuiteRun) -> Option<SuiteReport> {
        let specs = Expr::Array(run.specs.iter().map(|(path, text)| strings([*path, *text])).collect());
        let mutant = Expr::Int(run.mutant.map_or(-1, |id| id as i64));
        let support = self.worker.support.iter().map(|(path, text)| strings([path.as_str(), text.as_str()])).collect();
        let seconds = if self.worker.is_rails { RAILS_EXAMPLE_SECONDS } else { EXAMPLE_SECONDS };
        let options = record([
            ("order", Expr::str(&run.order)),
            ("mutant", mutant),
            ("only", strings(run.only.iter().copied())),
            ("support", Expr::Array(support)),
            ("seconds", if run.is_draft { Expr::Int(seconds) } else { Expr::Nil }),
        ]);
        let sent = self.send(&[format!("suite\t-1\t0\t{}", Expr::Array(vec![specs, options]))]);
        let (fork, patience) = (self.fork, if run.mutant.is_some() { PROGRAM_TIME * 6 } else { SUITE_TIME });
        let report: Option<SuiteReport> = sent.and_then(|()| self.receive(patience));
        self.end();
        let denied = !self.denied(fork).is_empty();
        report.map(|report| SuiteReport { denied, ..report })
    }

    fn denied(&mut self, fork: Option<i32>) -> Vec<String> {
        self.worker.denied.drain(..).filter(|(process, _)| Some(*process) == fork).map(|(_, call)| call).collect()
    }

    fn send(&mut self, lines: &[String]) -> Option<()> {
        if self.fork.is_none() {
            self.begin()?;
        }
        self.worker.write(format!("{}\n{}\n", lines.len(), lines.join("\n")).as_bytes())
    }

    fn begin(&mut self) -> Option<()> {
        let parked = self.parked.take();
        // The first newline ends whatever a killed fork left unread.
        self.worker.write(parked.map_or("\nfork\n".into(), |pid| format!("\nresume {pid}\n")).as_bytes())?;
        let hello: serde_json::Value = serde_json::from_str(&self.worker.line(BOOT_TIME)?).ok()?;
        let pid = *self.fork.insert(hello["pid"].as_i64()? as i32);
        self.worker.process.answers_on(self.worker.channel, pid);
        if parked == self.fork {
            // SAFETY: the worker has just found this fork alive.
            unsafe { libc::kill(pid, libc::SIGCONT) };
        }
        Some(())
    }

    /// `None` if the program is too long about it.
    fn await_program(&mut self) -> Option<()> {
        let (deadline, mut first, mut last, mut idle) = (Instant::now() + PROGRAM_TIME, None, None, 0);
        while !self.worker.has_output(GLANCE) {
            let activity = self.fork.filter(|_| !self.worker.is_rails).and_then(sandbox::activity);
            let (used, is_asleep) = activity.unwrap_or_default();
            idle = if last.replace(used) == Some(used) && is_asleep { idle + 1 } else { 0 };
            let is_hopeless = used.saturating_sub(*first.get_or_insert(used)) >= PROGRAM_CPU || idle >= IDLE_GLANCES;
            (!is_hopeless && Instant::now() < deadline).then_some(())?;
        }
        Some(())
    }

    fn receive<T: DeserializeOwned>(&mut self, patience: Duration) -> Option<T> {
        let line = self.worker.line(patience)?;
        if line.ends_with(ENDED) {
            self.fork = None;
            return None;
        }
        let read = serde_json::from_str(&line);
        // Only a program that has redefined Ruby's own methods may garble its reply.
        debug_assert!(read.is_ok() || line.contains("defines"), "{:?} in {line}", read.as_ref().err());
        read.ok()
    }

    /// The next program runs in a fresh fork.
    fn end(&mut self) {
        if self.parked.is_some() {
            self.begin();
        }
        self.halt(libc::SIGKILL);
    }

    fn halt(&mut self, signal: libc::c_int) -> Option<i32> {
        let pid = self.fork.take()?;
        // SAFETY: the worker has not reported this fork's end, so the id is still the fork's.
        unsafe { libc::kill(pid, signal) };
        while self.worker.line(BOOT_TIME).is_some_and(|line| !line.ends_with(ENDED)) {}
        Some(pid)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let Some(lane) = self.lane else { return self.end() };
        let parked = self.halt(libc::SIGSTOP).or(self.parked);
        self.worker.parked.extend(parked.map(|pid| (lane, pid)));
    }
}

impl Request {
    fn line(&self) -> String {
        let (mode, mutant, world) = match self.mode {
            Mode::Scan => ("scan", None, false),
            Mode::Trace => ("trace", None, false),
            Mode::Learn => ("learn", None, false),
            Mode::Observe { mutant, other_world } => ("observe", mutant, other_world),
        };
        format!(
            "{mode}\t{}\t{}\t{}",
            mutant.map_or(-1, |id| id as i64),
            u8::from(world),
            self.source.replace('\n', "\x01")
        )
    }
}
