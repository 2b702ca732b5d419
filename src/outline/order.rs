//! Which value is the happy path.

use crate::metadata::{Characteristic, CharacteristicKind as Kind, Value};

/// The indices of the characteristic's values, in the order of their contexts.
pub fn happy_path_first(characteristic: &Characteristic) -> Vec<usize> {
    let values = &characteristic.values;
    let rank = |value: &Value| match characteristic.kind {
        Some(Kind::Binary) => (is_negated(value), false),
        None if values.len() == 2 => (is_negated(value), false),
        Some(Kind::Range) => (!is_in_range(value), false),
        Some(Kind::Boolean) => (value.terminal, false),
        Some(Kind::Presence) => (value.terminal, is_absent(value)),
        Some(Kind::Enum | Kind::Sequential) | None => (false, false),
    };
    let mut indices: Vec<usize> = (0..values.len()).collect();
    indices.sort_by_key(|&index| rank(&values[index]));
    indices
}

pub fn is_absent(value: &Value) -> bool {
    matches!(value.value.as_str(), "nil" | "false" | "absent" | "blank" | "empty" | "missing" | "none")
        || value.value.starts_with("no_")
        || is_negated(value)
}

fn is_negated(value: &Value) -> bool {
    value.value.starts_with("not_")
}

fn is_in_range(value: &Value) -> bool {
    let mut words = value.value.split(|letter: char| !letter.is_alphanumeric());
    !is_negated(value) && words.any(|word| matches!(word, "sufficient" | "valid" | "within"))
}
