//! How much a sandbox may use.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Limits {
    /// Of address space, for each process.
    pub memory_bytes: u64,
    pub file_bytes: u64,
    /// In the whole scratch folder.
    pub disk_bytes: u64,
    /// Alive at once.
    pub processes: usize,
}

/// How long a process has computed, and whether it now sleeps, where the system tells.
pub fn activity(process: i32) -> Option<(Duration, bool)> {
    let counts = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    // After the name come the state and ten other fields, then the user's and the kernel's hundredths of a second.
    let mut fields = counts.rsplit_once(')')?.1.split_whitespace();
    let is_asleep = fields.next()? == "S";
    let ticks = fields.skip(10).take(2).filter_map(|ticks| ticks.parse::<u64>().ok());
    Some((Duration::from_millis(ticks.sum::<u64>() * 10), is_asleep))
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory_bytes: 2 << 30, file_bytes: 256 << 20, disk_bytes: 512 << 20, processes: 64 }
    }
}

impl Limits {
    /// Sets those that the kernel counts itself. A lower limit that whenwith inherited stays.
    pub fn impose(self, command: &mut Command) {
        let lower = |resource, most: u64| {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: both calls get a pointer to a live `rlimit`.
            let failed = unsafe {
                libc::getrlimit(resource, &mut limit) != 0 || {
                    let most = most.min(limit.rlim_cur);
                    libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) != 0
                }
            };
            if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        };
        let lower_all = move || {
            // macOS maps more than this into every process before it starts.
            if cfg!(target_os = "linux") {
                lower(libc::RLIMIT_AS, self.memory_bytes)?;
            }
            lower(libc::RLIMIT_FSIZE, self.file_bytes)?;
            lower(libc::RLIMIT_CORE, 0)
        };
        // SAFETY: the closure makes system calls alone.
        unsafe { command.pre_exec(lower_all) };
    }
}
