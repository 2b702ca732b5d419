//! The syntax tree. It keeps the constructs that we reason about; the rest are `Kind::Other`.

use std::sync::Arc;

/// A piece of syntax and its byte range.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Bytes that are not UTF-8 are replaced.
    Str(String),
    Sym(String),
    Regex(Regex),
    /// A string with interpolation: its parts.
    Template(Vec<Node>),
    /// A regular expression with interpolation: its parts and flags.
    RegexTemplate(Vec<Node>, String),
    Array(Vec<Node>),
    /// Holds `Pair` and `Splat` nodes. Keyword arguments are a hash too.
    Hash(Vec<Node>),
    Pair(Box<Node>, Box<Node>),
    Splat(Option<Box<Node>>),
    Range {
        low: Option<Box<Node>>,
        high: Option<Box<Node>>,
        exclusive: bool,
    },
    SelfRef,
    /// A constant path as written: `A::B`, `::A`.
    Const(String),
    /// A variable, with its sigil: `a`, `@a`, `@@a`, `$a`.
    Var(String),
    /// `operator` is empty for `=`, else `||`, `&&`, `+` and so on.
    Assign {
        target: Box<Node>,
        operator: String,
        value: Box<Node>,
    },
    Destructure {
        targets: Vec<Node>,
        value: Box<Node>,
    },
    Call(Box<Call>),
    Super {
        args: Option<Vec<Node>>,
        block: Option<Box<Node>>,
    },
    Yield(Vec<Node>),
    /// A block or a lambda.
    Block {
        params: Vec<Param>,
        body: Option<Box<Node>>,
    },
    BlockPass(Option<Box<Node>>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    /// `unless` too, with its arms swapped.
    If {
        test: Box<Node>,
        then: Option<Box<Node>>,
        otherwise: Option<Box<Node>>,
    },
    Case(Box<Case>),
    Loop {
        test: Box<Node>,
        body: Option<Box<Node>>,
    },
    /// Statements, or parentheses around them.
    Seq(Vec<Node>),
    Begin(Box<Begin>),
    Return(Vec<Node>),
    /// `next`, `break`, `redo` or `retry`.
    Jump(Vec<Node>),
    Defined(Box<Node>),
    FlipFlop(Vec<Node>),
    /// The pattern of an `in` arm.
    Pattern(Box<Pattern>),
    Def(Arc<Def>),
    Class {
        path: String,
        superclass: Option<Box<Node>>,
        body: Option<Box<Node>>,
        is_module: bool,
    },
    /// `class << of`.
    Singleton {
        of: Box<Node>,
        body: Option<Box<Node>>,
    },
    Other(Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Regex {
    pub source: String,
    pub flags: String,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub receiver: Option<Node>,
    pub name: String,
    pub args: Vec<Node>,
    /// A `Block` or a `BlockPass`.
    pub block: Option<Node>,
    /// Written with `&.`.
    pub safe: bool,
    /// Written with `.`, `&.` or `::`, which an operator is not.
    pub dotted: bool,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub subject: Option<Node>,
    pub arms: Vec<Arm>,
    pub otherwise: Option<Arm>,
    /// Where the `end` keyword starts.
    pub end_keyword: u32,
}

/// A `when`, `in`, `else` or `rescue` clause.
#[derive(Clone, Debug)]
pub struct Arm {
    pub tests: Vec<Node>,
    /// The local variable that a `rescue` gives its error to.
    pub error: Option<String>,
    pub body: Option<Node>,
    /// Where the clause's head ends, `then` included.
    pub head_end: u32,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Begin {
    pub body: Option<Node>,
    pub rescues: Vec<Arm>,
    /// The `else` and `ensure` bodies.
    pub after: Vec<Node>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// Matched with `===`.
    Value(Node),
    Binding(String),
    Pin(Node),
    Array {
        items: Vec<Pattern>,
        rest: bool,
    },
    Hash(Vec<(String, Pattern)>),
    Either(Vec<Pattern>),
    Named(Box<Pattern>, String),
    Guarded {
        pattern: Box<Pattern>,
        guard: Node,
    },
}

#[derive(Clone, Debug)]
pub struct Def {
    pub name: String,
    pub receiver: Option<Node>,
    pub params: Vec<Param>,
    pub body: Option<Node>,
    /// Where the name and parameters end.
    pub head_end: u32,
    pub endless: bool,
}

#[derive(Clone, Debug)]
pub struct Param {
    /// Empty for an anonymous or destructured parameter.
    pub name: String,
    pub kind: ParamKind,
    pub default: Option<Node>,
    /// What a destructured one is taken apart into, up to any splat.
    pub parts: Vec<Param>,
}

impl Param {
    pub fn new(name: &str, kind: ParamKind) -> Self {
        Self { name: name.to_owned(), kind, default: None, parts: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Positional,
    Rest,
    Keyword,
    KeywordRest,
    Block,
    /// `...`
    Forward,
}

impl Node {
    /// The nodes directly inside this one. Patterns are opaque.
    pub fn children(&self) -> Vec<&Node> {
        let mut children = Vec::new();
        self.each_child(&mut |child| children.push(child));
        children
    }

    fn each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Node)) {
        fn boxed(node: &Option<Box<Node>>) -> impl Iterator<Item = &Node> {
            node.as_deref().into_iter()
        }
        fn arm(arm: &Arm) -> impl Iterator<Item = &Node> {
            arm.tests.iter().chain(&arm.body)
        }
        match &self.kind {
            Kind::Template(nodes)
            | Kind::RegexTemplate(nodes, _)
            | Kind::Array(nodes)
            | Kind::Hash(nodes)
            | Kind::Yield(nodes)
            | Kind::Seq(nodes)
            | Kind::Return(nodes)
            | Kind::Jump(nodes)
            | Kind::FlipFlop(nodes)
            | Kind::Other(nodes) => nodes.iter().for_each(visit),
            Kind::Pair(a, b) | Kind::And(a, b) | Kind::Or(a, b) => [&**a, b].into_iter().for_each(visit),
            Kind::Splat(node) | Kind::BlockPass(node) | Kind::Block { body: node, .. } => boxed(node).for_each(visit),
            Kind::Range { low, high, .. } => boxed(low).chain(boxed(high)).for_each(visit),
            Kind::Assign { target, value, .. } => [&**target, value].into_iter().for_each(visit),
            Kind::Destructure { targets, value } => targets.iter().chain([&**value]).for_each(visit),
            Kind::Call(call) => call.receiver.iter().chain(&call.args).chain(&call.block).for_each(visit),
            Kind::Super { args, block } => args.iter().flatten().chain(boxed(block)).for_each(visit),
            Kind::If { test, then, otherwise } => {
                [&**test].into_iter().chain(boxed(then)).chain(boxed(otherwise)).for_each(visit)
            }
            Kind::Case(case) => {
                case.subject.iter().chain(case.arms.iter().chain(&case.otherwise).flat_map(arm)).for_each(visit)
            }
            Kind::Loop { test: head, body } | Kind::Singleton { of: head, body } => {
                [&**head].into_iter().chain(boxed(body)).for_each(visit)
            }
            Kind::Begin(begin) => {
                begin.body.iter().chain(begin.rescues.iter().flat_map(arm)).chain(&begin.after).for_each(visit)
            }
            Kind::Defined(node) => visit(node),
            Kind::Def(def) => def.body.iter().for_each(visit),
            Kind::Class { superclass, body, .. } => boxed(superclass).chain(boxed(body)).for_each(visit),
            _ => {}
        }
    }

    /// Visits this node and everything inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.each_child(&mut |child| child.walk(visit));
    }

    /// Whether this node or one inside it passes the test.
    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let mut is_found = test(self);
        self.each_child(&mut |child| is_found = is_found || child.any(test));
        is_found
    }

    /// The node inside any parentheses.
    pub fn bare(&self) -> &Node {
        match &self.kind {
            Kind::Seq(nodes) if nodes.len() == 1 => nodes[0].bare(),
            _ => self,
        }
    }

    /// The statements of a body.
    pub fn statements(&self) -> &[Node] {
        match &self.bare().kind {
            Kind::Seq(nodes) => nodes,
            _ => std::slice::from_ref(self.bare()),
        }
    }

    /// Whether a body ends by raising, or by ending the process.
    pub fn raises(&self) -> bool {
        self.statements().last().and_then(Node::call).is_some_and(|call| {
            call.receiver.is_none() && matches!(call.name.as_str(), "raise" | "fail" | "abort" | "exit" | "throw")
        })
    }

    /// Whether a body ends by leaving its method or its block.
    pub fn leaves(&self) -> bool {
        let jumps = |last: &Node| matches!(last.kind, Kind::Return(_) | Kind::Jump(_));
        self.raises() || self.statements().last().is_some_and(jumps)
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.bare().kind {
            Kind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The text of a string or symbol literal.
    pub fn text(&self) -> Option<&str> {
        match &self.bare().kind {
            Kind::Str(text) | Kind::Sym(text) => Some(text),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&str> {
        match &self.bare().kind {
            Kind::Var(name) => Some(name),
            _ => None,
        }
    }

    /// `$?`, by any of its names.
    pub fn is_last_status(&self) -> bool {
        let is_process =
            |holder: &Node| holder.constant().is_some_and(|path| path.trim_start_matches("::") == "Process");
        let asks = |call: &Call| call.name == "last_status" && call.receiver.as_ref().is_some_and(is_process);
        matches!(self.variable(), Some("$?" | "$CHILD_STATUS")) || self.call().is_some_and(asks)
    }

    pub fn constant(&self) -> Option<&str> {
        match &self.bare().kind {
            Kind::Const(path) => Some(path),
            _ => None,
        }
    }
}

impl Call {
    /// Sent to `self`, written or not.
    /// The class or module in `klass < Base`. A constant that holds a number is written in capitals.
    pub fn ancestor_asked(&self) -> Option<&str> {
        let [ancestor] = &self.args[..] else { return None };
        let is_class = |path: &&str| crate::english::base_name(path).contains(char::is_lowercase);
        ancestor.constant().filter(is_class).filter(|_| matches!(self.name.as_str(), "<" | "<="))
    }

    pub fn is_on_self(&self) -> bool {
        self.receiver.as_ref().is_none_or(|receiver| matches!(receiver.kind, Kind::SelfRef))
    }

    /// Whether its name says that it gives one thing that it looks for, or nil.
    pub fn is_finder(&self) -> bool {
        matches!(self.name.split('_').next(), Some("find" | "detect" | "lookup"))
            && !self.name.ends_with(['!', '?'])
            && !matches!(self.name.as_str(), "find_all" | "find_each" | "find_index")
    }

    /// The parameters and body of a literal block.
    pub fn literal_block(&self) -> Option<(&[Param], Option<&Node>)> {
        match &self.block.as_ref()?.kind {
            Kind::Block { params, body } => Some((params, body.as_deref())),
            _ => None,
        }
    }
}

/// Whether Ruby keeps the word for itself, so that no variable can have it for a name.
pub fn is_reserved(name: &str) -> bool {
    const RESERVED: &str = "alias and begin break case class def defined? do else elsif end ensure false for if in module next nil \
        not or redo rescue retry return self super then true undef unless until when while yield";
    RESERVED.split_whitespace().any(|word| word == name)
}
