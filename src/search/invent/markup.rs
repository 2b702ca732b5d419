//! XML for code that parses it, with the elements and attributes that the code names.

use super::Inventor;
use crate::code::Expr;
use crate::english::top_name;
use crate::ruby::{MethodId, Node};
use crate::search::knowledge::{Knowledge, plausible};
use regex::Regex;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

const PARSERS: [&str; 5] = ["REXML", "Nokogiri", "LibXML", "Ox", "Oga"];
const MAX_PATHS: usize = 4;
const MAX_LENGTH: usize = 160;

static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<(/?)([\w-]+)([^<>]*)>").expect("a valid pattern"));
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#" [\w-]+="[^"]*""#).expect("a valid pattern"));
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Za-z][A-Za-z0-9_-]*").expect("a valid pattern"));

pub(super) fn has_parser(knowledge: &Knowledge) -> bool {
    PARSERS.iter().any(|name| knowledge.facts.constants.contains(*name))
}

#[derive(Default)]
struct Element<'a> {
    attribute: Option<(&'a str, &'a str)>,
    children: BTreeMap<&'a str, Element<'a>>,
    is_repeated: bool,
}

impl Element<'_> {
    fn text(&self, name: &str) -> String {
        let attribute = self.attribute.map(|(key, value)| format!(" {key}=\"{value}\"")).unwrap_or_default();
        let inner: String = self.children.iter().map(|(name, child)| child.text(name)).collect();
        let whole = format!("<{name}{attribute}>{}</{name}>", if inner.is_empty() { "12" } else { &inner });
        whole.repeat(1 + usize::from(self.is_repeated))
    }
}

/// The names in a path such as `//order/item`.
fn steps(text: &str) -> Option<Vec<&str>> {
    let is_name = |name: &&str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    Some(text.trim_start_matches(['.', '/']).split('/').collect::<Vec<_>>()).filter(|names| names.iter().all(is_name))
}

impl Inventor<'_> {
    /// Now and then, where a method in focus uses a parser.
    pub(super) fn markup(&mut self) -> Option<String> {
        let knowledge = self.knowledge;
        let is_parser =
            |node: &Node| node.constant().is_some_and(|it| PARSERS.contains(&top_name(it.trim_start_matches("::"))));
        let parses = |method: &MethodId| knowledge.index.methods[*method].body().is_some_and(|it| it.any(&is_parser));
        (has_parser(knowledge) && knowledge.facts.rails.is_none() && self.focus.iter().any(parses)).then_some(())?;
        self.dice.percent(self.heat / 2).then_some(())?;
        let literals = self.focus.iter().flat_map(|method| &knowledge.literals[*method]);
        let paths: Vec<Vec<&str>> =
            literals.filter(|it| matches!(it, Expr::Str(_))).filter_map(Expr::text).filter_map(steps).collect();
        let word = |inventor: &mut Self| inventor.dice.pick(&paths).map_or("item", |path| path[0]);
        let mut root = Element::default();
        for _ in 0..=self.dice.below(MAX_PATHS) {
            let outer = self.dice.percent(30).then(|| word(self));
            let names = outer.into_iter().chain(self.dice.pick(&paths).cloned().unwrap_or(vec!["item"]));
            let mut element = &mut root;
            for name in names {
                element = element.children.entry(name).or_default();
                element.attribute = element.attribute.or(self.dice.percent(25).then(|| (word(self), word(self))));
            }
            element.is_repeated = self.dice.percent(15);
        }
        Some(root.text(if self.dice.percent(50) { "root" } else { word(self) }))
    }

    /// A word from one of the code's texts or symbols, such as a selector.
    fn name_in_code(&mut self) -> String {
        let literal = self.literal(|it| it.text().is_some_and(|text| NAME.is_match(text)));
        let names: Vec<&str> =
            literal.iter().filter_map(Expr::text).flat_map(|it| NAME.find_iter(it)).map(|it| it.as_str()).collect();
        self.dice.pick_early(&names).map_or("item", |name| name).to_owned()
    }

    /// A text that markup can hold as it is.
    fn content(&mut self, name: &str) -> String {
        let usual = plausible(name).first().filter(|_| self.dice.percent(50)).and_then(|it| self.as_text(it));
        usual.unwrap_or_else(|| self.fragment(&self.knowledge.named(name))).replace(['<', '>', '&', '"'], "")
    }

    /// The markup for a node that the code is given.
    pub(super) fn element(&mut self) -> String {
        let mut text = Element::default().text("item");
        for _ in 0..if self.is_wild() { 1 + self.dice.below(3) } else { 0 } {
            text = self.with_markup_changed(&text);
        }
        text
    }

    /// The document with one element changed: it gets an attribute, a child, a twin, another name or another content.
    pub(super) fn with_markup_changed(&mut self, text: &str) -> String {
        let spans = elements(text).unwrap_or_default();
        let Some(span) = self.dice.pick(&spans).filter(|_| text.len() < MAX_LENGTH) else { return text.to_owned() };
        let (mut own, mut attributes) = (span.name.to_owned(), text[span.attributes.clone()].to_owned());
        let (mut inner, name, mut count) = (text[span.inner.clone()].to_owned(), self.name_in_code(), 1);
        match self.dice.below(10) {
            0..=2 if !attributes.contains(&format!(" {name}=")) => {
                attributes += &format!(" {name}=\"{}\"", self.content(&name))
            }
            0..=3 => inner = format!("{}<{name}>12</{name}>", if inner.contains('<') { &inner } else { "" }),
            4..=6 => own = name,
            7 if span.whole.len() < text.len() => count = 2,
            _ => inner = if self.dice.percent(20) { String::new() } else { self.content(&own) },
        }
        let element = format!("<{own}{attributes}>{inner}</{own}>").repeat(count);
        [&text[..span.whole.start], &element, &text[span.whole.end..]].concat()
    }
}

/// Where an element and its parts stand in a document.
struct Span<'t> {
    name: &'t str,
    whole: Range<usize>,
    attributes: Range<usize>,
    inner: Range<usize>,
}

/// In the order in which they end. `None` for a text that is no document.
fn elements(text: &str) -> Option<Vec<Span<'_>>> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    (text.starts_with('<') && text.ends_with('>')).then_some(())?;
    for tag in TAG.captures_iter(text) {
        let (whole, name, attributes) = (tag.get(0)?.range(), tag.get(2)?.as_str(), tag.get(3)?.range());
        if tag[1].is_empty() {
            open.push((whole, name, attributes));
        } else {
            let (start, _, attributes) = open.pop().filter(|(_, own, _)| *own == name)?;
            found.push(Span { name, whole: start.start..whole.end, attributes, inner: start.end..whole.start });
        }
    }
    (open.is_empty() && !found.is_empty()).then_some(found)
}

/// The name of the element that ends last.
pub fn root(text: &str) -> Option<&str> {
    Some(elements(text)?.pop()?.name)
}

/// Whether it is a document in which every element ends.
pub fn is_whole(text: &str) -> bool {
    elements(text).is_some()
}

/// The document with an element or an attribute less, or with a plainer name. `None` for a text that is not one.
pub fn simpler(text: &str) -> Option<Vec<String>> {
    let replaced = |part: &Range<usize>, by: &str| [&text[..part.start], by, &text[part.end..]].concat();
    let mut found = Vec::new();
    for Span { name, whole, attributes, inner } in elements(text)? {
        let each = ATTRIBUTE.find_iter(&text[attributes.clone()]);
        let each = each.map(|it| attributes.start + it.start()..attributes.start + it.end());
        found.extend(each.chain([attributes.clone()]).filter(|it| !it.is_empty()).map(|it| replaced(&it, "")));
        found.extend([replaced(&whole, ""), replaced(&whole, &text[inner.clone()])]);
        let renamed = format!("<item{}>{}</item>", &text[attributes], &text[inner]);
        found.extend((name.len() > "item".len()).then(|| replaced(&whole, &renamed)));
    }
    found.dedup();
    Some(found)
}
