//! A spec file as a tree.

use crate::code::{Block, Expr};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    /// The arguments of `require`.
    pub requires: Vec<String>,
    /// The arguments of `require_relative`.
    pub relative_requires: Vec<String>,
    pub groups: Vec<Group>,
    /// The class in whose group the others are printed, where a spec may have only one at the top.
    pub main_class: Option<String>,
}

/// A `describe`, a `context` or a `shared_examples`.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub head: Head,
    pub setup: Vec<Setup>,
    pub examples: Vec<Example>,
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    /// `RSpec.describe`, with a constant or a string, and any `type:`.
    Top(Expr, Option<String>),
    /// Another class, inside the top-level group.
    Class(Expr),
    Describe(String),
    Context(String),
    SharedExamples(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Setup {
    Subject {
        name: String,
        value: Expr,
    },
    Let {
        name: String,
        value: Expr,
    },
    /// `before`, `after` or `around`.
    Hook {
        name: &'static str,
        block: Block,
    },
    /// A line as it is: a skeleton's placeholder.
    Line(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Example {
    /// With no body, it is pending.
    It {
        text: String,
        body: Vec<Expr>,
    },
    BehavesLike(String),
}

impl Group {
    pub fn new(head: Head) -> Self {
        Self { head, setup: Vec::new(), examples: Vec::new(), groups: Vec::new() }
    }
}
