//! Numbers that the code works out from an input before it compares them.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_narrow_band_behind_a_division_is_hit() {
    let source = "module Upload
  def self.size_class(bytes)
    kilobytes = bytes / 1024
    kilobytes.between?(500, 510) ? :borderline : :clear
  end
end
";
    assert_holds(&specified("upload", source).1, &["let(:bytes) { 512_", "eq(:borderline)"]);
}

#[test]
fn a_number_is_found_that_the_code_raises_to_a_power() {
    let source = "module Plot\n  def self.kind(side) = side * side == 1369 ? :standard : :other\nend\n";
    assert_holds(&specified("plot", source).1, &["37 }", "eq(:standard)"]);
}

#[test]
fn the_year_of_a_date_is_moved_for_each_range_of_ages() {
    let source = "require 'date'

module Fare
  def self.group(born)
    case Date.today.year - born.year
    when 0..12 then :child
    when 13..17 then :teen
    when 18..64 then :adult
    else :senior
    end
  end
end
";
    assert_holds(&specified("fare", source).1, &["eq(:teen)", "eq(:adult)", "(2011, "]);
}

#[test]
fn a_lambda_that_is_asked_at_several_points_is_a_function_of_them() {
    let source = "module Slope
  def self.of(curve)
    left, middle, right = [0, 4, 10].map { |x| curve.call(x) + 0.0 }
    return :valley if middle < left && middle < right

    left < right ? :rising : :level_or_falling
  end
end
";
    assert_holds(&specified("slope", source).1, &["->(number) { (number - 4.2)**2 }", "eq(:valley)", "eq(:rising)"]);
}

#[test]
fn a_number_that_is_asked_for_its_sign_is_solved_for() {
    let source = "module Stock
  def self.state(sold)
    left = 4321 - sold
    return :oversold if left.negative?

    left.zero? ? :sold_out : :available
  end
end
";
    assert_holds(&specified("stock", source).1, &["4321", "eq(:oversold)", "eq(:sold_out)"]);
}
