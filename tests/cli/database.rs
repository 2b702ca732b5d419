//! Code that uses Active Record outside a Rails application.

use crate::scratch::{Scratch, assert_holds};

const SUPPORT: &str = "spec/support/spec_database.rb";

const RANKED: &str = "module Ranked
  def ranked(rank_column: :rank)
    class_attribute :ranking, default: rank_column
    before_create { self[ranking] = self.class.count + 1 }
    include Moves
  end

  module Moves
    def promote
      above = self.class.find_by(ranking => self[ranking] - 1)
      return :first unless above

      above.increment!(ranking)
      decrement!(ranking)
      :moved
    end
  end
end

ActiveSupport.on_load(:active_record) { extend Ranked }
";

const LIBRARY: &str = "require 'active_record'

class Shelf < ActiveRecord::Base
  has_many :novels
  validates :label, presence: true

  def self.labelled(label) = where(label: label)
  def state = novels.any? ? :in_use : :free
end

class Novel < ActiveRecord::Base
  belongs_to :shelf
  validates :title, presence: true
end
";

#[test]
fn a_plugin_is_called_on_a_model_that_declares_its_macro_and_has_its_column() {
    let project = Scratch::with(&[("lib/ranked.rb", RANKED)]);
    project.covered();
    assert_holds(&project.read(SUPPORT), &["create_table :articles do |t| t.string :name t.integer :rank end"]);
    assert_holds(
        &project.read("spec/ranked_spec.rb"),
        &[
            "require 'support/spec_database'",
            "include_context 'with a database'",
            "stub_const('Article', Class.new(ActiveRecord::Base))",
            "let(:article) { Article.create!(name: 'widget') }",
            "expect(Article.pluck(:rank)).to eq([2, 1])",
            "an article is then created",
        ],
    );
    assert!(!project.read("spec/ranked_spec.rb").contains("Time"));
}

#[test]
fn models_get_their_tables_from_migrations_and_rows_that_their_queries_find() {
    let migration = "create_table :novels do |t|\n  t.string :title, null: false\n  t.references :shelf\n  \
        t.integer :copies, default: 1\n  t.text :blurb\nend\nremove_column :novels, :blurb\n";
    let own = "RSpec.describe 'a suite of our own' do\n  it 'has no connection' do\n    \
        expect(ActiveRecord::Base).not_to be_connected\n  end\nend\n";
    let project = Scratch::with(&[("lib/library.rb", LIBRARY), ("db/migrate/1_create_novels.rb", migration)]);
    project.covered();
    assert_holds(
        &project.read(SUPPORT),
        &[
            "create_table :shelves do |t| t.string :label end",
            "create_table :novels do |t| t.string :title, null: false t.integer :shelf_id t.integer :copies, default: 1 end",
        ],
    );
    assert_holds(&project.read("spec/library_spec.rb"), &["returns a relation that finds one row", "shelf: shelf"]);

    project.write("spec/own_spec.rb", own);
    assert!(project.green() > 1);
}

#[test]
fn a_schema_is_loaded_as_it_is_and_an_edited_support_file_stays() {
    let schema = "ActiveRecord::Schema.define do\n  create_table(:shelves) { |t| t.string :label }\n  \
        create_table(:novels) { |t| t.string(:title) && t.integer(:shelf_id) }\nend\n";
    let project = Scratch::with(&[("lib/library.rb", LIBRARY), ("db/schema.rb", schema)]);
    project.done("generate --only Shelf.labelled");
    assert_holds(&project.read(SUPPORT), &["load File.expand_path('../../db/schema.rb', __dir__)"]);

    project.edit(SUPPORT, "t.string :name", "t.string :heading");
    let edited = project.read(SUPPORT);
    project.covered();
    assert_eq!(project.read(SUPPORT), edited);

    project.edit(SUPPORT, "t.string :heading", "t.strong :heading");
    project.edit("lib/library.rb", ":free", ":empty");
    let said = project.run("generate --only Shelf.labelled").stderr;
    assert_holds(&said, &["Active Record gets no database", "strong", SUPPORT, "delete it to get a new one"]);
}

#[test]
fn models_that_a_suite_connects_by_itself_never_see_another_database() {
    let helper =
        "require 'library'\nActiveRecord::Base.establish_connection(adapter: 'sqlite3', database: ':memory:')\n";
    let project = Scratch::with(&[("lib/library.rb", LIBRARY), ("spec/spec_helper.rb", helper)]);
    project.run("generate");
    assert!(project.path(".whenwith.lock").exists() && !project.path(SUPPORT).exists());
}

#[test]
fn no_example_expects_an_error_of_the_database_or_changes_its_tables() {
    let source = "require 'active_record'

class Ticket < ActiveRecord::Base
  validates :code, presence: true

  def self.urgent = where('urgency > 3').count
  def self.widen = connection.add_column(:tickets, :note, :string) || :widened
  def self.total = count
end
";
    let project = Scratch::with(&[("lib/ticket.rb", source)]);
    project.done("generate");
    let spec = project.read("spec/ticket_spec.rb");
    assert!(project.green() > 0 && spec.contains(".total") && !spec.contains("StatementInvalid"), "{spec}");
    assert!(!spec.contains(":widened") || spec.contains("receive(:connection)"), "{spec}");
}

#[test]
fn a_macro_in_a_block_that_waits_for_active_record_gives_its_model_a_parent_and_a_child() {
    let source = "module Nesting
  def kind
    return :inner if parent

    children.any? ? :root : :alone
  end
end

ActiveSupport.on_load(:active_record) do
  class ActiveRecord::Base
    def self.nested(foreign_key: :parent_id)
      belongs_to :parent, class_name: name, foreign_key: foreign_key
      has_many :children, class_name: name, foreign_key: foreign_key
      include Nesting
    end
  end
end
";
    let project = Scratch::with(&[("lib/nesting.rb", source)]);
    project.covered();
    assert_holds(&project.read("spec/nesting_spec.rb"), &["Article.nested", "parent_id: article.id"]);
}

#[test]
fn a_spec_that_needs_no_database_is_checked_without_what_that_loads() {
    let labels = "module Labels
  def self.of(count) = count > 1 ? :several : :single
end

ActiveModel::Name.include(Labels)
";
    let project = Scratch::with(&[("lib/library.rb", LIBRARY), ("lib/tools/labels.rb", labels)]);
    project.run("generate");
    assert!(project.green() > 0);
    for path in project.files("spec").into_keys().filter(|path| path.ends_with("_spec.rb")) {
        assert!(project.command("rspec", &format!("spec/{path}")).output().unwrap().status.success(), "{path}");
    }
}
