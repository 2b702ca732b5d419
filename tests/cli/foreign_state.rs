//! What the code changes outside the project's own modules is as before once its specs have run.

use crate::scratch::{Scratch, assert_holds, specified};

/// The spec, after a green run at whose end each of the Ruby conditions holds.
fn leaving(source: &str, conditions: &[&str]) -> String {
    let project = Scratch::with(&[("lib/tuner.rb", source)]);
    project.done("generate");
    let checks: String = conditions.iter().map(|it| format!("  raise %q{{not {it}}} unless {it}\n")).collect();
    project.write("spec/own_spec.rb", &format!("RSpec.configuration.after(:suite) do\n{checks}end\n"));
    assert!(project.green() > 0);
    project.read("spec/tuner_spec.rb")
}

#[test]
fn a_setting_of_another_library_is_put_back() {
    let source = "require 'i18n'
require 'json'
class Tuner
  def mark(name) = JSON.create_id = \"#{name}_class\"
  def strict = Warning[:deprecated] = !Warning[:deprecated]
  def extend_path = I18n.load_path += ['de.yml']

  def separate
    config = I18n.config
    config.default_separator = '|'
  end
end
";
    let conditions = [
        "JSON.create_id == 'json_class'",
        "!Warning[:deprecated]",
        "I18n.load_path.empty?",
        "I18n.default_separator == '.'",
    ];
    let lines = ["JSON.create_id = original", "Warning[:deprecated] = original", "I18n.load_path = original"];
    let spec = leaving(source, &conditions);
    assert_holds(&spec, &lines);
    assert_holds(&spec, &["I18n.config.default_separator = original"]);
}

#[test]
fn a_setting_that_the_code_itself_puts_back_gets_no_hook() {
    let source = "require 'json'
class Tuner
  def marked
    old, JSON.create_id = JSON.create_id, 'kind'
    JSON.create_id.upcase
  ensure
    JSON.create_id = old
  end
end
";
    let spec = specified("tuner", source).1;
    assert!(spec.contains("eq('KIND')") && !spec.contains("around"), "{spec}");
}

#[test]
fn a_collection_of_another_library_gets_its_contents_again() {
    let source = "require 'i18n'
require 'yaml'
class Tuner
  def add = (I18n.load_path << 'de.yml').last
  def tag(name) = YAML.load_tags[\"!#{name}\"] = 'String'
end
";
    let spec = leaving(source, &["I18n.load_path.empty?", "YAML.load_tags.empty?"]);
    assert_holds(&spec, &["I18n.load_path.replace(original)", "YAML.load_tags.replace(original)"]);
}

#[test]
fn a_command_with_no_way_back_is_stubbed() {
    let source = "require 'active_support'
require 'active_support/notifications'
class Tuner
  def listen = ActiveSupport::Notifications.subscribe('sold') { |*| :heard } && :on
  def greet(word) = I18n.backend.store_translations(:en, greeting: word.to_s)
end
";
    let conditions = ["!ActiveSupport::Notifications.notifier.listening?('sold')", "!I18n.exists?(:greeting)"];
    let stubs = ["allow(ActiveSupport::Notifications).to receive(:subscribe)", "allow(I18n.backend).to receive("];
    assert_holds(&leaving(source, &conditions), &stubs);
}

#[test]
fn what_the_thread_keeps_is_put_back_whatever_its_key() {
    let source = "class Tuner
  def enter(tenant) = Thread.current.thread_variable_set(:tenant, tenant.to_s)
  def note(kind) = Thread.current[\"last_#{kind == :a ? 'a' : 'b'}\"] = 'seen'
end
";
    let conditions =
        ["!Thread.current.thread_variable_get(:tenant)", "!Thread.current[:last_a]", "!Thread.current[:last_b]"];
    assert_holds(&leaving(source, &conditions), &["thread_variable_set(:tenant, original)", "[:last_b] = original"]);
}

#[test]
fn an_object_of_another_library_that_a_module_holds_keeps_its_attributes() {
    let source = "require 'logger'
class Tuner
  LOG = Logger.new(File::NULL)
  def self.audit = @audit ||= Logger.new(File::NULL)
  def quiet = LOG.level = Logger::ERROR

  def label
    logger = self.class.audit
    logger.progname = 'tuner'
  end
end
";
    let spec = leaving(source, &["Tuner::LOG.debug?", "Tuner.audit.progname.nil?"]);
    assert_holds(&spec, &["Tuner::LOG.level = original", "described_class.audit.progname = original"]);
}

#[test]
fn the_options_that_a_gem_keeps_in_a_class_are_put_back() {
    let gem = "module Remote
  attr_reader :default_options
  def self.extended(base) = base.instance_variable_set(:@default_options, {})
  def host(name) = default_options[:host] = name
end
";
    let source = "require_relative '../vendor/remote'
class Tuner
  extend Remote
  host 'live'
  def rehearse = self.class.host('sandbox')
end
";
    let project = Scratch::with(&[("vendor/remote.rb", gem), ("lib/tuner.rb", source)]);
    project.covered();
    assert_holds(&project.read("spec/tuner_spec.rb"), &["described_class.default_options.replace(original)"]);
}

#[test]
fn code_that_keeps_a_stream_or_renames_the_process_gets_no_example() {
    let source = "require 'stringio'
class Tuner
  def mute = ($stdout = StringIO.new).string
  def rename = $0 = 'tuner'
  def name = 'tuner'
end
";
    let spec = leaving(source, &["$stdout == STDOUT", "$0 != 'tuner'"]);
    assert!(!spec.contains("#mute") && !spec.contains("#rename"), "{spec}");
}

#[test]
fn a_global_variable_is_set_and_put_back() {
    let source = "class Tuner
  def mode = $options && $options[:dry_run] ? :dry : :live
  def level = $DEBUG ? :debug : :info
  def note(name) = $logger ? $logger.info(name) : :silent
  def count = $calls = $calls.to_i + 1
end
";
    specified("tuner", source);
    let spec = leaving(source, &["$options.nil?", "!$DEBUG", "$logger.nil?", "$calls.nil?"]);
    assert_holds(&spec, &["$options = { dry_run: true }", "$DEBUG = true", "$calls = original", "eq(:dry)"]);
}

#[test]
fn a_command_of_the_project_s_own_is_not_stubbed() {
    let source = "module Plugins
  def self.register(name) = name.empty? ? :refused : :taken
end

class Tuner
  def install(name) = Plugins.register(name) == :taken ? 'on' : 'off'
end
";
    let spec = specified("tuner", source).1;
    assert!(spec.contains("eq('off')") && !spec.contains("allow("), "{spec}");
}
