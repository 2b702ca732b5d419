//! Where a file's spec is, or where the project would keep it.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;

use super::{sources, spelled_path};
use crate::linter;
use crate::project::Project;
use crate::ruby::{FileId, Index};
use crate::spec::existing::{self, Role};

/// One way to arrange the specs of `lib`.
#[derive(Clone, Copy)]
struct Layout {
    folder: &'static str,
    /// `lib/gem/a.rb` has `a_spec.rb`, not `gem/a_spec.rb`.
    flat: bool,
}

/// The default comes first.
const LAYOUTS: [Layout; 6] = [
    Layout { folder: "spec", flat: false },
    Layout { folder: "spec/lib", flat: false },
    Layout { folder: "spec/unit", flat: false },
    Layout { folder: "spec", flat: true },
    Layout { folder: "spec/lib", flat: true },
    Layout { folder: "spec/unit", flat: true },
];

/// By file, its spec's path. No two files get the same one, and the answer does not depend on `wanted`,
/// which only saves reading the specs when each of those files has one in the usual place.
pub fn of(project: &Project, index: &Index, classes: &[String], wanted: &[FileId]) -> Vec<String> {
    let sources: Vec<&str> = index.files.iter().map(|file| file.path.as_str()).collect();
    let mut free: BTreeSet<String> = sources::ruby_files(project, "spec").into_iter().collect();
    free.retain(|spec| spec.ends_with("_spec.rb"));
    let mut taken: HashSet<String> = free.iter().cloned().collect();

    let mut ruled = HashSet::new();
    let by_rule = |source: &&str| project.rules.spec_path(source).filter(|path| ruled.insert(path.clone()));
    let mut paths: Vec<Option<String>> = sources.iter().map(by_rule).collect();
    free.retain(|spec| !ruled.contains(spec));
    taken.extend(ruled);

    let mut votes = [0; LAYOUTS.len()];
    for (layout, votes) in LAYOUTS.into_iter().zip(&mut votes) {
        for (source, path) in sources.iter().zip(&mut paths).filter(|(_, path)| path.is_none()) {
            *path = places(source, layout).iter().find_map(|place| free.take(place));
            // A file at the top of `lib` has the same spec whether or not the layout is flat.
            let tells = source.starts_with("lib/") && (source.matches('/').count() > 1 || layout.folder != "spec");
            *votes += usize::from(path.is_some() && tells);
        }
    }
    let is_linted = linter::demands(project).path_by_class;
    let spelled = if is_linted { spelled_path::all(index, classes) } else { vec![Vec::new(); sources.len()] };
    for (insides, path) in spelled.iter().zip(&mut paths).filter(|(_, path)| path.is_none()) {
        let mut places = insides.iter().flat_map(|inside| LAYOUTS.map(|layout| format!("{}/{inside}", layout.folder)));
        *path = places.find_map(|place| free.take(&place));
    }
    if wanted.iter().any(|&file| paths[file].is_none()) {
        find_by_class(project, &sources, classes, &free, &mut paths);
    }

    let favourite = (0..LAYOUTS.len()).rev().max_by_key(|&layout| votes[layout]).filter(|&layout| votes[layout] > 0);
    let layout = LAYOUTS[favourite.unwrap_or(usize::from(project.path("spec/lib").is_dir()))];
    let settle = |((source, path), spelled): ((&&str, Option<String>), Vec<String>)| {
        let linted = spelled.first().filter(|_| !layout.flat).map(|inside| format!("{}/{inside}", layout.folder));
        let numbered = (2..).map(|number| format!("spec/{}_{number}_spec.rb", stem(source)));
        let usual = places(source, layout).into_iter().take(1).chain([format!("spec/{}_spec.rb", stem(source))]);
        path.or_else(|| linted.into_iter().chain(usual).chain(numbered).find(|place| taken.insert(place.clone())))
            .unwrap_or_default()
    };
    sources.iter().zip(paths).zip(spelled).map(settle).collect()
}

/// Where a source's spec may be. A new one goes in the first place.
fn places(source: &str, layout: Layout) -> Vec<String> {
    let stem = stem(source);
    let stems = if let Some(inside) = stem.strip_prefix("lib/") {
        let flattened = inside.split_once('/').filter(|_| layout.flat).map(|(_, rest)| rest);
        vec![format!("{}/{}", layout.folder, flattened.unwrap_or(inside))]
    } else if let Some(name) = stem.strip_prefix("app/controllers/").and_then(|it| it.strip_suffix("_controller")) {
        let requests = ["", "_request", "_controller"].map(|suffix| format!("spec/requests/{name}{suffix}"));
        requests.into_iter().chain([format!("spec/controllers/{name}_controller")]).collect()
    } else {
        vec![format!("spec/{}", stem.strip_prefix("app/").unwrap_or(stem)), format!("spec/{stem}")]
    };
    stems.into_iter().map(|stem| stem + "_spec.rb").collect()
}

/// Gives each file that has no spec a free one that describes its class, one of its own name if there is a choice.
fn find_by_class(
    project: &Project,
    sources: &[&str],
    classes: &[String],
    free: &BTreeSet<String>,
    paths: &mut [Option<String>],
) {
    let described = |spec: &String| {
        let file = sources::parse(project, spec).ok()?;
        let top = existing::items(&file).into_iter().find(|item| item.role == Role::Group)?;
        Some((spec.clone(), top.class.or(top.text)?))
    };
    let mut specs: Vec<(String, String)> = free.par_iter().filter_map(described).collect();
    for by_name in [true, false] {
        for (file, path) in paths.iter_mut().enumerate().filter(|(_, path)| path.is_none()) {
            let name = format!("/{}_spec.rb", stem(sources[file]).rsplit('/').next().unwrap_or_default());
            let fits =
                |(spec, class): &(String, String)| *class == classes[file] && (!by_name || spec.ends_with(&name));
            *path = specs.iter().position(fits).map(|position| specs.remove(position).0);
        }
    }
}

fn stem(source: &str) -> &str {
    source.strip_suffix(".rb").unwrap_or(source).trim_start_matches('/')
}
