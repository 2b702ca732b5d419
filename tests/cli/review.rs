use crate::scratch::{Scratch, column};
use crate::skeleton::LENDING;

const SOUND: &str = "RSpec.describe Gate do
  describe '#admit' do
    context 'when the queue is not empty' do
      context 'with a ticket' do
        let(:ticket) { instance_double(Ticket) }
        it('opens') { expect(admit).to be(true) }
      end
      context 'without a ticket' do
        let(:ticket) { nil }
        it('stays shut') { expect(admit).to be(false) }
      end
    end
    context 'when the queue is empty' do
      before { queue.clear }
      it('raises') { expect { admit }.to raise_error(Gate::Idle) }
    end
  end
end
";

/// `line check` for each finding.
fn findings(spec: &str) -> Vec<String> {
    let found = &Scratch::with(&[("spec/gate_spec.rb", spec)]).json("review")["findings"];
    column(found, "line")
        .into_iter()
        .zip(column(found, "check"))
        .map(|(line, check)| format!("{line} {check}"))
        .collect()
}

fn after(old: &str, new: &str) -> Vec<String> {
    findings(&SOUND.replacen(old, new, 1))
}

#[test]
fn a_sound_spec_has_no_findings() {
    let outcome = Scratch::with(&[("spec/gate_spec.rb", SOUND), ("spec/support/a.rb", "double")]).run("review");
    assert_eq!((outcome.code, &*outcome.stdout), (0, "0 findings in 1 spec\n"));
    assert!(after("describe '#admit'", "context '#admit'").is_empty());
}

#[test]
fn checks_context_words() {
    assert_eq!(after("when the queue is not", "with the queue not"), ["3 context-word"]);
    assert_eq!(after("with a ticket", "when there is a ticket"), ["4 context-word"]);
    assert_eq!(after("with a ticket", "but there is a ticket"), ["4 context-word"]);
    assert_eq!(after("without a ticket", "no ticket"), ["8 context-word"]);
}

#[test]
fn checks_that_the_happy_path_is_first() {
    assert_eq!(after("with a ticket", "with an invalid ticket"), ["4 happy-path-first"]);
    assert_eq!(after("with a ticket", "with a ticket that is not valid"), ["4 happy-path-first"]);
    assert_eq!(after("expect(admit).to be(true)", "expect { admit }.to raise_error(Jam)"), ["4 happy-path-first"]);
    assert!(after("expect(admit).to be(true)", "expect { admit }.not_to raise_error").is_empty());
}

#[test]
fn checks_where_examples_and_setup_stand() {
    assert_eq!(
        after("      context 'with a", "      it { is_expected.to be }\n      context 'with a"),
        ["4 examples-in-leaves"]
    );
    assert_eq!(after("before { queue.clear }", ""), ["13 sibling-setup"]);
    assert!(after("before { queue.clear }", "include_context 'an empty queue'").is_empty());
    assert_eq!(findings(&SOUND.replace("let(:ticket)", "before { oil }; let(:ticket)")), ["5 repeated-setup"]);
}

#[test]
fn checks_doubles() {
    assert_eq!(after("instance_double(Ticket)", "double('ticket')"), ["5 unverified-double"]);
    assert_eq!(after("queue.clear", "allow_any_instance_of(Queue).to receive(:pop)"), ["14 any-instance"]);
    assert!(after("queue.clear }", "queue.double } # not allow_any_instance_of").is_empty());
}

#[test]
fn a_skeleton_lacks_only_what_its_placeholders_stand_for() {
    let skeleton = Scratch::with(&[("desk.yml", LENDING)]).run("skeleton desk.yml").stdout;
    let found = findings(&skeleton);
    assert_eq!(found.len(), skeleton.matches("{COMMON").count() + 7 + 2 * 6);
    assert!(found.iter().all(|finding| finding.ends_with(" placeholder")), "{found:?}");
}

#[test]
fn a_spec_that_does_not_parse_is_a_finding() {
    assert_eq!(findings("describe Gate do\n  )\nend\n"), ["2 syntax"]);
}

#[test]
fn prints_text_and_sarif() {
    let scratch = Scratch::with(&[("spec/a b_spec.rb", &SOUND.replace("instance_double", "double"))]);
    let text = scratch.run("review");
    let expected = "warning: this `double` is not verified [unverified-double]\n  --> spec/a b_spec.rb:5:24\n";
    assert!(text.code == 1 && text.stdout.starts_with(expected), "{text:?}");

    let log: serde_json::Value = serde_json::from_str(&scratch.run("review --format sarif").stdout).unwrap();
    let run = &log["runs"][0];
    assert_eq!(column(&run["tool"]["driver"]["rules"], "id"), column(&run["results"], "ruleId"));
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "spec/a%20b_spec.rb");
    assert_eq!(place["region"]["startLine"], 5);
}

#[test]
fn marks_only_metadata_that_was_implemented() {
    let implemented = LENDING.replace("  errors:", "  test_implementer_completed: true\n  errors:");
    let scratch = Scratch::with(&[
        ("spec/services/lending_desk_spec.rb", &SOUND.replace("instance_double", "double")),
        ("tmp/rspec_metadata/done.yml", &implemented),
        ("tmp/rspec_metadata/early.yml", LENDING),
    ]);
    scratch.run("review");
    let marked = scratch.read("tmp/rspec_metadata/done.yml");
    assert!(marked.contains("test_reviewer_completed: true") && marked.contains("test_reviewer: this `double`"));
    assert_eq!(scratch.read("tmp/rspec_metadata/early.yml"), LENDING);
}
