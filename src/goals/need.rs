//! What makes a value of a characteristic true, as metadata spells it under `goals`.

use crate::ruby::Node;
use std::fmt;

/// A site's byte range in its file, and which of the sites there it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub form: Form,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Truthy, then falsy.
    Test,
    /// Each arm, then `else`.
    Case,
    /// Present, then nil.
    SafeCall,
    /// Each clause.
    Rescue,
    Entry,
}

const FORMS: [(Form, &str); 5] = [
    (Form::Test, "test"),
    (Form::Case, "case"),
    (Form::SafeCall, "safe"),
    (Form::Rescue, "rescue"),
    (Form::Entry, "entry"),
];

impl Place {
    fn of(form: Form, node: &Node) -> Self {
        Self { form, start: node.start, end: node.end }
    }

    pub fn test(node: &Node) -> Self {
        Self::of(Form::Test, node)
    }

    pub fn case(node: &Node) -> Self {
        Self::of(Form::Case, node)
    }

    pub fn safe_call(node: &Node) -> Self {
        Self::of(Form::SafeCall, node)
    }

    pub fn rescue(node: &Node) -> Self {
        Self::of(Form::Rescue, node)
    }

    pub fn entry(node: &Node) -> Self {
        Self::of(Form::Entry, node)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// The site had this outcome.
    Outcome(Place, u32),
    /// The site had no outcome at all.
    Never(Place),
    /// An optional argument was passed, or left out.
    Given(String, bool),
    /// An argument is a collection of this size.
    Size(String, usize),
}

impl fmt::Display for Need {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let form = |place: &Place| FORMS.iter().find(|(form, _)| *form == place.form).map_or("", |(_, name)| name);
        match self {
            Need::Outcome(place, outcome) => write!(out, "{}/{}-{}/{outcome}", form(place), place.start, place.end),
            Need::Never(place) => write!(out, "{}/{}-{}/never", form(place), place.start, place.end),
            Need::Given(name, given) => write!(out, "given/{name}/{given}"),
            Need::Size(name, size) => write!(out, "size/{name}/{size}"),
        }
    }
}

impl Need {
    pub fn parse(text: &str) -> Option<Self> {
        let [kind, what, outcome] = text.split('/').collect::<Vec<_>>()[..] else { return None };
        Some(match kind {
            "given" => Need::Given(what.to_owned(), outcome.parse().ok()?),
            "size" => Need::Size(what.to_owned(), outcome.parse().ok()?),
            _ => {
                let (start, end) = what.split_once('-')?;
                let form = FORMS.iter().find(|(_, name)| *name == kind)?.0;
                let place = Place { form, start: start.parse().ok()?, end: end.parse().ok()? };
                if outcome == "never" { Need::Never(place) } else { Need::Outcome(place, outcome.parse().ok()?) }
            }
        })
    }
}
