# frozen_string_literal: true

module WhenwithAgent
  # The models that a run is about. Drafting a factory takes time, so the others are left alone.
  class RailsScope
    FEW = 20

    # `paths` are the files that get specs.
    def initialize(paths, factories)
      @paths = paths
      @factories = factories
    end

    # Those that the files define, with their subclasses and their relatives, and those that they name. Where that
    # leaves them few, the relatives of these too.
    def of(models)
      names = words
      named = models.select { |model| names.include?(model.name.demodulize) || ambient?(model) }
      near = named | own(models).flat_map { |model| [model, *model.descendants, *relatives(model)] }
      wider = near | named.flat_map { |model| relatives(model) }
      models & (wider.size <= FEW ? wider : near)
    end

    private

    def own(models)
      models.select { |model| @paths.include?(Object.const_source_location(model.name)&.first) }
    end

    # The class that each word in the files could stand for.
    def words
      all = @paths.flat_map { |path| File.binread(path).scan(/[A-Za-z]\w+/) }.uniq
      all.flat_map { |word| stems(word) }.to_set { |word| word.singularize.camelize }
    end

    # `TaskPolicy` is about a task.
    def stems(word)
      [word.sub(/_ids?\z/, ''), word.sub(/(?<=[a-z])[A-Z][a-z]+\z/, '')]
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
