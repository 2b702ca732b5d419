# frozen_string_literal: true

module WhenwithAgent
  # The test database: a private copy for SQLite, and never one that another environment uses.
  module RailsDatabase
    class Refused < Exception; end

    # Every write is rolled back, so none need reach the disk.
    module Volatile
      private

      def configure_connection
        super
        ['journal_mode = MEMORY', 'synchronous = OFF', 'cache_spill = OFF', 'temp_store = MEMORY']
          .each { |setting| execute("PRAGMA #{setting}", 'SCHEMA') }
      end
    end

    # Sessions that run at once each open a copy of their own.
    module Opening
      def initialize(file, *rest, &block)
        super(RailsDatabase.in_channel(file), *rest, &block)
      end
      ruby2_keywords :initialize
    end

    class << self
      attr_writer :channel

      def copy_for(channels)
        return if channels == 1 || !@copies

        @copies.product((1...channels).to_a).each { |file, channel| copied(file, "#{file}.#{channel}") }
        SQLite3::Database.prepend(Opening)
      end

      def in_channel(file)
        @channel.to_i.positive? && @copies.include?(file.to_s) ? "#{file}.#{@channel}" : file
      end

      def redirect(config)
        all = config.database_configuration
        tests = test_databases(all)
        @test = tests.first&.configuration_hash
        private_copies = tests.to_h { |test| [test.name, private_copy(test)] }
        config.define_singleton_method(:database_configuration) { all.merge('test' => private_copies) }
      end

      def used?
        !@test.nil?
      end

      def sqlite?
        used? && @test[:adapter] == 'sqlite3'
      end

      # MySQL cannot roll back a write to a table of another engine.
      def require_transactions
        table = used? && RailsServer.new(@test).mysql? && connection.select_value(<<~SQL)
          SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND engine <> 'InnoDB'
        SQL
        raise Refused, "the table #{table} is not InnoDB, so no write to it can be undone" if table
      end

      def address
        RailsServer.new(@test).address if used? && !sqlite?
      end

      def connection
        ActiveRecord::Base.connection
      end

      # `raw_connection` would turn lazy transactions off.
      def driver
        connection.instance_variable_get(:@raw_connection) || connection.instance_variable_get(:@connection)
      end

      # A connection must not cross a fork.
      def disconnect
        ActiveRecord::Base.connection_handler.connection_pool_list.each(&:disconnect!) if used?
      end

      def models
        return [] unless used?

        named = ActiveRecord::Base.descendants.select { |model| Reflect.public_name(model) && !model.abstract_class? }
        named.select(&:table_exists?).sort_by(&:name)
      end

      def rolled_back
        return yield unless used?

        depth = connection.open_transactions
        begin
          connection.begin_transaction(joinable: false)
          connection.materialize_transactions
          yield
        ensure
          connection.rollback_transaction while connection.open_transactions > depth
        end
      end

      private

      def test_databases(all)
        require 'active_record/database_configurations'
        databases = ActiveRecord::DatabaseConfigurations.new(all).configurations
        tests, others = databases.partition { |database| database.env_name == 'test' }
        tests.each { |test| refuse_shared(test, others) }
      end

      def refuse_shared(test, others)
        twin = others.find { |other| other.env_name.match?(/dev|prod|stag/) && place(other) == place(test) }
        return if twin.nil? || test.database == ':memory:'

        raise Refused, "the test database #{test.database} is also the #{twin.env_name} database"
      end

      def place(database)
        found = database.configuration_hash
        found[:adapter] == 'sqlite3' ? [file_of(database)] : RailsServer.new(found).identity
      end

      def file_of(database)
        path = File.expand_path(database.database.to_s, ::Rails.root)
        File.exist?(path) ? File.realpath(path) : path
      end

      def private_copy(database)
        found = database.configuration_hash.transform_keys(&:to_s).merge('reaping_frequency' => 0)
        return found unless found['adapter'] == 'sqlite3' && found['database'] != ':memory:'

        ActiveSupport.on_load(:active_record_sqlite3adapter) { prepend Volatile }
        (@copies ||= []) << copied(file_of(database), File.join(Dir.tmpdir, "#{database.name}.sqlite3"))
        found.merge('database' => @copies.last)
      end

      def copied(original, copy)
        ['', '-wal'].each { |tail| IO.copy_stream(original + tail, copy + tail) if File.exist?(original + tail) }
        copy
      end
    end
  end
end
