//! Results that are awkward to pin, and Ruby that is awkward to read.

use crate::scratch::{Scratch, assert_holds, specified};

/// The inputs for which the right answers are known.
const INPUTS: &str = r#"build:
  $title: ["'Tea'"]
  $width: ['6', '2']
  $filler: ["'.'", "''"]
  Reports::HitRate: ['Reports::HitRate.new(0, 0)', 'Reports::HitRate.new(3, 1)', 'Reports::HitRate.new(3, 0)']
"#;

#[test]
fn each_kind_of_trouble_gets_its_right_value() {
    let project = Scratch::project("reports");
    project.write(".whenwith/rules/inputs.yml", INPUTS);
    project.covered();
    let spec = |name: &str| project.read(&format!("spec/reports/{name}_spec.rb"));
    assert_holds(&spec("hit_rate"), &["to be_nan", "share: be_nan", "Float::INFINITY", "share: 0.75, odds: 3.0"]);
    let (version, no_task) = (r#"output("launcher 2.1\n").to_stdout"#, r#"output("no task given\n").to_stderr"#);
    assert_holds(&spec("launcher"), &["SystemExit", "status: 0", "status: 1", version, no_task, "eq('running "]);
    assert_holds(&spec("leader"), &["eq('Tea...')", "eq('Tea')"]);
    let too_heavy = "raise_error(StandardError, '31 kg is over the limit')";
    assert_holds(&spec("locker"), &["shelf: :top, fee: 2", "shelf: :floor, fee: 5", too_heavy]);
    let markers =
        [r#"("'")"#, r##"("\"\#{")"##, r"('\\')", r#"("\e[1m")"#, r#"("\xFF\xD8".b)"#, r#"("it's \"plain\"\n")"#];
    assert_holds(&spec("markers"), &markers);
    assert_holds(&spec("postage"), &["described_class.price(", "eq(95)", "eq(250)", "eq(650)", "eq(1200)"]);
    assert_holds(&spec("ticket_desk"), &["eq('T-1')", "eq(:sold_out)", "described_class.issued = original"]);
    let headlines = ["'arriving next'", "'heading to ", "'returning to sender'", "'waiting at the depot'", "'no news'"];
    assert_holds(&spec("tracker"), &headlines);
}

#[test]
fn values_that_do_not_print_or_compare_are_pinned_by_their_structure() {
    let source = r#"require 'bigdecimal'
require 'set'
class Odd
  def zero = -0.0
  def decimal = BigDecimal('1.10')
  def third = Rational(1, 3)
  def torn = "caf\xE9"
  def wide = 'a'.encode('UTF-16LE')
  def symbol = :"two words"
  def set = Set[1]
  def range = (1...)
  def time = Time.utc(2020, 1, 2)
  def huge = Array.new(50_000, 7)
  def vast = 10**30
  def endless = (1..).lazy.map { _1 * 2 }
  def ring = [1].tap { _1 << _1 }
  def bare = [BasicObject.new, 1]
  def template = '#{exit}'
end
"#;
    let project = Scratch::with(&[("lib/odd.rb", source)]);
    project.covered();
    let expected = [
        "to_s: '-0.0'",
        "BigDecimal('1.1')",
        "Rational(1, 3)",
        r#""caf\xE9""#,
        "UTF-16LE",
        ":'two words'",
        "Set[1]",
        "1...",
        "Time.utc(2020, 1, 2)",
        "size: 50_000",
        "1000000000000000000000000000000",
        "eq([2, 4, 6, 8, 10])",
        "[1, anything]",
        "[anything, 1]",
        r##""\#{exit}""##,
    ];
    assert_holds(&project.read("spec/odd_spec.rb"), &expected);
}

/// CI runs this under the newest Ruby too.
#[test]
fn syntax_of_a_newer_ruby_is_described_there_and_reported_elsewhere() {
    let source = "Size = Data.define(:width, :height) do
  def shape = width > height ? :wide : :tall
  def labels(weights) = weights.map { it.zero? ? :empty : :full }
  def forward(*, **) = scaled(*, **)
  private def scaled(factor) = width * factor
end
";
    let project = Scratch::with(&[("lib/size.rb", source)]);
    let is_new = project.command("ruby", "-e exit(RUBY_VERSION>='3.4')").status().unwrap().success();
    if is_new {
        project.covered();
    } else {
        let outcome = project.run("generate");
        assert!(outcome.code == 1 && outcome.stderr.contains("--> lib/size.rb:"), "{outcome:?}");
    }
}

#[test]
fn independent_conditions_add_up_and_do_not_multiply() {
    let lines: String = (0..40).map(|at| format!("    marks << {at} if options[:flag{at}]\n")).collect();
    let source = format!("class Form\n  def marks(options)\n    marks = []\n{lines}    marks\n  end\nend\n");
    let project = Scratch::with(&[("lib/form.rb", &source)]);
    project.done("generate --no-run");
    assert_eq!(project.read("spec/form_spec.rb").matches("context '").count(), 80);
}

#[test]
fn files_past_the_limits_are_refused_and_hold_up_no_other() {
    let project = crate::generate::gate();
    project.write("lib/big.rb", &" ".repeat(6 << 20));
    project.write("lib/deep.rb", &format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)));
    project.write("lib/long.rb", &format!("1{}", " + 1".repeat(100_000)));
    project.write("lib/many.rb", &format!("if a\n{}end", "elsif a\n".repeat(20_000)));
    let outcome = project.run("analyze");
    assert_eq!((outcome.code, outcome.stderr.matches("cannot parse the file").count()), (1, 4), "{outcome:?}");
    assert!(project.path("tmp/rspec_metadata/lib_gate.yml").exists());
    assert_eq!(project.run("analyze lib/deep.rb").code, 1);
}

#[test]
fn a_number_is_tried_as_infinite_and_as_no_number() {
    let source = "class Gauge
  def show(reading)
    return 'off the scale' if reading.to_f.infinite?
    return 'broken' if reading.to_f.nan?

    reading.round.to_s
  end
end
";
    assert_holds(&specified("gauge", source).1, &["Float::INFINITY", "Float::NAN"]);
}

#[test]
fn an_object_is_compared_with_itself() {
    let source = "class Seat
  def swap(other)
    equal?(other) ? :stays : :moves
  end
end
";
    assert_holds(&specified("seat", source).1, &["let(:other) { seat }", "eq(:stays)", "eq(:moves)"]);
}

#[test]
fn characters_that_are_compared_by_their_codes_are_found() {
    let source = "module Marks
  def self.kind(text)
    codes = text.each_char.map(&:ord)
    return :plain unless codes[0] == 123 && codes[1] == 126

    codes[2] == 94 ? :raised : :soft
  end
end
";
    assert_holds(&specified("marks", source).1, &["{~^", "eq(:raised)", "eq(:soft)"]);
}

#[test]
fn the_path_of_the_checkout_is_not_pinned_in_parts_either() {
    let source = "class Place\n  def parts = Dir.pwd.split('/')\n  def pattern = /\\A#{Regexp.escape(Dir.pwd)}/\n  def kind = :folder\nend\n";
    let project = Scratch::with(&[("lib/place.rb", source)]);
    project.json("generate");
    let (spec, root) = (project.read("spec/place_spec.rb"), project.path("lib"));
    let name = root.parent().and_then(|root| root.file_name()?.to_str()).unwrap();
    assert!(spec.contains(":folder") && !spec.contains(name), "{spec}");
}

#[test]
fn what_differs_with_the_runner_is_not_pinned() {
    let source = "class Origin
  def program = File.basename(caller.last[/[^:]+/], '.rb')
  def specs = Dir.glob(File.expand_path('../spec/*', __dir__)).size
  def kind = :origin
end
";
    let project = Scratch::with(&[("lib/origin.rb", source), ("spec/spec_helper.rb", "require 'origin'\n")]);
    project.json("generate");
    assert_eq!(project.green(), 1, "{}", project.read("spec/origin_spec.rb"));
}

#[test]
fn a_copy_of_the_environment_lends_no_variable_to_a_spec() {
    let source = "class Setting
  ALL = ENV.to_h.freeze

  def source(name) = ALL.key?(name) ? :environment : :default
end
";
    let project = Scratch::with(&[("lib/setting.rb", source)]);
    project.json("generate");
    let spec = project.read("spec/setting_spec.rb");
    assert!(spec.contains(":default") && !spec.contains(":environment"), "{spec}");
}

#[test]
fn a_date_is_written_in_the_format_that_reads_it() {
    let source =
        "require 'date'\nclass Due\n  def on(text) = Date.strptime(text, '%d/%m/%Y').saturday? ? :rest : :work\nend\n";
    assert_holds(&specified("due", source).1, &["'15/05/2024'", "'18/05/2024'"]);
}

#[test]
fn a_command_line_has_the_switches_that_are_declared() {
    let source = "require 'optparse'
class Tool
  def run(argv)
    count = 1
    OptionParser.new { |parser| parser.on('-n', '--count N', Integer) { |given| count = given } }.parse(argv)
    count > 3 ? :many : :few
  end
end
";
    assert_holds(&specified("tool", source).1, &["'--count', '", "eq(:many)"]);
}

#[test]
fn a_test_for_a_struct_gets_one() {
    let source = "class Dump\n  def kind(it) = it.is_a?(Struct) ? it.members.size : 0\nend\n";
    assert_holds(&specified("dump", source).1, &["let(:given_it) { Struct.new(:name).new("]);
}

#[test]
fn a_name_error_is_pinned_without_what_ruby_adds_to_it() {
    let source = "class Palette\n  def pick(name) = name == :red ? 1 : raise(NameError, 'no such colour')\nend\n";
    let expected = "raise_error(NameError, a_string_starting_with('no such colour'))";
    assert_holds(&specified("palette", source).1, &[expected]);
}

#[test]
fn a_name_that_is_looked_up_from_the_top_is_that_of_a_class() {
    let source = "module Plugins
  def self.kind(name) = name.split('::').inject(Object) { |scope, part| scope.const_get(part) } <= Comparable ? :ordered : :other
end
";
    assert_holds(&specified("plugins", source).1, &["'String'", "eq(:ordered)", "eq(:other)"]);
}

#[test]
fn a_value_that_is_made_a_text_unless_it_is_a_pattern_is_usually_a_text() {
    let source = "module Commands
  def self.escape(target)
    case target
    when Regexp then target.source
    else target.to_s
    end
  end

  def self.check(user) = \"id #{escape(user)}\"
end
";
    let spec = specified("commands", source).1;
    let check = spec.split("describe '.check'").nth(1).unwrap();
    assert!(check.split("let(:user) { ").nth(1).unwrap().starts_with('\''), "{spec}");
}

#[test]
fn a_splat_with_no_name_is_called_arguments() {
    let source = "class Tally
  def count(items) = items.size
end

class LoudTally < Tally
  def count(*) = super + 1
end
";
    assert!(!specified("tally", source).1.contains("argument1"));
}

#[test]
fn seconds_are_not_taken_for_a_year() {
    let source = "class Policy
  def early?(starts_at, booked_at) = starts_at - booked_at > 86_400 ? :early : :late
end
";
    let spec = specified("policy", source).1;
    let mut years = spec.split("Time.local(").skip(1).map(|rest| rest.split(',').next().unwrap());
    assert!(spec.contains("Time.local(") && years.all(|year| year.len() == 4), "{spec}");
}

#[test]
fn a_date_time_is_expected_with_its_fraction_of_a_second() {
    let source = "require 'date'
class Stamp
  def at(exact) = exact ? DateTime.new(2024, 5, 15, 1, 2, 3.25r) : DateTime.new(2024, 5, 15)
end
";
    assert_holds(&specified("stamp", source).1, &["DateTime.parse('2024-05-15T01:02:03.25+00:00')"]);
}

#[test]
fn an_error_gets_a_cause_and_a_template_a_binding() {
    let source = "require 'erb'
class Notice
  def origin(error) = error.cause ? error.cause.message : error.message
  def fill(context) = ERB.new('<%= 1 + 1 %>').result(context)
end
";
    assert_holds(&specified("notice", source).1, &["receive(:cause)", "TOPLEVEL_BINDING"]);
}

#[test]
fn the_digits_that_a_constructor_sifts_out_are_as_many_as_between_asks() {
    let source = r"class Card
  def initialize(number) = @digits = number.gsub(/\D/, '')
  def status = @digits.size.between?(13, 19) ? :whole : :short
end
";
    assert_holds(&specified("card", source).1, &["'4155550123415'", "eq(:whole)"]);
}

#[test]
fn a_time_to_which_a_float_was_added_is_written_as_that_sum() {
    let source = "class Lap\n  def span = (Time.utc(2024, 5, 15) + 0.12)..(Time.utc(2024, 5, 16) + 0.12)\nend\n";
    assert_holds(&specified("lap", source).1, &["(Time.utc(2024, 5, 15) + 0.12)..(Time.utc(2024, 5, 16) + 0.12)"]);
}
