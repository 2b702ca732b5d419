# frozen_string_literal: true

module WhenwithAgent
  # What the taps of one run were given: each tap, and what stood to its left and to its right.
  class Operands
    PER_TAP = 20
    PER_WHEN = 3
    # Past so many, each tap gives only its first, so that those which come last are heard too.
    MANY = 120
    MOST = 300

    attr_reader :list

    def initialize
      @list = []
      @taken = {}
    end

    def room?(tap, most)
      taken = @taken[tap]
      @list.size < MOST && (taken.nil? || taken.size < (@list.size < MANY ? most : 1))
    end

    # Each distinct pair is kept once. Two objects teach nothing, as neither could be written.
    def note(tap, left, right)
      seen = (@taken[tap] ||= [])
      key = identity(right)
      return if key.nil? || seen.include?(pair = [identity(left), key])

      seen << pair
      @list << [tap, Values.operand(left), Values.operand(right)]
    end

    private

    def identity(value)
      case value
      when String then String.new(value)
      when Integer, Symbol, Float, Regexp, true, false then value
      when nil, Module, Range, Array then value.__id__
      end
    end
  end
end
