//! The support files that specs lean on, in an application or beside a scratch database.

use super::layout::names_in;
use crate::code::{Quote, Style};
use crate::diagnostic::Diagnostic;
use crate::probe::{Facts, Scratch};
use crate::project::Project;
use crate::spec::{Setup, Spec};

/// Those that the specs need and the project lacks: each path and text. With no `specs`, all that any could need.
pub fn files(project: &Project, facts: &Facts, specs: Option<&[String]>) -> Vec<(String, String)> {
    let is_used = specs.is_none_or(|specs| specs.iter().any(|spec| spec.contains(Scratch::CONTEXT)));
    let scratch = facts.scratch.as_ref().and_then(|scratch| scratch.support.as_ref()).filter(|_| is_used);
    let scratch = scratch.map(|text| match crate::house::style(project).quote {
        Quote::Double => (Scratch::SUPPORT.to_owned(), text.replace('\'', "\"")),
        _ => (Scratch::SUPPORT.to_owned(), text.clone()),
    });
    facts.rails.iter().flat_map(|application| crate::rails::files(project, application, specs)).chain(scratch).collect()
}

pub fn warning(project: &Project, facts: &Facts) -> Option<Diagnostic> {
    let fault = facts.scratch_fault.as_ref()?;
    let warning = Diagnostic::warning(format!("Active Record gets no database: {fault}"));
    Some(match project.path(Scratch::SUPPORT).exists() {
        _ if fault.contains("sqlite3") && fault.ends_with("LoadError)") => {
            warning.help("install the sqlite3 gem, and add it to any Gemfile")
        }
        true => warning.in_file(Scratch::SUPPORT).help("mend this file, or delete it to get a new one"),
        false => warning.help("a db/schema.rb that SQLite can load says which tables to make"),
    })
}

/// Gives the database to each group that names a model, or to all if one has been seen to miss it.
pub fn connect(scratch: &Scratch, spec: &mut Spec, was_missed: bool, style: &Style) {
    let is_of_database = |name: &String| name == "ActiveRecord::Base" || scratch.model(name).is_some();
    let mut is_used = false;
    for top in &mut spec.groups {
        let describes_model =
            matches!(&top.head, crate::spec::Head::Top(class, _) if is_of_database(&class.to_string()));
        if was_missed || describes_model || names_in(std::slice::from_ref(top)).iter().any(is_of_database) {
            top.setup.insert(0, Setup::Line(format!("include_context {}", style.string(Scratch::CONTEXT))));
            is_used = true;
        }
    }
    let feature = Scratch::SUPPORT.trim_start_matches("spec/").trim_end_matches(".rb");
    spec.requires.extend(is_used.then(|| feature.to_owned()));
}
