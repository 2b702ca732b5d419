# frozen_string_literal: true

module WhenwithAgent
  # A database in memory, for code that uses Active Record outside a Rails application. Programs run on the very
  # support file that their specs get.
  module ScratchDatabase
    SUPPORT = 'spec/support/spec_database.rb'
    SCHEMA = 'db/schema.rb'
    LOADING = "ActiveRecord::Migration.suppress_messages { load File.expand_path('../../#{SCHEMA}', __dir__) }"
    HOSTS = %w[Article Book Entry Widget].freeze
    USE = /\bActiveRecord\b|:active_record\b/.freeze
    # What Active Record fills on first use.
    GENERATED = /::(Generated\w+Methods|ActiveRecord_\w+)\z/.freeze

    # Runs each program in a transaction. One that gets out of that has changed what no spec could put back.
    module Running
      def call(program)
        reply = nil
        is_intact = ScratchDatabase.intact_after? do |driver|
          reply = super(program)
          reply[:queried] = !driver.closed? && driver.transaction_active?
        end
        reply.tap { reply[:notes] |= ['defines'] unless is_intact }
      end
    end

    # Active Record reads the clock for each new row, whether or not its table has a column for that.
    module Stamping
      private

      def current_time_from_proper_timezone
        is_idle = caller_locations(1, 1).first.base_label == '_create_record' && all_timestamp_attributes_in_model.none?
        is_idle ? Guards.unarmed { super } : super
      end
    end

    class << self
      # The name of the model that a spec defines for a mixin to be mixed into, and the project's own models.
      attr_reader :host, :models

      # Gives the facts, or nil where there is no use for a database, or no way to have one.
      def install(project)
        return unless defined?(ActiveRecord::Base) && (sources = code_of(project)).values.any?(USE)

        require 'sqlite3'
        Runner.attempt { Guards.tolerating { @facts = open_for(project, sources) } }
        @facts&.tap { hook }
      rescue LoadError
        nil
      end

      # Runs the block in a transaction, and tells whether the connection and the tables are then as they were.
      def intact_after?
        SpecDatabase.use do
          before = fingerprint
          yield ScratchRows.driver
          ActiveRecord::Base.connected? && fingerprint == before
        end
      rescue ActiveRecord::ActiveRecordError, SQLite3::Exception
        false
      ensure
        ActiveSupport::Dependencies::Reference.clear! if defined?(ActiveSupport::Dependencies::Reference)
      end

      def record?(object)
        @facts && ActiveRecord::Base === object
      end

      def relation?(object)
        @facts && ActiveRecord::Relation === object
      end

      # Whether a change to the module of this name ends with the example, or is only Active Record's memo.
      def passing?(name)
        @facts && name && (name == @host || name.start_with?("#{@host}::") || GENERATED.match?(name))
      end

      private

      def hook
        Run.prepend(Running, ScratchRows)
        ActiveRecord::Timestamp.prepend(Stamping)
      end

      def code_of(project)
        project.paths.to_h { |path| [path, File.read(path).scrub.gsub(/^=begin.*?^=end|^\s*#[^\n]*/m, '')] }
      end

      def open_for(project, sources)
        @models = project.modules.select { |mod| Class === mod && mod < ActiveRecord::Base && !mod.abstract_class? }
        @host = HOSTS.find { |name| free?(name) } or return
        return described(project) if File.exist?(SUPPORT) && require(File.expand_path(SUPPORT))

        drafts(ScratchSchema.new(sources, @models, @host.tableize)).lazy.filter_map { |it| tried(project, it) }.first
      end

      def free?(name)
        !Object.const_defined?(name) && @models.none? { |model| model.table_name == name.tableize }
      end

      def drafts(schema)
        [*([[LOADING, *schema.host_lines]] if File.exist?(SCHEMA)), schema.lines].map do |lines|
          indented = lines.map { |line| line.empty? ? "\n" : "    #{line}\n" }.join
          File.read(File.join(__dir__, 'spec_database.rb')).sub("    :tables\n") { indented }
        end
      end

      def tried(project, support)
        Object.send(:remove_const, :SpecDatabase) if defined?(SpecDatabase)
        Suite.evaluate(support.sub(/^RSpec.*/m, ''), File.expand_path(SUPPORT))
        described(project).merge(support: support)
      rescue StandardError
        nil
      end

      def described(project)
        SpecDatabase.use { ScratchFacts.new(project, @host, @models.select!(&:table_exists?) || @models).to_h }
      ensure
        STAGE.reset
      end

      def fingerprint
        connection = ActiveRecord::Base.connection
        [connection, connection.open_transactions, ScratchRows.query('PRAGMA schema_version')]
      end
    end
  end
end
