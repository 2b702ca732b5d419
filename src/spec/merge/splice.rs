//! Changes to a file's bytes, in its own indentation and line ends.

use std::ops::Range;

use crate::code::Style;
use crate::ruby::{Node, SourceFile};
use crate::spec::existing::Item;
use crate::spec::{Example, Group, Spec, print, share};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub struct Splicer<'a> {
    file: &'a SourceFile,
    style: &'a Style,
    /// Ranges of the file, and what takes their place. They do not overlap.
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Splicer<'a> {
    pub fn new(file: &'a SourceFile, style: &'a Style) -> Self {
        Self { file, style, changes: Vec::new() }
    }

    /// Puts `block` in `parent`, ahead of `next` or else last. Fails if the parent does not end on a line of its own.
    pub fn insert(&mut self, mut block: Group, parent: &Item, next: Option<&Item>) -> bool {
        let Some(body) =
            parent.node.call().filter(|call| call.literal_block().is_some()).and_then(|it| it.block.as_ref())
        else {
            return false;
        };
        let end = body.end as usize;
        let closer = end - if self.file.bytes[end - 1] == b'}' { "}".len() } else { "end".len() };
        let is_replaced = self.changes.iter().any(|(range, _)| range.contains(&closer));
        let Some(outer) = self.margin(closer).filter(|_| !is_replaced) else { return false };
        let direct = parent.children.iter().filter(|child| !child.wrapped);
        let mut margins = direct.filter_map(|child| self.margin(child.node.start as usize));
        let margin = margins.find(|margin| margin.len() > outer.len()).unwrap_or(outer.clone() + "  ");
        share::within(&mut block, margin.len(), self.style);
        let text = indented(print::group(&block, margin.len(), self.style), &margin);

        let next = next.filter(|next| !next.wrapped && self.margin(next.node.start as usize).is_some());
        let (at, text) = match next {
            Some(next) => (self.above_comments(next.node), text + "\n"),
            None => {
                let at = closer - outer.len();
                let is_first = parent.children.is_empty() || self.follows_blank_line(at);
                (at, if is_first && !self.has_insertion(at) { text } else { format!("\n{text}") })
            }
        };
        self.changes.push((at..at, text));
        true
    }

    /// Puts a top-level group after all code.
    pub fn append(&mut self, mut top: Group) {
        let bytes = &self.file.bytes;
        let is_data_mark = |&at: &usize| {
            let line = bytes[at..].split(|byte| *byte == b'\n').next().unwrap_or_default();
            line.trim_ascii_end() == b"__END__"
        };
        let mut line_starts = (self.file.root.end as usize..bytes.len()).filter(|&at| self.line_start(at) == at);
        let at = line_starts.find(is_data_mark).unwrap_or(bytes.len());
        let gap = match at {
            _ if self.has_insertion(at) => "\n",
            0 => "",
            _ if bytes[at - 1] != b'\n' => "\n\n",
            _ if self.follows_blank_line(at) => "",
            _ => "\n",
        };
        share::within(&mut top, 0, self.style);
        self.changes.push((at..at, gap.to_owned() + &indented(print::group(&top, 0, self.style), "")));
    }

    /// Adds the `require`s that the file lacks, if anything else was added.
    pub fn require(&mut self, generated: &Spec, items: &[Item]) {
        let required = || items.iter().filter(|item| item.word.starts_with("require") && !item.wrapped);
        // `require_relative '../spec_helper'` and `require 'rails_helper'` both stand for `require 'spec_helper'`.
        let has = |word: &str, path: &str| {
            required().any(|item| {
                let theirs = item.text.as_deref().unwrap_or_default().trim_end_matches(".rb");
                item.word == word && theirs == path || path == "spec_helper" && theirs.ends_with("_helper")
            })
        };
        let wanted = (generated.requires.iter().map(|path| ("require", path)))
            .chain(generated.relative_requires.iter().map(|path| ("require_relative", path)));
        let lines = wanted
            .filter(|(word, path)| !has(word, path))
            .map(|(word, it)| format!("{word} {}\n", self.style.string(it)));
        let lines: String = lines.collect();
        let Some(first_change) = self.changes.iter().map(|(range, _)| range.start).min().filter(|_| !lines.is_empty())
        else {
            return;
        };
        let leading =
            self.file.root.statements().iter().take_while(|statement| (statement.end as usize) < first_change);
        let leading = leading.take_while(|it| it.call().is_some_and(|call| call.name.starts_with("require"))).last();
        let line_end = |node: &Node| self.file.bytes[node.end as usize..].iter().position(|byte| *byte == b'\n');
        let (at, text) =
            match (leading.and_then(|last| Some(last.end as usize + line_end(last)? + 1)), items.is_empty()) {
                (Some(at), _) => (at, lines),
                (None, true) => (first_change, format!("\n{lines}")),
                (None, false) => (self.line_start(self.file.root.start as usize), lines + "\n"),
            };
        self.changes.insert(0, (at..at, text));
    }

    pub fn replace_group(&mut self, old: &Item, new: &Group) {
        self.replace(old, |indent, style| print::group(new, indent, style));
    }

    pub fn replace_example(&mut self, old: &Item, new: &Example) {
        self.replace(old, |indent, style| print::example(new, indent, style));
    }

    /// Removes an item, and the blanks up to whatever follows it.
    pub fn remove(&mut self, old: &Item) {
        let (start, end) = (old.node.start as usize, old.node.end as usize);
        let blanks = self.file.bytes[end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let following = self.line_start(end + blanks);
        let whole_lines = self.margin(start).is_some() && following > end;
        self.changes.push((if whole_lines { self.line_start(start)..following } else { start..end }, String::new()));
    }

    /// The new bytes, and the ranges of them that are ours.
    pub fn finish(mut self) -> (Vec<u8>, Vec<Range<usize>>) {
        let old = &self.file.bytes;
        let first_line = old.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let newline = if first_line.ends_with(b"\r") { "\r\n" } else { "\n" };
        self.changes.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut bytes, mut ours, mut copied) = (Vec::new(), Vec::new(), 0);
        for (range, text) in &self.changes {
            bytes.extend_from_slice(&old[copied..range.start.max(copied)]);
            let start = bytes.len();
            bytes.extend_from_slice(text.replace('\n', newline).as_bytes());
            ours.push(start..bytes.len());
            copied = range.end.max(copied);
        }
        bytes.extend_from_slice(&old[copied..]);
        (bytes, ours)
    }

    fn replace(&mut self, old: &Item, lines: impl Fn(usize, &Style) -> Vec<String>) {
        let margin = self.margin(old.node.start as usize).unwrap_or_default();
        let text = indented(lines(margin.len(), self.style), &margin);
        self.changes.push((old.node.start as usize..old.node.end as usize, text.trim().to_owned()));
    }

    fn has_insertion(&self, at: usize) -> bool {
        self.changes.iter().any(|(range, _)| *range == (at..at))
    }

    fn line_start(&self, offset: usize) -> usize {
        let before = &self.file.bytes[..offset];
        let first = if before.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        before.iter().rposition(|byte| *byte == b'\n').map_or(first, |newline| newline + 1)
    }

    /// The indentation before `offset`, unless code stands there.
    fn margin(&self, offset: usize) -> Option<String> {
        let before = &self.file.bytes[self.line_start(offset)..offset];
        before.iter().all(|byte| matches!(byte, b' ' | b'\t')).then(|| String::from_utf8_lossy(before).into_owned())
    }

    fn follows_blank_line(&self, line_start: usize) -> bool {
        line_start > 0 && self.file.bytes[self.line_start(line_start - 1)..line_start].trim_ascii().is_empty()
    }

    /// The start of the comment lines that belong to `node`, or of its own line.
    fn above_comments(&self, node: &Node) -> usize {
        let mut at = self.line_start(node.start as usize);
        for _ in self.file.comment_above(node.line) {
            let above = self.line_start(at - 1);
            if !self.file.bytes[above..at].trim_ascii_start().starts_with(b"#") {
                break;
            }
            at = above;
        }
        at
    }
}

/// Lines printed at the width of `margin`, which may hold tabs, as text.
fn indented(lines: Vec<String>, margin: &str) -> String {
    let spaces = " ".repeat(margin.len());
    let line =
        |line: String| line.strip_prefix(&spaces).map_or(format!("{line}\n"), |rest| format!("{margin}{rest}\n"));
    lines.into_iter().map(line).collect()
}
