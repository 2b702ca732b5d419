# frozen_string_literal: true

module WhenwithAgent
  # What the search is told of each model: its attributes, associations, validations and callbacks.
  class RailsModels
    PLAIN = ->(value) { [NilClass, TrueClass, FalseClass, Numeric, String, Symbol].any? { |kind| kind === value } }
    TIMESTAMPS = %w[created_at created_on updated_at updated_on].freeze

    # The columns that Rails fills.
    def self.managed(model)
      [*model.primary_key, model.inheritance_column, model.locking_column, *TIMESTAMPS]
    end

    def initialize(project, factories)
      @project = project
      @factories = factories
    end

    def describe(model)
      factory = @factories.name_for(model)
      { name: model.name, factory: factory, nearest: @factories.nearest(model), traits: factory ? @factories.traits(factory) : [],
        failure: (@factories.failures[model] unless factory), attributes: attributes(model), invalid: invalid(model),
        associations: model.reflect_on_all_associations.filter_map { |association| association(model, association) },
        unique: model.validators.select { |validator| validator.kind == :uniqueness }.map { |validator| unique(validator) },
        key: model.model_name.param_key, keys: factory ? keys(factory) : [],
        settings: settings(model) }
    end

    private

    def written(value)
      return ['repeated', 'a', value.size] if String === value && value.match?(/\Aa{12,}\z/)

      Values.new(8).describe(value)
    end

    def attributes(model)
      keys = model.reflect_on_all_associations(:belongs_to).flat_map { |parent| [parent.foreign_key.to_s, parent.foreign_type] }
      (model.column_names - self.class.managed(model) - keys).grep(/\A[a-z]\w*\z/).map do |name|
        values = RailsValues.new(model, name).valid.first(8)
        { name: name, values: values.map { |value| written(value) }, null: model.columns_hash[name].null,
          closed: model.defined_enums.key?(name) || model.columns_hash[name].type == :boolean }
      end
    end

    def invalid(model)
      names = model.validators.flat_map { |validator| validator.try(:attributes) || [] }.uniq.map(&:to_s)
      names.select { |name| model.method_defined?("#{name}=") }.flat_map do |name|
        RailsValues.new(model, name).invalid.map { |value| [name, written(value)] }
      end
    end

    def unique(validator)
      [validator.attributes.first, *validator.options[:scope]].map(&:to_s)
    end

    def association(model, association)
      target = @factories.targets(association).find { |found| @factories.nearest(found) } or return
      { name: association.name, class: target.name, parent: association.belongs_to?, many: association.collection?,
        inverse: (inverse(model, association, target) unless association.belongs_to? || association.through_reflection?) }
    rescue StandardError
      nil
    end

    def inverse(model, association, target)
      target.reflect_on_all_associations(:belongs_to).find do |parent|
        parent.foreign_key.to_s == association.foreign_key.to_s && (parent.polymorphic? || model <= parent.klass)
      end&.name
    end

    def keys(factory)
      RailsRun.trial do
        record = FactoryBot.create(factory.to_sym)
        parents = record.class.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?)
        parents.select { |parent| parent.foreign_key.to_s == "#{parent.name}_id" && record.public_send(parent.name) }.map(&:foreign_key)
      end
    rescue StandardError, Guards::Blocked
      []
    end

    # Class-level accessors that the project defines, each with its present value.
    def settings(model)
      names = model.singleton_methods(false).grep(/\A[a-z]\w*=\z/).map { |name| name.to_s.chomp('=') }.sort
      names.filter_map do |name|
        next unless model.respond_to?(name) && @project.own?(model.method(name).source_location&.first)

        value = RailsRun.trial { [model.public_send(name)] }.first
        [name, ActiveRecord::Base === value ? ['constant', model.name] : written(value)]
      rescue StandardError, Guards::Blocked
        nil
      end
    end
  end
end
