//! What one method of the project wrote is the likeliest input that another can read.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::MethodDef;

const WRITING: [&str; 12] = [
    "to",
    "dump",
    "encode",
    "encrypt",
    "generate",
    "serialize",
    "write",
    "pack",
    "export",
    "sign",
    "compress",
    "format",
];
const READING: [&str; 12] = [
    "from",
    "load",
    "decode",
    "decrypt",
    "parse",
    "deserialize",
    "read",
    "unpack",
    "import",
    "verify",
    "decompress",
    "restore",
];

fn is_named(method: &MethodDef, verbs: &[&str]) -> bool {
    method.name.split(['_', '!', '?']).any(|word| verbs.contains(&word))
}

pub fn is_writer(method: &MethodDef) -> bool {
    is_named(method, &WRITING)
}

impl Inventor<'_> {
    /// A writer's result, most often one from the same file: now and then for a method that reads, seldom for any other.
    pub(super) fn written(&mut self) -> Option<Expr> {
        let rarity = if is_named(self.target(), &READING) { 2 } else { 12 };
        if self.pool.written.is_empty() || !self.dice.percent(self.heat / rarity) {
            return None;
        }
        let file = self.target().file;
        let weight = |method: &usize| if self.knowledge.index.methods[*method].file == file { 8.0 } else { 1.0 };
        let writer = self.dice.weighted(self.pool.written.keys().map(weight))?;
        self.dice.pick(self.pool.written.values().nth(writer)?).cloned()
    }
}
