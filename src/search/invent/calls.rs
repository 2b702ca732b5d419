//! Calls other than the one that is described, and the blocks that any call is given.

use super::Inventor;
use crate::code::{Arg, Call, Expr, is_setter};
use crate::probe::{Audience, ClassFacts, Generated};
use crate::ruby::{Kind, MethodDef, MethodId, Node, ParamKind};
use crate::search::history::MAX_STEPS;
use crate::search::knowledge::is_changing;
use crate::search::prepared::Prepared;
use crate::search::program::{self, FOLDER, ITEM, Program};

const MAX_DEPTH: usize = 3;
const MAX_STATEMENTS: usize = 3;
/// What the methods of Ruby's own collections take.
const TAKEN: [(&[&str], &[&str]); 3] = [
    (&["<<", "push", "unshift", "add", "delete"], &[ITEM]),
    (&["[]=", "store"], &["key", "value"]),
    (&["concat", "update", "merge!", "replace"], &["items"]),
];

impl Inventor<'_> {
    /// `known` has the arguments that need no guess.
    pub(super) fn call_of(&mut self, method: MethodId, name: &str, known: &[Option<Expr>], depth: usize) -> Call {
        let (args, definition) = (self.arguments(method, known, depth), &self.knowledge.index.methods[method]);
        let has_block = self.knowledge.facts.rails.is_none()
            && depth < MAX_DEPTH
            && takes_block(definition)
            && self.dice.percent(self.heat / 3) != needs_block(definition);
        let block = has_block.then(|| program::block_of(vec![self.block_value(method, depth)]));
        Call { block, ..Call::new(None, name, args) }
    }

    /// A gem's `new` may take arguments of its own ahead of those for `initialize`, or pass them all on.
    pub(super) fn with_leading(&mut self, class: &ClassFacts, mut call: Call, depth: usize) -> Call {
        if class.leading.is_empty() || self.dice.percent(self.heat / 2) {
            return call;
        }
        let argument = |name: &String| Arg {
            name: name.clone(),
            ..Arg::positional(self.named_value(name, &self.knowledge.named(name), depth))
        };
        call.args.splice(0..0, class.leading.iter().map(argument));
        call
    }

    /// A call of a method or of an attribute's writer, with no receiver yet.
    pub fn message(&mut self, class: &str, on_class: bool, name: &str, depth: usize) -> Option<Call> {
        if let Some(method) = self.knowledge.lookup(class, on_class, name) {
            return Some(self.call_of(method, name, &[], depth));
        }
        if let Some(method) = self.knowledge.generated(class, name).filter(|_| !on_class && !is_setter(name)) {
            return Some(self.generated_call(class, method, depth));
        }
        if !on_class && self.knowledge.filler(class) == Some(name) {
            let names = TAKEN.iter().find(|(messages, _)| messages.contains(&name))?.1;
            let argument = |name: &&str| Arg {
                name: name.to_string(),
                ..Arg::positional(self.named_value(name, &self.knowledge.named(name), depth.max(1)))
            };
            return Some(Call::new(None, name, names.iter().map(argument).collect()));
        }
        let attribute = name.strip_suffix('=').filter(|_| is_setter(name))?;
        let value = self.named_value(attribute, &self.knowledge.attribute(class, attribute), depth);
        Some(Call::new(None, name, vec![Arg { name: attribute.to_owned(), ..Arg::positional(value) }]))
    }

    /// One that passes its arguments on takes what the method behind it takes.
    fn generated_call(&mut self, class: &str, method: &Generated, depth: usize) -> Call {
        if let Some(inner) = self.knowledge.command_behind(method).filter(|_| method.parameters.is_empty()) {
            return self.call_of(inner, &method.name, &[], depth);
        }
        let holder = method.read.iter().chain(&method.sent).map(|name| self.knowledge.attribute(class, name));
        let holder = holder.into_iter().find(|it| !it.is_unused()).unwrap_or_else(|| self.knowledge.shape(&[]));
        let taken = method.sent.iter().find_map(|sent| TAKEN.iter().find(|(names, _)| names.contains(&sent.as_str())));
        let names = match taken.filter(|_| method.parameters.is_empty()) {
            Some((_, names)) => names.to_vec(),
            None => method.parameters.iter().map(String::as_str).collect(),
        };
        let argument = |name: &str| {
            let shape = match name {
                ITEM => self.knowledge.shape(&holder.element),
                "items" => holder.clone(),
                _ => self.knowledge.named(name),
            };
            Arg { name: name.to_owned(), ..Arg::positional(self.named_value(name, &shape, depth.max(1))) }
        };
        Call::new(None, &method.name, names.into_iter().map(argument).collect())
    }

    pub(super) fn change_message(&mut self, call: &mut Call, class: &str, on_class: bool, depth: usize) {
        let is_entry = call.name == "[]=" && call.args.iter().all(|arg| arg.name.is_empty());
        match self.knowledge.lookup(class, on_class, &call.name).filter(|_| !is_entry) {
            Some(method) => self.change_call_of(method, call, depth),
            None => {
                let shape = self.knowledge.attribute(class, call.name.trim_end_matches('='));
                call.args.last_mut().into_iter().for_each(|arg| self.change(&mut arg.value, &shape, depth));
            }
        }
    }

    pub(super) fn change_call_of(&mut self, method: MethodId, call: &mut Call, depth: usize) {
        let may_have_block = self.knowledge.facts.rails.is_none() && takes_block(&self.knowledge.index.methods[method]);
        if !may_have_block || !call.args.is_empty() && self.dice.percent(if call.block.is_some() { 55 } else { 85 }) {
            return self.change_arguments(method, &mut call.args, depth);
        }
        let mut body = call.block.take().map(|block| block.body).unwrap_or_default();
        let at = self.dice.below(body.len());
        let has_room = self.pool.audiences.contains_key(&method) && body.len() < MAX_STATEMENTS;
        match body.get_mut(at) {
            Some(line) if !has_room || self.dice.percent(55) => self.change_block(method, line, depth),
            _ => body.push(self.block_value(method, depth)),
        }
        call.block = Some(program::block_of(body));
    }

    /// What a block for the method does: it gives a value, or a command to the object that it is run for.
    pub(super) fn block_value(&mut self, method: MethodId, depth: usize) -> Expr {
        if let Some(audience) = self.pool.audiences.get(&method).filter(|_| self.dice.percent(self.heat))
            && let Some(line) = self.command(&audience.class, depth + 1).and_then(|call| addressed(call, audience))
        {
            return line;
        }
        let shape = self.knowledge.block_result(method);
        match self.dice.below(if self.heat == 0 { 1 } else { 4 }) {
            0 if shape.methods.is_empty() && shape.items.is_empty() => Expr::Nil,
            1 => Expr::name(ITEM),
            _ => self.value(&shape, depth.max(1)),
        }
    }

    pub(super) fn change_block(&mut self, method: MethodId, line: &mut Expr, depth: usize) {
        match (self.pool.audiences.get(&method), &mut *line) {
            (Some(audience), Expr::Call(call)) if program::is_command(call) && self.dice.percent(70) => {
                self.change_message(call, &audience.class, false, depth + 1)
            }
            _ => *line = self.block_value(method, depth),
        }
    }

    /// The program with each command that has worked on the object that its block is run for.
    pub fn with_each_command(&self, program: &Program) -> Vec<Program> {
        let Some(audience) = self.pool.audiences.get(&self.method) else { return Vec::new() };
        let histories = self.pool.histories.get(&audience.class).into_iter().flatten().rev();
        let lines = histories.filter_map(|history| addressed(history.last_call()?.clone(), audience));
        lines.map(|line| Program { block: Some(line), ..program.clone() }).collect()
    }

    /// The program with a call of each of these methods of that object, which may work only while the block runs.
    pub fn with_each_inside(&mut self, program: &Program, methods: &[MethodId]) -> Vec<Program> {
        let Some(audience) = self.pool.audiences.get(&self.method) else { return Vec::new() };
        let index = self.knowledge.index;
        let calls = methods.iter().map(|id| self.call_of(*id, &index.methods[*id].name, &[], 2));
        let lines = calls.filter_map(|call| addressed(call, audience));
        lines.map(|line| Program { block: Some(line), ..program.clone() }).collect()
    }

    /// A call that is known to change such an object, or one that may.
    fn command(&mut self, class: &str, depth: usize) -> Option<Call> {
        let known = self.pool.histories.get(class).and_then(|histories| self.dice.pick(histories)?.last_call());
        if let Some(call) = known.filter(|_| self.dice.percent(60)) {
            return Some(call.clone());
        }
        let commands = self.knowledge.commands(class, &self.focus);
        let (name, _) = commands[self.dice.weighted(commands.iter().map(|(_, weight)| *weight))?];
        (depth <= MAX_DEPTH).then(|| self.message(class, false, name, depth))?
    }

    /// An object that some other search has brought into a state.
    pub(super) fn prepared(&mut self, class: &str) -> Option<Expr> {
        let histories = self.pool.histories.get(class).filter(|_| self.knowledge.facts.rails.is_none())?;
        let history = self.dice.pick(histories).filter(|_| self.dice.percent(self.heat / 3))?;
        Some(history.as_prepared()?.expr(class))
    }

    /// Now and then, the object with one more call to prepare it, or with one of its calls changed.
    pub(super) fn prepared_otherwise(&mut self, value: &Expr, depth: usize) -> Option<Expr> {
        let class = self.pool.class_of(value).filter(|_| self.knowledge.facts.rails.is_none())?;
        self.knowledge.classes.get(class.as_str()).filter(|class| class.own)?;
        let mut prepared = Prepared::around(value);
        let (at, count) = (self.dice.below(prepared.calls.len()), prepared.calls.len());
        match self.dice.below(10) {
            0..=1 if count < MAX_STEPS => prepared.calls.push(self.command(&class, depth.min(MAX_DEPTH))?),
            _ if count == 0 => return None,
            2 => drop(prepared.calls.remove(at)),
            3 => self.change_inside(&mut prepared.object, &self.knowledge.shape(&[]), depth),
            _ => self.change_message(&mut prepared.calls[at], &class, false, depth),
        }
        Some(prepared.expr(&class))
    }
}

/// In a block that another object runs as its own, a `let` is out of reach, and a setter would be a variable.
fn addressed(call: Call, audience: &Audience) -> Option<Expr> {
    let is_bare = audience.is_self && crate::code::is_identifier(call.name.trim_end_matches(['!', '?']));
    let line = Expr::from(Call { receiver: (!is_bare).then(|| Expr::name(ITEM)), ..call });
    (!audience.is_self || !line.mentions(FOLDER)).then_some(line)
}

pub fn takes_block(method: &MethodDef) -> bool {
    method.def.params.iter().any(|param| param.kind == ParamKind::Block)
        || method.body().is_some_and(|body| {
            body.any(&|node| {
                matches!(node.kind, Kind::Yield(_)) || node.call().is_some_and(|call| call.name == "block_given?")
            })
        })
}

/// A block that is only passed on, or tested for, is not part of the usual call. One that a command keeps is.
pub fn needs_block(method: &MethodDef) -> bool {
    let own = method.def.params.iter().find(|param| param.kind == ParamKind::Block).map(|param| param.name.as_str());
    let runs = |node: &Node| {
        let on = node.call().and_then(|call| call.receiver.as_ref()?.variable());
        matches!(node.kind, Kind::Yield(_)) || on.is_some() && on == own
    };
    let is_own = |node: &Node| own.is_some() && node.variable() == own;
    let keeps = |node: &Node| node.call().is_some_and(|call| is_changing(&call.name) && call.args.iter().any(is_own));
    let tests = |node: &Node| matches!(&node.kind, Kind::If { test, .. } if test.any(&is_own));
    let is_kept = |body: &Node| !method.is_constructor() && body.any(&keeps) && !body.any(&tests);
    let is_main_input = method.name.starts_with("each") || method.def.params.len() == 1 && !method.is_constructor();
    method.body().is_some_and(|body| {
        (is_main_input || body.any(&runs) || is_kept(body))
            && !body.any(&|node| node.call().is_some_and(|call| call.name == "block_given?"))
    })
}
