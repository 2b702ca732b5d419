use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::{Origin, Outcome};

/// How one handler ended, without its value or message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// See [`Outcome::Succeeded`].
    Succeeded,
    /// See [`Outcome::Passed`].
    Passed,
    /// See [`Outcome::Failed`].
    Failed,
    /// See [`Outcome::Blocked`].
    Blocked,
    /// It returned an error.
    Raised,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Succeeded => "succeeded",
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Blocked => "blocked",
            Self::Raised => "raised",
        })
    }
}

/// One handler that ran. Prints as `key: tier 1 module:line verdict`, indented by its depth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The key that was dispatched, as it prints.
    pub key: String,
    /// The handler's module, tier and line.
    pub origin: Origin,
    /// How many other handlers were waiting on this one.
    pub depth: usize,
    /// How it ended.
    pub verdict: Verdict,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, origin, depth, verdict } = self;
        write!(f, "{}{key}: {} {origin} {verdict}", "  ".repeat(*depth), origin.module.tier())
    }
}

/// A record of the handlers that ran. Clones share it, and it may span several dispatches on one thread.
#[derive(Clone, Debug, Default)]
pub struct Trace(Rc<RefCell<Log>>);

#[derive(Debug, Default)]
struct Log {
    steps: Vec<Step>,
    /// The positions of the steps whose handlers have not yet returned.
    running: Vec<usize>,
}

impl Trace {
    /// An empty trace.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes and returns the steps of finished dispatches, in the order that the handlers started.
    pub fn take(&self) -> Vec<Step> {
        let Log { steps, running } = &mut *self.0.borrow_mut();
        let finished = running.first().copied().unwrap_or(steps.len());
        running.iter_mut().for_each(|position| *position -= finished);
        steps.drain(..finished).collect()
    }

    pub(crate) fn record<T, E>(
        &self,
        key: &str,
        origin: &Origin,
        run: impl FnOnce() -> Result<Outcome<T>, E>,
    ) -> Result<Outcome<T>, E> {
        {
            let Log { steps, running } = &mut *self.0.borrow_mut();
            let depth = running.len();
            running.push(steps.len());
            steps.push(Step { key: key.to_owned(), origin: origin.clone(), depth, verdict: Verdict::Raised });
        }
        let result = run();
        let Log { steps, running } = &mut *self.0.borrow_mut();
        if let (Some(position), Ok(outcome)) = (running.pop(), &result) {
            steps[position].verdict = outcome.verdict();
        }
        result
    }
}
