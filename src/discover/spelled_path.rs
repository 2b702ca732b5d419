//! Spec paths that spell a class, as rubocop-rspec wants them.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::english;
use crate::ruby::Index;

/// RuboCop's own two steps from `HTTPCrate` to `http_crate`.
static WORD_STARTS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    ["([^A-Z/])([A-Z]+)", r"([A-Z])([A-Z][^A-Z\d/]+)"].map(|it| Regex::new(it).expect("a valid pattern"))
});

/// By file, paths from the folder of specs. There are none unless the file is in `lib` and its own path will not do.
/// A new spec takes the first. The others are for its other classes, one of which may once have been the main one.
pub fn all(index: &Index, classes: &[String]) -> Vec<Vec<String>> {
    let features: Vec<_> = index.files.iter().map(|file| file.path.strip_prefix("lib/")?.strip_suffix(".rb")).collect();
    let mains: Vec<String> = classes.iter().map(|class| spelled(class)).collect();
    let mut claims: HashMap<&str, usize> = HashMap::new();
    let claimed = features.iter().flatten().copied().chain(mains.iter().map(String::as_str));
    claimed.for_each(|name| *claims.entry(name).or_default() += 1);

    let paths = |id: usize| {
        let (feature, main) = (features[id]?, mains[id].as_str());
        let file = feature.rsplit('/').next().unwrap_or(feature);
        let fits = feature.rfind(main).is_some_and(|at| !feature[at + main.len()..].contains('/'));
        if fits && !file.contains(['-', ' ']) || main == "object" {
            return None;
        }
        let path =
            |class: String| match claims.get(class.as_str()).is_some_and(|count| *count > usize::from(class == main)) {
                true => format!("{class}_{}_spec.rb", english::snake_case(file)),
                false => format!("{class}_spec.rb"),
            };
        let others = index.methods_in(id).iter().map(|method| spelled(&index.methods[*method].owner));
        Some([main.to_owned()].into_iter().chain(others).map(path).collect())
    };
    (0..features.len()).map(|id| paths(id).unwrap_or_default()).collect()
}

fn spelled(class: &str) -> String {
    let split = |path: String, start: &Regex| start.replace_all(&path, "${1}_$2").into();
    WORD_STARTS.iter().fold(class.replace("::", "/"), split).to_lowercase()
}
