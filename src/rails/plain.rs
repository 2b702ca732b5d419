//! The files of an application that have nothing to do with Rails. They get the deeper search that a library gets.

use super::Application;
use crate::discover::uses;
use crate::english::{self, is_among};
use crate::probe::{ClassFacts, Facts};
use crate::ruby::{FileId, Index, MethodDef, Node};
use std::collections::BTreeSet;

const FRAMEWORK: &str = "ActiveRecord ActiveModel ActiveJob ActiveStorage ActionController ActionDispatch ActionView \
    ActionMailer ActionCable ActionText";
/// Whatever has one of these names comes from Rails.
const GIVEN: &str = "params record records relation request session cookies current_user";

pub struct Plain {
    pub files: BTreeSet<FileId>,
    /// Those of the application, without the classes that stand on Rails.
    pub facts: Facts,
}

/// What shows that a file is for Rails.
struct Signs<'a> {
    application: &'a Application,
    /// Those that stand on Rails.
    classes: BTreeSet<&'a str>,
    /// Their ancestors, and the modules that extend them.
    parts: BTreeSet<&'a str>,
    /// Those that only a record or an upload answers.
    messages: BTreeSet<&'a str>,
}

impl Plain {
    /// `None` outside Rails.
    pub fn of(index: &Index, facts: &Facts) -> Option<Self> {
        let application = facts.rails.as_ref()?;
        let stands_on_rails = |class: &&ClassFacts| class.own && class.ancestors.iter().any(|it| is_of_framework(it));
        let (on_rails, others): (Vec<&ClassFacts>, Vec<_>) = facts.classes.iter().partition(stands_on_rails);
        let extended = on_rails.iter().filter_map(|class| index.classes.get(&class.name)).flat_map(|it| &it.extends);
        let parts: BTreeSet<&str> =
            on_rails.iter().flat_map(|it| &it.ancestors).chain(extended).map(String::as_str).collect();
        let models = on_rails.iter().filter(|class| class.ancestors.iter().any(|it| it == "ActiveRecord::Base"));
        let mut messages: BTreeSet<&str> = models.flat_map(|model| &model.methods).map(String::as_str).collect();
        let unrelated = others.iter().filter(|class| !class.own || !parts.contains(class.name.as_str()));
        unrelated.flat_map(|class| &class.methods).for_each(|name| _ = messages.remove(name.as_str()));
        messages.insert("original_filename");
        let classes = on_rails.iter().map(|class| class.name.as_str()).collect();
        let signs = Signs { application, classes, parts, messages };
        let files = (0..index.files.len()).filter(|file| !signs.are_in(index, *file)).collect();
        Some(Self {
            files,
            facts: Facts { rails: None, classes: others.into_iter().cloned().collect(), ..facts.clone() },
        })
    }
}

impl Signs<'_> {
    fn are_in(&self, index: &Index, file: FileId) -> bool {
        let (source, uses) = (&index.files[file], uses::of(index, file));
        let is_sign = |node: &Node| {
            node.constant().is_some_and(is_of_framework)
                || node.call().is_some_and(|call| !call.is_on_self() && self.messages.contains(call.name.as_str()))
        };
        source.path.starts_with("app/helpers/")
            || uses.named.iter().any(|name| self.classes.contains(name.as_str()))
            || uses.defined.iter().any(|name| self.parts.contains(name.as_str()) && name != "Object")
            || source.root.any(&is_sign)
            || index.methods_in(file).iter().any(|method| self.takes_from_rails(&index.methods[*method]))
    }

    fn takes_from_rails(&self, method: &MethodDef) -> bool {
        let is_given =
            |name: &str| is_among(GIVEN, name) || self.application.class_meant(&method.owner, name).is_some();
        let mut names =
            method.def.params.iter().map(|param| param.name.trim_end_matches("_ids").trim_end_matches("_id"));
        self.application.model_behind(&method.owner).is_some() || names.any(is_given)
    }
}

fn is_of_framework(path: &str) -> bool {
    is_among(FRAMEWORK, english::top_name(path)) || path == "ActiveSupport::Concern"
}
