use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::code::{Block, Expr};
use crate::spec::{Example, Head, Setup, print};

fn define(name: &str, code: &str) -> Setup {
    Setup::Let { name: name.into(), value: Expr::Raw(code.into()) }
}

fn returns(value: i64) -> Example {
    Example::It { text: format!("returns {value}"), body: vec![Expr::Raw(format!("expect(fare).to eq({value})"))] }
}

fn leaf(text: &str, zone: i64, fare: i64) -> Group {
    let setup = vec![define("zone", &zone.to_string())];
    Group { setup, examples: vec![returns(fare)], ..Group::new(Head::Context(text.into())) }
}

fn spec_of(contexts: Vec<Group>) -> Spec {
    let subject = Setup::Subject { name: "fare".into(), value: Expr::Raw("tram.fare(zone)".into()) };
    let method = Group { setup: vec![subject], groups: contexts, ..Group::new(Head::Describe("#fare".into())) };
    let setup = vec![define("tram", "described_class.new"), define("driver", "nil")];
    let top = Group { setup, groups: vec![method], ..Group::new(Head::Top(Expr::constant("City::Tram"), None)) };
    Spec { groups: vec![top], ..Spec::default() }
}

fn zones(zones: impl IntoIterator<Item = i64>) -> Spec {
    spec_of(zones.into_iter().map(|zone| leaf(&format!("when zone is {zone}"), zone, zone * 10)).collect())
}

fn text(spec: &Spec) -> String {
    print::spec(spec, &Style::default())
}

/// Merges into `existing`, which we wrote as `ours`, replacing the examples whose lines hold `outdated`.
fn update(ours: &str, existing: &str, generated: &Spec, outdated: &[&str]) -> (String, Merged) {
    let marked = existing.lines().zip(1..).filter(|(line, _)| outdated.iter().any(|text| line.contains(text)));
    let outdated: Vec<u32> = marked.map(|(_, number)| number).collect();
    let written = written("a_spec.rb", ours.as_bytes()).unwrap();
    let options = Options { style: &Style::default(), written: &written, outdated: &outdated, apart: false };
    let merged = merge("a_spec.rb", existing.as_bytes(), generated, options).unwrap();
    (String::from_utf8(merged.bytes.clone()).unwrap(), merged)
}

fn merged(existing: &str, generated: &Spec) -> String {
    update("", existing, generated, &[]).0
}

#[test]
fn a_missing_context_goes_where_it_would_have_been_generated() {
    let whole = text(&zones([1, 2, 3]));
    for had in [&[1, 2][..], &[1, 3], &[2, 3], &[2]] {
        let before = text(&zones(had.iter().copied()));
        let (after, outcome) = update(&before, &before, &zones([1, 2, 3]), &[]);
        assert_eq!(after, whole);
        assert_eq!(outcome.added, 3 - had.len());
        assert_eq!(outcome.written, written("", whole.as_bytes()).unwrap());
    }
}

#[test]
fn line_ends_comments_and_edits_stay() {
    let edit = |text: String| {
        let text = text
            .replace("eq(20)", "be > 5")
            .replace("    context 'when zone is 2", "    # far\n    context 'when zone is 2");
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    };
    assert_eq!(merged(&edit(text(&zones([2]))), &zones([1, 2, 3])), edit(text(&zones([1, 2, 3]))));
}

#[test]
fn a_block_brings_the_setup_that_the_file_lacks() {
    let theirs = "module City\n  describe Tram do\n    let(:tram) { Tram.new(:red) }\n\n    context '#fare()' do\n    end\n  end\nend\n";
    let expected = "    context '#fare()' do
      context 'when zone is 1' do
        subject(:fare) { tram.fare(zone) }

        let(:tram) { described_class.new }
        let(:zone) { 1 }

        it 'returns 10' do
          expect(fare).to eq(10)
        end
      end
    end
";
    assert_eq!(merged(theirs, &zones([1])), theirs.replace("    context '#fare()' do\n    end\n", expected));
}

#[test]
fn a_hook_is_brought_once() {
    let mut generated = zones([1, 2]);
    generated.groups[0].setup.push(Setup::Hook { name: "before", block: Block::of(Expr::Raw("tram.start".into())) });
    assert_eq!(merged(&text(&zones([1])), &generated).matches("before { tram.start }").count(), 1);
    let mut had = generated.clone();
    had.groups[0].groups[0].groups.pop();
    assert_eq!(merged(&text(&had), &generated), text(&generated));
}

#[test]
fn a_block_keeps_clear_of_hooks_that_touch_its_objects() {
    let theirs = text(&zones([1])).replace("  describe '#fare'", "  before { tram.derail }\n\n  describe '#fare'");
    let after = merged(&theirs, &zones([1, 2]));
    assert_eq!(after, theirs + "\n" + text(&zones([2])).trim_start_matches("# frozen_string_literal: true\n\n"));
    assert_eq!(merged(&after, &zones([1, 2])), after);
}

#[test]
fn a_new_guard_adds_only_its_own_context() {
    let nested = [leaf("and zone is 1", 1, 10), leaf("and zone is 2", 2, 20)];
    let running = Group { groups: nested.into(), ..Group::new(Head::Context("when tram is running".into())) };
    let generated = spec_of(vec![running, leaf("when tram is parked", 0, 0)]);
    let edit = |text: String| text.replace("returns 20", "costs double").replace("eq(20)", "be > 5");
    let expected =
        spec_of(vec![leaf("when zone is 1", 1, 10), leaf("when zone is 2", 2, 20), leaf("when tram is parked", 0, 0)]);
    assert_eq!(merged(&edit(text(&zones([1, 2]))), &generated), edit(text(&expected)));
}

#[test]
fn a_reworded_context_is_not_added_again() {
    let reworded = text(&zones([1, 2])).replace("when zone is 2", "when riding to the suburbs");
    assert_eq!(merged(&reworded, &zones([1, 2])), reworded);
}

#[test]
fn the_same_examples_after_other_setup_are_another_test() {
    let under = |text: &str, tram: &str| {
        let (setup, groups) = (vec![define("tram", tram)], vec![leaf("and zone is 1", 1, 10)]);
        spec_of(vec![Group { setup, groups, ..Group::new(Head::Context(text.into())) }])
    };
    let by_day = text(&under("when it is day", "Tram.day"));
    assert!(merged(&by_day, &under("when it is night", "Tram.night")).contains("Tram.night"));
    assert_eq!(merged(&by_day, &under("when the sun is up", "Tram.day")), by_day);
}

#[test]
fn another_class_goes_before_the_data_with_its_requires() {
    let generated = Spec { requires: vec!["spec_helper".into(), "date".into()], ..zones([1]) };
    let after =
        merged("require 'rails_helper'\n\ndescribe(Bus) { it { is_expected.to be } }\n__END__\ndata", &generated);
    assert!(
        after.starts_with(
            "require 'rails_helper'\nrequire 'date'\n\ndescribe(Bus) { it { is_expected.to be } }\n\nRSpec"
        )
    );
    assert!(after.ends_with("  end\nend\n__END__\ndata"), "{after}");
}

#[test]
fn an_update_replaces_only_what_is_outdated_and_ours() {
    let ours = text(&zones([1, 2, 3]));
    let edited = ours.replace("eq(20)", "eq(20) # agreed");
    let dearer = spec_of((1..=3).map(|zone| leaf(&format!("when zone is {zone}"), zone, zone * 11)).collect());
    assert_eq!(update(&ours, &edited, &dearer, &[]).0, edited);

    let (after, outcome) = update(&ours, &edited, &dearer, &["returns 10", "returns 20"]);

    assert_eq!(after, edited.replace("10", "11"));
    let kept: Vec<_> = outcome.kept.iter().map(|&line| edited.lines().nth(line as usize - 1).unwrap().trim()).collect();
    assert_eq!(kept, ["it 'returns 20' do"]);
}

#[test]
fn an_update_replaces_our_example_beside_a_persons() {
    let ours = text(&zones([1]));
    let edited =
        ours.replace("      it 'returns 10'", "      it { is_expected.to be_positive }\n\n      it 'returns 10'");
    let dearer = spec_of(vec![leaf("when zone is 1", 1, 11)]);
    assert_eq!(update(&ours, &edited, &dearer, &["returns 10"]).0, edited.replace("10", "11"));

    let other_zone = edited.replace("let(:zone) { 1 }", "let(:zone) { 7 }");
    assert_eq!(update(&ours, &other_zone, &dearer, &["returns 10"]).0, other_zone);
}

#[test]
fn an_update_reaches_shared_examples() {
    let flat = |fare| spec_of((1..=4).map(|zone| leaf(&format!("when zone is {zone}"), zone, fare)).collect());
    let mut shared = flat(10);
    share::share(&mut shared, &Style::default());
    let ours = text(&shared);
    assert_eq!(merged(&ours, &shared), ours);
    let (after, outcome) = update(&ours, &ours, &flat(11), &["it 'returns 10'"]);
    assert_eq!((after, outcome.kept), (text(&flat(11)), vec![]));
}

#[test]
fn a_spec_that_does_not_parse_is_refused_with_its_line() {
    let options = Options { style: &Style::default(), written: &BTreeSet::new(), outdated: &[], apart: false };
    assert_eq!(merge("a_spec.rb", b"describe A do\n)\nend", &zones([1]), options).unwrap_err().line, Some(2));
}

fn random_contexts(random: &mut ChaCha8Rng, depth: u32) -> Vec<Group> {
    let mut contexts = Vec::new();
    for number in 0..4 {
        let mut context = leaf(&format!("when dial {depth} is {number}"), number, random.random_range(0..2));
        if depth < 2 && random.random_bool(0.3) {
            context.groups = random_contexts(random, depth + 1);
            context.examples.retain(|_| context.groups.is_empty());
        }
        contexts.extend(random.random_bool(0.7).then_some(context));
    }
    contexts
}

/// A spec as a person might have left it.
fn roughened(random: &mut ChaCha8Rng, text: &str) -> String {
    const ASIDES: [&str; 6] = [
        "# end",
        "",
        "let(:note) { <<~TEXT }\n  end\n# TEXT\nTEXT",
        "=begin\nend\n=end",
        "before { tram.wash }",
        "context('é') { }",
    ];
    let mut rough = String::new();
    for line in text.lines() {
        rough += &format!("{line}\n");
        if line.ends_with(" do") && !line.contains("it '") && random.random_bool(0.2) {
            rough += &format!("{}\n", ASIDES[random.random_range(0..ASIDES.len())]);
        }
    }
    match random.random_range(0..6) {
        0 => rough.replace('\n', "\r\n"),
        1 => rough.replace("  ", "\t"),
        2 => rough.trim_end().to_owned(),
        3 => rough.replace("end\n  end\nend", "end end end"),
        _ => rough,
    }
}

#[test]
fn a_merge_keeps_every_byte_and_a_second_changes_nothing() {
    let mut grown = 0;
    for seed in 0..300 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (old, new) = (spec_of(random_contexts(random, 0)), spec_of(random_contexts(random, 0)));
        let before = roughened(random, &text(&old));
        let after = merged(&before, &new);

        let mut lines = after.split('\n');
        assert!(before.split('\n').all(|line| lines.any(|kept| kept == line)), "seed {seed}:\n{before}\n{after}");
        assert_eq!(merged(&after, &new), after, "seed {seed}");
        grown += usize::from(after.len() > before.len());
    }
    assert!(grown > 150, "only {grown} merges added anything");
}
