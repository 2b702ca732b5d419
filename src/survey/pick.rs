//! `--interactive`: a person picks the files to work on.

use std::collections::BTreeSet;
use std::io::{BufRead, Write};

use super::Record;
use crate::diagnostic::{Diagnostic, printable};
use crate::metadata::{CUSTOM_REASON, DESELECTED, Named};

pub fn ask(records: &mut [Record], input: &mut impl BufRead, output: &mut impl Write) -> Result<(), Diagnostic> {
    let mut prompt = |question: &str| {
        let mut answer = String::new();
        let _ = output.write_all(question.as_bytes());
        input.read_line(&mut answer).is_ok_and(|length| length > 0).then(|| answer.trim().to_owned())
    };
    let mut question: String = records.iter().zip(1..).map(|(record, number)| row(record, number)).collect();
    let picked = loop {
        question += "Files to work on (such as `1 3-5`, `all` or `none`; Enter keeps those marked): ";
        let answer = prompt(&question).ok_or_else(|| {
            Diagnostic::error("`--interactive` got no answer").help("run it in a terminal, or name the files instead")
        })?;
        if answer.is_empty() {
            return Ok(());
        }
        match numbers(&answer, records.len()) {
            Some(picked) => break picked,
            None => question = format!("Use numbers from 1 to {}.\n", records.len()),
        }
    };
    let leaves_out =
        records.iter().zip(1..).any(|(record, number)| record.metadata.selected && !picked.contains(&number));
    let reason =
        leaves_out.then(|| prompt("Why leave the others out? (optional): ")).flatten().filter(|it| !it.is_empty());
    let reason = reason.map_or(DESELECTED.to_owned(), |reason| format!("{CUSTOM_REASON}{reason}"));
    for (record, number) in records.iter_mut().zip(1..) {
        if record.metadata.selected != picked.contains(&number) {
            record.choose(record.metadata.selected.then(|| reason.clone()));
        }
    }
    Ok(())
}

fn row(record: &Record, number: usize) -> String {
    let mark = if record.metadata.selected { 'x' } else { ' ' };
    format!("{number:>4} [{mark}] {} ({})\n", printable(&record.file.source_file), record.file.complexity.zone.name())
}

fn numbers(answer: &str, count: usize) -> Option<BTreeSet<usize>> {
    let mut picked = BTreeSet::new();
    for part in answer.to_lowercase().split([' ', ',']).filter(|part| !part.is_empty() && *part != "none") {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last) = if part == "all" { (1, count) } else { (first.parse().ok()?, last.parse().ok()?) };
        if first < 1 || first > last || last > count {
            return None;
        }
        picked.extend(first..=last);
    }
    Some(picked)
}
