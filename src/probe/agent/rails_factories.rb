# frozen_string_literal: true

module WhenwithAgent
  # A factory for each model: the project's own, or else the smallest one that saves.
  class RailsFactories
    attr_reader :written, :failures

    def initialize(models)
      @models = models
      @names = {}
      @written = []
      @failures = {}
      @own = defined?(FactoryBot) ? FactoryBot.factories.to_a.uniq : []
    end

    # The name of a factory that saves, if there is one.
    def name_for(model)
      return unless defined?(FactoryBot) && @models.include?(model)

      @names.fetch(model) do
        @names[model] = nil
        @names[model] = existing(model) || drafted(model)
      end
    end

    # The same, for the model or else for one of its kinds.
    def nearest(model)
      kinds = @models.select { |other| other < model }.sort_by { |other| [other.ancestors.grep(Class).size, -other.reflections.size, other.name] }
      (model.descends_from_active_record? && kinds.any? && model.validators.empty? ? [*kinds, model] : [model, *kinds]).lazy.filter_map { |kind| name_for(kind) }.first
    end

    # The models that can stand at the other end of an association.
    def targets(association)
      return [association.klass] unless association.polymorphic?

      owners = @models.select { |model| model.reflect_on_all_associations.any? { |other| other.options[:as] == association.name } }
      (owners.empty? ? @models : owners).sort_by { |model| [-model.reflect_on_all_associations(:belongs_to).size, model.name] }.first(3)
    rescue NameError, ArgumentError
      []
    end

    def traits(name)
      FactoryBot.factories.find(name).defined_traits.map { |trait| trait.name.to_s }.sort
    end

    private

    def usual_name(model)
      model.name.underscore.tr('/', '_')
    end

    def existing(model)
      own = @own.select { |factory| class_of(factory) == model }.map { |factory| factory.name.to_s }
      own.sort_by { |name| [name == usual_name(model) ? 0 : 1, name] }.find do |name|
        RailsRun.trial { FactoryBot.create(name.to_sym) }
      rescue StandardError, Guards::Blocked => e
        @failures[model] = "its factory :#{name} fails: #{e.message.lines.first&.strip}"
        false
      end
    end

    def class_of(factory)
      factory.build_class
    rescue NameError
      nil
    end

    def drafted(model)
      name = usual_name(model)
      return if FactoryBot.factories.registered?(name)

      draft = RailsDraft.new(model, self)
      return (@failures[model] = draft.failure) && nil unless draft.repair

      text = draft.text(name)
      TOPLEVEL_BINDING.eval(text)
      @written << { name: name, path: "spec/factories/#{name.pluralize}.rb", text: text, needs: text.scan(/(?:association[( ]|factory: ):(\w+)/).flatten }
      name
    end
  end
end
