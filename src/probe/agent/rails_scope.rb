# frozen_string_literal: true

module WhenwithAgent
  # The models that a run is about. Drafting a factory takes time, so the others are left alone.
  class RailsScope
    # `paths` are the files that get specs.
    def initialize(paths, factories)
      @paths = paths
      @factories = factories
    end

    # Those that the files define or name, with their subclasses and their relatives.
    def of(models)
      names = words
      named = models.select { |model| names.include?(model.name.demodulize) || ambient?(model) }
      own = models.select { |model| @paths.include?(Object.const_source_location(model.name)&.first) }
      models & (named + own + own.flat_map { |model| model.descendants + relatives(model) })
    end

    private

    # The class that each word in the files could stand for.
    def words
      @paths.flat_map { |path| File.binread(path).scan(/[A-Za-z]\w+/) }.uniq.to_set do |word|
        word.sub(/_ids?\z|Controller\z/, '').singularize.camelize
      end
    end

    # Any code may ask for the user who is signed in, or for a setting.
    def ambient?(model)
      model.singleton_methods(false).any?(/\A(current|\[\])=\z/) || model.name == (RailsRequests.devise || 'User')
    end

    def relatives(model)
      model.reflections.values.flat_map { |association| @factories.targets(association) }
    end
  end
end
