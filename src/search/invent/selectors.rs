//! HTML or XML in which each selector and path of the code finds something, nested as the code nests them.

use super::{Inventor, markup, tables};
use crate::code::Expr;
use crate::ruby::{Call, Kind, Node};
use crate::search::knowledge::Specimen;
use crate::search::program::Program;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const BY_CSS: [&str; 4] = ["css", "at_css", "search", "at"];
const BY_PATH: [&str; 3] = ["xpath", "at_xpath", "get_elements"];
const ASKING: [&str; 5] = ["[]", "attr", "attribute", "get_attribute", "key?"];
const MAX_ELEMENTS: usize = 12;
const MAX_SIMPLER: usize = 32;

/// A tag, a class, an id, or an attribute in brackets with its value.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^([A-Za-z][\w-]*)|([.#])([\w-]+)|\[@?([A-Za-z][\w-]*)(?:\s*[~^$*]?=\s*['"]?([^'"\]<>&]*)['"]?)?\]"#)
        .expect("a valid pattern")
});

#[derive(Default, PartialEq)]
struct Element {
    parent: Option<usize>,
    name: String,
    /// Those that a selector asks for. The rest are in `Document::asked`.
    attributes: BTreeMap<String, String>,
}

#[derive(Default)]
struct Document<'a> {
    elements: Vec<Element>,
    asked: Vec<(usize, &'a str)>,
    variables: BTreeMap<&'a str, usize>,
    /// The last element that a block was given, which is what a helper is likely to get.
    current: Option<usize>,
    /// The element that the program itself gives the code. All that is selected lies inside it.
    given: Option<usize>,
    is_html: bool,
}

impl<'a> Document<'a> {
    /// The element that the node stands for. `None` is the document, or no part of it.
    fn read(&mut self, node: &'a Node) -> Option<usize> {
        match &node.bare().kind {
            Kind::Var(name) => self.variables.get(name.as_str()).copied(),
            Kind::Assign { target, value, .. } => {
                let element = self.read(value)?;
                self.variables.insert(target.variable()?, element)
            }
            Kind::Call(call) => self.read_call(call),
            _ => {
                node.bare().children().into_iter().for_each(|child| _ = self.read(child));
                None
            }
        }
    }

    fn read_call(&mut self, call: &'a Call) -> Option<usize> {
        let (name, text) = (call.name.as_str(), call.args.first().and_then(Node::text));
        let from = call.receiver.as_ref().and_then(|receiver| self.read(receiver));
        let is_on_elements = call.receiver.as_ref().and_then(Node::call).is_some_and(|it| it.name == "elements");
        call.args.iter().for_each(|arg| _ = self.read(arg));
        self.is_html |= call.receiver.iter().filter_map(Node::constant).chain([name]).any(|it| it.contains("HTML"));
        let found = match text {
            Some(path) if is_on_elements || BY_PATH.contains(&name) => self.select(from, path, &['/']),
            Some(path) if BY_CSS.contains(&name) && path.contains('/') => self.select(from, path, &['/']),
            Some(selector) if BY_CSS.contains(&name) => self.select(from, selector, &[' ', '>']),
            Some(attribute) if ASKING.contains(&name) => {
                self.asked.extend(from.or(self.given).map(|element| (element, attribute)));
                None
            }
            _ if name == "root" && from.or(self.given).is_none() => self.select(None, "root", &['/']),
            _ => from,
        };
        if let Some((params, body)) = call.literal_block() {
            self.variables.extend(params.first().map(|param| param.name.as_str()).zip(found));
            self.current = found.or(self.current);
            body.into_iter().for_each(|body| _ = self.read(body));
        }
        found
    }

    fn select(&mut self, mut at: Option<usize>, selector: &'a str, marks: &[char]) -> Option<usize> {
        at = at.or(self.given);
        let first = selector.split([',', '|']).next().unwrap_or_default();
        for step in first.split(marks).filter(|step| !matches!(*step, "" | "." | ".." | "text()")) {
            match step.strip_prefix('@') {
                Some(attribute) => self.asked.extend(at.map(|element| (element, attribute))),
                None => at = Some(self.holding(Element { parent: at, ..element(step) })?),
            }
        }
        at
    }

    fn holding(&mut self, element: Element) -> Option<usize> {
        let known = self.elements.iter().position(|other| *other == element);
        let has_room = self.elements.len() < MAX_ELEMENTS;
        known.or_else(|| has_room.then(|| self.elements.push(element)).map(|()| self.elements.len() - 1))
    }

    fn inside(&self, parent: Option<usize>) -> Vec<String> {
        (0..self.elements.len()).filter(|at| self.elements[*at].parent == parent).map(|at| self.text(at)).collect()
    }

    fn text(&self, at: usize) -> String {
        let Element { name, attributes, .. } = &self.elements[at];
        let mut attributes = attributes.clone();
        let asked = self.asked.iter().enumerate().filter(|(_, (own, key))| *own == at && is_name(key));
        for (position, (_, key)) in asked {
            attributes.entry((*key).to_owned()).or_insert_with(|| tables::sample(key, MAX_ELEMENTS + position));
        }
        let inner = Some(self.inside(Some(at)).concat()).filter(|inner| !inner.is_empty());
        let inner = inner.unwrap_or_else(|| tables::sample(attributes.get("class").unwrap_or(name), at));
        // Quotes would have to be escaped in the name of a context.
        let spelled = |(key, value): (&String, &String)| match self.is_html && is_name(value) {
            true => format!(" {key}={value}"),
            false => format!(" {key}=\"{value}\""),
        };
        let attributes: String = attributes.iter().map(spelled).collect();
        format!("<{name}{attributes}>{inner}</{name}>")
    }

    fn whole(&self) -> Option<String> {
        let mut tops = self.inside(None);
        tops.retain(|top| !top.starts_with("<root>") || top.matches('<').count() > 2);
        match tops {
            tops if tops.is_empty() => None,
            tops if tops.len() == 1 || self.is_html => Some(tops.concat()),
            tops => Some(format!("<root>{}</root>", tops.concat())),
        }
    }
}

fn is_name(text: &str) -> bool {
    crate::code::is_identifier(&text.to_lowercase().replace('-', "_"))
}

/// For one step, such as `div.product` or `item[@kind='book']`.
fn element(step: &str) -> Element {
    let mut element = Element { name: "div".into(), ..Element::default() };
    for part in PART.captures_iter(step) {
        let group = |at: usize| part.get(at).map(|it| it.as_str().to_owned());
        match (group(1), group(3), group(4)) {
            (Some(name), ..) => element.name = name,
            (_, Some(value), _) => {
                let key = if &part[2] == "." { "class" } else { "id" };
                let known = element.attributes.entry(key.into()).or_default();
                *known = format!("{known} {value}").trim_start().to_owned();
            }
            (.., Some(key)) => _ = element.attributes.insert(key.clone(), group(5).unwrap_or(tables::sample(&key, 0))),
            _ => {}
        }
    }
    element
}

impl Inventor<'_> {
    /// The program with such a document in the place of a text, or with each part less of the one that it has.
    pub(super) fn with_selections(&mut self, program: &Program) -> Vec<Program> {
        let mut document = Document::default();
        let node = program.parts().into_iter().find_map(Specimen::markup_in).and_then(markup::root);
        document.elements.extend(node.map(|name| Element { name: name.to_owned(), ..Element::default() }));
        (document.given, document.current) = (node.map(|_| 0), node.map(|_| 0));
        for method in if markup::has_parser(self.knowledge) { self.parsers() } else { Vec::new() } {
            let definition = &self.knowledge.index.methods[method];
            let Some(body) = definition.body() else { continue };
            let first = definition.def.params.first().map(|param| param.name.as_str());
            document.variables = first.zip(document.current).into_iter().collect();
            document.read(body);
        }
        let Some(whole) = document.whole() else { return Vec::new() };
        let Some(at) = program.parts().into_iter().position(|part| part.text() == Some(&whole)) else {
            return self.with_texts(program, &[Expr::Str(whole)]);
        };
        let simpler = markup::simpler(&whole).unwrap_or_default().into_iter().take(MAX_SIMPLER);
        simpler.map(|text| program.with_part(at, Expr::Str(text))).collect()
    }
}
