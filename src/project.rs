//! The Ruby project that a command works on.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::config::Config;
use crate::diagnostic::Diagnostics;
use crate::rules::Rules;

/// Stages name a file by its path from `root`, as a string.
#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute, and free of symbolic links.
    pub root: PathBuf,
    pub config: Config,
    pub rules: Arc<Rules>,
}

impl Project {
    pub fn open(root: PathBuf) -> Result<Self, Diagnostics> {
        Ok(Self { config: Config::load(&root)?, rules: Arc::new(Rules::load(&root)?), root })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// The folder of the metadata files.
    pub fn metadata_folder(&self) -> String {
        let folder = Path::new(&self.config.metadata_path).join("rspec_metadata");
        self.name_of(&folder).unwrap_or_else(|| folder.display().to_string())
    }

    /// The name of `path` in this project, unless it lies outside. The root's name is empty.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let mut absolute = PathBuf::new();
        for component in self.root.join(path).components() {
            match component {
                Component::ParentDir => drop(absolute.pop()),
                other => absolute.push(other),
            }
        }
        if !absolute.starts_with(&self.root) {
            absolute = absolute.canonicalize().ok()?;
        }
        absolute.strip_prefix(&self.root).ok()?.to_str().map(str::to_owned)
    }
}
