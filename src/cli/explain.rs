//! `whenwith explain`

use anyhow::Result;

use super::Status;
use super::generate::{Searching, Writing};
use super::progress::Bar;
use super::terminal::{self, Format};
use crate::diagnostic::printable;
use crate::discover::Selection;
use crate::generate::{self, Explanation, Options};
use crate::project::Project;
use crate::survey::Survey;

#[derive(clap::Args)]
pub struct Args {
    /// Such as 'Order#total' or 'Order.build'
    method: String,
    #[command(flatten)]
    searching: Searching,
}

pub fn run(args: Args, project: &Project, format: Format) -> Result<Status> {
    let mut survey = Survey::discover(project, &Selection::default())?;
    survey.analyze();
    let options = Options { only: vec![args.method], ..args.searching.options(&Writing::default()) };
    let explanation = generate::explain(project, &mut survey, &options, &Bar::new())?;
    if format == Format::Json {
        terminal::print_json(&explanation)?;
    } else {
        terminal::print(&printable(&as_text(&explanation)))?;
    }
    Ok(Status::Done)
}

fn as_text(explanation: &Explanation) -> String {
    let Explanation { method, file, line, contexts, others, reason } = explanation;
    let mut lines = vec![format!("{method} ({file}:{line})")];
    let mut add = |level: usize, text: String| lines.push(format!("{}{text}", "  ".repeat(level)));
    for context in contexts {
        let (row, below) = (&context.row, context.row.level + 1);
        add(row.level, row.source.as_ref().map_or(row.text.clone(), |source| format!("{} ({source})", row.text)));
        row.rules.iter().for_each(|rule| add(below, format!("rule: {rule}")));
        context.witness.iter().flat_map(|it| &it.code).for_each(|code| add(below, format!("> {code}")));
        context.witness.iter().flat_map(|it| &it.rules).for_each(|rule| add(below, format!("rule: {rule}")));
        context.reason.iter().for_each(|reason| add(below, format!("no witness: {reason}")));
    }
    for other in others {
        add(1, if contexts.is_empty() { "a witness" } else { "a further witness" }.into());
        other.code.iter().for_each(|code| add(2, format!("> {code}")));
        other.rules.iter().for_each(|rule| add(2, format!("rule: {rule}")));
    }
    reason.iter().filter(|_| contexts.is_empty()).for_each(|reason| add(1, format!("no witness: {reason}")));
    lines.join("\n") + "\n"
}
