//! What a call says of its receiver, and where its result comes from.

use super::namesakes::is_namesake;
use super::reader::Reader;
use super::{Format, OWN_METHOD, Part, SENDING, SlotId, is_among, parsers, spellings};
use crate::code::Expr;
use crate::ruby::{Call, Kind, Node};

const SAME_VALUE: &str = "dup clone freeze to_s to_str to_sym to_i to_f to_a to_ary to_h to_hash downcase upcase strip chomp compact merge \
    flatten uniq sort reverse abs force_encoding b tap lstrip rstrip capitalize encode scrub merge! symbolize_keys \
    transform_keys with_indifferent_access reverse_merge deep_merge deep_dup presence";

const OF_PLAIN_VALUES: &str = "size length count split first last keys values round chars lines sum min max join";

impl Reader<'_> {
    pub fn call(&mut self, call: &Call) -> Option<SlotId> {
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
        let callee = self.index.callee(self.method, call);
        let given = match callee {
            _ if matches!(name, "==" | "!=" | "<" | "<=" | ">" | ">=") => Vec::new(),
            Some(callee) => self.pass(&call.args, &[callee]),
            None if is_among(SENDING, name) && call.is_on_self() => self.pass_on(&call.args),
            None if named.len() <= 3
                && name.starts_with(char::is_alphabetic)
                && !is_among(SAME_VALUE, name)
                && !is_among("delete fetch include? key? replace match", name) =>
            {
                let fitting = named.iter().copied().filter(|id| self.index.methods[*id].could_take(&call.args));
                self.pass(&call.args, &fitting.collect::<Vec<_>>())
            }
            None => self.pass(&call.args, &[]),
        };
        let merged = self.stored(receiver, call, &given);
        self.block(receiver, call);
        let returned = callee.filter(|id| !self.index.methods[*id].is_constructor()).map(|id| self.flow.results[id]);
        self.link(returned, result);
        result.or(returned).or(merged)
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
        if let Some(field) = self.field_of(slot, call) {
            return Some(field);
        }
        // These go to an enumerator, which shares the slot of its collection.
        let is_its_own = !is_among("with_index with_object", name) && (name != OWN_METHOD || first.is_none());
        self.flow.slots[slot].methods.extend(is_its_own.then(|| name.to_owned()));
        let has_argument = first.is_some_and(|it| !matches!(it.kind, Kind::Splat(_)));
        self.flow.slots[slot]
            .commands
            .extend((has_argument && crate::code::is_identifier(name)).then(|| name.to_owned()));
        self.flow.slots[slot].is_tested_for_nil |= call.safe || name == "nil?";
        self.flow.slots[slot].takes_commands |=
            (first.is_some() || call.block.is_some()) && !is_among("== != is_a? respond_to?", name);
        match (name, key, first) {
            _ if is_namesake(call) => {
                self.flow.slots[slot].namesakes.push(name.to_owned());
                Some(self.flow.part(slot, Part::Result(name.to_owned())))
            }
            ("delete", Some(marks), _) if strips_marks(call, marks) => {
                self.flow.slots[slot].documented.push("String".into());
                Some(slot)
            }
            ("[]" | "fetch" | "delete" | "dig" | "key?" | "has_key?" | "[]=", Some(key), _) => {
                let (under, anywhere) = (self.flow.part(slot, Part::Key(key.clone())), self.flow.key(key));
                self.link(Some(anywhere), Some(under));
                if name == "dig" {
                    let keys: Vec<Expr> = call.args[1..].iter().map_while(|key| self.closed(key)).collect();
                    let part = |key: Expr| if key.text().is_some() { Part::Key(key) } else { Part::Element };
                    return Some(keys.into_iter().fold(under, |outer, key| self.flow.part(outer, part(key))));
                }
                call.args.get(1).and_then(|value| self.put(value, Some(anywhere)));
                Some(under)
            }
            ("values_at" | "fetch_values" | "slice", _, Some(first)) if !self.keys(first).is_empty() => {
                self.picked(slot, call)
            }
            ("[]" | "fetch" | "key?" | "has_key?", None, Some(name)) if !self.keys(name).is_empty() => {
                let any = self.flow.slot("");
                for key in self.keys(name) {
                    let under = self.flow.part(slot, Part::Key(key));
                    self.link(Some(under), Some(any));
                }
                Some(any)
            }
            ("[]" | "fetch", None, Some(name)) if self.is_section_of(slot, name) => {
                self.flow.slots[slot].methods.push("each_pair".into());
                self.visit(name).into_iter().for_each(|name| self.flow.slots[name].documented.push("String".into()));
                Some(self.flow.part(slot, Part::Element))
            }
            ("fetch", None, Some(name)) if self.is_register(slot, name) => {
                self.flow.slots[slot].methods.push("each_pair".into());
                Some(self.flow.part(slot, Part::Element))
            }
            ("[]", _, Some(Node { kind: Kind::Int(at @ 0..4), .. })) if call.args.len() == 1 => {
                Some(self.flow.part(slot, Part::Item(*at as usize)))
            }
            ("first" | "last" | "take" | "drop", _, Some(_)) => Some(slot),
            ("[]", _, Some(Node { kind: Kind::Range { .. }, .. })) => Some(slot),
            ("[]" | "first" | "last" | "shift" | "pop" | "fetch", ..) => Some(self.flow.part(slot, Part::Element)),
            ("sum" | "min" | "max", _, None) if call.block.is_none() => {
                let element = self.flow.part(slot, Part::Element);
                self.flow.slots[element].compared.push(Expr::Int(100));
                None
            }
            (_, None, Some(message)) if is_among(SENDING, name) && call.args.len() > 1 => {
                let is_verb = |it: &str| is_among("verb method http_method request_method", it.trim_start_matches('@'));
                let verb = message.variable().filter(|it| is_verb(it)).and_then(|it| self.variable(it));
                if let Some(slot) = verb.map(|verb| &mut self.flow.slots[verb]) {
                    slot.documented.push("Symbol".into());
                    slot.given.extend(["get", "post"].map(Expr::sym));
                }
                Some(self.flow.part(slot, Part::Result(name.to_owned())))
            }
            ("scan", _, Some(pattern)) => {
                self.matched(Some(slot).filter(|_| self.closed(pattern).is_some()), pattern);
                Some(self.flow.part(slot, Part::Result(name.to_owned())))
            }
            ("respond_to?", Some(key), _) => {
                self.flow.slots[slot].tested.push(format!("#{}", key.text()?));
                None
            }
            (
                "==" | "!=" | "<" | "<=" | ">" | ">=" | "=~" | "!~" | "match" | "match?" | "is_a?" | "kind_of?"
                | "instance_of?" | "eql?",
                _,
                Some(other),
            ) => {
                let is_number = other.call().is_some_and(|it| is_among("to_i to_f size length count", &it.name));
                let documented = &mut self.flow.slots[slot].documented;
                documented.extend((is_number && is_among("< <= > >=", name)).then(|| "Integer".to_owned()));
                documented.extend(is_duration(other).then(|| "ActiveSupport::Duration".to_owned()));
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
            _ => self.drawn_from(slot, call).or_else(|| Some(self.flow.part(slot, Part::Result(name.to_owned())))),
        }
    }

    /// What a reader gives of a hash that is read as an object.
    fn field_of(&mut self, slot: SlotId, call: &Call) -> Option<SlotId> {
        let is_reader = call.args.is_empty() && call.block.is_none() && !call.name.ends_with(['?', '!']);
        let is_own = !is_among(SAME_VALUE, &call.name) && !is_among(OF_PLAIN_VALUES, &call.name);
        (self.open.contains(&slot) && is_reader && is_own).then_some(())?;
        let field = self.flow.part(slot, Part::Key(Expr::str(&call.name)));
        self.open.push(field);
        Some(field)
    }

    /// Whether a variable that is no number chooses a part of a parsed document, as the name of an environment does.
    fn is_section_of(&self, slot: SlotId, key: &Node) -> bool {
        let is_number = |name: &str| super::super::plausible(name).first().is_some_and(|it| it.number().is_some());
        self.flow.documents.get(&self.id).is_some_and(|(_, document)| *document == slot)
            && key.variable().is_some_and(|name| !is_number(name))
    }

    /// Whether things are looked up by a word, as in `channels.fetch(name)`.
    fn is_register(&self, slot: SlotId, key: &Node) -> bool {
        let is_word = |name: &str| super::super::plausible(name).first().is_some_and(|it| it.text().is_some());
        crate::english::is_plural(&self.flow.slots[slot].name) && key.variable().is_some_and(is_word)
    }

    /// A message to anything else: a reader of `self`, a lookup in a table, a pattern's match.
    fn sent_elsewhere(&mut self, call: &Call, key: Option<&Expr>) -> Option<SlotId> {
        let name = call.name.as_str();
        if let Some(format) = Format::parsed_by(call) {
            let slot = self.flow.slot("data");
            let slot = self.flow.documents.entry(self.id).or_insert((format, slot)).1;
            self.open.extend(call.args.iter().any(|option| option.any(&is_open_struct)).then_some(slot));
            return Some(slot);
        }
        if let ("new", Some(class), [fields]) = (name, &call.receiver, &call.args[..])
            && is_open_struct(class)
        {
            return self.visit(fields).inspect(|slot| self.open.push(*slot));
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
        self.required_by(call);
        let argument = self.visit(call.args.first().filter(|first| {
            first.variable().is_some() || first.call().is_some_and(|call| call.args.len() < 2 && call.block.is_none())
        })?)?;
        let table = call.receiver.as_ref().and_then(|receiver| self.closed(receiver));
        let slot = &mut self.flow.slots[argument];
        if let Some(format) = call.args.get(1).and_then(Node::text).filter(|_| name == "strptime") {
            slot.given.extend(spellings::moments(format));
        }
        let accepted = parsers::accepted(call);
        if takes_a_path(call) || !accepted.is_empty() {
            slot.documented.push("String".into());
        }
        slot.given.extend(accepted);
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
            ("+" | "-" | "*" | "/", None) => slot.methods.push(name.to_owned()),
            ("===", Some(Expr::Const(class))) => slot.tested.push(class),
            ("===", None) => slot.tested.extend(call.receiver.as_ref().and_then(Node::constant).map(str::to_owned)),
            (_, Some(value)) if !matches!(value, Expr::Const(_) | Expr::Call(_)) => slot.compared.push(value),
            _ => {}
        }
        None
    }
}

/// Such as `3.days`.
fn is_duration(node: &Node) -> bool {
    let call = node.call().filter(|it| it.receiver.as_ref().is_some_and(|count| matches!(count.kind, Kind::Int(_))));
    call.is_some_and(|it| is_among("second minute hour day week month year", it.name.trim_end_matches('s')))
}

fn is_open_struct(node: &Node) -> bool {
    node.constant().is_some_and(|path| path.trim_start_matches("::") == "OpenStruct")
}

/// Whether a `delete` is that of a text, and takes no key.
fn strips_marks(call: &Call, marks: &Expr) -> bool {
    let before = call.receiver.as_ref().and_then(Node::call);
    before.is_some_and(|it| is_among("to_s strip downcase upcase", &it.name))
        || matches!(marks, Expr::Str(text) if text.starts_with('^') || !text.contains(char::is_alphabetic))
}

/// Whether Ruby wants a path for the first argument.
fn takes_a_path(call: &Call) -> bool {
    match call.receiver.as_ref().map(Node::constant) {
        None => matches!(call.name.as_str(), "open" | "require" | "load"),
        Some(class) => {
            class.is_some_and(|it| is_among("File Dir FileUtils", it.trim_start_matches("::")))
                && !is_among("=== chmod chown utime umask", &call.name)
        }
    }
}
