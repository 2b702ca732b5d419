//! Follows a method's control flow, and nests each characteristic under the value that leads to it.

use super::conditions;
use super::decisions::{self, Decision};
use super::locals;
use super::owners::Owners;
use super::terms::Scope;
use crate::goals::{Condition, Place};
use crate::metadata::Characteristic;
use crate::ruby::{Call, Index, Kind, MethodId, Node, ParamKind};
use crate::rules::Stub;

const MAX_LEVEL: u32 = 4;
const MAX_CALL_DEPTH: usize = 2;
const LOOPS: &str = "each each_with_index each_with_object each_pair map flat_map collect select reject filter filter_map find detect sum any? all? none? count";

pub fn characteristics(index: &Index, id: MethodId, owners: &Owners, stubs: &[Stub]) -> Vec<Characteristic> {
    let method = &index.methods[id];
    let mut walker = Walker { id, owners, found: Vec::new(), parents: Vec::new(), absorbed: Vec::new(), call_depth: 0 };
    let mut scope = Scope::new(index, stubs, method);
    let at_start = scope.clone();
    if let Some(body) = method.body() {
        let result = body.statements().last().filter(|_| method.name.ends_with('?') && !method.from_block);
        if method.inherited.is_some() {
            scope.name_unknown_variables(body);
        }
        walker.statements(body.statements(), result, &mut scope, None);
    }
    if method.inherited.is_none() {
        walker.optional_arguments(&at_start);
    }
    walker.found
}

/// A characteristic and one of its values, or the top of the `describe`.
type Parent = Option<(usize, usize)>;

struct Walker<'a> {
    id: MethodId,
    owners: &'a Owners,
    found: Vec<Characteristic>,
    parents: Vec<Parent>,
    absorbed: Vec<MethodId>,
    call_depth: usize,
}

/// A test, and the body that leaves the method when the test has that result.
struct Guard<'n> {
    test: &'n Node,
    leaves_on: bool,
    body: &'n Node,
}

impl Walker<'_> {
    /// Returns the parent of what follows. `result` is the statement whose truth the method returns.
    fn statements(&mut self, nodes: &[Node], result: Option<&Node>, scope: &mut Scope, mut parent: Parent) -> Parent {
        let mut rest = nodes;
        while let Some(node) = rest.first() {
            let guards: Vec<Guard> = rest.iter().map_while(guard).collect();
            if guards.len() >= 3 {
                let tests: Vec<_> = guards.iter().map(|guard| (guard.test, guard.leaves_on)).collect();
                let bodies: Vec<_> = guards.iter().map(|guard| Some(guard.body)).chain([None]).collect();
                guards.iter().for_each(|guard| bind(guard.test, scope));
                parent = self.branch(decisions::of_chain(scope, &tests, true), node, &bodies, scope, parent);
                rest = &rest[guards.len()..];
                continue;
            }
            let answer =
                result.filter(|result| std::ptr::eq(*result, node)).and_then(|node| decisions::of_test(scope, node, 0));
            parent = match answer {
                Some(decision) => self.branch(Some(decision), node, &[None, None], scope, parent),
                None => self.node(node, scope, parent),
            };
            rest = &rest[1..];
        }
        parent
    }

    fn node(&mut self, node: &Node, scope: &mut Scope, parent: Parent) -> Parent {
        match &node.kind {
            Kind::Seq(nodes) => return self.statements(nodes, None, scope, parent),
            Kind::If { .. } => return self.conditional(node, scope, parent),
            Kind::Case(case) => {
                let bodies: Vec<_> = case
                    .arms
                    .iter()
                    .map(|arm| arm.body.as_ref())
                    .chain([case.otherwise.as_ref().and_then(|arm| arm.body.as_ref())])
                    .collect();
                case.subject.iter().for_each(|subject| _ = self.node(subject, scope, parent));
                let tests: Vec<_> = case.arms.iter().filter_map(|arm| Some((arm.tests.first()?, true))).collect();
                let decision = if case.subject.is_some() {
                    decisions::of_case(scope, node, case)
                } else {
                    decisions::of_chain(scope, &tests, false)
                };
                return self.branch(decision, node, &bodies, scope, parent);
            }
            Kind::Begin(begin) if !begin.rescues.is_empty() => {
                // The body's own conditions stand beside the clauses, not inside a context that would say nothing.
                begin.body.iter().for_each(|body| _ = self.node(body, &mut scope.clone(), parent));
                begin.body.iter().for_each(|body| forget_assigned(body, scope));
                let bodies: Vec<_> =
                    [None].into_iter().chain(begin.rescues.iter().map(|arm| arm.body.as_ref())).collect();
                self.branch(Some(decisions::of_rescue(node, begin)), node, &bodies, scope, parent);
            }
            Kind::And(left, right) | Kind::Or(left, right) => {
                bind(left, scope);
                let is_and = matches!(node.kind, Kind::And(..));
                let bodies = if is_and { [Some(&**right), None] } else { [None, Some(&**right)] };
                let decision = decisions::of_test(scope, left, usize::from(is_and && right.leaves()));
                return self.branch(decision, node, &bodies, scope, parent);
            }
            Kind::Assign { target, operator, value } => {
                // That something is found says enough of the block that looks for it.
                let is_sought = scope.term(node).is_some_and(|term| term.is_sought);
                if !is_sought || value.call().is_none_or(|call| call.block.is_none()) {
                    self.node(value, scope, parent);
                }
                target.variable().into_iter().for_each(|name| scope.assign(name, operator, value));
            }
            Kind::Destructure { targets, value } => {
                self.node(value, scope, parent);
                scope.variables.extend(targets.iter().filter_map(Node::variable).map(|name| (name.to_owned(), None)));
            }
            Kind::Call(call) => self.call(node, call, scope, parent),
            // What a loop tests is its own state, and what a stored block tests is not known until it is called.
            Kind::Loop { .. } | Kind::Block { .. } | Kind::Def(_) | Kind::Defined(_) => forget_assigned(node, scope),
            _ => node.children().into_iter().for_each(|child| _ = self.node(child, scope, parent)),
        }
        parent
    }

    fn conditional(&mut self, node: &Node, scope: &mut Scope, parent: Parent) -> Parent {
        let (mut tests, mut bodies, mut next) = (Vec::new(), Vec::new(), Some(node));
        while let Some(Kind::If { test, then, otherwise }) = next.map(|node| &node.kind) {
            bind(test, scope);
            tests.push((&**test, true));
            bodies.push(then.as_deref());
            next = otherwise.as_deref();
        }
        bodies.push(next);
        let decision = match tests[..] {
            [(test, _)] if is_memo(test, &bodies) => None,
            [(test, _)] => {
                let unhappy = |body: Option<&Node>| {
                    body.map_or(0, |body| u8::from(body.leaves() || complains(body)) + u8::from(body.raises()))
                };
                let is_unless = bodies[0].is_none() && unhappy(bodies[1]) == 0;
                decisions::of_test(scope, test, usize::from(unhappy(bodies[0]) > unhappy(bodies[1]) || is_unless))
            }
            _ => decisions::of_chain(scope, &tests, false),
        };
        if decision.is_none() {
            tests.iter().for_each(|(test, _)| {
                Condition::of(test).atoms().into_iter().for_each(|atom| _ = self.node(atom, scope, parent))
            });
        }
        self.branch(decision, node, &bodies, scope, parent)
    }

    /// Places a decision and walks its arms. If just one arm stays in the method, what follows nests under it.
    fn branch(
        &mut self,
        decision: Option<Decision>,
        node: &Node,
        bodies: &[Option<&Node>],
        scope: &mut Scope,
        parent: Parent,
    ) -> Parent {
        let placed = decision.and_then(|decision| self.place(decision, node, scope, parent));
        let mut continuations = Vec::new();
        let before = scope.clone();
        for (arm, body) in bodies.iter().enumerate() {
            let under = placed
                .as_ref()
                .and_then(|(at, arms)| Some((*at, arms.iter().position(|taken| *taken == arm)?)))
                .or(parent);
            let mut inner = before.clone();
            let after = body.map_or(under, |body| self.statements(body.statements(), None, &mut inner, under));
            if body.is_some_and(Node::leaves) {
                self.mark_terminal(placed.as_ref(), arm);
            } else {
                continuations.push(after);
                merge(scope, &before, inner);
            }
        }
        if let [only] = continuations[..] { only } else { parent }
    }

    fn mark_terminal(&mut self, placed: Option<&(usize, Vec<usize>)>, arm: usize) {
        let Some((at, arms)) = placed else { return };
        for value in (0..arms.len()).filter(|value| arms[*value] == arm) {
            self.found[*at].values[value].terminal = !self.parents.contains(&Some((*at, value)));
        }
    }

    fn place(
        &mut self,
        decision: Decision,
        node: &Node,
        scope: &Scope,
        mut parent: Parent,
    ) -> Option<(usize, Vec<usize>)> {
        let Decision { mut characteristic, arms } = decision;
        let is_settled = std::iter::successors(parent, |(at, _)| self.parents[*at]).any(|(at, value)| {
            characteristic.values.iter().any(|own| own.description == self.found[at].values[value].description)
        });
        if is_settled {
            return None;
        }
        while let Some((at, _)) = parent.filter(|(at, _)| self.found[*at].level >= MAX_LEVEL) {
            parent = self.parents[at];
        }
        let base = Some(characteristic.name).filter(|name| !name.is_empty()).unwrap_or_else(|| "value".into());
        characteristic.name = decisions::unique(&base, |name| self.found.iter().any(|other| other.name == name));
        characteristic.source = Some(format!("{}:{}", scope.index.files[scope.method.file].path, node.line));
        characteristic.level = 1;
        if let Some((at, value)) = parent {
            let above = &mut self.found[at];
            above.values[value].terminal = false;
            characteristic.level = above.level + 1;
            characteristic.depends_on = Some(above.name.clone());
            characteristic.when_parent = Some(vec![above.values[value].value.clone()]);
        }
        self.found.push(characteristic);
        self.parents.push(parent);
        Some((self.found.len() - 1, arms))
    }

    fn call(&mut self, node: &Node, call: &Call, scope: &mut Scope, parent: Parent) {
        call.receiver.iter().chain(&call.args).for_each(|child| _ = self.node(child, scope, parent));
        if call.safe
            && let Some(subject) = call.receiver.as_ref().and_then(|receiver| scope.term(receiver))
        {
            let decision = decisions::of_claim(&conditions::presence(subject), Place::safe_call(node), false, 0);
            self.place(decision, node, scope, parent);
        }
        if call.literal_block().is_some() {
            self.block(node, call, scope, parent);
        }
        self.absorb(call, scope, parent);
    }

    fn block(&mut self, node: &Node, call: &Call, scope: &mut Scope, mut parent: Parent) {
        let Some((params, Some(body))) = call.literal_block() else { return };
        let is_loop = LOOPS.split(' ').any(|name| name == call.name);
        let list = call.receiver.as_ref().and_then(|list| scope.term(list)).filter(|_| is_loop);
        if !params.is_empty() {
            forget_assigned(body, scope);
        }
        let mut inner = scope.clone();
        inner.variables.extend(params.iter().map(|param| (param.name.clone(), None)));
        if let [only] = params
            && call
                .receiver
                .as_ref()
                .is_some_and(|holder| holder.call().is_some_and(|query| !query.args.is_empty()) || is_loop)
        {
            inner.variables.insert(only.name.clone(), locals::yielded(scope.method, &only.name));
        }
        if let Some(list) = list {
            let elements = if call.name.starts_with("each_with") { 1 } else { 2 };
            inner.variables.extend(
                params.iter().take(elements).map(|param| (param.name.clone(), Some(list.element(&param.name)))),
            );
            if let Some(parameter) = &list.parameter {
                parent = self
                    .place(decisions::of_loop(&list, parameter), node, scope, parent)
                    .map(|(at, _)| (at, 0))
                    .or(parent);
            }
        }
        self.statements(body.statements(), None, &mut inner, parent);
    }

    /// Reads a private method that this one owns as if it stood here, with the caller's names for its arguments.
    fn absorb(&mut self, call: &Call, scope: &Scope, parent: Parent) {
        let callee =
            Some(call).filter(|call| call.is_on_self()).and_then(|call| scope.index.callee(scope.method, call));
        let Some(id) = callee.filter(|id| self.owners.get(id) == Some(&self.id) && !self.absorbed.contains(id)) else {
            return;
        };
        let method = &scope.index.methods[id];
        let Some(body) = method.body().filter(|_| self.call_depth < MAX_CALL_DEPTH) else { return };
        self.absorbed.push(id);
        let mut inner = Scope::new(scope.index, scope.stubs, method);
        inner.variables.values_mut().for_each(|term| *term = None);
        inner.variables.extend(
            scope
                .variables
                .iter()
                .filter(|(name, _)| name.starts_with('@'))
                .map(|(name, term)| (name.clone(), term.clone())),
        );
        let positional = method.def.params.iter().take_while(|param| param.kind == ParamKind::Positional);
        inner
            .variables
            .extend(positional.zip(&call.args).map(|(param, argument)| (param.name.clone(), scope.term(argument))));
        for pair in call.args.last().map(Node::children).unwrap_or_default() {
            if let Kind::Pair(key, value) = &pair.kind {
                inner.variables.extend(key.text().map(|name| (name.to_owned(), scope.term(value))));
            }
        }
        let is_verdict = scope.method.inherited.is_some() && method.name.ends_with('?');
        self.call_depth += 1;
        self.statements(body.statements(), body.statements().last().filter(|_| is_verdict), &mut inner, parent);
        self.call_depth -= 1;
    }

    /// An optional argument that no condition speaks of is given or left out.
    fn optional_arguments(&mut self, scope: &Scope) {
        for param in &scope.method.def.params {
            let (Some(default), Some(Some(term))) = (&param.default, scope.variables.get(&param.name)) else {
                continue;
            };
            let is_spoken_of =
                self.found.iter().flat_map(|found| &found.values).any(|value| value.description.contains(&term.words));
            if !is_spoken_of
                && !matches!(default.kind, Kind::Hash(_))
                && scope.literal(default).is_some()
                && !param.name.starts_with('_')
            {
                self.place(decisions::of_optional(term, &param.name), default, scope, None);
            }
        }
    }
}

/// Whether all that a body does is to note an error or to warn.
fn complains(body: &Node) -> bool {
    let is_complaint = |name: &str| {
        let mut words = name.trim_start_matches('@').split('_');
        words.any(|word| matches!(word, "error" | "errors" | "warn" | "warning" | "warnings" | "problems"))
    };
    let [only] = body.statements() else { return false };
    let is_command = only.call().is_some_and(|call| !call.args.is_empty());
    let mut chain = std::iter::successors(Some(only), |node| node.call()?.receiver.as_ref());
    is_command && chain.any(|node| node.variable().or(node.call().map(|it| it.name.as_str())).is_some_and(is_complaint))
}

fn guard(node: &Node) -> Option<Guard<'_>> {
    let Kind::If { test, then, otherwise } = &node.kind else { return None };
    match (then, otherwise) {
        (Some(body), None) | (None, Some(body)) if body.leaves() => {
            Some(Guard { test, leaves_on: then.is_some(), body })
        }
        _ => None,
    }
}

/// `return @x if @x`, or `@x = ... if @x.nil?`.
fn is_memo(test: &Node, bodies: &[Option<&Node>]) -> bool {
    let Some((atom, _)) = Condition::of(test).single() else { return false };
    let tested = atom.call().filter(|call| call.name == "nil?").and_then(|call| call.receiver.as_ref()).unwrap_or(atom);
    let Some(name) = tested.variable().filter(|name| name.starts_with('@')) else { return false };
    bodies.iter().flatten().filter_map(|body| body.statements().last()).any(|last| match &last.kind {
        Kind::Return(values) => values.first().and_then(Node::variable) == Some(name),
        _ => last.assigns(name),
    })
}

/// Learns the variables that a test assigns.
fn bind(test: &Node, scope: &mut Scope) {
    test.walk(&mut |node| {
        if let Kind::Assign { target, operator, value } = &node.kind
            && let Some(name) = target.variable()
        {
            scope.assign(name, operator, value);
        }
    });
}

fn forget_assigned(body: &Node, scope: &mut Scope) {
    body.each_write(&mut |write| scope.variables.extend(write.target.variable().map(|name| (name.to_owned(), None))));
}

/// A variable that one arm changed may be either thing afterwards.
fn merge(scope: &mut Scope, before: &Scope, arm: Scope) {
    for (name, term) in arm.variables {
        if before.variables.get(&name) != Some(&term) {
            scope.variables.insert(name, None);
        }
    }
}
