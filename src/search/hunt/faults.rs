//! A fault of whenwith's own costs the method that met it, and not the run.

use super::Hunt;
use std::panic::{AssertUnwindSafe, catch_unwind};

impl Hunt {
    /// What a panic has left half done is never built on: the search forgets its programs, and does no more work.
    pub(super) fn unless_faulty<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if self.fault.is_some() {
            return None;
        }
        let panic = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(result) => return Some(result),
            Err(panic) => panic,
        };
        let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let fresh = Self::new(self.method, std::mem::take(&mut self.wanted), self.dice.clone());
        *self = Self { fault: Some(said.unwrap_or("a panic").to_owned()), ..fresh };
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::dice::Dice;
    use crate::search::program::Program;

    #[test]
    fn a_panic_is_kept_as_the_fault_and_ends_the_work() {
        let mut hunt = Hunt::new(0, Vec::new(), Dice::new(1, "Cart#total"));
        assert_eq!(hunt.unless_faulty(|_| 7), Some(7));

        let result = hunt.unless_faulty(|hunt| {
            hunt.anchor = Some((Program::new(None, Vec::new()), 0));
            hunt.entries[3].raised
        });

        assert_eq!(result, None);
        assert_eq!(hunt.fault.as_deref(), Some("index out of bounds: the len is 0 but the index is 3"));
        assert!(hunt.anchor.is_none());
        assert_eq!(hunt.unless_faulty(|_| 7), None);
    }
}
