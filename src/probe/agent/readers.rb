# frozen_string_literal: true

module WhenwithAgent
  # What can be seen of an object through its public methods.
  class Readers
    include ReaderList::Ranks

    LOOKUPS = %i[[] get key? include?].freeze
    MAX_READERS = 40
    STEPS = 10_000

    def initialize(project, pure)
      @project = project
      @constants = Reflect.objects_in_constants(project.modules)
      @list = ReaderList.new(project, pure)
    end

    # Each is a name, a rank and a value.
    def read(object, ranks, depth)
      known = @list.of(object)
      chosen = ranks.flat_map { |wanted| known.select { |_, rank| rank == wanted } }.first(MAX_READERS)
      traces = ReaderTraces.new(object)
      chosen.filter_map { |name, rank| reading(object, name, traces, depth)&.then { |found| [name, rank, *found] } }
    end

    # The first of the usual ways to ask for a key that the object has, and its answer.
    def look_up(object, key)
      klass = Reflect.object(object, :class)
      reader = LOOKUPS.find do |name|
        klass.public_method_defined?(name) && @project.own?(klass.instance_method(name).source_location&.first)
      end
      (reader && aside { [[reader, values(1, object).describe(object.__send__(reader, key))]] }) || []
    end

    # The answer in a list of one, or an empty list.
    def ask(object, *message)
      aside { [values(1, object).describe(object.public_send(*message))] } || []
    end

    # A class or a module with no constant.
    def made(mod)
      answers = (Class === mod ? %i[name superclass] : %i[name instance_methods]).map { |it| [it, *ask(mod, it)] }
      answers.select! { |_, value| lasting?(value) }
      own = answers.map { |name, value| [name, STATE, value] }
      ['object', Reflect.public_name(Reflect.object(mod, :class)), own + read(mod, [STATE], 0)]
    end

    def values(depth, parent = nil)
      Values.new(depth.zero? ? 150 : 60, folder: STAGE.folder) do |object, _|
        STAGE.reference(object) || describe(object, depth) unless object.equal?(parent)
      end
    end

    private

    # Ruby lists methods in no fixed order, and each version has its own name for a class inside one that has none.
    def lasting?(value)
      kind, content = value
      kind == 'constant' || (kind == 'array' && content.one?) || (kind == 'string' && !content.start_with?('#'))
    end

    # The description in a list of one, or nil if the reader cannot be used.
    def reading(object, name, traces, depth)
      aside do
        value = object.__send__(name)
        [values(depth + 1, object).describe(value)] unless traces.remove?
      end
    ensure
      traces.remove?
    end

    # A reader that fails, does not end or has an effect gives nil. The call is not to blame for it.
    def aside(&reader)
      Guards.aside { $__w.within(STEPS, &reader) }
    rescue Errors::Failure
      nil
    end

    def describe(object, depth)
      klass = Reflect.object(object, :class)
      return if [$stdin, $stdout, $stderr].any? { |stream| stream.equal?(object) }
      return sequence(object) if Enumerator === object && depth.zero?
      return found_by(object, depth) if ScratchDatabase.relation?(object)
      return ['object', nil, []] unless Reflect.ordinary?(object)

      readings = depth > 1 ? [] : readings(object, depth)
      constant = @constants[object] if opaque?(readings)
      constant ? ['constant', constant] : ['object', Reflect.public_name(klass), readings]
    end

    def readings(object, depth)
      found = read(object, [STATE, CONVERSION], depth)
      depth.zero? && opaque?(found) ? read(object, [QUERY], depth) : found
    end

    def opaque?(readings)
      readings.all? { |*, value| Array === value && %w[? object].include?(value.first) }
    end

    # Its class has no name that a spec could use.
    def found_by(relation, depth)
      aside { ['object', nil, [[:records, STATE, values(depth).describe(relation.to_a)]]] }
    end

    def sequence(enumerator)
      aside { enumerator.first(6).then { |items| ['sequence', values(1).list(items.first(5)), items.size <= 5] } }
    end
  end
end
