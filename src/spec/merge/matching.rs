//! Which existing group is which generated one.

use super::scope::{Scope, squeezed};
use crate::code::Style;
use crate::ruby::SourceFile;
use crate::spec::existing::{self, Item, Role};
use crate::spec::{Group, Head, print};

/// An existing group.
pub struct Place<'a> {
    /// From the top-level group down to this one.
    pub chain: Vec<&'a Item<'a>>,
    /// The class, then a key for each description.
    pub keys: Vec<String>,
}

/// A generated group that has examples.
pub struct Leaf<'a> {
    /// From the top-level group down to this one.
    pub path: Vec<&'a Group>,
    /// The existing group that already tests it.
    pub place: Option<&'a Place<'a>>,
}

impl<'a> Place<'a> {
    pub fn item(&self) -> &'a Item<'a> {
        self.chain[self.chain.len() - 1]
    }
}

impl<'a> Leaf<'a> {
    pub fn group(&self) -> &'a Group {
        self.path[self.path.len() - 1]
    }
}

/// Whether a leaf, which has these keys, is tested at a place.
type Likeness<'a> = &'a dyn Fn(&Leaf, &[String], &Place) -> bool;

/// Every group of the file, in its order.
pub fn places<'a>(items: &'a [Item<'a>]) -> Vec<Place<'a>> {
    fn collect<'a>(items: &'a [Item<'a>], chain: &[&'a Item<'a>], keys: &[String], into: &mut Vec<Place<'a>>) {
        for item in items.iter().filter(|item| item.role == Role::Group) {
            let chain = [chain, &[item]].concat();
            let mut keys = item.class.clone().map_or_else(|| keys.to_vec(), |class| vec![class]);
            keys.extend(item.text.as_deref().map(|text| if keys.is_empty() { text.to_owned() } else { key(text) }));
            into.push(Place { chain: chain.clone(), keys: keys.clone() });
            collect(&item.children, &chain, &keys, into);
        }
    }
    let mut places = Vec::new();
    collect(items, &[], &[], &mut places);
    places
}

/// Every generated leaf, with its place if it has one.
///
/// A new branch can move old leaves down a level, and a person can reword them. So a leaf that is not where we
/// would put it takes an unclaimed one of the same method that is plainly the same.
pub fn leaves<'a>(tops: &'a [Group], places: &'a [Place<'a>], file: &SourceFile, style: &Style) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    collect_leaves(tops, &[], &mut leaves);
    let paths: Vec<Vec<String>> = leaves.iter().map(|leaf| keys(&leaf.path)).collect();
    for (leaf, keys) in leaves.iter_mut().zip(&paths) {
        leaf.place = places.iter().rfind(|place| place.keys == *keys);
    }
    let mut free: Vec<&Place> =
        places.iter().filter(|it| it.item().has_examples() && !paths.contains(&it.keys)).collect();
    let likenesses: [Likeness; 3] = [
        &|leaf, _, place| is_same_test(leaf, place, file, style),
        &|leaf, keys, place| is_subsequence(&place.keys, keys) && has_same_first_example(leaf.group(), place.item()),
        &|_, keys, place| is_subsequence(&place.keys, keys) && place.keys.last() == keys.last(),
    ];
    for is_like in likenesses {
        for (leaf, keys) in leaves.iter_mut().zip(&paths).filter(|(leaf, _)| leaf.place.is_none()) {
            let fits = |place: &&Place| place.keys.get(..2) == keys.get(..2) && is_like(leaf, keys, place);
            leaf.place = free.iter().position(fits).map(|position| free.remove(position));
        }
    }
    leaves
}

pub fn keys(path: &[&Group]) -> Vec<String> {
    path.iter().map(|group| head_key(&group.head)).collect()
}

pub fn is_same(group: &Group, item: &Item) -> bool {
    item.role == Role::Group && item.text.as_deref().map(key) == Some(head_key(&group.head))
}

fn collect_leaves<'a>(groups: &'a [Group], above: &[&'a Group], into: &mut Vec<Leaf<'a>>) {
    for group in groups {
        let path = [above, &[group]].concat();
        if !group.examples.is_empty() {
            into.push(Leaf { path: path.clone(), place: None });
        }
        collect_leaves(&group.groups, &path, into);
    }
}

fn head_key(head: &Head) -> String {
    match head {
        Head::Top(subject, _) | Head::Class(subject) => {
            subject.text().map_or_else(|| subject.to_string().trim_start_matches("::").to_owned(), str::to_owned)
        }
        Head::Describe(text) | Head::Context(text) | Head::SharedExamples(text) => key(text),
    }
}

/// What stays of a description when a method is spelled another way, or a context takes another word.
fn key(text: &str) -> String {
    if let Some(name) = text.strip_prefix('#').filter(|name| !name.starts_with('{')) {
        let name = name.split('(').next().unwrap_or(name).trim();
        return if name == "initialize" { ".new".into() } else { format!("#{name}") };
    }
    if let Some(name) = text.strip_prefix("::").or_else(|| text.strip_prefix('.')) {
        return format!(".{}", name.split('(').next().unwrap_or(name).trim());
    }
    // Spaces inside a quoted value matter, so words are split at each one.
    let mut words: Vec<&str> = text.split(' ').collect();
    if matches!(words[0], "when" | "with" | "and" | "but") {
        words.remove(0);
    }
    // "size is at least 3" and "size at least 3" are one value's clause and phrase.
    if let Some(verb) = words.iter().position(|word| matches!(*word, "is" | "are")) {
        words.remove(verb);
    }
    words.join(" ")
}

fn is_subsequence(part: &[String], whole: &[String]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|key| rest.any(|other| other == key))
}

fn has_same_first_example(group: &Group, item: &Item) -> bool {
    let first = group.examples[0].text();
    let is_named = |child: &Item| match (child.role, &child.text) {
        (Role::Example, Some(text)) => text == first,
        (Role::Inclusion, Some(text)) => text.split_once(" that ").is_some_and(|(_, rest)| rest.starts_with(first)),
        _ => false,
    };
    item.children.iter().any(is_named)
}

/// The same examples, run after the same setup.
fn is_same_test(leaf: &Leaf, place: &Place, file: &SourceFile, style: &Style) -> bool {
    let ours = leaf.group().examples.iter().map(|example| squeezed(&print::example(example, 0, style).concat()));
    let theirs = place.item().with_role(Role::Example).map(|example| squeezed(&existing::code_of(file, example.node)));
    ours.eq(theirs) && Scope::of(file, &place.chain, style).suits(&leaf.path)
}
