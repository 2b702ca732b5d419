//! A candidate: build a receiver, prepare it, build the arguments, make the call.

use crate::code::{Arg, Block, Call, Expr, Pass};
use crate::probe::{Mode, Request};
use crate::ruby::MethodDef;

/// How a step names the receiver.
pub const RECEIVER: &str = "receiver";
/// How a program names its temporary folder.
pub const FOLDER: &str = "tmpdir";
/// How a block names what it is given.
pub const ITEM: &str = "item";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Program {
    /// The hash that stands for `ENV`.
    pub env: Option<Expr>,
    pub stubs: Vec<Stub>,
    /// A constant for a class method, and `None` for a method of the top level.
    pub receiver: Option<Expr>,
    /// Calls made first: on `RECEIVER`, on an argument by its `variable`, or on a constant.
    pub steps: Vec<Expr>,
    pub args: Vec<Arg>,
    /// What the block returns.
    pub block: Option<Expr>,
    /// For a controller's action, the request that stands in place of the call. It names the arguments.
    pub request: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stub {
    /// A constant, `$stdin` or `RECEIVER`.
    pub target: Expr,
    pub name: String,
    /// A value, or a call of `raise` or `yield`.
    pub answer: Expr,
}

/// The name by which a program refers to an argument.
pub fn variable(arg: &Arg) -> String {
    format!("arg_{}", arg.name)
}

pub fn temporary_file() -> Expr {
    Expr::constant("File").send("join", [Expr::name(FOLDER), Expr::str("notes.txt")])
}

/// The name that is sent to call a method.
pub fn message(method: &MethodDef) -> &str {
    match method.name.as_str() {
        _ if method.is_constructor() => "new",
        "method_missing" => "public_send",
        "respond_to_missing?" => "respond_to?",
        name => name,
    }
}

impl Program {
    pub fn new(receiver: Option<Expr>, args: Vec<Arg>) -> Self {
        Self { env: None, stubs: Vec::new(), receiver, steps: Vec::new(), args, block: None, request: None }
    }

    /// The expressions that hold its inputs.
    pub fn roots(&self) -> impl Iterator<Item = &Expr> {
        self.args
            .iter()
            .map(|arg| &arg.value)
            .chain(&self.receiver)
            .chain(&self.steps)
            .chain(&self.env)
            .chain(&self.block)
    }

    pub fn roots_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let args = self.args.iter_mut().map(|arg| &mut arg.value);
        args.chain(&mut self.receiver).chain(&mut self.steps).chain(&mut self.env).chain(&mut self.block)
    }

    /// Every expression in it, parents first. `part_mut` takes a position in this list.
    pub fn parts(&self) -> Vec<&Expr> {
        let mut parts = Vec::new();
        self.roots().for_each(|root| root.walk(&mut |part| parts.push(part)));
        parts
    }

    pub fn with_part(&self, position: usize, part: Expr) -> Self {
        fn find<'a>(expr: &'a mut Expr, skip: &mut usize) -> Option<&'a mut Expr> {
            if *skip == 0 {
                return Some(expr);
            }
            *skip -= 1;
            expr.children_mut().into_iter().find_map(|child| find(child, skip))
        }
        let (mut changed, mut skip) = (self.clone(), position);
        if let Some(found) = changed.roots_mut().find_map(|root| find(root, &mut skip)) {
            *found = part;
        }
        changed
    }

    pub fn arg(&self, name: &str) -> Option<&Expr> {
        self.args.iter().find(|arg| arg.name == name).map(|arg| &arg.value)
    }

    pub fn uses_folder(&self) -> bool {
        self.roots().any(|root| root.mentions(FOLDER))
    }

    pub fn literal_block(&self) -> Option<Block> {
        let params = |value: &Expr| if value.mentions(ITEM) { vec![ITEM.to_owned()] } else { Vec::new() };
        self.block.as_ref().map(|value| Block { params: params(value), body: vec![value.clone()] })
    }

    /// The whole program as one expression, where it has no set-up.
    pub fn as_recipe(&self, method: &MethodDef) -> Option<Expr> {
        let call = Call {
            block: self.literal_block(),
            ..Call::new(self.receiver.clone(), message(method), self.args.clone())
        };
        (self.steps.is_empty()
            && self.stubs.is_empty()
            && self.env.is_none()
            && self.request.is_none()
            && self.parts().into_iter().all(|part| crate::rails::Record::of(part).is_none())
            && !call.is_assignment())
        .then(|| call.into())
    }

    /// A program that is likely to change a setting is never just scanned, lest it mislead the next.
    pub fn request(&self, method: &MethodDef, mode: Mode) -> Request {
        let sets = self.steps.iter().any(is_on_constant) || method.on_class && method.name.ends_with(['=', '!']);
        Request {
            mode: if sets && mode == Mode::Scan { Mode::Trace } else { mode },
            source: self.source(method, false),
        }
    }

    /// As the agent takes it.
    pub fn source(&self, method: &MethodDef, may_change: bool) -> String {
        let mut lines: Vec<String> = self.env.iter().map(|env| format!("stub_const('ENV', {env})")).collect();
        if self.uses_folder() {
            lines.push(format!("{FOLDER} = temporary_folder"));
        }
        let stub = |stub: &Stub| stub.statement().to_string();
        let (late, early): (Vec<_>, Vec<_>) = self.stubs.iter().partition(|stub| stub.target.mentions(RECEIVER));
        lines.extend(early.into_iter().map(stub));
        let (settings, steps): (Vec<_>, Vec<_>) = self.steps.iter().partition(|step| is_on_constant(step));
        lines.extend(settings.into_iter().map(Expr::to_string));
        let mut watched = Vec::new();
        let mut bind = |name: String, value: &Expr, lines: &mut Vec<String>| {
            lines.push(format!("{name} = {value}"));
            watched.push(format!("'{name}' => {name}"));
            Expr::Name(name)
        };
        let receiver = self.receiver.as_ref().map(|receiver| {
            let mut receiver = receiver.clone();
            for arg in collaborators(&mut receiver) {
                arg.value = bind(format!("own_{}", arg.name), &arg.value, &mut lines);
            }
            bind(RECEIVER.into(), &receiver, &mut lines)
        });
        let args = self
            .args
            .iter()
            .map(|arg| Arg { value: bind(variable(arg), &arg.value, &mut lines), ..arg.clone() })
            .collect();
        lines.extend(late.into_iter().map(stub).chain(steps.into_iter().map(Expr::to_string)));
        let block = self.block.as_ref().map(|value| Block {
            params: vec!["*given".into()],
            body: vec![Expr::Raw(format!("{ITEM} = given.first; ::WhenwithAgent::STAGE.yielded(given); {value}"))],
        });
        let call = Expr::from(Call { block, ..Call::new(receiver, message(method), args) });
        let call = self.request.as_ref().unwrap_or(&call);
        format!("proc {{ {}; [{{ {} }}, proc {{ {call} }}, {may_change}] }}", lines.join("; "), watched.join(", "))
    }
}

pub fn is_on_constant(step: &Expr) -> bool {
    step.call().is_some_and(|call| matches!(call.receiver, Some(Expr::Const(_))))
}

/// The arguments of the receiver's constructor that a call could change, so that they are watched too.
pub fn collaborators(receiver: &mut Expr) -> impl Iterator<Item = &mut Arg> {
    let args = match receiver {
        Expr::Call(call) if call.receiver.is_some() => &mut call.args[..],
        _ => &mut [],
    };
    args.iter_mut().filter(|arg| {
        !arg.name.is_empty()
            && matches!(arg.pass, Pass::Positional | Pass::Keyword)
            && matches!(arg.value, Expr::Call(_) | Expr::Hash(_) | Expr::Array(_))
    })
}
