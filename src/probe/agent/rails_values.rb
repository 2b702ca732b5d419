# frozen_string_literal: true

module WhenwithAgent
  # Values for one attribute of a model, from its column, its name and its validations.
  class RailsValues
    BY_NAME = { /mail/ => 'ada@example.com', /url|homepage|website/ => 'https://example.com/docs',
                /password/ => 'correct-horse-9', /file_?name/ => 'notes.txt', /host/ => 'example.com',
                /locale|language/ => 'en', /currency/ => 'USD' }.freeze
    BY_TYPE = { integer: [1, 0, 2, 50, 100], float: [2.5, 0.0], decimal: [10, 0], boolean: [true, false] }.freeze
    AMOUNTS = { /cents\z/ => 2500, /price|amount|total|balance|cost|fee/ => 20 }.freeze
    DAYS = [[2024, 5, 10], [2024, 5, 20], [2024, 5, 15], [2023, 1, 10], [2024, 5, 16], [2025, 9, 20]].freeze
    BIRTHDAYS = [[1990, 3, 10], [2015, 3, 10], [1950, 3, 10], [1990, 5, 15]].freeze
    LONGEST_NOUN = 16

    def self.source(value)
      case value
      when Time then "Time.utc(#{value.year}, #{value.month}, #{value.day}, #{value.hour})"
      when Date then "Date.new(#{value.year}, #{value.month}, #{value.day})"
      when String then value.match?(/['\\]|[^[:print:]]/) ? value.dump : "'#{value}'"
      else value.inspect
      end
    end

    def initialize(model, name)
      @model = model
      @name = name
      @type = model.columns_hash[name]&.type || :string
    end

    # The likeliest to be valid is first.
    def valid
      return @model.defined_enums[@name].keys if @model.defined_enums.key?(@name)

      (listed + amounts + bounds.select { |bound| within?(bound) } + usual).uniq
    end

    def unique?
      return false if options(:inclusion).any?

      indexes = RailsDatabase.connection.schema_cache.indexes(@model.table_name)
      options(:uniqueness).any? || @name.match?(/mail\z/) ||
        indexes.any? { |index| index.unique && Array(index.columns).include?(@name) }
    end

    def within?(number)
      checks = { greater_than: :>, greater_than_or_equal_to: :>=, less_than: :<, less_than_or_equal_to: :<= }
      options(:numericality).all? do |found|
        checks.all? { |key, operator| !(Numeric === found[key]) || number.public_send(operator, found[key]) }
      end
    end

    private

    def options(kind)
      @model.validators_on(@name).select { |validator| validator.kind == kind }.map(&:options)
    end

    def listed
      options(:inclusion).flat_map do |found|
        list = found[:in] || found[:within]
        list = list.call(@model.new) if Proc === list
        (Range === list ? [list.begin, list.end] : list.to_a.first(8)).grep(RailsModels::PLAIN).compact
      rescue StandardError
        []
      end
    end

    def bounds
      options(:numericality).flat_map { |found| found.values.grep(Integer) }.flat_map { |bound| [bound, bound + 1] }
    end

    def usual
      case @type
      when :string, :text then texts
      when :date then (@name.match?(/born|birth|\Adob\z/) ? BIRTHDAYS : DAYS).map { |day| Date.new(*day) }
      when :datetime then DAYS.map { |day| Time.utc(*day, 12) }
      else BY_TYPE.fetch(@type, [])
      end
    end

    # A sum of 1 would hide a rate, a discount or a rounding.
    def amounts
      return [] unless %i[integer decimal].include?(@type)

      AMOUNTS.select { |pattern, amount| pattern.match?(@name) && within?(amount) }.values.first(1)
    end

    def texts
      return serialized if @model.type_for_attribute(@name).respond_to?(:coder)

      least = options(:length).filter_map { |found| found[:minimum] || found[:is] }.grep(Integer).max || 0
      all = words.map { |text| text.ljust(least, text[-1]) }
      all.select { |text| well_formed?(text) }.presence || all
    end

    def well_formed?(text)
      options(:format).map { |found| found[:with] }.grep(Regexp).all? { |pattern| pattern.match?(text) }
    end

    def serialized
      Hash === @model.type_for_attribute(@name).deserialize(nil) ? [{}] : [[], ['alpha']]
    end

    def words
      label = "#{@name} #{@model.human_attribute_name(@name)}".downcase
      noun = @name == 'name' && @model.model_name.element.size < LONGEST_NOUN ? @model.model_name.element : @name
      named = BY_NAME.select { |pattern, _| pattern.match?(label) }.values
      [*named, noun.humanize, "Other #{noun.humanize.downcase}", noun.delete('_'), 'ABC', '12345']
    end
  end
end
