//! Objects that must be used often, left for a while, or led through their states.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_limit_on_calls_is_reached_by_making_so_many() {
    let source = "class Limiter
  def initialize = @hits = []

  def allow?(client)
    return false if @hits.size >= 10

    @hits << client
    true
  end
end
";
    assert_holds(&specified("limiter", source).1, &["10.times { limiter.allow?(", "be(false)"]);
}

#[test]
fn a_step_is_repeated_for_another_method_that_reads_the_count() {
    let source = "class Login
  def initialize = @failures = 0
  def fail! = @failures += 1
  def status = @failures > 20 ? :locked : :open
end
";
    assert_holds(&specified("login", source).1, &["21.times { login.fail! }", "eq(:locked)"]);
}

#[test]
fn time_passes_after_the_object_is_built() {
    let source = "class Ticket
  def initialize = @issued = Time.now
  def status = Time.now - @issued > 3600 ? :expired : :valid
end
";
    let passing = "ticket\n        allow(Time).to receive(:now).and_return(Time.local(2024, 5, 15, 14))";
    assert_holds(&specified("ticket", source).1, &[passing, "eq(:expired)"]);
}

#[test]
fn time_passes_on_a_stopwatch_and_no_reading_of_it_is_pinned() {
    let source = "class Lease
  def take = @taken = Process.clock_gettime(Process::CLOCK_MONOTONIC)

  def status
    return :free unless @taken

    Process.clock_gettime(Process::CLOCK_MONOTONIC) - @taken > 60 ? :lapsed : :held
  end
end
";
    let spec = specified("lease", source).1;
    assert_holds(&spec, &["and_return(220.0)", "eq(:lapsed)"]);
    assert!(!spec.contains("have_received"), "{spec}");
}

#[test]
fn a_machine_is_led_through_its_states() {
    let source = "class Order
  NEXT = { cart: %i[placed], placed: %i[paid], paid: %i[shipped], shipped: %i[delivered] }.freeze

  def initialize = @state = :cart

  def move(to)
    raise ArgumentError, 'out of turn' unless NEXT.fetch(@state, []).include?(to)

    @state = to
  end

  def label = @state == :delivered ? 'Done' : 'Open'
end
";
    assert_holds(
        &specified("order", source).1,
        &["order.move(:shipped)\n        order.move(:delivered)", "eq('Done')"],
    );
}

#[test]
fn seconds_since_1970_are_given_near_the_stopped_clock() {
    let source = "module Stamp
  def self.label(issued)
    age = Time.now.to_i - issued
    return :new if age < 60

    age < 3600 ? :recent : :old
  end
end
";
    let spec = specified("stamp", source).1;
    assert_holds(&spec, &["let(:issued) { Time.now.to_i }", "Time.now.to_i - 60", "receive(:now)", "eq(:recent)"]);
    assert!(!spec.contains("built by a rule"), "{spec}");
}

#[test]
fn a_time_is_given_at_each_age_that_the_code_tells_apart() {
    let source = "module Ago
  def self.words(time)
    case Time.now - time
    when 0...60 then 'just now'
    when 60...600 then 'minutes ago'
    else 'some other time'
    end
  end
end
";
    assert_holds(&specified("ago", source).1, &["let(:time) { Time.now - 60 }", "eq('minutes ago')"]);
}

#[test]
fn milliseconds_since_1970_are_given_near_the_stopped_clock() {
    let source = "module Token
  def self.state(expires_at)
    left = expires_at - (Time.now.to_f * 1000).to_i
    return :expired if left.negative?

    left < 60_000 ? :ending : :fresh
  end
end
";
    let spec = specified("token", source).1;
    assert_holds(&spec, &["Time.now.to_i * 1000", "eq(:expired)", "eq(:ending)", "eq(:fresh)"]);
}

#[test]
fn a_block_makes_the_same_call_again_where_the_code_counts_its_depth() {
    let source = "class Ledger
  def initialize = @depth = 0

  def transaction
    @depth += 1
    result = yield
    @depth > 1 ? :savepoint : [:commit, result]
  ensure
    @depth -= 1
  end
end
";
    assert_holds(
        &specified("ledger", source).1,
        &["ledger.transaction { ledger.transaction {", "eq(%i[commit savepoint])"],
    );
}

#[test]
fn a_method_is_called_in_the_block_for_which_another_sets_what_it_reads() {
    let source = "class Routes
  def scope(prefix)
    @prefix = prefix
    yield
  ensure
    @prefix = nil
  end

  def path(name) = @prefix ? \"#{@prefix}/#{name}\" : name
end
";
    assert_holds(&specified("routes", source).1, &["routes.scope(prefix) { routes.path("]);
}
