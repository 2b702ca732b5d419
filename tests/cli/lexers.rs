//! Code that reads a text token by token, or field by field.

use crate::scratch::{assert_holds, specified};

#[test]
fn each_operator_of_a_lexer_is_tried_between_its_operands() {
    let source = r"class Comparison
  def holds?(text)
    @rest = text
    left, operator, right = Array.new(3) { token }
    raise ArgumentError, 'a number is missing' unless left.is_a?(Integer) && right.is_a?(Integer)

    case operator
    when :above then left > right
    when :below then left < right
    when :same then left == right
    when :other then left != right
    when :divides then (right % [left, 1].max).zero?
    end
  end

  private

  def token
    found = case @rest.lstrip
            when /\A\d+/ then $&.to_i
            when /\A>/ then :above
            when /\A</ then :below
            when /\A==/ then :same
            when /\A!=/ then :other
            when /\Adivides/ then :divides
            else raise ArgumentError, 'unknown token'
            end
    @rest = $'
    found
  end
end
";
    assert_holds(&specified("comparison", source).1, &["!=", "divides"]);
}

#[test]
fn the_digits_of_a_pattern_make_a_date_that_exists() {
    let source = r"class Stamp
  def self.half(text)
    fields = /\A(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)\z/.match(text)
    return unless fields

    from, to = fields.captures.map(&:to_i).each_slice(6).map { |parts| Time.utc(*parts) }
    from < to ? :forward : :backward
  end
end
";
    assert_holds(&specified("stamp", source).1, &["eq(:forward)", "eq(:backward)"]);
}

#[test]
fn a_text_has_a_character_or_an_escape_for_each_range_of_codes() {
    let source = r"module Codec
  def self.width(text)
    text.each_char.sum do |char|
      case char.ord
      when 0x300..0x36f then 0
      when 0x4e00..0x9fff then 2
      else 1
      end
    end
  end

  def self.unescape(text) = text.gsub(/\\u(\h{4})/) { (0xd800..0xd8ff).cover?($1.hex) ? 'half' : 'whole' }
end
";
    assert_holds(&specified("codec", source).1, &["half", "whole"]);
}
