# frozen_string_literal: true

require_relative 'inheritance'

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
        shadowed: @project.shadowed, **surroundings }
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
      %i[instances members parameters held generated from_gems].to_h do |hint|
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

    def surroundings
      { logger: defined?(::Logger) && true, constants: Object.constants, gems: gems, features: features,
        struct_methods: Struct.instance_methods, signatures: signatures }
    end

    # The project may have given one of the names to something else.
    def standard
      (IN_RAILS ? STANDARD : STANDARD + FURTHER).map { |name| Reflect.loaded(name) }.grep(Module)
    end

    # RSpec is left out, as the specs run on it.
    def gems
      rubys = RbConfig::CONFIG.values_at('rubylibdir', 'rubyarchdir') << __dir__ << '<'
      (Object.constants - %i[RSpec Gem Bundler]).select do |name|
        path = Object.const_source_location(name)&.first
        String === path && path.end_with?('.rb') && !path.start_with?(*rubys) && !@project.own?(path)
      end
    end

    def features
      return [] if IN_RAILS

      folders = ($LOAD_PATH.map { |folder| File.expand_path(folder) } - [__dir__]).tally
      found = $LOADED_FEATURES.select { |path| folders.key?(File.dirname(path)) && !@project.own?(path) }
      found.map { |path| File.basename(path, '.*') }
    end

    # What each cannot be built without, and what an error takes first. Ruby does not know the names where C defines it.
    def signatures
      @tested.each_with_object({}) do |path, found|
        next if IN_RAILS || !(Class === (klass = Reflect.loaded(path)))

        found[path] = signature(klass)
      rescue NameError
        next
      end
    end

    def signature(klass)
      taken = Reflect.of_module(klass, :instance_method, :initialize).parameters
      first = taken.first(klass <= Exception ? 1 : 0)
      (first | taken.select { |kind, _| %i[req keyreq].include?(kind) }).select { |_, name| name }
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
