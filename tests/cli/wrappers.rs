//! Classes that wrap an object of another library, and often have its name.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_collaborator_that_only_shares_its_name_with_a_class_is_a_double() {
    let source = "module Depot
  class Connection
    def initialize(connection) = @connection = connection
    def first(sql) = @connection.ping(1) ? @connection.exec(sql).first : :down
  end

  class Job
    def run(worker) = worker.perform(1) ? :done : :failed
  end

  class Worker
    def name = 'worker'
  end
end
";
    assert_holds(&specified("depot", source).1, &["instance_double('Connection'", "instance_double('Worker'"]);
}

#[test]
fn a_double_keeps_the_attributes_of_the_object_that_it_replaces() {
    let source = "module Api
  class Response
    attr_reader :status

    def initialize(status) = @status = status
  end

  class Refusal
    def self.from(response) = { 401 => Refusal }[response.status]&.new(response)
    def initialize(answer) = @text = answer.payload.to_s
  end
end
";
    assert_holds(&specified("api", source).1, &["instance_double('Response'", "status: 401"]);
}

#[test]
fn a_delegator_that_passes_on_commands_stands_for_a_double() {
    let source = "require 'delegate'
class Cache < SimpleDelegator
  def initialize(*arguments) = super
  def write(key, seconds) = seconds ? setex(key, seconds) : set(key)
end
";
    assert_holds(&specified("cache", source).1, &["setex:", "instance_double("]);
}

#[test]
fn an_absent_error_class_does_not_hide_what_went_wrong() {
    let source = "class Cache
  def initialize(stores) = @stores = stores

  def write(key)
    @stores.then { |it| it }.put(key) ? :written : :full
  rescue Absent::Trouble
    nil
  end
end
";
    let spec = specified("cache", source).1;
    assert!(spec.contains("eq(:written)") && spec.contains("eq(:full)"), "{spec}");
}

#[test]
fn a_double_answers_every_reader_of_a_wide_record() {
    let readers = Vec::from_iter(('a'..='t').map(|letter| format!("row.{letter}_part"))).join(", ");
    let source = format!("class Import\n  def cells(row) = [{readers}].size > row.width ? :wide : :narrow\nend\n");
    assert_holds(&specified("import", &source).1, &["a_part:", "t_part:", "eq(:wide)", "eq(:narrow)"]);
}

#[test]
fn what_is_yielded_on_answers_the_block_that_gets_it() {
    let source = "module Store
  singleton_class.attr_accessor :pool
  def self.open = pool.with { |link| yield link }
end

class Sizes
  def of(key) = Store.open { |base| base.sort_of(key) == 'set' ? base.cardinal(key) : 0 }
end
";
    assert_holds(&specified("sizes", source).1, &["sort_of: 'set'", "Store.pool = "]);
}

#[test]
fn a_stand_in_that_is_printed_has_a_text() {
    let source = "class Mention\n  def line(user) = user.away? ? \"#{user} is away\" : \"hi #{user.inspect}\"\nend\n";
    assert_holds(&specified("mention", source).1, &["to_s: 'user'", "eq('user is away')", "eq('hi user')"]);
}

#[test]
fn two_stand_ins_that_are_compared_are_one_object() {
    let source = "class Guard
  def initialize(user, page) = (@user, @page = user, page)
  def edit = @user.active? && @page.editor == @user ? :editor : :reader
  def join(team, guest) = guest.invited? && team.members.include?(guest) ? :member : :stranger
end
";
    assert_holds(&specified("guard", source).1, &["editor: user", "team.members.first", "eq(:member)"]);
}

#[test]
fn a_fetch_with_options_is_no_list_s() {
    let source = "class Pages
  def initialize(source) = @source = source
  def first = @source.fetch(offset: 0, limit: 5).empty? ? :none : :some
end
";
    assert_holds(&specified("pages", source).1, &["instance_double('Source'", "eq(:none)", "eq(:some)"]);
}
