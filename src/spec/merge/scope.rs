//! What an existing group gives to a block put inside it, and what the block must bring along.

use std::collections::{BTreeMap, BTreeSet};

use crate::code::Style;
use crate::ruby::{Kind, SourceFile};
use crate::spec::existing::{self, Item, Role};
use crate::spec::{Group, Head, Setup, print};

/// The setup in force inside an existing group, as code.
pub struct Scope<'a> {
    definitions: BTreeMap<String, String>,
    /// All that runs before or after each example, whether or not it is asked for.
    hooks: Vec<String>,
    style: &'a Style,
}

impl<'a> Scope<'a> {
    pub fn of(file: &SourceFile, chain: &[&Item], style: &'a Style) -> Self {
        let mut scope = Self { definitions: BTreeMap::new(), hooks: Vec::new(), style };
        for item in chain.iter().flat_map(|group| &group.children) {
            let code = || existing::code_of(file, item.node);
            let name = match (item.role, &item.node.kind) {
                (Role::Let | Role::Subject, _) => Some(item.text.as_deref().unwrap_or("subject")),
                (Role::Other, Kind::Def(def)) => Some(def.name.as_str()),
                _ => None,
            };
            scope.definitions.extend(name.map(|name| (name.to_owned(), code())));
            if item.role == Role::Hook || item.is_setup() && item.word.ends_with('!') {
                scope.hooks.push(code());
            }
            // A shared context may define any name.
            if item.word == "include_context" {
                scope.definitions.clear();
            }
        }
        scope
    }

    /// `block`, with the setup of its generated `ancestors` that it needs and would not get here.
    /// Nothing, if a hook that is not ours would touch what it works on.
    pub fn complete(&self, block: &Group, ancestors: &[&Group]) -> Option<Group> {
        let inherited: Vec<&Setup> = ancestors.iter().flat_map(|group| &group.setup).collect();
        let in_force = |(position, step): &(usize, &&Setup)| {
            let mut later = inherited[position + 1..].iter().copied().chain(&block.setup);
            name(step).is_none_or(|own| later.all(|other| name(other) != Some(own)))
        };
        let steps: Vec<(&Setup, String)> =
            inherited.iter().enumerate().filter(in_force).map(|(_, step)| (*step, self.code(step))).collect();

        let mut foreign: Vec<&String> = self.hooks.iter().collect();
        let definitions =
            steps.iter().filter_map(|(step, code)| Some((name(step)?.to_owned(), code.clone()))).collect();
        let hooks = steps.iter().filter(|(step, _)| name(step).is_none()).map(|(_, code)| code.clone());
        let needed = reached(hooks.chain(print::group(block, 0, self.style)), &definitions);
        let mut setup = Vec::new();
        for (step, code) in &steps {
            let is_same = |other: &String| squeezed(other) == squeezed(code);
            let is_provided = match name(step) {
                Some(name) => !needed.contains(name) || self.definitions.get(name).is_some_and(is_same),
                None => {
                    foreign.iter().position(|hook| is_same(hook)).map(|position| foreign.remove(position)).is_some()
                }
            };
            setup.extend((!is_provided).then(|| (*step).clone()));
        }

        let mut ours: BTreeSet<&str> =
            definitions.keys().map(String::as_str).filter(|it| needed.contains(*it)).collect();
        defined_in(block, &mut ours);
        let touched = reached(foreign.into_iter().cloned(), &self.definitions);
        if ours.iter().any(|name| touched.contains(*name)) {
            return None;
        }
        setup.extend(block.setup.iter().cloned());
        setup.sort_by_key(|step| (!matches!(step, Setup::Subject { .. }), name(step).is_none()));
        Some(Group { setup, ..block.clone() })
    }

    /// Whether the examples of the last group of `path` would get here just the setup that they need.
    pub fn suits(&self, path: &[&Group]) -> bool {
        let examples = path.last().map(|leaf| leaf.examples.clone()).unwrap_or_default();
        let bare = Group { examples, ..Group::new(Head::Context(String::new())) };
        self.complete(&bare, path).is_some_and(|whole| whole.setup.is_empty())
    }

    fn code(&self, step: &Setup) -> String {
        let holder = Group { setup: vec![step.clone()], ..Group::new(Head::Context(String::new())) };
        let lines = print::group(&holder, 0, self.style);
        lines[1..lines.len() - 1].join("\n")
    }
}

/// Code less what layout decides: blanks outside strings, and whether a `let` has `do` or braces.
pub fn squeezed(code: &str) -> String {
    let mut squeezed = String::new();
    let mut quote = None;
    let mut escaped = false;
    for character in code.chars() {
        match quote {
            None if matches!(character, '"' | '\'') => quote = Some(character),
            None if character.is_whitespace() => continue,
            Some(open) if open == character && !escaped => quote = None,
            _ => {}
        }
        escaped = character == '\\' && !escaped;
        squeezed.push(character);
    }
    match (squeezed.split_once(")do"), squeezed.ends_with("end")) {
        (Some((head, body)), true) if !head.contains(['{', ')']) => format!("{head}){{{}}}", &body[..body.len() - 3]),
        _ => squeezed,
    }
}

fn name(step: &Setup) -> Option<&str> {
    match step {
        Setup::Subject { name, .. } | Setup::Let { name, .. } => Some(name),
        Setup::Hook { .. } | Setup::Line(_) => None,
    }
}

fn defined_in<'g>(group: &'g Group, names: &mut BTreeSet<&'g str>) {
    names.extend(group.setup.iter().filter_map(name));
    group.groups.iter().for_each(|child| defined_in(child, names));
}

/// The words in some code, and in the definitions that those name in turn.
fn reached(code: impl Iterator<Item = String>, definitions: &BTreeMap<String, String>) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    let mut pending: Vec<String> = code.collect();
    while let Some(code) = pending.pop() {
        for word in code.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            if words.insert(word.to_owned()) {
                pending.extend(definitions.get(word).cloned());
            }
        }
    }
    words
}
