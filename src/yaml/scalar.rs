//! What a scalar means. Psych follows YAML 1.1 and adds symbols; people who write Ruby add `nil`.

use super::{Content, Node};

impl Node {
    pub fn is_null(&self) -> bool {
        matches!(&self.content, Content::Plain(text) if is_null(text))
    }

    /// Accepts `true`, `yes` and `on` and their opposites in any case, quoted or not.
    pub fn boolean(&self) -> Option<bool> {
        boolean(self.spelling()?)
    }

    pub fn number(&self) -> Option<f64> {
        let spelling = self.spelling()?;
        integer(spelling).map(|whole| whole as f64).or_else(|| float(spelling))
    }

    pub fn integer(&self) -> Option<i64> {
        integer(self.spelling()?)
    }

    /// A scalar as a text, where `:admin` is `admin`.
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Plain(text) => Some(symbol(text).unwrap_or(text)),
            _ => self.spelling(),
        }
    }

    /// One spelling for each meaning: `true` for `yes`, `nil` for `~`, `card` for `:card`, `1000` for `1_000`.
    pub fn canonical(&self) -> Option<String> {
        match &self.content {
            Content::Plain(text) => Some(canonical(text)),
            _ => self.spelling().map(str::to_owned),
        }
    }
}

pub(super) fn canonical(plain: &str) -> String {
    if is_null(plain) {
        "nil".into()
    } else if let Some(truth) = boolean(plain) {
        truth.to_string()
    } else if let Some(whole) = integer(plain) {
        whole.to_string()
    } else {
        symbol(plain).unwrap_or(plain).into()
    }
}

pub(super) fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "nil") || plain.eq_ignore_ascii_case("null")
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    let among = |words: [&str; 3]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let truth = among(["true", "yes", "on"]);
    (truth || among(["false", "no", "off"])).then_some(truth)
}

fn symbol(plain: &str) -> Option<&str> {
    let name = plain.strip_prefix(':').filter(|name| !name.is_empty() && !name.starts_with(':'))?;
    let unquoted = ['"', '\''].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(name))
}

fn integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) || unsigned.contains(['-', '+']) {
        return None;
    }
    let digits = unsigned.replace(['_', ','], "");
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', _, ..] => (&digits[1..], 8),
        _ => (&digits[..], 10),
    };
    let size = i64::from_str_radix(digits, radix).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

fn float(text: &str) -> Option<f64> {
    match text.to_ascii_lowercase().as_str() {
        ".inf" | "+.inf" => Some(f64::INFINITY),
        "-.inf" => Some(f64::NEG_INFINITY),
        other => other.replace(['_', ','], "").parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_one_spelling_for_each_meaning() {
        let spellings = [
            ("Yes", "true"),
            ("OFF", "false"),
            ("y", "y"),
            ("~", "nil"),
            ("Null", "nil"),
            (":card", "card"),
            (":\"gift card\"", "gift card"),
            ("::Card", "::Card"),
            ("1_000", "1000"),
            ("010", "8"),
            ("-0x1f", "-31"),
            ("09", "09"),
            ("1.50", "1.50"),
        ];
        for (plain, meaning) in spellings {
            assert_eq!(canonical(plain), meaning, "{plain}");
        }
    }
}
