//! Methods that define other methods.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_macro_with_the_name_of_the_method_that_it_defines_is_called_on_a_subclass() {
    let source = "class Filter
  def self.limit(number)
    define_method(:limit) { number }
  end

  def limit = 10
  def over?(size) = size > limit ? :over : :within
end
";
    let (_, spec) = specified("filter", source);
    assert_holds(&spec, &["Class.new(described_class)", "eq(10)"]);
    assert!(!spec.contains("described_class.limit"), "{spec}");
}

#[test]
fn a_macro_that_wraps_a_writer_gets_a_class_with_that_attribute() {
    let source = r##"module Trimming
  def trims(name)
    alias_method "untrimmed_#{name}=", "#{name}=" if method_defined?("#{name}=")
    define_method("#{name}=") do |value|
      public_send("untrimmed_#{name}=", value.empty? ? :blank : value.strip)
    end
  end
end
"##;
    let (_, spec) = specified("trimming", source);
    assert_holds(&spec, &["attr_accessor :widget", "record.widget = ", "eq(:blank)"]);
    assert!(!spec.contains("untrimmed"), "{spec}");
}
