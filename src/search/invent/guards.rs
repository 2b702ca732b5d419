//! Supplies what a method found missing where it raised or looked into a list: an attribute, an option or a setting.

use super::Inventor;
use crate::code::{Arg, Call, Expr, Pass};
use crate::probe::Raised;
use crate::ruby::{Kind, Node, ParamKind};
use crate::search::knowledge::{Sort, may_send, plausible};
use crate::search::program::{Program, RECEIVER};

const MAX_NAMES: usize = 3;

impl<'a> Inventor<'a> {
    /// Goes by names alone, as code that defines its writers in a loop leaves no other trace.
    pub(super) fn with_guard_met(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let mut found = Vec::new();
        for name in self.missing_at(error).into_iter().take(MAX_NAMES) {
            let usual = self.collaborator(name, error).or_else(|| plausible(name).into_iter().next());
            let value = usual.unwrap_or_else(|| self.value(&self.knowledge.named(name), 1));
            found.extend(self.with_option_given(program, name, &value));
            found.extend(self.with_attribute(program, name, &value));
            found.extend(self.with_variable(program, name));
        }
        found
    }

    /// Programs in which the list of this name, which the code keeps from its options or a writer, has the member.
    pub(super) fn with_listed(&mut self, program: &Program, name: &str, member: &Expr) -> Vec<Program> {
        let (key, list) = (Expr::sym(name), Expr::Array(vec![member.clone()]));
        if self.knowledge.facts.rails.is_some() || !crate::code::is_identifier(name) {
            return Vec::new();
        }
        let mut found = Vec::from_iter(self.with_attribute(program, name, &list));
        if self.knowledge.is_key(&key) {
            found.extend(self.with_option_given(program, name, &list));
            for (at, arg) in program.args.iter().enumerate() {
                let Expr::Hash(pairs) = &arg.value else { continue };
                if self.knowledge.named(&arg.name).keys.iter().any(|(known, _)| *known == key) {
                    let (mut changed, mut pairs) = (program.clone(), pairs.clone());
                    super::values::set(&mut pairs, key.clone(), list.clone());
                    changed.args[at].value = Expr::Hash(pairs);
                    found.push(changed);
                }
            }
        }
        found
    }

    /// Something that has the method which nil lacked, unless that is one of a text's or a number's.
    fn collaborator(&mut self, name: &str, error: &Raised) -> Option<Expr> {
        let is_plain = |missing: &&String| {
            let has_it = |class: &&str| self.knowledge.classes.get(class).is_some_and(|it| it.responds_to(missing));
            ["String", "Integer", "Array", "Hash"].iter().any(has_it)
        };
        let missing = error.missing.as_ref().filter(|missing| !is_plain(missing))?;
        if name.contains("logger") && self.knowledge.facts.logger {
            return self.real("Logger", &self.knowledge.shape(&[]));
        }
        let classes = self.knowledge.facts.classes.iter();
        let own: Vec<_> = classes.filter(|it| it.own && !it.module && it.responds_to(missing)).collect();
        let shape = self.knowledge.shape(&[]);
        let real = self.dice.pick_early(&own).and_then(|class| self.of_sort(&Sort::named(&class.name), &shape, 1));
        real.or_else(
            || if missing == "call" { self.standard("Proc", &shape, 1) } else { self.double_for(name, missing) },
        )
    }

    /// What the condition of a `raise` reads, or what the line that met a nil does.
    fn missing_at(&self, error: &Raised) -> Vec<&'a str> {
        let body = self.knowledge.method_at(error.place).and_then(|at| self.knowledge.index.methods[at].body());
        let is_there = |node: &Node| error.place.is_some_and(|(_, line)| node.line == line);
        let is_nil = error.is_on_nil();
        let mut suspects: Vec<&Node> = Vec::new();
        body.into_iter().for_each(|body| {
            body.walk(&mut |node| match &node.kind {
                Kind::If { test, .. } | Kind::Or(test, _) if error.deliberate && node.any(&is_there) => {
                    suspects = vec![test];
                }
                Kind::Call(call) if is_nil && is_there(node) && error.missing.iter().any(|it| may_send(call, it)) => {
                    suspects.extend(call.receiver.as_ref());
                }
                _ => {}
            })
        });
        let mut names = Vec::new();
        suspects.into_iter().for_each(|suspect| suspect.walk(&mut |node| names.extend(name_read(node))));
        names.dedup();
        names
    }

    /// In the options that the receiver is built from.
    pub(super) fn with_option_given(&self, program: &Program, name: &str, value: &Expr) -> Option<Program> {
        let mut built = program.receiver.as_ref()?.call().filter(|call| call.name == "new")?.clone();
        let pair = (Expr::sym(name), value.clone());
        if let Some(Expr::Hash(pairs)) = built.args.last_mut().map(|arg| &mut arg.value) {
            pairs.retain(|(key, _)| *key != pair.0);
            pairs.push(pair);
        } else {
            let class = self.pool.class_of(program.receiver.as_ref()?)?;
            let constructor = &self.knowledge.index.methods[self.knowledge.lookup(&class, false, "initialize")?];
            let next = constructor.def.params.get(built.args.len()).filter(|it| it.kind == ParamKind::Positional)?;
            built.args.push(Arg { name: next.name.clone(), pass: Pass::Positional, value: Expr::Hash(vec![pair]) });
        }
        Some(Program { receiver: Some(built.into()), ..program.clone() })
    }

    /// Through a writer of the receiver, or else of a module or of what one holds.
    fn with_attribute(&self, program: &Program, name: &str, value: &Expr) -> Option<Program> {
        let writer = format!("{name}=");
        let class =
            program.receiver.as_ref().and_then(|it| self.knowledge.classes.get(self.pool.class_of(it)?.as_str()));
        let mut settings = self.knowledge.setting_writers(name).into_iter().filter(|it| it.message == writer);
        let on = match class {
            Some(class) if class.responds_to(&writer) => Expr::name(RECEIVER),
            _ => settings.next()?.holder,
        };
        let arg = Arg { name: name.to_owned(), ..Arg::positional(value.clone()) };
        let mut steps = program.steps.clone();
        steps.retain(|step| step.call().is_none_or(|call| call.name != writer));
        steps.insert(0, Call::new(Some(on), &writer, vec![arg]).into());
        Some(Program { steps, ..program.clone() })
    }
}

/// That of an instance variable, a reader or a key.
fn name_read(node: &Node) -> Option<&str> {
    let name = match node.call() {
        Some(call) if matches!(call.name.as_str(), "[]" | "key?" | "fetch") => call.args.first()?.text()?,
        Some(call) if call.args.is_empty() && call.receiver.as_ref().is_none_or(is_holder) => &call.name,
        Some(_) => return None,
        None => node.variable()?.strip_prefix('@')?,
    };
    (crate::code::is_identifier(name) && !name.ends_with(['?', '!'])).then_some(name)
}

/// `self`, a constant, or what one of those gives when it is asked.
fn is_holder(node: &Node) -> bool {
    let is_reader = |call: &crate::ruby::Call| call.args.is_empty() && call.receiver.as_ref().is_none_or(is_holder);
    matches!(node.kind, Kind::SelfRef | Kind::Const(_)) || node.call().is_some_and(is_reader)
}
