//! The insertions at the places where the code chooses a way: tests, `&&` and `||`, `case` and `rescue`.

use super::{Frame, Rewriter, is_wrappable};
use crate::goals::{Condition, GoalId, Place, Role};
use crate::ruby::{Arm, Begin, Case, Kind, Node, Pattern};

impl Rewriter<'_> {
    pub(super) fn mark_verdicts(&mut self, condition: &Node, frame: Frame) {
        self.mark_operands(condition, frame);
        let atoms = Condition::of(condition).atoms().into_iter();
        self.goals.verdicts.extend(atoms.filter_map(|atom| self.operands.get(&std::ptr::from_ref(atom))));
    }

    pub(super) fn mark_operands(&mut self, condition: &Node, frame: Frame) {
        for atom in Condition::of(condition).atoms().into_iter().filter(|atom| is_wrappable(atom)) {
            if !self.operands.contains_key(&std::ptr::from_ref(atom)) {
                let goal = self.site(Role::Operand, Place::test(atom), atom.line, 2, frame);
                self.operands.insert(atom, goal);
            }
        }
    }

    /// Returns the goals of a truthy and of a falsy test.
    pub(super) fn test(&mut self, test: &Node, role: Role, frame: Frame) -> Option<[GoalId; 2]> {
        let (subject, negated) = Condition::of(test).single().unwrap_or((test.bare(), false));
        if !test.any(&|node| matches!(node.kind, Kind::FlipFlop(_))) && is_wrappable(subject) {
            let goal = self.site(role, Place::test(subject), subject.line, 2, frame);
            if !matches!(Condition::of(subject), Condition::Atom(_)) {
                self.mark_operands(subject, frame);
            }
            self.operands.insert(subject, goal);
            let frame = Frame { test: Some((goal, 2)), ..frame };
            let negation = format!("!({})", self.text(test.start, test.end));
            match self.mutant(
                (test.start, test.end),
                negation,
                if role == Role::Branch { frame } else { Frame::default() },
            ) {
                Some(id) => self
                    .wrap(test, "((".into(), &format!(") ? $__m!={id} : $__m=={id})"), |this| this.visit(test, frame)),
                None => self.visit(test, frame),
            }
            return Some(if negated { [goal + 1, goal] } else { [goal, goal + 1] });
        }
        self.visit(test, frame);
        None
    }

    pub(super) fn junction(&mut self, node: &Node, left: &Node, right: &Node, frame: Frame) {
        if node.any(&|node| matches!(node.kind, Kind::FlipFlop(_))) {
            return;
        }
        if right.leaves() {
            self.mark_verdicts(left, frame)
        } else {
            self.mark_operands(left, frame)
        }
        let between = self.text(left.end, right.start.max(left.end));
        let swaps = [("&&", "||"), ("||", "&&"), ("and", "or"), ("or", "and")];
        let swapped =
            swaps.iter().find(|(old, _)| between.contains(old)).map(|(old, new)| between.replacen(old, new, 1));
        let Some(id) = swapped.and_then(|text| self.mutant((left.end, right.start), text, frame)) else {
            return self.children(node, frame);
        };
        let is_and = matches!(node.kind, Kind::And(..));
        self.wrap(node, format!("$__w.j({id},{is_and},("), "))", |this| {
            this.wrap(left, format!("$__w.s({id},("), "))", |this| this.visit(left, frame));
            this.visit(right, frame);
        });
    }

    pub(super) fn case(&mut self, node: &Node, case: &Case, frame: Frame) {
        let first = self.site(Role::Branch, Place::case(node), node.line, case.arms.len() + 1, frame);
        let matches_patterns =
            case.arms.iter().flat_map(|arm| &arm.tests).any(|test| matches!(test.kind, Kind::Pattern(_)));
        let tap = case.subject.as_ref().map(|subject| {
            let tap = self.tap("when", subject, frame);
            self.wrap(subject, format!("$__w.l({tap},("), "))", |this| this.visit(subject, frame));
            tap
        });
        for (arm, goal) in case.arms.iter().chain(&case.otherwise).zip(first..) {
            for test in arm.tests.iter().filter(|test| !matches!(test.kind, Kind::Pattern(_) | Kind::Splat(_))) {
                let frame = Frame { test: Some((goal, 1)), ..frame };
                match tap {
                    Some(subject) => {
                        let tap = self.tap("when", test, frame);
                        self.wrap(test, format!("$__w.w({tap},{subject},("), "))", |this| this.visit(test, frame))
                    }
                    None => {
                        self.mark_operands(test, frame);
                        self.visit(test, frame);
                    }
                }
            }
            for guard in arm.tests.iter().filter_map(guard_of) {
                self.visit(guard, Frame { test: Some((goal, 1)), ..frame });
            }
            self.arm(arm, goal, frame);
        }
        let unmatched = format!("$__w.h({})", frame.key(first + case.arms.len() as u32));
        match (&case.otherwise, matches_patterns) {
            (None, false) => self.insert(case.end_keyword, format!(" else;{unmatched};")),
            // The guard is nil, so the error is still raised. A lone pattern words that error in its own way.
            (None, true) if case.arms.len() > 1 => self.insert(case.end_keyword, format!(";in __p if {unmatched};")),
            _ => {}
        }
    }

    pub(super) fn begin(&mut self, node: &Node, begin: &Begin, frame: Frame) {
        begin.body.iter().for_each(|body| self.visit(body, frame));
        if !begin.rescues.is_empty() {
            let first = self.site(Role::Rescue, Place::rescue(node), begin.rescues[0].line, begin.rescues.len(), frame);
            begin.rescues.iter().zip(first..).for_each(|(arm, goal)| self.arm(arm, goal, frame));
        }
        begin.after.iter().for_each(|body| self.visit(body, frame));
    }

    pub(super) fn arm(&mut self, arm: &Arm, goal: GoalId, frame: Frame) {
        let mark = format!("$__w.h({});", frame.key(goal));
        match &arm.body {
            // The `rescue` modifier has no head to put a statement after.
            Some(fallback) if fallback.start == arm.head_end => {
                self.wrap(fallback, format!("({mark}"), ")", |this| this.visit(fallback, frame.past(goal)));
            }
            body => {
                self.insert(arm.head_end, format!(";{mark}"));
                body.iter().for_each(|body| self.visit(body, frame.past(goal)));
            }
        }
    }
}

fn guard_of(test: &Node) -> Option<&Node> {
    let Kind::Pattern(pattern) = &test.kind else { return None };
    if let Pattern::Guarded { guard, .. } = &**pattern { Some(guard) } else { None }
}
