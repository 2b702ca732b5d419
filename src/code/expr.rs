//! The expression tree.

pub use crate::ruby::Regex;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Expr {
    Nil,
    Bool(bool),
    Int(i64),
    /// The bits of a finite float.
    Float(u64),
    Str(String),
    /// A string literal with code in it. Each part that is no `Str` is interpolated.
    Template(Vec<Expr>),
    /// A string literal whose bytes are not UTF-8.
    Bytes(Vec<u8>),
    Sym(String),
    Regex(Regex),
    Array(Vec<Expr>),
    Hash(Vec<(Expr, Expr)>),
    /// An open end is `Nil`.
    Range {
        low: Box<Expr>,
        high: Box<Expr>,
        exclusive: bool,
    },
    Const(String),
    /// A `let` or a local variable.
    Name(String),
    /// Source that is printed as it is: ours, or a rule's. Never data.
    Raw(String),
    Call(Box<Call>),
    Lambda(Block),
    Assign(String, Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Call {
    pub receiver: Option<Expr>,
    pub name: String,
    pub args: Vec<Arg>,
    pub block: Option<Block>,
    /// Printed without parentheses, as `to` is.
    pub command: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Arg {
    /// The parameter that it fills, if that is known.
    pub name: String,
    pub pass: Pass,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pass {
    Positional,
    /// An array, spread over a rest parameter.
    Splat,
    Keyword,
    /// A hash, spread as keywords.
    KeywordSplat,
    Block,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block {
    pub params: Vec<String>,
    pub body: Vec<Expr>,
}

impl Arg {
    pub fn positional(value: Expr) -> Self {
        Self { name: String::new(), pass: Pass::Positional, value }
    }

    pub fn keyword(name: &str, value: Expr) -> Self {
        Self { name: name.to_owned(), pass: Pass::Keyword, value }
    }
}

impl Block {
    pub fn of(value: Expr) -> Self {
        Self { params: Vec::new(), body: vec![value] }
    }
}

impl Call {
    /// Whether it is sent to `Time`, `Date` or `DateTime`.
    pub fn is_to_calendar(&self) -> bool {
        matches!(&self.receiver, Some(Expr::Const(class)) if ["Time", "Date", "DateTime"].contains(&class.as_str()))
    }

    /// Whether it makes one of RSpec's verifying doubles. A project's own `read_double` does not.
    pub fn is_double(&self) -> bool {
        self.receiver.is_none() && ["instance_double", "class_double"].contains(&&*self.name) && !self.args.is_empty()
    }

    pub fn new(receiver: Option<Expr>, name: &str, args: Vec<Arg>) -> Self {
        Self { receiver, name: name.to_owned(), args, block: None, command: false }
    }
}

impl From<Call> for Expr {
    fn from(call: Call) -> Self {
        Expr::Call(Box::new(call))
    }
}

impl Expr {
    pub fn str(text: &str) -> Self {
        Expr::Str(text.to_owned())
    }

    pub fn binary(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes).send("b", [])
    }

    pub fn sym(text: &str) -> Self {
        Expr::Sym(text.to_owned())
    }

    pub fn name(name: &str) -> Self {
        Expr::Name(name.to_owned())
    }

    pub fn constant(path: &str) -> Self {
        Expr::Const(path.to_owned())
    }

    pub fn float(value: f64) -> Self {
        match value {
            _ if value.is_nan() => Expr::constant("Float::NAN"),
            f64::INFINITY => Expr::constant("Float::INFINITY"),
            f64::NEG_INFINITY => Expr::constant("Float::INFINITY").send("-@", []),
            _ => Expr::Float(value.to_bits()),
        }
    }

    /// A constant and the readers after it, such as `Shop.config`. A reader may take a symbol.
    pub fn chain(source: &str) -> Self {
        let mut names = source.split('.');
        let constant = Expr::constant(names.next().unwrap_or_default());
        names.fold(constant, |holder, reader| match reader.trim_end_matches(')').split_once("(:") {
            Some((reader, key)) => holder.send(reader, [Expr::sym(key)]),
            None => holder.send(reader, []),
        })
    }

    /// What a clock gives where a spec has no reason to set another time.
    pub fn usual_moment(class: &str, reader: &str) -> Option<Self> {
        match (class, reader) {
            ("Time", "now") => Some(Expr::constant(class).send("local", [2024, 5, 15, 12].map(Expr::Int))),
            ("DateTime", "now") => Some(Expr::constant(class).send("new", [2024, 5, 15, 12].map(Expr::Int))),
            ("Date", "today") => Some(Expr::constant(class).send("new", [2024, 5, 15].map(Expr::Int))),
            _ => None,
        }
    }

    /// The floats that have no literal.
    pub fn extremes() -> [Self; 3] {
        [f64::INFINITY, f64::NAN, f64::NEG_INFINITY].map(Self::float)
    }

    /// `name(args)`, with no receiver.
    pub fn function(name: &str, args: impl IntoIterator<Item = Expr>) -> Self {
        Call::new(None, name, args.into_iter().map(Arg::positional).collect()).into()
    }

    /// `self.name(args)`.
    pub fn send(self, name: &str, args: impl IntoIterator<Item = Expr>) -> Self {
        Call::new(Some(self), name, args.into_iter().map(Arg::positional).collect()).into()
    }

    /// `self.name arg`.
    pub fn command(self, name: &str, arg: Expr) -> Self {
        Call { command: true, ..Call::new(Some(self), name, vec![Arg::positional(arg)]) }.into()
    }

    /// The same call, given a block.
    pub fn with_block(mut self, block: Block) -> Self {
        if let Expr::Call(call) = &mut self {
            call.block = Some(block);
        }
        self
    }

    pub fn call(&self) -> Option<&Call> {
        match self {
            Expr::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The text of a string or a symbol.
    pub fn text(&self) -> Option<&str> {
        match self {
            Expr::Str(text) | Expr::Sym(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Expr::Int(value) => Some(*value as f64),
            Expr::Float(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Expr::Nil | Expr::Bool(_) | Expr::Int(_) | Expr::Float(_) | Expr::Str(_) | Expr::Sym(_))
    }

    /// The expressions directly inside this one. A hash gives keys and values in turn.
    pub fn children(&self) -> Vec<&Expr> {
        let mut children = Vec::new();
        self.each_child(&mut |child| children.push(child));
        children
    }

    fn each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Expr::Array(items) | Expr::Template(items) => items.iter().for_each(visit),
            Expr::Hash(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).for_each(visit),
            Expr::Range { low, high, .. } => [&**low, high].into_iter().for_each(visit),
            Expr::Call(call) => {
                let body = call.block.iter().flat_map(|block| &block.body);
                call.receiver.iter().chain(call.args.iter().map(|arg| &arg.value)).chain(body).for_each(visit)
            }
            Expr::Lambda(block) => block.body.iter().for_each(visit),
            Expr::Assign(_, value) => visit(value),
            _ => {}
        }
    }

    /// In the order of `children`.
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Expr::Array(items) | Expr::Template(items) => items.iter_mut().collect(),
            Expr::Hash(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).collect(),
            Expr::Range { low, high, .. } => vec![low, high],
            Expr::Call(call) => {
                let Call { receiver, args, block, .. } = &mut **call;
                let body = block.iter_mut().flat_map(|block| &mut block.body);
                receiver.iter_mut().chain(args.iter_mut().map(|arg| &mut arg.value)).chain(body).collect()
            }
            Expr::Lambda(block) => block.body.iter_mut().collect(),
            Expr::Assign(_, value) => vec![value],
            _ => Vec::new(),
        }
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.each_child(&mut |child| child.walk(visit));
    }

    /// Edits this expression and everything inside it, children first.
    pub fn rewrite(&mut self, edit: &mut impl FnMut(&mut Expr)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(edit));
        edit(self);
    }

    pub fn each_name(&mut self, visit: &mut impl FnMut(&mut String)) {
        self.rewrite(&mut |part| {
            if let Expr::Name(name) = part {
                visit(name)
            }
        });
    }

    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        let mut is_found = test(self);
        self.each_child(&mut |child| is_found = is_found || child.any(test));
        is_found
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.any(&|expr| matches!(expr, Expr::Name(found) if found == name))
    }
}
