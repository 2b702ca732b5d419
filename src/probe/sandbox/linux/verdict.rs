//! Whether one system call may go ahead.

use super::caller::{Caller, Peer};
use super::calls::Kind;
use super::group::Group;
use crate::probe::sandbox::{Database, Policy};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Allow,
    /// Reported, and left to Landlock, which sees the very file and so cannot be raced.
    Report,
    /// Reported and refused.
    Deny,
    /// Refused, but harmless in a spec: the C library does it unasked.
    DenyQuietly,
}

pub struct Judge<'a> {
    pub scratch: &'a Path,
    pub policy: &'a Policy,
    /// `None` until the first process has made it.
    pub group: Option<Group>,
    pub booted: bool,
}

impl Judge<'_> {
    pub fn verdict(&self, kind: Kind, caller: &Caller) -> Verdict {
        let has = |flags: Option<usize>, bit: i32| flags.is_some_and(|at| caller.int(at) & bit != 0);
        let is_inside = |path: Option<PathBuf>| path.is_some_and(|path| path.starts_with(self.scratch));
        let allowed = match kind {
            Kind::Open(place, flags) => return self.open(caller.path(place, true), has(flags, libc::O_TRUNC)),
            Kind::Entries(places) if places.iter().all(|place| is_inside(caller.path(*place, false))) => true,
            Kind::Entries(_) => return Verdict::Report,
            Kind::Change(place, flags) => is_inside(caller.path(place, !has(flags, libc::AT_SYMLINK_NOFOLLOW))),
            Kind::ChangeLink(place) => is_inside(caller.path(place, false)),
            Kind::Socket if caller.int(0) == libc::AF_NETLINK => return Verdict::DenyQuietly,
            Kind::Socket => self.policy.database.is_some() && is_stream(caller),
            // One of a pair of datagram sockets could still send to any other.
            Kind::SocketPair => [libc::SOCK_STREAM, libc::SOCK_SEQPACKET].contains(&socket_type(caller)),
            Kind::Connect => return self.connect(caller.peer()),
            Kind::Signal => self.may_signal(caller),
            Kind::Fork => self.may_fork(caller),
            Kind::Exec => !self.booted,
            Kind::SetGroup => self.group.is_none(),
            Kind::Measure if self.booted => return Verdict::Report,
            Kind::Measure => true,
            Kind::Forbidden => false,
        };
        if allowed { Verdict::Allow } else { Verdict::Deny }
    }

    fn open(&self, path: Option<PathBuf>, truncates: bool) -> Verdict {
        match path {
            Some(path) if path.starts_with(self.scratch) || path == Path::new("/dev/null") => Verdict::Allow,
            // This is how a thread is given a name.
            Some(path) if path.starts_with("/proc") && path.ends_with("comm") => Verdict::DenyQuietly,
            // Before its third version, Landlock lets a file be emptied by opening it to read.
            _ if truncates => Verdict::Deny,
            _ => Verdict::Report,
        }
    }

    fn connect(&self, peer: Option<Peer>) -> Verdict {
        match (peer, &self.policy.database) {
            (Some(Peer::Internet(peer)), Some(Database::Tcp(database)))
                if peer.port() == database.port()
                    && (peer.ip() == database.ip() || peer.ip().is_loopback() && database.ip().is_loopback()) =>
            {
                Verdict::Allow
            }
            (Some(Peer::Unix(peer)), Some(Database::Unix(path))) if path.canonicalize().is_ok_and(|it| it == peer) => {
                Verdict::Allow
            }
            (Some(Peer::Unix(peer)), _) if peer.ends_with("nscd/socket") => Verdict::DenyQuietly,
            _ => Verdict::Deny,
        }
    }

    fn may_signal(&self, caller: &Caller) -> bool {
        let target = caller.int(0);
        target == caller.thread
            || caller.process() == Some(target)
            || !self.booted && self.group.is_some_and(|group| group.holds(target))
    }

    fn may_fork(&self, caller: &Caller) -> bool {
        self.group.is_none_or(|group| match self.booted {
            true => caller.thread == group.leader,
            false => group.members().count() < self.policy.limits.processes,
        })
    }
}

fn socket_type(caller: &Caller) -> i32 {
    caller.int(1) & !(libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK)
}

/// Such a socket can do nothing until it connects.
fn is_stream(caller: &Caller) -> bool {
    [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6].contains(&caller.int(0))
        && socket_type(caller) == libc::SOCK_STREAM
        && [0, libc::IPPROTO_TCP].contains(&caller.int(2))
}
