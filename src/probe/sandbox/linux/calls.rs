//! The system calls that the supervisor hears of. Numbers in a `Kind` or a `When` are positions of arguments.

use libc::*;

pub struct Call {
    pub number: c_long,
    pub name: &'static str,
    pub kind: Kind,
    pub when: When,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Opens this file to write, with these flags.
    Open(Place, Option<usize>),
    /// Makes, removes or renames these entries of folders.
    Entries(&'static [Place]),
    /// Changes a file in a way that some version of Landlock lets through. A link is followed unless the flags say no.
    Change(Place, Option<usize>),
    /// The same, to a link itself.
    ChangeLink(Place),
    Socket,
    SocketPair,
    Connect,
    Signal,
    Fork,
    Exec,
    SetGroup,
    /// Does no harm, but tells what is true of one machine at one moment.
    Measure,
    Forbidden,
}

#[derive(Clone, Copy)]
pub enum Place {
    Path(usize),
    /// A folder's descriptor, then a path.
    At(usize),
    Descriptor(usize),
}

#[derive(Clone, Copy)]
pub enum When {
    Always,
    AnyBit(usize, c_int),
    NoBit(usize, c_int),
    Among(usize, &'static [u32]),
}

use {Kind::*, Place::*, When::*};

const WRITING: c_int = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
/// `F_SETOWN` and `F_SETOWN_EX`, which have the kernel signal another process.
const SET_OWNER: &[u32] = &[8, 15];
/// The `libc` crate lacks it on some processors.
#[allow(non_upper_case_globals)]
const SYS_fchmodat2: c_long = 452;

macro_rules! calls {
    ($($($number:ident)+ => $kind:expr, $when:expr;)*) => {
        &[$($(Call { number: $number, name: stringify!($number).split_at(4).1, kind: $kind, when: $when },)+)*]
    };
}

const EVERYWHERE: &[Call] = calls! {
    SYS_openat => Open(At(0), Some(2)), AnyBit(2, WRITING);
    SYS_mkdirat SYS_mknodat SYS_unlinkat => Entries(&[At(0)]), Always;
    SYS_symlinkat => Entries(&[At(1)]), Always;
    SYS_renameat SYS_renameat2 SYS_linkat => Entries(&[At(0), At(2)]), Always;
    SYS_truncate SYS_setxattr SYS_removexattr => Change(Path(0), None), Always;
    SYS_lsetxattr SYS_lremovexattr => ChangeLink(Path(0)), Always;
    SYS_fchmod SYS_fchown SYS_fsetxattr SYS_fremovexattr => Change(Descriptor(0), None), Always;
    SYS_fchmodat => Change(At(0), None), Always;
    SYS_fchmodat2 SYS_utimensat => Change(At(0), Some(3)), Always;
    SYS_fchownat => Change(At(0), Some(4)), Always;
    SYS_socket => Socket, Always;
    SYS_socketpair => SocketPair, Always;
    SYS_connect => Connect, Always;
    SYS_sendto SYS_sendmmsg => Forbidden, AnyBit(3, MSG_FASTOPEN);
    SYS_sendmsg => Forbidden, AnyBit(2, MSG_FASTOPEN);
    SYS_kill SYS_tkill SYS_tgkill SYS_rt_sigqueueinfo SYS_rt_tgsigqueueinfo => Signal, Always;
    SYS_fcntl => Forbidden, Among(1, SET_OWNER);
    SYS_prlimit64 => Signal, AnyBit(0, !0);
    SYS_clone => Fork, NoBit(0, CLONE_THREAD);
    SYS_execve SYS_execveat => Exec, Always;
    SYS_setpgid => SetGroup, Always;
    SYS_statfs => Measure, Always;
    SYS_bind SYS_listen SYS_setsid SYS_pidfd_send_signal SYS_pidfd_getfd SYS_ptrace SYS_process_vm_writev
    SYS_process_madvise SYS_setpriority SYS_ioprio_set SYS_sched_setscheduler SYS_sched_setparam SYS_sched_setattr
    SYS_mount SYS_umount2 SYS_pivot_root SYS_chroot SYS_move_mount SYS_open_tree SYS_fsopen SYS_fsconfig SYS_fsmount
    SYS_fspick SYS_mount_setattr SYS_unshare SYS_setns SYS_open_by_handle_at SYS_swapon SYS_swapoff SYS_quotactl
    SYS_acct SYS_reboot SYS_kexec_load SYS_init_module SYS_finit_module SYS_delete_module SYS_sethostname
    SYS_setdomainname SYS_settimeofday SYS_clock_settime SYS_clock_adjtime SYS_adjtimex SYS_syslog SYS_vhangup
    SYS_bpf SYS_perf_event_open SYS_userfaultfd SYS_fanotify_init SYS_add_key SYS_request_key SYS_keyctl
    SYS_shmget SYS_shmat SYS_shmctl SYS_semget SYS_semop SYS_semtimedop SYS_semctl SYS_msgget SYS_msgsnd SYS_msgrcv
    SYS_msgctl SYS_mq_open SYS_mq_unlink => Forbidden, Always;
};

#[cfg(target_arch = "x86_64")]
const OLDER: &[Call] = calls! {
    SYS_open => Open(Path(0), Some(1)), AnyBit(1, WRITING);
    SYS_creat => Open(Path(0), None), Always;
    SYS_mkdir SYS_mknod SYS_rmdir SYS_unlink => Entries(&[Path(0)]), Always;
    SYS_symlink => Entries(&[Path(1)]), Always;
    SYS_rename SYS_link => Entries(&[Path(0), Path(1)]), Always;
    SYS_chmod SYS_chown SYS_utime SYS_utimes => Change(Path(0), None), Always;
    SYS_lchown => ChangeLink(Path(0)), Always;
    SYS_futimesat => Change(At(0), None), Always;
    SYS_fork SYS_vfork => Fork, Always;
    SYS_iopl SYS_ioperm SYS_kexec_file_load => Forbidden, Always;
};
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[Call] = &[];

pub fn all() -> impl Iterator<Item = &'static Call> {
    EVERYWHERE.iter().chain(OLDER)
}
