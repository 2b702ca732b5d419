//! Rewrites a file by insertions alone, so that lines, locals and `$~` stay as they are.
//!
//! The inserted code calls `$__w`, the agent's recorder. `__f` is 0 in the first call of a method and 1 in later
//! ones, and is added to a doubled goal number: that keeps a recursive call's outcomes apart from the caller's.

mod decisions;
mod foreign;

use super::mutants::{self, Mutant};
use super::{ASKS_ITSELF, GoalId, Goals, Place, Role, Site, Tap};
use crate::english::is_among;
use crate::ruby::{Call, Def, FileId, Index, Kind, MethodId, Node, ParamKind};
use std::collections::HashMap;

const TAPPED: &str = "== != < <= > >= <=> === =~ !~ eql? include? member? cover? key? has_key? start_with? end_with? match? match \
    is_a? kind_of? instance_of? respond_to? [] fetch delete dig gsub gsub! sub sub! scan split index casecmp casecmp? skip check \
    scan_until slice! between? partition rpartition const_get const_defined?";
/// Each asks of a number what a comparison with 0 does.
const SIGNS: [(&str, &str); 4] = [("negative?", "<"), ("positive?", ">"), ("zero?", "=="), ("nonzero?", "!=")];
const ITERATING: &str = "each each_with_index each_with_object each_pair each_value each_cons each_slice map flat_map collect \
    filter_map select filter reject find detect sum inject reduce group_by partition any? all? none? count min_by max_by sort_by";

pub fn file(index: &Index, file: FileId, goals: &mut Goals) -> Vec<u8> {
    let source = &index.files[file];
    let methods = index.methods_in(file).iter().rev().map(|id| (index.methods[*id].start, *id)).collect();
    let mut rewriter = Rewriter {
        index,
        bytes: &source.bytes,
        file,
        goals,
        methods,
        insertions: Vec::new(),
        operands: HashMap::new(),
    };
    rewriter.visit(&source.root, Frame::default());
    let mut insertions = rewriter.insertions;
    insertions.sort_by_key(|(offset, _)| *offset);
    let (mut out, mut copied) = (Vec::new(), 0);
    for (offset, text) in insertions {
        out.extend(&source.bytes[copied..offset as usize]);
        // `:$__w` would be a symbol, and `?$` a character.
        if matches!(out.last(), Some(b':' | b'?')) && text.starts_with(['$', '(']) {
            out.push(b' ');
        }
        out.extend(text.bytes());
        copied = offset as usize;
    }
    out.extend(&source.bytes[copied..]);
    out
}

struct Rewriter<'a> {
    index: &'a Index,
    bytes: &'a [u8],
    file: FileId,
    goals: &'a mut Goals,
    methods: HashMap<u32, MethodId>,
    insertions: Vec<(u32, String)>,
    /// The operands of the conditions that are being visited, by address, each with its first goal.
    operands: HashMap<*const Node, GoalId>,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    /// False for code that runs once, while the file loads.
    live: bool,
    method: Option<MethodId>,
    /// Set inside a `def`, which is where `__f` exists and mutants are made.
    gate: Option<GoalId>,
    /// The first goal of the test that is being visited, and how many it decides.
    test: Option<(GoalId, u32)>,
}

impl Frame {
    fn key(self, goal: GoalId) -> String {
        format!("{}{}", goal * 2, if self.gate.is_some() { "+__f" } else { "" })
    }

    fn past(self, goal: GoalId) -> Self {
        Self { gate: self.gate.map(|_| goal), ..self }
    }
}

impl Rewriter<'_> {
    fn insert(&mut self, offset: u32, text: impl Into<String>) {
        self.insertions.push((offset, text.into()));
    }

    fn wrap(&mut self, node: &Node, before: String, after: &str, inside: impl FnOnce(&mut Self)) {
        self.insert(node.start, before);
        inside(self);
        self.insert(node.end, after);
    }

    fn site(&mut self, role: Role, place: Place, line: u32, outcomes: usize, frame: Frame) -> GoalId {
        self.goals.add(Site {
            role,
            file: self.file,
            line,
            place,
            method: frame.method,
            first: 0,
            outcomes: outcomes as u32,
        })
    }

    fn mutant(&mut self, (start, end): (u32, u32), replacement: String, frame: Frame) -> Option<usize> {
        let (method, gate) = frame.method.zip(frame.gate)?;
        self.goals.mutants.push(Mutant { file: self.file, start, end, replacement, method, gate });
        Some(self.goals.mutants.len() - 1)
    }

    fn text(&self, start: u32, end: u32) -> String {
        String::from_utf8_lossy(&self.bytes[start as usize..end as usize]).into_owned()
    }

    fn visit(&mut self, node: &Node, frame: Frame) {
        match self.operands.remove(&std::ptr::from_ref(node)) {
            Some(goal) => {
                let frame = Frame { test: frame.test.or(Some((goal, 2))), ..frame };
                self.wrap(node, format!("$__w.c({},(", frame.key(goal)), "))", |this| this.construct(node, frame));
                let asked = node.call().filter(|call| is_among("any? all? none?", &call.name));
                let block = asked.and_then(|call| self.goals.find(self.file, Place::entry(call.block.as_ref()?), 0));
                self.goals.questions.extend(block.map(|block| (goal, block)));
            }
            None => self.construct(node, frame),
        }
    }

    fn children(&mut self, node: &Node, frame: Frame) {
        node.children().into_iter().for_each(|child| self.visit(child, frame));
    }

    fn construct(&mut self, node: &Node, frame: Frame) {
        match &node.kind {
            Kind::Def(def) => self.def(node, def),
            Kind::Class { .. } | Kind::Singleton { .. } => self.children(node, Frame::default()),
            Kind::Block { body, .. } => _ = self.block(node, body.as_deref(), frame),
            Kind::Defined(_) | Kind::FlipFlop(_) => {}
            Kind::Call(_) if !frame.live => {
                let method = self.methods.get(&node.start).copied().or(frame.method);
                self.children(node, Frame { method, ..frame });
            }
            _ if !frame.live => self.children(node, frame),
            Kind::Assign { value, .. } | Kind::Destructure { value, .. } => {
                self.targets(node, frame);
                self.visit(value, frame);
            }
            Kind::Call(call) => self.call(node, call, frame),
            Kind::If { test, then, otherwise } => {
                let outcomes = self.test(test, Role::Branch, frame);
                for (arm, side) in [(then, 0), (otherwise, 1)] {
                    arm.iter().for_each(|arm| self.visit(arm, outcomes.map_or(frame, |goals| frame.past(goals[side]))));
                }
            }
            Kind::Loop { test, body } => {
                self.test(test, Role::Loop, frame);
                body.iter().for_each(|body| self.visit(body, frame));
            }
            Kind::And(left, right) | Kind::Or(left, right) => self.junction(node, left, right, frame),
            Kind::Case(case) => self.case(node, case, frame),
            Kind::Begin(begin) => self.begin(node, begin, frame),
            Kind::Seq(statements) if statements.len() > 1 => {
                statements.iter().for_each(|statement| self.statement(statement, frame))
            }
            _ => match mutants::changed_literal(node)
                .and_then(|text| Some((self.mutant((node.start, node.end), text.clone(), frame)?, text)))
            {
                Some((id, text)) => self.wrap(node, format!("($__m=={id} ? {text} : "), ")", |_| {}),
                None => self.children(node, frame),
            },
        }
    }

    /// A target is not a value, so only what is inside it can be wrapped.
    fn targets(&mut self, assignment: &Node, frame: Frame) {
        let is_single = matches!(assignment.kind, Kind::Assign { .. });
        for write in assignment.writes() {
            if self.foreign_target(write.target, frame).is_none() && is_single {
                self.children(write.target, frame);
            }
        }
    }

    fn def(&mut self, node: &Node, def: &Def) {
        let Some(&method) = self.methods.get(&node.start) else {
            return self.children(node, Frame { live: true, ..Frame::default() });
        };
        let mut frame = Frame { live: true, method: Some(method), ..Frame::default() };
        let entry = self.site(Role::Entry, Place::entry(node), node.line, 1, frame);
        self.goals.entries.insert(method, entry);
        frame.gate = Some(entry);
        let names = def.params.iter().map(|param| if is_readable(&param.name) { param.name.as_str() } else { "nil" });
        let arguments = names.collect::<Vec<_>>().join(",");
        let guard = collision_guard(def);
        let opening = format!("{guard}__f=$__w.e({});$__w.a({method},self,[{arguments}]) if $__a;", entry * 2);
        if let Some(body) = def.body.as_ref().filter(|_| def.name.ends_with('?')) {
            let is_expression = |result: &&Node| {
                !matches!(result.kind, Kind::Begin(_) | Kind::If { .. } | Kind::Case(_) | Kind::Loop { .. })
            };
            body.statements()
                .last()
                .filter(is_expression)
                .into_iter()
                .for_each(|result| self.mark_verdicts(result, frame));
        }
        if let Some(Kind::And(left, _) | Kind::Or(left, _)) =
            def.body.as_ref().and_then(|body| body.statements().last()).map(|result| &result.kind)
        {
            self.mark_verdicts(left, frame);
        }
        match &def.body {
            Some(body) if def.endless => self.wrap(body, format!("({opening}"), ")", |this| this.visit(body, frame)),
            _ => {
                self.insert(def.head_end, format!(";{opening}"));
                self.children(node, frame);
            }
        }
    }

    /// Returns the goal of its start, if it has one.
    fn block(&mut self, node: &Node, body: Option<&Node>, frame: Frame) -> Option<GoalId> {
        let frame = Frame { live: true, ..frame };
        // A body with its own `rescue` has no one start.
        let Some((body, gate)) = body.filter(|it| !matches!(it.kind, Kind::Begin(_))).zip(frame.gate) else {
            self.children(node, frame);
            return None;
        };
        let goal = self.site(Role::Block, Place::entry(node), node.line, 1, frame);
        self.goals.blocks.entry(gate).or_default().push(goal);
        self.insert(body.start, format!("$__w.h({});", frame.key(goal)));
        for child in node.children() {
            self.visit(child, if std::ptr::eq(child, body) { frame.past(goal) } else { frame });
        }
        Some(goal)
    }

    fn iteration(&mut self, node: &Node, body: Option<&Node>, frame: Frame) {
        if let Some((block, (method, gate))) = self.block(node, body, frame).zip(frame.method.zip(frame.gate)) {
            self.goals.iterations.entry(method).or_default().push((gate, block));
        }
    }

    fn statement(&mut self, node: &Node, frame: Frame) {
        let dropped = mutants::is_droppable(node).then(|| self.mutant((node.start, node.end), "nil".into(), frame));
        match dropped.flatten() {
            Some(id) => self.wrap(node, format!("($__m=={id} ? nil : ("), "))", |this| this.visit(node, frame)),
            None => self.visit(node, frame),
        }
    }

    fn tap(&mut self, name: &str, receiver: &Node, frame: Frame) -> usize {
        let pattern = match &receiver.bare().kind {
            Kind::Regex(regex) if name == "=~" => Some(regex.clone()),
            _ => None,
        };
        let holder = match receiver.call() {
            Some(call) => call.args.first().map_or(Some(call.name.as_str()), Node::text),
            None => receiver.variable().map(|name| name.trim_start_matches('@')),
        };
        let holder = holder.filter(|_| matches!(name, "include?" | "member?")).map(str::to_owned);
        let decides = frame.test.map_or(0..0, |(first, count)| first..first + count);
        self.goals.taps.push(Tap { name: name.to_owned(), method: frame.method, pattern, decides, holder });
        self.goals.taps.len() - 1
    }

    fn call(&mut self, node: &Node, call: &Call, frame: Frame) {
        if let ([left, right], true) = (&call.args[..], call.name.ends_with("secure_compare") && !call.safe)
            && call.args.iter().all(is_wrappable_argument)
        {
            let tap = self.tap("==", left, frame);
            call.receiver.iter().for_each(|receiver| self.visit(receiver, frame));
            self.wrap(left, format!("$__w.l({tap},("), "))", |this| this.visit(left, frame));
            self.wrap(right, format!("$__w.r({tap},("), "))", |this| this.visit(right, frame));
            return call.block.iter().for_each(|block| self.visit(block, frame));
        }
        if let ([asked, rest @ ..], "respond_to?", true) = (&call.args[..], call.name.as_str(), call.is_on_self())
            && matches!(asked.kind, Kind::Var(_) | Kind::Template(_) | Kind::Call(_))
            && is_wrappable(asked)
        {
            let tap = self.tap(ASKS_ITSELF, asked, frame);
            self.wrap(asked, format!("$__w.r({tap},("), "))", |this| this.visit(asked, frame));
            return rest.iter().chain(&call.block).for_each(|other| self.visit(other, frame));
        }
        // A wrapped `self` could not be sent a private method.
        let Some(receiver) = call.receiver.as_ref().filter(|_| !call.is_on_self()) else {
            return self.children(node, frame);
        };
        let operand = call.args.first().filter(|first| is_wrappable_argument(first));
        let tap = operand.filter(|_| is_among(TAPPED, &call.name)).map(|_| self.tap(&call.name, receiver, frame));
        let mut wrappers = Vec::new();
        wrappers.extend((call.name == "hash" && call.args.is_empty()).then(|| "$__w.y((".to_owned()));
        if call.safe {
            let goal = self.site(Role::Branch, Place::safe_call(node), node.line, 2, frame);
            wrappers.push(format!("$__w.n({},(", frame.key(goal)));
        }
        if let (Some(swap), Some(operand), false) = (mutants::swapped_operator(&call.name), operand, call.dotted) {
            let between = self.text(receiver.end, operand.start.max(receiver.end)).replacen(&call.name, swap, 1);
            let id = self.mutant((receiver.end, operand.start.max(receiver.end)), between, frame);
            wrappers.extend(id.map(|id| format!("$__w.o({id},:{swap},(")));
        }
        wrappers.extend(tap.filter(|tap| self.goals.taps[*tap].pattern.is_none()).map(|tap| format!("$__w.l({tap},(")));
        let sign = SIGNS.iter().find(|(name, _)| *name == call.name && call.args.is_empty());
        wrappers.extend(sign.map(|(_, comparison)| format!("$__w.z({},(", self.tap(comparison, receiver, frame))));
        let (changing, is_keyed) = self.foreign_change(call, &call.name, frame).unzip();
        wrappers.extend(changing);
        self.wrap(receiver, wrappers.concat(), &"))".repeat(wrappers.len()), |this| this.visit(receiver, frame));
        for (position, argument) in call.args.iter().chain(&call.block).enumerate() {
            match (tap.filter(|_| position == 0), &argument.kind) {
                (Some(tap), _) => {
                    self.wrap(argument, format!("$__w.r({tap},("), "))", |this| this.visit(argument, frame))
                }
                _ if position == 0 && is_keyed == Some(true) => self.foreign_key(argument, frame),
                (None, Kind::Block { body, .. }) if is_among(ITERATING, &call.name) && position == call.args.len() => {
                    self.iteration(argument, body.as_deref(), frame)
                }
                _ => self.visit(argument, frame),
            }
        }
    }
}

/// What keeps a collision in a hash out of the trace.
fn collision_guard(def: &Def) -> String {
    match (def.name.as_str(), &def.params[..]) {
        ("hash", []) => "$__w.k(self);".into(),
        ("eql?" | "==", [other]) if other.kind == ParamKind::Positional && is_readable(&other.name) => {
            format!("return false if ::Kernel.__callee__ == :eql? && $__w.q(self,{});", other.name)
        }
        _ => String::new(),
    }
}

/// Whether the node has a value, and means the same as an argument.
fn is_wrappable(node: &Node) -> bool {
    match &node.kind {
        Kind::Return(_) | Kind::Jump(_) | Kind::FlipFlop(_) | Kind::BlockPass(_) => false,
        Kind::Seq(statements) => statements.last().is_none_or(is_wrappable),
        Kind::If { .. } | Kind::Case(_) | Kind::Begin(_) | Kind::Loop { .. } => {
            !node.any(&|node| matches!(node.kind, Kind::Return(_) | Kind::Jump(_)))
        }
        _ => true,
    }
}

fn is_wrappable_argument(node: &Node) -> bool {
    is_wrappable(node) && !matches!(node.kind, Kind::Hash(_) | Kind::Splat(_))
}

/// A keyword parameter may have a reserved word for its name, and no file's encoding garbles ASCII.
fn is_readable(name: &str) -> bool {
    !name.is_empty() && name.is_ascii() && !crate::ruby::is_reserved(name)
}
