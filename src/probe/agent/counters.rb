# frozen_string_literal: true

module WhenwithAgent
  # The shared variables that number things, and that no spec could put back. They do no other example any harm, so
  # long as none counts on where they stand. The worlds disagree on that.
  class Counters
    # A prime, so that no remainder stays the same.
    STRIDE = 1009

    def initialize(names, accessors)
      @names = names.to_h { |name| [name.to_sym, true] }
      @accessors = accessors
    end

    def counter?(holder, name, value)
      @names[name] && Integer === value && !@accessors.own(holder, name)
    end

    def advance(slots)
      return if @names.empty?

      slots.reject { |slot| Hash === slot.holder || State.list?(slot.holder) }.each do |slot|
        slot.saved.each_slice(2) do |name, value|
          State.assign(slot.holder, name, value + STRIDE) if counter?(slot.holder, name, value)
        end
      end
    end
  end
end
