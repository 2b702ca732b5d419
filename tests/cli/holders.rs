//! Settings that no plain attribute of the project's holds. An example sets each through the way that the code reads it.

use crate::scratch::{Scratch, assert_holds, specified};

/// The spec of a method that reads a setting. A later spec must find that as it was.
fn spec_reading(definitions: &str, setting: &str) -> String {
    let line = format!("class Line\n  def call(text) = {setting} ? text.upcase : text\nend\n");
    let (project, spec) = specified("line", &format!("{definitions}\n{line}"));
    let later = format!("RSpec.configure {{ |config| config.after(:suite) {{ abort 'left set' if {setting} }} }}\n");
    project.write("spec/later_spec.rb", &later);
    project.green();
    assert!(!spec.contains("allow("), "{spec}");
    spec
}

#[test]
fn a_member_of_a_struct_is_put_back() {
    let source = "module Ink\n  Config = Struct.new(:loud)\n  def self.config = @config ||= Config.new(false)\nend";
    assert_holds(&spec_reading(source, "Ink.config.loud"), &["Ink.config.loud = true", "Ink.config.loud = original"]);
}

#[test]
fn an_attribute_that_an_open_struct_lacked_is_deleted_again() {
    let source = "require 'ostruct'\nmodule Ink\n  def self.config = @config ||= OpenStruct.new(width: 80)\nend";
    let spec = spec_reading(source, "Ink.config.loud");
    assert_holds(&spec, &["before { Ink.config.loud = ", "Ink.config.delete_field(:loud)", "to_h: { width: 80 }"]);
}

#[test]
fn what_the_code_itself_sets_there_is_put_back_too() {
    let source = "require 'ostruct'
module Ink
  def self.config = @config ||= OpenStruct.new(loud: false)
  def self.shout = config.loud = true
end";
    assert_holds(&spec_reading(source, "Ink.config.loud"), &["described_class.config.loud = original"]);
}

#[test]
fn a_private_table_is_reached_through_the_accessors_of_its_owner() {
    let source = "module Ink
  class Config
    def initialize = @values = {}
    define_method(:loud) { @values.fetch(:loud, false) }
    define_method(:loud=) { |value| @values[:loud] = value }
  end

  def self.config = @config ||= Config.new
end";
    assert_holds(&spec_reading(source, "Ink.config.loud"), &["Ink.config.loud = original"]);
}

#[test]
fn or_through_its_brackets() {
    let source = "module Ink
  @values = { loud: false }
  def self.[](key) = @values[key]

  def self.[]=(key, value)
    @values[key] = value
  end
end";
    assert_holds(&spec_reading(source, "Ink[:loud]"), &["Ink[:loud] = true", "Ink[:loud] = original"]);
}

#[test]
fn a_registry_gets_no_entry_that_would_stay_as_nil() {
    let source = "module Inks
  @all = { black: 1 }
  def self.[](name) = @all[name]
  def self.sum = @all.values.sum

  def self.[]=(name, value)
    @all[name] = value
  end
end

class Line
  def call(text) = Inks[:red] ? text.upcase : text
end
";
    let spec = crate::scratch::partly_specified("line", source);
    assert!(spec.contains("describe '#call'") && !spec.contains("[:red] ="), "{spec}");
}

#[test]
fn a_setting_that_a_module_passes_on_is_put_back_through_the_module() {
    let source = "require 'forwardable'
module Ink
  class Config
    attr_accessor :loud
  end

  class << self
    extend Forwardable
    def_delegators :config, :loud, :loud=
    private def config = @config ||= Config.new
  end
end";
    assert_holds(&spec_reading(source, "Ink.loud"), &["Ink.loud = true", "Ink.loud = original"]);
}

#[test]
fn a_setting_may_lie_several_readers_deep() {
    let source = "module Ink
  class Pen
    attr_accessor :loud
  end

  class Config
    attr_reader :pen

    def initialize = @pen = Pen.new
  end

  def self.config = @config ||= Config.new
end";
    assert_holds(&spec_reading(source, "Ink.config.pen.loud"), &["Ink.config.pen.loud = original"]);
}

#[test]
fn a_constant_is_changed_only_if_it_is_named_as_settings_are() {
    assert_holds(
        &spec_reading("module Ink\n  CONFIG = { loud: false }\nend", "Ink::CONFIG[:loud]"),
        &["replace(original)"],
    );
    let table = "class Line\n  STYLES = { loud: false }\n  def call(text) = STYLES[:loud] ? text.upcase : text\nend\n";
    assert!(!crate::scratch::partly_specified("line", table).contains("STYLES"));
}

#[test]
fn a_setting_that_another_library_keeps_is_put_back() {
    let gem = "module Knobs
  VALUES = {}
  def knob(name)
    define_singleton_method(name) { VALUES[name] }
    define_singleton_method(:\"#{name}=\") { |value| VALUES[name] = value }
  end
end
";
    let source = "module Ink
  extend Knobs
  knob :loud
end

class Line
  def call(text) = Ink.loud ? text.upcase : text
end
";
    let project = Scratch::with(&[
        ("lib/line.rb", source),
        ("vendor/knobs.rb", gem),
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", "require_relative '../vendor/knobs'\n"),
    ]);
    project.covered();
    assert_holds(&project.read("spec/line_spec.rb"), &["Ink.loud = true", "Ink.loud = original"]);
}
