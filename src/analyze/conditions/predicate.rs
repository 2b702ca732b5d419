//! Any other question: `order.pending?` is "order is pending", and `valid?(name)` is "name is valid".

use super::{Claim, Verb};
use crate::analyze::models;
use crate::analyze::terms::{Scope, Term};
use crate::english::{self, words};
use crate::metadata::CharacteristicKind;
use crate::ruby::{Call, Kind, Node};

const VERBS: &str = "exist match include contain allow accept need require support use want expect belong overlap own \
    permit respond cover show raise skip ignore suppress handle exceed depend differ look send take keep";
/// Most of these are nouns too, so only the third person is taken for a verb.
const VERBS_OR_NOUNS: &str = "block precede follow expire start end apply fit repeat wrap work fail pass";
const ADJECTIVE_ENDINGS: [&str; 16] =
    ["ed", "ble", "ing", "ive", "al", "ty", "dy", "ent", "ant", "ic", "id", "ous", "ful", "less", "en", "only"];

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call().filter(|call| call.name.ends_with('?') && call.block.is_none())?;
    let name = words(&call.name);
    if let Some((subject, name)) = about_its_argument(scope, call, &name) {
        let whom = call.args.get(1).and_then(|it| scope.operand(it)).map(|it| format!("for {it}"));
        let service = models::service_called(scope.index, scope.method, call);
        return Some(worded(Term { service, ..Term::named(subject) }, name, &whom.unwrap_or_default()));
    }
    let objects: Vec<String> = call.args.iter().map(|argument| scope.operand(argument)).collect::<Option<_>>()?;
    let is_own_class =
        |receiver: &Node| receiver.call().is_some_and(|inner| inner.name == "class" && inner.is_on_self());
    let is_function = call.is_on_self()
        || call.receiver.as_ref().is_some_and(is_own_class)
        || call.receiver.as_ref().is_some_and(|receiver| receiver.constant().is_some());
    let (subject, objects) = match (call.args.first().and_then(|first| scope.term(first)), is_function) {
        (Some(first), true) if objects.len() == 1 && !name.starts_with("has ") && !name.starts_with("include") => {
            (first, &objects[1..])
        }
        (_, true) => (
            call.receiver
                .as_ref()
                .and_then(Node::constant)
                .map_or(scope.itself(), |path| Term::named(english::class_noun(path))),
            &objects[..],
        ),
        (Some(item), false) if name == "exists" && objects.len() == 1 => {
            return Some(Claim::does(item, "exist", &format!("in {}", scope.operand(call.receiver.as_ref()?)?)));
        }
        (_, false) => (scope.term(call.receiver.as_ref()?)?, &objects[..]),
    };
    let service = subject.service.clone().or_else(|| models::service_called(scope.index, scope.method, call));
    let is_keyed =
        objects.len() == 2 && matches!(&call.args[..], [key, other] if key.text().is_some() && other.text().is_none());
    let object = if is_keyed { objects.join(" for ") } else { english::list(objects, "and") };
    Some(worded(Term { service, ..subject }, &name, &object))
}

/// `flags.enabled?(:wallet)` is "wallet is enabled", and a question to `File` is about the path.
fn about_its_argument<'n>(scope: &Scope, call: &Call, name: &'n str) -> Option<(String, &'n str)> {
    let ([argument] | [argument, _]) = &call.args[..] else { return None };
    let class = call.receiver.as_ref().and_then(Node::constant);
    let is_path = matches!(class, Some("File" | "Dir")) && call.args.len() == 1;
    match (&scope.resolved(argument).kind, name.rsplit(' ').next()?) {
        (Kind::Str(_), _) if is_path => Some((scope.literal(argument)?, name)),
        (_, "exist") if is_path && scope.operand(argument).is_none() => {
            Some((if class == Some("Dir") { "folder" } else { "file" }.into(), name))
        }
        (Kind::Sym(_) | Kind::Str(_), state @ ("enabled" | "disabled")) => Some((scope.literal(argument)?, state)),
        _ => None,
    }
}

pub fn worded(subject: Term, name: &str, object: &str) -> Claim {
    let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
    let with_object = |words: &str| format!("{words} {object}").trim().to_owned();
    let is_adjective = |word: &str| ADJECTIVE_ENDINGS.iter().any(|end| word.ends_with(end));
    let verb = VERBS.split(' ').find(|verb| first.strip_prefix(verb).is_some_and(|end| matches!(end, "" | "s" | "es")));
    let verb =
        verb.or_else(|| VERBS_OR_NOUNS.split(' ').find(|verb| *verb != first && *verb == english::singular(first)));
    match (first, verb) {
        ("any", _) if rest.is_empty() => Claim::is(subject, "empty").negated(),
        ("size", _) if rest.is_empty() && object.is_empty() => Claim::does(subject, "have", "content"),
        ("none", _) if rest.is_empty() => Claim::is(subject, "empty"),
        ("success", _) if rest.is_empty() => Claim::is(subject, "successful"),
        ("future" | "past", _) if rest.is_empty() => Claim::is(subject, &format!("in the {first}")),
        (_, _) if first.ends_with("ed") && matches!(rest, "at" | "on") && object.is_empty() => {
            Claim::is(subject, first)
        }
        ("equal", _) if object.is_empty() => Claim::is(subject, "the same object"),
        _ if subject.words == name
            || ["sub", "super"].iter().any(|start| name.strip_prefix(start) == Some(&subject.words)) =>
        {
            Claim::is(Term { words: "it".into(), ..subject }, &english::with_article(name))
        }
        ("is", _) => Claim::is(subject, &with_object(rest)),
        ("has" | "have", _) => Claim::does(subject, "have", &with_object(rest)),
        ("can", _) => Claim::does(subject, "can", &with_object(rest)),
        (_, Some(verb)) => Claim::does(subject, verb, &with_object(rest)),
        _ if rest.is_empty() && object.is_empty() && english::is_plural(first) && first != "always" => {
            Claim::does(subject, "have", first)
        }
        _ if rest.is_empty() && !object.is_empty() && first.ends_with("ble") => {
            Claim::is(subject, &format!("{name} for {object}"))
        }
        _ if rest.is_empty()
            && (object.is_empty()
                || is_adjective(first)
                || ["between", "after", "before", "within", "like"].contains(&first))
            || is_adjective(first) && matches!(rest, "to" | "by" | "in" | "for" | "with" | "on")
            || ["in", "on", "at", "out", "over", "under"].contains(&first) =>
        {
            Claim::is(subject, &with_object(name))
        }
        _ if is_adjective(first) && subject.words.ends_with(rest) => Claim::is(subject, first),
        _ if is_adjective(first) && object.is_empty() => Claim::is(subject, &english::with_article(name)),
        _ => {
            let about = if object.is_empty() {
                subject.parameter.as_ref().map(|_| subject.words.clone())
            } else {
                Some(object.to_owned())
            };
            let side = |value: &'static str| {
                (value, Verb::Is, about.as_ref().map_or(value.to_owned(), |about| format!("{value} for {about}")))
            };
            let question = Term {
                setup: subject.setup.clone(),
                service: subject.service.clone(),
                ..Term::named(format!("the {name} check"))
            };
            Claim::new(question, CharacteristicKind::Boolean, [side("true"), side("false")])
        }
    }
}
