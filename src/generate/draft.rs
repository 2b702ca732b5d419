//! One source file's findings on their way to a spec.

use super::layout::Layout;
use crate::code::Style;
use crate::metadata;
use crate::probe::Facts;
use crate::project::Project;
use crate::ruby::{Index, MethodId};
use crate::search::Finding;
use crate::settle::{self, Origin};
use crate::spec::Spec;
use crate::survey::Record;

pub struct Draft<'a> {
    pub record: &'a Record,
    pub methods: Vec<(MethodId, &'a metadata::Method)>,
    /// One for each of `methods`.
    pub findings: Vec<Finding>,
    /// Its file leans on others that it does not require, so its spec must.
    pub requires_everything: bool,
}

pub struct Writer<'a> {
    pub project: &'a Project,
    pub index: &'a Index,
    pub layout: &'a Layout<'a>,
    pub facts: &'a Facts,
    pub style: Style,
    pub pending: bool,
}

impl<'a> Draft<'a> {
    pub fn new(record: &'a Record, methods: Vec<(MethodId, &'a metadata::Method)>) -> Self {
        Self { record, methods, findings: Vec::new(), requires_everything: false }
    }

    pub fn path(&self) -> String {
        self.record.metadata.spec_path.clone().unwrap_or_else(|| self.record.file.spec_path.clone())
    }

    /// Takes out the facts whose examples failed. A witness goes whole if its first example does.
    pub fn retract(&mut self, mut origins: Vec<Origin>) {
        origins.sort_unstable_by(|a, b| b.cmp(a));
        origins.dedup();
        for (finding, witness, fact) in origins {
            let facts = &mut self.findings[finding].witnesses[witness].facts;
            if fact == 0 { facts.clear() } else { drop(facts.remove(fact)) }
        }
    }
}

impl Writer<'_> {
    /// `None` if it would have no example.
    pub fn spec(&self, draft: &Draft) -> Option<(Spec, Vec<Origin>)> {
        let findings: Vec<_> =
            draft.findings.iter().zip(&draft.methods).map(|(finding, (_, metadata))| (finding, *metadata)).collect();
        let settled = settle::groups(self.index, &self.project.rules, &findings, self.pending);
        let spec = self.layout.spec(
            settled.groups,
            draft.record.file.id,
            &draft.path(),
            self.facts,
            draft.requires_everything,
        );
        (!spec.groups.is_empty()).then_some((spec, settled.origins))
    }
}
