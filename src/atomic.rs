//! The one way that a file is written: whole, or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::diagnostic::Diagnostic;

/// Replaces `path` with `bytes`, creating its folders. Returns whether anything changed.
///
/// An existing file keeps its permissions, and a symbolic link stays a link.
pub fn write(path: &Path, bytes: &[u8]) -> Result<bool, Diagnostic> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(false);
    }
    replace(path, bytes).map(|()| true).map_err(|error| {
        Diagnostic::error(format!("cannot write the file: {error}"))
            .in_file(path.display().to_string())
            .help("check that its folder is writable and that the disk has room")
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let _whole = crate::interrupt::postpone();
    let target = if path.is_symlink() { fs::canonicalize(path)? } else { path.to_owned() };
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The umask narrows this mode, as it does for any new file.
    let mode = Permissions::from_mode(0o666);
    // A file's draft always has the same name, so the next run clears away one that `kill -9` left.
    let name = format!(".whenwith-{:.16}", blake3::hash(target.file_name().unwrap_or_default().as_bytes()).to_hex());
    let _ = fs::remove_file(folder.join(&name));
    let mut draft = tempfile::Builder::new().prefix(&name).rand_bytes(0).permissions(mode).tempfile_in(folder)?;
    draft.write_all(bytes)?;
    if let Ok(present) = fs::metadata(&target) {
        draft.as_file().set_permissions(present.permissions())?;
    }
    draft.persist(&target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_links_and_permissions_and_reports_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("deep/real"), folder.path().join("link"));
        assert!(write(&real, b"one").unwrap());
        assert!(!write(&real, b"one").unwrap());
        fs::set_permissions(&real, Permissions::from_mode(0o750)).unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();

        assert!(write(&link, b"two").unwrap());

        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"two");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);
    }
}
