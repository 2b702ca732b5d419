//! Which public methods can change the state that other methods read.

use super::Knowledge;
use crate::code::Expr;
use crate::english::{base_name, is_among};
use crate::probe::Facts;
use crate::ruby::{Index, Kind, MethodDef, MethodId, Node};
use itertools::Itertools;
use std::collections::BTreeSet;

/// The variables, readers and own methods that a method names, and those of them that it may change.
#[derive(Default)]
pub struct Touches {
    pub(super) reads: BTreeSet<String>,
    pub(super) writes: BTreeSet<String>,
    /// It changes a collection, and does not only assign.
    alters: bool,
    /// The variables of the thread that it sets.
    of_thread: BTreeSet<String>,
}

/// A class method, other than a setter, that changes something which a spec can put back.
pub struct ClassCommand<'a> {
    pub(super) class: &'a str,
    pub(super) message: &'a str,
    pub(super) written: String,
}

/// The weight of a change that the readers would notice.
pub const NOTICED: f32 = 4.0;
const FILLERS: [(&str, &str); 4] = [("Hash", "[]="), ("Array", "<<"), ("Set", "<<"), ("String", "<<")];
const CHANGING: &str =
    "<< []= push pop shift unshift add add? append delete clear concat store update merge! replace insert";
const BYTE_READERS: [&str; 6] = ["getbyte", "readbyte", "bytes", "each_byte", "unpack", "unpack1"];

/// Whether the message changes one of Ruby's own collections.
pub fn is_changing(message: &str) -> bool {
    CHANGING.split(' ').any(|name| name == message)
}

pub fn touches(index: &Index, method: &MethodDef, depth: u32) -> Touches {
    let mut found = Touches::default();
    method.body().into_iter().for_each(|body| {
        body.walk(&mut |node| {
            found.reads.extend(name_of(node));
            found.reads.extend(thread_key(node, "[]"));
            found.of_thread.extend(thread_key(node, "[]="));
            for write in node.writes().iter().filter(|it| it.operator != "||") {
                found.writes.extend(holder(write.target));
            }
            match &node.kind {
                Kind::Call(call) if is_changing(&call.name) && !call.is_on_self() => {
                    let altered = call.receiver.as_ref().and_then(holder);
                    found.alters |= altered.is_some();
                    found.writes.extend(altered)
                }
                Kind::Call(call) if call.is_on_self() && depth > 0 => {
                    found.writes.extend(call.name.strip_suffix('=').map(str::to_owned));
                    if let Some(callee) = index.callee(method, call) {
                        let inner = touches(index, &index.methods[callee], depth - 1);
                        found.alters |= inner.alters;
                        found.writes.extend(inner.writes);
                    }
                }
                _ => {}
            }
        });
    });
    found
}

fn name_of(node: &Node) -> Option<String> {
    match &node.bare().kind {
        Kind::Var(name) => name.strip_prefix('@').map(|name| name.trim_start_matches('@').to_owned()),
        Kind::Call(call) => Some(call.name.trim_end_matches('?').to_owned()),
        Kind::Const(path) => Some(base_name(path).to_owned()).filter(|name| is_table(name)),
        _ => None,
    }
}

/// A constant in capitals holds a value, and is no class.
fn is_table(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase) && name != "ENV"
}

/// The name of what is changed, or of the collection that it lies in: `lists` in `(@lists[key] ||= []) << item`.
fn holder(changed: &Node) -> Option<String> {
    let outer = match &changed.bare().kind {
        Kind::Assign { target, .. } => Some(&**target),
        Kind::Call(call) if is_among("[] fetch first last", &call.name) => call.receiver.as_ref(),
        _ => None,
    };
    outer.and_then(holder).or_else(|| name_of(changed))
}

/// Whether it changes something, runs its block, and changes that again.
pub fn is_scope(method: &MethodDef) -> bool {
    let (mut changes, mut runs) = (Vec::new(), Vec::new());
    method.body().into_iter().for_each(|body| {
        body.walk(&mut |node| {
            let altered = node.call().filter(|call| is_changing(&call.name)).and_then(|call| call.receiver.as_ref());
            let changed = node.writes().into_iter().map(|write| write.target).chain(altered);
            changes.extend(changed.filter_map(holder).map(|name| (name, node.start)));
            let is_run = matches!(node.kind, Kind::Yield(_)) || node.call().is_some_and(|call| call.name == "call");
            runs.extend(is_run.then_some(node.start))
        })
    });
    changes
        .iter()
        .array_combinations()
        .any(|[(name, before), (other, after)]| name == other && runs.iter().any(|at| (before..after).contains(&at)))
}

fn thread_key(node: &Node, message: &str) -> Option<String> {
    let call = node.call().filter(|call| call.name == message)?;
    let thread = call.receiver.as_ref()?.call().filter(|it| it.name == "current")?.receiver.as_ref()?;
    (thread.constant()? == "Thread").then_some(call.args.first()?.text()?.to_owned())
}

pub fn class_commands<'a>(index: &Index, facts: &'a Facts, touches: &[Touches]) -> Vec<ClassCommand<'a>> {
    let mut found = Vec::new();
    for class in facts.classes.iter().filter(|class| class.own && facts.rails.is_none()) {
        for message in class.class_methods.iter().filter(|name| crate::code::is_identifier(name)) {
            let Some(method) = index.lookup(&class.name, true, message) else { continue };
            // One that changes several things often clears what was derived from the first, which no spec puts back.
            if touches[method].writes.len() > 1 {
                continue;
            }
            let readable =
                touches[method].writes.iter().filter(|name| class.class_methods.contains(name) || is_table(name));
            let written = readable.chain(&touches[method].of_thread).filter(|name| *name != message).cloned();
            found.extend(written.map(|written| ClassCommand { class: &class.name, message, written }));
        }
    }
    found
}

impl<'a> Knowledge<'a> {
    pub(super) fn is_read(&self, name: &str, readers: &[MethodId]) -> bool {
        readers.iter().any(|reader| self.touches[*reader].reads.contains(name))
    }

    /// Whether it changes something that one of `readers` reads.
    pub fn prepares(&self, method: MethodId, readers: &[MethodId]) -> bool {
        self.touches[method].writes.iter().any(|written| self.is_read(written, readers))
    }

    /// Whether the project sets this variable of the thread, and one of `readers` reads it.
    pub fn is_of_thread(&self, name: &str, readers: &[MethodId]) -> bool {
        let reads = |node: &Node| thread_key(node, "[]").is_some_and(|key| key == name);
        let mut bodies = readers.iter().filter_map(|reader| self.index.methods[*reader].body());
        bodies.any(|body| body.any(&reads)) && self.touches.iter().any(|it| it.of_thread.contains(name))
    }

    pub fn only_assigns(&self, method: MethodId) -> bool {
        !self.touches[method].alters
    }

    /// The command that takes nothing, and gives a new value to the collection that a method of the module changes.
    pub fn resetter(&self, module: &str, filling: MethodId) -> Option<&'a str> {
        let resets = |name: &&String| {
            let method = self.lookup(module, true, name).filter(|it| self.only_assigns(*it));
            let is_plain = |it: MethodId| self.index.methods[it].def.params.is_empty();
            method.is_some_and(|it| is_plain(it) && self.prepares(it, &[filling]))
        };
        self.classes
            .get(module)?
            .class_methods
            .iter()
            .find(resets)
            .filter(|_| !self.only_assigns(filling))
            .map(String::as_str)
    }

    pub fn splits_text(&self, method: MethodId) -> bool {
        self.touches[method].reads.contains("split")
    }

    /// Whether it takes a text apart at its line ends.
    pub fn reads_lines(&self, method: MethodId) -> bool {
        let ends_line = |literal: &Expr| match literal {
            Expr::Regex(pattern) => pattern.source.contains("\\n"),
            _ => self.splits_text(method) && matches!(literal.text(), Some("\n" | "\r\n")),
        };
        self.names_any(method, &["lines", "each_line", "readlines", "gets", "foreach"])
            || self.literals[method].iter().any(ends_line)
    }

    pub fn changes_its_object(&self, method: MethodId) -> bool {
        !self.touches[method].writes.is_empty()
    }

    pub fn reads_bytes(&self, method: MethodId) -> bool {
        self.names_any(method, &BYTE_READERS)
    }

    /// Whether it turns characters into numbers.
    pub fn reads_codes(&self, method: MethodId) -> bool {
        self.names_any(method, &["ord", "codepoints", "each_codepoint"])
    }

    pub fn names_any(&self, method: MethodId, names: &[&str]) -> bool {
        let is_passed = |name: &str| self.literals[method].contains(&Expr::sym(name));
        names.iter().any(|name| self.touches[method].reads.contains(*name) || is_passed(name))
    }

    /// The public methods of a class that change its instances, weighted by whether `readers` would notice.
    pub fn changers(&self, class: &str, readers: &[MethodId]) -> Vec<(&'a str, f32)> {
        let Some(facts) = self.classes.get(class) else { return Vec::new() };
        let weigh = |name: &'a String| {
            let is_setter = crate::code::is_setter(name);
            let defined =
                if self.index.methods_named(name).is_empty() { None } else { self.lookup(class, false, name) };
            let is_noticed = match defined {
                Some(method) if readers.first() == Some(&method) => return Some((name.as_str(), 2.0)),
                Some(method) if !self.touches[method].writes.is_empty() => self.prepares(method, readers),
                None if self.filler(class) == Some(name.as_str()) => true,
                None if name == "default_proc=" => return None,
                None if is_setter && self.facts.scratch.iter().all(|it| it.model(class).is_none()) => {
                    self.is_read(name.trim_end_matches('='), readers)
                }
                None => {
                    let written = Some(self.written_by(self.generated(class, name)?)).filter(|it| !it.is_empty())?;
                    written.into_iter().any(|written| self.is_read(written, readers))
                }
                _ => return None,
            };
            Some((name.as_str(), if is_noticed { NOTICED } else { 0.4 }))
        };
        facts.methods.iter().filter_map(weigh).collect()
    }

    /// The message that puts something into an instance of a class which inherits from one of Ruby's collections.
    pub fn filler(&self, class: &str) -> Option<&'static str> {
        let ancestors = &self.classes.get(class).filter(|it| it.own)?.ancestors;
        FILLERS.into_iter().find(|(base, _)| ancestors.iter().any(|it| it == base)).map(|(_, message)| message)
    }

    /// The public methods of a class that change what has this name.
    pub fn writers(&self, class: &str, name: &str) -> Vec<&'a str> {
        let writes = |message: &str| {
            message.strip_suffix('=') == Some(name)
                || self.generated(class, message).is_some_and(|it| self.written_by(it).contains(&name))
                || !self.index.methods_named(message).is_empty()
                    && self.lookup(class, false, message).is_some_and(|id| self.touches[id].writes.contains(name))
        };
        let Some(methods) = self.classes.get(class).filter(|it| it.own).map(|it| &it.methods) else {
            return Vec::new();
        };
        let find = || (0..methods.len()).filter(|at| writes(&methods[*at])).collect();
        self.writers
            .get(&(class.to_owned(), name.to_owned()), find)
            .into_iter()
            .map(|at| methods[at].as_str())
            .collect()
    }

    /// The changers, and the methods that may pass a change on to another object.
    pub fn commands(&self, class: &str, readers: &[MethodId]) -> Vec<(&'a str, f32)> {
        let mut commands = self.changers(class, readers);
        let may_pass_on = |name: &&String| {
            let method = self.lookup(class, false, name).map(|method| &self.index.methods[method]);
            let is_command = crate::code::is_identifier(name) || *name == "<<";
            let is_command = is_command && commands.iter().all(|(known, _)| known != name);
            is_command && method.is_some_and(|method| !method.def.params.is_empty())
        };
        let own = self.classes.get(class).into_iter().flat_map(|facts| &facts.methods);
        let others: Vec<_> = own.filter(may_pass_on).map(|name| (name.as_str(), 0.3)).collect();
        commands.extend(others);
        commands
    }

    /// The public class methods that end by giving back what `new` made.
    pub fn makers(&self, class: &crate::probe::ClassFacts) -> Vec<MethodId> {
        let is_new = |node: &Node| node.call().is_some_and(|call| call.name == "new" && call.is_on_self());
        let makes = |method: &MethodId| {
            let statements = self.index.methods[*method].body().map(Node::statements).unwrap_or_default();
            statements.last().is_some_and(|last| {
                let fills = |node: &Node| matches!(&node.kind, Kind::Assign { target, value, .. } if is_new(value) && target.variable() == last.variable());
                is_new(last) || statements.iter().any(fills)
            })
        };
        class.class_methods.iter().filter_map(|name| self.index.lookup(&class.name, true, name)).filter(makes).collect()
    }
}
