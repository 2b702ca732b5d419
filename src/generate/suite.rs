//! The specs that a project already has, and what they reach.

use super::draft::Draft;
use super::{Change, Options};
use crate::diagnostic::Diagnostic;
use crate::discover;
use crate::goals::{GoalId, Goals, Role};
use crate::lock::Lock;
use crate::probe::{ExampleReport, Pool, SuiteReport, SuiteRun};
use crate::project::Project;
use crate::ruby::Index;
use crate::search::{Finding, Purpose, Text};
use crate::spec::merge::Authorship;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A Ruby file under `spec`, or a spec elsewhere.
pub struct SpecFile {
    pub path: String,
    pub text: String,
    authorship: Authorship,
}

/// Each spec with its report, which is absent if RSpec died.
#[derive(Default)]
pub struct Suite(pub Vec<(SpecFile, Option<SuiteReport>)>);

impl SpecFile {
    pub fn new(path: &str, bytes: &[u8]) -> Self {
        Self { path: path.into(), text: String::from_utf8_lossy(bytes).into(), authorship: Authorship::default() }
    }

    /// Whether it is a spec, and a person wrote some of it.
    pub(super) fn is_personal(&self) -> bool {
        self.path.ends_with("_spec.rb") && !self.authorship.is_all_ours
    }

    pub(super) fn requires(&self, feature: &str) -> bool {
        let required = self.text.lines().filter_map(|line| line.strip_prefix("require "));
        required.map(|rest| rest.trim().trim_matches(['\'', '"'])).any(|it| it == feature)
    }

    pub(super) fn all(project: &Project, lock: &Lock) -> Vec<Self> {
        let written: BTreeSet<String> = lock.files.values().flat_map(|entry| entry.written.clone()).collect();
        let paths: BTreeSet<String> = discover::ruby_files(project, "spec").into_iter().collect();
        let read = |path: &String| {
            let bytes = std::fs::read(project.path(path)).ok()?;
            Some(Self { authorship: Authorship::of(&bytes, &written), ..Self::new(path, &bytes) })
        };
        paths.par_iter().filter_map(read).collect()
    }
}

/// The README, and what people wrote in specs. Ours are left out, so that a second run searches as the first did.
pub fn texts(project: &Project, specs: &[SpecFile]) -> Vec<Text> {
    let readme = ["README.md", "README.rdoc", "README"]
        .iter()
        .filter_map(|name| std::fs::read_to_string(project.path(name)).ok())
        .map(Text::Prose);
    let theirs = specs.iter().map(|spec| &spec.authorship.theirs);
    let ruby = theirs.clone().flat_map(|text| crate::spec::inline::blocks(text)).chain(theirs.cloned());
    readme.chain(ruby.map(Text::Ruby)).collect()
}

/// An example of ours speaks only for its own file, so a spec that is all ours matters only to that file.
pub fn relevant(mut specs: Vec<SpecFile>, work: &[Vec<Draft>]) -> Vec<SpecFile> {
    specs.retain(|spec| work.iter().flatten().any(|draft| draft.path == spec.path) || spec.is_personal());
    specs
}

impl Suite {
    /// Runs each spec by itself.
    pub fn run(tracer: &Pool, specs: Vec<SpecFile>) -> Self {
        let reports = tracer.each(&specs, |spec, session| session.suite(&SuiteRun::of(&spec.path, &spec.text)));
        Self(specs.into_iter().zip(reports).collect())
    }

    pub fn examples(&self) -> impl Iterator<Item = (&SpecFile, &ExampleReport)> {
        self.0.iter().flat_map(|(spec, report)| report.iter().flat_map(|it| &it.examples).map(move |it| (spec, it)))
    }

    /// The examples that fail by themselves, and not because the sandbox stopped them.
    pub fn failures(&self) -> impl Iterator<Item = (&SpecFile, &ExampleReport, &str)> {
        self.0.iter().filter_map(|(spec, report)| Some((spec, report.as_ref()?))).flat_map(|(spec, report)| {
            report.examples.iter().filter(|example| example.effects.is_empty()).filter_map(move |example| {
                let fault = example.fault.as_deref().filter(|fault| !(report.denied && fault.starts_with("Errno::")));
                Some((spec, example, fault?))
            })
        })
    }

    /// Leaves a draft only what no existing example reaches, and what takes the place of our outdated examples.
    pub(super) fn prune(&self, draft: &mut Draft, index: &Index, goals: &Goals, options: &Options) {
        let counts = |(spec, example): &(&SpecFile, &ExampleReport)| spec.path == draft.path || !is_ours(spec, example);
        let mut met: BTreeSet<GoalId> = self.examples().filter(counts).flat_map(|(_, it)| it.hits.goals()).collect();
        let is_own = |(spec, example): &(&SpecFile, &ExampleReport)| spec.path == draft.path && is_ours(spec, example);
        let own: Vec<&ExampleReport> = self.examples().filter(is_own).map(|(_, example)| example).collect();
        let is_outdated = |example: &ExampleReport| example.pending || options.update && example.fault.is_some();
        draft.outdated = own.iter().filter(|it| is_outdated(it)).filter_map(|it| it.lines.first()).copied().collect();

        let entered = met.clone();
        for (at, finding) in draft.findings.iter_mut().enumerate() {
            let (method, label) =
                (&index.methods[finding.method], format!("{} ", index.methods[finding.method].label()));
            let own: Vec<_> = own.iter().filter(|example| example.text.contains(&label)).collect();
            let is_entered = goals.entry(finding.method).map_or(!own.is_empty(), |entry| entered.contains(&entry));
            if !is_entered || own.iter().any(|example| is_outdated(example)) {
                continue;
            }
            let tells = |goal: &GoalId| {
                !matches!(goals.site(*goal).role, Role::Operand | Role::Block) || goals.site(*goal).file == method.file
            };
            let is_new: Vec<bool> = (finding.witnesses.iter())
                .map(|witness| witness.trace.goals().filter(tells).filter(|goal| met.insert(*goal)).count() > 0)
                .collect();
            // Where we wrote the siblings, the newcomer must be worded and placed as it would have been among them.
            let foils = leave_new(finding, &is_new, options.pending || !own.is_empty());
            draft.foils.extend(foils.into_iter().map(|witness| (at, witness)));
        }
    }

    pub(super) fn report_changed_behaviour(&self, draft: &mut Draft) {
        for (spec, example, fault) in self.failures().filter(|(spec, ..)| spec.path == draft.path) {
            let line = example.lines.first().copied().unwrap_or(1);
            let help = if is_ours(spec, example) {
                "if that is meant, `whenwith generate --update` replaces the example where it can; or edit it"
            } else {
                "if that is meant, edit the example; whenwith never rewrites yours"
            };
            let fault = fault.split_whitespace().collect::<Vec<_>>().join(" ");
            let changed = Diagnostic::error(format!("behaviour has changed: `{}` fails\n{fault}", example.text));
            draft.errors.extend(
                (!draft.outdated.contains(&line)).then(|| changed.in_file(&spec.path).on_line(line).help(help)),
            );
        }
    }

    /// What the specs reach with the changes made. A merge may leave a witness out, so its result is run.
    pub(super) fn met_after(&self, drafts: &[Draft], changes: &[Change], tracer: Option<&Pool>) -> BTreeSet<GoalId> {
        let merged = changes.iter().filter(|change| change.before.is_some());
        let merged: Vec<SpecFile> = merged.map(|change| SpecFile::new(&change.path, &change.after)).collect();
        let again = tracer.map(|tracer| Self::run(tracer, merged)).unwrap_or_default();
        let run = self.examples().chain(again.examples()).flat_map(|(_, example)| example.hits.goals());
        let created = changes.iter().filter(|change| change.before.is_none()).flat_map(|change| {
            let draft = drafts.iter().find(|draft| draft.record.file.source_file == change.source_file);
            let witnesses = draft.into_iter().flat_map(|draft| {
                change.origins.iter().map(|(finding, witness, _)| &draft.findings[*finding].witnesses[*witness])
            });
            witnesses.flat_map(|witness| witness.trace.goals())
        });
        run.chain(created).collect()
    }
}

fn is_ours(spec: &SpecFile, example: &ExampleReport) -> bool {
    example.lines.first().is_some_and(|line| spec.authorship.has_our_example_at(*line))
}

/// Drops the witnesses that are not new, or keeps them as foils and gives their positions.
fn leave_new(finding: &mut Finding, is_new: &[bool], keeps_foils: bool) -> Vec<usize> {
    let new: Vec<_> = finding.witnesses.iter().zip(is_new).filter(|(_, is_new)| **is_new).collect();
    // A context outside the outline is named by how it differs from another.
    let needs_foil = matches!(new[..], [(only, _)] if !matches!(only.purpose, Purpose::Context(_)));
    if keeps_foils || needs_foil {
        return (0..is_new.len()).filter(|at| !is_new[*at]).collect();
    }
    let mut is_new = is_new.iter();
    finding.witnesses.retain(|_| is_new.next() == Some(&true));
    Vec::new()
}
