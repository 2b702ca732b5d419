# frozen_string_literal: true

require_relative 'gem_trial'
require_relative 'loading'

module WhenwithAgent
  # The user's project: its files, loaded as RSpec would load them, and the modules that they define.
  class Project
    include Loading

    HEADER = /\A\s*(#|require\b|\z)/.freeze

    attr_reader :root, :modules, :reopened, :failures, :order

    def initialize(settings)
      @settings = settings
      @root = settings[:root]
      @ids = settings[:files].each_with_index.to_h { |(path), id| [File.join(@root, path), id] }
      @failures = {}
      @order = LoadOrder.new(settings)
      @modules = []
      @reopened = []
      @known = {}.compare_by_identity
    end

    def id_of(path)
      @ids[path]
    end

    def paths
      @ids.keys
    end

    def own?(path)
      @ids.key?(path)
    end

    def module?(mod)
      @known.key?(mod)
    end

    # Each with its name and its value.
    def private_constants(mod)
      @private_constants ||= @settings[:state][:private_constants].map { |it| it.rpartition('::') }.group_by(&:first)
      names = @private_constants.fetch(Reflect.of_module(mod, :name), []).map { |*, name| name.to_sym }
      Reflect.loaded_constants(mod, names)
    end

    # Makes Ruby compile the instrumented text whenever it loads one of the project's files.
    # A call that loads a file which was refused would change the code under every later example.
    def instrument(folder)
      ids = @ids
      refused = method(:refused?)
      RubyVM::InstructionSequence.define_singleton_method(:load_iseq) do |path|
        Guards.note('defines') if refused.call(id = ids[path])
        id && compile(Guards.unarmed { File.binread("#{folder}/#{id}.rb") }.force_encoding(Encoding::UTF_8), path, path)
      rescue SyntaxError
        nil
      end
    end

    def load_helper
      $LOAD_PATH.unshift(*@settings[:load_path].map { |folder| File.join(@root, folder) })
      # As under `rspec`, a project that has its own copy of these runs on that.
      %w[rspec/expectations rspec/mocks].each { |feature| require feature }
      GC.enable
      RSpec::Core::ConfigurationOptions.new([]).configure(Suite.strict_configuration)
      @settings[:requires].each { |feature| require feature }
    end

    # The files that `require` would not find by their names, as another copy comes first on the load path.
    def shadowed
      loaded.select do |id|
        feature = @settings[:files][id].first[%r{\Alib/(.+)}, 1]
        _, path = feature && $LOAD_PATH.resolve_feature_path(feature)
        path && !own?(path) && !File.identical?(path, @ids.key(id))
      rescue LoadError
        false
      end
    end

    private

    # A file that stops among its first `require`s defines nothing, however often it is tried.
    def refused?(id)
      return false unless @failures.key?(id)

      _, line, message = @failures[id]
      head = Guards.unarmed { File.binread(@ids.key(id)) }.lines.first(line)
      !(message.end_with?('(LoadError)') && head.all?(HEADER) && head.last&.start_with?('require'))
    end

    def find_modules
      (names = @settings[:files].flat_map(&:last).uniq).each do |name|
        mod = name.split('::').reduce(Object) { |at, part| at.const_get(part, false) unless at.autoload?(part) }
        next unless Module === mod

        core?(name) ? @reopened << mod : adopt(mod, name, names)
      rescue NameError
        next
      end
      @modules = @known.keys
    end

    def adopt(mod, name, names)
      real = Reflect.of_module(mod, :name)
      Reflect.call_by(name, mod) unless real == name || names.include?(real)
      @known[mod] = true
    end

    def core?(name)
      !name.include?('::') && !Object.const_source_location(name)&.first.to_s.end_with?('.rb')
    end
  end
end
