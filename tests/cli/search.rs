//! Code that the search must prepare for: mixins, class macros, stores, and what differs between runs of RSpec.

use crate::scratch::{Scratch, assert_holds};

/// A project of one file, with a green spec that reaches every branch.
fn specified(name: &str, source: &str) -> (Scratch, String) {
    let project = Scratch::with(&[(&format!("lib/{name}.rb"), source)]);
    project.covered();
    let spec = project.read(&format!("spec/{name}_spec.rb"));
    (project, spec)
}

#[test]
fn a_mixin_gets_a_host_that_answers_its_messages() {
    let source = "module Greeting\n  def greet\n    age >= 18 ? \"Dear #{name}\" : \"Hi #{name}\"\n  end\nend\n";
    let (_, spec) = specified("greeting", source);
    assert_holds(&spec, &["Struct.new(:age, :name) { include Greeting }", "let(:age) { 18 }", "let(:age) { 17 }"]);
    let source =
        "module Strict\n  def [](key)\n    raise KeyError, 'unknown' unless key?(key)\n\n    super\n  end\nend\n";
    assert_holds(&specified("strict", source).1, &["Class.new(Hash) { include Strict }", "raises KeyError"]);
}

#[test]
fn a_class_macro_is_called_on_a_subclass() {
    let source = "class Form
  def self.fields
    @fields ||= []
  end

  def self.field(name)
    fields << name
    define_method(name) { nil }
    fields.size
  end

  def summary
    self.class.fields.empty? ? 'no fields' : self.class.fields.join(', ')
  end
end
";
    assert_holds(&specified("form", source).1, &["Class.new(described_class)", "Class.new(Form) { field("]);
}

#[test]
fn what_a_store_keeps_is_read_back_by_its_key() {
    let source = "class Shelf
  def initialize
    @items = {}
  end

  def [](key)
    @items[key]
  end

  def []=(key, value)
    @items[key] = value
  end
end
";
    assert_holds(&specified("shelf", source).1, &["change { shelf[key] }.from(nil).to("]);
}

#[test]
fn a_spec_passes_with_warnings_off_and_with_any_arguments() {
    let source = "class Tool
  def old_name
    warn 'old_name is deprecated'
    1
  end

  def verbose?
    ARGV.include?('--order')
  end
end
";
    let (project, spec) = specified("tool", source);
    assert_holds(&spec, &["$VERBOSE = false", "to_stderr", "stub_const('ARGV', [])"]);
    assert!(project.command("rspec", "--order rand").env("RUBYOPT", "-W0").output().unwrap().status.success());
}

#[test]
fn a_reader_that_fills_a_shared_hash_leaves_no_trace() {
    let source = "class Visit
  attr_reader :env

  def initialize(env)
    @env = env
    @agent = nil
  end

  def agent
    @agent ||= remembered
  end

  def mark
    @env['seen'] = true
    nil
  end

  private

  def remembered
    table = @env
    table['agent'] = 'unknown'
  end
end
";
    let (_, spec) = specified("visit", source);
    let mark = &spec[spec.find("describe '#mark'").unwrap()..];
    assert!(mark.contains("'seen' => true") && !mark.contains("'agent'"), "{spec}");
}

#[test]
fn an_optional_argument_gets_a_context_only_if_it_matters() {
    let source = "class Label\n  def text(word, times = 2, unused = 1)\n    word * times\n  end\nend\n";
    let (_, spec) = specified("label", source);
    assert_holds(&spec, &["when times are left out", "when times are given"]);
    assert!(!spec.contains("unused"), "{spec}");
}

#[test]
fn no_example_leaves_the_load_path_changed() {
    let source = "class Plugins\n  def add(path)\n    $LOAD_PATH.unshift(path)\n    1\n  end\n\n  def count\n    2\n  end\nend\n";
    let project = Scratch::with(&[("lib/plugins.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/plugins_spec.rb");
    assert!(spec.contains("#count") && !spec.contains("#add"), "{spec}");
}

#[test]
fn a_file_that_never_loads_does_not_start_the_search_again() {
    let project =
        Scratch::with(&[("lib/gate.rb", crate::generate::GATE), ("lib/lost.rb", "require 'absent'\ndef lost; end\n")]);
    let executions = || project.json("generate")["summary"]["executions"].as_u64().unwrap();
    assert!(executions() > 0);
    assert_eq!(executions(), 0);
}

#[test]
fn the_order_of_a_list_of_methods_is_not_pinned() {
    let source = "class Menu\n  def self.actions\n    instance_methods(false)\n  end\n\n  def open\n    1\n  end\n\n  def shut\n    2\n  end\nend\n";
    let project = Scratch::with(&[("lib/menu.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/menu_spec.rb");
    assert!(spec.contains("#open") && !spec.contains("eq(%i["), "{spec}");
}

#[test]
fn a_spec_passes_where_the_local_zone_is_utc() {
    let source =
        "class Clock\n  def utc?\n    Time.local(2024).zone == 'UTC'\n  end\n\n  def hours\n    24\n  end\nend\n";
    let project = Scratch::with(&[("lib/clock.rb", source)]);
    project.done("generate");
    assert!(project.command("rspec", "").env("TZ", "UTC").output().unwrap().status.success());
}
