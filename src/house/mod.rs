//! A project's house style: how its specs are quoted and wrapped, and what they require.

mod helper;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

pub use helper::helper;

use crate::code::{Quote, Style};
use crate::project::Project;
use crate::ruby::{Kind, SourceFile};
use crate::{discover, linter};

/// Enough to tell a habit, however large the suite.
const SAMPLE: usize = 60;

/// What the project's linter asks for, else what its specs do.
pub fn style(project: &Project) -> Style {
    let (asked, usual) = (linter::demands(project), Style::default());
    Style {
        quote: asked.quote.or_else(|| prevailing_quote(project)).unwrap_or(usual.quote),
        width: asked.width.unwrap_or(usual.width),
    }
}

fn prevailing_quote(project: &Project) -> Option<Quote> {
    let (mut single, mut double) = (0, 0);
    for spec in sample(project, "spec") {
        spec.root.walk(&mut |node| {
            // A string that needs its quotes shows no preference.
            if let (Kind::Str(_), [open, inside @ .., _]) =
                (&node.kind, &spec.bytes[node.start as usize..node.end as usize])
                && !inside.iter().any(|byte| b"'\"\\#".contains(byte))
            {
                single += usize::from(*open == b'\'');
                double += usize::from(*open == b'"');
            }
        });
    }
    (single != double).then_some(if single > double { Quote::Single } else { Quote::Double })
}

/// Specs from all over a folder.
fn sample(project: &Project, folder: &str) -> Vec<SourceFile> {
    let mut names = discover::ruby_files(project, folder);
    names.retain(|name| name.ends_with("_spec.rb"));
    let step = names.len().div_ceil(SAMPLE).max(1);
    names.par_iter().step_by(step).filter_map(|name| discover::parse(project, name).ok()).collect()
}
