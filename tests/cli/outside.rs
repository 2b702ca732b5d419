//! Code that works in the current folder, never returns, or reaches the outside from a class method.

use crate::scratch::{Scratch, assert_holds, partly_specified, specified};

#[test]
fn code_with_relative_paths_runs_in_a_folder_of_its_own() {
    let source = "class Journal
  def opened? = File.exist?('books/journal.txt') ? :opened : :blank

  def stamp(day)
    File.write('stamp.txt', \"day #{day}\")
    nil
  end
end
";
    let (project, spec) = specified("journal", source);
    let hook = "around { |example| Dir.chdir(tmpdir) { example.run } }";
    let made = "File.write(File.join(tmpdir, 'books/journal.txt'),";
    assert_holds(&spec, &[hook, made, "eq(:opened)", "expect(File.read(File.join(tmpdir, 'stamp.txt')))"]);
    assert!(!spec.contains("receive(") && !project.path("stamp.txt").exists(), "{spec}");
}

#[test]
fn a_folder_that_a_class_remembers_is_never_written_to() {
    let source = "class Archive
  def self.home(_hint) = @home ||= Dir.pwd
  def title = 'archive'
  def store(text) = File.write(File.join(self.class.home(text), 'archive.txt'), text)
end
";
    let spec = partly_specified("archive", source);
    assert!(!spec.contains("chdir"), "{spec}");
}

#[test]
fn an_endless_loop_takes_one_turn() {
    let source = "class Pump
  attr_reader :state

  def initialize(level)
    @level = level
  end

  def run
    loop do
      @state = @level > 10 ? :draining : :idle
    end
  end
end
";
    let (_, spec) = specified("pump", source);
    assert_holds(&spec, &["allow(pump).to receive(:loop).and_yield", "to(:draining)", "to(:idle)"]);
    assert!(!spec.contains("expect(run)") && !spec.contains("have_received"), "{spec}");
}

#[test]
fn a_class_method_that_runs_a_command_is_called_on_a_subclass() {
    let source = "class Toolbox
  def self.version = `tool --version`.empty? ? :unknown : :known
end
";
    let spec = partly_specified("toolbox", source);
    assert_holds(&spec, &["Class.new(Toolbox) { define_singleton_method(:`)", "eq(:known)"]);
    assert!(!spec.contains("allow("), "{spec}");
}

#[test]
fn the_receiver_is_stubbed_only_once_its_file_is_there() {
    let source = "class Feed
  def initialize(path)
    @text = File.read(path)
  end

  def poll
    sleep 1
    @text.size
  end
end
";
    let (_, spec) = specified("feed", source);
    assert_holds(&spec, &["'hello world') allow(feed).to receive(:sleep)", "expect(poll).to eq(11)"]);
}

#[test]
fn no_library_closes_a_standard_stream_for_the_code() {
    let source = "require 'logger'
class Recorder
  def title = 'main'

  def finish
    Logger.new(STDOUT).close
    :finished
  end
end
";
    let spec = partly_specified("recorder", source);
    assert!(!spec.contains("#finish") || spec.contains("allow("), "{spec}");
}

#[test]
fn a_log_line_is_pinned_without_its_process_id() {
    let source = "require 'logger'
class Gate
  def open = Logger.new($stdout).info('The gate is open')
end
";
    let (_, spec) = specified("gate", source);
    assert_holds(&spec, &["output(a_string_including('INFO -- : The gate is open')).to_stdout"]);
}

#[test]
fn neither_the_time_in_a_gzip_header_nor_the_order_of_constants_is_pinned() {
    let source = "require 'zlib'
class Crate
  SMALL = 1
  LARGE = 2
  def title = 'crate'
  def sizes = self.class.constants

  def packed
    buffer = StringIO.new(''.b)
    Zlib::GzipWriter.new(buffer).tap { |zip| zip.write('a') }.finish
    buffer.string
  end
end
";
    let spec = partly_specified("crate", &format!("require 'stringio'\n{source}"));
    assert!(!spec.contains("x8B") && !spec.contains("SMALL"), "{spec}");
}

#[test]
fn a_connection_that_the_constructor_builds_answers_what_a_later_method_reads() {
    let source = "require 'json'
require 'net/http'

class Ledger
  def initialize
    @http = Net::HTTP.new('example.com', 443)
    @http.use_ssl = true
  end

  def balance(options = {}) = read(@http.get(\"/balance?#{options[:currency]}\"))

  private

  def read(response)
    raise IOError, 'refused' unless response.code == '200'

    JSON.parse(response.body)['cents'] ? :known : :unknown
  end
end
";
    let (_, spec) = specified("ledger", source);
    assert_holds(
        &spec,
        &[":get => response, :use_ssl= => nil", "JSON.generate({ 'cents' => 100 })", "raise_error(IOError, 'refused')"],
    );
}

#[test]
fn a_parameter_that_is_tested_and_then_expanded_is_a_path() {
    let source = "class Shelf
  def initialize(root, label = 'plain')
    @root = (File.basename(root) if root)
    @label = label
  end

  def title = \"#{@label} #{@root}\"
end
";
    assert_holds(&specified("shelf", source).1, &["described_class.new('root')", "eq('plain root')"]);
}

#[test]
fn an_object_that_keeps_stdout_and_is_prepared_gets_a_stream_of_its_own() {
    let source = "class Reporter
  attr_accessor :verbose

  def initialize(io = $stdout) = @io = io
  def report = @io.puts(verbose ? 'All of it' : 'Done')
end
";
    assert_holds(&specified("reporter", source).1, &["StringIO.new", "to(\"All of it\\n\")"]);
}

#[test]
fn a_stream_does_not_take_the_place_of_an_argument_that_was_left_out() {
    let source = "class Reporter
  attr_accessor :verbose

  def initialize(mark = '*', io = $stdout)
    @mark = mark
    @io = io
  end

  def report = @io.puts(verbose ? \"#{@mark} All of it\" : 'Done')
end
";
    assert_holds(&specified("reporter", source).1, &["StringIO.new", " All of it\\n\")"]);
}

#[test]
fn a_limit_as_large_as_the_time_is_met_exactly_where_no_clock_is_read() {
    let source = "class Quota\n  def over?(bytes) = bytes > 1_720_000_000 ? :over : :under\nend\n";
    assert_holds(&specified("quota", source).1, &["1_720_000_001"]);
}

#[test]
fn an_adapter_that_stops_at_its_first_require_may_be_tried() {
    let source = "module Shop
  def self.engine(fast)
    return :plain unless fast

    require_relative 'shop/turbo'
    :turbo
  rescue LoadError
    :missing
  end
end
";
    let adapter = "require 'no_such_turbo'\nmodule Shop\n  class Turbo\n    def run = 1\n  end\nend\n";
    let project = Scratch::with(&[("lib/shop.rb", source), ("lib/shop/turbo.rb", adapter)]);
    project.run("generate");
    assert!(project.green() > 0);
    assert_holds(&project.read("spec/shop_spec.rb"), &["eq(:missing)"]);
}

#[test]
fn the_handler_of_a_signal_runs_under_its_stub() {
    let source = "class Worker
  def initialize(logger, loud) = (@logger, @loud = logger, loud)
  def install = Signal.trap('INT') { |number| @loud ? @logger.warn(number) : @logger.info('bye') }
end
";
    assert_holds(&specified("worker", source).1, &["receive(:trap).and_yield(2)", "have_received(:warn).with(2)"]);
}

#[test]
fn a_name_resolves_to_each_kind_of_address_or_to_none() {
    let source = "require 'resolv'
class Gate
  def check(host)
    addresses = Resolv.getaddresses(host)
    return :unknown if addresses.empty?

    addresses.first.start_with?('10.') ? :private : :public
  end

  def family(host) = Addrinfo.ip(host).ipv6? ? 6 : 4
  def mail?(domain) = Resolv::DNS.new.getresources(domain, Resolv::DNS::Resource::IN::MX).empty? ? :no : :yes
end
";
    let stubs = ["receive(:getaddresses).and_return(['10.0.0.5'])", "instance_double(Addrinfo, ipv6?: true)"];
    assert_holds(&specified("gate", source).1, &stubs);
}

#[test]
fn an_account_and_the_console_are_doubles() {
    let source = "require 'etc'
require 'io/console'
class Desk
  def rank(name) = Etc.getpwnam(name).uid.zero? ? :root : :user
  def width = IO.console ? IO.console.winsize[1] : :none
  def secret = $stdin.noecho(&:gets).to_s.strip.empty? ? :blank : :given
end
";
    let stubs = ["instance_double(Etc::Passwd, uid: 0)", "winsize: [24, 80]", "allow($stdin).to receive(:noecho)"];
    assert_holds(&specified("desk", source).1, &stubs);
}

#[test]
fn the_timers_and_connections_of_an_event_loop_are_stubbed() {
    let library = "module EventMachine
  def self.add_timer(_seconds) = raise('no loop runs')

  class Connection
    def self.new(signature, *rest) = allocate.tap { |it| it.send(:initialize, *rest) }
    def send_data(_data) = raise('no loop runs')
  end
end
";
    let source = "require_relative '../vendor/eventmachine'
class Echo < EventMachine::Connection
  def receive_data(data) = data.start_with?('PING') ? send_data('PONG') : :ignored
  def remind(loud) = EventMachine.add_timer(5) { loud ? send_data('HEY') : send_data('hey') }
end
";
    let project = Scratch::with(&[("vendor/eventmachine.rb", library), ("lib/echo.rb", source)]);
    project.covered();
    let parts = ["have_received(:send_data).with('PONG')", "receive(:add_timer).and_yield"];
    assert_holds(&project.read("spec/echo_spec.rb"), &parts);
}
