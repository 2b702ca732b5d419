//! Disk use in the scratch folder, which no limit of the kernel's counts.

use crate::removal;
use std::fs::{self, DirEntry};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// So that countless empty files count too.
const LEAST_ENTRY_BYTES: u64 = 4096;

pub fn is_over(scratch: &Path, most_bytes: u64) -> bool {
    let (mut folders, mut bytes) = (vec![scratch.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for (entry, metadata) in entries(&folder).filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))) {
            bytes += (metadata.blocks() * 512).max(LEAST_ENTRY_BYTES);
            if bytes > most_bytes {
                return true;
            }
            folders.extend(metadata.is_dir().then_some(entry));
        }
    }
    false
}

pub fn contents(scratch: &Path) -> Vec<PathBuf> {
    entries(scratch).map(|entry| entry.path()).collect()
}

pub fn clear(scratch: &Path, kept: &[PathBuf]) {
    contents(scratch).iter().filter(|path| !kept.contains(path)).for_each(|path| removal::remove(path));
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
