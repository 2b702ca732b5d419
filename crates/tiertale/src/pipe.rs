//! Standard input and output for a program rather than a person.

use std::io::{self, BufRead, BufReader, BufWriter, StdinLock, StdoutLock, Write};

use crate::game::{Game, State};

pub struct Pipe {
    input: BufReader<StdinLock<'static>>,
    pub output: BufWriter<StdoutLock<'static>>,
}

impl Pipe {
    pub fn new() -> Self {
        Self { input: BufReader::new(io::stdin().lock()), output: BufWriter::new(io::stdout().lock()) }
    }

    /// The next line, until the input ends or the player quits. Replies are flushed before it waits.
    pub fn next_line(&mut self, game: &Game) -> io::Result<Option<String>> {
        let has_quit = game.state() == State::Quit;
        if has_quit || !self.input.buffer().contains(&b'\n') {
            self.output.flush()?;
        }
        let mut bytes = Vec::new();
        if has_quit || self.input.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').trim().to_owned()))
    }
}
