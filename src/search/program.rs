//! A candidate: build a receiver, prepare it, build the arguments, make the call.

use super::assignments::announced;
use super::model;
use crate::code::{Arg, Block, Call, Expr, Pass};
pub use crate::code::{FOLDER, path_in_folder};
use crate::probe::{Mode, Request};
use crate::ruby::MethodDef;

/// How a step names the receiver.
pub const RECEIVER: &str = "receiver";
/// How a sequel names what the call returned.
pub const RESULT: &str = "call_result";
/// How a block names what it is given.
pub const ITEM: &str = "item";
/// The message that gives a module with the same methods and variables of its own.
pub const COPY: &str = "clone";
const ARGUMENT: &str = "arg_";
pub const COLLABORATOR: &str = "own_";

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
    /// What is then done with `RESULT`, or with an object that the call gave methods. Its value is the one observed.
    pub sequel: Option<Expr>,
    /// For a controller's action, the request that stands in place of the call. It names the arguments.
    pub request: Option<Expr>,
    /// A spec shows nothing of this.
    pub allowance: Allowance,
}

/// How many steps a program may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Allowance {
    Brief,
    Usual,
    Long,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stub {
    /// A constant, `$stdin`, `RECEIVER`, one of its readers, or the variable of an argument or a collaborator.
    pub target: Expr,
    pub name: String,
    /// A value, or a call of `raise` or `yield`.
    pub answer: Expr,
    /// Unless this is empty, it answers only to such arguments, and an earlier stub or a double answers to the others.
    pub given: Vec<Expr>,
    /// It is there to leave another class out, and not to contain an effect.
    pub isolates: bool,
}

/// The name by which a program refers to an argument.
pub fn variable(arg: &Arg) -> String {
    format!("{ARGUMENT}{}", arg.name)
}

/// The same for one of the receiver's `collaborators`.
pub fn own_variable(arg: &Arg) -> String {
    format!("{COLLABORATOR}{}", arg.name)
}

/// The parameter of the receiver's constructor that such a variable is named for.
pub fn collaborator_behind(variable: &str) -> Option<&str> {
    variable.strip_prefix(COLLABORATOR)
}

/// Where that very expression is among the parts of a program. An equal one elsewhere does not count.
pub fn position_in(parts: &[&Expr], value: &Expr) -> Option<usize> {
    parts.iter().position(|part| std::ptr::eq(*part, value))
}

/// The parameter whose argument the expression names.
pub fn parameter_behind(expr: &Expr) -> Option<&str> {
    if let Expr::Name(name) = expr { name.strip_prefix(ARGUMENT) } else { None }
}

pub fn temporary_file() -> Expr {
    path_in_folder("notes.txt")
}

/// The step that runs all of a program inside its folder.
pub fn entering_folder() -> Expr {
    Expr::constant("Dir").send("chdir", [Expr::name(FOLDER)])
}

pub fn block_of(body: Vec<Expr>) -> Block {
    fn is_given(expr: &Expr) -> bool {
        let is_own_item = |block: &Block| block.params.iter().any(|param| param == ITEM);
        match expr {
            Expr::Name(name) => name == ITEM,
            Expr::Call(call) if call.block.as_ref().is_some_and(is_own_item) => {
                call.receiver.iter().chain(call.args.iter().map(|arg| &arg.value)).any(is_given)
            }
            _ => expr.children().into_iter().any(is_given),
        }
    }
    Block { params: Vec::from_iter(body.iter().any(is_given).then(|| ITEM.to_owned())), body }
}

/// Whether a line of a block tells the object that it is run for to do something.
pub fn is_command(call: &Call) -> bool {
    match &call.receiver {
        None => call.name.starts_with(char::is_lowercase) && !call.is_double(),
        Some(receiver) => *receiver == Expr::name(ITEM),
    }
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
        Self {
            env: None,
            stubs: Vec::new(),
            receiver,
            steps: Vec::new(),
            args,
            block: None,
            sequel: None,
            request: None,
            allowance: Allowance::Usual,
        }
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
            .chain(&self.sequel)
            .chain(self.stubs.iter().flat_map(Stub::inputs).map(|(_, input)| input))
    }

    pub fn roots_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let args = self.args.iter_mut().map(|arg| &mut arg.value);
        let own = args.chain(&mut self.receiver).chain(&mut self.steps).chain(&mut self.env).chain(&mut self.block);
        own.chain(&mut self.sequel).chain(self.stubs.iter_mut().flat_map(Stub::inputs_mut))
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

    /// `None` where it has a stub of that method already.
    pub fn with_stub(&self, stub: Stub) -> Option<Self> {
        let is_new = stub.twin_in(self).is_none();
        is_new.then(|| Self { stubs: [&self.stubs[..], &[stub]].concat(), ..self.clone() })
    }

    /// The same with another answer from the stub at a position.
    pub fn with_stub_giving(&self, at: usize, answer: Expr) -> Self {
        let mut changed = self.clone();
        changed.stubs[at].answer = answer;
        changed
    }

    /// Gives an attribute of an object its value in the first step, and in no other.
    pub fn set_first(&mut self, object: Expr, name: &str, value: Expr) {
        let (writer, args) = (format!("{name}="), vec![Arg { name: name.to_owned(), ..Arg::positional(value) }]);
        self.steps.retain(|step| step.call().is_none_or(|call| call.name != writer));
        self.steps.insert(0, Call::new(Some(object), &writer, args).into());
    }

    /// The arguments of the call, then those that the receiver is built with.
    pub fn inputs(&self) -> impl Iterator<Item = &Arg> {
        let built = self.receiver.iter().filter_map(Expr::call).filter(|call| call.receiver.is_some());
        self.args.iter().chain(built.flat_map(|call| &call.args))
    }

    pub fn arg(&self, name: &str) -> Option<&Expr> {
        self.args.iter().find(|arg| arg.name == name).map(|arg| &arg.value)
    }

    /// The argument or the collaborator that a variable stands for.
    pub fn object_named(&self, variable: &Expr) -> Option<&Expr> {
        let Expr::Name(name) = variable else { return None };
        let built = self.receiver.iter().filter_map(Expr::call).flat_map(|call| &call.args);
        let own = built.filter(|arg| own_variable(arg) == *name).map(|arg| &arg.value).next();
        own.or_else(|| self.arg(parameter_behind(variable)?))
    }

    pub fn is_on_copy(&self) -> bool {
        self.receiver.as_ref().is_some_and(|receiver| uncopied(receiver) != receiver)
    }

    /// Whether something stands in for a class that a spec could have used, or for a loop that might have ended.
    pub fn is_isolated(&self) -> bool {
        self.stubs.iter().any(|stub| stub.isolates || stub.is_one_turn())
            || self.roots().any(|root| root.any(&super::invent::is_verified))
    }

    /// Whether an input names the receiver or another input, and so cannot stand in another program.
    pub fn is_given_itself(&self) -> bool {
        let names_input = |part: &Expr| match part {
            Expr::Name(name) => name == RECEIVER || collaborator_behind(name).or(parameter_behind(part)).is_some(),
            _ => false,
        };
        self.receiver.iter().chain(self.args.iter().map(|arg| &arg.value)).any(|input| input.any(&names_input))
    }

    /// Whether its sequel hands a command line to the parser that the call returned.
    pub fn parses_with_result(&self) -> bool {
        let sequel = self.sequel.as_ref().and_then(Expr::call);
        sequel.is_some_and(|call| call.name == "parse" && call.receiver == Some(Expr::name(RESULT)))
    }

    pub fn uses_folder(&self) -> bool {
        self.roots().chain(self.stubs.iter().map(|stub| &stub.answer)).any(|root| root.mentions(FOLDER))
    }

    pub fn files_made(&self) -> usize {
        self.steps.iter().filter(|step| makes_file(step) && **step != entering_folder()).count()
    }

    pub fn runs_in_folder(&self) -> bool {
        !self.steps.is_empty() && self.steps.contains(&entering_folder())
    }

    pub fn has_own_home(&self) -> bool {
        self.stubs.iter().any(Stub::is_home)
    }

    /// The stubs that come before the receiver is built, and those that come after.
    pub fn stubs_in_order(&self) -> (Vec<&Stub>, Vec<&Stub>) {
        self.stubs.iter().partition(|stub| !stub.target.any(&|part| matches!(part, Expr::Name(_))))
    }

    /// The same for its steps. Entering the folder is neither.
    pub fn preparation(&self) -> (Vec<&Expr>, Vec<&Expr>) {
        self.steps.iter().filter(|step| **step != entering_folder()).partition(|step| is_on_constant(step))
    }

    pub fn literal_block(&self) -> Option<Block> {
        self.block.as_ref().map(|value| block_of(vec![value.clone()]))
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
            && self.sequel.is_none()
            && self.parts().into_iter().all(|part| crate::rails::Record::of(part).is_none())
            && !call.is_assignment())
        .then(|| call.into())
    }

    /// A program that is likely to change a setting is never just scanned, lest it mislead the next.
    pub fn request(&self, method: &MethodDef, mode: Mode) -> Request {
        let declared = self.model();
        let is_setting = |step: &Expr| {
            is_on_constant(step) && !makes_file(step) && !declared.contains(step) && model::filled_by(step).is_none()
        };
        let sets = self.steps.iter().any(is_setting)
            || self.stubs.iter().any(|stub| stub.variable().is_some())
            || method.on_class && method.name.ends_with(['=', '!']);
        Request {
            mode: if sets && mode == Mode::Scan { Mode::Trace } else { mode },
            source: self.source(method, false),
        }
    }

    /// As the agent takes it.
    pub fn source(&self, method: &MethodDef, may_change: bool) -> String {
        let mut lines: Vec<String> = self.env.iter().map(|env| format!("stub_const('ENV', {env})")).collect();
        match self.allowance {
            Allowance::Brief => lines.push("take_little".into()),
            Allowance::Usual => {}
            Allowance::Long => lines.push("take_long".into()),
        }
        if self.uses_folder() {
            lines.push(format!("{FOLDER} = temporary_folder"));
            lines.extend(self.runs_in_folder().then(|| "enter_folder".to_owned()));
        }
        let stub = |stub: &Stub| stub.statement().to_string();
        let (early, mut late) = self.stubs_in_order();
        lines.extend(early.into_iter().map(stub));
        let (settings, steps) = self.preparation();
        lines.extend(settings.into_iter().map(announced));
        let mut watched = Vec::new();
        let mut bind = |name: String, value: &Expr, lines: &mut Vec<String>| {
            lines.push(format!("{name} = {value}"));
            watched.push(format!("'{name}' => {name}"));
            Expr::Name(name)
        };
        let receiver = self.receiver.as_ref().map(|receiver| {
            let mut receiver = receiver.clone();
            for arg in collaborators(&mut receiver) {
                arg.value = bind(own_variable(arg), &arg.value, &mut lines);
                lines.extend(late.extract_if(.., |it| it.target == arg.value && !it.names_an_argument()).map(stub));
            }
            bind(RECEIVER.into(), &receiver, &mut lines)
        });
        let args = self
            .args
            .iter()
            .map(|arg| Arg { value: bind(variable(arg), &arg.value, &mut lines), ..arg.clone() })
            .collect();
        lines.extend(late.into_iter().map(stub).chain(steps.into_iter().map(announced)));
        // Code may ask how many parameters its block has. One that does nothing stands for RSpec's own, which takes any.
        let block = self.literal_block().map(|Block { params, body }| {
            let (params, given) = if body == [Expr::Nil] {
                (vec!["*given".into()], "given".into())
            } else {
                (params.clone(), format!("[{}]", params.concat()))
            };
            let noting = Expr::Raw(format!("::WhenwithAgent::STAGE.yielded({given}, self)"));
            Block { params, body: [noting].into_iter().chain(body).collect() }
        });
        let call = Expr::from(Call { block, ..Call::new(receiver, message(method), args) });
        let call = self.request.as_ref().unwrap_or(&call);
        let call = self.sequel.as_ref().map_or(call.to_string(), |sequel| format!("{RESULT} = {call}; {sequel}"));
        // The readers of any other object are all watched anyway.
        let needs_getter = method.on_class || self.receiver.as_ref().and_then(crate::rails::Record::of).is_some();
        let getter = method.name.strip_suffix('=').filter(|it| needs_getter && crate::code::is_identifier(it));
        let getter = getter.map_or(Expr::Nil, Expr::sym);
        format!(
            "proc {{ {}; [{{ {} }}, proc {{ {call} }}, {may_change}, {getter}] }}",
            lines.join("; "),
            watched.join(", ")
        )
    }
}

/// The module of which the expression is a copy, or else the expression.
pub fn uncopied(value: &Expr) -> &Expr {
    let original = value.call().filter(|call| call.name == COPY).and_then(|call| call.receiver.as_ref());
    original.filter(|original| matches!(original, Expr::Const(_))).unwrap_or(value)
}

/// Whether it defines a constant, is sent to one, or sets something on an object that a constant holds.
pub fn is_on_constant(step: &Expr) -> bool {
    fn is_held(object: &Expr) -> bool {
        match object {
            Expr::Call(reader) => reader.args.is_empty() && reader.receiver.as_ref().is_some_and(is_held),
            _ => matches!(object, Expr::Const(_)),
        }
    }
    let is_sent_to = |call: &Call, it: &Expr| is_held(it) && (call.is_assignment() || it.call().is_none());
    let is_of_named_record = || model::filled_by(step).is_some() && step.any(&|part| matches!(part, Expr::Name(_)));
    step.call().is_some_and(|call| call.receiver.as_ref().is_some_and(|it| is_sent_to(call, it)))
        && !is_of_named_record()
        || model::defined_by(step).is_some()
}

fn makes_file(step: &Expr) -> bool {
    let receiver = step.call().and_then(|call| call.receiver.as_ref());
    matches!(receiver, Some(Expr::Const(name)) if matches!(name.as_str(), "File" | "FileUtils" | "Dir"))
}

/// The arguments of the receiver's constructor that a call could change, so that they are watched too.
pub fn collaborators(receiver: &mut Expr) -> impl Iterator<Item = &mut Arg> {
    let args = match receiver {
        Expr::Call(call) if call.receiver.is_some() => &mut call.args[..],
        _ => &mut [],
    };
    args.iter_mut().filter(|arg| is_collaborator(arg))
}

pub fn is_collaborator(arg: &Arg) -> bool {
    !arg.name.is_empty()
        && matches!(arg.pass, Pass::Positional | Pass::Keyword)
        && matches!(arg.value, Expr::Call(_) | Expr::Hash(_) | Expr::Array(_))
}
