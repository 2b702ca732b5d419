//! Literals, variables and assignments.

use super::{Converter, prism};
use crate::ruby::tree::{Call, Kind, Node, Regex};

impl Converter<'_> {
    pub(super) fn value(&self, node: &prism::Node) -> Option<Kind> {
        macro_rules! named {
            ($kind:ident: $($cast:ident)*) => {$(
                if let Some(found) = node.$cast() {
                    return Some(Kind::$kind(self.name(found.name())));
                }
            )*};
        }
        named!(Var: as_local_variable_read_node as_instance_variable_read_node as_class_variable_read_node
            as_global_variable_read_node as_local_variable_target_node as_instance_variable_target_node
            as_class_variable_target_node as_global_variable_target_node as_back_reference_read_node);
        named!(Const: as_constant_read_node);
        Some(match node {
            prism::Node::NilNode { .. } => Kind::Nil,
            prism::Node::TrueNode { .. } => Kind::Bool(true),
            prism::Node::FalseNode { .. } => Kind::Bool(false),
            prism::Node::SelfNode { .. } => Kind::SelfRef,
            prism::Node::ItLocalVariableReadNode { .. } => Kind::Var("it".into()),
            prism::Node::NumberedReferenceReadNode { .. } => Kind::Var(self.decode(node.location().as_slice())),
            prism::Node::IntegerNode { .. } => Kind::Int(integer(&node.as_integer_node()?.value())?),
            prism::Node::FloatNode { .. } => Kind::Float(node.as_float_node()?.value()),
            prism::Node::StringNode { .. } => Kind::Str(self.decode(node.as_string_node()?.unescaped())),
            prism::Node::SymbolNode { .. } => Kind::Sym(self.decode(node.as_symbol_node()?.unescaped())),
            prism::Node::RegularExpressionNode { .. } => {
                let regex = node.as_regular_expression_node()?;
                Kind::Regex(Regex { source: self.decode(regex.unescaped()), flags: flags(&regex.closing_loc()) })
            }
            prism::Node::InterpolatedRegularExpressionNode { .. } => {
                let regex = node.as_interpolated_regular_expression_node()?;
                Kind::RegexTemplate(self.list(&regex.parts()), flags(&regex.closing_loc()))
            }
            prism::Node::InterpolatedStringNode { .. } => {
                Kind::Template(self.list(&node.as_interpolated_string_node()?.parts()))
            }
            prism::Node::InterpolatedSymbolNode { .. } => {
                Kind::Template(self.list(&node.as_interpolated_symbol_node()?.parts()))
            }
            prism::Node::InterpolatedXStringNode { .. } => {
                Kind::Other(self.list(&node.as_interpolated_x_string_node()?.parts()))
            }
            prism::Node::EmbeddedStatementsNode { .. } => {
                Kind::Seq(self.body(node.as_embedded_statements_node()?.statements()).into_iter().collect())
            }
            prism::Node::ArrayNode { .. } => Kind::Array(self.list(&node.as_array_node()?.elements())),
            prism::Node::HashNode { .. } => Kind::Hash(self.list(&node.as_hash_node()?.elements())),
            prism::Node::KeywordHashNode { .. } => Kind::Hash(self.list(&node.as_keyword_hash_node()?.elements())),
            prism::Node::AssocNode { .. } => {
                let pair = node.as_assoc_node()?;
                Kind::Pair(self.boxed(&pair.key()), self.boxed(&pair.value()))
            }
            prism::Node::ImplicitNode { .. } => self.kind(&node.as_implicit_node()?.value()),
            prism::Node::AssocSplatNode { .. } => Kind::Splat(self.maybe(node.as_assoc_splat_node()?.value())),
            prism::Node::SplatNode { .. } => Kind::Splat(self.maybe(node.as_splat_node()?.expression())),
            prism::Node::RangeNode { .. } => {
                let range = node.as_range_node()?;
                Kind::Range {
                    low: self.maybe(range.left()),
                    high: self.maybe(range.right()),
                    exclusive: range.is_exclude_end(),
                }
            }
            prism::Node::ConstantPathNode { .. } => {
                let path = node.as_constant_path_node()?;
                let name = self.name(path.name()?);
                match path.parent().map(|parent| self.node(&parent)) {
                    None => Kind::Const(format!("::{name}")),
                    Some(Node { kind: Kind::Const(parent), .. }) => Kind::Const(format!("{parent}::{name}")),
                    Some(parent) => Kind::Other(vec![parent]),
                }
            }
            _ => return None,
        })
    }

    pub(super) fn assignment(&self, node: &prism::Node) -> Option<Kind> {
        let assign = |target: Node, operator: prism::Location, value: prism::Node| {
            let operator = self.decode(operator.as_slice()).trim_end_matches('=').to_owned();
            Some(Kind::Assign { target: Box::new(target), operator, value: self.boxed(&value) })
        };
        let reader = |receiver: Option<prism::Node>, name: String, args: Vec<Node>| {
            let receiver = receiver.map(|receiver| self.node(&receiver));
            let call = Call { receiver, name, args, block: None, safe: false, dotted: true };
            self.at(&node.location(), Kind::Call(Box::new(call)))
        };
        macro_rules! writes {
            ($operator:ident, |$write:ident| $target:expr; $($cast:ident)*) => {$(
                if let Some($write) = node.$cast() {
                    return assign($target, $write.$operator(), $write.value());
                }
            )*};
        }
        writes!(operator_loc, |write| self.at(&write.name_loc(), Kind::Var(self.name(write.name())));
            as_local_variable_write_node as_local_variable_or_write_node as_local_variable_and_write_node
            as_instance_variable_write_node as_instance_variable_or_write_node as_instance_variable_and_write_node
            as_class_variable_write_node as_class_variable_or_write_node as_class_variable_and_write_node
            as_global_variable_write_node as_global_variable_or_write_node as_global_variable_and_write_node);
        writes!(binary_operator_loc, |write| self.at(&write.name_loc(), Kind::Var(self.name(write.name())));
            as_local_variable_operator_write_node as_instance_variable_operator_write_node
            as_class_variable_operator_write_node as_global_variable_operator_write_node);
        writes!(operator_loc, |write| self.at(&write.name_loc(), Kind::Const(self.name(write.name())));
            as_constant_write_node as_constant_or_write_node);
        writes!(operator_loc, |write| self.node(&write.target().as_node());
            as_constant_path_write_node as_constant_path_or_write_node);
        writes!(operator_loc, |write| reader(write.receiver(), self.name(write.read_name()), Vec::new());
            as_call_or_write_node as_call_and_write_node);
        writes!(binary_operator_loc, |write| reader(write.receiver(), self.name(write.read_name()), Vec::new());
            as_call_operator_write_node);
        writes!(operator_loc, |write| reader(write.receiver(), "[]".into(), self.arguments(write.arguments()));
            as_index_or_write_node as_index_and_write_node);
        writes!(binary_operator_loc, |write| reader(write.receiver(), "[]".into(), self.arguments(write.arguments()));
            as_index_operator_write_node);
        if let Some(shared) = node.as_shareable_constant_node() {
            return self.assignment(&shared.write());
        }
        let write = node.as_multi_write_node()?;
        let mut targets = self.list(&write.lefts());
        targets.extend(write.rest().map(|rest| self.node(&rest)));
        targets.extend(self.list(&write.rights()));
        Some(Kind::Destructure { targets, value: self.boxed(&write.value()) })
    }
}

fn integer(value: &prism::Integer) -> Option<i64> {
    let (negative, digits) = value.to_u32_digits();
    let size =
        digits.iter().rev().try_fold(0i64, |sum, digit| sum.checked_mul(1 << 32)?.checked_add(i64::from(*digit)))?;
    Some(if negative { -size } else { size })
}

fn flags(closing: &prism::Location) -> String {
    closing.as_slice().iter().skip(1).map(|byte| char::from(*byte)).filter(|flag| "imx".contains(*flag)).collect()
}
