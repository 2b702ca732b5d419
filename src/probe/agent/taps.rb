# frozen_string_literal: true

module WhenwithAgent
  # The part of `Recorder` that hears the operands of comparisons and look-ups.
  module Taps
    # The left operand of a tap.
    def l(tap, value)
      @left[tap] = value if @operands
      value
    end

    # Its right operand.
    def r(tap, value)
      unheard { @operands.note(tap, @left[tap], value) } if @operands&.room?(tap, Operands::PER_TAP)
      value
    end

    # A value that is asked for its sign.
    def z(tap, value)
      r(tap, 0) if @operands && unheard { Numeric === l(tap, value) }
      value
    end

    # A value after `when`. The left operand is that of the `case`.
    def w(tap, subject, value)
      unheard { @operands.note(tap, @left[subject], value) } if @operands&.room?(tap, Operands::PER_WHEN)
      value
    end
  end
end
