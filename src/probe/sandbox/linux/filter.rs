//! The seccomp program. Calls that it does not name, and opening a file to read, never leave the kernel.

use super::calls::{self, When};
use libc::*;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };
/// Calls after `mseal` are newer than the list in `calls`, so they seem not to exist.
const NEWEST_KNOWN: u32 = 462;
/// Their arguments lie in memory, where a filter cannot look. Libraries fall back on older calls.
const HIDDEN: [c_long; 3] = [SYS_clone3, SYS_openat2, SYS_io_uring_setup];
/// Other requests can change a file or a terminal that is open only for reading.
const IOCTLS: [Ioctl; 8] = [TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];

/// Binds this thread and what it starts. Returns the listener.
pub fn install() -> io::Result<OwnedFd> {
    if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64")) {
        return Err(io::Error::other("the filter is for x86-64 and AArch64 alone"));
    }
    let mut steps = program();
    let program = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // SAFETY: the option takes integers.
    unsafe { prctl(PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize) };
    // From Linux 5.19, a signal need not interrupt a call that is being judged.
    for extra in [SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0] {
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | extra;
        // SAFETY: the program outlives the call.
        let listener = unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) };
        if listener >= 0 {
            // SAFETY: the descriptor is new, and nothing else owns it.
            return Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) });
        }
    }
    Err(io::Error::last_os_error())
}

fn program() -> Vec<sock_filter> {
    let (allow, notify, absent) = (give(SECCOMP_RET_ALLOW), give(SECCOMP_RET_USER_NOTIF), fail(ENOSYS));
    let mut steps = vec![load(4), jump(BPF_JEQ, ARCHITECTURE, 1, 0), absent];
    steps.extend([load(0), jump(BPF_JGT, NEWEST_KNOWN, 0, 1), absent]);
    let mut on = |number: c_long, body: Vec<sock_filter>| {
        steps.push(jump(BPF_JEQ, number as u32, 0, body.len() as u8));
        steps.extend(body);
    };
    HIDDEN.into_iter().for_each(|number| on(number, vec![absent]));
    on(SYS_ioctl, among(1, &IOCTLS.map(|request| request as u32), allow, fail(ENOTTY)));
    for call in calls::all() {
        let body = match call.when {
            When::Always => vec![notify],
            When::AnyBit(at, bits) => vec![argument(at), jump(BPF_JSET, bits as u32, 0, 1), notify, allow],
            When::NoBit(at, bits) => vec![argument(at), jump(BPF_JSET, bits as u32, 0, 1), allow, notify],
            When::Among(at, values) => among(at, values, notify, allow),
        };
        on(call.number, body);
    }
    steps.push(allow);
    steps
}

fn among(at: usize, values: &[u32], found: sock_filter, otherwise: sock_filter) -> Vec<sock_filter> {
    let tests = values.iter().flat_map(|value| [jump(BPF_JEQ, *value, 0, 1), found]);
    [argument(at)].into_iter().chain(tests).chain([otherwise]).collect()
}

/// Its low half, which is all of an `int`.
fn argument(at: usize) -> sock_filter {
    load(16 + 8 * at as u32)
}

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn jump(test: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: if_true, jf: if_false, k: value }
}

fn give(action: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: action }
}

fn fail(errno: c_int) -> sock_filter {
    give(SECCOMP_RET_ERRNO | errno as u32)
}
