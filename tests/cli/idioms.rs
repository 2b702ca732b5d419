//! State and calls that the source does not spell in the plainest way.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_delegated_command_prepares_its_object() {
    let source = "require 'forwardable'
class Pile
  extend Forwardable
  def_delegators :@cards, :<<, :size

  def initialize = @cards = []

  def top
    return :none if @cards.empty?

    @cards.last == 'ace' ? :high : :low
  end
end
";
    assert_holds(&specified("pile", source).1, &["pile << 'ace'"]);
}

#[test]
fn a_command_that_is_made_from_a_string_prepares_its_object() {
    let source = r#"class Ticket
  %w[open closed].each { |name| class_eval "def mark_#{name} = @status = :#{name}", __FILE__, __LINE__ }

  def sign = @status == :closed ? 'x' : '-'
end
"#;
    assert_holds(&specified("ticket", source).1, &["ticket.mark_closed"]);
}

#[test]
fn an_option_that_becomes_a_variable_is_given() {
    let source = r#"class Manual
  def initialize(options = {}) = options.each { |key, value| instance_variable_set("@#{key}", value) }
  def place = @outdir ? :elsewhere : :here
end
"#;
    assert_holds(&specified("manual", source).1, &["outdir:", "eq(:elsewhere)"]);
}

#[test]
fn an_attribute_that_method_missing_takes_is_set() {
    let source = "class Page
  def initialize = @fields = {}
  def method_missing(name, value = nil) = name.end_with?('=') ? @fields[name[0..-2].to_sym] = value : @fields[name]
  def state = @fields[:draft] ? :hidden : :shown
end
";
    assert_holds(&specified("page", source).1, &["page.draft = ", "eq(:hidden)"]);
}

#[test]
fn a_method_that_is_handed_out_as_a_block_is_called_back() {
    let source = "class MonitorLog
  attr_reader :lines

  def initialize = @lines = []
  def attach(source) = source.each_failure(&method(:note))

  private

  def note(name) = @lines << (name == 'disk' ? :fatal : :minor)
end
";
    assert_holds(&specified("monitor_log", source).1, &["receive(:each_failure).and_yield('disk')"]);
}

#[test]
fn a_switch_is_given_negated_in_its_short_form_and_with_each_listed_value() {
    let source = "require 'optparse'
class Flags
  def parse(argv)
    found = {}
    OptionParser.new do |parser|
      parser.on('--[no-]color') { |flag| found[:color] = flag ? :on : :off }
      parser.on('--order ORDER', %i[random defined]) { |order| found[:seed] = order == :random ? 1 : nil }
      parser.on('-j N', Integer) { |count| found[:jobs] = count > 8 ? 8 : count }
    end.parse(argv)
    found
  end
end
";
    assert_holds(&specified("flags", source).1, &["--no-color", "random", "-j"]);
}

#[test]
fn a_node_gets_as_many_members_as_its_visitor_takes() {
    let source = r#"class Shapes
  def area(node) = send("on_#{node.first}", *node.drop(1))

  private

  def on_box(width, height, depth) = width == height && depth ? :square : :oblong
end
"#;
    assert_holds(&specified("shapes", source).1, &["eq(:square)", "eq(:oblong)"]);
}

#[test]
fn const_missing_is_described() {
    let source = "module Legacy
  def self.const_missing(name) = name == :Text ? String : Object
end
";
    assert_holds(&specified("legacy", source).1, &["describe '.const_missing'", "eq(String)"]);
}

#[test]
fn a_class_with_a_format_of_its_own_still_has_its_default_text() {
    let source = "class Export
  attr_reader :format

  def initialize(format) = @format = format
  def kind = to_s.start_with?('#<Export') && format == :csv ? :table : :other
end
";
    assert_holds(&specified("export", source).1, &["eq(:table)", "eq(:other)"]);
}

#[test]
fn no_let_hides_a_matcher_that_its_example_needs() {
    let source = "class Lookup
  def find(key, raise_error:)
    raise KeyError, 'no such key' if raise_error

    key
  end
end
";
    assert_holds(&specified("lookup", source).1, &["let(:given_raise_error)", "raise_error(KeyError, 'no such key')"]);
}
