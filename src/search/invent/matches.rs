//! Values that are built to fit the patterns of a `case … in`.

use super::repairs::roles;
use super::{Inventor, answers_of};
use crate::code::Expr;
use crate::goals::Place;
use crate::ruby::{Case, Kind, MethodDef, Node, Pattern};
use crate::search::knowledge::{Sort, closed};
use crate::search::program::{Program, position_in};

const MOST_PLACES: usize = 2;

/// That of the variable, the reader or the message that gives the value.
fn name_of(subject: &Node) -> Option<&str> {
    let subject = subject.bare();
    subject.variable().map(|name| name.trim_start_matches('@')).or(subject.call().map(|call| call.name.as_str()))
}

/// The inputs that go by the name, or else those of the value's sort.
fn with_input(program: &Program, name: &str, value: &Expr) -> Vec<Program> {
    let (parts, mut inputs) = (program.parts(), roles(program));
    inputs.extend(parts.iter().flat_map(|part| answers_of(part)).filter_map(|(name, it)| Some((name.text()?, it))));
    let named: Vec<&Expr> = inputs.into_iter().filter(|(role, _)| *role == name).map(|(_, input)| input).collect();
    let is_alike = |part: &&Expr| !value.is_scalar() && Sort::of(part) == Sort::of(value);
    let places = if named.is_empty() { parts.iter().copied().filter(is_alike).collect() } else { named };
    let places = places.into_iter().filter_map(|input| position_in(&parts, input));
    places.take(MOST_PLACES).map(|at| program.with_part(at, value.clone())).collect()
}

impl Inventor<'_> {
    /// The program with an input for each pattern that nothing has matched yet.
    pub fn with_matches(&mut self, program: &Program) -> Vec<Program> {
        let (knowledge, mut found) = (self.knowledge, Vec::new());
        for (method, node) in self.nodes_in_focus(|node| matches!(node.kind, Kind::Case(_))) {
            let (from, Kind::Case(case)) = (&knowledge.index.methods[method], &node.kind) else { continue };
            for (arm, outcome) in case.arms.iter().zip(0..) {
                if let [Node { kind: Kind::Pattern(pattern), .. }] = &arm.tests[..]
                    && let Some(goal) = knowledge.goals.find(from.file, Place::case(node), outcome)
                    && !self.pool.covered[goal as usize]
                {
                    found.extend(self.matching_case(program, case, pattern, from));
                }
            }
        }
        found
    }

    /// In `case [role, action]`, each item is an input of its own.
    fn matching_case(&mut self, program: &Program, case: &Case, pattern: &Pattern, from: &MethodDef) -> Vec<Program> {
        let Some(subject) = &case.subject else { return Vec::new() };
        let name = name_of(subject).unwrap_or_default();
        let Some(value) = self.fitting(pattern, name, from) else { return Vec::new() };
        let subjects = match (&subject.bare().kind, &value) {
            (Kind::Array(nodes), Expr::Array(values)) => nodes.iter().zip(values).collect(),
            (Kind::Hash(pairs), Expr::Hash(values)) => {
                let under = |pair: &'_ Node| match &pair.kind {
                    Kind::Pair(key, _) => values.iter().find(|(own, _)| own.text() == key.text()).map(|(_, it)| it),
                    _ => None,
                };
                pairs.iter().filter_map(|pair| pair.children().pop().zip(under(pair))).collect()
            }
            _ => return with_input(program, name, &value),
        };
        let set = |program: Program, (node, value): (&Node, &Expr)| {
            name_of(node).and_then(|name| with_input(&program, name, value).into_iter().next()).unwrap_or(program)
        };
        vec![Vec::into_iter(subjects).fold(program.clone(), set)]
    }

    fn fitting(&mut self, pattern: &Pattern, name: &str, from: &MethodDef) -> Option<Expr> {
        Some(match pattern {
            Pattern::Binding(own) => self.usual(if own.starts_with('_') { name } else { own }),
            Pattern::Named(inner, own) => self.fitting(inner, own, from)?,
            Pattern::Guarded { pattern, .. } => self.fitting(pattern, name, from)?,
            Pattern::Either(options) => options.iter().find_map(|option| self.fitting(option, name, from))?,
            Pattern::Array { items, .. } => {
                let item = crate::english::singular(name);
                Expr::Array(items.iter().map(|it| self.fitting(it, &item, from)).collect::<Option<_>>()?)
            }
            Pattern::Hash(pairs) => {
                let pair = |(key, inner): &(String, Pattern)| Some((Expr::sym(key), self.fitting(inner, key, from)?));
                Expr::Hash(pairs.iter().map(pair).collect::<Option<_>>()?)
            }
            Pattern::Value(node) | Pattern::Pin(node) => self.fitting_node(node, name, from)?,
        })
    }

    fn fitting_node(&mut self, node: &Node, name: &str, from: &MethodDef) -> Option<Expr> {
        let index = self.knowledge.index;
        let shape = self.knowledge.inner_parameter(&self.focus, name);
        match (closed(index, node, &from.nesting), &node.bare().kind) {
            (_, Kind::Range { low, high, exclusive }) => {
                let end = closed(index, low.as_ref().or(high.as_ref())?, &from.nesting)?;
                Some(match end {
                    Expr::Int(high) if low.is_none() && *exclusive => Expr::Int(high.saturating_sub(1)),
                    end => end,
                })
            }
            (Some(Expr::Range { low, .. }), _) => Some(*low),
            (Some(pattern @ Expr::Regex(_)), _) => self.as_text(&pattern).map(Expr::Str),
            (Some(Expr::Const(class)), _) => self.real(&class, &shape),
            (None, Kind::Const(class)) => self.real(class, &shape),
            (value, _) => value.or_else(|| Some(self.usual(node.variable()?.trim_start_matches('@')))),
        }
    }

    fn usual(&mut self, name: &str) -> Expr {
        self.named_value(name, &self.knowledge.inner_parameter(&self.focus, name), 1)
    }
}
