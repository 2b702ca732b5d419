//! Code that works with the objects and the conventions of other libraries.

use crate::scratch::{Scratch, assert_holds, specified};

#[test]
fn a_throw_is_expected_with_its_value() {
    let source = "class Gate
  def check(user)
    throw :halt, 401 unless user
    throw :abort, user if user.banned?
    :ok
  end
end
";
    assert_holds(
        &specified("gate", source).1,
        &["it 'throws :halt'", "throw_symbol(:halt, 401)", "throw_symbol(:abort)"],
    );
}

#[test]
fn code_may_complain_of_its_arguments_in_the_words_of_ruby() {
    let source = "module Route
  def self.add(*args)
    raise ArgumentError, \"wrong number of arguments (#{args.size} for 2)\" unless args.size == 2
    args.join(' ')
  end
end
";
    assert_holds(&specified("route", source).1, &["raise_error(ArgumentError)"]);
}

#[test]
fn a_key_is_a_real_one_of_each_kind() {
    let source = "require 'openssl'
module Signing
  def self.algorithm(key)
    case key
    when OpenSSL::PKey::RSA then key.private? ? 'RS256' : 'none'
    when OpenSSL::PKey::EC then key.group.curve_name == 'secp384r1' ? 'ES384' : 'ES256'
    end
  end
end
";
    let keys = ["OpenSSL::PKey::RSA.new(1024) }", "RSA.new(1024).public_key", "EC.generate('secp384r1')"];
    assert_holds(&specified("signing", source).1, &keys);
}

#[test]
fn a_node_is_parsed_from_markup_with_what_the_code_asks_of_it() {
    let source = "require 'nokogiri'
module Links
  def self.kind(node)
    return :other unless node.name == 'a'
    return :anchor unless node['href']

    node.at_css('img') ? :picture : :text
  end
end
";
    let spec = specified("links", source).1;
    assert_holds(&spec, &["Nokogiri::XML.parse('<a href=", "<img>", "eq(:picture)", "eq(:anchor)"]);
    assert!(!spec.contains("instance_double"), "{spec}");
}

#[test]
fn a_validator_gets_the_option_that_its_base_class_asks_for_and_a_double_for_the_errors() {
    let source = "require 'active_model'
class PhoneValidator < ActiveModel::EachValidator
  def validate_each(record, attribute, value)
    record.errors.add(attribute, options[:message] || 'is invalid') unless value.match?(/\\A\\d{7}\\z/)
  end
end
";
    let spec = specified("phone_validator", source).1;
    assert_holds(&spec, &["attributes: [:name]", "have_received(:add).with('color', 'is invalid')"]);
    assert!(!spec.contains("message: true") && !spec.contains("'add'"), "{spec}");
}

#[test]
fn the_class_of_a_stand_in_answers_too() {
    let source = "class Labels
  attr_accessor :held

  def of(record) = record.class.table_name ? :stored : :virtual

  def kept(record)
    self.held = record
    held.class.abstract? ? :abstract : :concrete
  end
end
";
    assert_holds(&specified("labels", source).1, &["table_name:", "abstract?:"]);
}

#[test]
fn a_function_that_is_named_for_a_class_has_its_library_required() {
    let source = "module Paths\n  def self.kind(path) = Pathname(path).absolute? ? :absolute : :relative\nend\n";
    assert_holds(&specified("paths", source).1, &["require 'pathname'"]);
}

#[test]
fn a_library_may_open_a_session_and_use_any_verb() {
    let library = "require 'net/http'
class Fetcher
  def status(path) = Net::HTTP.new('127.0.0.1', 1).start { |http| http.get(path, 'User-Agent' => 'Fetcher 1.2') }.code
end
FETCHER = { default: Fetcher.new }.freeze
";
    let source = "require_relative '../vendor/fetcher'
module Page
  def self.state = FETCHER[:default].status('/docs') == '404' ? :missing : :found
end
";
    let project = Scratch::with(&[("vendor/fetcher.rb", library), ("lib/page.rb", source)]);
    project.covered();
    let spec = project.read("spec/page_spec.rb");
    assert_holds(&spec, &["receive(:start).and_yield(http)", "Net::HTTPNotFound"]);
    assert!(!spec.contains("Fetcher 1.2"), "{spec}");
}

#[test]
fn a_rails_that_is_only_a_namespace_gives_way_to_a_double() {
    let source = "require 'pathname'
require_relative '../vendor/sanitizer'
module Settings
  def self.source = Rails.root.join('config', 'shop.yml').exist? ? :file : Rails.env
end
";
    let project = Scratch::with(&[("vendor/sanitizer.rb", "module Rails; end\n"), ("lib/settings.rb", source)]);
    project.done("generate");
    project.green();
    assert_holds(&project.read("spec/settings_spec.rb"), &["stub_const('Rails'", "eq('test')"]);
}

#[test]
fn a_key_is_found_by_the_value_that_a_large_table_has_for_it() {
    let source = "module Keys
  NAMES = (1..150).to_h { |number| [\"k#{number * 7919}x\", :\"key#{number}\"] }.freeze

  def self.move(code)
    return -1 if NAMES[code] == :key83
    return 1 if NAMES[code] == :key126

    0
  end
end
";
    assert_holds(&specified("keys", source).1, &["k657277x", "k997794x"]);
}

#[test]
fn a_spec_requires_the_file_that_brings_a_method_which_the_code_takes_for_granted() {
    let helpers = "module Kit\n  def self.row(cells) = cells.empty? ? 'none' : tabled(cells)\nend\n";
    let project = Scratch::with(&[
        ("vendor/tables.rb", "def tabled(cells) = cells.join(' | ')\n"),
        ("lib/kit.rb", "module Kit; end\n"),
        ("lib/kit/cli.rb", "require_relative '../../vendor/tables'\nrequire_relative 'helpers'\ndef Kit.run = 1\n"),
        ("lib/kit/helpers.rb", helpers),
    ]);
    project.covered();
    assert_holds(&project.read("spec/kit/helpers_spec.rb"), &["require 'kit/cli'"]);
}

#[test]
fn a_class_that_a_plugin_is_to_define_is_stubbed() {
    let source = "module Queueing
  def self.next_step = Queueing::Job.reserve ? :work : :wait
  def self.stop = Queueing::Job.clear_locks
end
";
    assert_holds(&specified("queueing", source).1, &["stub_const('Queueing::Job'", "eq(:work)", "eq(:wait)"]);
}

#[test]
fn what_is_compared_with_a_duration_is_one() {
    let source = "require 'active_support/all'
module Retention
  def self.kind(period) = period < 2.days ? :short : :long
end
";
    assert_holds(&specified("retention", source).1, &["let(:period) { 30.days }"]);
}

#[test]
fn a_gem_that_opens_rails_does_not_make_the_project_an_application() {
    let source = "require_relative '../vendor/sanitizer'
module Dice
  def self.roll = rand(1000)
end
";
    let project = Scratch::with(&[("vendor/sanitizer.rb", "module Rails; end\n"), ("lib/dice.rb", source)]);
    project.covered();
    assert_holds(&project.read("spec/dice_spec.rb"), &["Random.srand(1)", "eq(37)"]);
}

#[test]
fn a_missing_method_may_be_named_by_an_object() {
    let source = "module Rates
  Code = Struct.new(:to_s)

  def self.of(known) = known ? 2 : raise(NoMethodError.new('no such rate', Code.new('EUR'), receiver: self))
end
";
    assert_holds(&specified("rates", source).1, &["eq(2)", "raise_error(NoMethodError"]);
}

#[test]
fn a_response_has_each_class_that_the_code_names() {
    let source = "require 'net/http'

class Fetcher
  def target(url)
    response = Net::HTTP.get_response(URI(url))
    response.is_a?(Net::HTTPRedirection) ? response['location'] : [response['content-type'], url].last
  end
end
";
    let (_, spec) = specified("fetcher", source);
    assert_holds(&spec, &["Net::HTTPFound.new('1.1', '302', 'Found')", "eq('https://example.com/moved')"]);
}

#[test]
fn an_error_that_a_library_wraps_is_mended_and_not_expected() {
    let library = "require 'json'

module Codec
  module JSON
    class DecodeError < StandardError; end

    def self.decode(text)
      ::JSON.parse(text)
    rescue ::JSON::ParserError => e
      raise DecodeError, e.message, e.backtrace
    end
  end
end
";
    let source = "module Stock
  def self.state(reply) = Codec::JSON.decode(reply)['sold'] ? :gone : :here
end
";
    let helper = "require_relative 'codec'\n";
    let project =
        Scratch::with(&[("lib/stock.rb", source), ("spec/codec.rb", library), ("spec/spec_helper.rb", helper)]);
    project.covered();
    assert!(!project.read("spec/stock_spec.rb").contains("DecodeError"));
}

#[test]
fn an_absent_library_that_a_file_is_named_for_gets_a_stand_in() {
    let source = "class PagerdutyChannel
  def deliver(text) = text.empty? ? :skipped : Pagerduty.trigger(text)
end
";
    let (_, spec) = crate::scratch::specified("pagerduty", source);
    assert_holds(&spec, &["stub_const('Pagerduty'"]);
}

#[test]
fn a_way_that_only_earlier_runs_have_opened_in_another_library_is_not_said_to_be_reached() {
    let library = "module Meter\n  def self.reads = @reads = @reads.to_i + 1\nend\n";
    let source = "require_relative '../vendor/meter'
class Gauge
  def read(scale) = Meter.method(:reads).call > 9 ? (scale.empty? ? :low : :low) : :low
end
";
    let project = Scratch::with(&[("vendor/meter.rb", library), ("lib/gauge.rb", source)]);
    let summary = &project.json("generate")["summary"];
    let spec = project.read("spec/gauge_spec.rb");
    assert!(summary["branches_reached"] == 1 && !spec.contains("context"), "{summary} {spec}");
}

#[test]
fn a_file_that_takes_delegate_for_granted_gets_active_support() {
    let source = "class Label
  delegate :upcase, to: :text
  attr_reader :text

  def initialize(text) = @text = text
  def shout(loud) = loud ? upcase : text
end
";
    assert_holds(&specified("label", source).1, &["require 'active_support/all'", "#shout"]);
    let forwarding = source.replace("delegate :upcase, to: :text", "extend Forwardable\n  delegate upcase: :text");
    let spec = specified("label", &forwarding).1;
    assert!(!spec.contains("active_support"), "{spec}");
}
