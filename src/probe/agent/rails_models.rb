# frozen_string_literal: true

module WhenwithAgent
  # What the search is told of each model: its attributes, associations, validations and settings.
  class RailsModels
    PLAIN = ->(value) { [NilClass, TrueClass, FalseClass, Numeric, String, Symbol].any? { |kind| kind === value } }
    TIMESTAMPS = %w[created_at created_on updated_at updated_on].freeze

    # The columns that Rails fills.
    def self.managed(model)
      [*model.primary_key, model.inheritance_column, model.locking_column, *TIMESTAMPS]
    end

    def self.written(value)
      return ['repeated', 'a', value.size] if String === value && value.match?(/\Aa{12,}\z/)

      Values.new(8).describe(value)
    end

    def initialize(project, factories, models)
      @project = project
      @factories = factories
      @near = models
    end

    # The models, and their parents at any distance.
    def to_a
      described = {}
      while (model = (@near - described.keys).first)
        described[model] = describe(model)
      end
      described.values.sort_by { |facts| facts[:name] }
    end

    private

    def describe(model)
      model.define_attribute_methods
      associations = model.reflect_on_all_associations.filter_map { |association| association(model, association) }
      { name: model.name, key: model.model_name.param_key, associations: associations,
        invalid: invalid(model), unique: unique(model), settings: settings(model), **building(model) }
    end

    def building(model)
      factory = @factories.name_for(model)
      sample = RailsSample.new(model, factory)
      owners = RailsLinks.owners(model).map(&:name).select { |owner| sample.keys.include?("#{owner}_id") }
      { factory: factory, nearest: @factories.nearest(model), traits: factory && RailsMaker.traits(factory),
        failure: (@factories.failures[model] unless factory), attributes: sample.attributes, keys: sample.keys,
        owners: owners, work: sample.work, fixtures: RailsFixtures.of(model),
        rules: RailsMatchers.new(model, factory).to_a }
    end

    def invalid(model)
      names = model.validators.flat_map { |validator| validator.try(:attributes) || [] }.uniq.map(&:to_s)
      names.select { |name| model.method_defined?("#{name}=") }.flat_map do |name|
        RailsBreaches.new(model, name).to_a.map { |value, kind| [name, self.class.written(value), kind] }
      end
    end

    def unique(model)
      validators = model.validators.select { |validator| validator.kind == :uniqueness }
      validators.map { |validator| [validator.attributes.first, *validator.options[:scope]].map(&:to_s) }
    end

    def association(model, association)
      target = target_of(association) or return
      is_direct = !association.belongs_to? && !association.through_reflection?
      { name: association.name, class: target.name, parent: association.belongs_to?, many: association.collection?,
        inverse: (inverse(model, association, target) if is_direct) }
    rescue StandardError
      nil
    end

    def target_of(association)
      targets = @factories.targets(association)
      targets &= @near unless association.belongs_to?
      targets.find { |found| @factories.nearest(found) }&.tap { |target| @near |= [target] }
    end

    def inverse(model, association, target)
      target.reflect_on_all_associations(:belongs_to).find do |parent|
        parent.foreign_key.to_s == association.foreign_key.to_s && (parent.polymorphic? || model <= parent.klass)
      end&.name
    end

    # Class-level accessors that the project defines and that a rollback or the reset undoes, each with its value.
    def settings(model)
      names = model.singleton_methods(false).grep(/\A[a-z]\w*=\z/).map { |name| name.to_s.chop }.sort
      own = names.select { |name| model.respond_to?(name) && @project.own?(model.method(name).source_location&.first) }
      own.filter_map { |name| setting(model, name) }
    end

    def setting(model, name)
      RailsRun.trial do
        value = model.public_send(name)
        next [name, ['constant', model.name]] if name == 'current' && ActiveRecord::Base === value

        [name, self.class.written(value)] if name == 'current' || RailsJournal.statements.positive?
      end
    rescue StandardError, Guards::Blocked
      nil
    end
  end
end
