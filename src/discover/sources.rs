//! Which files are Ruby that deserves a spec.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::project::Project;
use crate::ruby::{self, SourceFile};

const CODE_FOLDERS: [&str; 2] = ["app", "lib"];
const OTHER_FOLDERS: [&str; 9] = ["spec", "test", "features", "db", "config", "bin", "vendor", "tmp", "node_modules"];

/// The Ruby under `app` and `lib`; in a project that has none there, the Ruby anywhere else.
pub fn testable(project: &Project) -> BTreeSet<String> {
    let usual: BTreeSet<String> = CODE_FOLDERS.into_iter().flat_map(|folder| code_under(project, folder)).collect();
    if usual.is_empty() { code_under(project, "").collect() } else { usual }
}

pub fn named(
    project: &Project,
    paths: &[PathBuf],
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeSet<String>, Diagnostics> {
    let (mut names, mut missing) = (BTreeSet::new(), Vec::new());
    for path in paths {
        let name = name(project, path);
        if project.path(&name).is_dir() {
            names.extend(code_under(project, &name));
        } else if !project.path(&name).exists() {
            let help = "paths start from the project's root, which `-C` sets";
            missing
                .push(Diagnostic::error("there is no such file or folder").in_file(path.to_string_lossy()).help(help));
        } else if !name.ends_with(".rb") || name.starts_with("spec/") {
            let skipped = Diagnostic::warning("skipped a file that is not Ruby source").in_file(name);
            warnings.push(skipped.help("name the `.rb` files that need specs"));
        } else {
            names.insert(name);
        }
    }
    if missing.is_empty() { Ok(names) } else { Err(Diagnostics(missing)) }
}

/// Whether these paths would have chosen a file that is gone.
pub fn was_chosen(project: &Project, paths: &[PathBuf], gone: &str) -> bool {
    let holds = |folder: &str| gone.ends_with(".rb") && is_code(gone, folder);
    match paths {
        [] if CODE_FOLDERS.iter().any(|folder| project.path(folder).is_dir()) => CODE_FOLDERS.into_iter().any(holds),
        [] => holds(""),
        _ => paths.iter().any(|path| holds(&name(project, path))),
    }
}

/// The `.rb` files under a folder that are neither hidden nor ignored by git, sorted.
pub fn ruby_files(project: &Project, folder: &str) -> Vec<String> {
    let mut walk = WalkBuilder::new(project.path(folder));
    let paths = walk.git_global(false).build().flatten().map(|entry| entry.into_path());
    let ruby = paths.filter(|path| path.extension().is_some_and(|it| it == "rb") && path.is_file());
    let mut names: Vec<String> = ruby.map(|path| name(project, &path)).collect();
    names.sort();
    names
}

/// Reads and parses one of the project's files.
pub fn parse(project: &Project, name: &str) -> Result<SourceFile, Diagnostic> {
    let bytes = std::fs::read(project.path(name)).map_err(|error| {
        Diagnostic::error(format!("cannot read the file: {error}")).in_file(name).help("check its permissions")
    })?;
    ruby::parse(name, bytes).map_err(|error| Diagnostic::unparsed(name, &error))
}

/// A path outside the project stays absolute.
fn name(project: &Project, path: &Path) -> String {
    let absolute = || project.root.join(path).canonicalize().unwrap_or_else(|_| path.into()).display().to_string();
    project.name_of(path).unwrap_or_else(absolute)
}

fn code_under<'a>(project: &Project, folder: &'a str) -> impl Iterator<Item = String> + use<'a> {
    ruby_files(project, folder).into_iter().filter(move |name| is_code(name, folder))
}

fn is_code(name: &str, folder: &str) -> bool {
    let Ok(inside) = Path::new(name).strip_prefix(folder) else { return false };
    let file = name.rsplit('/').next().unwrap_or(name);
    let is_template = name.contains("generators/") && name.contains("/templates/");
    if name.starts_with("spec/") || file.ends_with("_spec.rb") || is_template {
        return false;
    }
    // Under `app` and `lib`, `config/` and `ab_test.rb` are names like any other.
    let is_test = file.ends_with("_test.rb") || file.starts_with("test_") || file == "spec_helper.rb";
    CODE_FOLDERS.iter().any(|code| Path::new(name).starts_with(code) || inside.starts_with(code))
        || !(is_test || OTHER_FOLDERS.iter().any(|other| inside.starts_with(other)))
}
