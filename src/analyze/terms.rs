//! What a reader would call an expression, if it traces back to a parameter, a reader or a collaborator.

use super::models;
use crate::english::{self, words};
use crate::metadata::Setup;
use crate::ruby::{Call, Index, Kind, MethodDef, Node};
use crate::rules::Stub;
use std::collections::HashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    pub words: String,
    /// The parameter that it is, exactly.
    pub parameter: Option<String>,
    pub setup: Setup,
    /// The class of the service whose answer it is.
    pub service: Option<String>,
    pub steps: usize,
    /// It is what a hash has under a key, so it is one thing whatever the key is called.
    pub is_entry: bool,
    /// It is an attribute whose states its model declares.
    pub is_state: bool,
    /// It is what a look-up has found, if anything.
    pub is_sought: bool,
    /// It is a sum, a difference or a product.
    pub is_worked_out: bool,
}

impl Term {
    pub fn named(words: String) -> Self {
        Self { words, ..Self::default() }
    }

    fn derive(&self, words: String) -> Option<Self> {
        (self.steps < 2).then(|| Self {
            words,
            parameter: None,
            steps: self.steps + 1,
            is_state: false,
            is_sought: false,
            ..self.clone()
        })
    }

    pub fn is_plural(&self) -> bool {
        english::is_plural(&self.words)
            && !self.words.contains(" of ")
            && !self.is_entry
            && !self.is_state
            && !self.is_worked_out
    }

    /// One of its elements.
    pub fn element(&self, name: &str) -> Self {
        let is_terse = name.len() < 3 || name.starts_with('_');
        let noun = match (is_terse, self.is_plural()) {
            (false, _) => words(name),
            (true, true) => english::singular(&self.words),
            (true, false) => format!("item of {}", self.words),
        };
        Self { words: english::with_article(&noun), parameter: None, steps: 0, ..self.clone() }
    }
}

/// The variables of one method, as far as they have been read.
#[derive(Clone)]
pub struct Scope<'a> {
    pub index: &'a Index,
    pub stubs: &'a [Stub],
    pub method: &'a MethodDef,
    /// `None` for a variable that holds something derived, which has no name that a reader would know.
    pub variables: HashMap<String, Option<Term>>,
    /// The attributes that hold a state.
    states: Vec<&'a str>,
}

const CONVERSIONS: [&str; 14] = [
    "to_s", "to_str", "to_sym", "to_i", "to_f", "to_a", "to_d", "to_h", "dup", "clone", "freeze", "downcase", "upcase",
    "strip",
];

impl<'a> Scope<'a> {
    pub fn new(index: &'a Index, stubs: &'a [Stub], method: &'a MethodDef) -> Self {
        let term = |name: &str| Term {
            parameter: Some(name.to_owned()),
            setup: models::parameter_setup(index, name),
            ..Term::named(spelled_out(name))
        };
        let variables = method.def.params.iter().map(|param| (param.name.clone(), Some(term(&param.name)))).collect();
        let states = super::states::declared(index, &method.owner).into_iter().map(|(name, _)| name).collect();
        Self { index, stubs, method, variables, states }
    }

    /// Calls each variable that nothing has assigned by its name.
    pub fn name_unknown_variables(&mut self, body: &Node) {
        body.walk(&mut |node| {
            if let Some(name) = node.variable() {
                self.variables.entry(name.to_owned()).or_insert_with(|| Some(Term::named(spelled_out(name))));
            }
        });
    }

    /// The object that the method belongs to.
    pub fn itself(&self) -> Term {
        Term {
            setup: models::reader_setup(self.index, self.method, ""),
            ..Term::named(if self.index.classes.get(&self.method.owner).is_some_and(|class| class.is_module) {
                "it".into()
            } else {
                english::class_noun(&self.method.owner)
            })
        }
    }

    pub fn assign(&mut self, name: &str, operator: &str, value: &Node) {
        let refines_itself = value.any(&|node| node.variable() == Some(name));
        let is_number = matches!(operator, "+" | "-" | "*" | "/" | "%");
        if is_number || operator.is_empty() && !(refines_itself && self.term(value).is_none() && !is_arithmetic(value))
        {
            self.variables.insert(name.to_owned(), self.assigned(name, value).filter(|_| !is_number));
        }
    }

    /// What has no short name of its own goes by the variable that holds it, if that says something and never changes.
    fn assigned(&self, name: &str, value: &Node) -> Option<Term> {
        match self.term(value).filter(|term| !term.is_worked_out) {
            Some(term) if term.steps < 2 && !value.call().is_some_and(is_reshaping) => Some(term),
            term => super::locals::term(self.method, name, value).or(term),
        }
    }

    pub fn term(&self, node: &Node) -> Option<Term> {
        match &node.bare().kind {
            _ if node.is_last_status() => Some(Term::named("command".into())),
            Kind::Var(name) => match self.variables.get(name) {
                Some(known) => known.clone(),
                None => name.starts_with('@').then(|| self.reader(name)),
            },
            Kind::SelfRef => Some(self.itself()),
            Kind::Other(_) => super::commands::output_of(self, node.bare()),
            Kind::Assign { target, value, operator } if operator.is_empty() => {
                self.assigned(target.variable().unwrap_or_default(), value)
            }
            Kind::Or(left, right)
                if self.literal(right).is_some() || matches!(right.kind, Kind::Hash(_) | Kind::Array(_)) =>
            {
                self.term(left)
            }
            Kind::Call(call) if call.block.is_none() => self.service(call).or_else(|| self.call(call)),
            Kind::Call(call) if call.name == "sum" => self.total(call),
            _ => None,
        }
    }

    fn reader(&self, name: &str) -> Term {
        Term {
            is_state: self.states.contains(&name),
            setup: models::reader_setup(self.index, self.method, name.trim_start_matches('@')),
            ..Term::named(spelled_out(name))
        }
    }

    /// The class whose stub answers this call.
    pub fn stubbed(&self, call: &Call) -> Option<String> {
        let answers = |stub: &&Stub| models::is_answered_by(self.index, self.method, call, stub);
        self.stubs.iter().find(answers).map(|stub| stub.class.clone())
    }

    fn service(&self, call: &Call) -> Option<Term> {
        let class = self
            .stubbed(call)
            .or_else(|| models::service_called(self.index, self.method, call))
            .filter(|_| !call.name.ends_with('?'))?;
        Some(Term { service: Some(class.clone()), ..Term::named(format!("{} result", english::class_noun(&class))) })
    }

    fn call(&self, call: &Call) -> Option<Term> {
        let name = call.name.as_str();
        let is_reader = name.starts_with(|c: char| c.is_lowercase() || c == '_') && !name.ends_with(['?', '!', '=']);
        let on_class = call.receiver.as_ref().is_some_and(|receiver| {
            receiver.constant().is_some()
                || receiver.call().is_some_and(|inner| inner.name == "class" && inner.is_on_self())
        });
        if call.is_on_self() || on_class {
            return match call.args.as_slice() {
                [] if matches!(name, "now" | "today" | "current") => Some(Term {
                    setup: models::action(),
                    ..Term::named(format!("current {}", english::class_noun(call.receiver.as_ref()?.constant()?)))
                }),
                [] if is_reader && !matches!(name, "new" | "last_match" | "rand") => Some(self.reader(name)),
                [key, ..] if call.receiver.as_ref().and_then(Node::constant) == Some("ENV") => {
                    Some(Term::named(format!("ENV variable {}", self.key(key)?)))
                }
                [key] if is_reader && !on_class => Some(Term::named(format!(
                    "{} {}",
                    spelled_out(name.trim_start_matches("get_").trim_start_matches("fetch_")),
                    self.key(key)?
                ))),
                [value] if matches!(name, "Array" | "String" | "Integer" | "Float") => self.term(value),
                _ => None,
            };
        }
        let owner = self.term(call.receiver.as_ref()?)?;
        match (name, call.args.as_slice()) {
            (_, []) if CONVERSIONS.contains(&name) => Some(owner),
            ("size" | "length" | "count", []) if owner.is_plural() => {
                owner.derive(format!("number of {}", owner.words))
            }
            ("first" | "last", []) => self.item(&owner, name),
            ("shift" | "pop" | "next" | "gets" | "read", _) => None,
            ("+" | "-" | "*", [other]) if !owner.is_worked_out => {
                let operator = if name == "+" {
                    "plus"
                } else if name == "-" {
                    "minus"
                } else {
                    "times"
                };
                let other = self.operand(other).filter(|_| !is_arithmetic(other) && other.text().is_none())?;
                let words = format!("{} {operator} {other}", owner.words);
                Some(Term { is_worked_out: true, steps: 2, setup: owner.setup, ..Term::named(words) })
            }
            (_, [object]) if name.ends_with("_of") || name.ends_with("_for") => {
                owner.derive(format!("{} {}", words(name), self.term(object)?.words))
            }
            ("exitstatus", []) => owner.derive("exit status".into()),
            ("abs", []) => owner.derive(format!("absolute {}", owner.words)),
            (_, []) if is_reader && !name.starts_with("to_") => {
                owner.derive(format!("{} {}", owner.words, words(name)))
            }
            ("[]", [Node { kind: Kind::Int(at @ -1..=2), .. }]) => {
                self.item(&owner, ["last", "first", "second", "third"][(at + 1) as usize])
            }
            ("[]" | "fetch" | "get" | "delete", [key, rest @ ..]) if rest.is_empty() || name == "fetch" => {
                let key = self.key(key)?;
                let is_settings =
                    ["options", "rules", "settings", "flags"].iter().any(|noun| owner.words.ends_with(noun));
                let noun = english::singular(&owner.words);
                Some(Term {
                    is_entry: true,
                    ..owner.derive(if is_settings { format!("{key} {noun}") } else { format!("{noun} {key}") })?
                })
            }
            _ => None,
        }
    }

    /// `refunds.sum(&:amount)` is "amount of all refunds".
    fn total(&self, call: &Call) -> Option<Term> {
        let Kind::BlockPass(Some(reader)) = &call.block.as_ref()?.kind else { return None };
        let list = self.term(call.receiver.as_ref()?)?;
        list.derive(format!("{} of all {}", words(reader.text()?), list.words))
    }

    fn item(&self, owner: &Term, ordinal: &str) -> Option<Term> {
        let noun = if owner.is_plural() { english::singular(&owner.words) } else { format!("item of {}", owner.words) };
        owner.derive(format!("{ordinal} {noun}"))
    }

    /// The words for a hash key.
    pub fn key(&self, node: &Node) -> Option<String> {
        match &self.resolved(node).kind {
            Kind::Sym(name) if !words(name).is_empty() => Some(words(name)),
            Kind::Str(text) if text.contains('.') && !words(text).is_empty() => Some(words(text)),
            Kind::Str(text) => Some(english::quoted(text)),
            _ => None,
        }
    }

    /// A constant's value, or else the node itself.
    pub fn resolved<'n>(&self, node: &'n Node) -> &'n Node
    where
        'a: 'n,
    {
        let (mut node, mut nesting) = (node.bare(), &*self.method.nesting);
        for _ in 0..3 {
            if let Some(found) = node.constant().and_then(|path| self.index.constant_value(path, nesting)) {
                (node, nesting) = found;
            }
        }
        node.call().filter(|call| call.name == "freeze").and_then(|call| call.receiver.as_ref()).unwrap_or(node)
    }

    /// The words for a value that is fixed in the source.
    pub fn literal(&self, node: &Node) -> Option<String> {
        Some(match &self.resolved(node).kind {
            Kind::Nil => "nil".into(),
            Kind::Bool(value) => value.to_string(),
            Kind::Int(value) => value.to_string(),
            Kind::Float(value) => value.to_string(),
            Kind::Str(text) if text.is_empty() => "empty".into(),
            Kind::Str(text) => english::quoted(text),
            Kind::Sym(name) if words(name).is_empty() => english::quoted(name),
            Kind::Sym(name) => words(name),
            Kind::Array(items) | Kind::Hash(items) if items.is_empty() => "empty".into(),
            _ => english::class_noun(node.constant()?),
        })
    }

    /// The words for either side of a comparison.
    pub fn operand(&self, node: &Node) -> Option<String> {
        self.literal(node).or_else(|| Some(self.term(node)?.words))
    }
}

fn is_reshaping(call: &Call) -> bool {
    matches!(call.name.as_str(), "split" | "sort" | "compact" | "uniq" | "flatten" | "reverse" | "chars")
}

fn is_arithmetic(node: &Node) -> bool {
    node.call().is_some_and(|call| matches!(call.name.as_str(), "+" | "-" | "*" | "/" | "%"))
}

/// A name's words, with the usual abbreviations written out.
pub fn spelled_out(name: &str) -> String {
    let words = words(name);
    let long = match words.as_str() {
        "eval" => "evaluation",
        "opts" => "options",
        "args" => "arguments",
        "str" => "string",
        "val" => "value",
        "obj" => "object",
        "num" => "number",
        "len" => "length",
        "idx" => "index",
        "msg" => "message",
        "klass" => "class",
        "blk" => "block",
        "req" => "request",
        "" => "value",
        other => other,
    };
    long.strip_prefix("eval ").map_or_else(|| long.to_owned(), |rest| format!("evaluated {rest}"))
}
