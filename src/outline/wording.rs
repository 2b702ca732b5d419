//! The word that opens a context, and the text after it.

use std::fmt;

use super::order;
use crate::metadata::{Characteristic, CharacteristicKind as Kind, Named, Value};
use crate::rules::{Decided, Origin, Rules, Word};

pub const CONTEXT_WORD: &str = "{CONTEXT_WORD}";

/// Displays as the context's whole description.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    /// `None` where the characteristic has no type, so a person must choose.
    pub word: Option<Word>,
    pub text: String,
    /// The rules that chose the word and the text, where the built-in ones did not.
    pub word_rule: Option<Origin>,
    pub text_rule: Option<Origin>,
}

impl fmt::Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.word.map_or(CONTEXT_WORD, Word::name), self.text)
    }
}

/// Words the context for `value` at `level`, which counts from 1.
///
/// It stands at `position`, from 0, among the `count` contexts of this characteristic that remain under its parent.
pub fn wording(
    characteristic: &Characteristic,
    value: &Value,
    level: usize,
    position: usize,
    count: usize,
    rules: &Rules,
) -> Wording {
    let usual_word = || match level {
        ..=1 => Some(Word::When),
        _ => characteristic.kind.map(|kind| nested_word(kind, &characteristic.values, value, position, count)),
    };
    let Decided { value: word, rule: word_rule } = rules.context_word(characteristic, level, position, usual_word);
    let usual_text = || match word {
        Some(Word::With) => value.phrase.as_ref().unwrap_or(&value.description).clone(),
        Some(Word::Without) => affirmed(value.phrase.as_ref().unwrap_or(&value.description)),
        _ => value.description.clone(),
    };
    let Decided { value: text, rule: text_rule } = rules.wording(characteristic, value, word, usual_text);
    let text = if word == Some(Word::Without) && text_rule.is_some() { affirmed(&text) } else { text };
    Wording { word, text, word_rule, text_rule }
}

fn affirmed(phrase: &str) -> String {
    phrase.strip_prefix("no ").or_else(|| phrase.strip_prefix("No ")).unwrap_or(phrase).to_owned()
}

fn nested_word(kind: Kind, values: &[Value], value: &Value, position: usize, count: usize) -> Word {
    match kind {
        Kind::Enum | Kind::Sequential => Word::And,
        Kind::Range if values.len() > 2 => Word::And,
        Kind::Presence => {
            // The value decides, since the absent one comes first where the present one is terminal.
            let named = values.iter().any(order::is_absent);
            let absent = if named { order::is_absent(value) } else { values.first() != Some(value) };
            if absent { Word::Without } else { Word::With }
        }
        _ if position > 0 => Word::But,
        // A lone survivor has nothing to contrast with, and `and` suits its clause.
        _ if count < values.len().min(2) && value.phrase.is_none() => Word::And,
        _ => Word::With,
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
        let text = |value: usize, position, count| {
            wording(&age, &age.values[value], 2, position, count, &Rules::default()).to_string()
        };
        assert_eq!([text(0, 0, 2), text(1, 1, 2)], ["with age at least 18", "but age is below 18"]);
        assert_eq!([text(0, 0, 1), text(1, 0, 1)], ["with age at least 18", "and age is below 18"]);
    }

    #[test]
    fn an_absent_value_is_without_wherever_it_stands() {
        let fault = characteristic(
            Kind::Presence,
            [("nil", "fault is nil", Some("no fault")), ("present", "fault is present", Some("a fault"))],
        );
        let text =
            |value: usize, level| wording(&fault, &fault.values[value], level, value, 2, &Rules::default()).to_string();
        assert_eq!([text(0, 2), text(1, 2), text(0, 1)], ["without fault", "with a fault", "when fault is nil"]);
    }
}
