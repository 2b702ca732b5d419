# frozen_string_literal: true

module WhenwithAgent
  # Keeps the arguments of inner calls. An object is kept as the call of `new` that made it.
  class Carver
    MAX_CALLS = 40
    MAX_PER_METHOD = 6

    attr_reader :calls

    # `constructors` has the ids of the `initialize` methods. `wanted` counts the calls kept in this session.
    def initialize(constructors, wanted)
      @wanted = wanted
      @constructors = constructors
      @made = {}.compare_by_identity
      @seen = Hash.new(0)
      @calls = []
    end

    def call(method, receiver, arguments)
      wanted = @calls.size < MAX_CALLS && (@seen[method] += 1) <= 1 && @wanted[method] < MAX_PER_METHOD
      if @constructors[method] && !@made.key?(receiver) && @made.size < 300
        @made[receiver] = ['new', Reflect.public_name(Reflect.object(receiver, :class)), method, describe(arguments)]
      end
      return unless wanted

      @wanted[method] += 1
      @calls << [method, describe([receiver]).first, describe(arguments)]
    end

    private

    def describe(objects)
      PortableValues.new(40) { |object, _| @made[object] }.list(objects)
    end
  end
end
