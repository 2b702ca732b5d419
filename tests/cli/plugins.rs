//! Code that plugs into a gem: it reopens the gem's module, inherits from its classes, or takes it for granted.

use crate::scratch::{Scratch, assert_holds, column};

const FRAME: &str = "module Frame
  def self.log = @log ||= []
  def self.log=(log)
    @log = [log]
  end

  class Action
    def session = @env.fetch(:session)
    def link = \"#{host}/back\"
    def host = @env.fetch(:host)
  end
end
";

/// A project of one file, beside a gem that is on the load path.
fn plugin(gem: &[(&str, &str)], source: &str) -> Scratch {
    let project = Scratch::with(&[("lib/plug.rb", source), (".rspec", "-I vendor\n--require spec_helper\n")]);
    gem.iter().for_each(|(name, text)| project.write(&format!("vendor/{name}.rb"), text));
    project
}

#[test]
fn a_subclass_answers_for_a_gems_method_that_needs_a_request() {
    let source = "require 'frame'
class Plug < Frame::Action
  def greeting = session[:name] ? \"Hello #{session[:name]}\" : 'Who is there?'
  def link = super.upcase
end
";
    let project = plugin(&[("frame", FRAME)], source);
    project.covered();
    let spec = project.read("spec/plug_spec.rb");
    assert_holds(&spec, &["eq('Who is there?')", "eq('Hello ", "host", "/BACK')"]);
    assert!(!spec.contains("receive("), "{spec}");
}

#[test]
fn a_gems_method_that_works_stays_real() {
    let gem = "module Frame\n  class Action\n    def limit = 10\n  end\nend\n";
    let source = "require 'frame'\nclass Plug < Frame::Action\n  def fit(size) = size > limit ? :large : :small\nend\n";
    let project = plugin(&[("frame", gem)], source);
    project.covered();
    assert!(!project.read("spec/plug_spec.rb").contains("Class.new"));
}

#[test]
fn what_a_reopened_gem_fills_on_first_use_is_no_leak() {
    let source = "require 'frame'
module Frame
  class Plug
    def state(loud) = loud && Frame.log.empty? ? :silent : :unknown
  end
end
";
    plugin(&[("frame", FRAME)], source).covered();
}

#[test]
fn a_gem_of_which_only_a_part_is_required_is_loaded_whole() {
    let gem = [
        ("frame", "require 'frame/part'\nmodule Frame\n  LIMIT = 7\nend\n"),
        ("frame/part", "module Frame\n  class Part; end\nend\n"),
    ];
    let source = "require 'frame/part'
module Frame
  class Plug < Part
    def fit(size) = size > LIMIT ? :large : :small
  end
end
";
    let project = plugin(&gem, source);
    project.covered();
    assert_holds(&project.read("spec/plug_spec.rb"), &["require 'frame'\n"]);
}

#[test]
fn a_gem_that_a_plugin_takes_for_granted_is_required_before_it() {
    let gem = [("web_frame", "module WebFrame\n  class Tag; end\nend\n")];
    plugin(&gem, "class Plug < WebFrame::Tag\n  def text(long) = long ? 'plugin' : 'p'\nend\n").covered();
}

#[test]
fn a_gem_is_not_required_where_it_acts_or_does_not_help() {
    let source = "class Plug\n  def name = 'plug'\n  def one = Noisy::ONE\n  def two = Other::TWO\nend\n";
    let noisy = "File.write('noise.txt', 'loaded') rescue nil\nmodule Noisy\n  ONE = 1\nend\n";
    let project = plugin(&[("noisy", noisy), ("other", "module Unrelated; end\n")], source);
    project.done("generate");
    assert_eq!(project.green(), 1);
    let specs = project.files("spec").into_values().collect::<String>();
    assert!(!specs.contains("noisy") && !specs.contains("other") && !project.path("noise.txt").exists(), "{specs}");
}

#[test]
fn a_spec_tests_the_projects_file_where_another_copy_comes_first() {
    let part = "class Part\n  def size(large) = large ? 9 : 1\nend\n";
    let project =
        plugin(&[("installed/plug/part", part)], "$LOAD_PATH.unshift('vendor/installed')\nrequire 'plug/part'\n");
    project.write("lib/plug/part.rb", part);
    project.covered();
    project.edit("lib/plug/part.rb", "9", "8");
    assert!(!project.command("rspec", "").output().unwrap().status.success());
}

#[test]
fn a_model_may_take_in_another_librarys_module_through_one_of_its_own() {
    let source = "require 'active_record'
module Plug
  include Comparable
  def touch_up(name) = name ? update!(name: name) : false
end
ActiveRecord::Base.include(Plug)
";
    plugin(&[], source).covered();
}

#[test]
fn no_example_counts_on_a_mode_that_plain_rspec_does_not_set() {
    let gem = "module Frame\n  MODE = ENV['RACK_ENV'] || 'development'\nend\n";
    let source = "require 'frame'\nclass Plug\n  def name = 'plug'\n  def mode = Frame::MODE\nend\n";
    let project = plugin(&[("frame", gem)], source);
    let summary = &project.json("generate")["summary"];
    assert!(project.command("rspec", "").env_remove("RACK_ENV").output().unwrap().status.success());
    assert!(project.command("rspec", "").env("RACK_ENV", "test").output().unwrap().status.success());
    assert_eq!(
        column(&summary["unreached"], "reason"),
        ["its examples were left out, as they do not pass under RSpec"]
    );
}

#[test]
fn a_helper_may_count_on_the_shell_for_its_mode() {
    let project = plugin(&[], "class Plug\n  def name = 'plug'\nend\n");
    project.write("spec/spec_helper.rb", "ENV.fetch('RACK_ENV')\n");
    project.done("generate");
    assert_holds(&project.read("spec/plug_spec.rb"), &["eq('plug')"]);
}

#[test]
fn a_text_may_be_marked_safe_as_in_a_view() {
    plugin(&[], "module Plug\n  def badge(new) = (new ? '<b>new</b>' : '').html_safe\nend\n").covered();
}

#[test]
fn a_gem_whose_class_is_reopened_is_required() {
    let gem = "module Post\n  class Letter\n    def pages = 3\n  end\nend\n";
    let source = "module Post\n  class Letter\n    def fee(express) = express ? pages * 2 : pages\n  end\nend\n";
    let project = plugin(&[("post", gem)], source);
    project.covered();
    assert_holds(&project.read("spec/plug_spec.rb"), &["require 'post'", "eq(6)", "eq(3)"]);
}

#[test]
fn a_subclass_answers_for_a_method_that_is_delegated_to_a_gems() {
    let gem = "module Frame
  Request = Struct.new(:env) { def params = env.fetch(:params) }
  class Action
    def request = Request.new(@env)
  end
end
";
    let source = "require 'forwardable'
require 'frame'
class Plug < Frame::Action
  extend Forwardable
  def_delegator :request, :params
  def outcome = params['error'] ? :failed : :done
end
";
    plugin(&[("frame", gem)], source).covered();
}

#[test]
fn no_example_counts_on_a_zone_that_a_gem_reads_by_its_name() {
    let gem = "module Frame\n  def self.zone = ENV['TZ'].to_s[%r{\\A\\w+/\\w+\\z}] || 'UTC'\nend\n";
    let source = "require 'frame'\nclass Plug\n  def name = 'plug'\n  ZONE = Frame.zone\n  def zone = ZONE\nend\n";
    let project = plugin(&[("frame", gem)], source);
    project.done("generate");
    assert!(project.command("rspec", "").env("TZ", "Asia/Tokyo").output().unwrap().status.success());
}

#[test]
fn a_gem_may_wrap_its_instances_and_throw_for_the_code() {
    let gem = "module Frame
  class App
    class << self
      alias new! new
      def new = [new!]
    end
    def halt(status) = throw(:halt, status)
    def deny = @env.fetch(:denier).call
  end
end
";
    let source = "require 'frame'
class Plug < Frame::App
  def enter(key)
    halt 401 unless key
    :inside
  end

  def leave(key)
    deny unless key
    :outside
  end
end
";
    let project = plugin(&[("frame", gem)], source);
    project.done("generate");
    assert!(project.green() > 0);
    let spec = project.read("spec/plug_spec.rb");
    assert_holds(&spec, &["described_class.new!", "throw_symbol(:halt, 401)", "eq(:inside)", "eq(:outside)"]);
    assert!(!spec.contains("define_method"), "{spec}");
}

#[test]
fn the_size_of_a_gems_line_with_a_process_id_is_not_pinned() {
    let gem = "module Frame\n  def self.warn(text) = \"pid=#{Process.pid} #{text}\".size\nend\n";
    let source = "require 'frame/logger'\nclass Plug\n  def name = 'plug'\n  def complain = Frame.warn('late')\nend\n";
    let project = plugin(&[("frame/logger", gem)], source);
    project.done("generate");
    let spec = project.read("spec/plug_spec.rb");
    assert!(spec.contains("eq('plug')") && !spec.contains("returns 1"), "{spec}");
}

#[test]
fn a_module_may_be_reopened_from_the_top_inside_another() {
    let source = "require 'frame'
module Plug
  module ::Frame
    class Hook < Action
      def fit(size) = size > Limits::MOST ? :large : :small
    end
    module Limits
      MOST = 3
    end
  end

  def self.title = Frame::Action.name
end
";
    plugin(&[("frame", FRAME)], source).covered();
}

#[test]
fn a_class_may_inherit_from_a_socket() {
    let source = "require 'socket'
class Plug < UDPSocket
  def self.kind(port) = port < 1024 ? :system : :user
end
";
    plugin(&[], source).covered();
}

#[test]
fn a_mixin_may_compare_and_hash_in_a_way_of_its_own() {
    let source = "module Tests
  def self.eql?(left, right) = left.equal?(right)
  def self.hash(key) = key.size
end

class Plug
  include Tests
  #{}
  def kind(port) = port < 1024 ? :system : :user
end
";
    let mixins: String = (0..20).map(|_| "include Module.new\n  ").collect();
    plugin(&[], &source.replace("#{}", &mixins)).covered();
}

#[test]
fn a_gems_new_gets_what_it_takes_ahead_of_the_arguments_for_initialize() {
    let gem = "module Frame
  class Channel
    def self.new(number, *args) = super(*args).tap { |channel| channel.instance_variable_set(:@number, number) }
  end
end
";
    let source = "require 'frame'
class Plug < Frame::Channel
  def initialize(options) = @options = options
  def scheme = @options[:secure] ? 'wss' : 'ws'
end
";
    let project = plugin(&[("frame", gem)], source);
    project.covered();
    assert_holds(&project.read("spec/plug_spec.rb"), &["eq('wss')", "eq('ws')"]);
}
