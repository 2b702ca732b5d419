//! Which methods a run describes, and which files the lock lets it skip.

use super::Options;
use super::draft::Draft;
use crate::diagnostic::{Diagnostic, nearest};
use crate::discover::Change;
use crate::lock::Lock;
use crate::metadata::{Metadata, Method};
use crate::project::Project;
use crate::ruby::{Index, MethodId};
use crate::survey::Record;
use crate::{analyze, digest, rails};

/// One for each file that has a method to describe, in the order of their paths.
pub fn drafts<'a>(
    project: &Project,
    index: &Index,
    records: &[&'a Record],
    lock: &Lock,
    options: &'a Options,
) -> Result<Vec<Draft<'a>>, Diagnostic> {
    options.only.iter().try_for_each(|label| known(label, index, records))?;
    let draft = |record: &&'a Record| {
        let metadata = options.metadata.as_ref().unwrap_or(&record.metadata);
        let mut methods = described(index, record, metadata, project);
        let all = methods.len();
        methods.retain(|(id, _)| is_changed(index, record, *id));
        methods.retain(|(id, _)| options.only.is_empty() || options.only.contains(&index.methods[*id].full_label()));
        let path = metadata.spec_path.clone().unwrap_or_else(|| record.file.spec_path.clone());
        let entry = lock.files.get(&record.file.source_file);
        let mut draft = Draft::new(record, methods, path);
        draft.is_whole = draft.methods.len() == all;
        draft.is_new = entry.is_none_or(|entry| entry.input.is_none() && entry.written.is_empty());
        let spec = std::fs::read(project.path(&draft.path)).unwrap_or_default();
        draft.is_due =
            options.afresh || entry.and_then(|entry| entry.input.as_ref()) != Some(&input(&draft, &spec, options));
        (!draft.methods.is_empty()).then_some(draft)
    };
    let mut drafts: Vec<Draft> = records.iter().filter_map(draft).collect();
    drafts.sort_by(|a, b| a.record.file.source_file.cmp(&b.record.file.source_file));
    Ok(drafts)
}

/// The lock's digest. The spec is part of it, so that one which was edited or deleted is looked at again.
pub fn input(draft: &Draft, spec: &[u8], options: &Options) -> String {
    let Options { seed, effort, pending, metadata, .. } = options;
    let methods = &metadata.as_ref().unwrap_or(&draft.record.metadata).methods;
    let settings = format!("{} {seed} {effort:?} {pending} {methods:?}", env!("CARGO_PKG_VERSION"));
    digest::short([settings.as_bytes(), draft.record.file.digest.as_bytes(), spec])
}

/// The methods of a file that get a `describe`, each with its metadata.
pub fn described<'a>(
    index: &Index,
    record: &'a Record,
    metadata: &'a Metadata,
    project: &Project,
) -> Vec<(MethodId, &'a Method)> {
    let with_metadata = |id: MethodId| {
        let method = &index.methods[id];
        let is_it = |found: &&Method| {
            found.label() == method.label()
                && *found.class_name.as_ref().unwrap_or(&metadata.class_name) == method.owner
        };
        let is_skipped = project.rules.skips(&method.full_label()).is_some();
        Some((id, metadata.methods.iter().find(is_it).filter(|_| !is_skipped)?))
    };
    let mut methods: Vec<_> = analyze::described(index, record.file.id).into_iter().filter_map(with_metadata).collect();
    methods.extend(record.inherited.iter().map(|(id, method)| (*id, method)));
    let declared = rails::declared(index, record.file.id);
    methods.splice(..0, declared.filter(|(id, _)| project.rules.skips(&index.methods[*id].full_label()).is_none()));
    methods
}

/// An inherited method changes with the file's private ones.
fn is_changed(index: &Index, record: &Record, id: MethodId) -> bool {
    if index.methods[id].inherited.is_some() {
        return record.file.helpers.iter().any(|helper| helper.change != Some(Change::Unchanged));
    }
    !record.file.methods.iter().any(|method| method.id == id && method.change == Some(Change::Unchanged))
}

fn known(label: &str, index: &Index, records: &[&Record]) -> Result<(), Diagnostic> {
    let labels = || records.iter().flat_map(|record| &record.file.methods).map(|method| method.name.as_str());
    let mut inherited = records.iter().flat_map(|record| &record.inherited);
    if labels().any(|known| known == label) || inherited.any(|(id, _)| index.methods[*id].full_label() == label) {
        return Ok(());
    }
    let ending = labels().find(|known| known.strip_suffix(label).is_some_and(|rest| rest.ends_with([':', '#', '.'])));
    let help = match (index.methods.iter().find(|it| it.full_label() == label), ending.or(nearest(label, labels()))) {
        (Some(method), _) if method.is_described() => {
            format!("it is in {}, which this run leaves out", index.files[method.file].path)
        }
        (Some(_), _) => "it is not public, so name a public method that calls it".into(),
        (None, Some(meant)) => format!("did you mean `{meant}`?"),
        (None, None) => "write `Class#method` or `Class.method`, with the class's full name".into(),
    };
    Err(Diagnostic::error(format!("there is no method `{label}` to describe")).help(help))
}
