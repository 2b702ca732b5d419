# frozen_string_literal: true

module WhenwithAgent
  # What is left to pin of a result that depends on seeds, or on rows which the spec has no name for.
  module RailsResults
    class << self
      # In the form of `Run#readings`.
      def readings(result)
        return masked(result) if String === result

        RailsDatabase.used? && ActiveRecord::Relation === result && result.loaded? ? membership(result) : []
      end

      private

      def masked(text)
        return [] unless text.ascii_only? && text.match?(/\D{8}/) && text.match?(/\d/)

        [['rails:text', '', 1, nil, Values.new(1).describe(text.gsub(/\d+/, 'N'))]]
      end

      def membership(relation)
        return [] if RailsJournal.versions[relation.table_name].zero? || !(newest = relation.klass.last)

        [['rails:finds', relation.klass.name, 1, nil, relation.to_a.include?(newest)]]
      end
    end
  end
end
