//! Classes, methods, blocks and their parameters.

use super::{Converter, prism};
use crate::ruby::tree::{Def, Kind, Param, ParamKind};
use std::sync::Arc;

impl Converter<'_> {
    pub(super) fn definition(&self, node: &prism::Node) -> Option<Kind> {
        let path = |path: prism::Node, name| self.node(&path).constant().map_or_else(|| self.name(name), str::to_owned);
        Some(if let Some(def) = node.as_def_node() {
            let head = def.rparen_loc().or(def.parameters().map(|params| params.location())).unwrap_or(def.name_loc());
            Kind::Def(Arc::new(Def {
                name: self.name(def.name()),
                receiver: def.receiver().map(|receiver| self.node(&receiver)),
                params: self.params(def.parameters()),
                body: def.body().map(|body| self.node(&body)),
                head_end: head.end(),
                endless: def.equal_loc().is_some(),
            }))
        } else if let Some(block) = node.as_block_node() {
            Kind::Block { params: self.block_params(block.parameters()), body: self.maybe(block.body()) }
        } else if let Some(lambda) = node.as_lambda_node() {
            Kind::Block { params: self.block_params(lambda.parameters()), body: self.maybe(lambda.body()) }
        } else if let Some(class) = node.as_class_node() {
            let (superclass, body) = (self.maybe(class.superclass()), self.maybe(class.body()));
            Kind::Class { path: path(class.constant_path(), class.name()), superclass, body, is_module: false }
        } else if let Some(module) = node.as_module_node() {
            let body = self.maybe(module.body());
            Kind::Class { path: path(module.constant_path(), module.name()), superclass: None, body, is_module: true }
        } else {
            let class = node.as_singleton_class_node()?;
            Kind::Singleton { of: self.boxed(&class.expression()), body: self.maybe(class.body()) }
        })
    }

    fn block_params(&self, params: Option<prism::Node>) -> Vec<Param> {
        let implicit = |name: String| Param::new(&name, ParamKind::Positional);
        let Some(params) = params else { return Vec::new() };
        if let Some(numbered) = params.as_numbered_parameters_node() {
            (1..=numbered.maximum()).map(|number| implicit(format!("_{number}"))).collect()
        } else if let Some(written) = params.as_block_parameters_node() {
            self.params(written.parameters())
        } else {
            vec![implicit("it".into())]
        }
    }

    fn params(&self, params: Option<prism::ParametersNode>) -> Vec<Param> {
        let Some(params) = params else { return Vec::new() };
        let mut nodes: Vec<prism::Node> = params.requireds().iter().collect();
        nodes.extend(params.optionals().iter());
        nodes.extend(params.rest());
        nodes.extend(params.posts().iter().chain(params.keywords().iter()));
        nodes.extend(params.keyword_rest().into_iter().chain(params.block()));
        nodes.iter().filter_map(|node| self.param(node)).collect()
    }

    fn param(&self, node: &prism::Node) -> Option<Param> {
        let (name, kind, default) = if let Some(param) = node.as_required_parameter_node() {
            (Some(param.name()), ParamKind::Positional, None)
        } else if let Some(param) = node.as_optional_parameter_node() {
            (Some(param.name()), ParamKind::Positional, Some(param.value()))
        } else if let Some(param) = node.as_required_keyword_parameter_node() {
            (Some(param.name()), ParamKind::Keyword, None)
        } else if let Some(param) = node.as_optional_keyword_parameter_node() {
            (Some(param.name()), ParamKind::Keyword, Some(param.value()))
        } else if let Some(param) = node.as_rest_parameter_node() {
            (param.name(), ParamKind::Rest, None)
        } else if let Some(param) = node.as_keyword_rest_parameter_node() {
            (param.name(), ParamKind::KeywordRest, None)
        } else if let Some(param) = node.as_block_parameter_node() {
            (param.name(), ParamKind::Block, None)
        } else if node.as_forwarding_parameter_node().is_some() {
            (None, ParamKind::Forward, None)
        } else {
            let parts = node.as_multi_target_node()?.lefts().iter().filter_map(|part| self.param(&part)).collect();
            return Some(Param { parts, ..Param::new("", ParamKind::Positional) });
        };
        let name = name.map(|name| self.name(name)).unwrap_or_default();
        Some(Param { default: default.map(|node| self.node(&node)), ..Param::new(&name, kind) })
    }
}
