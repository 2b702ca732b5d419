//! Examples for what a call did in its temporary folder.

use super::matchers::{matcher, shown, words};
use crate::code::Expr;
use crate::probe::Value;
use crate::search::{FOLDER, Fact, path_in_folder};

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
