# frozen_string_literal: true

module WhenwithAgent
  # Rails' fixtures, for a project that has no FactoryBot. Each program finds them loaded, as after `fixtures :all`.
  module RailsFixtures
    class << self
      def install
        @sets = defined?(FactoryBot) || !RailsDatabase.used? ? [] : find
        @sets.each { |set| STAGE.define_singleton_method(reader(set)) { |label| set[label.to_s].find } }
        @rows = @sets.map(&:table_rows).reduce({}) { |all, own| all.merge(own) { |_, some, more| some + more } }
        RailsDatabase.rolled_back { load }
      rescue StandardError => e
        raise "its fixtures do not load: #{e.message}"
      end

      def used?
        @sets.any?
      end

      def load
        RailsDatabase.connection.insert_fixtures_set(@rows, @rows.keys) if used?
      end

      # The method that reads a model's fixtures, and their labels.
      def of(model)
        set = @sets.find { |found| found.model_class == model && found.fixtures.any? }
        set && [reader(set), set.fixtures.keys]
      end

      private

      def reader(set)
        set.name.tr('/', '_')
      end

      def find
        folder = RSpec.configuration.try(:fixture_paths)&.first || RSpec.configuration.try(:fixture_path)
        return [] unless folder

        require 'active_record/fixtures'
        paths = Dir.glob('**/*.yml', base: folder.to_s).grep_v(%r{\Afiles/}).sort
        names = paths.map { |path| path.delete_suffix('.yml') }
        names.map { |name| ActiveRecord::FixtureSet.new(nil, name, model_of(name), File.join(folder, name)) }
      end

      def model_of(name)
        ActiveRecord::FixtureSet.default_fixture_model_name(name).safe_constantize
      end
    end
  end
end
