//! What a mixin asks of the class that takes it in, beyond plain methods.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_host_sets_a_variable_that_the_mixin_only_reads() {
    let source = "module Caching\n  def known(key) = @store.key?(key) ? :hit : :miss\nend\n";
    assert_holds(&specified("caching", source).1, &["attr_writer :store", "host.store = ", "eq(:hit)", "eq(:miss)"]);
}

#[test]
fn a_host_has_the_class_methods_that_the_mixin_calls() {
    let source = "module Stored\n  def place = self.class.table_name.empty? ? :nowhere : :table\nend\n";
    assert_holds(&specified("stored", source).1, &["define_singleton_method(:table_name)", "eq(:table)"]);
}

#[test]
fn a_double_that_a_host_answers_with_is_handed_in() {
    let source = "module Billing
  def bill(cents) = gateway_for(cents).charge(cents).approved? ? :paid : :declined
end
";
    assert_holds(&specified("billing", source).1, &["host.gateway_for = instance_double(", "eq(:paid)"]);
}

#[test]
fn a_method_that_a_mixin_leaves_to_its_host_raises_what_the_mixin_rescues() {
    let source = "module Reading
  def line
    fetch_line.upcase
  rescue EOFError
    :ended
  end

  private

  def fetch_line = raw_line(80).chomp
end
";
    let spec = specified("reading", source).1;
    assert_holds(&spec, &["define_method(:raw_line) { |*| raise(EOFError, 'boom') }", "eq(:ended)"]);
}
