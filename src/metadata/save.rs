//! Saving metadata over a file that a person may have laid out and commented.

use std::path::Path;

use super::{Metadata, read, write};
use crate::atomic;
use crate::diagnostic::Diagnostic;
use crate::yaml::{self, Content, Writer};

/// Writes `metadata` to `path`, and gives the file's text.
/// Where only `automation` differs from what is there, the other lines are kept.
pub fn save(path: &Path, metadata: &Metadata) -> Result<String, Diagnostic> {
    let whole = write::to_yaml(metadata);
    let present = std::fs::read_to_string(path).ok();
    if present.as_ref() == Some(&whole) {
        return Ok(whole);
    }
    let kept = present.filter(|present| is_laid_out_by_hand(present)).and_then(|it| with_automation(&it, metadata));
    let text = kept.unwrap_or(whole);
    atomic::write(path, text.as_bytes())?;
    Ok(text)
}

/// A cheap test that spares our own files two more readings.
fn is_laid_out_by_hand(text: &str) -> bool {
    !text.starts_with("mode: ") || text.contains('\r') || text.contains("# ") || text.contains(": &")
}

fn with_automation(present: &str, metadata: &Metadata) -> Option<String> {
    let document = yaml::parse(present.as_bytes(), "").ok()?;
    let held = read::from_document(&document, "").ok()?.metadata;
    if held == *metadata {
        return Some(present.to_owned());
    }
    let Content::Map(entries) = &document.content else { return None };
    let is_section = |key: &yaml::Node| key.text().is_some_and(|key| key.eq_ignore_ascii_case("automation"));
    let position = entries.iter().position(|(key, _)| is_section(key))?;
    let lines: Vec<&str> = present.split_inclusive('\n').collect();
    let before = lines.get(..entries[position].0.line as usize - 1)?;
    let after = lines.get(entries.get(position + 1).map_or(lines.len(), |(next, _)| next.line as usize - 1)..)?;

    let mut out = Writer::default();
    out.map("automation", |out| write::automation(out, &metadata.automation));
    let section = if present.contains("\r\n") { out.finish().replace('\n', "\r\n") } else { out.finish() };
    let spliced = [before.concat(), section, after.concat()].concat();
    let reread = read::from_document(&yaml::parse(spliced.as_bytes(), "").ok()?, "").ok()?;
    (reread.metadata == *metadata).then_some(spliced)
}
