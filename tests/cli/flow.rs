//! What code does with a value, however far from the parameter, says what to pass.

use crate::scratch::{assert_holds, specified};

fn first_example(name: &str, source: &str) -> String {
    let (_, spec) = specified(name, source);
    spec[..spec.find("expect").unwrap()].to_owned()
}

#[test]
fn a_value_is_followed_through_a_multiple_assignment() {
    let source = "class Route
  def initialize(a, b)
    @a, @b = a, b
  end

  def label = [@a[:town], @b[:street]].join(' ')
end
";
    assert_holds(&specified("route", source).1, &["town: ", "street: "]);
}

#[test]
fn an_element_is_followed_into_a_fold() {
    let source = "class Bill\n  def total(xs) = xs.inject(0) { |sum, x| sum + x[:cents] }\nend\n";
    assert_holds(&first_example("bill", source), &["cents: "]);
}

#[test]
fn a_value_is_followed_out_of_a_helper() {
    let source = "class Card
  def title(thing) = checked(thing).dig(:owner, :nickname)

  private

  def checked(it) = it
end
";
    assert_holds(&first_example("card", source), &["owner: { nickname: "]);
}

#[test]
fn what_is_added_suits_what_is_later_taken_out() {
    let source = "class Crate
  def initialize = @things = []
  def stow(x) = @things << x
  def labels = @things.map { |thing| thing[:label] }
end
";
    assert_holds(&specified("crate", source).1, &["let(:x) { { label: "]);
}

#[test]
fn a_value_is_followed_through_a_list_that_a_helper_returns() {
    let source = "class Pair
  def label(a, b)
    left, right = both(a, b)
    [left[:town], right[:street]].join(' ')
  end

  private

  def both(x, y) = [x, y]
end
";
    assert_holds(&first_example("pair", source), &["let(:a) { { town: ", "let(:b) { { street: "]);
}

#[test]
fn a_value_is_followed_through_send_and_a_splat() {
    let source = "class Relay
  def by_name(x) = send(:town_of, x)
  def by_list(xs) = town_of(*xs)

  private

  def town_of(it) = it[:town]
end
";
    assert_holds(&specified("relay", source).1, &["let(:x) { { town: ", "let(:xs) { [{ town: "]);
}

#[test]
fn a_value_is_followed_through_a_merge() {
    let source = "class Form\n  def title(x, y) = y.merge(x)[:heading]\nend\n";
    assert_holds(&first_example("form", source), &["let(:x) { { heading: "]);
}

#[test]
fn a_value_that_is_asked_for_its_host_is_a_uri() {
    let source = "require 'uri'\nclass Gate\n  def key(x) = [x.host, x.port, x.request_uri].join('|')\nend\n";
    assert_holds(&first_example("gate", source), &["let(:x) { URI('https://"]);
}

#[test]
fn a_file_that_is_parsed_holds_what_the_code_looks_for() {
    let source = "require 'yaml'
class Rota
  def initialize(path) = @shifts = YAML.load_file(path)['shifts']
  def nights = @shifts.map { |shift| shift['hours'] > 10 ? shift['nurse'] : 'none' }
end
";
    assert_holds(
        &specified("rota", source).1,
        &["YAML.dump({ 'shifts' => [", "'hours' => 11", "new(File.join(tmpdir, 'notes.txt'))"],
    );
}

#[test]
fn a_key_that_is_missed_in_a_parsed_text_is_added_to_that_text() {
    let source = r#"class Tag
  def initialize(url) = @fields = url.scan(/(\w+)=(\w+)/).to_h
  def mode = @fields.key?(%w[z y x].join) ? :exact : :loose
end
"#;
    assert_holds(&specified("tag", source).1, &["zyx=", "eq(:exact)"]);
}

#[test]
fn neighbours_that_are_compared_are_numbers() {
    let source = "class Series
  def trend(values) = values.each_cons(2).all? { |low, high| high > low } ? :rising : :mixed
end
";
    let (_, spec) = specified("series", source);
    assert!(spec.contains("eq(:mixed)") && !spec.contains("sample"), "{spec}");
}

#[test]
fn marks_that_are_deleted_from_a_text_are_no_key() {
    let source = "class Card
  def short?(number) = number.to_s.delete(' ').size < 4 ? :short : :long
end
";
    let (_, spec) = specified("card", source);
    assert!(!spec.contains("=>"), "{spec}");
}

#[test]
fn a_destructured_block_parameter_says_what_its_parts_are() {
    let source = "class Stock
  def worth(lots)
    lots.each_with_object({}) { |(name, (count, price)), all| all[name] = count * price if count.positive? }
  end
end
";
    assert_holds(&specified("stock", source).1, &["=> ["]);
}

#[test]
fn a_name_that_is_built_for_const_get_is_that_of_a_constant() {
    let source = r##"module Codec
  LEVEL_FAST = 1
  LEVEL_BEST = 9

  def self.slow?(level) = const_get("LEVEL_#{level.to_s.upcase}") > 5 ? :slow : :quick
end
"##;
    assert_holds(&specified("codec", source).1, &["let(:level) { :best }", "let(:level) { :fast }"]);
}
