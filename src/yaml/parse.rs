//! Bytes to a tree of nodes, within limits that no honest file meets.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Tag};

use super::{Content, Entries, Node};
use crate::diagnostic::Diagnostic;

const MAX_BYTES: usize = 10 * 1024 * 1024;
const MAX_DEPTH: usize = 64;
/// What a node counts for beyond its text, when aliases are weighed against `MAX_BYTES`.
const NODE_WEIGHT: usize = 8;

/// Reads the file at `path`, which errors call `name`. A file with no document is null.
pub fn load(path: &Path, name: &str) -> Result<Node, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(|error| {
        Diagnostic::error(format!("cannot read the file: {error}"))
            .in_file(name)
            .help("check the path and its permissions")
    })?;
    parse(&bytes, name)
}

pub fn parse(bytes: &[u8], name: &str) -> Result<Node, Diagnostic> {
    decode(bytes).and_then(|text| Builder::default().document(&text)).map_err(|error| error.in_file(name))
}

fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_BYTES {
        return Err(Diagnostic::error("the file is larger than 10 MB").at(1, 1).help("split it, or name another file"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    // The parser takes a NUL for the end of the file.
    let Some(offset) = text.find(|found| found == '\0' || (malformed && found == char::REPLACEMENT_CHARACTER)) else {
        return Ok(text.into_owned());
    };
    let line = text[..offset].matches('\n').count() + 1;
    let column = text[..offset].chars().rev().take_while(|&before| before != '\n').count() + 1;
    Err(Diagnostic::error("the file is not UTF-8 text").at(line as u32, column as u32).help("save it as UTF-8"))
}

/// A node with the size and the height that it has once its aliases are followed.
#[derive(Clone)]
struct Measured {
    node: Node,
    weight: usize,
    height: usize,
}

/// A list or a mapping whose end has not come yet.
struct Open {
    start: Marker,
    anchor: usize,
    children: Vec<Node>,
    weight: usize,
    height: usize,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, Measured>,
    aliased_weight: usize,
    root: Option<Node>,
}

impl Builder {
    fn document(mut self, text: &str) -> Result<Node, Diagnostic> {
        for step in Parser::new_from_str(text) {
            let (event, span) = step.map_err(|error| syntax_error(&error, text))?;
            self.take(event, span.start)?;
        }
        Ok(self.root.unwrap_or(Node { content: Content::Plain("".into()), line: 1, column: 1 }))
    }

    fn take(&mut self, event: Event, start: Marker) -> Result<(), Diagnostic> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let node = node_at(start, scalar(&text, style, tag.as_deref(), start)?);
                self.finish(Measured { node, weight: NODE_WEIGHT + text.len(), height: 0 }, anchor)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push(Open { start, anchor, children: Vec::new(), weight: NODE_WEIGHT, height: 1 });
                self.check_depth(0, start)
            }
            Event::SequenceEnd => self.close(|items| Ok(Content::List(items.into()))),
            Event::MappingEnd => self.close(|children| Ok(Content::Map(entries(children)?.into()))),
            Event::Alias(anchor) => self.follow(anchor, start),
            _ => Ok(()),
        }
    }

    fn close(&mut self, content: impl Fn(Vec<Node>) -> Result<Content, Diagnostic>) -> Result<(), Diagnostic> {
        let Some(Open { start, anchor, children, weight, height }) = self.open.pop() else { return Ok(()) };
        self.finish(Measured { node: node_at(start, content(children)?), weight, height }, anchor)
    }

    fn follow(&mut self, anchor: usize, start: Marker) -> Result<(), Diagnostic> {
        let Some(target) = self.anchors.get(&anchor).cloned() else {
            return Err(error_at(start, "an alias stands inside its own anchor").help("write the value out"));
        };
        self.aliased_weight += target.weight;
        if self.aliased_weight > MAX_BYTES {
            return Err(error_at(start, "aliases expand to more than 10 MB").help("use fewer aliases of aliases"));
        }
        self.check_depth(target.height, start)?;
        self.finish(Measured { node: node_at(start, target.node.content), ..target }, 0)
    }

    fn check_depth(&self, below: usize, start: Marker) -> Result<(), Diagnostic> {
        if self.open.len() + below > MAX_DEPTH { Err(too_deep(start)) } else { Ok(()) }
    }

    fn finish(&mut self, done: Measured, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.anchors.insert(anchor, done.clone());
        }
        if let Some(parent) = self.open.last_mut() {
            parent.weight += done.weight;
            parent.height = parent.height.max(done.height + 1);
            parent.children.push(done.node);
        } else if self.root.as_ref().is_none_or(Node::is_null) {
            self.root = Some(done.node);
        } else if !done.node.is_null() {
            return Err(Diagnostic::error("the file holds a second YAML document")
                .at(done.node.line, done.node.column)
                .help("remove the `---` above this line, or move what follows it to a file of its own"));
        }
        Ok(())
    }
}

fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>, start: Marker) -> Result<Content, Diagnostic> {
    match tag.map(|tag| tag.suffix.as_str()) {
        None if style == ScalarStyle::Plain => Ok(Content::Plain(text.into())),
        Some("int" | "float" | "bool" | "null") => Ok(Content::Plain(text.into())),
        None | Some("" | "!" | "str" | "ruby/symbol" | "ruby/sym") => Ok(Content::Quoted(text.into())),
        Some(other) => Err(error_at(start, format!("the tag `!{other}` is not supported"))
            .help("put the value in quotes, with no tag")),
    }
}

/// As in Psych, the last of two equal keys wins, and a merge key counts where it stands.
fn entries(children: Vec<Node>) -> Result<Entries, Diagnostic> {
    let mut written = Entries::with_capacity(children.len() / 2);
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        match &key.content {
            Content::Plain(text) if &**text == "<<" => merge(&value, &mut written)?,
            Content::Plain(_) | Content::Quoted(_) => written.push((key, value)),
            Content::List(_) | Content::Map(_) => {
                return Err(Diagnostic::error(format!("a key must be a name, but this is {}", key.describe()))
                    .at(key.line, key.column)
                    .help("put a text that starts with `{` or `[` in quotes"));
            }
        }
    }
    let last: HashMap<_, _> = written.iter().enumerate().map(|(index, (key, _))| (key.spelling(), index)).collect();
    if last.len() == written.len() {
        return Ok(written);
    }
    let winners = written.iter().enumerate().filter(|(index, (key, _))| last[&key.spelling()] == *index);
    Ok(winners.map(|(_, entry)| entry.clone()).collect())
}

fn merge(source: &Node, into: &mut Entries) -> Result<(), Diagnostic> {
    match &source.content {
        Content::Map(entries) => into.extend(entries.iter().cloned()),
        Content::List(sources) => sources.iter().rev().try_for_each(|source| merge(source, into))?,
        Content::Plain(_) | Content::Quoted(_) => {
            return Err(Diagnostic::error(format!("`<<` merges mappings, but this is {}", source.describe()))
                .at(source.line, source.column)
                .help("write `<<: *name`, where `&name` marks a mapping"));
        }
    }
    Ok(())
}

fn syntax_error(error: &ScanError, text: &str) -> Diagnostic {
    let cause = error.info();
    let help = if cause.contains("recursion") {
        return too_deep(*error.marker());
    } else if text.trim_start().starts_with("```") {
        "remove the ``` lines around it"
    } else if text.contains(":\u{a0}") {
        "a no-break space follows a key; type an ordinary space there"
    } else if cause.contains("tab") {
        "indent with spaces"
    } else if cause.contains("anchor") {
        "define the anchor (`&name`) above its alias (`*name`)"
    } else if cause.contains("end of stream") || cause.contains("flow") {
        "close the quote or bracket; if the file was cut off, restore it"
    } else {
        "check the indentation here and on the line above, and quote any text that holds `: `"
    };
    error_at(*error.marker(), format!("invalid YAML: {cause}")).help(help)
}

fn too_deep(start: Marker) -> Diagnostic {
    error_at(start, format!("the file nests deeper than {MAX_DEPTH} levels")).help("flatten this part")
}

fn node_at(start: Marker, content: Content) -> Node {
    Node { content, line: start.line() as u32, column: start.col() as u32 + 1 }
}

fn error_at(start: Marker, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(start.line() as u32, start.col() as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: impl AsRef<[u8]>) -> String {
        let error = parse(text.as_ref(), "a.yml").unwrap_err();
        assert!(error.help.is_some() && error.line.is_some(), "{error}");
        error.message
    }

    #[test]
    fn merges_keys_as_psych_does() {
        let merged = parse(b"- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}", "a.yml").unwrap();
        let Content::List(items) = merged.content else { panic!("expected a list") };
        assert_eq!(items[2], parse(b"{z: 2, y: 1, x: 3}", "b.yml").unwrap());
    }

    #[test]
    fn reads_utf16_with_a_mark() {
        let bytes: Vec<u8> = "\u{feff}a: é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(&bytes, "a.yml").unwrap(), parse("a: é".as_bytes(), "b.yml").unwrap());
    }

    #[test]
    fn refuses_an_alias_bomb() {
        let levels = (1..30).map(|level| format!("- &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
        assert_eq!(refusal(format!("- &a0 x\n{}", levels.collect::<String>())), "aliases expand to more than 10 MB");
    }

    #[test]
    fn refuses_deep_nesting_however_it_is_written() {
        let aliased: String = (1..100).map(|level| format!("- &a{level} [*a{}]\n", level - 1)).collect();
        for text in ["[".repeat(100_000), "- ".repeat(100_000), format!("- &a0 x\n{aliased}")] {
            assert_eq!(refusal(text), "the file nests deeper than 64 levels");
        }
    }

    #[test]
    fn names_the_cause_in_pasted_text() {
        let help = |text: &str| parse(text.as_bytes(), "a.yml").unwrap_err().help.unwrap();
        assert!(help("```yaml\na: 1\n```\n").contains("```"));
        assert!(help("a: 1\nb:\u{a0}2\nc: 3\n").contains("no-break space"));
    }

    #[test]
    fn refuses_what_it_would_misread() {
        assert_eq!(refusal(vec![b'#'; MAX_BYTES + 1]), "the file is larger than 10 MB");
        assert_eq!(refusal(b"a: caf\xe9"), "the file is not UTF-8 text");
        assert_eq!(refusal("a: 1\n\0b: 2"), "the file is not UTF-8 text");
        assert_eq!(refusal("a: 1\n---\nb: 2"), "the file holds a second YAML document");
        assert_eq!(refusal("&a [*a]"), "an alias stands inside its own anchor");
    }
}
