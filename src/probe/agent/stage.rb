# frozen_string_literal: true

module WhenwithAgent
  # What `self` is in a program: the few things that RSpec would offer, without RSpec's cost.
  class Stage
    # Answers the listed methods of a class, and no other.
    class Double
      def initialize(klass, answers, messages)
        answers.each do |name, answer|
          raise NameError, "#{klass} has no #{name}" unless klass.method_defined?(name)

          define_singleton_method(name) { |*arguments| answer.tap { messages << [self, name, arguments] } }
        end
      end
    end

    class << self
      attr_accessor :stubbing
    end

    attr_reader :messages, :yields

    def reset
      @undo&.reverse_each { |step| quietly(&step) }
      @undo = []
      @messages = []
      @yields = []
    end

    def instance_double(klass, answers = {})
      Double.new(klass, answers, @messages)
    end

    def stub(target, name, &answer)
      messages = @messages
      stub = Module.new
      stub.define_method(name) { |*arguments| (messages << [target, name, arguments]) && answer.call }
      quietly { target.singleton_class.prepend(stub) }
      @undo << -> { stub.remove_method(name) }
    end

    def stub_const(name, value)
      swap = ->(new) { Object.send(:remove_const, name).tap { Object.const_set(name, new) } }
      original = quietly { swap.call(value) }
      @undo << -> { swap.call(original) }
    end

    def yielded(arguments)
      throw :whenwith_stop, 'steps' if @yields.size > 10_000
      @yields << arguments
      nil
    end

    private

    def quietly
      Stage.stubbing = true
      yield
    ensure
      Stage.stubbing = false
    end
  end
end

# Made at the top level, so that a program's constants resolve as they do in a spec.
WhenwithAgent::STAGE = WhenwithAgent::Stage.new
WhenwithAgent::SCOPE = WhenwithAgent::STAGE.instance_eval { binding }
