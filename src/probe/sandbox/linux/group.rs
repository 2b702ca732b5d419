//! The processes of one sandbox. None can leave the group, as the supervisor refuses `setsid` and `setpgid`.

#[derive(Clone, Copy)]
pub struct Group {
    pub leader: i32,
}

impl Group {
    pub fn holds(self, process: i32) -> bool {
        // SAFETY: the call takes an integer.
        process > 0 && unsafe { libc::getpgid(process) } == self.leader
    }

    pub fn members(self) -> impl Iterator<Item = i32> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(move |id| self.holds(*id))
    }

    pub fn kill(self, spare_leader: bool) {
        for member in self.members().filter(|member| !spare_leader || *member != self.leader) {
            // SAFETY: the call takes integers.
            unsafe { libc::kill(member, libc::SIGKILL) };
        }
    }

    /// Whether the leader has exited. It is left for its owner to reap.
    pub fn has_ended(self) -> bool {
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: zeroes are a valid `siginfo_t`, and the pointer is to a live one.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.leader as u32, &mut info, options) != 0 || info.si_pid() != 0
        }
    }
}
