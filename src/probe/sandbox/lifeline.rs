//! Ends a process group when whenwith dies, even by `kill -9`.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The second `read` returns when the pipe closes, and only whenwith holds its other end.
const SCRIPT: &str = r#"read -r group && { read -r _; kill -s KILL -- "-$group"; }"#;

/// A shell outside the sandbox. The kernel's own parent-death signal would not do: forks do not inherit it.
pub struct Lifeline(Child);

impl Lifeline {
    pub fn new() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn tie(&mut self, group: u32) -> io::Result<()> {
        self.0.stdin.as_mut().expect("it is piped").write_all(format!("{group}\n").as_bytes())
    }
}

impl Drop for Lifeline {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
