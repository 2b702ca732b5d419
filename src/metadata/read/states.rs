//! Format 1 lists bare `states`. They become values, with a text made from their names.

use super::structure;
use crate::metadata::{CharacteristicKind as Kind, Value};
use crate::yaml::{Checker, Fields, Node};

pub fn values<'n>(
    check: &mut Checker,
    fields: &mut Fields<'n>,
    name: &str,
    kind: Option<Kind>,
) -> Vec<(Value, &'n Node)> {
    let nodes = check.scalars(fields, "states");
    let states: Vec<String> = nodes.iter().filter_map(|node| node.canonical()).collect();
    let subject = Subject::of(name, kind, &states);
    let mut values: Vec<Value> = (states.iter())
        .map(|state| Value { value: state.clone(), description: subject.text(state), ..Value::default() })
        .collect();
    for terminal in check.scalars(fields, "terminal_states") {
        if let Some(index) = structure::value_named(check, terminal, name, &values) {
            values[index].terminal = true;
        }
    }
    values.into_iter().zip(nodes).collect()
}

/// What each state is said of, and how.
enum Subject {
    /// "user", "not authenticated"
    Adjoined(String),
    /// "payment method", "is", "bank_transfer"
    Named(String),
    /// "weight", "is", "very heavy"
    Measured(String),
}

impl Subject {
    fn of(name: &str, kind: Option<Kind>, states: &[String]) -> Self {
        let less_its_state = states.iter().filter(|state| !state.starts_with("not_")).find_map(|state| {
            let rest = name.strip_suffix(state.as_str())?;
            if rest.is_empty() { Some(rest) } else { rest.strip_suffix('_') }
        });
        let two_sided = less_its_state.is_some() || states.iter().any(|state| state.starts_with("not_"));
        let adjoined = || Self::Adjoined(spaced(less_its_state.unwrap_or(name)));
        match kind {
            Some(Kind::Binary | Kind::Boolean | Kind::Presence) => adjoined(),
            None if states.len() == 2 && two_sided => adjoined(),
            Some(Kind::Range) => Self::Measured(spaced(name)),
            Some(Kind::Enum | Kind::Sequential) | None => Self::Named(spaced(name)),
        }
    }

    fn text(&self, state: &str) -> String {
        match self {
            Self::Adjoined(subject) if subject.is_empty() => spaced(state),
            Self::Adjoined(subject) => format!("{subject} {}", spaced(state)),
            Self::Named(subject) => format!("{subject} is {state}"),
            Self::Measured(subject) => format!("{subject} is {}", spaced(state)),
        }
    }
}

fn spaced(name: &str) -> String {
    name.replace('_', " ")
}
