//! The search aims at what is still open: a comparison, a block, a method that is called by name.

use crate::scratch::{assert_holds, specified};

#[test]
fn private_methods_that_a_table_names_are_reached() {
    let source = "class Editor
  COMMANDS = Hash[%w[shout chop].map { |name| [name.reverse, name] }]

  def run(steps, text)
    steps.inject(text) { |done, step| send(COMMANDS.fetch(step['do']), step, done) }
  end

  private

  def shout(step, text) = step['loud'] ? text.upcase : text.capitalize
  def chop(step, text) = step['size'] == 77 ? '' : text[1..]
end
";
    assert_holds(&specified("editor", source).1, &["'tuohs'", "'pohc'", "77"]);
}

#[test]
fn every_arm_of_a_long_case_is_reached_behind_a_switch() {
    let arms: String = ('a'..='z').map(|it| format!("      when /\\A{it}{it}!/ then '{it}'\n")).collect();
    let source = format!(
        "class Marks
  def initialize(text, extended: false)
    @text = text
    @extended = extended
  end

  def first
    return unless @extended

    case @text.strip
{arms}    end
  end
end
"
    );
    assert_holds(&specified("marks", &source).1, &["eq('a')", "eq('m')", "eq('z')"]);
}

#[test]
fn what_a_method_looks_up_is_added_first() {
    let source = "class Rota
  def initialize = @shifts = {}

  def open_shift(code, hours)
    @shifts[code] = hours
    nil
  end

  def check(*codes)
    codes.each { |code| raise KeyError, 'no such shift' unless @shifts.key?(\"#{code}-am\") }
    codes.size
  end
end
";
    assert_holds(&specified("rota", source).1, &["rota.open_shift(", "-am'"]);
}

#[test]
fn a_file_gets_the_extension_that_its_reader_asks_for() {
    let source = "class Loader
  def load(path)
    text = File.read(path)
    File.extname(path) == '.csv' ? text.split(',') : text
  end
end
";
    assert_holds(&specified("loader", source).1, &[".csv'"]);
}

#[test]
fn a_line_is_given_the_line_that_it_depends_on() {
    let source = "class Outline
  def items(text)
    last = nil
    text.each_line.map do |line|
      next 'plain' unless line =~ /\\A-> \\w+;/

      last ? 'next' : last = 'first'
    end
  end
end
";
    assert_holds(&specified("outline", source).1, &["first next"]);
}

#[test]
fn a_mutant_that_changes_one_variable_chooses_its_attribute() {
    let source = "class Parcel
  attr_reader :a, :b, :c, :weight

  def initialize(weight)
    @a = @b = @c = 'same'
    @weight = weight + 1
  end
end
";
    assert_holds(&specified("parcel", source).1, &["weight: "]);
}

#[test]
fn a_scanner_that_has_run_out_is_given_what_it_asks_for_next() {
    let source = "require 'strscan'
class Order
  def read(text)
    scanner = StringScanner.new(text)
    return :no_verb unless scanner.scan(/ship/)
    return :no_count unless scanner.scan(/<\\d>/)
    return :no_place unless scanner.scan(/to:/)
    return :no_day unless scanner.scan(/@mon/)

    scanner.getch == '!' ? :urgent : :usual
  end
end
";
    assert_holds(&specified("order", source).1, &["eq(:urgent)", "eq(:usual)"]);
}

#[test]
fn each_key_that_one_line_demands_is_added_in_turn() {
    let source = r#"class Zone
  FIELDS = %i[server mailbox serial refresh expire minimum].freeze

  def self.record(fields)
    FIELDS.each { |field| raise ArgumentError, "Missing field #{field}" unless fields.key?(field) }
    fields.size > FIELDS.size ? :extended : :standard
  end
end
"#;
    let (_, spec) = specified("zone", source);
    assert_holds(&spec, &["expire: true, minimum: true }", "eq(:standard)"]);
}

#[test]
fn a_step_is_repeated_for_each_key_that_is_demanded() {
    let source = r#"class Runner
  def initialize = @facts = {}

  def program(key, *values)
    values.empty? ? @facts[key] : @facts[key] = values.first
  end

  def run(arguments)
    need(:version, :description, :author)
    arguments.empty? ? :usage : :started
  end

  private

  def need(*keys)
    keys.each { |key| raise ArgumentError, "program #{key} required" if program(key).nil? }
  end
end
"#;
    let (_, spec) = specified("runner", source);
    assert_holds(&spec, &["runner.program(:author, ", "eq(:started)", "when nothing has been set beforehand"]);
}

#[test]
fn an_empty_table_is_filled_through_the_options_of_the_constructor() {
    let source = "require 'set'

class Resource
  def initialize(id, data = {})
    @id = id
    @fields = Set.new(data.keys)
  end

  def field?(name) = @fields.include?(name.to_sym) ? :known : :unknown
end
";
    let (_, spec) = specified("resource", source);
    assert_holds(&spec, &["let(:data) { { widget: true } }"]);
}
