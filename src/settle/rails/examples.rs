//! Set-up and examples for records, and for effects on rows, jobs, mail and the response.

use crate::code::{Block, Expr, Regex};
use crate::english;
use crate::probe::Value;
use crate::rails::{FINDS, FORM, ID, RULE, Record, TEXT, TRAVEL, is_effect, is_fallback};
use crate::search::{Fact, RECEIVER, Witness};
use crate::settle::matchers::{matcher, nested, words};
use std::collections::BTreeMap;

const STATUSES: [(i64, &str); 12] = [
    (200, "ok"),
    (201, "created"),
    (202, "accepted"),
    (204, "no_content"),
    (302, "found"),
    (303, "see_other"),
    (400, "bad_request"),
    (401, "unauthorized"),
    (402, "payment_required"),
    (403, "forbidden"),
    (404, "not_found"),
    (409, "conflict"),
];

pub fn travel(clock: &str) -> Option<Expr> {
    let moment = Expr::constant("Time").send("utc", [2024, 5, 15, 12].map(Expr::Int));
    (clock == TRAVEL).then(|| Expr::function("travel_to", [moment]))
}

fn rename(expr: &mut Expr, watched: &BTreeMap<String, String>) {
    expr.each_name(&mut |name| *name = watched.get(name).unwrap_or(name).clone());
}

/// Gives the spec's names to the records that values refer to. Where effects are counted, it gives the `let`s
/// that must run before the call, and that no step has run.
pub fn prepare(
    witness: &Witness,
    watched: &BTreeMap<String, String>,
    subject: &mut Option<Expr>,
    lets: &mut [(String, Expr)],
    before: &mut [Expr],
) -> Vec<Expr> {
    if witness.program.request.is_some() {
        // A request spec has a `response` of its own.
        let (taken, free) = ("response", "remote_response");
        lets.iter_mut().filter(|(name, _)| name == taken).for_each(|(name, _)| *name = free.into());
        let renamed = BTreeMap::from([(taken.into(), free.into())]);
        before.iter_mut().chain(lets.iter_mut().map(|(_, value)| value)).for_each(|it| rename(it, &renamed));
        *subject = witness.program.request.clone();
    }
    subject.iter_mut().chain(lets.iter_mut().map(|(_, value)| value)).for_each(|value| rename(value, watched));
    let is_counted = witness.program.request.is_some() || counts(witness);
    let creates = |value: &Expr| value.any(&|part| Record::of(part).is_some_and(|record| record.strategy != FORM));
    let is_in_path = witness.program.request.is_some() && !counts(witness) && witness.program.arg(ID).is_some();
    let waiting = lets.iter().filter(|(name, value)| {
        is_counted && creates(value) && !is_in_path && !before.iter().any(|step| step.mentions(name))
    });
    let waiting: Vec<_> = waiting.collect();
    let outermost = waiting.iter().filter(|(name, _)| !waiting.iter().any(|(_, other)| other.mentions(name)));
    outermost.map(|(name, _)| Expr::name(name)).collect()
}

/// Whether a request succeeds or has an effect, and so has not been refused.
pub fn is_served(witness: &Witness) -> bool {
    let is_success = |status: &Value| status.literal().and_then(|it| it.number()).is_some_and(|it| it < 300.0);
    let succeeds =
        |fact: &Fact| matches!(fact, Fact::Changes { reader, to, .. } if reader == "status" && is_success(to));
    counts(witness) || witness.facts.iter().any(succeeds)
}

fn counts(witness: &Witness) -> bool {
    witness
        .facts
        .iter()
        .any(|fact| matches!(fact, Fact::Changes { on, .. } if is_effect(on) && !["rails:response", RULE].contains(&on.as_str()) && !is_fallback(on)))
}

/// The fact, with the spec's names for the records and doubles in its values.
pub fn named(fact: &Fact, watched: &BTreeMap<String, String>) -> Fact {
    let visit = |value: &mut Value| value.each_literal(&mut |literal| rename(literal, watched));
    let mut fact = fact.clone();
    match &mut fact {
        Fact::Returns(value) => visit(value),
        Fact::Changes { from, to, .. } => [from, to].into_iter().for_each(visit),
        Fact::Keeps { value, .. } | Fact::Raises { message: Some(value), .. } => rename(value, watched),
        Fact::Yields(values) | Fact::Sends { args: values, .. } => values.iter_mut().for_each(visit),
        _ => {}
    }
    fact
}

/// The text and the body of the example for a fact that only Rails has.
pub fn example(fact: &Fact, subject: &Expr, watched: &BTreeMap<String, String>) -> Option<(String, Vec<Expr>)> {
    if let Fact::Returns(value @ Value::Literal(result)) = fact {
        let text = format!("returns {}", referred(result, watched)?);
        return Some((text, vec![Expr::function("expect", [subject.clone()]).command("to", matcher(value))]));
    }
    let Fact::Changes { on, reader, to, .. } = fact else { return None };
    let calling =
        |matcher| vec![Expr::function("expect", []).with_block(Block::of(subject.clone())).command("to", matcher)];
    let after = |actual, matcher| vec![subject.clone(), Expr::function("expect", [actual]).command("to", matcher)];
    let count = to.literal().and_then(|count| count.number()).unwrap_or_default() as i64;
    let several = |noun: &str| {
        if count.abs() == 1 { english::with_article(noun) } else { format!("{} {noun} records", count.abs()) }
    };
    let counting =
        |of: Expr, reader: &str| Expr::function("change", [of, Expr::sym(reader)]).send("by", [Expr::Int(count)]);
    let response = Expr::name("response");
    Some(match (on.as_str(), reader.as_str()) {
        ("rails:rows", class) => {
            let text =
                format!("{} {}", if count > 0 { "creates" } else { "deletes" }, several(&english::class_noun(class)));
            (text, calling(counting(Expr::constant(class), "count")))
        }
        ("rails:jobs", class) => {
            let enqueued = Expr::function("have_enqueued_job", [Expr::constant(class)]);
            (
                format!("enqueues {class}"),
                calling(if count == 1 {
                    enqueued
                } else {
                    enqueued.send("exactly", [Expr::Int(count)]).send("times", [])
                }),
            )
        }
        (RULE, text) => (
            text.into(),
            vec![Expr::function("expect", [Expr::name(watched.get(RECEIVER)?)]).command("to", to.literal()?)],
        ),
        (TEXT, _) => {
            let digits = Expr::Regex(Regex { source: r"\d+".into(), flags: String::new() });
            let masked = subject.clone().send("gsub", [digits, Expr::str("N")]);
            (
                "returns a text that varies only in its numbers".into(),
                vec![Expr::function("expect", [masked]).command("to", matcher(to))],
            )
        }
        (FINDS, class) => {
            let (text, verb) =
                if to.literal()? == Expr::Bool(true) { ("includes", "to") } else { ("leaves out", "not_to") };
            let newest = Expr::function("include", [Expr::constant(class).send("last", [])]);
            (
                format!("{text} the newest {}", english::class_noun(class)),
                vec![Expr::function("expect", [subject.clone()]).command(verb, newest)],
            )
        }
        ("rails:letter", part) => {
            let Value::Array(lines) = to else { return None };
            let lines: Vec<Expr> = lines.iter().filter_map(Value::literal).collect();
            let part = if part.is_empty() { subject.clone() } else { subject.clone().send(part, []) };
            let expecting = Expr::function("expect", [part.send("decoded", [])]);
            lines.first()?;
            ("writes the text of the email".into(), vec![expecting.command("to", Expr::function("include", lines))])
        }
        ("rails:mail", _) => {
            let text = if count == 1 { "delivers an email".into() } else { format!("delivers {count} emails") };
            (text, calling(counting(Expr::constant("ActionMailer::Base").send("deliveries", []), "size")))
        }
        ("rails:response", "status") => {
            let status =
                STATUSES.iter().find(|(code, _)| *code == count).map_or(Expr::Int(count), |(_, name)| Expr::sym(name));
            (format!("responds with {count}"), after(response, Expr::function("have_http_status", [status])))
        }
        ("rails:response", "redirect") => {
            let target = to.literal()?;
            let place = target.call().map_or_else(|| words(to), |call| format!("the {}", english::words(&call.name)));
            (format!("redirects to {place}"), after(response, Expr::function("redirect_to", [target])))
        }
        ("rails:response", "location") => (
            format!("redirects to {}", words(to)),
            after(response.send("location", []), Expr::function("include", [nested(to)])),
        ),
        ("rails:response", flash) if flash.starts_with("flash ") => {
            let kind = flash.trim_start_matches("flash ");
            let message = Expr::name("flash").send("[]", [Expr::sym(kind)]);
            (format!("sets the {} message", english::words(kind)), after(message, matcher(to)))
        }
        ("rails:last", path) => {
            let (class, column) = path.split_once('.')?;
            let text = format!("stores {} as the last {}'s {column}", words(to), english::class_noun(class));
            (text, after(Expr::constant(class).send("last", []).send(column, []), matcher(to)))
        }
        ("rails:response", _) => {
            (format!("responds with {} as JSON", words(to)), after(response.send("parsed_body", []), matcher(to)))
        }
        (_, path) => {
            let (first, last) = path.split_once('.')?;
            let actual = Expr::name(watched.get(on)?).send(first, []).send(last, []);
            let text = match to {
                Value::Array(messages) if first == "errors" && messages.len() == 1 => {
                    format!("reports {}", said(&messages[0]))
                }
                _ if first == "errors" => "reports its errors".into(),
                _ => format!("stores {} as {last}", words(to)),
            };
            (text, after(actual, matcher(to)))
        }
    })
}

/// Words for a value that is read from a record, or a text that holds some.
fn referred(value: &Expr, watched: &BTreeMap<String, String>) -> Option<String> {
    match value {
        Expr::Name(name) => watched.values().any(|own| own == name).then(|| format!("the {}", english::words(name))),
        Expr::Call(call) if call.name == "format" && call.receiver.is_none() => {
            let parts: Vec<String> =
                call.args[1..].iter().filter_map(|arg| referred(&arg.value, watched)).take(2).collect();
            (!parts.is_empty()).then(|| format!("a text with {}", english::list(&parts, "and")))
        }
        Expr::Call(call) if call.name == "to_s" => referred(call.receiver.as_ref()?, watched),
        Expr::Call(call) if call.args.is_empty() => {
            Some(format!("{}'s {}", referred(call.receiver.as_ref()?, watched)?, english::words(&call.name)))
        }
        _ => None,
    }
}

fn said(message: &Value) -> String {
    message.literal().and_then(|text| Some(english::quoted(text.text()?))).unwrap_or_else(|| "an error".into())
}
