//! Names for `let` and `subject` that shadow nothing which RSpec or Ruby needs.

use crate::code::{Call, Expr, is_free, is_identifier};
use crate::english;
use crate::ruby::MethodDef;
use crate::search::Host;

/// A usable name for a parameter, unlike any in `used`. `prefix` tells it from its namesake.
pub fn variable(parameter: &str, prefix: &str, used: &[String]) -> String {
    let snake =
        Some(english::snake_case(parameter)).filter(|name| is_identifier(name)).unwrap_or_else(|| "value".into());
    // RuboCop wants no underscore before a digit.
    let base = snake.split('_').fold(String::new(), |name, word| {
        if name.is_empty() || word.starts_with(|c: char| c.is_ascii_digit()) {
            name + word
        } else {
            format!("{name}_{word}")
        }
    });
    let prefix = if prefix == base { "inner" } else { prefix };
    let options = [base.clone(), if is_free(&base) { format!("{prefix}_{base}") } else { format!("given_{base}") }]
        .into_iter()
        .chain((2..).map(|number| format!("{base}{number}")));
    options.into_iter().find(|name| is_free(name) && !used.contains(name)).unwrap_or_default()
}

/// After the class that is built, which for a mixin is its host's.
pub fn receiver(method: &MethodDef, built: Option<&Expr>) -> String {
    let host = built.and_then(Host::behind);
    let class = match built.and_then(Expr::call) {
        _ if host.as_ref().is_some_and(|host| host.mixin().is_some()) => "Host",
        _ if built.is_some_and(Host::is_defined_by) => "Subclass",
        Some(Call { receiver: Some(Expr::Const(class)), name, .. })
            if matches!(name.as_str(), "new" | "new!" | "create!" | "first") =>
        {
            class
        }
        Some(call) if matches!(call.name.as_str(), "extend" | "replace") => "Host",
        Some(Call { receiver: Some(Expr::Const(_)), name, .. }) if name == "all" => "Relation",
        _ if built.is_some_and(is_number) => "Number",
        _ => &method.owner,
    };
    let name = english::snake_case(english::base_name(class));
    if is_free(&name) {
        variable(&name, "the", &[])
    } else if is_identifier(&name) {
        format!("{name}_object")
    } else {
        "object".into()
    }
}

fn is_number(value: &Expr) -> bool {
    value.number().is_some() || Expr::extremes().contains(value)
}

pub fn subject(method: &MethodDef, used: &[String]) -> String {
    let own =
        if method.is_constructor() { receiver(method, None) } else { method.name.trim_end_matches('!').to_owned() };
    if is_free(&own) && method.owner != "Object" && !used.contains(&own) && !own.contains(|c: char| c.is_ascii_digit())
    {
        own
    } else {
        variable("result", "call", used)
    }
}
