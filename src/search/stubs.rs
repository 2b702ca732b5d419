//! A stub as RSpec states it, which is also how the agent takes it.

use super::program::Stub;
use crate::code::{Block, Expr};

const NAMED: &str = "named";

/// What a stub does when it is called.
pub enum Answer {
    Returns(Expr),
    Raises(Expr),
    Yields(Expr),
}

impl Answer {
    /// `raise` and `yield` stand for themselves, in a rule's Ruby too.
    fn of(answer: &Expr) -> Self {
        match answer {
            Expr::Call(call) if call.name == "raise" => Self::Raises(call.args[0].value.clone()),
            Expr::Call(call) if call.name == "yield" => Self::Yields(call.args[0].value.clone()),
            Expr::Raw(source) => {
                let raised = source.strip_prefix("raise ").or_else(|| source.strip_prefix("raise(")?.strip_suffix(')'));
                raised.map_or_else(|| Self::Returns(answer.clone()), |error| Self::Raises(Expr::Raw(error.into())))
            }
            _ => Self::Returns(answer.clone()),
        }
    }
}

impl Stub {
    pub fn is_on_terminal(&self) -> bool {
        matches!(self.name.as_str(), "tty?" | "isatty") && matches!(self.target, Expr::Raw(_))
    }

    /// The answer to one of a reply's questions about terminals.
    pub fn on_terminal((stream, question): (&str, &str), is_terminal: bool) -> Self {
        Self::new(Expr::Raw(stream.into()), question, Expr::Bool(is_terminal))
    }

    pub fn new(target: Expr, name: &str, answer: Expr) -> Self {
        Self { target, name: name.to_owned(), answer }
    }

    pub fn does(&self) -> Answer {
        Answer::of(&self.answer)
    }

    pub fn statement(&self) -> Expr {
        let message = Expr::function("receive", [Expr::sym(&self.name)]);
        let message = match self.does() {
            Answer::Returns(Expr::Nil) => message,
            Answer::Returns(value) => message.send("and_return", [value]),
            Answer::Raises(error) => message.send("and_raise", [error]),
            Answer::Yields(value) => message.send("and_yield", [value]),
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
        let (response, given) = (message.call()?, first(&message)?);
        let answer = match response.name.as_str() {
            "receive" => return Some(Stub::new(allowed, given.text()?, Expr::Nil)),
            "and_raise" => Expr::function("raise", [given]),
            _ => given,
        };
        Some(Stub::new(allowed, first(response.receiver.as_ref()?)?.text()?, answer))
    }
}

/// The object, with one of its methods stubbed. `name` is what the block calls it.
pub fn stubbed(object: Expr, name: &str, method: &str, answer: Expr) -> Expr {
    let body = vec![Stub::new(Expr::name(name), method, answer).statement()];
    object.send("tap", []).with_block(Block { params: vec![name.to_owned()], body })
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
