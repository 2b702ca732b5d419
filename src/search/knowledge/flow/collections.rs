//! Follows values into collections and out of them, by way of blocks too.

use super::reader::Reader;
use super::{Part, SlotId, is_among};
use crate::code::Expr;
use crate::ruby::{Call, Kind, MethodId, Node, Param, ParamKind};

/// Their blocks are given each element.
const EACH: &str = "each map flat_map collect any? all? none? one? each_with_index each_with_object with_index with_object sum \
    group_by reverse_each filter_map count map! collect! partition each_value each_pair find_index transform_values \
    to_h index_by";
/// So are these', and they give back some of the collection.
const FILTERS: &str =
    "select reject filter find_all uniq uniq! sort_by take_while drop_while select! reject! delete_if keep_if sort_by!";
/// And these', which give back one element.
const FINDERS: &str = "find detect min_by max_by";
/// These give a block several elements at once, and so does what is sent to their enumerator.
const WINDOWS: &str = "each_cons each_slice combination";
/// These give it two.
const COMPARING: &str = "chunk_while slice_when sort sort! min max minmax";
const MAX_KEYS: usize = 12;
const FOLDS: &str = "inject reduce";
const ADDING: &str = "<< push append unshift prepend add []= store";
const MERGING: &str = "merge merge! update reverse_merge deep_merge deep_merge! concat";

impl Reader<'_> {
    /// Gives the slot of a hash that is merged into one that is not followed, as the result is much the same.
    pub fn stored(&mut self, receiver: Option<SlotId>, call: &Call, given: &[Option<SlotId>]) -> Option<SlotId> {
        let value = (*given.last()?)?;
        let has_own_key = call.args.len() > 1 && self.closed(&call.args[0]).is_some_and(|key| key.text().is_some());
        if is_among(ADDING, &call.name) && !has_own_key {
            self.flow.additions.extend(receiver.map(|collection| (value, collection, Part::Element)));
        }
        (is_among(MERGING, &call.name) && call.receiver.is_some()).then_some(())?;
        self.link(Some(value), receiver);
        Some(value)
    }

    /// `[a, b]` or `return a, b`.
    pub fn listed(&mut self, items: &[Node]) -> Option<SlotId> {
        let values: Vec<_> = items.iter().map(|item| self.visit(item)).collect();
        let list = values.iter().any(Option::is_some).then(|| self.flow.slot(""))?;
        let placed = values.into_iter().enumerate().filter_map(|(at, value)| Some((value?, list, Part::Item(at))));
        self.flow.additions.extend(placed);
        Some(list)
    }

    /// The part of a collection that a call gives back.
    pub fn drawn_from(&mut self, collection: SlotId, call: &Call) -> Option<SlotId> {
        match call.name.as_str() {
            name if is_among(FILTERS, name) && call.block.is_some() => Some(collection),
            name if is_among(FINDERS, name) && call.block.is_some() => Some(self.flow.part(collection, Part::Element)),
            "each" | "map" | "each_with_index" if call.block.is_none() => Some(collection),
            name if is_among(WINDOWS, name) && call.block.is_none() => Some(collection),
            _ => None,
        }
    }

    /// The keys that an argument stands for: itself, those of a list that is spread, or of one that a block goes through.
    pub fn keys(&self, argument: &Node) -> Vec<Expr> {
        let keys = match (&argument.kind, argument.variable()) {
            (Kind::Splat(Some(list)), _) => self.closed(list).map(|it| it.children().into_iter().cloned().collect()),
            (_, Some(name)) => self.names.get(name).cloned(),
            _ => self.closed(argument).map(|key| vec![key]),
        };
        keys.into_iter().flatten().filter(|key| key.text().is_some()).take(MAX_KEYS).collect()
    }

    /// `REQUIRED - options.keys` asks for a hash with all those keys, and `REQUIRED - names` for such a list.
    pub fn required_by(&mut self, call: &Call) -> Option<()> {
        let (list, given) = (call.receiver.as_ref().filter(|_| call.name == "-")?, call.args.first()?);
        let Expr::Array(names) = self.closed(list).filter(|it| it.children().len() <= MAX_KEYS)? else { return None };
        let Some(keys) = given.call().filter(|it| it.name == "keys") else {
            let slot = self.variable(given.variable()?)?;
            self.flow.slots[slot].given.push(Expr::Array(names));
            return Some(());
        };
        let hash = self.visit(keys.receiver.as_ref()?)?;
        let pair = |key: Expr| {
            let usual = super::super::plausible(key.text()?).into_iter().next();
            Some((key, usual.unwrap_or(Expr::str("sample"))))
        };
        let pairs: Vec<(Expr, Expr)> = names.into_iter().map(pair).collect::<Option<_>>()?;
        pairs.iter().for_each(|(key, _)| _ = self.flow.part(hash, Part::Key(key.clone())));
        self.flow.slots[hash].given.push(Expr::Hash(pairs));
        Some(())
    }

    /// The values of a hash under several keys.
    pub fn picked(&mut self, hash: SlotId, call: &Call) -> Option<SlotId> {
        let keys: Vec<Expr> = call.args.iter().flat_map(|key| self.keys(key)).collect();
        let list = self.flow.slot("");
        for (at, key) in
            keys.into_iter().enumerate().filter(|(_, key)| call.name != "slice" || matches!(key, Expr::Sym(_)))
        {
            let (under, item) = (self.flow.part(hash, Part::Key(key)), self.flow.part(list, Part::Item(at)));
            self.link(Some(under), Some(item));
        }
        Some(if call.name == "slice" { hash } else { list })
    }

    pub fn block(&mut self, receiver: Option<SlotId>, call: &Call) {
        let name = call.name.as_str();
        let is_each = [EACH, FILTERS, FINDERS].iter().any(|names| is_among(names, name));
        if let Some(Kind::BlockPass(Some(passed))) = call.block.as_ref().map(|block| &block.kind)
            && let (Some(list), Kind::Sym(message), true) = (receiver, &passed.kind, is_each)
        {
            let element = self.flow.part(list, Part::Element);
            self.flow.slots[element].methods.push(message.clone());
            self.flow.part(element, Part::Result(message.clone()));
        }
        let Some((params, Some(body))) = call.literal_block() else { return };
        if let (Some(param), Some(Expr::Array(items))) =
            (params.first(), call.receiver.as_ref().and_then(|it| self.closed(it)))
        {
            self.names.insert(param.name.clone(), items);
        }
        let is_on_windows = call.receiver.as_ref().and_then(Node::call).is_some_and(|it| is_among(WINDOWS, &it.name));
        if let Some(list) = receiver.filter(|_| is_on_windows || is_among(WINDOWS, name) || is_among(COMPARING, name)) {
            let each = if params.len() > 1 { self.flow.part(list, Part::Element) } else { list };
            params.iter().for_each(|param| self.bind(&param.name, Some(each)));
            self.visit(body);
            return;
        }
        let is_positional = |param: &Param| param.kind == ParamKind::Positional;
        if let Some(list) = receiver.filter(|_| is_each && params.len() > 2 && !name.contains("with_")) {
            let row = self.flow.part(list, Part::Element);
            for (at, param) in params.iter().take_while(|it| is_positional(it)).enumerate() {
                let item = self.flow.part(row, Part::Item(at));
                self.bind(&param.name, Some(item));
            }
            self.visit(body);
            return;
        }
        let given = match receiver {
            Some(list) if is_each && params.len() == 2 && !name.contains("with_") => Some(self.pair(list, params)),
            Some(list) if is_each || is_among(FOLDS, name) => match params.get(usize::from(!is_each)) {
                Some(Param { parts, .. }) if parts.len() == 2 => Some(self.pair(list, parts)),
                param => Some((param, self.flow.part(list, Part::Element))),
            },
            Some(value) if is_among("tap then yield_self", name) => Some((params.first(), value)),
            _ => None,
        };
        match (given, self.index.callee(self.method, call)) {
            (Some((param, slot)), _) => param.into_iter().for_each(|param| self.bind_whole(param, slot)),
            (None, Some(callee)) => self.bind_yielded(callee, params),
            _ if receiver.is_some() || is_among("lambda proc define_method define_singleton_method", name) => {
                self.bind_inner(params)
            }
            _ => {}
        }
        self.visit(body);
    }

    /// Two parameters are taken for a key and its value. Gives the second, and its slot.
    fn pair<'p>(&mut self, table: SlotId, params: &'p [Param]) -> (Option<&'p Param>, SlotId) {
        self.flow.slots[table].methods.push("each_pair".to_owned());
        (params.last(), self.flow.part(table, Part::Element))
    }

    fn bind_whole(&mut self, param: &Param, slot: SlotId) {
        if param.parts.is_empty() {
            self.bind(&param.name, Some(slot));
        }
        for (at, part) in param.parts.iter().enumerate() {
            let item = self.flow.part(slot, Part::Item(at));
            self.bind_whole(part, item);
        }
    }

    /// What a method of the project yields goes on to the parameters of its block.
    fn bind_yielded(&mut self, callee: MethodId, params: &[Param]) {
        self.bind_inner(params);
        for (at, param) in params.iter().enumerate() {
            let (yielded, given) = (self.flow.yielded(callee, at), self.variable(&param.name));
            self.link(Some(yielded), given);
        }
    }
}
