# frozen_string_literal: true

module WhenwithAgent
  # What a call changed in rows that the spec has no name for. It can ask for the last of each table.
  class RailsUpdates
    UPDATE = /\A\s*UPDATE\s+["`]?(\w+)/i.freeze
    MOST = 3
    # The bounds of a nested set, which move for every row that is added.
    BOUNDS = %w[lft rgt].freeze

    # `named` are the records that are watched anyway.
    def initialize(named)
      @named = named
      @before = {}
    end

    # Once a table has gained or lost a row, its last one may be another.
    def before_write(sql, is_counted)
      model = RailsEffects.counted[sql[UPDATE, 1]]
      @before[model] ||= model.last if model&.primary_key && !is_counted.call(model)
    end

    # In the form of `Run#readings`.
    def readings
      rows = @before.compact.reject { |_, row| @named.include?(row) }
      rows.flat_map { |model, row| changes(model, row, model.last) }.first(MOST)
    end

    private

    def changes(model, before, after)
      columns = before == after ? RailsRun.columns(model) - BOUNDS : []
      columns.reject { |column| before[column] == after[column] }.map do |column|
        values = [before, after].map { |row| Values.new(20).describe(row.__send__(column)) }
        ['rails:last', "#{model.name}.#{column}", 1, *values]
      end
    end
  end
end
