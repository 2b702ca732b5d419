//! Where loading a project starts.

use std::collections::BTreeSet;

use crate::project::Project;
use crate::ruby::{self, FileId, Index, Kind};

/// The files that a user of the library would require: `lib/a.rb`, or `lib/a/b.rb` for a gem named `a-b`.
pub fn entry_points(index: &Index) -> BTreeSet<FileId> {
    let features: Vec<Option<&str>> =
        index.files.iter().map(|file| file.path.strip_prefix("lib/")?.strip_suffix(".rb")).collect();
    let known: BTreeSet<&str> = features.iter().flatten().copied().collect();
    let folders: BTreeSet<&str> = known.iter().flat_map(|feature| folders_of(feature)).collect();
    let is_entry = |feature: &str| {
        !feature.contains('/') || folders.contains(feature) && folders_of(feature).all(|above| !known.contains(above))
    };
    (0..features.len()).filter(|id| features[*id].is_some_and(is_entry)).collect()
}

/// The features from outside the project that any of its files requires by name, at any time.
pub fn required_libraries(index: &Index) -> BTreeSet<&str> {
    let mut features = BTreeSet::new();
    for file in &index.files {
        file.root.walk(&mut |node| {
            features.extend(node.call().filter(|it| it.name == "require").and_then(|it| it.args.first()?.text()))
        });
    }
    features.retain(|feature| index.files.iter().all(|file| file.path != format!("lib/{feature}.rb")));
    features
}

/// The files that another of these requires, by its name or its place.
pub fn required_by(index: &Index, files: &[FileId]) -> BTreeSet<FileId> {
    let mut paths = BTreeSet::new();
    for file in files.iter().map(|id| &index.files[*id]) {
        let folder = file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        for call in file.root.statements().iter().filter_map(ruby::Node::call) {
            paths.extend(match (call.name.as_str(), call.args.first().and_then(ruby::Node::text)) {
                ("require", Some(feature)) => Some(format!("lib/{feature}.rb")),
                ("require_relative", Some(feature)) => Some(format!("{folder}/{feature}.rb")),
                _ => None,
            });
        }
    }
    files.iter().copied().filter(|id| paths.contains(&index.files[*id].path)).collect()
}

fn folders_of(feature: &str) -> impl Iterator<Item = &str> {
    feature.match_indices('/').map(|(at, _)| &feature[..at])
}

/// The folders other than `lib` that a gemspec puts on the load path. The gemspec is read, and not run.
pub fn require_paths(project: &Project) -> Vec<String> {
    let listed = project.root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let gemspecs = listed.filter(|path| path.extension().is_some_and(|it| it == "gemspec"));
    let mut paths = BTreeSet::new();
    for gemspec in gemspecs.filter_map(|path| ruby::parse("", std::fs::read(path).ok()?).ok()) {
        gemspec.root.walk(&mut |node| {
            let Kind::Call(call) = &node.kind else { return };
            if matches!(call.name.as_str(), "require_paths=" | "require_path=") {
                call.args.iter().for_each(|arg| arg.walk(&mut |part| paths.extend(part.text().map(str::to_owned))));
            }
        });
    }
    // The name goes into `.rspec`, which is a template and a command line at once.
    let is_plain = |path: &str| path.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    paths.into_iter().filter(|path| path != "lib" && is_plain(path) && project.path(path).is_dir()).collect()
}
