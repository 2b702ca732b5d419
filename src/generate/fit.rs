//! A draft's final text: shared, fitted into the spec that is there, and run once more.

use super::draft::{Draft, Writer};
use super::output::{Change, Output};
use crate::diagnostic::Diagnostic;
use crate::probe::{Pool, Session, SuiteReport, SuiteRun};
use crate::spec::{Group, Spec, merge, print, share};
use std::collections::BTreeSet;

/// One way to write a draft.
struct Attempt {
    change: Change,
    added: usize,
    replaced: Vec<u32>,
    is_checked: bool,
}

/// With no checker, nothing is run.
pub fn all(drafts: &mut [Draft], writer: &Writer, output: &Output, checker: Option<&Pool>) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut waiting: Vec<&mut Draft> = drafts.iter_mut().collect();
    // Where two sources have one spec, the second must see what the first added.
    while !waiting.is_empty() {
        let mut paths = BTreeSet::new();
        let round: Vec<&mut Draft> = waiting.extract_if(.., |draft| paths.insert(draft.path.clone())).collect();
        let fit = |draft: &mut Draft, session: Option<&mut Session>| {
            let earlier = changes.iter().rfind(|change| change.path == draft.path).map(|change| change.after.clone());
            let before = earlier.or_else(|| output.read(&draft.path));
            let written = output.lock.files.get(&draft.record.file.source_file).map(|entry| entry.written.clone());
            let chosen = attempts(draft, writer, before, &written.unwrap_or_default())
                .and_then(|attempts| first_green(attempts, session));
            settle(draft, chosen)
        };
        let made = match checker {
            Some(checker) => checker.each(round, |draft, session| fit(draft, Some(session))),
            None => round.into_iter().map(|draft| fit(draft, None)).collect(),
        };
        changes.extend(made.into_iter().flatten());
    }
    changes
}

fn settle(draft: &mut Draft, chosen: Result<Option<Attempt>, Diagnostic>) -> Option<Change> {
    draft.outdated.clear();
    let attempt = chosen.map_err(|error| draft.give_up(error)).ok()??;
    (draft.added, draft.outdated) = (attempt.added, attempt.replaced);
    Some(attempt.change)
}

/// The best first. None if the spec has all that the draft offers.
fn attempts(
    draft: &Draft,
    writer: &Writer,
    before: Option<Vec<u8>>,
    written: &BTreeSet<String>,
) -> Result<Vec<Attempt>, Diagnostic> {
    let Some((plain, origins)) = writer.spec(draft) else { return Ok(Vec::new()) };
    let mut shared = plain.clone();
    // Sharing calls for one more run of the spec, which in Rails takes too long.
    if writer.facts.rails.is_none() {
        share::share(&mut shared, &writer.style);
    }
    let change = |after: Vec<u8>, written| Change {
        path: draft.path.clone(),
        before: before.clone(),
        after,
        source_file: draft.record.file.source_file.clone(),
        written,
        origins: origins.clone(),
    };
    let Some(existing) = &before else {
        let whole = |spec: &Spec| {
            let bytes = print::spec(spec, &writer.style).into_bytes();
            let written = merge::written(&draft.path, &bytes)?;
            let (added, is_checked) = (examples(&plain.groups), *spec == plain);
            Ok(Attempt { change: change(bytes, written), added, replaced: Vec::new(), is_checked })
        };
        return [&shared, &plain].into_iter().map(whole).collect();
    };
    let mut attempts = Vec::new();
    for apart in [false, true] {
        let options = merge::Options { style: &writer.style, written, outdated: &draft.outdated, apart };
        let merged = merge::merge(&draft.path, existing, &shared, options)?;
        let replaced = draft.outdated.iter().copied().filter(|line| !merged.kept.contains(line)).collect();
        if merged.bytes != *existing {
            let change = change(merged.bytes, merged.written);
            attempts.push(Attempt { change, added: merged.added, replaced, is_checked: false });
        }
    }
    Ok(attempts)
}

fn examples(groups: &[Group]) -> usize {
    groups.iter().map(|group| group.examples.len() + examples(&group.groups)).sum()
}

fn first_green(attempts: Vec<Attempt>, session: Option<&mut Session>) -> Result<Option<Attempt>, Diagnostic> {
    let (Some(session), Some(first)) = (session, attempts.first()) else { return Ok(attempts.into_iter().next()) };
    let path = first.change.path.clone();
    let mut run = |text: &[u8]| session.suite(&SuiteRun::of(&path, &String::from_utf8_lossy(text)));
    let left_alone = |why: &str| Diagnostic::error(format!("the spec was left as it is, since {why}")).in_file(&path);
    let baseline = match &first.change.before {
        Some(before) => run(before).ok_or_else(|| left_alone("RSpec does not finish it").help("run it to see why"))?,
        None => SuiteReport::default(),
    };
    if let Some((_, line, error)) = baseline.broken.first() {
        return Err(left_alone(&format!("it does not load: {error}")).on_line(*line).help("fix that and run again"));
    }
    let mut is_green =
        |it: &Attempt| it.is_checked || run(&it.change.after).is_some_and(|now| is_no_worse(&now, &baseline));
    attempts.into_iter().find(|attempt| is_green(attempt)).map(Some).ok_or_else(|| {
        left_alone("the new examples do not pass beside those in it")
            .help("look for state that its examples leave behind, or set `spec_path` in the metadata to another file")
    })
}

fn is_no_worse(now: &SuiteReport, before: &SuiteReport) -> bool {
    let troubled = |report: &SuiteReport| -> Vec<String> {
        let examples = report.examples.iter().filter(|it| it.fault.is_some() || !it.effects.is_empty());
        examples.map(|example| example.text.clone()).collect()
    };
    let unfinished = |report: &SuiteReport| report.declared.saturating_sub(report.examples.len());
    let (trouble, known) = (troubled(now), troubled(before));
    now.broken.is_empty()
        && now.denied <= before.denied
        && unfinished(now) <= unfinished(before)
        && trouble.len() <= known.len()
        && trouble.iter().all(|text| known.contains(text))
}
