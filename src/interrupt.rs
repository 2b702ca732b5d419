//! What happens on Ctrl-C, SIGTERM and SIGHUP: writes finish, processes end, temporary folders go.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

static LEFTOVERS: Mutex<Vec<Leftover>> = Mutex::new(Vec::new());
static WRITING: RwLock<()> = RwLock::new(());

/// In the order in which they go: a folder cannot be emptied while a process fills it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leftover {
    Group(i32),
    Folder(PathBuf),
}

/// Until this is dropped, an interrupt clears the leftover away.
pub struct Watched(Leftover);

pub fn watch(leftover: Leftover) -> Watched {
    leftovers().push(leftover.clone());
    Watched(leftover)
}

impl Drop for Watched {
    fn drop(&mut self) {
        leftovers().retain(|leftover| *leftover != self.0);
    }
}

/// An interrupt waits until this is dropped. After an interrupt it never returns, so nothing is written from the
/// results of workers that were killed.
pub fn postpone() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

pub fn listen() {
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal));
    let Ok(mut signals) = Signals::new(heeded) else { return };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let (_no_writes, mut leftovers) = (WRITING.write(), leftovers());
        leftovers.sort();
        leftovers.iter().for_each(Leftover::clear);
        // Dying of the signal tells a calling shell to stop too.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

impl Leftover {
    fn clear(&self) {
        const TRIES: usize = 20;
        match self {
            // SAFETY: a group is watched only until its leader is reaped, so the id is still its own.
            Self::Group(leader) => _ = unsafe { libc::kill(-leader, libc::SIGKILL) },
            // Another thread, or a process that is dying, may add a file meanwhile.
            Self::Folder(path) => (0..TRIES).take_while(|_| path.exists()).for_each(|_| {
                crate::removal::remove(path);
                std::thread::sleep(Duration::from_millis(10));
            }),
        }
    }
}

fn leftovers() -> MutexGuard<'static, Vec<Leftover>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As under `nohup`.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
