//! `generate` beside specs that are already there.

use crate::generate::{GATE, SPEC, gate, with_bare_path};
use crate::scratch::Scratch;

const BY_HAND: &str = "require 'gate'

RSpec.describe Gate do
  it('lets infants ride free') { expect(Gate.new.fare(2)).to eq(0) }
  it('greets') { expect([true, false].map { |open| Gate.new.sign(open) }).to eq(%w[Welcome Closed]) }
end
";

fn generated() -> Scratch {
    let project = gate();
    project.done("generate");
    project
}

/// The lines that were inserted. Any other change fails the test.
fn inserted(before: &str, after: &str) -> String {
    let mut old = before.lines().peekable();
    let new: Vec<&str> = after.lines().filter(|line| old.next_if_eq(line).is_none()).collect();
    assert_eq!(old.next(), None, "a line was lost from\n{after}");
    new.join("\n")
}

#[test]
fn a_second_run_changes_nothing_and_starts_no_ruby() {
    let project = generated();
    let before = project.files("");
    assert_eq!(with_bare_path(&project, "generate"), (Some(0), String::new()));
    assert_eq!(project.files(""), before);

    project.done("generate --seed 2");
    assert_eq!(project.read(SPEC), before[SPEC]);
}

#[test]
fn a_deleted_spec_is_written_again() {
    let project = generated();
    let before = project.read(SPEC);
    std::fs::remove_file(project.path(SPEC)).unwrap();
    project.done("generate");
    assert_eq!(project.read(SPEC), before);
}

#[test]
fn a_suite_that_reaches_everything_gains_nothing() {
    let project = Scratch::project("exemplar");
    let before = project.files("spec");
    assert!(project.done("generate").starts_with("Nothing to write."));
    assert_eq!(project.files("spec"), before);
}

#[test]
fn adds_only_what_no_example_reaches() {
    let project = Scratch::with(&[("lib/gate.rb", GATE), (SPEC, BY_HAND)]);
    let summary = &project.json("generate")["summary"];
    let added = inserted(BY_HAND, &project.read(SPEC));
    assert!(added.contains("eq(150)") && added.contains("eq(300)"), "{added}");
    assert!(!added.contains("eq(0)") && !added.contains("#sign"), "{added}");
    assert_eq!((project.green(), summary["examples"].as_u64()), (4, Some(2)));
    assert_eq!(summary["branches_reached"], summary["branches"]);
}

#[test]
fn stands_apart_from_a_hook_that_would_break_new_examples() {
    let spec = "require 'gate'\n\nRSpec.describe Gate do\n  after { expect(@seen).to be(true) }\n\n  it('is built') { @seen = !Gate.new.nil? }\nend\n";
    let project = Scratch::with(&[("lib/gate.rb", GATE), (SPEC, spec)]);
    project.done("generate");
    assert_eq!(inserted(spec, &project.read(SPEC)).matches("RSpec.describe").count(), 1);
    assert!(project.green() > 5);
}

#[test]
fn leaves_a_spec_alone_that_does_not_load() {
    let spec = BY_HAND.replace("'gate'", "'absent'");
    let project = Scratch::with(&[("lib/gate.rb", GATE), (SPEC, &spec)]);
    let outcome = project.run("generate");
    assert!(outcome.code == 1 && outcome.stderr.contains("--> spec/gate_spec.rb:1"), "{outcome:?}");
    assert_eq!(project.read(SPEC), spec);
}

#[test]
fn a_staged_branch_adds_one_context_and_keeps_an_edit() {
    let project = generated().committed();
    project.edit(SPEC, "expect(fare).to eq(0)", "expect(fare).to be_zero # by law");
    let edited = project.read(SPEC);
    project.edit("lib/gate.rb", "    return 0 if", "    return 1 if age == 100\n    return 0 if");
    project.git("add lib");

    assert_eq!(project.run("generate --staged --check").code, 1);
    assert_eq!(project.read(SPEC), edited);
    project.done("generate --staged");

    let added = inserted(&edited, &project.read(SPEC));
    assert_eq!((added.matches("context ").count(), added.matches("eq(1)").count()), (1, 1), "{added}");
    project.green();
    project.done("generate --staged --check");
}

#[test]
fn staged_leaves_out_the_methods_that_did_not_change() {
    let project = gate().committed();
    project.edit("lib/gate.rb", "'Closed'", "'Shut'");
    project.git("add lib");
    project.done("generate --staged");
    assert!(project.read(SPEC).contains("Shut") && !project.read(SPEC).contains("#fare"));
}

#[test]
fn changed_behaviour_is_reported_and_only_our_own_examples_are_updated() {
    let project = generated();
    project.edit(SPEC, "eq(150)", "eq(100 + 50)");
    let before = project.read(SPEC);
    project.edit("lib/gate.rb", "150 : 300", "160 : 320");

    let outcome = project.run("generate");
    assert_eq!((outcome.code, outcome.stderr.matches("behaviour has changed").count()), (1, 3), "{outcome:?}");
    assert_eq!(project.read(SPEC), before);

    let outcome = project.run("generate --update");
    assert_eq!((outcome.code, outcome.stderr.matches("behaviour has changed").count()), (1, 1), "{outcome:?}");
    assert_eq!(project.read(SPEC), before.replace("300", "320"));
}

#[test]
fn an_emptied_lock_stops_the_run_and_says_what_to_do() {
    let project = gate();
    project.write(".whenwith.lock", "");
    let outcome = project.run("analyze");
    assert!(outcome.code == 2 && outcome.stderr.contains("restore it from version control"), "{outcome:?}");
}
