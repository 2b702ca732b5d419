//! Which public method answers for each private one: the one that is fewest calls away, and the earliest of those.

use crate::ruby::{Call, Index, Kind, MethodDef, MethodId};
use std::collections::{HashMap, VecDeque};

pub type Owners = HashMap<MethodId, MethodId>;

/// Only private methods in the caller's own file are owned, so a file's metadata depends on no other method.
pub fn of(index: &Index, described: &[MethodId]) -> Owners {
    with_callees(index, Owners::new(), described.iter().map(|id| (*id, *id)).collect())
}

/// Adds the hooks of inherited methods, and their helpers.
pub fn with_heirs(index: &Index, owners: Owners, inherited: &[MethodId]) -> Owners {
    with_callees(index, owners, inherited.iter().map(|id| (*id, *id)).collect())
}

/// Adds the private methods that each pending one leads to. Each of those stands with its owner.
pub fn with_callees(index: &Index, mut owners: Owners, mut pending: VecDeque<(MethodId, MethodId)>) -> Owners {
    while let Some((caller, owner)) = pending.pop_front() {
        let method = &index.methods[caller];
        method.body().into_iter().for_each(|body| {
            body.walk(&mut |node| {
                if let Kind::Call(call) = &node.kind
                    && call.is_on_self()
                    && let Some(callee) = index.callee(method, call).or_else(|| handed_out(index, method, call))
                    && !index.methods[callee].is_described()
                    && index.methods[callee].file == method.file
                    && !owners.contains_key(&callee)
                {
                    owners.insert(callee, owner);
                    pending.push_back((callee, owner));
                }
            });
        });
    }
    owners
}

/// The method in `method(:name)`, which another object will call.
fn handed_out(index: &Index, from: &MethodDef, call: &Call) -> Option<MethodId> {
    index.lookup(&from.owner, from.on_class, call.args.first().filter(|_| call.name == "method")?.text()?)
}
