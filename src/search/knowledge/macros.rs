//! The class methods that a class of the user's calls in its body, to declare something.

use super::Knowledge;
use crate::ruby::{MethodId, ParamKind};

pub(super) const HOOKS: [&str; 4] = ["included", "extended", "prepended", "inherited"];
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

    pub fn is_for_extending(&self, module: &str) -> bool {
        super::wholes::is_for_extending(self.index, module)
    }

    /// The modules that a class is extended with as it takes in a module, or inherits from a class.
    fn extensions(&self, module: &str) -> Vec<String> {
        let parts = self.parts.get(module).into_iter().flatten();
        parts.filter(|part| part.extends).map(|part| part.name.to_owned()).collect()
    }
}
