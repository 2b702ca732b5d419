use serde_json::json;

use crate::scratch::{Scratch, column};

const KILN: &str = "class Kiln
  HOT = 900

  def fire(heat)
    check(heat)
  end

  def hot?(heat)
    heat > HOT
  end

  def cool
    :cool
  end

  private

  def check(heat)
    heat.positive?
  end
end
";

fn files(scratch: &Scratch, arguments: &str, field: &str) -> Vec<String> {
    column(&scratch.json(&format!("discover {arguments}"))["files"], field)
}

fn changes(scratch: &Scratch, arguments: &str) -> Vec<String> {
    column(&scratch.json(&format!("discover {arguments}"))["files"][0]["methods"], "change")
}

fn empty_files(names: &str) -> Scratch {
    Scratch::with(&names.split_whitespace().map(|name| (name, "")).collect::<Vec<_>>())
}

fn red_class() -> String {
    format!("class Glaze\n{}end\n", (0..13).map(|number| format!("  def coat{number}; end\n")).collect::<String>())
}

#[test]
fn takes_app_and_lib_or_what_is_named() {
    let scratch =
        empty_files("app/models/ab_test.rb lib/a/config/b.rb lib/c.txt config/d.rb db/e.rb vendor/f.rb spec/g_spec.rb");
    let usual = ["app/models/ab_test.rb", "lib/a/config/b.rb"];
    assert_eq!(files(&scratch, "", "source_file"), usual);
    assert_eq!(files(&scratch, ".", "source_file"), usual);
    assert_eq!(files(&scratch, "./lib/../config/d.rb spec/g_spec.rb lib/", "source_file"), ["config/d.rb", usual[1]]);
    assert_eq!(scratch.run("discover lib/gone.rb").code, 2);
}

#[test]
fn takes_loose_files_where_there_is_no_lib() {
    let scratch = empty_files("kiln.rb src/clay.rb kiln_spec.rb kiln_test.rb bin/fire.rb test/a.rb");
    assert_eq!(files(&scratch, "", "spec_path"), ["spec/kiln_spec.rb", "spec/src/clay_spec.rb"]);
    assert_eq!(empty_files("notes.md").run("discover").code, 2);
}

#[test]
fn a_syntax_error_costs_only_its_own_file() {
    let scratch = Scratch::with(&[("lib/kiln.rb", KILN), ("lib/clay.rb", "class Clay\n  )\nend\n")]);
    let outcome = scratch.run("discover");
    assert!(
        outcome.code == 1 && outcome.stderr.contains("--> lib/clay.rb:2:") && outcome.stdout.contains("lib/kiln.rb")
    );
    assert_eq!(scratch.run("discover lib/kiln.rb").code, 0);
}

#[test]
fn dependencies_come_in_earlier_waves_and_a_cycle_shares_one() {
    let class =
        |name: &str, body: &str| format!("module Studio\n  class {name}\n    def go; {body}; end\n  end\nend\n");
    let scratch = Scratch::with(&[
        ("lib/batch.rb", &class("Batch", "Pot.new + Wheel::SPEED + File")),
        ("lib/lid.rb", &class("Lid", "Studio::Pot")),
        ("lib/pot.rb", &class("Pot", "Lid.new(Wheel)")),
        ("lib/wheel.rb", "module Studio\n  class Wheel\n    SPEED = 1\n    def go; end\n  end\nend\n"),
    ]);
    assert_eq!(files(&scratch, "", "class_name"), ["Studio::Wheel", "Studio::Lid", "Studio::Pot", "Studio::Batch"]);
    assert_eq!(files(&scratch, "", "wave"), ["1", "2", "2", "3"]);
    assert_eq!(scratch.json("discover")["files"][3]["dependencies"], json!(["Studio::Pot", "Studio::Wheel"]));
    assert_eq!(scratch.json("discover lib/batch.rb lib/pot.rb")["files"][1]["dependencies"], json!(["Studio::Pot"]));
}

#[test]
fn spec_paths_follow_the_projects_layout() {
    let paths = |names| files(&empty_files(names), "", "spec_path");
    let expected = [
        "spec/requests/admin/pots_spec.rb",
        "spec/models/pot_spec.rb",
        "spec/a/b_spec.rb",
        "spec/lib/models/pot_spec.rb",
    ];
    assert_eq!(
        paths("app/controllers/admin/pots_controller.rb app/models/pot.rb lib/a/b.rb lib/models/pot.rb"),
        expected
    );
    assert_eq!(paths("lib/a/b.rb lib/a/c.rb spec/lib/a/c_spec.rb")[0], "spec/lib/a/b_spec.rb");
    assert_eq!(paths("lib/a.rb lib/a/b.rb lib/a/c.rb spec/a_spec.rb spec/c_spec.rb")[1], "spec/b_spec.rb");
    let controller = "spec/controllers/pots_controller_spec.rb";
    assert_eq!(paths(&format!("app/controllers/pots_controller.rb {controller}")), [controller]);
}

#[test]
fn finds_a_spec_by_the_class_that_it_describes() {
    let scratch =
        Scratch::with(&[("lib/kiln.rb", KILN), ("spec/ovens/firing_spec.rb", "RSpec.describe(::Kiln) do\nend\n")]);
    assert_eq!(files(&scratch, "", "spec_path"), ["spec/ovens/firing_spec.rb"]);
}

#[test]
fn two_sources_with_one_slug_never_share_a_file() {
    let scratch = empty_files("lib/a/b_c.rb lib/a_b/c.rb");
    let first = files(&scratch, "lib/a_b/c.rb", "metadata_file");
    let both = files(&scratch, "", "metadata_file");
    assert_eq!([&*first[0], &*both[1]], ["tmp/rspec_metadata/lib_a_b_c.yml"; 2]);
    assert!(scratch.read(&both[0]).contains("source_file: lib/a/b_c.rb"));
    let together = files(&empty_files("lib/a/b_c.rb lib/a_b/c.rb"), "", "metadata_file");
    assert_ne!(together[0], together[1]);
}

#[test]
fn the_metadata_path_comes_from_either_configuration() {
    let shared = (".claude/rspec-testing-config.yml", "\u{feff}# ours\r\nlinter: none\r\n:Metadata_Path: 'var'\r\n");
    let scratch = Scratch::with(&[("lib/kiln.rb", KILN), shared]);
    assert_eq!(files(&scratch, "", "metadata_file"), ["var/rspec_metadata/lib_kiln.yml"]);
    scratch.write(".whenwith.yml", "metadata_path: ./cache/\n");
    assert_eq!(files(&scratch, "", "metadata_file"), ["cache/rspec_metadata/lib_kiln.yml"]);
    scratch.write(".whenwith.yml", "metdata_path: cache\n");
    let outcome = scratch.run("discover");
    assert!(outcome.code == 2 && outcome.stderr.contains(".whenwith.yml:1:1\nhelp: did you mean `metadata_path`?"));
}

#[test]
fn staged_changes_mark_new_and_modified_methods() {
    let scratch = Scratch::with(&[("lib/kiln.rb", KILN), ("lib/clay.rb", "")]).committed();
    assert!(files(&scratch, "--staged", "mode").is_empty());
    scratch.edit("lib/kiln.rb", "positive?", "nonzero?");
    scratch.edit("lib/kiln.rb", "    :cool", "    # Slowly.\n      :cool");
    scratch.edit("lib/kiln.rb", "  private", "  def load; end\n\n  private");
    scratch.git("add lib");
    scratch.edit("lib/kiln.rb", "900", "950");
    assert_eq!(files(&scratch, "--staged", "mode"), ["legacy_code"]);
    assert_eq!(changes(&scratch, "--staged"), ["modified", "unchanged", "unchanged", "new"]);
    assert_eq!(changes(&scratch, "--branch"), ["modified", "modified", "unchanged", "new"]);
}

#[test]
fn a_rename_is_legacy_code_and_takes_its_edits_along() {
    let scratch = Scratch::with(&[("lib/kiln.rb", KILN), ("lib/clay.rb", "class Clay; end\n")]).committed();
    scratch.answer("discover --interactive", "none\n\n");
    scratch.git("mv lib/kiln.rb lib/fourneau_é.rb");
    scratch.git("rm lib/clay.rb");
    let found = scratch.json("discover --staged");
    assert_eq!((&found["files"][0]["mode"], &found["files"][0]["selected"]), (&json!("legacy_code"), &json!(false)));
    assert_eq!(column(&found["files"][0]["methods"], "change"), ["unchanged"; 3]);
    assert_eq!(found["deleted"], json!(["lib/clay.rb"]));
    assert!(!scratch.read(".whenwith.lock").contains("lib/clay.rb"));
}

#[test]
fn a_branch_is_compared_with_where_it_left_its_base() {
    let scratch = Scratch::with(&[("gem/lib/kiln.rb", KILN), ("lib/other.rb", "")]).committed();
    scratch.git("branch work");
    scratch.edit("gem/lib/kiln.rb", "900", "950");
    scratch.git("commit -am hotter");
    scratch.git("checkout work");
    scratch.write("gem/lib/clay.rb", "class Clay; end\n");
    scratch.git("add .");
    scratch.git("commit -m clay");
    scratch.write("gem/lib/untracked.rb", "");
    for arguments in ["-C gem --branch", "-C gem --branch main"] {
        assert_eq!(files(&scratch, arguments, "source_file"), ["lib/clay.rb", "lib/untracked.rb"]);
        assert_eq!(files(&scratch, arguments, "mode"), ["new_code"; 2]);
    }
    assert!(scratch.run("discover --branch=--output=x").stderr.contains("git knows no branch or commit `--output=x`"));
}

#[test]
fn git_modes_need_a_repository_but_no_commit() {
    let scratch = Scratch::with(&[("lib/kiln.rb", KILN)]);
    let outcome = scratch.run("discover --staged");
    assert!(outcome.code == 2 && outcome.stderr.contains("name the files"), "{outcome:?}");
    scratch.git("init");
    scratch.git("add lib");
    assert_eq!([changes(&scratch, "--staged"), changes(&scratch, "--branch")], [["new"; 3]; 2]);
}

#[test]
fn the_red_zone_stops_only_new_code() {
    let scratch = Scratch::with(&[]).committed();
    scratch.write("lib/glaze.rb", &red_class());
    scratch.write("lib/kiln.rb", KILN);
    assert_eq!(files(&scratch, "--branch", "stopped"), ["true", "false"]);
    let stopped = scratch.run("discover --branch");
    assert!(stopped.code == 1 && stopped.stderr.contains("--allow-red"), "{stopped:?}");
    assert!(scratch.read("tmp/rspec_metadata/lib_glaze.yml").contains("discovery_agent_completed: false"));
    for arguments in ["discover --branch --allow-red", "discover"] {
        let outcome = scratch.run(arguments);
        assert!(outcome.code == 0 && outcome.stderr.starts_with("warning: the file is in the red zone"), "{outcome:?}");
    }
}

#[test]
fn a_choice_of_files_outlives_tmp() {
    let scratch = empty_files("lib/a.rb lib/b.rb lib/c.rb");
    assert!(
        scratch.answer("discover --interactive", "4\n1-2\nlater: #1\n").stderr.contains("Use numbers from 1 to 3.")
    );
    scratch.answer("discover --interactive", "1\n\n");
    std::fs::remove_dir_all(scratch.path("tmp")).unwrap();
    assert_eq!(files(&scratch, "", "skip_reason"), ["null", "User deselected", "Custom: later: #1"]);
    scratch.answer("discover --interactive", "all\n");
    assert_eq!(files(&scratch, "", "selected"), ["true"; 3]);
    assert!(!scratch.read(".whenwith.lock").contains("lib/"));
    assert_eq!(scratch.run("discover --interactive").code, 2);
}
