use std::fs;

use crate::scratch::{Scratch, column};

const FERRY: &str = "class Ferry < Boat
  def board(passenger, cars)
    raise ArgumentError unless passenger.ticketed?

    cars >= Dock::BERTHS ? :wait : :sail
  end
end
";
const METADATA: &str = "tmp/rspec_metadata/lib_ferry.yml";

fn harbour() -> Scratch {
    Scratch::with(&[
        ("lib/ferry.rb", FERRY),
        ("lib/boat.rb", "class Boat; end\n"),
        ("lib/dock.rb", "class Dock\n  BERTHS = 12\nend\n"),
        ("lib/gull.rb", "File.write('ran', '')\n"),
    ])
}

fn analyzed() -> Scratch {
    let scratch = harbour();
    assert_eq!(scratch.run("analyze").code, 0);
    scratch
}

fn is_cached(scratch: &Scratch) -> bool {
    column(&scratch.json("analyze lib/ferry.rb")["files"], "cached") == ["true"]
}

fn skeleton(scratch: &Scratch) -> String {
    assert_eq!(scratch.run("analyze").code, 0);
    scratch.run(&format!("skeleton {METADATA}")).stdout
}

fn reword(scratch: &Scratch) {
    scratch.edit(METADATA, "description: passenger is not ticketed", "description: a stowaway comes");
}

#[test]
fn writes_valid_metadata_and_executes_nothing() {
    let scratch = analyzed();
    assert_eq!(scratch.run("validate").stdout, "4 files checked, 0 invalid\n");
    let metadata = scratch.read(METADATA);
    assert!(metadata.contains("threshold_value: 12\n") && metadata.contains("code_analyzer_completed: true"));
    assert!(!scratch.path("ran").exists() && !scratch.path(".whenwith.lock").exists());
}

#[test]
fn the_cache_holds_until_something_that_the_file_reaches_changes() {
    let scratch = analyzed();
    scratch.write("lib/gull.rb", "");
    scratch.write("lib/ferry.rb", FERRY);
    assert!(is_cached(&scratch));
    for (file, old, new) in
        [("lib/ferry.rb", "wait", "stay"), ("lib/boat.rb", "; ", ";\n"), ("lib/dock.rb", "12", "13")]
    {
        scratch.edit(file, old, new);
        assert_eq!([is_cached(&scratch), is_cached(&scratch)], [false, true], "{file}");
    }
    assert!(scratch.read(METADATA).contains("threshold_value: 13\n"));
}

#[test]
fn a_changed_source_must_be_analyzed_before_the_next_stage() {
    let scratch = analyzed();
    scratch.edit("lib/ferry.rb", "wait", "stay");
    scratch.run("discover");
    assert!(scratch.run(&format!("skeleton {METADATA}")).stderr.contains("run `whenwith analyze` first"));
}

#[test]
fn edits_survive_a_new_analysis_and_the_loss_of_tmp() {
    let scratch = analyzed();
    reword(&scratch);
    scratch.edit(METADATA, "terminal: false", "terminal: true");
    scratch.edit(METADATA, "spec/ferry_spec.rb", "spec/boats_spec.rb\nowner: harbour office");
    scratch.edit(METADATA, "analyzed: true", "analyzed: true\n    ticket: 7");
    scratch.edit("lib/ferry.rb", "class Ferry", "\n\nclass Ferry");

    let edited = skeleton(&scratch);
    assert!(edited.contains("when a stowaway comes") && !edited.contains("cars"), "{edited}");
    assert!(
        scratch.read(METADATA).contains("\nowner: harbour office\n") && scratch.read(METADATA).contains("ticket: 7")
    );

    fs::remove_dir_all(scratch.path("tmp")).unwrap();
    assert_eq!(skeleton(&scratch), edited);
    assert!(scratch.read(METADATA).contains("spec_path: spec/boats_spec.rb"));
}

#[test]
fn an_edit_can_be_changed_and_taken_back() {
    let scratch = analyzed();
    reword(&scratch);
    scratch.run("analyze");
    scratch.edit(METADATA, "a stowaway comes", "a pirate comes");
    scratch.edit("lib/ferry.rb", "wait", "stay");
    assert!(skeleton(&scratch).contains("when a pirate comes"));
    scratch.edit(METADATA, "a pirate comes", "passenger is not ticketed");
    scratch.edit("lib/ferry.rb", "stay", "wait");
    assert_eq!(skeleton(&scratch), skeleton(&analyzed()));
}

#[test]
fn edits_arrive_and_leave_with_the_lock() {
    let (mine, theirs) = (analyzed(), analyzed());
    reword(&theirs);
    theirs.run("discover");
    mine.write(".whenwith.lock", &theirs.read(".whenwith.lock"));
    assert!(skeleton(&mine).contains("stowaway"));
    fs::remove_file(mine.path(".whenwith.lock")).unwrap();
    assert!(!skeleton(&mine).contains("stowaway"));
}

#[test]
fn a_deselected_file_stays_out() {
    let scratch = analyzed();
    scratch.edit(METADATA, "selected: true", "selected: false");
    scratch.run("analyze");
    fs::remove_dir_all(scratch.path("tmp")).unwrap();
    assert!(!column(&scratch.json("analyze")["files"], "source_file").contains(&"lib/ferry.rb".into()));
}

#[test]
fn warns_of_edits_that_cannot_be_carried() {
    let scratch = analyzed();
    reword(&scratch);
    scratch.edit(METADATA, "threshold_value: 12", "threshold_value: 20");
    assert!(scratch.run("analyze").stderr.contains("hold only until its source changes"));
    assert!(scratch.read(METADATA).contains("threshold_value: 20"));
    scratch.edit("lib/ferry.rb", "ticketed?", "sober?");
    assert!(scratch.run("analyze").stderr.contains("of `Ferry#board` no longer matches the code"));
    assert!(!skeleton(&scratch).contains("stowaway"));
    scratch.write("lib/ferry.rb", FERRY);
    assert!(skeleton(&scratch).contains("stowaway"));
}

#[test]
fn metadata_that_is_broken_or_not_ours_is_not_lost() {
    let scratch = analyzed();
    scratch.edit(METADATA, "terminal: true", "terminal: maybe");
    let broken = scratch.read(METADATA);
    assert_eq!((scratch.run("analyze").code, scratch.read(METADATA)), (1, broken));

    let scratch = harbour();
    let theirs = "slug: a\nsource_file: lib/ferry.rb\nclass_name: Ferry\nmethods: [{name: moor}]\n";
    scratch.write(METADATA, theirs);
    assert!(scratch.run("analyze").stderr.contains("lib_ferry.yml.orig"));
    assert_eq!(scratch.read(&format!("{METADATA}.orig")), theirs);
}
