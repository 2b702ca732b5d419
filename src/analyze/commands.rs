//! Words for a shell command, from the way that it starts: `git push`.

use super::terms::{Scope, Term};
use crate::ruby::{Kind, Node};

const MOST_WORDS: usize = 3;
const PREFIXES: [&str; 4] = ["sudo", "bundle", "exec", "env"];

/// For a call of `system`.
pub fn run_by(node: &Node) -> Option<Term> {
    let call = node.call().filter(|call| call.name == "system")?;
    let is_rubys = call.is_on_self() || call.receiver.as_ref().and_then(Node::constant) == Some("Kernel");
    let parts = call.args.iter().flat_map(|arg| match &arg.kind {
        Kind::Template(parts) => parts.iter().collect(),
        _ => vec![arg],
    });
    let start: Vec<&str> = parts.map_while(Node::text).collect();
    is_rubys.then(|| named(&start.join(" "), "command"))
}

/// For a text in backticks.
pub fn output_of(scope: &Scope, node: &Node) -> Option<Term> {
    let source = scope.index.files[scope.method.file].slice(node.start, node.end);
    let command = source.strip_prefix('`').or_else(|| source.strip_prefix("%x")?.get(1..))?;
    Some(named(command.get(..command.len().checked_sub(1)?)?, "output"))
}

fn named(command: &str, noun: &str) -> Term {
    let is_plain = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    };
    let words = command.split_whitespace().skip_while(|word| PREFIXES.contains(word)).take_while(is_plain);
    let words: Vec<&str> = words.take(MOST_WORDS).collect();
    Term::named(match (words.is_empty(), noun) {
        (true, "output") => "command output".into(),
        (true, _) => noun.into(),
        (false, _) => format!("{} {noun}", words.join(" ")),
    })
}
