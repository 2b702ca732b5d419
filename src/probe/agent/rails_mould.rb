# frozen_string_literal: true

module WhenwithAgent
  # A record as it stood, from which copies are cast. A lambda that it holds runs on the copy.
  class RailsMould
    # Marshal writes a proc as its position in the mould that is being made. At any other time it still refuses.
    module Dumping
      def _dump(_depth)
        RailsMould.open ? RailsMould.open.take(self) : raise(TypeError, 'no _dump_data is defined for class Proc')
      end
    end

    # Gives it back.
    module Loading
      def _load(position)
        RailsMould.open.give(position.to_i)
      end
    end

    class << self
      attr_accessor :open

      def install
        Proc.include(Dumping).extend(Loading)
      end

      # Nil if the record cannot be copied.
      def of(record)
        new(record)
      rescue TypeError
        nil
      end
    end

    def initialize(record)
      @procs = []
      @record = record
      @bytes = opened { Marshal.dump(record) }
      @record = nil
    end

    def cast
      copy = @copy = []
      copy.push(opened { Marshal.load(@bytes) }).first # rubocop:disable Security/MarshalLoad -- the bytes are our own
    end

    def take(held)
      raise TypeError, 'it may change another object' unless held.lambda? && @record.equal?(receiver_of(held))

      ((@procs << held).size - 1).to_s
    end

    def give(position)
      copy = @copy
      held = @procs[position]
      ->(*arguments) { copy.first.instance_exec(*arguments, &held) }
    end

    private

    def receiver_of(held)
      held.binding.receiver
    rescue ArgumentError
      nil
    end

    def opened
      self.class.open = self
      yield
    ensure
      self.class.open = nil
    end
  end
end
