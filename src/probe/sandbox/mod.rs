//! The kernel's boundary around a process and all that it starts. docs/safety.md says what it holds back.

mod channels;
mod lifeline;
mod limits;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(all(test, target_os = "linux"))]
mod tests;
pub mod trial;

#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(target_os = "macos")]
use macos as platform;

use crate::interrupt::{self, Leftover};
pub use channels::Channel;
use channels::Standing;
use lifeline::Lifeline;
use limits::Limits;
pub use limits::activity;
use std::io;
use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// Opens a line that the supervisor puts into the process's own output, so that it falls between the right replies.
const DENIED: &str = "\0denied ";

/// The test database: the one thing outside that may be reached.
#[derive(Clone, Debug)]
pub enum Database {
    /// One loopback address stands for all, as `localhost` has several.
    Tcp(SocketAddr),
    Unix(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub database: Option<Database>,
    /// Run even where there is no boundary. Where there is one, it is still used.
    pub unsafe_no_sandbox: bool,
    /// Uses no more of Landlock than this version has. 0 is a kernel without it.
    highest_abi: i32,
    limits: Limits,
}

impl Default for Policy {
    fn default() -> Self {
        let forced = std::env::var("WHENWITH_LANDLOCK_ABI").ok().and_then(|abi| abi.parse().ok());
        let highest_abi = forced.unwrap_or(i32::MAX);
        Self { database: None, unsafe_no_sandbox: false, highest_abi, limits: Limits::default() }
    }
}

impl Policy {
    /// The name of this machine's boundary, or why it has none.
    pub fn boundary(&self) -> Result<String, String> {
        platform::boundary(self)
    }
}

/// A process that leads a group of its own, which ends when this is dropped or whenwith dies.
pub struct Confined {
    pub child: Child,
    standing: Arc<Standing>,
    ending: Option<(Lifeline, interrupt::Watched)>,
}

impl Confined {
    /// From now on the process may fork and no more: its forks start nothing, and their attempts are reported.
    pub fn booted(&self) {
        self.standing.booted.store(true, Ordering::SeqCst);
    }

    /// Reports of this fork go to this channel.
    pub fn answers_on(&self, channel: usize, fork: i32) {
        self.standing.forks[channel].store(fork, Ordering::SeqCst);
    }
}

impl Drop for Confined {
    fn drop(&mut self) {
        // SAFETY: the group is the one that this child leads, and the child is not yet reaped.
        unsafe { libc::kill(-(self.child.id() as i32), libc::SIGKILL) };
        // Once the child is reaped, its id may be given to a stranger.
        self.ending = None;
        let _ = self.child.wait();
    }
}

/// Starts `program` with its output piped, able to write in `scratch` alone. `prepare` sets up the rest of the command.
pub fn spawn(
    program: &Path,
    scratch: &Path,
    policy: &Policy,
    prepare: impl FnOnce(&mut Command),
) -> io::Result<Confined> {
    spawn_with_channels(program, scratch, policy, 0, prepare).map(|(confined, _)| confined)
}

/// The same, with so many further channels.
pub fn spawn_with_channels(
    program: &Path,
    scratch: &Path,
    policy: &Policy,
    count: usize,
    prepare: impl FnOnce(&mut Command),
) -> io::Result<(Confined, Vec<Channel>)> {
    let is_bounded = match policy.boundary() {
        Err(reason) if !policy.unsafe_no_sandbox => return Err(io::Error::other(reason)),
        boundary => boundary.is_ok(),
    };
    let scratch = scratch.canonicalize()?;
    // Each channel has the room that a process of its own would have.
    let limits = Limits { disk_bytes: policy.limits.disk_bytes * (1 + count as u64), ..policy.limits };
    let policy = &Policy { limits, ..policy.clone() };
    let mut command = if is_bounded { platform::command(program, &scratch, policy) } else { Command::new(program) };
    let (output, writer) = io::pipe()?;
    prepare(&mut command);
    command.stdout(writer.try_clone()?).process_group(0);
    policy.limits.impose(&mut command);
    let (channels, their_ends) = channels::open(&mut command, count)?;
    let (_inputs, mut outputs): (Vec<_>, Vec<_>) = their_ends.into_iter().unzip();
    outputs.insert(0, writer);
    let (mut lifeline, standing) = (Lifeline::new()?, Arc::new(Standing::new(outputs.len())));
    let mut child =
        if is_bounded { platform::spawn(command, &scratch, policy, &standing, outputs)? } else { command.spawn()? };
    child.stdout = Some(OwnedFd::from(output).into());
    let (tied, watched) = (lifeline.tie(child.id()), interrupt::watch(Leftover::Group(child.id() as i32)));
    let confined = Confined { child, standing, ending: Some((lifeline, watched)) };
    tied.map(|()| (confined, channels))
}

/// The process and the system call, if this line of output reports an attempt that was denied.
pub fn denial(line: &str) -> Option<(i32, String)> {
    let (process, call) = line.split_once(DENIED)?.1.trim_end().split_once(' ')?;
    Some((process.parse().ok()?, call.to_owned()))
}
