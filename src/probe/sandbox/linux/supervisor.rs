//! The thread that answers the filter's notifications for one sandbox, and reports what was denied.

use super::caller::Caller;
use super::calls::{self, Kind};
use super::group::Group;
use super::quota;
use super::verdict::{Judge, Verdict};
use crate::probe::sandbox::{DENIED, Policy, Standing};
use std::io::{PipeWriter, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

const ROUND: Duration = Duration::from_millis(50);
/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`
const WAKE_ON_SAME_CORE: libc::c_ulong = 1;

pub struct Supervisor {
    scratch: PathBuf,
    policy: Policy,
    standing: Arc<Standing>,
    outputs: Vec<PipeWriter>,
    group: Option<Group>,
    /// What the scratch folder held when the project had loaded.
    from_boot: Option<Vec<PathBuf>>,
}

impl Supervisor {
    pub fn new(scratch: &Path, policy: &Policy, standing: Arc<Standing>, outputs: Vec<PipeWriter>) -> Self {
        Self { scratch: scratch.to_owned(), policy: policy.clone(), standing, outputs, group: None, from_boot: None }
    }

    /// Returns when the sandbox's first process has ended. With no listener, each call that would notify fails.
    pub fn serve(mut self, listener: OwnedFd) {
        // SAFETY: the request takes an integer. It fails before Linux 6.6, where each answer is then slower.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, WAKE_ON_SAME_CORE) };
        let mut last_round = Instant::now();
        loop {
            let mut waiting = libc::pollfd { fd: listener.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: the pointer is to one live `pollfd`.
            unsafe { libc::poll(&mut waiting, 1, ROUND.as_millis() as i32) };
            if self.from_boot.is_none() && self.standing.booted.load(Ordering::SeqCst) {
                self.from_boot = Some(quota::contents(&self.scratch));
            }
            if waiting.revents & libc::POLLIN != 0 {
                self.answer(&listener);
            } else if waiting.revents & libc::POLLHUP != 0 {
                return;
            }
            if let Some(group) = self.group.filter(|_| last_round.elapsed() >= ROUND) {
                if group.has_ended() {
                    return;
                }
                self.keep_quota(group);
                last_round = Instant::now();
            }
        }
    }

    fn answer(&mut self, listener: &OwnedFd) {
        // SAFETY: zeroes are a valid notification, and the kernel asks for them.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request fills in one notification.
        if unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) } != 0 {
            return;
        }
        let caller = Caller { thread: notice.pid as i32, arguments: notice.data.args };
        let mut response = libc::seccomp_notif_resp { id: notice.id, val: 0, error: 0, flags: 0 };
        match self.decide(notice.data.nr.into(), &caller) {
            Verdict::Allow | Verdict::Report => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Verdict::Deny | Verdict::DenyQuietly => response.error = -libc::EACCES,
        }
        // SAFETY: the request reads one response. It fails if the caller has died, which is no matter.
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    fn decide(&mut self, number: libc::c_long, caller: &Caller) -> Verdict {
        let Some(call) = calls::all().find(|call| call.number == number) else { return Verdict::Deny };
        let booted = self.from_boot.is_some();
        let judge = Judge { scratch: &self.scratch, policy: &self.policy, group: self.group, booted };
        let verdict = judge.verdict(call.kind, caller);
        match (verdict, call.kind) {
            (Verdict::Allow, Kind::SetGroup) => self.group = Some(Group { leader: caller.thread }),
            (Verdict::Report | Verdict::Deny, _) if booted => self.report(call.name, caller),
            _ => {}
        }
        verdict
    }

    /// The caller is still waiting, so this line comes before whatever it writes next.
    fn report(&mut self, name: &str, caller: &Caller) {
        if let Some(process) = caller.process() {
            let output = &mut self.outputs[self.standing.channel_of(process)];
            let _ = output.write_all(format!("{DENIED}{process} {name}\n").as_bytes());
        }
    }

    fn keep_quota(&self, group: Group) {
        if quota::is_over(&self.scratch, self.policy.limits.disk_bytes) {
            group.kill(self.from_boot.is_some());
            quota::clear(&self.scratch, self.from_boot.as_deref().unwrap_or_default());
        }
    }
}
