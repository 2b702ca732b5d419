//! Methods that ask after what another has put into their object.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_subclass_of_a_collection_is_filled_as_that_is() {
    let source = "class Ledger < Hash
  def state(account) = key?(account) ? :open : :unknown
end

class Pile < Array
  def position(card) = include?(card) ? index(card) : -1
end
";
    assert_holds(&specified("ledger", source).1, &["ledger[", "eq(:open)", "pile <<", "eq(0)"]);
}

#[test]
fn the_object_that_was_added_is_the_one_that_is_taken_out() {
    let source = "class Branch
  attr_reader :twigs

  def initialize = @twigs = []
  def graft(twig) = @twigs << twig.tap(&:twigs)
  def prune(twig) = @twigs.delete(twig) ? :cut : :absent
end
";
    assert_holds(&specified("branch", source).1, &["before { branch.graft(twig) }", "eq(:cut)"]);
}

#[test]
fn what_one_method_hands_out_is_handed_back_to_another() {
    let source = "require 'securerandom'

class Cloakroom
  def initialize = @hooks = {}
  def hang(coat) = SecureRandom.hex(8).tap { |token| @hooks[token] = coat }
  def fetch(token) = @hooks.key?(token) ? @hooks.delete(token) : :unknown
end
";
    assert_holds(&specified("cloakroom", source).1, &["let(:token) { cloakroom.hang(", "before { token }"]);
}

#[test]
fn a_mixin_is_compared_with_another_object_of_its_host() {
    let source = "module Ranked
  def outranks?(other)
    return :incomparable unless other.instance_of?(self.class)

    rank > other.rank ? :above : :not_above
  end
end
";
    assert_holds(&specified("ranked", source).1, &[".class.new(", "eq(:above)", "eq(:not_above)"]);
}
