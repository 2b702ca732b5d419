//! Texts for code that compares the codes of their characters, or numbers that they spell in hex.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Kind, Node};
use crate::search::program::Program;
use itertools::Itertools;

const MOST_PROGRAMS: usize = 4;

impl Inventor<'_> {
    /// Programs with `wanted`, and with the code after it, where a text has `seen`.
    pub(super) fn with_code(&self, program: &Program, seen: &Expr, wanted: &Expr) -> Vec<Program> {
        let (&Expr::Int(seen), &Expr::Int(wanted)) = (seen, wanted) else { return Vec::new() };
        let (knowledge, mut swaps) = (self.knowledge, Vec::new());
        let reads_points = self.focus.iter().any(|it| knowledge.reads_codes(*it));
        if reads_points || self.focus.iter().any(|method| knowledge.reads_bytes(*method)) {
            let spelled = |code: i64| {
                let is_plain = matches!(code, 9 | 10 | 32..=126) || reads_points && code >= 0x7f;
                char::from_u32(code.try_into().ok()?).filter(|_| is_plain).map(String::from)
            };
            let codes = [wanted].into_iter().chain((wanted > 126).then(|| wanted.saturating_add(1)));
            swaps.extend(codes.filter_map(|code| spelled(seen).zip(spelled(code))));
        }
        if seen >= 0 && wanted > 0 && !self.nodes_in_focus(reads_hex).is_empty() {
            for (width, code) in [4, 2].into_iter().cartesian_product([wanted, wanted.saturating_add(1), wanted - 1]) {
                swaps.push((format!("{seen:0width$x}"), format!("{code:0width$x}")));
            }
        }
        swaps.retain(|(old, new)| old != new && (old.chars().count() == 1 || old.len() == new.len()));
        swaps.iter().flat_map(|(old, new)| swapped(program, old, new)).dedup().take(MOST_PROGRAMS).collect()
    }
}

fn reads_hex(node: &Node) -> bool {
    let is_base = |base: &Node| matches!(base.kind, Kind::Int(16));
    node.call().is_some_and(|call| call.name == "hex" || call.name == "to_i" && call.args.iter().any(is_base))
}

/// In the first and in the last place of each text. Hex digits may be of either case.
fn swapped(program: &Program, old: &str, new: &str) -> Vec<Program> {
    let mut found = Vec::new();
    for (at, part) in program.parts().into_iter().enumerate() {
        let Expr::Str(text) = part else { continue };
        let searched = if old.len() > 1 { text.to_ascii_lowercase() } else { text.clone() };
        for place in searched.find(old).into_iter().chain(searched.rfind(old)) {
            let edited = format!("{}{new}{}", &text[..place], &text[place + old.len()..]);
            found.push(program.with_part(at, Expr::Str(edited)));
        }
    }
    found
}
