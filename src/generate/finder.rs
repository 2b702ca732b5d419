//! Gives drafts their findings. In Rails, the plain Ruby among them is searched by itself, and as a library is.

use super::draft::Draft;
use crate::diagnostic::Diagnostic;
use crate::goals::Goals;
use crate::probe::{Facts, Pool};
use crate::rails::Plain;
use crate::ruby::Index;
use crate::rules::Rules;
use crate::search::{self, Finding, Knowledge, Obstacle, Settings, Text};
use std::cell::OnceCell;

pub struct Finder<'a> {
    index: &'a Index,
    goals: &'a Goals,
    rules: &'a Rules,
    texts: &'a [Text],
    facts: &'a Facts,
    plain: Option<&'a Plain>,
    /// Of the whole project, and of its plain part.
    knowledge: [OnceCell<Knowledge<'a>>; 2],
}

impl<'a> Finder<'a> {
    pub fn new(
        index: &'a Index,
        goals: &'a Goals,
        rules: &'a Rules,
        texts: &'a [Text],
        facts: &'a Facts,
        plain: Option<&'a Plain>,
    ) -> Self {
        Self { index, goals, rules, texts, facts, plain, knowledge: Default::default() }
    }

    pub fn search(&self, drafts: &mut [Draft], pool: &Pool, settings: &Settings) {
        let is_plain = |draft: &&mut Draft| {
            let mut files = draft.methods.iter().map(|(id, _)| self.index.methods[*id].file);
            self.plain.is_some_and(|plain| files.all(|file| plain.files.contains(&file)))
        };
        let (plain, others): (Vec<&mut Draft>, _) = drafts.iter_mut().partition(is_plain);
        for (drafts, part) in [(others, None), (plain, self.plain)] {
            let methods: Vec<_> = drafts.iter().flat_map(|draft| draft.methods.clone()).collect();
            if methods.is_empty() {
                continue;
            }
            let facts = part.map_or(self.facts, |plain| &plain.facts);
            let knowledge = self.knowledge[usize::from(part.is_some())]
                .get_or_init(|| Knowledge::new(self.index, self.goals, facts, self.rules, self.texts));
            let mut findings = search::findings(&methods, knowledge, pool, settings);
            if let Some(application) = self.facts.rails.as_ref().filter(|_| part.is_some()) {
                let witnesses = findings.iter_mut().flat_map(|finding| &mut finding.witnesses);
                witnesses.for_each(|witness| search::finish(application, witness));
            }
            let mut findings = findings.into_iter();
            for draft in drafts {
                draft.findings = findings.by_ref().take(draft.methods.len()).collect();
                draft.errors.extend(draft.findings.iter().filter_map(|finding| self.fault_in(finding)));
            }
        }
    }

    fn fault_in(&self, finding: &Finding) -> Option<Diagnostic> {
        let Obstacle::Fault(_) = finding.obstacle else { return None };
        let method = &self.index.methods[finding.method];
        let warning = Diagnostic::warning(format!("{} has no examples, as {}", method.full_label(), finding.obstacle));
        let help = "the other methods were done; try another `--seed`, and report this with the method's source";
        Some(warning.in_file(&self.index.files[method.file].path).on_line(method.line).help(help))
    }
}
