//! The tree of a YAML document.

use std::sync::Arc;

/// Two nodes are equal when their contents are, wherever they stood.
#[derive(Clone, Debug)]
pub struct Node {
    pub content: Content,
    pub line: u32,
    pub column: u32,
}

/// Parts are shared, so an alias costs nothing to follow.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Unquoted, as it was spelled. Whoever asks decides whether `404` is a number or a text.
    Plain(Arc<str>),
    Quoted(Arc<str>),
    List(Arc<[Node]>),
    /// In the file's order, with merge keys applied. Keys are scalars and distinct.
    Map(Arc<[(Node, Node)]>),
}

/// Keys with their values.
pub type Entries = Vec<(Node, Node)>;

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content
    }
}

impl Node {
    /// A scalar as it was written.
    pub fn spelling(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) | Content::Quoted(text) => Some(text),
            Content::List(_) | Content::Map(_) => None,
        }
    }

    /// A list's items. Any other node stands for a list of one.
    pub fn items(&self) -> &[Node] {
        if let Content::List(items) = &self.content { items } else { std::slice::from_ref(self) }
    }

    /// What the node is, for an error that expected something else.
    pub fn describe(&self) -> String {
        const LONGEST_QUOTE: usize = 40;
        match &self.content {
            Content::List(_) => "a list".into(),
            Content::Map(_) => "a mapping".into(),
            _ if self.is_null() => "nothing".into(),
            Content::Plain(text) | Content::Quoted(text) => match text.char_indices().nth(LONGEST_QUOTE) {
                Some((cut, _)) => format!("`{}...`", &text[..cut]),
                None => format!("`{text}`"),
            },
        }
    }
}
