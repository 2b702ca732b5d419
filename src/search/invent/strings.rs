//! Strings with structure, spliced from the literals, patterns and examples of the code that reads them.

use super::{Inventor, patterns};
use crate::code::Expr;
use crate::search::knowledge::Shape;

const MAX_LENGTH: usize = 200;
const PLAIN: [&str; 20] = [
    "",
    "hello world",
    "Hello",
    "a",
    "42",
    " ",
    "3.5",
    "-7",
    "one two three",
    "café",
    "a.b",
    "a/b",
    "a,b",
    "a=b",
    "A",
    "0",
    "a\nb",
    "<b>",
    "12",
    "2024",
];
const MARKS: [&str; 24] = [
    " ", ".", "/", ",", ":", "-", "=", "&", "?", "#", "*", "%", "[", "]", "\"", "'", ";", "|", "\n", "@", "+", "_",
    "!", "\\",
];

/// Runs of letters, runs of digits, and each other character alone.
pub fn tokens(text: &str) -> Vec<&str> {
    let class = |c: char| if c.is_alphabetic() || c == '_' { 1 } else { u8::from(c.is_ascii_digit()) * 2 };
    let mut cuts: Vec<usize> = vec![0];
    cuts.extend(
        text.char_indices()
            .zip(text.chars().skip(1))
            .filter(|((_, a), b)| class(*a) == 0 || class(*a) != class(*b))
            .map(|((at, a), _)| at + a.len_utf8()),
    );
    cuts.push(text.len());
    cuts.windows(2).map(|ends| &text[ends[0]..ends[1]]).filter(|token| !token.is_empty()).collect()
}

impl Inventor<'_> {
    pub(super) fn string(&mut self, shape: &Shape) -> String {
        if !self.is_wild() {
            let matching = shape
                .patterns
                .first()
                .and_then(|pattern| patterns::sample(pattern, self.dice))
                .filter(|text| text.len() > 2 && !text.trim().is_empty());
            let named = Some(crate::english::words(&shape.name)).filter(|name| name.len() > 2);
            return matching.or(named).unwrap_or_else(|| "sample".into());
        }
        if let Some(markup) = self.markup() {
            return markup;
        }
        let count = [1, 1, 1, 2, 2, 3][self.dice.below(6)];
        let glue = if self.dice.percent(60) { " " } else { "" };
        let fragments: Vec<String> = (0..count).map(|_| self.fragment(shape)).collect();
        if glue.is_empty() { self.joined(&fragments) } else { fragments.join(glue) }
    }

    /// A name for `method_missing` to answer.
    pub(super) fn method_name(&mut self, shape: &Shape) -> String {
        let fragment = if self.is_wild() {
            Some(self.fragment(shape))
        } else {
            shape.patterns.first().and_then(|it| patterns::sample(it, self.dice))
        };
        let is_name = |text: &String| crate::code::is_identifier(text.trim_end_matches(['=', '?', '!']));
        fragment.filter(is_name).unwrap_or_else(|| format!("color{}", ["", "=", "?", "!"][self.choice(4)]))
    }

    /// Two words are seldom run together, as the result is hard to read.
    fn joined(&mut self, parts: &[String]) -> String {
        let mut text = String::new();
        for part in parts {
            let is_word =
                |letters: &mut dyn Iterator<Item = char>| letters.take(2).filter(|c| c.is_alphabetic()).count() == 2;
            if is_word(&mut text.chars().rev()) && is_word(&mut part.chars()) && self.dice.percent(90) {
                text.push(if self.dice.percent(50) || text.contains(' ') { ' ' } else { '-' });
            }
            text.push_str(part);
        }
        text
    }

    pub(super) fn fragment(&mut self, shape: &Shape) -> String {
        let found = match self.dice.below(20) {
            0..=2 => self.dice.pick(&shape.patterns).cloned().map(Expr::Regex),
            3..=4 => self.snippet().map(Expr::Str),
            5 => self.dice.pick(&shape.suggested).cloned(),
            6 => self.dice.pick(&shape.compared).cloned(),
            7 => Some(Expr::Int(self.integer(shape))),
            8 => self.dice.pick(&MARKS).map(|mark| Expr::str(mark)),
            9..=10 => self.dice.pick(&PLAIN).map(|text| Expr::str(text)),
            _ => None,
        };
        let value = found.or_else(|| self.literal(|value| matches!(value, Expr::Str(_) | Expr::Regex(_))));
        value.and_then(|value| self.as_text(&value)).unwrap_or_else(|| PLAIN[self.dice.below(PLAIN.len())].to_owned())
    }

    pub(super) fn as_text(&mut self, value: &Expr) -> Option<String> {
        match value {
            Expr::Regex(regex) => patterns::sample(regex, self.dice),
            Expr::Int(number) => Some(number.to_string()),
            Expr::Float(_) | Expr::Bool(_) => Some(value.to_string()),
            _ => value.text().map(str::to_owned),
        }
    }

    /// An example from the comments of a file that is being explored, or of any file.
    fn snippet(&mut self) -> Option<String> {
        let snippets = &self.knowledge.examples.snippets;
        (0..6).find_map(|attempt| {
            let near = self.dice.pick(&self.focus).map(|method| self.knowledge.index.methods[*method].file);
            let file = near
                .filter(|_| attempt == 0 && self.dice.percent(60))
                .unwrap_or_else(|| self.dice.below(snippets.len()));
            self.dice.pick(&snippets[file]).cloned()
        })
    }

    /// The text with the part between two of its tokens, or in place of one.
    pub(super) fn spliced(&mut self, text: &str, part: &str) -> String {
        let mut parts: Vec<String> = tokens(text).into_iter().map(str::to_owned).collect();
        let start = self.dice.below(parts.len() + 1);
        parts.splice(start..(start + self.dice.below(2)).min(parts.len()), [part.to_owned()]);
        self.joined(&parts)
    }

    /// What is read line by line often depends on the line before: another of its kind, or one that is nearly so.
    fn with_line(&mut self, text: &str, shape: &Shape, other: Option<&str>) -> String {
        let last = text.lines().last().unwrap_or_default();
        let line = match (other, self.dice.below(4)) {
            (Some(other), _) => other.to_owned(),
            (None, 0) => self.fragment(shape),
            (None, 1) => last.to_owned(),
            (None, _) => self.spliced(last, tokens(last).first().copied().unwrap_or_default()),
        };
        let lines = if self.dice.percent(65) { [text, &line] } else { [&line, text] };
        format!("{}\n{}", lines[0].trim_end_matches('\n'), lines[1])
    }

    pub(super) fn edited(&mut self, text: &str, shape: &Shape, other: Option<&str>) -> String {
        let reads_lines = || self.focus.iter().any(|method| self.knowledge.reads_lines(*method));
        if text.len() < MAX_LENGTH / 2 && reads_lines() && self.dice.percent(if other.is_some() { 35 } else { 12 }) {
            return self.with_line(text, shape, other);
        }
        let by_words = text.contains(' ') && self.dice.percent(50);
        let mut parts: Vec<String> = if by_words {
            text.split_inclusive(' ').map(str::to_owned).collect()
        } else {
            tokens(text).into_iter().map(str::to_owned).collect()
        };
        let (at, gap) = (self.dice.below(parts.len()), self.dice.below(parts.len() + 1));
        let space = if by_words || self.dice.percent(30) { " " } else { "" };
        match self.dice.below(if parts.is_empty() { 3 } else { 14 }) {
            0 | 1 => parts.push(format!("{space}{}", self.fragment(shape))),
            2 => parts.insert(0, format!("{}{space}", self.fragment(shape))),
            3 | 4 => parts.insert(gap, format!("{}{space}", self.fragment(shape))),
            5..=7 => parts[at] = format!("{}{}", self.fragment(shape), if parts[at].ends_with(' ') { " " } else { "" }),
            8 => drop(parts.drain(at..(at + 1 + self.dice.below(3)).min(parts.len()))),
            9 => parts.insert(gap, MARKS[self.dice.below(MARKS.len())].to_owned()),
            10 => {
                parts[at] = if parts[at].contains(char::is_lowercase) {
                    parts[at].to_uppercase()
                } else {
                    self.integer(shape).to_string()
                }
            }
            11 if self.dice.percent(35) => parts.push(format!("{space}{text}")),
            11 => drop(parts.splice(gap..gap, parts[at..(at + 1 + self.dice.below(4)).min(parts.len())].to_vec())),
            _ => {
                let donor = other.map_or_else(|| self.fragment(shape), str::to_owned);
                let donated = tokens(&donor);
                let from = if self.dice.percent(50) { 0 } else { self.dice.below(donated.len()) };
                let end = if self.dice.percent(50) { gap } else { parts.len() };
                parts.splice(gap..end, [format!("{}{space}", donated[from..].concat())]);
            }
        }
        Some(self.joined(&parts)).filter(|edited| edited.len() <= MAX_LENGTH).unwrap_or_else(|| text.to_owned())
    }
}
