//! State that outlives an example: a spec puts it back, keeps it to a class of its own, or leaves the code alone.

use crate::scratch::{Scratch, assert_holds, partly_specified, specified};

#[test]
fn a_table_that_a_reader_gives_is_put_back() {
    let source = "module Plugins
  @all = {}

  class << self
    attr_reader :all

    def register(name)
      raise ArgumentError, 'taken' if @all.key?(name) || name.empty?

      @all[name] = true
      @all.size
    end
  end
end
";
    let saved = ["original = described_class.all.dup", "described_class.all.replace(original)", "eq(1)"];
    assert_holds(&specified("plugins", source).1, &saved);
}

#[test]
fn a_setting_inside_a_shared_object_is_put_back() {
    let source = "module Shop
  class Config
    attr_accessor :currency
  end

  def self.config
    @config ||= Config.new
  end

  def self.use(currency)
    config.currency = currency.upcase
  end
end
";
    let saved = ["original = described_class.config.currency", "described_class.config.currency = original"];
    assert_holds(&specified("shop", source).1, &saved);
}

#[test]
fn a_table_with_no_reader_is_left_alone() {
    let source = "module Log
  @lines = []

  def self.note(text)
    (@lines << text).size
  end

  def self.title
    'log'
  end
end
";
    let project = Scratch::with(&[("lib/log.rb", source)]);
    project.done("generate");
    project.green();
    assert!(!project.read("spec/log_spec.rb").contains(".note"));
}

#[test]
fn a_class_that_is_given_new_methods_has_no_name() {
    let source = "module Tagger
  def self.tag(klass)
    klass.define_method(:tagged?) { true }
  end
end
";
    assert_holds(&specified("tagger", source).1, &["let(:klass) { Class.new }"]);
}

#[test]
fn what_a_reader_works_out_on_first_use_is_no_change() {
    let source = "class Unit
  @scale = :metric

  def self.scale
    @scale = @scale.to_s if @scale.is_a?(Symbol)
    @scale
  end

  def label
    \"1 #{self.class.scale}\"
  end
end
";
    let project = Scratch::with(&[("lib/unit.rb", source)]);
    project.done("generate");
    project.green();
    assert_holds(&project.read("spec/unit_spec.rb"), &["eq('1 metric')"]);
}

#[test]
fn a_patch_that_nothing_loads_is_not_loaded_for_a_spec() {
    let project = Scratch::with(&[
        ("lib/clock.rb", "class Clock\n  def hour\n    9\n  end\nend\n"),
        ("lib/clock/frozen.rb", "class Clock\n  def hour\n    0\n  end\nend\n"),
    ]);
    let outcome = project.run("generate");
    assert_eq!(outcome.code, 1, "{outcome:?}");
    assert_holds(
        &outcome.stderr,
        &["it would replace Clock#hour of lib/clock.rb for every spec", "lib/clock/frozen.rb"],
    );
    assert_holds(&project.read("spec/clock_spec.rb"), &["eq(9)"]);
}

#[test]
fn a_method_that_replaces_itself_on_first_use_is_no_change() {
    let source = "class Scale
  def weigh(grams)
    grams * factor
  end

  private

  def factor
    Scale.define_method(:factor) { 2 }
    2
  end
end
";
    assert_holds(&specified("scale", source).1, &["describe '#weigh'", "expect(weigh).to eq("]);
}

#[test]
fn a_module_that_keeps_its_input_is_called_through_a_copy() {
    let source = "module Label
  def self.of(text)
    @text = text
    @text.empty? ? 'none' : @text.upcase
  end
end
";
    assert_holds(&specified("label", source).1, &["let(:copy) { described_class.clone }", "copy.of(text)"]);
}

#[test]
fn a_copy_of_a_module_is_prepared_by_its_own_commands() {
    let source = "module Meter
  class << self
    def start
      @running = true
      @ticks = 0
    end

    def tick
      return :idle unless @running

      @ticks += 1
    end
  end
end
";
    assert_holds(&specified("meter", source).1, &["described_class.clone", "before { copy.start }", "eq(:idle)"]);
}

#[test]
fn a_reader_that_sets_its_default_through_the_writer_is_a_setting() {
    let source = "module Codec
  class << self
    def engine
      return @engine if defined?(@engine)

      self.engine = :plain
      @engine
    end

    def engine=(name)
      @engine = name.to_sym
    end

    def dump(text)
      engine == :loud ? text.upcase : text
    end
  end
end
";
    let project = Scratch::with(&[("lib/codec.rb", source)]);
    project.json("generate");
    assert!(project.green() > 0);
    assert_holds(&project.read("spec/codec_spec.rb"), &["original = described_class.engine", "'HELLO WORLD'"]);
}

#[test]
fn a_setting_whose_writer_is_made_in_a_loop_is_put_back() {
    let source = "module Mailer
  KEYS = %i[sender footer].freeze

  class << self
    attr_accessor(*KEYS)

    def sign_as(name)
      self.sender = name.upcase
    end
  end
end
";
    assert_holds(&specified("mailer", source).1, &["original = described_class.sender", "described_class.sender = "]);
}

#[test]
fn a_shared_hash_keeps_its_default_when_it_is_put_back() {
    let source = "class Tally
  COUNTS = Hash.new(0)
  def add(size)
    COUNTS[:all] += 1
    size == 4711 ? :rare : :usual
  end
end
";
    assert_holds(&specified("tally", source).1, &["eq(:rare)", "eq(:usual)"]);
}

#[test]
fn no_example_changes_the_process_for_good() {
    let source = "class Service
  def silence = STDOUT.reopen(File::NULL) && :silent
  def detach = $stderr.close || :detached
  def restrict = File.umask(0o177) && :restricted
  def recode = (Encoding.default_external = 'BINARY') && :recoded
  def hoard = GC.disable || :hoarding
  def demote = (Process.euid = Process.euid) && :demoted

  def briefly
    before = File.umask(0o177)
    :done
  ensure
    File.umask(before)
  end
end
";
    let spec = partly_specified("service", source);
    assert_holds(&spec, &["allow(STDOUT).to receive(:reopen)", "allow(Process).to receive(:euid=)", "eq(:done)"]);
    assert!(["#detach", "#restrict", "#recode", "#hoard"].iter().all(|name| !spec.contains(name)), "{spec}");
}

#[test]
fn what_is_defined_on_first_use_is_no_change() {
    let source = "class Palette
  def self.const_missing(name) = name == :COLORS ? const_set(name, %w[red green]) : super
  def pick(bright) = bright ? COLORS.first : COLORS.last

  def measurable?
    require 'io/console'
    IO.method_defined?(:winsize)
  end
end
";
    let spec = partly_specified("palette", source);
    assert_holds(&spec, &["eq('red')", "eq('green')", "describe '#measurable?'"]);
}

#[test]
fn each_example_has_the_stub_that_a_shared_memo_is_filled_from() {
    let source = "require 'socket'
class Node
  def self.host = @host ||= Socket.gethostname
  def initialize = @host = self.class.host
  def label(long) = long ? 'node one' : 'one'
  def rank(first) = first ? 1 : 2
  def role(main) = main ? :primary : :replica
end
";
    let spec = partly_specified("node", source);
    assert_holds(&spec, &["eq('one')", "eq('node one')", "eq(1)", "eq(2)", "(:primary)", "(:replica)"]);
}

#[test]
fn a_registry_that_fills_itself_and_a_class_variable_of_a_macro_are_put_back() {
    let source = "require 'active_support'
require 'active_support/core_ext/module/attribute_accessors'
module Routes
  mattr_accessor :prefix

  class << self
    attr_accessor :table

    def add(verb, path) = (table[verb] << path).size
    def mount(path) = self.prefix = path
  end
  self.table = Hash.new { |table, verb| table[verb] = [] }
end
";
    let spec = partly_specified("routes", source);
    assert_holds(&spec, &["described_class.table.replace(original", "described_class.prefix = original"]);
}

#[test]
fn a_module_is_not_extended_for_good_and_the_order_of_methods_is_not_pinned() {
    let source = "module Plugins
  module Loud; end

  class Host
    def first = 1
    def second = 2
    def third = 3
  end

  def self.install = Host.extend(Loud) && 'installed'
  def self.hooks = Host.new.public_methods(false)
end
";
    let spec = partly_specified("plugins", source);
    assert!(!spec.contains("installed") && !spec.contains("%i["), "{spec}");
}

#[test]
fn no_example_expects_output_that_a_warning_for_the_first_use_would_spoil() {
    let source = "class Gauge
  def self.note_use
    warn 'Gauge is old' unless @warned
    @warned = true
  end

  def initialize = Gauge.note_use
  def read(loud) = loud ? warn('reading') || 7 : 3
end
";
    let spec = partly_specified("gauge", source);
    assert_holds(&spec, &["eq(7)"]);
    assert!(!spec.contains("output(\"reading"), "{spec}");
}

#[test]
fn a_class_variable_that_is_returned_once_set_is_a_memo() {
    let source = "class Ruler
  @@unit = nil
  def label(size) = size > 9 ? \"long #{unit}\" : \"short #{unit}\"

  private

  def unit
    return @@unit if @@unit

    @@unit = %w[c m].join
  end
end
";
    assert_holds(&partly_specified("ruler", source), &["eq('long cm')", "eq('short cm')"]);
}

#[test]
fn the_first_entry_of_a_list_that_is_made_on_first_use_is_a_change() {
    let source = "class Form
  def self.field(name)
    @fields ||= []
    @fields << name
    @fields.size
  end
end
";
    assert_holds(&specified("form", source).1, &["Class.new(described_class)", "expect(field).to eq(1)"]);
}

#[test]
fn a_cache_is_not_taken_for_the_list_that_another_class_keeps_by_its_name() {
    let source = "class Kinds
  def self.[](name)
    @names ||= {}
    @names[name] ||= name.to_s.upcase
  end
end

class Roll
  def add(name) = (@names ||= []) << name
  def kind(name) = Kinds[name].empty? ? :none : :some
end
";
    let (_, spec) = specified("roll", source);
    assert_holds(&spec, &["eq(:none)", "eq(:some)"]);
    assert!(!spec.contains("receive("), "{spec}");
}

#[test]
fn a_class_variable_is_put_back_through_the_module_that_extends_its_owner() {
    let source = "module Storage
  @@tongue = 'en'

  def tongue = @@tongue

  def tongue=(tongue)
    @@tongue = tongue
  end
end

module Phrases
  extend Storage

  def self.greeting = tongue == 'de' ? :hallo : :hello
end
";
    let (_, spec) = specified("phrases", source);
    assert_holds(&spec, &["described_class.tongue = 'de'", "described_class.tongue = original", "eq(:hallo)"]);
}

#[test]
fn a_counter_may_go_up_and_is_not_pinned() {
    let source = "class Ticket
  @@serial = 0

  attr_reader :number

  def initialize(seats)
    @seats = seats
    @number = @@serial += 1
  end

  def kind = @seats > 4 ? :group : :single
  def label = \"No. #{number}\"
end
";
    let spec = partly_specified("ticket", source);
    assert_holds(&spec, &["eq(:group)", "eq(:single)"]);
    assert!(!spec.contains("No. ") && !spec.contains("number"), "{spec}");
}

#[test]
fn what_is_filled_under_a_guard_is_no_change() {
    let source = "module Rates
  def self.of(name)
    @table = {} unless defined?(@table)
    @table[name] = name.size * 2 unless @table.key?(name)
    @table[name]
  end
end

class Quote
  def self.prepare
    @@floor = 4 * 2 if !defined?(@@floor)
  end

  def band(name)
    Quote.prepare
    Rates.of(name) > @@floor ? :high : :low
  end
end
";
    let spec = partly_specified("quote", source);
    assert_holds(&spec, &["eq(:high)", "eq(:low)"]);
    assert!(!spec.contains("receive("), "{spec}");
}

#[test]
fn a_table_that_takes_what_it_is_given_once_is_no_cache() {
    let source = "module Owners
  @table = {}

  def self.claim(name, owner)
    @table[name] = owner unless @table.key?(name)
    @table[name]
  end

  def self.title = 'owners'
end
";
    assert!(!partly_specified("owners", source).contains(".claim"));
}

#[test]
fn a_process_id_that_is_kept_to_notice_a_fork_is_no_change() {
    let source = "class Handles
  @@pid = nil

  def take(count)
    @@pid = Process.pid
    count > 2 ? :many : :few
  end
end
";
    assert_holds(&specified("handles", source).1, &["eq(:many)", "eq(:few)"]);
}

#[test]
fn the_id_of_another_process_is_not_left_behind() {
    let source = "class Runner
  @@child_pid = nil

  def watch(pid) = @@child_pid = pid.abs
  def title = 'runner'
end
";
    assert!(!partly_specified("runner", source).contains(".watch("));
}

#[test]
fn a_setting_of_an_object_named_as_a_cache_is_put_back() {
    let source = "module Throttle
  class Cache
    attr_accessor :prefix
  end

  def self.cache = @cache ||= Cache.new
  def self.key(name) = cache.prefix ? [cache.prefix, name] : [name]
end
";
    assert_holds(&specified("throttle", source).1, &["described_class.cache.prefix = original"]);
}

#[test]
fn a_table_that_gives_each_key_a_list_is_put_back() {
    let source = "class Inbox
  def self.boxes = @boxes ||= Hash.new { |boxes, name| boxes[name] = [] }

  def deliver(name, letter) = (self.class.boxes[name] << letter).size
  def waiting(name) = self.class.boxes[name].empty? ? :none : :some
end
";
    assert_holds(&specified("inbox", source).1, &["boxes.replace(", "eq(:none)", "eq(:some)"]);
}

#[test]
fn an_object_that_each_instance_builds_afresh_for_its_class_is_no_change() {
    let source = "class Worker
  class Hooks
    def count = 0
  end

  def self.hooks = @hooks
  def self.prepare = @hooks = Hooks.new

  def initialize = Worker.prepare
  def say(text) = text.empty? ? :silent : :spoken
end
";
    let spec = specified("worker", source).1;
    assert_holds(&spec, &["eq(:silent)", "let(:worker) { described_class.new }"]);
}

#[test]
fn what_a_call_has_put_into_a_store_of_its_class_is_asked_back() {
    let source = r#"require 'timeout'

class Store
  def self.shelves = @shelves ||= Hash.new { |all, name| all[name] = {} }

  def add(key, member)
    (shelf[key] ||= []) << member
  end

  def count(key)
    shelf[key] ? shelf[key].size : 0
  end

  def drop(key)
    raise Timeout::Error, "wrong number of arguments for 'drop'" if key.empty?

    shelf.delete(key)
  end

  private

  def shelf = self.class.shelves[:main]
end
"#;
    let (_, spec) = specified("store", source);
    assert_holds(&spec, &["before { store.add('color', ", "it 'raises Timeout::Error'"]);
}

#[test]
fn a_registry_that_fills_in_its_own_entries_is_no_leak() {
    let source = r##"class Formats
  module Plain
    def self.suffix = 'txt'
  end

  def initialize = @known = {}

  def [](name)
    @known.fetch(name) { @known[name] = name == :plain ? Plain : raise(KeyError, 'no such format') }
  end

  def []=(name, format)
    @known[name] = format
  end

  class << self
    attr_reader :all
  end
  @all = new

  def self.file_name(base)
    base.empty? ? raise(ArgumentError, 'no name') : "#{base}.#{all[:plain].suffix}"
  end
end
"##;
    let (_, spec) = specified("formats", source);
    assert_holds(&spec, &["eq('base.txt')", "expect(formats[name]).to eq("]);
}

#[test]
fn a_memo_that_a_call_both_fills_and_changes_is_put_back() {
    let source = "module Mailer
  class Options
    attr_accessor :file
  end

  def self.options
    @options ||= Options.new
    @options.itself
  end

  def self.start = options.file ? :running : (options.file = 'mail.log') && :started
end
";
    let (_, spec) = crate::scratch::specified("mailer", source);
    assert_holds(&spec, &["eq(:started)", "eq(:running)", ".options.file = original"]);
}

#[test]
fn a_private_registry_is_filled_on_a_copy_that_has_been_reset() {
    let source = "module Registry
  class << self
    def register(name, size) = entries[name] = size
    def reset! = @entries = nil

    def rank(name)
      size = entries[name] or return :unknown
      size > 5 ? :large : :small
    end

    private

    def entries = @entries ||= {}
  end
end
";
    assert_holds(
        &specified("registry", source).1,
        &["before { copy.reset! }", "copy.register('widget', 6)", "eq(:large)"],
    );
}

#[test]
fn a_setting_that_a_reader_asks_after_is_no_memo() {
    let source = "module Cluster
  def self.servers=(names)
    @nodes = names.map(&:upcase)
  end

  def self.size = defined?(@nodes) ? @nodes.size : 0
end
";
    let (_, spec) = specified("cluster", source);
    assert_holds(&spec, &["described_class.clone", "eq(0)"]);
    assert!(!spec.contains("described_class.servers ="), "{spec}");
}

#[test]
fn a_table_in_a_private_constant_is_filled_by_its_command_and_put_back() {
    let source = "module Codecs
  TABLE = {}
  private_constant :TABLE

  def self.register(name, prefix)
    raise ArgumentError, 'taken' if TABLE.key?(name)

    TABLE[name] = prefix
  end

  def self.state(name) = TABLE.key?(name) ? :known : :unknown
end
";
    let parts = ["described_class.const_get(:TABLE).replace(original)", "eq(:known)", "(ArgumentError, 'taken')"];
    assert_holds(&specified("codecs", source).1, &parts);
}

#[test]
fn a_command_that_keeps_its_block_is_given_one() {
    let source = "module Hooks
  ALL = []

  def self.add(name, &hook)
    ALL << hook
    name
  end
end
";
    assert_holds(&specified("hooks", source).1, &["described_class.add(name) {"]);
}

#[test]
fn the_first_member_of_a_set_that_is_made_on_first_use_is_a_change() {
    let source = "require 'set'
module Notice
  def self.give(text)
    @given ||= Set.new
    @given.add?(text) ? :first : :again
  end
end
";
    assert_holds(&specified("notice", source).1, &["described_class.clone", "eq(:first)", "eq(:again)"]);
}
