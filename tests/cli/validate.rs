use crate::scratch::{Scratch, column};
use crate::skeleton::LENDING;

/// `line:column message` for each diagnostic of an invalid file.
fn faults(metadata: &str) -> Vec<String> {
    let scratch = Scratch::with(&[("desk.yml", metadata)]);
    assert_eq!(scratch.run("validate desk.yml").code, 1);
    let found = &scratch.json("validate desk.yml")["diagnostics"];
    assert!(
        column(found, "file").iter().all(|file| file == "desk.yml") && !column(found, "help").contains(&"null".into())
    );
    let places = column(found, "line").into_iter().zip(column(found, "column"));
    places.zip(column(found, "message")).map(|((line, column), message)| format!("{line}:{column} {message}")).collect()
}

fn fault(old: &str, new: &str) -> String {
    faults(&LENDING.replacen(old, new, 1)).join("; ")
}

#[test]
fn accepts_a_complete_file_whose_slug_is_its_own() {
    let outcome = Scratch::with(&[("tmp/rspec_metadata/desk.yml", LENDING)]).run("validate");
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (0, "1 file checked, 0 invalid\n", ""));
}

#[test]
fn says_where_what_and_what_to_do() {
    let outcome = Scratch::with(&[("desk.yml", &LENDING.replace("boolean", "boolen"))]).run("validate desk.yml");
    assert_eq!(outcome.stderr, "error: unknown type `boolen`\n  --> desk.yml:22:15\nhelp: did you mean `boolean`?\n\n");
}

#[test]
fn reports_all_five_rules_at_once() {
    let metadata = "slug: desk
source_file: desk.rb
methods:
  - name: lend
    characteristics:
      - {name: a, type: enum, values: []}
      - {name: b, type: enum, values: [{value: 1, terminl: true}], setup: {type: factory}}
automation:
  code_analyzer_completed: done
";
    let expected = [
        "1:1 `class_name` is missing",
        "6:39 `a` needs at least one value",
        "7:40 `description` is missing",
        "7:40 `terminal` is missing",
        "7:51 unknown key `terminl`",
        "7:82 unknown setup type `factory`",
        "9:28 `code_analyzer_completed` must be a boolean, but this is `done`",
    ];
    assert_eq!(faults(metadata), expected);
}

#[test]
fn reports_broken_structure() {
    assert_eq!(fault("depends_on: medium", "depends_on: medum"), "71:21 unknown parent `medum`");
    assert_eq!(fault("[book]", "[boko]"), "72:23 `medium` has no value `boko`");
    assert_eq!(fault("level: 3", "level: 4"), "70:16 `credit` is at level 4, but its parent `medium` is at level 2");
    assert_eq!(
        fault("depends_on: null", "depends_on: credit"),
        "34:21 `depends_on` makes a cycle: enrolled -> credit -> medium -> enrolled"
    );
    assert_eq!(fault("name: credit", "name: enrolled"), "55:15 two characteristics are named `enrolled`");
    assert_eq!(fault("value: film", "value: :book"), "43:20 `medium` has the value `book` twice");
    assert_eq!(fault("when_parent: null", "when_parent: [a]"), "35:22 `when_parent` needs a parent");
    assert_eq!(fault("'>='", "'=>'"), "66:29 unknown operator `=>`");
}

#[test]
fn reports_empty_cut_off_and_mistyped_files() {
    assert_eq!(faults("# nothing\n"), ["1:1 the file is empty"]);
    assert_eq!(faults("- a\n"), ["1:1 metadata must be a mapping, but this is a list"]);
    assert_eq!(fault("loc: 210", "loc: many"), "6:8 `loc` must be a whole number, but this is `many`");
    assert!(faults(&LENDING[..LENDING.find(">=").unwrap()])[0].starts_with("66:29 invalid YAML"));
}

#[test]
fn refuses_an_outline_that_would_explode() {
    let level =
        |level: u32| format!("- {{name: c{level}, type: enum, states: [a, b, c], depends_on: c{}}}\n", level - 1);
    let metadata = format!(
        "characteristics:\n- {{name: c0, type: enum, states: [a]}}\n{}",
        (1..30).map(level).collect::<String>()
    );
    assert_eq!(faults(&metadata), ["11:10 the method would have more than 10000 contexts"]);
}

#[test]
fn a_path_that_is_not_there_is_a_usage_error() {
    let scratch = Scratch::with(&[]);
    for arguments in ["validate", "validate a.yml", "skeleton a.yml", "-C gone validate", "validate --format sarif"] {
        let outcome = scratch.run(arguments);
        assert!(outcome.code == 2 && outcome.stderr.contains("\nhelp: "), "{outcome:?}");
    }
    assert_eq!(column(&scratch.json("validate a.yml")["diagnostics"], "file"), ["a.yml"]);
}
