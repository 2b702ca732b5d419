//! Words for values that are too long to quote, and that begin as a sibling's do.

use crate::code::Expr;
use crate::english;
use crate::search::Program;

pub const MAX_QUOTED: usize = 70;
pub const MAX_BYTES: usize = 8;
const EXCERPT: usize = 24;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" ")
}

/// What stands where the program's long value parts from the likest of the others'.
pub fn parting(program: &Program, others: &[&Program]) -> Option<String> {
    let theirs: Vec<&[u8]> = others.iter().flat_map(|other| other.parts()).filter_map(long).collect();
    program.parts().into_iter().find_map(|part| {
        let own = long(part).filter(|own| !theirs.contains(own))?;
        let at = theirs.iter().map(|other| own.iter().zip(*other).take_while(|(a, b)| a == b).count()).max()?;
        let Some(text) = part.text() else {
            return own.get(at).map(|byte| format!("byte {} is {}", at + 1, hex(&[*byte])));
        };
        let ends = text.char_indices().take_while(|(start, _)| *start < at).filter(|(_, it)| !it.is_alphanumeric());
        let start = ends.last().map_or(0, |(start, _)| start);
        let excerpt: String = text[start..].trim_start().chars().take(EXCERPT).collect();
        Some(format!("it goes on with {}", english::quoted(&excerpt)))
    })
}

fn long(value: &Expr) -> Option<&[u8]> {
    match value {
        Expr::Str(text) if text.chars().count() > MAX_QUOTED => Some(text.as_bytes()),
        Expr::Bytes(bytes) if bytes.len() > MAX_BYTES => Some(bytes),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Arg;

    fn parting_of(own: Expr, other: Expr) -> Option<String> {
        let [own, other] = [own, other].map(|value| Program::new(None, vec![Arg::positional(value)]));
        parting(&own, &[&other])
    }

    #[test]
    fn long_values_are_told_apart_where_they_part() {
        let text = |end: &str| Expr::Str(format!("{}<{end}/>", "é ".repeat(40)));
        assert_eq!(parting_of(text("time"), text("true")).unwrap(), "it goes on with \"<time/>\"");
        assert_eq!(parting_of(text("true"), text("true")), None);
        let bytes = |last: u8| Expr::Bytes([&[0xFF; 9][..], &[last]].concat());
        assert_eq!(parting_of(bytes(0x1A), bytes(0)).unwrap(), "byte 10 is 1A");
    }
}
