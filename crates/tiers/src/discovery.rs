use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs, io};

use crate::{Module, Tier};

/// A search for modules under a base folder.
///
/// Links are followed, and depth is counted on the path as seen from the base. Names that start with a dot are
/// ignored. A base folder that does not exist holds no modules.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let base = folder.path();
/// std::fs::create_dir(base.join("team"))?;
/// std::fs::write(base.join("team/billing.yml"), "")?;
///
/// let found = tiers::Discovery::new(base, &["yml", "yaml"]).run()?;
/// assert_eq!(found[0].module.name(), "team/billing.yml");
/// assert_eq!(found[0].module.tier().number(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Discovery {
    base: PathBuf,
    extensions: Vec<String>,
    mounts: Vec<(PathBuf, PathBuf)>,
}

/// A file that [`Discovery`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// Its name and tier.
    pub module: Module,
    /// Where to read it. Links are not resolved.
    pub path: PathBuf,
}

impl Discovery {
    /// Looks for files with one of these extensions, given without the dot and matched in any case.
    pub fn new(base: impl Into<PathBuf>, extensions: &[&str]) -> Self {
        Self { base: base.into(), extensions: extensions.iter().map(|&e| e.to_owned()).collect(), mounts: Vec::new() }
    }

    /// Treats `source` as if it were linked in at `at`, a path relative to the base.
    #[must_use]
    pub fn mount(mut self, at: impl Into<PathBuf>, source: impl Into<PathBuf>) -> Self {
        self.mounts.push((at.into(), source.into()));
        self
    }

    /// The modules, by tier and then by name. A file reached twice is listed once, at its shallowest tier.
    pub fn run(&self) -> Result<Vec<Found>, DiscoveryError> {
        let mut files = Vec::new();
        match fs::symlink_metadata(&self.base) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            _ if self.base.is_file() => return Err(unreadable(&self.base)(io::ErrorKind::NotADirectory.into())),
            _ => self.visit(&self.base, Path::new(""), &mut Vec::new(), &mut files)?,
        }
        for (at, source) in &self.mounts {
            let inside = at.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            if !inside {
                return Err(DiscoveryError::MountOutside(at.clone()));
            }
            self.visit(source, at, &mut Vec::new(), &mut files)?;
        }
        files.sort_by(|(a, _), (b, _)| (&a.module, &a.path).cmp(&(&b.module, &b.path)));
        if let Some(pair) = files.windows(2).find(|pair| pair[0].0.module == pair[1].0.module && pair[0].1 != pair[1].1)
        {
            return Err(DiscoveryError::SameName(pair[0].0.path.clone(), pair[1].0.path.clone()));
        }
        let mut seen = HashSet::new();
        Ok(files.into_iter().filter_map(|(found, real)| seen.insert(real).then_some(found)).collect())
    }

    fn visit(
        &self,
        path: &Path,
        seen_as: &Path,
        ancestors: &mut Vec<PathBuf>,
        files: &mut Vec<(Found, PathBuf)>,
    ) -> Result<(), DiscoveryError> {
        let real = fs::canonicalize(path).map_err(|error| unresolved(path, error))?;
        if !real.is_dir() {
            if real.is_file() && self.wants(seen_as) {
                files.push((Found { module: module_at(seen_as), path: path.to_owned() }, real));
            }
            return Ok(());
        }
        if ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) && path.is_symlink() {
            return Err(DiscoveryError::Loop(path.to_owned()));
        }
        let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = entries.map_err(unreadable(path))?;
        names.sort();
        ancestors.push(real);
        for name in names.iter().filter(|name| !name.as_encoded_bytes().starts_with(b".")) {
            self.visit(&path.join(name), &seen_as.join(name), ancestors, files)?;
        }
        ancestors.pop();
        Ok(())
    }

    fn wants(&self, file: &Path) -> bool {
        file.extension().is_some_and(|found| self.extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
    }
}

fn module_at(seen_as: &Path) -> Module {
    let parts: Vec<_> = seen_as.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy()).collect();
    Module::new(parts.join("/"), Tier::of(seen_as))
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> DiscoveryError {
    move |error| DiscoveryError::Unreadable(path.to_owned(), error)
}

fn unresolved(path: &Path, error: io::Error) -> DiscoveryError {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match (fs::read_link(path), error.kind()) {
        (Ok(target), NotFound | NotADirectory) => DiscoveryError::Dangling { link: path.to_owned(), target },
        // The error kind for a cycle of links has no stable name to match on.
        (Ok(_), kind) if kind != PermissionDenied => DiscoveryError::Loop(path.to_owned()),
        _ => unreadable(path)(error),
    }
}

/// Why [`Discovery::run`] stopped.
#[derive(Debug)]
#[non_exhaustive]
pub enum DiscoveryError {
    /// A link leads to itself, or to a folder that contains it.
    Loop(PathBuf),
    /// A link leads nowhere.
    Dangling {
        /// The link itself.
        link: PathBuf,
        /// What it points to.
        target: PathBuf,
    },
    /// A mount point is absolute or contains `..`.
    MountOutside(PathBuf),
    /// Mounts put these two different files at one path.
    SameName(PathBuf, PathBuf),
    /// A file or folder could not be read.
    Unreadable(PathBuf, io::Error),
}

impl fmt::Display for DiscoveryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, path, help) = match self {
            Self::Loop(link) => ("this link makes a loop".to_owned(), link, "remove it, or point it elsewhere"),
            Self::Dangling { link, target } => {
                let what = format!("this link points to `{}`, which does not exist", target.display());
                (what, link, "remove it, or point it at something that exists")
            }
            Self::MountOutside(at) => {
                ("this mount point is outside the base folder".to_owned(), at, "use a relative path without `..`")
            }
            Self::SameName(first, second) => {
                let what = format!("this file is mounted in the same place as `{}`", first.display());
                (what, second, "mount it somewhere else")
            }
            Self::Unreadable(path, error) => {
                (format!("cannot read: {error}"), path, "check the path and who may read it")
            }
        };
        write!(f, "{what}\n  --> {}\nhelp: {help}", path.display())
    }
}

impl std::error::Error for DiscoveryError {}
