//! Typed text as lower-case words.

/// Stands for `.`, `;`, `!` and `?`.
pub const THEN: &str = "then";
/// Stands for `,` and `&`.
pub const AND: &str = "and";

const TITLES: [&str; 5] = ["mr", "mrs", "ms", "dr", "st"];

pub fn of_line(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for chunk in line.split_whitespace() {
        if names_a_save(&words) {
            // Kept whole, so that `save act.2` is refused rather than read as `save act`, then `2`.
            let name = chunk.trim_end_matches(['.', ',', ';']);
            words.extend((!name.is_empty()).then(|| name.to_lowercase()));
            split(&chunk[name.len()..], &mut words);
        } else {
            split(chunk, &mut words);
        }
    }
    words
}

/// The words by which a player can type a name.
pub fn of_name(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    split(name, &mut words);
    words.retain(|word| word != THEN && !is_article(word));
    words
}

pub fn is_article(word: &str) -> bool {
    matches!(word, "the" | "a" | "an" | "some" | "my")
}

fn names_a_save(words: &[String]) -> bool {
    let is_saving = |word: &str| matches!(word, "save" | "restore" | "load");
    match words {
        [only] => is_saving(only),
        [.., before, last] => (before == THEN || before == AND) && is_saving(last),
        [] => false,
    }
}

fn split(text: &str, words: &mut Vec<String>) {
    let mut word = String::new();
    for c in text.chars().chain([' ']) {
        if c.is_alphanumeric() {
            word.extend(c.to_lowercase());
        } else if !matches!(c, '\'' | '’') {
            let stop = match c {
                '.' if TITLES.contains(&word.as_str()) => None,
                '.' | ';' | '!' | '?' => Some(THEN),
                ',' | '&' => Some(AND),
                _ => None,
            };
            words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
            words.extend(stop.map(String::from));
        }
    }
}
