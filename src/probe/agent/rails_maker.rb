# frozen_string_literal: true

module WhenwithAgent
  # What runs factories: FactoryBot, or our own `SpecRecords` where a project has neither that nor fixtures.
  module RailsMaker
    class << self
      # Nil where records are fixtures, or there is no database.
      attr_reader :library

      def install
        if defined?(FactoryBot)
          @library = FactoryBot
          STAGE.extend(FactoryBot::Syntax::Methods)
        elsif RailsDatabase.used? && !RailsFixtures.used?
          load_own
          STAGE.extend(@library = SpecRecords)
        end
      end

      def own?
        !library.nil? && !defined?(FactoryBot)
      end

      def path(name)
        "spec/#{own? ? 'records' : 'factories'}/#{name.pluralize}.rb"
      end

      # The model of each factory, by its name.
      def models
        return library.factories.to_h { |name, factory| [name.to_s, class_of(factory)] } if own?

        library ? library.factories.to_h { |factory| [factory.name.to_s, class_of(factory)] } : {}
      end

      def registered?(name)
        own? ? library.factories.key?(name.to_sym) : library.factories.registered?(name)
      end

      def traits(name)
        own? ? [] : library.factories.find(name).defined_traits.map { |trait| trait.name.to_s }.sort
      end

      # A block keeps the record itself out of the cache.
      def create_afresh(name)
        own? ? library.create(name) : FactoryBot::FactoryRunner.new(name, :create, []).run { nil }
      end

      private

      def load_own
        name, text = RailsApp.settings[:maker]
        path = File.expand_path(name)
        File.exist?(path) ? require(path) : TOPLEVEL_BINDING.eval(text, path)
      end

      def class_of(factory)
        own? ? factory.model : factory.build_class
      rescue NameError
        nil
      end
    end
  end
end
