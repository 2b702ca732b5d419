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
