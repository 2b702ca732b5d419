//! Walks class bodies as Ruby would run them, to learn what they define and how visibly.

use super::index::{FileId, Index, MethodDef, Visibility};
use super::reopenings;
use super::source::SourceFile;
use super::tree::{Call, Def, Kind, Node};
use std::collections::BTreeSet;
use std::sync::Arc;

const DEFINING: [&str; 2] = ["define_method", "define_singleton_method"];

pub fn collect(files: &[SourceFile], index: &mut Index) {
    let mut walker = Walker { index, file: 0, links: Vec::new(), foreseen: BTreeSet::new(), has_guessed: false };
    walker.all(files);
    // `class A::B` may stand in a file that comes before the one that defines `A`.
    if walker.has_guessed {
        walker.foreseen = std::mem::take(walker.index).classes.into_keys().collect();
        walker.links.clear();
        walker.all(files);
    }
    // Ancestors are resolved last, as a file may name a class that a later file defines.
    for Link { class, relation, path, nesting } in std::mem::take(&mut walker.links) {
        let resolved =
            walker.index.resolve(&path, &nesting).filter(|name| *name != class || relation == Relation::Extends);
        let name = resolved.unwrap_or_else(|| path.trim_start_matches("::").to_owned());
        let class = walker.index.classes.entry(class).or_default();
        match relation {
            Relation::Inherits => class.superclass = Some(name),
            Relation::Includes => class.includes.push(name),
            Relation::Extends => class.extends.push(name),
        }
    }
}

struct Walker<'a> {
    index: &'a mut Index,
    file: FileId,
    links: Vec<Link>,
    /// The classes that an earlier walk found.
    foreseen: BTreeSet<String>,
    has_guessed: bool,
}

struct Link {
    class: String,
    relation: Relation,
    path: String,
    nesting: Arc<[String]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Inherits,
    Includes,
    Extends,
}

#[derive(Clone)]
struct Scope {
    owner: String,
    nesting: Arc<[String]>,
    on_class: bool,
    visibility: Visibility,
    module_function: bool,
}

impl Scope {
    fn new(owner: String, nesting: Arc<[String]>) -> Self {
        Self { owner, nesting, on_class: false, visibility: Visibility::Public, module_function: false }
    }

    fn qualify(&self, path: &str) -> String {
        match (path.strip_prefix("::"), self.nesting.last()) {
            (Some(absolute), _) => absolute.to_owned(),
            (None, Some(outer)) => format!("{outer}::{path}"),
            (None, None) => path.to_owned(),
        }
    }
}

impl Walker<'_> {
    fn all(&mut self, files: &[SourceFile]) {
        for (id, file) in files.iter().enumerate() {
            self.file = id;
            self.statement(&file.root, &mut Scope::new("Object".into(), Arc::from([])));
        }
    }

    fn statement(&mut self, node: &Node, scope: &mut Scope) {
        match &node.kind {
            Kind::Class { path, superclass, body, is_module } => {
                let name = self.class_name(path, scope);
                self.open(&name, *is_module, node.line);
                if let Some(parent) = superclass.as_deref().and_then(Node::constant) {
                    self.link(&name, Relation::Inherits, parent, scope);
                }
                let nesting = scope.nesting.iter().cloned().chain([name.clone()]).collect();
                self.body(body.as_deref(), Scope::new(name, nesting));
            }
            Kind::Singleton { of, body } => {
                if let Some(owner) = self.named_by(of, scope) {
                    self.body(body.as_deref(), Scope { on_class: true, ..Scope::new(owner, scope.nesting.clone()) });
                }
            }
            Kind::Def(def) => self.def(node, def.clone(), scope, false),
            Kind::Assign { target, value, .. } => {
                if let Some(path) = target.constant() {
                    self.constant(scope.qualify(path), value, scope);
                }
                let variable = target.variable().filter(|name| name.starts_with('@'));
                let writer = target.call().filter(|call| call.is_on_self()).map(|call| call.name.as_str());
                variable.or(writer).into_iter().for_each(|name| self.preset(name, value, scope));
            }
            Kind::Call(call) => self.call(node, call, scope),
            Kind::Seq(_) | Kind::If { .. } | Kind::Begin(_) | Kind::Case(_) => {
                node.children().into_iter().for_each(|child| self.statement(child, scope));
            }
            _ => {}
        }
        reopenings::for_hosts(node).into_iter().for_each(|body| self.definitions_for_hosts(body, scope));
    }

    /// They count as the mixin's own, as it is through the mixin that a class has them.
    fn definitions_for_hosts(&mut self, body: &Node, scope: &Scope) {
        let first = self.index.methods.len();
        self.definitions(body, Scope::new(scope.owner.clone(), scope.nesting.clone()));
        self.index.methods[first..].iter_mut().for_each(|method| method.is_for_hosts = true);
    }

    fn definitions(&mut self, body: &Node, mut scope: Scope) {
        for line in body.statements().iter().filter(|line| reopenings::is_definition(line)) {
            self.statement(line, &mut scope);
        }
    }

    fn body(&mut self, body: Option<&Node>, mut scope: Scope) {
        if let Some(body) = body {
            self.statement(body, &mut scope);
        }
    }

    /// In `class A::B`, `A` is looked up, and is at the top unless it is known to be nearer.
    fn class_name(&mut self, path: &str, scope: &Scope) -> String {
        match path.rsplit_once("::") {
            Some((outer, name)) if !outer.is_empty() => {
                let mut nearer = scope.nesting.iter().rev().map(|around| format!("{around}::{outer}"));
                let resolved = (self.index.resolve(outer, &scope.nesting))
                    .or_else(|| nearer.find(|name| self.foreseen.contains(name)));
                self.has_guessed |= resolved.is_none() && !scope.nesting.is_empty();
                format!("{}::{name}", resolved.as_deref().unwrap_or(outer.trim_start_matches("::")))
            }
            _ => scope.qualify(path),
        }
    }

    fn named_by(&self, node: &Node, scope: &Scope) -> Option<String> {
        match &node.bare().kind {
            Kind::SelfRef if !scope.nesting.is_empty() || scope.owner != "Object" => Some(scope.owner.clone()),
            Kind::Const(path) => {
                self.index.resolve(path, &scope.nesting).or(Some(path.trim_start_matches("::").to_owned()))
            }
            _ => None,
        }
    }

    fn open(&mut self, name: &str, is_module: bool, line: u32) {
        let class = self.index.classes.entry(name.to_owned()).or_default();
        class.is_module = is_module;
        if class.files.is_empty() {
            class.line = line;
        }
        if class.files.last() != Some(&self.file) {
            class.files.push(self.file);
        }
    }

    /// Inside a namespace, a name that is not yet known may belong to that or to the top level.
    fn reopen(&mut self, path: &str, body: &Node, scope: &Scope) {
        let at_top = (scope.nesting.is_empty() || path.starts_with("::")).then(|| scope.qualify(path));
        let has_methods = body.statements().iter().any(reopenings::is_definition);
        let Some(name) = self.index.resolve(path, &scope.nesting).or(at_top).filter(|_| has_methods) else { return };
        self.open(&name, self.index.classes.get(&name).is_some_and(|class| class.is_module), body.line);
        self.body(Some(body), Scope::new(name, scope.nesting.clone()));
    }

    fn link(&mut self, class: &str, relation: Relation, path: &str, scope: &Scope) {
        self.links.push(Link {
            class: class.to_owned(),
            relation,
            path: path.to_owned(),
            nesting: scope.nesting.clone(),
        });
    }

    fn constant(&mut self, name: String, value: &Node, scope: &Scope) {
        let maker =
            value.call().and_then(|call| Some((call.receiver.as_ref()?.constant()?.trim_start_matches("::"), call)));
        match maker.map(|(maker, call)| (maker, call.name.as_str(), call)) {
            Some((maker @ ("Struct" | "Class" | "Module"), "new", call) | (maker @ "Data", "define", call)) => {
                self.open(&name, maker == "Module", value.line);
                if let Some(parent) = call.args.first().and_then(Node::constant) {
                    self.link(&name, Relation::Inherits, parent, scope);
                }
                let members = call.args.iter().filter_map(Node::text).map(|member| (member.to_owned(), false));
                self.index.classes.entry(name.clone()).or_default().attributes.extend(members);
                self.body(call.literal_block().and_then(|(_, body)| body), Scope::new(name, scope.nesting.clone()));
            }
            _ => drop(self.index.constants.insert(name, (scope.nesting.clone(), value.clone()))),
        }
    }

    fn preset(&mut self, name: &str, value: &Node, scope: &Scope) {
        let preset = (name.trim_matches(['@', '=']).to_owned(), scope.nesting.clone(), value.clone());
        self.index.classes.get_mut(&scope.owner).into_iter().for_each(|class| class.presets.push(preset.clone()));
    }

    fn def(&mut self, node: &Node, def: Arc<Def>, scope: &Scope, from_block: bool) {
        let (owner, on_class, visibility) = match &def.receiver {
            None => (scope.owner.clone(), scope.on_class || scope.module_function, scope.visibility),
            Some(receiver) => match self.named_by(receiver, scope) {
                Some(owner) => (owner, true, Visibility::Public),
                None => return,
            },
        };
        self.index.classes.entry(owner.clone()).or_default().methods.push(self.index.methods.len());
        let (name, nesting) = (def.name.clone(), scope.nesting.clone());
        let (file, line, start, end) = (self.file, node.line, node.start, node.end);
        self.index.methods.push(MethodDef {
            name,
            owner,
            on_class,
            visibility,
            file,
            line,
            start,
            end,
            nesting,
            def,
            from_block,
            is_for_hosts: false,
            inherited: None,
        });
    }

    fn call(&mut self, node: &Node, call: &Call, scope: &mut Scope) {
        // Such a block may reopen a class of Rails', and runs as soon as that is loaded.
        let deferred = call.literal_block().filter(|_| call.name == "on_load").and_then(|(_, body)| body);
        for line in deferred.into_iter().flat_map(Node::statements).filter(|it| matches!(it.kind, Kind::Class { .. })) {
            self.statement(line, scope);
        }
        if let Some((path, body)) = reopenings::evaluated(call).and_then(|(it, body)| Some((it.constant()?, body))) {
            return self.reopen(path, body, scope);
        }
        if !call.is_on_self() {
            return self.definitions_in_loop(call, scope);
        }
        call.args.iter().for_each(|argument| self.statement(argument, scope));
        reopenings::grouped(call).into_iter().for_each(|body| self.definitions(body, scope.clone()));
        if let ([value], true) = (&call.args[..], call.name.ends_with('=')) {
            self.preset(&call.name, value, scope);
        }
        let names = names_in(&call.args);
        let owner = scope.owner.clone();
        match call.name.as_str() {
            "public" => self.set_visibility(Visibility::Public, call, scope),
            "protected" => self.set_visibility(Visibility::Protected, call, scope),
            "private" => self.set_visibility(Visibility::Private, call, scope),
            "module_function" if call.args.is_empty() => {
                (scope.module_function, scope.visibility) = (true, Visibility::Public)
            }
            "module_function" => self.change(&owner, false, &names, |method| {
                (method.on_class, method.visibility) = (true, Visibility::Public)
            }),
            "private_class_method" => {
                self.change(&owner, true, &names, |method| method.visibility = Visibility::Private)
            }
            "private_constant" => {
                self.index.private_constants.extend(names.iter().map(|name| format!("{owner}::{name}")))
            }
            "attr_reader" | "attr_accessor" | "attr" => {
                let class = self.index.classes.entry(owner).or_default();
                class.attributes.extend(names.into_iter().map(|name| (name, scope.on_class)));
            }
            "include" | "prepend" | "extend" => {
                let relation =
                    if call.name == "extend" || scope.on_class { Relation::Extends } else { Relation::Includes };
                for module in &call.args {
                    let itself = matches!(module.kind, Kind::SelfRef).then(|| format!("::{owner}"));
                    if let Some(path) = itself.as_deref().or(module.constant()) {
                        self.link(&owner, relation, path, scope);
                    }
                }
            }
            name if DEFINING.contains(&name) => {
                names.first().into_iter().for_each(|name| self.block_def(node, call, name.clone(), scope))
            }
            "class_methods" => {
                let name = format!("{owner}::ClassMethods");
                self.open(&name, true, node.line);
                self.body(call.literal_block().and_then(|(_, body)| body), Scope::new(name, scope.nesting.clone()));
            }
            _ => self.index.classes.entry(owner).or_default().macros.push((self.file, node.clone())),
        }
    }

    /// `%i[a b].each { |name| define_method("#{name}?") { ... } }`, or the same over the keys of a hash.
    fn definitions_in_loop(&mut self, call: &Call, scope: &Scope) {
        let (Some(list), Some(([param, ..], Some(body)))) = (&call.receiver, call.literal_block()) else { return };
        let listed = list.constant().and_then(|path| self.index.constant_value(path, &scope.nesting));
        let items = match listed.map_or(list, |(value, _)| value) {
            Node { kind: Kind::Hash(pairs), .. } if !matches!(call.name.as_str(), "each_value" | "values") => {
                pairs.iter().filter_map(|pair| Some(pair.children().first()?.text()?.to_owned())).collect()
            }
            list => names_in(std::slice::from_ref(list)),
        };
        for statement in body.statements() {
            let Some(define) = statement.call().filter(|call| DEFINING.contains(&call.name.as_str())) else { continue };
            for item in &items {
                let part = |part: &Node| {
                    part.text()
                        .or(part.variable().filter(|name| *name == param.name).map(|_| item.as_str()))
                        .map(str::to_owned)
                };
                let name = define.args.first().and_then(|name| match &name.kind {
                    Kind::Template(parts) => parts.iter().map(part).collect(),
                    _ => part(name),
                });
                name.into_iter().for_each(|name| self.block_def(statement, define, name, scope));
            }
        }
    }

    fn block_def(&mut self, node: &Node, call: &Call, name: String, scope: &Scope) {
        if let Some((params, body)) = call.literal_block() {
            let def = Def {
                name,
                receiver: None,
                params: params.to_vec(),
                body: body.cloned(),
                head_end: node.start,
                endless: false,
            };
            let on_class = Scope { on_class: true, visibility: Visibility::Public, ..scope.clone() };
            self.def(node, Arc::new(def), if call.name == DEFINING[0] { scope } else { &on_class }, true);
        }
    }

    fn set_visibility(&mut self, visibility: Visibility, call: &Call, scope: &mut Scope) {
        if call.args.is_empty() {
            (scope.visibility, scope.module_function) = (visibility, false);
        }
        self.change(&scope.owner, scope.on_class, &names_in(&call.args), |method| method.visibility = visibility);
    }

    fn change(&mut self, owner: &str, on_class: bool, names: &[String], edit: impl Fn(&mut MethodDef)) {
        for id in self.index.classes.get(owner).map_or(&[][..], |class| &class.methods) {
            let method = &mut self.index.methods[*id];
            if method.on_class == on_class && names.contains(&method.name) {
                edit(method);
            }
        }
    }
}

fn names_in(arguments: &[Node]) -> Vec<String> {
    let name = |argument: &Node| match &argument.kind {
        Kind::Def(def) => vec![def.name.clone()],
        Kind::Array(items) => names_in(items),
        _ => argument.text().map(str::to_owned).into_iter().collect(),
    };
    arguments.iter().flat_map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(source: &str) -> Vec<String> {
        Index::of(source).methods.iter().filter(|method| method.is_described()).map(MethodDef::full_label).collect()
    }

    #[test]
    fn every_way_to_hide_a_method_is_followed() {
        let source = "class A
          def initialize; end
          def shown; end
          private def a; end
          def b; end
          private :b
          def self.c; end
          private_class_method :c
          class << self
            def made; end
            private
            def d; end
          end
          protected
          def e; end
        end";
        assert_eq!(described(source), ["A.new", "A#shown", "A.made"]);
    }

    #[test]
    fn module_functions_structs_and_defined_methods_are_found() {
        let source = "module M
          def a; end
          module_function :a
          P = Struct.new(:x) { def b; end }
          class C; %i[x y].each { |n| define_method(\"#{n}?\") { n } }; end
          private
          define_singleton_method(:z) { 1 }
        end";
        assert_eq!(described(source), ["M.a", "M::P#b", "M::C#x?", "M::C#y?", "M.z"]);
    }

    #[test]
    fn ancestors_resolve_through_namespaces() {
        let index = Index::of("module M; class B < A; include X; end; class A; def a; end; end; module X; end; end");
        assert_eq!(index.ancestors("M::B"), ["M::B", "M::X", "M::A"]);
        assert_eq!(index.lookup("M::B", false, "a"), Some(0));
    }
}
