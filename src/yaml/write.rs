//! Block-style YAML, written straight into a string.

use std::fmt::{Display, Write};

use super::{Content, Node, scalar};

/// Writes a mapping, key by key. Every text reads back as the same text, here and in Psych.
#[derive(Default)]
pub struct Writer {
    out: String,
    depth: usize,
    /// The line holds the `- ` of a list item, so it is already indented.
    in_item: bool,
}

impl Writer {
    pub fn finish(self) -> String {
        self.out
    }

    pub fn text(&mut self, key: &str, text: &str) {
        self.key(key);
        self.out.push(' ');
        push_text(&mut self.out, text);
        self.out.push('\n');
    }

    pub fn text_or_null(&mut self, key: &str, text: Option<&str>) {
        match text {
            Some(text) => self.text(key, text),
            None => self.plain(key, "null"),
        }
    }

    pub fn text_if_any(&mut self, key: &str, text: Option<&str>) {
        if let Some(text) = text {
            self.text(key, text);
        }
    }

    /// A number, a boolean or anything else that needs no quotes.
    pub fn plain(&mut self, key: &str, value: impl Display) {
        self.key(key);
        let _ = writeln!(self.out, " {value}");
    }

    /// The inverse of [`Node::canonical`]: `true`, `nil` and whole numbers go unquoted.
    pub fn canonical(&mut self, key: &str, value: &str) {
        self.key(key);
        self.out.push(' ');
        push_canonical(&mut self.out, value);
        self.out.push('\n');
    }

    pub fn canonicals(&mut self, key: &str, values: &[String]) {
        self.inline(key, values, push_canonical);
    }

    pub fn texts(&mut self, key: &str, texts: &[String]) {
        self.inline(key, texts, push_text);
    }

    /// As `texts`, with a line for each.
    pub fn lines(&mut self, key: &str, texts: &[String]) {
        self.list(key, texts, |writer, text| {
            writer.in_item = false;
            push_text(&mut writer.out, text);
            writer.out.push('\n');
        });
    }

    /// A mapping, to which `body` gives at least one key.
    pub fn map(&mut self, key: &str, body: impl FnOnce(&mut Self)) {
        self.key(key);
        self.out.push('\n');
        self.nested(body);
    }

    /// A list of mappings.
    pub fn list<T>(&mut self, key: &str, items: &[T], each: impl Fn(&mut Self, &T)) {
        self.key(key);
        self.out.push_str(if items.is_empty() { " []\n" } else { "\n" });
        self.nested(|writer| {
            for item in items {
                writer.indent();
                writer.out.push_str("- ");
                writer.in_item = true;
                writer.nested(|writer| each(writer, item));
            }
        });
    }

    /// Entries that were read, each scalar with the meaning that it had.
    pub fn entries(&mut self, entries: &[(Node, Node)]) {
        for (key, value) in entries {
            self.indent();
            push_scalar(&mut self.out, key);
            self.out.push(':');
            self.node(value);
        }
    }

    fn node(&mut self, node: &Node) {
        match &node.content {
            Content::List(items) if items.is_empty() => self.out.push_str(" []\n"),
            Content::Map(entries) if entries.is_empty() => self.out.push_str(" {}\n"),
            Content::List(items) => {
                self.out.push('\n');
                self.nested(|writer| {
                    for item in items.iter() {
                        writer.indent();
                        writer.out.push('-');
                        writer.node(item);
                    }
                });
            }
            Content::Map(entries) => {
                self.out.push('\n');
                self.nested(|writer| writer.entries(entries));
            }
            Content::Plain(text) if text.is_empty() => self.out.push('\n'),
            Content::Plain(_) | Content::Quoted(_) => {
                self.out.push(' ');
                push_scalar(&mut self.out, node);
                self.out.push('\n');
            }
        }
    }

    fn inline(&mut self, key: &str, items: &[String], push: fn(&mut String, &str)) {
        self.key(key);
        self.out.push_str(" [");
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.out.push_str(", ");
            }
            push(&mut self.out, item);
        }
        self.out.push_str("]\n");
    }

    fn nested(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn key(&mut self, key: &str) {
        self.indent();
        self.out.push_str(key);
        self.out.push(':');
    }

    fn indent(&mut self) {
        if !std::mem::take(&mut self.in_item) {
            self.out.extend(std::iter::repeat_n("  ", self.depth));
        }
    }
}

fn push_scalar(out: &mut String, node: &Node) {
    match &node.content {
        Content::Plain(text) if !text.is_empty() && !text.contains(needs_escape) && !text.contains(": ") => {
            out.push_str(text);
        }
        _ => push_quoted(out, node.spelling().unwrap_or_default()),
    }
}

fn push_canonical(out: &mut String, value: &str) {
    let typed = matches!(value, "true" | "false" | "nil") || value.parse::<i64>().is_ok();
    if typed && scalar::canonical(value) == value { out.push_str(value) } else { push_text(out, value) }
}

fn push_text(out: &mut String, text: &str) {
    let bare = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !text.ends_with([' ', ':'])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_ ./-:".contains(&byte))
        && !text.contains(": ")
        && !scalar::is_null(text)
        && scalar::boolean(text).is_none();
    if bare { out.push_str(text) } else { push_quoted(out, text) }
}

fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            _ if needs_escape(character) => {
                let _ = write!(out, "\\u{:04X}", character as u32);
            }
            _ => out.push(character),
        }
    }
    out.push('"');
}

/// YAML 1.1 forbids these in a file, or takes them for line breaks.
fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
