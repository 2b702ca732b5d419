//! Tells a secret from an ordinary setting, by its name and its look.

use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const SHORTEST: usize = 6;
const LONGEST_WORD: usize = 12;
const SHORTEST_TOKEN: usize = 20;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"secret|token|passw|passphrase|credential|webhook|cookie|(key|(^|[^a-z])(pass|pwd|pw|auth|salt|dsn|pat))($|[^a-z])",
    )
});
static PASSWORD_IN_URL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|://)[^\s:/@]*:([^\s/@]+)@"));
static RUN: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z0-9]+"));

/// The parts of a setting's value that are secret.
pub fn secrets_in<'a>(name: &str, value: &'a str) -> Vec<&'a str> {
    let value = value.trim();
    if value.starts_with('/') && std::env::split_paths(value).any(|path| Path::exists(&path)) {
        return Vec::new();
    }
    let mut found: Vec<&str> = RUN.find_iter(value).map(|run| run.as_str()).filter(|run| is_token(run)).collect();
    found.extend(PASSWORD_IN_URL.captures_iter(value).filter_map(|url| Some(url.get(1)?.as_str())));
    if name.starts_with("BUNDLE_") && !value.contains('/') {
        // Bundler keeps `user:password` under the name of a host, and a list of groups in the same form.
        found.extend(value.split_once(':').map(|(_, password)| password).filter(|_| name.contains("__")));
    }
    if SECRET_NAME.is_match(&name.to_lowercase()) {
        found.extend(value.lines().map(str::trim).filter(|line| !line.starts_with("-----")));
    }
    found.retain(|secret| !is_ordinary(secret));
    found
}

/// Too short to tell from chance, or one word, or a small number.
pub fn is_ordinary(text: &str) -> bool {
    let is_word = text.chars().all(char::is_alphabetic)
        && (text.chars().skip(1).all(char::is_lowercase) || text.chars().all(char::is_uppercase));
    let is_number = text.chars().all(|character| character.is_ascii_digit() || character == '.');
    text.len() < SHORTEST || is_word && text.len() <= LONGEST_WORD || is_number && text.len() < 10
}

fn is_token(run: &str) -> bool {
    let turns = run.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
    run.len() >= SHORTEST_TOKEN && turns.count() >= 3
}
