//! Stand-ins for sockets, pipes and threads.

use super::Callers;
use super::answers::double;
use crate::code::Expr;
use crate::probe::Raised;
use crate::search::host::Host;
use crate::search::invent::Inventor;
use crate::search::program::Program;
use crate::search::stub_inputs::REPLY;
use crate::search::stubs::{in_turn, measuring, named, stubbed, untapped};
use itertools::Itertools;

const WRITERS: [&str; 6] = ["write", "syswrite", "write_nonblock", "puts", "print", "<<"];
/// What a socket answers and a `StringIO` does not, where the answer is of no interest.
const SETTINGS: [&str; 9] = [
    "setsockopt",
    "connect",
    "connect_nonblock",
    "bind",
    "listen",
    "shutdown",
    "close_on_exec=",
    "autoclose=",
    "do_not_reverse_lookup=",
];
const WAITS: [&str; 3] = ["wait_readable", "wait_writable", "ready?"];
const ADDRESSES: [&str; 2] = ["addr", "peeraddr"];
/// In bytes.
const LONGEST_END: usize = 5;
const MOST_ENDS: usize = 3;

impl Callers<'_> {
    /// What the call gives, with a reply and with none.
    pub(super) fn stream(&self, name: &str, owner: &str, method: &str) -> Vec<Expr> {
        let replying = |reply: &str| named(name, self.replying(name, named(REPLY, Expr::str(reply))));
        ["OK\r\n", ""].map(|reply| self.given(owner, method, replying(reply))).into()
    }

    /// A real stream over the reply, so that reading comes to an end. What is written to it is only recorded.
    /// It goes by what the whole project sends, as one method may open it and another use it.
    fn replying(&self, name: &str, reply: Expr) -> Expr {
        let is_sent = |message: &&str| self.knowledge.messages.contains(*message);
        let answers = (SETTINGS.into_iter().map(|it| (it, Expr::Int(0))))
            .chain(WAITS.map(|it| (it, Expr::Bool(true))))
            .chain(ADDRESSES.map(|it| (it, address())))
            .filter(|(message, _)| is_sent(message) && name == "socket");
        let host = answers.rev().fold(Host::below("StringIO"), |host, (message, answer)| {
            host.with_method(message, !ADDRESSES.contains(&message), answer)
        });
        let class = if host.body.is_empty() { Expr::constant("StringIO") } else { host.definition() };
        let stream = class.send("new", [reply]);
        // One over a frozen text has no end for writing.
        let stream = if is_sent(&"close_write") { stubbed(stream, name, "close_write", Expr::Nil) } else { stream };
        // `puts` would hand `write` its line and the newline apart.
        let stream = if is_sent(&"puts") { stubbed(stream, name, "puts", Expr::Nil) } else { stream };
        if WRITERS.iter().any(is_sent) { stubbed(stream, name, "write", measuring()) } else { stream }
    }

    pub(super) fn listener(&self, owner: &str, method: &str) -> Expr {
        let address = self.knowledge.messages.contains("addr").then(|| ("addr", address()));
        self.given(owner, method, named("listener", double(owner, address)))
    }
}

impl Inventor<'_> {
    /// Where the code takes a stream that it is given for a socket: it writes to one that it reads, or sets it up.
    pub(in crate::search::invent) fn with_socket(&self, program: &Program, error: &Raised) -> Vec<Program> {
        let is_of_sockets = |name: &str| [&SETTINGS[..], &WAITS, &ADDRESSES].concat().contains(&name);
        let is_wanted = error.missing.as_deref().is_some_and(is_of_sockets)
            || error.message.literal() == Some(Expr::str("not opened for writing"));
        let callers = Callers { knowledge: self.knowledge, methods: Vec::new() };
        let parts = program.parts();
        let is_bare = |stream: &Expr| parts.iter().all(|it| *it == stream || untapped(it) != stream);
        let as_socket = |(at, part): (usize, &&Expr)| {
            let made = part.call().filter(|call| call.receiver == Some(Expr::constant("StringIO")) && is_bare(part))?;
            let reply = made.args.first().map_or(Expr::str("OK\r\n"), |arg| arg.value.clone());
            Some(program.with_part(at, callers.replying("socket", reply)))
        };
        parts.iter().enumerate().filter(|_| is_wanted).filter_map(as_socket).collect()
    }

    /// For a program that does not end: its input goes on with each short text that the code may be waiting for.
    pub fn with_input_ended(&self, program: &Program) -> Vec<Program> {
        let literals = self.focus.iter().flat_map(|method| &self.knowledge.literals[*method]).filter_map(Expr::text);
        let ends = literals.filter(|text| text.len() <= LONGEST_END && text.ends_with(['\n', '\r', '\0']));
        let reads_lines = self.focus.iter().any(|method| self.knowledge.reads_lines(*method));
        let (stream, mut found) = (Expr::constant("StringIO"), Vec::new());
        for end in ends.chain(["\n"]).unique().take(MOST_ENDS) {
            for (at, part) in program.parts().into_iter().enumerate() {
                let Some(made) = part.call().filter(|call| call.receiver.as_ref() == Some(&stream)) else { continue };
                let start = made.args.first().map_or(Some("hello"), |arg| arg.value.text());
                let gap = if reads_lines && !end.trim().is_empty() { "\n" } else { "" };
                let longer = start.map(|start| stream.clone().send("new", [Expr::Str(format!("{start}{gap}{end}"))]));
                found.extend(longer.map(|longer| program.with_part(at, longer)));
            }
            for (at, stub) in program.stubs.iter().enumerate() {
                if stub.is_reader() && matches!(&stub.answer, Expr::Str(key) if key != end) && stub.name != "`" {
                    found.push(program.with_stub_giving(at, in_turn(stub.answer.clone(), Expr::str(end))));
                }
            }
        }
        found
    }
}

fn address() -> Expr {
    Expr::Array(vec![Expr::str("AF_INET"), Expr::Int(8080), Expr::str("localhost"), Expr::str("127.0.0.1")])
}

/// One entry of what a name resolves to: the address, then its family, its type and its protocol.
pub(super) fn resolved() -> Expr {
    Expr::Array(address().children().into_iter().cloned().chain([2, 1, 6].map(Expr::Int)).collect())
}
