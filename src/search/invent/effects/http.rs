//! What a server may answer: the statuses that the code tells apart, and bodies with what it reads.

use super::Callers;
use super::answers::double;
use super::callbacks::{parameters_of, with_yielded_named};
use crate::code::Expr;
use crate::ruby::{self, Node};
use crate::search::invent::documents::{all_that_is_read, data_of, parsed_json};
use crate::search::knowledge::{Format, Sort};
use crate::search::stubs::{named, stubbed, yielding};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

pub(super) const REQUESTS: [&str; 7] = ["request", "get", "post", "put", "patch", "delete", "head"];
const OLD_REQUESTS: [&str; 5] = ["request_get", "request_post", "send_request", "get2", "post2"];
/// Variables that hold what the caller gave, and not what a server sent.
const OPTIONS: [&str; 9] = ["options", "opts", "params", "args", "config", "settings", "headers", "header", "env"];
const RESPONSES: [&str; 4] = ["response", "resp", "res", "reply"];
const HTTP_SETTINGS: [&str; 5] = ["use_ssl=", "verify_mode=", "open_timeout=", "read_timeout=", "write_timeout="];
/// A code, the end of the name of Ruby's class for it, and its reason.
type Status = (i64, &'static str, &'static str);
const FAILURES: [Status; 2] = [(404, "NotFound", "Not Found"), (500, "InternalServerError", "Internal Server Error")];
const REDIRECTION: i64 = 302;
const STATUSES: [Status; 26] = [
    (201, "Created", "Created"),
    (202, "Accepted", "Accepted"),
    (204, "NoContent", "No Content"),
    (301, "MovedPermanently", "Moved Permanently"),
    (302, "Found", "Found"),
    (303, "SeeOther", "See Other"),
    (304, "NotModified", "Not Modified"),
    (307, "TemporaryRedirect", "Temporary Redirect"),
    (400, "BadRequest", "Bad Request"),
    (401, "Unauthorized", "Unauthorized"),
    (402, "PaymentRequired", "Payment Required"),
    (403, "Forbidden", "Forbidden"),
    (405, "MethodNotAllowed", "Method Not Allowed"),
    (406, "NotAcceptable", "Not Acceptable"),
    (408, "RequestTimeout", "Request Timeout"),
    (409, "Conflict", "Conflict"),
    (410, "Gone", "Gone"),
    (412, "PreconditionFailed", "Precondition Failed"),
    (413, "PayloadTooLarge", "Payload Too Large"),
    (415, "UnsupportedMediaType", "Unsupported Media Type"),
    (422, "UnprocessableEntity", "Unprocessable Entity"),
    (429, "TooManyRequests", "Too Many Requests"),
    (501, "NotImplemented", "Not Implemented"),
    (502, "BadGateway", "Bad Gateway"),
    (503, "ServiceUnavailable", "Service Unavailable"),
    (504, "GatewayTimeout", "Gateway Timeout"),
];

/// The classes that stand for many, each with the code of its most usual member.
const FAMILIES: [(&str, i64); 5] =
    [("Response", 200), ("Success", 200), ("Redirection", REDIRECTION), ("ClientError", 404), ("ServerError", 500)];

/// A response that is of this class of `Net::HTTP`'s.
pub fn response_named(class: &str) -> Option<Expr> {
    let name = class.strip_prefix("Net::HTTP")?;
    let usual = FAMILIES.into_iter().find(|(family, _)| *family == name).map(|(_, code)| code);
    let mut statuses = [(200, "OK", "OK")].into_iter().chain(FAILURES).chain(STATUSES);
    let (code, class, reason) = statuses.find(|(code, own, _)| *own == name || Some(*code) == usual)?;
    Some(bare_response(class, &code.to_string(), reason))
}

fn bare_response(class: &str, code: &str, reason: &str) -> Expr {
    Expr::constant(&format!("Net::HTTP{class}")).send("new", ["1.1", code, reason].map(Expr::str))
}

/// Whether it builds one whose version, code or reason does not go with its class.
pub fn is_odd_response(value: &Expr) -> bool {
    let made = value.call().filter(|call| call.name == "new").and_then(|call| call.receiver.as_ref());
    matches!(made, Some(Expr::Const(class)) if response_named(class).is_some_and(|usual| usual != *value))
}

impl Callers<'_> {
    /// Whether it is some library that speaks to `Net::HTTP`, and so reads the response in ways that do not show.
    fn is_through_library(&self) -> bool {
        self.calls_on("Net::HTTP").is_empty()
    }

    pub(super) fn connections(&self) -> Vec<Expr> {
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
    pub(super) fn responses(&self) -> Vec<Expr> {
        let response = |class: &str, code: &str, reason: &str, body: Expr| {
            let made = bare_response(class, code, reason);
            let is_read = self.sends("body") || self.is_through_library();
            let made = if is_read { stubbed(made, "response", "body", body.clone()) } else { made };
            let made = match self.calls().iter().find(|call| call.name == "read_body") {
                Some(call) if call.block.is_some() => {
                    let streaming = stubbed(made, "response", "read_body", yielding(vec![body], None));
                    with_yielded_named(streaming, &parameters_of(call))
                }
                Some(_) => stubbed(made, "response", "read_body", body),
                None => made,
            };
            let headers = self.header_read(code.starts_with('3')).into_iter().filter(|_| code < "400" || code == "429");
            named("response", headers.fold(made, |made, value| stubbed(made, "response", "[]", value)))
        };
        let failures =
            self.statuses().map(|(code, class, reason)| response(class, &code.to_string(), reason, Expr::str("{}")));
        let complaint = self.complaint().map(|body| response("BadRequest", "400", "Bad Request", body));
        let successes = self.bodies().into_iter().map(|body| response("OK", "200", "OK", body));
        successes.chain(failures).chain(complaint).collect()
    }

    /// A value for the header, where the code asks a response for just one, or a redirection for its target.
    fn header_read(&self, is_redirection: bool) -> Option<Expr> {
        let asked = self
            .calls()
            .into_iter()
            .filter(|call| call.name == "[]" && is_on_response(call))
            .filter_map(|call| call.args.first()?.text());
        let asked = asked.map(str::to_lowercase).filter(|name| !is_redirection || name == "location");
        match Vec::from_iter(asked.collect::<BTreeSet<_>>()).as_slice() {
            [name] => Some(Expr::str(match name.as_str() {
                "location" => "https://example.com/moved",
                "content-type" => "application/json",
                _ => "12",
            })),
            _ => None,
        }
    }

    /// Doubles of a library's own response, which answer what the code asks of them.
    pub(super) fn responses_of(&self, library: &str) -> Vec<Expr> {
        let reads_headers = self.calls().into_iter().any(|call| call.name == "headers" && is_on_response(call));
        let response = |code: i64, body: Expr| {
            let parsed = body.text().and_then(parsed_json);
            let parsed = data_of(&body).cloned().or(parsed).unwrap_or(Expr::Nil);
            let status = if matches!(library, "Faraday" | "Excon") { "status" } else { "code" };
            let answers = [
                ("success?", Expr::Bool(code < 300)),
                ("headers", self.read_from("headers").filter(|_| reads_headers).unwrap_or(Expr::Hash(Vec::new()))),
                ("body", if self.read_from("body").is_some() { parsed.clone() } else { body }),
                ("parsed_response", parsed),
            ];
            let answers = answers.into_iter().filter(|(name, _)| self.sends(name));
            let answers = [(status, Expr::Int(code))].into_iter().chain(answers);
            named("response", double(&format!("{library}::Response"), answers))
        };
        let failures = self.statuses().map(|(code, ..)| response(code, Expr::str("{}")));
        let complaint = self.complaint().map(|body| response(400, body));
        self.bodies().into_iter().map(|body| response(200, body)).chain(failures).chain(complaint).collect()
    }

    /// What a message must answer, where the library has already parsed that.
    fn read_from(&self, message: &str) -> Option<Expr> {
        let shape = self.knowledge.answer(None, message);
        let is_text = shape.sorts.first().is_some_and(|(sort, _)| *sort == Sort::named("String"));
        let is_parsed_here = message == "body" && self.methods.iter().any(|id| self.knowledge.document(*id).is_some());
        let is_data = self.sends(message) && !is_text && !is_parsed_here;
        all_that_is_read(self.knowledge, &shape).filter(|_| is_data)
    }

    /// One that the search can change, with all that the code reads from it.
    fn document(&self) -> Option<Expr> {
        let parsed = self.methods.iter().filter_map(|id| self.knowledge.document(*id));
        let parsed = parsed.filter(|(format, _)| matches!(format, Format::Json));
        let mut read = parsed.filter_map(|(_, shape)| all_that_is_read(self.knowledge, &shape));
        let data = read.next().or_else(|| self.read_from("parsed_response")).or_else(|| self.read_from("body"))?;
        Some(Format::Json.written(data))
    }

    /// The body of a failure, where the code reads what went wrong from it.
    fn complaint(&self) -> Option<Expr> {
        let mut document = self.document()?;
        let Expr::Hash(pairs) = document.children_mut().pop()? else { return None };
        pairs.retain(|(key, _)| key.text().is_some_and(|key| key.starts_with("error") || key == "message"));
        (!pairs.is_empty()).then_some(document)
    }

    /// Those other than 200: the usual failures, and any that the code names as a number, a text or a class.
    fn statuses(&self) -> impl Iterator<Item = Status> {
        let literals: Vec<&Expr> = self.methods.iter().flat_map(|id| &self.knowledge.literals[*id]).collect();
        let bodies = || self.methods.iter().filter_map(|id| self.knowledge.index.methods[*id].body());
        let names = move |code: i64, class: &str| {
            let is_it =
                |node: &Node| node.constant().and_then(|it| it.rsplit_once("HTTP")).is_some_and(|it| it.1 == class);
            [Expr::Int(code), Expr::Str(code.to_string())].iter().any(|form| literals.contains(&form))
                || bodies().any(|body| body.any(&is_it))
        };
        let is_named =
            move |(code, class, _): &Status| names(*code, class) || *code == REDIRECTION && names(300, "Redirection");
        FAILURES.into_iter().chain(STATUSES.into_iter().filter(is_named))
    }

    /// JSON with the keys that the code reads: as texts, as numbers, and with none of them.
    pub(super) fn bodies(&self) -> Vec<Expr> {
        if let Some(document) = self.document() {
            let is_list = matches!(data_of(&document), Some(Expr::Array(_)));
            return vec![document, Expr::str(if is_list { "[]" } else { "{}" })];
        }
        let is_parser = |path: &str| path.to_lowercase().contains("json") || path.trim_start_matches("::") == "Oj";
        let parses = self.calls().iter().any(|call| call.receiver.iter().filter_map(Node::constant).any(is_parser));
        if !parses && !self.is_through_library() {
            return vec![Expr::str("hello")];
        }
        let paths: Vec<Vec<&str>> = self.calls().into_iter().filter_map(keys_read).collect();
        let texts = self.methods.iter().flat_map(|id| &self.knowledge.literals[*id]).filter_map(Expr::text);
        let compared = texts.filter(|text| crate::code::is_identifier(text) && !paths.concat().contains(text)).take(2);
        let leaves = [json!(5), json!("example")].into_iter().chain(compared.map(|text| json!(text)));
        let mut bodies: Vec<String> =
            leaves.map(|leaf| document(&paths, &leaf).to_string()).chain(["{}".into()]).collect();
        bodies.dedup();
        bodies.into_iter().map(Expr::Str).collect()
    }
}

fn is_on_response(call: &ruby::Call) -> bool {
    call.receiver
        .as_ref()
        .and_then(Node::variable)
        .is_some_and(|name| RESPONSES.contains(&name.trim_start_matches('@')))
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
