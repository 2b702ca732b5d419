//! Where the code has looked for a key in a table or a list: another key, or that key put there.

use super::feedback::{replaced, with_class};
use super::{Inventor, fields, values};
use crate::code::{Call, Expr};
use crate::probe::{Operands, Value};
use crate::ruby::{Kind, Node};
use crate::search::history::MAX_STEPS;
use crate::search::knowledge::{Knowledge, Sort};
use crate::search::program::Program;

pub(super) const MAX_MEMBERS: usize = 30;
pub(super) const LOOKUPS: [&str; 8] = ["[]", "fetch", "delete", "dig", "key?", "has_key?", "include?", "member?"];
const MOST_FIELDS: usize = 3;

impl Inventor<'_> {
    /// For each key that a table lacked, the program with that field in the text which the table was parsed from.
    pub fn with_missed_fields(&self, program: &Program, operands: &[Operands]) -> Vec<Program> {
        let with = |(_, table, key): &Operands| match table {
            Value::Keys(members) if !members.contains(key) => {
                let members: Vec<Expr> = members.iter().filter_map(Value::literal).collect();
                let is_given = |member: &Expr| program.parts().contains(&member);
                (!members.iter().any(is_given)).then_some(())?;
                self.with_parsed_field(program, &members, &key.literal()?).into_iter().next()
            }
            _ => None,
        };
        operands.iter().filter_map(with).take(MOST_FIELDS).collect()
    }

    fn with_parsed_field(&self, program: &Program, members: &[Expr], key: &Expr) -> Vec<Program> {
        let literals = self.focus.iter().flat_map(|method| &self.knowledge.literals[*method]);
        let marks = literals.filter_map(|it| if let Expr::Regex(it) = it { Some(&*it.source) } else { it.text() });
        fields::with_field(program, members, key, &Vec::from_iter(marks))
    }

    pub(super) fn looked_up(
        &mut self,
        program: &Program,
        mut members: Vec<Expr>,
        is_hash: bool,
        key: &Expr,
    ) -> Vec<Program> {
        if let Expr::Const(class) = key {
            return self.with_listed_classes(program, &members, class);
        }
        if !key.is_scalar() {
            let others = members.iter().filter(|member| *member != key).take(MOST_FIELDS);
            return others.flat_map(|member| replaced(program, key, member).into_iter().take(1)).collect();
        }
        if !is_hash && matches!(key, Expr::Int(_)) && !members.iter().any(|member| matches!(member, Expr::Int(_))) {
            return Vec::new();
        }
        let is_missing = !members.contains(key);
        let inner = if is_missing && is_hash { self.dug_after(program, key) } else { Vec::new() };
        let mut found = Vec::new();
        for (at, part) in program.parts().into_iter().enumerate().filter(|_| is_missing) {
            match part {
                Expr::Hash(pairs) if is_hash && key.text().is_some() && pairs.iter().all(|(own, _)| own != key) => {
                    for heat in [0, 100] {
                        let (mut pairs, before) = (pairs.clone(), std::mem::replace(&mut self.heat, heat));
                        let value = self.under_key(&self.knowledge.shape(&[]), inner.last().unwrap_or(key), 1);
                        let nested = inner.iter().rfold(value, |value, key| Expr::Hash(vec![(key.clone(), value)]));
                        values::set(&mut pairs, key.clone(), nested);
                        self.heat = before;
                        found.push(program.with_part(at, Expr::Hash(pairs)));
                    }
                }
                Expr::Str(text) if is_hash && matches!(key, Expr::Str(_) | Expr::Sym(_)) => {
                    found.extend(self.with_json_key(text, &members, key).map(|it| program.with_part(at, it)))
                }
                Expr::Array(items) if !is_hash && *items == members => {
                    found.push(program.with_part(at, Expr::Array([&items[..], std::slice::from_ref(key)].concat())))
                }
                _ => {}
            }
        }
        if is_missing && is_hash && key.text().is_some() {
            found.extend(self.with_option(program, key));
        }
        if is_missing && self.knowledge.facts.rails.is_none() {
            found.extend(with_step_for(program, &members, key));
            if let Some(name) = key.text().filter(|name| members.is_empty() && crate::code::is_identifier(name)) {
                let value = self.under_key(&self.knowledge.shape(&[]), key, 1);
                found.extend(self.with_option_given(program, name, &value));
            }
            found.extend(self.with_parsed_field(program, &members, key));
        }
        self.dice.shuffle(&mut members);
        found.extend(
            members
                .iter()
                .filter(|member| *member != key)
                .take(if is_missing { MAX_MEMBERS } else { 6 })
                .flat_map(|member| replaced(program, key, member).into_iter().take(1)),
        );
        found
    }

    /// The keys that follow this one in a `dig`, where the method's arguments are among them.
    fn dug_after(&self, program: &Program, key: &Expr) -> Vec<Expr> {
        let digging = self.nodes_in_focus(|node| node.call().is_some_and(|call| call.name == "dig"));
        let value = |arg: &Node| match &arg.kind {
            Kind::Sym(key) => Some(Expr::sym(key)),
            Kind::Str(key) => Some(Expr::str(key)),
            _ => program.arg(arg.variable()?).filter(|given| given.text().is_some()).cloned(),
        };
        let calls = digging.iter().filter_map(|(_, node)| node.call());
        let calls = calls.filter(|call| call.args.iter().any(|arg| arg.variable().is_some()));
        let mut paths = calls.filter_map(|call| call.args.iter().map(value).collect::<Option<Vec<_>>>());
        paths.find(|path| path.first() == Some(key)).map(|path| path[1..].to_vec()).unwrap_or_default()
    }

    /// Where it has looked a class up: each that is there in place of that, or an object of each in place of one.
    fn with_listed_classes(&mut self, program: &Program, members: &[Expr], seen: &str) -> Vec<Program> {
        let places = self.arguments_where(program, |sort| *sort == Sort::named(seen));
        let mut found = Vec::new();
        for member in members.iter().filter(|it| **it != Expr::constant(seen)).take(MAX_MEMBERS / 2) {
            let Expr::Const(class) = member else { continue };
            if let Some(changed) = with_class(program, &Expr::constant(seen), member) {
                found.push(changed);
            } else if let Some((at, role)) = places.first() {
                found.extend(self.real(class, &self.knowledge.named(role)).map(|it| program.with_part(*at, it)));
            }
        }
        found
    }
}

/// What a tap looked for in a table or a list, and did not find.
pub fn missed_key(knowledge: &Knowledge, (tap, left, right): &Operands) -> Option<Expr> {
    let (Value::Keys(members) | Value::Array(members)) = left else { return None };
    let is_missed = LOOKUPS.contains(&knowledge.goals.taps[*tap].name.as_str()) && !members.contains(right);
    right.literal().filter(|key| is_missed && key.is_scalar())
}

/// Where a step has put one of a table's keys there, the program with the same step for another key too.
fn with_step_for(program: &Program, known: &[Expr], key: &Expr) -> Option<Program> {
    let first = |step: &Call| step.args.first().map(|arg| arg.value.clone()).filter(Expr::is_scalar);
    let mut steps = program.steps.iter().filter_map(Expr::call).filter(|_| program.steps.len() < MAX_STEPS);
    let mut step = steps.rfind(|step| first(step).is_some_and(|own| known.contains(&own)))?.clone();
    step.args[0].value = key.clone();
    Some(Program { steps: [&program.steps[..], &[step.into()]].concat(), ..program.clone() })
}

/// A key that cannot be written is taken for the first argument that is an object, and the table's own keys are tried there.
pub(super) fn with_keys_for_object(program: &Program, members: &[Value]) -> Vec<Program> {
    let Some(object) = program.args.iter().find(|arg| matches!(arg.value, Expr::Call(_))) else { return Vec::new() };
    let keys = members.iter().filter_map(Value::literal).take(MOST_FIELDS);
    keys.filter_map(|key| replaced(program, &object.value, &key).into_iter().next()).collect()
}
