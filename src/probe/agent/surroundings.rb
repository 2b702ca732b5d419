# frozen_string_literal: true

module WhenwithAgent
  # What is loaded beside the project: gems, Ruby's libraries, and how their classes are built.
  class Surroundings
    def initialize(project, tested)
      @project = project
      @tested = tested
    end

    def to_h
      { logger: defined?(::Logger) && true, constants: Object.constants, gems: gems, features: features,
        struct_methods: Struct.instance_methods, signatures: signatures }
    end

    private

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
  end
end
