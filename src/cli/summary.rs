//! What `generate` and `implement` print.

use std::io::{self, Write};

use serde_json::json;

use super::terminal::{self, Format, counted};
use crate::diagnostic::{Diagnostic, printable};
use crate::generate::{Options, Outcome, Summary};
use crate::survey::Survey;
use crate::{diff, discover};

const MOST_LISTED: usize = 10;

/// A diff has stdout to itself, so that it can be piped to `git apply`.
pub fn print(outcome: &Outcome, survey: &Survey, options: &Options, as_diff: bool, format: Format) -> io::Result<()> {
    let changes = outcome.changes.iter().map(|it| diff::unified(&it.path, it.before.as_deref(), &it.after));
    let diff: Option<String> = as_diff.then(|| changes.collect());
    if format == Format::Json {
        let summary = &outcome.summary;
        return terminal::print_json(&json!({ "summary": summary, "diff": diff, "diagnostics": survey.diagnostics }));
    }
    terminal::report(&with_red_zone_summed_up(survey));
    let text = printable(&as_text(&outcome.summary, options));
    match diff {
        Some(diff) => terminal::print(&diff).and_then(|()| io::stderr().write_all(text.as_bytes())),
        None => terminal::print(&text),
    }
}

fn with_red_zone_summed_up(survey: &Survey) -> Vec<Diagnostic> {
    let red: Vec<Diagnostic> = survey.records.iter().filter_map(|it| discover::advice(&it.file, true)).collect();
    let (red, mut others): (Vec<_>, Vec<_>) = survey.diagnostics.iter().cloned().partition(|it| red.contains(it));
    if !red.is_empty() {
        let count = counted(red.len(), "file");
        others.push(Diagnostic::warning(format!(
            "{count} in the red zone, too large for a short spec: see `whenwith discover`"
        )));
    }
    others
}

fn as_text(summary: &Summary, options: &Options) -> String {
    let unreached =
        summary.unreached.iter().map(|gap| format!("{} ({}:{}): {}", gap.method, gap.file, gap.line, gap.reason));
    let bugs =
        summary.possible_bugs.iter().map(|bug| format!("{} # {} ({}:{})", bug.code, bug.error, bug.file, bug.line));
    let rule = summary.unreached.iter().find_map(|gap| gap.needs_rule.as_deref()).map(crate::rules::build_snippet);
    [
        headline(summary, options),
        listed("Specs that lack contexts:", summary.files.iter().filter(|_| !options.writes).cloned().collect()),
        listed("Not reached:", unreached.collect()),
        listed(
            "To say how a class is built, add a rule:",
            rule.iter().flat_map(|rule| rule.lines()).map(str::to_owned).collect(),
        ),
        listed("Possible bugs, where ordinary input crashes:", bugs.collect()),
    ]
    .concat()
}

fn headline(summary: &Summary, options: &Options) -> String {
    let mut sentences = Vec::new();
    let examples = counted(summary.examples, if options.runs { "example" } else { "pending example" });
    let replaced =
        if summary.replaced > 0 { format!(", replacing {} outdated,", summary.replaced) } else { String::new() };
    let verb = if options.writes { "Wrote" } else { "Would write" };
    sentences.push(match summary.files.len() {
        0 => "Nothing to write.".into(),
        files => format!("{verb} {examples}{replaced} in {}.", counted(files, "file")),
    });
    if summary.branches > 0 {
        sentences.push(format!("The specs reach {} of {} branches.", summary.branches_reached, summary.branches));
    }
    if summary.unchanged > 0 {
        sentences.push(format!("Skipped {}.", counted(summary.unchanged, "unchanged file")));
    }
    sentences.join(" ") + "\n"
}

fn listed(title: &str, mut lines: Vec<String>) -> String {
    let more = lines.len().saturating_sub(MOST_LISTED);
    lines.splice(lines.len() - more.., (more > 0).then(|| format!("and {more} more; `--format json` lists them all")));
    if lines.is_empty() { String::new() } else { format!("\n{title}\n  {}\n", lines.join("\n  ")) }
}
