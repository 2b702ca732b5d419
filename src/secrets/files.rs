//! The settings in a project's credential files. They are scanned, not parsed: they hold ERB, and may be malformed.

use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const MOST_BYTES: u64 = 1 << 20;
const DEEPEST: usize = 5;
const SKIPPED: [&str; 6] = [".git", "node_modules", "vendor", "tmp", "log", "coverage"];
/// The name given to the text of a key file.
const SECRET: &str = "secret";

static SETTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([\w.-]+)["']?\s*(?:=|:\s|["']:)\s*("[^"]*"|'[^']*'|.*)"#).expect("the pattern is valid")
});
/// A quoted text in ERB that is not the name of a variable.
static DEFAULT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:,|\{|\|\|)\s*["']([^"']+)["']"#).expect("the pattern is valid"));

/// Each name and value.
pub fn settings(root: &Path) -> Vec<(String, String)> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).max_depth(Some(DEEPEST));
    walk.filter_entry(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name));
    let mut settings = Vec::new();
    for path in walk.build().flatten().map(ignore::DirEntry::into_path).filter(|path| holds_secrets(path)) {
        let is_small = path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MOST_BYTES);
        let Some(bytes) = is_small.then(|| std::fs::read(&path).ok()).flatten() else { continue };
        let text = decode(&bytes);
        if is_key(&path) {
            settings.push((SECRET.into(), text));
        } else {
            settings.extend(text.split(['\n', '\r']).flat_map(settings_on));
        }
    }
    settings
}

fn decode(bytes: &[u8]) -> String {
    // This heeds a byte order mark, so UTF-16 is read too.
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn is_key(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "key" || extension == "pem")
}

fn holds_secrets(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, rest) = name.split_once('.').unwrap_or((&name, ""));
    let is_data = rest.is_empty() || rest.split('.').any(|part| ["yml", "yaml", "json", "toml"].contains(&part));
    name.starts_with(".env")
        || name.ends_with(".env")
        || is_key(path)
        || path.ends_with(".bundle/config")
        || is_data && ["credentials", "secrets", "database"].contains(&stem) && !name.ends_with(".enc")
}

fn settings_on(line: &str) -> Vec<(String, String)> {
    // The whole line too, for a token in a list, a comment or a block of text.
    let mut settings = vec![(String::new(), line.to_owned())];
    for found in SETTING.captures_iter(line) {
        let (name, value) = (&found[1], found[2].trim());
        if value.contains("<%") {
            settings.extend(DEFAULT.captures_iter(line).map(|default| (name.into(), default[1].into())));
        } else if value.starts_with(['"', '\'']) {
            settings.push((name.into(), value.trim_matches(['"', '\'']).replace("\\n", "\n")));
        } else {
            settings.push((name.into(), value.split(" #").next().unwrap_or_default().into()));
        }
    }
    settings
}
