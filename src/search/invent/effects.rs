//! Turns an effect that a guard blocked into set-up that makes it harmless.

use crate::code::{Arg, Call, Expr};
use crate::probe::Reply;
use crate::search::knowledge::Knowledge;
use crate::search::program::{Program, RECEIVER, Stub};

const MAX_STUBS: usize = 3;

/// The same program with a stub for its first blocked effect, or with an `ENV` of its own.
pub fn with_effects_contained(knowledge: &Knowledge, program: &Program, reply: &Reply) -> Option<Program> {
    let mut contained = program.clone();
    if reply.noted("env") && program.env.is_none() {
        contained.env = Some(Expr::Hash(Vec::new()));
        return Some(contained);
    }
    let (owner, name) = reply.effects.first().filter(|_| program.stubs.len() < MAX_STUBS)?;
    let target = match owner.as_str() {
        // A class that is described is not stubbed, so `sleep` in a class method stays out of reach.
        "self" if matches!(program.receiver, Some(Expr::Call(_))) && reply.called => Expr::name(RECEIVER),
        "$stdin" => Expr::Raw(owner.clone()),
        "self" | "kernel" => return None,
        _ => Expr::constant(owner),
    };
    let answer = answers(knowledge, &target, name).into_iter().next()?;
    let is_new = program.stubs.iter().all(|stub| (&stub.target, &stub.name) != (&target, name));
    contained.stubs.push(Stub { target, name: name.clone(), answer });
    is_new.then_some(contained)
}

/// What a stub may answer: the usual thing first.
pub fn answers(knowledge: &Knowledge, target: &Expr, name: &str) -> Vec<Expr> {
    let owner = target.to_string();
    let ruled = knowledge
        .rules
        .stubs()
        .into_iter()
        .find(|stub| stub.class == owner && stub.method == name)
        .map(|stub| stub.answers);
    let raising = |error: &str| Expr::function("raise", [Expr::constant(error)]);
    let response = |code: &str| {
        let args = vec![
            Arg::positional(Expr::constant("Net::HTTPResponse")),
            Arg::keyword("code", Expr::str(code)),
            Arg::keyword("body", Expr::str("{}")),
        ];
        Expr::from(Call::new(None, "instance_double", args))
    };
    match (owner.as_str(), name) {
        _ if ruled.is_some() => ruled.into_iter().flatten().map(Expr::Raw).collect(),
        // Were the code to change, these could still end the process or replace it.
        (_, "exit!" | "exec" | "fork" | "daemon" | "syscall") => Vec::new(),
        (_, "system") => vec![Expr::Bool(true), Expr::Bool(false)],
        (_, "`" | "gets" | "read" | "readline") => vec![Expr::str("yes\n"), Expr::Nil],
        ("Net::HTTP", "get") => vec![Expr::str("{}"), raising("Errno::ECONNREFUSED")],
        ("Net::HTTP", "get_response" | "post" | "post_form") => {
            vec![response("200"), response("404"), response("500"), raising("Errno::ECONNREFUSED")]
        }
        ("Net::HTTP" | "Net::SMTP" | "TCPSocket" | "UDPSocket" | "UNIXSocket" | "Socket", _) => {
            vec![Expr::Nil, raising("Errno::ECONNREFUSED")]
        }
        ("File" | "FileUtils" | "Dir", _) => vec![Expr::Nil, raising("Errno::EACCES"), raising("Errno::ENOENT")],
        _ => vec![Expr::Nil],
    }
}
