//! What is read back after a call, where reading is not straightforward or the call is long.

use crate::scratch::{Scratch, assert_holds, specified};

#[test]
fn a_reader_that_never_ends_or_has_an_effect_costs_the_call_nothing() {
    let source = "class Ticker
  attr_reader :level

  def initialize
    @level = 0
  end

  def raise_level
    @level += 1
  end

  def to_a
    loop { itself if level }
  end

  def to_s
    `date`
  end
end
";
    let project = Scratch::with(&[("lib/ticker.rb", source)]);
    project.done("generate");
    assert_holds(&project.read("spec/ticker_spec.rb"), &["change(ticker, :level).from(0).to(1)"]);
}

#[test]
fn an_object_with_nothing_to_read_is_named_by_its_constant() {
    let source = "class Check
  PASSED = Object.new
  FAILED = Object.new

  def self.run(count)
    count.positive? ? PASSED : FAILED
  end
end
";
    assert_holds(&specified("check", source).1, &["eq(Check::PASSED)", "eq(Check::FAILED)"]);
}

#[test]
fn what_every_object_was_given_is_not_read() {
    let source = "class Object
  def shiny?
    false
  end
end

class Box
  def self.build
    new
  end

  def size
    3
  end
end
";
    let spec = specified("box", source).1;
    assert_holds(&spec, &["have_attributes(size: 3)"]);
    assert!(!spec.contains("shiny?:"), "{spec}");
}

#[test]
fn a_value_that_the_thread_keeps_is_read_and_put_back() {
    let source = "module Current
  def self.user=(name)
    Thread.current[:user] = name
  end

  def self.user
    Thread.current[:user]
  end

  def self.greeting
    user ? \"Hello, #{user}\" : 'Hello, guest'
  end
end
";
    let wanted =
        ["change(described_class, :user)", "Thread.current[:user] = original", "before { described_class.user = "];
    assert_holds(&specified("current", source).1, &wanted);
}

#[test]
fn a_call_with_much_to_do_is_given_the_steps() {
    let source = "class Sieve
  def self.evens
    (1..500_000).count { |number| number.even? ? true : false }
  end
end
";
    assert_holds(&specified("sieve", source).1, &["eq(250_000)"]);
}

#[test]
fn what_a_writer_left_in_a_stream_is_given_to_its_reader() {
    let source = "require 'zlib'

class Packet
  def self.write(io)
    io.write(Zlib.crc32('packet').to_s(36), ':packet')
  end

  def self.read(io)
    sum, body = io.read.split(':')
    Zlib.crc32(body.to_s).to_s(36) == sum && body.size > 3 ? :intact : :damaged
  end
end
";
    assert_holds(&specified("packet", source).1, &["eq(:intact)"]);
}

#[test]
fn a_text_with_an_address_is_pinned_by_its_start() {
    let source = "class Badge\n  def describe\n    \"badge of #{Object.new.inspect}\"\n  end\nend\n";
    assert_holds(&specified("badge", source).1, &["start_with('badge of #<Object"]);
}

#[test]
fn what_is_timed_takes_no_time() {
    let source = "module Timer
  def self.lap
    start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
  end
end
";
    assert_holds(&specified("timer", source).1, &["receive(:clock_gettime).and_return(100.0)", "eq(0.0)"]);
}

#[test]
fn a_text_with_a_drawn_number_is_not_pinned_by_its_size() {
    let source = "require 'securerandom'

module Raffle
  def self.draw
    { prize: 'cake', code: SecureRandom.hex(8), ticket: \"ticket #{SecureRandom.random_number(89_999) + 9_999}\" }
  end
end
";
    assert_holds(&specified("raffle", source).1, &["code: have_attributes(size: 16)", "ticket: anything"]);
}

#[test]
fn a_class_method_that_stores_something_prepares_those_that_read_it() {
    let source = "module Visit
  def self.begin_for(language)
    Thread.current[:visit] = { language: language }
    nil
  end

  def self.language
    visit = Thread.current[:visit]
    visit ? visit[:language] : 'none'
  end

  @pages = []

  class << self
    attr_reader :pages
  end

  def self.view(page)
    pages << page
    nil
  end

  def self.summary
    pages.empty? ? 'idle' : 'busy'
  end
end
";
    let wanted = ["before { described_class.begin_for(", "before { described_class.view(", "eq('busy')"];
    assert_holds(&specified("visit", source).1, &wanted);
}

#[test]
fn an_example_that_upsets_another_is_the_one_to_go() {
    let source = "module Tariff
  @cache = {}

  def self.hour
    @cache.fetch(:rate, 2) * 60
  end

  def self.refresh
    @cache.store(:rate, 3)
  end
end
";
    let spec = specified("tariff", source).1;
    assert_holds(&spec, &["expect(hour).to eq(120)"]);
    assert!(!spec.contains("refresh"), "{spec}");
}

#[test]
fn a_class_method_that_also_clears_a_cache_prepares_nothing() {
    let source = "module Units
  @table = { meter: 1 }
  @instances = {}

  class << self
    attr_reader :table

    def register(name)
      @instances.clear
      @table[name] = 1
      nil
    end

    def several?
      table.size > 1 ? 'yes' : 'no'
    end
  end
end
";
    let project = Scratch::with(&[("lib/units.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/units_spec.rb");
    assert_holds(&spec, &["eq('no')"]);
    assert!(!spec.contains("before { described_class.register"), "{spec}");
}

#[test]
fn an_http_response_is_pinned_by_its_code() {
    let source = "require 'net/http'
class Canned
  def response(found) = found ? Net::HTTPOK.new('1.1', '200', 'OK') : Net::HTTPNotFound.new('1.1', '404', 'Not Found')
end
";
    assert_holds(&specified("canned", source).1, &["code: '200'", "code: '404'"]);
}

#[test]
fn a_method_that_writes_to_a_stream_through_a_delegate_is_no_reader() {
    let source = "require 'forwardable'
class Greeter
  extend Forwardable
  def_delegator :@io, :write, :emit

  def initialize(io = $stdout) = @io = io

  def greeting
    emit('hello')
    :greeted
  end
end
";
    let spec = crate::scratch::partly_specified("greeter", source);
    assert_holds(&spec, &["eq(:greeted)"]);
    assert!(!spec.contains("greeting:"), "{spec}");
}
