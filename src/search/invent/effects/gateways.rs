//! In a Rails application, a service of its own that reaches the outside is stubbed in place of the outside.

use super::Callers;
use crate::code::Expr;
use crate::english;
use crate::ruby::{Call, Kind, MethodDef, Node};
use crate::search::program::{Program, Stub};
use crate::search::stubs::{named, stubbed};

/// Only where the caller asks no more of the answer than whether it is truthy, as then no real one is needed.
pub(super) fn stubbing(callers: &Callers, program: &Program) -> Vec<Program> {
    let index = callers.knowledge.index;
    let entered: Vec<&MethodDef> = callers.methods.iter().map(|id| &index.methods[*id]).collect();
    let service = |(from, call): (&MethodDef, &Call)| {
        let class = crate::analyze::service_called(index, from, call).filter(|class| *class != entered[0].owner)?;
        entered.iter().find(|method| method.owner == class && method.name == call.name).copied()
    };
    let mut calls = entered.iter().flat_map(|from| tested_or_ignored(from).into_iter().map(move |call| (*from, call)));
    let Some(method) = calls.find_map(service) else { return Vec::new() };
    let class = Expr::constant(&method.owner);
    let stub = |answer: Expr| {
        if method.on_class {
            return Stub::new(class.clone(), &method.name, answer);
        }
        let (name, double) = (
            english::snake_case(english::base_name(&method.owner)),
            Expr::function("instance_double", [class.clone()]),
        );
        Stub::new(class.clone(), "new", named(&name, stubbed(double, &name, &method.name, answer)))
    };
    [true, false].into_iter().filter_map(|answer| program.with_stub(stub(Expr::Bool(answer)))).collect()
}

fn tested_or_ignored(method: &MethodDef) -> Vec<&Call> {
    let mut calls = Vec::new();
    method.body().into_iter().for_each(|body| {
        body.walk(&mut |node| match &node.kind {
            Kind::If { test, .. } => calls.extend(tested(test)),
            Kind::Seq(statements) => calls.extend(statements.iter().rev().skip(1).filter_map(Node::call)),
            _ => {}
        });
    });
    calls
}

fn tested(test: &Node) -> Option<&Call> {
    let call = test.bare().call()?;
    if call.name == "!" { tested(call.receiver.as_ref()?) } else { Some(call) }
}
