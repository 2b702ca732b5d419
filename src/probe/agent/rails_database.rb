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

    PORTS = { 'postgresql' => 5432, 'postgis' => 5432, 'mysql2' => 3306, 'trilogy' => 3306 }.freeze
    MYSQL_SOCKETS = %w[/run/mysqld/mysqld.sock /var/lib/mysql/mysql.sock /tmp/mysql.sock].freeze
    SOCKET_FOLDERS = %w[/var/run/postgresql /tmp].freeze
    LOCAL = [nil, '', 'localhost', '127.0.0.1', '::1'].freeze

    class << self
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

      def mysql?
        used? && PORTS[@test[:adapter]] == 3306
      end

      # MySQL cannot roll back a write to a table of another engine.
      def require_transactions
        table = mysql? && connection.select_value(<<~SQL)
          SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND engine <> 'InnoDB'
        SQL
        raise Refused, "the table #{table} is not InnoDB, so no write to it can be undone" if table
      end

      # `host:port`, or the path of a socket.
      def address
        return if !used? || sqlite?

        usual = PORTS[@test[:adapter]] or raise Refused, "the adapter #{@test[:adapter]} is not supported"
        port = @test[:port] || usual
        host = @test[:host].to_s
        return mysql_socket if mysql? && ['', 'localhost'].include?(host)

        host.empty? || host.start_with?('/') ? socket(host, port) : "#{host}:#{port}"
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

      def mysql_socket
        @test[:socket] || MYSQL_SOCKETS.find { |path| File.exist?(path) } || MYSQL_SOCKETS.first
      end

      def socket(folder, port)
        sockets = (folder.empty? ? SOCKET_FOLDERS : [folder]).map { |place| "#{place}/.s.PGSQL.#{port}" }
        sockets.find { |path| File.exist?(path) } || sockets.first
      end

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
        return [file_of(database)] if found[:adapter] == 'sqlite3'

        host = found[:host] unless LOCAL.include?(found[:host]) || found[:host].start_with?('/')
        [host, (found[:port] || PORTS[found[:adapter]]).to_i, found[:database]]
      end

      def file_of(database)
        path = File.expand_path(database.database.to_s, ::Rails.root)
        File.exist?(path) ? File.realpath(path) : path
      end

      def private_copy(database)
        found = database.configuration_hash.transform_keys(&:to_s).merge('reaping_frequency' => 0)
        return found unless found['adapter'] == 'sqlite3' && found['database'] != ':memory:'

        ActiveSupport.on_load(:active_record_sqlite3adapter) { prepend Volatile }
        found.merge('database' => copied(file_of(database), File.join(Dir.tmpdir, "#{database.name}.sqlite3")))
      end

      def copied(original, copy)
        ['', '-wal'].each { |tail| IO.copy_stream(original + tail, copy + tail) if File.exist?(original + tail) }
        copy
      end
    end
  end
end
