# frozen_string_literal: true

module WhenwithAgent
  # What the project keeps in `Thread.current`. Other libraries keep their own there, and those are left alone.
  module Threads
    # Ruby's and RSpec's, which the project may name too.
    RESERVED = /\A__(rspec|recursive_key|inspect_key)/.freeze

    class << self
      # Adds a key that the project sets. One with a long number in it is an object's own, which no other example reads.
      def watch?(key)
        (@keys ||= {})[key.to_sym] = true if Way.key(key) && !key.match?(/\d{3}/)
        true
      end

      def snapshot
        @saved = Thread.current.keys.to_h { |key| [key, Thread.current[key]] }
      end

      # Puts all back, and gives a leak for each.
      def undo
        changed = Thread.current.keys.select { |key| @keys&.key?(key) && !@saved[key].equal?(Thread.current[key]) }
        changed.grep_v(RESERVED).filter_map { |key| undo_key(key) }
      end

      private

      # An empty collection is what the code would make again on first use.
      def undo_key(key)
        is_memo = @saved[key].nil? && [[], {}].any? { |empty| empty.eql?(Thread.current[key]) }
        Thread.current[key] = @saved[key]
        ['Thread.current', Way.key(key)] unless is_memo
      end
    end
  end
end
