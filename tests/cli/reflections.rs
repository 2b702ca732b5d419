//! Code that asks what a class, an object or a library has.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_class_that_is_given_has_what_it_is_asked_for() {
    let source = "module Marked; end

class Inspector
  def hooks(klass) = klass.instance_methods.include?(:before_save) ? :hooked : :bare
  def secret(klass) = klass.private_method_defined?(:token) ? :secret : :open
  def limit(klass) = klass.const_defined?(:LIMIT) ? :limited : :free
  def marked(klass) = klass.include?(Marked) ? :marked : :plain
end
";
    let parts = ["define_method(:before_save)", "private :token", "const_set(:LIMIT,", "Class.new { include Marked }"];
    assert_holds(&specified("inspector", source).1, &parts);
}

#[test]
fn the_class_of_an_input_has_what_it_is_asked_for() {
    let source = "class Finder
  def policy(record) = record.class.respond_to?(:policy_class) ? :own : :usual
  def zoned(time) = time.class.name == 'Clock::Zoned' ? :zoned : :local
end
";
    let parts = ["define_singleton_method(:policy_class)", "define_singleton_method(:name) { |*| 'Clock::Zoned' }"];
    assert_holds(&specified("finder", source).1, &parts);
}

#[test]
fn an_input_has_each_method_of_a_list_that_it_is_asked_for() {
    let source = "class Cache
  NEEDED = %i[lookup remember].freeze

  def usable(store) = NEEDED.all? { |name| store.respond_to?(name) } ? :usable : :useless
end
";
    assert_holds(&specified("cache", source).1, &["lookup:", "remember:", "eq(:usable)"]);
}

#[test]
fn a_subclass_has_the_hook_whose_name_the_code_builds() {
    let source = "class Machine
  def fire(event) = respond_to?(\"on_#{event}\") ? public_send(\"on_#{event}\") : :ignored
end
";
    assert_holds(&specified("machine", source).1, &["Class.new(Machine) { define_method(:on_", "eq(:ignored)"]);
}

#[test]
fn a_version_that_the_code_compares_is_stubbed_with_that_of_a_release() {
    let source = "require 'json'
class Compat
  def mode = Gem::Version.new(RUBY_VERSION) >= Gem::Version.new('2.5') ? :new : :old
  def major = JSON::VERSION.to_i < 2 ? :old : :new
end
";
    let (_, spec) = specified("compat", source);
    assert_holds(&spec, &["when the Ruby version is the installed one", "stub_const('JSON::VERSION', '1.0.0')"]);
    let release = regex::Regex::new(r"stub_const\('RUBY_VERSION', '[12]\.\d\.\d'\)").unwrap();
    assert!(release.is_match(&spec), "{spec}");
}

#[test]
fn a_library_whose_method_the_code_asks_after_is_there_with_that_method() {
    let source = "class Stage
  def name = defined?(Deploy.stage) ? Deploy.stage.upcase : 'local'
end
";
    assert_holds(&specified("stage", source).1, &["class_double('Deploy', stage:", "eq('local')"]);
}

#[test]
fn a_class_that_is_looked_up_in_a_list_or_a_table_is_one_that_is_there() {
    let source = "require 'net/http'

class Call
  VERBS = [Net::HTTP::Get, Net::HTTP::Post].freeze
  TAGS = { Range => 'span', Regexp => 'pattern' }.freeze

  def initialize(verb) = @verb = verb
  def check = VERBS.include?(@verb) ? :known : :unknown
  def self.tag(value) = TAGS.key?(value.class) ? TAGS[value.class] : 'other'
end
";
    assert_holds(&specified("call", source).1, &["eq(:known)", "let(:verb) { Net::HTTP::"]);
}

#[test]
fn an_object_of_another_library_is_built_with_what_its_constructor_requires() {
    let source = "require 'net/http'

class Reader
  def self.state(response)
    case response
    when Net::HTTPRedirection then :moved
    when Net::HTTPUnauthorized then :refused
    end
  end

  def self.kind(thing) = thing.is_a?(Net::HTTP::Post) ? thing.path : :other
end
";
    let parts = ["Net::HTTPFound.new('1.1', '302', 'Found')", "eq(:refused)", "Net::HTTP::Post.new("];
    assert_holds(&specified("reader", source).1, &parts);
}

#[test]
fn an_error_is_of_a_class_with_each_name_that_the_code_tests_for() {
    let source = "class Reporter
  def level(error)
    return :ignore if %w[Shop::NotFound Shop::Gone].include?(error.class.name)
    return :retry if error.class.name.end_with?('TimeoutError')

    error.class.name.match?(/Denied/) ? :auth : error.message.upcase
  end
end
";
    assert_holds(&specified("reporter", source).1, &["Class.new(StandardError)", "eq(:retry)", "eq(:auth)"]);
}

#[test]
fn a_handler_is_found_by_a_name_that_the_code_has_edited() {
    let source = "class Hook
  def handle(event)
    name = \"handle_#{event[:type].tr('.', '_')}\"
    respond_to?(name, true) ? send(name, event[:amount]) : :ignored
  end

  private

  def handle_invoice_paid(amount) = amount > 100 ? :big : :small
end
";
    assert_holds(&specified("hook", source).1, &["'invoice.paid'", "eq(:big)", "eq(:small)"]);
}
