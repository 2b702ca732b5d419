use crate::scratch::{Scratch, column};

const ACCOUNT: &str = "class Account
  def fee(plan, seats)
    case plan
    when :free then 0
    when :team then seats > 9 ? 5 : 7
    when :firm then 9
    end
  end

  def close(vault)
    return :kept unless vault.open?
    Ledger.post(1) ? :closed : :failed
  end
end
";

fn project(packs: &[(&str, &str)]) -> Scratch {
    let project = Scratch::with(&[("lib/account.rb", ACCOUNT)]);
    packs.iter().for_each(|(name, text)| project.write(&format!(".whenwith/rules/{name}"), text));
    project
}

const METADATA: &str = "tmp/rspec_metadata/lib_account.yml";

/// The contexts of `#fee`.
fn contexts(project: &Scratch) -> Vec<String> {
    let analyzed = project.run("analyze");
    assert_eq!(analyzed.code, 0, "{analyzed:?}");
    let skeleton = project.run(&format!("skeleton {METADATA}")).stdout;
    let texts = skeleton.split("'#close'").next().unwrap().lines().filter_map(|it| it.trim().strip_prefix("context '"));
    texts.map(|text| text.trim_end_matches("' do").to_owned()).collect()
}

#[test]
fn three_tiers_override_augment_and_fall_through() {
    let project = project(&[
        ("own.yml", "wording:\n  plan.free: nobody pays\n  plan.team: '%{deeper} this year'"),
        ("team/pack.yml", "wording:\n  plan.free: hidden\n  plan.team: '%{deeper} and billed'"),
        ("team/firm/pack.yml", "wording:\n  firm: a %{value} pays"),
    ]);
    let expected = [
        "when nobody pays",
        "when plan is team and billed this year",
        "with seats above 9",
        "but seats are at most 9",
        "when a firm pays",
        "when plan is anything else",
    ];
    assert_eq!(contexts(&project), expected);
    let mut tiers = column(&project.json("rules")["rules"], "tier");
    tiers.dedup();
    assert_eq!(tiers, ["1", "2", "3", "4"]);
    let listed = project.run("rules").stdout;
    assert!(listed.starts_with("tier 1: .whenwith/rules/own.yml\n  wording       plan.free: nobody pays\n"));
    assert!(listed.contains("tier 4: built-in\n"));
}

#[test]
fn rival_rules_name_both_files() {
    let outcome = project(&[("a.yml", "skip: [Account]"), ("b.yml", "\nskip: [Account]")]).run("analyze");
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("tier 1: .whenwith/rules/a.yml:1 and .whenwith/rules/b.yml:2"), "{outcome:?}");
}

#[test]
fn packs_choose_words_order_and_leaves() {
    let project = project(&[
        ("own.yml", "order:\n  plan: [firm, deeper, free]\nterminal: [team]"),
        ("shared/when_and.yml", include_str!("../../examples/rules/when_and.yml")),
        ("shared/billing.yml", include_str!("../../examples/rules/billing.yml")),
    ]);
    let expected = ["when plan is firm", "and plan is team", "and plan is anything else", "and plan is free"];
    assert_eq!(contexts(&project), expected);
}

#[test]
fn a_skip_holds_only_while_its_rule_does() {
    let project = project(&[]);
    for (pack, methods) in [("", &["2"][..]), ("skip: [Account#fee]", &["1"]), ("skip: [Acc*]", &[]), ("", &["2"])] {
        project.write(".whenwith/rules/own.yml", pack);
        assert_eq!(column(&project.json("analyze")["files"], "methods"), methods, "{pack}");
    }
    project.write(".whenwith/rules/own.yml", "skip: [Account]");
    let reasons = column(&project.json("discover")["files"], "skip_reason");
    assert_eq!(reasons, ["Custom: the rule at .whenwith/rules/own.yml:1"]);
}

#[test]
fn a_rule_places_a_spec_and_no_two_files_share_one() {
    let project = project(&[("own.yml", "spec_path:\n  lib/a*.rb: spec/units/*_spec.rb")]);
    project.write("lib/units/ccount.rb", "class Count; def up = 1; end");
    let paths = column(&project.json("discover")["files"], "spec_path");
    assert_eq!(paths, ["spec/units/ccount_spec.rb", "spec/lib/units/ccount_spec.rb"]);
}

#[test]
fn a_branch_on_a_stubbed_method_is_external() {
    let project = project(&[]);
    project.run("analyze");
    assert!(!project.read(METADATA).contains("external_domain: true"));
    project.write(".whenwith/rules/own.yml", "stub:\n  Ledger.post: [true, nil]\n  BankVault#open?: [true, false]");
    project.run("analyze");
    let metadata = project.read(METADATA);
    assert_eq!(metadata.matches("external_domain: true").count(), 2, "{metadata}");
    assert!(metadata.contains("domain_class: Ledger") && metadata.contains("domain_class: BankVault"));
}

#[test]
fn a_dangling_link_is_named() {
    let project = project(&[("own.yml", "")]);
    std::os::unix::fs::symlink("../../gone", project.path(".whenwith/rules/team")).unwrap();
    assert_eq!(column(&project.json("rules")["diagnostics"], "file"), [".whenwith/rules/team"]);
}
