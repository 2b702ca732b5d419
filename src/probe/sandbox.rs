//! The kernel's boundary: Landlock for files, TCP and signals, seccomp for what Landlock lacks, and resource limits.

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
    path_beneath_rules,
};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

const MEMORY_BYTES: u64 = 2 << 30;
const FILE_BYTES: u64 = 256 << 20;

/// Makes the command unable to write outside `writable`, reach the network or signal other processes.
pub fn confine(command: &mut Command, writable: &Path) -> anyhow::Result<()> {
    let writes = AccessFs::from_write(ABI::V3);
    let ruleset = Ruleset::default()
        .handle_access(writes)?
        .handle_access(AccessNet::from_all(ABI::V4))?
        .scope(Scope::from_all(ABI::V6))?;
    let mut ruleset =
        Some(ruleset.create()?.add_rules(path_beneath_rules([writable, Path::new("/dev/null")], writes))?);
    let filter = filter()?;
    let restrict = move || {
        let status = ruleset
            .take()
            .map(|ruleset| ruleset.restrict_self())
            .transpose()
            .map_err(|_| io::Error::last_os_error())?;
        if status.is_none_or(|status| status.ruleset == RulesetStatus::NotEnforced) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        [(libc::RLIMIT_AS, MEMORY_BYTES), (libc::RLIMIT_FSIZE, FILE_BYTES), (libc::RLIMIT_CORE, 0)]
            .into_iter()
            .for_each(|(resource, most)| {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                // SAFETY: both calls get a pointer to a live `rlimit`.
                unsafe {
                    libc::getrlimit(resource, &mut limit);
                    let most = most.min(limit.rlim_cur);
                    libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
                }
            });
        // SAFETY: this option takes one integer.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())
    };
    // SAFETY: the closure makes system calls alone, on data that was built before the fork.
    unsafe { command.pre_exec(restrict) };
    Ok(())
}

fn filter() -> anyhow::Result<BpfProgram> {
    const FCHMODAT2: i64 = 452;
    let mut denied = vec![
        libc::SYS_socket,
        libc::SYS_fchmod,
        libc::SYS_fchmodat,
        FCHMODAT2,
        libc::SYS_fchown,
        libc::SYS_fchownat,
        libc::SYS_utimensat,
        libc::SYS_setxattr,
        libc::SYS_lsetxattr,
        libc::SYS_fsetxattr,
        libc::SYS_removexattr,
        libc::SYS_lremovexattr,
        libc::SYS_fremovexattr,
        libc::SYS_truncate,
        libc::SYS_ptrace,
        libc::SYS_io_uring_setup,
        libc::SYS_setsid,
        libc::SYS_setpgid,
    ];
    #[cfg(target_arch = "x86_64")]
    denied.extend([
        libc::SYS_chmod,
        libc::SYS_chown,
        libc::SYS_lchown,
        libc::SYS_utime,
        libc::SYS_utimes,
        libc::SYS_futimesat,
    ]);
    let rules = denied.into_iter().map(|call| (call, Vec::new())).collect();
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(libc::EACCES as u32),
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(filter.try_into()?)
}
