//! Text files in and out.

use std::io::{self, Write};
use std::{fs, path::Path};

use crate::problem::Problem;

/// The file's text, whatever its byte order mark and line endings.
pub fn read(path: &Path) -> Result<String, Problem> {
    let bytes = fs::read(path).map_err(|error| {
        Problem::new(format!("cannot read: {error}")).at(path, None).help("check the path and who may read it")
    })?;
    let text = decode(&bytes)
        .map_err(|line| Problem::new("this is not UTF-8 text").at(path, line).help("save the file as UTF-8"))?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// The text, or the line of the first bad byte.
fn decode(bytes: &[u8]) -> Result<String, usize> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| match rest.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| 1),
        _ => Err(1),
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{FEFF}').to_owned()),
            Err(error) => Err(bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count()),
        },
    }
}

/// Leaves either the old file or the whole new one, even if the power fails.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
