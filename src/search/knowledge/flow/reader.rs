//! Reads one method's body, and notes in the slots what it does with each value.

use super::{Flow, Part, SlotId, spellings};
use crate::code::Expr;
use crate::ruby::{Index, Kind, MethodDef, MethodId, Node, Param, Pattern};
use crate::search::knowledge::literals;
use std::collections::HashMap;

pub fn read(flow: &mut Flow, index: &Index, id: MethodId) {
    let method = &index.methods[id];
    let locals = method.def.params.iter().map(|param| param.name.clone()).zip(flow.parameters[id].clone()).collect();
    let mut reader = Reader { flow, index, method, id, locals, names: HashMap::new(), open: Vec::new() };
    let last = method.body().and_then(|body| reader.visit(body));
    reader.returned(last);
}

pub(super) struct Reader<'a> {
    pub flow: &'a mut Flow,
    pub index: &'a Index,
    pub method: &'a MethodDef,
    pub id: MethodId,
    locals: HashMap<String, SlotId>,
    /// The parameters of blocks that go through a fixed list, each with that list.
    pub names: HashMap<String, Vec<Expr>>,
    /// The hashes that it reads as objects, through `OpenStruct`.
    pub open: Vec<SlotId>,
}

impl Reader<'_> {
    pub fn closed(&self, node: &Node) -> Option<Expr> {
        literals::closed(self.index, node, &self.method.nesting)
    }

    pub fn variable(&mut self, name: &str) -> Option<SlotId> {
        if crate::probe::is_restorable(name) {
            return Some(self.flow.variable("", name));
        }
        let Some(bare) = name.strip_prefix('@') else { return self.locals.get(name).copied() };
        Some(self.flow.variable(&self.method.owner, bare.trim_start_matches('@')))
    }

    pub fn link(&mut self, from: Option<SlotId>, to: Option<SlotId>) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
            self.flow.slots[from].flows_to.push(to);
        }
    }

    fn returned(&mut self, value: Option<SlotId>) {
        self.link(value, Some(self.flow.results[self.id]));
    }

    /// The slot of a value that is any one of these.
    fn either(&mut self, arms: Vec<Option<SlotId>>) -> Option<SlotId> {
        let mut arms: Vec<SlotId> = arms.into_iter().flatten().collect();
        arms.dedup();
        if arms.len() < 2 {
            return arms.pop();
        }
        let joint = Some(self.flow.slot(""));
        arms.into_iter().for_each(|arm| self.link(Some(arm), joint));
        joint
    }

    /// Notes the uses inside a node, and gives the slot of its value.
    pub fn visit(&mut self, node: &Node) -> Option<SlotId> {
        match &node.kind {
            Kind::Var(name) => self.variable(name),
            Kind::Seq(nodes) => nodes.iter().map(|node| self.visit(node)).last().flatten(),
            Kind::Or(left, right) | Kind::And(left, right) => {
                let (first, second) = (self.truth(left), self.visit(right));
                if let (Kind::Or(..), Some(slot), Some(default)) = (&node.kind, first, self.closed(right)) {
                    self.flow.slots[slot].given.push(default);
                }
                if matches!(node.kind, Kind::Or(..)) { first.or(second) } else { second }
            }
            Kind::If { test, then, otherwise } => {
                self.truth(test);
                let arms: Vec<_> = then.iter().chain(otherwise).map(|arm| self.visit(arm)).collect();
                self.either(arms)
            }
            Kind::Assign { target, operator, value } => self.assign(target, operator, value),
            Kind::Destructure { targets, value } => self.destructure(targets, value),
            Kind::Array(items) if items.len() > 1 => self.listed(items),
            Kind::Return(values) => {
                let value = if let [only] = &values[..] { self.visit(only) } else { self.listed(values) };
                self.returned(value);
                None
            }
            Kind::Begin(begin) => {
                let value = begin.body.as_ref().and_then(|body| self.visit(body));
                begin.rescues.iter().for_each(|arm| self.rescue(arm));
                begin.after.iter().for_each(|body| _ = self.visit(body));
                value
            }
            Kind::Pair(key, value) => {
                let slot = self.closed(key).filter(|key| key.text().is_some()).map(|key| self.flow.key(&key));
                self.put(value, slot)
            }
            Kind::Case(case) => {
                let subject = case.subject.as_ref().and_then(|subject| self.visit(subject));
                let mut values = Vec::new();
                for arm in case.arms.iter().chain(&case.otherwise) {
                    arm.tests.iter().for_each(|test| self.matched(subject, test));
                    values.extend(arm.body.iter().map(|body| self.visit(body)));
                }
                self.either(values)
            }
            Kind::Call(call) => self.call(call),
            Kind::Block { params, body } => {
                self.bind_inner(params);
                body.iter().for_each(|body| _ = self.visit(body));
                None
            }
            Kind::Template(parts) => {
                parts.iter().for_each(|part| _ = self.visit(part));
                let (varying, spellings) = spellings::of(self.index, self.method, parts)?;
                let slot = self.visit(varying)?;
                self.flow.slots[slot].compared.extend(spellings);
                None
            }
            Kind::Super { args, .. } => {
                self.pass_up(args.as_deref());
                None
            }
            Kind::Yield(values) => {
                for (at, value) in values.iter().enumerate() {
                    let (value, yielded) = (self.visit(value), self.flow.yielded(self.id, at));
                    self.link(value, Some(yielded));
                }
                Some(self.flow.block_results[self.id])
            }
            _ => {
                node.children().into_iter().for_each(|child| _ = self.visit(child));
                None
            }
        }
    }

    pub fn truth(&mut self, node: &Node) -> Option<SlotId> {
        self.visit(node).inspect(|slot| self.flow.slots[*slot].is_tested_for_truth = true)
    }

    /// A value is stored in a slot.
    pub fn put(&mut self, value: &Node, target: Option<SlotId>) -> Option<SlotId> {
        let source = self.visit(value);
        self.link(source, target);
        let built = value.call().filter(|call| call.name == "new").and_then(|call| call.receiver.as_ref()?.constant());
        let (class, literal) = (
            built.map(|path| self.index.resolve(path, &self.method.nesting).unwrap_or(path.to_owned())),
            self.closed(value),
        );
        if let Some(slot) = target.map(|slot| &mut self.flow.slots[slot]) {
            slot.documented.extend(class.filter(|class| !slot.documented.contains(class)));
            slot.given.extend(literal);
        }
        source
    }

    pub fn bind(&mut self, name: &str, slot: Option<SlotId>) {
        if name.starts_with('@') {
            let variable = self.variable(name);
            self.link(slot, variable);
        } else if let Some(slot) = slot {
            if self.flow.slots[slot].name.len() < 3 {
                self.flow.slots[slot].name = name.to_owned();
            }
            self.locals.insert(name.to_owned(), slot);
        }
    }

    fn rescue(&mut self, arm: &crate::ruby::Arm) {
        for test in &arm.tests {
            let usual = Expr::constant("StandardError");
            let (holder, errors) = match &test.kind {
                Kind::Splat(Some(list)) => (&**list, Expr::Array(vec![usual])),
                _ => (test, usual),
            };
            if let Some(slot) = holder.variable().and_then(|name| self.variable(name)) {
                self.flow.slots[slot].given.push(errors);
            }
        }
        if let Some(name) = &arm.error {
            let slot = self.flow.slot("error");
            self.flow.errors.insert((self.id, arm.head_end), slot);
            self.locals.insert(name.clone(), slot);
        }
        arm.body.iter().for_each(|body| _ = self.visit(body));
    }

    pub fn bind_inner(&mut self, params: &[Param]) {
        for param in params {
            let slot = self.flow.slot(&param.name);
            let slot = *self.flow.inner_parameters.entry((self.id, param.name.clone())).or_insert(slot);
            self.locals.insert(param.name.clone(), slot);
        }
    }

    fn destructure(&mut self, targets: &[Node], value: &Node) -> Option<SlotId> {
        if let Kind::Array(values) = &value.kind {
            let variables: Vec<_> =
                targets.iter().map(|it| it.variable().filter(|name| name.starts_with('@'))).collect();
            let stored: Vec<_> = variables.iter().map(|name| self.variable((*name)?)).collect();
            let slots: Vec<_> = values.iter().enumerate().map(|(at, it)| self.put(it, *stored.get(at)?)).collect();
            for ((target, variable), slot) in targets.iter().zip(variables).zip(slots) {
                target.variable().filter(|_| variable.is_none()).into_iter().for_each(|name| self.bind(name, slot));
            }
            return None;
        }
        let whole = self.visit(value)?;
        for (at, name) in targets.iter().enumerate().filter_map(|(at, target)| Some((at, target.variable()?))) {
            let item = self.flow.part(whole, Part::Item(at));
            self.bind(name, Some(item));
        }
        Some(whole)
    }

    fn assign(&mut self, target: &Node, operator: &str, value: &Node) -> Option<SlotId> {
        match target.variable() {
            Some(name) if operator.is_empty() && !name.starts_with('@') => {
                let slot = self.visit(value);
                self.name_answer(value, slot, name);
                self.bind(name, slot);
                slot
            }
            _ if matches!(operator, "" | "||" | "&&") => {
                let slot = self.visit(target);
                self.put(value, slot).or(slot)
            }
            _ => {
                let slots = [self.visit(target), self.visit(value)];
                slots.into_iter().flatten().for_each(|slot| self.flow.slots[slot].methods.push(operator.to_owned()));
                self.link(slots[1], slots[0]);
                None
            }
        }
    }

    /// A command says less of its answer than the variable does, as in `user = repo.create(email)`.
    fn name_answer(&mut self, value: &Node, slot: Option<SlotId>, variable: &str) {
        let Some((call, slot)) = value.call().zip(slot.map(|slot| &mut self.flow.slots[slot])) else { return };
        if slot.name == call.name && !call.args.is_empty() && variable.len() > 3 {
            slot.name = variable.to_owned();
            slot.given.extend(call.is_finder().then(|| [Expr::str("record"), Expr::Nil]).into_iter().flatten());
        }
    }

    pub fn matched(&mut self, subject: Option<SlotId>, test: &Node) {
        let (Some(slot), value) = (subject, self.closed(test)) else {
            self.visit(test);
            return;
        };
        match (&test.bare().kind, value) {
            (Kind::Pattern(pattern), _) => self.pattern(slot, pattern),
            (_, Some(Expr::Const(class))) => self.flow.slots[slot].tested.push(class),
            (_, Some(value)) => self.flow.slots[slot].compared.push(value),
            (Kind::Const(path), None) => self.flow.slots[slot].tested.push(path.trim_start_matches("::").to_owned()),
            _ => {
                let other = self.visit(test);
                self.link(other, subject);
                self.link(subject, other);
            }
        }
    }

    fn pattern(&mut self, slot: SlotId, pattern: &Pattern) {
        match pattern {
            Pattern::Value(value) | Pattern::Pin(value) => self.matched(Some(slot), value),
            Pattern::Binding(name) => self.bind(name, Some(slot)),
            Pattern::Named(inner, name) => {
                self.bind(name, Some(slot));
                self.pattern(slot, inner);
            }
            Pattern::Either(options) => options.iter().for_each(|option| self.pattern(slot, option)),
            Pattern::Array { items, .. } => {
                self.flow.slots[slot].tested.push("Array".into());
                let element = self.flow.part(slot, Part::Element);
                items.iter().for_each(|item| self.pattern(element, item));
            }
            Pattern::Hash(pairs) => pairs.iter().for_each(|(key, value)| {
                let under = self.flow.part(slot, Part::Key(Expr::sym(key)));
                self.pattern(under, value);
            }),
            Pattern::Guarded { pattern, guard } => {
                self.pattern(slot, pattern);
                self.visit(guard);
            }
        }
    }
}
