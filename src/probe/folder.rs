//! The private temporary folder of one run. It goes when the run ends, or else when the next one starts.

use crate::interrupt::{self, Leftover, Watched};
use crate::removal::remove;
use std::fs::{self, File, Permissions};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::Builder;

const PREFIX: &str = "whenwith-";
/// Locked for as long as the run lives. A folder without it is not ours, whatever its name.
const MARK: &str = ".whenwith-run";

pub struct Folder {
    path: PathBuf,
    _mark: File,
    _watched: Watched,
}

impl Folder {
    pub fn new() -> io::Result<Self> {
        Self::under(&std::env::temp_dir())
    }

    fn under(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        let private = Permissions::from_mode(0o700);
        let name = new_name();
        let folder =
            Builder::new().prefix(&name).rand_bytes(0).permissions(private).tempdir_in(parent.canonicalize()?)?;
        let _watched = interrupt::watch(Leftover::Folder(folder.path().to_owned()));
        // The mark is locked before it has its name, so that no other run finds it free.
        let mark = tempfile::NamedTempFile::new_in(&folder)?;
        mark.as_file().lock()?;
        let _mark = mark.persist(folder.path().join(MARK))?;
        Ok(Self { path: folder.keep(), _mark, _watched })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes a folder in it for one process.
    pub fn new_home(&self) -> io::Result<PathBuf> {
        let home = self.path.join(new_name());
        fs::create_dir(&home).map(|()| home)
    }
}

/// Code takes the same steps over any two such names, as they differ only in digits.
fn new_name() -> String {
    format!("{PREFIX}{:012}", RandomState::new().hash_one(()) % 10u64.pow(12))
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn sweep(parent: &Path) {
    // SAFETY: the call takes nothing.
    let user = unsafe { libc::geteuid() };
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_abandoned = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|found| found.is_dir() && found.uid() == user)
            && File::open(entry.path().join(MARK)).is_ok_and(|mark| mark.try_lock().is_ok());
        if is_abandoned {
            remove(&entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_two_runs_differ_only_in_digits() {
        let parent = tempfile::tempdir().unwrap();
        let home = || Folder::under(parent.path()).unwrap().new_home().unwrap().to_string_lossy().into_owned();
        let (first, second) = (home(), home());
        let form = |path: &str| path.replace(|char: char| char.is_ascii_digit(), "0");
        assert_ne!(first, second);
        assert_eq!(form(&first), form(&second));
    }

    #[test]
    fn sweeps_abandoned_folders_and_no_others() {
        let parent = tempfile::tempdir().unwrap();
        let live = Folder::under(parent.path()).unwrap();
        let (abandoned, checkout) = (parent.path().join("whenwith-abcdef"), parent.path().join("whenwith-source"));
        [&abandoned, &checkout].into_iter().try_for_each(fs::create_dir).unwrap();
        fs::write(abandoned.join(MARK), "").unwrap();

        let next = Folder::under(parent.path()).unwrap().path().to_owned();

        assert_eq!([live.path(), &checkout, &abandoned, &next].map(Path::exists), [true, true, false, false]);
    }
}
