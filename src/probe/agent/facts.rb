# frozen_string_literal: true

require_relative 'inheritance'
require_relative 'surroundings'

module WhenwithAgent
  # What only a running Ruby knows of the classes: their real ancestors, methods and ready-made instances.
  class Facts
    STANDARD = %w[String Symbol Integer Float Array Hash Range Regexp Time Proc Method StringIO Class Object].freeze
    # Described where they are loaded. A value is one of these only if it is sent what no standard class answers.
    FURTHER = %w[URI::HTTPS Pathname File MatchData RuntimeError StringScanner Set Date].freeze

    # `tested` names the classes of other libraries that the code tests values for.
    def initialize(project, tested = [])
      @project = project
      @tested = tested
      @generated = Generated.new(project) unless IN_RAILS
      @inheritance = Inheritance.new(project) unless IN_RAILS
    end

    def to_h
      modules = (standard + @project.modules + @project.reopened).uniq(&:__id__)
      { version: RUBY_VERSION, classes: modules.filter_map { |mod| describe(mod) }, failures: @project.failures.values,
        steps: @project.order.steps, roots: @project.order.roots, libraries: @project.order.libraries,
        shadowed: @project.shadowed, **Surroundings.new(@project, @tested).to_h }
    end

    def describe(mod)
      name = Reflect.public_name(mod) or return
      { name: name, module: !(Class === mod), own: @project.module?(mod), hidden: hidden(mod),
        ancestors: Reflect.of_module(mod, :ancestors).filter_map { |ancestor| name_of(ancestor) },
        methods: Reflect.of_module(mod, :public_instance_methods).sort, **hints(mod),
        class_methods: (mod.singleton_class.public_instance_methods - Module.public_instance_methods).sort }
    end

    private

    # A class may have undefined or replaced whatever these ask, and the search can do without any of them.
    def hints(mod)
      %i[instances members parameters leading held generated from_gems].to_h do |hint|
        [hint, send(hint, mod)]
      rescue StandardError, ScriptError
        [hint, nil]
      end
    end

    def generated(mod)
      @generated&.of(mod)
    end

    def from_gems(mod)
      @inheritance&.of(mod)
    end

    # The project may have given one of the names to something else.
    def standard
      (IN_RAILS ? STANDARD : STANDARD + FURTHER).map { |name| Reflect.loaded(name) }.grep(Module)
    end

    def members(mod)
      record = Class === mod && (mod < Struct || (defined?(Data.define) && mod < Data))
      return unless record && mod.respond_to?(:members)

      [mod.members, !(mod < Struct) || Module.instance_method(:inspect).bind_call(mod) != mod.inspect]
    end

    def hidden(mod)
      names = Reflect.of_module(mod, :private_instance_methods) + Reflect.of_module(mod, :protected_instance_methods)
      mod.equal?(Object) ? names : names - Object.private_instance_methods
    end

    # Those of `initialize`, which a macro may have written, or another library. One may also require some in `new`.
    def parameters(mod)
      return [] unless Class === mod && @project.module?(mod)

      taken = Reflect.of_module(mod, :instance_method, :initialize).parameters
      maker = Reflect.of_module(mod.singleton_class, :instance_method, :new).parameters
      taken.assoc(:req) || !maker.assoc(:req) ? taken : maker
    rescue NameError
      taken.to_a
    end

    # The names of what a gem's `new` takes ahead of a rest, which is likely all that `initialize` gets.
    def leading(mod)
      return [] unless Class === mod && @project.module?(mod)

      maker = Reflect.of_module(mod.singleton_class, :instance_method, :new)
      is_of_gem = maker.source_location && !@project.own?(maker.source_location.first) && maker.parameters.assoc(:rest)
      is_of_gem ? maker.parameters.take_while { |kind, name| kind == :req && name }.map(&:last) : []
    end

    def held(mod)
      variables(mod).filter_map do |name, value|
        klass = Reflect.object(value, :class)
        reader = Route.reader(name)
        next unless (klass == Hash || @project.module?(klass)) && mod.singleton_class.public_method_defined?(reader)

        [reader, Reflect.public_name(klass)] if Reflect.public_name(klass) && !Reflect.object(value, :frozen?)
      end
    end

    def variables(mod)
      return [] unless @project.module?(mod)

      own = Reflect.object(mod, :instance_variables).map { |it| [it, Reflect.object(mod, :instance_variable_get, it)] }
      own + Reflect.of_module(mod, :class_variables, false).map { |it| [it, mod.class_variable_get(it)] }
    end

    def name_of(mod)
      Reflect.public_name(mod) || Reflect.of_module(mod, :name)
    end

    def instances(mod)
      return [] unless @project.module?(mod)

      Reflect.loaded_constants(mod).filter_map do |name, value|
        klass = Reflect.object(value, :class)
        [name, Reflect.public_name(klass)] if @project.module?(klass) && Reflect.public_name(klass)
      end
    end
  end
end
