//! What a project defines: classes, ancestors, constants and methods, as far as reading can tell.

use super::declarations;
use super::source::SourceFile;
use super::tree::{Call, Def, Kind, Node, Param, ParamKind};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

pub type FileId = usize;
pub type MethodId = usize;

#[derive(Debug, Default)]
pub struct Index {
    pub files: Vec<SourceFile>,
    /// By full name. Top-level methods belong to `Object`.
    pub classes: BTreeMap<String, Class>,
    pub methods: Vec<MethodDef>,
    /// By full name: the namespaces around the assignment, innermost last, and the value.
    pub constants: BTreeMap<String, (Arc<[String]>, Node)>,
    pub private_constants: BTreeSet<String>,
    by_name: HashMap<String, Vec<MethodId>>,
    by_file: Vec<Vec<MethodId>>,
}

/// A class or a module.
#[derive(Debug, Default)]
pub struct Class {
    pub is_module: bool,
    pub superclass: Option<String>,
    pub includes: Vec<String>,
    pub extends: Vec<String>,
    /// The files that open it.
    pub files: Vec<FileId>,
    pub line: u32,
    pub methods: Vec<MethodId>,
    /// From `attr_reader` and its kin: the name, and whether it is on the class itself.
    pub attributes: Vec<(String, bool)>,
    /// What its body gives to its own variables and writers: each name with no sigil, the namespaces, and the value.
    pub presets: Vec<(String, Arc<[String]>, Node)>,
    /// The calls in its body, such as `validates :name`, with their file.
    pub macros: Vec<(FileId, Node)>,
}

#[derive(Debug)]
pub struct MethodDef {
    pub name: String,
    /// The full name of its class.
    pub owner: String,
    /// Called on the class itself, as a module function is.
    pub on_class: bool,
    pub visibility: Visibility,
    pub file: FileId,
    pub line: u32,
    pub start: u32,
    pub end: u32,
    /// The namespaces around it, innermost last.
    pub nesting: Arc<[String]>,
    pub def: Arc<Def>,
    /// Made by `define_method` or `define_singleton_method`, so its body is a block.
    pub from_block: bool,
    /// Its mixin defines it in each class that takes that in, and has no such method itself.
    pub is_for_hosts: bool,
    /// The method of an ancestor that it stands for. It then has no source, and its body only calls that and the hooks.
    pub inherited: Option<MethodId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

impl Class {
    pub fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|(own, _)| own == name)
    }
}

impl MethodDef {
    /// A public instance method that no file spells out. It stands at the line of its body.
    pub fn without_source(owner: &str, name: &str, params: Vec<Param>, body: Node, file: FileId) -> Self {
        Self {
            name: name.into(),
            owner: owner.into(),
            on_class: false,
            visibility: Visibility::Public,
            file,
            line: body.line,
            start: 0,
            end: 0,
            nesting: Arc::from([owner.to_owned()]),
            def: Arc::new(Def {
                name: name.into(),
                receiver: None,
                params,
                body: Some(body),
                head_end: 0,
                endless: false,
            }),
            from_block: true,
            is_for_hosts: false,
            inherited: None,
        }
    }

    /// One that a class inherits, or that Rails declares for it, has none.
    pub fn has_source(&self) -> bool {
        self.end != 0
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "initialize" && !self.on_class
    }

    /// Ruby calls it for a name that has no method, whatever its visibility.
    pub fn is_fallback(&self) -> bool {
        matches!(self.name.as_str(), "method_missing" | "respond_to_missing?")
    }

    /// Whether it gets a `describe`. `initialize` does, as `.new`.
    pub fn is_described(&self) -> bool {
        const HOOKS: [&str; 9] = [
            "included",
            "extended",
            "prepended",
            "inherited",
            "method_added",
            "initialize_copy",
            "initialize_dup",
            "initialize_clone",
            "append_features",
        ];
        let is_allocator = self.on_class && self.name == "allocate" && self.def.params.is_empty();
        self.is_constructor()
            || self.is_fallback()
            || self.visibility == Visibility::Public && !HOOKS.contains(&self.name.as_str()) && !is_allocator
    }

    /// `#name` or `.name`.
    pub fn label(&self) -> String {
        match (self.is_constructor(), self.on_class) {
            (true, _) => ".new".into(),
            (_, true) => format!(".{}", self.name),
            _ => format!("#{}", self.name),
        }
    }

    /// `Class#name` or `Class.name`.
    pub fn full_label(&self) -> String {
        format!("{}{}", self.owner, self.label())
    }

    /// Whether there are enough of these arguments for it. A splat may hold any number.
    pub fn could_take(&self, args: &[Node]) -> bool {
        let required = self.def.params.iter().filter(|it| it.kind == ParamKind::Positional && it.default.is_none());
        required.count() <= args.len() || args.iter().any(|arg| matches!(arg.kind, Kind::Splat(_) | Kind::Other(_)))
    }

    pub fn body(&self) -> Option<&Node> {
        self.def.body.as_ref()
    }
}

impl Index {
    pub fn new(files: Vec<SourceFile>) -> Self {
        let mut index = Index::default();
        declarations::collect(&files, &mut index);
        index.by_file = vec![Vec::new(); files.len()];
        index.files = files;
        for (id, method) in index.methods.iter().enumerate() {
            index.by_name.entry(method.name.clone()).or_default().push(id);
            index.by_file[method.file].push(id);
        }
        index
    }

    /// Whether the method is called on its class or module itself, as one of a module that extends itself is too.
    pub fn is_on_module(&self, method: &MethodDef) -> bool {
        method.on_class || self.classes.get(&method.owner).is_some_and(|it| it.extends.contains(&method.owner))
    }

    pub fn defines_for_hosts(&self, module: &str) -> bool {
        self.classes.get(module).is_some_and(|it| it.methods.iter().any(|id| self.methods[*id].is_for_hosts))
    }

    pub fn file_id(&self, path: &str) -> Option<FileId> {
        self.files.iter().position(|file| file.path == path)
    }

    /// In the order of the source.
    pub fn methods_in(&self, file: FileId) -> &[MethodId] {
        &self.by_file[file]
    }

    pub fn methods_named(&self, name: &str) -> &[MethodId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The full name of a class or constant of the project, as seen from inside some namespaces.
    pub fn resolve(&self, path: &str, nesting: &[String]) -> Option<String> {
        let known = |name: &String| self.classes.contains_key(name) || self.constants.contains_key(name);
        if let Some(absolute) = path.strip_prefix("::") {
            return Some(absolute.to_owned()).filter(known);
        }
        let inside = |scope: &str| Some(format!("{scope}::{path}")).filter(known);
        (nesting.iter().rev().find_map(|scope| inside(scope)))
            .or_else(|| self.ancestors(nesting.last()?).into_iter().find_map(inside))
            .or_else(|| Some(path.to_owned()).filter(known))
    }

    /// The value assigned to a constant, past any `freeze`, and the namespaces around it.
    pub fn constant_value(&self, path: &str, nesting: &[String]) -> Option<(&Node, &[String])> {
        let (nesting, value) = self.constants.get(&self.resolve(path, nesting)?)?;
        let frozen = value.call().filter(|call| call.name == "freeze").and_then(|call| call.receiver.as_ref());
        Some((frozen.unwrap_or(value).bare(), nesting))
    }

    /// A class, its modules and its superclasses, in the order of lookup. Those outside the project end a line.
    pub fn ancestors<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        let mut found = Vec::new();
        let mut pending = vec![class];
        while let Some(name) = pending.pop() {
            if found.contains(&name) {
                continue;
            }
            found.push(name);
            if let Some(class) = self.classes.get(name) {
                pending.extend(class.superclass.as_deref());
                pending.extend(class.includes.iter().map(String::as_str));
            }
        }
        found
    }

    /// Whether the project defines each superclass of the class.
    pub fn is_all_own(&self, class: &str) -> bool {
        let own = self.ancestors(class).into_iter().filter_map(|name| self.classes.get(name));
        own.filter_map(|it| it.superclass.as_ref()).all(|name| self.classes.contains_key(name))
    }

    /// The method that a class or its instances answer a name with.
    pub fn lookup(&self, class: &str, on_class: bool, name: &str) -> Option<MethodId> {
        let named = self.methods_named(name);
        if named.is_empty() {
            return None;
        }
        let own = |owner: &str, on_class: bool| {
            let methods = &self.classes.get(owner)?.methods;
            let fits = |id: &MethodId| {
                let method = &self.methods[*id];
                method.on_class == on_class && method.name == name && method.owner == owner
            };
            if methods.len() < named.len() { methods } else { named }.iter().copied().rfind(fits)
        };
        self.ancestors(class).into_iter().find_map(|ancestor| {
            own(ancestor, on_class).or_else(|| {
                let extends = &self.classes.get(ancestor).filter(|_| on_class)?.extends;
                extends.iter().find_map(|module| own(module, false))
            })
        })
    }

    /// The method that a call inside `from` reaches, where the receiver is `self` or a constant.
    pub fn callee(&self, from: &MethodDef, call: &Call) -> Option<MethodId> {
        let on_class = |class: &str| {
            let constructor = || self.lookup(class, false, "initialize").filter(|_| call.name == "new");
            self.lookup(class, true, &call.name).or_else(constructor)
        };
        match call.receiver.as_ref().map(|receiver| &receiver.bare().kind) {
            None | Some(Kind::SelfRef) if from.on_class => on_class(&from.owner),
            None | Some(Kind::SelfRef) => self.lookup(&from.owner, false, &call.name),
            Some(Kind::Const(path)) => on_class(&self.resolve(path, &from.nesting)?),
            Some(Kind::Call(inner)) if inner.name == "class" && inner.is_on_self() => on_class(&from.owner),
            _ => None,
        }
    }

    /// The method that `super` reaches.
    pub fn overridden(&self, method: &MethodDef) -> Option<MethodId> {
        let above = self.ancestors(&method.owner);
        above[1..].iter().find_map(|ancestor| self.lookup(ancestor, method.on_class, &method.name))
    }
}

#[cfg(test)]
impl Index {
    pub fn of(source: &str) -> Self {
        Index::new(vec![super::parse("lib/sample.rb", source.into()).unwrap()])
    }
}
