//! Outcomes that are no branch, and first examples that show the work.

use crate::scratch::{assert_holds, specified};

/// The text of the first example.
fn first_example(spec: &str) -> &str {
    spec.lines().map(str::trim).find(|line| line.starts_with("it ")).unwrap()
}

#[test]
fn a_predicate_gives_both_answers_and_an_or_raise_raises() {
    let source = "module Codes
  def self.even_sum?(digits) = digits.chars.sum(&:to_i).even?

  def self.port(table, name)
    port = table[name] or raise KeyError, 'unknown'
    port.to_s
  end
end
";
    assert_holds(&specified("codes", source).1, &["be(true)", "be(false)", "raise_error(KeyError, 'unknown')"]);
}

#[test]
fn the_first_example_goes_through_a_list_that_has_something_in_it() {
    let source = "class Bill
  def initialize(lines = []) = @lines = lines
  def label = \"total #{@lines.sum { |line| line.price * line.quantity }}\"
end
";
    let spec = specified("bill", source).1;
    assert_eq!(first_example(spec.split("#label").nth(1).unwrap()), "it 'returns \"total 300\"' do", "{spec}");
}

#[test]
fn a_number_is_tried_above_a_limit_that_no_branch_shows() {
    let source = "module Tax\n  def self.due(wage) = [wage - 12_000, 0].max / 5\nend\n";
    assert_eq!(first_example(&specified("tax", source).1), "it 'returns 600' do");
}

#[test]
fn a_question_about_a_list_is_worded_and_asked_of_an_element() {
    let source = "module Shipping
  def self.cost(lines)
    return 0 if lines.all?(&:digital?)

    lines.any? { |line| line.weight > 50 } ? 25 : 5
  end

  def self.free?(lines) = lines.all? { |line| line.price.zero? }
end
";
    let spec = specified("shipping", source).1;
    let words = ["lines include only ones that are digital", "include none whose weight is above 50", "weight: 51"];
    assert_holds(&spec, &words);
    assert_holds(spec.split("only ones whose price is").nth(1).unwrap(), &["price: 0"]);
}

#[test]
fn a_form_is_valid_first_and_lends_that_to_the_method_that_saves_it() {
    let source = "class Signup
  REQUIRED = %i[email name].freeze
  attr_reader :errors

  def initialize(params)
    @params = params
    @errors = []
  end

  def valid?
    REQUIRED.each { |field| errors << field if @params[field].to_s.empty? }
    errors << :short if @params[:password].to_s.length < 8
    errors.empty?
  end

  def save = valid? ? :saved : :refused
end
";
    let spec = specified("signup", source).1;
    assert_holds(&spec, &["email: 'ada@example.com'", "eq(:saved)"]);
    assert!(spec.find("length is at least 8").unwrap() < spec.find("length is below 8").unwrap(), "{spec}");
    assert!(!spec.contains("'color'"), "{spec}");
}

#[test]
fn dates_come_before_and_after_and_a_long_list_is_a_product() {
    let source = "require 'date'
module Plan
  def self.state(ends_on, today) = today < ends_on ? :trial : :active
  def self.rank(posts) = posts.count > 100 ? :veteran : :new
  def self.phone(text) = text.gsub(/\\D/, '').length == 10 ? :whole : :broken
end
";
    assert_holds(&specified("plan", source).1, &["when today is before ends on", "] * 101", "'4155550123'"]);
}

#[test]
fn a_list_among_the_options_gets_the_member_that_is_looked_for() {
    let source = "class Scrubber
  DEFAULTS = { fields: [] }.freeze
  def initialize(config = {}) = @config = DEFAULTS.merge(config)
  def call(key) = @config[:fields].include?(key.downcase) ? :hidden : :shown
end
";
    assert_holds(&specified("scrubber", source).1, &["{ fields: ['color'] }", "eq(:hidden)"]);
}

#[test]
fn a_document_is_read_as_an_object_or_by_a_section() {
    let source = "require 'json'
require 'ostruct'
module Hook
  def self.kind(body) = JSON.parse(body, object_class: OpenStruct).data.amount > 1000 ? :review : :accept
  def self.url(text, env) = JSON.parse(text)[env].fetch('url', nil) ? :own : :shared
  def self.shape(regexp) = regexp.names.empty? && !regexp.casefold? ? :plain : :special
end
";
    assert_holds(&specified("hook", source).1, &["'data' => { 'amount' => 1001 }", "=> { 'url' => ", "eq(:special)"]);
}

#[test]
fn a_validation_that_notes_every_fault_gets_an_input_with_none() {
    let source = "class SignUp
  def initialize(params, users) = (@params, @users = params, users)

  def save
    errors = []
    errors << 'mismatch' if @params[:password] != @params[:password_confirmation]
    errors << 'short' if @params[:password].to_s.size < 8
    errors << 'taken' if @users.exists?(email: @params[:email])
    errors << 'terms' unless %w[1 true].include?(@params[:terms])
    errors << 'young' if @params[:age].to_i < 70
    errors.empty? ? :saved : errors
  end
end
";
    let alone = ["mismatch", "taken", "terms", "young"].map(|fault| format!("eq(['{fault}'])"));
    let spec = specified("sign_up", source).1;
    assert_holds(&spec, &["eq(:saved)"]);
    assert_holds(&spec, &alone.each_ref().map(String::as_str));
}

#[test]
fn a_list_that_is_searched_for_twins_gets_some() {
    let source =
        "class Roll\n  def check(people) = people.uniq(&:email).size == people.size ? :distinct : :twins\nend\n";
    assert_holds(&specified("roll", source).1, &["eq(:distinct)", "eq(:twins)"]);
}

#[test]
fn a_sum_gets_all_its_points() {
    let source = "class Risk
  def level(order)
    score = 0
    score += 30 if order[:amount] > 1000
    score += 25 if order[:channel] == 'phone'
    score += 20 if order[:email] =~ /@temp\\./
    score += 15 if order[:attempts] > 30
    score += 10 if order[:first]
    score > 95 ? :block : :accept
  end
end
";
    assert_holds(&specified("risk", source).1, &["eq(:block)"]);
}
