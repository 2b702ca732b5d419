//! Other classes are stubbed only where no real set-up gets past them.

use crate::scratch::{assert_holds, partly_specified, specified};

const VAULT: &str = "require 'digest'
class Vault
  def self.rate(code)
    raise 'locked' unless Digest::MD5.hexdigest(code.to_s).start_with?('0000000')
    7
  end
end
";

#[test]
fn a_class_that_no_input_gets_past_is_stubbed() {
    let source = format!("{VAULT}class Quote\n  def tier(code) = Vault.rate(code) > 100 ? :high : :low\nend\n");
    let spec = partly_specified("quote", &source);
    assert_holds(&spec, &["allow(Vault).to receive(:rate).and_return(vault_rate)", "eq(:high)", "eq(:low)"]);
}

#[test]
fn a_class_that_real_input_gets_past_is_not() {
    let source = "class Rates\n  def self.of(size) = size * 30\nend
class Quote\n  def tier(size) = Rates.of(size) > 100 ? :high : :low\nend\n";
    let (_, spec) = specified("quote", source);
    assert_holds(&spec, &["eq(:high)", "eq(:low)"]);
    assert!(!spec.contains("allow("), "{spec}");
}

#[test]
fn the_described_class_is_never_stubbed() {
    let source = format!("{VAULT}class Vault\n  def self.tier(code) = Vault.rate(code) > 100 ? :high : :low\nend\n");
    let spec = partly_specified("vault", &source);
    assert_holds(&spec, &["raise_error(RuntimeError, 'locked')"]);
    assert!(!spec.contains("allow("), "{spec}");
}

#[test]
fn an_argument_whose_state_is_out_of_reach_is_a_verified_double() {
    let source = "class Seal\n  def broken? = object_id.negative?\nend
class Door\n  def state(seal) = seal.broken? ? :open : :shut\nend\n";
    let (_, spec) = specified("door", source);
    assert_holds(&spec, &["instance_double(Seal, broken?: true)", "eq(:open)", "Seal.new"]);
    assert!(!spec.contains("have_received"), "{spec}");
}

#[test]
fn a_stub_gives_no_sort_of_value_that_the_real_method_does_not() {
    let source = "class Clock\n  def self.hour = 12\nend
class Sign
  def text
    return :never if Clock.hour.is_a?(String)
    Clock.hour == 3 ? :night : :day
  end
end
";
    let spec = partly_specified("sign", source);
    assert_holds(&spec, &["eq(:night)"]);
    assert!(!spec.contains(":never"), "{spec}");
}

#[test]
fn the_happy_path_stays_beside_a_context_that_only_adds_a_stub() {
    let source = "class Tank\n  def self.level = 7\nend
class Gauge\n  def reading = Tank.level * 2 + 1 > 100 ? :high : :low\nend\n";
    assert_holds(&specified("gauge", source).1, &["when the real Tank is used", "eq(:low)", "eq(:high)"]);
}

#[test]
fn what_a_helper_of_the_constructor_builds_is_stubbed() {
    let source = "class Seal\n  def broken? = object_id.negative?\nend
class Door
  def initialize = fit
  def state = @seal.broken? ? :open : :shut

  private

  def fit = @seal = Seal.new
end
";
    assert_holds(&specified("door", source).1, &["allow(Seal).to receive(:new)", "eq(:open)"]);
}

#[test]
fn a_collaborator_that_no_set_up_satisfies_is_doubled_with_all_its_answers() {
    let source = r##"require 'digest'

class Outcome
  attr_reader :code, :data

  def initialize(code, data = nil)
    @code = code
    @data = data
  end

  def ok? = code == 0
end

class Server
  def initialize(name)
    @name = name
  end

  def up? = has?('pid')
  def version = has?('version') ? Outcome.new(0, @name) : Outcome.new(1)
  def backup = has?('backup') ? Outcome.new(0, @name) : Outcome.new(2)

  private

  def has?(part) = Digest::SHA1.hexdigest("#{@name}/#{part}").count('0') > 30
end

class Deploy
  def call(name, target)
    server = Server.new(name)
    return :down unless server.up?

    version = server.version
    return :unknown unless version.ok?
    return :current if version.data == target

    server.backup.ok? ? :deployed : :unsafe
  end
end
"##;
    let spec = partly_specified("deploy", source);
    assert_holds(&spec, &["eq(:deployed)", "eq(:current)", "eq(:unknown)", "eq(:unsafe)"]);
    assert_holds(&spec, &["backup: instance_double(Outcome, ok?: false)", "when the real Server is used", "eq(:down)"]);
}

#[test]
fn a_modules_own_method_is_stubbed_though_the_class_includes_the_module() {
    let source = r#"module Shell
  def self.run(command) = `#{command}`
  def prompt = '$'
end

class Probe
  include Shell

  def state(name) = Shell.run(name).empty? ? :absent : :present
end
"#;
    assert_holds(&partly_specified("probe", source), &["allow(Shell).to receive(:run)", "eq(:present)"]);
}

#[test]
fn each_of_several_guards_of_another_module_is_passed() {
    let source = "module Gate
  def self.started? = $started
  def self.enabled? = $enabled
  def self.loud? = $loud
  def self.deep? = $deep
end

class Detector
  def note(name)
    return unless Gate.started?
    return unless Gate.enabled?
    return unless Gate.loud?
    return unless Gate.deep?

    name.empty? ? :blank : :named
  end
end
";
    assert_holds(&specified("detector", source).1, &["eq(:blank)", "eq(:named)"]);
}
