//! Code that reads line by line may have a mode that one sets and only the next one meets.

use super::Inventor;
use crate::code::Expr;
use crate::search::program::Program;

const MOST_LINES: usize = 3;
const MOST_PLACES: usize = 2;

impl Inventor<'_> {
    /// The program with a plain line after each text that the `usual` one lacks.
    pub fn with_line_after(&self, program: &Program, usual: &Program) -> Vec<Program> {
        if !self.focus.iter().any(|method| self.knowledge.reads_lines(*method)) {
            return Vec::new();
        }
        let known = usual.parts();
        let longer = |(at, part): (usize, &Expr)| {
            let Expr::Str(text) = part else { return None };
            let has_room = (1..MOST_LINES).contains(&text.lines().count()) && !known.contains(&part);
            has_room.then(|| program.with_part(at, Expr::Str(format!("{}\nsample", text.trim_end_matches('\n')))))
        };
        let parts = program.parts();
        // A text that stands twice is a name, as that of a file is.
        let is_single = |(_, part): &(usize, &Expr)| parts.iter().filter(|other| *other == part).count() == 1;
        parts.iter().copied().enumerate().filter(is_single).filter_map(longer).take(MOST_PLACES).collect()
    }
}
