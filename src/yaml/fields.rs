//! Typed values out of nodes. Faults are collected, so that a file's errors are reported all at once.

use super::{Content, Entries, Node};
use crate::diagnostic::{self, Diagnostic, Diagnostics};

/// Converts the nodes of one file. A conversion that fails records why, and gives nothing.
pub struct Checker<'a> {
    file: &'a str,
    found: Vec<Diagnostic>,
}

/// A mapping, read key by key. A key matches in any letter case, as a symbol, and with `-` for `_`.
pub struct Fields<'n> {
    pub node: &'n Node,
    entries: &'n [(Node, Node)],
    known: Vec<&'static str>,
}

impl<'a> Checker<'a> {
    pub fn new(file: &'a str) -> Self {
        Self { file, found: Vec::new() }
    }

    pub fn error(&mut self, node: &Node, message: impl Into<String>, help: impl Into<String>) {
        self.found.push(Diagnostic::error(message).in_file(self.file).at(node.line, node.column).help(help));
    }

    pub fn warn(&mut self, node: &Node, message: impl Into<String>, help: impl Into<String>) {
        self.found.push(Diagnostic::warning(message).in_file(self.file).at(node.line, node.column).help(help));
    }

    /// The warnings; or, if there was an error, all that was found. Both in the file's order.
    pub fn finish(mut self) -> Result<Vec<Diagnostic>, Diagnostics> {
        self.found.sort_by_key(|found| (found.line, found.column));
        self.found.dedup();
        if self.found.iter().any(Diagnostic::is_error) { Err(Diagnostics(self.found)) } else { Ok(self.found) }
    }

    /// `what` names the mapping in an error: "a method".
    pub fn fields<'n>(&mut self, node: &'n Node, what: &str) -> Option<Fields<'n>> {
        let Content::Map(entries) = &node.content else {
            let message = format!("{what} must be a mapping, but this is {}", node.describe());
            self.error(node, message, "write it as `key: value` lines");
            return None;
        };
        Some(Fields { node, entries, known: Vec::new() })
    }

    /// Whether `key` has a value, which it must. `example` is one that it could have.
    pub fn require(&mut self, fields: &mut Fields, key: &'static str, example: &str) -> bool {
        if fields.get(key).is_some() {
            return true;
        }
        match fields.entry(key) {
            Some((name, _)) => self.error(name, format!("`{key}` has no value"), format!("write `{key}: {example}`")),
            None => self.error(fields.node, format!("`{key}` is missing"), format!("add `{key}: {example}`")),
        }
        false
    }

    pub fn text(&mut self, fields: &mut Fields, key: &'static str) -> Option<String> {
        self.convert(fields, key, "a text", "put it in quotes", |node| node.text().map(str::to_owned))
    }

    pub fn boolean(&mut self, fields: &mut Fields, key: &'static str) -> Option<bool> {
        self.convert(fields, key, "a boolean", "write `true` or `false`", Node::boolean)
    }

    pub fn number(&mut self, fields: &mut Fields, key: &'static str) -> Option<f64> {
        self.convert(fields, key, "a number", "write it in digits, like `1000` or `0.5`", Node::number)
    }

    /// A whole number that fits `T`.
    pub fn whole<T: TryFrom<i64>>(&mut self, fields: &mut Fields, key: &'static str) -> Option<T> {
        self.convert(fields, key, "a whole number", "write it in digits, like `1`", |node| {
            node.integer()?.try_into().ok()
        })
    }

    /// One of `choices`, by its name in any letter case. `what` names the choice in an error: "type".
    pub fn choice<T: Copy>(
        &mut self,
        fields: &mut Fields,
        key: &'static str,
        what: &str,
        choices: &[(&str, T)],
    ) -> Option<T> {
        let node = fields.get(key)?;
        let typed = node.text().unwrap_or_default();
        let chosen = choices.iter().find(|(name, _)| same_name(typed, name));
        if chosen.is_none() {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            self.error(node, format!("unknown {what} {}", node.describe()), diagnostic::suggestion(typed, &names));
        }
        chosen.map(|(_, choice)| *choice)
    }

    /// The items of a list; none if the key is absent.
    pub fn list<'n>(&mut self, fields: &mut Fields<'n>, key: &'static str) -> &'n [Node] {
        let items = self.convert(fields, key, "a list", "start each item with `- `", |node| match &node.content {
            Content::List(items) => Some(&**items),
            _ => None,
        });
        items.unwrap_or_default()
    }

    /// A list of scalars, or one scalar that stands for a list of one.
    pub fn scalars<'n>(&mut self, fields: &mut Fields<'n>, key: &'static str) -> Vec<&'n Node> {
        let items = match fields.get(key) {
            Some(Node { content: Content::List(items), .. }) => items,
            Some(single) => std::slice::from_ref(single),
            None => &[],
        };
        let (scalars, others): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.spelling().is_some());
        for other in others {
            self.error(other, format!("`{key}` lists texts, but this is {}", other.describe()), "put it in quotes");
        }
        scalars
    }

    pub fn texts(&mut self, fields: &mut Fields, key: &'static str) -> Vec<String> {
        self.scalars(fields, key).into_iter().filter_map(Node::text).map(str::to_owned).collect()
    }

    /// The entries that nobody asked for, with a warning for each that looks like a slip.
    pub fn rest(&mut self, fields: Fields) -> Entries {
        let rest: Entries = fields.unknown().cloned().collect();
        for (key, _) in &rest {
            let absent = fields.known.iter().copied().filter(|known| fields.entry(known).is_none());
            if let Some(meant) = diagnostic::nearest(key.text().unwrap_or_default(), absent) {
                self.warn(key, format!("unknown key {}", key.describe()), format!("did you mean `{meant}`?"));
            }
        }
        rest
    }

    /// An error for each entry that nobody asked for.
    pub fn deny_rest(&mut self, fields: Fields) {
        for (key, _) in fields.unknown() {
            let help = diagnostic::suggestion(key.text().unwrap_or_default(), &fields.known);
            self.error(key, format!("unknown key {}", key.describe()), help);
        }
    }

    fn convert<'n, T>(
        &mut self,
        fields: &mut Fields<'n>,
        key: &'static str,
        expected: &str,
        help: &str,
        convert: impl Fn(&'n Node) -> Option<T>,
    ) -> Option<T> {
        let node = fields.get(key)?;
        let converted = convert(node);
        if converted.is_none() {
            self.error(node, format!("`{key}` must be {expected}, but this is {}", node.describe()), help);
        }
        converted
    }
}

impl<'n> Fields<'n> {
    /// The value of `key`, unless it is absent or null.
    pub fn get(&mut self, key: &'static str) -> Option<&'n Node> {
        self.get_even_null(key).filter(|value| !value.is_null())
    }

    pub fn get_even_null(&mut self, key: &'static str) -> Option<&'n Node> {
        if !self.known.contains(&key) {
            self.known.push(key);
        }
        self.entry(key).map(|(_, value)| value)
    }

    /// The key's node and its value's.
    pub fn entry(&self, key: &str) -> Option<&'n (Node, Node)> {
        self.entries.iter().rfind(|(name, _)| is_key(name, key))
    }

    fn unknown(&self) -> impl Iterator<Item = &'n (Node, Node)> {
        self.entries.iter().filter(|(name, _)| !self.known.iter().any(|known| is_key(name, known)))
    }
}

fn is_key(node: &Node, key: &str) -> bool {
    node.text().is_some_and(|typed| same_name(typed, key))
}

fn same_name(typed: &str, name: &str) -> bool {
    let fold = |byte: u8| if matches!(byte, b'-' | b' ') { b'_' } else { byte.to_ascii_lowercase() };
    typed.len() == name.len() && typed.bytes().map(fold).eq(name.bytes().map(fold))
}
