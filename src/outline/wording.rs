//! The word that opens a context, and the text after it.

use std::fmt;

use super::order;
use crate::metadata::{Characteristic, CharacteristicKind as Kind, Value};

pub const CONTEXT_WORD: &str = "{CONTEXT_WORD}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    When,
    With,
    And,
    But,
    Without,
    /// The characteristic has no type, so a person must choose.
    Undecided,
}

impl Word {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::When => "when",
            Self::With => "with",
            Self::And => "and",
            Self::But => "but",
            Self::Without => "without",
            Self::Undecided => CONTEXT_WORD,
        }
    }
}

/// Displays as the context's whole description.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    pub word: Word,
    pub text: String,
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.word.as_str(), self.text)
    }
}

/// Words the context for `value` at `level`, which counts from 1.
///
/// It stands at `position`, from 0, among the `count` contexts of this characteristic that remain under its parent.
pub fn wording(characteristic: &Characteristic, value: &Value, level: usize, position: usize, count: usize) -> Wording {
    let word = if level <= 1 { Word::When } else { nested_word(characteristic, value, position, count) };
    let phrase = value.phrase.as_deref().unwrap_or(&value.description);
    let text = match word {
        Word::With => phrase,
        Word::Without => phrase.strip_prefix("no ").or_else(|| phrase.strip_prefix("No ")).unwrap_or(phrase),
        Word::When | Word::And | Word::But | Word::Undecided => &value.description,
    };
    Wording { word, text: text.to_owned() }
}

fn nested_word(characteristic: &Characteristic, value: &Value, position: usize, count: usize) -> Word {
    let values = &characteristic.values;
    match characteristic.kind {
        None => Word::Undecided,
        Some(Kind::Enum | Kind::Sequential) => Word::And,
        Some(Kind::Range) if values.len() > 2 => Word::And,
        Some(Kind::Presence) => {
            // The value decides, since the absent one comes first where the present one is terminal.
            let named = values.iter().any(order::is_absent);
            let absent = if named { order::is_absent(value) } else { values.first() != Some(value) };
            if absent { Word::Without } else { Word::With }
        }
        Some(_) if position > 0 => Word::But,
        // A lone survivor has nothing to contrast with, and `and` suits its clause.
        Some(_) if count < values.len().min(2) && value.phrase.is_none() => Word::And,
        Some(_) => Word::With,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn characteristic(kind: Kind, values: [(&str, &str, Option<&str>); 2]) -> Characteristic {
        let values = values.map(|(value, description, phrase)| Value {
            value: value.into(),
            description: description.into(),
            phrase: phrase.map(Into::into),
            ..Value::default()
        });
        Characteristic { kind: Some(kind), values: values.into(), ..Characteristic::default() }
    }

    #[test]
    fn no_but_loses_its_with() {
        let age = characteristic(
            Kind::Range,
            [("adult", "age is at least 18", Some("age at least 18")), ("minor", "age is below 18", None)],
        );
        let text = |value: usize, position, count| wording(&age, &age.values[value], 2, position, count).to_string();
        assert_eq!([text(0, 0, 2), text(1, 1, 2)], ["with age at least 18", "but age is below 18"]);
        assert_eq!([text(0, 0, 1), text(1, 0, 1)], ["with age at least 18", "and age is below 18"]);
    }

    #[test]
    fn an_absent_value_is_without_wherever_it_stands() {
        let fault = characteristic(
            Kind::Presence,
            [("nil", "fault is nil", Some("no fault")), ("present", "fault is present", Some("a fault"))],
        );
        let text = |value: usize, level| wording(&fault, &fault.values[value], level, value, 2).to_string();
        assert_eq!([text(0, 2), text(1, 2), text(0, 1)], ["without fault", "with a fault", "when fault is nil"]);
    }
}
