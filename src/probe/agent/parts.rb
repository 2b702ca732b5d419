# frozen_string_literal: true

module WhenwithAgent
  # The project's objects that a result is or holds, each with the readers that lead to it and its make-up.
  class Parts
    using State::Direct

    MAX_PARTS = 6
    MAX_VISITS = 120
    MAX_ITEMS = 12
    MAX_TEXT = 360

    # A result that may be worth reading back: short enough to stand in a spec, and more than a word.
    def self.text(result)
      return unless String === result && result.bytesize.between?(8, MAX_TEXT)

      text = String.new(result, encoding: Encoding::UTF_8)
      return ['string', text] if text.valid_encoding? && !text.match?(/[^[:print:][:space:]]/)

      ['bytes', text.bytes, 'BINARY'] if text.bytesize <= MAX_TEXT / 4
    end

    def initialize(project)
      @project = project
    end

    def of(result, with_traits)
      return made_class(result) if Class === result && !Reflect.of_module(result, :name)

      found = held([], result).select { |_, object| own?(object) }.uniq { |_, object| class_of(object) }
      found.first(MAX_PARTS).map do |path, object|
        [path, Reflect.public_name(class_of(object)), with_traits ? traits(object) : []]
      end
    end

    # The traits of an object of the project's, with how full each of its variables is.
    def state(object)
      return [] unless own?(object)

      traits(object) + variables(object).map { |name, value| "#{name} holds #{fullness(value)}" }
    end

    # The variables that hold a symbol, as the state of a machine does.
    def phase(object)
      return unless @project.module?(class_of(object)) && Object === object

      object.whenwith_variables.map { |name| object.whenwith_variable(name) }.grep(Symbol)
    end

    # The object of the project's that a block was run as, or was given.
    def audience(block_self, given)
      object = [block_self, given&.first].find { |candidate| own?(candidate) }
      { class: Reflect.public_name(class_of(object)), is_self: block_self.equal?(object) } unless nil.equal?(object)
    end

    private

    # A class with no name stands for each module that it is extended with, and its instances for each that they have.
    def made_class(klass)
      { [] => klass.singleton_class, ['new'] => klass }.flat_map do |path, holder|
        own = Reflect.of_module(holder, :ancestors).select { |mod| !(Class === mod) && @project.module?(mod) }
        own.filter_map { |mod| Reflect.public_name(mod) }.first(MAX_PARTS / 2).map { |name| [path, name, []] }
      end
    end

    def fullness(value)
      case value
      when String then [String.instance_method(:bytesize).bind_call(value), 1].min
      when Array, Hash then [value.count, 3].min
      when Integer then value.clamp(-1, 2)
      end
    end

    def class_of(object)
      Reflect.object(object, :class)
    end

    def own?(object)
      @project.module?(class_of(object)) && Reflect.public_name(class_of(object))
    end

    def held(path, object)
      return [[[*path, 'first'], object.first]] if Array === object && !own?(object)
      return [[path, object]] unless path.empty? && own?(object)

      readable = variables(object).select { |name, _| class_of(object).public_method_defined?(name) }
      [[path, object], *readable.flat_map { |name, value| held([name], value) }]
    end

    def variables(object)
      names = Reflect.object(object, :instance_variables)
      names.map { |name| [name[1..], Reflect.object(object, :instance_variable_get, name)] }
    end

    def variables_of_own(object)
      own?(object) ? variables(object) : []
    end

    # What code is apt to branch on, at any depth: classes, symbols, flags and keys, but no texts or numbers.
    def traits(object)
      pending = [['', object]]
      seen = {}.compare_by_identity
      found = []
      while found.size < MAX_VISITS && (name, value = pending.shift)
        found << "#{name} #{kind(value)}"
        pending.concat(members(name, value)) if !seen[value] && (seen[value] = true)
      end
      found.uniq
    end

    def kind(value)
      case value
      when Symbol, true, false then value.to_s.scrub
      else Reflect.public_name(class_of(value))
      end
    end

    def members(name, value)
      case value
      when Array then value.first(MAX_ITEMS).map { |item| [name, item] }
      when Hash then value.first(MAX_ITEMS).map { |key, item| [Symbol === key ? key.to_s.scrub : name, item] }
      else State.list?(value) ? members(name, value.to_a) : variables_of_own(value)
      end
    end
  end
end
