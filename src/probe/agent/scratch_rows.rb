# frozen_string_literal: true

module WhenwithAgent
  # The part of a run that tells what a call did to the tables of the scratch database.
  module ScratchRows
    STAMPS = %w[created_at updated_at].freeze

    class << self
      # Those that say something of a record.
      def columns(model)
        managed = [model.primary_key, model.inheritance_column, *STAMPS]
        model.columns.select { |column| !managed.include?(column.name) && column.name.match?(/\A[a-z]\w*\z/) }
      end

      # Active Record's own way to it would start the transaction, and make every later one eager.
      def driver
        connection = ActiveRecord::Base.connection
        connection.instance_variable_get(:@raw_connection) || connection.instance_variable_get(:@connection)
      end

      # Past Active Record, whose hooks the project may have.
      def query(sql)
        driver.prepare(sql, &:to_a)
      end
    end

    private

    def begin_call
      @rows = rows if @mode == 'observe'
      super
    end

    def note_parts
      super
      @reply[:unfound] = @result.klass.name if @reply[:blank] && ScratchDatabase.relation?(@result)
    end

    def imprint_parts
      super << rows.values
    end

    def readings
      rows.flat_map { |model, after| after == @rows[model] ? [] : changes(model, @rows[model] || [], after) } + super
    end

    def rows
      host = Reflect.loaded(ScratchDatabase.host)
      models = [*(host if Class === host), *ScratchDatabase.models].uniq(&:table_name)
      models.to_h { |model| [model, ScratchRows.query("SELECT * FROM #{model.quoted_table_name}")] }
    rescue StandardError
      {}
    end

    # Each column that differs, or else the number of rows.
    def changes(model, before, after)
      changed = ScratchRows.columns(model).reject do |column|
        at = model.columns.index(column)
        before.map { |row| row[at] }.compact == after.map { |row| row[at] }.compact
      end
      questions = after.size < before.size || changed.empty? ? [[:count]] : changed.map { |it| [:pluck, it.name] }
      questions.filter_map { |question| reading(model, *question) }
    end

    def reading(model, verb, *column)
      answer, = @tools.readers.ask(model, verb, *column)
      ["table:#{model.name}", column.first.to_s, Readers::STATE, Values::UNKNOWN, answer] if answer
    end
  end
end
