//! The part of a printed text that can be pinned, where the rest holds a time, an id or a path.

use super::observation::{before_accident, is_unstable};
use crate::code::Expr;

/// In letters, and in characters.
const LEAST: usize = 6;
const MOST: usize = 60;
const MATCHER: &str = "a_string_including";

/// A matcher for the words that both texts start with, or for those that they end with, whichever say more.
pub fn matcher(first: &str, second: &str) -> Option<Expr> {
    let (first, second) = (before_accident(first), before_accident(second));
    let words = |text| str::split_inclusive(text, char::is_whitespace);
    let start = shared(words(first), words(second)).concat();
    let end: String = shared(words(first).rev(), words(second).rev()).into_iter().rev().collect();
    let lines = start.lines().chain(end.lines()).map(str::trim);
    let best = lines.max_by_key(|line| letters(line)).filter(|line| letters(line) >= LEAST)?;
    Some(Expr::function(MATCHER, [Expr::str(best)]))
}

/// The words that `matcher` asks for.
pub fn part_of(matcher: &Expr) -> Option<&str> {
    matcher.call().filter(|call| call.name == MATCHER)?.args.first()?.value.text()
}

/// A number beside one that differs may be part of the same reading, and agree by chance.
fn shared<'a>(first: impl Iterator<Item = &'a str>, second: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let (mut size, pairs) = (0, first.zip(second));
    let fits = |(word, other): &(&str, &str)| {
        size += word.chars().count();
        word == other && !is_unstable(word) && size <= MOST
    };
    let mut words: Vec<&str> = pairs.take_while(fits).map(|(word, _)| word).collect();
    words.truncate(
        words.iter().rposition(|it| letters(it) > 0 && !it.contains(char::is_numeric)).map_or(0, |at| at + 1),
    );
    words
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(first: &str, second: &str) -> Option<String> {
        matcher(first, second).map(|matcher| part_of(&matcher).unwrap().to_owned())
    }

    #[test]
    fn the_end_that_says_more_is_taken() {
        let logged = |id: u32| format!("I, [12:00 #{id}]  INFO -- : Opened 3 doors\n");
        assert_eq!(part(&logged(7), &logged(1007)).unwrap(), "INFO -- : Opened 3 doors");
        assert_eq!(part("Finished in 5 s\n", "Finished in 61 s\n").unwrap(), "Finished in");
    }

    #[test]
    fn numbers_beside_what_differs_are_left_out() {
        assert_eq!(part("Started 2024-05-15 12:00\n", "Started 2024-05-15 21:30\n").unwrap(), "Started");
    }

    #[test]
    fn a_few_letters_are_not_worth_pinning() {
        assert_eq!(part("at 5\n", "at 6\n"), None);
    }

    #[test]
    fn the_wording_of_an_accident_is_left_out() {
        let text = "lookup failed: undefined method `name' for nil:NilClass";
        assert_eq!(part(text, text).as_deref(), Some("lookup failed:"));
    }
}
