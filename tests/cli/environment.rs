//! Code that takes its settings from the environment, or that keeps its files in a place of its own.

use crate::scratch::{Scratch, assert_holds, specified};

/// Whether the project's suite passes with these variables set.
fn passes_with(project: &Scratch, variables: &[(&str, &str)]) -> bool {
    project.command("rspec", "").envs(variables.iter().copied()).output().unwrap().status.success()
}

#[test]
fn a_constant_from_the_environment_is_stubbed_with_each_value_that_matters() {
    let source = "class Limits
  MOST = Integer(ENV.fetch('LIMITS_MOST', 25))
  STAGE = ENV.fetch('LIMITS_STAGE', 'development')
  PREFIX = \"[#{STAGE}]\"

  def check(size) = size > MOST ? :too_large : :ok
  def title(text) = STAGE == 'production' ? text : marked(text)

  private

  def marked(text) = \"#{PREFIX} #{text}\"
end
";
    let (project, spec) = specified("limits", source);
    assert_holds(&spec, &["stub_const('Limits::MOST', 25)", "stub_const('Limits::STAGE', 'production')"]);
    assert_holds(&spec, &["stub_const('Limits::PREFIX', '[development]')"]);
    assert!(passes_with(&project, &[("LIMITS_MOST", "1"), ("LIMITS_STAGE", "production")]), "{spec}");
}

#[test]
fn each_example_that_uses_a_memo_of_the_environment_stubs_that() {
    let source = "class Price
  def self.region = @region ||= ENV.fetch('PRICE_REGION', 'eu')
  def label(cents) = cents.zero? ? 'free' : \"#{cents} in #{Price.region}\"
end
";
    let (project, spec) = specified("price", source);
    assert_holds(&spec, &["stub_const('ENV', {})", " in eu'"]);
    assert!(passes_with(&project, &[("PRICE_REGION", "us")]), "{spec}");
}

#[test]
fn a_file_that_refuses_a_made_up_variable_gets_its_spec() {
    let source = "class Journal
  raise ArgumentError, 'no such level' unless %w[info debug].include?(ENV.fetch('JOURNAL_LEVEL', 'info'))

  def line(text) = text.empty? ? '-' : text
end
";
    assert_holds(&specified("journal", source).1, &["let(:text) { '' }", "eq('-')"]);
}

#[test]
fn a_class_that_a_made_up_variable_upsets_keeps_its_examples() {
    let source = "require 'uri'
class Api
  HOST = ENV['API_URL'] ? URI(ENV['API_URL']).host : 'example.com'
  private_constant :HOST

  def initialize = HOST.size
  def kind(id) = id.zero? ? :none : :some
  def label(text) = text.empty? ? '-' : text
end
";
    let helper = [(".rspec", "--require spec_helper\n"), ("spec/spec_helper.rb", "require 'api'\n")];
    let project = Scratch::with(&[("lib/api.rb", source), helper[0], helper[1]]);
    project.covered();
    assert_holds(&project.read("spec/api_spec.rb"), &["eq(:some)", "eq('-')"]);
}

#[test]
fn a_folder_that_a_constant_names_is_a_temporary_one_in_every_context() {
    let source = "class Shelf
  FOLDER = '/var/lib/shelf'
  PATHS = { index: '/var/lib/catalogue/index.txt' }.freeze

  def index = File.exist?(PATHS[:index]) ? File.read(PATHS[:index]) : nil

  def state
    case Dir.glob(File.join(FOLDER, '*.bak')).size
    when 0 then :bare
    when 1 then :saved
    else :cluttered
    end
  end
end
";
    let (_, spec) = specified("shelf", source);
    assert_holds(&spec, &["stub_const('Shelf::FOLDER', tmpdir)", "second.bak", "eq(:cluttered)"]);
    let index = &spec[spec.find("describe '#index'").unwrap()..];
    assert_holds(&index[..index.find("context").unwrap()], &["Shelf::PATHS.merge({ index: File.join(tmpdir,"]);
}

#[test]
fn a_folder_that_a_setting_names_is_set_and_put_back() {
    let source = "class Cache
  class Options
    attr_accessor :folder

    def initialize = @folder = '/var/cache/shop'
  end

  def self.options = @options ||= Options.new

  def fetch
    path = File.join(Cache.options.folder, 'page.html')
    File.exist?(path) ? File.read(path) : nil
  end
end
";
    assert_holds(&specified("cache", source).1, &[".options.folder = tmpdir", ".options.folder = original"]);
}

#[test]
fn no_example_looks_into_the_real_home_folder() {
    let source = "class Login
  def token = File.exist?(File.expand_path('~/.token')) ? File.read(File.expand_path('~/.token')) : nil
  def known? = File.file?(File.join(Dir.home, '.token')) ? :known : :unknown
end
";
    let (project, spec) = specified("login", source);
    assert_holds(&spec, &["ENV['HOME'] = tmpdir", "ENV['HOME'] = home", "receive(:home).and_return(tmpdir)"]);
    let home = Scratch::with(&[(".token", "private")]);
    assert!(passes_with(&project, &[("HOME", home.path("").to_str().unwrap())]), "{spec}");
}

#[test]
fn the_clock_of_date_time_is_stopped_too() {
    let source = "require 'date'
class Shift
  def name = DateTime.now.hour < 12 ? 'early' : 'late'
end
";
    assert_holds(&specified("shift", source).1, &["allow(DateTime).to receive(:now).and_return(DateTime.new(2024,"]);
}

#[test]
fn a_reader_that_asks_the_machine_is_not_pinned_along_the_way() {
    let source = "class Shelf
  attr_reader :name

  def initialize(name) = @name = name
  def latest = Dir.glob(\"/var/lib/shelf/#{name}/*\").max
end
";
    let spec = crate::scratch::partly_specified("shelf", source);
    assert!(spec.contains("name: 'widget'") && !spec.contains("latest:"), "{spec}");
}

#[test]
fn the_memo_of_a_module_that_extends_itself_holds_settings_too() {
    let source = "module Depot
  extend self

  def paths = @paths ||= { 'stock' => File.expand_path('~/stock') }

  class Shelf
    def state = File.exist?(File.join(Depot.paths['stock'], 'list')) ? :listed : :bare
  end
end
";
    assert_holds(&specified("depot", source).1, &["Depot.paths['stock'] = tmpdir", "eq(:listed)"]);
}

#[test]
fn a_setting_that_is_filled_from_the_environment_is_set_wherever_it_is_read() {
    let source = "module Tint
  class << self
    attr_accessor :enabled, :mark

    def red(text) = enabled ? \"#{mark}#{text}\" : text
    def twice(text) = text * 2

    private

    def wanted? = !ENV['TINT_OFF']
  end

  @enabled = wanted?
  self.mark = ENV.fetch('TINT_MARK', '*')
end
";
    let (project, spec) = specified("tint", source);
    assert_holds(&spec, &["described_class.enabled = true", "described_class.mark = '*'", ".mark = original_mark"]);
    assert!(!spec[spec.find("describe '.twice'").unwrap()..].contains("enabled"), "{spec}");
    assert!(passes_with(&project, &[("TINT_OFF", "1"), ("TINT_MARK", "!")]), "{spec}");
}

#[test]
fn a_method_may_read_the_clock_for_each_of_many_rows() {
    let source = "class Stamper
  def years = Array.new(1000) { Time.now.year }.sum
end
";
    assert_holds(&specified("stamper", source).1, &["receive(:now)", "000)"]);
}

#[test]
fn a_setting_that_an_object_takes_from_the_environment_is_named_where_it_is_read() {
    let source = "module Atlas
  class Configuration
    DEFAULT_URL = ENV.fetch('ATLAS_URL', '')
    attr_accessor :url

    def initialize = @url = DEFAULT_URL
  end

  def self.configuration = @configuration ||= Configuration.new

  class Link
    def to(place) = place.empty? ? Atlas.configuration.url : \"#{Atlas.configuration.url}/#{place}\"
  end
end
";
    let (project, spec) = specified("atlas", source);
    assert_holds(&spec, &["Atlas.configuration.url = ''", "Atlas.configuration.url = original"]);
    assert!(passes_with(&project, &[("ATLAS_URL", "https://example.org")]), "{spec}");
}

#[test]
fn so_is_an_entry_of_a_hash() {
    let source = "module Postbox
  @settings = { host: ENV.fetch('POSTBOX_HOST', 'localhost'), tls: false }
  singleton_class.attr_reader :settings

  class Route
    def address = Postbox.settings[:tls] ? \"smtps://#{Postbox.settings[:host]}\" : Postbox.settings[:host]
  end
end
";
    let (project, spec) = specified("postbox", source);
    assert_holds(&spec, &["Postbox.settings[:host] = 'localhost'", "Postbox.settings.replace(original)"]);
    assert!(passes_with(&project, &[("POSTBOX_HOST", "example.org")]), "{spec}");
}
