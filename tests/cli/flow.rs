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
