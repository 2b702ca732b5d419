//! Learns from accidents: an error says which input was of the wrong sort, and what would have done.

use super::feedback::replaced;
use super::{Inventor, bytes, stand_ins};
use crate::code::{Arg, Expr, Pass};
use crate::probe::{Raised, Reply};
use crate::search::host::Host;
use crate::search::knowledge::Sort;
use crate::search::program::{self, Program};
use regex::Regex;
use std::sync::LazyLock;

const MAX_PLACES: usize = 3;
/// What code calls on the bytes that it has read, and so on nil where the input has run out.
const DECODERS: [&str; 6] = ["unpack", "unpack1", "ord", "bytes", "getbyte", "force_encoding"];
/// Part of what one of Ruby's own parsers says of a text that it cannot read, and a text that it can.
const READABLE: [(&str, &str); 9] = [
    ("for Integer()", "12"),
    ("for Float", "2.5"),
    ("for BigDecimal()", "12.5"),
    ("for convert()", "3/2"),
    ("JSON::ParserError", r#"{"name":"widget"}"#),
    ("invalid date", "2024-05-15"),
    ("no time information", "2024-05-15 12:00"),
    ("unknown encoding name", "UTF-8"),
    ("URI::InvalidURIError", "https://example.com/docs"),
];

/// Ruby's ways to say that it was given one sort and wanted another.
static MISMATCH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:conversion (?:of|from)|argument type|comparison of|can't convert|^) ?([\w:]+) (?:into an exact|into|to|\(expected|with|can't be coerced into) ([\w:]+)")
        .expect("a valid pattern")
});
pub(super) static COUNTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^wrong number of arguments \(given (\d), expected (\d)\b").expect("a valid pattern"));

impl Inventor<'_> {
    /// Programs that would not have met this accident.
    pub fn repairs(&mut self, program: &Program, reply: &Reply) -> Vec<Program> {
        let rescued = reply.rescued.iter().filter(|it| !it.deliberate && self.knowledge.facts.rails.is_none());
        let errors: Vec<&Raised> = reply.error.iter().chain(rescued).collect();
        let is_unparsed = |error: &&Raised| error.class.contains("Pars") && self.knowledge.facts.rails.is_none();
        let filled = errors.iter().any(is_unparsed).then(|| with_stream_filled(program)).flatten();
        errors.into_iter().flat_map(|error| self.repairs_of(filled.as_ref().unwrap_or(program), error)).collect()
    }

    fn repairs_of(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let culprit = error.receiver.as_ref().map(|[culprit]| culprit.literal());
        let mut found = match (culprit, &error.missing) {
            (Some(Some(value)), Some(name)) => self.responding(program, &value, name),
            (Some(None), Some(name)) => self.with_answer(program, name),
            (Some(Some(text @ Expr::Str(_))), None) => with_thawed(program, &text),
            _ => Vec::new(),
        };
        found.extend(self.with_named_keys(program, error));
        if self.knowledge.facts.rails.is_none() {
            found.extend(self.with_attributes(program, Some(error)));
            found.extend(self.with_model_mended(program, error));
            found.extend(self.with_other_object(program, error));
            found.extend(self.with_core_host(program, error));
            found.extend(self.with_socket(program, error));
            let missed = missed_name(error);
            if let Some(name) = &missed {
                found.extend(self.with_host_method(program, name));
                found.extend(self.with_overridden(program, name).into_iter().flatten());
            }
            let last = self.knowledge.method_at(error.place).filter(|method| *method != self.method);
            let missed = missed.or(last.map(|method| self.knowledge.index.methods[method].name.clone()));
            found.extend(missed.and_then(|missed| self.with_duties(program, |name| name == missed)));
            found.extend(self.with_class_duty(program, error));
            found.extend(self.overriding_for(program, error));
            found.extend(self.with_other_sort(program, error));
            found.extend(self.with_other_count(program, error));
            found.extend(self.with_other_length(program, error));
            found.extend(self.with_other_responder(program, error));
            found.extend(self.with_other_class(program, error));
            found.extend(self.with_fetched_key(program, error));
            found.extend(self.with_writable_key(program, error));
            found.extend(self.with_guard_met(program, error));
            let is_known = is_from_json(error) && self.reads_a_document();
            let documents = if is_known { self.with_documents(program) } else { Vec::new() };
            found.extend(if documents.is_empty() { self.with_keys_read(program, error) } else { Vec::new() });
            found.extend(if documents.is_empty() { with_readable_text(program, error) } else { documents });
            found.extend(if has_run_out(error) { bytes::padded(program) } else { Vec::new() });
            found.extend(if self.pool.is_isolating || self.is_beyond_inputs(error) {
                self.isolated_from(program, error)
            } else {
                Vec::new()
            });
        }
        found
    }

    fn with_other_sort(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let Some(Expr::Str(message)) = error.message.literal().filter(|_| !error.deliberate) else { return Vec::new() };
        let (given, wanted) = match MISMATCH.captures(&message) {
            Some(said) => (Some(sort_called(&said[1])), sort_called(&said[2])),
            None if message == "class or module required" => (None, Sort::named("Class")),
            None if message == "exception class/object expected" => (None, Sort::named("RuntimeError")),
            None if message.starts_with("superclass must be") => (None, Sort::named("Class")),
            None if message.ends_with("is not a symbol nor a string") => (None, Sort::named("Symbol")),
            None => return Vec::new(),
        };
        let mut found = Vec::new();
        for (at, role) in self.arguments_where(program, |sort| given.as_ref().map_or(*sort != wanted, |it| it == sort))
        {
            let shape = self.knowledge.named(&role);
            found.extend(self.of_sort(&wanted, &shape, 1).map(|other| program.with_part(at, other)));
        }
        found
    }

    /// Where a list that the method passes on as arguments is too short or too long.
    fn with_other_count(&mut self, program: &Program, error: &Raised) -> Option<Program> {
        let (given, wanted) = counts(error)?;
        let mut changed = program.clone();
        let rest = changed.args.iter_mut().find(|arg| arg.pass == Pass::Splat)?;
        let Expr::Array(items) = &mut rest.value else { return None };
        let shape = self.knowledge.shape(&self.knowledge.named(&rest.name).element);
        items.resize_with((items.len() + wanted).checked_sub(given)?, || self.value(&shape, 1));
        Some(changed)
    }

    /// Where a list inside an input is spread so, as the node of a tree is, after its kind.
    fn with_other_length(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let Some((given, wanted)) = counts(error) else { return Vec::new() };
        let lists = program.parts().into_iter().enumerate().filter_map(|(at, part)| match part {
            Expr::Array(items) if items.len() == given + 1 && matches!(items[0], Expr::Sym(_) | Expr::Str(_)) => {
                Some((at, items))
            }
            _ => None,
        });
        let callee = self.knowledge.method_at(error.place).filter(|method| *method != self.method);
        let resized = |(at, items): (usize, &Vec<Expr>)| {
            let known: Vec<_> = items[1..].iter().take(wanted).cloned().map(Some).collect();
            let values = self.arguments(callee?, &known, 1).into_iter().take(wanted).map(|arg| arg.value);
            Some(program.with_part(at, Expr::Array([items[0].clone()].into_iter().chain(values).collect())))
        };
        lists.take(MAX_PLACES).filter_map(resized).collect()
    }

    /// The position and the name of some arguments and options whose sort fits, in any call of the program.
    pub(super) fn arguments_where(&mut self, program: &Program, fits: impl Fn(&Sort) -> bool) -> Vec<(usize, String)> {
        let parts = program.parts();
        let sort_of = |value: &Expr| self.pool.class_of(value).map(Sort::Of).or_else(|| Sort::of(value));
        let mut found: Vec<(usize, String)> = (roles(program).into_iter())
            .filter(|(_, value)| sort_of(value).is_some_and(|sort| fits(&sort)))
            .filter_map(|(role, value)| Some((program::position_in(&parts, value)?, role.into())))
            .collect();
        self.dice.shuffle(&mut found);
        found.truncate(MAX_PLACES);
        found
    }

    /// Code that changes a class for good can be given a class that no other example sees.
    /// A module that changes its own variables is called through a copy.
    pub fn on_fresh_classes(&self, program: &Program, reply: &Reply) -> Vec<Program> {
        let is_changed = |name: &str| {
            reply.noted("defines") || reply.leaks.iter().any(|leak| matches!(leak, (Some(it), None) if it == name))
        };
        let parts = program.parts();
        let position = |value: &Expr| program::position_in(&parts, value);
        let built = program.receiver.as_ref().filter(|it| !Host::is_defined_by(it));
        let instantiated = built.and_then(Expr::call).filter(|call| Host::is_maker(&call.name));
        let calls = parts.iter().filter(|part| Host::of(part).is_none());
        let inner = calls.filter_map(|part| part.call()).filter(|call| call.receiver.is_some());
        let given = program.args.iter().chain(inner.flat_map(|call| &call.args)).map(|arg| &arg.value);
        let others = instantiated.and_then(|call| call.receiver.as_ref()).into_iter().chain(given);
        let fresh = |value: &Expr| {
            let Expr::Const(name) = value else { return None };
            let class = self.knowledge.classes.get(name.as_str()).filter(|_| is_changed(name))?;
            let is_receiver = program.receiver.as_ref().is_some_and(|receiver| std::ptr::eq(receiver, value));
            let other = match class.module {
                true if is_receiver && class.own && !reply.noted("defines") => value.clone().send(program::COPY, []),
                _ if is_receiver && (class.module || !class.own) => return None,
                true => Expr::constant("Module").send("new", []),
                false if class.own => Host::below(name).definition(),
                false => Host::default().definition(),
            };
            Some(program.with_part(position(value)?, other))
        };
        let places = program.receiver.iter().chain(others.filter(|_| self.knowledge.facts.rails.is_none()));
        places.filter_map(fresh).take(MAX_PLACES).collect()
    }
}

/// How many arguments a method was given, and how many it wanted.
fn counts(error: &Raised) -> Option<(usize, usize)> {
    let message = error.message.literal()?;
    let said = COUNTS.captures(message.text()?)?;
    said[1].parse().ok().zip(said[2].parse().ok())
}

/// Each value that goes by a name: an argument of any call, an answer of a host or a `Struct`, or what a key holds.
pub fn roles(program: &Program) -> Vec<(&str, &Expr)> {
    let parts = program.parts();
    let inner = parts.iter().filter_map(|part| part.call()).flat_map(|call| &call.args);
    let is_named = |arg: &&Arg| matches!(arg.pass, Pass::Positional | Pass::Keyword) && !arg.name.is_empty();
    let given = program.args.iter().chain(inner).filter(is_named).map(|arg| (arg.name.as_str(), &arg.value));
    let pairs = parts.iter().flat_map(|part| if let Expr::Hash(pairs) = part { &pairs[..] } else { &[] });
    let keyed = pairs.filter_map(|(key, value)| Some((key.text()?, value)));
    let members = parts.iter().filter(|part| stand_ins::is_structure(part)).flat_map(|it| stand_ins::answers_of(it));
    let members = members.filter_map(|(name, value)| Some((name.text()?, value)));
    given.chain(parts.iter().copied().filter_map(Host::method_in)).chain(keyed).chain(members).collect()
}

/// Programs in which the frozen text can be changed, in each place where it cannot be yet.
fn with_thawed(program: &Program, text: &Expr) -> Vec<Program> {
    let thawed = text.clone().send("+@", []);
    let (twice, mut found) = (thawed.clone().send("+@", []), replaced(program, text, &thawed));
    found.retain(|other| !other.parts().contains(&&twice));
    found
}

/// With a text in its first empty stream, for a document to take the place of.
fn with_stream_filled(program: &Program) -> Option<Program> {
    let stream = |text: Option<Expr>| Expr::constant("StringIO").send("new", text);
    let at = program.parts().into_iter().position(|part| *part == stream(None))?;
    Some(program.with_part(at, stream(Some(Expr::str("")))))
}

/// Whether it is a sample of some format or a long switch, which reads better whole than cut down.
pub fn is_sample(text: &str) -> bool {
    let is_name = |name: &str| name.split('-').all(|word| !word.is_empty() && word.chars().all(char::is_lowercase));
    READABLE.iter().any(|(_, sample)| *sample == text) || text.strip_prefix("--").is_some_and(is_name)
}

/// Libraries wrap the parser, and its error in one of their own.
fn is_from_json(error: &Raised) -> bool {
    error.class.to_lowercase().contains("json") && ["Pars", "Decode"].iter().any(|it| error.class.contains(it))
}

/// The texts that the error quotes are tried first.
fn with_readable_text(program: &Program, error: &Raised) -> Vec<Program> {
    let Some(Expr::Str(message)) = error.message.literal() else { return Vec::new() };
    let class = if is_from_json(error) { "JSON::ParserError" } else { &error.class };
    let readable = READABLE.iter().find(|(said, _)| class == *said || message.contains(said));
    let Some((_, readable)) = readable else { return Vec::new() };
    let mut texts: Vec<_> =
        program.parts().into_iter().enumerate().filter(|(_, it)| matches!(it, Expr::Str(_))).collect();
    texts.sort_by_key(|(_, part)| !part.text().is_some_and(|text| message.contains(text)));
    texts.into_iter().take(MAX_PLACES).map(|(at, _)| program.with_part(at, Expr::str(readable))).collect()
}

/// The agent words each `NameError` of Ruby's own in one way.
pub fn missed_name(error: &Raised) -> Option<String> {
    Some(error.message.literal()?.text()?.strip_prefix("undefined method ")?.to_owned())
}

fn sort_called(word: &str) -> Sort {
    match word {
        "nil" => Sort::Nil,
        "true" | "false" => Sort::Bool,
        _ if word.parse::<i64>().is_ok() => Sort::named("Integer"),
        "integer" | "number" => Sort::named("Integer"),
        "binding" => Sort::named("Binding"),
        "string" => Sort::named("String"),
        _ => Sort::named(word),
    }
}

fn has_run_out(error: &Raised) -> bool {
    error.class == "EOFError"
        || error.is_on_nil() && error.missing.as_deref().is_some_and(|name| DECODERS.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_thawed_only_once() {
        let (text, given) = (Expr::str("note"), |value| Program::new(None, vec![Arg::positional(value)]));
        let thawed = given(text.clone().send("+@", []));
        assert_eq!(with_thawed(&given(text.clone()), &text), std::slice::from_ref(&thawed));
        assert!(with_thawed(&thawed, &text).is_empty());
    }
}
