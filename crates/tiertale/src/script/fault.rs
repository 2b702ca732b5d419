//! A Lua error as a problem with a file and a line.

use mlua::Error;

use super::library::Source;
use crate::problem::Problem;

/// `suspect` and `line` are blamed when the error carries no position of its own.
pub fn explain(error: &Error, sources: &[Source], suspect: &Source, line: Option<usize>) -> Problem {
    let mut cause = error;
    while let Error::CallbackError { cause: inner, .. } = cause {
        cause = inner;
    }
    if let Some(already) = cause.downcast_ref::<Problem>() {
        return already.clone();
    }
    let (message, help) = match cause {
        Error::SyntaxError { message, .. } => (message.clone(), "correct the Lua at or just before this line"),
        Error::MemoryError(_) => ("this script ran out of memory".to_owned(), "keep less data; the limit is 64 MiB"),
        Error::RuntimeError(message) => (message.clone(), "correct the script"),
        other => (other.to_string(), "correct the script"),
    };
    let message = message.split("\nstack traceback:").next().unwrap_or_default();
    let whole = error.to_string();
    let (source, line) = (message.lines().take(1).chain(whole.lines()))
        .find_map(|frame| position(frame).and_then(|(file, line, _)| Some((source_of(file, sources)?, Some(line)))))
        .unwrap_or((suspect, line));
    let what = position(message).map_or(message, |(_, _, rest)| rest);
    Problem::new(what).at(&source.path, line.unwrap_or(1)).help(help)
}

/// Splits `file.lua:12: rest`.
fn position(text: &str) -> Option<(&str, usize, &str)> {
    text.match_indices(':').find_map(|(at, _)| {
        let (line, rest) = text[at + 1..].split_once(':')?;
        let file = text[..at].trim_start();
        let is_chunk = file == super::sandbox::PRELUDE || file.to_ascii_lowercase().ends_with(".lua");
        Some((file, line.parse().ok().filter(|_| is_chunk)?, rest.trim_start()))
    })
}

fn source_of<'a>(file: &str, sources: &'a [Source]) -> Option<&'a Source> {
    // Lua keeps only the end of a long name.
    let tail = file.strip_prefix("...");
    sources.iter().find(|source| tail.map_or(source.module.name() == file, |tail| source.module.name().ends_with(tail)))
}
