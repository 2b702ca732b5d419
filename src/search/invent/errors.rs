//! Errors of other libraries that answer what a `rescue` asks of them, such as the response that was refused.

use super::Inventor;
use super::rescues::{full_name, rescued_class};
use crate::code::{Arg, Call, Expr, is_identifier};
use crate::english::is_among;
use crate::ruby::{Arm, Kind, MethodId, Node};
use crate::search::host::Host;
use crate::search::knowledge::{Knowledge, Shape, Sort};
use crate::search::program::Program;
use crate::search::stubs::{raising, stubbed};
use itertools::Itertools;

const MOST_ANSWERS: usize = 3;
/// What some errors are built from, in place of a message.
const CULPRITS: &str = "record model resource";
/// What any error answers.
const OF_EVERY_ERROR: &str =
    "message full_message detailed_message backtrace backtrace_locations set_backtrace exception";

impl Inventor<'_> {
    /// An error with what its constructor requires. `uses` is what the `rescue` does with it.
    pub(super) fn plain_error(&mut self, class: &str, uses: Option<&Shape>) -> Expr {
        let taken = self.knowledge.facts.signatures.get(class).map_or(&[][..], Vec::as_slice);
        let is_asked = |name: &String| uses.is_some_and(|uses| uses.results.contains_key(name));
        let has_message = taken.first().is_none_or(|(_, name)| !is_asked(name) && !is_among(CULPRITS, name));
        let further = taken.iter().skip(usize::from(has_message)).filter(|(kind, _)| kind == "req").map(|(_, name)| {
            let shape = uses.and_then(|uses| uses.results.get(name)).map(|slots| self.knowledge.shape(slots));
            Arg { name: name.clone(), ..Arg::positional(shape.map_or(Expr::Nil, |shape| self.value(&shape, 2))) }
        });
        let args = has_message.then(|| Arg::positional(Expr::str("boom"))).into_iter().chain(further).collect();
        Call::new(Some(Expr::constant(class)), "new", args).into()
    }

    /// Where the program raises a bare error that a `rescue` has questions for: the same with one that answers them.
    /// A stub answers for a method that the class has, and a subclass for one that it lacks.
    pub fn with_telling_errors(&mut self, program: &Program) -> Vec<Program> {
        let (knowledge, mut found) = (self.knowledge, Vec::new());
        for (method, node) in self.nodes_in_focus(|node| matches!(node.kind, Kind::Begin(_))) {
            let Kind::Begin(begin) = &node.kind else { continue };
            for arm in &begin.rescues {
                let class = Some(rescued_class(knowledge, method, arm));
                let class = class.filter(|it| knowledge.lookup(it, true, "new").is_none());
                let Some((class, uses)) = class.zip(knowledge.rescued(method, arm)) else { continue };
                if with_raised(program, &class, &Expr::Nil).is_some() {
                    let kinds = [class.clone()].into_iter().chain(kinds_told_apart(knowledge, method, arm));
                    let errors: Vec<Expr> = kinds.flat_map(|kind| self.telling(&kind, &uses)).collect();
                    found.extend(errors.iter().filter_map(|it| with_raised(program, &class, it)));
                }
            }
        }
        found
    }

    fn telling(&mut self, class: &str, uses: &Shape) -> Vec<Expr> {
        let Expr::Call(plain) = self.plain_error(class, Some(uses)) else { return Vec::new() };
        let is_open = |name: &&String| {
            let is_given = plain.args.iter().any(|arg| arg.name == **name);
            is_identifier(name.trim_end_matches('?')) && !is_among(OF_EVERY_ERROR, name) && !is_given
        };
        let answer = |name: &String| match name.as_str() {
            "cause" => {
                let sorts = &self.knowledge.answer_of(uses, name).sorts;
                let tested = sorts.iter().find_map(|(sort, _)| if let Sort::Of(it) = sort { Some(it) } else { None });
                let class = tested.filter(|it| it.ends_with("Error")).map_or("RuntimeError", String::as_str);
                (name.clone(), Expr::constant(class).send("new", [Expr::str("root cause")]))
            }
            _ if name.ends_with('?') => (name.clone(), Expr::Bool(true)),
            _ => (name.clone(), self.value(&self.knowledge.answer_of(uses, name), 1)),
        };
        let answers: Vec<_> = uses
            .methods
            .keys()
            .chain(uses.results.keys())
            .unique()
            .filter(is_open)
            .take(MOST_ANSWERS)
            .map(answer)
            .collect();
        if answers.is_empty() {
            return vec![Expr::Call(plain)];
        }
        let bare = Expr::Call(plain.clone());
        let host =
            answers.iter().fold(Host::below(class), |host, (name, it)| host.with_method(name, false, it.clone()));
        let heir = Call { receiver: Some(host.definition()), ..(*plain).clone() }.into();
        vec![
            answers.into_iter().fold(Expr::Call(plain), |error, (name, it)| stubbed(error, "error", &name, it)),
            heir,
            bare,
        ]
    }
}

/// The program with `error` wherever it raises one of the class with at most a message. `None` if it is the same.
fn with_raised(program: &Program, class: &str, error: &Expr) -> Option<Program> {
    let (class, mut changed) = (Expr::constant(class), program.clone());
    let is_bare = |given: &Expr| {
        *given == class || given.call().is_some_and(|it| it.receiver.as_ref() == Some(&class) && it.args.len() < 2)
    };
    let raises_it = |part: &Expr, verb: &str| {
        part.call().is_some_and(|call| call.name == verb && call.args.first().is_some_and(|arg| is_bare(&arg.value)))
    };
    let in_stub = |part: &mut Expr| {
        if let (true, Expr::Call(call)) = (raises_it(part, "raise") || raises_it(part, "and_raise"), part) {
            call.args = vec![Arg::positional(error.clone())];
        }
    };
    let in_code = &mut |part: &mut Expr| if raises_it(part, "raise") { *part = raising(error) } else { in_stub(part) };
    changed.roots_mut().for_each(|root| root.rewrite(in_code));
    changed.stubs.iter_mut().for_each(|stub| stub.answer.rewrite(&mut &in_stub));
    (changed != *program).then_some(changed)
}

/// The classes that a `rescue` tests its error for.
fn kinds_told_apart(knowledge: &Knowledge, method: MethodId, arm: &Arm) -> Vec<String> {
    let (is_error, mut tests) = (|node: &Node| node.variable() == arm.error.as_deref(), Vec::new());
    arm.body.iter().for_each(|body| {
        body.walk(&mut |node| match &node.kind {
            Kind::Case(case) if case.subject.iter().any(is_error) => {
                tests.extend(case.arms.iter().filter_map(|arm| arm.tests.first()))
            }
            Kind::Call(call)
                if is_among("is_a? kind_of? instance_of?", &call.name) && call.receiver.iter().any(is_error) =>
            {
                tests.extend(call.args.first())
            }
            _ => {}
        })
    });
    tests.into_iter().filter_map(Node::constant).map(|path| full_name(knowledge, method, path)).collect()
}
