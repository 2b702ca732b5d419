//! The file that sets a spec up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::sample;
use crate::project::Project;
use crate::ruby::{Node, SourceFile};

const USUAL: &str = "spec_helper";
const RAILS: &str = "rails_helper";

/// What a new spec at `spec_path` must `require`, unless RSpec loads it anyway.
pub fn helper(project: &Project, spec_path: &str) -> Option<String> {
    let exists = |name: &str| project.path(&format!("spec/{name}.rb")).is_file();
    let is_rails = ["config/application.rb", "spec/dummy", "spec/internal"].iter().any(|it| project.path(it).exists());
    if is_rails && exists(RAILS) {
        return Some(RAILS.into());
    }
    let mut folders = Path::new(spec_path).ancestors().skip(1).filter(|folder| folder.starts_with("spec"));
    let neighbours = folders.find_map(|folder| Some(sample(project, folder.to_str()?)).filter(|it| !it.is_empty()));
    if let Some(habit) = habit(project, &neighbours.unwrap_or_default()) {
        return Some(habit);
    }
    let name = [USUAL, "helper", "test_helper"].into_iter().find(|name| exists(name)).unwrap_or(USUAL);
    match std::fs::read(project.path(".rspec")) {
        Ok(options) => (!requires(&String::from_utf8_lossy(&options), name)).then(|| name.into()),
        // The `.rspec` that `generate` then writes requires the usual one.
        Err(_) => (name != USUAL).then(|| name.into()),
    }
}

/// The helper that most of these specs require.
fn habit(project: &Project, specs: &[SourceFile]) -> Option<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for spec in specs {
        let required = spec.root.statements().iter().filter_map(|statement| required(project, spec, statement));
        BTreeSet::from_iter(required).into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    }
    let (name, count) = counts.into_iter().max_by_key(|(name, count)| (*count, !name.contains('/')))?;
    (count * 2 > specs.len()).then_some(name)
}

/// The helper that a statement loads, by its path from `spec`, which RSpec puts on the load path.
fn required(project: &Project, spec: &SourceFile, statement: &Node) -> Option<String> {
    let call = statement.call().filter(|call| call.receiver.is_none())?;
    let name = call.args.first()?.text()?;
    let file = format!("{}.rb", name.trim_end_matches(".rb"));
    let path = match call.name.as_str() {
        "require" if name.starts_with("./") => file.into(),
        "require" => Path::new("spec").join(file),
        "require_relative" => Path::new(&spec.path).with_file_name(file),
        _ => return None,
    };
    let path = project.name_of(&path).filter(|path| path.ends_with("helper.rb") && project.path(path).is_file())?;
    Some(path.strip_prefix("spec/")?.strip_suffix(".rb")?.to_owned())
}

fn requires(options: &str, name: &str) -> bool {
    let lines = options.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<&str> = lines.flat_map(|line| line.split([' ', '\t', '='])).filter(|it| !it.is_empty()).collect();
    let is_it = |path: &str| {
        path.trim_matches(['"', '\'']).trim_start_matches("./").trim_start_matches("spec/").trim_end_matches(".rb")
            == name
    };
    words.windows(2).any(|pair| matches!(pair[0].trim_start_matches('\u{feff}'), "--require" | "-r") && is_it(pair[1]))
        || words.iter().any(|word| word.strip_prefix("-r").is_some_and(is_it))
}
