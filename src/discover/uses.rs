//! The classes and constants that one file defines and names.

use std::collections::BTreeSet;

use crate::ruby::{FileId, Index, Kind, Node};

/// All names are full ones.
#[derive(Default)]
pub struct Uses {
    /// Its classes and modules, mere namespaces too.
    pub opened: Vec<String>,
    /// The classes to which it gives content, and the constants that it assigns.
    pub defined: BTreeSet<String>,
    /// The project's classes and constants that it names.
    pub named: BTreeSet<String>,
}

pub fn of(index: &Index, file: FileId) -> Uses {
    let mut uses = Uses::default();
    uses.scope(index, &index.files[file].root, &mut Vec::new());
    let owners = index.methods_in(file).iter().map(|&id| &index.methods[id].owner);
    uses.defined.extend(owners.cloned());
    uses
}

impl Uses {
    fn scope(&mut self, index: &Index, body: &Node, nesting: &mut Vec<String>) {
        let mut paths = BTreeSet::new();
        let mut pending = vec![body];
        while let Some(node) = pending.pop() {
            match &node.kind {
                Kind::Const(path) => drop(paths.insert(path.as_str())),
                Kind::Class { path, superclass, body, .. } => {
                    pending.extend(superclass.as_deref());
                    self.class(index, path, superclass.is_some(), body.as_deref(), nesting);
                }
                Kind::Assign { target, value, .. } if target.constant().is_some() => {
                    self.defined.extend(target.constant().and_then(|path| index.resolve(path, nesting)));
                    pending.push(value);
                }
                Kind::Def(def) => {
                    pending.extend(def.params.iter().filter_map(|param| param.default.as_ref()).chain(&def.body));
                }
                _ => pending.extend(node.children()),
            }
        }
        // In `A::B`, `B` may be inherited or made at run time, and then `A` is what is used.
        let resolve = |path| {
            let mut prefixes = std::iter::successors(Some(path), |path: &&str| Some(path.rsplit_once("::")?.0));
            prefixes.find_map(|prefix| index.resolve(prefix, nesting))
        };
        self.named.extend(paths.into_iter().filter_map(resolve));
    }

    fn class(&mut self, index: &Index, path: &str, inherits: bool, body: Option<&Node>, nesting: &mut Vec<String>) {
        let name = index.resolve(path, nesting).unwrap_or_else(|| path.to_owned());
        let is_definition = |statement: &Node| match &statement.kind {
            Kind::Assign { target, .. } => target.constant().is_some(),
            other => matches!(other, Kind::Class { .. }),
        };
        if inherits || body.is_none_or(|body| !body.statements().iter().all(is_definition)) {
            self.defined.insert(name.clone());
        }
        self.opened.push(name.clone());
        if let Some(body) = body {
            nesting.push(name);
            self.scope(index, body, nesting);
            nesting.pop();
        }
    }
}
