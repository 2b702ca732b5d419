//! Bytes that the code unpacks are written as the call that packs them, so that each field can be read and changed.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Call, Kind, MethodId, Node};
use crate::search::program::Program;
use regex::Regex;
use std::sync::LazyLock;

const PACK: &str = "pack";
pub const PAYLOAD: &str = "hello world";
const MAX_FIELDS: usize = 16;
const MAX_READERS: usize = 3;
/// In bytes.
const MAX_WIDTH: u64 = 512;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\S)([<>!_]*)(\d+|\*)?").expect("a valid pattern"));

/// The fields of a packed text.
pub fn packed(value: &Expr) -> Option<&[Expr]> {
    match &value.call().filter(|call| call.name == PACK)?.receiver {
        Some(Expr::Array(fields)) => Some(fields),
        _ => None,
    }
}

/// A template is a text like any other to the search, and a number that lands in one asks for gigabytes of padding.
pub fn has_mangled_template(value: &Expr) -> bool {
    let template = packed(value).and(value.call()).and_then(|call| call.args.first()?.value.text());
    template.into_iter().flat_map(|template| DIRECTIVE.captures_iter(template)).any(|parts| {
        let is_sane = |count: &str| count == "*" || count.parse().is_ok_and(|width: u64| width <= MAX_WIDTH);
        !parts[1].starts_with(|c: char| c.is_ascii_alphabetic()) || parts.get(3).is_some_and(|it| !is_sane(it.as_str()))
    })
}

/// No two fields start alike, so that a comparison tells which one it saw.
#[derive(Default)]
struct Layout {
    template: String,
    fields: Vec<Expr>,
}

impl Layout {
    /// `None` for a directive that moves about, or whose field has no plain form.
    fn add(&mut self, template: &str) -> Option<()> {
        for parts in DIRECTIVE.captures_iter(template) {
            let count = parts.get(3).and_then(|it| it.as_str().parse::<usize>().ok());
            match &parts[1] {
                "a" | "A" | "Z" => {
                    let size = count.unwrap_or(if parts.get(3).is_some() { 4 } else { 1 }).min(4);
                    self.fields.push(Expr::str(&LETTERS[self.fields.len()..][..size]));
                }
                "x" => {}
                kind if "CcSsLlQqNnVvIiwUeEfFgGdD".contains(kind) => {
                    let first = self.fields.len() + 1;
                    let numbers = first..first + count.unwrap_or(1).min(MAX_FIELDS);
                    self.fields.extend(numbers.map(|number| Expr::Int(number as i64)));
                }
                _ => return None,
            }
            (self.fields.len() <= MAX_FIELDS).then_some(())?;
            // Numbers with a star would take the fields after them too.
            let is_number = !"aAZ".contains(&parts[1]);
            self.template.push_str(if is_number { parts[0].trim_end_matches('*') } else { &parts[0] });
        }
        Some(())
    }

    /// With something after the fields, for a length among them to measure.
    fn text(mut self) -> Expr {
        if !self.template.ends_with('*') {
            self.template.push_str("a*");
            self.fields.push(Expr::str(PAYLOAD));
        }
        Expr::Array(self.fields).send(PACK, [Expr::Str(self.template)])
    }
}

fn template_of(call: &Call) -> Option<&str> {
    call.args.first().and_then(Node::text).filter(|_| matches!(call.name.as_str(), "unpack" | "unpack1"))
}

impl Inventor<'_> {
    /// What a method unpacks first, and all that it reads, as if from one stream.
    fn layouts(&self, method: MethodId) -> Vec<Expr> {
        let calls = self.knowledge.calls_in(&[method]);
        let Some(first) = calls.iter().find_map(|call| template_of(call)) else { return Vec::new() };
        let is_unpacked = |call: &Call| {
            let sources = calls.iter().filter(|it| template_of(it).is_some()).filter_map(|it| it.receiver.as_ref());
            sources.filter_map(Node::call).any(|source| std::ptr::eq(source, call))
        };
        let read = |call: &&Call| match (call.name.as_str(), call.args.first().map(|arg| &arg.kind)) {
            ("getbyte" | "readbyte", None) => Some("C".to_owned()),
            ("read", Some(Kind::Int(size))) if !is_unpacked(call) => Some(format!("a{size}")),
            _ => template_of(call).map(str::to_owned),
        };
        let texts = [vec![first.to_owned()], calls.iter().filter_map(read).collect()].into_iter().filter_map(|all| {
            let mut layout = Layout::default();
            all.iter().try_for_each(|template| layout.add(template)).map(|()| layout.text())
        });
        let mut texts: Vec<Expr> = texts.collect();
        texts.dedup();
        texts
    }

    pub(super) fn with_packings(&mut self, program: &Program) -> Vec<Program> {
        let parts = program.parts();
        if parts.iter().any(|part| packed(part).is_some()) {
            return Vec::new();
        }
        let readers = self.parsers().into_iter().filter(|method| self.knowledge.reads_bytes(*method));
        let texts: Vec<Expr> = readers.take(MAX_READERS).flat_map(|method| self.layouts(method)).collect();
        if texts.is_empty() {
            return Vec::new();
        }
        let binary: Vec<usize> = (0..parts.len()).filter(|at| super::bytes::of(parts[*at]).is_some()).collect();
        let in_binary = texts.iter().flat_map(|text| binary.iter().map(|at| program.with_part(*at, text.clone())));
        in_binary.collect::<Vec<_>>().into_iter().chain(self.with_texts(program, &texts)).collect()
    }

    /// One field, which stays a number or a text.
    pub(super) fn change_packing(&mut self, text: &mut Expr) {
        let Some(Expr::Array(fields)) = text.children_mut().into_iter().next() else { return };
        let at = self.dice.below(fields.len());
        match fields.get_mut(at) {
            Some(Expr::Int(number)) => {
                *number = match self.literal(|value| matches!(value, Expr::Int(0..))) {
                    Some(Expr::Int(known)) if self.dice.percent(50) => known,
                    _ => [0, 1, 2, 8, 255, *number ^ (1 << self.dice.below(16))][self.dice.below(6)],
                }
            }
            Some(Expr::Str(field)) => *field = self.edited(field, &self.knowledge.shape(&[]), None),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_with_a_stray_sign_or_a_vast_field_is_mangled() {
        let is_mangled = |template| has_mangled_template(&Expr::Array(Vec::new()).send(PACK, [Expr::str(template)]));
        assert_eq!(["L>a32 a*", "Na}", "Na10213002125"].map(is_mangled), [false, true, true]);
    }
}
