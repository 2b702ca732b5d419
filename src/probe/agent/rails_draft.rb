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
    end

    def repair
      @blueprint.start
      ATTEMPTS.times do
        blamed = attempt or return polish
        return false unless blamed.any? { |name| @blueprint.advance(name) } || @blueprint.advance_any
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
      ActiveRecord::RecordInvalid === error ? error.record.errors.to_hash.keys : [@failure[COLUMN, 1]]
    end

    def judge(record)
      stored = @model.unscoped.find(record.id)
      @stale = @model.columns.any? { |column| column.type == :integer && stored[column.name] != record[column.name] }
      [] if block_given? && !yield(stored)
    end

    def polish
      @blueprint.save_parents
      @blueprint.reload if @stale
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
