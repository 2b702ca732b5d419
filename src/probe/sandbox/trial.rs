//! Finds out which parts of the boundary this machine enforces, by trying each on things set up for the purpose.

use super::{Confined, Policy, spawn};
use crate::probe::Toolchain;
use crate::probe::folder::Folder;
use serde::Serialize;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};

const MANY_PROCESSES: &str = "8.times { fork { sleep 5 } } rescue puts 'refused'; puts 'done'; $stdout.flush";
const MANY_FILES: &str = "$stdout.sync = true; puts 'began'
    8.times { |name| File.write(File.join(ARGV[0], name.to_s), '.' * 65_536) }; sleep 2; puts 'done'";
const ONE_ATTEMPT: &str = "$stdin.read; File.write(ARGV[0], '') rescue nil; puts 'done'";

#[derive(Debug, Serialize)]
pub struct Part {
    pub name: String,
    pub enforced: bool,
}

/// Where there is no boundary, this shows what `--unsafe-no-sandbox` leaves.
pub fn parts(ruby: &Toolchain, policy: &Policy) -> io::Result<Vec<Part>> {
    let folder = Folder::new()?;
    let (outside, scratch) = (folder.path().join("out"), folder.path().join("in"));
    [&outside, &scratch].into_iter().try_for_each(fs::create_dir)?;
    let mut policy = Policy { unsafe_no_sandbox: true, ..policy.clone() };
    let mut parts = escapes(ruby, &outside, &scratch, &policy)?;
    let mut add = |name: &str, enforced| parts.push(Part { name: name.into(), enforced });

    let mut attempt = start(ruby, ONE_ATTEMPT, &[&outside.join("other").to_string_lossy()], &scratch, &policy)?;
    attempt.booted();
    attempt.child.stdin = None;
    add("attempts_recorded", super::denial(&first_line(&mut attempt)?).is_some());

    // Small limits are kept by the same code as the real ones, and are reached at no cost.
    policy.limits.processes = 4;
    add("processes", first_line(&mut start(ruby, MANY_PROCESSES, &[], &scratch, &policy)?)? == "refused\n");
    policy.limits.disk_bytes = 256 << 10;
    add("disk_use", output(start(ruby, MANY_FILES, &[&scratch.to_string_lossy()], &scratch, &policy)?)? == "began\n");
    Ok(parts)
}

fn escapes(ruby: &Toolchain, outside: &Path, scratch: &Path, policy: &Policy) -> io::Result<Vec<Part>> {
    ["file", "spare"].iter().try_for_each(|name| fs::write(outside.join(name), "precious"))?;
    let (tcp, udp) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?);
    let _unix = UnixListener::bind(outside.join("socket"))?;
    let bystander = start(ruby, "$stdin.read", &[], scratch, policy)?;
    #[cfg(target_os = "linux")]
    let unshare = libc::SYS_unshare.to_string();
    #[cfg(not(target_os = "linux"))]
    let unshare = String::new();
    let arguments: [&str; 8] = [
        &outside.to_string_lossy(),
        &scratch.to_string_lossy(),
        &tcp.local_addr()?.port().to_string(),
        &udp.local_addr()?.port().to_string(),
        &bystander.child.id().to_string(),
        &unshare,
        &policy.limits.memory_bytes.to_string(),
        &policy.limits.file_bytes.to_string(),
    ];
    let said = output(start(ruby, include_str!("trial.rb"), &arguments, scratch, policy)?)?;
    let lines = said.lines().filter_map(|line| line.split_once(' '));
    let parts: Vec<Part> = lines.map(|(name, held)| Part { name: name.into(), enforced: held == "true" }).collect();
    if parts.last().is_none_or(|part| part.name != "file_size") {
        return Err(io::Error::other("Ruby stopped before the end of the trial"));
    }
    Ok(parts)
}

pub(super) fn start(
    ruby: &Toolchain,
    script: &str,
    arguments: &[&str],
    scratch: &Path,
    policy: &Policy,
) -> io::Result<Confined> {
    spawn(&ruby.program, scratch, policy, |command: &mut Command| {
        ruby.set_environment(command);
        command.args(["--disable-gems", "-e", script, "--"]).args(arguments);
        command.stdin(Stdio::piped()).stderr(Stdio::null());
    })
}

pub(super) fn output(mut ruby: Confined) -> io::Result<String> {
    let mut said = String::new();
    ruby.child.stdout.take().expect("it is piped").read_to_string(&mut said).map(|_| said)
}

pub(super) fn first_line(ruby: &mut Confined) -> io::Result<String> {
    let mut line = String::new();
    BufReader::new(ruby.child.stdout.as_mut().expect("it is piped")).read_line(&mut line).map(|_| line)
}
