//! What each hook does to the specs that `generate` writes.

use crate::generate::gate;
use crate::scratch::{Scratch, assert_holds};

const TILL_SPEC: &str = "spec/till_spec.rb";

fn till(pack: &str) -> Scratch {
    let project = Scratch::project("till");
    project.write(".whenwith/rules/own.yml", pack);
    project
}

#[test]
fn three_tiers_of_rules_override_augment_and_fall_through() {
    let plan = "class Plan\n  def seats(kind)\n    case kind\n    when :solo then 1\n    when :duo then 2\n    when :team then 9\n    end\n  end\nend\n";
    let project = Scratch::with(&[
        ("lib/plan.rb", plan),
        (".whenwith/rules/own.yml", "wording:\n  kind.solo: one person pays\n  kind.duo: '%{deeper} by card'\n"),
        (".whenwith/rules/team/words.yml", "wording:\n  kind.solo: never seen\n  kind.duo: '%{deeper} together'\n"),
        (".whenwith/rules/team/firm/words.yml", "wording:\n  kind.duo: two people pay\n  kind.team: the firm pays\n"),
    ]);
    project.done("generate");
    let spec = project.read("spec/plan_spec.rb");
    for text in ["'when one person pays'", "'when two people pay together by card'", "'when the firm pays'"] {
        assert!(spec.contains(text), "no {text} in\n{spec}");
    }
    let explained = project.done("explain Plan#seats");
    assert!(explained.contains("wording at .whenwith/rules/team/firm/words.yml:3"), "{explained}");
}

#[test]
fn a_rule_that_raises_is_reported_with_its_line() {
    let project = gate();
    project.write(".whenwith/rules/build.yml", "build:\n  $age: ['40']\n  Gate: ['Gate.new(1, 2)', deeper]\n");
    let outcome = project.run("generate");
    assert_eq!((outcome.code, outcome.stderr.matches("error:").count()), (1, 1), "{outcome:?}");
    assert!(outcome.stderr.contains("raises ArgumentError") && outcome.stderr.contains("rules/build.yml:3"));
}

#[test]
fn a_stubbed_method_is_never_really_called_however_it_is_reached() {
    let project = till("stub:\n  Bank#transfer: ['Receipt.new(7)', 'raise Bank::Declined']\n  Bank.rate: [2]\n");
    project.done("generate");
    let answers = ["receive(:transfer).and_return(Receipt.new(7))", "receive(:transfer).and_raise(Bank::Declined)"];
    assert_holds(&project.read(TILL_SPEC), &answers);
    assert_holds(&project.read(TILL_SPEC), &["'#pay'", "'#refund'", "'#convert'", "allow(Bank).to receive(:new)"]);
    project.edit("lib/till.rb", ":really_sent", "abort");
    project.edit("lib/till.rb", "rate = 99", "rate = abort");
    project.green();
    assert_holds(&project.done("explain Till#refund"), &["rule: stub at .whenwith/rules/own.yml:2"]);
}

#[test]
fn a_mistaken_stub_is_reported_with_its_line() {
    let said = till("stub:\n  Bank#trasnfer: [1]\n  Bank.rate: ['raise Nope']\n").run("generate --effort quick").stderr;
    assert_holds(&said, &["`trasnfer`", "own.yml:2", "`raise Nope`", "own.yml:3"]);
}

#[test]
fn the_summary_prints_the_rule_that_a_class_needs_and_that_rule_works() {
    let project = till("");
    let said = project.done("generate");
    let (_, pack) = said.split_once("add a rule:\n").unwrap_or_else(|| panic!("{said}"));
    let pack = pack.split("\n\n").next().unwrap().replace("ARGUMENTS", "'secret', 12");
    project.write(".whenwith/rules/own.yml", &pack);
    project.done("generate");
    assert_holds(&project.read(TILL_SPEC), &["'#heavy?'", "eq(:heavy)"]);
    project.green();
    assert_holds(&project.done("explain Seal#heavy?"), &["rule: build at .whenwith/rules/own.yml:3"]);
}

#[test]
fn no_rule_is_suggested_for_a_module() {
    let source = "module Sealed\n  def self.included(_host) = raise(NoMethodError)\n  def self.extended(_host) = raise(NoMethodError)\n\n  def heavy?(weight) = weight > 3 ? :heavy : :light\nend\n";
    let said = Scratch::with(&[("lib/sealed.rb", source)]).done("generate --effort quick");
    assert_holds(&said, &["no way was found to build a Sealed"]);
    assert!(!said.contains("add a rule"), "{said}");
}

#[test]
fn a_spec_that_builds_a_class_does_as_well_as_a_rule() {
    let project = till("");
    let spec = "require 'till'\n\nRSpec.describe 'a seal' do\n  let(:code) { 'secret' }\n  \
                let(:seal) { Seal.new(code, 3) }\n\n  it('has a weight') { expect(seal.weight).to eq(3) }\nend\n";
    project.write("spec/wax_spec.rb", spec);
    project.done("generate --only Till#weigh");
    assert_holds(&project.read(TILL_SPEC), &["Seal.new('secret', ", "eq(1)", "eq(2)"]);
}

#[test]
fn words_order_leaves_paths_and_skips_reach_the_spec() {
    let source = "class Tab
  attr_reader :total
  def initialize = @total = 0
  def add(plan)
    case plan
    when :team then @total += 9
    when :free then :nothing
    else @total += 1
    end
  end
  def wipe = :wiped
end
";
    let pack = "order:\n  plan: [team, deeper, free]\nterminal: [plan.free]\nskip: [Tab#wipe]\n\
                context_word:\n  plan: {top: [when, and]}\nspec_path:\n  lib/*.rb: spec/units/*_spec.rb\n";
    let project = Scratch::with(&[("lib/tab.rb", source), (".whenwith/rules/own.yml", pack)]);
    project.done("generate");
    let spec = project.read("spec/units/tab_spec.rb");
    let (before, free) = spec.split_once("'and plan is free'").unwrap_or_else(|| panic!("{spec}"));
    assert_holds(before, &["'when plan is team'", "'and plan is anything else'"]);
    assert_holds(free, &["does not change total"]);
    assert!(!spec.contains("wipe"), "{spec}");
    assert_holds(&project.done("explain Tab#add"), &["order at", "terminal at", "context_word at"]);
}
