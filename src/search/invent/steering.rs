//! A change that is aimed at one condition: it sets something that has the name of what the condition reads.

use super::repairs::roles;
use super::{Inventor, values};
use crate::code::{Arg, Call, Expr, Pass};
use crate::ruby::{MethodId, ParamKind};
use crate::search::history::MAX_STEPS;
use crate::search::host::Host;
use crate::search::knowledge::{self, Deciders, Path, Setting, Shape, Sort};
use crate::search::prepared::Prepared;
use crate::search::program::{self, Program, RECEIVER};

/// An option or a setter of the object itself reads better, and has 1 or 2.
const INNER_WEIGHT: f32 = 0.5;
/// A path from a constant leaves no doubt of which setting is read.
const NAMED_WEIGHT: f32 = 4.0;

/// A way to set something. Each position is one in `Program::parts`.
enum Lever<'a> {
    /// A value that already goes by the name.
    Value(usize),
    /// A hash that lacks the key.
    Key(usize),
    /// A parameter that a call leaves out: the one of that name, or else one for options. `None` is the call itself.
    Parameter(Option<usize>, MethodId, usize),
    /// A message to the receiver or an argument, by its variable and class.
    Step(String, String, &'a str),
    /// A message to an object inside another.
    Preparation(usize, String, &'a str),
    Setting(Setting<'a>),
    /// A key of a hash that a class, the receiver or an argument holds.
    Entry(Expr),
    /// An attribute of an object that they hold.
    Attribute(Expr),
}

impl Lever<'_> {
    /// Attributes and settings have their own ways there, which know their types and how to put them back.
    fn suits_rails(&self) -> bool {
        match self {
            Lever::Value(_) | Lever::Key(_) | Lever::Parameter(..) => true,
            Lever::Step(.., message) => !message.ends_with('='),
            Lever::Preparation(..) | Lever::Setting(_) | Lever::Entry(_) | Lever::Attribute(_) => false,
        }
    }
}

impl<'a> Inventor<'a> {
    pub fn steered(&mut self, program: &Program, deciders: &Deciders) -> Option<Program> {
        if let Some(supplied) = self.with_decider(program, deciders).filter(|_| self.dice.percent(35)) {
            return Some(supplied);
        }
        let levers = self.levers_for(program, deciders);
        let (lever, key, _) = &levers[self.dice.weighted(levers.iter().map(|(.., weight)| *weight))?];
        let (name, parts, mut changed) = (key.text()?, program.parts(), program.clone());
        let as_parameter = deciders.method.and_then(|method| {
            let position = self.knowledge.index.methods[method].def.params.iter().position(|it| it.name == name)?;
            Some(self.knowledge.parameter(method, position))
        });
        let shape = as_parameter.unwrap_or_else(|| self.knowledge.called(name, key));
        match lever {
            Lever::Value(at) if self.dice.percent(50) => {
                let mut value = parts[*at].clone();
                self.change_inside(&mut value, &shape, 1);
                changed = program.with_part(*at, value);
            }
            Lever::Value(at) => changed = program.with_part(*at, self.deciding(deciders, &shape)),
            Lever::Key(at) => {
                let Expr::Hash(mut pairs) = parts[*at].clone() else { return None };
                values::set(&mut pairs, (*key).clone(), self.deciding(deciders, &shape));
                changed = program.with_part(*at, Expr::Hash(pairs));
            }
            Lever::Parameter(at, method, position) => {
                let mut value = self.deciding(deciders, &shape);
                if self.knowledge.index.methods[*method].def.params[*position].name != name {
                    value = Expr::Hash(vec![((*key).clone(), value)]);
                }
                match at.and_then(|at| Some((at, parts[at].call()?))) {
                    Some((at, call)) => {
                        let args = self.with_given(*method, &call.args, *position, value);
                        changed = program.with_part(at, Call { args, ..call.clone() }.into());
                    }
                    None => changed.args = self.with_given(*method, &program.args, *position, value),
                }
            }
            Lever::Step(variable, class, message) => {
                let call = self.deciding_message(class, false, message, deciders, &shape)?;
                let mut step = Call { receiver: Some(Expr::name(variable)), ..call };
                self.share_an_argument(&mut step, program);
                changed.steps.push(step.into());
            }
            Lever::Preparation(at, class, message) => {
                let mut prepared = Prepared::around(parts[*at]);
                prepared.calls.push(self.deciding_message(class, false, message, deciders, &shape)?);
                changed = program.with_part(*at, prepared.expr(class));
            }
            Lever::Setting(Setting { holder, class, on_class, message }) => {
                let call = self.deciding_message(class, *on_class, message, deciders, &shape)?;
                changed.steps.retain(|step| !crate::code::is_setter(message) || !is_sent(step, holder, message));
                changed.steps.push(Call { receiver: Some(holder.clone()), ..call }.into());
            }
            Lever::Entry(hash) => {
                let has_key = |call: &Call| call.args[0].value == **key;
                changed.steps.retain(|step| !(is_sent(step, hash, "[]=") && step.call().is_some_and(has_key)));
                changed.steps.push(hash.clone().send("[]=", [(*key).clone(), self.deciding(deciders, &shape)]));
            }
            Lever::Attribute(holder) => {
                let setter = format!("{name}=");
                changed.steps.retain(|step| !is_sent(step, holder, &setter));
                changed.steps.push(holder.clone().send(&setter, [self.deciding(deciders, &shape)]))
            }
        }
        Some(changed)
    }

    /// The program with a step that puts `key` into what the condition looks it up in.
    pub fn with_key_added(&mut self, program: &Program, deciders: &Deciders, key: &Expr) -> Option<Program> {
        let mut levers = self.levers_for(program, deciders);
        levers.retain(|(lever, ..)| matches!(lever, Lever::Step(.., message) if !crate::code::is_setter(message)));
        let (lever, ..) = &levers[self.dice.weighted(levers.iter().map(|(.., weight)| *weight))?];
        let Lever::Step(variable, class, message) = lever else { return None };
        let mut step = Call { receiver: Some(Expr::name(variable)), ..self.message(class, false, message, 1)? };
        let mut places = Vec::new();
        step.args.iter_mut().for_each(|arg| scalars_in(&mut arg.value, &mut places));
        let at = if self.dice.percent(70) { 0 } else { self.dice.below(places.len()) };
        **places.get_mut(at)? = key.clone();
        Some(Program { steps: [&program.steps[..], &[step.into()]].concat(), ..program.clone() })
    }

    /// Each with the name that it sets, and its weight.
    fn levers_for<'d>(&self, program: &Program, deciders: &'d Deciders) -> Vec<(Lever<'a>, &'d Expr, f32)> {
        let mut levers = Vec::new();
        for (key, depth) in &deciders.names {
            let nearness = 1.0 / (1 + depth * depth) as f32;
            let path = deciders.paths.iter().find(|path| path.name == *key);
            let weight = if path.is_some_and(|path| path.root.is_some()) { NAMED_WEIGHT } else { INNER_WEIGHT };
            let inner = path.into_iter().flat_map(|path| self.inner_levers(program, path)).map(|it| (it, weight));
            let all = self.levers(program, key).into_iter().chain(inner);
            levers.extend(all.map(|(it, weight)| (it, key, weight * nearness)));
        }
        levers.retain(|(lever, ..)| self.knowledge.facts.rails.is_none() || lever.suits_rails());
        levers
    }

    /// The receiver, an argument or a constant may give out what the condition reads, where the program has not given it.
    fn inner_levers(&self, program: &Program, path: &Path) -> Vec<Lever<'a>> {
        let is_given = roles(program).iter().any(|(role, _)| path.readers.last().is_some_and(|last| last == role));
        if is_given || !self.knowledge.is_settable(path) || program.steps.len() >= MAX_STEPS {
            return Vec::new();
        }
        let at = |holder: Expr| if path.is_key { Lever::Entry(holder) } else { Lever::Attribute(holder) };
        if path.root.is_some() {
            let known = |holder: &Expr| self.knowledge.setter_on(holder, path.name.text().filter(|_| !path.is_key)?);
            let lever = |holder: Expr| known(&holder).map_or_else(|| at(holder), Lever::Setting);
            return Vec::from_iter(self.knowledge.shared_holder(path).map(lever));
        }
        let lever = |variable: String| {
            let class = self.knowledge.classes.get(self.class_behind(program, &variable)?.as_str())?;
            let first = path.readers.iter().position(|reader| class.own && class.responds_to(reader))?;
            Some(at(path.readers[first..].iter().fold(Expr::Name(variable), |it, reader| it.send(reader, []))))
        };
        program.args.iter().map(program::variable).chain([RECEIVER.to_owned()]).filter_map(lever).collect()
    }

    /// Each with its weight.
    fn levers(&self, program: &Program, key: &Expr) -> Vec<(Lever<'a>, f32)> {
        let (name, parts) = (key.text().unwrap_or_default(), program.parts());
        let position = |value: &Expr| program::position_in(&parts, value);
        let calls = || parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.call()?)));
        let is_setter = |message: &str| message.strip_suffix('=') == Some(name);
        let plain = calls().filter(|(at, _)| !self.is_record(parts[*at]));
        let given = program.args.iter().chain(plain.flat_map(|(_, call)| &call.args));
        let mut named: Vec<&Expr> = given.filter(|arg| arg.name == name).map(|arg| &arg.value).collect();
        named.extend(
            calls()
                .filter(|(_, call)| is_setter(&call.name) && self.knowledge.facts.rails.is_none())
                .filter_map(|(_, it)| Some(&it.args.last()?.value)),
        );
        let mut hashes = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            let pairs = match part {
                Expr::Hash(pairs) => pairs.iter().map(|(key, value)| (key, value)).collect(),
                _ => super::answers_of(part),
            };
            let is_named = |own: &Expr| own.text().is_some_and(|text| text.trim_end_matches('?') == name);
            named.extend(pairs.into_iter().filter(|(own, _)| is_named(own)).map(|(_, value)| value));
            hashes.extend(matches!(part, Expr::Hash(_)).then_some(at));
        }
        let mut found: Vec<_> = named.into_iter().filter_map(position).map(|at| (Lever::Value(at), 2.0)).collect();
        let is_set = !found.is_empty();
        let answers = parts.iter().copied().filter_map(Host::method_in);
        let answers = answers.filter(|(own, _)| own.trim_end_matches('?') == name).filter_map(|(_, it)| position(it));
        found.extend(answers.map(|at| (Lever::Value(at), 2.0)));
        let mut writers = Vec::new();
        if program.steps.len() < MAX_STEPS {
            for variable in program.args.iter().map(program::variable).chain([RECEIVER.to_owned()]) {
                let Some(class) = self.class_behind(program, &variable) else { continue };
                if self.knowledge.takes_any_attribute(&class) && self.knowledge.is_key(key) && !is_set {
                    found.push((Lever::Attribute(Expr::name(&variable)), 1.0));
                }
                let messages = self.knowledge.writers(&class, name).into_iter();
                writers.extend(messages.map(|it| (Lever::Step(variable.clone(), class.clone(), it), it)));
            }
            let settings = self.knowledge.setting_writers(name).into_iter();
            writers.extend(settings.map(|setting| (Lever::Setting(setting.clone()), setting.message)));
            if matches!(key, Expr::Sym(_)) && self.knowledge.is_of_thread(name, &self.focus) {
                found.push((Lever::Entry(Expr::chain("Thread.current")), INNER_WEIGHT));
            }
            let hashes = self.knowledge.held_hashes(&self.focus).into_iter().filter(|_| self.knowledge.is_key(key));
            writers.extend(hashes.map(|hash| (Lever::Entry(hash), "[]=")));
        }
        for (at, part) in
            calls().flat_map(|(_, call)| &call.args).filter_map(|arg| position(&arg.value).zip(Some(&arg.value)))
        {
            let Some(class) = self.pool.class_of(part) else { continue };
            let messages = self.knowledge.writers(&class, name).into_iter();
            writers.extend(messages.map(|it| (Lever::Preparation(at, class.clone(), it), it)));
        }
        let (count, has_setter) = (writers.len() as f32, writers.iter().any(|(_, it)| is_setter(it)));
        writers.retain(|(_, message)| !is_set || !is_setter(message));
        found.extend(writers.into_iter().map(|(lever, it)| (lever, if is_setter(it) { 2.0 } else { 1.5 / count })));
        if is_set {
            return found;
        }
        // Code often hands each of its options to the setter or the variable of that name.
        let is_spread = || self.knowledge.facts.rails.is_none() && self.knowledge.spreads_options(&self.target().owner);
        let as_option = if self.knowledge.is_key(key) { 1.0 } else { f32::from(has_setter || is_spread()) * 0.2 };
        found.extend(hashes.iter().map(|at| (Lever::Key(*at), as_option / hashes.len() as f32)));
        let inner = calls().filter_map(|(at, call)| Some((Some(at), self.callee_in(program, call)?, &call.args)));
        for (at, method, args) in inner.chain([(None, self.method, &program.args)]) {
            for position in self.left_out(method, args) {
                let param = &self.knowledge.index.methods[method].def.params[position];
                let sort = self.knowledge.parameter(method, position).sorts.first().map(|(sort, _)| sort.clone());
                let weight = match param.kind {
                    ParamKind::Positional | ParamKind::Keyword if param.name == name => 2.0,
                    ParamKind::KeywordRest => as_option,
                    ParamKind::Positional if sort == Some(Sort::named("Hash")) => as_option,
                    _ => continue,
                };
                found.push((Lever::Parameter(at, method, position), weight));
            }
        }
        found
    }

    fn callee_in(&self, program: &Program, call: &Call) -> Option<MethodId> {
        match call.receiver.as_ref()? {
            Expr::Name(name) => self.knowledge.lookup(&self.class_behind(program, name)?, false, &call.name),
            _ => self.callee(call),
        }
    }

    /// The positions of the parameters that the arguments do not fill.
    pub(super) fn left_out(&self, method: MethodId, args: &[Arg]) -> Vec<usize> {
        let definition = &self.knowledge.index.methods[method];
        let is_left_out = |at: &usize| args.iter().all(|arg| arg.name != knowledge::parameter_name(definition, *at));
        let params = &definition.def.params;
        (0..params.len()).filter(|at| params[*at].kind != ParamKind::Block).filter(is_left_out).collect()
    }

    pub(super) fn with_given(&mut self, method: MethodId, args: &[Arg], position: usize, value: Expr) -> Vec<Arg> {
        let definition = &self.knowledge.index.methods[method];
        let given = |at: usize| args.iter().find(|arg| arg.name == knowledge::parameter_name(definition, at));
        let mut values: Vec<_> = (0..definition.def.params.len()).map(|at| Some(given(at)?.value.clone())).collect();
        values[position] = Some(value);
        self.fill_gaps(method, &mut values, 0);
        knowledge::arguments(definition, values)
    }

    fn deciding_message(
        &mut self,
        class: &str,
        on_class: bool,
        message: &str,
        deciders: &Deciders,
        shape: &Shape,
    ) -> Option<Call> {
        let mut call = self.message(class, on_class, message, 1)?;
        if let [Arg { value, pass: Pass::Positional, .. }] = &mut call.args[..]
            && self.dice.percent(if message.ends_with('=') { 75 } else { 25 })
        {
            *value = self.deciding(deciders, shape);
        }
        Some(call)
    }

    /// A value that the condition speaks of, or any that suits.
    pub(super) fn deciding(&mut self, deciders: &Deciders, shape: &Shape) -> Expr {
        let spoken_of = match self.dice.pick(&deciders.values).filter(|_| self.dice.percent(55)) {
            Some(pattern @ Expr::Regex(_)) => self.as_text(pattern).map(Expr::Str),
            Some(Expr::Const(class)) if self.dice.percent(75) => self.real(class, shape),
            Some(Expr::Const(class)) if self.dice.percent(60) => {
                Some(if class == "String" { Expr::Int(5) } else { Expr::str("other") })
            }
            None if !deciders.asked.is_empty() && self.dice.percent(60) => {
                self.responder(&deciders.asked, |it, name| it.shape(shape.results.get(name).map_or(&[], Vec::as_slice)))
            }
            Some(Expr::Int(number)) => Some(Expr::Int(number.saturating_add(self.dice.below(3) as i64 - 1))),
            other => other.cloned(),
        };
        spoken_of.unwrap_or_else(|| match self.dice.below(if shape.is_flag { 2 } else { 8 }) {
            0 if shape.is_flag || shape.methods.is_empty() => Expr::Bool(true),
            1 if shape.is_flag => Expr::Bool(false),
            1 => Expr::Nil,
            _ => self.named_value(&shape.name, shape, 1),
        })
    }
}

fn is_sent(step: &Expr, holder: &Expr, message: &str) -> bool {
    step.call().is_some_and(|call| call.receiver.as_ref() == Some(holder) && call.name == message)
}

/// The names and numbers that an argument is, holds or is built from.
fn scalars_in<'e>(value: &'e mut Expr, found: &mut Vec<&'e mut Expr>) {
    match value {
        Expr::Str(_) | Expr::Sym(_) | Expr::Int(_) => found.push(value),
        Expr::Array(items) => items.iter_mut().for_each(|item| scalars_in(item, found)),
        Expr::Call(call) => call.args.iter_mut().for_each(|arg| scalars_in(&mut arg.value, found)),
        _ => {}
    }
}
