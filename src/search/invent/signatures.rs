//! An argument that the code compares with a digest of its other inputs is written as that digest, and so stays right.

use super::Inventor;
use crate::code::{Arg, Call, Expr};
use crate::english::top_name;
use crate::ruby::{self, Kind, MethodDef, Node};
use crate::search::knowledge::Knowledge;
use crate::search::program::{self, Program};
use std::collections::BTreeMap;

const DIGESTING: [&str; 2] = ["Digest", "OpenSSL"];
const MAX_DEPTH: usize = 8;

/// A method, and what a program's call gives its parameters.
struct Scope<'a> {
    knowledge: &'a Knowledge<'a>,
    program: &'a Program,
    method: &'a MethodDef,
    parameters: BTreeMap<&'a str, Expr>,
}

impl<'a> Scope<'a> {
    /// The node as a spec could write it.
    fn spelled(&self, node: &'a Node, depth: usize) -> Option<Expr> {
        let inner = |node: &'a Node| self.spelled(node, depth.checked_sub(1)?);
        match &node.bare().kind {
            Kind::Str(text) => Some(Expr::str(text)),
            Kind::Const(path) => {
                Some(Expr::Const(self.knowledge.index.resolve(path, &self.method.nesting).unwrap_or(path.clone())))
            }
            Kind::Var(name) if name.starts_with('@') => self.held(&name[1..]),
            Kind::Var(name) => self.parameters.get(name.as_str()).cloned().or_else(|| inner(self.assigned(name)?)),
            Kind::Template(parts) => joined(parts.iter().map(inner).collect::<Option<_>>()?),
            Kind::Call(call) if call.block.is_none() => {
                let args = call.args.iter().map(inner).collect::<Option<Vec<Expr>>>()?;
                match (&call.receiver, self.knowledge.index.callee(self.method, call)) {
                    (None, Some(callee)) => {
                        let method = &self.knowledge.index.methods[callee];
                        let parameters = method.def.params.iter().map(|it| it.name.as_str()).zip(args).collect();
                        let last = method.body()?.statements().last()?;
                        Scope { method, parameters, ..*self }.spelled(last, depth.checked_sub(1)?)
                    }
                    (None, None) => self.held(&call.name),
                    (Some(left), _) if call.name == "+" => joined([vec![inner(left)?], args].concat()),
                    (Some(receiver), _) => {
                        let args = args.into_iter().map(Arg::positional).collect();
                        Some(Call::new(Some(inner(receiver)?), &call.name, args).into())
                    }
                }
            }
            _ => None,
        }
    }

    /// The text that the receiver was built with.
    fn held(&self, name: &str) -> Option<Expr> {
        let given = self.program.receiver.as_ref()?.call()?.args.iter().find(|arg| arg.name == name)?;
        matches!(given.value, Expr::Str(_)).then(|| given.value.clone())
    }

    fn assigned(&self, name: &str) -> Option<&'a Node> {
        self.method.body()?.statements().iter().find_map(|statement| match &statement.kind {
            Kind::Assign { target, value, .. } if target.variable() == Some(name) => Some(&**value),
            _ => None,
        })
    }
}

/// A text and one value after it.
fn joined(parts: Vec<Expr>) -> Option<Expr> {
    let [Expr::Str(start), last] = &parts[..] else { return None };
    (!start.contains('%')).then(|| Expr::function("format", [Expr::Str(format!("{start}%s")), last.clone()]))
}

fn compared(call: &ruby::Call) -> Option<[&Node; 2]> {
    match (&call.receiver, &call.args[..]) {
        (_, [left, right]) if call.name.ends_with("secure_compare") => Some([left, right]),
        (Some(left), [right]) if matches!(call.name.as_str(), "==" | "!=") => Some([left, right]),
        _ => None,
    }
}

impl Inventor<'_> {
    pub(super) fn with_signatures(&self, program: &Program) -> Vec<Program> {
        let (knowledge, method) = (self.knowledge, self.target());
        let parameters = program.args.iter().map(|arg| (arg.name.as_str(), Expr::Name(program::variable(arg))));
        let scope = Scope { knowledge, program, method, parameters: parameters.collect() };
        let signed = |[given, expected]: [&Node; 2]| {
            let at = program.args.iter().position(|arg| given.variable() == Some(&arg.name))?;
            let digest = scope.spelled(expected, MAX_DEPTH)?;
            let is_digest = digest.any(&|it| matches!(it, Expr::Const(path) if DIGESTING.contains(&top_name(path))));
            let is_bound = program.args[at..].iter().all(|later| !digest.mentions(&program::variable(later)));
            let mut changed = program.clone();
            changed.args[at].value = digest;
            (is_digest && is_bound && changed != *program).then_some(changed)
        };
        let comparisons = self.knowledge.calls_in(&[self.method]).into_iter().filter_map(compared);
        comparisons.flat_map(|[left, right]| [[left, right], [right, left]]).filter_map(signed).collect()
    }
}
