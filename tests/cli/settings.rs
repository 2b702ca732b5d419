//! Settings that a module holds, which an example changes and puts back.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_configuration_object_is_set_and_put_back() {
    let source = "module Shop
  class Config
    attr_accessor :sandbox, :mailer
  end

  def self.config = @config ||= Config.new

  class Api
    def host = Shop.config.sandbox ? 'test' : 'live'
    def greet(name) = Shop.config.mailer.deliver(name) ? :sent : :kept
  end
end
";
    let (_, spec) = specified("shop", source);
    assert_holds(&spec, &["before { Shop.config.sandbox = true }", "example.run Shop.config.sandbox = original"]);
    assert_holds(&spec, &["Shop.config.mailer = instance_double('Mailer', deliver: true)"]);
}

#[test]
fn a_hash_of_options_is_set_and_put_back() {
    let source = "module Pen
  def self.options = @options ||= { color: false }

  class Ink
    def tone = Pen.options[:color] ? :bright : :plain
  end
end
";
    assert_holds(&specified("pen", source).1, &["Pen.options[:color] = ", "Pen.options.replace(original)"]);
}

#[test]
fn a_singleton_that_is_changed_is_of_a_class_of_its_own() {
    let source = "require 'singleton'
class Shelf
  include Singleton
  def initialize = @items = {}
  def add(key) = @items[key] = true
  def find(key) = @items.key?(key) ? :there : :absent
end
";
    assert_holds(&specified("shelf", source).1, &["Class.new(described_class).instance", "eq(:there)"]);
}

#[test]
fn a_setting_whose_getter_falls_back_is_unset_again() {
    let source = "module Region
  class << self
    attr_writer :limit

    def label = @label || ENV['SHOP_REGION']
    def limit = @limit || 30
    def tight? = limit < 10 ? :tight : :loose

    def label=(label)
      @label = label
    end
  end
end
";
    let (_, spec) = specified("region", source);
    let unset = ["described_class.label = nil", "described_class.limit = nil"];
    assert_holds(&spec, &[unset[0], unset[1], "expect(label).to be_nil", ":label).to('widget')", "eq(:tight)"]);
    assert!(!spec.contains("original"), "{spec}");
}

#[test]
fn a_setter_of_a_module_that_clears_its_setting_is_first_given_a_value() {
    let source = "module Remote
  class << self
    attr_reader :proxy

    def proxy=(url)
      @proxy = url == '' ? nil : url
    end
  end
end
";
    let spec = specified("remote", source).1;
    assert_holds(&spec, &[".to(nil)"]);
    assert!(spec.find("around do").unwrap() < spec.find("context").unwrap(), "{spec}");
}

#[test]
fn what_a_multiple_assignment_leaves_in_a_module_stays_with_a_copy() {
    let source = "module Firewall
  def self.allow(host)
    @open, @only = host.empty?, host
    nil
  end

  def self.open? = @open
end
";
    let spec = specified("firewall", source).1;
    assert_holds(&spec, &["described_class.clone", "change(copy, :open?)"]);
    assert!(!spec.contains("described_class.allow"), "{spec}");
}

#[test]
fn a_variable_of_the_thread_that_is_only_set_around_a_block_is_set_directly() {
    let source = "class Tenant
  def within(name)
    Thread.current[:tenant] = name
    yield
  ensure
    Thread.current[:tenant] = nil
  end

  def scope = Thread.current[:tenant] ? :own : :global
end
";
    assert_holds(&specified("tenant", source).1, &["eq(:own)", "Thread.current[:tenant] = original"]);
}
