//! The class methods that a class of the user's calls in its body, to declare something.

use super::Knowledge;
use crate::ruby::{MethodId, ParamKind};

const HOOKS: [&str; 4] = ["included", "extended", "prepended", "inherited"];
const DEFINING: [&str; 5] = ["class_eval", "module_eval", "attr_accessor", "attr_reader", "alias_method"];

impl Knowledge<'_> {
    /// Those that a class has, or that a module gives the class that takes it in.
    pub fn macros(&self, class: &str) -> Vec<MethodId> {
        let family = class.strip_suffix("::InstanceMethods").unwrap_or(class);
        let (extension, mut given) = (format!("{family}::ClassMethods"), self.extensions(family));
        given.extend((self.facts.rails.is_none() && self.is_for_extending(family)).then(|| family.to_owned()));
        let owners = self.index.ancestors(class).into_iter().flat_map(|owner| {
            let extends = self.index.classes.get(owner).into_iter().flat_map(|class| &class.extends);
            extends.map(|module| (module.as_str(), false)).chain([(owner, true)])
        });
        let owners = owners.chain([(extension.as_str(), false)]).chain(given.iter().map(|it| (it.as_str(), false)));
        let methods = owners.flat_map(|(owner, on_class)| {
            let methods = self.index.classes.get(owner).into_iter().flat_map(|class| &class.methods);
            methods.filter(move |id| self.index.methods[**id].on_class == on_class)
        });
        let declares = |id: &&MethodId| {
            let (method, touches) = (&self.index.methods[**id], &self.touches[**id]);
            let is_hook = method.name == "new" || HOOKS.contains(&method.name.as_str());
            let is_named = crate::code::is_identifier(&method.name) && method.is_described() && !is_hook;
            let defines = touches.reads.contains("define_method")
                || self.facts.rails.is_none() && DEFINING.iter().any(|name| touches.reads.contains(*name));
            // A module that exists to give a class its macros has few other methods that take a list or options.
            let is_offered = given.contains(&method.owner)
                && method.def.params.iter().any(|param| param.kind != ParamKind::Positional || param.default.is_some());
            is_named && !method.def.params.is_empty() && (!touches.writes.is_empty() || defines || is_offered)
        };
        methods.filter(declares).copied().collect()
    }

    /// Whether a module has a hook for `extend`, and none for `include`.
    pub fn is_for_extending(&self, module: &str) -> bool {
        let has_hook = |name: &str| self.index.lookup(module, true, name).is_some();
        has_hook("extended") && !has_hook("included")
    }

    /// The modules that the hooks of a module name, with their own ancestors.
    fn extensions(&self, module: &str) -> Vec<String> {
        let hooks = HOOKS.iter().filter_map(|hook| self.index.lookup(module, true, hook));
        let mut found = Vec::new();
        for hook in hooks.filter(|_| self.facts.rails.is_none()).map(|hook| &self.index.methods[hook]) {
            hook.body().into_iter().for_each(|body| {
                body.walk(&mut |node| {
                    let extending = node.call().filter(|call| {
                        call.name == "extend" || call.args.first().and_then(|first| first.text()) == Some("extend")
                    });
                    let named = extending.into_iter().flat_map(|call| &call.args).filter_map(|arg| arg.constant());
                    found.extend(named.filter_map(|path| self.index.resolve(path, &hook.nesting)));
                })
            });
        }
        found.iter().flat_map(|module| self.index.ancestors(module)).map(str::to_owned).collect()
    }
}
