//! A last resort that keeps a collaborator real but for one method, where a double would have to answer many.

use super::Inventor;
use super::isolation::has_room;
use crate::code::Expr;
use crate::probe::ClassFacts;
use crate::ruby::{Call, Node};
use crate::search::program::{Program, RECEIVER, Stub, collaborators, own_variable, variable};

/// In methods that not every object has.
const LARGE: usize = 8;

impl<'a> Inventor<'a> {
    /// The program with the call stubbed on each object that is given, or else on the one that the receiver gives out.
    pub(super) fn stubbing_in_part(&self, program: &Program, call: &Call, answer: &Expr) -> Vec<Program> {
        let mut receiver = program.receiver.clone().unwrap_or(Expr::Nil);
        let built = collaborators(&mut receiver).map(|arg| (own_variable(arg), &arg.value));
        let given = built.chain(program.args.iter().map(|arg| (variable(arg), &arg.value)));
        let with_class = |(name, value)| Some((Expr::Name(name), self.facts_of(value)?));
        let mut targets: Vec<_> = given.filter_map(with_class).filter(|(_, it)| it.responds_to(&call.name)).collect();
        if targets.is_empty() {
            targets.extend(self.given_out(program, call));
        }
        let common = self.knowledge.classes.get("Object").map_or(0, |object| object.methods.len());
        targets.retain(|(_, it)| it.own && it.methods.len() >= common + LARGE && !self.is_kin(program, &it.name));
        let stubbed = |(target, class): (Expr, &ClassFacts)| {
            program.with_stub(Stub { target, ..Stub::isolating(&class.name, &call.name, answer.clone()) })
        };
        targets.into_iter().filter(|_| has_room(program)).filter_map(stubbed).collect()
    }

    /// The receiver's reader for what the call is sent to, and a class that it may be of. None that answers is kin.
    fn given_out(&self, program: &Program, call: &Call) -> Option<(Expr, &'a ClassFacts)> {
        let holder = call.receiver.as_ref()?;
        let own = holder.call().filter(|it| it.is_on_self() && it.args.is_empty()).map(|it| it.name.as_str());
        let reader = own.or_else(|| Node::variable(holder)?.strip_prefix('@'))?;
        self.facts_of(program.receiver.as_ref()?).filter(|class| class.responds_to(reader))?;
        let classes = self.knowledge.facts.classes.iter().filter(|it| !it.module && it.responds_to(&call.name));
        let classes: Vec<&ClassFacts> = classes.collect();
        classes.iter().all(|it| it.own && !self.is_kin(program, &it.name)).then_some(())?;
        Some((Expr::name(RECEIVER).send(reader, []), *classes.first()?))
    }

    fn facts_of(&self, value: &Expr) -> Option<&'a ClassFacts> {
        self.knowledge.classes.get(self.pool.class_of(value)?.as_str()).copied()
    }
}
