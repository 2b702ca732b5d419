//! A parsed file, and the limits on what is parsed.

use super::convert::{Converter, MAX_NESTING};
use super::tree::Node;

const MAX_BYTES: usize = 5 << 20;

#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the project's root, with forward slashes.
    pub path: String,
    pub bytes: Vec<u8>,
    pub root: Node,
    /// Each comment with its line, less the `#`.
    pub comments: Vec<(u32, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

pub fn parse(path: &str, bytes: Vec<u8>) -> Result<SourceFile, SyntaxError> {
    if bytes.len() > MAX_BYTES {
        return Err(SyntaxError { line: 1, column: 1, message: "the file is over the limit of 5 MB".into() });
    }
    let result = ruby_prism::parse(&bytes);
    if let Some(error) = result.errors().next() {
        let place = error.location();
        return Err(SyntaxError {
            line: place.start_line().max(1) as u32,
            column: place.start_column() + 1,
            message: String::from_utf8_lossy(error.message()).into_owned(),
        });
    }
    let declared = result.magic_comments().find(|comment| comment.key().to_ascii_lowercase().ends_with(b"coding"));
    let encoding = declared.and_then(|comment| encoding_rs::Encoding::for_label(comment.value()));
    let converter = Converter::new(result.line_offsets(), encoding.unwrap_or(encoding_rs::UTF_8));
    let root = converter.node(&result.node());
    if let Some(line) = converter.too_deep() {
        return Err(SyntaxError {
            line,
            column: 1,
            message: format!("code nests past the limit of {MAX_NESTING} levels"),
        });
    }
    let comments = result
        .comments()
        .map(|comment| {
            let text = converter.decode(comment.text());
            (converter.line_at(comment.location().start()), text.trim_start_matches('#').trim_end().to_owned())
        })
        .collect();
    drop(result);
    Ok(SourceFile { path: path.to_owned(), bytes, root, comments })
}

impl SourceFile {
    pub fn slice(&self, start: u32, end: u32) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes[start as usize..end as usize])
    }

    /// Whether the text stands anywhere in it.
    pub fn spells(&self, text: &str) -> bool {
        !text.is_empty() && self.bytes.windows(text.len()).any(|it| it == text.as_bytes())
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        self.bytes[..offset as usize].iter().filter(|byte| **byte == b'\n').count() as u32 + 1
    }

    /// The unbroken run of comment lines that ends just above a line.
    pub fn comment_above(&self, line: u32) -> Vec<&str> {
        let above = &self.comments[..self.comments.partition_point(|(at, _)| *at < line)];
        let run = above.iter().rev().zip(1..).take_while(|((at, _), distance)| at + distance == line).count();
        above[above.len() - run..].iter().map(|(_, text)| text.as_str()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_syntax_error_has_its_line() {
        assert_eq!(parse("a.rb", b"x = 1\ny = )\n".to_vec()).unwrap_err().line, 2);
    }

    #[test]
    fn deep_nesting_and_huge_files_are_refused() {
        let nested = format!("{}1{}", "[".repeat(400), "]".repeat(400));
        assert!(parse("a.rb", nested.into_bytes()).unwrap_err().message.contains("nests past"));
        assert!(parse("a.rb", vec![b' '; MAX_BYTES + 1]).unwrap_err().message.contains("5 MB"));
    }

    #[test]
    fn the_comment_above_stops_at_a_gap() {
        let file = parse("a.rb", b"# far\n\n# one\n# two\ndef a; end\n".to_vec()).unwrap();
        assert_eq!(file.comment_above(5), [" one", " two"]);
    }
}
