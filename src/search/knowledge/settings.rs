//! What can be set for the whole project: on a class, or on an object that a class holds, such as its configuration.

use super::{Knowledge, Path};
use crate::code::Expr;
use crate::english::{base_name, is_among};
use crate::probe::{ClassFacts, Facts, Scratch};
use crate::ruby::MethodId;

const MAX_NAMESAKES: usize = 3;
/// The last words of the names that holders of settings have.
const HOLDERS: &str = "config configuration settings options opts preferences";

/// A message that changes a setting.
#[derive(Clone)]
pub struct Setting<'a> {
    /// Such as `Shop` or `Shop.config`.
    pub holder: Expr,
    pub class: &'a str,
    /// The holder is `class` itself, and not an instance.
    pub on_class: bool,
    pub message: &'a str,
}

/// Those that have a getter, so that a spec can put the value back.
pub fn setters<'a>(facts: &'a Facts) -> Vec<Setting<'a>> {
    let on = |holder: Expr, class: &'a ClassFacts, on_class: bool| {
        let names = if on_class { &class.class_methods } else { &class.methods };
        let is_setter = move |name: &&String| {
            name.strip_suffix('=').is_some_and(|it| it != "==" && names.iter().any(|other| other == it))
        };
        let setting =
            move |name: &'a String| Setting { holder: holder.clone(), class: &class.name, on_class, message: name };
        names.iter().filter(is_setter).map(setting)
    };
    let classes = || facts.classes.iter().filter(|class| class.own);
    let held =
        held(facts).filter_map(|(holder, _, name)| Some(on(holder, classes().rfind(|it| it.name == name)?, false)));
    // The agent does not watch what Active Record itself keeps in a model.
    let is_unwatched = |setting: &Setting| {
        let is_model = |it: &&Scratch| it.model(setting.class).is_some() || setting.class == crate::search::model::BASE;
        let host = facts.scratch.as_ref().filter(is_model).map(|scratch| &scratch.classes[0]);
        host.is_some_and(|host| host.class_methods.iter().any(|name| name == setting.message))
    };
    let all = classes().map(|class| on(Expr::constant(&class.name), class, true)).chain(held).flatten();
    all.filter(|setting| !is_unwatched(setting)).collect()
}

/// The objects that classes hold, each with its reader and its class.
fn held(facts: &Facts) -> impl Iterator<Item = (Expr, &str, &str)> {
    facts.classes.iter().filter(|_| facts.rails.is_none()).flat_map(|owner| {
        let source = |reader: &str| Expr::constant(&owner.name).send(reader, []);
        owner.held.iter().map(move |(reader, class)| (source(reader), reader.as_str(), class.as_str()))
    })
}

fn holds_settings(path: &Path) -> bool {
    let name = path.readers.last().or(path.root.as_ref()).map(|name| base_name(name).to_lowercase());
    name.is_some_and(|name| is_among(HOLDERS, name.rsplit('_').next().unwrap_or_default()))
}

impl<'a> Knowledge<'a> {
    /// An object of settings may take any name that no class has, as an `OpenStruct` does.
    pub fn is_settable(&self, path: &Path) -> bool {
        let name = path.name.text().unwrap_or_default();
        let is_known = |name: &str| {
            !self.index.methods_named(name).is_empty() || ["Object", "Hash"].iter().any(|it| self.answers(it, name))
        };
        let setter = format!("{name}=");
        path.is_key
            || self.facts.classes.iter().any(|it| it.own && it.responds_to(&setter))
            || holds_settings(path) && !is_known(name) && !is_known(&format!("{name}?"))
    }

    /// What a path from a constant leads to. A constant that is no class and has no name for settings is a fixed table.
    pub fn shared_holder(&self, path: &Path) -> Option<Expr> {
        let root = path.root.as_deref()?;
        let holder = path.readers.iter().fold(Expr::constant(root), |it, reader| it.send(reader, []));
        let is_open = match self.classes.get(root) {
            Some(class) if path.readers.is_empty() => path.is_key && class.class_methods.iter().any(|it| it == "[]="),
            Some(class) => class.own && path.readers[0] != "new",
            None => holds_settings(path),
        };
        is_open.then_some(holder)
    }

    pub fn setter_on(&self, holder: &Expr, name: &str) -> Option<Setting<'a>> {
        self.setters_of(|getter| getter == name).find(|setting| setting.holder == *holder)
    }

    /// The setters and commands whose values `readers` read.
    pub fn settings(&self, readers: &[MethodId]) -> Vec<Setting<'a>> {
        let is_read = |name: &str| self.is_read(name, readers);
        self.setters_of(is_read).chain(self.class_commands_for(is_read)).collect()
    }

    /// The setters of this name, and the commands that change it.
    pub fn setting_writers(&self, name: &str) -> Vec<Setting<'a>> {
        let commands = self.class_commands_for(|written| written == name).take(MAX_NAMESAKES);
        self.setters_of(|getter| getter == name).take(MAX_NAMESAKES).chain(commands).collect()
    }

    /// The hashes that classes hold and `readers` read.
    pub fn held_hashes(&self, readers: &[MethodId]) -> Vec<Expr> {
        let hashes = held(self.facts).filter(|(_, reader, class)| *class == "Hash" && self.is_read(reader, readers));
        hashes.map(|(holder, ..)| holder).collect()
    }

    /// The class of the object that an expression such as `Shop.config` gives.
    pub fn class_held_by(&self, source: &Expr) -> Option<&'a str> {
        held(self.facts).find(|(holder, ..)| holder == source).map(|(.., class)| class)
    }

    /// Whether it names or makes something that holds settings, and so is no value for one.
    pub(super) fn is_holder(&self, value: &Expr) -> bool {
        let class = value.call().and_then(|call| call.receiver.as_ref()).unwrap_or(value);
        let is_it = |(source, _, held): (Expr, &str, &str)| {
            source.call().is_some_and(|call| call.receiver.as_ref() == Some(class))
                || held != "Hash" && *class == Expr::constant(held)
        };
        matches!(class, Expr::Const(_)) && held(self.facts).any(is_it)
    }

    fn setters_of(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Setting<'a>> {
        self.setters.iter().filter(move |it| it.message.strip_suffix('=').is_some_and(&is_wanted)).cloned()
    }

    fn class_commands_for(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Setting<'a>> {
        let commands = self.class_commands.iter().filter(move |it| is_wanted(&it.written));
        commands.map(|it| Setting {
            holder: Expr::constant(it.class),
            class: it.class,
            on_class: true,
            message: it.message,
        })
    }
}
