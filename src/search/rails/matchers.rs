//! Validations as the matchers of shoulda-matchers. They are examples of the valid record.

use crate::code::Expr;
use crate::english;
use crate::probe::Value;
use crate::rails::{Model, RULE, Rule};
use crate::search::Fact;

/// Each has the words of its example as its reader, and its matcher as its value.
pub(super) fn facts(model: &Model) -> impl Iterator<Item = Fact> {
    model.rules.iter().filter_map(|rule| {
        let (reader, to) = (words(rule), Value::Literal(matcher(rule)?));
        Some(Fact::Changes { on: RULE.into(), reader, rank: 1, from: Value::Unknown, to })
    })
}

fn matcher(rule: &Rule) -> Option<Expr> {
    let mut chain: Option<Expr> = None;
    for (name, arguments) in &rule.calls {
        let arguments: Vec<Expr> = arguments.iter().map(Value::literal).collect::<Option<_>>()?;
        chain = Some(match chain {
            Some(so_far) => so_far.send(name, arguments),
            None => Expr::function(name, arguments),
        });
    }
    chain
}

fn words(rule: &Rule) -> String {
    let name = english::words(&rule.attribute);
    match rule.kind.as_str() {
        "presence" => format!("requires the {name}"),
        "length" => format!("limits the length of the {name}"),
        "inclusion" => format!("allows only listed values for the {name}"),
        "numericality" => format!("requires the {name} to be a number"),
        _ => format!("requires the {name} to be unique"),
    }
}
