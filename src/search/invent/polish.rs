//! The plainest value for each place in a program, to stand in for whatever the dice left there.

use super::{Inventor, answers_of, dates};
use crate::code::{Arg, Call, Expr, Pass};
use crate::ruby::MethodId;
use crate::search::host::Host;
use crate::search::knowledge::{Shape, Sort, is_named_list, parameter_name};
use crate::search::prepared::Prepared;
use crate::search::program::{Program, RECEIVER};

/// A part of a program, by address, and what a person might have put there instead, plainest first.
type Guesses = Vec<(*const Expr, Vec<Expr>)>;

impl Inventor<'_> {
    /// Each is a position among the program's parts, and values that are plainer than the one there.
    pub fn plainer(&mut self, program: &Program) -> Vec<(usize, Vec<Expr>)> {
        let (mut guesses, unknown) = (Guesses::new(), self.knowledge.shape(&[]));
        self.guess_arguments(self.method, &program.args, &mut guesses);
        program
            .receiver
            .iter()
            .filter(|receiver| receiver.call().is_some())
            .for_each(|receiver| self.guess(receiver, &unknown, &mut guesses));
        for call in program.steps.iter().filter_map(Expr::call) {
            if let (Some(Expr::Call(_)), [.., set]) = (&call.receiver, &call.args[..])
                && set.name.is_empty()
                && let Some(name) = call.name.strip_suffix('=')
            {
                let key = if name == "[]" { call.args[0].value.clone() } else { Expr::sym(name) };
                self.guess(&set.value, &self.knowledge.called(key.text().unwrap_or_default(), &key), &mut guesses);
            }
            let (class, on_class) = match &call.receiver {
                Some(Expr::Const(class)) => (Some(class.clone()), true),
                Some(Expr::Name(name)) => (self.class_behind(program, name), false),
                _ => (self.class_behind(program, RECEIVER), false),
            };
            self.guess_message(&class.unwrap_or_default(), on_class, call, &mut guesses);
        }
        for stub in program.stubs.iter().filter(|stub| stub.isolates && stub.name != "new") {
            let shape = self.knowledge.answer(Some(&stub.target.to_string()), &stub.name);
            let answers = stub.inputs().into_iter().filter(|(_, it)| matches!(it, Expr::Int(_) | Expr::Str(_)));
            answers.for_each(|(_, answer)| self.guess(answer, &shape, &mut guesses));
        }
        if let Some(audience) = self.pool.audiences.get(&self.method) {
            self.guess_commands(&audience.class, program.block.iter(), &mut guesses);
        }
        let parts = program.parts();
        guesses
            .into_iter()
            .filter_map(|(address, values)| Some((parts.iter().position(|part| std::ptr::eq(*part, address))?, values)))
            .collect()
    }

    fn guess_commands<'e>(&mut self, class: &str, lines: impl Iterator<Item = &'e Expr>, guesses: &mut Guesses) {
        lines.filter_map(Expr::call).for_each(|call| self.guess_message(class, false, call, guesses));
    }

    fn guess_message(&mut self, class: &str, on_class: bool, call: &Call, guesses: &mut Guesses) {
        match self.knowledge.lookup(class, on_class, &call.name) {
            Some(method) => self.guess_arguments(method, &call.args, guesses),
            None => (call.args.iter().filter(|arg| !arg.name.is_empty()))
                .for_each(|arg| self.guess(&arg.value, &self.knowledge.attribute(class, &arg.name), guesses)),
        }
    }

    fn guess_arguments(&mut self, method: MethodId, args: &[Arg], guesses: &mut Guesses) {
        let definition = &self.knowledge.index.methods[method];
        for arg in args {
            if let Some(at) = (0..definition.def.params.len()).find(|at| parameter_name(definition, *at) == arg.name) {
                let is_default = self.knowledge.default_of(method, at).as_ref() == Some(&arg.value);
                let shape = self.knowledge.parameter(method, at);
                if matches!(arg.pass, Pass::Splat | Pass::KeywordSplat) {
                    self.guess(&arg.value, &shape, guesses);
                    guesses.retain(|(address, _)| !std::ptr::eq(*address, &arg.value));
                } else if !is_default {
                    self.guess(&arg.value, &shape, guesses);
                }
            }
        }
    }

    fn guess(&mut self, value: &Expr, shape: &Shape, guesses: &mut Guesses) {
        let fits = |value: &&Expr| Sort::of(value).as_ref() == shape.sorts.first().map(|(sort, _)| sort);
        let is_container = matches!(value, Expr::Hash(_) | Expr::Array(_)) && !value.children().is_empty();
        if is_container && !fits(&value) {
            let best = shape.sorts.first().and_then(|(sort, _)| self.of_sort(sort, shape, 1)).filter(Expr::is_scalar);
            guesses.extend(best.map(|best| (std::ptr::from_ref(value), vec![best])));
        }
        // A text or a hash answers `include?` too.
        let members = match value {
            Expr::Hash(pairs) => pairs.iter().map(|(key, _)| key.clone()).collect(),
            _ => Vec::from_iter(value.text().map(|_| value.clone())),
        };
        let list = Some(Expr::Array(members)).filter(|it| is_named_list(&shape.name, it) && fits(&it));
        guesses.extend(list.filter(|it| !it.children().is_empty()).map(|it| (std::ptr::from_ref(value), vec![it])));
        // An object may only happen to answer what the code asks of a list or a hash.
        let is_object = matches!(value, Expr::Lambda(_)) || value.call().is_some_and(|call| call.name == "new");
        let mut empties = [Expr::Array(Vec::new()), Expr::Hash(Vec::new())].into_iter().filter(|_| is_object);
        if let Some(empty) = empties.find(|empty| fits(&empty)) {
            let usual = Sort::of(&empty).and_then(|sort| self.of_sort(&sort, shape, 1));
            guesses.push((std::ptr::from_ref(value), usual.into_iter().chain([empty]).collect()));
        }
        match value {
            Expr::Hash(pairs) if !pairs.is_empty() => {
                return pairs
                    .iter()
                    .for_each(|(key, value)| self.guess(value, &self.knowledge.under_key(shape, key), guesses));
            }
            Expr::Array(items) if !items.is_empty() => {
                let element = |at| self.knowledge.shape(shape.items.get(&at).unwrap_or(&shape.element));
                let shapes: Vec<_> = (0..items.len()).map(element).collect();
                return items.iter().zip(shapes).for_each(|(item, shape)| self.guess(item, &shape, guesses));
            }
            Expr::Lambda(block) => {
                let result = self.knowledge.shape(shape.results.get("call").map_or(&[], Vec::as_slice));
                return block.body.iter().for_each(|value| self.guess(value, &result, guesses));
            }
            Expr::Call(_) if Host::of(value).is_some() => {
                let host = Host::of(value).unwrap_or_default();
                let owner = host.base.as_deref().or(host.mixin()).unwrap_or_default();
                let lines = value.call().into_iter().flat_map(|call| &call.block).flat_map(|block| &block.body);
                // No one reads what these answer.
                let is_read = |(name, _): &(&str, &Expr)| !matches!(*name, "at_exit" | "trap" | "sleep");
                for (name, answer) in lines.filter_map(Host::method_in).filter(is_read) {
                    self.guess(answer, &self.knowledge.attribute(owner, name), guesses);
                }
                return;
            }
            Expr::Call(_) if !answers_of(value).is_empty() => {
                for (name, answer) in answers_of(value).into_iter().filter_map(|(name, it)| Some((name.text()?, it))) {
                    if name.ends_with('?') && matches!(answer, Expr::Bool(_)) {
                        continue;
                    }
                    self.guess(answer, &self.knowledge.answer_of(shape, name), guesses);
                }
                return;
            }
            Expr::Call(call) => {
                let class = self
                    .pool
                    .class_of(value)
                    .or_else(|| if let Some(Sort::Of(class)) = Sort::of(value) { Some(class) } else { None });
                let class = class.filter(|class| call.name != "new" && class != "String");
                let usual = class.and_then(|class| self.of_sort(&Sort::Of(class), shape, 1));
                guesses
                    .extend(usual.filter(|usual| usual != value).map(|usual| (std::ptr::from_ref(value), vec![usual])));
                let prepared = self.pool.class_of(value).filter(|_| Prepared::of(value).is_some());
                let audience = || Some(self.pool.audiences.get(&self.callee(call)?)?.class.clone());
                if let Some(class) = prepared.or_else(audience) {
                    self.guess_commands(&class, call.block.iter().flat_map(|block| &block.body), guesses);
                }
                self.callee(call).into_iter().for_each(|callee| self.guess_arguments(callee, &call.args, guesses));
                return call
                    .receiver
                    .iter()
                    .filter(|inner| inner.call().is_some())
                    .for_each(|inner| self.guess(inner, &self.knowledge.shape(&[]), guesses));
            }
            _ => {}
        }
        let is_known =
            shape.suggested.contains(value) && fits(&value) || shape.compared.contains(value) && *value != Expr::Nil;
        let best = shape
            .sorts
            .iter()
            .take(1)
            .filter_map(|(sort, _)| self.of_sort(sort, shape, 1))
            .filter(|best| crate::search::cost::size(best) < 30);
        let flag = (shape.is_flag && !matches!(value, Expr::Nil | Expr::Bool(_))).then_some(Expr::Bool(true));
        let is_known = is_known && flag.is_none();
        let mut plainer: Vec<Expr> = flag.into_iter().chain(best).collect();
        if matches!(value, Expr::Str(text) if !text.trim().is_empty()) && !shape.given.contains(value) {
            plainer.extend(
                shape.given.iter().filter(|given| matches!(given, Expr::Str(text) if text.len() > 2)).take(3).cloned(),
            );
        }
        plainer.extend(shape.suggested.iter().filter(fits).take(3).cloned());
        plainer.extend(match shape.sorts.first().map(|(sort, _)| sort) {
            Some(sort) if *sort == Sort::named("Symbol") => Some(Expr::sym("other")),
            Some(sort) if *sort == Sort::named("String") => Some(Expr::str("other")),
            Some(Sort::Bool) => Some(Expr::Bool(false)),
            _ => None,
        });
        plainer.extend([10, 100].map(Expr::Int).into_iter().filter(|_| matches!(value, Expr::Int(101..))));
        let moments =
            plainer.first().into_iter().flat_map(|usual| [-12, 12].map(|months| dates::moved(usual, months, 0)));
        plainer.extend(moments.flatten().collect::<Vec<_>>());
        plainer.truncate(plainer.iter().position(|other| other == value).unwrap_or(plainer.len()));
        let is_plain_number =
            matches!(value, Expr::Int(1..=100)) && plainer.iter().all(|other| matches!(other, Expr::Int(_)));
        if !is_known
            && !is_plain_number
            && !plainer.is_empty()
            && !matches!(value, Expr::Const(_) | Expr::Name(_) | Expr::Raw(_))
        {
            guesses.push((std::ptr::from_ref(value), plainer));
        }
    }
}
