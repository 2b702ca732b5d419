//! Code that asks more of a file than what it holds.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_file_is_made_a_link_an_empty_one_and_a_program() {
    let source = "class Lister
  def kind(path)
    return :link if File.symlink?(path)
    return :empty if File.zero?(path)

    File.file?(path) && File.executable?(path) ? :program : :other
  end
end
";
    assert_holds(&specified("lister", source).1, &["File.symlink(tmpdir,", "FileUtils.chmod('+x',", "eq(:empty)"]);
}

#[test]
fn an_old_file_is_given_its_time() {
    let source = "class Cache
  def state(path) = File.mtime(path) > Time.now - 3600 ? :fresh : :stale
end
";
    let (_, spec) = specified("cache", source);
    assert_holds(&spec, &["mtime: Time.utc(2020, 1, 1)", "eq(:stale)"]);
    assert!(!spec.contains("2034"), "{spec}");
}

#[test]
fn what_a_pathname_looks_for_is_made() {
    let source = "require 'pathname'
class Project
  def kind(folder) = Pathname.new(folder).join('Cargo.toml').exist? ? :rust : :unknown
end
";
    assert_holds(&specified("project", source).1, &["File.join(tmpdir, 'Cargo.toml')", "eq(:rust)"]);
}

#[test]
fn the_time_of_a_new_file_is_not_compared_with_a_moment_to_come() {
    let source = "class Lock
  def state(folder)
    path = File.join(folder, 'lock')
    FileUtils.touch(path)
    File.mtime(path) > Time.now ? :ahead : :behind
  end
end
";
    let spec = crate::scratch::partly_specified("lock", &format!("require 'fileutils'\n{source}"));
    assert!(spec.contains("eq(:ahead)") && !spec.contains("2034"), "{spec}");
}

#[test]
fn a_path_in_the_temporary_folder_is_expected_by_way_of_that() {
    let source = r##"require 'pathname'
class Finder
  def first(folder) = Dir["#{folder}/*.txt"].first || :none
  def home(folder) = Dir["#{folder}/*.txt"].empty? ? nil : Pathname.new(folder)

  def check(folder)
    raise "stale lock in #{folder}" if File.exist?(File.join(folder, 'lock'))
  end
end
"##;
    assert_holds(
        &specified("finder", source).1,
        &[
            "eq(File.join(tmpdir, 'sample.txt'))",
            "eq(Pathname.new(tmpdir))",
            r#"raise_error(RuntimeError, "stale lock in #{tmpdir}")"#,
            "let(:tmpdir) { File.realpath(Dir.mktmpdir) }",
        ],
    );
}

#[test]
fn a_path_with_a_random_part_is_not_expected() {
    let source = r#"require 'securerandom'
class Stash
  def note(folder)
    return 'empty' unless File.exist?(File.join(folder, 'index'))

    "Saved under #{folder}/#{SecureRandom.hex(4)}"
  end
end
"#;
    assert_holds(&specified("stash", source).1, &["start_with('Saved under ')"]);
}

#[test]
fn a_subclass_of_file_is_opened_on_one_in_a_folder() {
    let source = "class Journal < File
  def state = read.empty? ? :blank : :written
end
";
    assert_holds(&specified("journal", source).1, &["described_class.new(", "eq(:blank)", "eq(:written)"]);
}

#[test]
fn nothing_is_pinned_that_depends_on_the_letters_of_the_temporary_folder() {
    let source = "class Finder
  def matching(dir) = Dir.children(dir).size + File.basename(dir).count('q')
  def label(count) = count > 1 ? :many : :one
end
";
    let (_, spec) = specified("finder", source);
    assert!(!spec.contains("expect(matching).to eq("), "{spec}");
}

#[test]
fn a_file_has_a_line_after_the_one_that_sets_a_mode() {
    let source = "module Fonts
  def self.widths(path)
    mode = :head
    File.foreach(path).with_object({}) do |line, widths|
      if line.start_with?('StartChars') then mode = :chars
      elsif mode == :chars && line =~ /N (\\w+) ; W (\\d+)/ then widths[$1] = $2.to_i
      end
    end
  end
end
";
    let spec = specified("fonts", source).1;
    assert_holds(&spec, &["StartChars", "\\nN "]);
    assert!(!spec.contains("receive("), "{spec}");
}

#[test]
fn a_file_of_the_machine_is_opened_as_a_stream() {
    let source = "module Load
  def self.state = File.open('/proc/loadavg') { |file| file.read.to_f > 1 ? :busy : :idle }

  def self.swap?
    File.foreach('/proc/swaps') { |line| return true if line.start_with?('/dev') }
    false
  end
end
";
    let stubs = ["receive(:open).with('/proc/loadavg', any_args).and_yield(StringIO.new(", "any_args).and_yield('/dev"];
    assert_holds(&specified("load", source).1, &stubs);
}
