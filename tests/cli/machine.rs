//! Nothing is pinned that holds only today, or only on the machine that wrote the spec.

use crate::scratch::{Scratch, assert_holds, partly_specified, specified};

#[test]
fn a_file_is_pinned_without_its_times_or_its_owner() {
    let source = "class Upload
  def stamp(path) = [File.read(path), File.mtime(path).year]
  def month(path) = File.open(path) { |file| [file.read, file.mtime.month] }
  def owner(path) = [File.read(path), File.stat(path).uid]
  def built = ['built', File.stat(__FILE__).ctime.to_i]
end
";
    let spec = partly_specified("upload", source);
    assert_eq!(spec.matches(", anything])").count(), 4, "{spec}");
}

#[test]
fn no_file_of_the_machine_is_measured() {
    let (_, spec) = specified("quota", "class Quota\n  def used(path) = File.size(path)\nend\n");
    assert_holds(&spec, &["Dir.mktmpdir", "File.write("]);
    assert!(!spec.contains("'/'"), "{spec}");
}

#[test]
fn the_group_and_a_clock_in_whole_numbers_are_left_open() {
    let source = "class Audit
  def group = ['group', Process.gid.zero?]
  def day = ['day', Process.clock_gettime(Process::CLOCK_REALTIME, :second) / 86_400]
end
";
    assert_holds(&partly_specified("audit", source), &["['group', anything]", "['day', anything]"]);
}

#[test]
fn a_new_time_is_the_fixed_moment() {
    let source = "class Greeter
  def greeting = Time.new.hour < 12 ? 'morning' : 'afternoon'
  def age = Time.new.year - Time.new(2000, 1, 2).year
end
";
    let (_, spec) = specified("greeter", source);
    assert_holds(&spec, &["receive(:new).with(no_args) { Time.now }", "eq('morning')", "eq('afternoon')", "eq(24)"]);
    assert_holds(&spec, &["when it is 2024-05-15 at 12:00"]);
}

#[test]
fn a_date_that_takes_its_year_from_today_gets_no_example() {
    let source = "require 'date'
class Feast
  def this_year = Date.parse('25 Dec').to_s
  def third = Date.strptime('03', '%d').to_s
  def first = Date.parse('25 Dec 1999').to_s
end
";
    let spec = partly_specified("feast", source);
    assert_holds(&spec, &["eq('1999-12-25')"]);
    assert_eq!(spec.matches("expect(").count(), 1, "{spec}");
}

#[test]
fn what_the_system_refuses_is_not_pinned() {
    let source = "require 'io/console'
require 'socket'
class Screen
  def title = 'main'

  def columns
    STDOUT.winsize.last
  rescue SystemCallError
    80
  end

  def cards
    Socket.getifaddrs.size
  rescue SystemCallError
    -1
  end

  def lock(owner)
    raise Errno::EACCES, owner if owner == 'guest'

    owner
  end
end
";
    let spec = partly_specified("screen", source);
    assert_holds(&spec, &["receive(:getifaddrs).and_return([])", "eq(0)", "raise_error(Errno::EACCES"]);
    assert!(!spec.contains("eq(80)"), "{spec}");
    assert_holds(&spec, &["and_raise(Errno::EACCES)", "eq(-1)"]);
}

#[test]
fn the_name_of_the_system_is_stubbed() {
    let (_, spec) =
        specified("probe", "require 'etc'\nclass Probe\n  def kernel = Etc.uname[:sysname].downcase\nend\n");
    assert_holds(&spec, &["allow(Etc).to receive(:uname)", "eq('linux')"]);
}

#[test]
fn the_depth_of_a_temporary_folder_and_the_length_of_its_name_are_left_open() {
    let source = "class Shelf
  def depth(path) = [File.read(path), path.split('/').size]
  def short?(path) = [File.read(path), path.split('/')[-2].size < 28]
end
";
    let spec = partly_specified("shelf", source);
    assert_eq!(spec.matches(", anything])").count(), 2, "{spec}");
}

#[test]
fn a_reopened_time_is_not_stubbed_to_stop_the_clock() {
    let source = "class Time
  def self.next_hour = now + 3600
  def self.noon(year) = utc(year, 1, 1, 12)
end
";
    let spec = partly_specified("noon", source);
    assert!(spec.contains("described_class.noon") && !spec.contains("receive("), "{spec}");
}

#[test]
fn names_that_a_file_keeps_as_it_loads_are_left_open() {
    let source = "require 'etc'
require 'socket'

class Stamp
  HOST = Socket.gethostname
  USER = Etc.getlogin

  def host = [:host, HOST]
  def user = [:user, USER]
  def parent = [:parent, Process.ppid]
end
";
    let spec = partly_specified("stamp", source);
    assert_holds(&spec, &["[:host, anything]", "[:user, anything]", "[:parent, anything]"]);
}

#[test]
fn what_the_process_happens_to_have_loaded_is_not_pinned() {
    let source = "class Census
  def errors? = ObjectSpace.each_object(Class).count { |it| it < StandardError } > 3
  def title = 'census'
end
";
    assert!(!partly_specified("census", source).contains("errors?"));
}

#[test]
fn an_order_that_comes_from_hashes_is_not_pinned() {
    let method = |at: usize| {
        format!("  def self.pair{at} = {{ size: 2, text: %w[a{at} b{at}].sort_by {{ |key| key.hash.abs }}.join }}\n")
    };
    let source = format!("class Trie\n{}end\n", (0..24).map(method).collect::<String>());
    let spec = specified("trie", &source).1;
    assert_eq!(spec.matches("describe '.pair").count(), 24, "{spec}");
    assert!((0..24).all(|at| !spec.contains(&format!("a{at}b")) && !spec.contains(&format!("b{at}a"))), "{spec}");
}

#[test]
fn what_the_machine_has_at_a_fixed_path_is_stated_by_a_stub() {
    let source = "module Host
  def self.family
    return :unix if File.exist?('/etc/passwd')

    File.exist?('/etc/redhat-release') ? :redhat : :unknown
  end

  def self.title
    File.read('/etc/hostname').strip.upcase
  rescue Errno::ENOENT
    'localhost'
  end
end
";
    let spec = specified("host", source).1;
    assert_holds(&spec, &["receive(:exist?).and_call_original", r#"when "/etc/passwd" exists"#]);
    assert_holds(&spec, &["with('/etc/passwd').and_return(true)", "with('/etc/passwd').and_return(false)"]);
    assert_holds(&spec, &["with('/etc/hostname').and_raise(Errno::ENOENT)", "with('/etc/hostname').and_return("]);
}

#[test]
fn a_constant_that_tells_the_platform_is_stubbed_both_ways() {
    let source = "class Login
  WINDOWS = RbConfig::CONFIG['host_os'] =~ /mswin|mingw/
  def file_name = WINDOWS ? '_login' : '.login'
end
";
    let spec = specified("login", source).1;
    assert_holds(&spec, &["stub_const('Login::WINDOWS', true)", "stub_const('Login::WINDOWS', false)", "eq('_login')"]);
    assert_holds(&spec, &["when windows flag is true", "when windows flag is false"]);
}

#[test]
fn a_question_about_a_path_that_is_put_together_gets_both_contexts() {
    let source = r#"class Service
  def state(name) = File.exist?("/var/run/#{name}.pid") ? :up : :down
end
"#;
    assert_holds(&specified("service", source).1, &["when file exists", "when file does not exist"]);
}

#[test]
fn the_file_of_the_caller_is_not_looked_for_in_a_temporary_folder() {
    let source = "class Notice
  def place
    file = caller(1, 1).first.split(':').first
    File.readable?(file) ? File.readlines(file).first : 'nowhere'
  end

  def title = 'notice'
end
";
    assert!(!partly_specified("notice", source).contains("nowhere"));
}

#[test]
fn what_differs_while_coverage_is_measured_is_not_pinned() {
    let source = "class Compiler
  def mode = defined?(::Coverage) && ::Coverage.running? ? :plain : :cached
  def title = 'compiler'
end
";
    let project = crate::scratch::Scratch::with(&[("lib/compiler.rb", source)]);
    project.done("generate");
    project.write("spec/spec_helper.rb", "require 'coverage'\nCoverage.start\n");
    assert!(project.green() > 0);
}

#[test]
fn a_command_in_a_method_of_a_module_is_stubbed_on_a_copy() {
    let source = "module Checkout
  def self.state = `git status --short`.empty? ? :clean : :dirty
end
";
    assert_holds(
        &specified("checkout", source).1,
        &["let(:copy) { described_class.clone }", "allow(copy).to receive(:`)", "eq(:clean)", "eq(:dirty)"],
    );
}

#[test]
fn code_that_asks_for_its_user_runs_as_root_and_as_another() {
    let source = "class Port
  def lowest = Process.euid.zero? ? 1 : 1024
end
";
    assert_holds(
        &specified("port", source).1,
        &["receive(:euid).and_return(0)", "receive(:euid).and_return(1000)", "eq(1024)"],
    );
}

#[test]
fn what_a_library_is_asked_for_is_taken_away() {
    let source = "require 'yaml'
class Loader
  def reader = YAML.respond_to?(:safe_load_file) ? :direct : :by_text
  def errors = defined?(Psych::SyntaxError) ? :syntax : :general
  def engine = Object.const_defined?(:Java) ? :java : :native
end
";
    assert_holds(
        &specified("loader", source).1,
        &[
            "receive(:respond_to?).with(:safe_load_file).and_return(false)",
            "hide_const('Psych::SyntaxError')",
            "stub_const('Java'",
        ],
    );
}

#[test]
fn code_that_watches_for_a_fork_sees_none() {
    let source = "module Pool
  OWNER = Process.pid
  def self.state = Process.pid == OWNER ? :kept : :reopened
  def self.name_of = 'pool'
end
";
    let project = Scratch::with(&[("lib/pool.rb", source), ("spec/spec_helper.rb", "require 'pool'\n")]);
    project.write(".rspec", "--require spec_helper\n");
    project.done("generate");
    assert!(project.green() > 0);
    assert!(!project.read("spec/pool_spec.rb").contains(":reopened"));
}

#[test]
fn the_length_of_a_text_that_holds_a_hash_is_left_open() {
    let method = |at: usize| format!("  def self.tag{at} = {{ kind: 2, name: \"t#{{'key{at}'.hash.abs}}\" }}\n");
    let spec = specified("tags", &format!("class Tags\n{}end\n", (0..12).map(method).collect::<String>())).1;
    assert_eq!(spec.matches("kind: 2").count(), 12, "{spec}");
    assert!(!spec.contains("size") && !spec.contains("length"), "{spec}");
}

#[test]
fn a_process_is_not_its_own_parent() {
    let source = "class Worker\n  def role = Process.pid == Process.ppid ? :master : :child\nend\n";
    let spec = partly_specified("worker", source);
    assert!(spec.contains(":child") && (!spec.contains(":master") || spec.contains("allow(Process)")), "{spec}");
}

#[test]
fn a_file_has_no_method_that_only_the_sandbox_has_loaded() {
    let source = "class Wire
  def title = 'wire'
  def state(path) = File.open(path) { |file| file.ready? ? :ready : :waiting }
end
";
    assert!(partly_specified("wire", source).contains("'wire'"));
}

#[test]
fn the_name_of_the_checkout_is_left_open() {
    let source = "require 'pathname'
class Site
  def title = ['title', File.basename(Dir.pwd).capitalize]
  def slug = ['slug', File.expand_path('..', __dir__).split('/').last]
  def folder = ['folder', Pathname.pwd.basename.to_s.size]
  def source = [File.basename(__FILE__), __FILE__.split('/').last]
end
";
    let open = ["['title', anything]", "['slug', anything]", "['folder', anything]", "eq(['site.rb', 'site.rb'])"];
    assert_holds(&partly_specified("site", source), &open);
}

#[test]
fn an_error_number_that_c_has_left_behind_is_left_open() {
    let source = "require 'fiddle'
class Native
  PARENT = Fiddle::Function.new(Fiddle::Handle::DEFAULT['getppid'], [], Fiddle::TYPE_INT)

  def status
    PARENT.call
    ['status', Fiddle.last_error]
  end
end
";
    assert_holds(&partly_specified("native", source), &["['status', anything]"]);
}

#[test]
fn the_place_of_the_checkout_is_left_open_and_its_files_are_read() {
    let source = "require 'pathname'
class Site
  def depth = ['depth', Dir.pwd.count('/')]
  def way_up = ['way up', Pathname.new('/').relative_path_from(Pathname.pwd).to_s]
  def width = ['width', File.expand_path('docs').size]
  def first_line = File.readlines(File.join(Dir.pwd, 'lib', 'site.rb'), chomp: true).first
end
";
    let open = ["['depth', anything]", "['way up', anything]", "['width', anything]", "eq(\"require 'pathname'\")"];
    assert_holds(&partly_specified("site", source), &open);
}
