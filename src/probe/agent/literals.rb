# frozen_string_literal: true

module WhenwithAgent
  # Values of the standard library, as the call that builds an equal one.
  module Literals
    module_function

    def number(value)
      case value
      when Integer then value.bit_length < 63 ? value : big(value)
      when Float then ['float', value.to_s]
      when Rational then ['call', nil, 'Rational', [number(value.numerator), number(value.denominator)]]
      when Complex then ['call', nil, 'Complex', [number(value.real), number(value.imaginary)]]
      else decimal(value) if Reflect.public_name(Reflect.object(value, :class)) == 'BigDecimal'
      end
    end

    def big(value)
      value.bit_length < 200 ? ['integer', value.to_s] : Values::UNKNOWN
    end

    def decimal(value)
      return Values::UNKNOWN if value.nan? || value.exponent.abs > 60

      ['call', nil, 'BigDecimal', [['string', value.to_s('F').delete_suffix('.0')]]]
    end

    def built(value, values)
      Time === value && Time.instance_method(:year).bind_call(value) ? time(value) : by_class(value, values)
    rescue TypeError
      nil
    end

    def by_class(value, values)
      case (name = Reflect.public_name(Reflect.object(value, :class)))
      when 'Set' then ['call', name, '[]', values.list(value.to_a)] if value.size <= Values::MAX_ITEMS
      when 'Date' then ['call', name, 'new', [value.year, value.month, value.day]]
      when 'DateTime' then date_time(value)
      when 'Pathname' then ['call', name, 'new', values.list([value.to_s])]
      when 'Encoding' then ['constant', "Encoding::#{value.name.upcase.tr('-', '_')}"]
      when 'URI::HTTP', 'URI::HTTPS', 'URI::Generic' then ['call', nil, 'URI', values.list([value.to_s])]
      end
    end

    def date_time(value)
      digits = (0..9).find { |count| (value.sec_fraction * (10**count)).denominator == 1 }
      digits && ['call', 'DateTime', 'parse', [['string', value.iso8601(digits)]]]
    end

    # A float that was added to a time leaves a fraction of some thirty digits.
    def time(value)
      fraction = value.subsec
      is_float = fraction.denominator > 10**9 && fraction.to_f.to_r == fraction
      is_float ? ['sum', exact_time(value - fraction), number(fraction.to_f)] : exact_time(value)
    end

    def exact_time(value)
      parts = [value.year, value.month, value.day, value.hour, value.min]
      parts << (value.subsec.zero? ? value.sec : number(value.sec + value.subsec))
      return ['call', 'Time', 'new', [*parts, ['string', value.strftime('%:z')]]] unless value.zone

      parts.pop while parts.size > 3 && parts.last.equal?(0)
      ['call', 'Time', value.utc? ? 'utc' : 'local', parts]
    end
  end
end
