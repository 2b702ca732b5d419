//! Reads one method's body, and notes in the slots what it does with each value.

use super::{Flow, Format, Part, SlotId, is_among, spellings};
use crate::code::Expr;
use crate::ruby::{Call, Index, Kind, MethodDef, MethodId, Node, Param, ParamKind, Pattern};
use crate::search::knowledge::literals;
use std::collections::HashMap;

const SAME_VALUE: &str = "dup clone freeze to_s to_str to_sym to_i to_f to_a to_ary to_h to_hash downcase upcase strip chomp compact merge \
    flatten uniq sort reverse abs force_encoding b";
const EACH: &str = "each map flat_map collect select reject find detect any? all? none? each_with_index each_with_object sum sort_by group_by \
    reverse_each filter_map count map! min_by max_by partition each_value each_pair";

pub fn read(flow: &mut Flow, index: &Index, id: MethodId) {
    let method = &index.methods[id];
    let locals = method.def.params.iter().map(|param| param.name.clone()).zip(flow.parameters[id].clone()).collect();
    let mut reader = Reader { flow, index, method, id, locals };
    method.body().into_iter().for_each(|body| _ = reader.visit(body));
}

struct Reader<'a> {
    flow: &'a mut Flow,
    index: &'a Index,
    method: &'a MethodDef,
    id: MethodId,
    locals: HashMap<String, SlotId>,
}

impl Reader<'_> {
    fn closed(&self, node: &Node) -> Option<Expr> {
        literals::closed(self.index, node, &self.method.nesting)
    }

    fn variable(&mut self, name: &str) -> Option<SlotId> {
        let Some(bare) = name.strip_prefix('@') else { return self.locals.get(name).copied() };
        Some(self.flow.variable(&self.method.owner, bare.trim_start_matches('@')))
    }

    fn link(&mut self, from: Option<SlotId>, to: Option<SlotId>) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
            self.flow.slots[from].flows_to.push(to);
        }
    }

    /// Notes the uses inside a node, and gives the slot of its value.
    fn visit(&mut self, node: &Node) -> Option<SlotId> {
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
                arms.into_iter().flatten().next()
            }
            Kind::Assign { target, operator, value } => self.assign(target, operator, value),
            Kind::Destructure { targets, value } => {
                let whole = self.visit(value)?;
                for (at, name) in targets.iter().enumerate().filter_map(|(at, target)| Some((at, target.variable()?))) {
                    let item = self.flow.part(whole, Part::Item(at));
                    self.bind(name, Some(item));
                }
                Some(whole)
            }
            Kind::Pair(key, value) => {
                let slot = self.closed(key).filter(|key| key.text().is_some()).map(|key| self.flow.key(&key));
                self.put(value, slot)
            }
            Kind::Case(case) => {
                let subject = case.subject.as_ref().and_then(|subject| self.visit(subject));
                for arm in case.arms.iter().chain(&case.otherwise) {
                    arm.tests.iter().for_each(|test| self.matched(subject, test));
                    arm.body.iter().for_each(|body| _ = self.visit(body));
                }
                None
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
                let callee = self.index.overridden(self.method);
                match args {
                    Some(args) => self.pass(args, callee.as_slice()),
                    None => callee.into_iter().for_each(|callee| {
                        let pairs: Vec<_> = self.flow.parameters[self.id]
                            .iter()
                            .copied()
                            .zip(self.flow.parameters[callee].clone())
                            .collect();
                        pairs.into_iter().for_each(|(from, to)| self.link(Some(from), Some(to)));
                    }),
                }
                None
            }
            _ => {
                node.children().into_iter().for_each(|child| _ = self.visit(child));
                matches!(node.kind, Kind::Yield(_)).then(|| self.flow.block_results[self.id])
            }
        }
    }

    fn truth(&mut self, node: &Node) -> Option<SlotId> {
        self.visit(node).inspect(|slot| self.flow.slots[*slot].is_tested_for_truth = true)
    }

    /// A value is stored in a slot.
    fn put(&mut self, value: &Node, target: Option<SlotId>) -> Option<SlotId> {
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

    fn bind(&mut self, name: &str, slot: Option<SlotId>) {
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

    fn bind_inner(&mut self, params: &[Param]) {
        for param in params {
            let slot = self.flow.slot(&param.name);
            let slot = *self.flow.inner_parameters.entry((self.id, param.name.clone())).or_insert(slot);
            self.locals.insert(param.name.clone(), slot);
        }
    }

    fn assign(&mut self, target: &Node, operator: &str, value: &Node) -> Option<SlotId> {
        match target.variable() {
            Some(name) if operator.is_empty() && !name.starts_with('@') => {
                let slot = self.visit(value);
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

    fn matched(&mut self, subject: Option<SlotId>, test: &Node) {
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

    fn pass(&mut self, args: &[Node], callees: &[MethodId]) {
        for (at, argument) in args.iter().enumerate() {
            let taken_by = |callee: &MethodId, flow: &mut Flow, wanted: &dyn Fn(usize, &Param) -> bool| {
                let params = &self.index.methods[*callee].def.params;
                let position = params.iter().enumerate().position(|(position, param)| wanted(position, param))?;
                let slot = flow.parameters[*callee][position];
                Some(if params[position].kind == ParamKind::Rest { flow.part(slot, Part::Element) } else { slot })
            };
            let targets: Vec<SlotId> = callees
                .iter()
                .filter_map(|callee| {
                    taken_by(callee, self.flow, &|position, param| {
                        position == at && param.kind == ParamKind::Positional
                            || position <= at && param.kind == ParamKind::Rest
                    })
                })
                .collect();
            let mut keywords = Vec::new();
            for pair in argument.children() {
                if let (Kind::Pair(key, value), Some(callee)) = (&pair.kind, callees.first()) {
                    keywords.push((
                        value,
                        taken_by(callee, self.flow, &|_, param| {
                            param.kind == ParamKind::Keyword && key.text() == Some(&param.name)
                        }),
                    ));
                }
            }
            keywords.into_iter().filter(|(_, slot)| slot.is_some()).for_each(|(value, slot)| _ = self.put(value, slot));
            let source = self.put(argument, targets.first().copied());
            targets.iter().skip(1).for_each(|target| self.link(source, Some(*target)));
        }
    }

    fn call(&mut self, call: &Call) -> Option<SlotId> {
        let name = call.name.as_str();
        let receiver = call
            .receiver
            .as_ref()
            .and_then(|receiver| if name == "!" { self.truth(receiver) } else { self.visit(receiver) });
        let key = call.args.first().and_then(|first| self.closed(first)).filter(|key| key.text().is_some());
        let result = match receiver {
            Some(slot) => self.sent(slot, call, key.as_ref()),
            None => self.sent_elsewhere(call, key.as_ref()),
        };
        let named = self.index.methods_named(name);
        // What a subclass would answer is known by what is done with it.
        let is_left_to_others = call.receiver.is_none() && named.is_empty() && name.contains('_');
        let result = result.or_else(|| is_left_to_others.then(|| self.variable(&format!("@{name}")))?);
        let result = result.or_else(|| self.sent_to_class(call));
        let callees = match self.index.callee(self.method, call) {
            Some(callee) => vec![callee],
            None if named.len() <= 3
                && name.starts_with(char::is_alphabetic)
                && !is_among(SAME_VALUE, name)
                && !is_among("delete fetch include? key? replace match", name) =>
            {
                named.to_vec()
            }
            None => Vec::new(),
        };
        if !matches!(name, "==" | "!=" | "<" | "<=" | ">" | ">=") {
            self.pass(&call.args, &callees);
        }
        if let Some((params, Some(body))) = call.literal_block() {
            if let Some(list) = receiver.filter(|_| is_among(EACH, name)) {
                let is_pair = params.len() == 2 && !name.starts_with("each_with");
                self.flow.slots[list].methods.extend(is_pair.then(|| "each_pair".to_owned()));
                let element = self.flow.part(list, Part::Element);
                params.get(usize::from(is_pair)).into_iter().for_each(|param| self.bind(&param.name, Some(element)));
            } else if receiver.is_some() || is_among("lambda proc define_method define_singleton_method", name) {
                self.bind_inner(params);
            }
            self.visit(body);
        }
        result
    }

    /// What a constant or `self.class` answers is followed too, should a spec have to stub it.
    fn sent_to_class(&mut self, call: &Call) -> Option<SlotId> {
        let receiver = call.receiver.as_ref().filter(|_| call.name != "new")?;
        let own = receiver.call().filter(|it| it.name == "class").map(|_| self.method.owner.as_str());
        let class = self.flow.variable(receiver.constant().or(own)?, "self");
        Some(self.flow.part(class, Part::Result(call.name.clone())))
    }

    /// A message to a value that is followed.
    fn sent(&mut self, slot: SlotId, call: &Call, key: Option<&Expr>) -> Option<SlotId> {
        let (name, first) = (call.name.as_str(), call.args.first());
        self.flow.slots[slot].methods.push(name.to_owned());
        self.flow.slots[slot].takes_commands |=
            (first.is_some() || call.block.is_some()) && !is_among("== != is_a? respond_to?", name);
        match (name, key, first) {
            ("[]" | "fetch" | "delete" | "dig" | "key?" | "has_key?" | "[]=", Some(key), _) => {
                let (under, anywhere) = (self.flow.part(slot, Part::Key(key.clone())), self.flow.key(key));
                self.link(Some(anywhere), Some(under));
                call.args.get(1).filter(|_| name != "dig").and_then(|value| self.put(value, Some(anywhere)));
                Some(under)
            }
            ("[]", _, Some(Node { kind: Kind::Int(at @ 0..4), .. })) if call.args.len() == 1 => {
                Some(self.flow.part(slot, Part::Item(*at as usize)))
            }
            ("[]" | "first" | "last" | "shift" | "pop" | "fetch", ..) => Some(self.flow.part(slot, Part::Element)),
            ("sum" | "min" | "max", _, None) if call.block.is_none() => {
                let element = self.flow.part(slot, Part::Element);
                self.flow.slots[element].compared.push(Expr::Int(100));
                None
            }
            ("respond_to?", Some(key), _) => {
                self.flow.slots[slot].tested.push(format!("#{}", key.text()?));
                None
            }
            (
                "==" | "!=" | "<" | "<=" | ">" | ">=" | "=~" | "!~" | "match" | "match?" | "is_a?" | "kind_of?"
                | "instance_of?" | "eql?" | "scan",
                _,
                Some(other),
            ) => {
                self.matched(Some(slot), other);
                None
            }
            ("+" | "-" | "*" | "/" | "%", _, Some(other)) => {
                let other_slot = self.visit(other);
                other_slot.into_iter().for_each(|other| self.flow.slots[other].methods.push(name.to_owned()));
                let number = self.closed(other).and_then(|value| value.number());
                self.flow.slots[slot].methods.extend(number.map(|_| "abs".to_owned()));
                None
            }
            _ if is_among(SAME_VALUE, name) => Some(slot),
            _ => Some(self.flow.part(slot, Part::Result(name.to_owned()))),
        }
    }

    /// A message to anything else: a reader of `self`, a lookup in a table, a pattern's match.
    fn sent_elsewhere(&mut self, call: &Call, key: Option<&Expr>) -> Option<SlotId> {
        let name = call.name.as_str();
        if let Some(format) = Format::parsed_by(call) {
            let slot = self.flow.slot("data");
            return Some(self.flow.documents.entry(self.id).or_insert((format, slot)).1);
        }
        if call.is_on_self() && call.args.is_empty() {
            return self.variable(&format!("@{name}"));
        }
        let path = call.receiver.as_ref().and_then(Node::constant).filter(|_| call.args.is_empty() && name != "new");
        if let Some(class) = path.and_then(|path| self.index.resolve(path, &self.method.nesting))
            && self.index.classes.contains_key(&class)
        {
            return Some(self.flow.variable(&class, name));
        }
        if let Some(key) = key.filter(|_| call.args.len() == 1) {
            return Some(self.flow.key(key));
        }
        let argument = self.visit(call.args.first().filter(|first| {
            first.variable().is_some() || first.call().is_some_and(|call| call.args.len() < 2 && call.block.is_none())
        })?)?;
        let table = call.receiver.as_ref().and_then(|receiver| self.closed(receiver));
        let slot = &mut self.flow.slots[argument];
        if let Some(format) = call.args.get(1).and_then(Node::text).filter(|_| name == "strptime") {
            slot.given.extend(spellings::moments(format));
        }
        match (name, table) {
            ("merge" | "merge!", Some(Expr::Hash(defaults))) => {
                for (key, value) in defaults {
                    let under = self.flow.part(argument, Part::Key(key));
                    self.flow.slots[under].given.push(value);
                }
                return Some(argument);
            }
            ("Array" | "String" | "Integer" | "Float", _) => {
                slot.documented.push(name.to_owned());
                return Some(argument);
            }
            (_, Some(Expr::Hash(pairs))) => slot.compared.extend(pairs.into_iter().map(|(key, _)| key).take(12)),
            (_, Some(Expr::Array(items))) => slot.compared.extend(items.into_iter().take(12)),
            ("===", Some(Expr::Const(class))) => slot.tested.push(class),
            ("===", None) => slot.tested.extend(call.receiver.as_ref().and_then(Node::constant).map(str::to_owned)),
            (_, Some(value)) if !matches!(value, Expr::Const(_) | Expr::Call(_)) => slot.compared.push(value),
            _ => {}
        }
        None
    }
}
