//! The files of an application that have nothing to do with Rails. They get the deeper search that a library gets.

use super::Application;
use crate::discover::uses::{self, Uses};
use crate::english::{self, is_among};
use crate::probe::{ClassFacts, Facts};
use crate::ruby::{FileId, Index, Node};
use std::collections::BTreeSet;

const FRAMEWORK: &str = "Rails ActiveRecord ActiveModel ActiveJob ActiveStorage ActionController ActionDispatch \
    ActionView ActionMailer ActionCable ActionText Arel";
/// Whatever has one of these names comes from Rails.
const GIVEN: &str = "params record records relation request session cookies current_user";

pub struct Plain {
    pub files: BTreeSet<FileId>,
    /// Those of the application, without the classes that stand on Rails.
    pub facts: Facts,
}

impl Plain {
    /// `None` outside Rails.
    pub fn of(index: &Index, facts: &Facts) -> Option<Self> {
        let application = facts.rails.as_ref()?;
        let stands_on_rails = |class: &ClassFacts| class.own && class.ancestors.iter().any(|it| is_of_framework(it));
        let (on_rails, classes): (Vec<_>, Vec<_>) = facts.classes.iter().cloned().partition(stands_on_rails);
        let extended = on_rails.iter().filter_map(|class| index.classes.get(&class.name)).flat_map(|it| &it.extends);
        let inherited = on_rails.iter().flat_map(|class| &class.ancestors).chain(extended);
        let is_own = |name: &&String| facts.classes.iter().any(|class| class.own && class.name == **name);
        let mut tied: BTreeSet<String> =
            inherited.collect::<BTreeSet<_>>().into_iter().filter(is_own).cloned().collect();
        let mut left: Vec<(FileId, Uses)> = (0..index.files.len()).map(|file| (file, uses::of(index, file))).collect();
        let mut lost: Vec<_> = left.extract_if(.., |(file, _)| speaks_of_rails(index, application, *file)).collect();
        loop {
            tied.extend(lost.into_iter().flat_map(|(_, uses)| uses.defined));
            lost =
                left.extract_if(.., |(_, it)| !it.named.is_disjoint(&tied) || !it.defined.is_disjoint(&tied)).collect();
            if lost.is_empty() {
                let files = left.into_iter().map(|(file, _)| file).collect();
                return Some(Self { files, facts: Facts { rails: None, classes, ..facts.clone() } });
            }
        }
    }
}

fn is_of_framework(path: &str) -> bool {
    is_among(FRAMEWORK, english::top_name(path)) || path == "ActiveSupport::Concern"
}

/// By its place, by a constant, by an upload, or by a parameter that is named for a record.
fn speaks_of_rails(index: &Index, application: &Application, file: FileId) -> bool {
    let source = &index.files[file];
    let is_for_rails = |method: &usize| {
        let method = &index.methods[*method];
        let is_given = |name: &str| is_among(GIVEN, name) || application.class_meant(&method.owner, name).is_some();
        application.model_behind(&method.owner).is_some()
            || method
                .def
                .params
                .iter()
                .any(|param| is_given(param.name.trim_end_matches("_ids").trim_end_matches("_id")))
    };
    source.path.starts_with("app/helpers/")
        || source.root.any(&|node: &Node| node.constant().is_some_and(is_of_framework))
        || source.spells("original_filename")
        || index.methods_in(file).iter().any(is_for_rails)
}
