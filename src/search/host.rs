//! A class with no name, which gives a mixin something to be mixed into, and a class macro something to change.

use crate::code::{Arg, Block, Call, Expr};

const DEFINING: &str = "define_method";
const ACCESSOR: &str = "attr_accessor";
const WRITER: &str = "attr_writer";
const DEFINING_ON_CLASS: &str = "define_singleton_method";
const SETTING: &str = "const_set";
const OPENING: &str = "public_class_method";
/// How a method of a host names its block.
const BLOCK: &str = "block";

/// `Class.new(base) { body }`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Host {
    pub base: Option<String>,
    pub body: Vec<Expr>,
}

impl Host {
    pub fn below(base: &str) -> Self {
        Self { base: Some(base.to_owned()), body: Vec::new() }
    }

    /// A subclass whose `new` is public.
    pub fn opening(base: &str) -> Self {
        Self::below(base).declaring(OPENING, "new")
    }

    /// The class that it is an `opening` of.
    pub fn opened_class(&self) -> Option<Expr> {
        self.base.as_deref().filter(|base| *self == Self::opening(base)).map(Expr::constant)
    }

    /// The host that an expression defines. A `Struct` with a body counts as one with no base.
    pub fn of(class: &Expr) -> Option<Self> {
        let call = class.call().filter(|call| call.name == "new")?;
        let mut body = call.block.as_ref().map(|block| block.body.clone());
        if let Some(lines) = &mut body
            && let Some(at) = lines.iter().position(|line| !is_class_method(line)).filter(|at| is_mixing(&lines[*at]))
        {
            lines[..=at].rotate_right(1);
        }
        match (&call.receiver, call.args.first().map(|arg| &arg.value)) {
            (Some(Expr::Const(name)), Some(Expr::Const(base))) if name == "Class" => {
                Some(Self { base: Some(base.clone()), body: body.unwrap_or_default() })
            }
            (Some(Expr::Const(name)), _) if name == "Class" || name == "Struct" => {
                Some(Self { base: None, body: body? })
            }
            _ => None,
        }
    }

    /// The same, unless it is a `Struct`, which `definition` could not write back.
    pub fn of_class(class: &Expr) -> Option<Self> {
        (class.call()?.receiver == Some(Expr::constant("Class"))).then(|| Self::of(class))?
    }

    /// The host to add lines to. A class that has a name gets a subclass.
    pub fn for_changing(class: &Expr) -> Option<Self> {
        if let Expr::Const(name) = class { Some(Self::below(name)) } else { Self::of_class(class) }
    }

    /// The host that an expression defines or makes an instance of.
    pub fn behind(value: &Expr) -> Option<Self> {
        Self::of(value).or_else(|| Self::of(value.call().filter(|call| Self::is_maker(&call.name))?.receiver.as_ref()?))
    }

    /// A subclass of a constant or of a host, which adds nothing.
    pub fn heir_of(class: &Expr) -> Expr {
        Expr::constant("Class").send("new", [class.clone()])
    }

    /// The host that an expression is the heir of.
    pub fn parent_of(class: &Expr) -> Option<&Expr> {
        let parent = &class.call()?.args.first()?.value;
        (Self::of(parent).is_some() && *class == Self::heir_of(parent)).then_some(parent)
    }

    /// Whether an expression defines a host, or the heir of one.
    pub fn is_defined_by(class: &Expr) -> bool {
        Self::of(class).is_some() || Self::parent_of(class).is_some()
    }

    /// A subclass of a `Singleton` has an instance of its own.
    pub fn is_maker(message: &str) -> bool {
        matches!(message, "new" | "new!" | "instance")
    }

    /// The first module that it takes in.
    pub fn mixin(&self) -> Option<&str> {
        match &self.body.first().filter(|line| is_mixing(line))?.call()?.args.first()?.value {
            Expr::Const(module) => Some(module),
            _ => None,
        }
    }

    /// The same with a method that its declarations may speak of, and so before them.
    pub fn with_method(&self, name: &str, takes_arguments: bool, answer: Expr) -> Self {
        self.defining(DEFINING, name, takes_arguments, answer)
    }

    pub fn with_class_method(&self, name: &str, answer: Expr) -> Self {
        self.defining(DEFINING_ON_CLASS, name, true, answer)
    }

    pub fn with_private_method(&self, name: &str, answer: Expr) -> Self {
        self.with_method(name, false, answer).declaring("private", name)
    }

    /// A constant that is assigned in the block would belong to the top level.
    pub fn with_constant(&self, name: &str, value: Expr) -> Self {
        self.with_line(Expr::function(SETTING, [Expr::sym(name), value]))
    }

    /// The name of the constant that a line of a host sets.
    pub fn constant_in(line: &Call) -> Option<&str> {
        line.args.first().filter(|_| line.name == SETTING)?.value.text()
    }

    pub fn with_writer(&self, name: &str) -> Self {
        self.declaring(WRITER, name)
    }

    /// The same with a writer, and with its reader unless there is a method of that name.
    pub fn with_attribute(&self, name: &str) -> Self {
        let has_reader = self.instance_methods().any(|(own, ..)| own == name);
        self.declaring(if has_reader { WRITER } else { ACCESSOR }, name)
    }

    /// The same with a class method that answers what the set-up has given the class.
    pub fn with_kept_class_answer(&self, name: &str) -> Self {
        let mut host = self.with_class_method(name, Expr::Raw(format!("@{name}")));
        let writer = Call::new(Some(Expr::name("singleton_class")), WRITER, vec![Arg::positional(Expr::sym(name))]);
        let line = Call { command: true, ..writer }.into();
        host.body.extend((!host.body.contains(&line)).then_some(line));
        host
    }

    /// The same with a method that answers what the set-up has given it.
    pub fn with_kept_answer(&self, name: &str, takes_arguments: bool) -> Self {
        if takes_arguments {
            return self.with_method(name, true, Expr::Raw(format!("@{name}"))).with_writer(name);
        }
        let mut host = self.declaring(ACCESSOR, name);
        host.body.retain(|line| Self::method_in(line).is_none_or(|(own, _)| own != name));
        host
    }

    /// The same with a method that yields what the set-up has given it.
    pub fn with_kept_yield(&self, name: &str, takes_arguments: bool, value: &str) -> Self {
        self.with_method(name, takes_arguments, Self::yielding(vec![Expr::Raw(format!("@{value}"))])).with_writer(value)
    }

    /// Whether a line of a host only lets the set-up build it, or give a variable its value.
    pub fn is_for_set_up(line: &Call) -> bool {
        [WRITER, ACCESSOR, OPENING].contains(&line.name.as_str())
    }

    /// Each with whether it takes arguments, and its answer.
    pub fn instance_methods(&self) -> impl Iterator<Item = (&str, bool, &Expr)> {
        self.body.iter().filter_map(|line| {
            let block = line.call().filter(|call| call.name == DEFINING)?.block.as_ref()?;
            Self::method_in(line)
                .map(|(name, answer)| (name, block.params.iter().any(|it| !it.starts_with('&')), answer))
        })
    }

    /// Each with its answer.
    pub fn class_methods(&self) -> impl Iterator<Item = (&str, &Expr)> {
        self.body.iter().filter(|line| is_class_method(line)).filter_map(Self::method_in)
    }

    fn declaring(&self, verb: &str, name: &str) -> Self {
        self.with_line(Call { command: true, ..Call::new(None, verb, vec![Arg::positional(Expr::sym(name))]) }.into())
    }

    fn with_line(&self, line: Expr) -> Self {
        let lacking = (!self.body.contains(&line)).then_some(line);
        Self { body: self.body.iter().cloned().chain(lacking).collect(), ..self.clone() }
    }

    fn defining(&self, verb: &str, name: &str, takes_arguments: bool, answer: Expr) -> Self {
        let (mut host, method) = (self.clone(), Expr::function(verb, [Expr::sym(name)]));
        let params = [takes_arguments.then(|| "*".to_owned()), Self::yielded_by(&answer).map(|_| format!("&{BLOCK}"))];
        let block = Block { params: params.into_iter().flatten().collect(), body: vec![answer] };
        host.body.retain(|line| Self::method_in(line).is_none_or(|(own, _)| own != name));
        host.body.insert(usize::from(self.mixin().is_some()), method.with_block(block));
        host
    }

    /// The answer of a method that runs its block.
    pub fn yielding(values: Vec<Expr>) -> Expr {
        Expr::name(BLOCK).send("call", values)
    }

    /// What such an answer gives the block.
    pub fn yielded_by(answer: &Expr) -> Option<&[Arg]> {
        answer.call().filter(|call| call.receiver == Some(Expr::name(BLOCK))).map(|call| &call.args[..])
    }

    /// The name and the answer of the method that a line of a host defines.
    pub fn method_in(line: &Expr) -> Option<(&str, &Expr)> {
        let call = line.call().filter(|call| [DEFINING, DEFINING_ON_CLASS].contains(&call.name.as_str()))?;
        call.args.first()?.value.text().zip(call.block.as_ref()?.body.first())
    }

    /// Its class methods come first, as a mixin's hook may call them.
    pub fn definition(&self) -> Expr {
        let class = Expr::constant("Class").send("new", self.base.iter().map(|base| Expr::constant(base)));
        let mut body = self.body.clone();
        body.sort_by_key(|line| !is_class_method(line));
        if body.is_empty() { class } else { class.with_block(Block { params: Vec::new(), body }) }
    }
}

fn is_mixing(line: &Expr) -> bool {
    line.call().is_some_and(|call| matches!(call.name.as_str(), "include" | "extend" | "prepend"))
}

fn is_class_method(line: &Expr) -> bool {
    line.call().is_some_and(|call| call.name == DEFINING_ON_CLASS)
}
