//! What a string looks like: `name.start_with?('.')`, `code =~ FORMAT`.

use super::Claim;
use crate::analyze::terms::{Scope, Term};
use crate::english;
use crate::ruby::{Kind, Node};

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call()?;
    match (call.name.as_str(), call.args.as_slice()) {
        (name @ ("start_with?" | "end_with?"), affixes) => {
            let affixes: Vec<_> = affixes.iter().map(|affix| scope.operand(affix)).collect::<Option<_>>()?;
            Some(Claim::does(
                if call.is_on_self() { scope.itself() } else { scope.term(call.receiver.as_ref()?)? },
                &name[..name.len() - 6],
                &format!("with {}", english::list(&affixes, "or")),
            ))
        }
        (name @ ("=~" | "!~" | "match?" | "match"), [right]) => {
            let left = call.receiver.as_ref()?;
            let on_left =
                left.constant().is_some() || matches!(left.bare().kind, Kind::Regex(_) | Kind::RegexTemplate(..));
            let (pattern, text) = if on_left { (left, right) } else { (right, left) };
            let claim = matching(scope, scope.term(text)?, pattern)?;
            Some(if name == "!~" { claim.negated() } else { claim })
        }
        _ => None,
    }
}

/// A pattern is named by its constant, or by what it asks for if that is simple. Any other has no name.
pub fn matching(scope: &Scope, subject: Term, pattern: &Node) -> Option<Claim> {
    if let Kind::Regex(regex) = &scope.resolved(pattern).kind
        && let Some(claim) = simple(subject.clone(), &regex.source)
    {
        return Some(claim);
    }
    let name = pattern.constant().map(english::class_noun).or_else(|| Some(scope.term(pattern)?.words))?;
    let core = ["regexp", "regex", "pattern", "re"]
        .iter()
        .fold(name.as_str(), |name, end| name.strip_suffix(&format!(" {end}")).unwrap_or(name));
    let noun = if matches!(core, "pattern" | "regexp" | "regex") {
        "the pattern".to_owned()
    } else {
        format!("the {core} pattern")
    };
    Some(Claim::does(subject, "match", &noun))
}

fn simple(subject: Term, source: &str) -> Option<Claim> {
    let unstarted = source.strip_prefix("\\A").or(source.strip_prefix('^'));
    let rest = unstarted.unwrap_or(source);
    let unended =
        ["\\z", "\\Z", "$"].iter().find_map(|end| rest.strip_suffix(end)).filter(|body| !body.ends_with('\\'));
    let whole = unstarted.is_some() && unended.is_some();
    let what = match (unended.unwrap_or(rest), whole) {
        ("\\s*", true) => return Some(Claim::is(subject, "blank")),
        ("\\d+" | "[0-9]+", true) => return Some(Claim::is(subject, "all digits")),
        ("\\d" | "\\d+" | "[0-9]", _) => "a digit".to_owned(),
        ("\\s" | "\\s+", _) => "whitespace".to_owned(),
        ("[A-Z]", _) => "a capital letter".to_owned(),
        (body, _) => english::quoted(&unescaped(body)?),
    };
    Some(match (unstarted, unended) {
        (Some(_), Some(_)) => Claim::is(subject, &what),
        (Some(_), None) => Claim::does(subject, "start", &format!("with {what}")),
        (None, Some(_)) => Claim::does(subject, "end", &format!("with {what}")),
        (None, None) => Claim::does(subject, "contain", &what),
    })
}

/// The text that a pattern stands for, if it has no operator.
fn unescaped(source: &str) -> Option<String> {
    let (mut text, mut letters) = (String::new(), source.chars());
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => letters.next().filter(char::is_ascii_punctuation)?,
            _ if ".*+?()[]{}|^$".contains(letter) => return None,
            _ => letter,
        });
    }
    Some(text).filter(|text| !text.is_empty())
}
