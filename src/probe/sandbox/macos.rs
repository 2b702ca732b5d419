//! The boundary on macOS: `sandbox-exec`. It reports no attempts, and counts neither disk use nor processes.

use super::{Database, Policy, Standing};
use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;

const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";
const PROFILE: &str = r#"(version 1) (allow default)
(deny file-write* network* signal appleevent-send lsopen)
(allow file-write* (subpath (param "SCRATCH")))
(allow file-write-data (literal "/dev/null"))
(allow signal (target same-sandbox))"#;

pub fn boundary(policy: &Policy) -> Result<String, String> {
    let is_there = policy.highest_abi > 0 && Path::new(SANDBOX_EXEC).exists();
    if is_there { Ok("sandbox-exec".into()) } else { Err(format!("there is no {SANDBOX_EXEC}")) }
}

pub fn command(program: &Path, scratch: &Path, policy: &Policy) -> Command {
    let mut command = Command::new(SANDBOX_EXEC);
    // Paths go in as parameters, so that none is read as part of the profile.
    let mut define = |name: &str, path: &Path| {
        command.arg("-D").arg(OsString::from_iter([name.as_ref(), "=".as_ref(), path.as_os_str()]));
    };
    define("SCRATCH", scratch);
    let allowance = match &policy.database {
        Some(Database::Tcp(address)) if address.ip().is_loopback() => {
            format!(r#"(allow network-outbound (remote tcp "localhost:{}"))"#, address.port())
        }
        Some(Database::Unix(path)) => {
            define("DATABASE", &path.canonicalize().unwrap_or_else(|_| path.clone()));
            r#"(allow network-outbound (remote unix-socket (path-literal (param "DATABASE"))))"#.into()
        }
        _ => String::new(),
    };
    command.arg("-p").arg(format!("{PROFILE}{allowance}")).arg(program);
    command
}

pub fn spawn(mut command: Command, _: &Path, _: &Policy, _: &Arc<Standing>, _: Vec<PipeWriter>) -> io::Result<Child> {
    command.spawn()
}
