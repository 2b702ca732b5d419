//! What has changed, according to the user's own `git`.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use super::Selection;
use super::changes::Versions;
use crate::diagnostic::Diagnostic;
use crate::project::Project;

const USUAL_BASES: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/// Paths start from the project's root, which need not be the repository's.
#[derive(Default)]
pub struct History {
    pub changed: BTreeMap<String, Changed>,
    pub deleted: Vec<String>,
}

#[derive(Default)]
pub struct Changed {
    pub renamed_from: Option<String>,
    old_blob: Option<String>,
    /// Set where the change is the staged one, which the working tree may be ahead of.
    staged_blob: Option<String>,
}

impl Changed {
    pub fn is_added(&self) -> bool {
        self.old_blob.is_none()
    }

    pub fn versions(&self, project: &Project) -> Result<Versions, Diagnostic> {
        let read = |blob: &Option<String>| blob.as_ref().map(|id| git(project, &["cat-file", "blob", id])).transpose();
        Ok(Versions { old: read(&self.old_blob)?.unwrap_or_default(), staged: read(&self.staged_blob)? })
    }
}

impl History {
    /// Nothing, unless the selection asks for changes.
    pub fn of(project: &Project, selection: &Selection) -> Result<Option<Self>, Diagnostic> {
        if !selection.staged && selection.branch.is_none() {
            return Ok(None);
        }
        git(project, &["rev-parse", "--git-dir"]).map_err(|error| {
            error.help("`--branch` and `--staged` need git and a repository; without them, name the files")
        })?;
        let Some(base) = &selection.branch else { return Self::diff(project, "--cached").map(Some) };
        let mut history = match fork_point(project, base.as_deref())? {
            Some(commit) => Self::diff(project, &commit)?,
            None => Self::diff(project, "--cached")?,
        };
        history.changed.values_mut().for_each(|change| change.staged_blob = None);
        for untracked in fields(&git(project, &["ls-files", "-z", "--others", "--exclude-standard"])?) {
            history.changed.entry(untracked).or_default();
        }
        Ok(Some(history))
    }

    fn diff(project: &Project, against: &str) -> Result<Self, Diagnostic> {
        let output =
            git(project, &["diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--relative", against, "--"])?;
        let mut history = Self::default();
        let mut fields = fields(&output);
        // Each record is `:mode mode blob blob status`, then a path, or two for a rename.
        while let (Some(record), Some(path)) = (fields.next(), fields.next()) {
            let [_, _, old, new, status] = record.split(' ').collect::<Vec<_>>()[..] else { continue };
            let blob = |id: &str| id.bytes().any(|digit| digit != b'0').then(|| id.to_owned());
            let change = Changed { renamed_from: None, old_blob: blob(old), staged_blob: blob(new) };
            match status.as_bytes() {
                b"D" => history.deleted.push(path),
                // A file in conflict has no one version to compare.
                b"U" => {}
                [b'R', ..] => {
                    history.changed.extend(fields.next().zip(Some(Changed { renamed_from: Some(path), ..change })))
                }
                _ => drop(history.changed.insert(path, change)),
            }
        }
        Ok(history)
    }
}

/// The commit at which this branch left its base. A repository with no commits has none.
fn fork_point(project: &Project, base: Option<&str>) -> Result<Option<String>, Diagnostic> {
    let commit = |name: &str| {
        line(project, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    };
    let tip = match base {
        Some(name) => commit(name).ok_or_else(|| {
            Diagnostic::error(format!("git knows no branch or commit `{name}`"))
                .help("fetch it or name another base; paths go before `--branch`")
        })?,
        None if commit("HEAD").is_none() => return Ok(None),
        None => USUAL_BASES.into_iter().find_map(commit).ok_or_else(|| {
            Diagnostic::error("there is no `main` or `master` to compare with").help("name the base: `--branch BASE`")
        })?,
    };
    line(project, &["merge-base", &tip, "HEAD"]).map(Some).ok_or_else(|| {
        Diagnostic::error("this branch and its base share no commit")
            .help("in a shallow clone, run `git fetch --unshallow`")
    })
}

fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    output.split(|byte| *byte == 0).filter(|it| !it.is_empty()).map(|it| String::from_utf8_lossy(it).into_owned())
}

fn line(project: &Project, arguments: &[&str]) -> Option<String> {
    Some(String::from_utf8_lossy(&git(project, arguments).ok()?).trim().to_owned())
}

fn git(project: &Project, arguments: &[&str]) -> Result<Vec<u8>, Diagnostic> {
    let output = Command::new("git").args(arguments).current_dir(&project.root).stdin(Stdio::null()).output();
    let output = output.map_err(|error| Diagnostic::error(format!("cannot run git: {error}")).help("install git"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ");
    Err(Diagnostic::error(format!("git: {complaint}"))
        .in_file(project.root.to_string_lossy())
        .help("check the repository with `git status`"))
}
