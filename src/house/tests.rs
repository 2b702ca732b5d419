use super::*;

type Files<'a> = &'a [(&'a str, &'a str)];

fn within<T>(files: Files, ask: impl Fn(&Project) -> T) -> T {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        crate::atomic::write(&root.path().join(name), text.as_bytes()).unwrap();
    }
    ask(&Project::open(root.path().canonicalize().unwrap()).unwrap())
}

#[test]
fn the_linter_decides_the_style_and_else_the_specs_do() {
    use Quote::{Double, Single};
    let spec = ("spec/a_spec.rb", r#"describe("a") { it("b") { f('c', '"d"', '\e') } }"#);
    let double = "Style/StringLiterals:\n  EnforcedStyle: double_quotes\nLayout/LineLength:\n  Max: 80";
    let own =
        "inherit_from: [ci/base.yml]\nLayout/LineLength: { Max: 100 }\nAllCops: { Exclude: [!ruby/regexp /old/] }";
    let cases: [(Files, Quote, usize); 10] = [
        (&[], Single, 120),
        (&[spec], Double, 120),
        (&[(".standard.yml", "")], Double, 120),
        (&[spec, (".rubocop.yml", "")], Single, 120),
        (&[spec, (".rubocop.yml", "Style/StringLiterals: { Enabled: false }")], Double, 120),
        (&[spec, (".rubocop.yml", "inherit_gem: { ours: all.yml }")], Double, 120),
        (&[spec, (".rubocop.yml", "a: [")], Double, 120),
        (&[(".rubocop.yml", "inherit_from: .rubocop.yml\nMetrics/LineLength: { Max: 90 }")], Single, 90),
        (&[(".rubocop.yml", own), ("ci/base.yml", "inherit_from: deep.yml"), ("ci/deep.yml", double)], Double, 100),
        (&[("spec/.rubocop.yml", "inherit_from: ../.rubocop.yml"), (".rubocop.yml", double)], Double, 80),
    ];
    for (files, quote, width) in cases {
        assert_eq!(within(files, style), Style { quote, width }, "{files:?}");
    }
}

#[test]
fn a_spec_requires_what_rspec_does_not_load_or_what_its_neighbours_do() {
    let (usual, loaded) = (("spec/spec_helper.rb", ""), (".rspec", "--color\r\n--require spec_helper\r\n"));
    let rails = ("spec/rails_helper.rb", "");
    let cases: [(Files, Option<&str>); 9] = [
        (&[], None),
        (&[usual, loaded], None),
        (&[usual, (".rspec", "-r ./spec/spec_helper.rb")], None),
        (&[usual, (".rspec", "# --require spec_helper")], Some("spec_helper")),
        (&[usual, loaded, ("spec/b_spec.rb", "require 'spec_helper'")], Some("spec_helper")),
        (&[usual, loaded, rails], None),
        (&[usual, loaded, rails, ("config/application.rb", "")], Some("rails_helper")),
        (&[("spec/helper.rb", "")], Some("helper")),
        (
            &[("spec/unit_helper.rb", ""), ("spec/a/b_spec.rb", "require_relative '../unit_helper'")],
            Some("unit_helper"),
        ),
    ];
    for (files, expected) in cases {
        assert_eq!(within(files, |project| helper(project, "spec/a/new_spec.rb")).as_deref(), expected, "{files:?}");
    }
}
