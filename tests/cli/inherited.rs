//! A class that only fills in the private hooks of a method that it inherits.

use crate::scratch::{Scratch, assert_holds};

const NOTIFIER: &str = "class Notifier
  def notify(user, message)
    return :skipped unless applies?(user)

    deliver(user, message)
    :sent
  end
end
";

const EMAIL_NOTIFIER: &str = "require_relative 'notifier'

class EmailNotifier < Notifier
  def initialize(mailer)
    @mailer = mailer
  end

  def channel = :email

  private

  def applies?(user)
    user.email && user.subscribed?
  end

  def deliver(user, message)
    @mailer.send_email(user.email, message)
  end
end
";

fn notifiers() -> Scratch {
    Scratch::with(&[("lib/notifier.rb", NOTIFIER), ("lib/email_notifier.rb", EMAIL_NOTIFIER)])
}

#[test]
fn its_own_spec_describes_the_method_with_the_happy_path_first() {
    let project = notifiers();
    project.covered();
    let spec = project.read("spec/email_notifier_spec.rb");
    assert_holds(&spec, &["describe '#notify'", "described_class.new(mailer)", "have_received(:send_email)"]);
    let contexts: Vec<&str> = spec.lines().filter_map(|line| line.trim().strip_prefix("context ")).collect();
    assert_eq!(
        contexts,
        [
            "'when user email is set and user is subscribed' do",
            "'when user email is not set' do",
            "'when user is not subscribed' do"
        ]
    );
    assert_holds(&project.done("explain EmailNotifier#notify"), &["when user is not subscribed", ".notify("]);
}

#[test]
fn a_class_that_only_fills_in_a_mixin_gets_a_spec() {
    let mixin = "module Exporter\n  def export(rows) = [header, *rows].compact\nend\n";
    let class = "require_relative 'exporter'

class Sheet
  include Exporter

  def initialize(title)
    @title = title
  end

  private

  def header
    @title.upcase if @title
  end
end
";
    let project = Scratch::with(&[("lib/exporter.rb", mixin), ("lib/sheet.rb", class)]);
    project.covered();
    assert_holds(&project.read("spec/sheet_spec.rb"), &["describe '#export'", "context 'when title is not set'"]);
}

#[test]
fn a_branch_asks_for_it_only_where_a_hook_has_changed() {
    let project = notifiers().committed();
    project.git("checkout -b topic");
    project.edit("lib/email_notifier.rb", ":email\n", ":mail\n");
    project.done("generate --branch");
    assert!(!project.read("spec/email_notifier_spec.rb").contains("#notify"));
    project.edit("lib/email_notifier.rb", "user.subscribed?", "user.confirmed?");
    project.done("generate --branch");
    assert_holds(&project.read("spec/email_notifier_spec.rb"), &["describe '#notify'", "when user is not confirmed"]);
}
