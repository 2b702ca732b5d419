use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn it_writes_settings_that_load_and_only_offers_rubocops() {
    let project = Scratch::with(&[("lib/a.rb", "class A; end")]);
    let outcome = project.run("init");
    assert!(outcome.stdout.starts_with("created .whenwith.yml\n") && outcome.stdout.contains("RSpec/ContextWording"));
    assert!(!project.path("spec").exists());
    project.edit(".whenwith.yml", "# metadata_path: tmp", "metadata_path: build");
    assert_eq!(project.run("analyze").code, 0);
    assert!(project.path("build/rspec_metadata/lib_a.yml").exists());
}

#[test]
fn it_builds_on_the_projects_rubocop_file_and_never_overwrites() {
    let project = Scratch::with(&[(".whenwith.yml", "# Ours\n"), (".rubocop.yml", "# Ours\n")]);
    let report = project.json("init --rubocop");
    assert_eq!((&report["created"], &report["kept"]), (&json!(["spec/.rubocop.yml"]), &json!([".whenwith.yml"])));
    assert!(project.read("spec/.rubocop.yml").starts_with("inherit_from: ../.rubocop.yml\n"));
    project.write("spec/.rubocop.yml", "# Ours\n");
    assert_eq!(project.json("init --rubocop")["created"], json!([]));
    for name in [".whenwith.yml", ".rubocop.yml", "spec/.rubocop.yml"] {
        assert_eq!(project.read(name), "# Ours\n");
    }
}

#[test]
fn completions_and_help_need_no_sound_project() {
    let project = Scratch::with(&[(".whenwith.yml", "[")]);
    for shell in ["bash", "zsh", "fish"] {
        let script = project.run(&format!("completions {shell}")).stdout;
        assert!(script.contains("allow-red"), "{shell}");
        assert_eq!(project.json(&format!("completions {shell}"))["script"], script);
    }
    assert!(project.run("review --help").stdout.contains("Examples:\n  whenwith review "));
}

#[test]
fn rubocop_finds_nothing_in_specs_under_the_settings_that_are_offered() {
    let crates = "module Yard
  class HTTPCrate
    class Lid
      def label(open) = open ? /a\\=b/ : :shut
    end

    def each = yield(1)
    def has_key?(key) = key == :a
    def template = '%{a}'
    def ===(other) = other == 1
  end
end
";
    let project = Scratch::project("office");
    project.write("lib/yard/parts/crate.rb", crates);
    project.done("init --rubocop");
    project.done("generate");
    assert!(project.path("spec/yard/http_crate_spec.rb").exists(), "{:?}", project.files("spec").keys());
    project.green();
    let lint = || {
        let linted = project.command("rubocop", "--cache false --format emacs spec").output().unwrap();
        assert!(linted.status.success(), "{}", String::from_utf8_lossy(&linted.stdout));
    };
    lint();

    project.edit("lib/yard/parts/crate.rb", "    end\n", "      def weight = 4\n    end\n");
    assert_eq!(project.json("generate")["summary"]["files"], json!(["spec/yard/http_crate_spec.rb"]));
    project.green();
    lint();
}
