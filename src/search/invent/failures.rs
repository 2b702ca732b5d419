//! Something that the code calls raises an error which the code rescues, or which passes through its `ensure`.

use super::Inventor;
use super::collaborators::{answering, restubbed};
use super::hosts::class_in;
use super::rescues::{rescued_class, with_class_given};
use crate::code::{Block, Expr, Pass};
use crate::goals::Role;
use crate::ruby::{self, Arm, Begin, Kind, MethodId, Node, ParamKind};
use crate::search::host::Host;
use crate::search::program::{Program, Stub, variable};
use crate::search::stubs::raising;

const MAX_PROGRAMS: usize = 8;
const MAX_TELLING: usize = 12;

impl Inventor<'_> {
    /// Programs in which something that the code calls raises an error whose `rescue` no one has reached.
    /// The usual program has each fail in any case, as it may have been an accident that led there.
    pub fn with_failures(&mut self, program: &Program, is_usual: bool) -> Vec<Program> {
        let mut found = Vec::new();
        for (method, node) in self.nodes_in_focus(|node| matches!(node.kind, Kind::Begin(_))) {
            let Kind::Begin(begin) = &node.kind else { continue };
            for (program, error) in &self.rescued(program, method, begin, is_usual) {
                let calls_super = begin.body.iter().any(|it| it.any(&|it| matches!(it.kind, Kind::Super { .. })));
                let name = &self.knowledge.index.methods[method].name;
                let overridden = calls_super.then(|| self.with_overridden(program, name)).flatten().map(|[it, _]| it);
                found.extend(failing_in_host(overridden.as_ref().unwrap_or(program), &raising(error)));
                let (mut commands, mut readers) = (Vec::new(), Vec::new());
                begin.body.iter().for_each(|body| {
                    body.walk(&mut |inner| {
                        let is_reader = inner.call().is_some_and(|it| it.args.is_empty() && self.is_read(&it.name));
                        let kind = if is_reader { &mut readers } else { &mut commands };
                        kind.extend(self.failing_at(program, method, inner, error))
                    })
                });
                // It is the gateway that declines a card, and not the customer who is asked for its number.
                readers.retain(|_| commands.is_empty() || self.pool.is_isolating);
                found.extend(commands.into_iter().chain(readers));
            }
        }
        found.dedup();
        self.dice.shuffle(&mut found);
        found.truncate(MAX_PROGRAMS);
        let telling: Vec<Program> =
            found.iter().flat_map(|it| self.with_telling_errors(it)).take(MAX_TELLING).collect();
        [found, telling].concat()
    }

    fn is_read(&self, message: &str) -> bool {
        !message.ends_with('!') && !self.knowledge.commands.contains(message)
    }

    /// An error for each `rescue`, if the method has one that is still open, or for an `ensure` that has a condition.
    /// Each comes after the program in which that error is rescued.
    fn rescued(&mut self, program: &Program, method: MethodId, begin: &Begin, is_usual: bool) -> Vec<(Program, Expr)> {
        let knowledge = self.knowledge;
        let mut goals = knowledge.goals_of[method].iter();
        let is_open =
            goals.any(|goal| knowledge.goals.site(*goal).role == Role::Rescue && !self.pool.covered[*goal as usize]);
        let named = begin.rescues.iter().filter(|_| is_open || is_usual);
        let error = |arm: &Arm| {
            let class = rescued_class(knowledge, method, arm);
            let error = match knowledge.lookup(&class, true, "new") {
                Some(_) => self.instance(&class, 1)?,
                None => self.plain_error(&class, knowledge.rescued(method, arm).as_deref()),
            };
            Some((with_class_given(program, arm, &class), error))
        };
        let errors: Vec<_> = named.filter_map(error).collect();
        let decides = |node: &Node| matches!(node.kind, Kind::If { .. });
        let is_unwound = is_usual && begin.rescues.is_empty() && begin.after.iter().any(|it| it.any(&decides));
        if is_unwound { vec![(program.clone(), self.plain_error("StandardError", None))] } else { errors }
    }

    /// What raises is the block, a double, a stub, or a class of the project's other than the one that is described.
    fn failing_at(&self, program: &Program, method: MethodId, node: &Node, error: &Expr) -> Vec<Program> {
        if matches!(node.kind, Kind::Yield(_)) || node.call().is_some_and(|call| self.runs_block(method, call)) {
            return Vec::from_iter(
                program.block.as_ref().map(|_| Program { block: Some(raising(error)), ..program.clone() }),
            );
        }
        let Some(call) = node.call().filter(|call| !call.is_on_self()) else { return Vec::new() };
        let raising = &Expr::function("raise", [error.clone()]);
        let (index, path) = (self.knowledge.index, call.receiver.as_ref().and_then(Node::constant));
        let class = path.and_then(|path| index.resolve(path, &index.methods[method].nesting));
        let is_other = |class: &String| {
            let is_described = index.ancestors(&self.target().owner).contains(&class.as_str());
            let is_built = program.parts().contains(&&Expr::constant(class));
            call.name != "new" && !is_described && !is_built && index.lookup(class, true, &call.name).is_some()
        };
        let stub = class.filter(is_other).map(|class| Stub::new(Expr::constant(&class), &call.name, raising.clone()));
        let on_class = stub.and_then(|stub| program.with_stub(stub)).or_else(|| {
            let is_it =
                |stub: &Stub| stub.name == call.name && path.is_some_and(|it| stub.target == Expr::constant(it));
            let at = program.stubs.iter().position(|it| is_it(it) && !it.isolates)?;
            Some(program.with_stub_giving(at, raising.clone()))
        });
        let on_real = self.failing_argument(program, method, call, raising);
        let program = &self.with_double_for(program, call);
        let on_doubles = answering(program, &call.name).map(|at| restubbed(program, at, &call.name, raising));
        on_doubles.chain(on_class).chain(on_real).chain(failing_lambdas(program, call, error)).collect()
    }

    /// As a last resort, an argument that is a real object of another class has the message stubbed.
    fn failing_argument(
        &self,
        program: &Program,
        method: MethodId,
        call: &ruby::Call,
        raising: &Expr,
    ) -> Option<Program> {
        let name = call.receiver.as_ref()?.variable().filter(|_| method == self.method)?;
        let arg = program.args.iter().find(|arg| arg.name == name && arg.pass != Pass::Splat)?;
        let class = self.pool.class_of(&arg.value).or_else(|| self.model_of(&arg.value).map(str::to_owned))?;
        let is_other =
            self.knowledge.classes.get(class.as_str()).is_some_and(|it| it.own) && !self.is_kin(program, &class);
        let stub = Stub { isolates: true, ..Stub::new(Expr::Name(variable(arg)), &call.name, raising.clone()) };
        is_other.then(|| program.with_stub(stub))?
    }

    fn runs_block(&self, method: MethodId, call: &ruby::Call) -> bool {
        let on = call.receiver.as_ref().and_then(Node::variable).filter(|_| call.name == "call");
        let mut params = self.knowledge.index.methods[method].def.params.iter();
        params.any(|param| param.kind == ParamKind::Block && Some(param.name.as_str()) == on)
    }
}

/// The program with each of its lambdas raising in turn, where the code calls one.
fn failing_lambdas(program: &Program, call: &ruby::Call, error: &Expr) -> Vec<Program> {
    let failing = |(at, part): (usize, &Expr)| match part {
        Expr::Lambda(block) if call.name == "call" => Some(
            program.with_part(at, Expr::Lambda(Block { params: block.params.clone(), body: vec![raising(error)] })),
        ),
        _ => None,
    };
    program.parts().into_iter().enumerate().filter_map(failing).collect()
}

/// The program with each method that its receiver's class supplies raising in turn.
fn failing_in_host(program: &Program, raising: &Expr) -> Vec<Program> {
    let Some(host) = program.receiver.clone().as_mut().and_then(class_in).and_then(|it| Host::of_class(it)) else {
        return Vec::new();
    };
    let failing = |(name, takes_arguments, _): (&str, bool, &Expr)| {
        let mut changed = program.clone();
        *class_in(changed.receiver.as_mut()?)? = host.with_method(name, takes_arguments, raising.clone()).definition();
        Some(changed)
    };
    host.instance_methods().filter_map(failing).collect()
}
