//! `.whenwith.lock`: what must outlive `tmp`. It is committed, so it is small and sorted.

use std::collections::{BTreeMap, BTreeSet};

use crate::atomic;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::metadata::edits::{Edits, Target};
use crate::project::Project;
use crate::yaml::{self, Checker, Node, Writer};

pub const FILE: &str = ".whenwith.lock";
const VERSION: u32 = 1;
const HEADER: &str = "# Written by whenwith. Commit this file: it holds your corrections to metadata.\n";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lock {
    /// By source file.
    pub files: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// A digest of all that the spec was generated from. While it holds, the file needs no work.
    pub input: Option<String>,
    /// Digests of the examples and leaves that we wrote.
    pub written: BTreeSet<String>,
    pub edits: Edits,
}

impl Lock {
    /// An absent file is an empty lock.
    pub fn load(project: &Project) -> Result<Self, Diagnostics> {
        let path = project.path(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let remedy = "resolve any merge conflict, keeping both sides' edits, or restore the file from version control";
        let document = yaml::load(&path, FILE).map_err(|error| error.help(remedy))?;
        if !matches!(document.content, yaml::Content::Map(_)) {
            let help = "restore it from version control, or delete it to start without your corrections";
            return Err(Diagnostic::error("the lock file has lost its content").in_file(FILE).help(help).into());
        }
        Self::read(&document)
    }

    /// Creates no file while there is nothing to keep.
    pub fn save(&self, project: &Project) -> Result<(), Diagnostic> {
        let path = project.path(FILE);
        if path.exists() || self.files.values().any(|entry| *entry != Entry::default()) {
            atomic::write(&path, self.to_yaml().as_bytes())?;
        }
        Ok(())
    }

    pub fn entry(&mut self, source_file: &str) -> &mut Entry {
        self.files.entry(source_file.to_owned()).or_default()
    }

    pub fn to_yaml(&self) -> String {
        let files: Vec<_> = self.files.iter().filter(|(_, entry)| **entry != Entry::default()).collect();
        let mut out = Writer::default();
        out.plain("version", VERSION);
        out.list("files", &files, |out, (source_file, entry)| {
            out.text("source_file", source_file);
            out.text_if_any("input", entry.input.as_deref());
            if !entry.written.is_empty() {
                out.text("written", &Vec::from_iter(entry.written.iter().map(String::as_str)).join(" "));
            }
            if !entry.edits.is_empty() {
                out.list("edits", &Vec::from_iter(&entry.edits), |out, (target, texts)| write_edit(out, target, texts));
            }
        });
        HEADER.to_owned() + &out.finish()
    }

    fn read(document: &Node) -> Result<Self, Diagnostics> {
        let mut check = Checker::new(FILE);
        let mut lock = Self::default();
        if let Some(mut fields) = check.fields(document, "the lock file")
            && check.require(&mut fields, "version", "1")
        {
            match (check.whole(&mut fields, "version"), fields.get("version")) {
                (Some(VERSION), _) => {
                    for node in check.list(&mut fields, "files") {
                        lock.read_entry(&mut check, node);
                    }
                    check.deny_rest(fields);
                }
                (Some(other), Some(node)) => {
                    check.error(node, format!("version {other} of the lock file is not known"), "upgrade whenwith");
                }
                _ => {}
            }
        }
        check.finish().map(|_| lock)
    }

    /// A source may stand twice, after a merge that kept both sides.
    fn read_entry(&mut self, check: &mut Checker, node: &Node) -> Option<()> {
        let mut fields = check.fields(node, "a file's entry")?;
        check.require(&mut fields, "source_file", "lib/order.rb");
        let entry = self.entry(&check.text(&mut fields, "source_file")?);
        entry.input = check.text(&mut fields, "input");
        let written = check.text(&mut fields, "written").unwrap_or_default();
        entry.written.extend(written.split_whitespace().map(str::to_owned));
        entry.edits.extend(check.list(&mut fields, "edits").iter().filter_map(|node| read_edit(check, node)));
        check.deny_rest(fields);
        Some(())
    }
}

fn write_edit(out: &mut Writer, target: &Target, texts: &[String]) {
    if let Some((method, characteristic)) = &target.characteristic {
        out.text("method", method);
        out.text("characteristic", characteristic);
    }
    out.text_if_any("value", target.value.as_deref());
    out.text("field", &target.field);
    match texts {
        [] | [_] => out.text_or_null("to", texts.first().map(String::as_str)),
        _ => out.texts("to", texts),
    }
}

fn read_edit(check: &mut Checker, node: &Node) -> Option<(Target, Vec<String>)> {
    let mut fields = check.fields(node, "an edit")?;
    check.require(&mut fields, "field", "description");
    let characteristic = check.text(&mut fields, "method").zip(check.text(&mut fields, "characteristic"));
    let (value, field) = (check.text(&mut fields, "value"), check.text(&mut fields, "field"));
    let texts = check.texts(&mut fields, "to");
    check.deny_rest(fields);
    Some((Target { characteristic, value, field: field? }, texts))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Lock, Diagnostics> {
        Lock::read(&yaml::parse(text.as_bytes(), FILE)?)
    }

    #[test]
    fn survives_a_write_and_a_read_in_sorted_order() {
        let mut lock = Lock::default();
        lock.entry("lib/b.rb").input = Some("0123".into());
        lock.entry("lib/b.rb").written.extend(["ff".into(), "0e10".into()]);
        let characteristic = Some(("A#go".to_owned(), "speed".to_owned()));
        for (field, texts) in [("phrase", &[][..]), ("description", &["no: \"go\""]), ("order", &["nil", "1"])] {
            let target =
                Target { characteristic: characteristic.clone(), value: Some("nil".into()), field: field.into() };
            lock.entry("lib/a.rb").edits.insert(target, texts.iter().map(|text| text.to_string()).collect());
        }
        let text = lock.to_yaml();
        assert_eq!(read(&text).unwrap(), lock);
        assert!(text.find("lib/a.rb") < text.find("lib/b.rb"));
    }

    #[test]
    fn refuses_a_later_version() {
        assert_eq!(read("version: 2\nsources: {}").unwrap_err().0[0].help.as_deref(), Some("upgrade whenwith"));
    }
}
