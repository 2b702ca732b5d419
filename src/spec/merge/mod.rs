//! Adds generated groups to a spec that is already there. Every byte of it stays, unless it is ours to replace.

mod authorship;
mod matching;
mod scope;
mod splice;
#[cfg(test)]
mod tests;
mod update;

use std::collections::BTreeSet;

pub use authorship::Authorship;

use super::existing::{self, Item, Role};
use super::{Group, Spec, share};
use crate::code::Style;
use crate::diagnostic::Diagnostic;
use crate::digest;
use crate::ruby::{self, SourceFile};
use matching::{Leaf, Place};
use scope::Scope;
use splice::Splicer;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub style: &'a Style,
    /// The lock's digests of what we wrote in this file.
    pub written: &'a BTreeSet<String>,
    /// The lines of examples to replace, where they are still as we wrote them. Empty without `--update`.
    pub outdated: &'a [u32],
    /// Put all that is new in a top-level group of its own, out of reach of the file's hooks.
    pub apart: bool,
}

#[derive(Debug)]
pub struct Merged {
    pub bytes: Vec<u8>,
    /// The digests for the lock, in place of those that it had.
    pub written: BTreeSet<String>,
    /// How many examples were added.
    pub added: usize,
    /// The outdated lines that stay: a person changed the example, or nothing generated takes its place.
    pub kept: Vec<u32>,
}

/// Merges `generated` into `existing`, the bytes of the spec at `path`.
pub fn merge(path: &str, existing: &[u8], generated: &Spec, options: Options) -> Result<Merged, Diagnostic> {
    let file = parse(path, existing)?;
    let items = existing::items(&file);
    let places = matching::places(&items);
    let mut tops = generated.groups.clone();
    tops.iter_mut().for_each(|top| share::inline(top, &[]));
    let leaves = matching::leaves(&tops, &places, &file, options.style);

    let mut merger =
        Merger { file: &file, places: &places, leaves: &leaves, options, splicer: Splicer::new(&file, options.style) };
    let kept = update::replace_outdated(&mut merger, &items);
    for top in tops.iter().filter_map(|top| merger.insert_within(&mut vec![top])).collect::<Vec<_>>() {
        merger.splicer.append(top);
    }
    merger.splicer.require(generated, &items);

    let (bytes, ours) = merger.splicer.finish();
    let merged = parse(path, &bytes).map_err(|_| {
        Diagnostic::error("new examples cannot be fitted into this spec")
            .in_file(path)
            .help("check that its encoding is UTF-8; it was left as it is")
    })?;
    let mut written = BTreeSet::new();
    each_digest(&merged, |item, digest| {
        if options.written.contains(&digest) || ours.iter().any(|range| range.contains(&(item.node.start as usize))) {
            written.insert(digest);
        }
    });
    let added = leaves.iter().filter(|leaf| leaf.place.is_none()).map(|leaf| leaf.group().examples.len()).sum();
    Ok(Merged { bytes, written, added, kept })
}

/// The digests for the lock of a spec that is ours from top to bottom.
pub fn written(path: &str, spec: &[u8]) -> Result<BTreeSet<String>, Diagnostic> {
    let mut digests = BTreeSet::new();
    each_digest(&parse(path, spec)?, |_, digest| digests.extend([digest]));
    Ok(digests)
}

struct Merger<'a> {
    file: &'a SourceFile,
    places: &'a [Place<'a>],
    leaves: &'a [Leaf<'a>],
    options: Options<'a>,
    splicer: Splicer<'a>,
}

impl<'a> Merger<'a> {
    /// Inserts what is missing below the last group of `path`, and gives back the part that found no room.
    fn insert_within(&mut self, path: &mut Vec<&'a Group>) -> Option<Group> {
        let group = *path.last()?;
        if self.options.apart || self.places_of(path).next().is_none() {
            return self.missing(group);
        }
        let mut left = Vec::new();
        for (position, child) in group.groups.iter().enumerate() {
            path.push(child);
            let homeless = self.insert_within(path);
            path.pop();
            left.extend(homeless.and_then(|block| self.insert(block, path, &group.groups[position + 1..])));
        }
        (!left.is_empty()).then(|| Group { setup: group.setup.clone(), groups: left, ..Group::new(group.head.clone()) })
    }

    /// Puts `block` in the existing group for `path`, ahead of `later` siblings; or gives it back.
    fn insert(&mut self, block: Group, path: &[&'a Group], later: &'a [Group]) -> Option<Group> {
        for place in self.places_of(path).rev() {
            let Some(whole) = Scope::of(self.file, &place.chain, self.options.style).complete(&block, path) else {
                continue;
            };
            let is_later = |child: &&Item| later.iter().any(|sibling| matching::is_same(sibling, child));
            if self.splicer.insert(whole, place.item(), place.item().children.iter().find(is_later)) {
                return None;
            }
        }
        Some(block)
    }

    /// `group`, less the leaves that the file has.
    fn missing(&self, group: &Group) -> Option<Group> {
        let is_new = self.leaves.iter().any(|leaf| std::ptr::eq(leaf.group(), group) && leaf.place.is_none());
        let examples = if is_new { group.examples.clone() } else { Vec::new() };
        let groups: Vec<Group> = group.groups.iter().filter_map(|child| self.missing(child)).collect();
        (is_new || !groups.is_empty()).then(|| Group {
            head: group.head.clone(),
            setup: group.setup.clone(),
            examples,
            groups,
        })
    }

    fn places_of(&self, path: &[&Group]) -> impl DoubleEndedIterator<Item = &'a Place<'a>> + use<'a> {
        let keys = matching::keys(path);
        self.places.iter().filter(move |place| place.keys == keys)
    }

    fn is_ours(&self, item: &Item) -> bool {
        self.options.written.contains(&digest_of(self.file, item))
    }
}

fn parse(path: &str, bytes: &[u8]) -> Result<SourceFile, Diagnostic> {
    ruby::parse(path, bytes.to_vec()).map_err(|error| Diagnostic::unparsed(path, &error))
}

/// Visits each example and each leaf.
fn each_digest(file: &SourceFile, mut visit: impl FnMut(&Item, String)) {
    for top in existing::items(file) {
        top.walk(&mut |item| {
            if item.role == Role::Example || item.has_examples() && item.with_role(Role::Group).next().is_none() {
                visit(item, digest_of(file, item));
            }
        });
    }
}

fn digest_of(file: &SourceFile, item: &Item) -> String {
    digest::short([existing::code_of(file, item.node)])
}
