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
      @drafting = []
      @repeatable = {}
      @own = RailsMaker.models
    end

    # The name of a factory that saves, if there is one.
    def name_for(model)
      return if !RailsMaker.library || !@models.include?(model)
      return (@is_cut_short = true) && nil if @drafting.include?(model)

      @names.fetch(model) { settle(model) }
    end

    # The same, for the model or else for one of its kinds. It must be able to make a second record.
    def nearest(model)
      kinds = @models.select { |other| other < model }.sort_by { |other| rank(other) }
      is_bare = model.descends_from_active_record? && model.validators.empty?
      names = (is_bare ? [*kinds, model] : [model, *kinds]).lazy.filter_map { |kind| name_for(kind) }
      names.find { |name| repeatable?(name) }
    end

    # The models that can stand at the other end of an association.
    def targets(association)
      return [association.klass] unless association.polymorphic?

      owners = @models.select { |model| model.reflections.each_value.any? { |it| it.options[:as] == association.name } }
      (owners.presence || @models).min_by(3) { |it| [-it.reflect_on_all_associations(:belongs_to).size, it.name] }
    rescue NameError, ArgumentError
      []
    end

    private

    # A model that failed for want of one that is still being drafted gets another turn.
    def settle(model)
      @is_cut_short = false if @drafting.empty?
      @drafting << model
      name = existing(model) || drafted(model)
      @drafting.pop
      @names[model] = name if name || !@is_cut_short || @drafting.empty?
      name
    end

    def rank(model)
      [model.ancestors.grep(Class).size, -model.reflections.size, model.name]
    end

    # A record with parents of its own is taken to be unique among theirs at most.
    def repeatable?(name)
      return true if @written.none? { |factory| factory[:name] == name && factory[:needs].empty? }

      @repeatable.fetch(name) do
        @repeatable[name] = RailsRun.trial { 2.times { RailsMaker.library.create(name.to_sym) } } && true
      rescue StandardError, Guards::Blocked
        @repeatable[name] = false
      end
    end

    def usual_name(model)
      model.name.underscore.tr('/', '_')
    end

    def existing(model)
      own = @own.select { |_, built| built == model }.keys
      own.sort_by { |name| [name == usual_name(model) ? 0 : 1, name] }.find { |name| saves?(model, name) }
    end

    def saves?(model, name)
      RailsRun.trial { RailsMaker.library.create(name.to_sym) }
    rescue StandardError, Guards::Blocked => e
      @failures[model] = "its factory :#{name} fails: #{e.message.lines.first&.strip}"
      false
    end

    def drafted(model)
      name = usual_name(model)
      return if RailsMaker.registered?(name)

      draft = RailsDraft.new(model, self)
      draft.repair ? register(name, draft.text(name)) : (@failures[model] = draft.failure) && nil
    end

    def register(name, text)
      TOPLEVEL_BINDING.eval(text)
      needs = text.scan(/(?:association[( ]|factory: |create\():(\w+)/).flatten
      @written << { name: name, path: RailsMaker.path(name), text: text, needs: needs }
      name
    end
  end
end
