//! What must never be written into a spec: the user's credentials, and what names their machine.

mod files;
mod shape;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A shorter run of base64 or hex could turn up by chance.
const LEAST_ENCODED: usize = 7;
const USUAL_FOLDERS: [&str; 9] = ["/tmp", "/home", "/Users", "/opt", "/srv", "/usr", "/usr/local", "/var", "/var/www"];

/// All is held in lower case, so that a change of case hides nothing. It has no `Debug`, so that it is never printed.
#[derive(Default)]
pub struct Secrets {
    anywhere: BTreeSet<String>,
    /// These count only where they stand alone: `/app` is not in `/apple`.
    names: BTreeSet<String>,
    encoded: BTreeSet<String>,
}

pub fn of(root: &Path) -> Secrets {
    let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let settings = std::env::vars_os().map(|(name, value)| (text(name), text(value))).chain(files::settings(root));
    let folders = [Some(root.to_owned()), std::env::home_dir()].into_iter().flatten();
    let folders = folders.flat_map(|folder| [folder.canonicalize().ok(), Some(folder)]).flatten();
    let folders =
        folders.chain(above(root)).chain(root.canonicalize().iter().flat_map(|root| above(root)).collect::<Vec<_>>());
    Secrets::new(settings, folders.map(|folder| text(folder.into())), &host_name())
}

/// The folders that hold a checkout differ from one machine to the next, but for those that every machine has.
fn above(root: &Path) -> Vec<PathBuf> {
    let is_usual = |folder: &&Path| USUAL_FOLDERS.iter().any(|usual| *folder == Path::new(usual));
    root.ancestors().skip(1).filter(|folder| !is_usual(folder)).map(Path::to_owned).collect()
}

impl Secrets {
    fn new(
        settings: impl IntoIterator<Item = (String, String)>,
        folders: impl IntoIterator<Item = String>,
        host: &str,
    ) -> Self {
        let mut secrets = Self::default();
        for (name, value) in settings {
            for secret in shape::secrets_in(&name, &value) {
                secrets.anywhere.insert(secret.to_lowercase());
                secrets.encoded.extend(encodings(secret));
            }
        }
        let folders: Vec<String> = folders.into_iter().collect();
        let folders = folders.iter().map(|it| it.trim_end_matches('/')).filter(|it| it.starts_with('/'));
        let first_label = host.split('.').next().unwrap_or_default();
        let hosts = [host, first_label].into_iter().filter(|it| first_label != "localhost" && !shape::is_ordinary(it));
        for name in folders.chain(hosts) {
            secrets.names.insert(name.to_lowercase());
            secrets.encoded.extend(encodings(name));
        }
        secrets
    }

    /// `text` is a value, or Ruby source that holds one.
    pub fn contains(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        // Ruby breaks base64 into lines.
        let unbroken = text.replace("\\n", "").replace(['\r', '\n'], "");
        let spaced = text.replace("\\n", " ").replace("\\t", " ");
        self.anywhere.iter().any(|secret| text.contains(secret))
            || self.encoded.iter().any(|secret| unbroken.contains(secret))
            || self.names.iter().any(|name| stands_alone(name, &text) || stands_alone(name, &spaced))
    }
}

fn stands_alone(name: &str, text: &str) -> bool {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let is_deep_path = name.matches('/').count() > 1;
    // `</root>` and `</app>` close an element, whatever folders the machine has.
    let is_tag = |before: &str| before.ends_with('<') && before.contains(&name.replacen('/', "<", 1));
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        (is_deep_path || !before.ends_with(is_word) && !is_tag(before)) && !after.starts_with(is_word)
    })
}

/// Base64 depends on where in a longer text the secret starts, and its first and last letters on what is beside it.
fn encodings(secret: &str) -> impl Iterator<Item = String> {
    let shifted = |engine: &base64::engine::GeneralPurpose, shift: usize| {
        let bytes = [&[0; 2][..shift], secret.as_bytes()].concat();
        engine.encode(&bytes).get((shift * 8).div_ceil(6)..bytes.len() * 8 / 6).unwrap_or_default().to_lowercase()
    };
    let mut all = vec![secret.bytes().map(|byte| format!("{byte:02x}")).collect()];
    all.extend((0..3).flat_map(|shift| [shifted(&STANDARD_NO_PAD, shift), shifted(&URL_SAFE_NO_PAD, shift)]));
    all.into_iter().filter(|encoded: &String| encoded.len() >= LEAST_ENCODED)
}

fn host_name() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the length is the buffer's.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    String::from_utf8_lossy(name.split(|byte| *byte == 0).next().unwrap_or_default()).into_owned()
}
