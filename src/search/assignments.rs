//! The agent is told of each step that sets something inside another object, as that may be shared.

use crate::code::{Call, Expr, is_identifier};

/// The step as the agent takes it.
pub fn announced(step: &Expr) -> String {
    step.call().and_then(through_agent).map_or_else(|| step.to_string(), |step| step.to_string())
}

fn through_agent(step: &Call) -> Option<Expr> {
    let holder = step.receiver.as_ref().filter(|holder| !matches!(holder, Expr::Name(_)))?;
    let source = match root(holder)? {
        Expr::Const(_) => Expr::Str(holder.to_string()),
        _ => Expr::Nil,
    };
    let told = Expr::function("assigning", [holder.clone(), source].into_iter().chain(setting(step)?));
    Some(Call { receiver: Some(told), ..step.clone() }.into())
}

/// What a chain of readers starts from.
fn root(holder: &Expr) -> Option<&Expr> {
    match holder {
        Expr::Const(_) | Expr::Name(_) => Some(holder),
        Expr::Call(reader) if reader.args.is_empty() && reader.block.is_none() => root(reader.receiver.as_ref()?),
        _ => None,
    }
}

/// The message, and for an entry its key.
fn setting(step: &Call) -> Option<Vec<Expr>> {
    let message = Expr::sym(&step.name);
    match (step.name.as_str(), &step.args.first()?.value) {
        ("[]=", key @ (Expr::Sym(_) | Expr::Str(_))) => Some(vec![message, key.clone()]),
        (name, _) => name.strip_suffix('=').filter(|name| is_identifier(name)).map(|_| vec![message]),
    }
}
