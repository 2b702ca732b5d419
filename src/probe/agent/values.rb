# frozen_string_literal: true

module WhenwithAgent
  # A value's structure as plain data, read without `inspect`. `UNKNOWN` stands for what cannot be written.
  class Values
    UNKNOWN = ['?'].freeze
    MAX_ITEMS = 40
    MAX_TEXT = 2000

    # A kind of array or hash that does not equal a plain one with the same contents.
    def self.distinct?(value)
      return false unless (Array === value || Hash === value) && Reflect.rewritten?(value, :==)

      value != (Array === value ? Array.new(value) : {}.replace(value))
    rescue Errors::Failure
      true
    end

    # A result that shows little of what a method does.
    def self.blank?(value)
      case value
      when String, Array, Hash then value.empty?
      when Integer, Float then value.zero? && !IN_RAILS
      else ScratchDatabase.relation?(value) ? value.to_a.empty? : [nil, false].include?(value)
      end
    end

    def self.scalar?(value)
      String === value || Symbol === value || Numeric === value
    end

    # The block describes an object that has no literal. A text is told by way of the `folder` whose path it holds.
    def initialize(budget, folder: nil, &objects)
      @budget = budget
      @folder = folder
      @objects = objects
    end

    def describe(value)
      return UNKNOWN if (@budget -= 1).negative?

      case value
      when nil, true, false then value
      when Numeric then Literals.number(value) || compound(value)
      when String then string(value)
      when Symbol then symbol(value)
      when Regexp then ['regex', value.source, value.options & 7]
      when Module then Reflect.public_name(value)&.then { |name| ['constant', name] } || UNKNOWN
      else compound(value)
      end
    end

    def list(objects)
      objects.map { |object| describe(object) }
    end

    private

    def plain?(text)
      text.ascii_only? || (text.encoding == Encoding::UTF_8 && text.valid_encoding?)
    end

    def symbol(value)
      value.encoding == Encoding::US_ASCII || plain?(value.to_s) ? ['symbol', value] : UNKNOWN
    end

    def string(value)
      text = String.new(value)
      return ['long', text.size, string(text[0, 40])] if text.bytesize > MAX_TEXT
      return ['bytes', text.bytes, text.encoding.name] unless plain?(text)

      @folder&.around(text) || ['string', text]
    end

    def compound(value)
      return UNKNOWN if (@open ||= {}.compare_by_identity).key?(value)

      @open[value] = true
      described = literal(value) || @objects&.call(value, self) || UNKNOWN
      @open.delete(value)
      described
    end

    def literal(value)
      collection(value) || Literals.built(value, self) unless @objects && Values.distinct?(value)
    end

    def collection(value)
      case value
      when Array then value.size > MAX_ITEMS ? ['long', value.size, items(value.first(3))] : items(value)
      when Hash then value.size > MAX_ITEMS ? ['long', value.size, pairs(value, 3)] : pairs(value, MAX_ITEMS)
      when Range then ['range', describe(value.begin), describe(value.end), value.exclude_end?]
      end
    end

    def items(array)
      ['array', list(array)]
    end

    def pairs(hash, most)
      ['hash', Hash.instance_method(:to_a).bind_call(hash).first(most).map { |pair| list(pair) }]
    end
  end
end
