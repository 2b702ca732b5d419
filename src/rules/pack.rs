//! One YAML file as rules.

use std::path::{Component, Path};

use tiers::Module;

use super::rule::{Action, DEEPER, Item};
use super::{Hook, Origin, Rule, Word};
use crate::diagnostic::{self, Diagnostics};
use crate::metadata::Named;
use crate::ruby;
use crate::yaml::{Checker, Content, Node};

const FORMAT: i64 = 1;
/// What a word processor makes of quotes and spaces. YAML and Ruby both take them for letters.
const TYPOGRAPHIC: [char; 5] = ['‘', '’', '“', '”', '\u{a0}'];
const RETYPE: &str = "retype its curly quotes or no-break spaces as plain ones";

pub fn read(document: &Node, pack: &Module) -> Result<Vec<Rule>, Diagnostics> {
    let mut check = Checker::new(pack.name());
    let mut rules = Vec::new();
    if !document.is_null()
        && let Some(mut fields) = check.fields(document, "a rule pack")
    {
        if let Some(version) = fields.get("version").filter(|version| version.integer() != Some(FORMAT)) {
            check.error(version, format!("unknown version {}", version.describe()), "write `version: 1`, or upgrade");
        }
        for &(name, hook) in Hook::NAMES {
            for (key, value) in fields.get(name).map(|body| entries(&mut check, hook, body)).unwrap_or_default() {
                let origin = Origin { pack: pack.clone(), line: Some(key.line) };
                let Some(key) = self::key(&mut check, hook, key) else { continue };
                let action = value.map_or(Some(Action::Flag(true)), |value| action(&mut check, hook, &key, value));
                rules.extend(action.map(|action| Rule { hook, key, origin, action }));
            }
        }
        check.deny_rest(fields);
    }
    check.finish().map(|_| rules)
}

/// A hook that answers yes or no may just list its keys.
fn entries<'n>(check: &mut Checker, hook: Hook, body: &'n Node) -> Vec<(&'n Node, Option<&'n Node>)> {
    match &body.content {
        Content::Map(entries) => entries.iter().map(|(key, value)| (key, Some(value))).collect(),
        _ if matches!(hook, Hook::Terminal | Hook::Skip) => body.items().iter().map(|key| (key, None)).collect(),
        _ => {
            check.fields(body, &format!("`{hook}`"));
            Vec::new()
        }
    }
}

fn key(check: &mut Checker, hook: Hook, node: &Node) -> Option<String> {
    let key = node.text().unwrap_or_default().trim();
    let key = key.strip_prefix("::").unwrap_or(key);
    let (fits, help) = match hook {
        _ if key.contains(TYPOGRAPHIC) => (false, RETYPE),
        Hook::Build => (
            key.strip_prefix('$').map_or(is_constant(key), crate::code::is_identifier),
            "write a class, like `Shop::Order`, or a parameter, like `$postcode`",
        ),
        Hook::Stub => (
            key.split_once(['#', '.']).is_some_and(|(class, method)| is_constant(class) && is_method(method)),
            "write `Class#method` or `Class.method`, with no space before the `#`",
        ),
        Hook::SpecPath => (!key.is_empty() && key.matches('*').count() <= 1, "write a path with at most one `*`"),
        _ => (!key.is_empty(), "write a name, in which `*` stands for any text"),
    };
    if !fits {
        check.error(node, format!("{} is not a key for `{hook}`", node.describe()), help);
    }
    fits.then(|| key.to_owned())
}

fn is_constant(path: &str) -> bool {
    let is_part = |part: &str| part.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    path.split("::").all(|part| part.starts_with(char::is_uppercase) && is_part(part))
}

fn is_method(name: &str) -> bool {
    crate::code::is_identifier(name.strip_suffix(['?', '!', '=']).unwrap_or(name))
        || (!name.contains([' ', '#', ';']) && ruby::parse("", format!("def {name}(a); end").into_bytes()).is_ok())
}

fn action(check: &mut Checker, hook: Hook, key: &str, value: &Node) -> Option<Action> {
    match hook {
        Hook::Build if value.items().is_empty() => {
            check.error(value, format!("`{key}` has no way to be built"), "list a Ruby expression, or remove the rule");
            None
        }
        Hook::Build | Hook::Stub => Some(Action::List(list(check, value, expression))),
        Hook::Order => Some(Action::List(list(check, value, state))),
        Hook::ContextWord => {
            let mut fields = check.fields(value, "a `context_word` rule")?;
            let [top, nested] =
                ["top", "nested"].map(|level| fields.get(level).map_or(Vec::new(), |words| list(check, words, word)));
            check.deny_rest(fields);
            Some(Action::Words { top, nested })
        }
        Hook::Wording if value.spelling().is_some() => {
            Some(Action::Text { description: template(check, value)?, phrase: None })
        }
        Hook::Wording => {
            let mut fields = check.fields(value, "a `wording` rule that is not a text")?;
            check.require(&mut fields, "description", "the order is paid");
            let [description, phrase] = ["description", "phrase"].map(|form| template(check, fields.get(form)?));
            check.deny_rest(fields);
            Some(Action::Text { description: description?, phrase })
        }
        Hook::SpecPath => path(check, key, value).map(Action::Path),
        Hook::Terminal | Hook::Skip => {
            if value.boolean().is_none() {
                check.error(value, format!("`{key}` is {}", value.describe()), "write `true` or `false`");
            }
            value.boolean().map(Action::Flag)
        }
    }
}

fn list<T>(check: &mut Checker, node: &Node, read: fn(&mut Checker, &Node) -> Option<T>) -> Vec<Item<T>> {
    let item = |node: &Node| match node.spelling() {
        Some(DEEPER) => Some(Item::Deeper),
        _ => read(check, node).map(Item::Own),
    };
    node.items().iter().filter_map(item).collect()
}

/// It is pasted into specs, so it must be one expression that swallows nothing after it.
fn expression(check: &mut Checker, node: &Node) -> Option<String> {
    let source = node.spelling().unwrap_or_default().trim();
    let stands_alone = || ruby::parse("", format!("({source})").into_bytes()).is_ok();
    let fault = match ruby::parse("", source.into()) {
        _ if source.is_empty() => format!("{} is not a Ruby expression", node.describe()),
        Err(error) => format!("cannot parse the Ruby in {}: {}", node.describe(), error.message),
        Ok(file) if file.root.any(&has_typographic_name) => {
            check.error(node, format!("{} is not the Ruby that it looks like", node.describe()), RETYPE);
            return None;
        }
        Ok(file) if file.root.statements().len() == 1 && file.comments.is_empty() && stands_alone() => {
            return Some(source.to_owned());
        }
        Ok(_) => format!("{} is more than one Ruby expression", node.describe()),
    };
    check.error(node, fault, "write one expression, with no comment, in YAML quotes: \"Order.new(1, 'a')\"");
    None
}

fn has_typographic_name(node: &ruby::Node) -> bool {
    node.call().map(|call| call.name.as_str()).or(node.constant()).is_some_and(|name| name.contains(TYPOGRAPHIC))
}

fn state(check: &mut Checker, node: &Node) -> Option<String> {
    if node.canonical().is_none() {
        check.error(node, format!("`order` lists values, but this is {}", node.describe()), "write `[paid, unpaid]`");
    }
    node.canonical()
}

fn word(check: &mut Checker, node: &Node) -> Option<Word> {
    let typed = node.text().unwrap_or_default();
    let word = Word::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
    if word.is_none() {
        let names: Vec<&str> = Word::NAMES.iter().map(|(name, _)| *name).chain([DEEPER]).collect();
        check.error(node, format!("{} is not a context word", node.describe()), diagnostic::suggestion(typed, &names));
    }
    word.map(|(_, word)| *word)
}

fn template(check: &mut Checker, node: &Node) -> Option<String> {
    let text = node.spelling().unwrap_or_default().trim();
    let mut slots = text.split("%{").skip(1).map(|rest| rest.split_once('}').map_or("", |(slot, _)| slot));
    if text.is_empty() {
        check.error(node, format!("a wording must be a text, but this is {}", node.describe()), "put it in quotes");
    } else if let Some(slot) = slots.find(|slot| ![DEEPER, "value"].contains(slot)) {
        check.error(node, format!("unknown placeholder `%{{{slot}}}`"), "use `%{deeper}` or `%{value}`");
    }
    Some(text.to_owned())
}

fn path(check: &mut Checker, key: &str, node: &Node) -> Option<String> {
    let path = node.text().unwrap_or_default();
    let is_inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    let help = match path {
        _ if !path.ends_with("_spec.rb") => "end it with `_spec.rb`",
        _ if !is_inside => "write it from the project's root, with no `.` or `..`",
        _ if path.matches('*').count() != key.matches('*').count() => "give it a `*` if, and only if, the key has one",
        _ => return Some(path.to_owned()),
    };
    check.error(node, format!("{} is not a path for a spec", node.describe()), help);
    None
}
