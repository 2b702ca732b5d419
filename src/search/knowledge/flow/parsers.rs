//! Texts that Ruby's own parsers accept, or that the search goes on to encode for them.

use super::is_among;
use crate::code::Expr;
use crate::ruby::Call;

/// The classes, their methods, and the texts. No moment is within a day of the one at which a spec stops the clock.
const ACCEPTED: [(&str, &str, &[&str]); 10] = [
    (
        "URI",
        "parse",
        &[
            "https://example.com/docs?page=2",
            "http://example.com:8080/docs#intro",
            "https://example.com:8443/",
            "https://ada@example.com/",
            "https://example.com/#intro",
            "/docs",
        ],
    ),
    ("Zlib Zlib::Inflate", "gunzip inflate", &["hello world"]),
    (
        "Time DateTime",
        "parse iso8601 xmlschema rfc3339",
        &["2024-05-13T09:30:00Z", "2023-01-07T18:00:00Z", "2025-12-27T06:00:00Z"],
    ),
    ("Time DateTime", "httpdate", &["Mon, 13 May 2024 09:30:00 GMT", "Sat, 27 Dec 2025 06:00:00 GMT"]),
    ("Time DateTime", "rfc2822 rfc822", &["Mon, 13 May 2024 09:30:00 +0000", "Sat, 27 Dec 2025 06:00:00 +0000"]),
    ("Date", "parse iso8601", &["2024-05-13", "2024-05-18", "2024-12-27", "2023-01-31"]),
    ("IPAddr", "new", &["192.0.2.7", "127.0.0.1", "10.0.0.5", "2001:db8::1", "192.168.0.0/24"]),
    ("Gem::Version", "new create", &["1.2.3", "2.0.0", "1.0.0.beta"]),
    ("Gem::Requirement", "new create", &["~> 1.2", ">= 2.0"]),
    ("CGI URI Rack::Utils", "parse_query parse_nested_query decode_www_form", &["page=2", "page=2&sort=name"]),
];

/// For the call's first argument.
pub fn accepted(call: &Call) -> Vec<Expr> {
    let class = call.receiver.as_ref().map(|it| it.constant().unwrap_or_default().trim_start_matches("::"));
    let (class, name) = match (class, call.name.as_str()) {
        (None, "URI") => ("URI", "parse"),
        (Some("CGI"), "parse") => ("CGI", "parse_query"),
        (class, name) => (class.unwrap_or_default(), name),
    };
    let known = ACCEPTED.iter().find(|(classes, names, _)| is_among(classes, class) && is_among(names, name));
    known.map(|(.., texts)| texts.iter().map(|text| Expr::str(text)).collect()).unwrap_or_default()
}
