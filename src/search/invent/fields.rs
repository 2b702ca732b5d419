//! A table or a list that the code has parsed out of a text gets a member by a change to that text.

use crate::code::Expr;
use crate::search::program::Program;
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

const MAX_PROGRAMS: usize = 3;
/// What parts two fields, where the text has only one.
const SEPARATORS: [&str; 7] = [";", ",", "&", "\n", "/", "|", " "];

/// What follows a field's name.
static VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^(?: *[=:] *(?:"[^"]*"|'[^']*'|[\w.+-]*))?"#).expect("a valid pattern"));

/// Programs in which a text that spells one of `members` spells `key` too, or in its place.
/// `marks` are the literals of the code that reads it.
pub fn with_field(program: &Program, members: &[Expr], key: &Expr, marks: &[&str]) -> Vec<Program> {
    let Some(key) = key.text().filter(|key| !key.is_empty()) else { return Vec::new() };
    let is_no_name = |member: &Expr| member.text().is_some_and(|it| !it.starts_with(char::is_alphabetic));
    let mut found = Vec::new();
    for (at, part) in program.parts().into_iter().enumerate() {
        let Expr::Str(text) = part else { continue };
        let name = members.iter().filter_map(Expr::text).filter_map(|member| word_in(text, member)).next_back();
        let edits = name.clone().filter(|_| word_in(text, key).is_none()).map(|name| edited(text, name, key, marks));
        let has_no_field = match name {
            Some(name) => VALUE.find(&text[name.end..]).is_none_or(|value| value.is_empty()),
            None => members.iter().all(is_no_name) && program.args.iter().any(|it| it.value == *part),
        };
        let edits = appended(text, key, marks).into_iter().filter(|_| has_no_field).chain(edits.into_iter().flatten());
        found.extend(edits.map(|text| program.with_part(at, Expr::Str(text))));
    }
    found.truncate(MAX_PROGRAMS);
    found
}

/// With a whole field at its end, where the code parts a name from its value.
fn appended(text: &str, key: &str, marks: &[&str]) -> Vec<String> {
    let sign = ["=", ":"].into_iter().find(|sign| marks.contains(sign));
    let Some(sign) = sign.filter(|_| word_in(text, key).is_none()) else { return Vec::new() };
    let separator = SEPARATORS.into_iter().find(|separator| marks.contains(separator));
    let leads = [""].into_iter().filter(|_| !text.ends_with(char::is_alphanumeric)).chain(separator);
    leads.map(|lead| format!("{text}{lead}{key}{sign}12")).collect()
}

/// The last place where the word stands alone, in any case.
fn word_in(text: &str, word: &str) -> Option<Range<usize>> {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone =
        |it: &Range<usize>| !text[..it.start].ends_with(is_letter) && !text[it.end..].starts_with(is_letter);
    let (haystack, needle) = (text.to_ascii_lowercase(), word.to_ascii_lowercase());
    let places = haystack.rmatch_indices(&needle).map(|(start, _)| start..start + needle.len());
    places.filter(|_| word.starts_with(char::is_alphabetic)).find(stands_alone)
}

/// With a field like the one that has the name, and then with that one renamed.
fn edited(text: &str, name: Range<usize>, key: &str, marks: &[&str]) -> Vec<String> {
    let (before, value) = (&text[..name.start], VALUE.find(&text[name.end..]).map_or("", |it| it.as_str()));
    let (field, after) = text.split_at(name.end + value.len());
    let lead = &before[before.trim_end_matches(|c: char| SEPARATORS.iter().any(|it| it.starts_with(c))).len()..];
    let is_named = |separator: &&str| marks.iter().any(|mark| mark.contains(separator));
    let separators =
        if lead.is_empty() { SEPARATORS.into_iter().filter(is_named).take(2).collect() } else { vec![lead] };
    let added = separators.into_iter().map(|separator| format!("{field}{separator}{key}{value}{after}"));
    added.chain([format!("{before}{key}{value}{after}")]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, member: &str, marks: &[&str]) -> Vec<String> {
        word_in(text, member).map(|name| edited(text, name, "kind", marks)).unwrap_or_default()
    }

    #[test]
    fn a_new_field_follows_the_syntax_of_its_neighbour() {
        assert_eq!(texts("a=1; Size=2", "size", &[]), ["a=1; Size=2; kind=2", "a=1; kind=2"]);
        assert_eq!(texts(r#"<p id="a b">"#, "id", &[]), [r#"<p id="a b" kind="a b">"#, r#"<p kind="a b">"#]);
    }

    #[test]
    fn the_code_says_what_parts_a_lone_field_from_the_next() {
        assert_eq!(texts("size:2", "size", &["/", ":"]), ["size:2/kind:2", "kind:2"]);
    }

    #[test]
    fn a_text_with_no_field_gets_a_whole_one() {
        assert_eq!(appended("box:", "size", &[",", "="]), ["box:size=12", "box:,size=12"]);
        assert_eq!(appended("box", "size", &[",", "="]), ["box,size=12"]);
        assert_eq!(appended("size", "size", &[",", "="]), Vec::<String>::new());
        assert_eq!(appended("box", "size", &[","]), Vec::<String>::new());
    }

    #[test]
    fn part_of_a_word_is_no_field() {
        assert_eq!(texts("resized=2", "size", &[]), Vec::<String>::new());
    }
}
