//! Code that asks the error which it has rescued.

use crate::scratch::{Scratch, assert_holds, specified};

const WIRE: &str = "module Wire
  class Refused < StandardError
    def response = nil
  end

  class Broken < StandardError
    attr_reader :reply

    def initialize(message, reply)
      super(message)
      @reply = reply
    end
  end
end
";

fn spec_of(source: &str) -> String {
    let source = format!("require_relative '../vendor/wire'\n{source}");
    let project = Scratch::with(&[("vendor/wire.rb", WIRE), ("lib/api.rb", &source)]);
    project.covered();
    project.read("spec/api_spec.rb")
}

#[test]
fn a_gems_error_has_each_status_that_the_code_tells_apart() {
    let spec = spec_of(
        "class Api
  def initialize(client) = @client = client

  def show(id)
    @client.request(id)
  rescue Wire::Refused => e
    case e.response[:status]
    when 404 then :missing
    when 429 then :busy
    else :refused
    end
  end
end
",
    );
    assert_holds(
        &spec,
        &["allow(error).to receive(:response).and_return({ status: 404 })", "error response status is 429"],
    );
    assert!(!spec.contains("#tap"), "{spec}");
}

#[test]
fn a_gems_error_is_built_with_what_it_requires() {
    let spec = spec_of(
        "module Api
  def self.guarded
    yield
  rescue Wire::Broken => e
    e.reply.start_with?('5') ? :later : :never
  end
end
",
    );
    assert_holds(&spec, &["Wire::Broken.new('boom', '5", "eq(:later)", "eq(:never)"]);
}

#[test]
fn an_error_gets_a_method_that_its_class_lacks_from_a_subclass() {
    let spec = spec_of(
        "module Api
  def self.guarded
    yield
  rescue IOError => e
    e.respond_to?(:fatal?) && e.fatal? ? :stop : :retry
  end
end
",
    );
    assert_holds(&spec, &["Class.new(IOError) { define_method(:fatal?) { true } }", "eq(:stop)"]);
}

#[test]
fn a_rescue_is_shown_by_an_error_that_is_meant() {
    let source = "class Sync
  def initialize(client) = @client = client

  def push(batch)
    @client.upload(batch)
  rescue StandardError
    :failed
  end
end
";
    assert_holds(&specified("sync", source).1, &["receive(:upload).and_raise(StandardError", "eq(:failed)"]);
}

#[test]
fn an_error_is_of_each_class_that_its_rescue_tells_apart() {
    let source = "module Guard
  def self.outcome
    yield
  rescue StandardError => e
    case e
    when ArgumentError then :refused
    when IOError then :broken
    else :unknown
    end
  end
end
";
    let errors = ["raise(ArgumentError", "raise(IOError", "raise(StandardError", "eq(:refused)", "eq(:unknown)"];
    assert_holds(&specified("guard", source).1, &errors);
}

#[test]
fn a_real_record_is_stubbed_to_raise_an_error_that_holds_a_record() {
    let source = "require 'active_record'
class Saver
  def save(record)
    record.save!
    :saved
  rescue ActiveRecord::RecordInvalid => e
    e.record ? :invalid : :unknown
  end
end
";
    let spec = specified("saver", source).1;
    assert_holds(
        &spec,
        &["allow(record).to receive(:save!).and_raise(", "ActiveRecord::RecordInvalid.new", "eq(:invalid)"],
    );
}

#[test]
fn the_method_that_a_mixin_wraps_raises_or_yields() {
    let source = "module Tolerant
  def fetch(key)
    super
  rescue IOError => e
    e.message.include?('closed') ? :closed : :broken
  end

  def each_page = super { |page| return page == 1 ? :first : :later }
end
";
    let hosts = ["define_method(:fetch) { |*| raise(IOError", "define_method(:each_page) { |&block| block.call(1) }"];
    assert_holds(&specified("tolerant", source).1, &hosts);
}

#[test]
fn a_lambda_raises_what_the_code_rescues() {
    let source = "class Shield
  def initialize(app) = @app = app

  def call(env)
    @app.call(env)
  rescue KeyError, IOError => e
    e.is_a?(IOError) ? [502, {}, []] : [404, {}, []]
  end
end
";
    assert_holds(&specified("shield", source).1, &["raise(KeyError, 'boom')", "raise(IOError", "app raises"]);
}

#[test]
fn an_error_passes_through_an_ensure_that_asks_how_things_went() {
    let source = "class Session
  def initialize(connection) = @connection = connection

  def atomically
    result = yield
    done = true
    result
  ensure
    done ? @connection.commit : @connection.rollback
  end
end
";
    assert_holds(
        &specified("session", source).1,
        &["raise(StandardError, 'boom')", "raise_error(StandardError, 'boom')"],
    );
}

#[test]
fn an_error_that_is_rescued_by_name_and_raised_again_is_meant() {
    let source = "class Import
  attr_reader :misses

  def initialize = @misses = 0

  def read(path)
    File.read(path)
  rescue Errno::ENOENT
    @misses += 1
    raise
  end

  def price(row)
    row.fetch(:price)
  rescue KeyError => e
    @misses += 1
    raise e
  end
end
";
    assert_holds(&specified("import", source).1, &["raise_error(Errno::ENOENT)", "raise_error(KeyError)"]);
}

#[test]
fn a_rescue_gets_the_error_that_a_setting_or_an_input_names() {
    let source = "class Guard
  def initialize(on: [KeyError]) = @on = on

  def by_setting
    yield
  rescue *@on
    :setting
  end

  def by_input(errors)
    yield
  rescue *errors
    :input
  end

  def by_default(kind = IndexError)
    yield
  rescue kind
    :default
  end

  def by_reader
    yield
  rescue *passing
    :reader
  end

  private

  def passing = [IOError]
end
";
    let answers = ["eq(:setting)", "eq(:input)", "eq(:default)", "eq(:reader)", "raise(KeyError", "raise(IOError"];
    assert_holds(&specified("guard", source).1, &answers);
}

#[test]
fn a_block_throws_what_the_code_catches() {
    let source = "class Chain
  def run
    finished = catch(:halt) do
      yield
      true
    end
    finished ? :finished : :halted
  end
end
";
    assert_holds(&specified("chain", source).1, &["throw", ":halt", "eq(:halted)"]);
}
