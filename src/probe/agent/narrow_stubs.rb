# frozen_string_literal: true

module WhenwithAgent
  # The part of `Stage` for stubs that answer only to some arguments, and leave the others to an earlier stub.
  module NarrowStubs
    ANYTHING = Object.new.freeze
    ANY_ARGS = Object.new.freeze

    def self.match?(wanted, given)
      return match?(wanted[0..-2], given.first(wanted.size - 1)) if ANY_ARGS.equal?(wanted.last)

      wanted.size == given.size && wanted.zip(given).all? { |one, other| ANYTHING.equal?(one) || one == other }
    end

    def anything
      ANYTHING
    end

    def any_args
      ANY_ARGS
    end

    def keep_original(target, name)
      @originals << [target.__id__, name]
    end

    # RSpec counts the calls that reach the original too, its own among them, so none of that method's are recorded.
    def stub_narrowly(target, message)
      name = message.name
      is_original = @originals.include?([target.__id__, name])
      raise NameError, "#{name} has no answer for other arguments" unless is_original || answered?(target, name)

      override(target, message, target.method(name), is_original ? [] : @messages)
    end

    private

    def answered?(target, name)
      Stage::Double === target && target.singleton_methods.include?(name) || stubs_of(target).method_defined?(name)
    end

    def override(target, message, usual, messages)
      name, answer, wanted = *message
      stubs = stubs_of(target)
      @undo << -> { stubs.remove_method(name) } unless stubs.method_defined?(name)
      stubs.define_method(name) do |*all, &block|
        next usual.call(*all, &block) unless NarrowStubs.match?(wanted, all)

        (messages << [target, name, all]) && answer.call(&block)
      end
      stubs.__send__(:ruby2_keywords, name)
    end
  end
end
