//! The questions that the stages ask. Where a stage has an answer of its own, that is the built-in tier's.

use std::collections::BTreeSet;

use super::rule::{Action, DEEPER, Item};
use super::{Decided, Deeper, FOLDER, Hook, Origin, Rule, Rules, Word, pattern};
use crate::metadata::{Characteristic, Named, Value};

/// How the packs build a class or a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Built {
    /// Ruby, to try in this order.
    pub expressions: Vec<String>,
    /// Whether the search's own recipes apply after them.
    pub deeper: bool,
    pub origin: Origin,
}

/// A method that is never really called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stub {
    pub class: String,
    pub method: String,
    pub on_class: bool,
    /// Ruby: a value to return, or a `raise`. There is at least one.
    pub answers: Vec<String>,
    pub origin: Origin,
}

impl Rules {
    /// `key` is a class or a `$parameter`. `None` leaves it to the search.
    pub fn build(&self, key: &str) -> Option<Built> {
        let Decided { value: items, rule } = self.expressions(Hook::Build, key.trim_start_matches("::"));
        Some(Built { deeper: items.contains(&Item::Deeper), expressions: own(items), origin: rule? })
    }

    /// Every class and `$parameter` that has a rule, sorted.
    pub fn build_keys(&self) -> Vec<&str> {
        self.keys(Hook::Build).into_iter().collect()
    }

    pub fn stubs(&self) -> Vec<Stub> {
        let stub = |key: &str| {
            let Decided { value: items, rule } = self.expressions(Hook::Stub, key);
            let (class, method) = key.split_once(['#', '.'])?;
            let on_class = key[class.len()..].starts_with('.');
            let answers = Some(own(items)).filter(|answers| !answers.is_empty())?;
            Some(Stub { class: class.into(), method: method.into(), on_class, answers, origin: rule? })
        };
        self.keys(Hook::Stub).into_iter().filter_map(stub).collect()
    }

    /// The rule that holds this Ruby: the one to name when it raises.
    pub fn origin_of(&self, expression: &str) -> Option<Origin> {
        let wanted = Item::Own(expression.to_owned());
        let holds = |rule: &&Rule| matches!(&rule.action, Action::List(items) if items.contains(&wanted));
        self.all().filter(|rule| rule.hook != Hook::Order).find(holds).map(|rule| rule.origin.clone())
    }

    /// The rule that leaves out `Class#method`, `Class.method` or a whole `Class`.
    pub fn skips(&self, label: &str) -> Option<Origin> {
        let class = label.split(['#', '.']).next().unwrap_or(label);
        let decided = self.decide(Hook::Skip, &[label, class], || false, flag);
        decided.rule.filter(|_| decided.value)
    }

    /// `None` leaves it to the project's layout.
    pub fn spec_path(&self, source_file: &str) -> Option<String> {
        let apply = |rule: &Rule, _: Deeper<_>| match &rule.action {
            Action::Path(template) => pattern::fill(template, &rule.key, source_file).map(Some),
            _ => None,
        };
        self.decide(Hook::SpecPath, &[source_file], || None, apply).value
    }

    pub fn terminal(&self, characteristic: &Characteristic, value: &Value) -> Decided<bool> {
        let names = [&qualified(characteristic, value), value.value.as_str()];
        self.decide(Hook::Terminal, &names, || value.terminal, flag)
    }

    /// The indices of the values, in the order of their contexts.
    pub fn order(&self, characteristic: &Characteristic, built_in: impl Fn() -> Vec<usize>) -> Decided<Vec<usize>> {
        self.decide(Hook::Order, &[&characteristic.name], built_in, |rule, deeper| {
            let Action::List(items) = &rule.action else { return None };
            let listed = |index: &usize| {
                let name = Item::Own(characteristic.values[*index].value.clone());
                let place = |wanted| items.iter().position(|item| item == wanted);
                place(&name).or(place(&Item::Deeper)).unwrap_or(items.len())
            };
            let mut indices = deeper();
            indices.sort_by_key(listed);
            Some(indices)
        })
    }

    /// The word for the sibling at `position`, from 0. `None` is a word that a person must choose.
    pub fn context_word(
        &self,
        characteristic: &Characteristic,
        level: usize,
        position: usize,
        built_in: impl Fn() -> Option<Word>,
    ) -> Decided<Option<Word>> {
        let names = [characteristic.name.as_str(), characteristic.kind.map_or("", Named::name)];
        self.decide(Hook::ContextWord, &names, built_in, |rule, _| {
            let Action::Words { top, nested } = &rule.action else { return None };
            let words = if level <= 1 { top } else { nested };
            if let Item::Own(word) = words.get(position).or(words.last())? { Some(Some(*word)) } else { None }
        })
    }

    /// The text that follows `word`.
    pub fn wording(
        &self,
        characteristic: &Characteristic,
        value: &Value,
        word: Option<Word>,
        built_in: impl Fn() -> String,
    ) -> Decided<String> {
        let names = [&qualified(characteristic, value), characteristic.name.as_str(), &value.value];
        self.decide(Hook::Wording, &names, built_in, |rule, deeper| {
            let Action::Text { description, phrase } = &rule.action else { return None };
            let phrase = phrase.as_ref().filter(|_| matches!(word, Some(Word::With | Word::Without)));
            let parts = phrase.unwrap_or(description).split("%{deeper}");
            let parts: Vec<_> = parts.map(|part| part.replace("%{value}", &value.value.replace('_', " "))).collect();
            Some(if parts.len() > 1 { parts.join(&deeper()) } else { parts.concat() })
        })
    }

    /// An `Item::Deeper` that is left stands for the built-in tier.
    fn expressions(&self, hook: Hook, key: &str) -> Decided<Vec<Item<String>>> {
        let apply = |rule: &Rule, deeper: Deeper<Vec<Item<String>>>| {
            let Action::List(items) = &rule.action else { return None };
            let spliced = |item: &Item<String>| if *item == Item::Deeper { deeper() } else { vec![item.clone()] };
            (rule.key == key).then(|| items.iter().flat_map(spliced).collect())
        };
        self.decide(hook, &[key], || vec![Item::Deeper], apply)
    }

    fn keys(&self, hook: Hook) -> BTreeSet<&str> {
        let rules = self.registry.claims(&hook).iter().flat_map(|tier| &tier.handler);
        rules.filter(|rule| !matches!(rule.action, Action::BuiltIn)).map(|rule| rule.key.as_str()).collect()
    }
}

/// The pack to add for a class that the search cannot build, with the file that it belongs in.
pub fn build_snippet(class: &str) -> String {
    let class = class.trim_start_matches("::");
    format!("# {FOLDER}/build.yml\nbuild:\n  {class}: [\"{class}.new(ARGUMENTS)\", {DEEPER}]\n")
}

fn flag(rule: &Rule, _: Deeper<bool>) -> Option<bool> {
    if let Action::Flag(flag) = rule.action { Some(flag) } else { None }
}

fn qualified(characteristic: &Characteristic, value: &Value) -> String {
    format!("{}.{}", characteristic.name, value.value)
}

fn own(items: Vec<Item<String>>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let own = items.into_iter().filter_map(|item| if let Item::Own(own) = item { Some(own) } else { None });
    own.filter(|own| seen.insert(own.clone())).collect()
}
