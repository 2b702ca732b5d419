//! A few words for one value: what it is, or what is so of it alone.

use super::excerpts::{MAX_BYTES, MAX_QUOTED, hex};
use crate::analyze::spelled_out;
use crate::code::{Call, Expr, Regex};
use crate::english;
use crate::search::{FOLDER, Host, Prepared, Specimen, parameter_behind};

const MAX_FIELDS: usize = 4;

/// How RSpec names the method that a call reaches.
pub fn label(call: &Call) -> String {
    format!("{}{}", if matches!(call.receiver, Some(Expr::Const(_))) { '.' } else { '#' }, call.name)
}

pub fn key_words(key: &Expr) -> String {
    match key {
        Expr::Str(text) if !text.contains('.') || english::words(text).is_empty() => english::quoted(text),
        _ => key.text().map(english::words).filter(|words| !words.is_empty()).unwrap_or_else(|| noun(key)),
    }
}

/// A value in a few words.
pub fn noun(value: &Expr) -> String {
    if let Some(noun) = super::rails::noun(value).or_else(|| super::rows::noun(value)) {
        return noun;
    }
    if let Some(text) = crate::search::decoded(value) {
        return format!("{} encoded", noun(text));
    }
    if let Some(fields) = crate::search::packed(value) {
        let first: Vec<String> = fields.iter().take(MAX_FIELDS).map(noun).collect();
        return format!("packed from {}", english::list(&first, "and"));
    }
    if let Some(specimen) = Specimen::of(value) {
        return match (Specimen::markup_in(value), value.call()) {
            (Some(markup), _) => noun(&Expr::str(markup)),
            (_, Some(Call { receiver: Some(Expr::Int(count)), name, .. })) => format!("{count} {name}"),
            (_, Some(call)) if *value != specimen.forms[0] => {
                let detail = call.args.first().and_then(|arg| arg.value.text());
                detail.map_or(format!("only the {}", english::words(&call.name)), |it| {
                    format!("{} for {it}", specimen.noun)
                })
            }
            _ => specimen.noun.into(),
        };
    }
    if let Some(Prepared { object, calls }) = Prepared::of(value) {
        return format!(
            "{} after {}",
            noun(&object),
            english::list(&calls.iter().map(label).collect::<Vec<_>>(), "and")
        );
    }
    let count =
        |count: usize, one: &str, many: &str| if count == 1 { format!("one {one}") } else { format!("{count} {many}") };
    match value {
        Expr::Str(text) if text.is_empty() => "empty".into(),
        Expr::Str(text) if text.chars().count() > MAX_QUOTED => {
            english::quoted(&format!("{}…", text.chars().take(MAX_QUOTED - 10).collect::<String>()))
        }
        Expr::Str(text) => english::quoted(text),
        Expr::Sym(name) if crate::code::is_identifier(name) => format!(":{name}"),
        Expr::Sym(name) => format!("the symbol {}", english::quoted(name)),
        Expr::Nil | Expr::Bool(_) | Expr::Int(_) | Expr::Float(_) => value.to_string(),
        Expr::Array(items) if items.is_empty() => "an empty array".into(),
        Expr::Array(items) if items.len() == 1 => format!("a list with {}", noun(&items[0])),
        Expr::Array(items) if items.len() < 3 => {
            format!("a list of {}", english::list(&items.iter().map(noun).collect::<Vec<_>>(), "and"))
        }
        Expr::Array(items) => format!("a list of {}", count(items.len(), "item", "items")),
        Expr::Hash(pairs) if pairs.is_empty() => "an empty hash".into(),
        Expr::Hash(pairs) if pairs.len() == 1 => {
            format!("a hash with {} set to {}", key_words(&pairs[0].0), noun(&pairs[0].1))
        }
        Expr::Hash(pairs) => format!(
            "a hash with {}",
            english::list(&pairs.iter().take(3).map(|(key, _)| key_words(key)).collect::<Vec<_>>(), "and")
        ),
        Expr::Bytes(bytes) if bytes.len() == 1 => format!("the byte {}", hex(bytes)),
        Expr::Bytes(bytes) if bytes.len() <= MAX_BYTES => format!("binary {}", hex(bytes)),
        Expr::Bytes(bytes) => format!("binary {}… of {} bytes", hex(&bytes[..MAX_BYTES]), bytes.len()),
        Expr::Regex(pattern) => pattern_noun(pattern).into(),
        Expr::Range { .. } => "a range".into(),
        Expr::Lambda(_) => "a lambda".into(),
        Expr::Template(parts) => {
            let words = parts.iter().filter_map(Expr::text).map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
            let longest = words.filter(|it| !it.is_empty()).max_by_key(|it| it.len());
            longest.map_or("a text with a path".into(), |it| format!("a text with {} and a path", noun(&Expr::str(it))))
        }
        Expr::Const(path) => english::base_name(path).to_owned(),
        Expr::Name(name) if name == crate::search::RECEIVER => "the object itself".into(),
        Expr::Name(name) if name == FOLDER => "a folder".into(),
        Expr::Name(_) => {
            parameter_behind(value).map_or("what it is given".into(), |name| format!("the same {}", spelled_out(name)))
        }
        Expr::Call(call) if call.name == "join" && value.mentions(FOLDER) => "a file in a folder".into(),
        Expr::Call(_) if Host::behind(value).is_some() => match Host::behind(value).and_then(|host| host.base) {
            Some(base) if Host::of(value).is_some() => format!("a subclass of {}", english::base_name(&base)),
            Some(base) => english::with_article(english::base_name(&base)),
            None => "a plain object".into(),
        },
        Expr::Call(call) => match (&call.receiver, call.name.as_str()) {
            (Some(Expr::Const(class)), _) if call.is_to_calendar() && call.args.len() >= 3 => {
                let part = |at: usize| call.args.get(at).and_then(|arg| arg.value.number()).unwrap_or(0.0);
                let offset = call.args.get(6).and_then(|arg| arg.value.text()).map(|it| format!(" and offset {it}"));
                let zone = offset.or((call.name == "utc").then(|| " UTC".into())).unwrap_or_default();
                format!(
                    "{}-{:02}-{:02}{}{zone}",
                    part(0),
                    part(1),
                    part(2),
                    if class == "Date" { String::new() } else { format!(" at {}:{:02}", part(3), part(4)) }
                )
            }
            (Some(Expr::Const(format)), _) if crate::search::data_of(value).is_some() => format!("a {format} document"),
            (_, "format") if call.args.len() == 2 => noun(&call.args[1].value),
            (Some(made), "to_pem") => format!("{} as PEM", noun(made)),
            (_, "hexdigest" | "base64digest" | "digest") => "the right digest".into(),
            (Some(Expr::Const(class)), "new" | "new!") => english::with_article(english::base_name(class)),
            (Some(start), "ljust") if call.args.len() == 2 => {
                let zeros = if call.args[1].value == Expr::Bytes(vec![0]) { "zeros" } else { "zeros and ones" };
                format!("{} padded with {zeros}", noun(start))
            }
            (Some(Expr::Str(_)), "method") if call.args.len() == 1 => {
                format!("the method {}", noun(&call.args[0].value))
            }
            (Some(text @ (Expr::Str(_) | Expr::Bytes(_))), _) => noun(text),
            (Some(Expr::Array(_)), "*") if call.args.len() == 1 => format!("a list of {} items", call.args[0].value),
            (None, "instance_double") if crate::search::is_stand_in(value) => {
                let class = call.args[0].value.to_string();
                english::with_article(&english::class_noun(class.trim_matches('\'').trim_start_matches("Fake")))
            }
            (None, name) => english::with_article(if call.is_double() { "double" } else { name }),
            (Some(number @ Expr::Const(_)), "-@") => format!("minus {}", noun(number)),
            (Some(class), "new") if class.mentions(crate::search::RECEIVER) => "of the same class".into(),
            (_, "extend" | "new") => "a plain object".into(),
            (_, name) if english::words(name).is_empty() => "the result of an operator".into(),
            _ => format!("from {}", label(call)),
        },
        Expr::Raw(_) | Expr::Assign(..) => crate::search::own_noun(value).unwrap_or_else(|| "built by a rule".into()),
    }
}

fn pattern_noun(Regex { source, flags }: &Regex) -> &'static str {
    match () {
        _ if flags.contains('i') => "a pattern that ignores case",
        _ if source.contains("(?<") => "a pattern with a named group",
        _ if source.contains('(') => "a pattern with a group",
        _ if source.starts_with("\\A") || source.starts_with('^') => "an anchored pattern",
        _ => "a pattern",
    }
}

/// Something that is so of this string and of no sibling's, where a single thing sets it apart from the usual one.
pub fn property(text: &str, usual: Option<&str>, others: &[&str], is_plural: bool) -> Option<String> {
    fn properties(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        let mut note = |holds: bool, what: &str| found.extend(holds.then(|| what.to_owned()));
        note(!text.is_empty() && text.trim().is_empty(), "is blank");
        note(text.parse::<u64>().is_ok(), "is a whole number in digits");
        note(text.parse::<f64>().is_ok() && text.contains('.'), "is a decimal number in digits");
        note(!text.is_ascii(), "has characters outside ASCII");
        found.extend(text.chars().next().and_then(english::mark).map(|mark| format!("starts with {mark}")));
        found.extend(text.chars().last().and_then(english::mark).map(|mark| format!("ends with {mark}")));
        found.extend(
            text.chars().filter(|c| *c != ' ').filter_map(english::mark).map(|mark| format!("contains {mark}")),
        );
        found
    }
    let marks: std::collections::BTreeSet<char> =
        text.chars().filter(|c| !c.is_alphanumeric() && *c != ' ' && !usual.unwrap_or_default().contains(*c)).collect();
    let is_simple = !is_plural && marks.len() <= 1 && english::quoted(text).starts_with('"');
    let is_shared = |property: &String| {
        others.iter().chain(&usual).any(|other| *other != text && properties(other).contains(property))
    };
    properties(text).into_iter().find(|property| is_simple && !is_shared(property))
}
