//! `--update`: outdated examples that are still as we wrote them give way to new ones.

use std::ops::RangeInclusive;

use super::Merger;
use super::matching::{Leaf, Place};
use super::scope::Scope;
use crate::spec::existing::{Item, Role};
use crate::spec::{Example, Group, Head};

/// Gives the outdated lines that could not be replaced.
pub fn replace_outdated<'a>(merger: &mut Merger<'a>, items: &'a [Item<'a>]) -> Vec<u32> {
    let mut replaced: Vec<&Item> = Vec::new();
    for leaf in merger.leaves {
        let Some(place) = leaf.place else { continue };
        let shared = || place.item().with_role(Role::Inclusion).filter_map(|it| definition(place, it));
        if !is_outdated(merger, place.item()) && !shared().any(|it| is_outdated(merger, it)) {
            continue;
        }
        let scope = |chain| Scope::of(merger.file, chain, merger.options.style);
        let (above, ancestors) = (&place.chain[..place.chain.len() - 1], &leaf.path[..leaf.path.len() - 1]);
        if merger.is_ours(place.item()) && shared().all(|it| merger.is_ours(it)) {
            if let Some(whole) = scope(above).complete(leaf.group(), ancestors) {
                merger.splicer.replace_group(place.item(), &Group { head: head(leaf, place), ..whole });
                replaced.push(place.item());
            }
            continue;
        }
        // The leaf's setup is a person's now, so an example is replaced only if that setup still suits it.
        if scope(&place.chain).suits(&leaf.path) {
            replaced.extend(replace_examples(merger, leaf.group(), place.item()));
        }
    }
    for unused in unused_definitions(merger, items, &replaced) {
        merger.splicer.remove(unused);
        replaced.push(unused);
    }
    let is_kept = |line: &u32| !replaced.iter().any(|item| lines(merger, item).contains(line));
    merger.options.outdated.iter().copied().filter(is_kept).collect()
}

fn replace_examples<'a>(merger: &mut Merger, leaf: &Group, group: &'a Item<'a>) -> Vec<&'a Item<'a>> {
    let is_stale = |item: &Item| is_outdated(merger, item) && merger.is_ours(item);
    let (stale, staying): (Vec<&Item>, Vec<&Item>) = group.with_role(Role::Example).partition(|item| is_stale(item));
    let is_new = |example: &&Example| staying.iter().all(|item| item.text.as_deref() != Some(example.text()));
    let mut candidates: Vec<&Example> = leaf.examples.iter().filter(is_new).collect();
    let mut replaced = Vec::new();
    for old in stale {
        let text = old.text.as_deref().unwrap_or_default();
        let shared_words =
            |new: &Example| new.text().split(' ').zip(text.split(' ')).take_while(|(a, b)| a == b).count();
        if let Some(best) = (0..candidates.len()).rev().max_by_key(|&position| shared_words(candidates[position])) {
            merger.splicer.replace_example(old, candidates.remove(best));
            replaced.push(old);
        }
    }
    replaced
}

/// A leaf that has moved in the generated tree keeps the description that suits where it stands.
fn head(leaf: &Leaf, place: &Place) -> Head {
    match &place.item().text {
        Some(text) if place.item().is_context() => Head::Context(text.clone()),
        Some(text) if place.chain.len() > 1 => Head::Describe(text.clone()),
        _ => leaf.group().head.clone(),
    }
}

/// The `shared_examples` that an inclusion names.
fn definition<'a>(place: &Place<'a>, inclusion: &Item) -> Option<&'a Item<'a>> {
    place.chain.iter().rev().flat_map(|group| group.with_role(Role::Shared)).find(|it| it.text == inclusion.text)
}

/// Our outdated `shared_examples` that only replaced leaves included.
fn unused_definitions<'a>(merger: &Merger, items: &'a [Item<'a>], replaced: &[&Item]) -> Vec<&'a Item<'a>> {
    let mut groups = Vec::new();
    items.iter().for_each(|top| top.walk(&mut |item| groups.push(item)));
    let mut unused = Vec::new();
    for parent in groups {
        for shared in parent.with_role(Role::Shared).filter(|it| is_outdated(merger, it) && merger.is_ours(it)) {
            let mut is_used = false;
            parent.walk(&mut |user| {
                let stays = !replaced.iter().any(|gone| std::ptr::eq(*gone, user));
                is_used |= stays && user.with_role(Role::Inclusion).any(|inclusion| inclusion.text == shared.text);
            });
            unused.extend((!is_used).then_some(shared));
        }
    }
    unused
}

fn is_outdated(merger: &Merger, item: &Item) -> bool {
    let outdated = merger.options.outdated;
    !outdated.is_empty() && {
        let lines = lines(merger, item);
        outdated.iter().any(|line| lines.contains(line))
    }
}

fn lines(merger: &Merger, item: &Item) -> RangeInclusive<u32> {
    item.node.line..=merger.file.line_at(item.node.end)
}
