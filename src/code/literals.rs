//! Numbers, strings, symbols and patterns as source, spelled as RuboCop's defaults want them.

use super::expr::{Expr, Regex};
use super::print::Quote;
use std::fmt::Write;

/// `name=`, and no operator such as `==`.
pub fn is_setter(name: &str) -> bool {
    name.strip_suffix('=').is_some_and(is_identifier)
}

pub fn is_identifier(text: &str) -> bool {
    text.chars().next().is_some_and(|first| !first.is_ascii_digit())
        && text.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
}

/// Whether it could name a class, as `Shop::Order` does.
pub fn is_constant_path(text: &str) -> bool {
    text.split("::").all(|part| part.starts_with(char::is_uppercase) && is_identifier(part))
}

/// Whether `text:` is a keyword.
pub fn is_label(text: &str) -> bool {
    is_identifier(text.strip_suffix(['?', '!']).unwrap_or(text))
}

pub fn integer(value: i64) -> String {
    grouped(&value.to_string())
}

pub fn float(value: f64) -> String {
    let text = format!("{value:?}");
    match text.split_once('.') {
        Some((whole, fraction)) => format!("{}.{fraction}", grouped(whole)),
        None => text,
    }
}

fn grouped(number: &str) -> String {
    let digits = number.trim_start_matches('-');
    if digits.len() < 5 {
        return number.to_owned();
    }
    let mut text = number[..number.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push('_');
        }
        text.push(digit);
    }
    text
}

fn is_invisible(c: char) -> bool {
    !(c.is_ascii_graphic()
        || c == ' '
        || c.is_alphanumeric()
        || matches!(c, '¡'..='¬' | '®'..='÷' | '‐'..='‧' | '₠'..='⃀' | '←'..='⏿'))
}

fn interpolates(text: &str) -> bool {
    ["#{", "#$", "#@"].iter().any(|opening| text.contains(opening))
}

pub fn string(text: &str, quote: Quote) -> String {
    let needs_double =
        text.contains('\'') || text.contains("#{") || text.contains("%{") || text.chars().any(is_invisible);
    let prefers_single = quote == Quote::Single || text.contains('"');
    if needs_double || !prefers_single {
        return format!("\"{}\"", escaped(text));
    }
    format!("'{}'", text.replace('\\', "\\\\"))
}

pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '#' if text.get(at..at + 2).is_some_and(interpolates) => out.push_str("\\#"),
            // RuboCop would take it for a format's token.
            '{' if text[..at].ends_with('%') => out.push_str("\\{"),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            '\r' => out.push_str("\\r"),
            '\x1b' => out.push_str("\\e"),
            _ if !is_invisible(c) => out.push(c),
            '\0'..='\u{ffff}' => drop(write!(out, "\\u{:04X}", c as u32)),
            _ => drop(write!(out, "\\u{{{:X}}}", c as u32)),
        }
    }
    out
}

pub fn bytes(bytes: &[u8], quote: Quote) -> String {
    let plain = |byte: u8| (byte.is_ascii_graphic() || byte == b' ') && !b"\"\\#".contains(&byte);
    if bytes.iter().copied().all(plain) {
        return string(&String::from_utf8_lossy(bytes), quote);
    }
    let spelled =
        bytes.iter().map(|byte| if plain(*byte) { char::from(*byte).to_string() } else { format!("\\x{byte:02X}") });
    format!("\"{}\"", spelled.collect::<String>())
}

pub fn symbol(text: &str, quote: Quote) -> String {
    const OPERATORS: &str = "+ - * / % ** == === != =~ !~ < <= > >= <=> << >> & | ^ ~ ! +@ -@ [] []= `";
    let plain = is_label(text)
        || text.strip_suffix('=').or(text.strip_prefix('@')).is_some_and(is_identifier)
        || OPERATORS.split(' ').any(|operator| operator == text);
    if plain { format!(":{text}") } else { format!(":{}", string(text, quote)) }
}

/// RuboCop objects to one in a literal, and a pattern without it would not be equal.
fn has_needless_escape(source: &str) -> bool {
    let (mut chars, mut in_class) = (source.chars(), false);
    while let Some(c) = chars.next() {
        match c {
            '[' | ']' => in_class = c == '[',
            '\\' => {
                let needed = if in_class { " \n[]^\\#-" } else { " \n[]^\\#.*+?{}()|$" };
                if chars.next().is_some_and(|next| !next.is_alphanumeric() && !needed.contains(next)) {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

/// `None` if it has to be built by a call.
pub fn regex(regex: &Regex) -> Option<String> {
    let Regex { source, flags } = regex;
    let dangling = (source.len() - source.trim_end_matches('\\').len()) % 2 == 1;
    let is_awkward = interpolates(source)
        || dangling
        || has_needless_escape(source)
        || source.chars().any(is_invisible)
        || source.contains('/') && source.contains(['{', '}']);
    (!is_awkward)
        .then(|| if source.contains('/') { format!("%r{{{source}}}{flags}") } else { format!("/{source}/{flags}") })
}

pub fn regex_call(regex: &Regex) -> Expr {
    let names = [('i', "Regexp::IGNORECASE"), ('m', "Regexp::MULTILINE"), ('x', "Regexp::EXTENDED")];
    let options: Vec<_> = names.iter().filter(|(flag, _)| regex.flags.contains(*flag)).map(|(_, name)| *name).collect();
    let options = (!options.is_empty()).then(|| Expr::Const(options.join(" | ")));
    Expr::constant("Regexp").send("new", [Expr::str(&regex.source)].into_iter().chain(options))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(string("#{raise} #@a #b \\", Quote::Single), r##""\#{raise} \#@a #b \\""##);
        assert_eq!(string("it's \"plain\"\n", Quote::Single), r#""it's \"plain\"\n""#);
        assert_eq!(string("\\", Quote::Single), r"'\\'");
        assert_eq!(string("#$0", Quote::Double), r##""\#$0""##);
        assert_eq!(string("%{a}", Quote::Single), r#""%\{a}""#);
        assert_eq!(bytes(b"\xFF\xD8#", Quote::Single), r#""\xFF\xD8\x23""#);
    }

    #[test]
    fn odd_symbols_are_quoted() {
        let printed = ["two words", "[]=", "", "9lives", "ok?"].map(|text| symbol(text, Quote::Single));
        assert_eq!(printed, [":'two words'", ":[]=", ":''", ":'9lives'", ":ok?"]);
    }

    #[test]
    fn numbers_are_grouped_from_five_digits() {
        assert_eq!([integer(1000), integer(-12345), float(-0.0), float(1e-20)], ["1000", "-12_345", "-0.0", "1e-20"]);
    }

    #[test]
    fn a_needless_escape_is_kept_in_a_string() {
        let printed = [r"a\.[\-]", r"a\=", r"[\.]"]
            .map(|it| Expr::Regex(Regex { source: it.into(), flags: String::new() }).to_string());
        assert_eq!(printed, [r"/a\.[\-]/", r"Regexp.new('a\\=')", r"Regexp.new('[\\.]')"]);
    }

    #[test]
    fn a_pattern_that_would_interpolate_is_built_from_a_string() {
        let pattern = Regex { source: "#{a}".into(), flags: "i".into() };
        assert_eq!(Expr::Regex(pattern).to_string(), r##"Regexp.new("\#{a}", Regexp::IGNORECASE)"##);
    }
}
