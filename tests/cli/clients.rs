//! Code that reaches a server through another library's client.

use crate::scratch::{Scratch, assert_holds};

pub const DEPOT: &str = "require 'socket'
module Depot
  class Down < StandardError; end

  class Client
    def stock_of(key) = ask(key)
    def fields(key) = ask(key)
    def with_token(_token) = self
    def each_move(key) = ask(key).each { |amount| yield amount, key }

    private

    def ask(key) = TCPSocket.new('127.0.0.1', 1).then { |socket| Marshal.load(socket.read(key.size)) }
  end

  def self.connect = Client.new.tap { |client| client.stock_of('ping') }
  def self.borrow = yield(Client.new)
  def self.unseal(token) = token.to_s.sum == 123_456_789 ? Marshal.load(token) : raise(Down)
  def self.total(key) = Client.new.stock_of(key)
  def self.with_token(token) = Client.new.with_token(token)
end
";

/// A project of one file, and the folder outside it that holds the library.
fn using_depot(source: &str) -> (Scratch, Scratch) {
    let library = Scratch::with(&[("depot.rb", DEPOT)]);
    let helper = format!("$LOAD_PATH << '{}'\n", library.path("").display());
    let source = format!("require 'depot'\n{source}");
    let files = [("lib/stock.rb", &*source), ("spec/spec_helper.rb", &*helper), (".rspec", "--require spec_helper\n")];
    (Scratch::with(&files), library)
}

/// The green spec of such a class, which reaches every branch.
fn specified(body: &str) -> String {
    let (project, _library) = using_depot(&format!("class Stock\n{body}end\n"));
    project.covered();
    let spec = project.read("spec/stock_spec.rb");
    assert!(!spec.contains("Socket"), "{spec}");
    spec
}

#[test]
fn a_client_that_connects_when_it_is_asked_is_doubled() {
    let spec = specified(
        "  def initialize = @client = Depot::Client.new

  def level(key)
    @client.stock_of(key) > 100 ? :high : :low
  rescue Depot::Down
    :unknown
  end
",
    );
    assert_holds(&spec, &["instance_double(Depot::Client, stock_of: 101)", "and_raise(Depot::Down.new('boom'))"]);
}

#[test]
fn a_connection_that_is_lent_answers_with_what_the_code_reads() {
    let spec = specified(
        "  def owner(key)
    Depot.borrow do |connection|
      connection.fields(key)['state'] == 'held' ? :held : :free
    end
  end
",
    );
    assert_holds(&spec, &["receive(:borrow).and_yield(connection)", "fields: { 'state' => 'held' }"]);
    assert!(!spec.contains("have_received(:borrow)"), "{spec}");
}

#[test]
fn what_a_module_connects_is_a_double_of_the_class_inside_it() {
    let spec = specified("  def level(key) = Depot.connect.stock_of(key) > 100 ? :high : :low\n");
    assert_holds(&spec, &["instance_double(Depot::Client, stock_of: 101)"]);
}

#[test]
fn a_function_of_the_library_is_stubbed() {
    let spec = specified("  def level(key) = Depot.total(key) > 100 ? :high : :low\n");
    assert_holds(&spec, &["allow(Depot).to receive(:total)", "eq(:high)"]);
}

#[test]
fn a_client_in_a_constant_is_stubbed() {
    let spec =
        specified("  CLIENT = Depot::Client.new\n  def level(key) = CLIENT.stock_of(key) > 100 ? :high : :low\n");
    assert_holds(&spec, &["allow(Stock::CLIENT).to receive(:stock_of)", "eq(:high)"]);
}

#[test]
fn a_chain_is_stubbed_at_its_start() {
    let spec = specified("  def level(key) = Depot.with_token('a').stock_of(key) > 100 ? :high : :low\n");
    assert_holds(&spec, &["allow(Depot).to receive(:with_token)", "eq(:high)"]);
}

#[test]
fn what_hands_a_client_out_is_stubbed() {
    let (project, _library) = using_depot(
        "module Shop
  def self.depot
    @outage = Depot::Down.new
    @depot ||= Depot::Client.new
  end
end
class Stock
  def level(key)
    Shop.depot.stock_of(key) > 100 ? :high : :low
  rescue Depot::Down
    :unknown
  end
end
",
    );
    project.covered();
    let parts = ["allow(Shop).to receive(:depot)", "instance_double(Depot::Client, stock_of: 101)", "eq(:unknown)"];
    assert_holds(&project.read("spec/stock_spec.rb"), &parts);
}

#[test]
fn no_double_is_left_in_a_memo_of_the_class() {
    let (project, _library) = using_depot(
        "class Stock
  def self.title = 'stock'

  def self.level(key)
    @client ||= Depot::Client.new
    @client.stock_of(key).to_s
  end
end
",
    );
    project.done("generate");
    let spec = project.read("spec/stock_spec.rb");
    assert!(spec.contains("'stock'") && !spec.contains("described_class.level("), "{spec}");
}

#[test]
fn a_client_runs_the_block_that_it_is_given() {
    let spec = specified(
        "  def initialize = @client = Depot::Client.new

  def large_moves(key)
    large = []
    @client.each_move(key) { |amount, _shelf| large << amount if amount > 100 }
    large
  end
",
    );
    assert_holds(&spec, &["receive(:each_move).and_yield(101, ", "'when yielded amount is 100'", "eq([101])"]);
}

#[test]
fn a_function_whose_error_is_rescued_is_stubbed_to_get_past_it() {
    let spec = specified(
        "  def role(token)
    Depot.unseal(token)['role'] == 'admin' ? :admin : :guest
  rescue Depot::Down
    :nobody
  end
",
    );
    assert_holds(&spec, &["allow(Depot).to receive(:unseal)", "{ 'role' => 'admin' }", "eq(:nobody)"]);
}

#[test]
fn a_response_that_is_read_in_chunks_yields_its_body() {
    let spec = specified(
        "  require 'net/http'

  def size_of(uri)
    size = 0
    Net::HTTP.start(uri.host, uri.port) do |http|
      http.request(Net::HTTP::Get.new(uri)) do |response|
        response.read_body { |chunk| size += chunk.start_with?('#') ? 0 : chunk.size }
      end
    end
    size
  end
",
    );
    assert_holds(&spec, &["receive(:request).and_yield(response)", "receive(:read_body).and_yield('#hello')"]);
}
