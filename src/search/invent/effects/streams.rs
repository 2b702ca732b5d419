//! Stand-ins for sockets, pipes and threads.

use super::Callers;
use super::answers::double;
use crate::code::Expr;
use crate::search::host::Host;
use crate::search::stub_inputs::REPLY;
use crate::search::stubs::{measuring, named, stubbed, yielding};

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

impl Callers<'_> {
    /// A real stream over the reply, so that reading comes to an end. What is written to it is only recorded.
    /// It goes by what the whole project sends, as one method may open it and another use it.
    pub(super) fn stream(&self, name: &str, owner: &str, method: &str) -> Vec<Expr> {
        let is_sent = |message: &&str| self.knowledge.messages.contains(*message);
        let answers = (SETTINGS.into_iter().map(|it| (it, Expr::Int(0))))
            .chain(WAITS.map(|it| (it, Expr::Bool(true))))
            .chain(ADDRESSES.map(|it| (it, address())))
            .filter(|(message, _)| is_sent(message) && name == "socket");
        let host = answers.rev().fold(Host::below("StringIO"), |host, (message, answer)| {
            host.with_method(message, !ADDRESSES.contains(&message), answer)
        });
        let class = if host.body.is_empty() { Expr::constant("StringIO") } else { host.definition() };
        let replying = |reply: &str| {
            let stream = class.clone().send("new", [named(REPLY, Expr::str(reply))]);
            // `puts` would hand `write` its line and the newline apart.
            let stream = if is_sent(&"puts") { stubbed(stream, name, "puts", Expr::Nil) } else { stream };
            let stream = if WRITERS.iter().any(is_sent) { stubbed(stream, name, "write", measuring()) } else { stream };
            self.given(owner, method, named(name, stream))
        };
        ["OK\r\n", ""].map(replying).into()
    }

    pub(super) fn listener(&self, owner: &str, method: &str) -> Expr {
        let address = self.knowledge.messages.contains("addr").then(|| ("addr", address()));
        self.given(owner, method, named("listener", double(owner, address)))
    }

    /// One that runs its block at once, and one that never does.
    pub(super) fn threads(&self) -> Vec<Expr> {
        let thread = named("thread", double("Thread", []));
        vec![yielding(Vec::new(), Some(thread.clone())), thread]
    }
}

fn address() -> Expr {
    Expr::Array(vec![Expr::str("AF_INET"), Expr::Int(8080), Expr::str("localhost"), Expr::str("127.0.0.1")])
}

/// One entry of what a name resolves to: the address, then its family, its type and its protocol.
pub(super) fn resolved() -> Expr {
    Expr::Array(address().children().into_iter().cloned().chain([2, 1, 6].map(Expr::Int)).collect())
}
