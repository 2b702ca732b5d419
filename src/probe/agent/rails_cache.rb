# frozen_string_literal: true

module WhenwithAgent
  # Shares records between programs. The same `create` gives the same rows and the same object while the tables and
  # the sequences that it used stand as they did, so the second time its statements are replayed, with no validation
  # or callback. Only SQLite repeats its ids.
  module RailsCache
    MOST = 3000
    Entry = Struct.new(:before, :after, :writes, :mould)

    # Stands between FactoryBot and each record that it creates, parents too.
    module Creating
      def run(strategy = @strategy, &block)
        return super if block || $__m != -1 || strategy.to_s != 'create'

        RailsCache.fetch([@name.to_s, @traits, @overrides]) { super(strategy) }
      end
    end

    class << self
      # Whatever else a program has done that a callback could notice.
      attr_writer :setting

      def install
        @entries = {}
        @prepared = {}
        @setting = 'proc { '
        FactoryBot::FactoryRunner.prepend(Creating) if defined?(FactoryBot) && RailsDatabase.sqlite?
      end

      # A statement belongs to its connection.
      def forget_statements
        @prepared.each_value(&:close).clear
      end

      def fetch(call, &creating)
        key = catch(:unshareable) { [*world, plain(call)] } or return yield
        entries = recent(key)
        entry = entries.find { |known| known.before.all? { |name, version| RailsJournal.versions[name] == version } }
        entry ? replay(entry) : keep(entries, &creating)
      end

      private

      # The call that has not been made for longest makes room.
      def recent(key)
        @entries.shift if @entries.size > MOST
        @entries[key] = @entries.delete(key) || []
      end

      def world
        [RailsJournal.variant, RailsRun.keeps_seeds == true, @setting]
      end

      def plain(value)
        case value
        when Array, Hash then value.map { |item| plain(item) }
        when ActiveRecord::Base then stored(value)
        when RailsModels::PLAIN, Date, Time then value
        else throw :unshareable
        end
      end

      def stored(record)
        throw :unshareable if record.new_record? || record.changed?

        [record.class, record.attributes_before_type_cast.values.map(&:to_s)]
      end

      def keep(entries, &creating)
        before = RailsJournal.versions.dup
        record, used, writes = RailsJournal.during(&creating)
        mould = RailsMould.of(record) if faithful?(writes)
        versions = [before, RailsJournal.versions].map { |all| used.to_h { |name| [name, all[name]] } }
        entries.unshift(Entry.new(*versions, writes, mould)) if mould
        record
      end

      def faithful?(writes)
        Guards.effects.empty? && Guards.notes.none?(/host|env/) && writes.map(&:first).none?(/\AROLLBACK/i)
      end

      def replay(entry)
        entry.writes.each { |sql, binds| (@prepared[sql] ||= RailsDatabase.driver.prepare(sql)).execute!(*binds) }
        RailsJournal.replayed(entry.after, entry.writes)
        entry.mould.cast
      end
    end
  end
end
