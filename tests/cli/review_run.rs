//! What `review` finds by running the specs.

use crate::generate::{GATE, SPEC};
use crate::scratch::{Scratch, column};

const PARTIAL: &str = "require 'gate'

RSpec.describe Gate do
  it('is free for infants') { expect(Gate.new.fare(2)).to eq(0) }
  it('costs adults 300') { expect(Gate.new.fare(30)).to eq(300) }
end
";

fn project(spec: &str) -> Scratch {
    Scratch::with(&[("lib/gate.rb", GATE), (SPEC, spec)])
}

#[test]
fn lists_the_contexts_that_the_spec_lacks() {
    let project = project(PARTIAL);
    let findings = &project.json("review")["findings"];
    assert_eq!(column(findings, "check"), ["missing-context"; 2]);
    assert_eq!(column(findings, "line"), ["5", "8"]);
    project.done("review --no-run");
}

#[test]
fn reports_failures_effects_and_specs_that_do_not_load() {
    let checks = |spec: String| column(&project(&spec).json("review")["findings"], "check");
    assert_eq!(checks(PARTIAL.replace("eq(300)", "eq(1)"))[0], "failing-example");
    assert_eq!(checks(PARTIAL.replace("{ expect", "{ File.write('note', ''); expect"))[0], "outside-effect");
    assert_eq!(checks(PARTIAL.replace("'gate'", "'absent'"))[0], "does-not-run");
}

#[test]
fn lists_each_surviving_mutant_with_its_diff() {
    let project = project(&PARTIAL.replace("end\n", "  it('is wrong') { expect(Gate.new.fare(2)).to eq(7) }\nend\n"));
    let score = &project.json("review --mutants")["mutants"];
    let survivors: Vec<String> = column(&score["survivors"], "after").iter().map(|line| line.trim().into()).collect();
    assert_eq!(score["total"], score["killed"].as_u64().unwrap() + survivors.len() as u64);
    for line in ["return 0 if age <= 5", "age >= 65 ? 151 : 300", "!(open) ? 'Welcome' : 'Closed'"] {
        assert!(survivors.contains(&line.into()), "{line} in {survivors:?}");
    }
    for line in ["return 1 if age < 5", "age >= 65 ? 150 : 301"] {
        assert!(!survivors.contains(&line.into()), "{line} in {survivors:?}");
    }
    let text = project.run("review --mutants").stdout;
    assert!(text.contains("lib/gate.rb:3\n-    return 0 if age < 5\n+    return 0 if age <= 5\n"), "{text}");
}

#[test]
fn finds_nothing_in_a_generated_suite() {
    let project = Scratch::project("exemplar").without("spec");
    project.done("generate");
    project.done("review");
}
