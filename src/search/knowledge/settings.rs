//! What can be set for the whole project: on a class, or on an object that a class holds, such as its configuration.

use super::Knowledge;
use crate::code::Expr;
use crate::probe::{ClassFacts, Facts, Scratch};
use crate::ruby::MethodId;

const MAX_NAMESAKES: usize = 3;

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

impl<'a> Knowledge<'a> {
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
