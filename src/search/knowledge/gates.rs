//! Which runs a mutant may change.

use super::Knowledge;
use crate::goals::{GoalId, Mutant};
use crate::probe::Trace;
use regex::bytes::Regex;
use std::sync::{Arc, LazyLock};

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:^|[^@])@(\w+)").expect("a valid pattern"));

impl Knowledge<'_> {
    pub fn meets_mutant(&self, trace: &Trace, mutant: usize) -> bool {
        self.gates(mutant).iter().any(|gate| trace.has(*gate))
    }

    /// A trace starts after the set-up. So a mutant in a constructor is also met by whatever reads what its line sets.
    pub fn gates(&self, id: usize) -> Arc<Vec<GoalId>> {
        self.gates.get(&id, || {
            let mutant = &self.goals.mutants[id];
            let owner = &self.index.methods[mutant.method].owner;
            let readers = self.variable_set_up(mutant).into_iter().flat_map(|name| {
                let kin = self.index.classes.iter().filter(|(class, _)| self.are_kin(class, owner));
                let methods = kin.flat_map(|(_, class)| &class.methods).filter(|id| !self.index.methods[**id].on_class);
                methods.filter(move |id| self.is_read(&name, &[**id])).filter_map(|id| self.goals.entry(*id))
            });
            Arc::new([mutant.gate].into_iter().chain(readers).collect())
        })
    }

    /// In Rails, no mutant is on during the set-up.
    fn variable_set_up(&self, mutant: &Mutant) -> Option<String> {
        let method = self.owners.get(&mutant.method).copied().unwrap_or(mutant.method);
        (self.index.methods[method].is_constructor() && self.facts.rails.is_none()).then_some(())?;
        let bytes = &self.index.files[mutant.file].bytes;
        let start = bytes[..mutant.start as usize].iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
        let line = bytes[start..].split(|byte| *byte == b'\n').next()?;
        Some(String::from_utf8_lossy(&VARIABLE.captures(line)?[1]).into_owned())
    }
}
