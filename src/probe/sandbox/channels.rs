//! Pipes into a sandbox besides its standard streams, so that one process can serve several threads.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

/// Lists the descriptors in the process: for each channel the one to read, then the one to write.
const VARIABLE: &str = "WHENWITH_CHANNELS";

/// Our ends of one channel.
pub struct Channel {
    pub requests: PipeWriter,
    pub replies: PipeReader,
}

/// The process's ends, which must stay open until it has started.
type FarEnds = (PipeReader, PipeWriter);

pub(super) fn open(command: &mut Command, count: usize) -> io::Result<(Vec<Channel>, Vec<FarEnds>)> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let ((input, requests), (replies, output)) = (io::pipe()?, io::pipe()?);
        ours.push(Channel { requests, replies });
        theirs.push((input, output));
    }
    let numbers: Vec<i32> = theirs.iter().flat_map(|(input, output)| [input.as_raw_fd(), output.as_raw_fd()]).collect();
    if count > 0 {
        command.env(VARIABLE, numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
    }
    let inherit = move || {
        // SAFETY: the call takes integers.
        let failed = numbers.iter().any(|number| unsafe { libc::fcntl(*number, libc::F_SETFD, 0) } != 0);
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    };
    // SAFETY: the closure makes system calls alone.
    unsafe { command.pre_exec(inherit) };
    Ok((ours, theirs))
}

/// What the owner of a sandbox tells its supervisor.
pub struct Standing {
    pub(super) booted: AtomicBool,
    /// The fork that answers on each channel. The standard streams are the first.
    pub(super) forks: Vec<AtomicI32>,
}

impl Standing {
    pub(super) fn new(channels: usize) -> Self {
        Self { booted: AtomicBool::new(false), forks: (0..channels).map(|_| AtomicI32::new(0)).collect() }
    }

    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub(super) fn channel_of(&self, process: i32) -> usize {
        self.forks.iter().position(|fork| fork.load(Ordering::SeqCst) == process).unwrap_or(0)
    }
}
