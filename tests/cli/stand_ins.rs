//! What stands in for sockets, threads and other libraries, and how far it is carried.

use crate::scratch::{Scratch, assert_holds, specified};

#[test]
fn a_socket_that_the_constructor_opens_serves_every_method() {
    let source = r#"
        require 'socket'

        class Pager
          def initialize(host)
            @socket = TCPSocket.new(host, 7243)
          end

          def page(text)
            @socket.write("PAGE #{text}\n")
            @socket.gets.to_s.start_with?('BUSY') ? :later : :sent
          end

          def quota
            @socket.write("QUOTA\n")
            @socket.gets.to_s.length
          end

          def reset = @socket.write("RESET\n")
        end
    "#;
    let (_, spec) = specified("pager", source);
    assert_holds(
        &spec,
        &[
            "StringIO.new(reply)",
            "'when reply is OK'",
            "let(:reply) { 'BUSY",
            "have_received(:write).with(\"QUOTA\\n\")",
        ],
    );
    assert_eq!(spec.matches("allow(TCPSocket)").count(), 1, "{spec}");
    assert_eq!(spec.matches("PAGE hello world").count(), 1, "{spec}");
}

#[test]
fn a_thread_runs_its_block_at_once() {
    let source = "
        class Warmer
          attr_reader :state

          def start(eager)
            Thread.new { @state = eager ? :hot : :warm }
            self
          end
        end
    ";
    let (_, spec) = specified("warmer", source);
    assert_holds(&spec, &["allow(Thread).to receive(:new).and_yield.and_return(thread)", ":hot", ":warm"]);
}

#[test]
fn a_thread_gets_its_arguments_and_gives_the_value_of_its_block() {
    let source = "class Tally
  def total(sizes)
    sum = sizes.map { |size| Thread.new(size) { |own| own * 2 } }.sum(&:value)
    sum > 100 ? :heavy : sum
  end
end
";
    assert_holds(&specified("tally", source).1, &["value: work.call(*arguments)", "eq(:heavy)"]);
}

#[test]
fn another_library_is_stubbed_where_the_project_calls_it() {
    let project = Scratch::with(&[
        (
            "vendor/wire.rb",
            "require 'socket'
             class Wire
               def initialize = @socket = TCPSocket.new('127.0.0.1', 7243)
               def busy? = @socket.eof?
             end",
        ),
        (
            "lib/switchboard.rb",
            "require_relative '../vendor/wire'
             class Switchboard
               def state = Wire.new.busy? ? :engaged : :free
             end",
        ),
    ]);
    project.covered();
    let spec = project.read("spec/switchboard_spec.rb");
    assert_holds(&spec, &["instance_double(Wire, busy?: true)", "instance_double(Wire, busy?: false)"]);
    assert!(!spec.contains("TCPSocket"), "{spec}");
}

#[test]
fn a_constant_that_the_code_asks_after_is_defined() {
    let source = "
        module Backend
          def self.choice
            return :quill if defined?(Quill)

            defined?(Inkwell::Pot) ? :inkwell : :plain
          end
        end
    ";
    let (_, spec) = specified("backend", source);
    assert_holds(&spec, &["stub_const('Quill', Class.new)", "stub_const('Inkwell::Pot', Class.new)", ":plain"]);
}

#[test]
fn a_misspelt_constant_is_not() {
    let source = "class Parcel\n  def label(text) = Formater.new.wrap(text)\n  def weight = 3\nend\n";
    let project = Scratch::with(&[("lib/parcel.rb", source)]);
    project.json("generate");
    assert!(!project.read("spec/parcel_spec.rb").contains("Formater"));
}

#[test]
fn each_method_of_a_client_gets_past_its_guard_and_expects_its_request() {
    let source = r#"
        require 'net/http'

        class Ledger
          KEYS = %i[endpoint token].freeze
          attr_accessor(*KEYS)

          def initialize(options = {})
            KEYS.each { |key| public_send(key.to_s + '=', options[key]) }
          end

          def accounts = call(Net::HTTP::Get, '/accounts')
          def close(id) = call(Net::HTTP::Delete, "/accounts/#{id}")
          def audit = call(Net::HTTP::Post, '/audits')

          private

          def call(verb, path)
            raise ArgumentError, 'no credentials' unless @token

            uri = URI(@endpoint + path)
            Net::HTTP.new(uri.host, uri.port).request(verb.new(uri)).code
          end
        end
    "#;
    let (_, spec) = specified("ledger", source);
    let requests = ["method: 'GET', path: '/accounts'", "method: 'DELETE', path: '/accounts/", "path: '/audits'"];
    assert_holds(&spec, &requests);
    assert!(!spec.contains("token: true"), "{spec}");
}

#[test]
fn code_that_asks_for_its_platform_is_run_on_others() {
    let source = "
        module Opener
          def self.command
            return 'jopen' if RUBY_ENGINE == 'jruby'

            RbConfig::CONFIG['host_os'].match?(/darwin/) ? 'open' : 'xdg-open'
          end
        end
    ";
    let (_, spec) = specified("opener", source);
    assert_holds(&spec, &["stub_const('RUBY_ENGINE', 'jruby')", "RbConfig::CONFIG.merge(", "'host_os' => 'darwin23'"]);
    assert_holds(&spec, &["'host_os' => 'linux-gnu'"]);
}

#[test]
fn a_hosts_method_hands_back_what_the_mixin_passes_to_it() {
    let source = "module Commands\n  def rename(from, to) = dispatch(:rename, from, to)\nend\n";
    let (_, spec) = specified("commands", source);
    assert_holds(&spec, &["define_method(:dispatch) { |*arguments| arguments }", "eq([:rename, "]);
}

#[test]
fn what_opens_a_socket_of_the_projects_own_class_is_stubbed() {
    let source = "
        require 'socket'

        class Line < TCPSocket
          def self.connect(host) = new(host, 7243)
          def answer = gets
        end

        class Desk
          def open?(host) = Line.connect(host).answer == 'OPEN' ? :open : :closed
        end
    ";
    let project = Scratch::with(&[("lib/desk.rb", source)]);
    project.json("generate");
    assert!(project.green() > 0);
    let stubbed = ["allow(Line).to receive(:connect).and_return(socket)", "instance_double(Line, answer: 'OPEN')"];
    assert_holds(&project.read("spec/desk_spec.rb"), &stubbed);
}

#[test]
fn a_module_that_names_itself_sleeps_for_no_time() {
    let source = "
        module Pause
          def self.before_retry(seconds, last)
            Pause.wait(seconds)
            last ? :give_up : :again
          end

          def self.wait(seconds) = sleep(seconds)
        end
    ";
    assert_holds(
        &specified("pause", source).1,
        &["let(:seconds) { 0 }", ":give_up", ":again", "allow(copy).to receive(:sleep)"],
    );
}

#[test]
fn a_verb_of_an_http_library_gives_a_double_of_its_response() {
    let library = "require 'socket'
        module HTTParty
          Response = Struct.new(:code, :parsed_response)
          def self.get(_url) = TCPSocket.new('127.0.0.1', 7243)
        end";
    let source = "require_relative '../vendor/httparty'
        class Rates
          def rate(currency)
            response = HTTParty.get(\"https://rates.example.com/#{currency}\")
            response.code == 200 ? response.parsed_response['rate'] : :unknown
          end
        end";
    let project = Scratch::with(&[("vendor/httparty.rb", library), ("lib/rates.rb", source)]);
    project.covered();
    let spec = project.read("spec/rates_spec.rb");
    assert_holds(&spec, &["code: 200, parsed_response: { 'rate' => 2 }", "code: 404", ".com/USD')"]);
    assert_holds(&spec, &["when response code is 200", "when response code is not 200"]);
    assert!(!spec.contains("have_received(:code)"), "{spec}");
}

#[test]
fn a_constructor_that_registers_an_exit_hook_is_run_in_a_subclass() {
    let source = "
        class Spooler
          def initialize(size)
            @size = size
            at_exit { File.write('spooler.log', 'bye') }
          end

          def load = @size > 5 ? :heavy : :light
        end
    ";
    let (project, spec) = specified("spooler", source);
    assert_holds(&spec, &["define_method(:at_exit)", "true }", ":heavy", ":light"]);
    assert!(!project.path("spooler.log").exists());
}

#[test]
fn a_client_that_loads_net_http_late_is_stubbed_there() {
    let source = "class Probe
  def check
    require 'net/http'
    Net::HTTP.get_response(URI('https://example.com/')).code == '404' ? :gone : :there
  end
end
";
    assert_holds(&specified("probe", source).1, &["require 'net/http'", "allow(Net::HTTP).to receive(:get_response)"]);
}

#[test]
fn the_connection_of_an_http_library_is_a_double() {
    let library = "require 'net/http'
module Faraday
  TimeoutError = Class.new(StandardError)
  Response = Struct.new(:status)
  def self.new(url) = Connection.new(URI(url))
  Connection = Struct.new(:uri) { def get(path) = Response.new(Net::HTTP.get_response(uri + path).code.to_i) }
end
";
    let source = "require_relative '../vendor/faraday'
class Users
  def initialize = @connection = Faraday.new('https://example.com')

  def find
    @connection.get('/users').status == 429 ? :busy : :found
  rescue Faraday::TimeoutError
    :late
  end
end
";
    let project = crate::scratch::Scratch::with(&[("vendor/faraday.rb", library), ("lib/users.rb", source)]);
    project.covered();
    let parts = ["allow(Faraday).to receive(:new).and_return(connection)", "status: 429", "eq(:late)"];
    assert_holds(&project.read("spec/users_spec.rb"), &parts);
}

#[test]
fn a_socket_takes_lines() {
    let source = "require 'socket'
class Pinger
  def ping
    socket = TCPSocket.new('example.com', 7)
    socket.puts('PING')
    socket.gets ? :up : :down
  end
end
";
    assert_holds(&specified("pinger", source).1, &["have_received(:puts).with('PING')", "eq(:up)", "eq(:down)"]);
}

#[test]
fn a_stream_that_is_given_can_be_a_terminal_or_a_real_file() {
    let source = "class Paint
  def style(output) = output.tty? ? :color : :plain
  def kind(output) = output.is_a?(IO) ? :stream : :other
end
";
    let (_, spec) = specified("paint", source);
    assert_holds(&spec, &["receive(:tty?).and_return(true)", "eq(:color)", "File.open(", "eq(:stream)"]);
}

#[test]
fn a_pattern_finds_a_file() {
    let source = "class Themes\n  def any(dir) = Dir.glob(File.join(dir, '**/*.css')).empty? ? :none : :some\nend\n";
    assert_holds(&specified("themes", source).1, &["File.write(File.join(tmpdir, 'sample.css')", "eq(:some)"]);
}

#[test]
fn no_struct_hides_a_method_that_every_struct_has() {
    let source = "
        module Crate
          def load_label = size > limit ? 'overfull' : 'fits'

          def self.tag(parcel) = parcel.count > 2 ? parcel.courier : parcel.depot
        end
    ";
    let (_, spec) = specified("crate", source);
    assert_holds(&spec, &["eq('overfull')", "eq('fits')", "let(:count) { 3 }"]);
    assert!(!spec.contains("Struct.new"), "{spec}");
}

#[test]
fn a_request_that_a_block_fills_in_is_checked_whichever_verb_is_sent() {
    let library = "require 'net/http'
module Faraday
  Request = Struct.new(:params, :body)
  Response = Struct.new(:status)
  class Connection
    %i[get post].each { |verb| define_method(verb) { |path| Net::HTTP.get_response(URI('http://127.0.0.1:1' + path.to_s)) } }
  end
  def self.new = Connection.new
end
";
    let source = "require_relative '../vendor/faraday'
class Users
  def initialize = @connection = Faraday.new
  def exists?(verb, path) = @connection.public_send(verb, path).status == 200 ? :yes : :no

  def list(page)
    @connection.get('/users') { |request| request.params['page'] = page if page }.status
  end
end
";
    let project = crate::scratch::Scratch::with(&[("vendor/faraday.rb", library), ("lib/users.rb", source)]);
    project.covered();
    let parts = ["and_yield(request).and_return(response)", "change { request_params }", "let(:verb) { :get }"];
    let spec = project.read("spec/users_spec.rb");
    assert_holds(&spec, &parts);
    assert!(!spec.contains("let(:page) { true }"), "{spec}");
}

#[test]
fn a_finalizer_is_not_left_to_run_after_its_example() {
    let source = "class Lease
  def self.releaser = proc { File.write('released.log', 'bye') }

  def initialize(days)
    @days = days
    ObjectSpace.define_finalizer(self, self.class.releaser)
  end

  def term = @days > 30 ? :long : :short
end
";
    let (project, spec) = specified("lease", source);
    assert_holds(&spec, &["allow(ObjectSpace).to receive(:define_finalizer)", "eq(:long)", "eq(:short)"]);
    assert!(!project.path("released.log").exists());
}
