# frozen_string_literal: true

module WhenwithAgent
  # Which methods of an object can be called just to look at it.
  class ReaderList
    # How directly a reader shows what the object holds.
    module Ranks
      STATE = 1
      CONVERSION = 2
      QUERY = 3
    end
    include Ranks

    CONVERSIONS = %i[to_s to_a to_h].freeze
    CONTENTS = { Exception: :message, StringIO: :string, Array: :to_a, Hash: :to_h }.freeze
    REQUEST = %i[method path body].map { |name| [name, STATE] }.freeze
    RESPONSE = %i[code body].map { |name| [name, STATE] }.freeze
    IGNORED = %i[hash inspect object_id dup clone freeze].freeze

    # `pure` holds "path:line" for each method that takes no argument and changes nothing.
    def initialize(project, pure)
      @project = project
      @pure = pure.to_h { |place| [place, true] }
      @known = {}.compare_by_identity
    end

    # Each is a name and a rank.
    def of(object)
      klass = Module === object ? object.singleton_class : Reflect.object(object, :class)
      fixed, candidates = @known[klass] ||= [standard(object), candidates(klass)]
      state = Reflect.object(object, :instance_variables)
      own = candidates.filter_map do |name, variable, pure|
        next [name, STATE] if state.include?(variable)

        [name, CONVERSIONS.include?(name) ? CONVERSION : QUERY] if pure
      end
      (fixed + own).uniq(&:first).then { |found| found.empty? && text?(object) ? [[:to_s, CONVERSION]] : found }
    end

    private

    # Whether some other library, or an object that it stands for, gives it a text.
    def text?(object)
      return Reflect.ordinary?(object) unless Kernel === object

      path, = Reflect.of_module(Reflect.object(object, :class), :instance_method, :to_s).source_location
      !(Module === object) && path && !path.start_with?(__dir__) && !@project.own?(path)
    end

    def standard(object)
      return REQUEST if defined?(Net::HTTPGenericRequest) && Net::HTTPGenericRequest === object
      return RESPONSE if defined?(Net::HTTPResponse) && Net::HTTPResponse === object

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
