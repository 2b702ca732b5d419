//! Collaborators that yield, raise, run dry or are classes, and texts that are documents.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_double_runs_the_block_that_it_is_given() {
    let source = "class Sync
  def initialize(store) = @store = store
  def save(row) = @store.transaction { row[:id] ? :updated : :created }
  def names
    found = []
    @store.find_each { |user| found << (user.active? ? 'on' : 'off') }
    found
  end
end
";
    let (_, spec) = specified("sync", source);
    assert_holds(&spec, &["allow(store).to receive(:transaction).and_yield", "eq(:created)", "eq(['off'])"]);
    assert_holds(&spec, &["the yielded value active is false", "and_yield(instance_double('Item', active?: false))"]);
    assert!(!spec.contains("transaction: true"), "{spec}");
}

#[test]
fn a_collaborator_raises_what_the_code_rescues() {
    let source = "class Declined < StandardError; end
class Gateway
  def self.charge(cents) = cents
end
class Checkout
  def pay(cents)
    Gateway.charge(cents)
  rescue Declined
    cents > 100 ? :review : :refused
  end

  def ship(carrier, strict)
    carrier.book(1)
  rescue IOError
    strict ? raise : :later
  end
end
";
    let (_, spec) = specified("checkout", source);
    assert_holds(&spec, &["allow(Gateway).to receive(:charge).and_raise(Declined.new('boom'))", "eq(:review)"]);
    assert_holds(&spec, &["receive(:book).and_raise(IOError.new('boom'))", "raise_error(IOError, 'boom')"]);
}

#[test]
fn a_block_raises_what_the_code_rescues() {
    let source =
        "class Guard\n  def run(quiet)\n    yield\n  rescue IOError\n    quiet ? :hushed : :loud\n  end\nend\n";
    assert_holds(&specified("guard", source).1, &["guard.run(quiet) { raise(IOError, 'boom') }", "eq(:hushed)"]);
}

#[test]
fn a_double_that_is_asked_in_a_loop_runs_dry() {
    let source = "class Pager
  def count(feed)
    total = 0
    loop do
      batch = feed.page_after(total)
      break if batch.empty?
      total += batch.size
    end
    total.zero? ? :none : :some
  end
end
";
    assert_holds(&specified("pager", source).1, &["receive(:page_after).and_return(", "eq(:some)"]);
}

#[test]
fn a_class_that_is_passed_in_has_a_double() {
    let source = "class Door\n  def open(policy_class) = policy_class.new(1).allowed? ? :in : :out\nend\n";
    assert_holds(
        &specified("door", source).1,
        &["class_double('Policy', new: instance_double('Policy', allowed?: false))"],
    );
}

#[test]
fn a_name_that_is_built_is_that_of_a_method_or_a_class() {
    let source = r##"class VoidRule
  def apply = true
end
class RefundRule
  def apply = false
end
class Router
  def route(kind) = send("on_#{kind}")
  def rule(name) = Object.const_get("#{name.capitalize}Rule").new.apply ? :applied : :skipped

  private

  def on_chargeback = :fight
end
"##;
    assert_holds(&specified("router", source).1, &["{ :chargeback }", "{ 'void' }", "{ 'refund' }"]);
}

#[test]
fn a_text_that_is_parsed_is_written_as_its_data() {
    let source = "require 'json'
require 'yaml'
class Plans
  def size(text) = JSON.parse(text)['pool']['size'] > 5 ? :big : :small
  def tier(path) = YAML.load_file(path).fetch('plan') == 'pro' ? :paid : :free
end
";
    assert_holds(&specified("plans", source).1, &["JSON.generate({ 'pool' => { 'size' => 6 } })", "'plan' => 'pro'"]);
}

#[test]
fn no_number_stands_for_a_collection() {
    let (_, spec) = specified("tray", "class Tray\n  def full?(rows) = rows.size > 2 ? :yes : :no\nend\n");
    assert!(!regex::Regex::new(r"let\(:rows\) \{ -?\d").unwrap().is_match(&spec), "{spec}");
}

#[test]
fn a_mixin_that_calls_super_has_a_method_to_call() {
    let source = "module Audit\n  def save(force) = super ? :saved : :failed\nend\n";
    assert_holds(&specified("audit", source).1, &["prepend Audit define_method(:save)", "eq(:failed)"]);
}

#[test]
fn an_accident_that_the_code_rescues_is_still_repaired() {
    let source = "class Probe
  def state(target)
    target.public_send(%w[heart beat].join).positive? ? :alive : :still
  rescue StandardError
    :unknown
  end
end
";
    assert_holds(&specified("probe", source).1, &["heartbeat: ", "eq(:alive)"]);
}

#[test]
fn a_project_that_patches_what_the_agent_calls_is_searched() {
    let source = "class Module
  alias plain_match ===
  def ===(other) = plain_match(other) == true
end
class Gate\n  def word(text) = text == 'sesame'.reverse ? :in : :out\nend\n";
    assert_holds(&specified("gate", source).1, &["'emases'", "eq(:in)"]);
}

#[test]
fn xml_is_made_of_the_elements_that_the_code_names() {
    let source = "require 'rexml/document'
class Feed
  def kind(text)
    root = REXML::Document.new(text).root
    root && root.elements['channel/title'] ? :rss : :other
  end
end
";
    assert_holds(&specified("feed", source).1, &["<channel><title>", "eq(:rss)"]);
}

#[test]
fn an_object_that_must_answer_many_messages_is_a_stand_in_whose_questions_go_unchecked() {
    let source = "class Shelf
  def add(part)
    raise TypeError, 'no name' unless part.respond_to?(:name) && part.name.is_a?(String)
    raise TypeError, 'no grade' unless part.respond_to?(:grade) && part.grade == 'steel'
    raise TypeError, 'no bore' unless part.respond_to?(:bore) && part.bore > 4

    part.mount(:left)
    part.name.upcase
  end
end
";
    let (_, spec) = specified("shelf", source);
    assert_holds(&spec, &["let(:grade) { 'steel' }", "let(:grade) { 'other' }", "have_received(:mount).with(:left)"]);
    assert!(!spec.contains("have_received(:grade)") && !spec.contains("have_received(:name)"), "{spec}");
}

#[test]
fn a_struct_that_is_sent_a_command_becomes_a_double() {
    let source = "class Stamp
  def mark(thing) = thing.serial.to_s + [thing].flatten.last.seal!.to_s
end
";
    assert_holds(&specified("stamp", source).1, &["let(:thing) { instance_double(", "seal!: "]);
}

#[test]
fn stand_ins_may_be_long_where_the_code_asks_much_of_them() {
    let asks =
        |of: &str| ["title", "author", "subject", "language", "publisher", "edition"].map(|it| format!("{of}.{it}(1)"));
    let listed = ["draft", "proof", "cover", "index"].map(|of| asks(of).join(", ")).join(",\n");
    let source = format!(
        "class Press\n  def check(draft, proof, cover, index, is_final)\n    [{listed}]\n    is_final ? :print : :hold\n  end\nend\n"
    );
    assert_holds(&specified("press", &source).1, &["eq(:print)", "eq(:hold)"]);
}

#[test]
fn a_command_that_is_repeated_is_counted() {
    let source = "class Alarm
  def initialize(bell) = @bell = bell
  def sound(tone) = 3.times { @bell.ring(tone) }.then { nil }
end
";
    assert_holds(
        &specified("alarm", source).1,
        &["calls ring on bell 3 times", "have_received(:ring).exactly(3).times"],
    );
}

#[test]
fn only_the_happy_path_says_that_an_answer_was_fetched() {
    let source = "class Tracker
  def initialize(client) = @client = client
  def state(id) = @client.status_of(id) == 'done' ? :finished : :waiting
end
";
    let (_, spec) = specified("tracker", source);
    assert_eq!(spec.matches("have_received(:status_of)").count(), 1, "{spec}");
}

#[test]
fn a_collaborator_that_is_only_asked_can_raise_too() {
    let source = "class Keeper
  def initialize(job) = @job = job
  def title = @job.label

  def keep
    @job.save
    :kept
  rescue IOError
    :lost
  end
end
";
    assert_holds(&specified("keeper", source).1, &["receive(:save).and_raise(IOError.new('boom'))"]);
}

#[test]
fn a_message_that_the_set_up_sent_too_is_not_counted() {
    let source = "class Alarm
  def initialize(bell)
    @bell = bell
    bell.ring(1)
  end

  def sound = 2.times { @bell.ring(1) }.then { :rung }
end
";
    let (_, spec) = specified("alarm", source);
    assert!(spec.contains("eq(:rung)") && !spec.contains("twice"), "{spec}");
}

#[test]
fn a_collaborator_answers_apart_for_each_thing_that_it_is_asked_about() {
    let source = "class Checkout
  def initialize(flags) = @flags = flags

  def button
    return 'Buy now' if @flags.enabled?(:one_click)

    @flags.enabled?(:wallet) ? 'Pay with wallet' : 'Checkout'
  end

  def access(user)
    return :hidden unless user.can?(:read)

    user.can?(:edit) ? :editable : :read_only
  end
end
";
    let spec = specified("checkout", source).1;
    assert_holds(&spec, &["but wallet is not enabled", "receive(:enabled?).with(:wallet)", "receive(:can?).with("]);
    assert!(!spec.contains("twice"), "{spec}");
}

const STOCK: &str = "class Stock
  def initialize(repo) = @repo = repo

  def transfer(from_id, to_id, count)
    from = @repo.find(from_id) or return :no_source
    to = @repo.find(to_id) or return :no_target

    @repo.update(from_id, count: from.count - count)
    @repo.update(to_id, count: to.count + count)
    from.open? && to.open? ? :moved : :held
  end
end
";

#[test]
fn each_of_a_few_calls_is_expected_with_its_own_arguments() {
    let spec = specified("stock", STOCK).1;
    assert_holds(&spec, &["let(:from_id) { 'alpha' }", "let(:to_id) { 'beta' }", "receive(:find).with(to_id)"]);
    assert_holds(
        &spec,
        &["have_received(:update).with('alpha', { count:", "have_received(:update).with('beta', { count:"],
    );
}

#[test]
fn a_message_that_only_shares_its_name_with_one_of_rubys_goes_to_a_double() {
    let source = "class Report
  Row = Struct.new(:total)

  def initialize(cache, scanner, sales)
    @cache = cache
    @scanner = scanner
    @sales = sales
  end

  def title = @cache.read('title') ? :cached : :fresh
  def verdict(path) = @scanner.scan(path).infected? ? :virus : :clean
  def best = @sales.where(paid: true).group(:sku).order(:total).limit(3).select(:sku).sum(:total) > 9 ? :good : :poor
end
";
    let spec = specified("report", source).1;
    assert_holds(&spec, &["instance_double('Cache', read:", "instance_double('Scanner', scan:", "eq(:good)"]);
    assert!(!spec.contains("instance_double('Path'"), "{spec}");
}

#[test]
fn a_double_inside_another_is_named_where_it_is_set_or_handed_on() {
    let source = "class Login
  def initialize(users) = @users = users

  def fail_once(email)
    user = @users.find_by_email(email)
    user.attempts += 1
    user.touch(:failed_at)
    @users.save(user)
    { user: user }
  end
end
";
    let spec = specified("login", source).1;
    assert_holds(
        &spec,
        &["eq({ user: user })", "have_received(:save).with(user)", "expect(user).to have_received(:attempts=)"],
    );
}

#[test]
fn an_error_comes_from_a_command_and_not_from_a_reader() {
    let source = "class Renewal
  class Declined < StandardError; end

  def initialize(gateway) = @gateway = gateway

  def renew(customer)
    @gateway.charge(customer.token, customer.plan, customer.seats)
    :renewed
  rescue Declined
    :declined
  end
end
";
    assert_holds(&specified("renewal", source).1, &["receive(:charge).and_raise(Renewal::Declined"]);
}

#[test]
fn data_has_the_fields_that_are_only_passed_on() {
    let source = "require 'json'

class Hook
  def initialize(events) = @events = events

  def handle(payload)
    event = JSON.parse(payload)
    return :ignored unless event['type'] == 'paid'

    @events.record(event['id'], event['email'])
    :ok
  end
end
";
    let spec = specified("hook", source).1;
    assert_holds(&spec, &["'email' => 'ada@example.com'", "have_received(:record).with("]);
    assert!(!spec.contains("nil"), "{spec}");
}

#[test]
fn a_condition_on_what_a_query_yields_or_on_a_command_gets_its_words() {
    let source = "class Cleanup
  def initialize(scope) = @scope = scope

  def run
    kept = 0
    @scope.where(old: true).find_each { |export| kept += 1 if export.pinned? }
    kept
  end

  def keep(booking) = booking.save ? :kept : :lost
  def grant(flags, account) = flags.enabled?(:wallet, account) ? :wallet : :card
end
";
    let spec = specified("cleanup", source).1;
    assert_holds(&spec, &["when export is pinned", "when booking save succeeds", "when wallet is enabled for account"]);
}

#[test]
fn a_constructor_that_only_keeps_its_doubles_gets_no_example_about_another_method() {
    let source = "class Policy
  def initialize(user) = @user = user
  def show? = @user.admin? || @user.owner_id == 7
end
";
    let spec = specified("policy", source).1;
    assert!(!spec.contains("describe '.new'") && !spec.contains("have_received"), "{spec}");
}

#[test]
fn a_collaborator_is_looked_up_by_its_name_in_a_hash() {
    let source = "class Router
  def initialize(channels) = @channels = channels
  def route(name) = @channels.fetch(name).deliver(:ping) ? :sent : :failed
end
";
    assert_holds(&specified("router", source).1, &["eq(:sent)", "eq(:failed)", "instance_double('Channel'"]);
}

#[test]
fn an_answer_that_may_be_missing_is_also_nil() {
    let source = "class Presenter
  def initialize(order) = @order = order
  def total = @order.discount&.amount.to_i + @order.customer.credit
end
";
    assert_holds(&specified("presenter", source).1, &["discount: nil"]);
}

#[test]
fn a_collaborator_that_is_called_subject_is_not_stubbed_by_that_name() {
    let source = "class Probe
  def verdict(subject)
    subject.audit!
    :clean
  rescue IOError
    :unreadable
  end
end
";
    let (_, spec) = specified("probe", source);
    assert_holds(&spec, &["and_raise(IOError"]);
    assert!(!spec.contains("allow(subject)"), "{spec}");
}

#[test]
fn a_rescue_of_a_list_is_reached_with_an_error_of_that_list() {
    let source = "class Attempt
  LOST = [EOFError, IOError].freeze

  def read(link)
    link.receive(1)
  rescue *LOST => e
    e.message.empty? ? :silent : :lost
  end

  def run(on: [StandardError], quiet: false)
    yield
  rescue *on
    quiet ? :ignored : :failed
  end
end
";
    assert_holds(&specified("attempt", source).1, &["EOFError", "eq(:lost)", "eq(:ignored)", "eq(:failed)"]);
}

#[test]
fn a_double_that_is_asked_again_after_a_command_has_another_answer() {
    let source = "class Poller
  def initialize(client) = @client = client

  def refresh(id)
    before = @client.version(id)
    @client.refresh(id)
    before == @client.version(id) ? :same : :changed
  end
end
";
    assert_holds(&specified("poller", source).1, &["receive(:version).and_return(", "eq(:changed)"]);
}

#[test]
fn a_double_calls_the_lambda_that_it_is_handed() {
    let source = "class Listener
  def join(bus) = bus.subscribe('paid', ->(amount) { amount > 100 ? :large : :small })
  def watch(timer) = timer.every(5, callback: proc { |turn| turn == 1 ? :first : :later })
end
";
    let calls =
        ["arguments.last.call(101)", "arguments.last[:callback].call(1)", "the subscribe handler is called with 101"];
    assert_holds(&specified("listener", source).1, &calls);
}

#[test]
fn a_double_in_a_chain_yields_and_gives_the_next() {
    let source = "class Notifier
  def send_later(client, note)
    state = nil
    client.enqueue(note).on_success { |id| state = id > 9 ? :late : :early }.finish!
    state
  end
end
";
    assert_holds(&specified("notifier", source).1, &["receive(:on_success).and_yield(10).and_return(", "eq(:late)"]);
}
