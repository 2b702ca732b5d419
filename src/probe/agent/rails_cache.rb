# frozen_string_literal: true

module WhenwithAgent
  # Shares records between programs. The same `create` after the same writes gives the same rows and the same object,
  # so the second time its statements are replayed, with no validation or callback. Only SQLite repeats its ids.
  module RailsCache
    MOST = 1500
    Entry = Struct.new(:writes, :record, :sequences)

    # Sees each statement.
    module Statements
      private

      def log(sql, *details, **options, &block)
        RailsCache.saw(sql, details[2])
        super
      end
    end

    # Stands between FactoryBot and each record that it creates, parents too.
    module Creating
      def run(strategy = @strategy, &block)
        return super if block || strategy.to_s != 'create'

        RailsCache.fetch([@name.to_s, @traits, @overrides]) { super(strategy) }
      end
    end

    # Counts from the start in each program, and from elsewhere in the second world.
    module Counting
      def next(scope = nil)
        return super unless Integer === (first = @value.peek)

        number = first + RailsCache.count(__id__)
        return number unless @proc

        scope ? scope.instance_exec(number, &@proc) : @proc.call(number)
      end
    end

    class << self
      attr_reader :writes, :statements

      def install
        @entries = {}
        start(0)
        RailsDatabase.connection.class.prepend(Statements) if RailsDatabase.used?
        return unless defined?(FactoryBot)

        FactoryBot::Sequence.prepend(Counting)
        FactoryBot::FactoryRunner.prepend(Creating) if RailsDatabase.sqlite?
      end

      def start(variant)
        @variant = variant
        @history = variant
        @writes = []
        @statements = 0
        @sequences = Hash.new(0)
        FactoryBot::Strategy::Stub.next_id = 1000 + (variant * 500_000) if defined?(FactoryBot)
      end

      def count(sequence)
        (@sequences[sequence] += 1) - 1 + (@variant * 116)
      end

      def saw(sql, binds)
        @statements += 1
        return if sql.match?(/\A\s*(SELECT|PRAGMA|SAVEPOINT|RELEASE|BEGIN|SHOW|SET)/i)

        @writes << [sql, binds]
        @history = [@history, sql, binds].hash
      end

      def fetch(call, &creating)
        key = catch(:unshareable) { [@history, @sequences.hash, plain(call)] } or return yield
        (entry = @entries[key]) ? replay(entry) : keep(key, &creating)
      end

      private

      def plain(value)
        case value
        when Array, Hash then value.map { |item| plain(item) }
        when ActiveRecord::Base then value.persisted? && !value.changed? ? [value.class, value.id] : throw(:unshareable)
        when RailsModels::PLAIN, Date, Time then value
        else throw :unshareable
        end
      end

      def keep(key)
        before = @writes.size
        record = yield
        writes = @writes.drop(before)
        is_faithful = $__m == -1 && Guards.effects.empty? && Guards.notes.none?(/host|env/) && writes.none? { |sql, _| sql.match?(/\AROLLBACK/i) }
        bytes = dumped(record) if is_faithful
        @entries.shift if @entries.size > MOST
        @entries[key] = Entry.new(writes, bytes, @sequences.dup) if bytes
        record
      end

      def dumped(record)
        Marshal.dump(record)
      rescue TypeError
        nil
      end

      def replay(entry)
        database = RailsDatabase.connection.instance_variable_get(:@raw_connection) || RailsDatabase.connection.instance_variable_get(:@connection)
        entry.writes.each do |sql, binds|
          database.execute(sql, binds || [])
          saw(sql, binds)
        end
        @sequences = entry.sequences.dup
        Marshal.load(entry.record) # rubocop:disable Security/MarshalLoad
      end
    end
  end
end
