//! Stand-ins for a collaborator whose class is neither the project's nor Ruby's: a `Struct` where the code only reads
//! it, and a double where it sends commands. A spec has a double for either, wherever that will do.

use super::Inventor;
use crate::code::{Arg, Call, Expr, Pass, is_identifier};
use crate::english;
use crate::probe::ClassFacts;
use crate::search::host::Host;
use crate::search::knowledge::{Knowledge, Shape, Sort, plausible};
use crate::search::program::Program;
use std::sync::Arc;

const MOST_ANSWERS: usize = 8;
/// With those that the method itself sends, or that the code has been seen to ask for.
const MOST_ASKED: usize = 28;
/// A stand-in with so few may lie this deep inside another value.
const FEW_ANSWERS: usize = 3;
const MOST_DEPTH: usize = 6;
/// Constants of Ruby's library that the search may not have seen, and that RSpec or another spec may load.
const LATE_CONSTANTS: &str =
    "Benchmark Coverage Date Diff Digest Find Logger Matrix Monitor Pathname Set Socket Timeout";

/// A double whose answers the search chooses. It names a role, or else a class that checks it.
pub fn is_stand_in(value: &Expr) -> bool {
    is_verified(value) || as_double(value).is_some_and(|call| matches!(call.args[0].value, Expr::Str(_)))
}

pub fn is_verified(value: &Expr) -> bool {
    let args = as_double(value).map(|call| &call.args[..]);
    matches!(args, Some([Arg { value: Expr::Const(_), .. }, Arg { pass: Pass::KeywordSplat, .. }]))
}

pub(super) fn verified(class: &str, answers: Vec<(Expr, Expr)>) -> Expr {
    with_answers(Expr::constant(class), answers)
}

/// A double for a role whose class is not known.
pub(super) fn playing(role: &str) -> Expr {
    with_answers(Expr::str(role), Vec::new())
}

/// Each message that a stand-in of either sort answers, and the answer. Any other value has none.
pub fn answers_of(value: &Expr) -> Vec<(&Expr, &Expr)> {
    let Some(call) = value.call() else { return Vec::new() };
    match (call.receiver.as_ref().and_then(Expr::call), call.args.get(1).map(|arg| &arg.value)) {
        (_, Some(Expr::Hash(answers))) if is_stand_in(value) => answers.iter().map(|(name, it)| (name, it)).collect(),
        (Some(class), _) if class.receiver == Some(Expr::constant("Struct")) && class.block.is_none() => {
            class.args.iter().zip(&call.args).map(|(name, answer)| (&name.value, &answer.value)).collect()
        }
        _ => Vec::new(),
    }
}

/// What is sent this message is a class, for which one with no name stands in better than any double.
fn is_for_classes(message: &str) -> bool {
    matches!(message, "class_eval" | "module_eval" | "class_exec" | "define_method" | "instance_method")
}

fn is_reader(message: &str) -> bool {
    is_identifier(message.trim_end_matches('?')) && !is_for_classes(message)
}

pub fn structure(answers: Vec<(Expr, Expr)>) -> Expr {
    let (names, values): (Vec<Expr>, Vec<Expr>) = answers.into_iter().unzip();
    Expr::constant("Struct").send("new", names).send("new", values)
}

/// The answers of a stand-in that is a `Struct`.
pub fn members(value: &Expr) -> Option<Vec<(Expr, Expr)>> {
    if is_stand_in(value) { None } else { copied_answers(value) }
}

pub fn is_structure(value: &Expr) -> bool {
    !is_stand_in(value) && !answers_of(value).is_empty()
}

/// `None` for a value that has no answers.
fn copied_answers(value: &Expr) -> Option<Vec<(Expr, Expr)>> {
    let answers = answers_of(value).into_iter().map(|(name, answer)| (name.clone(), answer.clone()));
    Some(Vec::from_iter(answers)).filter(|answers| !answers.is_empty())
}

/// The program with no stand-in that answers the message, but for a `Struct` that would be left with no member.
pub fn without_answers(program: &Program, message: &str) -> Program {
    let mut bare = program.clone();
    let edit = &mut |part: &mut Expr| match members(part) {
        Some(mut others) if others.len() > 1 => {
            others.retain(|(name, _)| name.text() != Some(message));
            *part = structure(others);
        }
        None if is_stand_in(part) => *part = without_answer(part, message),
        _ => {}
    };
    bare.roots_mut().for_each(|root| root.rewrite(edit));
    bare
}

/// The role of what a collaborator yields.
fn yielded_by(role: &str) -> String {
    if english::is_plural(role) { english::singular(role) } else { "item".into() }
}

pub(super) fn as_double(value: &Expr) -> Option<&Call> {
    value.call().filter(|call| call.is_double())
}

/// The double with one more answer, unless it has that one or too many.
pub fn answering(double: &Call, name: &str, answer: Expr) -> Option<Expr> {
    let mut answers = match double.args.get(1).map(|arg| &arg.value) {
        None => Vec::new(),
        Some(Expr::Hash(pairs)) => pairs.clone(),
        Some(_) => return None,
    };
    (!is_for_classes(name)).then_some(())?;
    (answers.len() < MOST_ASKED && answers.iter().all(|(known, _)| known.text() != Some(name))).then_some(())?;
    answers.push((Expr::sym(name), answer));
    let args = with_answers(double.args[0].value.clone(), answers).call()?.args.clone();
    Some(Call { args, ..double.clone() }.into())
}

pub fn without_answer(double: &Expr, message: &str) -> Expr {
    let mut changed = double.clone();
    if let Expr::Call(call) = &mut changed
        && let Some(Expr::Hash(answers)) = call.args.get_mut(1).map(|arg| &mut arg.value)
    {
        answers.retain(|(name, _)| name.text() != Some(message));
    }
    changed
}

fn with_answers(class: Expr, answers: Vec<(Expr, Expr)>) -> Expr {
    let answers = Arg { pass: Pass::KeywordSplat, ..Arg::positional(Expr::Hash(answers)) };
    Call::new(None, "instance_double", vec![Arg::positional(class), answers]).into()
}

pub(super) fn usual_answer(name: &str) -> Expr {
    let words = english::words(name);
    match name.chars().last() {
        Some('?') => Expr::Bool(true),
        Some('=') => Expr::Nil,
        _ => plausible(name)
            .into_iter()
            .next()
            .unwrap_or_else(|| Expr::str(if words.is_empty() || words == "get" { "result" } else { &words })),
    }
}

/// The `Struct` with one more member.
fn with_member(value: &Expr, name: &str, answer: Expr) -> Option<Expr> {
    let made = value.call().filter(|call| call.name == "new")?;
    let mut class = made.receiver.as_ref()?.call().filter(|it| it.receiver == Some(Expr::constant("Struct")))?.clone();
    let is_new = class.args.iter().all(|member| member.value.text() != Some(name));
    let is_whole = class.args.len() == made.args.len() && class.args.len() < MOST_ANSWERS;
    (is_new && is_whole).then_some(())?;
    class.args.push(Arg::positional(Expr::sym(name)));
    let label = if class.block.is_some() { english::snake_case(name) } else { String::new() };
    let args = [&made.args[..], &[Arg { name: label, ..Arg::positional(answer) }]].concat();
    Some(Call::new(Some(class.into()), "new", args).into())
}

impl Inventor<'_> {
    /// The program with each of its stand-ins in turn answering one more message.
    /// A `Struct` that is full, or is sent a command, becomes a double.
    pub(super) fn with_answer(&mut self, program: &Program, name: &str) -> Vec<Program> {
        let (answer, is_rails) = (self.answer_for(name), self.knowledge.facts.rails.is_some());
        let is_member = !is_rails && self.could_be_member(name) && !self.knowledge.commands.contains(name);
        let doubled =
            |part: &Expr| answering(self.doubled(part, "").filter(|_| !is_rails)?.call()?, name, answer.clone());
        let grown = |part: &Expr| match as_double(part) {
            Some(double) => answering(double, name, answer.clone()),
            None => is_member.then(|| with_member(part, name, answer.clone())).flatten().or_else(|| doubled(part)),
        };
        let inputs = program.parts().into_iter().enumerate();
        inputs.filter_map(|(at, part)| Some(program.with_part(at, grown(part)?))).collect()
    }

    /// What suits the code's use of the answer to a message.
    pub(super) fn answer_for(&mut self, name: &str) -> Expr {
        let shape = self.knowledge.answer(None, name);
        let is_known = !shape.methods.is_empty() || !shape.keys.is_empty();
        let is_used = is_known && self.knowledge.facts.rails.is_none() && !name.ends_with(['?', '=']);
        if is_used { self.value(&shape, 2) } else { usual_answer(name) }
    }

    /// A double for the role with the answers of a stand-in, if the value is one that has any.
    pub(super) fn doubled(&self, value: &Expr, role: &str) -> Option<Expr> {
        self.for_role(role, copied_answers(value)?)
    }

    /// The program with a double for each `Struct` that stands in, but for one that is `kept`.
    pub fn with_doubles(&self, program: &Program, kept: Option<&Expr>) -> Program {
        let mut changed = program.clone();
        changed.args.iter_mut().for_each(|arg| self.double_inside(&mut arg.value, &arg.name, kept));
        changed.roots_mut().for_each(|root| self.double_inside(root, "", kept));
        changed
    }

    /// Each is named for its place. Any block but that of `tap` may be run by an object that knows nothing of RSpec.
    fn double_inside(&self, value: &mut Expr, role: &str, kept: Option<&Expr>) {
        if kept == Some(value) {
            return;
        }
        let double = is_structure(value).then(|| self.doubled(value, role.trim_end_matches(['?', '!', '=']))).flatten();
        if let Some(double) = double.filter(|it| !is_verified(it)) {
            *value = double;
        }
        let inside = |part: &mut Expr, role: &str| self.double_inside(part, role, kept);
        match value {
            Expr::Array(items) => items.iter_mut().for_each(|item| inside(item, &english::singular(role))),
            Expr::Hash(pairs) => pairs.iter_mut().for_each(|(key, it)| inside(it, key.text().unwrap_or_default())),
            Expr::Call(call) if call.is_double() => {
                let own = english::snake_case(call.args[0].value.text().unwrap_or_default());
                let Some(Expr::Hash(answers)) = call.args.get_mut(1).map(|arg| &mut arg.value) else { return };
                for (name, answer) in answers {
                    let name = name.text().filter(|name| *name != "new");
                    let role = name.map_or(own.clone(), |name| self.knowledge.answer(None, name).name.clone());
                    name.into_iter().for_each(|name| self.recast(answer, name, &role));
                    inside(answer, &role);
                }
            }
            Expr::Call(call) => {
                call.receiver.iter_mut().for_each(|receiver| inside(receiver, role));
                for arg in &mut call.args {
                    inside(&mut arg.value, &if call.name == "and_yield" { yielded_by(role) } else { arg.name.clone() });
                }
                let lines = call.block.iter_mut().filter(|_| call.name == "tap").flat_map(|block| &mut block.body);
                lines.flat_map(Expr::children_mut).for_each(|part| inside(part, role));
            }
            _ => {}
        }
    }

    /// A double that was made for a message goes by the variable which takes the answer.
    fn recast(&self, answer: &mut Expr, message: &str, role: &str) {
        let Some(role @ Expr::Str(_)) = self.role(role, &[]) else { return };
        let is_vague = |own: &Expr| [message, ""].iter().any(|name| self.role(name, &[]).as_ref() == Some(own));
        if let Expr::Call(double) = answer
            && double.name == "instance_double"
            && double.args.first().is_some_and(|own| is_vague(&own.value))
        {
            double.args[0].value = role;
        }
    }

    /// The program with a double in place of a `Struct` that answers the call, as that can do nothing but answer.
    pub(super) fn with_double_for(&self, program: &Program, call: &crate::ruby::Call) -> Program {
        let answers = |part: &Expr| answers_of(part).iter().any(|(name, _)| name.text() == Some(&call.name));
        let mut parts = program.parts().into_iter().enumerate();
        let doubled = parts.find(|(_, part)| !is_stand_in(part) && answers(part)).and_then(|(at, part)| {
            let holder = call.receiver.as_ref()?;
            let name = holder.variable().or(holder.call().map(|reader| reader.name.as_str())).unwrap_or_default();
            Some(program.with_part(at, self.doubled(part, name.trim_start_matches('@'))?))
        });
        doubled.unwrap_or_else(|| program.clone())
    }

    pub(super) fn stand_in(&mut self, shape: &Shape, depth: usize) -> Option<Expr> {
        if shape.methods.keys().any(|name| is_for_classes(name)) {
            return Some(Host::default().definition());
        }
        // One object may serve many methods, and a double has room for those of only a few.
        let has_room = depth < 3 || depth < MOST_DEPTH && shape.methods.len() <= FEW_ANSWERS;
        let mut messages: Vec<&String> = shape.methods.keys().filter(|_| has_room).collect();
        if messages.len() > MOST_ANSWERS {
            let is_sent = |name: &&String| self.knowledge.names_any(self.method, &[name.trim_end_matches('?')]);
            messages.sort_by_key(|name| !is_sent(name));
            let sent = messages.iter().copied().filter(is_sent).filter(|_| depth < 2).count();
            messages.truncate(sent.clamp(MOST_ANSWERS, MOST_ASKED));
        }
        let mut answer = |name: &String| {
            let result = self.knowledge.shape(shape.results.get(name).map_or(&[], Vec::as_slice));
            (
                Expr::sym(name),
                if name.ends_with('?') {
                    Expr::Bool(!self.dice.percent(self.heat / 2))
                } else if name.ends_with('=') && !self.is_wild() {
                    Expr::Nil
                } else {
                    self.value(&result, depth + usize::from(!result.is_link))
                },
            )
        };
        let answers: Vec<(Expr, Expr)> = messages.into_iter().map(&mut answer).collect();
        answers.first()?;
        if shape.takes_commands || !shape.methods.keys().all(|name| self.could_be_member(name)) {
            return self.for_role(&shape.name, answers);
        }
        Some(structure(answers))
    }

    pub(super) fn could_be_member(&self, name: &str) -> bool {
        is_reader(name) && !self.knowledge.facts.struct_methods.contains(name)
    }

    /// For a class that the code makes an object of: one whose objects answer what they are sent, or else a double.
    pub(super) fn maker(&mut self, shape: &Shape, depth: usize) -> Option<Expr> {
        let made = self.knowledge.shape(shape.results.get("new").filter(|_| self.knowledge.facts.rails.is_none())?);
        let has_all = |class: &&ClassFacts| made.methods.keys().all(|name| class.responds_to(name));
        let own = self.knowledge.facts.classes.iter().filter(|class| class.own && !class.module);
        let fitting: Vec<&ClassFacts> = own.filter(has_all).filter(|_| !made.methods.is_empty()).collect();
        if let Some(class) = fitting.get(self.choice(fitting.len())).filter(|_| !self.dice.percent(self.heat / 3)) {
            return Some(Expr::constant(&class.name));
        }
        let name = shape.name.trim_end_matches("klass").trim_end_matches("class").trim_end_matches('_');
        let double = with_answers(self.role(name, &[])?, vec![(Expr::sym("new"), self.stand_in(&made, depth + 1)?)]);
        Some(Call { name: "class_double".into(), ..double.call()?.clone() }.into())
    }

    /// Something that responds to the messages: a real object where a class has them all, or a stand-in.
    /// `result` gives what is known of the answer to one.
    pub(super) fn responder(
        &mut self,
        messages: &[String],
        result: impl Fn(&Knowledge, &str) -> Arc<Shape>,
    ) -> Option<Expr> {
        let has_all = |class: &&ClassFacts| !class.module && messages.iter().all(|name| class.responds_to(name));
        let mut classes: Vec<&ClassFacts> = self.knowledge.facts.classes.iter().filter(has_all).collect();
        classes.sort_by_key(|class| !class.own);
        if let Some(class) = classes.get(self.choice(classes.len())).filter(|_| !self.dice.percent(self.heat / 3)) {
            return self.of_sort(&Sort::named(&class.name), &self.knowledge.shape(&[]), 1);
        }
        (messages.len() <= MOST_ANSWERS && messages.iter().all(|name| is_reader(name))).then_some(())?;
        let answer = |name: &String| match result(self.knowledge, name) {
            shape if shape.name.is_empty() => usual_answer(name),
            shape => self.value(&shape, 2),
        };
        let answers = messages.iter().map(|name| Expr::sym(name)).zip(messages.iter().map(answer)).collect();
        if messages.iter().all(|name| self.could_be_member(name)) {
            return Some(structure(answers));
        }
        self.for_role("", answers)
    }

    /// A double for a value that lacked a method which no class is known to have.
    pub(super) fn double_for(&self, role: &str, missing: &str) -> Option<Expr> {
        self.double_with(role, missing, usual_answer(missing))
    }

    pub(super) fn double_with(&self, role: &str, message: &str, answer: Expr) -> Option<Expr> {
        self.for_role(role, vec![(Expr::sym(message), answer)])
    }

    pub(super) fn for_role(&self, role: &str, answers: Vec<(Expr, Expr)>) -> Option<Expr> {
        let messages: Vec<&str> = answers.iter().filter_map(|(name, _)| name.text()).collect();
        Some(with_answers(self.role(role, &messages)?, answers))
    }

    /// A class of the project is doubled only as a last resort. One that lacks the messages only shares the role's name,
    /// as a `Client` does with the client that it wraps.
    /// RSpec would check the double against any other that has the name.
    fn role(&self, name: &str, messages: &[&str]) -> Option<Expr> {
        let name = if name == "class" { "own_class" } else { name };
        let is_telling = name.len() > 2 && is_identifier(name) && !matches!(name, "obj" | "object");
        let name = english::camel_case(if is_telling { name } else { "collaborator" });
        let classes = self.knowledge.facts.classes.iter();
        let could_be = |class: &&ClassFacts| {
            let answers_all = |kind: &&ClassFacts| messages.iter().all(|message| kind.responds_to(message));
            self.knowledge.facts.rails.is_some()
                || self.knowledge.lookup(&class.name, false, "method_missing").is_some()
                || self.knowledge.kinds_of(&class.name).iter().any(answers_all)
        };
        let is_namesake = |class: &&ClassFacts| class.own && !class.module && english::base_name(&class.name) == name;
        match classes.filter(is_namesake).find(could_be) {
            Some(real) => {
                let is_other = self.pool.is_isolating && !self.knowledge.are_kin(&self.target().owner, &real.name);
                is_other.then(|| Expr::constant(&real.name))
            }
            None if self.knowledge.facts.constants.contains(&name) || english::is_among(LATE_CONSTANTS, &name) => {
                Some(Expr::Str(format!("Fake{name}")))
            }
            None => Some(Expr::Str(name)),
        }
    }
}
