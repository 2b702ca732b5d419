//! The constants that come from the environment or the platform, and the methods that name them.

use crate::code::Expr;
use crate::probe::Facts;
use crate::ruby::{Index, MethodId};
use crate::search::program::Stub;
use std::collections::BTreeSet;

pub struct Constant {
    path: String,
    usual: Expr,
    other: Expr,
    readers: BTreeSet<MethodId>,
}

pub struct Tuned(Vec<Constant>);

impl Constant {
    pub fn as_it_is(&self) -> Stub {
        Stub::setting(&self.path, self.usual.clone())
    }

    pub fn is_named_by(&self, method: MethodId) -> bool {
        self.readers.contains(&method)
    }

    pub fn otherwise(&self) -> Stub {
        Stub::setting(&self.path, self.other.clone())
    }
}

/// `None` for what is no plain value.
fn other_than(usual: &Expr) -> Option<Expr> {
    Some(match usual {
        Expr::Bool(flag) => Expr::Bool(!flag),
        Expr::Int(number) => Expr::Int(number.saturating_mul(2).saturating_add(1)),
        Expr::Float(_) => Expr::float(usual.number()? * 2.0 + 1.0),
        Expr::Sym(_) => Expr::sym("other"),
        Expr::Nil | Expr::Str(_) => Expr::str("other"),
        Expr::Array(items) if items.iter().all(|it| matches!(it, Expr::Str(_))) => {
            Expr::Array(vec![Expr::str("other")])
        }
        _ => return None,
    })
}

fn names(index: &Index, method: MethodId, constant: &str) -> bool {
    let method = &index.methods[method];
    let base = crate::english::base_name(constant);
    let is_it =
        |path: &str| path.ends_with(base) && index.resolve(path, &method.nesting).is_some_and(|it| it == constant);
    let mut code = method.def.params.iter().filter_map(|param| param.default.as_ref()).chain(method.body());
    code.any(|code| code.any(&|node| node.constant().is_some_and(is_it)))
}

impl Tuned {
    pub fn of(index: &Index, facts: &Facts) -> Self {
        let constant = |(path, value): &(String, crate::probe::Value)| {
            let (usual, readers) = (value.literal()?, (0..index.methods.len()).filter(|id| names(index, *id, path)));
            Some(Constant { path: path.clone(), other: other_than(&usual)?, usual, readers: readers.collect() })
        };
        Self(facts.tuned.iter().filter_map(constant).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn usual(&self, path: &str) -> Option<&Expr> {
        self.0.iter().find(|it| it.path == path).map(|it| &it.usual)
    }

    pub fn named_by(&self, methods: &[MethodId]) -> Vec<&Constant> {
        self.0.iter().filter(|it| methods.iter().any(|method| it.is_named_by(*method))).collect()
    }
}
