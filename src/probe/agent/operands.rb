# frozen_string_literal: true

module WhenwithAgent
  # What the taps of one run were given: each tap, and what stood to its left and to its right.
  class Operands
    PER_TAP = 20
    PER_WHEN = 3
    # Past so many, each tap gives only its first, so that those which come last are heard too.
    MANY = 120
    MOST = 300
    ANY_OBJECT = Object.new.freeze

    attr_reader :list

    def initialize
      @list = []
      @taken = {}
    end

    def room?(tap, most)
      taken = @taken[tap]
      @list.size < MOST && (taken.nil? || taken.size < (@list.size < MANY ? most : 1))
    end

    # Each distinct pair is kept once. An object on the right cannot be written, so it is kept only for a table's keys.
    def note(tap, left, right)
      Hash === left ? @lookup = [left, right] : note_key(tap, left, right)
      seen = (@taken[tap] ||= [])
      key = identity(right)
      key = ANY_OBJECT if key.nil? && Hash === left
      return if key.nil? || seen.include?(pair = [identity(left), key])

      seen << pair
      @list << [tap, PortableValues.operand(left), PortableValues.operand(right)]
    end

    private

    # Where what a table gave is compared with another of its values, the key is as good as compared with that one's.
    def note_key(tap, found, wanted)
      table, key = @lookup
      return unless Values.scalar?(key) && Values.scalar?(wanted) && gives?(table, key, found)

      other, = table.find { |_, value| wanted.eql?(value) }
      entry = [tap, PortableValues.operand(key), PortableValues.operand(other)]
      @list << entry if Values.scalar?(other) && other != key && !@list.include?(entry)
    end

    # A subclass would run the project's code.
    def gives?(table, key, value)
      Reflect.object(table, :class) == Hash && table.fetch(key, nil).equal?(value)
    end

    def identity(value)
      case value
      when String then String.new(value)
      when Integer, Symbol, Float, Regexp, true, false then value
      when nil, Module, Range, Array then value.__id__
      end
    end
  end
end
