//! The boundary on Linux: Landlock for files, and a seccomp supervisor for what Landlock lacks or does not tell.

mod caller;
mod calls;
mod filter;
mod group;
mod quota;
mod supervisor;
mod verdict;

use super::{Database, Policy, Standing};
use landlock::{
    ABI, Access, AccessFs, AccessNet, NetPort, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope,
};
use std::io::{self, PipeWriter};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::thread;
use supervisor::Supervisor;

pub fn boundary(policy: &Policy) -> Result<String, String> {
    let abi = abi(policy);
    if abi < 1 {
        return Err("this kernel has no Landlock".into());
    }
    // A filter binds the thread that takes it, so a thread of its own finds out whether one can be had.
    match thread::spawn(filter::install).join().expect("it does not panic") {
        Ok(_) => Ok(format!("Landlock ABI {abi} and seccomp")),
        Err(error) => Err(format!("this kernel gives no seccomp notification: {error}")),
    }
}

pub fn command(program: &Path, _: &Path, _: &Policy) -> Command {
    Command::new(program)
}

/// Confines a new thread, and starts the command from it. The child inherits all, and the filter's listener stays here.
pub fn spawn(
    mut command: Command,
    scratch: &Path,
    policy: &Policy,
    standing: &Arc<Standing>,
    outputs: Vec<PipeWriter>,
) -> io::Result<Child> {
    let (sender, listener) = std::sync::mpsc::channel();
    let supervisor = Supervisor::new(scratch, policy, standing.clone(), outputs);
    thread::Builder::new().spawn(move || listener.recv().map(|listener| supervisor.serve(listener)))?;
    let start = move || {
        restrict(scratch, policy).map_err(io::Error::other)?;
        drop_capabilities()?;
        sender.send(filter::install()?).map_err(io::Error::other)?;
        command.spawn()
    };
    thread::scope(|scope| thread::Builder::new().spawn_scoped(scope, start)?.join().expect("it does not panic"))
}

fn abi(policy: &Policy) -> i32 {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    (version as i32).min(policy.highest_abi)
}

fn restrict(scratch: &Path, policy: &Policy) -> anyhow::Result<()> {
    let abi = abi(policy);
    // Later versions add rights that the supervisor judges already, with the database in mind.
    let writes = AccessFs::from_write(ABI::from(abi.min(3)));
    let mut ruleset = Ruleset::default().handle_access(writes)?;
    if abi >= 4 {
        ruleset = ruleset.handle_access(AccessNet::from_all(ABI::V4))?;
    }
    if abi >= 6 {
        ruleset = ruleset.scope(Scope::from_all(ABI::V6))?;
    }
    let mut ruleset = (ruleset.create()?)
        .add_rule(PathBeneath::new(PathFd::new(scratch)?, writes & !(AccessFs::MakeBlock | AccessFs::MakeChar)))?
        .add_rule(PathBeneath::new(PathFd::new("/dev/null")?, AccessFs::WriteFile))?;
    if let (4.., Some(Database::Tcp(address))) = (abi, &policy.database) {
        ruleset = ruleset.add_rule(NetPort::new(address.port(), AccessNet::ConnectTcp))?;
    }
    anyhow::ensure!(ruleset.restrict_self()?.ruleset != RulesetStatus::NotEnforced, "Landlock is not enforced");
    Ok(())
}

/// Root keeps only the power to pass over file modes, which it needs to read a project that another user owns.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    let (mut header, mut sets) = ([VERSION_3, 0], [0u32; 6]);
    // SAFETY: version 3 takes a header of two words, and two sets of three.
    let failed = unsafe {
        libc::syscall(libc::SYS_capget, header.as_mut_ptr(), sets.as_mut_ptr()) != 0 || {
            let kept = [sets[0] & DAC_OVERRIDE, sets[1] & DAC_OVERRIDE, 0, 0, 0, 0];
            libc::syscall(libc::SYS_capset, header.as_mut_ptr(), kept.as_ptr()) != 0
        }
    };
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
