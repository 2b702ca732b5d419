//! Projects as they come.

use crate::scratch::{Scratch, assert_holds};

const DIAL: &str = "module Odd\n  class Name::Dial\n    def show(long) = long ? Name::VERSION : '1'\n  end\nend\n";
const VERSION: &str = "module Odd\n  module Name\n    VERSION = '1.0.0'\n  end\nend\n";
const ENTRY: &str = "require 'odd/name/version'\nrequire 'odd/name/dial'\n";

/// A gem named `odd-name`, whose files lean on its entry point.
fn gem(folder: &str) -> Scratch {
    let project = Scratch::with(&[]);
    for (name, text) in [("name", ENTRY), ("name/version", VERSION), ("name/dial", DIAL)] {
        project.write(&format!("{folder}/odd/{name}.rb"), text);
    }
    let fields = format!("s.name = 'odd-name'; s.version = '1'; s.summary = 's'; s.require_paths = ['{folder}']");
    project.write("odd-name.gemspec", &format!("Gem::Specification.new {{ |s| {fields}; s.authors = ['a'] }}\n"));
    project
}

#[test]
fn a_gem_may_have_its_entry_point_in_a_folder() {
    let project = gem("lib");
    project.covered();
    assert!(project.read("spec/spec_helper.rb").contains("require 'odd/name'\n"));
    assert!(project.read("spec/odd/name/dial_spec.rb").contains("describe Odd::Name::Dial"));
}

#[test]
fn a_gemspec_names_the_load_path() {
    let project = gem("src");
    project.write("src/odd/name/dial.rb", &format!("require 'odd/name/version'\n{DIAL}"));
    project.covered();
}

#[test]
fn bundler_sets_up_a_gemspec_and_gets_no_lock_file() {
    let project = gem("lib");
    project.write("Gemfile", "gemspec\ngem 'rspec'\n");
    project.done("generate");
    assert!(!project.path("Gemfile.lock").exists());
    let output = project.command("bundle", "exec rspec").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("2 examples, 0 failures"), "{output:?}");
}

#[test]
fn zeitwerk_loads_what_it_manages() {
    let entry = "require 'zeitwerk'\nloader = Zeitwerk::Loader.for_gem\n\
                 loader.inflector.inflect('html_page' => 'HTMLPage')\nloader.setup\nmodule Site; end\n";
    let page = "class Site::Pages::HTMLPage < Site::Theme\n  def title(draft) = draft ? 'Draft' : prefix\nend\n";
    let theme = "class Site::Theme\n  def prefix = 'Page'\nend\n";
    Scratch::with(&[("lib/site.rb", entry), ("lib/site/pages/html_page.rb", page), ("lib/site/theme.rb", theme)])
        .covered();
}

#[test]
fn loose_files_need_no_entry_point_and_no_requires() {
    let apple = "class Apple < Fruit\n  def ripe?(days) = days > LIMIT ? :yes : :no\nend\n";
    let fruit = "class Fruit\n  LIMIT = 3\n  def name(short) = short ? 'f' : 'fruit'\nend\n";
    Scratch::with(&[("apple.rb", apple), ("tool box/fruit.rb", fruit)]).covered();
}

#[test]
fn the_half_of_a_class_that_failed_to_load_costs_its_parent_no_spec() {
    let project = Scratch::with(&[
        ("lib/store.rb", "class Store\n  def label = \"#{kind} store\"\n  def kind = 'plain'\nend\n"),
        (
            "lib/store/remote.rb",
            "class Store\n  class Remote < Store\n    def kind = 'remote'\n    Absent.call\n  end\nend\n",
        ),
        ("lib/store/cached.rb", "class Store\n  class Cached < Remote\n    def kind = 'cached'\n  end\nend\n"),
    ]);
    let output = project.command(env!("CARGO_BIN_EXE_whenwith"), "generate").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("lib/store/cached.rb") && !said.contains("no spec was written"), "{said}");
    assert!(project.read("spec/store_spec.rb").contains("'plain store'"));
}

#[test]
fn files_that_require_each_other_are_entered_where_that_works() {
    let project = Scratch::with(&[
        ("spec/spec_helper.rb", "require 'mill'\n"),
        ("lib/mill.rb", "module Mill\nend\n"),
        ("lib/mill/cli.rb", "require 'mill/formats'\nclass Mill::Cli\n  def name = 'mill'\nend\n"),
        ("lib/mill/formats.rb", "require 'mill/base'\nrequire 'mill/plain'\n"),
        ("lib/mill/base.rb", "require 'mill/formats'\nclass Mill::Base\n  def ending = '.out'\nend\n"),
        ("lib/mill/plain.rb", "class Mill::Plain < Mill::Base\n  def ending = '.txt'\nend\n"),
        ("lib/mill/a.rb", "require 'mill/formats'\nclass Mill::A\n  def name = 'a'\nend\n"),
    ]);
    project.json("generate");
    assert_eq!(project.green(), 4);
}

#[test]
fn a_single_file_gets_what_the_file_named_for_its_folder_loads() {
    let project = Scratch::with(&[
        ("spec/spec_helper.rb", "require 'mill'\n"),
        ("lib/mill.rb", "module Mill\nend\n"),
        ("lib/mill/formats.rb", "require 'mill/formats/base'\nrequire 'mill/formats/plain'\n"),
        ("lib/mill/formats/base.rb", "class Mill::Base\nend\n"),
        ("lib/mill/formats/plain.rb", "class Mill::Plain < Mill::Base\n  def ending = '.txt'\nend\n"),
    ]);
    project.json("generate lib/mill/formats/plain.rb");
    assert_eq!(project.green(), 1);
}

#[test]
fn an_autoload_that_needs_an_absent_gem_holds_up_no_other_file() {
    let project = Scratch::with(&[
        ("spec/spec_helper.rb", "require 'tape'\n"),
        ("lib/tape.rb", "module Tape\n  autoload :Reel, 'tape/reel'\n  def self.speed = 19\nend\n"),
        ("lib/tape/reel.rb", "require 'absent'\nclass Tape::Reel\n  class Hub\n    def size = 3\n  end\nend\n"),
    ]);
    project.command(env!("CARGO_BIN_EXE_whenwith"), "generate").output().unwrap();
    assert_eq!(project.green(), 1);
}

const RECEIPT: &str = "class Receipt\n  def export(pretty) = pretty ? YAML.dump('total' => 5) : 'total'\nend\n";

#[test]
fn a_spec_requires_the_library_that_its_code_takes_for_granted() {
    let slug = "class Slug\n  def of(title) = title.blank? ? 'untitled' : title.parameterize\nend\n";
    let till = "require 'receipt'\nclass Till\n  def close(late) = late ? Receipt.new.export(true) : 'open'\nend\n";
    let project = Scratch::with(&[("lib/receipt.rb", RECEIPT), ("lib/slug.rb", slug), ("lib/till.rb", till)]);
    project.write("spec/spec_helper.rb", "");
    project.covered();
    let (receipt, slug) = (project.read("spec/receipt_spec.rb"), project.read("spec/slug_spec.rb"));
    assert!(receipt.contains("require 'yaml'\n") && !receipt.contains("active_support"), "{receipt}");
    assert!(slug.contains("require 'active_support/all'\n") && !slug.contains("yaml"), "{slug}");
    assert!(project.read("spec/till_spec.rb").contains("require 'yaml'\n"));
}

#[test]
fn a_new_helper_requires_the_library_that_an_entry_point_needs_to_load() {
    let project = gem("lib");
    project.write("lib/odd/name.rb", &format!("module Odd\n  DEFAULTS = OpenStruct.new\nend\n{ENTRY}"));
    project.covered();
    assert!(project.read("spec/spec_helper.rb").contains("require 'ostruct'\nrequire 'odd/name'\n"));
}

#[test]
fn no_library_is_brought_in_beside_the_specs_of_a_person() {
    let own = "RSpec.describe('a hash') { it('has no YAML') { expect({}).not_to respond_to(:to_yaml) } }\n";
    let project = Scratch::with(&[("lib/receipt.rb", RECEIPT), ("spec/own_spec.rb", own)]);
    project.done("generate");
    assert!(!project.read("spec/receipt_spec.rb").contains("yaml"));
    project.green();
}

#[test]
fn a_library_that_the_code_asks_after_is_not_required() {
    let optional = "class Receipt\n  def format = defined?(YAML) ? YAML.name : 'text'\nend\n";
    let project = Scratch::with(&[("lib/receipt.rb", optional)]);
    project.done("generate");
    assert!(!project.read("spec/receipt_spec.rb").contains("require 'yaml'"));
}

#[test]
fn a_spec_requires_what_only_the_sandbox_would_have_had() {
    let source = "class Peer\n  def family(old) = old ? Socket::AF_INET : Socket::AF_UNIX\n  def room? = Dir.mktmpdir { |dir| Dir.empty?(dir) }\nend\n";
    let project = Scratch::with(&[("lib/peer.rb", source)]);
    project.covered();
    assert!(project.read("spec/peer_spec.rb").contains("require 'socket'\nrequire 'tmpdir'\n"));
}

#[test]
fn an_autoload_whose_file_lacks_the_constant_does_no_harm() {
    let entry = "module Odd\n  autoload :Knob, 'odd/dial'\nend\nrequire 'odd/dial'\n";
    let dial = "module Odd\n  class Dial\n    def show(long) = long ? 'one' : '1'\n  end\nend\n";
    Scratch::with(&[("lib/odd.rb", entry), ("lib/odd/dial.rb", dial)]).covered();
}

#[test]
fn a_file_that_adds_a_method_to_the_described_class_is_required() {
    let dial = "class Dial\n  def show(long) = long ? spelled(1) : '1'\nend\n";
    let words = "class Dial\n  private\n\n  def spelled(number) = %w[zero one][number]\nend\n";
    let project = Scratch::with(&[("lib/parts/dial.rb", dial), ("lib/parts/words.rb", words)]);
    project.covered();
    assert!(project.read("spec/parts/dial_spec.rb").contains("require 'parts/words'\n"));
}

#[test]
fn a_constant_may_have_the_name_of_a_library_that_is_not_loaded() {
    let dial = "StringScanner = 'none'\nclass Dial\n  def show(long) = long ? StringScanner : '1'\nend\n";
    Scratch::with(&[("lib/dial.rb", dial)]).covered();
}

#[test]
fn a_spec_requires_what_another_part_of_the_project_loads_for_its_file() {
    let project = Scratch::with(&[
        ("lib/mill.rb", "module Mill; end\n"),
        ("lib/mill/a_packer.rb", "require 'zlib'\nclass Mill::APacker\n  def size = 1\nend\n"),
        (
            "lib/mill/b_tape.rb",
            "module Mill::Tape\n  attr_accessor :label\n  def taped? = true\nend\nclass Regexp\n  include Mill::Tape\nend\n",
        ),
        (
            "lib/mill/sum.rb",
            "class Mill::Sum\n  def of(text) = Zlib.crc32(text.downcase)\n  def tag = Regexp.new('a').label || :none\nend\n",
        ),
    ]);
    project.done("generate");
    assert!(project.green() > 0);
    let spec = project.read("spec/mill/sum_spec.rb");
    assert_holds(&spec, &["require 'zlib'", "require 'mill/b_tape'", "describe '#of'", "eq(:none)"]);
}

#[test]
fn a_file_that_reopens_a_superclass_is_required_for_its_method() {
    let pages = "class Pages < Array\n  def summary = empty? ? :none : paginate\nend\n";
    let project = Scratch::with(&[
        ("lib/pages.rb", pages),
        ("lib/extras/array.rb", "class Array\n  def paginate = each_slice(2).to_a\nend\n"),
    ]);
    project.covered();
    assert_holds(&project.read("spec/pages_spec.rb"), &["require 'extras/array'"]);
}

#[test]
fn a_class_that_is_opened_through_an_alias_goes_by_that_path() {
    let source = "Reactor = Module.new
RX = Reactor
module RX::Store
  class Base
    def size(items) = items.empty? ? :none : :some
  end

  class Cursor < Base
    def initialize(limit) = @limit = limit
    def full? = @limit > 5 ? :full : :open
  end
end
";
    let spec = crate::scratch::specified("store", source).1;
    assert_holds(&spec, &["RSpec.describe RX::Store::Cursor", "eq(:full)", "eq(:some)"]);
}

#[test]
fn an_allocator_is_not_described_but_a_method_that_shares_its_name_is() {
    let source = "class Seats < Hash
  def self.allocate = super.tap(&:clear)
  def allocate(count) = count > 2 ? :row : :single
end
";
    let spec = crate::scratch::specified("seats", source).1;
    assert_holds(&spec, &["describe '#allocate'", "eq(:row)"]);
    assert!(!spec.contains("described_class.allocate"), "{spec}");
}

#[test]
fn a_spec_requires_a_file_that_only_another_file_would_have_autoloaded() {
    let project = Scratch::with(&[
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", "require 'shop'\n"),
        ("lib/shop.rb", "module Shop\nend\n"),
        ("lib/shop/all.rb", "module Shop\n  autoload :Rate, 'shop/rate'\nend\n"),
        ("lib/shop/rate.rb", "module Shop\n  class Rate\n    def of(sum) = sum > 9 ? 2 : 1\n  end\nend\n"),
        ("lib/shop/till.rb", "module Shop\n  class Till\n    def fee(sum) = Rate.new.of(sum) * 3\n  end\nend\n"),
    ]);
    project.covered();
    assert_holds(&project.read("spec/shop/till_spec.rb"), &["require 'shop/rate'", "describe '#fee'"]);
}

#[test]
fn a_spec_never_requires_a_file_that_does_not_load() {
    let agent = "module Shop
  class Agent
    def socket = caller.grep(/_spec.rb/).any? ? Pipe.new : :far
    def title = :near
  end
end
";
    let project = Scratch::with(&[
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", "require 'shop/agent'\n"),
        ("lib/shop/agent.rb", agent),
        (
            "lib/shop/pipe.rb",
            "module Shop\n  class Pipe\n    def to_s = 'pipe'\n  end\nend\nrequire 'absent_library'\n",
        ),
    ]);
    project.run("generate");
    assert_holds(&project.read("spec/shop/agent_spec.rb"), &["eq(:near)"]);
    assert!(project.green() > 0);
}

#[test]
fn a_hook_that_fails_every_example_is_named_once_and_nothing_counts_as_done() {
    let helper = "RSpec.configure { |config| config.before { File.write('hooked.txt', 'x') } }\n";
    let project = Scratch::with(&[
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", helper),
        ("lib/dial.rb", "class Dial\n  def show(long) = long ? 'one' : '1'\nend\n"),
        ("lib/knob.rb", "class Knob\n  def turn(by) = by > 2 ? :far : :near\nend\n"),
    ]);
    let outcome = project.run("generate");
    assert_eq!(outcome.code, 1, "{outcome:?}");
    assert_eq!(
        outcome.stderr.matches("a hook that RSpec runs for every example calls File.write").count(),
        1,
        "{outcome:?}"
    );
    project.write("spec/spec_helper.rb", "");
    project.covered();
    assert!(project.path("spec/knob_spec.rb").exists() && !project.path("hooked.txt").exists());
}

#[test]
fn a_hook_that_calls_a_method_of_an_object_names_it_as_one() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let client = format!("Net::HTTP.new('127.0.0.1', {})", listener.local_addr().unwrap().port());
    let helper = &format!("require 'net/http'\nRSpec.configure {{ |config| config.before {{ {client}.start }} }}\n");
    let project = Scratch::with(&[
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", helper),
        ("lib/dial.rb", "class Dial\n  def show(long) = long ? 'one' : '1'\nend\n"),
    ]);
    assert_holds(&project.run("generate").stderr, &["for every example calls Net::HTTP#start"]);
}

#[test]
fn a_file_that_reads_standard_input_as_it_loads_costs_only_its_own_spec() {
    let project = Scratch::with(&[
        ("lib/filter.rb", "class Filter\n  TEXT = STDIN.read\n  def size(all) = all ? 1 : 0\nend\n"),
        ("lib/knob.rb", "class Knob\n  def turn(by) = by > 2 ? :far : :near\nend\n"),
    ]);
    let outcome = project.run("generate");
    assert_holds(&outcome.stderr, &["while it loads", "lib/filter.rb"]);
    assert_holds(&project.read("spec/knob_spec.rb"), &["eq(:far)", "eq(:near)"]);
    assert!(!project.path("spec/filter_spec.rb").exists());
}

#[test]
fn a_spec_that_leans_on_an_earlier_file_requires_none_of_the_others() {
    let project = Scratch::with(&[
        ("lib/anvil.rb", "class Anvil\n  def weight = 40\nend\n"),
        ("lib/bounds.rb", "Object.const_set(:LIMIT, 3)\n"),
        ("lib/crate.rb", "class Crate\n  def slats = 12\nend\n"),
        ("lib/dial.rb", "class Dial\n  def far?(by) = by > LIMIT\nend\n"),
    ]);
    project.covered();
    let spec = project.read("spec/dial_spec.rb");
    let requires: Vec<&str> = spec.lines().filter(|line| line.starts_with("require")).collect();
    assert_eq!(requires, ["require 'bounds'", "require 'dial'"]);
}

#[test]
fn files_that_load_only_in_one_order_are_required_through_the_file_that_lists_them() {
    let part = |name: &str, below: &str| {
        format!(
            "module Draw\n  class {name} < {below}\n    def {}(size) = size > 3 ? :large : :small\n  end\nend\n",
            name.to_lowercase()
        )
    };
    let names = ["Zone", "Year", "Xenon", "Wall", "Vane", "Unit", "Tile", "Slab", "Rail"];
    let list: String = names.iter().map(|name| format!("require 'parts/{}'\n", name.to_lowercase())).collect();
    let project =
        Scratch::with(&[("lib/parts/sheet.rb", &format!("{list}module Draw\n  def self.ready? = true\nend\n"))]);
    for (name, below) in names.iter().zip(["Object"].iter().chain(&names)) {
        project.write(&format!("lib/parts/{}.rb", name.to_lowercase()), &part(name, below));
    }
    project.covered();
    assert_holds(&project.read("spec/parts/rail_spec.rb"), &["require 'parts/sheet'"]);
}

#[test]
fn a_file_that_another_copy_keeps_from_loading_names_that_copy() {
    let source = "module Net6\n  class Header < Struct.new(:size)\n    def empty? = size.zero?\n  end\nend\n";
    let project = Scratch::with(&[
        ("lib/net6.rb", "$LOAD_PATH.unshift(File.expand_path('../vendor', __dir__))\nrequire 'net6/header'\n"),
        ("lib/net6/header.rb", source),
        ("vendor/net6/header.rb", source),
    ]);
    assert_holds(&project.run("generate").stderr, &["another copy of it is loaded, from", "vendor/net6/header.rb, so"]);
}

#[test]
fn a_spec_that_would_not_load_after_another_is_left_out() {
    let first = "class Gauge
  def level(bars) = bars > 2 ? :high : :low
end
";
    let second = "raise 'Gauge was loaded first' if defined?(Gauge)

class Dial
  def turn(steps) = steps > 2 ? :far : :near
end
";
    let project = Scratch::with(&[("lib/cab/front/gauge.rb", first), ("lib/radio/dial.rb", second)]);
    let outcome = project.run("generate");
    assert!(outcome.stderr.contains("does not load after the other specs"), "{outcome:?}");
    assert!(project.green() > 0);
}
