//! Control flow.

use super::{Converter, prism};
use crate::ruby::tree::{Arm, Begin, Call, Case, Kind, Node, Param, ParamKind};

impl Converter<'_> {
    pub(super) fn flow(&self, node: &prism::Node) -> Option<Kind> {
        let boxed_body = |statements| self.body(statements).map(Box::new);
        Some(match node {
            prism::Node::ProgramNode { .. } => Kind::Seq(self.list(&node.as_program_node()?.statements().body())),
            prism::Node::StatementsNode { .. } => Kind::Seq(self.list(&node.as_statements_node()?.body())),
            prism::Node::ParenthesesNode { .. } => {
                Kind::Seq(node.as_parentheses_node()?.body().iter().map(|body| self.node(body)).collect())
            }
            prism::Node::AndNode { .. } => {
                let and = node.as_and_node()?;
                Kind::And(self.boxed(&and.left()), self.boxed(&and.right()))
            }
            prism::Node::OrNode { .. } => {
                let or = node.as_or_node()?;
                Kind::Or(self.boxed(&or.left()), self.boxed(&or.right()))
            }
            prism::Node::IfNode { .. } => {
                let branch = node.as_if_node()?;
                let otherwise = branch.subsequent().and_then(|next| match next.as_else_node() {
                    Some(clause) => boxed_body(clause.statements()),
                    None => Some(self.boxed(&next)),
                });
                Kind::If { test: self.boxed(&branch.predicate()), then: boxed_body(branch.statements()), otherwise }
            }
            prism::Node::UnlessNode { .. } => {
                let branch = node.as_unless_node()?;
                let then = branch.else_clause().and_then(|clause| boxed_body(clause.statements()));
                Kind::If { test: self.boxed(&branch.predicate()), then, otherwise: boxed_body(branch.statements()) }
            }
            prism::Node::WhileNode { .. } => {
                let repeat = node.as_while_node()?;
                Kind::Loop { test: self.boxed(&repeat.predicate()), body: boxed_body(repeat.statements()) }
            }
            prism::Node::UntilNode { .. } => {
                let repeat = node.as_until_node()?;
                Kind::Loop { test: self.boxed(&repeat.predicate()), body: boxed_body(repeat.statements()) }
            }
            prism::Node::ForNode { .. } => self.for_loop(&node.as_for_node()?),
            prism::Node::CaseNode { .. } => {
                let case = node.as_case_node()?;
                let arms = case.conditions().iter().filter_map(|arm| arm.as_when_node()).map(|arm| {
                    self.arm(self.list(&arm.conditions()), arm.then_keyword_loc(), arm.statements(), &arm.location())
                });
                self.case(case.predicate(), arms.collect(), case.else_clause(), &case.end_keyword_loc())
            }
            prism::Node::CaseMatchNode { .. } => {
                let case = node.as_case_match_node()?;
                let arms = case.conditions().iter().filter_map(|arm| arm.as_in_node()).map(|arm| {
                    let pattern =
                        self.at(&arm.pattern().location(), Kind::Pattern(Box::new(self.pattern(&arm.pattern()))));
                    self.arm(vec![pattern], arm.then_keyword_loc(), arm.statements(), &arm.location())
                });
                self.case(case.predicate(), arms.collect(), case.else_clause(), &case.end_keyword_loc())
            }
            prism::Node::BeginNode { .. } => self.begin(&node.as_begin_node()?),
            prism::Node::RescueModifierNode { .. } => {
                let rescue = node.as_rescue_modifier_node()?;
                let fallback = self.node(&rescue.rescue_expression());
                let (head_end, line) = (fallback.start, fallback.line);
                let arm = Arm { tests: Vec::new(), error: None, head_end, line, body: Some(fallback) };
                Kind::Begin(Box::new(Begin {
                    body: Some(self.node(&rescue.expression())),
                    rescues: vec![arm],
                    after: Vec::new(),
                }))
            }
            prism::Node::ReturnNode { .. } => Kind::Return(self.arguments(node.as_return_node()?.arguments())),
            prism::Node::NextNode { .. } => Kind::Jump(self.arguments(node.as_next_node()?.arguments())),
            prism::Node::BreakNode { .. } => Kind::Jump(self.arguments(node.as_break_node()?.arguments())),
            prism::Node::RedoNode { .. } | prism::Node::RetryNode { .. } => Kind::Jump(Vec::new()),
            prism::Node::DefinedNode { .. } => Kind::Defined(self.boxed(&node.as_defined_node()?.value())),
            prism::Node::MatchPredicateNode { .. } => {
                Kind::Other(vec![self.node(&node.as_match_predicate_node()?.value())])
            }
            prism::Node::FlipFlopNode { .. } => {
                let ends = node.as_flip_flop_node()?;
                Kind::FlipFlop(ends.left().iter().chain(&ends.right()).map(|end| self.node(end)).collect())
            }
            // A bare pattern in a condition tests `$_`, which it would not as an argument.
            prism::Node::MatchLastLineNode { .. } | prism::Node::InterpolatedMatchLastLineNode { .. } => {
                Kind::FlipFlop(Vec::new())
            }
            _ => return None,
        })
    }

    /// `for a in b` reads as `b.each { |a| }`.
    fn for_loop(&self, repeat: &prism::ForNode) -> Kind {
        let name = self.node(&repeat.index()).variable().unwrap_or_default().to_owned();
        let params = vec![Param::new(&name, ParamKind::Positional)];
        let block =
            self.at(&repeat.location(), Kind::Block { params, body: self.body(repeat.statements()).map(Box::new) });
        let receiver = Some(self.node(&repeat.collection()));
        Kind::Call(Box::new(Call {
            receiver,
            name: "each".into(),
            args: Vec::new(),
            block: Some(block),
            safe: false,
            dotted: true,
        }))
    }

    fn arm(
        &self,
        tests: Vec<Node>,
        then: Option<prism::Location>,
        body: Option<prism::StatementsNode>,
        place: &prism::Location,
    ) -> Arm {
        let head_end = then.map(|then| then.end()).or(tests.last().map(|test| test.end)).unwrap_or(place.end());
        Arm { tests, error: None, body: self.body(body), head_end, line: self.line_at(place.start()) }
    }

    fn case(
        &self,
        subject: Option<prism::Node>,
        arms: Vec<Arm>,
        otherwise: Option<prism::ElseNode>,
        end: &prism::Location,
    ) -> Kind {
        let otherwise = otherwise.map(|clause| {
            self.arm(Vec::new(), Some(clause.else_keyword_loc()), clause.statements(), &clause.location())
        });
        Kind::Case(Box::new(Case {
            subject: subject.map(|node| self.node(&node)),
            arms,
            otherwise,
            end_keyword: end.start(),
        }))
    }

    fn begin(&self, begin: &prism::BeginNode) -> Kind {
        let rescues = std::iter::successors(begin.rescue_clause(), prism::RescueNode::subsequent).map(|clause| {
            let head = clause.then_keyword_loc().or(clause.reference().map(|name| name.location()));
            let head = head.or(clause.exceptions().is_empty().then(|| clause.keyword_loc()));
            let local = clause.reference().and_then(|name| name.as_local_variable_target_node());
            let error = local.map(|local| String::from_utf8_lossy(local.name().as_slice()).into_owned());
            Arm { error, ..self.arm(self.list(&clause.exceptions()), head, clause.statements(), &clause.location()) }
        });
        let otherwise = begin.else_clause().and_then(|clause| self.body(clause.statements()));
        let ensure = begin.ensure_clause().and_then(|clause| self.body(clause.statements()));
        let after = otherwise.into_iter().chain(ensure).collect();
        Kind::Begin(Box::new(Begin { body: self.body(begin.statements()), rescues: rescues.collect(), after }))
    }
}
