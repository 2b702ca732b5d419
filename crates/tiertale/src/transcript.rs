//! `tiertale test`: replays a game's transcripts and compares what it says.

use std::fs;
use std::path::{Path, PathBuf};

use crate::disk;
use crate::game::{Game, State};
use crate::problem::{Loaded, Problem, unless_any};

/// The transcript that has to end in a win.
const WALKTHROUGH: &str = "walkthrough";

/// A command and its reply. The opening of the game has no command.
#[derive(Default)]
struct Exchange<'a> {
    line: usize,
    comments: Vec<&'a str>,
    command: Option<&'a str>,
    expected: Vec<&'a str>,
}

/// One line for each transcript, if they all pass. With `update`, they are first rewritten with today's replies.
pub fn run(folder: &Path, update: bool) -> Loaded<String> {
    Game::load(folder, folder, false)?;
    let (mut report, mut problems) = (String::new(), Vec::new());
    for path in transcripts(folder)? {
        match replay(folder, &path, update) {
            Ok(summary) => report += &format!("{}: {summary}\n", path.display()),
            Err(more) => problems.extend(more),
        }
    }
    unless_any(problems, report)
}

fn transcripts(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let folder = folder.join("transcripts");
    let entries = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|e| e.eq_ignore_ascii_case("txt"))).collect();
    paths.sort();
    if paths.is_empty() {
        let help = "write `> command` lines in `walkthrough.txt` there, then run `tiertale test --update`";
        return Err(Problem::new("this game has no transcripts").at(&folder, None).help(help));
    }
    Ok(paths)
}

fn replay(folder: &Path, path: &Path, update: bool) -> Loaded<String> {
    let saves =
        tempfile::tempdir().map_err(|error| Problem::new(format!("cannot make a folder for saves: {error}")))?;
    let mut game = Game::load(folder, saves.path(), false)?;
    let text = disk::read(path)?;
    let exchanges = parse(&text);
    let (mut fresh, mut ending) = (Vec::new(), game.state());
    for exchange in &exchanges {
        let reply = if let Some(command) = exchange.command { game.respond(command) } else { game.open() };
        if let Some(problem) = reply.problems.into_iter().next() {
            return Err(problem.at(path, exchange.line).into());
        }
        let expected = exchange.expected.join("\n");
        if !update && !expected.split_whitespace().eq(reply.text.split_whitespace()) {
            return Err(mismatch(&expected, &reply.text).at(path, exchange.line).into());
        }
        fresh.push(print(exchange, &reply.text));
        ending = Some(game.state()).filter(|&state| state != State::Quit).unwrap_or(ending);
    }
    if update {
        let unwritten = |error| Problem::new(format!("cannot write: {error}")).at(path, None);
        disk::replace(path, &fresh.join("\n")).map_err(unwritten)?;
    }
    if ending != State::Won && path.file_stem().is_some_and(|stem| stem == WALKTHROUGH) {
        let problem = Problem::new("the walkthrough does not win the game").help("add the commands that finish it");
        return Err(problem.at(path, exchanges.last().map(|last| last.line)).into());
    }
    let verdict = if update { "updated" } else { "ok" };
    Ok(format!("{verdict}, {} commands{}", exchanges.len() - 1, if ending == State::Won { ", won" } else { "" }))
}

fn parse(text: &str) -> Vec<Exchange<'_>> {
    let (mut exchanges, mut comments) = (Vec::new(), Vec::new());
    let mut current = Exchange { line: 1, ..Exchange::default() };
    for (index, line) in text.lines().enumerate() {
        if let Some(command) = line.strip_prefix('>') {
            let next = Exchange { line: index + 1, command: Some(command.trim()), ..Exchange::default() };
            exchanges.push(std::mem::replace(&mut current, next));
            current.comments.append(&mut comments);
        } else if line.starts_with('#') {
            comments.push(line);
        } else if !line.trim().is_empty() {
            current.comments.append(&mut comments);
            current.expected.push(line);
        }
    }
    current.comments.append(&mut comments);
    exchanges.push(current);
    exchanges
}

fn print(exchange: &Exchange, reply: &str) -> String {
    let mut text: String = exchange.comments.iter().map(|comment| format!("{comment}\n")).collect();
    text.extend(exchange.command.map(|command| format!("> {command}\n")));
    for line in crate::terminal::wrap(reply, 100).lines() {
        let escape = if line.starts_with(['>', '#']) { " " } else { "" };
        text += &format!("{escape}{line}\n");
    }
    text
}

fn mismatch(expected: &str, actual: &str) -> Problem {
    let marked = |mark: char, text: &str| text.lines().map(|line| format!("\n  {mark} {line}")).collect::<String>();
    Problem::new(format!(
        "the game's reply (+) is not the transcript's (-){}{}",
        marked('-', expected),
        marked('+', actual)
    ))
    .help("if the new reply is right, run `tiertale test --update`")
}
