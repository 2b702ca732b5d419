//! Keeps two runs from writing in one project at once.

use std::fs::{File, TryLockError};

use super::terminal;
use crate::diagnostic::Diagnostic;
use crate::project::Project;

/// The lock is on the project's folder itself, so it leaves no file, and the kernel frees it however the run ends.
#[must_use = "the lock is freed when this is dropped"]
pub struct RunLock {
    _folder: Option<File>,
}

/// Waits for any other run to end. Call it once, before reading anything that will be written.
pub fn hold(project: &Project) -> RunLock {
    let locked = File::open(&project.root).and_then(|folder| match folder.try_lock() {
        Ok(()) => Ok(folder),
        Err(TryLockError::WouldBlock) => {
            terminal::report(&[Diagnostic::warning("waiting for another run of whenwith in this project")]);
            folder.lock().map(|()| folder)
        }
        Err(TryLockError::Error(error)) => Err(error),
    });
    if let Err(error) = &locked {
        terminal::report(&[Diagnostic::warning(format!("cannot lock the project's folder: {error}"))
            .help("start no other run of whenwith here until this one ends")]);
    }
    RunLock { _folder: locked.ok() }
}
