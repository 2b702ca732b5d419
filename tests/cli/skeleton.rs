use std::fs;

use crate::scratch::{Outcome, Scratch};

pub const LENDING: &str = include_str!("../fixtures/lending.yml");
const ENROLLED: &str = "{name: reader_enrolled, type: binary, states: [enrolled, not_enrolled]}";

fn skeleton(metadata: &str) -> Outcome {
    Scratch::with(&[("desk.yml", metadata)]).run("skeleton desk.yml")
}

/// The contexts and examples of a skeleton, indented by nesting.
fn outline(metadata: &str) -> String {
    let outcome = skeleton(metadata);
    assert_eq!(outcome.code, 0, "{outcome:?}");
    let (mut outline, mut open) = (String::new(), Vec::new());
    for line in outcome.stdout.lines().map(str::trim) {
        let margin = "  ".repeat(open.iter().filter(|is_context| **is_context).count());
        let context = line.strip_prefix("context ").map(|rest| rest[1..rest.len() - "' do".len()].replace('\\', ""));
        if let Some(text) = context.as_deref().or(line.starts_with("it ").then_some("it")) {
            outline += &format!("{margin}{text}\n");
        }
        if line.ends_with(" do") {
            open.push(context.is_some());
        } else if line == "end" {
            open.pop();
        }
    }
    outline
}

/// The contexts that a format 1 file with these characteristics gives.
fn contexts(characteristics: &[&str]) -> Vec<String> {
    let outline = outline(&format!("characteristics: [{}]", characteristics.join(", ")));
    outline.lines().filter(|line| line.trim() != "it").map(str::to_owned).collect()
}

/// The contexts of one characteristic at the second level.
fn nested(fields: &str) -> Vec<String> {
    let contexts = contexts(&[ENROLLED, &format!("{{{fields}, depends_on: reader_enrolled}}")]);
    contexts.iter().filter_map(|line| line.strip_prefix("  ")).map(str::to_owned).collect()
}

#[test]
fn gives_the_expected_outlines() {
    for name in ["default_parent", "format_two", "independent_roots", "terminal_states"] {
        let read =
            |kind| fs::read_to_string(format!("{}/tests/fixtures/skeleton/{name}.{kind}", env!("CARGO_MANIFEST_DIR")));
        assert_eq!(outline(&read("yml").unwrap()), read("outline").unwrap(), "{name}");
    }
}

#[test]
fn prints_all_five_placeholders_in_their_places() {
    let metadata = format!(
        "class_name: Desk\nmethod: lend\ncharacteristics:\n- {ENROLLED}\n- {{name: shelf, states: [top], depends_on: reader_enrolled}}"
    );
    let outcome = skeleton(&metadata);
    let expected = "# frozen_string_literal: true

RSpec.describe Desk do
  describe '#lend' do
    subject(:result) { instance.lend }

    let(:instance) { described_class.new }
    {COMMON_SETUP}

    context 'when reader enrolled' do
      {SETUP_CODE}

      context '{CONTEXT_WORD} shelf is top' do
        {SETUP_CODE}

        it '{BEHAVIOR_DESCRIPTION}' do
          {EXPECTATION}
        end
      end
    end

    context 'when reader not enrolled' do
      {SETUP_CODE}

      it '{BEHAVIOR_DESCRIPTION}' do
        {EXPECTATION}
      end
    end
  end
end
";
    assert_eq!(outcome.stdout, expected);
    assert!(outcome.stderr.starts_with("warning: `shelf` has no type"), "{outcome:?}");
}

#[test]
fn the_type_decides_the_word_and_the_text() {
    assert_eq!(
        nested("name: item_kind, type: enum, states: [book, audio_book]"),
        ["and item kind is book", "and item kind is audio_book"]
    );
    assert_eq!(nested("name: loan, type: sequential, states: [out, due]"), ["and loan is out", "and loan is due"]);
    assert_eq!(
        nested("name: card_signed, type: binary, states: [signed, not_signed]"),
        ["with card signed", "but card not signed"]
    );
    assert_eq!(
        nested("name: can_renew, type: binary, states: [allowed, denied]"),
        ["with can renew allowed", "but can renew denied"]
    );
    assert_eq!(
        nested("name: fine, type: range, states: [low, too_high]"),
        ["with fine is low", "but fine is too high"]
    );
    assert_eq!(
        nested("name: age, type: range, states: [new, used, old]"),
        ["and age is new", "and age is used", "and age is old"]
    );
}

#[test]
fn the_happy_path_comes_first() {
    let first = |fields: &str| contexts(&[&format!("{{name: card, {fields}}}")]).remove(0);
    assert_eq!(first("type: binary, states: [not_signed, signed]"), "when card signed");
    assert_eq!(first("type: range, states: [insufficient, sufficient]"), "when card is sufficient");
    assert_eq!(first("type: range, states: [invalid, not_valid, valid]"), "when card is valid");
    assert_eq!(first("type: range, states: [over_limit, within_limit]"), "when card is within limit");
    assert_eq!(first("type: enum, states: [not_issued, valid, lost]"), "when card is not_issued");
}

#[test]
fn every_first_level_context_opens_with_when() {
    let loan = "{name: loan, type: enum, states: [asked, out, due, back, lost]}";
    let states = ["asked", "out", "due", "back", "lost"].map(|state| format!("when loan is {state}"));
    assert_eq!(contexts(&[loan]), states);
    assert_eq!(contexts(&[loan, ENROLLED])[5..], ["when reader enrolled", "when reader not enrolled"]);
}

#[test]
fn levels_are_derived_whatever_the_order() {
    let copy = "{name: copy, type: range, states: [thin, thick], depends_on: medium}";
    let medium =
        "{name: medium, type: enum, states: [book, film, map], terminal_states: film, depends_on: reader_enrolled}";
    let expected = [
        "when reader enrolled",
        "  and medium is book",
        "    with copy is thin",
        "    but copy is thick",
        "  and medium is film",
        "  and medium is map",
        "    with copy is thin",
        "    but copy is thick",
        "when reader not enrolled",
    ];
    assert_eq!(contexts(&[copy, medium, ENROLLED]), expected);
}

#[test]
fn a_terminal_value_is_a_leaf_whatever_when_parent_says() {
    let role = "{name: role, type: enum, states: [clerk, visitor], terminal_states: [visitor]}";
    let key = "{name: key, type: enum, states: [held], depends_on: role, when_parent: [clerk, visitor]}";
    assert_eq!(contexts(&[role, key]), ["when role is clerk", "  and key is held", "when role is visitor"]);
    assert!(skeleton(&format!("characteristics: [{role}, {key}]")).stderr.contains("`visitor` is terminal"));
}

#[test]
fn format_two_uses_descriptions_as_they_are() {
    let expected = "when reader is enrolled
  and a book is asked for
    with credit to spare
      it
    but credit is short
      it
  and a film is asked for
    it
  and a map is asked for
    it
when reader is not enrolled
  it
it
";
    assert_eq!(outline(LENDING), expected);
}

#[test]
fn other_spellings_give_the_same_skeleton() {
    let (head, rest) = LENDING.split_at(LENDING.find("methods:\n").unwrap());
    let variants = [
        format!("\u{feff}{LENDING}"),
        LENDING.replace('\n', "\r\n"),
        format!("---\n# Ours\n{}...\n", LENDING.replace("level: 1\n", "level: 1 # the root\n\n")),
        format!("{rest}{head}"),
        LENDING.replace("terminal:", "Terminal:").replace("methods:", "METHODS:").replace("type: enum", "type: Enum"),
        LENDING.replace("terminal: true", "terminal: \"true\"").replace("value: true", "value: 'true'"),
        LENDING.replace(": true", ": yes").replace(": false", ": No").replace(": null", ": ~"),
        LENDING.replace(": null", ": nil").replace("2500", "2_500"),
        LENDING.replace("value: book", "value: :book").replace("- name:", "- :name:").replace(": range", ": :range"),
        LENDING.replace("[book]", "[:book]").replace("[true]", "true"),
        format!("open: &open {{terminal: false}}\n{}", LENDING.replace("terminal: false", "<<: *open")),
    ];
    let clean = skeleton(LENDING).stdout;
    for variant in variants {
        let outcome = skeleton(&variant);
        assert_eq!((&outcome.stdout, outcome.stderr.as_str()), (&clean, ""), "{variant}");
    }
}

#[test]
fn names_stay_text() {
    let outcome = skeleton(
        &LENDING.replace("class_name: LendingDesk", "class_name: A; exit").replace("name: lend", "name: a; exit"),
    );
    assert!(outcome.stdout.contains("RSpec.describe 'A; exit' do"), "{outcome:?}");
    assert!(outcome.stdout.contains("instance.public_send(:'a; exit')"), "{outcome:?}");
}

#[test]
fn waits_for_the_analyzer_and_skips_what_is_not_selected() {
    let early = skeleton(&LENDING.replace("code_analyzer_completed: true", "code_analyzer_completed: false"));
    assert!(early.code == 1 && early.stdout.is_empty() && early.stderr.contains("run `whenwith analyze`"), "{early:?}");
    let skipped = skeleton(&LENDING.replace("selected: true", "selected: false"));
    assert!(skipped.code == 0 && skipped.stdout.is_empty() && skipped.stderr.contains("not selected"), "{skipped:?}");
}

#[test]
fn marks_the_projects_own_metadata_and_keeps_its_comments() {
    let commented = format!("# Agreed with the desk.\n{LENDING}");
    let scratch = Scratch::with(&[("tmp/rspec_metadata/desk.yml", &commented), ("desk.yml", &commented)]);
    assert_eq!(
        [scratch.run("skeleton desk.yml").code, scratch.run("skeleton tmp/rspec_metadata/desk.yml").code],
        [0, 0]
    );
    assert_eq!(scratch.read("desk.yml"), commented);
    let marker = format!(
        "  test_architect_completed: true\n  test_architect_version: \"{}\"\n  errors",
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(scratch.read("tmp/rspec_metadata/desk.yml"), commented.replace("  errors", &marker));
}
