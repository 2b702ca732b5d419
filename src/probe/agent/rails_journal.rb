# frozen_string_literal: true

module WhenwithAgent
  # What one program has asked of the database and of the factories' sequences.
  module RailsJournal
    READ = /\A\s*(SELECT|PRAGMA|SAVEPOINT|RELEASE|BEGIN|SHOW|SET)/i.freeze

    # No rollback undoes these in MySQL, and the first two end the transaction anywhere.
    LASTING = /\A\s*(COMMIT|END|CREATE(?!\s+TEMP)|ALTER|DROP|TRUNCATE|RENAME|LOCK\s+TABLES)\b/i.freeze

    MOST_STATEMENTS = 2000

    # Sees each statement.
    module Statements
      private

      def log(sql, *details, **options, &block)
        RailsJournal.saw(sql, details[2])
        super
      end
    end

    # Counts afresh in each program, from a number that shows which sequence and which world it is.
    module Counting
      def next(scope = nil)
        return super unless Integer === (first = @value.peek)

        number = first + RailsJournal.count(self, !@proc.nil?)
        return number unless @proc

        RailsJournal.issue(scope ? scope.instance_exec(number, &@proc) : @proc.call(number))
      end
    end

    # The same for `SpecRecords`.
    module OwnCounting
      def next
        RailsJournal.issue(@format.call(1 + RailsJournal.count(self, true)))
      end
    end

    class << self
      # `versions` has a number for each table and each sequence, which changes whenever that does.
      attr_reader :variant, :writes, :statements, :versions
      # Is told of each write before it happens.
      attr_writer :listener

      def install
        @issued = {}
        @named = {}
        @positions = {}.compare_by_identity
        @tables = RailsDatabase.used? ? RailsDatabase.connection.tables : []
        start(0)
        RailsDatabase.connection.class.prepend(Statements) if RailsDatabase.used?
        FactoryBot::Sequence.prepend(Counting) if defined?(FactoryBot)
        SpecRecords::Sequence.prepend(OwnCounting) if RailsMaker.own?
      end

      def start(variant)
        @variant = variant
        @versions = Hash.new(0)
        @used = []
        @writes = []
        @listener = nil
        @statements = 0
        FactoryBot::Strategy::Stub.next_id = 1000 + (variant * 500_000) if defined?(FactoryBot)
      end

      # "Name 10" sorts before "Name 9", so in the second world a sequence of texts counts down.
      def count(sequence, is_text)
        @used << (position = @positions[sequence] ||= @positions.size)
        step = is_text && @variant == 1 ? -1 : 1
        ((@versions[position] += 1) * step) + 100 + (position * 4) + (@variant * 50_000)
      end

      def issue(value)
        @issued[value] = true if String === value
        value
      end

      # Whether a sequence has ever given this text.
      def issued?(value)
        String === value && @issued.key?(value)
      end

      def saw(sql, binds)
        Guards.block('kernel', :sql) if Guards.armed? && !RailsDatabase.sqlite? && sql.match?(LASTING)
        @statements += 1
        @used.concat(tables = tables_in(sql))
        return if sql.match?(READ)

        @listener&.call(sql)
        @writes << [sql, binds]
        tables.each { |table| @versions[table] = [@versions[table], sql, binds].hash }
      end

      # The block's result, the tables and sequences that it used, and its writes.
      def during
        used = @used.size
        writes = @writes.size
        [yield, @used.drop(used).uniq, @writes.drop(writes)]
      end

      def replayed(versions, writes)
        @used.concat(versions.keys)
        @versions.update(versions)
        @writes.concat(writes)
      end

      private

      def tables_in(sql)
        @named.clear if @named.size > MOST_STATEMENTS
        @named[sql] ||= sql.scan(/\w+/) & @tables
      end
    end
  end
end
