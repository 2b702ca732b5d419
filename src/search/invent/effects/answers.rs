//! What a stub may answer: the usual thing first.

use super::{Callers, streams, surroundings};
use crate::code::Expr;
use crate::ruby::{self, Node};
use crate::search::invent::stand_ins::verified;
use crate::search::stubs::{named, stubbed, yielding};
use serde_json::{Map, Value, json};

/// Above any id that a system gives out, should the code come to signal it.
const NO_PROCESS: i64 = 9_999_999;
pub(super) const REQUESTS: [&str; 7] = ["request", "get", "post", "put", "patch", "delete", "head"];
const OLD_REQUESTS: [&str; 5] = ["request_get", "request_post", "send_request", "get2", "post2"];
/// Variables that hold what the caller gave, and not what a server sent.
const OPTIONS: [&str; 9] = ["options", "opts", "params", "args", "config", "settings", "headers", "header", "env"];
const HTTP_SETTINGS: [&str; 5] = ["use_ssl=", "verify_mode=", "open_timeout=", "read_timeout=", "write_timeout="];
/// A code, the end of the name of Ruby's class for it, and its reason.
type Status = (i64, &'static str, &'static str);
const FAILURES: [Status; 2] = [(404, "NotFound", "Not Found"), (500, "InternalServerError", "Internal Server Error")];
const STATUSES: [Status; 13] = [
    (201, "Created", "Created"),
    (202, "Accepted", "Accepted"),
    (204, "NoContent", "No Content"),
    (301, "MovedPermanently", "Moved Permanently"),
    (302, "Found", "Found"),
    (304, "NotModified", "Not Modified"),
    (400, "BadRequest", "Bad Request"),
    (401, "Unauthorized", "Unauthorized"),
    (403, "Forbidden", "Forbidden"),
    (409, "Conflict", "Conflict"),
    (422, "UnprocessableEntity", "Unprocessable Entity"),
    (429, "TooManyRequests", "Too Many Requests"),
    (503, "ServiceUnavailable", "Service Unavailable"),
];
const SYSTEM: [(&str, &str); 5] =
    [("sysname", "Linux"), ("nodename", "web-1"), ("release", "6.1.0"), ("version", "1"), ("machine", "x86_64")];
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
            (_, "`" | "gets" | "read" | "readline") => vec![Expr::str("yes\n"), Expr::Nil],
            ("Time", "now") | ("Date", "today") => surroundings::moments(owner),
            ("Open3", "capture2" | "capture2e" | "capture3") => [true, false].map(|ok| captured(name, ok)).into(),
            ("Net::HTTP", "get") => refused(self.around(owner).bodies().into_iter().map(Expr::Str).collect()),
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
            ("Thread", _) => self.threads(),
            ("Timeout", _) => failing(vec![yielding(Vec::new(), None)], "Timeout::Error"),
            ("Dir", "chdir") if self.calls_on(owner).iter().any(|call| call.name == name && call.block.is_some()) => {
                failing(vec![yielding(Vec::new(), None)], "Errno::ENOENT")
            }
            (_, "spawn" | "wait" | "waitpid") => vec![Expr::Int(NO_PROCESS)],
            (_, "kill") => failing(vec![Expr::Int(1)], "Errno::ESRCH"),
            ("File", "open" | "new") => {
                failing(vec![self.given(owner, name, self.stand_in("file", owner, &WRITING))], "Errno::EACCES")
            }
            ("File" | "FileUtils" | "Dir", _) => failing(failing(vec![Expr::Nil], "Errno::EACCES"), "Errno::ENOENT"),
            _ => vec![Expr::Nil],
        }
    }

    fn sends(&self, name: &str) -> bool {
        self.calls().iter().any(|call| call.name == name)
    }

    /// Whether it is some library that speaks to `Net::HTTP`, and so reads the response in ways that do not show.
    fn is_through_library(&self) -> bool {
        self.calls_on("Net::HTTP").is_empty()
    }

    /// Yielded where the code gives a block, and else returned.
    pub(super) fn given(&self, owner: &str, name: &str, object: Expr) -> Expr {
        let has_block = self.calls_on(owner).iter().any(|call| call.name == name && call.block.is_some());
        if has_block { Expr::function("yield", [object]) } else { object }
    }

    /// A double that takes those of the messages that the code sends.
    fn stand_in(&self, name: &str, class: &str, messages: &[&str]) -> Expr {
        named(name, double(class, messages.iter().filter(|it| self.sends(it)).map(|it| (*it, Expr::Nil))))
    }

    fn connections(&self) -> Vec<Expr> {
        let connection = |response: Expr| {
            let requests = REQUESTS.into_iter().chain(OLD_REQUESTS).map(|name| (name, response.clone()));
            let settings = HTTP_SETTINGS.into_iter().map(|name| (name, Expr::Nil));
            let is_sent = |name: &str| match self.is_through_library() {
                true => name == "request",
                false => self.calls().iter().any(|call| call.name == name && !is_on_options(call)),
            };
            named("http", double("Net::HTTP", requests.chain(settings).filter(|(name, _)| is_sent(name))))
        };
        self.responses().into_iter().map(connection).collect()
    }

    /// Real ones, as code tells them apart by their class.
    fn responses(&self) -> Vec<Expr> {
        let response = |class: &str, code: &str, reason: &str, body: String| {
            let made = Expr::constant(&format!("Net::HTTP{class}")).send("new", ["1.1", code, reason].map(Expr::str));
            named(
                "response",
                if self.sends("body") || self.is_through_library() {
                    stubbed(made, "response", "body", Expr::Str(body))
                } else {
                    made
                },
            )
        };
        let failures =
            self.statuses().map(|(code, class, reason)| response(class, &code.to_string(), reason, "{}".into()));
        self.bodies().into_iter().map(|body| response("OK", "200", "OK", body)).chain(failures).collect()
    }

    /// Doubles of a library's own response, which answer what the code asks of them.
    pub(super) fn responses_of(&self, library: &str) -> Vec<Expr> {
        let response = |code: i64, body: String| {
            let parsed = serde_json::from_str(&body).map_or(Expr::Nil, |json| literal(&json));
            let status = if matches!(library, "Faraday" | "Excon") { "status" } else { "code" };
            let answers = [
                ("success?", Expr::Bool(code < 300)),
                ("headers", Expr::Hash(Vec::new())),
                ("body", Expr::Str(body)),
                ("parsed_response", parsed),
            ];
            let answers = answers.into_iter().filter(|(name, _)| self.sends(name));
            let answers = [(status, Expr::Int(code))].into_iter().chain(answers);
            named("response", double(&format!("{library}::Response"), answers))
        };
        let failures = self.statuses().map(|(code, ..)| response(code, "{}".into()));
        self.bodies().into_iter().map(|body| response(200, body)).chain(failures).collect()
    }

    /// Those other than 200: the usual failures, and any that the code names as a number, a text or a class.
    fn statuses(&self) -> impl Iterator<Item = Status> {
        let literals: Vec<&Expr> = self.methods.iter().flat_map(|id| &self.knowledge.literals[*id]).collect();
        let is_named = move |(code, class, _): &Status| {
            [Expr::Int(*code), Expr::Str(code.to_string()), Expr::Const(format!("Net::HTTP{class}"))]
                .iter()
                .any(|form| literals.contains(&form))
        };
        FAILURES.into_iter().chain(STATUSES.into_iter().filter(is_named))
    }

    /// JSON with the keys that the code reads: as texts, as numbers, and with none of them.
    fn bodies(&self) -> Vec<String> {
        let is_parser = |path: &str| path.to_lowercase().contains("json") || path.trim_start_matches("::") == "Oj";
        let parses = self.calls().iter().any(|call| call.receiver.iter().filter_map(Node::constant).any(is_parser));
        if !parses && !self.is_through_library() {
            return vec!["hello".into()];
        }
        let paths: Vec<Vec<&str>> = self.calls().into_iter().filter_map(keys_read).collect();
        let texts = self.methods.iter().flat_map(|id| &self.knowledge.literals[*id]).filter_map(Expr::text);
        let compared = texts.filter(|text| crate::code::is_identifier(text) && !paths.concat().contains(text)).take(2);
        let leaves = [json!(5), json!("example")].into_iter().chain(compared.map(|text| json!(text)));
        let mut bodies: Vec<String> =
            leaves.map(|leaf| document(&paths, &leaf).to_string()).chain(["{}".into()]).collect();
        bodies.dedup();
        bodies
    }
}

fn is_on_options(call: &ruby::Call) -> bool {
    let variable = call.receiver.as_ref().and_then(Node::variable);
    variable.is_some_and(|name| OPTIONS.contains(&name.trim_start_matches('@')))
}

/// `a['b'].fetch('c')` reads `b`, then `c`.
fn keys_read(call: &ruby::Call) -> Option<Vec<&str>> {
    let receiver = call.receiver.as_ref().filter(|receiver| receiver.constant().is_none() && !is_on_options(call))?;
    let own = match call.name.as_str() {
        "[]" | "fetch" | "key?" => vec![call.args.first()?.text()?],
        "dig" => call.args.iter().map(Node::text).collect::<Option<_>>()?,
        _ => return None,
    };
    Some([receiver.call().and_then(keys_read).unwrap_or_default(), own].concat())
}

fn document(paths: &[Vec<&str>], leaf: &Value) -> Value {
    let member = |key: &str| {
        let below = paths.iter().filter(|path| path.len() > 1 && path[0] == key).map(|path| path[1..].to_vec());
        let below: Vec<_> = below.collect();
        (key.to_owned(), if below.is_empty() { leaf.clone() } else { document(&below, leaf) })
    };
    Value::Object(paths.iter().filter_map(|path| path.first().copied()).map(member).collect::<Map<_, _>>())
}

fn captured(name: &str, succeeds: bool) -> Expr {
    let status = [("success?", Expr::Bool(succeeds)), ("exitstatus", Expr::Int(i64::from(!succeeds)))];
    let output = Expr::str(if succeeds { "yes\n" } else { "" });
    let errors = (name == "capture3").then(|| Expr::str(if succeeds { "" } else { "it failed" }));
    Expr::Array(
        [output].into_iter().chain(errors).chain([named("status", double("Process::Status", status))]).collect(),
    )
}

/// Of what a document of ours holds.
fn literal(json: &Value) -> Expr {
    match json {
        Value::Object(pairs) => Expr::Hash(pairs.iter().map(|(key, value)| (Expr::str(key), literal(value))).collect()),
        Value::String(text) => Expr::str(text),
        _ => json.as_i64().map_or(Expr::Nil, Expr::Int),
    }
}

pub(super) fn double<'a>(class: &str, answers: impl IntoIterator<Item = (&'a str, Expr)>) -> Expr {
    verified(class, answers.into_iter().map(|(name, value)| (Expr::sym(name), value)).collect())
}
