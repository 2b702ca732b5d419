//! Methods that are defined inside a block.

use crate::scratch::{Scratch, assert_holds, specified};

/// As much of Active Support's as the samples use.
const CONCERN: &str = "module Concern
  define_method(:included) { |base = nil, &body| (@body ||= body) && base && base.class_eval(&@body) }
  private :included
end
";

#[test]
fn what_a_concern_defines_as_it_is_included_is_described_through_a_class_that_has_it() {
    let source = "module Sluggable
  extend Concern

  included do
    def permalink = title.empty? ? '/' : path
    def self.slugify(text) = text.empty? ? 'untitled' : text.downcase

    private

    def path = title.size > 20 ? '/long' : \"/#{title}\"
  end
end

class Article
  include Sluggable
  attr_reader :title

  def initialize(title) = @title = title
end
";
    let (_, spec) = specified("sluggable", &format!("{CONCERN}{source}"));
    assert_holds(&spec, &["describe '#permalink'", "eq('/long')", "Article.slugify(text)", "eq('untitled')"]);
    assert!(!spec.contains("#path"), "{spec}");
}

#[test]
fn what_a_hook_has_its_base_evaluate_is_described_through_a_host() {
    let source = "module Aging
  def self.included(base)
    base.class_eval do
      def stale?(days) = days > 30 ? :stale : :fresh

      class << self
        def kind(old) = old ? :legacy : :modern
      end
    end
  end
end
";
    let (_, spec) = specified("aging", source);
    assert_holds(&spec, &["Class.new { include Aging }.new", "eq(:stale)", "host_class.kind(old)", "eq(:legacy)"]);
}

#[test]
fn a_class_that_is_reopened_by_a_block_has_those_methods_described() {
    let patch = "require 'note'
Note.class_eval do
  def shout(text) = text.empty? ? '!' : text.upcase
end
";
    let project = Scratch::with(&[("lib/note.rb", "class Note; end\n"), ("lib/shouting.rb", patch)]);
    project.covered();
    assert_holds(&project.read("spec/shouting_spec.rb"), &["RSpec.describe Note", "describe '#shout'", "eq('!')"]);
}

#[test]
fn methods_that_a_macro_only_groups_are_those_of_the_class() {
    let source = "class Tool
  def self.no_commands = yield

  def self.concerning(_topic) = yield

  no_commands do
    def banner(name) = name.empty? ? 'tool' : name
  end

  concerning :Exits do
    def status(failed) = failed ? 3 : 0
  end
end
";
    assert_holds(&specified("tool", source).1, &["describe '#banner'", "eq('tool')", "describe '#status'"]);
}

#[test]
fn the_methods_of_a_lone_object_and_those_made_for_each_key_of_a_hash_are_described() {
    let source = "Nobody = Object.new
def Nobody.label(short) = short ? '-' : 'nobody'

class Price
  { net: 1, gross: 2 }.each do |name, rate|
    define_method(name) { |cents| cents.negative? ? 0 : cents * rate }
  end
end
";
    assert_holds(&specified("price", source).1, &["RSpec.describe Nobody", "eq('nobody')", "describe '#gross'"]);
}
