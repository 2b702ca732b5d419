use super::*;
use crate::diagnostic::Diagnostics;

fn load(packs: &[(&str, &str)]) -> Result<Rules, Diagnostics> {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in packs {
        crate::atomic::write(&root.path().join(FOLDER).join(name), text.as_bytes()).unwrap();
    }
    Rules::load(root.path())
}

#[test]
fn builders_override_augment_and_fall_through() {
    let rules = load(&[
        ("own.yml", "build:\n  A: A.own\n  B: [B.own, deeper, B.last]\n"),
        ("team/pack.yml", "build:\n  A: A.team\n  B: [deeper, B.team]\n"),
        ("team/firm/pack.yml", "build:\n  B: [B.firm, B.own, deeper]\n  $code: [':usd', nil]\n"),
    ])
    .unwrap();
    let built = |key| rules.build(key).map(|it| (it.expressions.join(" "), it.deeper, it.origin.to_string()));
    assert_eq!(built("A"), Some(("A.own".into(), false, ".whenwith/rules/own.yml:2".into())));
    assert_eq!(built("B"), Some(("B.own B.firm B.team B.last".into(), true, ".whenwith/rules/own.yml:3".into())));
    assert_eq!(built("$code"), Some((":usd nil".into(), false, ".whenwith/rules/team/firm/pack.yml:3".into())));
    assert_eq!(built("C"), None);
    assert_eq!(rules.build_keys(), ["$code", "A", "B"]);
    assert_eq!(rules.origin_of("B.team").unwrap().to_string(), ".whenwith/rules/team/pack.yml:3");
}

#[test]
fn a_shallower_pack_adds_answers_to_a_stub_or_lifts_it() {
    let rules = load(&[
        ("own.yml", "stub:\n  Bank#pay: [deeper, raise Bank::Down]\n  Clock.now: []\n"),
        ("team/pack.yml", "stub:\n  Bank#pay: true\n  Clock.now: 1\n  Mail::Box.[]: nil\n"),
    ])
    .unwrap();
    let stubs: Vec<_> = rules.stubs().into_iter().map(|it| (it.class, it.method, it.on_class, it.answers)).collect();
    let pay = ("Bank".into(), "pay".into(), false, vec!["true".into(), "raise Bank::Down".into()]);
    assert_eq!(stubs, [pay, ("Mail::Box".into(), "[]".into(), true, vec!["nil".into()])]);
}

#[test]
fn the_tier_counts_first_and_then_the_closest_key() {
    let rules = load(&[
        ("own.yml", "skip:\n  Old::*: true\n  Old::Kept: false\n  Old::Kept#gone: true\n  Sum#\\*: true\n  J*: false"),
        ("team/pack.yml", "skip: [Job#run!, Task.run]"),
    ])
    .unwrap();
    let labels = ["Old::A#b", "Old::Kept#b", "Old::Kept#gone", "Older", "Job#run!", "Task.run", "Sum#*", "Sum#+"];
    let skipped: Vec<_> = labels.into_iter().filter(|label| rules.skips(label).is_some()).collect();
    assert_eq!(skipped, ["Old::A#b", "Old::Kept#gone", "Task.run", "Sum#*"]);
}

#[test]
fn each_fault_has_its_line() {
    let packs = [
        ("\nbiuld: {}", "did you mean `build`?"),
        ("build:\n  A: A.new(", "cannot parse the Ruby"),
        ("build:\n  A: 'a; b'", "more than one"),
        ("build:\n  A: 'a # b'", "more than one"),
        ("build:\n  A: [{a: 1}]", "not a Ruby expression"),
        ("build:\n  A: []", "no way to be built"),
        ("build:\n  postcode: '1'", "`$postcode`"),
        ("stub:\n  Bank: '1'", "`Class#method`"),
        ("context_word:\n  enum: { top: [wehn] }", "did you mean `when`?"),
        ("wording:\n  a: '%{deep}'", "unknown placeholder"),
        ("spec_path:\n  lib/*.rb: ../*_spec.rb", "no `.` or `..`"),
        ("spec_path:\n  lib/*.rb: spec/one_spec.rb", "give it a `*`"),
        ("skip:\n  A: maybe", "`true` or `false`"),
        ("\nskip: [“Old::*”]", "curly quotes"),
        ("build:\n  A: A.new(‘x’)", "curly quotes"),
        ("\nversion: 2", "unknown version"),
    ];
    for (pack, expected) in packs {
        let report = load(&[("a.yml", pack)]).unwrap_err().to_string();
        assert!(report.contains(expected) && report.contains(".whenwith/rules/a.yml:2:"), "{pack}\n{report}");
    }
}

#[test]
fn the_digest_follows_what_the_rules_say() {
    let digest = |pack| load(&[("a.yml", pack)]).unwrap().digest().to_owned();
    assert_eq!(digest("skip: [A, B]"), digest("# Old code\nskip:\n- B\n- A"));
    assert_ne!(digest("skip: [A, B]"), digest("skip: [A]"));
    assert_eq!(digest(""), Rules::default().digest());
}

#[test]
fn the_suggested_rule_is_a_pack() {
    let rules = load(&[("build.yml", &build_snippet("Shop::Till"))]).unwrap();
    assert_eq!(rules.build("::Shop::Till").unwrap().expressions, ["Shop::Till.new(ARGUMENTS)"]);
}
