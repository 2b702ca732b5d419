//! One value against another: `status == :paid`, and the tests of a `when` or an `in`.

use super::{Claim, presence, text};
use crate::analyze::terms::{Scope, Term};
use crate::english;
use crate::ruby::{Kind, Node, Pattern};

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom
        .call()
        .filter(|call| matches!(call.name.as_str(), "==" | "!=" | "eql?" | "equal?" | "===" | "casecmp?"))?;
    let (left, [right]) = (call.receiver.as_ref()?, call.args.as_slice()) else { return None };
    if call.name == "===" {
        return matched_by(scope, &scope.term(right)?, std::slice::from_ref(left));
    }
    let (subject, other) =
        scope.term(left).map(|subject| (subject, right)).or_else(|| Some((scope.term(right)?, left)))?;
    let claim = match (&other.bare().kind, scope.literal(other)) {
        (Kind::Nil, _) => presence::of(subject, "present", "nil").negated(),
        (_, Some(value)) => Claim { picks_value: true, ..Claim::is(subject, &value) },
        _ => Claim::is(subject, &format!("equal to {}", scope.operand(other)?)),
    };
    Some(if call.name == "!=" { claim.negated() } else { claim })
}

/// What the tests of one arm say of the subject of a `case`.
pub fn matched_by(scope: &Scope, subject: &Term, tests: &[Node]) -> Option<Claim> {
    if let [pattern] = tests
        && matches!(scope.resolved(pattern).kind, Kind::Regex(_) | Kind::RegexTemplate(..))
    {
        return text::matching(scope, subject.clone(), pattern);
    }
    let mut names: Vec<String> = tests.iter().map(|test| described(scope, test)).collect::<Option<_>>()?;
    if names.len() > 4 {
        names.splice(3.., ["the like".to_owned()]);
    }
    Some(Claim { picks_value: true, ..Claim::is(subject.clone(), &english::list(&names, "or")) })
}

/// What follows "is".
pub fn described(scope: &Scope, test: &Node) -> Option<String> {
    match &scope.resolved(test).kind {
        Kind::Const(path)
            if path.ends_with(char::is_lowercase)
                || path.ends_with("IO")
                || scope.index.resolve(path, &scope.method.nesting).is_some() =>
        {
            Some(class_words(path))
        }
        Kind::Range { low, high, exclusive } => {
            let end = |end: &Option<Box<Node>>| end.as_deref().and_then(|end| scope.operand(end));
            Some(match (end(low), end(high), exclusive) {
                (Some(low), Some(high), false) => format!("between {low} and {high}"),
                (Some(low), Some(high), true) => format!("at least {low} and below {high}"),
                (Some(low), None, _) if high.is_none() => format!("at least {low}"),
                (None, Some(high), _) if low.is_none() => {
                    format!("{} {high}", if *exclusive { "below" } else { "at most" })
                }
                _ => return None,
            })
        }
        Kind::Splat(list) => Some(format!("among the {}", english::class_noun(list.as_deref()?.constant()?))),
        Kind::Pattern(pattern) => shape(scope, pattern),
        Kind::Regex(_) | Kind::RegexTemplate(..) => None,
        _ => scope.literal(test).or_else(|| Some(format!("equal to {}", scope.term(test)?.words))),
    }
}

pub fn class_words(path: &str) -> String {
    match english::base_name(path) {
        "NilClass" => "nil".into(),
        "TrueClass" => "true".into(),
        "FalseClass" => "false".into(),
        "Numeric" => "a number".into(),
        name => english::with_article(name),
    }
}

fn shape(scope: &Scope, pattern: &Pattern) -> Option<String> {
    Some(match pattern {
        Pattern::Value(value) | Pattern::Pin(value) => described(scope, value)?,
        Pattern::Binding(_) => String::new(),
        Pattern::Named(inner, _) => shape(scope, inner)?,
        Pattern::Either(options) => {
            english::list(&options.iter().map(|option| shape(scope, option)).collect::<Option<Vec<_>>>()?, "or")
        }
        Pattern::Array { items, rest: false } if items.is_empty() => "empty".into(),
        Pattern::Array { items, rest } => format!("a list of {}{}", items.len(), if *rest { " or more" } else { "" }),
        Pattern::Hash(pairs) => {
            let pair = |(key, value): &(String, Pattern)| {
                Some(format!("{} {}", english::words(key), shape(scope, value)?).trim_end().to_owned())
            };
            format!("a hash with {}", english::list(&pairs.iter().map(pair).collect::<Option<Vec<_>>>()?, "and"))
        }
        Pattern::Guarded { pattern, guard } => {
            let mut inner = scope.clone();
            guard.walk(&mut |node| {
                inner
                    .variables
                    .extend(node.variable().map(|name| (name.to_owned(), Some(Term::named(english::words(name))))))
            });
            let is_unless = scope.index.files[scope.method.file]
                .slice(guard.start.saturating_sub(8), guard.start)
                .contains("unless");
            format!("{} where {}", shape(scope, pattern)?, super::claim(&inner, guard)?.clause(!is_unless))
                .trim_start()
                .to_owned()
        }
    })
}
