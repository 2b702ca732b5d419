# frozen_string_literal: true

module WhenwithAgent
  # What instrumented code calls, as `$__w`. The names are short because every file is full of them.
  class Recorder
    MAX_OPERANDS_PER_TAP = 20
    MAX_OPERANDS_PER_WHEN = 3
    # Past so many, each tap gives only its first, so that those which come last are heard too.
    MANY_OPERANDS = 120
    MAX_OPERANDS = 300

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

    def start(steps, operands: false)
      @steps = @given = steps
      @operands = operands ? [] : nil
      @taken = {} if operands
      restart
    end

    def grant(steps)
      @steps += steps
      @given += steps
    end

    def charge(steps)
      @steps -= steps
    end

    def spent
      @given - @steps
    end

    # Forgets the outcomes so far, so that set-up does not count.
    def restart
      @hits = Hash.new(0)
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

    # The arguments of a method.
    def a(method, receiver, arguments)
      unheard { @carver.call(method, receiver, arguments) } unless @busy
    end

    # The left operand of a tap.
    def l(tap, value)
      @left[tap] = value if @operands
      value
    end

    # Its right operand.
    def r(tap, value)
      unheard { note(tap, @left[tap], value) } if @operands && room?(tap, MAX_OPERANDS_PER_TAP)
      value
    end

    # A value after `when`. The left operand is that of the `case`.
    def w(tap, subject, value)
      unheard { note(tap, @left[subject], value) } if @operands && room?(tap, MAX_OPERANDS_PER_WHEN)
      value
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

    # The project may have patched what the agent itself calls, such as `Module#===`.
    def unheard
      @busy = true
      yield
    ensure
      @busy = false
    end

    def room?(tap, most)
      taken = @taken[tap]
      return false if @busy || @operands.size >= MAX_OPERANDS

      taken.nil? || taken.size < (@operands.size < MANY_OPERANDS ? most : 1)
    end

    # Each distinct pair is kept once. Two objects teach nothing, as neither could be written.
    def note(tap, left, right)
      seen = (@taken[tap] ||= [])
      key = identity(right)
      return if key.nil? || seen.include?(pair = [identity(left), key])

      seen << pair
      @operands << [tap, Values.operand(left), Values.operand(right)]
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
