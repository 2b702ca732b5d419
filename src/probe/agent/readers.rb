# frozen_string_literal: true

module WhenwithAgent
  # What can be seen of an object through its public methods.
  class Readers
    STATE = 1
    CONVERSION = 2
    QUERY = 3
    CONVERSIONS = %i[to_s to_a to_h].freeze
    LOOKUPS = %i[[] get key? include?].freeze
    MAX_READERS = 40
    STEPS = 10_000
    CONTENTS = { Exception: :message, StringIO: :string, Array: :to_a, Hash: :to_h }.freeze
    IGNORED = %i[hash inspect object_id dup clone freeze].freeze

    # `pure` holds "path:line" for each method that takes no argument and changes nothing.
    def initialize(project, pure)
      @project = project
      @pure = pure.to_h { |place| [place, true] }
      @known = {}.compare_by_identity
    end

    # Each is a name, a rank and a value.
    def read(object, ranks, depth)
      known = names(object)
      chosen = ranks.flat_map { |wanted| known.select { |_, rank| rank == wanted } }.first(MAX_READERS)
      tables = tables_of(object)
      chosen.filter_map { |name, rank| reading(object, name, tables, depth)&.then { |found| [name, rank, *found] } }
    end

    # The first of the usual ways to ask for a key that the object has, and its answer.
    def look_up(object, key)
      klass = Reflect.object(object, :class)
      reader = LOOKUPS.find do |name|
        klass.public_method_defined?(name) && @project.own?(klass.instance_method(name).source_location&.first)
      end
      (reader && aside { [[reader, values(1, object).describe(object.__send__(reader, key))]] }) || []
    end

    def values(depth, parent = nil)
      Values.new(depth.zero? ? 150 : 60) { |object, _| object.equal?(parent) ? nil : describe(object, depth) }
    end

    private

    # The description in a list of one, or nil if the reader cannot be used.
    def reading(object, name, tables, depth)
      aside do
        value = object.__send__(name)
        [values(depth + 1, object).describe(value)] unless refilled?(tables)
      end
    ensure
      refilled?(tables)
    end

    # A reader that fails, does not end or has an effect gives nil. The call is not to blame for it.
    def aside(&reader)
      Guards.aside { $__w.within(STEPS, &reader) }
    rescue Errors::Failure
      nil
    end

    def tables_of(object)
      variables = Reflect.object(object, :instance_variables)
      held = variables.map { |name| Reflect.object(object, :instance_variable_get, name) }
      held.filter_map { |table| [table, table.size] if Hash === table && table.default_proc.nil? }
    end

    # A reader may keep its answer in a hash that the object shares, where a spec would not find it. This takes it out.
    def refilled?(tables)
      grown = tables.select { |table, size| table.size > size }
      grown.each { |table, size| table.keys.drop(size).each { |key| table.delete(key) } }.any?
    end

    def describe(object, depth)
      klass = Reflect.object(object, :class)
      return if [$stdin, $stdout, $stderr].any? { |stream| stream.equal?(object) }
      return sequence(object) if Enumerator === object && depth.zero?
      return ['object', nil, []] unless Reflect.ordinary?(object)

      readings = depth > 1 ? [] : readings(object, depth)
      constant = @project.constant_for(object) if opaque?(readings)
      constant ? ['constant', constant] : ['object', Reflect.public_name(klass), readings]
    end

    def readings(object, depth)
      found = read(object, [STATE, CONVERSION], depth)
      depth.zero? && opaque?(found) ? read(object, [QUERY], depth) : found
    end

    def opaque?(readings)
      readings.all? { |*, value| Array === value && %w[? object].include?(value.first) }
    end

    def sequence(enumerator)
      aside { enumerator.first(6).then { |items| ['sequence', values(1).list(items.first(5)), items.size <= 5] } }
    end

    def names(object)
      klass = Module === object ? object.singleton_class : Reflect.object(object, :class)
      fixed, candidates = @known[klass] ||= [standard(object), candidates(klass)]
      state = Reflect.object(object, :instance_variables)
      own = candidates.filter_map do |name, variable, pure|
        next [name, STATE] if state.include?(variable)

        [name, CONVERSIONS.include?(name) ? CONVERSION : QUERY] if pure
      end
      (fixed + own).uniq(&:first).then { |found| found.empty? && text?(object) ? [[:to_s, CONVERSION]] : found }
    end

    # Whether some other library, or an object that it stands for, gives it a text.
    def text?(object)
      return Reflect.ordinary?(object) unless Kernel === object

      path, = Reflect.of_module(Reflect.object(object, :class), :instance_method, :to_s).source_location
      !(Module === object) && path && !path.start_with?(__dir__) && !@project.own?(path)
    end

    def standard(object)
      record = Struct === object || (defined?(Data.define) && Data === object)
      return object.members.map { |name| [name, STATE] } if record

      CONTENTS.filter_map { |kind, reader| [reader, STATE] if Object.const_get(kind) === object }
    end

    # An attribute reader has a place but no body, which is how it is told from a method that may change something.
    def candidates(klass)
      found = (Reflect.of_module(klass, :public_instance_methods) - IGNORED).filter_map do |name|
        method = Reflect.of_module(klass, :instance_method, name)
        path, line = method.source_location
        next unless @project.own?(path) && reader?(method, name, klass)

        pure = @pure["#{path}:#{line}"] || (method.arity.zero? && RubyVM::InstructionSequence.of(method).nil?)
        [[path, line, name], [name, :"@#{name.to_s.delete_suffix('?')}", true]] if pure
      end
      found.sort_by(&:first).map(&:last)
    end

    # What the project gives to every object says nothing of this one.
    def reader?(method, name, klass)
      is_universal = Object <= method.owner && !klass.equal?(Object)
      method.original_name == name && name.match?(/\A[a-z]\w*\??\z/) && !is_universal
    end
  end
end
