# frozen_string_literal: true

module WhenwithAgent
  # What can be pinned of a result beside its value: the text of a mail, and what is left of one that depends on seeds
  # or on rows which the spec has no name for.
  module RailsResults
    MOST_LINES = 5
    LONGEST_LINE = 90

    class << self
      # In the form of `Run#readings`.
      def readings(result)
        return masked(result) if String === result
        return letter(result.message) if RailsHooks.delivery?(result)

        RailsDatabase.used? && ActiveRecord::Relation === result && result.loaded? ? membership(result) : []
      end

      # The model of a relation that finds nothing, or nothing but seeds.
      def unfound(result)
        return unless RailsDatabase.used? && ActiveRecord::Relation === result

        result.klass.name if (RailsMaker.library && RailsJournal.versions[result.table_name].zero?) || result.none?
      rescue StandardError
        nil
      end

      private

      def masked(text)
        return [] unless text.ascii_only? && text.match?(/\D{8}/) && text.match?(/\d/)

        [['rails:text', '', 1, nil, Values.new(1).describe(text.gsub(/\d+/, 'N'))]]
      end

      def letter(mail)
        part = mail.multipart? ? mail.text_part : mail if Mail::Message === mail
        lines = part ? part.decoded.lines.map(&:strip).grep(/[[:alpha:]]{3}/).grep_v(/<\W?\w+[ >]/).uniq : []
        lines = lines.select { |line| line.size <= LONGEST_LINE }.first(MOST_LINES)
        return [] if lines.empty?

        [['rails:letter', mail.multipart? ? 'text_part' : '', 1, nil, Values.new(30).describe(lines)]]
      end

      def membership(relation)
        return [] if RailsJournal.versions[relation.table_name].zero? || !(newest = relation.klass.last)

        [['rails:finds', relation.klass.name, 1, nil, relation.to_a.include?(newest)]]
      end
    end
  end
end
