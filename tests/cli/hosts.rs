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

#[test]
fn a_part_is_hosted_through_the_module_that_brings_what_it_needs() {
    let source = "module Query
  module Filtering
    def where(condition)
      return self if condition.empty?

      terms.size >= limit ? raise(ArgumentError, 'too many terms') : terms.push(condition)
    end
  end

  module Paging
    def limit = [@size, 100].min
  end

  module Builder
    include Filtering
    include Paging
    attr_reader :terms

    def initialize(size = 10)
      @size = size
      @terms = []
    end
  end
end
";
    let (_, spec) = specified("query", source);
    assert_holds(&spec, &["let(:host) { Class.new { include Query::Builder }.new }", "expect(limit).to eq(10)"]);
}

#[test]
fn a_mixin_that_hands_itself_on_as_a_hash_is_hosted_by_one() {
    let source = "module Merging
  def deep_keys = keys_in(self)

  private

  def keys_in(table)
    table.each_pair.flat_map { |key, value| value.is_a?(Hash) ? [key, *keys_in(value)] : [key] }
  end
end
";
    let (_, spec) = specified("merging", source);
    assert_holds(&spec, &["Class.new(Hash) { include Merging }"]);
}

#[test]
fn the_constructor_of_a_mixin_is_called_through_a_host() {
    let source = "module Stamped
  attr_reader :stamp

  def initialize(stamp = nil)
    @stamp = stamp ? stamp.upcase : 'NONE'
  end
end
";
    let (_, spec) = specified("stamped", source);
    assert_holds(&spec, &["let(:host_class) { Class.new { include Stamped } }", "have_attributes(stamp: 'NONE')"]);
}

#[test]
fn a_host_has_the_writers_that_the_mixin_calls() {
    let source = "module Failing
  def fail_with(message)
    self.last_error = message.strip if respond_to?(:last_error=)
    self.attempts = 0
    :failed
  end
end
";
    let (_, spec) = specified("failing", source);
    assert_holds(&spec, &["attr_accessor :attempts", "when it does not respond to last_error="]);
}

#[test]
fn a_host_gets_an_heir_where_the_code_asks_its_superclass() {
    let source = "module Tagging
  def tag(name)
    @tag = name
  end

  def tag_name
    return @tag if @tag

    superclass.respond_to?(:tag_name) ? superclass.tag_name : 'item'
  end

  def configure
    yield
    self
  end
end
";
    let (_, spec) = specified("tagging", source);
    assert_holds(&spec, &["Class.new(Class.new { extend Tagging })", "expect(configure).to be(host)"]);
}

#[test]
fn a_host_descends_from_the_class_that_the_code_asks_about() {
    let source = r#"class Entry; end

module Tracking
  def self.extended(base) = base

  def track(name)
    self < Entry ? "entry #{name}" : "plain #{name}"
  end
end
"#;
    let (_, spec) = specified("tracking", source);
    assert_holds(&spec, &["when it descends from Entry", "Class.new(Entry) { extend Tracking }"]);
}

#[test]
fn a_host_has_what_a_mixin_only_asks_after() {
    let source = "module Titled
  def title = defined?(super) ? super.to_s.upcase : 'none'
  def prefix = self.class.respond_to?(:table_prefix) ? self.class.table_prefix : :plain
end
";
    assert_holds(&specified("titled", source).1, &["prepend Titled", "define_singleton_method(:table_prefix)"]);
}

#[test]
fn a_host_runs_the_block_that_a_mixin_gives_it() {
    let source = "module Archivable
  def archive(reason)
    audited(:archive) { reason ? :archived : :skipped }
  end

  def total
    sum = 0
    each_price { |price| sum += price > 10 ? price - 1 : price }
    sum
  end

  def reply
    negotiate { |wish| wish.accept!(:json) ? 'json' : 'html' }
  end
end
";
    let hosts = ["define_method(:audited) { |*, &block| block.call }", "its each price yields 11", "host.yielded ="];
    assert_holds(&specified("archivable", source).1, &hosts);
}

#[test]
fn a_subclass_answers_for_a_hook_that_has_only_a_default() {
    let source = "class Report
  def render(row) = [(title.upcase if title), numbered? ? \"1. #{row}\" : row].compact
  def size = [].tap { |rows| each_row { |row| rows << (row == 'total' ? 0 : 1) } }.sum
  def title; end
  def numbered? = false
  def each_row; end
end
";
    let hooks = ["define_method(:title)", "define_method(:numbered?) { true }", "define_method(:each_row) { |&block|"];
    assert_holds(&specified("report", source).1, &hooks);
}

#[test]
fn a_host_sets_a_variable_that_the_mixin_only_clears() {
    let source =
        "module Caching\n  def forget = @store = nil\n  def known(key) = @store.key?(key) ? :hit : :miss\nend\n";
    assert_holds(&specified("caching", source).1, &["attr_writer :store", "eq(:hit)", "eq(:miss)"]);
}

#[test]
fn a_command_that_fills_a_collection_made_on_first_use_prepares_a_host() {
    let source = "module Emitter
  def on(event, &block)
    ((@listeners ||= {})[event] ||= []) << block
    self
  end

  def emit(event)
    return :unheard unless @listeners && @listeners[event]

    @listeners[event].each(&:call)
    :heard
  end
end
";
    assert_holds(&specified("emitter", source).1, &["host.on(", "eq(:heard)"]);
}
