//! One random change to a program.

use super::{Inventor, bytes, documents, markup, takes_block, values};
use crate::code::{Arg, Call, Expr, Pass};
use crate::ruby::{MethodDef, MethodId, ParamKind};
use crate::search::history::{self, History};
use crate::search::knowledge::{self, Setting, Shape, Sort, Specimen};
use crate::search::model;
use crate::search::program::{self, Program, RECEIVER};

const MAX_STEPS: usize = 3;

impl<'a> Inventor<'a> {
    /// `donor` is another program for the same method, to take parts from.
    pub fn mutated(&mut self, program: &Program, donor: &Program) -> Program {
        if let Some(changed) = self.with_records_changed(program).or_else(|| self.with_database_changed(program)) {
            return changed;
        }
        let mut changed = program.clone();
        let mut contents: Vec<&mut Expr> = changed.steps.iter_mut().filter_map(written).collect();
        // Another name for a file seldom leads further than other contents do.
        if !contents.is_empty() && self.knowledge.facts.rails.is_none() && self.dice.percent(40) {
            let at = self.dice.below(contents.len());
            self.change_inside(contents[at], &self.knowledge.named("content"), 0);
            return changed;
        }
        let has_params = self.target().def.params.iter().any(|param| param.kind != ParamKind::Block);
        let is_built = matches!(program.receiver, Some(Expr::Call(_) | Expr::Raw(_)))
            || !self.target().on_class && !self.target().is_constructor();
        let has_audience = self.pool.audiences.contains_key(&self.method);
        let when = |condition: bool, weight: f32| if condition { weight } else { 0.0 };
        let weights = [
            when(has_params, 10.0),
            when(is_built, 4.0),
            when(program.receiver.is_some(), if is_built { 1.5 } else { 0.2 }),
            when(program.steps.len() < MAX_STEPS + program.model().len(), if is_built { 2.0 } else { 0.7 }),
            when(!program.steps.is_empty(), 3.0),
            when(takes_block(self.target()), if has_audience { 6.0 } else { 1.5 }),
            when(program.env.is_some(), 2.0),
            when(donor != program, 3.0),
            when(
                !program.stubs.is_empty(),
                if program.stubs.iter().any(|it| !it.inputs().is_empty()) { 5.0 } else { 1.0 },
            ),
            when(self.takes_declarations(program), 2.5),
            when(!self.histories(program).is_empty(), 3.0),
            when(!self.duties(program).is_empty(), 2.0),
            when(!self.module_commands(program).is_empty(), 2.5),
            when(program.sequel.is_some(), 12.0),
            when(self.has_own_answers(program), 5.0),
        ];
        match self.dice.weighted(weights.into_iter()) {
            Some(0) => self.change_arguments(self.method, &mut changed.args, 0),
            Some(1) => changed
                .receiver
                .iter_mut()
                .for_each(|receiver| self.change_inside(receiver, &self.knowledge.shape(&[]), 0)),
            Some(2) => changed.receiver = self.receiver().or(changed.receiver),
            Some(3) if self.knowledge.facts.rails.is_none() && self.dice.percent(8) => {
                return self.repeated(program).unwrap_or(changed);
            }
            Some(3) => changed.steps.extend(self.step(program)),
            Some(4) => self.change_step(&mut changed),
            Some(5) if program.block.is_some() && self.dice.percent(if has_audience { 10 } else { 40 }) => {
                changed.block = None
            }
            Some(5) => self.change_block(self.method, changed.block.get_or_insert(Expr::Nil), 0),
            Some(6) => changed.env.iter_mut().for_each(|env| self.change_environment(env)),
            Some(7) => return self.crossed(program, donor),
            Some(9) => {
                changed.receiver =
                    program.receiver.as_ref().and_then(|receiver| self.with_declaration(receiver)).or(changed.receiver)
            }
            Some(10) => return self.with_history(program),
            Some(11) => return self.with_any_duty(program).unwrap_or(changed),
            Some(12) => return self.with_module_command(program).unwrap_or(changed),
            Some(13) => changed.sequel.iter_mut().for_each(|sequel| self.change_sequel(sequel)),
            Some(14) => return self.with_other_answer(program).unwrap_or(changed),
            _ => self.change_stub(&mut changed),
        }
        changed
    }

    /// A number, a symbol or a flag becomes the string that a shell would give.
    fn change_environment(&mut self, env: &mut Expr) {
        self.change_inside(env, &self.knowledge.shape(&[]), 3);
        let Expr::Hash(pairs) = env else { return };
        for part in pairs.iter_mut().flat_map(|(name, value)| [name, value]) {
            match part {
                Expr::Sym(text) => *part = Expr::str(text.as_str()),
                Expr::Int(_) | Expr::Bool(_) => *part = Expr::Str(part.to_string()),
                _ => {}
            }
        }
    }

    fn histories(&self, program: &Program) -> &'a [History] {
        let class = program.receiver.as_ref().and_then(|receiver| self.pool.class_of(receiver));
        class.and_then(|class| self.pool.histories.get(&class)).map_or(&[], Vec::as_slice)
    }

    /// Calls that have worked elsewhere, after the program's own steps or in their place.
    fn with_history(&mut self, program: &Program) -> Program {
        let Some(history) = self.dice.pick(self.histories(program)) else { return program.clone() };
        if program.steps.len() >= history::MAX_STEPS || !history.files.is_empty() || self.dice.percent(30) {
            return history.lent(program, None);
        }
        let room = (history::MAX_STEPS - program.steps.len()).min(1 + self.dice.below(history.steps.len()));
        let mut changed = program.clone();
        changed.steps.extend_from_slice(&history.steps[history.steps.len() - room..]);
        changed
    }

    fn takes_declarations(&self, program: &Program) -> bool {
        let is_built = matches!(program.receiver, Some(Expr::Call(_)));
        is_built && self.knowledge.facts.rails.is_none() && !self.knowledge.macros(&self.target().owner).is_empty()
    }

    fn crossed(&mut self, program: &Program, donor: &Program) -> Program {
        let texts = |program: &Program| -> Vec<(usize, String)> {
            program
                .parts()
                .into_iter()
                .enumerate()
                .filter_map(|(at, part)| if let Expr::Str(text) = part { Some((at, text.clone())) } else { None })
                .collect()
        };
        let (own, theirs) = (texts(program), texts(donor));
        if let (Some((at, text)), Some((_, other)), true) =
            (self.dice.pick(&own), self.dice.pick(&theirs), self.dice.percent(45))
        {
            return program.with_part(*at, Expr::Str(self.edited(text, &self.knowledge.shape(&[]), Some(other))));
        }
        let mut child = program.clone();
        let mut take = |own: &mut Expr, theirs: &Expr| {
            if self.dice.percent(55) {
                blend(own, theirs)
            }
        };
        child.receiver.iter_mut().zip(&donor.receiver).for_each(|(own, theirs)| take(own, theirs));
        child
            .args
            .iter_mut()
            .for_each(|arg| donor.arg(&arg.name).into_iter().for_each(|theirs| take(&mut arg.value, theirs)));
        if child.steps.is_empty() && self.dice.percent(50) {
            child.steps = donor.steps.clone();
        }
        child
    }

    pub(super) fn change_arguments(&mut self, method: MethodId, args: &mut Vec<Arg>, depth: usize) {
        let definition = &self.knowledge.index.methods[method];
        let params = &definition.def.params;
        let given = |at: usize| {
            args.iter().find(|arg| arg.name == knowledge::parameter_name(definition, at)).map(|arg| arg.value.clone())
        };
        let mut values: Vec<Option<Expr>> = (0..params.len()).map(given).collect();
        let weight = |(at, value): (usize, &Option<Expr>)| match value {
            _ if params[at].kind == ParamKind::Block || params[at].name.starts_with('_') => 0.01,
            Some(value) => (crate::search::cost::size(value) as f32).sqrt(),
            None => 1.8,
        };
        let Some(at) = self.dice.weighted(values.iter().enumerate().map(weight)) else { return };
        match &mut values[at] {
            Some(_) if params[at].default.is_some() && self.dice.percent(8) => values[at] = None,
            Some(value) if self.dice.percent(70) => {
                self.change_inside(value, &self.knowledge.parameter(method, at), depth)
            }
            value => *value = Some(self.argument(method, at, depth)),
        }
        self.fill_gaps(method, &mut values, depth);
        let leading = self.knowledge.classes.get(definition.owner.as_str()).map_or(&[][..], |it| &it.leading);
        let kept = args.iter().zip(leading).take_while(|(arg, name)| definition.is_constructor() && arg.name == **name);
        args.truncate(kept.count());
        args.extend(knowledge::arguments(definition, values));
    }

    pub(super) fn change(&mut self, value: &mut Expr, shape: &Shape, depth: usize) {
        if self.dice.percent(35) { *value = self.value(shape, depth) } else { self.change_inside(value, shape, depth) }
    }

    /// The method that a call in a program reaches.
    pub(super) fn callee(&self, call: &Call) -> Option<MethodId> {
        let receiver = call.receiver.as_ref()?;
        match (self.pool.class_of(receiver), receiver) {
            (Some(class), _) => self.knowledge.lookup(&class, false, &call.name),
            (None, Expr::Const(class)) => self.knowledge.lookup(class, true, &call.name),
            _ => self.knowledge.lookup(&crate::search::Host::of(receiver)?.base?, true, &call.name),
        }
    }

    pub(super) fn change_inside(&mut self, value: &mut Expr, shape: &Shape, depth: usize) {
        if let Some(prepared) = (depth > 0).then(|| self.prepared_otherwise(value, depth)).flatten() {
            return *value = prepared;
        }
        let depth = depth + 1;
        match value {
            Expr::Str(text) if markup::is_whole(text) && self.dice.percent(60) => {
                *text = self.with_markup_changed(text)
            }
            Expr::Call(_) if Specimen::of(value).is_some() => *value = self.other_specimen(value),
            Expr::Str(text) => *value = self.binary(text).unwrap_or_else(|| Expr::Str(self.edited(text, shape, None))),
            Expr::Call(_) if bytes::of(value).is_some() => {
                *value = self.with_bytes_changed(bytes::of(value).unwrap_or_default().to_vec())
            }
            Expr::Int(number) if self.dice.percent(50) => {
                *number = [number.saturating_add(1), number.saturating_sub(1), number.saturating_neg(), 0, *number / 2]
                    [self.dice.below(5)]
            }
            Expr::Bool(flag) => *flag = !*flag,
            Expr::Array(items) => {
                let at = self.dice.below(items.len());
                let element = self.knowledge.shape(shape.items.get(&at).unwrap_or(&shape.element));
                match self.dice.below(if items.is_empty() {
                    1
                } else if shape.items.len() > 1 {
                    20
                } else {
                    5
                }) {
                    0 if items.len() < 6 => items.push(self.value(&self.knowledge.shape(&shape.element), depth)),
                    1 => drop(items.remove(at)),
                    _ => self.change(&mut items[at], &element, depth),
                }
            }
            Expr::Hash(pairs) => {
                let at = self.dice.below(pairs.len());
                match self.dice.below(if pairs.is_empty() { 1 } else { 10 }) {
                    0..=3 => {
                        let key = self.key(shape);
                        let value = self.under_key(shape, &key, depth);
                        values::set(pairs, key, value);
                    }
                    4 => drop(pairs.remove(at)),
                    _ => {
                        let (key, value) = &mut pairs[at];
                        self.change(value, &self.knowledge.under_key(shape, key), depth);
                    }
                }
            }
            Expr::Lambda(block) => {
                let result = self.knowledge.shape(shape.results.get("call").map_or(&[], Vec::as_slice));
                block.body.iter_mut().for_each(|value| self.change_inside(value, &result, depth));
            }
            Expr::Call(_) if crate::search::Host::of(value).is_some() => {}
            Expr::Call(_) if super::packed(value).is_some() => self.change_packing(value),
            Expr::Call(_) if documents::data_of(value).is_some() => self.change_document(value),
            Expr::Call(call) if call.name == "method" || call.name == "*" => *value = self.value(shape, depth),
            Expr::Call(call) if call.is_double() => {
                if let Some(Expr::Hash(answers)) = call.args.get_mut(1).map(|arg| &mut arg.value) {
                    self.change_answer(answers, shape, depth)
                }
            }
            Expr::Call(_) if super::is_structure(value) => {
                let mut answers = super::members(value).unwrap_or_default();
                self.change_answer(&mut answers, shape, depth);
                *value = super::structure(answers);
            }
            Expr::Call(_) if self.model_of(value).is_some() => _ = self.change_row(value, depth),
            Expr::Call(_) if self.is_record(value) => self.change_record(value),
            Expr::Call(call) => match &call.receiver {
                Some(Expr::Const(class)) if matches!(class.as_str(), "Time" | "Date") => {
                    *value = self.standard(&class.clone(), shape, depth).unwrap_or(Expr::Nil)
                }
                Some(Expr::Const(class)) if class == "File" && call.name == "open" => *value = self.value(shape, depth),
                _ => self.change_call(call, depth),
            },
            Expr::Const(_) | Expr::Raw(_) if depth == 1 && shape.name.is_empty() => {}
            _ => *value = self.value(shape, depth),
        }
    }

    fn other_specimen(&mut self, value: &Expr) -> Expr {
        let other = match Specimen::markup_in(value) {
            Some(text) => Some(Specimen::with_markup(value, &self.with_markup_changed(text))),
            None => Specimen::of(value).and_then(|it| self.dice.pick(&it.forms)).cloned(),
        };
        other.unwrap_or_else(|| value.clone())
    }

    fn change_answer(&mut self, answers: &mut [(Expr, Expr)], shape: &Shape, depth: usize) {
        let at = self.dice.below(answers.len());
        let Some((name, answer)) = answers.get_mut(at) else { return };
        let name = name.text().unwrap_or_default();
        if name.ends_with('?') {
            return *answer = Expr::Bool(*answer != Expr::Bool(true));
        }
        self.change(answer, &self.knowledge.answer_of(shape, name), depth);
    }

    fn change_call(&mut self, call: &mut Call, depth: usize) {
        let unknown = self.knowledge.shape(&[]);
        let takes_input = |method: &MethodDef| {
            !method.def.params.is_empty() || self.knowledge.facts.rails.is_none() && takes_block(method)
        };
        let callee = self.callee(call).filter(|callee| takes_input(&self.knowledge.index.methods[*callee]));
        match (callee, &mut call.receiver) {
            (_, Some(inner @ (Expr::Call(_) | Expr::Str(_))))
                if callee.is_none() && !matches!(call.name.as_str(), "new" | "replace")
                    || callee.is_some() && self.dice.percent(40) =>
            {
                self.change_inside(inner, &unknown, depth)
            }
            (Some(callee), _) => self.change_call_of(callee, call, depth),
            _ => {
                let at = self.dice.below(call.args.len());
                if let Some(arg) =
                    call.args.get_mut(at).filter(|arg| !matches!(arg.value, Expr::Const(_) | Expr::Name(_)))
                {
                    let shape = match &call.receiver {
                        Some(Expr::Const(class)) if !arg.name.is_empty() => self.knowledge.attribute(class, &arg.name),
                        _ => unknown,
                    };
                    self.change_inside(&mut arg.value, &shape, depth);
                }
            }
        }
    }

    pub(super) fn class_behind(&self, program: &Program, name: &str) -> Option<String> {
        let value = if name == RECEIVER {
            program.receiver.as_ref()
        } else {
            program.args.iter().find(|arg| program::variable(arg) == name).map(|arg| &arg.value)
        };
        self.pool.class_of(value?).or_else(|| {
            (name == RECEIVER && !self.target().on_class && !self.target().is_constructor())
                .then(|| self.target().owner.clone())
        })
    }

    /// A call that prepares the receiver, an argument, a file or a class-level setting.
    fn step(&mut self, program: &Program) -> Option<Expr> {
        if program.uses_folder() && self.dice.percent(60) {
            let content = documents::sample(self.knowledge, &self.focus).unwrap_or(Expr::str("hello world"));
            return Some(Expr::constant("File").send("write", [program::temporary_file(), content]));
        }
        let objects = program
            .args
            .iter()
            .filter(|arg| arg.pass != Pass::Splat)
            .map(program::variable)
            .chain([RECEIVER.to_owned(), RECEIVER.to_owned()]);
        let objects: Vec<(String, String)> =
            objects.filter_map(|name| Some((self.class_behind(program, &name)?, name))).collect();
        let Some((class, name)) = self.dice.pick(&objects).filter(|_| self.dice.percent(88)) else {
            return self.setting();
        };
        let changers = self.knowledge.changers(class, &self.focus);
        let (message, _) = &changers[self.dice.weighted(changers.iter().map(|(_, weight)| *weight))?];
        let mut call = Call { receiver: Some(Expr::name(name)), ..self.message(class, false, message, 1)? };
        self.share_an_argument(&mut call, program);
        Some(call.into())
    }

    /// What was added beforehand is often what the call then looks for.
    pub(super) fn share_an_argument(&mut self, step: &mut Call, program: &Program) {
        let sort_of = |value: &Expr| self.pool.class_of(value).map(Sort::Of).or_else(|| Sort::of(value));
        let is_single = |arg: &&Arg| matches!(arg.pass, Pass::Positional | Pass::Keyword);
        let is_other = |arg: &&Arg| step.receiver != Some(Expr::Name(program::variable(arg)));
        let given = program.args.iter().filter(is_single).filter(is_other);
        let pairs = given.flat_map(|arg| step.args.iter().enumerate().map(move |(at, own)| (at, own, arg)));
        let alike = pairs.filter(|(_, own, arg)| is_single(own) && sort_of(&own.value) == sort_of(&arg.value));
        let alike: Vec<_> = alike.map(|(at, _, arg)| (at, program::variable(arg))).collect();
        if self.knowledge.facts.rails.is_none()
            && let Some((at, name)) = self.dice.pick_early(&alike).filter(|_| self.dice.percent(40))
        {
            step.args[*at].value = Expr::name(name);
        }
    }

    fn setting(&mut self) -> Option<Expr> {
        self.knowledge.facts.rails.is_none().then_some(())?;
        let Setting { holder, class, on_class, message } =
            self.dice.pick(&self.knowledge.settings(&self.focus))?.clone();
        Some(Call { receiver: Some(holder), ..self.message(class, on_class, message, 1)? }.into())
    }

    fn change_step(&mut self, program: &mut Program) {
        let at = self.dice.below(program.steps.len());
        if model::defined_by(&program.steps[at]).is_some()
            || self.model_of(&program.steps[at]).is_some() && self.dice.percent(80)
        {
            self.change_row(&mut program.steps[at], 1);
            return;
        }
        if let Some(content) = written(&mut program.steps[at]).filter(|_| self.dice.percent(85)) {
            return self.change_inside(content, &self.knowledge.named("content"), 0);
        }
        let class = program.steps[at].call().and_then(|call| match call.receiver.as_ref()? {
            Expr::Name(name) if name == RECEIVER && program.is_on_copy() => Some((self.target().owner.clone(), true)),
            Expr::Name(name) => Some((self.class_behind(program, name)?, false)),
            Expr::Const(class) => Some((class.clone(), true)),
            holder => Some((self.knowledge.class_held_by(holder)?.to_owned(), false)),
        });
        match (&mut program.steps[at], class) {
            (Expr::Call(call), Some((class, on_class)))
                if (!call.args.is_empty() || call.block.is_some()) && self.dice.percent(80) =>
            {
                self.change_message(call, &class, on_class, 1)
            }
            _ => drop(program.steps.remove(at)),
        }
    }
}

/// What a step writes into a file.
fn written(step: &mut Expr) -> Option<&mut Expr> {
    let Expr::Call(call) = step else { return None };
    let is_writing = call.name == "write" && call.receiver == Some(Expr::constant("File"));
    call.args.get_mut(1).filter(|_| is_writing).map(|arg| &mut arg.value)
}

/// Hashes are joined, also inside like calls. Anything else is taken whole.
fn blend(own: &mut Expr, theirs: &Expr) {
    match (own, theirs) {
        (Expr::Hash(own), Expr::Hash(theirs)) => {
            theirs.iter().for_each(|(key, value)| values::set(own, key.clone(), value.clone()))
        }
        (Expr::Call(own), Expr::Call(theirs))
            if own.name == theirs.name
                && own.receiver == theirs.receiver
                && own.args.iter().any(|arg| matches!(arg.value, Expr::Hash(_))) =>
        {
            own.args
                .iter_mut()
                .zip(&theirs.args)
                .filter(|(own, theirs)| own.name == theirs.name)
                .for_each(|(own, theirs)| blend(&mut own.value, &theirs.value));
        }
        (own, theirs) => *own = theirs.clone(),
    }
}
