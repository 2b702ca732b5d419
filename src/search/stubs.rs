//! A stub as RSpec states it, which is also how the agent takes it.

use super::program::{FOLDER, Program, RECEIVER, Stub};
use crate::code::{Arg, Block, Call, Expr, Pass};

const NAMED: &str = "named";
const RETURNING: &str = "returning";
const RUNNING: &str = "running";
/// The parameters of a stub that runs the block which it is given.
const HANDED: [&str; 2] = ["*arguments", "&work"];
const IN_TURN: &str = "in_turn";
const HIDING: &str = "hide_const";
const LOOP: &str = "loop";
const MEASURING: &str = "bytesize";
/// In place of a method's name, for a stub of a constant.
const DEFINED: &str = "defined?";
/// The same for a constant that has a value, and gets another.
const SET: &str = "=";
/// The same for a global variable.
const ASSIGNED: &str = "$=";
const HOME: &str = "enter_home";
const ORIGINAL: &str = "and_call_original";
const STATUS: &str = "$?";
/// Before the name of a narrow stub's answer, where the usual answer has that name.
pub const OTHER: &str = "other_";

/// What a stub does when it is called.
pub enum Answer {
    Returns(Expr),
    /// One value for the first call, and another for the rest.
    InTurn(Expr, Expr),
    Raises(Expr),
    /// An error for the first call, and a value for the rest.
    Recovers(Expr, Expr),
    /// The values for the block, and what is returned in place of its result.
    Yields(Vec<Expr>, Option<Expr>),
    /// Hands its arguments to the block, and returns something that holds the block's result. Or calls one of them.
    Runs(Expr),
    /// Returns the size of its argument, as `write` does.
    Measures,
    /// Does what the real method does, beside a stub that is for some arguments.
    Passes,
}

impl Answer {
    /// `raise` and `yield` stand for themselves, in a rule's Ruby too.
    fn of(answer: &Expr) -> Self {
        match answer {
            Expr::Call(call) if call.name == "raise" && call.receiver.is_none() && !call.args.is_empty() => {
                Self::Raises(call.args[0].value.clone())
            }
            Expr::Call(call) if call.name == IN_TURN && call.args.len() == 2 => match Self::of(&call.args[0].value) {
                Self::Raises(error) => Self::Recovers(error, call.args[1].value.clone()),
                _ => Self::InTurn(call.args[0].value.clone(), call.args[1].value.clone()),
            },
            Expr::Call(call) if call.name == "yield" && call.receiver.is_none() => {
                Self::Yields(call.args.iter().map(|arg| arg.value.clone()).collect(), None)
            }
            Expr::Call(call) if call.name == RETURNING && call.args.len() == 1 => {
                match call.receiver.as_ref().map(Self::of) {
                    Some(Self::Yields(values, _)) => Self::Yields(values, Some(call.args[0].value.clone())),
                    _ => Self::Returns(answer.clone()),
                }
            }
            Expr::Call(call) if call.name == RUNNING && call.receiver.is_none() && call.args.len() == 1 => {
                Self::Runs(call.args[0].value.clone())
            }
            _ if *answer == measuring() => Self::Measures,
            Expr::Call(call) if call.name == ORIGINAL => Self::Passes,
            Expr::Raw(source) => {
                let raised = source.strip_prefix("raise ").or_else(|| source.strip_prefix("raise(")?.strip_suffix(')'));
                raised.map_or_else(|| Self::Returns(answer.clone()), |error| Self::Raises(Expr::Raw(error.into())))
            }
            _ => Self::Returns(answer.clone()),
        }
    }
}

impl Stub {
    pub fn is_on_clock(&self) -> bool {
        matches!(self.name.as_str(), "now" | "today")
    }

    pub fn is_on_terminal(&self) -> bool {
        matches!(self.name.as_str(), "tty?" | "isatty") && matches!(self.target, Expr::Raw(_) | Expr::Name(_))
    }

    /// The answer to one of a reply's questions about terminals.
    pub fn on_terminal((stream, question): (&str, &str), is_terminal: bool) -> Self {
        Self::new(Expr::Raw(stream.into()), question, Expr::Bool(is_terminal))
    }

    pub fn new(target: Expr, name: &str, answer: Expr) -> Self {
        Self { target, name: name.to_owned(), answer, given: Vec::new(), isolates: false }
    }

    pub fn passing(target: Expr, name: &str) -> Self {
        Self::new(target, name, Expr::function(ORIGINAL, []))
    }

    pub fn passes(&self) -> bool {
        self.answer.call().is_some_and(|call| call.name == ORIGINAL)
    }

    pub fn is_narrow(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn names_an_argument(&self) -> bool {
        self.given.iter().any(|key| super::program::parameter_behind(key).is_some())
    }

    /// Whether the statement is that of a narrow stub.
    pub fn is_narrowed_by(statement: &Expr) -> bool {
        let message = statement.call().and_then(|call| call.args.first()).map(|arg| &arg.value);
        let chain = std::iter::successors(message.and_then(Expr::call), |call| call.receiver.as_ref()?.call());
        chain.into_iter().any(|call| call.name == "with")
    }

    /// Its answer gets a `let`, and is an input like any other.
    pub fn isolating(class: &str, name: &str, answer: Expr) -> Self {
        let answer = named(&super::invent::label(class, name), answer);
        Self { isolates: true, ..Self::new(Expr::constant(class), name, answer) }
    }

    /// The receiver's `loop` runs its block once.
    pub fn one_turn() -> Self {
        Self::new(Expr::name(RECEIVER), LOOP, yielding(Vec::new(), None))
    }

    pub fn is_one_turn(&self) -> bool {
        self.name == LOOP && self.target.mentions(RECEIVER)
    }

    /// Whether it is for this message, and gives the block an object.
    pub fn lends(&self, message: &str) -> bool {
        self.name == message && matches!(self.does(), Answer::Yields(values, _) if !values.is_empty())
    }

    /// Gives a value to a constant that has none.
    pub fn defining(path: &str, value: Expr) -> Self {
        Self::new(Expr::constant(path), DEFINED, value)
    }

    /// Gives a constant another value.
    pub fn setting(path: &str, value: Expr) -> Self {
        Self::new(Expr::constant(path), SET, value)
    }

    /// Whether it gives a constant a value which the environment could have.
    pub fn is_tuning(&self) -> bool {
        self.name == SET && !self.answer.mentions(FOLDER)
    }

    pub fn is_setting(&self) -> bool {
        self.name == SET
    }

    /// Gives a global variable another value.
    pub fn assigning(variable: &str, value: Expr) -> Self {
        Self::new(Expr::Raw(variable.into()), ASSIGNED, value)
    }

    /// The global variable that it sets.
    pub fn variable(&self) -> Option<&str> {
        if let (Expr::Raw(name), ASSIGNED) = (&self.target, self.name.as_str()) { Some(name) } else { None }
    }

    /// Makes the program's folder the user's home.
    pub fn home() -> Self {
        Self::new(Expr::constant("ENV"), HOME, Expr::name(FOLDER))
    }

    pub fn is_home(&self) -> bool {
        self.name == HOME
    }

    /// No stub can set `$?`, so a spec runs a command that does nothing but exit.
    pub fn exiting(status: i64) -> Self {
        Self::new(Expr::Raw(STATUS.into()), STATUS, Expr::Int(status))
    }

    pub fn is_exiting(&self) -> bool {
        self.name == STATUS
    }

    /// Takes a constant away.
    pub fn hiding(name: &str) -> Self {
        Self::defining(name, Expr::function(HIDING, []))
    }

    pub fn hides(&self) -> bool {
        self.answer == Expr::function(HIDING, [])
    }

    /// The constant that it defines, sets or hides.
    pub fn constant(&self) -> Option<&str> {
        if let (Expr::Const(path), DEFINED | SET) = (&self.target, self.name.as_str()) { Some(path) } else { None }
    }

    /// Whether it could serve the examples of other methods too.
    pub fn is_general(&self) -> bool {
        let is_own = self.is_on_clock() || matches!(self.does(), Answer::Raises(_));
        let is_own = is_own || super::platform_of(self).is_some() || self.hides() || self.is_tuning();
        let is_own = is_own || self.is_narrow() || self.variable().is_some();
        matches!(self.target, Expr::Const(_) | Expr::Raw(_)) && !is_own && !self.is_on_terminal()
    }

    /// Whether it says what the machine has at one path.
    pub fn is_on_files(&self) -> bool {
        self.is_narrow() && ["File", "Dir", "IO"].iter().any(|class| self.target == Expr::constant(class))
    }

    /// The program's stub of the same method, for the same arguments.
    pub fn twin_in<'a>(&self, program: &'a Program) -> Option<&'a Stub> {
        program
            .stubs
            .iter()
            .find(|other| (&other.target, &other.name, &other.given) == (&self.target, &self.name, &self.given))
    }

    pub fn does(&self) -> Answer {
        Answer::of(&self.answer)
    }

    pub fn statement(&self) -> Expr {
        if self.is_home() {
            return Expr::name(HOME);
        }
        if self.is_exiting() {
            return Expr::function("system", [Expr::Str(format!("exit {}", self.answer.number().unwrap_or_default()))]);
        }
        if let Some(variable) = self.variable() {
            return Expr::Assign(variable.into(), Box::new(self.answer.clone()));
        }
        if let Some(path) = self.constant() {
            if self.hides() {
                return Expr::function(HIDING, [Expr::str(path)]);
            }
            return Expr::function("stub_const", [Expr::str(path), self.answer.clone()]);
        }
        let message = Expr::function("receive", [Expr::sym(&self.name)]);
        let message = if self.is_narrow() { message.send("with", self.given.clone()) } else { message };
        let message = match self.does() {
            Answer::Passes => message.send(ORIGINAL, []),
            Answer::Returns(Expr::Nil) => message,
            Answer::Returns(value) => message.send("and_return", [value]),
            Answer::InTurn(first, rest) => message.send("and_return", [first, rest]),
            Answer::Raises(error) => message.send("and_raise", [error]),
            Answer::Recovers(error, value) => {
                let lambda = |line| Expr::Lambda(Block { params: vec!["*".into()], body: vec![line] });
                message.send("and_invoke", [lambda(raising(&error)), lambda(value)])
            }
            Answer::Yields(values, None) => message.send("and_yield", values),
            Answer::Yields(values, Some(value)) => message.send("and_yield", values).send("and_return", [value]),
            Answer::Runs(made) => {
                message.with_block(Block { params: HANDED.map(String::from).into(), body: vec![made] })
            }
            Answer::Measures => {
                let block = Arg { pass: Pass::Block, ..Arg::positional(Expr::sym(MEASURING)) };
                Call::new(None, "receive", vec![Arg::positional(Expr::sym(&self.name)), block]).into()
            }
        };
        Expr::function("allow", [self.target.clone()]).command("to", message)
    }

    /// The stubs that `stubbed` put on an object.
    pub fn all_on(object: &Expr) -> Vec<Stub> {
        let Some(tap) = object.call().filter(|call| call.name == "tap") else { return Vec::new() };
        let own = tap.block.iter().flat_map(|block| &block.body).filter_map(Self::stated_by);
        tap.receiver.iter().flat_map(Self::all_on).chain(own).collect()
    }

    fn stated_by(statement: &Expr) -> Option<Stub> {
        let first = |expr: &Expr| Some(expr.call()?.args.first()?.value.clone());
        let (allowed, message) = (first(statement.call()?.receiver.as_ref()?)?, first(statement)?);
        let response = message.call()?;
        let mut chain = [Some(response), response.receiver.as_ref().and_then(Expr::call)].into_iter().flatten();
        if let Some(yields) = chain.find(|call| call.name == "and_yield") {
            let values = yields.args.iter().map(|arg| arg.value.clone()).collect();
            let result = first(&message).filter(|_| response.name == "and_return");
            return Some(Stub::new(allowed, first(yields.receiver.as_ref()?)?.text()?, yielding(values, result)));
        }
        let given = first(&message)?;
        if let Some(block) = response.block.as_ref().filter(|_| response.name == "receive") {
            return Some(Stub::new(allowed, given.text()?, Expr::function(RUNNING, block.body.clone())));
        }
        let answer = match response.name.as_str() {
            "receive" if response.args.len() > 1 => return Some(Stub::new(allowed, given.text()?, measuring())),
            "receive" => return Some(Stub::new(allowed, given.text()?, Expr::Nil)),
            "and_return" if response.args.len() == 2 => in_turn(given, response.args[1].value.clone()),
            "and_raise" => Expr::function("raise", [given]),
            "and_invoke" => in_turn(given.children().pop()?.clone(), response.args[1].value.children().pop()?.clone()),
            _ => given,
        };
        Some(Stub::new(allowed, first(response.receiver.as_ref()?)?.text()?, answer))
    }
}

/// The object, with one of its methods stubbed. `name` is what the block calls it.
pub fn stubbed(object: Expr, name: &str, method: &str, answer: Expr) -> Expr {
    // It would hide RSpec's own, and read as a stub of what is described.
    let name = if name == "subject" && !answer.mentions(name) { "collaborator" } else { name };
    let body = vec![Stub::new(Expr::name(name), method, answer).statement()];
    object.send("tap", []).with_block(Block { params: vec![name.to_owned()], body })
}

/// The answer that calls the block.
pub fn yielding(values: Vec<Expr>, result: Option<Expr>) -> Expr {
    result.into_iter().fold(Expr::function("yield", values), |it, result| it.send(RETURNING, [result]))
}

/// The answer that runs the block with the stub's own arguments. `made` gets the block's result, and gives the stub's.
pub fn running(made: impl FnOnce(Expr) -> Expr) -> Expr {
    Expr::function(RUNNING, [made(Expr::Raw(format!("{}.call({})", &HANDED[1][1..], HANDED[0])))])
}

/// The answer that calls the stub's last argument, or what that holds under a key.
pub fn calling_handler(key: Option<&str>, values: Vec<Expr>) -> Expr {
    let last = Expr::name(&HANDED[0][1..]).send("last", []);
    let handler = key.into_iter().fold(last, |options, key| options.send("[]", [Expr::sym(key)]));
    Expr::function(RUNNING, [handler.send("call", values)])
}

/// `raise(Error, 'text')`, as RuboCop would have it.
pub fn raising(error: &Expr) -> Expr {
    match error.call().filter(|made| made.name == "new" && made.args.len() < 2) {
        Some(made) => {
            let class = made.receiver.iter().cloned().map(Arg::positional);
            Call::new(None, "raise", class.chain(made.args.clone()).collect()).into()
        }
        None => Expr::function("raise", [error.clone()]),
    }
}

pub fn in_turn(first: Expr, rest: Expr) -> Expr {
    Expr::function(IN_TURN, [first, rest])
}

/// The answer of a writer.
pub fn measuring() -> Expr {
    Expr::function(MEASURING, [])
}

/// A part of a stub's answer that gets a `let`, so that a spec can say what it was sent.
pub fn named(name: &str, object: Expr) -> Expr {
    Expr::function(NAMED, [Expr::sym(name), object])
}

/// The name and the object that `named` was given.
pub fn as_named(expr: &Expr) -> Option<(&str, &Expr)> {
    match &expr.call().filter(|call| call.name == NAMED && call.receiver.is_none())?.args[..] {
        [name, object] => Some((name.value.text()?, &object.value)),
        _ => None,
    }
}

/// The object that stubs were put on.
pub fn untapped(object: &Expr) -> &Expr {
    object.call().filter(|call| call.name == "tap").and_then(|call| call.receiver.as_ref()).map_or(object, untapped)
}
