# frozen_string_literal: true

module WhenwithAgent
  # A database in memory, for code that uses Active Record outside a Rails application. Programs run on the very
  # support file that their specs get.
  module ScratchDatabase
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

      # Gives the facts, or why there is no database for code that could use one.
      def install(project)
        opening = ScratchOpening.new(project)
        Runner.attempt { Guards.tolerating { @facts = opening.facts } } if opening.named?
        return { scratch_fault: opening.fault } unless @facts

        @host = opening.host
        @models = opening.models
        Run.prepend(Running, ScratchRows)
        ActiveRecord::Timestamp.prepend(Stamping)
        { scratch: @facts }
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

      def fingerprint
        connection = ActiveRecord::Base.connection
        [connection, connection.open_transactions, ScratchRows.query('PRAGMA schema_version')]
      end
    end
  end
end
