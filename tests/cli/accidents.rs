//! Code whose first calls crash, so that the search must learn from the errors.

use crate::scratch::{Scratch, assert_holds, specified};

#[test]
fn a_reader_of_fixed_fields_gets_enough_bytes() {
    let source = "class Header
  def initialize(io)
    @name = io.read(100).unpack1('Z*')
    @size = io.read(4).unpack1('N')
  end

  def kind
    @size.zero? ? :empty : :full
  end
end
";
    assert_holds(&specified("header", source).1, &[".b.ljust(256, ", "eq(:empty)", "eq(:full)"]);
}

#[test]
fn a_text_that_ruby_cannot_parse_is_replaced_by_one_that_it_can() {
    let source = "require 'json'

module Stamp
  def self.fields(remark)
    JSON.parse(remark).keys
  end
end
";
    assert_holds(&specified("stamp", source).1, &[r#"'{"name":"widget"}'"#, "eq(['name'])"]);
}

#[test]
fn an_option_that_an_error_asks_for_is_given() {
    let source = "class Order
  def initialize(options)
    lacking = (%w[wei_ght].map { |name| name.delete('_').to_sym } - options.keys).first
    raise ArgumentError, \"option '#{lacking}' is required\" if lacking
  end

  def ready?
    true
  end
end
";
    assert_holds(&specified("order", source).1, &["weight: ", "expect(result).to be(true)"]);
}

#[test]
fn a_parameter_that_is_named_for_a_mixin_gets_a_host() {
    let source = "module Courier
  def fee
    7
  end
end

module Shipping
  def self.cost(courier)
    courier.fee + 1
  end
end
";
    assert_holds(&specified("shipping", source).1, &["let(:courier) { Object.new.extend(Courier) }", "eq(8)"]);
}

#[test]
fn an_error_that_is_given_its_backtrace_is_no_accident() {
    let source = "module Level
  def self.check(level)
    raise ArgumentError, 'too high', caller if level > 7

    level
  end
end
";
    assert_holds(&specified("level", source).1, &["raise_error(ArgumentError, 'too high')"]);
}

#[test]
fn a_limit_on_length_is_met_by_a_repeated_letter() {
    let source = "module Post\n  def self.fits?(text)\n    text.length > 280 ? :no : :yes\n  end\nend\n";
    assert_holds(&specified("post", source).1, &["'a' * 281"]);
}

#[test]
fn an_object_is_built_with_what_its_own_new_takes() {
    let source = "class Point
  def self.new(text)
    super(text.size, 2)
  end

  def initialize(x, y)
    @x = x
    @y = y
  end

  def sum
    @x + @y
  end
end
";
    assert_holds(&specified("point", source).1, &["describe '#sum'", "described_class.new('hello world')", "eq(13)"]);
}

#[test]
fn a_call_finds_an_installed_gem_and_misses_an_absent_one() {
    let source = "class Plugins
  def differ
    require 'diff/lcs'
    :loaded
  end

  def painter
    require 'diff/no_such_painter'
  rescue LoadError
    :absent
  end
end
";
    assert_holds(&specified("plugins", source).1, &["eq(:loaded)", "eq(:absent)"]);
}

#[test]
fn a_literal_that_only_a_spec_freezes_is_no_possible_bug() {
    let source = "class String
  def drop_dot!
    chomp!('.') if end_with?('.')
    self
  end
end
";
    let project = Scratch::with(&[("lib/dots.rb", source)]);
    assert_eq!(project.json("generate")["summary"]["possible_bugs"], serde_json::json!([]));
    assert_holds(&project.read("spec/dots_spec.rb"), &["when string ends with a dot"]);
}
