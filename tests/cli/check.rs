//! Examples that do not pass under RSpec as they did in the search. No more is lost than has to be.

use crate::scratch::{Scratch, assert_holds, column};

#[test]
fn a_describe_that_does_not_load_leaves_the_others_in_its_file() {
    let source = "module Shelf
  class List
    def label(text) = text.empty? ? '-' : text
  end
  private_constant :List

  class Books < List
    def count(all) = all ? :all : :one
  end
end
";
    let project = Scratch::with(&[("lib/shelf.rb", source)]);
    let reasons = column(&project.json("generate")["summary"]["unreached"], "reason");
    assert_holds(&reasons.concat(), &["its examples were left out, as it does not load: private constant"]);
    assert_holds(&project.read("spec/shelf_spec.rb"), &["eq(:all)", "eq(:one)"]);
    project.green();
}

#[test]
fn an_object_loses_only_the_reading_that_differs() {
    let source = "class Ticket
  REGION = ENV.fetch('TICKET_REGION', 'eu')
  private_constant :REGION
  attr_reader :kind, :region

  def initialize(late)
    @kind = late ? :night : :day
    @region = REGION
  end
end
";
    let project = Scratch::with(&[("lib/ticket.rb", source)]);
    project.covered();
    let spec = project.read("spec/ticket_spec.rb");
    assert!(spec.contains("have_attributes(kind: :night)") && !spec.contains("region"), "{spec}");
}

#[test]
fn a_spec_requires_the_later_file_that_has_changed_its_code() {
    let text = "class Banner
  singleton_class.attr_reader :marks
  @marks = []

  def line(text) = text.empty? ? Banner.marks.join : \"#{Banner.marks.join}#{text}\"
end
";
    let stars = "require 'app/banner'\nBanner.marks << '*'\nmodule Stars\n  def self.count(all) = all ? 2 : 1\nend\n";
    let other = "module Tape\n  def self.size(long) = long ? 2 : 1\nend\n";
    let project =
        Scratch::with(&[("lib/app/banner.rb", text), ("lib/app/stars.rb", stars), ("lib/app/tape.rb", other)]);
    project.covered();
    let spec = project.read("spec/app/banner_spec.rb");
    assert!(spec.contains("require 'app/stars'") && !spec.contains("tape"), "{spec}");
    assert!(project.command("rspec", "spec/app/banner_spec.rb").output().unwrap().status.success());
}

#[test]
fn a_spec_requires_the_library_that_another_had_brought_in() {
    let project = Scratch::with(&[
        ("lib/app/feed.rb", "require 'atom'\nmodule Feed\n  def self.size(long) = long ? 2 : 1\nend\n"),
        ("lib/app/page.rb", "module Page\n  def self.title(text) = text.empty? ? Markup::BLANK : text\nend\n"),
        ("vendor/atom.rb", "require 'markup'\n"),
        ("vendor/markup.rb", "module Markup\n  BLANK = '-'\nend\n"),
        (".rspec", "-I vendor\n"),
    ]);
    project.covered();
    let spec = project.read("spec/app/page_spec.rb");
    assert!(spec.contains("require 'markup'") && !spec.contains("feed"), "{spec}");
}

#[test]
fn a_spec_with_which_ruby_dies_beside_another_is_not_written() {
    let native = "require 'fiddle'
module Native
  def self.touch(name)
    (@touched ||= {})[name] = true if RSpec.current_example
    Fiddle::Pointer.new(8).to_s if @touched&.size == 2
  end
end
";
    let source = |name: &str| {
        format!("module {name}\n  def self.size(long)\n    Native.touch(self)\n    long ? 2 : 1\n  end\nend\n")
    };
    let project = Scratch::with(&[
        ("lib/app/left.rb", &source("Left")),
        ("lib/app/right.rb", &source("Right")),
        ("vendor/native.rb", native),
        (".rspec", "--require spec_helper\n"),
        ("spec/spec_helper.rb", "require_relative '../vendor/native'\n"),
    ]);
    assert_holds(&project.run("generate").stderr, &["Ruby dies when it runs with the other specs", "lib/app/right.rb"]);
    assert_eq!(project.green(), 2);
}
