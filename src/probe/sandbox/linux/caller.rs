//! A thread that waits in a system call, and what its arguments point to.

use super::calls::Place;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::net::{IpAddr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

const MOST_LINKS: usize = 40;

pub struct Caller {
    pub thread: i32,
    pub arguments: [u64; 6],
}

pub enum Peer {
    Internet(SocketAddr),
    Unix(PathBuf),
}

impl Caller {
    pub fn int(&self, at: usize) -> i32 {
        self.arguments[at] as i32
    }

    pub fn process(&self) -> Option<i32> {
        let status = fs::read(self.own("status")).ok()?;
        String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix("Tgid:")?.trim().parse().ok())
    }

    /// Absolute and free of links, but for the last part if that is not to be followed.
    pub fn path(&self, place: Place, follow: bool) -> Option<PathBuf> {
        match place {
            Place::Descriptor(at) => fs::read_link(self.descriptor(self.int(at))).ok(),
            Place::Path(at) => self.resolve(libc::AT_FDCWD, &self.bytes(at, libc::PATH_MAX as usize)?, follow),
            Place::At(at) if self.arguments[at + 1] == 0 => self.path(Place::Descriptor(at), follow),
            Place::At(at) => self.resolve(self.int(at), &self.bytes(at + 1, libc::PATH_MAX as usize)?, follow),
        }
    }

    /// Where `connect` is to go.
    pub fn peer(&self) -> Option<Peer> {
        let bytes = self.bytes(1, (self.int(2) as usize).min(size_of::<libc::sockaddr_un>()))?;
        let (family, rest) = bytes.split_first_chunk()?;
        let address = match i32::from(u16::from_ne_bytes(*family)) {
            libc::AF_UNIX => return self.resolve(libc::AT_FDCWD, rest, true).map(Peer::Unix),
            libc::AF_INET => IpAddr::from(*rest.get(2..)?.first_chunk::<4>()?),
            libc::AF_INET6 => IpAddr::from(*rest.get(6..)?.first_chunk::<16>()?),
            _ => return None,
        };
        Some(Peer::Internet(SocketAddr::new(address.to_canonical(), u16::from_be_bytes(*rest.first_chunk()?))))
    }

    fn resolve(&self, folder: i32, text: &[u8], follow: bool) -> Option<PathBuf> {
        let text = text.split(|byte| *byte == 0).next()?;
        let given = Path::new(OsStr::from_bytes(text));
        let mut path = match given.strip_prefix("/proc/self") {
            Ok(rest) => self.own(rest),
            Err(_) => self.descriptor(folder).join(given),
        };
        // The kernel follows a link that a slash or a dot comes after.
        let follow = follow || text.is_empty() || text.ends_with(b"/") || text.ends_with(b"/.");
        for _ in 0..MOST_LINKS {
            let Some(name) = path.file_name() else { return path.canonicalize().ok() };
            let parent = real(path.parent()?)?;
            let entry = parent.join(name);
            match fs::read_link(&entry) {
                Ok(target) if follow => path = parent.join(target),
                _ => return Some(entry),
            }
        }
        None
    }

    fn bytes(&self, at: usize, most: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; most];
        let length = File::open(self.own("mem")).ok()?.read_at(&mut bytes, self.arguments[at]).ok()?;
        bytes.truncate(length);
        Some(bytes)
    }

    fn descriptor(&self, number: i32) -> PathBuf {
        if number == libc::AT_FDCWD { self.own("cwd") } else { self.own(format!("fd/{number}")) }
    }

    fn own(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new("/proc").join(self.thread.to_string()).join(name)
    }
}

/// Follows links as far as the folder exists.
fn real(folder: &Path) -> Option<PathBuf> {
    let (found, real) = folder.ancestors().find_map(|above| Some((above, above.canonicalize().ok()?)))?;
    Some(real.join(folder.strip_prefix(found).ok()?))
}
