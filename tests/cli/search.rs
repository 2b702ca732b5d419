//! Code that the search must prepare for: mixins, class macros, stores, and what differs between runs of RSpec.

use crate::scratch::{Scratch, assert_holds, column, partly_specified, specified};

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
fn the_order_in_which_a_gem_lists_methods_is_not_pinned() {
    let gem = "module Lister\n  def self.of(object) = object.public_methods(false)\nend\n";
    let source = "require_relative '../vendor/lister'
class Menu
  def actions = Lister.of(self)
  def open = 1
end
";
    let project = Scratch::with(&[("vendor/lister.rb", gem), ("lib/menu.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/menu_spec.rb");
    assert!(spec.contains("#open") && !spec.contains("eq(%i["), "{spec}");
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

#[test]
fn an_object_that_only_a_parser_builds_is_taken_from_its_result() {
    let source = r"require 'strscan'

class Sheet
  class Line
    attr_reader :kind

    def initialize(kind)
      @kind = kind
    end
    private_class_method :new
  end

  attr_reader :head

  def initialize(text)
    @head = Line.__send__(:new, StringScanner.new(text).check(/={4}/) ? :rule : :text)
  end
end

class Sheet::Line
  def tag
    kind == :rule ? 'hr' : 'p'
  end
end
";
    assert_holds(&specified("sheet", source).1, &["====", ".head", "eq('hr')"]);
}

#[test]
fn a_collaborator_of_no_known_class_is_a_double() {
    let source = "class Uploader
  def initialize(client)
    @client = client
  end

  def upload(name)
    @client.put_object(name).accepted? ? :stored : :refused
  end
end
";
    assert_holds(&specified("uploader", source).1, &["instance_double('Client', put_object:", "eq(:refused)"]);
}

#[test]
fn method_missing_is_reached_by_the_names_that_it_answers() {
    let source = r"class Finder
  def method_missing(name, *args)
    return 'unknown' unless name.to_s =~ /\Afind_by_(\w+)\z/

    Regexp.last_match(1).upcase
  end
end
";
    assert_holds(&specified("finder", source).1, &["finder.public_send(name", ":find_by_", "eq('unknown')"]);
}

#[test]
fn a_setter_with_a_splat_is_given_one_value() {
    let source = "class Tags\n  attr_reader :list\n\n  def list=(*names)\n    @list = names.flatten\n  end\nend\n";
    assert_holds(&specified("tags", source).1, &["tags.list = names"]);
}

#[test]
fn a_setter_with_a_default_is_given_one_value() {
    let source = "class Tags\n  attr_reader :list\n\n  def list=(names = [], sorted = false)\n    @list = sorted ? names.sort : names\n  end\nend\n";
    assert_holds(&partly_specified("tags", source), &["tags.list = names"]);
}

#[test]
fn the_name_of_the_machine_is_stubbed() {
    let source = "require 'socket'\n\nclass Node\n  def label\n    Socket.gethostname.upcase\n  end\nend\n";
    assert_holds(&specified("node", source).1, &["allow(Socket).to receive(:gethostname)", "eq('WEB-1')"]);
}

#[test]
fn an_order_by_address_is_not_pinned() {
    let source = "class Peg\n  def name\n    'peg'\n  end\n\n  def before?(other)\n    other.is_a?(Peg) && to_s < other.to_s\n  end\nend\n";
    let project = Scratch::with(&[("lib/peg.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/peg_spec.rb");
    assert!(spec.contains("eq('peg')") && !spec.contains("let(:other) { described_class.new }"), "{spec}");
}

#[test]
fn streams_that_differ_only_in_their_text_each_get_a_context() {
    let source = "class Sniffer
  def kind(io)
    first, second = io.read(4).to_s.chars.each_slice(2).map(&:join)
    [first].each { |mark| return :zip if mark == 'PK' }
    [second].each { |mark| return :pdf if mark == 'DF' }
    :text
  end
end
";
    assert_holds(&specified("sniffer", source).1, &["eq(:zip)", "eq(:pdf)", "eq(:text)"]);
}

#[test]
fn a_temporary_folder_can_stand_beside_a_stubbed_environment() {
    let source = "class Notes
  def first_line(path)
    prefix = ENV.fetch('NOTES_PREFIX', '')
    File.exist?(path) ? prefix + File.read(path) : 'none'
  end
end
";
    assert_holds(&specified("notes", source).1, &["stub_const('ENV'", "Dir.mktmpdir", "hello world"]);
}

#[test]
fn an_environment_variable_gets_a_value_that_suits_its_name() {
    let source = "class Mirror\n  def address\n    \"#{ENV.fetch('MIRROR_HOST')}:#{Integer(ENV.fetch('MIRROR_PORT'))}\"\n  end\nend\n";
    assert_holds(&specified("mirror", source).1, &["eq('example.com:8080')"]);
}

#[test]
fn a_stubbed_environment_holds_nothing_but_strings() {
    let source = "class Workers
  def count
    given = ENV['WORKERS']
    return :impossible unless given.nil? || given.is_a?(String)

    given.to_i > 8 ? :many : :few
  end
end
";
    let spec = partly_specified("workers", source);
    assert_holds(&spec, &["eq(:many)", "eq(:few)"]);
    assert!(!spec.contains(":impossible"), "{spec}");
}

#[test]
fn a_class_with_a_private_constructor_is_built_by_the_maker_that_it_inherits() {
    let base = "class Shape\n  def self.of(size)\n    new(size)\n  end\n  private_class_method :new\n\n  def initialize(size)\n    @size = size\n  end\nend\n";
    let square = "require 'shape'\n\nclass Square < Shape\n  def big?\n    @size > 10 ? 'yes' : 'no'\n  end\nend\n";
    let project = Scratch::with(&[("lib/shape.rb", base), ("lib/square.rb", square)]);
    project.done("generate lib/square.rb");
    assert_holds(&project.read("spec/square_spec.rb"), &["described_class.of(size)", "eq('yes')", "eq('no')"]);
}

#[test]
fn a_reader_is_given_what_a_writer_of_the_project_wrote() {
    let source = "require 'digest'

class Voucher
  def self.encode(code)
    \"#{code}.#{Digest::MD5.hexdigest(code)[0, 8]}\"
  end

  def self.decode(token)
    code, seal = token.split('.')
    Digest::MD5.hexdigest(code.to_s).index(seal.to_s.ljust(8, 'z'))&.zero? ? :genuine : :forged
  end
end
";
    assert_holds(&specified("voucher", source).1, &["eq(:genuine)", "eq(:forged)"]);
}

#[test]
fn a_dump_of_the_heap_is_never_really_made() {
    let source = "class Profiler
  def snapshot(is_deep)
    return 'shallow' unless is_deep

    require 'objspace'
    ObjectSpace.dump_all(output: :string).empty? ? 'blank' : 'deep'
  end
end
";
    let project = Scratch::with(&[("lib/profiler.rb", source)]);
    assert_holds(&project.json("generate").to_string(), &["it calls ObjectSpace.dump_all, which a spec must not"]);
    assert_holds(&project.read("spec/profiler_spec.rb"), &["eq('shallow')"]);
}

#[test]
fn no_example_leaves_warnings_turned_on() {
    let source = "class Runner
  def start(is_loud)
    return 'quiet' unless is_loud

    $-w = true
    'loud'
  end
end
";
    let project = Scratch::with(&[("lib/runner.rb", source)]);
    project.done("generate");
    project.write("spec/own_spec.rb", "RSpec.configuration.after(:suite) { raise 'warnings are on' if $VERBOSE }\n");
    assert_eq!(project.green(), 2);
    assert_holds(&project.read("spec/runner_spec.rb"), &["eq('quiet')", "eq('loud')", "$VERBOSE = original"]);
}

#[test]
fn a_method_starts_from_the_state_that_other_methods_have_built() {
    let source = "class Booking
  def hold(code)
    raise ArgumentError, 'bad code' unless code.match?(/\\AR-\\d{3}\\z/)

    @stage = :held
  end

  def pay(card)
    raise ArgumentError, 'not held' unless @stage == :held
    raise ArgumentError, 'bad card' unless card.match?(/\\A4\\d{5}\\z/)

    @stage = :paid
  end

  def seat(place)
    raise ArgumentError, 'not paid' unless @stage == :paid
    raise ArgumentError, 'bad seat' unless place.match?(/\\A\\d{2}[A-F]\\z/)

    @stage = :seated
  end

  def board(gate)
    raise ArgumentError, 'no seat' unless @stage == :seated
    raise ArgumentError, 'bad gate' unless gate.match?(/\\AG\\d\\z/)

    @stage = :boarded
  end

  def miles
    @stage == :boarded ? 500 : 0
  end
end
";
    assert_holds(&specified("booking", source).1, &["booking.seat('", "booking.board('G", "eq(500)"]);
}

#[test]
fn code_that_reads_bytes_is_given_binary_strings() {
    let source = "module Packet
  def self.kind(data)
    head = data.getbyte(0).to_i
    return :text if head & 0x80 == 0

    case head & 0x0F
    when 9 then data.getbyte(1) == 0xFE ? :long_ping : :ping
    when 10 then :pong
    else :binary
    end
  end
end
";
    assert_holds(&specified("packet", source).1, &["\\xFE", "\".b", "eq(:long_ping)", "eq(:pong)"]);
}

#[test]
fn a_line_is_given_as_many_fields_as_the_code_counts() {
    let source = "module Row\n  def self.last(line)\n    fields = line.split(';')\n    fields.size == 9 ? fields.last : :short\n  end\nend\n";
    let (_, spec) = specified("row", source);
    assert!(spec.lines().any(|line| line.matches(';').count() == 8), "{spec}");
}

#[test]
fn neither_the_name_of_the_program_nor_the_length_of_an_id_is_pinned() {
    let source = "class Log
  PROGRAM = $0.dup
  def program = PROGRAM
  def name = \"log #{object_id}\"
  def level = :info
end
";
    let project = Scratch::with(&[("lib/log.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/log_spec.rb");
    assert!(spec.contains("eq(:info)") && !spec.contains("'rspec'") && !spec.contains("size"), "{spec}");
    project.green();
}

#[test]
fn neither_a_passing_folder_nor_the_methods_of_every_object_are_pinned() {
    let source = "module Setup
  def self.fresh? = !test('d', 'tmp')
  def self.logging? = File.directory?('log')
  def self.common = Object.instance_methods.size
  def self.stage = :ready
end
";
    let project = Scratch::with(&[("lib/setup.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/setup_spec.rb");
    assert!(spec.contains("eq(:ready)") && !spec.contains("'.common'"), "{spec}");
    assert_eq!(spec.matches("Dir.chdir(tmpdir)").count(), 2, "{spec}");
    let count = project.green();
    project.write("log/test.log", "");
    assert_eq!(project.green(), count);
}

#[test]
fn a_kind_of_array_that_equals_no_plain_one_is_read_as_an_object() {
    let source = "class Tree < Array
  def ==(other)
    other.is_a?(Tree) && super
  end

  def self.leaf(name)
    new([name])
  end
end
";
    assert_holds(&specified("tree", source).1, &["have_attributes(to_a: ['widget'])"]);
}

#[test]
fn what_stands_for_standard_input_is_not_pinned() {
    let source = "class Prompt
  attr_reader :input, :width

  def initialize
    @input = $stdin
    @width = 80
  end
end
";
    let spec = specified("prompt", source).1;
    assert!(spec.contains("width: 80") && !spec.contains("input:"), "{spec}");
}

#[test]
fn a_part_of_a_class_is_required_after_the_file_that_gives_its_superclass() {
    let project = Scratch::with(&[
        ("lib/ink.rb", "module Ink\n  class Base; end\nend\n"),
        ("lib/ink/page.rb", "module Ink\n  class Page < Base\n    def size = 4\n  end\nend\nrequire 'ink/page/edge'\n"),
        (
            "lib/ink/page/edge.rb",
            "module Ink\n  class Page\n    class Edge\n      def width = 2\n    end\n  end\nend\n",
        ),
    ]);
    project.covered();
    assert_holds(&project.read("spec/ink/page/edge_spec.rb"), &["require 'ink/page'\nrequire 'ink/page/edge'\n"]);
}

#[test]
fn an_example_that_never_ends_under_rspec_is_dropped_alone() {
    let source = "class Pump
  def prime
    nil while defined?(RSpec::Matchers) && RSpec.current_example
    :primed
  end

  def rate
    12
  end
end
";
    let project = Scratch::with(&[("lib/pump.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/pump_spec.rb");
    assert!(!spec.contains("#prime"), "{spec}");
    assert_holds(&spec, &["eq(12)"]);
}

#[test]
fn fresh_keys_differ_and_are_not_pinned() {
    let source = "require 'openssl'

class Vault
  def keys
    pair = Array.new(2) { OpenSSL::PKey::RSA.new(1024).to_pem }
    pair.uniq.size
  end

  def modulus
    OpenSSL::PKey::RSA.new(1024).n.to_s(16)[0, 12]
  end
end
";
    let (_, spec) = specified("vault", source);
    assert_holds(&spec, &["expect(keys).to eq(2)"]);
    assert!(!spec.contains("expect(modulus).to eq("), "{spec}");
}

#[test]
fn a_spec_says_whether_its_output_is_a_terminal() {
    let source = "class Banner\n  def text\n    $stdout.tty? ? '*hi*' : 'hi'\n  end\nend\n";
    let stub = |answer: bool| format!("allow($stdout).to receive(:tty?).and_return({answer})");
    assert_holds(&specified("banner", source).1, &[&stub(false), &stub(true), "eq('*hi*')", "eq('hi')"]);
}

#[test]
fn the_methods_that_every_object_has_are_not_pinned() {
    let source = "class Mirror
  def hidden
    Object.private_instance_methods.size
  end

  def basic
    BasicObject.instance_methods.sort
  end

  def depth
    1
  end
end
";
    let spec = specified("mirror", source).1;
    assert!(!spec.contains("#hidden") && !spec.contains("instance_exec"), "{spec}");
}

#[test]
fn the_length_of_a_temporary_path_is_not_pinned() {
    let source = "class Outbox
  def store(dir)
    File.write(File.join(dir, 'note'), 'hi')
    [:stored, dir.size]
  end
end
";
    assert_holds(&specified("outbox", source).1, &["[:stored, anything]"]);
}

#[test]
fn a_mutant_that_shows_only_in_a_caller_is_killed_there() {
    let fillers: String = (0..42).map(|at| format!("  def size{at} = {at}\n")).collect();
    let project = Scratch::with(&[
        ("lib/sizes.rb", &format!("class Sizes\n{fillers}end\n")),
        (
            "lib/parcel.rb",
            "class Parcel
  def initialize(grams)
    @grams = grams
    @limit = 30
  end

  def spare = @grams.clamp(0, @limit)
end
",
        ),
    ]);
    project.done("generate");
    let report = project.json("review spec/parcel_spec.rb --mutants");
    let survivors = column(&report["mutants"]["survivors"], "after");
    assert!(survivors.iter().all(|line| !line.contains("@limit = 31")), "{survivors:?}");
}

#[test]
fn a_number_is_tried_on_both_sides_of_where_it_is_compared() {
    let source = "class Fee\n  def waived?(count, age) = count > 0 && age + 1 >= 65\nend\n";
    let (project, spec) = specified("fee", source);
    let report = project.json("review --mutants");
    assert_eq!(report["mutants"]["killed"], report["mutants"]["total"], "{report}\n{spec}");
}
