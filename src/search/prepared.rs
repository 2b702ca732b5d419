//! An object with the calls that prepare it, as one expression, for a place that no `before` hook can reach.

use super::program::{FOLDER, ITEM, RECEIVER};
use crate::code::{Block, Call, Expr};
use crate::english;

/// `object.tap { |name| name.call }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Prepared {
    pub object: Expr,
    /// Their receivers do not count.
    pub calls: Vec<Call>,
}

impl Prepared {
    /// The object of a value, and the calls that already prepare it, if any do.
    pub fn around(value: &Expr) -> Self {
        Self::of(value).unwrap_or_else(|| Self { object: value.clone(), calls: Vec::new() })
    }

    pub fn of(value: &Expr) -> Option<Self> {
        let tap = value.call().filter(|call| call.name == "tap")?;
        let Block { params, body } = tap.block.as_ref()?;
        let own = Some(Expr::name(params.first()?));
        let calls = body.iter().map(|line| line.call().filter(|call| call.receiver == own).cloned());
        Some(Self { object: tap.receiver.clone()?, calls: calls.collect::<Option<_>>()? })
    }

    /// The block names the object after its `class`.
    pub fn expr(&self, class: &str) -> Expr {
        if self.calls.is_empty() {
            return self.object.clone();
        }
        let noun = english::snake_case(english::base_name(class));
        let is_shadowed = |name: &String| {
            self.calls.iter().any(|call| Expr::from(Call { receiver: None, ..call.clone() }).mentions(name))
        };
        let is_usable = |name: &String| {
            let is_plain = name.chars().all(|c| c.is_ascii_lowercase() || c == '_') && !crate::ruby::is_reserved(name);
            is_plain && ![RECEIVER, FOLDER, ITEM].contains(&name.as_str()) && !is_shadowed(name)
        };
        let name = [noun.clone(), format!("outer_{noun}")].into_iter().find(is_usable).unwrap_or("object".into());
        let on_it = |call: &Call| Call { receiver: Some(Expr::name(&name)), ..call.clone() }.into();
        let body = self.calls.iter().map(on_it).collect();
        self.object.clone().send("tap", []).with_block(Block { params: vec![name], body })
    }
}
