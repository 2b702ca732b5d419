//! Receivers and collaborators that `new` with plain values does not give.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_base_class_is_run_on_each_subclass_that_fills_it_in() {
    let source = "class Service
  def initialize(amount)
    @amount = amount
  end

  def call
    perform
  end
end

class Refund < Service
  private

  def perform
    @amount > 50 ? :manual : :automatic
  end
end

class Charge < Service
  private

  def perform
    @amount.zero? ? :skipped : :charged
  end
end
";
    assert_holds(&specified("service", source).1, &["eq(:manual)", "eq(:automatic)", "eq(:skipped)", "eq(:charged)"]);
}

#[test]
fn a_placeholder_is_filled_in_by_a_subclass_of_the_specs_own() {
    let source = "class Report
  def render
    rows.empty? ? 'nothing' : \"#{rows.size} rows\"
  end

  def rows
    raise NotImplementedError
  end
end
";
    assert_holds(
        &specified("report", source).1,
        &["Class.new(Report) { define_method(:rows)", "eq('nothing')", " rows')"],
    );
}

#[test]
fn a_mixin_is_given_the_method_that_it_asks_for() {
    let source = "module Sized
  def label
    respond_to?(:size_in) ? \"#{size_in(:bytes) + 1} bytes\" : 'unknown'
  end
end
";
    assert_holds(&specified("sized", source).1, &["define_method(:size_in) { |*|", " bytes')", "eq('unknown')"]);
}

#[test]
fn a_delegator_wraps_an_object_that_answers_what_it_passes_on() {
    let source = "require 'delegate'
require 'uri'

class Presenter < SimpleDelegator
  def link
    URI(total > 100 ? '/big' : '/small').path
  end
end
";
    assert_holds(
        &specified("presenter", source).1,
        &["instance_double('Collaborator', total: 101)", "eq('/big')", "eq('/small')"],
    );
}

#[test]
fn a_constructor_that_a_macro_wrote_gets_its_arguments() {
    let source = "module Extras
  def pattr_initialize(*names)
    attr_reader(*names)

    define_method(:initialize) do |*values|
      names.each_with_index { |name, at| instance_variable_set(\"@#{name}\", values.fetch(at)) }
    end
  end
end

class Discount
  extend Extras
  pattr_initialize :total, :code

  def amount
    code == 'HALF' ? total / 2 : 0
  end
end
";
    assert_holds(&specified("discount", source).1, &["described_class.new(100, code)", "let(:code) { 'HALF' }"]);
}

#[test]
fn a_module_of_rubys_own_is_called_on_a_value_that_has_it() {
    let source = "module Enumerable\n  def several?\n    count > 1 ? 'yes' : 'no'\n  end\nend\n";
    assert_holds(&specified("several", source).1, &["eq('yes')", "eq('no')"]);
}

#[test]
fn an_object_inside_another_is_prepared_where_it_is_built() {
    let source = "class Door
  attr_accessor :locked
end

class Room
  def initialize(door)
    @door = door
  end

  def state
    @door.locked ? :shut : :open
  end
end
";
    assert_holds(&specified("room", source).1, &["Door.new.tap { |door| door.locked = true }", "eq(:shut)"]);
}

#[test]
fn a_block_is_given_the_commands_of_the_object_that_runs_it() {
    let source = "class Recipe
  def self.define(&block)
    builder = Builder.new
    builder.instance_eval(&block)
    builder.steps.empty? ? :empty : :ready
  end

  class Builder
    attr_reader :steps

    def initialize
      @steps = []
    end

    def step(name)
      @steps << name
    end
  end
end
";
    assert_holds(&specified("recipe", source).1, &["described_class.define { step(", "eq(:ready)"]);
}

#[test]
fn the_setter_that_a_far_condition_reads_is_found_among_many() {
    let flags: Vec<String> =
        (b'a'..=b'z').flat_map(|a| (b'a'..=b'f').map(move |b| format!("show_{}{}", a as char, b as char))).collect();
    let source = format!(
        "class Chart
  attr_accessor :{}

  def draw
    [{}].size.to_s + legend
  end

  private

  def legend
    return 'none' unless show_ka
    return 'left' unless show_qc

    show_ze == :top ? 'top' : 'right'
  end
end
",
        flags.join(", :"),
        flags.join(", ")
    );
    assert_holds(&specified("chart", &source).1, &["chart.show_ze = :top", "eq('156top')"]);
}

#[test]
fn an_argument_is_given_the_methods_that_it_is_asked_for() {
    let source = "class Plot
  def self.sum(source)
    return source.sum if source.is_a?(Array)
    return :point if source.respond_to?(:lat) && source.respond_to?(:lng)

    :unknown
  end
end
";
    assert_holds(&specified("plot", source).1, &["instance_double('Source', lat: ", "eq(:point)"]);
}

#[test]
fn a_block_sets_up_the_object_that_it_is_given() {
    let source = "class Oven
  class Dial
    attr_accessor :fan
  end

  def bake
    dial = Dial.new
    yield dial
    dial.fan ? 180 : 200
  end
end
";
    assert_holds(&specified("oven", source).1, &[".fan = ", "eq(180)", "eq(200)"]);
}

#[test]
fn a_mixin_of_rubys_own_classes_is_called_on_their_values() {
    let source = "module Spoken
  def spoken
    return 'a part' if is_a?(Float)

    thousands, rest = divmod(1000)
    thousands > 1000 && rest.zero? ? 'millions' : 'some'
  end
end

Integer.include(Spoken)
Float.include(Spoken)
";
    assert_holds(&specified("spoken", source).1, &["number.spoken", "eq('a part')", "eq('millions')"]);
}

#[test]
fn a_receiver_that_asks_whether_it_is_frozen_is_frozen() {
    let source = "class Draft\n  def state\n    frozen? ? :final : :open\n  end\nend\n";
    assert_holds(&specified("draft", source).1, &["before { draft.freeze }", "eq(:final)", "eq(:open)"]);
}

#[test]
fn what_is_treated_as_a_class_is_no_double() {
    let source = "class Marker
  def mark(target)
    target.class_eval { attr_reader :mark }
    target.method_defined?(:mark)
  end
end
";
    assert_holds(&specified("marker", source).1, &["let(:target) { Class.new }", "expect(mark).to be(true)"]);
}

#[test]
fn a_class_method_that_is_added_to_one_of_rubys_classes_is_called_on_it() {
    let source = "require 'date'
class Date
  def self.quarter_of(month) = month > 6 ? :late : :early
end
";
    assert_holds(&specified("quarters", source).1, &["described_class.quarter_of(month)", ":late", ":early"]);
}

#[test]
fn a_class_that_a_factory_makes_is_the_receiver_of_what_extends_it() {
    let source = "module Pools
  module Sizing
    def room_for?(count) = count > @limit ? :no : :yes
  end

  def self.make(limit)
    Class.new do
      extend Sizing
      @limit = limit
    end
  end
end
";
    assert_holds(&specified("pools", source).1, &["Pools.make(", ":no", ":yes"]);
}

#[test]
fn instance_methods_get_a_host_that_is_extended_and_declares_something() {
    let source = "module Masks
  def self.extended(base)
    base.include(InstanceMethods)
  end

  def masked = @masked ||= []

  def mask(*names)
    masked.concat(names)
  end

  module InstanceMethods
    def secrecy = self.class.masked.empty? ? :open : :guarded
  end
end
";
    assert_holds(&specified("masks", source).1, &["extend Masks", "mask", ":guarded", ":open"]);
}

#[test]
fn an_optional_parameter_of_another_librarys_constructor_is_given_where_it_is_read() {
    let source = "require_relative '../vendor/layer'
class Shout < Layer
  def call(text) = @inner.call(text).upcase
end
";
    let layer = "class Layer\n  def initialize(inner = nil) = @inner = inner\nend\n";
    let project = crate::scratch::Scratch::with(&[("lib/shout.rb", source), ("vendor/layer.rb", layer)]);
    project.covered();
    assert_holds(&project.read("spec/shout_spec.rb"), &["described_class.new(->(*) { 'call' })", "eq('CALL')"]);
}

#[test]
fn an_object_of_a_mixin_may_come_from_a_class_that_the_project_makes() {
    let source = "module Job
  def self.kind = Class.new { include Job }.tap { |kind| kind.define_singleton_method(:lane) { :slow } }
  def lane = self.class.lane
end
class Runner
  def route(job) = job.lane.to_s
end
";
    assert_holds(&specified("job", source).1, &["let(:job) { Job.kind.new }"]);
}

#[test]
fn an_object_whose_constructor_is_a_librarys_is_given_the_attributes_that_its_method_reads() {
    let library = "class Resource
  attr_reader :gateway

  def self.field(name) = attr_accessor(name)

  def initialize(attributes = {})
    @gateway = attributes[:gateway]
    attributes.except(:gateway).each { |name, value| public_send(:\"#{name}=\", value) }
  end
end
";
    let source = "class Parcel < Resource
  field :barcode

  def cancel
    return :unsent unless barcode

    gateway.recall(barcode) ? :recalled : :too_late
  end
end
";
    let helper = "require_relative 'resource'\n";
    let files = [("lib/parcel.rb", source), ("spec/resource.rb", library), ("spec/spec_helper.rb", helper)];
    let project = crate::scratch::Scratch::with(&files);
    project.covered();
    assert_holds(
        &project.read("spec/parcel_spec.rb"),
        &["gateway: gateway", "instance_double('Gateway'", "eq(:too_late)"],
    );
}

#[test]
fn a_node_is_added_to_a_parent_with_a_sibling() {
    let source = "class Item
  attr_accessor :parent
  attr_reader :children

  def initialize = @children = []

  def add(child)
    child.parent = self
    @children << child
  end

  def place
    return :root unless parent

    parent.children.index(self).zero? ? :first : :later
  end
end
";
    assert_holds(&specified("item", source).1, &["holder.add(item", "eq(:later)", "it has been added to an Item"]);
}

#[test]
fn an_object_is_added_to_the_holder_that_it_is_built_with() {
    let source = "class Table
  attr_reader :rows

  def initialize = @rows = []
  def add(row) = @rows << row
end

class Row
  attr_reader :table

  def initialize(table) = @table = table
  def place = table.rows.index(self) ? :listed : :loose
end
";
    assert_holds(&specified("row", source).1, &["row.table.add(row)", "it has been added to its table"]);
}
