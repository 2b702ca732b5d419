# frozen_string_literal: true

module WhenwithAgent
  class Stage
    # Answers the listed methods of a class, and no other.
    class Double
      # More than these come from a loop that waits for another answer.
      MAX_MESSAGES = 500
      # A stub also stands where sound code asks often, as for the time of each of its rows.
      MAX_STUB_MESSAGES = 5000

      # As RSpec's, it is no StandardError, so code that would rescue one fails here as it would in a spec.
      class Unexpected < Exception
        def initialize(double, name, block)
          super("undefined method #{name}")
          @double = double
          @name = name
          @block = block&.parameters&.size
        end

        def culprit
          label = STAGE.names.find { |_, object| @double.equal?(object) }&.first
          { receiver: [Values::UNKNOWN], missing: @name, double: label&.delete_prefix('stub_'), block: @block }
        end
      end

      # What a module's `connect` gives is an object of some class inside it.
      class Unfitting < NameError
        def initialize(mod, name)
          super("#{mod} has no #{name}")
          @mod = mod
          @missing = name
        end

        def culprit
          return {} if Class === @mod

          fitting = inside([@mod]).then { |near| near + inside(near) }.grep(Class).select { |it| fits?(it) }
          { lacking: Reflect.public_name(@mod), meant: Reflect.public_name(fitting.one? ? fitting.first : @mod) }
        end

        private

        def fits?(klass)
          klass.method_defined?(@missing, false) && Reflect.public_name(klass)
        end

        def inside(modules)
          modules.flat_map { |mod| Reflect.loaded_constants(mod).map(&:last).grep(Module) }.uniq
        end
      end

      def self.hear(messages, target, *message)
        most = Double === target ? MAX_MESSAGES : MAX_STUB_MESSAGES
        (messages << [target, *message]).size <= most || throw(:whenwith_stop, 'steps')
      end

      def initialize(klass, answers, messages)
        answers.each do |name, answer|
          raise Unfitting.new(klass, name) unless String === klass || klass.method_defined?(name)

          define_singleton_method(name) do |*arguments|
            Double.hear(messages, self, name, arguments)
            answer
          end
        end
      end

      def method_missing(name, *, &block)
        raise Unexpected.new(self, name, block)
      end

      def respond_to_missing?(*)
        false
      end
    end

    # What `receive` gives.
    Message = Struct.new(:name, :answer, :arguments) do
      def with(*arguments)
        Message.new(name, answer, arguments)
      end

      def and_call_original
        Message.new(name)
      end

      def and_return(*values)
        answering { |&block| answer.call(&block).then { values.size > 1 ? values.shift : values.first } }
      end

      def and_invoke(*answers)
        answering { (answers.size > 1 ? answers.shift : answers.first).call }
      end

      def and_raise(*error)
        STAGE.planted << error.first
        answering { raise(*error) }
      end

      # RSpec wants a block that takes just so many values.
      def and_yield(*values)
        fits = ->(block) { block && (block.parameters.size == values.size || block.parameters.assoc(:rest)) }
        answering { |&block| fits.call(block) ? block.call(*values) : raise(Guards::Blocked) }
      end

      private

      def answering(&answer)
        Message.new(name, answer, arguments)
      end
    end

    # What `allow` gives.
    Allowance = Struct.new(:target) do
      def to(message)
        return STAGE.stub_narrowly(target, message) if message.arguments

        message.answer ? STAGE.stub(target, message.name, &message.answer) : STAGE.keep_original(target, message.name)
      end
    end
  end
end
