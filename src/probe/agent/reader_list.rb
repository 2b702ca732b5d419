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
    MESSAGES = { 'Net::HTTPGenericRequest' => %i[method path body], 'Net::HTTPResponse' => %i[code body] }.freeze
    IGNORED = %i[hash inspect object_id dup clone freeze].freeze
    MOST_KNOWN_WITH_MODELS = 24

    # `pure` holds "path:line" for each method that takes no argument and changes nothing.
    def initialize(project, pure)
      @project = project
      @pure = pure.to_h { |place| [place, true] }
      @known = {}.compare_by_identity
    end

    # Each is a name and a rank.
    def of(object)
      klass = Module === object ? object.singleton_class : Reflect.object(object, :class)
      fixed, candidates = @known[klass] || learn(object, klass)
      state = Reflect.object(object, :instance_variables)
      own = candidates.filter_map do |name, variable, pure|
        next [name, STATE] if state.include?(variable)

        [name, CONVERSIONS.include?(name) ? CONVERSION : QUERY] if pure
      end
      (fixed + own).uniq(&:first).then { |found| found.empty? && text?(object) ? [[:to_s, CONVERSION]] : found }
    end

    private

    # A model that a program has defined is large, and no later program sees it.
    def learn(object, klass)
      @known.clear if @known.size >= MOST_KNOWN_WITH_MODELS && ScratchDatabase.host
      @known[klass] = [standard(object), candidates(klass)]
    end

    # Whether some other library, or an object that it stands for, gives it a text.
    def text?(object)
      return Reflect.ordinary?(object) unless Kernel === object

      path, = Reflect.of_module(Reflect.object(object, :class), :instance_method, :to_s).source_location
      !(Module === object) && path && !path.start_with?(__dir__) && !@project.own?(path)
    end

    def standard(object)
      members = members_of(object)
      return members.map { |name| [name, STATE] } if members
      return [[:to_h, STATE]] if State.open?(object)

      CONTENTS.filter_map { |kind, reader| [reader, STATE] if Object.const_get(kind) === object }
    end

    def members_of(object)
      return ScratchRows.columns(object.class).map { |it| it.name.to_sym } if ScratchDatabase.record?(object)
      return object.members if Struct === object || (defined?(Data.define) && Data === object)

      MESSAGES.find { |kind, _| Object.const_get(kind) === object }&.last if defined?(Net::HTTPResponse)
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
