# frozen_string_literal: true

module WhenwithAgent
  # Values for one attribute of a model, from its column, its name and its validations.
  class RailsValues
    BY_NAME = { /mail/ => 'ada@example.com', /url|homepage|website/ => 'https://example.com/docs',
                /password/ => 'correct-horse-9', /file_?name/ => 'notes.txt', /host/ => 'example.com',
                /locale|language/ => 'en', /currency/ => 'USD' }.freeze
    BY_TYPE = { integer: [1, 0, 2, 50, 100], float: [2.5, 0.0], decimal: [10, 0], boolean: [true, false] }.freeze
    DAYS = [[2024, 5, 10], [2024, 5, 20], [2024, 5, 15]].freeze
    LONGEST = 100_000

    def initialize(model, name)
      @model = model
      @name = name
      @type = model.columns_hash[name]&.type || :string
    end

    # The likeliest to be valid is first.
    def valid
      return @model.defined_enums[@name].keys if @model.defined_enums.key?(@name)

      (listed + bounds.select { |bound| within?(bound) } + usual).uniq
    end

    # One value that breaks each validation.
    def invalid
      @model.validators_on(@name).flat_map { |validator| breaking(validator.kind, validator.options) }.uniq
    end

    def unique?
      indexes = RailsDatabase.connection.schema_cache.indexes(@model.table_name)
      options(:uniqueness).any? || indexes.any? { |index| index.unique && Array(index.columns).include?(@name) }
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

    def within?(number)
      checks = { greater_than: :>, greater_than_or_equal_to: :>=, less_than: :<, less_than_or_equal_to: :<= }
      options(:numericality).all? do |found|
        checks.all? { |key, operator| !(Numeric === found[key]) || number.public_send(operator, found[key]) }
      end
    end

    def usual
      case @type
      when :string, :text then texts
      when :date then DAYS.map { |day| Date.new(*day) }
      when :datetime then DAYS.map { |day| Time.utc(*day, 12) }
      else BY_TYPE.fetch(@type, [])
      end
    end

    def texts
      return [[], ['alpha'], {}] if @model.type_for_attribute(@name).respond_to?(:coder)

      least = options(:length).filter_map { |found| found[:minimum] || found[:is] }.grep(Integer).max || 0
      named = BY_NAME.select { |pattern, _| pattern.match?(@name) }.values
      all = [*named, @name.humanize, @name.delete('_'), 'ABC', '12345'].map { |text| text.ljust(least, text[-1]) }
      fitting = all.select { |text| options(:format).all? { |found| !(Regexp === found[:with]) || found[:with].match?(text) } }
      fitting.empty? ? all : fitting
    end

    def breaking(kind, found)
      case kind
      when :presence then [nil]
      when :acceptance then [false]
      when :length then lengths(found)
      when :inclusion then @model.defined_enums.key?(@name) ? [] : [@type == :integer ? -1 : 'unknown']
      when :exclusion then Array === found[:in] ? found[:in].first(1) : []
      when :format then ['not valid!']
      when :numericality then found.values.grep(Integer).flat_map { |bound| [bound, bound - 1, bound + 1] }.reject { |number| within?(number) }.first(1) + ['many']
      else []
      end
    end

    def lengths(found)
      sizes = [[found[:maximum] || found[:is], 1], [found[:minimum], -1]].filter_map { |size, step| size + step if Integer === size }
      sizes.grep(1..LONGEST).map { |size| 'a' * size }
    end
  end
end
