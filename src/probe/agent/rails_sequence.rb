# frozen_string_literal: true

module WhenwithAgent
  # A factory's line for an attribute that must be unique.
  class RailsSequence
    # Room for the number.
    DIGITS = 6

    def initialize(model, name)
      @model = model
      @name = name
    end

    # Nil if no sequence gives values like this one.
    def line(value)
      return "sequence(:#{@name})" if Integer === value
      return unless String === value && (text = own(value)).match?(%r{\A[\w @.:/-]+\z})

      "sequence(:#{@name}) { |n| \"#{text.sub(/(?=@)|\z/) { text.match?(/\A[A-Z][a-z]/) ? " \#{n}" : "\#{n}" }}\" }"
    end

    private

    # A text for a sequence that no other model's sequence gives. Subclasses share a column, and one model often
    # saves an address in another's table.
    def own(text)
      return text.sub(/\A[^@]*/, mailbox) if text.include?('@')
      return text if @model == @model.base_class || text == @model.model_name.element.humanize

      prefixes.map { |prefix| prefixed(prefix, text) }.find { |it| it.size + DIGITS <= longest } || text
    end

    def mailbox
      [@model.model_name.param_key, *(@name.split('_') - %w[email mail address])].join('.')
    end

    def prefixes
      words = @model.model_name.param_key.split('_')
      [words.join(' '), words.map(&:chr).join.upcase]
    end

    def prefixed(prefix, text)
      case text
      when 'Name' then prefix.upcase_first
      when /\A[A-Z][a-z]/ then "#{prefix} #{text.downcase}".upcase_first
      when /\A[a-z]+\z/ then prefix.delete(' ').downcase + text
      else text + prefix.delete(' ').downcase
      end
    end

    def longest
      limits = @model.validators_on(@name).map { |it| it.options[:maximum] } << @model.columns_hash[@name]&.limit
      limits.grep(Integer).min || Float::INFINITY
    end
  end
end
