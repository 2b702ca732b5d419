//! How a spec puts back one thing that outlives its example.

use crate::code::Expr;
use serde::Deserialize;

/// Each but the last is taken on a holder that constants and readers lead to, such as `Shop.config`.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(tag = "kind", content = "name", rename_all = "snake_case")]
pub enum Way {
    /// What the getter gave goes to the setter.
    Attribute(String),
    /// The setter gets nil, as the getter answers a default where nothing is set.
    Unset(String),
    /// It is deleted from an `OpenStruct`, which lacked it.
    Field(String),
    /// The entry under such a key gets its old value.
    Symbol(String),
    String(String),
    ThreadVariable(String),
    /// A collection gets its old contents.
    Contents,
    /// The holder is a global variable, which gets its old value.
    Variable,
}

impl Way {
    /// The message that reads the old value, the one that writes it, and the key that both take.
    pub fn messages(&self) -> Option<(&str, String, Option<Expr>)> {
        Some(match self {
            Way::Attribute(name) => (name, format!("{name}="), None),
            Way::Symbol(key) => ("[]", "[]=".into(), Some(Expr::sym(key))),
            Way::String(key) => ("[]", "[]=".into(), Some(Expr::str(key))),
            Way::ThreadVariable(key) => ("thread_variable_get", "thread_variable_set".into(), Some(Expr::sym(key))),
            Way::Contents => ("dup", "replace".into(), None),
            Way::Unset(_) | Way::Field(_) | Way::Variable => return None,
        })
    }
}

/// Whether it is a global variable of the project's, or one of Ruby's two switches. Ruby's others have capitals or
/// signs for names, or are the standard streams.
pub fn is_restorable(variable: &str) -> bool {
    let is_own = |name: &str| name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.starts_with("std");
    variable.strip_prefix('$').is_some_and(|name| is_own(name) || ["VERBOSE", "DEBUG"].contains(&name))
}
