# frozen_string_literal: true

module WhenwithAgent
  # For one attribute of a model, a value that breaks each of its validations.
  class RailsBreaches
    LONGEST = 100_000

    def initialize(model, name)
      @model = model
      @name = name
      @type = model.columns_hash[name]&.type
    end

    # Each value comes with the kind of its validator.
    def to_a
      @model.validators_on(@name).flat_map { |it| breaking(it.kind, it.options).product([it.kind]) }.uniq(&:first)
    end

    private

    def breaking(kind, found)
      case kind
      when :presence then [nil]
      when :acceptance then [false]
      when :length then lengths(found)
      when :inclusion then unlisted
      when :exclusion then Array === found[:in] ? found[:in].first(1) : []
      when :format then ['not valid!']
      when :numericality then [*outside(found), 'many']
      else []
      end
    end

    def unlisted
      return [] if @model.defined_enums.key?(@name) || @type == :boolean

      [@type == :integer ? -1 : 'unknown']
    end

    def outside(found)
      near = found.values.grep(Integer).flat_map { |bound| [bound, bound - 1, bound + 1] }
      near.find { |number| !RailsValues.new(@model, @name).within?(number) }
    end

    def lengths(found)
      limits = [[found[:maximum] || found[:is], 1], [found[:minimum], -1]]
      limits.filter_map { |size, step| size + step if Integer === size }.grep(1..LONGEST).map { |size| 'a' * size }
    end
  end
end
