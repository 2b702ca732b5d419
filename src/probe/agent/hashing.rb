# frozen_string_literal: true

module WhenwithAgent
  # The part of `Recorder` that keeps out of a spec what depends on a hash, as hashes differ in each process.
  module Hashing
    SEEDED = [String, Symbol, Integer, Float, Array, Hash].freeze
    BITS = (1 << 59) - 1
    # With this bit a hash has one digit more.
    TURNED = BITS | (1 << 61)

    # Stands in for a value whose hash is asked for.
    class Seeded
      attr_reader :hash

      def initialize(value, turned)
        @hash = (value.hash & BITS) ^ turned
      end
    end

    # A search's hashes have no sign, and every bit turned in the second world. What is kept in their order is then
    # reversed there, however the code takes them apart.
    def turn_hashes(is_turned)
      @turned = is_turned ? TURNED : 0
    end

    # The receiver of `hash`.
    def y(value)
      @turned && SEEDED.include?(Reflect.object(value, :class)) ? Seeded.new(value, @turned) : value
    end

    # The entry of `hash`.
    def k(receiver)
      @hashed&.store(receiver, true)
    end

    # The entry of `eql?`. True if Ruby asks only because two hashes collide.
    def q(receiver, other)
      @hashed&.key?(receiver) && unheard { unrecorded { receiver.hash != other.hash } }
    rescue StandardError
      false
    end

    private

    def unrecorded
      before = [@hits, @steps]
      @hits = Hash.new(0)
      yield
    ensure
      @hits, @steps = before
    end
  end
end
