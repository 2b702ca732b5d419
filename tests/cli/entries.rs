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

#[test]
fn so_do_the_keywords_that_a_method_collects() {
    let source = "class Bill
  def state(**parts)
    parts[:base] * parts[:count] + parts[:levy] - parts[:credit] + parts[:tip] > 500 ? :review : :pass
  end
end
";
    assert_holds(&specified("bill", source).1, &["eq(:review)", "eq(:pass)"]);
}

#[test]
fn what_is_indexed_by_a_word_is_a_table_with_that_key() {
    let source = "class Catalog
  def initialize(products) = @products = products

  def band(order)
    product = @products[order[:sku]] or return :unknown
    product[:cents] > 1000 ? :dear : :cheap
  end
end
";
    assert_holds(&specified("catalog", source).1, &["eq(:dear)", "eq(:cheap)", "eq(:unknown)"]);
}

#[test]
fn a_line_has_the_field_that_is_asked_for_and_a_row_each_item_that_a_block_takes() {
    let source = "class Sheet
  def state(line) = line.split('|')[5] == 'void' ? :void : :live
  def legs(stops) = stops.map { |name, miles, notes| notes[:skip] || miles > 60 ? nil : name }
end
";
    assert_holds(&specified("sheet", source).1, &["|void'", "eq(:void)", "skip:"]);
}

#[test]
fn a_hash_gets_the_keys_that_a_list_requires() {
    let source = "class Login
  REQUIRED = %i[host user token realm].freeze

  def self.check(options)
    return :incomplete if (REQUIRED - options.keys).any?

    (options.keys - REQUIRED).empty? ? :exact : :more
  end
end
";
    assert_holds(&specified("login", source).1, &["realm: ", "eq(:exact)"]);
}

#[test]
fn a_table_is_nested_as_the_arguments_of_a_dig_ask() {
    let source = "class Prefs
  def initialize(data) = @data = data
  def lookup(section, key) = @data.dig(section, key, :value) ? :set : :missing
end
";
    assert_holds(&specified("prefs", source).1, &["eq(:set)", "eq(:missing)"]);
}
