//! Hashes that the code reads many keys of, and objects that it looks into.

use crate::scratch::{assert_holds, specified};

#[test]
fn data_gets_every_key_that_a_sum_needs() {
    let source = "class Freight
  def self.quote(order)
    fees = order['parcels'].map do |parcel|
      parcel['mass'] * parcel['tariff']['base'] + parcel['levy'] + parcel['toll'] + parcel['tariff']['extra']
    end
    due = fees.sum - order['credit'] - order['deposit'] + order['duty'] * order['fx']
    due > order['account']['ceiling'] ? :hold : :ship
  end
end
";
    assert_holds(&specified("freight", source).1, &["eq(:hold)", "eq(:ship)", "'tariff' => { '"]);
}

#[test]
fn so_does_the_data_that_a_receiver_is_built_from() {
    let source = "class Survey
  def initialize(data) = @data = data
  def title = [@data[:shop], @data[:period], @data[:region]].join(' ')

  def verdict
    share = 100.0 * @data[:pleased] / (@data[:pleased] + @data[:vexed] + @data[:silent]) + @data[:bonus]
    share > 50 ? :good : :poor
  end
end
";
    assert_holds(&specified("survey", source).1, &["eq(:good)", "eq(:poor)"]);
}

#[test]
fn an_object_whose_variable_is_read_from_outside_has_that_variable() {
    let source = "class Heading
  def initialize(view) = @assigns = view.instance_variable_get(:@assigns)
  def text = @assigns.key?('title') ? @assigns['title'] : 'untitled'
end
";
    let (_, spec) = specified("heading", source);
    assert_holds(&spec, &["Class.new { attr_writer :assigns }.new", "eq('untitled')"]);
    assert!(!spec.contains("instance_variable_get"), "{spec}");
}
