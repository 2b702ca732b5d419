//! Keys in which a `*` stands for any run of characters.

use std::cmp::Reverse;

/// How well `key` fits a thing with these names; less is better. An exact key beats a pattern, and a long pattern
/// a short one.
pub fn rank(key: &str, names: &[&str]) -> Option<(bool, Reverse<usize>, usize)> {
    let position = names.iter().position(|name| matches(key, name))?;
    let is_pattern = key.contains('*') && names[position] != key;
    Some((is_pattern, Reverse(if is_pattern { key.len() } else { 0 }), position))
}

/// `Price#*` is every instance method, as a reader expects; `Price#\*` is multiplication.
fn matches(key: &str, name: &str) -> bool {
    if key.contains("\\*") {
        return key.replace("\\*", "*") == name;
    }
    let mut parts = key.split('*');
    let Some(mut rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// `template`, with its `*` replaced by what the one `*` of `key` stands for in `name`.
pub fn fill(template: &str, key: &str, name: &str) -> Option<String> {
    let Some((before, after)) = key.split_once('*') else { return Some(template.to_owned()) };
    Some(template.replacen('*', name.strip_prefix(before)?.strip_suffix(after)?, 1))
}
