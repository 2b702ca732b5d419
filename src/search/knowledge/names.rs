//! What a name suggests of its value.

use crate::code::{Block, Expr, Regex};
use crate::english;

/// Words, then the values that a person might give something so named. The first is the most usual.
const TEXTS: [(&str, &[&str]); 38] = [
    ("endpoint", &["https://api.example.com", "/docs/intro"]),
    (
        "url uri href link location referer referrer origin",
        &[
            "https://example.com/docs?page=2",
            "http://user:secret@www.example.com:8080/a/b?x=1#top",
            "/docs/intro",
            "mailto:ada@example.com",
        ],
    ),
    (
        "host hostname domain authority server site",
        &["example.com", "www.example.co.uk", "localhost:3000", "[::1]", "127.0.0.1"],
    ),
    ("scheme protocol proto", &["https", "http", "ftp"]),
    ("path route prefix", &["/docs/intro", "/", "docs/../intro.html"]),
    ("query qs querystring", &["page=2&sort=name", "tags[]=a&tags[]=b", "user[name]=Ada", "a"]),
    ("email mail recipient sender", &["ada@example.com"]),
    ("ip addr address", &["192.0.2.1", "127.0.0.1", "10.0.0.1, 192.0.2.1"]),
    ("verb", &["GET", "POST", "HEAD"]),
    ("mime mimetype accept", &["text/html", "application/json; charset=utf-8", "text/*;q=0.5, */*"]),
    ("encoding charset", &["utf-8", "gzip", "identity"]),
    ("currency", &["USD", "EUR", "JPY"]),
    ("locale language lang", &["en", "de"]),
    ("country region", &["US", "DE"]),
    ("file filename", &["notes.txt", "images/logo.png"]),
    ("ext extension", &[".txt", ".html"]),
    ("version", &["1.2.3", "2.0"]),
    ("password secret token", &["secret"]),
    ("user username login author owner", &["ada", "grace"]),
    ("phone mobile", &["415-555-0123", "+44 20 7946 0018"]),
    ("card", &["4242 4242 4242 4242"]),
    ("zip zipcode postcode", &["94107", "SW1A 1AA"]),
    ("city town", &["Lisbon", "Oslo"]),
    ("street", &["12 Main Street"]),
    ("sku", &["ABC-123", "XYZ-9"]),
    ("uuid guid", &["123e4567-e89b-42d3-a456-426614174000"]),
    ("name label", &["widget", "gadget"]),
    ("key field attribute attr property", &["color", "size"]),
    ("title subject", &["Weekly report"]),
    ("message msg reason description comment note", &["Something happened"]),
    ("json", &["{\"id\":1}", "[]"]),
    ("html xml", &["<p>Hello <b>world</b></p>"]),
    ("separator sep delimiter mark", &[",", ";"]),
    ("format fmt", &["%Y-%m-%d", "json"]),
    ("cookie", &["theme=dark", "a=1; b=2"]),
    ("since modified expires", &["Wed, 15 May 2024 12:00:00 GMT"]),
    ("word tag term id slug code", &["alpha", "beta"]),
    ("text string str input content body source line data value val markup", &["hello world", "Hello", "42"]),
];

const PEOPLE: [(&str, [&str; 2]); 3] =
    [("first name", ["Ada", "Grace"]), ("last name", ["Lovelace", "Hopper"]), ("full name", ["Ada Lovelace", "Ada"])];

const NUMBERS: [(&str, &[i64]); 12] = [
    ("amount delta step", &[30, 5]),
    ("price total subtotal balance cents cost sum fractional fee salary income budget distance", &[100, 30]),
    ("port", &[8080, 80, 443]),
    ("status", &[200, 404, 204, 304, 500]),
    ("year", &[2024, 99]),
    ("month", &[5, 12, 2]),
    ("day hour minute second seconds age days hours", &[10, 30]),
    ("index idx position pos offset i", &[1, 0]),
    ("count n num number quantity qty times level depth precision digits", &[3, 1]),
    ("size length len limit max width height capacity timeout bytes score points weight stock discount", &[10, 2]),
    ("min start", &[1]),
    ("rate ratio factor percent page attempt attempts retries", &[2]),
];

/// Whether a reader expects a text under the key, and would stumble over `true`.
pub fn wants_text(key: &Expr) -> bool {
    const WHOLE: [&str; 5] = ["name", "user", "uri", "path", "key"];
    const LAST: [&str; 9] = ["url", "endpoint", "host", "hostname", "email", "password", "secret", "token", "username"];
    const ORDERS: [&str; 13] =
        ["allow", "check", "has", "hide", "include", "is", "no", "only", "require", "show", "skip", "use", "verify"];
    let Expr::Sym(name) = key else { return false };
    let is_text = WHOLE.contains(&name.as_str()) || name.rsplit('_').next().is_some_and(|last| LAST.contains(&last));
    is_text && !name.split('_').any(|word| ORDERS.contains(&word))
}

/// Whether the value is a list that its name says it should be, and so is to stay one.
pub fn is_named_list(name: &str, value: &Expr) -> bool {
    matches!(value, Expr::Array(_)) && english::is_plural(name)
}

pub fn plausible(name: &str) -> Vec<Expr> {
    let words = english::words(name);
    let is_one_of = |list: &str, word: &str| list.split(' ').any(|item| item == word);
    let by_word = |word: &str| -> Vec<Expr> {
        let texts = TEXTS
            .iter()
            .filter(|(list, _)| is_one_of(list, word))
            .flat_map(|(_, texts)| texts.iter().map(|text| Expr::str(text)));
        let numbers = NUMBERS
            .iter()
            .filter(|(list, _)| is_one_of(list, word))
            .flat_map(|(_, numbers)| numbers.iter().copied().map(Expr::Int));
        let other = match word {
            "time" | "now" | "at" | "timestamp" => Expr::usual_moment("Time", "now"),
            "date" | "on" | "today" => Expr::usual_moment("Date", "today"),
            "options" | "opts" | "config" | "settings" | "env" | "attributes" | "attrs" => Some(Expr::Hash(Vec::new())),
            "params" | "hash" | "mapping" | "map" | "assigns" | "variables" => {
                Some(Expr::Hash(vec![(Expr::str("color"), Expr::str("red"))]))
            }
            "argv" => Some(Expr::Array(vec![Expr::str("notes.txt")])),
            "headers" => Some(Expr::Hash(vec![(Expr::str("Content-Type"), Expr::str("text/plain"))])),
            "io" | "stream" | "output" | "out" | "errors" => Some(Expr::constant("StringIO").send("new", [])),
            "scanner" => Some(Expr::constant("StringScanner").send("new", [Expr::str("hello world")])),
            "callback" | "handler" | "proc" | "block" | "callable" => {
                Some(Expr::Lambda(Block { params: vec!["*".into()], body: vec![Expr::sym("done")] }))
            }
            "error" | "exception" | "e" | "exc" => {
                Some(Expr::constant("RuntimeError").send("new", [Expr::str("boom")]))
            }
            "regexp" | "regex" => Some(Expr::Regex(Regex { source: "o".into(), flags: String::new() })),
            "range" => {
                Some(Expr::Range { low: Box::new(Expr::Int(1)), high: Box::new(Expr::Int(3)), exclusive: false })
            }
            "klass" | "class" => Some(Expr::constant("String")),
            "flag" | "enabled" | "force" | "strict" | "verbose" => Some(Expr::Bool(true)),
            _ => None,
        };
        texts.chain(numbers).chain(other).collect()
    };
    if ["method", "request method", "http method"].contains(&words.as_str()) {
        return by_word("verb");
    }
    if ["method name", "meth", "method sym", "method id", "selector"].iter().any(|name| words.ends_with(name)) {
        return ["to_s", "upcase", "size"].map(Expr::sym).into();
    }
    if ["base url", "base uri", "api url"].iter().any(|name| words.ends_with(name)) {
        return [by_word("endpoint"), by_word("url")].concat();
    }
    if let Some((_, names)) = PEOPLE.iter().find(|(whole, _)| words == *whole) {
        return names.map(Expr::str).into();
    }
    if words.ends_with("content type") || words.ends_with("media type") {
        return by_word("mime");
    }
    // `due_on` is a date, and `on_complete` is not.
    let telling = words.rsplit(' ').enumerate().filter(|(at, word)| *at == 0 || !matches!(*word, "on" | "at"));
    let mut found: Vec<Vec<Expr>> =
        telling.map(|(_, word)| by_word(word)).filter(|values| !values.is_empty()).collect();
    // In `host_name` and `query_string` the last word says little.
    if found.len() > 1 && ["name", "string", "value", "str", "code", "data"].iter().any(|vague| words.ends_with(vague))
    {
        found.remove(0);
    }
    found.into_iter().next().unwrap_or_default()
}
