//! What a stub may answer: the usual thing first.

use super::{Callers, processes, streams, surroundings};
use crate::code::Expr;
use crate::search::dice::Dice;
use crate::search::invent::Inventor;
use crate::search::invent::documents::all_that_is_read;
use crate::search::invent::stand_ins::{usual_answer, verified};
use crate::search::knowledge::{Sort, plausible};
use crate::search::pool::Pool;
use crate::search::stubs::{named, yielding};

const SYSTEM: [(&str, &str); 5] =
    [("sysname", "Linux"), ("nodename", "web-1"), ("release", "6.1.0"), ("version", "1"), ("machine", "x86_64")];
/// The number of the signal that Ctrl-C sends.
const INTERRUPT: i64 = 2;
const MAILING: [&str; 3] = ["send_message", "send_mail", "sendmail"];
const WRITING: [&str; 7] = ["puts", "write", "print", "<<", "flush", "flock", "close"];

impl Callers<'_> {
    /// What the rules say that a method answers.
    pub(super) fn ruled(&self, class: &str, method: &str, on_class: bool) -> Option<Vec<Expr>> {
        let mut stubs = self.knowledge.rules.stubs().into_iter();
        let stub = stubs.find(|stub| stub.class == class && stub.method == method && stub.on_class == on_class)?;
        Some(stub.answers.into_iter().map(Expr::Raw).collect())
    }

    /// The other ruled methods of a class that are called, each with its first answer.
    pub(super) fn other_ruled(&self, class: &str, method: &str) -> impl Iterator<Item = (String, Expr)> {
        let is_wanted = move |stub: &crate::rules::Stub| {
            stub.class == class && !stub.on_class && stub.method != method && self.sends(&stub.method)
        };
        let stubs = self.knowledge.rules.stubs().into_iter().filter(is_wanted);
        stubs.map(|mut stub| (stub.method, Expr::Raw(stub.answers.swap_remove(0))))
    }

    pub(super) fn answers(&self, owner: &str, name: &str) -> Vec<Expr> {
        if let Some(ruled) = self.ruled(owner, name, true) {
            return ruled;
        }
        if let Some(answers) = self.looked_up(owner, name) {
            return answers;
        }
        let failing = |mut answers: Vec<Expr>, error: &str| {
            answers.push(Expr::function("raise", [Expr::constant(error)]));
            answers
        };
        let refused = |answers| failing(answers, "Errno::ECONNREFUSED");
        match (owner, name) {
            // Were the code to change, these could still end the process or replace it.
            (_, "exit!" | "exec" | "fork" | "daemon" | "syscall") => Vec::new(),
            ("Socket", "gethostname") => vec![Expr::str("web-1")],
            ("Dir", "home") => vec![Expr::str("/home/ada")],
            ("Etc", "getlogin") => vec![Expr::str("ada")],
            ("Etc", "uname") => vec![Expr::Hash(SYSTEM.map(|(key, value)| (Expr::sym(key), Expr::str(value))).into())],
            ("Socket", "getifaddrs" | "ip_address_list") => failing(vec![Expr::Array(Vec::new())], "Errno::EACCES"),
            ("Etc", "nprocessors") => vec![Expr::Int(4)],
            (_, "system") => vec![Expr::Bool(true), Expr::Bool(false)],
            (_, "getc" | "getch" | "readchar") => vec![Expr::str("y"), Expr::str("\n"), Expr::Nil],
            (_, "eof?") => vec![Expr::Bool(true), Expr::Bool(false)],
            (_, "`" | "gets" | "read" | "readline" | "getpass" | "noecho") => vec![Expr::str("yes\n"), Expr::Nil],
            ("Time" | "DateTime", "now") | ("Date", "today") => surroundings::moments(owner),
            ("Open3", "capture2" | "capture2e" | "capture3") => {
                [true, false].map(|ok| processes::captured(name, ok)).into()
            }
            ("Open3", "popen2" | "popen2e" | "popen3") => [true, false].map(|ok| self.pipes(name, ok)).into(),
            ("Net::HTTP", "get") => refused(self.around(owner).bodies()),
            ("Net::HTTP", "get_response" | "post" | "post_form") => refused(self.around(owner).responses()),
            ("Net::HTTP", "new") => self.around(owner).connections(),
            ("Net::HTTP", "start") => {
                refused(self.around(owner).connections().into_iter().map(|it| self.given(owner, name, it)).collect())
            }
            ("Net::SMTP", "new") => vec![self.stand_in("smtp", owner, &MAILING)],
            ("Net::SMTP", "start") => refused(vec![self.given(owner, name, self.stand_in("smtp", owner, &MAILING))]),
            ("TCPSocket" | "UNIXSocket" | "Socket", "new" | "open" | "tcp" | "unix") => {
                refused(self.stream("socket", owner, name))
            }
            ("UDPSocket", _) => refused(vec![self.given(owner, name, named("socket", double(owner, [])))]),
            ("TCPServer" | "UNIXServer", _) => failing(vec![self.listener(owner, name)], "Errno::EADDRINUSE"),
            ("Socket", "getaddrinfo") => failing(vec![Expr::Array(vec![streams::resolved()])], "SocketError"),
            ("Socket", _) => refused(vec![Expr::Nil]),
            ("IO", "popen") => failing(self.stream("pipe", owner, name), "Errno::ENOENT"),
            (_, "select") => vec![Expr::Array(vec![Expr::Array(Vec::new()); 3]), Expr::Nil],
            (_, "trap" | "at_exit" | "next_tick") | ("EventMachine", "run") => self.handled(name, Expr::Nil),
            (_, "add_timer" | "add_periodic_timer") => self.handled(name, Expr::Int(1)),
            ("Thread", _) => self.threads(name),
            ("Timeout", _) => failing(vec![yielding(Vec::new(), None)], "Timeout::Error"),
            ("Dir", "chdir") if self.calls_on(owner).iter().any(|call| call.name == name && call.block.is_some()) => {
                failing(vec![yielding(Vec::new(), None)], "Errno::ENOENT")
            }
            (_, "spawn" | "wait" | "waitpid") => vec![Expr::Int(processes::NO_PROCESS)],
            (_, "kill") => failing(vec![Expr::Int(1)], "Errno::ESRCH"),
            ("File", "open" | "new") => {
                failing(vec![self.given(owner, name, self.stand_in("file", owner, &WRITING))], "Errno::EACCES")
            }
            ("File" | "FileUtils" | "Dir", _) => failing(failing(vec![Expr::Nil], "Errno::EACCES"), "Errno::ENOENT"),
            _ => vec![Expr::Nil],
        }
    }

    /// What a library's client answers at first: what the name suggests, or else what the code goes on to read.
    pub(super) fn first_answer(&self, name: &str) -> Expr {
        let (knowledge, shape) = (self.knowledge, self.knowledge.answer(None, name));
        let is_fit = |class: &str| shape.methods.keys().all(|message| knowledge.answers(class, message));
        let is_suggested = match plausible(name).first().and_then(Sort::of) {
            Some(Sort::Of(class)) => is_fit(&class),
            other => other.is_some(),
        };
        let is_open = !name.ends_with('?') && !is_suggested;
        let Some(&method) = self.methods.first().filter(|_| is_open && !shape.is_unused()) else {
            return usual_answer(name);
        };
        let (pool, dice) = (&Pool::default(), &mut Dice::new(0, "plain"));
        let mut inventor = Inventor { knowledge, pool, dice, method, heat: 0, focus: self.methods.clone() };
        let data = all_that_is_read(knowledge, &shape).filter(|_| !shape.keys.is_empty() && is_fit("Hash"));
        let made = Some(data.unwrap_or_else(|| inventor.value(&shape, 1)));
        made.filter(|it| *it != Expr::Nil && it.text() != Some(name)).unwrap_or_else(|| usual_answer(name))
    }

    /// The result alone, and after the handler has run at once, as if its signal or its time had come.
    fn handled(&self, name: &str, result: Expr) -> Vec<Expr> {
        let handler = self.calls().into_iter().filter(|call| call.name == name).find_map(|it| it.literal_block());
        let given = handler.map(|(params, _)| params.iter().map(|_| Expr::Int(INTERRUPT)).collect());
        [result.clone()].into_iter().chain(given.map(|given| yielding(given, Some(result)))).collect()
    }

    pub(super) fn sends(&self, name: &str) -> bool {
        self.calls().iter().any(|call| call.name == name)
    }

    /// Outright, or as in `map(&:name)`.
    pub(super) fn sends_or_passes(&self, name: &str) -> bool {
        self.sends(name) || self.methods.iter().any(|method| self.knowledge.names_any(*method, &[name]))
    }

    /// Yielded where the code gives a block, and else returned.
    pub(super) fn given(&self, owner: &str, name: &str, object: Expr) -> Expr {
        let calls = self.calls_on(owner);
        // A library that starts a session for one request does so around a block.
        let is_for_library = calls.is_empty() && name == "start";
        let has_block = is_for_library || calls.iter().any(|call| call.name == name && call.block.is_some());
        if has_block { Expr::function("yield", [object]) } else { object }
    }

    /// A double that takes those of the messages that the code sends.
    fn stand_in(&self, name: &str, class: &str, messages: &[&str]) -> Expr {
        named(name, double(class, messages.iter().filter(|it| self.sends(it)).map(|it| (*it, Expr::Nil))))
    }
}

pub(super) fn double<'a>(class: &str, answers: impl IntoIterator<Item = (&'a str, Expr)>) -> Expr {
    verified(class, answers.into_iter().map(|(name, value)| (Expr::sym(name), value)).collect())
}
