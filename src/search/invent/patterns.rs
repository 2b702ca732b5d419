//! Strings that a regular expression matches, made of ordinary words and numbers where it leaves the choice.

use crate::code::Regex;
use crate::search::dice::Dice;
use regex_syntax::hir::{Class, Hir, HirKind};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;

const WORDS: [&str; 6] = ["name", "item", "color", "title", "alpha", "list"];
const DIGITS_OF_DATE: usize = 6;

thread_local! {
    static PARSED: RefCell<HashMap<Regex, Option<Rc<Hir>>>> = RefCell::default();
}

pub fn sample(regex: &Regex, dice: &mut Dice) -> Option<String> {
    let hir = PARSED
        .with_borrow_mut(|parsed| parsed.entry(regex.clone()).or_insert_with(|| parse(regex).map(Rc::new)).clone())?;
    let mut text = String::new();
    emit(&hir, dice, &mut text);
    if text.matches(|it: char| it.is_ascii_digit()).count() >= DIGITS_OF_DATE && dice.percent(60) {
        text = with_small_numbers(&text, dice);
    }
    Some(text).filter(|text| text.len() < 120)
}

/// Each pair of digits becomes 10, 11 or 12, which any field of a date or a time takes.
fn with_small_numbers(text: &str, dice: &mut Dice) -> String {
    let mut is_second = false;
    let small = |letter: char| {
        let is_first = letter.is_ascii_digit() && !is_second;
        is_second = is_first;
        match letter {
            '0'..='9' if is_first => '1',
            '0'..='9' => ['0', '1', '2'][dice.below(3)],
            other => other,
        }
    };
    text.chars().map(small).collect()
}

/// Rewrites what Ruby has and `regex-syntax` lacks. Look-around is dropped, as the probe will tell if it mattered.
fn parse(regex: &Regex) -> Option<Hir> {
    static TOKEN: LazyLock<regex::Regex> = LazyLock::new(|| {
        regex::Regex::new(r"(?s)\\[kg]<\w+>|\\x[89a-fA-F]\w|\\0\d*|\\.|\(\?<?[=!]|\(\?>|\(\?<\w+>|\(\?[mix]*-[mix]*:|\{,|\{\d+(,\d*)?\}|[*+?]\+|.").expect("a valid pattern")
    });
    let (mut source, mut groups, mut in_class) = (String::new(), Vec::new(), 0u32);
    for token in TOKEN.find_iter(&regex.source).map(|token| token.as_str()) {
        source += &match token {
            "\\h" => "[0-9a-f]".into(),
            "\\Z" | "\\z" | "\\A" | "\\G" | "\\K" | "\\b" | "\\B" => String::new(),
            "\\e" => "\\x1b".into(),
            "\\R" => "\\n".into(),
            "\\<" | "\\>" => token[1..].into(),
            _ if token.starts_with("\\0") => "\\x00".into(),
            _ if token.starts_with("\\k")
                || token.starts_with("\\g")
                || token.starts_with('\\') && token[1..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                "\\w".into()
            }
            "[" => {
                in_class += 1;
                token.into()
            }
            "]" => {
                in_class = in_class.saturating_sub(1);
                token.into()
            }
            " " | "#" if in_class > 0 => format!("\\{token}"),
            _ if in_class > 0 => token.into(),
            "(?=" | "(?!" | "(?<=" | "(?<!" => {
                // What must follow is part of the sample where nothing else does.
                groups.push(token != "(?=" || !groups.is_empty() || !regex.source.ends_with(')'));
                "(?:".into()
            }
            "(" => {
                groups.push(false);
                token.into()
            }
            _ if token.starts_with("(?") => {
                groups.push(false);
                if token.split('-').next().is_some_and(|on| on.contains('x')) && token.ends_with(':') {
                    "(?x:".into()
                } else {
                    "(?:".into()
                }
            }
            ")" => {
                if groups.pop() == Some(true) {
                    "){0}".into()
                } else {
                    token.into()
                }
            }
            "{," => "{0,".into(),
            "{" | "}"
                if !source.ends_with(['p', 'P'])
                    && !source.rsplit('{').next().is_some_and(|tail| {
                        token == "}"
                            && source.contains('{')
                            && (source.ends_with(&format!("p{{{tail}")) || tail.starts_with("0,"))
                    }) =>
            {
                format!("\\{token}")
            }
            "*+" | "++" | "?+" => token[..1].into(),
            _ => token.into(),
        };
    }
    regex_syntax::ParserBuilder::new().ignore_whitespace(regex.flags.contains('x')).build().parse(&source).ok()
}

fn admits(class: &Class, letter: char) -> bool {
    match class {
        Class::Unicode(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&letter)),
        Class::Bytes(class) => class.iter().any(|range| (range.start()..=range.end()).contains(&(letter as u8))),
    }
}

fn emit(hir: &Hir, dice: &mut Dice, text: &mut String) {
    match hir.kind() {
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(class) => text.extend(letter(class, dice)),
        HirKind::Capture(capture) => emit(&capture.sub, dice, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| emit(part, dice, text)),
        HirKind::Alternation(options) => dice.pick(options).into_iter().for_each(|option| emit(option, dice, text)),
        HirKind::Repetition(repeat) => {
            let word = WORDS[dice.below(WORDS.len())];
            let takes_word = |hir: &Hir| matches!(hir.kind(), HirKind::Class(class) if word.chars().all(|letter| admits(class, letter)));
            let is_wordy = takes_word(&repeat.sub)
                || matches!(repeat.sub.kind(), HirKind::Alternation(options) if options.iter().any(takes_word));
            let follows_word = WORDS.iter().any(|word| text.ends_with(word));
            if follows_word && repeat.min == 0 && is_wordy {
                return;
            }
            if repeat.max.is_none() && repeat.min <= 4 && is_wordy && dice.percent(85) {
                return text.push_str(word);
            }
            let is_space =
                matches!(repeat.sub.kind(), HirKind::Class(class) if admits(class, ' ') && !admits(class, 'a'));
            let most = repeat.max.unwrap_or(u32::MAX).min(if is_space {
                repeat.min.max(1)
            } else {
                repeat.min + 1 + u32::from(dice.percent(20))
            });
            for _ in 0..repeat.min + dice.below((most - repeat.min + 1) as usize) as u32 {
                if text.len() < 120 {
                    emit(&repeat.sub, dice, text);
                }
            }
        }
        HirKind::Empty | HirKind::Look(_) => {}
    }
}

fn letter(class: &Class, dice: &mut Dice) -> Option<char> {
    let tiers = [
        "abcdexyz",
        "1122035948",
        "ABCXYZ",
        " ",
        "-_./:,;=+*&%$#@!?|<>()[]{}'\"\\^~`",
        "fghijklmnopqrstuvw67DEFGHIJKLMNOPQRSTUVW",
        "\n\t\r",
        "é€",
    ];
    let admitted: Vec<Vec<char>> = tiers
        .iter()
        .map(|tier| tier.chars().filter(|letter| admits(class, *letter)).collect())
        .filter(|tier: &Vec<char>| !tier.is_empty())
        .collect();
    let is_small = admitted.iter().map(Vec::len).sum::<usize>() <= 8 && !admits(class, '\n');
    let tier = if is_small || dice.percent(12) { dice.pick(&admitted) } else { admitted.first() };
    dice.pick(tier?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_match_their_pattern() {
        for (ruby, rust) in [
            (r"\Av(\d+)\.(?<minor>\d{2})\Z", r"^v\d+\.\d\d$"),
            (r"{{\s*\h+(?!x)}}", r"^\{\{\s*[0-9a-f]+\}\}$"),
            (r"(?-mix:a|b){,2}c", "^[ab]{0,2}c$"),
        ] {
            let mut dice = Dice::new(1, ruby);
            for _ in 0..30 {
                let text = sample(&Regex { source: ruby.into(), flags: String::new() }, &mut dice).unwrap();
                assert!(regex::Regex::new(rust).unwrap().is_match(&text), "{text:?} for {ruby}");
            }
        }
    }
}
