//! Which parts of a spec are still as we wrote them.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::digest_of;
use crate::ruby::{self, SourceFile};
use crate::spec::existing::{self, Item, Role};

#[derive(Default)]
pub struct Authorship {
    /// The text less each example of ours, and less each group that has no other.
    pub theirs: String,
    pub is_all_ours: bool,
    ours: Vec<RangeInclusive<u32>>,
}

impl Authorship {
    /// `written` are the lock's digests. A spec that does not parse is a person's.
    pub fn of(bytes: &[u8], written: &BTreeSet<String>) -> Self {
        let Ok(file) = ruby::parse("", bytes.to_vec()) else { return Self::default() };
        let items = existing::items(&file);
        let mut cuts = Vec::new();
        items.iter().for_each(|item| cut(&file, item, written, &mut cuts));
        let mut theirs = bytes.to_vec();
        cuts.iter().for_each(|cut| theirs[cut.start as usize..cut.end as usize].fill(b' '));
        let mut tops = items.iter().filter(|item| item.role == Role::Group);
        Self {
            theirs: String::from_utf8_lossy(&theirs).into_owned(),
            is_all_ours: !cuts.is_empty() && tops.all(|top| cuts.iter().any(|cut| cut.contains(&top.node.start))),
            ours: cuts.iter().map(|cut| file.line_at(cut.start)..=file.line_at(cut.end)).collect(),
        }
    }

    pub fn has_our_example_at(&self, line: u32) -> bool {
        self.ours.iter().any(|lines| lines.contains(&line))
    }
}

fn cut(file: &SourceFile, item: &Item, written: &BTreeSet<String>, cuts: &mut Vec<Range<u32>>) {
    let (mut has_ours, mut has_theirs) = (false, false);
    item.walk(&mut |inner| match inner.role {
        Role::Example | Role::Group if written.contains(&digest_of(file, inner)) => has_ours = true,
        Role::Example => has_theirs = true,
        _ => {}
    });
    if has_ours && !has_theirs {
        cuts.push(item.node.start..item.node.end);
    } else if has_ours {
        item.children.iter().for_each(|child| cut(file, child, written, cuts));
    }
}
