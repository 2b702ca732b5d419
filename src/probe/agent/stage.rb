# frozen_string_literal: true

module WhenwithAgent
  # What `self` is in a program: the few things that RSpec would offer, without RSpec's cost.
  class Stage
    # Answers the listed methods of a class, and no other.
    class Double
      # As RSpec's, it is no StandardError, so code that would rescue one fails here as it would in a spec.
      class Unexpected < Exception
        attr_accessor :name
      end

      def initialize(klass, answers, messages)
        answers.each do |name, answer|
          raise NameError, "#{klass} has no #{name}" unless String === klass || klass.method_defined?(name)

          define_singleton_method(name) { |*arguments| answer.tap { messages << [self, name, arguments] } }
        end
      end

      def method_missing(name, *)
        raise(Unexpected.new("undefined method #{name}").tap { |error| error.name = name })
      end

      def respond_to_missing?(*)
        false
      end
    end

    # What `receive` gives.
    Message = Struct.new(:name, :answer) do
      def and_return(value)
        Message.new(name, proc { value })
      end

      def and_raise(*error)
        Message.new(name, proc { raise(*error) })
      end

      def and_yield(value)
        Message.new(name, proc { |&block| block.call(value) })
      end
    end

    # What `allow` gives.
    Allowance = Struct.new(:target) do
      def to(message)
        STAGE.stub(target, message.name, &message.answer)
      end
    end

    # Reading the clock or an answer, or making a collaborator, is not behaviour.
    UNRECORDED = %i[now today body success? exitstatus new gethostname home getlogin nprocessors tty? isatty].freeze

    class << self
      attr_accessor :stubbing
    end

    attr_reader :yields, :folder, :names, :block_self

    def reset
      @undo&.reverse_each { |step| quietly(&step) }
      @undo = []
      @messages = []
      @yields = []
      @names = {}
      @stubs = {}.compare_by_identity
      @folder = @block_self = nil
    end

    def begin_call
      @messages.clear
      @folder&.mark
    end

    def instance_double(klass, answers = {})
      Double.new(klass, answers, @messages)
    end

    def allow(target)
      Allowance.new(target)
    end

    def receive(name)
      Message.new(name, proc {})
    end

    # What a spec holds in a `let`, and so builds once.
    def named(name, object)
      @names["stub_#{name}"] ||= object
    end

    # Under a mutant, a run has its steps from those that the code itself took.
    def take_long
      $__w.grant(Run::LONG_STEPS) if $__m.negative?
    end

    def temporary_folder
      (@folder = Folder.new).path
    end

    def messages
      @messages.reject { |_, name, _| UNRECORDED.include?(name) }
    end

    def file_changes
      @folder ? @folder.changes : []
    end

    def stub(target, name, &answer)
      raise NameError, "there is no #{name} to stub" unless Double === target || target.respond_to?(name, true)

      messages = @messages
      stubs = stubs_of(target)
      raise NameError, "#{name} is stubbed twice" if stubs.method_defined?(name)

      @undo << -> { stubs.remove_method(name) }
      stubs.define_method(name) { |*arguments, &block| (messages << [target, name, arguments]) && answer.call(&block) }
    end

    def stub_const(name, value)
      swap = ->(new) { Object.send(:remove_const, name).tap { Object.const_set(name, new) } }
      original = quietly { swap.call(value) }
      @undo << -> { swap.call(original) }
    end

    def yielded(arguments, block_self)
      throw :whenwith_stop, 'steps' if @yields.size > 10_000
      @yields << arguments
      @block_self = block_self
      nil
    end

    private

    # A module cannot be taken off again, so a class keeps the one that it was given.
    def stubs_of(target)
      kept = Module === target || target.equal?($stdin) ? (@lasting ||= {}.compare_by_identity) : @stubs
      kept[target] ||= Module.new.tap { |stubs| quietly { target.singleton_class.prepend(stubs) } }
    end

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
