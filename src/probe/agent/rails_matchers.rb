# frozen_string_literal: true

module WhenwithAgent
  # The validations of a model that a matcher of shoulda-matchers states, each seen to hold for its factory's record.
  class RailsMatchers
    KINDS = %i[presence length inclusion numericality uniqueness].freeze
    QUALIFIERS = { minimum: :is_at_least, maximum: :is_at_most, is: :is_equal_to, only_integer: :only_integer,
                   allow_nil: :allow_nil, scope: :scoped_to, greater_than: :is_greater_than, less_than: :is_less_than,
                   greater_than_or_equal_to: :is_greater_than_or_equal_to,
                   less_than_or_equal_to: :is_less_than_or_equal_to }.freeze

    def initialize(model, factory)
      @model = model
      @factory = factory
    end

    def to_a
      path, = Object.const_source_location(@model.name)
      return [] unless @factory && offered? && RailsRun.subjects.include?(path)

      stated = @model.validators.select { |it| KINDS.include?(it.kind) && (it.options.keys & %i[if unless on]).empty? }
      stated.flat_map { |validator| validator.attributes.filter_map { |name| rule(validator, name) } }
    end

    private

    def offered?
      defined?(Shoulda::Matchers) && Shoulda::Matchers.respond_to?(:integrations) && Shoulda::Matchers.integrations
    end

    def rule(validator, name)
      calls = [[:"validate_#{validator.kind}_of", [name]], *validator.options.filter_map { |pair| qualifier(*pair) }]
      written = calls.map { |call, arguments| [call, Values.new(30).list(arguments)] }
      { attribute: name, kind: validator.kind, calls: written } if !written.flatten.include?('?') && holds?(calls)
    end

    def qualifier(option, value)
      case option
      when :case_sensitive then [:case_insensitive, []] unless value
      when :in then [Range === value ? :in_range : :in_array, [value]]
      when :message then [:with_message, [value]]
      else [QUALIFIERS[option], value == true ? [] : Array(value)] if value && QUALIFIERS.key?(option)
      end
    end

    # Some matchers warn that they cannot be sure, and a spec must be quiet.
    def holds?(calls)
      errors = $stderr
      $stderr = StringIO.new
      source = Object.new.extend(Shoulda::Matchers::ActiveModel, Shoulda::Matchers::ActiveRecord)
      matcher = calls.reduce(source) { |so_far, (name, arguments)| so_far.public_send(name, *arguments) }
      RailsRun.trial { matcher.matches?(RailsMaker.library.create(@factory.to_sym)) } && $stderr.string.empty?
    rescue StandardError, Guards::Blocked
      false
    ensure
      $stderr = errors
    end
  end
end
