//! What a witness did, as the facts that a spec can pin.

use super::sendings::{Turn, sent};
use super::steady;
use crate::code::Expr;
use crate::probe::{Raised, Reading, Reply, Value};
use regex::Regex;
use std::sync::LazyLock;

/// In letters, and in characters.
const MIN_OPENING: usize = 4;
const MAX_OPENING: usize = 60;

/// Text that holds an address, a temporary path or the wording of an accident, or that reads as a placeholder.
/// The code may have changed the case of the first two.
static UNSTABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i:0x[0-9a-f]{8}|:0x[0-9a-f]|whenwith)|undefined (local|method)|wrong number of arg|implicit conversion|\(eval|\beval\b|\.(send|allocate)\b|\{[A-Z]+(_[A-Z]+)*\}").expect("a valid pattern")
});

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Returns(Value),
    /// The result is a watched object, such as the receiver.
    ReturnsSame(String),
    Raises {
        class: String,
        message: Option<Expr>,
        status: Option<i64>,
    },
    /// `reader` is empty where the watched object is itself a string, an array or a hash.
    Changes {
        on: String,
        reader: String,
        rank: u8,
        from: Value,
        to: Value,
    },
    Keeps {
        on: String,
        reader: String,
        value: Expr,
    },
    Prints {
        stream: &'static str,
        /// All of it, or a matcher for its steady part.
        text: Expr,
    },
    Yields(Vec<Value>),
    Sends {
        to: String,
        name: String,
        args: Vec<Value>,
        times: usize,
        /// Where each of those times has a fact of its own.
        turn: Option<Turn>,
    },
}

pub fn is_unstable(text: &str) -> bool {
    UNSTABLE.is_match(text)
}

/// The text up to the wording of an accident, which each version of Ruby changes.
pub fn before_accident(text: &str) -> &str {
    UNSTABLE.find_iter(text).find(|found| found.as_str().contains(' ')).map_or(text, |found| &text[..found.start()])
}

/// What two runs in different worlds agree on. `is_secret` says which texts must not be written.
pub fn facts(first: &Reply, second: &Reply, is_secret: &dyn Fn(&str) -> bool) -> Vec<Fact> {
    let agreed = |a: &Value, b: &Value| agreement(a, b, is_secret);
    let single = |a: &Option<[Value; 1]>, b: &Option<[Value; 1]>| {
        a.as_ref().zip(b.as_ref()).map_or(Value::Unknown, |([a], [b])| agreed(a, b))
    };
    let streams = [("stdout", &first.stdout, &second.stdout), ("stderr", &first.stderr, &second.stderr)];
    let prints = streams.into_iter().filter_map(|(stream, a, b)| {
        let texts = printed(a).zip(printed(b)).filter(|(a, b)| !is_secret(a) && !is_secret(b));
        let text = single(a, b).literal().or_else(|| texts.and_then(|(a, b)| steady::matcher(&a, &b)));
        text.filter(|text| text.text() != Some("")).map(|text| Fact::Prints { stream, text })
    });
    let mut facts = Vec::new();
    match (&first.error, &second.error) {
        _ if !first.called
            || !second.called
            || first.stopped.is_some()
            || second.stopped.is_some()
            || !first.effects.is_empty()
            || !second.effects.is_empty() =>
        {
            return facts;
        }
        // Its example checks no change and no message, so those kill no mutant.
        (Some(a), Some(b)) if a.class == b.class && a.is_meant() => {
            // The words of one that is passed on are another library's, and change with its version.
            let message = agreed(&a.message, &b.message).literal().filter(|_| a.deliberate);
            let tag = |error: &Raised| if let Value::Array(it) = &error.message { it[0].literal() } else { None };
            let message = message.or_else(|| Some(Expr::Array(vec![tag(a).filter(|it| tag(b).as_ref() == Some(it))?])));
            let raises = Fact::Raises { class: a.class.clone(), message, status: a.status };
            return [raises].into_iter().chain(prints).collect();
        }
        (None, None) => facts.push(
            first
                .same
                .clone()
                .filter(|_| first.same == second.same)
                .map_or_else(|| Fact::Returns(single(&first.result, &second.result)), Fact::ReturnsSame),
        ),
        _ => return facts,
    }
    for (on, reader, rank, before, after) in &first.readings {
        let Some((.., other_before, other_after)) =
            second.readings.iter().find(|other| (&other.0, &other.1) == (on, reader))
        else {
            continue;
        };
        let (on, reader, from, to) =
            (on.clone(), reader.clone(), agreed(before, other_before), agreed(after, other_after));
        match from.literal() {
            Some(value) if from == to => facts.push(Fact::Keeps { on, reader, value }),
            _ if from != to && is_telling(&to) => facts.push(Fact::Changes { on, reader, rank: *rank, from, to }),
            _ => {}
        }
    }
    facts.extend(prints);
    if let Value::Array(calls) = single(&first.yields, &second.yields) {
        facts.extend((!calls.is_empty()).then_some(Fact::Yields(calls)));
    }
    facts.extend(sent(first, second, &agreed));
    facts
}

fn printed(stream: &Option<[Value; 1]>) -> Option<String> {
    if let Some([Value::Literal(text)]) = stream { spelled(text) } else { None }
}

/// A text, with an unstable word for the temporary folder.
fn spelled(text: &Expr) -> Option<String> {
    crate::code::with_folder_at(text, "/whenwith")
}

/// Whether a matcher for the value would check more than its class.
pub fn is_telling(value: &Value) -> bool {
    match value {
        Value::Literal(_) | Value::Long(..) | Value::Array(_) | Value::Hash(_) | Value::Sequence(..) => true,
        Value::Opening(_) => true,
        Value::Object { readings, .. } => readings.iter().any(|reading| is_telling(&reading.value)),
        _ => false,
    }
}

/// Which methods every object has depends on the gems that are loaded, RSpec among them.
fn lists_common_methods(value: &Value) -> bool {
    let is_common = |name: &Value| matches!(name, Value::Literal(name) if name.text() == Some("instance_exec"));
    match value {
        Value::Array(items) => items.iter().any(is_common),
        Value::Hash(pairs) => pairs.iter().any(|(key, _)| is_common(key)),
        _ => false,
    }
}

fn agreement(a: &Value, b: &Value, is_secret: &dyn Fn(&str) -> bool) -> Value {
    let both = |a: &Value, b: &Value| agreement(a, b, is_secret);
    let all = |a: &[Value], b: &[Value]| a.iter().zip(b).map(|(a, b)| both(a, b)).collect();
    let is_unsafe = |part: &Expr| match part {
        Expr::Bytes(bytes) => is_zipped_just_now(bytes) || is_secret(&String::from_utf8_lossy(bytes)),
        Expr::Regex(pattern) => is_secret(&pattern.source.replace("\\A", " ").replace('\\', "")),
        _ => part.text().is_some_and(|text| is_unstable(text) || is_secret(text)),
    };
    match (a, b) {
        _ if lists_common_methods(a) || as_path(a).is_some_and(|path| is_secret(&path)) => Value::Unknown,
        (Value::Literal(x), Value::Literal(y)) if x == y && !x.any(&is_unsafe) => a.clone(),
        (Value::Literal(x), Value::Literal(y)) if spelled(x).is_some_and(|x| is_unstable(&x) && !is_secret(&x)) => {
            let (x, y) = spelled(x).zip(spelled(y)).unwrap_or_default();
            opening(&x).filter(|start| y.starts_with(start)).map_or(Value::Unknown, |it| Value::Opening(it.into()))
        }
        (Value::Literal(x), Value::Literal(y)) if x.any(&is_unsafe) || y.any(&is_unsafe) => Value::Unknown,
        (Value::Literal(Expr::Str(x)), Value::Literal(Expr::Str(y)))
            if x.len() == y.len() && x.len() >= 8 && x.is_ascii() && !differ_in_a_number(x, y) =>
        {
            Value::Long(x.len() as i64, Box::default())
        }
        (Value::Literal(x), Value::Literal(y)) if steady_size(x).is_some() && steady_size(x) == steady_size(y) => {
            Value::Long(steady_size(x).unwrap_or_default(), Box::default())
        }
        (Value::Array(x), Value::Array(y)) if x.len() == y.len() => Value::Array(all(x, y)),
        (Value::Sequence(x, ends), Value::Sequence(y, _)) if x.len() == y.len() => Value::Sequence(all(x, y), *ends),
        (Value::Hash(x), Value::Hash(y)) if x.len() == y.len() => {
            Value::Hash(x.iter().zip(y).map(|(a, b)| (both(&a.0, &b.0), both(&a.1, &b.1))).collect())
        }
        (Value::Long(size, x), Value::Long(other, y)) if size == other => Value::Long(*size, Box::new(both(x, y))),
        (Value::Object { class, readings }, Value::Object { class: other, readings: others }) if class == other => {
            let agreed = |reading: &Reading| {
                Some(Reading {
                    value: both(&reading.value, &others.iter().find(|other| other.name == reading.name)?.value),
                    ..reading.clone()
                })
            };
            Value::Object {
                class: class.clone(),
                readings: readings.iter().filter_map(agreed).filter(|reading| is_telling(&reading.value)).collect(),
            }
        }
        _ => Value::Unknown,
    }
}

/// The size of a binary text, such as a ciphertext. That of a signature in DER varies with its numbers.
fn steady_size(text: &Expr) -> Option<i64> {
    let Expr::Bytes(bytes) = text.call().filter(|call| call.name == "b")?.receiver.as_ref()? else { return None };
    let is_der = matches!(bytes[..], [0x30, size, ..] if size > 0x7F || usize::from(size) + 2 == bytes.len());
    (!is_der && bytes.len() >= 8).then_some(bytes.len() as i64)
}

/// zlib writes the time into a gzip header, from a clock that no stub reaches.
fn is_zipped_just_now(bytes: &[u8]) -> bool {
    const DAY: u64 = 86_400;
    let now = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    bytes.windows(8).any(|header| match *header {
        [0x1F, 0x8B, 8, _, a, b, c, d] => now.abs_diff(u32::from_le_bytes([a, b, c, d]).into()) < DAY,
        _ => false,
    })
}

/// The path that a list of texts would be the parts of.
fn as_path(value: &Value) -> Option<String> {
    let (Value::Array(_) | Value::Literal(Expr::Array(_))) = value else { return None };
    let list = value.literal()?;
    let parts: Option<Vec<&str>> = list.children().into_iter().map(Expr::text).collect();
    parts.filter(|parts| parts.len() > 1).map(|parts| format!("/{}", parts.join("/")))
}

/// A number that is not padded may have fewer digits the next time. Each word of two texts of one size is compared.
fn differ_in_a_number(a: &str, b: &str) -> bool {
    let words = |text| str::split(text, |c: char| !c.is_ascii_alphanumeric());
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with('0');
    words(a).zip(words(b)).any(|(a, b)| a != b && is_number(a) && is_number(b))
}

/// The first line, up to an address or to the word that holds a temporary path.
fn opening(text: &str) -> Option<&str> {
    let found = UNSTABLE.find(text).filter(|found| found.as_str().contains("0x") || found.as_str() == "whenwith")?;
    let start = text[..found.start()].rfind([' ', '\n', '\t']).map_or(0, |at| at + 1);
    let end = text[start..found.start()].find('/').map_or(found.start(), |slash| start + slash);
    let line = text[..end].lines().next()?;
    let line = line.char_indices().nth(MAX_OPENING).map_or(line, |(at, _)| &line[..at]);
    Some(line).filter(|line| line.chars().filter(|c| c.is_alphabetic()).count() >= MIN_OPENING)
}

/// Whether a value that was seen would pass the matcher for what was pinned.
pub fn matches(pinned: &Value, seen: &Value) -> bool {
    let all = |a: &[Value], b: &[Value]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| matches(a, b));
    match (pinned, seen) {
        (Value::Unknown, _) => true,
        (Value::Array(a), Value::Array(b)) | (Value::Sequence(a, _), Value::Sequence(b, _)) => all(a, b),
        (Value::Hash(a), Value::Hash(b)) => {
            a.len() == b.len() && a.iter().all(|a| b.iter().any(|b| matches(&a.0, &b.0) && matches(&a.1, &b.1)))
        }
        (Value::Long(size, a), Value::Long(other, b)) => size == other && matches(a, b),
        (Value::Opening(start), Value::Literal(text)) => spelled(text).is_some_and(|it| it.starts_with(start)),
        (Value::Long(size, _), Value::Literal(Expr::Str(text))) => *size == text.len() as i64,
        (Value::Long(size, _), Value::Literal(text)) => steady_size(text) == Some(*size),
        (Value::Object { class, readings }, Value::Object { class: other, readings: others }) => {
            class == other
                && readings.iter().all(|reading| {
                    others.iter().any(|other| other.name == reading.name && matches(&reading.value, &other.value))
                })
        }
        (Value::Literal(a), Value::Literal(b)) => a == b || a.number().is_some() && a.number() == b.number(),
        _ => false,
    }
}

impl Fact {
    /// Visits each name of a watched object: that of the one that it is about, and those in its values.
    pub fn each_name(&mut self, visit: &mut impl FnMut(&mut String)) {
        if let Fact::ReturnsSame(on) | Fact::Changes { on, .. } | Fact::Keeps { on, .. } | Fact::Sends { to: on, .. } =
            self
        {
            visit(on)
        }
        self.each_literal(&mut |literal| literal.each_name(visit));
    }

    pub fn each_literal(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Fact::Returns(value) => value.each_literal(visit),
            Fact::Changes { from, to, .. } => [from, to].into_iter().for_each(|value| value.each_literal(visit)),
            Fact::Yields(values) | Fact::Sends { args: values, .. } => {
                values.iter_mut().for_each(|value| value.each_literal(visit))
            }
            Fact::Keeps { value: text, .. } | Fact::Prints { text, .. } | Fact::Raises { message: Some(text), .. } => {
                visit(text)
            }
            Fact::ReturnsSame(_) | Fact::Raises { .. } => {}
        }
    }

    /// Whether its example would fail after this run. What merely stays the same is not counted.
    pub fn is_broken_by(&self, reply: &Reply) -> bool {
        !matches!(self, Fact::Keeps { .. }) && !self.holds_in(reply)
    }

    /// Whether an example for this fact would still pass after this run.
    pub fn holds_in(&self, reply: &Reply) -> bool {
        let after = |on: &str, reader: &str| {
            reply.readings.iter().find(|reading| reading.0 == on && reading.1 == reader).map(|reading| &reading.4)
        };
        let is = |seen: &Option<[Value; 1]>, pinned: &Value| seen.as_ref().is_some_and(|[seen]| matches(pinned, seen));
        match self {
            _ if !reply.called || reply.stopped.is_some() => false,
            _ if reply.unchanged => true,
            Fact::Raises { class, message, status } => reply.error.as_ref().is_some_and(|error| {
                error.class == *class
                    && error.status == *status
                    && (message.is_none() || error.message.literal() == *message)
            }),
            Fact::Prints { stream, text } => {
                let seen = if *stream == "stdout" { &reply.stdout } else { &reply.stderr };
                match steady::part_of(text) {
                    Some(part) => printed(seen).is_some_and(|seen| seen.contains(part)),
                    None => is(seen, &Value::Literal(text.clone())),
                }
            }
            _ if reply.error.is_some() => false,
            Fact::Returns(value) => is(&reply.result, value),
            Fact::ReturnsSame(name) => reply.same.as_ref() == Some(name),
            Fact::Changes { on, reader, to, .. } => after(on, reader).is_some_and(|seen| matches(to, seen)),
            Fact::Keeps { on, reader, value } => {
                after(on, reader).is_none_or(|seen| seen.literal().as_ref() == Some(value))
            }
            Fact::Yields(calls) => is(&reply.yields, &Value::Array(calls.clone())),
            Fact::Sends { to, name, args, times, turn } => {
                let sent = reply.messages.iter().filter(|it| it.0.as_ref() == Some(to) && it.1 == *name);
                match if turn.is_some() { 1 } else { *times } {
                    0 => sent.count() == 0,
                    1 => sent.filter(|it| args.iter().zip(&it.2).all(|(a, b)| matches(a, b))).count() == 1,
                    _ if args.is_empty() => sent.count() > 1,
                    _ => sent.count() == *times,
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_size_is_pinned_of_a_text_that_holds_an_address_or_a_temporary_path_in_capitals() {
        for texts in
            [["#<FILE:0X00007F9014CE4B80>", "#<FILE:0X00007FBDD556F870>"], ["/WHENWITH-AB/C", "/WHENWITH-AB/D"]]
        {
            let [first, second] = texts.map(|text| Value::Literal(Expr::str(text)));
            assert_eq!(agreement(&first, &second, &|_| false), Value::Unknown);
        }
    }

    #[test]
    fn what_a_call_changed_before_it_raised_kills_no_mutant() {
        let flag = |is_up| Value::Literal(Expr::Bool(is_up));
        let reply = Reply {
            called: true,
            error: Some(Raised { class: "Full".into(), deliberate: true, ..Raised::default() }),
            readings: vec![("receiver".into(), "full?".into(), 1, flag(false), flag(true))],
            ..Reply::default()
        };
        let facts = facts(&reply, &reply, &|_| false);
        assert!(!facts.is_empty() && facts.iter().all(|fact| !fact.is_broken_by(&reply)), "{facts:?}");
    }
}
