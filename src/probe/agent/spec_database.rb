# frozen_string_literal: true

require 'active_record'

# An SQLite database in memory. Only the examples that include its context see it, and each finds it empty.
module SpecDatabase
  SCHEMA = proc do
    :tables
  end

  def self.use
    original = ActiveRecord::Base.connection_handler
    ActiveRecord::Base.connection_handler = (@handler ||= original.class.new)
    transactions = connection
    transactions.begin_transaction(joinable: false)
    yield
  ensure
    transactions&.rollback_transaction
    ActiveRecord::Base.connection_handler = original
  end

  def self.connection
    return ActiveRecord::Base.connection if ActiveRecord::Base.connected?

    ActiveRecord::Base.establish_connection(adapter: 'sqlite3', database: ':memory:', reaping_frequency: 0)
    ActiveRecord::Migration.suppress_messages { ActiveRecord::Schema.define(&SCHEMA) }
    ActiveRecord::Base.connection
  end
end

RSpec.shared_context 'with a database' do
  around { |example| SpecDatabase.use { example.run } }

  # Before version 7, Active Support remembers a class by its name, and would hand out that of an earlier example.
  after { ActiveSupport::Dependencies::Reference.clear! if defined?(ActiveSupport::Dependencies::Reference) }
end
