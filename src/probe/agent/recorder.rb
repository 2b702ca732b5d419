# frozen_string_literal: true

require_relative 'foreign_state'
require_relative 'hashing'
require_relative 'taps'

module WhenwithAgent
  # What instrumented code calls, as `$__w`. The names are short because every file is full of them.
  class Recorder
    include ForeignState
    include Hashing
    include Taps

    # Stands in for a left operand while a mutant swaps its operator.
    class Swapped < BasicObject
      def initialize(operand, operator)
        @operand = operand
        @operator = operator
      end

      %i[== != < <= > >= + - * /].each { |name| define_method(name) { |other| @operand.__send__(@operator, other) } }
    end

    attr_reader :hits, :operands
    attr_accessor :carver

    def initialize
      @left = []
      start(Float::INFINITY)
    end

    def start(steps, operands: false, searching: false)
      @hashed = ({}.compare_by_identity if searching)
      @steps = @given = steps
      @objects = GC.stat(:total_allocated_objects)
      @operands = (Operands.new if operands)
      restart
    end

    def grant(steps)
      @steps += steps
      @given += steps
    end

    def charge(steps)
      @steps -= steps
    end

    # A thread that outlives its program may have put back the steps of another.
    def spent
      (@given - @steps).then { |steps| steps.finite? && steps.positive? ? steps : 0 }
    end

    # The objects that were allocated, unless many of them are the agent's own, or the work is Rails'.
    def made
      GC.stat(:total_allocated_objects) - @objects unless @operands || IN_RAILS
    end

    # Forgets the outcomes so far, so that set-up does not count.
    def restart
      @hits = Hash.new(0)
      @hashed&.clear
    end

    # Gives the block steps of its own, and nil if they run out. One that ends is charged for what it took.
    def within(steps)
      before = @steps
      @steps = given = [steps, before].min
      catch(:whenwith_stop) { return yield.tap { before -= given - @steps } }
      before -= given / 4
      nil
    ensure
      @steps = before
    end

    # A condition.
    def c(key, value)
      @hits[value ? key : key + 2] += 1
      throw :whenwith_stop, 'steps' if (@steps -= 1).negative?
      value
    end

    # The receiver of `&.`.
    def n(key, value)
      @hits[nil.equal?(value) ? key + 2 : key] += 1
      value
    end

    # An arm, or a block.
    def h(key)
      @hits[key] += 1
      throw :whenwith_stop, 'steps' if (@steps -= 1).negative?
    end

    # The entry of a method.
    def e(key)
      throw :whenwith_stop, 'steps' if (@steps -= 1).negative?
      (@hits[key] += 1) == 1 ? 0 : 1
    end

    # The arguments of a method. One that has no body returns what this does.
    def a(method, receiver, arguments)
      unheard { @carver.call(method, receiver, arguments) }
      nil
    end

    # The left operand of an operator that a mutant swaps.
    def o(mutant, operator, value)
      $__m == mutant ? Swapped.new(value, operator) : value
    end

    # The left side of `&&` or `||`. Under the mutant, the right side runs just when it would not have.
    def s(mutant, value)
      return value unless $__m == mutant

      @side = value
      value ? false : true
    end

    # The whole of `&&` or `||`.
    def j(mutant, conjunction, value)
      $__m == mutant && !@side == !conjunction ? @side : value
    end

    private

    def searching?
      !@hashed.nil?
    end

    # The project may have patched what the agent itself calls, such as `Module#===`.
    def unheard
      return if @busy

      begin
        @busy = true
        yield
      ensure
        @busy = false
      end
    end
  end
end
