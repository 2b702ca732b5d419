//! One method's characteristics, each taken alone.

use std::collections::HashSet;

use super::states;
use super::structure::{self, Places};
use crate::metadata::{Characteristic, CharacteristicKind, Named, OPERATORS, Setup, SetupKind, Value};
use crate::yaml::{Checker, Content, Fields, Node};

pub fn all(check: &mut Checker, method: &mut Fields) -> Vec<Characteristic> {
    let nodes = check.list(method, "characteristics");
    let (mut characteristics, places): (Vec<_>, Vec<_>) = nodes.iter().filter_map(|node| one(check, node)).unzip();
    structure::link(check, &mut characteristics, &places);
    characteristics
}

fn one<'n>(check: &mut Checker, node: &'n Node) -> Option<(Characteristic, Places<'n>)> {
    let mut fields = check.fields(node, "a characteristic")?;
    check.require(&mut fields, "name", "payment_method");
    let name = check.text(&mut fields, "name").unwrap_or_default();
    let kind = check.choice(&mut fields, "type", "type", CharacteristicKind::NAMES);
    if fields.get("type").is_none() {
        let help = "add `type:` with `boolean`, `presence`, `enum`, `range` or `sequential`";
        check.warn(node, format!("`{name}` has no type, so its context word is left open"), help);
    }
    let places = Places {
        name: fields.get("name").unwrap_or(node),
        level: fields.get("level"),
        depends_on: fields.get("depends_on"),
        when_parent: fields.get("when_parent").map(|list| (list, check.scalars(&mut fields, "when_parent"))),
    };
    let characteristic = Characteristic {
        description: check.text(&mut fields, "description").unwrap_or_else(|| name.replace('_', " ")),
        values: values(check, &mut fields, &name, kind),
        threshold_value: check.number(&mut fields, "threshold_value"),
        threshold_operator: check
            .choice(&mut fields, "threshold_operator", "operator", &OPERATORS.map(|operator| (operator, operator)))
            .map(str::to_owned),
        setup: fields.get("setup").and_then(|node| setup(check, node)).unwrap_or_default(),
        level: check.whole(&mut fields, "level").unwrap_or_default(),
        depends_on: check.text(&mut fields, "depends_on"),
        when_parent: None,
        external_domain: check.boolean(&mut fields, "external_domain").unwrap_or_default(),
        domain_class: check.text(&mut fields, "domain_class"),
        source: check.text(&mut fields, "source"),
        unknown: check.rest(fields),
        name,
        kind,
    };
    Some((characteristic, places))
}

fn values(check: &mut Checker, fields: &mut Fields, name: &str, kind: Option<CharacteristicKind>) -> Vec<Value> {
    let format_one = fields.get("values").is_none() && fields.entry("states").is_some();
    let list = fields.get_even_null(if format_one { "states" } else { "values" });
    if list.is_none_or(|list| list.is_null() || matches!(&list.content, Content::List(items) if items.is_empty())) {
        let help = if format_one { "list them under `states`" } else { "list them under `values`" };
        check.error(list.unwrap_or(fields.node), format!("`{name}` needs at least one value"), help);
    }
    let placed: Vec<(Value, &Node)> = if format_one {
        states::values(check, fields, name, kind)
    } else {
        check.list(fields, "values").iter().filter_map(|node| value(check, node)).collect()
    };
    let mut seen = HashSet::new();
    for (value, node) in placed.iter().filter(|(value, _)| !seen.insert(&value.value)) {
        check.error(node, format!("`{name}` has the value `{}` twice", value.value), "remove or rename one");
    }
    if kind == Some(CharacteristicKind::Binary) && placed.len() > 2 {
        let message = format!("`{name}` is binary, but has {} states", placed.len());
        check.error(list.unwrap_or(fields.node), message, "write `type: enum`, or keep two");
    }
    placed.into_iter().map(|(value, _)| value).collect()
}

fn value<'n>(check: &mut Checker, node: &'n Node) -> Option<(Value, &'n Node)> {
    let mut fields = check.fields(node, "a value")?;
    // Null is a value here: the absent one of a presence.
    let spelled = fields.get_even_null("value");
    if spelled.is_none_or(|spelled| spelled.spelling().is_none()) && check.require(&mut fields, "value", "card") {
        check.text(&mut fields, "value");
    }
    check.require(&mut fields, "description", "paying by card");
    check.require(&mut fields, "terminal", "false");
    let canonical = spelled.and_then(Node::canonical);
    let value = Value {
        value: canonical.clone().unwrap_or_default(),
        description: check.text(&mut fields, "description").unwrap_or_default(),
        phrase: check.text(&mut fields, "phrase"),
        terminal: check.boolean(&mut fields, "terminal").unwrap_or_default(),
        goals: check.texts(&mut fields, "goals"),
        unknown: check.rest(fields),
    };
    canonical.and(spelled).map(|spelled| (value, spelled))
}

fn setup(check: &mut Checker, node: &Node) -> Option<Setup> {
    let mut fields = check.fields(node, "`setup`")?;
    check.require(&mut fields, "type", "data");
    Some(Setup {
        kind: check.choice(&mut fields, "type", "setup type", SetupKind::NAMES).unwrap_or_default(),
        class: check.text(&mut fields, "class"),
        unknown: check.rest(fields),
    })
}
