//! One source file's findings on their way to a spec.

use super::layout::{Layout, Requirements};
use crate::code::{Expr, Style};
use crate::diagnostic::Diagnostic;
use crate::metadata;
use crate::probe::{Facts, Value};
use crate::project::Project;
use crate::ruby::{Index, MethodId};
use crate::search::{COLLABORATOR, Fact, Finding, Obstacle, is_telling};
use crate::settle::{self, Origin};
use crate::spec::{Example, Group, Head, Spec, print, shadows, tidy};
use crate::survey::Record;
use std::collections::BTreeSet;

pub struct Draft<'a> {
    pub record: &'a Record,
    /// The spec's path.
    pub path: String,
    pub methods: Vec<(MethodId, &'a metadata::Method)>,
    /// One for each of `methods`.
    pub findings: Vec<Finding>,
    /// This run writes its spec. Any other draft is only searched beside those.
    pub is_due: bool,
    /// No run has done its file.
    pub is_new: bool,
    /// No method of its file is left out.
    pub is_whole: bool,
    /// Its file leans on others that it does not require, so its spec must.
    pub requirements: Requirements,
    /// Findings and witnesses that shape the words and the set-up of their siblings, but are not written.
    pub foils: BTreeSet<(usize, usize)>,
    /// The lines of our examples that are to be replaced. Once the spec is fitted, those that were.
    pub outdated: Vec<u32>,
    /// How many examples its spec gained.
    pub added: usize,
    /// With an error, nothing is written. With a warning too, the next run takes the file up again.
    pub errors: Vec<Diagnostic>,
}

/// An example that did not pass.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Failure {
    pub origin: Origin,
    /// The attributes that were not as it expects them.
    pub misread: Vec<String>,
    /// What went wrong, in words that follow "as".
    pub reason: String,
}

pub struct Writer<'a> {
    pub project: &'a Project,
    pub index: &'a Index,
    pub layout: &'a Layout<'a>,
    pub facts: &'a Facts,
    pub style: Style,
    pending: bool,
    one_group: bool,
}

impl<'a> Draft<'a> {
    pub fn new(record: &'a Record, methods: Vec<(MethodId, &'a metadata::Method)>, path: String) -> Self {
        Self {
            record,
            path,
            methods,
            findings: Vec::new(),
            is_due: true,
            is_new: true,
            is_whole: true,
            requirements: Requirements::default(),
            foils: BTreeSet::new(),
            outdated: Vec::new(),
            added: 0,
            errors: Vec::new(),
        }
    }

    /// Takes out the facts whose examples failed. A witness goes whole if its first example does.
    /// An object first loses only the readings that differed.
    /// A change to a collaborator first loses only its start: the `let` that builds the receiver may come after that.
    pub fn retract(&mut self, mut failures: Vec<Failure>) {
        failures.sort_unstable_by(|a, b| b.cmp(a));
        failures.dedup_by_key(|failure| failure.origin);
        for Failure { origin: (finding, witness, fact), misread, reason } in failures {
            let facts = &mut self.findings[finding].witnesses[witness].facts;
            if let Some(Fact::Returns(value) | Fact::Changes { to: value, .. }) = facts.get_mut(fact)
                && let Some(rest) = Some(value.without_readings(&misread)).filter(|it| it != value && is_telling(it))
            {
                *value = rest;
                continue;
            }
            match facts.get_mut(fact) {
                Some(Fact::Changes { on, from, .. }) if on.starts_with(COLLABORATOR) && *from != Value::Unknown => {
                    *from = Value::Unknown
                }
                _ if fact == 0 => facts.clear(),
                _ => drop(facts.remove(fact)),
            }
            let finding = &mut self.findings[finding];
            if finding.witnesses.iter().all(|witness| witness.facts.is_empty()) {
                finding.obstacle = Obstacle::Unchecked(reason);
            }
        }
    }

    /// Nothing of it will be written.
    pub fn give_up(&mut self, error: Diagnostic) {
        self.findings.iter_mut().for_each(|finding| finding.witnesses.clear());
        self.outdated.clear();
        self.errors.push(error);
    }
}

impl<'a> Writer<'a> {
    pub fn new(project: &'a Project, index: &'a Index, layout: &'a Layout, facts: &'a Facts, pending: bool) -> Self {
        Self {
            project,
            index,
            layout,
            facts,
            style: crate::house::style(project),
            pending,
            one_group: crate::linter::demands(project).one_group,
        }
    }

    /// `None` if it would have no example.
    pub fn spec(&self, draft: &Draft) -> Option<(Spec, Vec<Origin>)> {
        self.spec_of(draft, |_| true)
    }

    /// As `spec`, with the examples of some findings only.
    pub fn spec_of(&self, draft: &Draft, is_wanted: impl Fn(usize) -> bool) -> Option<(Spec, Vec<Origin>)> {
        let findings: Vec<_> =
            draft.findings.iter().zip(&draft.methods).map(|(finding, (_, metadata))| (finding, *metadata)).collect();
        let settle::Settled { mut groups, mut origins } =
            settle::groups(self.index, &self.project.rules, &findings, self.pending);
        let is_written =
            |(finding, witness, _): &Origin| is_wanted(*finding) && !draft.foils.contains(&(*finding, *witness));
        let stays = origins.iter().zip(tidy::repeats(&groups)).map(|(origin, repeats)| is_written(origin) && !repeats);
        let stays: Vec<bool> = stays.collect();
        keep_examples(&mut groups, &mut stays.iter().copied());
        origins = origins.into_iter().zip(stays).filter_map(|(origin, stays)| stays.then_some(origin)).collect();
        groups.iter_mut().for_each(tidy::join_arounds);
        groups.iter_mut().for_each(shadows::lift);
        let mut spec = self.layout.spec(groups, draft.record.file.id, &draft.path, self.facts, &draft.requirements);
        spec.groups.iter_mut().for_each(|top| self.name_top_level(top, draft));
        self.facts
            .rails
            .iter()
            .for_each(|application| crate::rails::dress(application, &mut spec, &draft.path, &self.style));
        if let Some(scratch) = &self.facts.scratch {
            super::support::connect(scratch, &mut spec, draft.requirements.database, &self.style);
        }
        // A group's `type:` would pass to those inside it.
        let (class, is_plain) = (&draft.record.file.class_name, |top: &Group| matches!(top.head, Head::Top(_, None)));
        let is_named = class != "Object"
            && (self.facts.constants.contains(class) || self.facts.classes.iter().any(|known| known.name == *class))
            || spec.groups.iter().any(|top| top.head == Head::Top(Expr::constant(class), None));
        spec.main_class = (self.one_group && is_named && spec.groups.iter().all(is_plain)).then(|| class.clone());
        (!spec.groups.is_empty() && !draft.errors.iter().any(Diagnostic::is_error)).then_some((spec, origins))
    }

    /// Ruby puts a method of the top level in `Object`, but nobody thinks of it as being there.
    fn name_top_level(&self, top: &mut Group, draft: &Draft) {
        let methods = draft.methods.iter().map(|(id, _)| &self.index.methods[*id]);
        if top.head == Head::Top(Expr::constant("Object"), None)
            && methods.filter(|method| method.owner == "Object").all(|method| method.nesting.is_empty())
            && !print::group(top, 0, &self.style).iter().any(|line| line.contains("described_class"))
        {
            let title = format!("the top-level methods of {}", draft.record.file.source_file);
            top.head = Head::Top(Expr::str(&title), None);
        }
    }
}

/// `stays` answers for each example that has a body, in the order of the text. A group that is left empty goes.
fn keep_examples(groups: &mut Vec<Group>, stays: &mut dyn Iterator<Item = bool>) {
    groups.retain_mut(|group| {
        group.examples.retain(|example| match example {
            Example::It { body, .. } if !body.is_empty() => stays.next().unwrap_or(true),
            _ => true,
        });
        keep_examples(&mut group.groups, stays);
        !group.examples.is_empty() || !group.groups.is_empty()
    });
}
