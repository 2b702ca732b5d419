//! A hook in the project's RSpec configuration may fail every example, whatever that holds.

use super::check::{alone, is_faulty};
use crate::diagnostic::Diagnostic;
use crate::probe::{Pool, SuiteReport, call_of};

const PATH: &str = "spec/whenwith_empty_spec.rb";
const EMPTY: &str = "RSpec.describe 'nothing' do\n  it('passes') { expect(1).to eq(1) }\nend\n";

/// What is wrong with an example that does nothing, if none of ours has passed.
pub fn fault(reports: &[Option<SuiteReport>], pool: &Pool) -> Option<Diagnostic> {
    let mut examples = reports.iter().flatten().flat_map(|report| &report.examples).peekable();
    (examples.peek().is_some() && examples.all(is_faulty)).then_some(())?;
    let report = pool.each([()], |(), session| session.suite(&alone(PATH, EMPTY))).pop()??;
    let example = report.examples.into_iter().find(is_faulty)?;
    let why = match example.effects.first() {
        Some((owner, name)) => format!("calls {}", call_of(owner, name)),
        None => format!("fails with {}", example.fault?.lines().next().unwrap_or_default()),
    };
    let error = Diagnostic::error(format!("no spec was written, as a hook that RSpec runs for every example {why}"));
    Some(error.in_file("spec/spec_helper.rb").help(
        "the sandbox lets a hook write only under `Dir.mktmpdir`, and start nothing; \
         limit the hook to the examples that need it, by a tag, also where a gem installs it",
    ))
}
