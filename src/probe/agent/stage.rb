# frozen_string_literal: true

module WhenwithAgent
  # What `self` is in a program: the few things that RSpec would offer, without RSpec's cost.
  class Stage
    include Assignments::Staging
    include Folder::Staging
    include Hearing
    include NarrowStubs

    class << self
      attr_accessor :stubbing
    end

    attr_reader :yields, :block_self
    # The errors that the program itself has made to be raised.
    attr_reader :planted

    def reset
      @undo&.reverse_each { |step| quietly(&step) }
      @folder&.give_back
      @undo = []
      forget_messages
      @yields = []
      @planted = []
      @originals = []
      @stubs = {}.compare_by_identity
      @folder = @block_self = nil
    end

    def stubbed?
      !@undo.empty?
    end

    def instance_double(klass, answers = {})
      Double.new(klass, answers, @messages)
    end
    alias class_double instance_double

    def allow(target)
      Allowance.new(target)
    end

    def receive(name, &answer)
      Message.new(name, answer || proc {})
    end

    # Under a mutant, a run has its steps from those that the code itself took.
    def take_long
      $__w.grant(Run::LONG_STEPS) if $__m.negative?
    end

    def take_little
      $__w.grant(Run::FEW_STEPS - Run::STEPS)
    end

    def stub(target, name, &answer)
      raise NameError, "there is no #{name} to stub" unless Double === target || target.respond_to?(name, true)

      messages = @messages
      stubs = stubs_of(target)
      raise NameError, "#{name} is stubbed twice" if stubs.method_defined?(name)

      @undo << -> { stubs.remove_method(name) }
      stubs.define_method(name) { |*all, &block| Double.hear(messages, target, name, all) && answer.call(*all, &block) }
    end

    # Any of its methods, or this one.
    def stubs?(target, name = nil)
      stubs = @lasting&.[](target) || @stubs&.[](target) or return false
      name ? stubs.method_defined?(name) : stubs.instance_methods.any?
    end

    def stub_const(path, value)
      *outer, name = path.split('::')
      holder = outer.reduce(Object) do |scope, part|
        scope.const_defined?(part, false) ? scope.const_get(part, false) : set_const(scope, part, Module.new)
      end
      set_const(holder, name, value)
    end

    def system(command)
      @undo << -> { LastStatus.forget }
      quietly { LastStatus.after([command]) }
    end

    def hide_const(path)
      *outer, name = path.split('::')
      holder = outer.reduce(Object, :const_get)
      original = quietly { holder.const_get(name, false) }
      quietly { holder.send(:remove_const, name) }
      @undo << -> { holder.const_set(name, original) }
    end

    def yielded(arguments, block_self)
      throw :whenwith_stop, 'steps' if @yields.size > 10_000
      @yields << arguments
      @block_self = block_self
      nil
    end

    private

    def raise(*)
      super
    rescue StandardError => e
      @planted << e
      super(e)
    end

    def set_const(holder, name, value)
      originals = holder.const_defined?(name, false) ? [quietly { holder.send(:remove_const, name) }] : []
      @undo << -> { [holder.send(:remove_const, name), originals.each { |old| holder.const_set(name, old) }] }
      quietly { holder.const_set(name, value) }
    end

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
