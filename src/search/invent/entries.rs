//! Where code has tripped over a nil, its hashes get at once all the entries that it cannot do without.

use super::repairs::roles;
use super::{Inventor, missed_key, values};
use crate::code::{Expr, Pass};
use crate::probe::{Raised, Reply, Value};
use crate::search::knowledge::Shape;
use crate::search::program::{Program, position_in};

const MAX_DEPTH: usize = 5;
const ARITHMETIC: [&str; 4] = ["+", "-", "*", "/"];

/// Whether Ruby has refused a nil, or a text in a sum.
fn is_for_want_of_data(error: &Raised) -> bool {
    let is_of_operand =
        |text: &str| ["nil", "can't be coerced", "implicit conversion"].iter().any(|it| text.contains(it));
    !error.deliberate
        && (error.is_on_nil() || error.message.literal().is_some_and(|it| it.text().is_some_and(is_of_operand)))
}

/// The code uses it without asking whether it is there.
fn is_required(shape: &Shape) -> bool {
    !shape.is_optional && (!shape.methods.is_empty() || shape.compared.iter().any(|it| it.number().is_some()))
}

impl Inventor<'_> {
    /// One key at a time would fail on the same line each time, and so show no progress.
    pub fn with_entries(&mut self, program: &Program, reply: &Reply) -> Option<Program> {
        reply.error.as_ref().filter(|it| is_for_want_of_data(it))?;
        let heat = std::mem::take(&mut self.heat);
        let changed = self.with_missed_entries(program, reply);
        let changed = self.with_inputs_completed(changed);
        self.heat = heat;
        (changed != *program).then_some(changed)
    }

    /// Those that the run has looked for. The last one is needed, whatever the source shows of it.
    fn with_missed_entries(&mut self, program: &Program, reply: &Reply) -> Program {
        let misses = reply.operands.iter().filter_map(|it| match &it.1 {
            Value::Keys(seen) => Some((seen, missed_key(self.knowledge, it).filter(|key| key.text().is_some())?)),
            _ => None,
        });
        let (misses, mut changed): (Vec<_>, _) = (misses.collect(), program.clone());
        let unknown = self.knowledge.shape(&[]);
        // From the end, so that the positions before stay as they are.
        for (at, part) in program.parts().into_iter().enumerate().rev() {
            let Expr::Hash(before) = part else { continue };
            let Expr::Hash(mut pairs) = changed.parts()[at].clone() else { continue };
            for (turn, (seen, key)) in misses.iter().enumerate() {
                let shape = self.knowledge.under_key(&unknown, key);
                let is_here = before.iter().map(|(own, _)| Some(own.clone())).eq(seen.iter().map(Value::literal));
                if is_here && (is_required(&shape) || turn + 1 == misses.len() && !shape.is_optional) {
                    values::set(&mut pairs, key.clone(), self.entry(&unknown, key, 1));
                }
            }
            changed = changed.with_part(at, Expr::Hash(pairs));
        }
        changed
    }

    /// By what the source does with each input that has a name.
    fn with_inputs_completed(&mut self, program: Program) -> Program {
        let parts = program.parts();
        let is_argument = |value: &Expr| {
            let inner = parts.iter().filter_map(|part| part.call()).flat_map(|call| &call.args);
            program.args.iter().chain(inner).any(|arg| std::ptr::eq(&arg.value, value))
        };
        let mut inputs = roles(&program);
        inputs.extend(program.args.iter().filter(|it| it.pass == Pass::KeywordSplat).map(|it| (&*it.name, &it.value)));
        inputs.retain(|(_, value)| matches!(value, Expr::Hash(_) | Expr::Array(_)) && is_argument(value));
        let mut places = Vec::from_iter(inputs.iter().filter_map(|(role, it)| Some((position_in(&parts, it)?, *role))));
        places.sort();
        places.into_iter().rev().fold(program.clone(), |changed, (at, role)| {
            let value = self.completed(changed.parts()[at].clone(), &self.knowledge.named(role), 0);
            changed.with_part(at, value)
        })
    }

    fn completed(&mut self, value: Expr, shape: &Shape, depth: usize) -> Expr {
        let knowledge = self.knowledge;
        match value {
            _ if depth > MAX_DEPTH => value,
            Expr::Hash(mut pairs) => {
                for (key, value) in &mut pairs {
                    *value = self.completed(value.clone(), &knowledge.under_key(shape, key), depth + 1);
                }
                for (key, _) in &shape.keys {
                    let is_read = self.focus.iter().any(|method| knowledge.literals[*method].contains(key));
                    let is_absent = pairs.iter().all(|(own, _)| own != key);
                    if is_read && is_absent && is_required(&knowledge.under_key(shape, key)) {
                        pairs.push((key.clone(), self.entry(shape, key, depth + 1)));
                    }
                }
                Expr::Hash(pairs)
            }
            Expr::Str(_) | Expr::Array(_) if depth > 0 && self.is_reckoned_with(shape) => {
                shape.suggested.iter().find(|it| it.number().is_some()).cloned().unwrap_or(Expr::Int(5))
            }
            Expr::Array(items) if shape.items.is_empty() => {
                let element = knowledge.shape(&shape.element);
                Expr::Array(items.into_iter().map(|item| self.completed(item, &element, depth + 1)).collect())
            }
            _ => value,
        }
    }

    fn entry(&mut self, hash: &Shape, key: &Expr, depth: usize) -> Expr {
        let shape = self.knowledge.under_key(hash, key);
        let value = if shape.keys.is_empty() { self.under_key(hash, key, 0) } else { Expr::Hash(Vec::new()) };
        self.completed(value, &shape, depth)
    }

    /// Whether the code does sums with it, and nothing that says it is a text.
    fn is_reckoned_with(&self, shape: &Shape) -> bool {
        let is_text = |value: &Expr| value.text().is_some();
        let is_only_joined = shape.methods.keys().all(|name| name == "+");
        ARITHMETIC.iter().any(|name| shape.methods.contains_key(*name))
            && shape.methods.keys().all(|name| self.knowledge.answers("Integer", name))
            && !shape.compared.iter().chain(shape.suggested.first().filter(|_| is_only_joined)).any(is_text)
    }
}
