//! Words for a condition and for its opposite. Each kind of condition is one file and one entry in `KINDS`.

mod comparison;
mod equality;
mod membership;
mod platform;
mod predicate;
mod presence;
mod quantity;
mod state;
mod text;
mod types;

pub use equality::matched_by;

use super::terms::{Scope, Term};
use crate::metadata::CharacteristicKind;
use crate::ruby::{Kind, Node};

const KINDS: [fn(&Scope, &Node) -> Option<Claim>; 10] = [
    comparison::claim,
    equality::claim,
    membership::claim,
    text::claim,
    types::claim,
    quantity::claim,
    platform::claim,
    presence::claim,
    state::claim,
    predicate::claim,
];

/// What an operand says of its subject.
#[derive(Clone, Debug)]
pub struct Claim {
    pub subject: Term,
    pub kind: CharacteristicKind,
    /// When the operand is truthy, then when it is not.
    pub sides: [Side; 2],
    pub threshold: Option<(f64, String)>,
    /// It holds for one value of the subject, so a chain of such tests is an enum.
    pub picks_value: bool,
}

/// "is" and "pending", to follow the subject.
#[derive(Clone, Debug)]
pub struct Side {
    /// The value's name in metadata.
    pub name: String,
    pub verb: Verb,
    pub rest: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verb {
    Is,
    /// Any other verb in its plain form, and whether it is affirmed.
    Does(String, bool),
}

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let is_memo = matches!(atom.kind, Kind::Defined(_));
    let mut claim = KINDS.iter().find_map(|kind| kind(scope, atom)).filter(|_| !is_memo)?;
    claim.subject.service = atom.call().and_then(|call| scope.stubbed(call)).or(claim.subject.service);
    Some(claim)
}

impl Claim {
    fn new(subject: Term, kind: CharacteristicKind, sides: [(&str, Verb, String); 2]) -> Self {
        let sides = sides.map(|(name, verb, rest)| Side { name: name.to_owned(), verb, rest });
        Self { subject, kind, sides, threshold: None, picks_value: false }
    }

    /// "x is pending", or "is not".
    fn is(subject: Term, what: &str) -> Self {
        Self::new(
            subject,
            CharacteristicKind::Boolean,
            [("true", Verb::Is, what.to_owned()), ("false", Verb::Is, format!("not {what}"))],
        )
    }

    /// "x starts with a dot", or "does not".
    fn does(subject: Term, verb: &str, rest: &str) -> Self {
        let side = |name, affirmed| (name, Verb::Does(verb.to_owned(), affirmed), rest.to_owned());
        Self::new(subject, CharacteristicKind::Boolean, [side("true", true), side("false", false)])
    }

    fn negated(mut self) -> Self {
        self.sides.swap(0, 1);
        if self.kind == CharacteristicKind::Boolean {
            (self.sides[0].name, self.sides[1].name) = ("true".into(), "false".into());
        }
        Self { picks_value: false, ..self }
    }

    pub fn side(&self, truthy: bool) -> &Side {
        &self.sides[usize::from(!truthy)]
    }

    /// "is pending", "does not start with a dot".
    pub fn predicate(&self, truthy: bool) -> String {
        let (side, plural) = (self.side(truthy), self.subject.is_plural());
        let verb = match &side.verb {
            Verb::Is => if plural { "are" } else { "is" }.to_owned(),
            Verb::Does(verb, true) if plural || verb == "can" => verb.clone(),
            Verb::Does(verb, true) if verb == "have" => "has".into(),
            Verb::Does(verb, true)
                if verb.ends_with('y') && !verb[..verb.len() - 1].ends_with(['a', 'e', 'o', 'u']) =>
            {
                format!("{}ies", &verb[..verb.len() - 1])
            }
            Verb::Does(verb, true) => {
                format!("{verb}{}", if verb.ends_with("ch") || verb.ends_with('s') { "es" } else { "s" })
            }
            Verb::Does(verb, false) if verb == "can" => "cannot".into(),
            Verb::Does(verb, false) => format!("{} not {verb}", if plural { "do" } else { "does" }),
        };
        format!("{verb} {}", side.rest).trim_end().to_owned()
    }

    pub fn clause(&self, truthy: bool) -> String {
        format!("{} {}", self.subject.words, self.predicate(truthy))
    }

    /// The noun phrase that follows `with` or `without`.
    pub fn phrase(&self, truthy: bool) -> String {
        let (subject, side) = (&self.subject.words, self.side(truthy));
        match (self.kind, &side.verb) {
            (CharacteristicKind::Presence, _) if side.name == "present" => subject.clone(),
            (CharacteristicKind::Presence, _) => format!("no {subject}"),
            (CharacteristicKind::Range, Verb::Is) => format!("{subject} {}", side.rest),
            _ if subject == "it" => format!("an object that {}", self.predicate(truthy)),
            (_, Verb::Is) if side.rest.starts_with("a ") || side.rest.starts_with("an ") => {
                format!("{subject} as {}", side.rest)
            }
            (_, Verb::Is) if ["true", "false", "equal"].iter().any(|start| side.rest.starts_with(start)) => {
                format!("{subject} {}", side.rest)
            }
            _ => format!("{subject} that {}", self.predicate(truthy)),
        }
    }
}

pub fn presence(subject: Term) -> Claim {
    presence::of(subject, "present", "nil")
}
