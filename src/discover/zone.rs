//! How large a file is, and what follows from that.

use super::File;
use crate::diagnostic::Diagnostic;
use crate::metadata::{Complexity, Mode, Zone};
use crate::ruby::{FileId, Index};

const GREEN_BELOW_LINES: u32 = 150;
const GREEN_BELOW_METHODS: u32 = 7;
const RED_ABOVE_LINES: u32 = 300;
const RED_ABOVE_METHODS: u32 = 12;

pub fn complexity(index: &Index, file: FileId) -> Complexity {
    let (loc, methods) = (lines_of_code(&index.files[file].bytes), index.methods_in(file).len() as u32);
    Complexity { zone: zone(loc, methods), loc, methods, ..Complexity::default() }
}

/// For a red file: an error that stops it if it is new, else a warning.
pub fn advice(file: &File, allow_red: bool) -> Option<Diagnostic> {
    let Complexity { zone: Zone::Red, loc, methods, .. } = file.complexity else { return None };
    let size = format!("in the red zone, with {loc} lines of code and {methods} methods");
    let split = format!("split it into classes of at most {RED_ABOVE_LINES} lines and {RED_ABOVE_METHODS} methods");
    let advice = if file.mode == Mode::NewCode && !allow_red {
        Diagnostic::error(format!("a new file is {size}")).help(format!("{split}, or pass `--allow-red`"))
    } else {
        Diagnostic::warning(format!("the file is {size}")).help(format!("for a shorter spec, {split}"))
    };
    Some(advice.in_file(&file.source_file))
}

fn zone(lines: u32, methods: u32) -> Zone {
    if lines > RED_ABOVE_LINES || methods > RED_ABOVE_METHODS {
        Zone::Red
    } else if lines < GREEN_BELOW_LINES && methods < GREEN_BELOW_METHODS {
        Zone::Green
    } else {
        Zone::Yellow
    }
}

fn lines_of_code(source: &[u8]) -> u32 {
    let mut in_comment = false;
    let lines = source.split(|byte| *byte == b'\n').take_while(|line| line.trim_ascii_end() != b"__END__");
    let is_code = |line: &&[u8]| {
        let commented = in_comment || line.starts_with(b"=begin");
        in_comment = commented && !line.starts_with(b"=end");
        !commented && line.trim_ascii_start().first().is_some_and(|first| *first != b'#')
    };
    lines.filter(is_code).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_change_at_their_boundaries() {
        assert_eq!(zone(149, 6), Zone::Green);
        assert_eq!([zone(150, 6), zone(149, 7), zone(300, 12)], [Zone::Yellow; 3]);
        assert_eq!([zone(301, 1), zone(1, 13)], [Zone::Red; 2]);
    }

    #[test]
    fn blank_lines_comments_and_data_are_not_code() {
        assert_eq!(lines_of_code(b"a\r\n\r\n  # b\n=begin\nc\n=end\nd # e\n__END__\nf\n"), 2);
    }
}
