//! Prism's nodes to ours. Only this module and `source` touch the parser.

mod definitions;
mod flow;
mod patterns;
mod values;

use super::tree::{Call, Kind, Node};
use ruby_prism as prism;
use std::cell::Cell;

pub const MAX_NESTING: u32 = 300;

pub struct Converter<'a> {
    line_offsets: &'a [u32],
    encoding: &'static encoding_rs::Encoding,
    depth: Cell<u32>,
    too_deep: Cell<Option<u32>>,
}

impl<'a> Converter<'a> {
    pub fn new(line_offsets: &'a [u32], encoding: &'static encoding_rs::Encoding) -> Self {
        Self { line_offsets, encoding, depth: Cell::new(0), too_deep: Cell::new(None) }
    }

    /// The line at which nesting passed the limit, if it did.
    pub fn too_deep(&self) -> Option<u32> {
        self.too_deep.get()
    }

    pub fn line_at(&self, offset: u32) -> u32 {
        self.line_offsets.partition_point(|start| *start <= offset) as u32
    }

    pub fn decode(&self, bytes: &[u8]) -> String {
        self.encoding.decode_without_bom_handling(bytes).0.into_owned()
    }

    pub fn node(&self, node: &prism::Node) -> Node {
        let kind = self.nested(node, || self.kind(node)).unwrap_or(Kind::Nil);
        self.at(&node.location(), kind)
    }

    fn nested<T>(&self, node: &prism::Node, convert: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= MAX_NESTING {
            self.too_deep.set(Some(self.line_at(node.location().start())));
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        let converted = convert();
        self.depth.set(self.depth.get() - 1);
        Some(converted)
    }

    fn kind(&self, node: &prism::Node) -> Kind {
        self.call(node)
            .or_else(|| self.value(node))
            .or_else(|| self.flow(node))
            .or_else(|| self.assignment(node))
            .or_else(|| self.definition(node))
            .unwrap_or(Kind::Other(Vec::new()))
    }

    fn at(&self, place: &prism::Location, kind: Kind) -> Node {
        Node { kind, start: place.start(), end: place.end(), line: self.line_at(place.start()) }
    }

    fn name(&self, id: prism::ConstantId) -> String {
        self.decode(id.as_slice())
    }

    fn boxed(&self, node: &prism::Node) -> Box<Node> {
        Box::new(self.node(node))
    }

    fn maybe(&self, node: Option<prism::Node>) -> Option<Box<Node>> {
        node.map(|node| self.boxed(&node))
    }

    fn list(&self, nodes: &prism::NodeList) -> Vec<Node> {
        nodes.iter().map(|node| self.node(&node)).collect()
    }

    fn body(&self, statements: Option<prism::StatementsNode>) -> Option<Node> {
        statements.map(|statements| self.node(&statements.as_node()))
    }

    fn arguments(&self, arguments: Option<prism::ArgumentsNode>) -> Vec<Node> {
        arguments.map(|arguments| self.list(&arguments.arguments())).unwrap_or_default()
    }

    fn call(&self, node: &prism::Node) -> Option<Kind> {
        Some(if let Some(call) = node.as_call_node() {
            Kind::Call(Box::new(Call {
                receiver: call.receiver().map(|receiver| self.node(&receiver)),
                name: self.name(call.name()),
                args: self.arguments(call.arguments()),
                block: call.block().map(|block| self.node(&block)),
                safe: call.is_safe_navigation(),
                dotted: call.call_operator_loc().is_some(),
            }))
        } else if let Some(matched) = node.as_match_write_node() {
            self.call(&matched.call().as_node())?
        } else if let Some(call) = node.as_super_node() {
            Kind::Super { args: Some(self.arguments(call.arguments())), block: self.maybe(call.block()) }
        } else if let Some(call) = node.as_forwarding_super_node() {
            Kind::Super { args: None, block: self.maybe(call.block().map(|block| block.as_node())) }
        } else if let Some(call) = node.as_yield_node() {
            Kind::Yield(self.arguments(call.arguments()))
        } else if let Some(pass) = node.as_block_argument_node() {
            Kind::BlockPass(self.maybe(pass.expression()))
        } else if node.as_forwarding_arguments_node().is_some() {
            Kind::Splat(None)
        } else {
            return None;
        })
    }
}
