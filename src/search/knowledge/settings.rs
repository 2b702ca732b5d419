//! What can be set for the whole project: on a class, or on an object that a class holds, such as its configuration.

use super::Knowledge;
use crate::code::Expr;
use crate::probe::ClassFacts;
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

impl<'a> Knowledge<'a> {
    /// The setters and commands whose values `readers` read.
    pub fn settings(&self, readers: &[MethodId]) -> Vec<Setting<'a>> {
        let is_read = |name: &str| self.is_read(name, readers);
        self.setters(is_read).into_iter().chain(self.class_commands_for(is_read)).collect()
    }

    /// The setters of this name, and the commands that change it.
    pub fn setting_writers(&self, name: &str) -> Vec<Setting<'a>> {
        let commands = self.class_commands_for(|written| written == name).take(MAX_NAMESAKES);
        self.setters(|getter| getter == name).into_iter().take(MAX_NAMESAKES).chain(commands).collect()
    }

    /// The hashes that classes hold and `readers` read.
    pub fn held_hashes(&self, readers: &[MethodId]) -> Vec<Expr> {
        let hashes = self.held().filter(|(_, reader, class)| *class == "Hash" && self.is_read(reader, readers));
        hashes.map(|(holder, ..)| holder).collect()
    }

    /// The class of the object that an expression such as `Shop.config` gives.
    pub fn class_held_by(&self, source: &Expr) -> Option<&'a str> {
        self.held().find(|(holder, ..)| holder == source).map(|(.., class)| class)
    }

    /// Whether it names or makes something that holds settings, and so is no value for one.
    pub(super) fn is_holder(&self, value: &Expr) -> bool {
        let class = value.call().and_then(|call| call.receiver.as_ref()).unwrap_or(value);
        let is_it = |(source, _, held): (Expr, &str, &str)| {
            source.call().is_some_and(|call| call.receiver.as_ref() == Some(class))
                || held != "Hash" && *class == Expr::constant(held)
        };
        matches!(class, Expr::Const(_)) && self.held().any(is_it)
    }

    /// Those that have a getter, so that a spec can put the value back.
    fn setters(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Setting<'a>> {
        let on = |holder: Expr, class: &'a ClassFacts, on_class: bool| {
            let names = if on_class { &class.class_methods } else { &class.methods };
            let is_setter = |name: &&String| {
                name.strip_suffix('=').is_some_and(|it| is_wanted(it) && names.iter().any(|other| other == it))
            };
            let setting =
                |name: &'a String| Setting { holder: holder.clone(), class: &class.name, on_class, message: name };
            names.iter().filter(is_setter).map(setting).collect::<Vec<_>>()
        };
        let classes = self.facts.classes.iter().filter(|class| class.own);
        let held = self.held().filter_map(|(holder, _, class)| Some((holder, *self.classes.get(class)?)));
        let held = held.filter(|(_, class)| class.own).flat_map(|(holder, class)| on(holder, class, false));
        classes.flat_map(|class| on(Expr::constant(&class.name), class, true)).chain(held).collect()
    }

    /// Each with its reader and its class.
    fn held(&self) -> impl Iterator<Item = (Expr, &'a str, &'a str)> {
        let classes = self.facts.classes.iter().filter(|_| self.facts.rails.is_none());
        classes.flat_map(|owner| {
            let source = |reader: &str| Expr::constant(&owner.name).send(reader, []);
            owner.held.iter().map(move |(reader, class)| (source(reader), reader.as_str(), class.as_str()))
        })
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
