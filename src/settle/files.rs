//! Examples for what a call did in its temporary folder.

use super::bindings::Bindings;
use super::matchers::{matcher, shown, words};
use crate::code::{Expr, name_in_folder};
use crate::probe::Value;
use crate::search::{FOLDER, Fact, Witness, path_in_folder};

/// Code may resolve the links in a path that an example expects, and on macOS the temporary folder lies behind one.
pub fn resolve_folder(bindings: &mut [Bindings], witnesses: &[&Witness]) {
    if witnesses.iter().flat_map(|witness| &witness.facts).any(expects_path) {
        let folders = bindings.iter_mut().flat_map(|it| &mut it.lets).filter(|(name, _)| name == FOLDER);
        folders.for_each(|(_, folder)| *folder = Expr::constant("File").send("realpath", [folder.clone()]));
    }
}

fn expects_path(fact: &Fact) -> bool {
    let mut is_named = false;
    match fact {
        Fact::Keeps { .. } => return false,
        Fact::Raises { message: Some(text), .. } | Fact::Prints { text, .. } => return text.mentions(FOLDER),
        Fact::Changes { to, .. } => to.clone().each_literal(&mut |it| is_named |= it.mentions(FOLDER)),
        _ => fact.clone().each_name(&mut |name| is_named |= name == FOLDER),
    }
    is_named
}

/// An argument that is the path which a `let` has goes by that name.
pub fn with_paths_named(mut fact: Fact, bindings: &Bindings) -> Fact {
    let mut name = |path: &mut Expr| {
        let holder = bindings.lets.iter().find(|(_, value)| value == path && name_in_folder(value).is_some());
        holder.into_iter().for_each(|(name, _)| *path = Expr::name(name));
    };
    if let Fact::Sends { args, .. } = &mut fact {
        args.iter_mut().for_each(|value| value.each_literal(&mut name));
    }
    fact
}

/// The agent reads an entry as its content, as `:directory`, or as nil once it is gone.
pub fn example(fact: &Fact, subject: &Expr) -> Option<(String, Vec<Expr>)> {
    let Fact::Changes { on, reader: name, to, .. } = fact else { return None };
    let path = (on == FOLDER).then(|| path_in_folder(name))?;
    let asked = |question: &str| Expr::constant("File").send(question, [path.clone()]);
    let is = |flag: bool| Expr::function("be", [Expr::Bool(flag)]);
    let (text, actual, matcher) = match to {
        Value::Literal(Expr::Nil) => (format!("removes {name}"), asked("exist?"), is(false)),
        Value::Literal(Expr::Sym(_)) => (format!("creates the folder {name}"), asked("directory?"), is(true)),
        content => {
            let is_binary = content.literal().is_some_and(|it| it.any(&|part| matches!(part, Expr::Bytes(_))));
            let read = asked(if is_binary { "binread" } else { "read" });
            let line = content.literal().and_then(|it| shown(&Value::Literal(Expr::str(it.text()?.trim_end()))));
            (format!("leaves {} in {name}", line.unwrap_or_else(|| words(content))), read, matcher(content))
        }
    };
    Some((text, vec![subject.clone(), Expr::function("expect", [actual]).command("to", matcher)]))
}
