//! Binary strings, for code that reads its input byte by byte.

use super::Inventor;
use crate::code::Expr;
use crate::search::program::Program;

const MAX_LENGTH: usize = 40;
/// Formats keep their flags and lengths at the start.
const HEADER: usize = 4;
/// What follows the start of a long input, so that each count and offset in it is 0 or 1.
const FILLERS: [&[u8]; 2] = [&[0], &[0, 1]];
const PADDED_LENGTH: i64 = 256;
const EDGES: [u8; 10] = [0, 1, 2, 3, 4, 8, 0x7F, 0x80, 0x81, 0xFF];

/// The bytes of a binary string.
pub fn of(value: &Expr) -> Option<&[u8]> {
    match value.call().filter(|call| call.name == "b")?.receiver.as_ref()? {
        Expr::Bytes(bytes) => Some(bytes),
        _ => None,
    }
}

/// Programs in which one string goes on for long enough to hold a file's fixed fields.
pub fn padded(program: &Program) -> Vec<Program> {
    let parts = program.parts();
    let is_padded = |part: &Expr| {
        let padding = parts.iter().filter_map(|it| it.call()).filter(|call| call.name == "ljust");
        padding.filter_map(|call| call.receiver.as_ref()).any(|start| std::ptr::eq(start, part))
    };
    let longer = |(at, part): (usize, &&Expr)| {
        let is_stream = **part == Expr::constant("StringIO").send("new", []);
        let start = of(part).or((is_stream || matches!(part, Expr::Str(_))).then_some(&[0][..]));
        let start = start.filter(|_| !is_padded(part)).map(|start| Expr::binary(start.to_vec()))?;
        Some(FILLERS.map(|filler| {
            let text = start.clone().send("ljust", [Expr::Int(PADDED_LENGTH), Expr::Bytes(filler.to_vec())]);
            program.with_part(at, if is_stream { Expr::constant("StringIO").send("new", [text]) } else { text })
        }))
    };
    parts.iter().enumerate().filter_map(longer).take(3).flatten().collect()
}

/// The same string with less at its end, or with a byte less.
pub fn shorter(bytes: &[u8]) -> Vec<Expr> {
    let starts = [1, 2, bytes.len() / 2].into_iter().filter(|end| (1..bytes.len()).contains(end));
    let gaps = (0..bytes.len()).rev().take(6).filter(|_| bytes.len() > 1);
    let cut = starts.map(|end| bytes[..end].to_vec());
    cut.chain(gaps.map(|at| [&bytes[..at], &bytes[at + 1..]].concat())).map(Expr::binary).collect()
}

/// Programs in which a byte gives `new` where it gave `old`, whatever mask it was read through.
pub fn retuned(program: &Program, old: &Expr, new: &Expr) -> Vec<Program> {
    let (Expr::Int(old @ 0..=255), Expr::Int(new @ 0..=255)) = (old, new) else { return Vec::new() };
    let (old, flips) = (*old as u8, (old ^ new) as u8);
    let mut found = Vec::new();
    for (part, bytes) in program.parts().into_iter().enumerate().filter_map(|(at, part)| Some((at, of(part)?))) {
        let places = (0..bytes.len()).filter(|at| bytes[*at] == old || *at < HEADER && bytes[*at] & old == old);
        for at in places.take(3) {
            let mut changed = bytes.to_vec();
            changed[at] ^= flips;
            found.push(program.with_part(part, Expr::binary(changed)));
        }
    }
    found
}

impl Inventor<'_> {
    /// Now and then, where the code that is being explored reads bytes: `text` with some of them changed.
    pub(super) fn binary(&mut self, text: &str) -> Option<Expr> {
        let is_binary = self.focus.iter().any(|method| self.knowledge.reads_bytes(*method));
        (is_binary && self.dice.percent(self.heat / 2)).then_some(())?;
        let mut bytes: Vec<u8> = text.bytes().take(MAX_LENGTH).collect();
        if bytes.is_empty() || self.dice.percent(50) {
            bytes = (0..=self.dice.below(HEADER)).map(|_| self.byte()).chain(*b"hello").collect();
        }
        Some(self.with_bytes_changed(bytes))
    }

    pub(super) fn with_bytes_changed(&mut self, mut bytes: Vec<u8>) -> Expr {
        let reach = if self.dice.percent(60) { HEADER } else { MAX_LENGTH };
        let at = self.dice.below(bytes.len().min(reach));
        match self.dice.below(if bytes.is_empty() { 1 } else { 9 }) {
            0 => bytes.insert(at, self.byte()),
            1 => bytes.extend(std::iter::repeat_n(0, 1 << self.dice.below(4))),
            2 => bytes.truncate(at + 1),
            3 => bytes[at] ^= 1 << self.dice.below(8),
            4 => bytes[at] ^= self.byte(),
            5 => bytes[at] = (bytes.len() - at - 1) as u8,
            6 => bytes.extend(bytes.clone()),
            _ => bytes[at] = self.byte(),
        }
        bytes.truncate(MAX_LENGTH);
        Expr::binary(bytes)
    }

    fn byte(&mut self) -> u8 {
        match self.literal(|value| matches!(value, Expr::Int(0..=255))) {
            Some(Expr::Int(byte)) if self.dice.percent(50) => byte as u8,
            _ => EDGES[self.dice.below(EDGES.len())],
        }
    }
}
