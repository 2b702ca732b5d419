//! XML for code that parses it, with the elements and attributes that the code names.

use super::Inventor;
use crate::code::Expr;
use crate::english::top_name;
use crate::ruby::{MethodId, Node};
use crate::search::knowledge::Knowledge;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const PARSERS: [&str; 5] = ["REXML", "Nokogiri", "LibXML", "Ox", "Oga"];
const MAX_PATHS: usize = 4;

static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<(/?)([\w-]+)([^<>]*)>").expect("a valid pattern"));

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
}

/// The document with an element or an attribute less. `None` for a text that is not one.
pub fn simpler(text: &str) -> Option<Vec<String>> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    (text.starts_with('<') && text.ends_with('>')).then_some(())?;
    for tag in TAG.captures_iter(text) {
        let (whole, attributes) = (tag.get(0)?.range(), tag.get(3)?.range());
        if tag[1].is_empty() {
            found.extend(
                (!attributes.is_empty()).then(|| [&text[..attributes.start], &text[attributes.end..]].concat()),
            );
            open.push((whole, tag.get(2)?.as_str()));
        } else {
            let (start, _) = open.pop().filter(|(_, name)| *name == &tag[2])?;
            let (before, after) = (&text[..start.start], &text[whole.end..]);
            found.extend([[before, after].concat(), [before, &text[start.end..whole.start], after].concat()]);
        }
    }
    (open.is_empty() && !found.is_empty()).then_some(found)
}
