//! The last resort: another class, of the project or of a gem, is stubbed where no real set-up gets past it.

use super::Inventor;
use super::effects::{parameters_of, with_yielded_named};
use super::stand_ins::{answers_of, verified};
use crate::code::Expr;
use crate::english;
use crate::probe::{ClassFacts, Raised};
use crate::ruby::{Call, Kind, MethodDef, MethodId, ParamKind};
use crate::search::knowledge::{Deciders, Sort};
use crate::search::program::{Program, Stub, collaborators, uncopied};
use crate::search::stubs::yielding;
use std::collections::BTreeSet;

const MAX_STUBS: usize = 3;
const MAX_PROGRAMS: usize = 6;
const MAX_BUILDERS: usize = 12;

impl<'a> Inventor<'a> {
    /// Programs without the collaborator that the error came from, or that gave the value which caused it.
    pub fn isolated_from(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let knowledge = self.knowledge;
        let method = |at: usize| {
            let (file, line, _) = error.trail.get(at)?;
            Some(&knowledge.index.methods[knowledge.method_at(Some((*file, *line)))?])
        };
        let last = (0..error.trail.len()).rfind(|at| method(*at).is_some_and(|it| self.is_described(program, it)));
        let Some(last) = last else {
            return method(0).map(|of| self.doubling(program, |it| it.name == of.owner, None)).unwrap_or_default();
        };
        let (file, line, callee) = &error.trail[last];
        let callee = callee.as_deref().map(|name| if name == "initialize" { "new" } else { name });
        let is_here = last + 1 == error.trail.len() && callee.is_none();
        let missing = error.missing.clone().filter(|_| is_here);
        let (place, deliberate) = (Some((*file, *line)), error.deliberate && is_here);
        let culprits = knowledge.culprits(&Raised { place, missing, deliberate, ..Raised::default() });
        let names: Vec<&str> = callee.into_iter().chain(names_in(&culprits)).collect();
        let overridden = self.overriding_for(program, error);
        [self.with_foreign_constant(program, error), self.isolating(program, &names, None), overridden].concat()
    }

    /// Programs without each of the other classes that the methods in focus belong to.
    pub fn isolated_from_each(&mut self, program: &Program) -> Vec<Program> {
        let index = self.knowledge.index;
        let others = self.focus.iter().map(|id| &index.methods[*id]).filter(|it| !self.is_described(program, it));
        let others: Vec<&MethodDef> = others.collect();
        let leads_there = |(from, call): &&(&MethodDef, &Call)| {
            let class = call.receiver.as_ref().and_then(|it| index.resolve(it.constant()?, &from.nesting));
            others.iter().any(|other| other.name == call.name || Some(&other.owner) == class.as_ref())
        };
        let calls = self.outward_calls(program);
        let names: BTreeSet<&str> = calls.iter().filter(leads_there).map(|(_, call)| call.name.as_str()).collect();
        let mut names = Vec::from_iter(names);
        self.dice.shuffle(&mut names);
        let isolated = names.into_iter().flat_map(|name| self.isolating(program, &[name], None));
        [isolated.take(MAX_PROGRAMS).collect(), self.overriding_each(program)].concat()
    }

    /// Programs without each function of a gem that is called. The code may rescue its error, or go round its answer.
    pub fn isolated_from_gems(&mut self, program: &Program) -> Vec<Program> {
        let (knowledge, calls) = (self.knowledge, self.outward_calls(program));
        let is_of_gem = |(from, call): &&(&MethodDef, &Call)| {
            let path = call.receiver.as_ref().and_then(|it| it.constant()).filter(|_| call.name != "new");
            path.is_some_and(|it| knowledge.index.resolve(it, &from.nesting).is_none() && knowledge.is_of_gem(it))
        };
        let names: BTreeSet<&str> = calls.iter().filter(is_of_gem).map(|(_, call)| call.name.as_str()).collect();
        names.into_iter().flat_map(|name| self.isolating(program, &[name], None)).take(MAX_PROGRAMS).collect()
    }

    /// Whether it came from a gem's function that was given nothing, so that no other input could help.
    pub(super) fn is_beyond_inputs(&self, error: &Raised) -> bool {
        let (knowledge, called) = (self.knowledge, error.trail.last().and_then(|(.., called)| called.as_deref()));
        let is_it = |call: &&Call| Some(call.name.as_str()) == called && call.args.is_empty() && call.block.is_none();
        let calls = knowledge.calls_in(knowledge.method_at(error.place).as_slice()).into_iter().filter(is_it);
        let mut paths = calls.filter(|call| call.name != "new").filter_map(|call| call.receiver.as_ref()?.constant());
        !error.deliberate && paths.any(|path| knowledge.is_of_gem(path))
    }

    /// Programs in which a collaborator gives an answer that a condition depends on.
    pub fn isolated_for(&mut self, program: &Program, deciders: &Deciders) -> Vec<Program> {
        let names = Vec::from_iter(names_in(deciders));
        let mut found = self.isolating(program, &names, Some(deciders));
        let stubbed = found.iter().find(|other| other.stubs.len() > program.stubs.len()).cloned();
        let answering = |value: &Expr| {
            let mut other = stubbed.clone()?;
            *other.stubs.last_mut()?.inputs_mut().pop()? = value.clone();
            Some(other)
        };
        let turned: Vec<Program> = found.iter().filter_map(|other| with_new_flag_turned(program, other)).collect();
        found.extend(turned);
        found.extend(deciders.values.iter().filter(|it| it.is_scalar()).take(MAX_PROGRAMS).filter_map(answering));
        found.extend(self.overriding(program, &names, Some(deciders)));
        found.extend(self.past_defaults(program, &names, deciders));
        found
    }

    /// Whether the class is the described one or one that it shares methods with, which no spec may stub.
    pub fn is_kin(&self, program: &Program, class: &str) -> bool {
        self.knowledge.are_kin(&self.target().owner, class)
            || program.receiver.as_ref().and_then(|it| self.pool.class_of(it)).is_some_and(|own| {
                self.knowledge.classes.get(own.as_str()).is_some_and(|it| it.ancestors.iter().any(|it| it == class))
            })
    }

    /// Whether it is a method of the described class or of its kin. A mixin's own methods are neither.
    fn is_described(&self, program: &Program, method: &MethodDef) -> bool {
        self.is_kin(program, &method.owner) && !(method.on_class && self.is_collaborator(program, &method.owner))
    }

    /// Whether it is a class of the project that a spec may stub or double.
    pub(super) fn is_collaborator(&self, program: &Program, class: &str) -> bool {
        self.knowledge.classes.get(class).filter(|it| it.own).is_some_and(|it| match it.module {
            true => !self.knowledge.shares_stubs(&self.target().owner, class),
            false => !self.is_kin(program, class) && !it.ancestors.iter().any(|it| it == "Exception"),
        })
    }

    /// The earlier names are the likelier.
    fn isolating(&mut self, program: &Program, names: &[&str], deciders: Option<&Deciders>) -> Vec<Program> {
        let (calls, mut found) = (self.outward_calls(program), Vec::new());
        for name in names {
            let is_named = |call: &Call| call.name.trim_end_matches('?') == name.trim_end_matches('?');
            for (from, call) in calls.iter().filter(|(_, call)| is_named(call)) {
                let others = match call.receiver.as_ref().and_then(|it| it.constant()) {
                    Some(path) => self.stubbing(program, from, path, call, (names, deciders)),
                    None => {
                        let answer = self.answer_to(None, &call.name, deciders);
                        let fits = |class: &ClassFacts| class.responds_to(&call.name);
                        let stubbed = self.stubbing_in_part(program, call, &answer);
                        [stubbed, self.doubling(program, fits, Some((&call.name, answer)))].concat()
                    }
                };
                others.into_iter().for_each(|other| found.extend((!found.contains(&other)).then_some(other)));
            }
        }
        found.truncate(MAX_PROGRAMS);
        found
    }

    /// The messages that the described class sends to others, in the methods in focus and while it is built.
    pub(super) fn outward_calls(&self, program: &Program) -> Vec<(&'a MethodDef, &'a Call)> {
        let (index, mut calls) = (self.knowledge.index, Vec::new());
        let class = program.receiver.as_ref().and_then(|receiver| self.pool.class_of(receiver));
        let mut ids = self.builders(class.as_ref().unwrap_or(&self.target().owner));
        ids.extend(&self.focus);
        for from in ids.into_iter().map(|id| &index.methods[id]).filter(|it| self.is_described(program, it)) {
            from.body().into_iter().for_each(|body| {
                body.walk(&mut |node| calls.extend(node.call().filter(|it| !it.is_on_self()).map(|it| (from, it))))
            });
        }
        calls.retain(|(_, call)| call.name == "call" || !self.knowledge.answers("Object", &call.name));
        calls
    }

    /// The constructors of a class and its ancestors, and the methods that those call on the new object.
    fn builders(&self, class: &str) -> BTreeSet<MethodId> {
        let (knowledge, mut found) = (self.knowledge, BTreeSet::new());
        let mut pending = Vec::from_iter(knowledge.lookup(class, true, "new"));
        while let Some(id) = pending.pop().filter(|_| found.len() < MAX_BUILDERS) {
            let method = &knowledge.index.methods[id];
            let Some(body) = method.body().filter(|_| found.insert(id)) else { continue };
            body.walk(&mut |node| match &node.kind {
                Kind::Call(call) if call.is_on_self() => pending.extend(knowledge.lookup(class, false, &call.name)),
                Kind::Super { .. } => pending.extend(knowledge.index.overridden(method)),
                _ => {}
            });
        }
        found
    }

    fn stubbing(
        &mut self,
        program: &Program,
        from: &MethodDef,
        path: &str,
        call: &Call,
        (names, deciders): (&[&str], Option<&Deciders>),
    ) -> Vec<Program> {
        let knowledge = self.knowledge;
        let class = knowledge.index.resolve(path, &from.nesting).unwrap_or(path.trim_start_matches("::").to_owned());
        let facts = knowledge.classes.get(class.as_str()).filter(|it| it.own);
        let is_other = facts.map_or(knowledge.is_of_gem(&class), |_| self.is_collaborator(program, &class));
        let is_made = call.name == "new";
        let is_asked = |name: &&str| {
            let has = |facts: &&ClassFacts| facts.responds_to(name) || facts.responds_to(&format!("{name}?"));
            !knowledge.answers("Object", name) && facts.is_none_or(has)
        };
        if !is_other || !has_room(program) || is_made && names[0] != "new" && !names.iter().any(is_asked) {
            return Vec::new();
        }
        let mut program = program.clone();
        if program.receiver.as_ref().map(uncopied) == Some(&Expr::constant(&class)) {
            program.receiver = Some(self.host(&self.target().owner, 0));
        }
        let is_sole =
            call.name == "instance" && facts.is_some_and(|it| it.ancestors.iter().any(|it| it == "Singleton"));
        let answer = if is_made || is_sole {
            verified(&class, Vec::new())
        } else {
            self.answer_to(Some(&class), &call.name, deciders)
        };
        let mut found = Vec::from_iter(program.with_stub(Stub::isolating(&class, &call.name, answer)));
        if let Some((params, _)) = call.literal_block().filter(|_| !is_made) {
            let given = params.iter().filter(|param| param.kind == ParamKind::Positional);
            let given =
                given.map(|it| self.named_value(&it.name, &knowledge.inner_parameter(&self.focus, &it.name), 1));
            let answer = with_yielded_named(yielding(given.collect(), None), &parameters_of(call));
            let stub = Stub::new(Expr::constant(&class), &call.name, answer);
            found.splice(..0, program.with_stub(Stub { isolates: true, ..stub }));
        }
        found
    }

    pub(super) fn answer_to(&mut self, class: Option<&str>, name: &str, deciders: Option<&Deciders>) -> Expr {
        let shape = self.knowledge.answer(class, name);
        let seen = class.map(|class| self.pool.answers(self.knowledge, class, true, name)).unwrap_or_default();
        let seen: Vec<Sort> = seen.into_iter().map(Sort::named).filter(|it| matches!(it, Sort::Of(_))).collect();
        let likeliest = shape.sorts.iter().map(|(sort, _)| sort).find(|it| seen.is_empty() || seen.contains(it));
        match deciders {
            _ if name.ends_with('?') => Expr::Bool(deciders.is_none() || self.dice.percent(50)),
            Some(deciders) if self.dice.percent(70) => self.deciding(deciders, &shape),
            _ if name.ends_with('=') => Expr::Nil,
            _ => match likeliest.or(seen.first()) {
                Some(Sort::Of(class)) if !shape.methods.is_empty() && self.is_doubled(class) => {
                    verified(class, Vec::new())
                }
                sort => sort.and_then(|sort| self.of_sort(sort, &shape, 1)).unwrap_or_else(|| self.value(&shape, 1)),
            },
        }
    }

    /// One that its own `new` builds is real half the time.
    fn is_doubled(&mut self, class: &str) -> bool {
        let is_other = self.knowledge.classes.get(class).is_some_and(|it| it.own && !it.module)
            && !self.knowledge.are_kin(&self.target().owner, class);
        let usual = self.pool.recipes.get(class).and_then(|recipes| recipes.first()?.call());
        is_other && (usual.is_none_or(|call| call.name != "new") || self.dice.percent(50))
    }

    /// The program with a double in place of each input whose class fits.
    fn doubling(
        &self,
        program: &Program,
        fits: impl Fn(&ClassFacts) -> bool,
        answer: Option<(&str, Expr)>,
    ) -> Vec<Program> {
        let doubled = |value: &Expr| {
            let class = self.pool.class_of(value).filter(|_| answers_of(value).is_empty())?;
            let facts = self.knowledge.classes.get(class.as_str()).filter(|it| it.own && fits(it))?;
            let answers = answer.iter().map(|(name, it)| (Expr::sym(name), it.clone())).collect();
            (!self.is_kin(program, &facts.name)).then(|| verified(&class, answers))
        };
        let mut receiver = program.receiver.clone().unwrap_or(Expr::Nil);
        let built = collaborators(&mut receiver).map(|arg| &arg.value);
        let steps = program.steps.iter().filter_map(Expr::call).flat_map(|step| &step.args).map(|arg| &arg.value);
        let inputs = program.args.iter().map(|arg| &arg.value).chain(built).chain(steps);
        let inputs = inputs.chain(program.stubs.iter().flat_map(Stub::inputs).map(|(_, input)| input));
        let mut found = Vec::new();
        for input in inputs.flat_map(members) {
            let at = program.parts().iter().position(|part| *part == input);
            found.extend(at.zip(doubled(input)).map(|(at, double)| program.with_part(at, double)));
        }
        found
    }
}

/// A stub that only says yes or no is quick to read, and counts half.
pub(super) fn has_room(program: &Program) -> bool {
    let halves = |stub: &Stub| if matches!(stub.inputs()[..], [(_, Expr::Bool(_))]) { 1 } else { 2 };
    program.stubs.iter().filter(|stub| stub.isolates).map(halves).sum::<usize>() < MAX_STUBS * 2
}

/// `other` with the opposite answer, if it adds a stub that answers with a flag.
fn with_new_flag_turned(program: &Program, other: &Program) -> Option<Program> {
    let mut turned = other.clone();
    let stub = turned.stubs.last_mut().filter(|_| other.stubs.len() > program.stubs.len())?;
    let Expr::Bool(flag) = stub.inputs_mut().pop()? else { return None };
    *flag = !*flag;
    Some(turned)
}

fn names_in(deciders: &Deciders) -> impl Iterator<Item = &str> {
    deciders.names.iter().filter_map(|(name, _)| name.text())
}

/// The value itself, or what a collection or a stand-in holds.
fn members(value: &Expr) -> Vec<&Expr> {
    match (value, answers_of(value)) {
        (Expr::Array(_) | Expr::Hash(_), _) => value.children().into_iter().flat_map(members).collect(),
        (_, answers) if answers.is_empty() => vec![value],
        (_, answers) => answers.into_iter().flat_map(|(_, answer)| members(answer)).collect(),
    }
}

/// The name of the `let` for what a class answers.
pub fn label(class: &str, message: &str) -> String {
    let class = english::snake_case(english::base_name(class));
    match english::snake_case(message.trim_end_matches(['?', '!', '='])) {
        message if message == "new" => format!("{class}_double"),
        message if crate::code::is_identifier(&message) => format!("{class}_{message}"),
        _ => format!("{class}_answer"),
    }
}
