//! What stands between a first guess and a method's branches.

use crate::scratch::{Scratch, assert_holds, partly_specified, specified};

#[test]
fn what_the_receiver_holds_is_set_through_its_readers() {
    let source = "class Exporter
  class Settings
    attr_accessor :verbose
    attr_reader :flags
    def initialize = @flags = {}
  end
  attr_reader :settings

  def initialize = @settings = Settings.new

  def line(text)
    text = text.upcase if settings.flags[:loud]
    settings.verbose ? \"line: #{text}\" : text
  end
end
";
    let spec = specified("exporter", source).1;
    assert_holds(&spec, &["exporter.settings.flags[:loud] = true", "exporter.settings.verbose = true"]);
}

#[test]
fn each_subclass_is_built_as_the_first_that_got_past_their_constructor() {
    let subclass = |name: &str| format!("class {name} < Client\n  def label(all) = all ? :all : :one\nend\n");
    let source = "class Client
  def initialize(options = {})
    raise ArgumentError, 'no user' unless options[:user] == 'root'
    raise ArgumentError, 'no token' unless options[:token].to_s.size == 12
    raise ArgumentError, 'no region' unless options[:region] == :north
    raise ArgumentError, 'no port' unless options[:port] == 9000
  end
end
";
    let spec = specified("client", &format!("{source}{}", ["Disks", "Images", "Keys"].map(subclass).concat())).1;
    assert_eq!(spec.matches("eq(:all)").count(), 3, "{spec}");
}

#[test]
fn options_that_an_error_names_plainly_get_through_a_splat() {
    let source = "class Toggles
  class Settings
    attr_accessor :url, :app_name
    def initialize(options = {}) = options.each { |name, value| public_send(\"#{name}=\", value) }
    def whole? = [url, app_name].all?
  end

  def initialize(*options)
    raise ArgumentError, 'URL and app_name are required' unless Settings.new(*options).whole?
  end

  def on?(name) = name.empty? ? :blank : :named
end
";
    assert_holds(&specified("toggles", source).1, &["app_name: ", "url: ", "eq(:named)"]);
}

#[test]
fn a_hash_gets_the_keys_that_another_library_looks_for() {
    let gem = "class Envelope
  def initialize(fields) = @fields = fields
  def verb = @fields['REQUEST_METHOD']
  def delete? = verb == 'DELETE'
  def params = @fields['envelope.cache.params'] ||= @fields['QUERY_STRING'].to_s.split('&').to_h { _1.split('=', 2) }
end
";
    let source = "class Gate
  def call(env)
    request = Envelope.new(env)
    return 405 if request.delete?

    request.params['token'] ? 200 : 401
  end
end
";
    let project = Scratch::with(&[
        ("lib/gate.rb", source),
        ("vendor/envelope.rb", gem),
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", "require_relative '../vendor/envelope'\n"),
    ]);
    project.covered();
    let spec = project.read("spec/gate_spec.rb");
    assert_holds(&spec, &["'REQUEST_METHOD' => 'DELETE'", "'QUERY_STRING' => 'token=", "eq(200)"]);
    assert!(!spec.contains("double") && !spec.contains("envelope.cache"), "{spec}");
}

#[test]
fn a_body_gets_the_keys_that_are_read_far_from_its_parser() {
    let source = "require 'json'
require 'net/http'
class Boards
  READERS = { json: JSON.method(:parse) }.freeze

  def state
    page = READERS[:json].call(Net::HTTP.get_response(URI('https://example.com/board')).body)
    page['archived'] ? :archived : :open
  end
end
";
    assert_holds(&specified("boards", source).1, &["'archived' =>", "eq(:archived)"]);
}

#[test]
fn a_command_with_pipes_is_stubbed_though_its_library_is_required_late() {
    let source = "class Converter
  def convert(text)
    require 'open3'
    Open3.popen3('pandoc') do |input, output, errors, waiter|
      input.write(text)
      raise ArgumentError, errors.read unless waiter.value.success?

      output.read.strip
    end
  end
end
";
    let spec = specified("converter", source).1;
    assert_holds(&spec, &["require 'open3'", "receive(:popen3).and_yield(", "raise_error(ArgumentError, 'it failed')"]);
}

#[test]
fn a_collaborator_that_would_keep_something_for_good_is_doubled() {
    let source = "require 'singleton'
class Audit
  include Singleton
  def record(event) = (@events ||= []) << event
end

class Till
  def charge(cents)
    Audit.instance.record(cents)
    cents > 100 ? :large : :small
  end
end
";
    let spec = specified("till", source).1;
    assert_holds(&spec, &["allow(Audit).to receive(:instance)", "have_received(:record).with(101)"]);
}

#[test]
fn a_class_that_the_application_supplies_is_stubbed_and_a_slip_is_not() {
    let source = "module Visits
  class Tracker
    def initialize = @store = Visits::Store.new
    def track(name) = name.empty? ? :skipped : :tracked
  end

  def self.start(now) = now ? Visits::Traker.new : :later
end
";
    let spec = partly_specified("visits", source);
    assert_holds(&spec, &["stub_const('Visits::Store'", "eq(:tracked)"]);
    assert!(!spec.contains("Traker"), "{spec}");
}

#[test]
fn a_host_has_the_class_methods_that_a_hook_calls_and_a_mixin_asks_after() {
    let source = "module Tracked
  def self.included(base) = base.before_action(:track)
  def track(name) = name.empty? ? :skipped : :tracked
end

module QueryMacros
  def dialect = respond_to?(:connection) && connection.quote('a') ? :sql : :none
end
";
    let spec = specified("tracked", source).1;
    assert_holds(&spec, &["define_singleton_method(:before_action)", "eq(:tracked)", "eq(:sql)"]);
}

#[test]
fn a_time_has_an_offset_or_a_fraction_where_the_code_asks() {
    let source = "module Stamp
  def self.kind(time)
    return :west if time.utc_offset.negative?

    time.usec.zero? ? :plain : :fine
  end
end
";
    assert_holds(&specified("stamp", source).1, &["'-05:00')", "15.5)"]);
}

#[test]
fn random_bytes_are_pinned_by_their_size() {
    let source = "require 'securerandom'\nmodule Salt\n  def self.draw = \"\\xFF\".b + SecureRandom.bytes(15)\nend\n";
    assert_holds(&specified("salt", source).1, &["size: 16"]);
}

const TERMINAL: &str = "class Terminal
  attr_reader :prefix, :color, :marker, :width, :height, :theme, :quiet, :echo, :raw
  def initialize = @prefix = '> '
  def read_line(question) = question + Process.getpgid(0).fdiv(0).to_i.to_s
end
";

#[test]
fn one_method_is_stubbed_on_a_large_collaborator_that_must_be_real() {
    let source = "class Quiz
  def initialize(terminal)
    raise ArgumentError, 'no terminal' unless terminal.instance_of?(Terminal)

    @terminal = terminal
  end

  def ask = @terminal.read_line(@terminal.prefix) == 'yes' ? :agreed : :refused
end
";
    let spec = specified("quiz", &format!("{TERMINAL}{source}")).1;
    assert_holds(&spec, &["let(:terminal) { Terminal.new }", "allow(terminal).to receive(:read_line)", "eq(:agreed)"]);
}

#[test]
fn one_method_is_stubbed_on_what_the_receiver_gives_out() {
    let source = "class Quiz
  attr_reader :terminal

  def initialize = @terminal = Object.const_get(:Terminal).new
  def ask = terminal.read_line(terminal.prefix) == 'yes' ? :agreed : :refused
end
";
    let spec = specified("quiz", &format!("{TERMINAL}{source}")).1;
    assert_holds(&spec, &["allow(quiz.terminal).to receive(:read_line)", "eq(:agreed)"]);
}

#[test]
fn a_constant_is_stubbed_though_an_autoloader_has_raised_its_error() {
    let source = "module Visits
  def self.const_missing(name) = raise(NameError.new(\"uninitialized constant #{name}\", name).tap { _1.set_backtrace(caller(3)) })
  def self.start(now) = now ? Visits::Store.create : :later
end
";
    assert_holds(&specified("visits", source).1, &["stub_const('Visits::Store'"]);
}

#[test]
fn a_request_has_a_method_and_a_proc_gives_no_proc() {
    let source = "module Log
  def self.line(request) = request.path.empty? ? '-' : \"#{request.method} #{request.path}\"

  def self.text(value)
    value = value.call if value.respond_to?(:call)
    value.to_s
  end
end
";
    let spec = specified("log", source).1;
    assert_holds(&spec, &["method: 'GET'"]);
    assert!(!spec.contains("{ ->(*) { ->"), "{spec}");
}

#[test]
fn a_signed_body_keeps_its_signature_as_it_changes() {
    let source = "require 'json'
require 'openssl'
class Webhook
  def call(headers, body)
    text = body.read
    return 401 unless headers['X-Signature'] == OpenSSL::HMAC.hexdigest('SHA256', 'secret', text)

    JSON.parse(text)['type'] == 'paid' ? 200 : 204
  end
end
";
    assert_holds(&specified("webhook", source).1, &["'type' => 'paid'", "eq(200)"]);
}

#[test]
fn a_certificate_is_made_for_code_that_parses_one() {
    let source = "require 'openssl'
module Expiry
  def self.of(pem) = OpenSSL::X509::Certificate.new(pem).not_after.year < 2024 ? :expired : :valid
end
";
    assert_holds(&specified("expiry", source).1, &["certificate.not_after = Time.utc(2099, 1, 1)", "eq(:expired)"]);
}

#[test]
fn a_text_gets_as_many_lines_as_are_counted() {
    let source = "module Note\n  def self.size(text) = text.lines.size > 5 ? :long : :short\nend\n";
    assert_holds(&specified("note", source).1, &["eq(:long)"]);
}

#[test]
fn what_a_double_answers_is_of_its_kind_in_every_context() {
    let source = "module Uploads
  def self.store(file)
    return :unnamed if file.original_filename.empty?
    return :large if file.size > 1024

    file.content_type || 'application/octet-stream'
  end
end
";
    let spec = specified("uploads", source).1;
    assert!(!spec.contains("{ true }") && !spec.contains("{}") && !spec.contains("[]"), "{spec}");
}

#[test]
fn a_value_has_each_property_that_the_code_asks_after() {
    let source = "module Checks
  def self.place(error) = error.backtrace.first.include?('shop') ? error.message : 'elsewhere'
  def self.stream(io) = io.closed? ? :closed : io.read
  def self.call(callable) = callable.arity == 2 ? callable.call(1, 2) : :other

  def self.span(range) = range.exclude_end? ? :half : :whole
  def self.kind(klass) = klass.singleton_class? ? :singleton : :usual
  def self.code(error) = error.is_a?(SystemCallError) ? error.errno : :none

  def self.text(text)
    return :broken unless text.valid_encoding?
    return :foreign unless text.encoding == Encoding::UTF_8
    return :frozen if text.frozen?

    text.ascii_only? ? :plain : :wide
  end
end
";
    let spec = partly_specified("checks", source);
    assert_holds(&spec, &["set_backtrace(", "eq(:closed)", "_second)", "eq(:broken)", "eq(:foreign)", "eq(:wide)"]);
    assert_holds(&spec, &["{ 1...3 }", "String.singleton_class", "Errno::ENOENT.new("]);
}

#[test]
fn a_file_that_looks_up_a_user_and_loads_a_driver_gets_its_spec() {
    let source = "require 'etc'
require 'mysql2'
Etc.getpwnam('root')
module Driver
  def self.kind(count) = count > 1 ? :many : :one
end
";
    assert_holds(&specified("driver", source).1, &["eq(:many)"]);
}

#[test]
fn a_method_of_the_project_that_ends_like_a_double_is_none() {
    let source = "class Packet
  class Reader
    def initialize(bytes) = @bytes = bytes
    def read_double = @bytes.size * 1.5
    def to_double = self
  end

  def initialize(log) = @log = log

  def weigh(reader = Reader.new('ab').to_double, limit: Reader.new('abc').read_double)
    @log.note(limit) if reader.read_double > limit
    @log.level == 2 ? :loud : :quiet
  end
end
";
    assert_holds(&specified("packet", source).1, &["eq(:loud)", "eq(:quiet)"]);
}
