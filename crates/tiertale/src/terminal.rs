//! Play for a person: line editing at a terminal, and a transcript when commands are piped in.

use std::io::{self, IsTerminal, Write};

use rustyline::error::ReadlineError;
use textwrap::{Options, WordSplitter};

use crate::game::{Game, Reply, State};
use crate::pipe::Pipe;

const WIDEST: usize = 88;

pub fn play(game: &mut Game) -> io::Result<()> {
    if io::stdin().is_terminal() { interact(game) } else { transcribe(game) }
}

pub fn wrap(text: &str, width: usize) -> String {
    textwrap::fill(text, Options::new(width).break_words(false).word_splitter(WordSplitter::NoHyphenation))
}

fn interact(game: &mut Game) -> io::Result<()> {
    let mut editor = rustyline::DefaultEditor::new().map_err(io::Error::other)?;
    let mut reply = game.open();
    loop {
        let width = editor.dimensions().map_or(WIDEST, |(columns, _)| usize::from(columns).clamp(20, WIDEST));
        reply.text = wrap(&reply.text, width - 1);
        show(game, &reply, &mut io::stdout())?;
        if game.state() == State::Quit {
            return Ok(());
        }
        reply = match editor.readline("> ") {
            Ok(line) => {
                editor.add_history_entry(&line).map_err(io::Error::other)?;
                game.respond(&line)
            }
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Interrupted) => Reply { text: "Type QUIT to leave.".into(), ..Reply::default() },
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => game.respond(""),
            Err(error) => return Err(io::Error::other(error)),
        };
    }
}

fn transcribe(game: &mut Game) -> io::Result<()> {
    let mut pipe = Pipe::new();
    let opening = game.open();
    show(game, &opening, &mut pipe.output)?;
    while let Some(line) = pipe.next_line(game)? {
        writeln!(pipe.output, "> {line}")?;
        let reply = game.respond(&line);
        show(game, &reply, &mut pipe.output)?;
    }
    Ok(())
}

fn show(game: &Game, reply: &Reply, output: &mut impl Write) -> io::Result<()> {
    let (steps, notes) = game.runtime.take_trace();
    steps.iter().try_for_each(|step| writeln!(output, "| {step}"))?;
    notes.iter().try_for_each(|note| writeln!(output, "| print: {note}"))?;
    writeln!(output, "{}\n", reply.text)?;
    for problem in &reply.problems {
        output.flush()?;
        writeln!(io::stderr(), "{problem}\n")?;
    }
    Ok(())
}
