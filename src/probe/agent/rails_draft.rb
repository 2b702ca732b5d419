# frozen_string_literal: true

module WhenwithAgent
  # A factory in the making. Each error that saving gives moves one attribute on to its next candidate.
  class RailsDraft
    ATTEMPTS = 24
    COLUMN = /(?:constraint failed: \w+\.|column "|(?:Field|Column) ')(\w+)/.freeze

    attr_reader :failure

    def initialize(model, factories)
      @model = model
      @blueprint = RailsBlueprint.new(model, factories)
      @guessed = []
    end

    def repair
      @blueprint.start
      ATTEMPTS.times do
        blamed = attempt or return polish
        return false unless blamed.any? { |name| @blueprint.advance(name) } || guess || @blueprint.advance_any
      end
      false
    end

    def text(name)
      @blueprint.text(name)
    end

    private

    # Gives nil if it saves, and else the attributes to blame.
    def attempt(&check)
      name = :"whenwith_trial_#{RailsMaker.library.factories.count}"
      TOPLEVEL_BINDING.eval(text(name.to_s))
      RailsRun.trial { judge(RailsMaker.library.create(name), &check) }
    rescue StandardError, NotImplementedError, SystemStackError, Guards::Blocked => e
      @failure = e.message.lines.first.to_s.strip[0, 200]
      blamed(e).map { |key| @blueprint.attribute_for(key) }
    end

    def blamed(error)
      keys = ActiveRecord::RecordInvalid === error ? error.record.errors.to_hash.keys : [@failure[COLUMN, 1]]
      @is_of_whole = keys.include?(:base)
      keys
    end

    # An error of the whole record blames no attribute, so those that the model's own validations read get their turn.
    def guess
      return false unless @is_of_whole

      missing, given = validated.partition { |name| !@blueprint.names.include?(name) }
      @guessed |= missing
      (missing + given).any? { |name| @blueprint.advance(name) }
    end

    def validated
      checks = @model._validate_callbacks.map { |callback| callback.try(:raw_filter) || callback.filter }
      code = checks.map { |check| Symbol === check ? @model.instance_method(check) : check }
      called = code.filter_map { |check| RubyVM::InstructionSequence.of(check)&.to_a }.inspect.scan(/\w+/)
      called & RailsRun.columns(@model)
    end

    def judge(record)
      stored = @model.unscoped.find(record.id)
      @stale = @model.columns.any? { |column| column.type == :integer && stored[column.name] != record[column.name] }
      [] if block_given? && !yield(stored)
    end

    def polish
      @blueprint.save_parents
      @blueprint.reload if @stale
      (@guessed & @blueprint.names).each { |name| @blueprint.without(name) { !attempt } }
      self_assigned.each { |name| @blueprint.without(name) { !attempt { |stored| stored.public_send(name) } } }
      true
    end

    # What the model fills by itself need not be in the factory, and may be one record less for each example.
    def self_assigned
      source = File.binread(Object.const_source_location(@model.name).first)
      @blueprint.names.select { |name| source.match?(/\bself\.#{name} (\|\|)?= /) }
    rescue TypeError, SystemCallError
      []
    end
  end
end
