# frozen_string_literal: true

module WhenwithAgent
  # What one record from a model's factory shows: its values, its parents, and the work of saving it.
  class RailsSample
    attr_reader :work

    def initialize(model, factory)
      @model = model
      @values = model.column_defaults
      @given = []
      take(factory.to_sym) if factory
    end

    # The foreign keys that are filled.
    def keys
      parents = @model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?)
      parents.map { |parent| "#{parent.name}_id" }.select { |key| @values[key] && @values[key] != 0 }
    end

    # Each column that is worth varying, with the values that would make a difference first.
    def attributes
      links = @model.reflect_on_all_associations(:belongs_to).flat_map { |it| [it.foreign_key.to_s, it.foreign_type] }
      columns = @model.columns_hash.values_at(*(RailsRun.columns(@model) - links))
      columns.reject { |column| derived?(column) }.map { |column| attribute(column) }
    end

    private

    def take(factory)
      RailsRun.trial { RailsMaker.library.create(factory) }
      RailsRun.trial do
        @values = RailsMaker.create_afresh(factory).attributes
        @work = RailsJournal.statements
        @given = RailsMaker.library.attributes_for(factory).keys.map(&:to_s)
      end
    rescue StandardError, Guards::Blocked
      nil
    end

    # A position or a counter that the model keeps by itself.
    def derived?(column)
      name = column.name
      column.type == :integer && !@given.include?(name) && @values[name] != @model.column_defaults[name]
    end

    def attribute(column)
      usual = @values[column.name]
      values = RailsValues.new(@model, column.name).valid.first(8).partition { |value| value != usual }.flatten(1)
      { name: column.name, values: values.map { |value| RailsModels.written(value) }, null: column.null && !usual.nil?,
        ends_with_usual: values.include?(usual),
        closed: @model.defined_enums.key?(column.name) || column.type == :boolean }
    end
  end
end
