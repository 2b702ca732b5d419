//! Names from code as English words.

/// `paymentMethod`, `@payment_method` and `PaymentMethod` are all "payment method".
pub fn words(name: &str) -> String {
    let mut out = String::new();
    let letters: Vec<char> = name.chars().collect();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = letter.is_uppercase()
            && at > 0
            && (letters[at - 1].is_lowercase()
                || letters[at - 1].is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        if (starts_word || !letter.is_alphanumeric()) && !out.is_empty() && !out.ends_with(' ') {
            out.push(' ');
        }
        if letter.is_alphanumeric() {
            out.extend(letter.to_lowercase());
        }
    }
    out.trim_end().to_owned()
}

pub fn snake_case(name: &str) -> String {
    words(name).replace(' ', "_")
}

/// Whether a list of words, parted by white space, has this one.
pub fn is_among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|item| item == name)
}

/// The last name of a constant path.
pub fn base_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// The last part of a constant's path, with the one before it where that alone says little, as in `Timeout::Error`.
pub fn class_name(path: &str) -> &str {
    let (path, name) = (path.trim_start_matches("::"), base_name(path));
    let owner = path.rsplit_once("::").filter(|_| matches!(name, "Base" | "Error" | "Exception"));
    owner.map_or(name, |(owner, _)| &path[owner.len() - base_name(owner).len()..])
}

/// `A` for `A::B`, and for `::A`.
pub fn top_name(path: &str) -> &str {
    path.split("::").find(|part| !part.is_empty()).unwrap_or_default()
}

/// "order" for `Shop::Order`.
pub fn class_noun(path: &str) -> String {
    words(base_name(path))
}

pub fn with_article(noun: &str) -> String {
    let lower = noun.to_lowercase();
    let vowel = lower.starts_with(['a', 'e', 'i', 'o', 'u'])
        && !["uri", "url", "use", "uni", "uti", "uu", "one", "eu"].iter().any(|start| lower.starts_with(start));
    format!(
        "{} {noun}",
        if vowel || lower.starts_with("http") || lower.starts_with("html") || lower.starts_with("hour") {
            "an"
        } else {
            "a"
        }
    )
}

pub fn is_plural(noun: &str) -> bool {
    let last = noun.rsplit([' ', '_']).next().unwrap_or(noun);
    last == "children"
        || last.len() > 3
            && last.ends_with('s')
            && !["ss", "us", "is", "ias", "https", "cess", "exists"].iter().any(|end| last.ends_with(end))
}

pub fn singular(noun: &str) -> String {
    match noun {
        _ if !is_plural(noun) => noun.to_owned(),
        _ if noun.ends_with("children") => noun[..noun.len() - 3].to_owned(),
        _ if noun.ends_with("ies") && !noun.ends_with("kies") => format!("{}y", &noun[..noun.len() - 3]),
        _ if ["sses", "shes", "ches", "xes", "tuses"].iter().any(|end| noun.ends_with(end)) => {
            noun[..noun.len() - 2].to_owned()
        }
        _ => noun[..noun.len() - 1].to_owned(),
    }
}

/// "a", "a and b", "a, b and c".
pub fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// The name of a mark of punctuation, with its article.
pub fn mark(mark: char) -> Option<&'static str> {
    const MARKS: [(char, &str); 32] = [
        ('.', "a dot"),
        (',', "a comma"),
        (':', "a colon"),
        (';', "a semicolon"),
        ('/', "a slash"),
        ('\\', "a backslash"),
        ('-', "a hyphen"),
        ('_', "an underscore"),
        ('?', "a question mark"),
        ('!', "an exclamation mark"),
        ('#', "a hash sign"),
        ('@', "an at sign"),
        ('*', "an asterisk"),
        ('%', "a percent sign"),
        ('&', "an ampersand"),
        ('=', "an equals sign"),
        ('+', "a plus sign"),
        ('|', "a pipe"),
        ('"', "a double quote"),
        ('\'', "a single quote"),
        (' ', "a space"),
        ('\n', "a newline"),
        ('\t', "a tab"),
        ('\r', "a carriage return"),
        ('\0', "a null byte"),
        ('$', "a dollar sign"),
        ('(', "an opening parenthesis"),
        (')', "a closing parenthesis"),
        ('[', "an opening bracket"),
        (']', "a closing bracket"),
        ('{', "an opening brace"),
        ('}', "a closing brace"),
    ];
    MARKS.iter().find(|(known, _)| *known == mark).map(|(_, name)| *name)
}

/// A string in a sentence: a plain word as it is, a lone mark by its name, anything else in quotes.
pub fn quoted(text: &str) -> String {
    const MISLEADING: [&str; 8] = ["nil", "true", "false", "empty", "blank", "present", "and", "or"];
    let mut letters = text.chars();
    let is_word = text.len() > 1
        && text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    match (letters.next().and_then(mark), letters.next()) {
        (Some(name), None) => name.to_owned(),
        _ if is_word && !MISLEADING.contains(&text) => text.to_owned(),
        _ => format!("\"{}\"", text.escape_debug().to_string().replace("\\'", "'")),
    }
}

pub fn camel_case(name: &str) -> String {
    let capital =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    name.split('_').map(capital).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_words() {
        assert_eq!(["@paid_at", "HTTPClient", "URI", "ready?"].map(words), ["paid at", "http client", "uri", "ready"]);
    }

    #[test]
    fn plurals_lose_their_ending() {
        assert_eq!(["prices", "entries", "status", "boxes"].map(singular), ["price", "entry", "status", "box"]);
    }

    #[test]
    fn only_what_could_mislead_is_quoted() {
        assert_eq!(["card", ".", "a b", "nil"].map(quoted), ["card", "a dot", "\"a b\"", "\"nil\""]);
    }
}
