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
    /// Now and then, for a method that reads: a writer's result, most often one from the same file.
    pub(super) fn written(&mut self) -> Option<Expr> {
        if self.pool.written.is_empty() || !is_named(self.target(), &READING) || !self.dice.percent(self.heat / 2) {
            return None;
        }
        let file = self.target().file;
        let weight = |method: &usize| if self.knowledge.index.methods[*method].file == file { 8.0 } else { 1.0 };
        let writer = self.dice.weighted(self.pool.written.keys().map(weight))?;
        self.dice.pick(self.pool.written.values().nth(writer)?).cloned()
    }
}
