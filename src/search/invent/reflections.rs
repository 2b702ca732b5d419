//! Classes with no name that have what the code asks of a class which it is given, or of an input's class.

use super::Inventor;
use super::hosts::mixing;
use super::repairs::roles;
use super::stand_ins::usual_answer;
use crate::code::{Arg, Expr, is_constant_path, is_identifier};
use crate::probe::Operands;
use crate::ruby::{Call, MethodDef, Node};
use crate::search::host::Host;
use crate::search::knowledge::Sort;
use crate::search::prepared::Prepared;
use crate::search::program::{Program, position_in};
use itertools::Itertools;

const MOST_PLACES: usize = 2;
const MOST_LINES: usize = 4;
const MOST_NAMES: usize = 4;

/// What a class may be asked whether it has.
enum Possession<'a> {
    /// With no name where the code works that out.
    Method(Option<&'a str>),
    PrivateMethod(Option<&'a str>),
    ClassMethod(&'a str),
    Constant(&'a str),
    Module(&'a str),
}

/// What is asked, and the code that gives the class.
fn question(call: &Call) -> Option<(Possession<'_>, &Node)> {
    let (asked, holder) = (call.args.first()?, call.receiver.as_ref()?);
    let listed = |lists: &[&str]| holder.call().filter(|it| lists.contains(&it.name.as_str()))?.receiver.as_ref();
    Some(match (call.name.as_str(), asked.constant()) {
        ("method_defined?" | "public_method_defined?", _) => (Possession::Method(asked.text()), holder),
        ("private_method_defined?", _) => (Possession::PrivateMethod(asked.text()), holder),
        ("const_defined?", _) => (Possession::Constant(asked.text()?), holder),
        ("respond_to?", _) => (Possession::ClassMethod(asked.text()?), holder),
        ("include?", Some(module)) => {
            (Possession::Module(module), listed(&["ancestors", "included_modules"]).unwrap_or(holder))
        }
        ("include?", None) => {
            (Possession::Method(asked.text()), listed(&["instance_methods", "public_instance_methods"])?)
        }
        _ => return None,
    })
}

impl Inventor<'_> {
    /// The program with each input in turn having what the methods in focus ask of it.
    pub fn with_possessions(&mut self, program: &Program) -> Vec<Program> {
        let mut found = Vec::new();
        for (method, node) in self.nodes_in_focus(|node| node.call().and_then(question).is_some()) {
            let Some((possession, holder)) = node.call().and_then(question) else { continue };
            let object = holder.call().filter(|it| it.name == "class").and_then(|it| it.receiver.as_ref());
            let Some(name) = object.unwrap_or(holder).variable().map(|it| it.trim_start_matches('@')) else { continue };
            // An object that is asked for a method of its own gets a stand-in.
            if object.is_none() && matches!(possession, Possession::ClassMethod(_)) {
                continue;
            }
            for (at, host) in self.hosts_for(program, name, object.is_some()) {
                let from = &self.knowledge.index.methods[method];
                let class = self.possessing(program, host, &possession, from).map(|host| host.definition());
                let value = class.map(|class| if object.is_some() { class.send("new", []) } else { class });
                found.extend(value.map(|value| program.with_part(at, value)));
            }
        }
        found
    }

    /// The program with an input that has the instance variable which the methods in focus read from outside.
    pub fn with_variables_set(&mut self, program: &Program) -> Vec<Program> {
        let constructor = program.receiver.as_ref().and_then(|it| self.knowledge.construction(it)).map(|(_, id)| id);
        let methods = self.focus.iter().copied().chain(constructor).filter(|_| self.knowledge.facts.rails.is_none());
        let mut calls = self.knowledge.calls_in(&methods.sorted().dedup().collect::<Vec<_>>());
        calls.retain(|call| matches!(call.name.as_str(), "instance_variable_get" | "instance_variable_defined?"));
        calls.into_iter().filter_map(|call| self.with_variable_read_by(program, call)).collect()
    }

    /// Where the code builds the name, it is taken to be that of the last argument which could be one.
    fn with_variable_read_by(&mut self, program: &Program, call: &Call) -> Option<Program> {
        let holder = call.receiver.as_ref()?.variable()?.trim_start_matches(['@', '_']);
        let given = program.args.iter().filter_map(|arg| arg.value.text()).rfind(|name| is_identifier(name));
        let spelled = call.args.first()?.text().map(|name| name.trim_start_matches('@'));
        let name = spelled.or(given).filter(|name| is_identifier(name))?;
        let (_, input) = roles(program).into_iter().find(|(role, _)| role.ends_with(holder))?;
        let at = position_in(&program.parts(), input).filter(|_| Prepared::of(input).is_none())?;
        let value = self.named_value(name, &self.knowledge.answer(None, &call.name), 1);
        let writer = crate::code::Call::new(None, &format!("{name}="), vec![Arg::positional(value)]);
        let object = Host::default().with_writer(name).definition().send("new", []);
        Some(program.with_part(at, Prepared { object, calls: vec![writer] }.expr("holder")))
    }

    /// The places of the inputs that go by the name, or else of those that are classes, each with a host to start from.
    fn hosts_for(&self, program: &Program, name: &str, is_object: bool) -> Vec<(usize, Host)> {
        let (parts, mut inputs) = (program.parts(), roles(program));
        let is_class = |value: &Expr| matches!(value, Expr::Const(_)) || Host::of_class(value).is_some();
        let is_named = inputs.iter().any(|(role, _)| *role == name);
        inputs.retain(|(role, value)| if is_named { *role == name } else { !is_object && is_class(value) });
        let host = |value: &Expr| {
            if is_object { Host::of_class(value.call()?.receiver.as_ref()?) } else { Host::of_class(value) }
        };
        let places =
            inputs.into_iter().filter_map(|(_, it)| Some((position_in(&parts, it)?, host(it).unwrap_or_default())));
        places.filter(|(_, host)| host.body.len() < MOST_LINES).take(MOST_PLACES).collect()
    }

    fn possessing(&mut self, program: &Program, host: Host, what: &Possession, from: &MethodDef) -> Option<Host> {
        let given = program.args.iter().filter_map(|arg| arg.value.text()).find(|name| is_identifier(name));
        let changed = match *what {
            Possession::Method(name) => name.or(given).map(|name| host.with_method(name, false, usual_answer(name)))?,
            Possession::PrivateMethod(name) => {
                name.or(given).map(|name| host.with_private_method(name, usual_answer(name)))?
            }
            Possession::ClassMethod(name) => host.with_class_method(name, self.answer_for(name)),
            Possession::Constant(name) => host.with_constant(name, usual_answer(&name.to_lowercase())),
            Possession::Module(path) => {
                let module = self.knowledge.index.resolve(path, &from.nesting).unwrap_or(path.to_owned());
                let is_class = self.knowledge.classes.get(module.as_str()).is_some_and(|it| !it.module);
                let is_value = self.knowledge.index.constants.contains_key(&module) || module == module.to_uppercase();
                (!is_class && !is_value && host.mixin().is_none()).then_some(())?;
                Host { body: [vec![mixing("include", &module)], host.body.clone()].concat(), ..host.clone() }
            }
        };
        (changed != host).then_some(changed)
    }

    /// Where the code has tested the name of an input's class: an object of a class with each name that answers that.
    pub(super) fn with_class_named(&mut self, program: &Program, operands: &Operands) -> Vec<Program> {
        let names = [&operands.1, &operands.2].into_iter().filter_map(|operand| operand.literal());
        let mut names = names.filter(|name| name.text().is_some_and(is_constant_path)).peekable();
        if names.peek().is_none() || self.nodes_in_focus(names_a_class).is_empty() {
            return Vec::new();
        }
        let places = |name: Expr| {
            let class = Sort::named(name.text()?);
            Some((self.arguments_where(program, |sort| *sort == class), name)).filter(|(places, _)| !places.is_empty())
        };
        let Some((places, seen)) = names.filter_map(places).next() else { return Vec::new() };
        let answers = self.with_operand(&Program::new(Some(seen.clone()), Vec::new()), operands);
        let wanted = answers.iter().filter_map(|it| it.receiver.as_ref()?.text()).map(as_class_name);
        let mut found = Vec::new();
        for name in wanted.filter(|name| is_constant_path(name)).unique().take(MOST_NAMES) {
            let other = self.of_class_named(&name, seen.text().unwrap_or_default());
            found.extend(places.iter().map(|(at, _)| program.with_part(*at, other.clone())));
        }
        found
    }

    /// A real one, or else one whose class only has that name. It is an error if one of class `usual` is.
    fn of_class_named(&mut self, name: &str, usual: &str) -> Expr {
        let real = self.knowledge.classes.contains_key(name).then(|| self.real(name, &self.knowledge.shape(&[])));
        let host =
            if self.knowledge.answers(usual, "backtrace") { Host::below("StandardError") } else { Host::default() };
        real.flatten().unwrap_or_else(|| host.with_class_method("name", Expr::str(name)).definition().send("new", []))
    }
}

fn names_a_class(node: &Node) -> bool {
    let asked = node.call().filter(|it| matches!(it.name.as_str(), "name" | "to_s"));
    asked.and_then(|it| it.receiver.as_ref()?.call()).is_some_and(|it| it.name == "class" && !it.is_on_self())
}

/// A pattern may give a part of a name, in small letters.
fn as_class_name(text: &str) -> String {
    let mut letters = text.trim_start_matches("::").chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
