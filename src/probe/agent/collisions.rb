# frozen_string_literal: true

module WhenwithAgent
  # The part of `Recorder` that keeps a collision in a hash out of a search, as hashes differ in each process.
  module Collisions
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
