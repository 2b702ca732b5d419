//! Code that a call leaves for later: procs that it returns, and methods that it defines.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_proc_that_is_returned_is_called() {
    let source = "class Pricing\n  def rebate = ->(price) { price > 10 ? price - 1 : price }\nend\n";
    let (_, spec) = specified("pricing", source);
    assert_holds(&spec, &["it 'returns a proc that returns 10' do expect(rebate.call(10)).to eq(10)"]);
}

#[test]
fn a_method_that_a_macro_defines_is_called() {
    let source = r##"module Flags
  def flag(name)
    define_method("#{name}=") { |value| @set = value ? :on : :off }
    define_method(name) { @set ? @set : :unset }
  end
end
"##;
    let (_, spec) = specified("flags", source);
    assert_holds(&spec, &["which returns :unset' do flag expect(host.new.widget).to eq(:unset)", "eq(:on)"]);
}

#[test]
fn a_class_that_is_made_is_described_and_used() {
    let source = "class Foundry
  def cast(is_heavy)
    Class.new(StandardError) { define_method(:weight) { is_heavy ? 90 : 2 } }
  end

  def blank = Class.new(StandardError)
end
";
    let (_, spec) = specified("foundry", source);
    assert_holds(&spec, &["have_attributes(superclass: eq(StandardError))", "expect(cast.new.weight).to eq(90)"]);
}

#[test]
fn a_module_that_is_made_is_mixed_in() {
    let source = "module Traits
  def self.sized(limit) = Module.new { define_method(:fits?) { |size| size > limit ? :no : :yes } }
end
";
    let (_, spec) = specified("traits", source);
    assert_holds(&spec, &["it 'defines fits?, which returns :no' do expect(Object.new.extend(sized).fits?("]);
}

#[test]
fn a_setter_that_is_given_what_it_starts_with_is_first_given_something_else() {
    let source = "class Tag
  attr_reader :script

  def script=(value)
    store(value)
  end

  private

  def store(value)
    @script = value ? value.capitalize : nil
  end
end
";
    assert_holds(&specified("tag", source).1, &["before { tag.script = ", ".to(nil)"]);
}

#[test]
fn a_method_that_works_only_inside_a_block_is_called_there() {
    let source = "class Seeds
  def write(io)
    @io = io
    yield self
  ensure
    @io = nil
  end

  def <<(seed)
    raise 'not writing' unless @io

    @io.write(seed.nil? ? 'none' : seed.inspect)
  end
end
";
    assert_holds(&specified("seeds", source).1, &["{ |item| item << nil }"]);
}

#[test]
fn a_lazy_result_is_iterated_and_a_hash_that_fills_itself_is_asked() {
    let source = "class Lines
  def kinds(text) = Enumerator.new { |out| text.each_line { |line| out << (line.start_with?('#') ? :note : :code) } }
  def sizes = Hash.new { |table, key| table[key] = key.empty? ? :blank : key.size }
end
";
    assert_holds(
        &specified("lines", source).1,
        &["kinds.first(5)", "returns an enumerator that gives", "returns a hash that gives :blank"],
    );
}

#[test]
fn a_parser_that_is_returned_is_given_its_switches() {
    let source = "require 'optparse'

class Flags
  attr_reader :options

  def initialize = @options = {}

  def parser
    OptionParser.new do |parser|
      parser.on('--level N', Integer) { |level| @options[:level] = level > 5 ? 5 : level }
    end
  end
end
";
    assert_holds(&specified("flags", source).1, &["when the result parses \"--level", "to({ level: 5 })"]);
}

#[test]
fn a_private_method_that_is_handed_out_is_called() {
    let source = "class Observer
  def callback = method(:note)

  private

  def note(count) = count > 3 ? :many : :few
end
";
    assert_holds(&specified("observer", source).1, &["callback.call(", "eq(:many)", "eq(:few)"]);
}
