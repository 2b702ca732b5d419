//! Runs the real binary on a game in a temporary folder.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const WORLD: &str = include_str!("../fixtures/world.yml");

pub struct Stage(TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiertale"));
    let output = command.current_dir(folder).args(arguments).stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The traced JSON response to each command.
pub fn responses(folder: &Path, commands: &[&str]) -> Vec<Value> {
    let input: String = commands.iter().map(|command| format!("{}\n", json!({ "command": command }))).collect();
    let run = run(folder, &["play", "--json", "--trace"], input);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    run.stdout.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each handler that ran, as `tier key outcome`.
pub fn steps(response: &Value) -> Vec<String> {
    let step = |step: &Value| format!("{} {} {}", step["tier"], step["key"], step["outcome"]).replace('"', "");
    response["trace"].as_array().unwrap().iter().map(step).collect()
}

impl Stage {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn new() -> Self {
        Self::empty().file("world.yml", WORLD)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    /// The body starts on line 2.
    pub fn module(self, name: &str, body: &str) -> Self {
        self.file(&format!("behaviors/{name}.lua"), format!("local M = {{}}\n{body}\nreturn M\n"))
    }

    pub fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        run(self.0.path(), arguments, input)
    }

    pub fn responses(&self, commands: &[&str]) -> Vec<Value> {
        responses(self.0.path(), commands)
    }

    /// Plays the commands in one game. Each reply must equal its text, or contain it if the text starts with `~`.
    #[track_caller]
    pub fn expect(&self, exchanges: &[(&str, &str)]) {
        let responses = self.responses(&exchanges.iter().map(|&(command, _)| command).collect::<Vec<_>>());
        assert_eq!(responses.len(), exchanges.len());
        for (&(command, expected), response) in exchanges.iter().zip(&responses) {
            let text = response["text"].as_str().unwrap();
            let fits = expected.strip_prefix('~').map_or(text == expected, |part| text.contains(part));
            assert!(fits && response["errors"] == json!([]), "> {command}\nexpected: {expected}\ngot: {response}");
        }
    }

    /// The command must exit with 1 and say each of these things.
    #[track_caller]
    pub fn refuses(&self, arguments: &[&str], parts: &[&str]) {
        let run = self.run(arguments, "");
        let said = run.stderr.replace('\\', "/");
        assert!(run.code == Some(1) && parts.iter().all(|part| said.contains(part)), "wanted {parts:?} in:\n{said}");
    }
}
